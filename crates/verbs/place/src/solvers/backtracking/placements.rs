//! Occupancy maps, lists and samples by backtracking. If the level (total weight) is not given, a count finds it first.

use boardcount_math::{WideInt, sort_short_list_by_key};
use boardcount_runtime::{Computation, ProgressTracker, Result, Run};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::budget::WorkBudget;
use super::count::BacktrackingSearch;
use super::tree::{Cursor, SearchTree, StopReason, TraversalControl};
use crate::objective::LevelSelector;
use crate::selection::Selection;
use crate::size_counts::{ModelOccupancy, PlacementSource, Ranking};

/// A list needs no count if a trial of `TRIAL_BRANCHES` finds one placement per `BRANCHES_PER_PLACEMENT` branches.
const TRIAL_BRANCHES: u64 = 1 << 17;
const BRANCHES_PER_PLACEMENT: u64 = 200;

/// The placements that a selection refers to.
struct SelectedPlacements {
    search: BacktrackingSearch,
    /// `None` if the histogram has no such entry.
    level: Option<WideInt>,
    tree: SearchTree,
    /// The multiplicity of a placement, indexed by its level. Empty if each placement counts once.
    multiplicities: Vec<BigUint>,
}

impl BacktrackingSearch {
    pub(crate) fn plan_occupancy(self, selection: Selection, run: &Run) -> Computation<'static, ModelOccupancy> {
        self.plan_computation(run, move |search, progress| {
            SelectedPlacements::new(search, &selection, progress)?.compute_occupancy(progress)
        })
    }

    pub(crate) fn plan_ranking(self, selection: Selection, run: &Run) -> Computation<'static, Ranking> {
        self.plan_computation(run, move |search, progress| {
            SelectedPlacements::new(search, &selection, progress)?.compute_ranking(progress)
        })
    }

    pub(crate) fn plan_listing(self, selection: Selection, run: &Run) -> Computation<'static, PlacementSource> {
        self.plan_computation(run, move |search, progress| {
            Ok(SelectedPlacements::new(search, &selection, progress)?.into_source())
        })
    }

    /// Returns a list that needs no count, if the level is given and a short trial finds placements: one per
    /// `BRANCHES_PER_PLACEMENT` branches if `needs_many`, and otherwise at least one.
    pub(crate) fn try_list_without_count(
        &self,
        selection: &Selection,
        needs_many: bool,
        run: &Run,
    ) -> Result<Option<PlacementSource>> {
        let Some(level) = selection.get_explicit_level() else { return Ok(None) };
        let tree = self.build_tree_at_level(&level, selection);
        let (mut cursor, mut found_count) = (tree.create_cursor(), 0);
        let required_count = if needs_many { TRIAL_BRANCHES / BRANCHES_PER_PLACEMENT } else { 1 };
        while found_count < required_count {
            match tree.advance_cursor(&mut cursor, run) {
                StopReason::Solution => found_count += 1,
                StopReason::End => break,
                StopReason::Pause if cursor.branch_count * tree.tables.vertex_word_count as u64 >= TRIAL_BRANCHES => {
                    return Ok(None);
                }
                StopReason::Pause => run.check_cancelled()?,
            }
        }
        Ok(Some(create_depth_first_source(tree)))
    }

    fn build_tree_at_level(&self, level: &WideInt, selection: &Selection) -> SearchTree {
        let level = (selection.selector != LevelSelector::Any).then(|| self.apply_sign(level));
        self.build_tree_between(level.as_ref(), level.as_ref(), false)
    }
}

fn create_depth_first_source(tree: SearchTree) -> PlacementSource {
    let mut cursor = tree.create_cursor();
    Box::new(move |batch_size, progress| {
        let mut placements = Vec::new();
        while placements.len() < batch_size {
            match tree.advance_cursor(&mut cursor, progress.run) {
                StopReason::Solution => placements.push(tree.get_placement(&cursor)),
                StopReason::End if placements.is_empty() => return Ok(None),
                StopReason::Pause | StopReason::End => break,
            }
        }
        progress.run.check_cancelled().map(|()| Some(placements))
    })
}

impl SelectedPlacements {
    fn new(search: BacktrackingSearch, selection: &Selection, progress: ProgressTracker) -> Result<Self> {
        let level = match selection.get_explicit_level() {
            Some(level) => Some(level),
            None => selection.resolve_level(search.count_placements(progress.without_reporting())?),
        };
        let compute_multiplicities = |[numerator, denominator]: &[BigUint; 2]| {
            let square_count = search.tables.weights.iter().sum::<WideInt>().to_saturated_usize().unwrap_or(0) as u32;
            let bytes = f64::from(square_count).powi(2) * numerator.max(denominator).bits() as f64 / 8.0;
            progress.run.check_memory(bytes, "this question")?;
            Ok((0..=square_count)
                .map(|piece_count| numerator.pow(piece_count) * denominator.pow(square_count - piece_count))
                .collect())
        };
        let multiplicities = selection.fugacity.as_ref().map(compute_multiplicities).transpose()?.unwrap_or_default();
        let tree = search.build_tree_at_level(level.as_ref().unwrap_or(&WideInt::ZERO), selection);
        Ok(Self { search, level, tree, multiplicities })
    }

    fn split_into_subtrees(&self) -> Vec<Cursor> {
        if self.level.is_some() { self.tree.split_into_subtrees() } else { Vec::new() }
    }

    /// Returns the index in `multiplicities` of the placement at `cursor`, or 0 if there are none.
    fn get_multiplicity_index(&self, cursor: &Cursor) -> usize {
        if self.multiplicities.is_empty() { 0 } else { cursor.node().level.to_saturated_usize().unwrap_or(0) }
    }

    fn apply_multiplicity(&self, multiplicity_index: usize, placement_count: u64) -> BigUint {
        self.multiplicities
            .get(multiplicity_index)
            .map_or(placement_count.into(), |multiplicity| multiplicity * placement_count)
    }

    /// Computes the occupancy map of each subtree.
    fn compute_subtree_occupancies(&self, progress: ProgressTracker) -> Result<Vec<ModelOccupancy>> {
        let vertices = &self.tree.tables.vertices;
        progress.run.map_parallel_if(self.search.should_run_in_parallel(), self.split_into_subtrees(), |mut cursor| {
            // For each multiplicity index, the number of placements with a piece on each bit, followed by the total
            // number.
            let mut counts_by_multiplicity = FxHashMap::<usize, Vec<u64>>::default();
            self.tree.visit_solutions(&mut cursor, &self.search.budget, progress, |cursor| {
                let bit_counts = counts_by_multiplicity
                    .entry(self.get_multiplicity_index(cursor))
                    .or_insert_with(|| vec![0; vertices.len() + 1]);
                cursor.placed_bits.iter().chain([&vertices.len()]).for_each(|&bit| bit_counts[bit] += 1);
                Ok(TraversalControl::Continue)
            })?;
            let mut occupancy =
                ModelOccupancy::new_empty(if counts_by_multiplicity.is_empty() { 0 } else { vertices.len() }, None);
            for (multiplicity_index, bit_counts) in counts_by_multiplicity {
                vertices.iter().zip(&bit_counts).for_each(|(&vertex, &count)| {
                    occupancy.counts[vertex as usize] += self.apply_multiplicity(multiplicity_index, count)
                });
                occupancy.placement_count += self.apply_multiplicity(multiplicity_index, bit_counts[vertices.len()]);
            }
            Ok(occupancy)
        })
    }

    fn compute_occupancy(self, progress: ProgressTracker) -> Result<ModelOccupancy> {
        let mut total_occupancy = ModelOccupancy::new_empty(self.tree.tables.vertices.len(), self.level.clone());
        for ModelOccupancy { counts, placement_count, .. } in self.compute_subtree_occupancies(progress)? {
            total_occupancy.counts.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            total_occupancy.placement_count += placement_count;
        }
        Ok(total_occupancy)
    }

    fn compute_ranking(self, progress: ProgressTracker) -> Result<Ranking> {
        let (mut first_ranks, mut placement_count) = (Vec::new(), BigUint::ZERO);
        for occupancy in self.compute_subtree_occupancies(progress)? {
            first_ranks.push(placement_count.clone());
            placement_count += occupancy.placement_count;
        }
        let subtrees = self.split_into_subtrees();
        Ok(Ranking {
            placement_count,
            unrank: Box::new(move |ranks, progress| self.unrank_placements(ranks, &subtrees, &first_ranks, progress)),
        })
    }

    /// Returns the placements with these `ranks`, by searching again each subtree that contains any of them.
    /// `first_ranks` holds the rank of the first placement in each of the `subtrees`.
    fn unrank_placements(
        &self,
        ranks: Vec<BigUint>,
        subtrees: &[Cursor],
        first_ranks: &[BigUint],
        progress: ProgressTracker,
    ) -> Result<Vec<Vec<u32>>> {
        let mut placements = vec![Vec::new(); ranks.len()];
        let mut requests: Vec<(&BigUint, &mut Vec<u32>)> = ranks.iter().zip(&mut placements).collect();
        sort_short_list_by_key(&mut requests, |&(rank, _)| rank);
        let budget = WorkBudget::new(self.search.budget.expected_size);
        let find_subtree_index = |rank: &BigUint| first_ranks.partition_point(|first_rank| first_rank <= rank) - 1;
        let groups = requests.chunk_by_mut(|a, b| find_subtree_index(a.0) == find_subtree_index(b.0)).collect();
        progress.run.map_parallel_if(self.search.should_run_in_parallel(), groups, |group| {
            let subtree_index = find_subtree_index(group[0].0);
            let (mut end_rank, mut group) = (first_ranks[subtree_index].clone(), group.iter_mut().peekable());
            self.tree.visit_solutions(
                &mut subtrees[subtree_index].clone(),
                &budget,
                progress.without_reporting(),
                |cursor| {
                    end_rank += self.apply_multiplicity(self.get_multiplicity_index(cursor), 1);
                    while let Some((_, placement)) = group.next_if(|(rank, _)| **rank < end_rank) {
                        **placement = self.tree.get_placement(cursor);
                    }
                    Ok(if group.peek().is_some() { TraversalControl::Continue } else { TraversalControl::Stop })
                },
            )
        })?;
        Ok(placements)
    }

    fn into_source(self) -> PlacementSource {
        if self.level.is_some() { create_depth_first_source(self.tree) } else { Box::new(|_, _| Ok(None)) }
    }
}
