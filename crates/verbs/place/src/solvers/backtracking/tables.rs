//! The conflicts and covering constraints of a model as bit sets.

use boardcount_math::WideInt;

use crate::model::Model;
use crate::solvers::clique_cover;

pub(super) struct BitTables {
    /// The lengths, in words, of a set of vertices and of a set of constraints.
    pub(super) vertex_word_count: usize,
    pub(super) constraint_word_count: usize,
    pub(super) constraint_count: usize,
    /// The model's vertex for each bit.
    pub(super) vertices: Vec<u32>,
    pub(super) weights: Vec<WideInt>,
    /// For each bit, the exclusive end of its clique. The bits of a clique are consecutive and pairwise in conflict.
    pub(super) clique_ends: Vec<usize>,
    /// The maximum number of constraints that one piece satisfies.
    pub(super) max_covered_count: usize,
    pub(super) mean_degree: f64,
    /// The weight of every piece, if all weights are equal and there are no conflicts.
    pub(super) conflict_free_weight: Option<WideInt>,
    /// For each constraint, the set of its members. This and the next two fields are bit sets stored end to end.
    constraint_members: Vec<u64>,
    /// For each bit, the set of constraints that a piece there satisfies.
    covered_constraints: Vec<u64>,
    /// For each bit, the set of bits that it conflicts with.
    conflicts: Vec<u64>,
}

fn insert_bit(sets: &mut [u64], word_count: usize, set_index: usize, bit: usize) {
    sets[set_index * word_count + bit / 64] |= 1 << (bit % 64);
}

/// Returns the set of the first `bit_count` bits.
pub(super) fn create_full_set(bit_count: usize) -> Vec<u64> {
    (0..bit_count).step_by(64).map(|start| u64::MAX >> (64 - (bit_count - start).min(64))).collect()
}

#[inline(always)]
pub(super) fn count_bits(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

impl BitTables {
    /// Includes the stack of a search whose depth is the number of vertices.
    pub(super) fn estimate_bytes(model: &Model) -> f64 {
        let (vertex_count, constraint_count) = (model.len() as f64, model.covering_constraints.len() as f64);
        vertex_count * (vertex_count + constraint_count) * 0.75
    }

    /// A verification count takes the vertices and the constraints in reverse order.
    pub(super) fn new(model: &Model, is_negated: bool, is_verification: bool) -> Self {
        let (vertex_count, constraint_count, graph) = (model.len(), model.covering_constraints.len(), &model.conflicts);
        let map_index = |index: usize, len: usize| if is_verification { len - 1 - index } else { index };
        let vertices: Vec<u32> = (0..vertex_count).map(|bit| map_index(bit, vertex_count) as u32).collect();
        let (vertex_word_count, constraint_word_count) = (vertex_count.div_ceil(64), constraint_count.div_ceil(64));
        let (mut constraint_members, mut covered_constraints) =
            (vec![0; constraint_count * vertex_word_count], vec![0; vertex_count * constraint_word_count]);
        for (constraint_index, vertices) in model.covering_constraints.iter().enumerate() {
            for &vertex in vertices {
                insert_bit(
                    &mut constraint_members,
                    vertex_word_count,
                    map_index(constraint_index, constraint_count),
                    map_index(vertex as usize, vertex_count),
                );
                insert_bit(
                    &mut covered_constraints,
                    constraint_word_count,
                    map_index(vertex as usize, vertex_count),
                    map_index(constraint_index, constraint_count),
                );
            }
        }
        let mut conflicts = vec![0; vertex_count * vertex_word_count];
        for [a, b] in graph.edges().map(|(a, b)| [a, b].map(|vertex| map_index(vertex as usize, vertex_count))) {
            insert_bit(&mut conflicts, vertex_word_count, a, b);
            insert_bit(&mut conflicts, vertex_word_count, b, a);
        }
        let mut clique_ends = Vec::new();
        for clique in clique_cover::partition_into_cliques(graph, vertices.iter().copied()) {
            let end = clique_ends.len() + clique.len();
            clique_ends.resize(end, end);
        }
        let apply_sign = |weight: &WideInt| if is_negated { -weight } else { weight.clone() };
        Self {
            vertex_word_count,
            constraint_word_count,
            constraint_count,
            weights: vertices.iter().map(|&vertex| apply_sign(&model.weights[vertex as usize])).collect(),
            vertices,
            clique_ends,
            max_covered_count: covered_constraints
                .chunks(constraint_word_count.max(1))
                .map(count_bits)
                .max()
                .unwrap_or(0),
            mean_degree: 2.0 * graph.edge_count() as f64 / vertex_count.max(1) as f64,
            conflict_free_weight: model.find_uniform_weight().filter(|_| graph.edge_count() == 0).map(apply_sign),
            constraint_members,
            covered_constraints,
            conflicts,
        }
    }

    #[inline(always)]
    pub(super) fn get_constraint_members(&self, constraint_index: usize) -> &[u64] {
        &self.constraint_members[constraint_index * self.vertex_word_count..][..self.vertex_word_count]
    }

    /// Returns the constraints that a piece on `bit` satisfies.
    #[inline(always)]
    pub(super) fn get_covered_constraints(&self, bit: usize) -> &[u64] {
        &self.covered_constraints[bit * self.constraint_word_count..][..self.constraint_word_count]
    }

    #[inline(always)]
    pub(super) fn get_conflicts(&self, bit: usize) -> &[u64] {
        &self.conflicts[bit * self.vertex_word_count..][..self.vertex_word_count]
    }
}
