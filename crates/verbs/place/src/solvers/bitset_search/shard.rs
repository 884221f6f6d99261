//! A search divided into shards, for checkpoint directories. Those store the count of each shard, so the definition of
//! a shard must not change: it uses no symmetry, and no order other than that of the vertex indices.

use std::sync::atomic::Ordering;

use boardcount_checkpoint::Shard;
use boardcount_graph::Graph;
use boardcount_math::iter_set_bits;
use boardcount_runtime::{Computation, Run};

use super::{BitSetSearch, Branch, select_faster};
use crate::count_request::CountRequest;
use crate::size_counts::{CountComputation, SizeCounts};
use crate::solvers::{clique_cover, meet_in_the_middle};

/// The buffered two-piece branches are searched once their bit sets exceed this many words.
const MAX_BUFFERED_WORDS: usize = 1 << 16;

/// Plans the count of the placements whose first two vertices a and b make `a * vertex_count + b` congruent to
/// `shard.index`. Shard 0 also has all placements of up to two pieces. A verification count uses the last two vertices
/// instead.
pub(crate) fn plan_shard(graph: &Graph, shard: Shard, request: CountRequest, run: &Run) -> Option<CountComputation> {
    let order =
        graph.vertices().map(|vertex| if request.is_verification { graph.len() as u32 - 1 - vertex } else { vertex });
    let search = BitSetSearch::new(graph, || clique_cover::partition_into_cliques(graph, order), false, request, run)?;
    let (branch_count, vertex_count) = (search.estimate_branch_count() / shard.count as f64, graph.len() as u64);
    let pair_count = (vertex_count * (vertex_count - 1) / 2) as usize - graph.edge_count();
    let (cost, meet_in_the_middle) = (
        search.estimate_cost(branch_count, graph, run),
        search.plan_shard_by_meet_in_the_middle(graph, shard, request, run),
    );
    let search_computation = Computation::new("search over bit sets", cost, move |progress| {
        let (mut counts, min_size) = (vec![0; search.max_size + 3], search.min_size.load(Ordering::Relaxed));
        let mut buffered_branches = Vec::new();
        for first_bit in search.list_choices(&search.create_root()) {
            buffered_branches.extend(search.list_shard_pairs(first_bit, shard, vertex_count));
            if buffered_branches.len() * search.cover.word_count > MAX_BUFFERED_WORDS {
                search.count_extensions(std::mem::take(&mut buffered_branches), &mut counts, branch_count, progress)?;
            }
        }
        search.count_extensions(buffered_branches, &mut counts, branch_count, progress)?;
        if shard.index == 0 {
            counts[..3].copy_from_slice(&[1, vertex_count.into(), pair_count as u128]);
        }
        // These sizes may be undercounted, by an amount that depends on thread scheduling.
        counts.iter_mut().take(min_size).for_each(|count| *count = 0);
        Ok(search.build_size_counts(counts, request))
    });
    Some(select_faster(meet_in_the_middle, search_computation, run))
}

impl BitSetSearch {
    /// Lists the two-piece branches of `shard` whose first piece is on `first_bit`.
    fn list_shard_pairs(&self, first_bit: usize, shard: Shard, vertex_count: u64) -> Vec<Branch> {
        let (branch, get_vertex_index) =
            (self.create_child(&self.create_root(), first_bit), |bit: usize| u64::from(self.cover.vertices[bit]));
        let is_in_shard = |&second_bit: &usize| {
            (get_vertex_index(first_bit) * vertex_count + get_vertex_index(second_bit)) % shard.count == shard.index
        };
        self.list_choices(&branch)
            .into_iter()
            .filter(is_in_shard)
            .map(|second_bit| self.create_child(&branch, second_bit))
            .collect()
    }

    /// If there is a piece in every clique, a shard has only a few two-piece branches, and the remaining board of each
    /// is counted by meet in the middle. Returns `None` otherwise.
    pub(super) fn plan_shard_by_meet_in_the_middle(
        &self,
        graph: &Graph,
        shard: Shard,
        request: CountRequest,
        run: &Run,
    ) -> Option<CountComputation> {
        let size = self
            .get_single_size()
            .filter(|&size| size > 2 && size == self.cover.count_intersecting_cliques(&self.cover.all_bits))?;
        let first_choices = self.list_choices(&self.create_root()).into_iter();
        let pairs = first_choices.flat_map(|first_bit| self.list_shard_pairs(first_bit, shard, graph.len() as u64));
        let plan_remainder = |pair_branch: Branch| {
            let mut free_vertices: Vec<u32> =
                iter_set_bits(&pair_branch.free_vertices).map(|bit| self.cover.vertices[bit]).collect();
            free_vertices.sort_unstable();
            meet_in_the_middle::plan_count(
                &graph.induce_subgraph(&free_vertices),
                size - 2,
                request.is_verification,
                run,
            )
        };
        let computations = pairs
            .filter(|pair| self.cover.count_intersecting_cliques(&pair.free_vertices) == size - 2)
            .map(plan_remainder)
            .collect::<Option<_>>()?;
        Some(
            Computation::from_sequence(computations)
                .map(move |counts| Ok(SizeCounts::new(size, vec![counts.iter().sum::<u128>().into()], request))),
        )
    }
}
