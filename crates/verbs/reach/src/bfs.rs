//! Bit-parallel breadth-first search, 64 squares of a row at a time.
//!
//! A leap shifts a word of the frontier. Rays also advance a word at a time and merge when they meet. They stop at
//! squares visited earlier, whose own rays cover the remainder, so no square is scanned twice. The cost depends on the
//! number of frontier words, not on the size of the board.

use std::collections::VecDeque;

use boardcount_board::{Grid, Square};
use boardcount_moves::{Moves, OffsetRun};
use boardcount_piece::{Hop, Offset, Ray};
use boardcount_runtime::{Result, Run};

use super::interval_dilation;
use super::visited::{BitBlock, SearchBounds, VisitedSet, WordState, build_column_mask};

/// A longer run of leap offsets does not fit with a word in 128 bits, and is faster as an interval anyway.
const MAX_NARROW_RUN_LEN: i64 = if cfg!(test) { 4 } else { 32 };

/// Which previously found squares count as visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VisitedPolicy {
    All,
    /// Only those found an even number of moves ago. A start that has a move is found again after two moves.
    SameParity,
    Disabled,
}

pub(super) struct BreadthFirstSearch<'a> {
    moves: &'a Moves<'a>,
    /// The leaps that are applied by bit shifts, and those that are applied by interval dilation.
    narrow_offset_runs: Vec<OffsetRun>,
    wide_offset_runs: Vec<OffsetRun>,
    policy: VisitedPolicy,
    visited: VisitedSet<'a>,
    /// The squares found by the last move.
    pub(super) frontier: Vec<BitBlock>,
    /// The number of moves made so far.
    pub(super) depth: u64,
}

/// Splits `bits`, which start at column `first_col` of `row`, into word-aligned blocks, wrapping with the board.
#[inline(always)]
fn for_each_block(grid: &Grid, row: i64, first_col: i64, bits: u128, mut visit: impl FnMut(BitBlock)) {
    let Some(row) = grid.rows.resolve_position(row) else { return };
    for wrap_count in if grid.cols.wraps { -1..=1 } else { 0..=0 } {
        let first_col = first_col + wrap_count * grid.cols.len;
        let (word_index, shift) = (first_col >> 6, first_col & 63);
        let words = [(bits << shift) as u64, (bits << shift >> 64) as u64, (bits >> 64 << shift >> 64) as u64];
        for (word_index, bits) in (word_index..).zip(words).filter(|&(_, bits)| bits != 0) {
            visit(BitBlock { row, word_index, bits });
        }
    }
}

impl WordState {
    /// The squares visited before the current move, under [`VisitedPolicy::All`].
    #[inline]
    fn get_settled_bits(&self) -> u64 {
        self.open_bits & !self.unvisited_by_parity[0] & !self.next_frontier
    }
}

impl<'a> BreadthFirstSearch<'a> {
    pub(super) fn new(moves: &'a Moves, starts: &[Square], bounds: SearchBounds, policy: VisitedPolicy) -> Self {
        let (narrow_offset_runs, wide_offset_runs) =
            moves.leaps.offset_runs().iter().partition(|offset_run| offset_run.len() <= MAX_NARROW_RUN_LEN);
        let visited = VisitedSet::new(moves.grid, bounds);
        let mut search =
            Self { moves, narrow_offset_runs, wide_offset_runs, policy, visited, frontier: Vec::new(), depth: 0 };
        starts.iter().for_each(|&start| search.visited.mark_visited(BitBlock::from_square(start)));
        search.visited.swap_frontier(&mut search.frontier, policy != VisitedPolicy::All);
        search
    }

    pub(super) fn frontier_size(&self) -> u64 {
        self.frontier.iter().map(|block| u64::from(block.bits.count_ones())).sum()
    }

    /// Expands the frontier by one move. `other_bytes` is the memory that the caller holds.
    pub(super) fn expand_frontier(&mut self, other_bytes: f64, run: &Run) -> Result<()> {
        let (moves, mut frontier) = (self.moves, std::mem::take(&mut self.frontier));
        let check_limits = |visited: &VisitedSet| {
            run.check_memory(visited.estimate_bytes() + other_bytes, "this search").and(run.check_cancelled())
        };
        self.depth += 1;
        self.visited.parity = usize::from(self.policy == VisitedPolicy::SameParity && self.depth % 2 == 1);
        if !moves.rays.is_empty() || !self.wide_offset_runs.is_empty() {
            frontier.sort_unstable();
        }
        interval_dilation::expand_offset_runs(
            &frontier,
            &self.wide_offset_runs,
            &moves.grid,
            &mut self.visited,
            &check_limits,
        )?;
        // On a wrapping board, a word-parallel ray could land on its own origin, unless that is settled (already
        // visited).
        let is_word_parallel = |ray: &&Ray| {
            ray.hop == Hop::Never
                && moves.is_unlimited(ray)
                && (self.policy == VisitedPolicy::All || !moves.grid.has_wrap())
        };
        let (word_parallel_rays, per_square_rays): (Vec<&Ray>, Vec<&Ray>) =
            moves.rays.iter().partition(is_word_parallel);
        for ray in word_parallel_rays {
            self.expand_rays(&frontier, ray.step, &check_limits)?;
        }
        let has_per_square_moves = !per_square_rays.is_empty() || moves.has_conditional_steps();
        for chunk in frontier.chunks((4096 / (1 + self.narrow_offset_runs.len() + 64 * per_square_rays.len())).max(1)) {
            for &block in chunk {
                self.expand_leaps(block);
                block
                    .iter_squares()
                    .take_while(|_| has_per_square_moves)
                    .for_each(|from| self.expand_square(from, &per_square_rays));
            }
            check_limits(&self.visited)?;
        }
        self.visited.swap_frontier(&mut frontier, self.policy == VisitedPolicy::Disabled);
        self.frontier = frontier;
        Ok(())
    }

    #[inline]
    fn expand_leaps(&mut self, block: BitBlock) {
        let mut offset_runs = self.narrow_offset_runs.iter().peekable();
        while let Some(&first_run) = offset_runs.peek() {
            // Offset runs that start close together in a row land on the same words.
            let mut destination_bits = 0;
            while let Some(offset_run) = offset_runs.next_if(|offset_run| {
                offset_run.row == first_run.row && offset_run.first_col - first_run.first_col < MAX_NARROW_RUN_LEN
            }) {
                let (mut bits, mut covered_len) =
                    (u128::from(block.bits) << (offset_run.first_col - first_run.first_col), 1);
                while covered_len < offset_run.len() {
                    let shift = covered_len.min(offset_run.len() - covered_len);
                    (bits, covered_len) = (bits | bits << shift, covered_len + shift);
                }
                destination_bits |= bits;
            }
            for_each_block(
                &self.moves.grid,
                block.row + first_run.row,
                64 * block.word_index + first_run.first_col,
                destination_bits,
                |to| self.visited.mark_visited(to),
            );
        }
    }

    fn expand_square(&mut self, from: Square, rays: &[&Ray]) {
        let (visited, tracks_all_visited) = (&mut self.visited, self.policy == VisitedPolicy::All);
        self.moves.for_each_conditional_step(from, |to| visited.mark_visited(BitBlock::from_square(to)));
        for ray in rays {
            self.moves.trace_ray(from, ray, |to, can_land| {
                let to = BitBlock::from_square(to);
                let Some(state) = visited.get_or_insert_word_state(to.row, to.word_index) else { return false };
                // A hopper's ray continues past a visited square beyond the screen: a ray from there has no screen to
                // jump.
                let ray_origins = if tracks_all_visited { state.get_settled_bits() } else { state.frontier };
                let is_covered = ray_origins & to.bits != 0 && (ray.hop == Hop::Never || !can_land);
                visited.mark_visited(BitBlock { bits: if can_land { to.bits } else { 0 }, ..to });
                !is_covered
            });
        }
    }

    /// Expands rays from the sorted `frontier`. A step preserves order, so the queue of ray heads merges in linear
    /// time.
    fn expand_rays(
        &mut self,
        frontier: &[BitBlock],
        step: Offset,
        check_limits: &impl Fn(&VisitedSet) -> Result<()>,
    ) -> Result<()> {
        let (grid, visited, tracks_all_visited) =
            (&self.moves.grid, &mut self.visited, self.policy == VisitedPolicy::All);
        let is_ascending = step > Offset::ZERO;
        let get_sort_key = |block: &BitBlock| {
            if is_ascending { (block.row, block.word_index) } else { (-block.row, -block.word_index) }
        };
        let mut sources = (0..frontier.len())
            .map(|index| frontier[if is_ascending { index } else { frontier.len() - 1 - index }])
            .peekable();
        let mut ray_heads = VecDeque::<BitBlock>::new();
        for iteration_count in 1u64.. {
            let source = sources
                .next_if(|source| ray_heads.front().is_none_or(|head| get_sort_key(source) <= get_sort_key(head)));
            let Some(mut from) = source.or_else(|| ray_heads.pop_front()) else { break };
            while let Some(duplicate) = ray_heads.pop_front_if(|head| get_sort_key(head) == get_sort_key(&from)) {
                from.bits |= duplicate.bits;
            }
            let previous_head_count = ray_heads.len();
            for_each_block(grid, from.row + step.rows, 64 * from.word_index + step.cols, from.bits.into(), |mut to| {
                let board_mask = build_column_mask(to.word_index, visited.cols());
                let Some(state) = visited.get_or_insert_word_state(to.row, to.word_index) else { return };
                let unblocked_bits = if grid.has_walls { state.open_bits } else { board_mask };
                let passable_bits =
                    if tracks_all_visited { unblocked_bits & !state.get_settled_bits() } else { unblocked_bits };
                let is_within_word = step.rows == 0 && step.cols.abs() < 64;
                to.bits = if is_within_word {
                    fill_occluded(to.bits & passable_bits, passable_bits, step.cols)
                } else {
                    to.bits & passable_bits
                };
                visited.mark_visited(to);
                // A ray that has crossed its word continues only from the far edge.
                to.bits &= if is_within_word { !shift_columns(board_mask, -step.cols) } else { u64::MAX };
                ray_heads.extend((to.bits != 0).then_some(to));
            });
            if !is_ascending && ray_heads.len() == previous_head_count + 2 {
                ray_heads.swap(previous_head_count, previous_head_count + 1);
            }
            if iteration_count % 4096 == 0 {
                check_limits(visited)?;
            }
        }
        Ok(())
    }
}

/// Shifts `bits` toward higher columns by `col_shift`, where `|col_shift| < 64`.
#[inline]
fn shift_columns(bits: u64, col_shift: i64) -> u64 {
    if col_shift > 0 { bits << col_shift } else { bits >> -col_shift }
}

/// Kogge-Stone occluded fill: propagates `bits` in steps of `col_step` through the `passable_bits` of a word.
#[inline]
fn fill_occluded(mut bits: u64, mut passable_bits: u64, mut col_step: i64) -> u64 {
    while col_step.abs() < 64 {
        bits |= passable_bits & shift_columns(bits, col_step);
        passable_bits &= shift_columns(passable_bits, col_step);
        col_step *= 2;
    }
    bits
}
