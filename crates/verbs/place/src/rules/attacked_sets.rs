//! Estimates the number of distinct sets of vertices ahead of a cut that the placements behind it can attack, by
//! stochastic enumeration (Knuth's estimator with a population of samples). A *cut* is a position in the vertex order
//! of a sweep: the earlier vertices are *behind* it, and the others *ahead*.
//!
//! That is the number of states of a sweep, which can be thousands of times below the number of placements. The
//! vertices ahead are decided one at a time. Each sampled pattern is extended in every way that some placement allows,
//! the estimate is multiplied by the growth of the population, and the population is then resampled.

use boardcount_graph::Graph;
use boardcount_math::{BitSet, Random};
use rustc_hash::FxHashMap;

const MAX_VERTICES_BEHIND: usize = 256;
const MAX_VERTICES_AHEAD: usize = 1024;
const SAMPLE_COUNT: usize = 24;

/// A search for a witness (a placement that realises a `Pattern`) that exceeds this many steps is assumed to succeed.
const MAX_SEARCH_STEPS: u32 = 60;

/// A set of vertices behind the cut.
type VertexSet = BitSet<{ MAX_VERTICES_BEHIND / 64 }>;

/// Estimates log2 of the number of attacked sets, or returns `None` if the cut at `cut_position` is too wide to sample.
/// `attacker_lists` holds the attackers of each vertex ahead, or the members of each covering constraint. `positions`
/// gives each vertex's index in the order.
pub(super) fn estimate_bits<'a>(
    graph: &Graph,
    attacker_lists: impl Iterator<Item = &'a [u32]>,
    positions: &[u32],
    cut_position: usize,
) -> Option<f64> {
    let is_behind = |vertex: &&u32| (positions[**vertex as usize] as usize) < cut_position;
    let (mut local_indices, mut attacker_sets) = (FxHashMap::default(), Vec::new());
    for attacker_list in attacker_lists {
        let mut attacker_set = VertexSet::EMPTY;
        for &attacker in attacker_list.iter().filter(is_behind) {
            let next_index = local_indices.len();
            attacker_set = attacker_set
                | VertexSet::from_bits([Some(*local_indices.entry(attacker).or_insert(next_index))
                    .filter(|&local_index| local_index < MAX_VERTICES_BEHIND)?]);
        }
        attacker_sets.extend((attacker_set != VertexSet::EMPTY).then_some(attacker_set));
    }
    let mut conflicts = vec![VertexSet::EMPTY; local_indices.len()];
    for (&vertex, &local_index) in &local_indices {
        conflicts[local_index] = VertexSet::from_bits(
            graph.neighbours(vertex).iter().filter_map(|neighbour| local_indices.get(neighbour).copied()),
        );
    }
    if attacker_sets.len() > MAX_VERTICES_AHEAD {
        return None;
    }
    let (mut random, mut bits) = (Random::new(1), 0.0);
    let mut patterns = vec![Pattern {
        required_attacker_sets: Vec::new(),
        allowed_pieces: !VertexSet::EMPTY,
        witness: VertexSet::EMPTY,
    }];
    for target_attackers in attacker_sets {
        let new_patterns: Vec<Pattern> =
            patterns.iter_mut().filter_map(|pattern| pattern.branch_on_target(target_attackers, &conflicts)).collect();
        bits += libm::log2(1.0 + new_patterns.len() as f64 / patterns.len() as f64);
        patterns.extend(new_patterns);
        while patterns.len() > SAMPLE_COUNT {
            patterns.swap_remove(random.sample_below(patterns.len() as u64) as usize);
        }
    }
    Some(bits.min(MAX_VERTICES_BEHIND as f64))
}

/// A partial assignment of attacked or not attacked to the vertices ahead.
struct Pattern {
    /// The attackers of each vertex ahead that must be attacked.
    required_attacker_sets: Vec<VertexSet>,
    /// The pieces that attack no vertex that must stay unattacked.
    allowed_pieces: VertexSet,
    /// A placement that satisfies both conditions.
    witness: VertexSet,
}

impl Pattern {
    /// Assigns the vertex with `target_attackers` as the witness does. Returns the pattern with the opposite
    /// assignment, if it is satisfiable.
    fn branch_on_target(&mut self, target_attackers: VertexSet, conflicts: &[VertexSet]) -> Option<Self> {
        let mut opposite_pattern = Self { required_attacker_sets: self.required_attacker_sets.clone(), ..*self };
        let (attacked_pattern, unattacked_pattern) = if self.witness & target_attackers == VertexSet::EMPTY {
            (&mut opposite_pattern, self)
        } else {
            (self, &mut opposite_pattern)
        };
        attacked_pattern.required_attacker_sets.push(target_attackers);
        unattacked_pattern.allowed_pieces = unattacked_pattern.allowed_pieces & !target_attackers;
        opposite_pattern.witness = find_witness(
            &opposite_pattern.required_attacker_sets,
            VertexSet::EMPTY,
            opposite_pattern.allowed_pieces,
            conflicts,
            &mut 0,
        )?;
        Some(opposite_pattern)
    }
}

/// Backtracking search that adds `allowed_pieces` to `placed_pieces` until it intersects each of
/// `required_attacker_sets`, taking the most constrained set first.
fn find_witness(
    required_attacker_sets: &[VertexSet],
    placed_pieces: VertexSet,
    allowed_pieces: VertexSet,
    conflicts: &[VertexSet],
    step_count: &mut u32,
) -> Option<VertexSet> {
    let unsatisfied_sets = required_attacker_sets
        .iter()
        .rev()
        .filter(|&&set| set & placed_pieces == VertexSet::EMPTY)
        .map(|&set| set & allowed_pieces);
    let Some(choices) = unsatisfied_sets.min_by_key(|choices| choices.len()) else { return Some(placed_pieces) };
    *step_count += 1;
    if *step_count > MAX_SEARCH_STEPS {
        return Some(placed_pieces | allowed_pieces);
    }
    choices.iter().find_map(|piece| {
        find_witness(
            required_attacker_sets,
            placed_pieces | VertexSet::from_bits([piece]),
            allowed_pieces & !conflicts[piece],
            conflicts,
            step_count,
        )
    })
}
