//! Builds the automaton of the states reachable through a periodic step list, and trims the arcs that cannot reach an
//! accepting state.
//!
//! The cost is one hash lookup per arc.

use boardcount_math::JaggedArray;
use boardcount_runtime::machine::costs::transfer_matrix::BYTES_PER_ARC;
use boardcount_runtime::{Result, Run};
use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::{PeriodicSteps, Step};

/// The budget and cancellation are checked once per this many states.
const STATES_PER_CHECK: usize = 1 << 12;

/// A trimmed finite automaton whose arcs repeat with the cycle. The states are renumbered after each step.
pub struct Automaton {
    /// The last transition's targets are the first transition's sources: the boundary states.
    pub(super) cycle: Vec<Transition>,
    /// For each boundary state, the number of paths to it through the prefix, and from it through the suffix to an
    /// accepting state.
    pub(super) initial_vector: Vec<BigUint>,
    pub(super) final_vector: Vec<BigUint>,
    /// The boundary states that can reach an accepting state.
    pub(super) useful_states: Vec<usize>,
}

/// The arcs of one step.
#[derive(Default)]
pub(super) struct Transition {
    pub(super) arcs: Vec<Arc>,
    /// The numbers of states before and after the step.
    source_count: usize,
    pub(super) target_count: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub(super) from: u32,
    pub(super) to: u32,
}

/// A limit on the number of arcs, for one automaton or shared by several.
pub struct ArcBudget<'a> {
    pub used_arc_count: usize,
    max_arcs: usize,
    pub run: &'a Run,
}

impl<'a> ArcBudget<'a> {
    /// State and wire indices have 32 bits.
    pub const MAX_ARCS: usize = 1 << 30;

    pub fn new(max_arcs: usize, run: &'a Run) -> Self {
        Self { used_arc_count: 0, max_arcs: max_arcs.min(Self::MAX_ARCS), run }
    }

    fn can_add_arcs(&self, additional_arcs: usize) -> Result<bool> {
        self.run.check_cancelled()?;
        Ok(self.used_arc_count + additional_arcs <= self.max_arcs
            && self.run.fits_in_memory(BYTES_PER_ARC * (self.used_arc_count + additional_arcs) as f64))
    }
}

impl Automaton {
    /// Returns `None` if the automaton exceeds `budget`.
    pub fn new<S: Step>(
        steps: &PeriodicSteps<S>,
        start_state: S::State,
        budget: &mut ArcBudget,
    ) -> Result<Option<Self>> {
        let mut start_states = StateSet::default();
        start_states.insert(start_state);
        let Some((prefix, entry_states)) = explore_chain(&steps.prefix, start_states, budget)? else { return Ok(None) };
        let Some((cycle, boundary_states)) = explore_cycle(&steps.cycle, entry_states, budget)? else {
            return Ok(None);
        };
        let state_count = boundary_states.len();
        let Some((suffix, end_states)) = explore_chain(&steps.suffix, boundary_states, budget)? else {
            return Ok(None);
        };
        let mut initial_vector =
            prefix.iter().fold(vec![BigUint::ONE], |path_counts, transition| transition.apply_forward(&path_counts));
        initial_vector.resize(state_count, BigUint::ZERO);
        let initial_vector = std::iter::repeat_n(&cycle, steps.min_repeats)
            .flatten()
            .fold(initial_vector, |path_counts, transition| transition.apply_forward(&path_counts));
        let accepting_vector = end_states.iter().map(|state| S::is_accepting(state).into()).collect();
        let final_vector = suffix
            .iter()
            .rfold(accepting_vector, |path_counts: Vec<BigUint>, transition| transition.apply_backward(&path_counts));
        Self::new_trimmed(initial_vector, cycle, final_vector, budget.run).map(Some)
    }

    /// Builds the automaton of the walks from the first `start_count` vertices to those marked in `is_end`. A cycle is
    /// one move.
    pub fn from_successors(successors: &[Vec<u32>], start_count: usize, is_end: &[bool], run: &Run) -> Result<Self> {
        let moves = (0..)
            .zip(successors)
            .flat_map(|(from, targets)| targets.iter().map(move |&target| Arc { from, to: target }));
        let cycle =
            vec![Transition { arcs: moves.collect(), source_count: successors.len(), target_count: successors.len() }];
        let initial_vector = (0..successors.len()).map(|vertex| (vertex < start_count).into()).collect();
        Self::new_trimmed(initial_vector, cycle, is_end.iter().map(|&is_end| is_end.into()).collect(), run)
    }

    /// Removes the arcs that cannot reach an accepting state.
    fn new_trimmed(
        initial_vector: Vec<BigUint>,
        mut cycle: Vec<Transition>,
        final_vector: Vec<BigUint>,
        run: &Run,
    ) -> Result<Self> {
        let mut is_useful = find_useful_states(&cycle, &final_vector, run)?;
        let useful_states = (0..is_useful.len()).filter(|&state| is_useful[state]).collect();
        for transition in cycle.iter_mut().rev() {
            transition.arcs.retain(|arc| is_useful[arc.to as usize]);
            is_useful = transition.find_useful_sources(&is_useful);
        }
        Ok(Self { cycle, initial_vector, final_vector, useful_states })
    }
}

/// For each boundary state, finds whether it can reach a state with a nonzero entry in `final_vector`, by a backward
/// depth-first search.
fn find_useful_states(cycle: &[Transition], final_vector: &[BigUint], run: &Run) -> Result<Vec<bool>> {
    let Some(last_step_index) = cycle.len().checked_sub(1) else {
        return Ok(final_vector.iter().map(|path_count| *path_count != BigUint::ZERO).collect());
    };
    let list_sources = |transition: &Transition| {
        JaggedArray::from_pairs(transition.target_count, transition.arcs.iter().map(|arc| (arc.to, arc.from)))
    };
    let sources_by_step: Vec<JaggedArray> = cycle.iter().map(list_sources).collect();
    // States are indexed by the step that leads to them.
    let mut is_reached: Vec<Vec<bool>> = cycle.iter().map(|transition| vec![false; transition.target_count]).collect();
    let accepting_entries = (0..).zip(final_vector).filter(|(_, path_count)| **path_count != BigUint::ZERO);
    let mut stack: Vec<(usize, u32)> = accepting_entries.map(|(state, _)| (last_step_index, state)).collect();
    while let Some((step, state)) = stack.pop() {
        if !std::mem::replace(&mut is_reached[step][state as usize], true) {
            let previous_step = step.checked_sub(1).unwrap_or(last_step_index);
            stack.extend(sources_by_step[step][state as usize].iter().map(|&source| (previous_step, source)));
        }
    }
    run.check_cancelled().map(|()| is_reached.swap_remove(last_step_index))
}

impl Transition {
    /// For each state before the step, finds whether it has a successor marked in `is_useful`.
    fn find_useful_sources(&self, is_useful: &[bool]) -> Vec<bool> {
        let mut has_useful_successor = vec![false; self.source_count];
        self.arcs.iter().for_each(|arc| has_useful_successor[arc.from as usize] |= is_useful[arc.to as usize]);
        has_useful_successor
    }

    /// Given the numbers of paths to each state before the step, returns those to each state after it.
    fn apply_forward(&self, path_counts: &[BigUint]) -> Vec<BigUint> {
        let mut target_path_counts = vec![BigUint::ZERO; self.target_count];
        self.arcs.iter().for_each(|arc| target_path_counts[arc.to as usize] += &path_counts[arc.from as usize]);
        target_path_counts
    }

    /// Given the numbers of paths from each state after the step, returns those from each state before it.
    fn apply_backward(&self, path_counts: &[BigUint]) -> Vec<BigUint> {
        let mut source_path_counts = vec![BigUint::ZERO; self.source_count];
        self.arcs.iter().for_each(|arc| source_path_counts[arc.from as usize] += &path_counts[arc.to as usize]);
        source_path_counts
    }

    /// Adds the arcs from `new_states`, which were found since the last call. Returns `false` if `budget` is exceeded.
    fn expand_states<S: Step>(
        &mut self,
        step: &S,
        new_states: Vec<S::State>,
        targets: &mut StateSet<S::State>,
        budget: &mut ArcBudget,
    ) -> Result<bool> {
        let (previous_arc_count, mut successors) = (self.arcs.len(), Vec::new());
        for (source, &state) in (self.source_count..).zip(&new_states) {
            if source % STATES_PER_CHECK == 0 && !budget.can_add_arcs(self.arcs.len() - previous_arc_count)? {
                return Ok(false);
            }
            step.push_successors(state, &mut successors);
            self.arcs.extend(
                successors
                    .drain(..)
                    .map(|successor| Arc { from: source as u32, to: targets.insert_full(successor).0 as u32 }),
            );
        }
        (self.source_count, self.target_count) = (self.source_count + new_states.len(), targets.len());
        budget.used_arc_count += self.arcs.len() - previous_arc_count;
        budget.can_add_arcs(0)
    }
}

/// The states at one step boundary, indexed in order of discovery.
type StateSet<State> = IndexSet<State, FxBuildHasher>;

/// The transitions of some steps and the states after them, or `None` if they exceed the budget.
type Exploration<State> = Option<(Vec<Transition>, StateSet<State>)>;

fn explore_chain<S: Step>(
    steps: &[S],
    mut states: StateSet<S::State>,
    budget: &mut ArcBudget,
) -> Result<Exploration<S::State>> {
    let mut transitions = Vec::new();
    for step in steps {
        let (mut transition, mut next_states) = (Transition::default(), StateSet::default());
        if !transition.expand_states(step, states.into_iter().collect(), &mut next_states, budget)? {
            return Ok(None);
        }
        transitions.push(transition);
        states = next_states;
    }
    Ok(Some((transitions, states)))
}

/// Repeats the cycle until no new boundary state appears.
fn explore_cycle<S: Step>(
    steps: &[S],
    entry_states: StateSet<S::State>,
    budget: &mut ArcBudget,
) -> Result<Exploration<S::State>> {
    let mut transitions: Vec<Transition> = steps.iter().map(|_| Transition::default()).collect();
    let mut state_sets: Vec<StateSet<S::State>> =
        std::iter::once(entry_states).chain(steps.iter().skip(1).map(|_| StateSet::default())).collect();
    while transitions.first().is_some_and(|first| first.source_count < state_sets[0].len()) {
        for (index, step) in steps.iter().enumerate() {
            let new_states = state_sets[index][transitions[index].source_count..].iter().copied().collect();
            if !transitions[index].expand_states(
                step,
                new_states,
                &mut state_sets[(index + 1) % steps.len()],
                budget,
            )? {
                return Ok(None);
            }
        }
    }
    Ok(Some((transitions, state_sets.swap_remove(0))))
}
