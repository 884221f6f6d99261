//! Finds the path of a given rank by tracing back through the retained layers of a sweep.
//!
//! A state's count is the sum of its predecessors' counts, so a rank below it selects one predecessor and leaves a rank
//! below that predecessor's count. Each path costs a scan of a few tables per step.

use std::sync::Arc;

use boardcount_runtime::{Computation, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::compile::CompiledSweep;
use super::cost::CostModel;
use super::execute::{Layer, SweepExecutor};
use super::pattern::HUB_SLOT;
use super::program::Source;
use super::step::{Direction, Link, Role};
use super::sweep::Sweep;
use super::values::Limbs;
use crate::path_problem::PathProblem;
use crate::ranking::{RankedPaths, select_or_skip};

struct SweepRanking {
    sweep: Arc<Sweep>,
    compiled_sweep: Arc<CompiledSweep>,
    /// The layer before each step, and the one after the last step.
    layers: Vec<Layer<u64>>,
    /// For each step, the index of each group's first output pattern.
    first_output_indices: Vec<Vec<u32>>,
    /// For each step, the vertex in each slot except the hub's.
    frontiers: Vec<Vec<u32>>,
    /// The tracked lengths of the requested paths, each with its count.
    terms: Vec<(usize, BigUint)>,
}

/// A state, with a tracked length and a rank below the state's count for that length.
struct TracePosition {
    pattern_index: usize,
    pairing_index: usize,
    length: usize,
    rank: BigUint,
}

/// The edges of a path, collected during the traceback.
struct PathEdges {
    /// The successors of each vertex. An undirected edge is stored at both endpoints.
    successors: Vec<[Option<u32>; 2]>,
    endpoints: Vec<(u32, Role)>,
}

impl Sweep {
    /// Plans a sweep that retains every layer, so that paths can be unranked.
    pub(crate) fn plan_ranking(self: &Arc<Self>, run: &Run) -> Computation<'static, Box<dyn RankedPaths>> {
        let (sweep, cost) =
            (self.clone(), CostModel { footprint: None, ..self.cost_model() }.estimate_ranking_cost(run));
        Computation::new(format!("{}, which keeps every layer", self.format_plan_name()), cost, move |progress| {
            let compiled_sweep = sweep.compile_blocks(true, f64::INFINITY, progress.with_fraction(1.0, 2.0))?;
            Ok(Box::new(SweepRanking::new(sweep, compiled_sweep, progress.with_fraction(1.0, 2.0))?) as _)
        })
    }
}

impl SweepRanking {
    /// `compiled_sweep` must have one step per block.
    fn new(sweep: Arc<Sweep>, compiled_sweep: Arc<CompiledSweep>, progress: ProgressTracker) -> Result<Self> {
        let (mut layers, mut executor) = (
            Vec::new(),
            SweepExecutor::new(&compiled_sweep, Limbs::from_sweep(&compiled_sweep), sweep.length_tracking)?,
        );
        executor.run_transitions(Some(&mut layers), progress)?;
        let terms =
            if compiled_sweep.transitions.is_empty() { Vec::new() } else { sweep.extract_terms(&executor.layer) };
        layers.push(executor.layer);
        let compute_first_outputs = |program_indices: &[u32]| -> Vec<u32> {
            let output_counts = program_indices
                .iter()
                .map(|&program_index| compiled_sweep.programs[program_index as usize].output_classes.len() as u32);
            output_counts
                .scan(0, |first_index, output_count| Some(std::mem::replace(first_index, *first_index + output_count)))
                .collect()
        };
        let first_output_indices = compiled_sweep
            .transitions
            .iter()
            .map(|transition| compute_first_outputs(&transition.program_indices))
            .collect();
        Ok(Self { frontiers: sweep.compute_frontiers(), sweep, compiled_sweep, layers, first_output_indices, terms })
    }

    fn find_trivial_paths(&self) -> impl Iterator<Item = u32> {
        self.sweep.find_trivial_paths(self.terms.is_empty())
    }

    /// Moves `position` to the layer before the step at `step_index`, and returns the links that the step selected.
    fn trace_back_step(&self, step_index: usize, position: &mut TracePosition) -> [Option<Link>; 2] {
        let (transition, layer, first_output_indices) = (
            &self.compiled_sweep.transitions[step_index],
            &self.layers[step_index],
            &self.first_output_indices[step_index],
        );
        let group_index =
            first_output_indices.partition_point(|&first_index| first_index as usize <= position.pattern_index) - 1;
        let (output_index, program_index) = (
            position.pattern_index as u32 - first_output_indices[group_index],
            transition.program_indices[group_index] as usize,
        );
        let additions = &self.compiled_sweep.programs[program_index].output_additions;
        for addition in &additions[additions.partition_point(|addition| addition.target_index < output_index)..] {
            let Source::Input(input_index) = addition.source else { unreachable!("a single step has no buffers") };
            let Some(length) = position.length.checked_sub(addition.length_shift as usize) else { continue };
            let (pattern_index, target_pairing_index) =
                (transition.group_inputs[group_index][input_index as usize] as usize, position.pairing_index);
            let mut contains_rank = |&pairing_index: &usize| {
                select_or_skip(
                    &mut position.rank,
                    &layer
                        .format
                        .read_count(layer.get_entry(layer.pattern_offsets[pattern_index] + pairing_index), length),
                )
            };
            let pairing_index = match addition.table_index {
                None => Some(target_pairing_index).filter(contains_rank),
                Some(table_index) => {
                    let entries = self.compiled_sweep.pairing_tables[table_index as usize]
                        .iter()
                        .filter(|entry| entry[1] as usize == target_pairing_index);
                    entries.map(|entry| entry[0] as usize).find(&mut contains_rank)
                }
            };
            if let Some(pairing_index) = pairing_index {
                (position.pattern_index, position.pairing_index, position.length) =
                    (pattern_index, pairing_index, length);
                let links = &self.compiled_sweep.blocks[transition.block_index as usize].steps[0].links;
                return addition.choice.0.map(|link_index| link_index.map(|link_index| links[usize::from(link_index)]));
            }
        }
        unreachable!("a count is the sum of its sources")
    }
}

impl RankedPaths for SweepRanking {
    fn path_count(&self) -> BigUint {
        let swept_count: BigUint = self.terms.iter().map(|(_, count)| count).sum();
        swept_count * self.sweep.direction_count() + self.find_trivial_paths().count()
    }

    fn unrank_path(&self, rank: &BigUint, _run: &Run) -> Result<Vec<u32>> {
        if let Some(vertex) = usize::try_from(rank).ok().and_then(|rank| self.find_trivial_paths().nth(rank)) {
            return Ok(vec![vertex]);
        }
        let rank = rank - self.find_trivial_paths().count();
        let (is_reversed, mut rank) =
            (self.sweep.direction_count() == 2 && rank.bit(0), rank / self.sweep.direction_count());
        let (length, _) =
            self.terms.iter().find(|(_, count)| select_or_skip(&mut rank, count)).expect("the rank is in range");
        let mut position = TracePosition { pattern_index: 0, pairing_index: 0, length: *length, rank };
        let mut edges =
            PathEdges { successors: vec![[None; 2]; self.sweep.contracted_graph.graph.len()], endpoints: Vec::new() };
        for step_index in (0..self.compiled_sweep.transitions.len()).rev() {
            let vertex = self.sweep.order.vertices[step_index];
            for Link { slot, direction, role } in self.trace_back_step(step_index, &mut position).into_iter().flatten()
            {
                match role {
                    Some(role) => edges.endpoints.push((vertex, role)),
                    None => {
                        edges.add_edge(vertex, self.frontiers[step_index][usize::from(slot - HUB_SLOT - 1)], direction)
                    }
                }
            }
        }
        let (contracted_graph, problem) = (&self.sweep.contracted_graph, &self.sweep.problem);
        let is_uncontracted_on_path = |&vertex: &u32| {
            edges.successors[vertex as usize][0].is_some() && contracted_graph.members[vertex as usize].len() == 1
        };
        let first_vertex = edges
            .find_start()
            .or_else(|| contracted_graph.graph.vertices().find(is_uncontracted_on_path))
            .expect("a path has a vertex");
        Ok(canonicalise_path(
            contracted_graph.expand_path(&edges.trace_path(first_vertex), problem),
            is_reversed,
            problem,
        ))
    }
}

impl PathEdges {
    fn add_edge(&mut self, vertex: u32, other: u32, direction: Direction) {
        for (from, to, has_arc) in
            [(vertex, other, direction != Direction::In), (other, vertex, direction != Direction::Out)]
        {
            let successors = &mut self.successors[from as usize];
            if has_arc {
                *successors = [Some(to), successors[0]];
            }
        }
    }

    /// Returns the first vertex of the path, or `None` for a cycle.
    fn find_start(&self) -> Option<u32> {
        let get_priority = |&&(_, role): &&(u32, Role)| {
            [Role::Goal, Role::Either, Role::Start].iter().position(|&candidate| candidate == role)
        };
        self.endpoints.iter().max_by_key(get_priority).map(|&(vertex, _)| vertex)
    }

    fn trace_path(&self, first_vertex: u32) -> Vec<u32> {
        let (mut path, mut previous_vertex) = (vec![first_vertex], first_vertex);
        loop {
            let last_vertex = path[path.len() - 1];
            let is_forward = |&next: &u32| next != previous_vertex && next != first_vertex;
            let Some(next) = self.successors[last_vertex as usize].into_iter().flatten().find(is_forward) else {
                return path;
            };
            path.push(next);
            previous_vertex = last_vertex;
        }
    }
}

/// Returns `path` in canonical form, or the reverse of that form if `is_reversed` is set.
fn canonicalise_path(mut path: Vec<u32>, is_reversed: bool, problem: &PathProblem) -> Vec<u32> {
    if problem.kind.is_closed {
        let min_index = (0..path.len()).min_by_key(|&index| path[index]).unwrap_or(0);
        path.rotate_left(min_index);
    }
    if problem.is_canonical(path[0], path[1], path[path.len() - 1]) == is_reversed {
        path[usize::from(problem.kind.is_closed)..].reverse();
    }
    path
}
