//! Enumerates placements by backtracking (depth-first search) over bit sets, for pieces for which a sweep is too
//! expensive.
//!
//! It prunes by a clique cover like `solvers::bitset_search`, but can pause after any branch and tracks the positions
//! of the pieces. The last piece is handled as a bit set. The cost is proportional to the number of branches.

use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use boardcount_graph::Graph;
use boardcount_math::iter_set_bits;
use boardcount_math::{sort_short_list, sort_short_list_by_key};
use boardcount_runtime::{ProgressTracker, Result, Run};
use fearless_simd::dispatch;
use num_bigint::BigUint;

use crate::size_counts::VertexOccupancy;
use crate::solvers::clique_cover::CliqueCover;

/// A cursor pauses at least this often, so that its run can be cancelled.
const BRANCHES_PER_PAUSE: u32 = 1 << 14;

pub(super) struct SearchTree {
    cliques: CliqueCover,
    /// The sizes of the placements. The minimum is at least 1.
    sizes: RangeInclusive<usize>,
}

/// A position in the search tree.
pub(super) struct Cursor {
    /// The bit indices of the pieces placed so far.
    placed_bits: Vec<usize>,
    /// For each of those pieces and the next, the bit set of remaining candidates. The sets are concatenated.
    candidates: Vec<u64>,
    /// Whether the node at `placed_bits` has just been entered, and its completions have not been reported yet.
    is_unvisited: bool,
    /// The number of words processed so far, as a measure of work.
    pub(super) processed_word_count: u64,
}

fn count_set_bits(set: &[u64]) -> u64 {
    set.iter().map(|word| u64::from(word.count_ones())).sum()
}

/// Bit-sliced counters, one for each bit of a set. Each binary digit is a word, so that a whole set is added at once.
struct BitSlicedCounters(Vec<[u64; 64]>);

impl BitSlicedCounters {
    fn add_set(&mut self, set: &[u64]) {
        for (digits, &word) in self.0.iter_mut().zip(set) {
            let (mut carry, mut digit_index) = (word, 0);
            while carry != 0 {
                (digits[digit_index], carry, digit_index) =
                    (digits[digit_index] ^ carry, digits[digit_index] & carry, digit_index + 1);
            }
        }
    }

    fn get_count(&self, bit: usize) -> u64 {
        self.0[bit / 64].iter().rev().fold(0, |high_digits, digit| high_digits << 1 | digit >> (bit % 64) & 1)
    }
}

impl SearchTree {
    pub(super) fn new(graph: &Graph, sizes: RangeInclusive<usize>) -> Self {
        Self { cliques: CliqueCover::new(graph, &CliqueCover::find_cover(graph, false), false), sizes }
    }

    /// Creates a cursor before all placements, or before those whose first piece is on `first_bit`.
    pub(super) fn create_cursor(&self, first_bit: Option<usize>) -> Cursor {
        let build_singleton_set = |bit: usize| {
            (0..self.cliques.word_count).map(|word_index| u64::from(word_index == bit / 64) << (bit % 64)).collect()
        };
        Cursor {
            placed_bits: Vec::new(),
            candidates: first_bit.map_or(self.cliques.all_bits.clone(), build_singleton_set),
            is_unvisited: true,
            processed_word_count: 0,
        }
    }

    /// Advances `cursor` until one more piece completes a placement, or for `BRANCHES_PER_PAUSE` branches. Returns the
    /// possibly empty bit set of positions for that piece, or `None` at the end.
    pub(super) fn advance_cursor<'a>(&self, cursor: &'a mut Cursor, run: &Run) -> Result<Option<&'a [u64]>> {
        let (cliques, word_count, Cursor { placed_bits, candidates, is_unvisited, processed_word_count }) =
            (&self.cliques, self.cliques.word_count, cursor);
        let (min_size, max_size) = (*self.sizes.start(), *self.sizes.end());
        let mut remaining_branches = BRANCHES_PER_PAUSE;
        // SIMD dispatch enables the population count instructions.
        let last_piece_range = dispatch!(run.simd_level, _simd => loop {
            let depth = placed_bits.len();
            if std::mem::take(is_unvisited) && depth + 1 >= min_size {
                break Some(depth * word_count..(depth + 1) * word_count);
            }
            if remaining_branches == 0 {
                break Some(0..0);
            }
            candidates.resize(candidates.len().max((depth + 2) * word_count), 0);
            let (free_set, child_set) = candidates[depth * word_count..].split_at_mut(word_count);
            // The set at depth 0 may hold a single bit, so it gives no bound on the remaining capacity.
            let can_extend = depth + 1 < max_size
                && (depth == 0 || depth + cliques.count_intersecting_cliques(free_set) >= min_size);
            if let Some(word) = free_set.iter().position(|&word| word != 0).filter(|_| can_extend) {
                let bit = 64 * word + free_set[word].trailing_zeros() as usize;
                free_set[word] &= free_set[word] - 1;
                let allowed_set = if depth == 0 { &cliques.all_bits[..] } else { free_set };
                child_set
                    .iter_mut()
                    .zip(allowed_set)
                    .zip(cliques.get_compatible_set(bit))
                    .for_each(|((child, open), compatible)| *child = open & compatible);
                placed_bits.push(bit);
                (*is_unvisited, remaining_branches) = (true, remaining_branches - 1);
            } else if placed_bits.pop().is_none() {
                break None;
            }
        });
        *processed_word_count += u64::from(BRANCHES_PER_PAUSE - remaining_branches) * (word_count as u64 + 4);
        run.check_cancelled()?;
        Ok(last_piece_range.map(|range| &candidates[range]))
    }

    /// Returns the vertices of the cursor's placement, with the last piece on `last_bit`.
    fn build_placement(&self, cursor: &Cursor, last_bit: usize) -> Vec<u32> {
        cursor.placed_bits.iter().chain([&last_bit]).map(|&bit| self.cliques.vertices[bit]).collect()
    }

    /// Returns the placements up to the cursor's next pause, or `None` at the end.
    pub(super) fn next_placements(&self, cursor: &mut Cursor, run: &Run) -> Result<Option<Vec<Vec<u32>>>> {
        let last_piece_bits =
            self.advance_cursor(cursor, run)?.map(|last_piece_bits| iter_set_bits(last_piece_bits).collect::<Vec<_>>());
        Ok(last_piece_bits.map(|last_piece_bits| {
            last_piece_bits.into_iter().map(|last_bit| self.build_placement(cursor, last_bit)).collect()
        }))
    }

    /// Calls `visit` in parallel with a cursor for each position of the first piece.
    fn map_first_pieces<T: Send>(
        &self,
        progress: ProgressTracker,
        visit: impl Fn(Cursor) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let first_bits: Vec<usize> = iter_set_bits(&self.cliques.all_bits).collect();
        let task_count = first_bits.len() as f64;
        progress.run.map(first_bits, |first_bit| {
            visit(self.create_cursor(Some(first_bit)))
                .and_then(|result| progress.advance_by(1.0, task_count).map(|()| result))
        })
    }

    /// Counts the placements with a piece on each vertex. If the tree covers every size, the empty placement is counted
    /// too.
    pub(super) fn compute_occupancy(&self, progress: ProgressTracker) -> Result<VertexOccupancy> {
        let sums = Mutex::new(vec![0u128; count_set_bits(&self.cliques.all_bits) as usize]);
        let subtree_counts = self.map_first_pieces(progress, |mut cursor| {
            let (mut earlier_piece_counts, mut last_piece_counts) =
                (vec![0; self.cliques.vertices.len()], BitSlicedCounters(vec![[0; 64]; self.cliques.word_count]));
            let mut subtree_count = 0;
            while let Some(last_piece_bits) = self.advance_cursor(&mut cursor, progress.run)? {
                last_piece_counts.add_set(last_piece_bits);
                let placement_count = count_set_bits(last_piece_bits);
                cursor.placed_bits.iter().for_each(|&bit| earlier_piece_counts[bit] += placement_count);
                subtree_count += placement_count;
            }
            let mut sums = sums.lock().unwrap_or_else(PoisonError::into_inner);
            for bit in iter_set_bits(&self.cliques.all_bits) {
                sums[self.cliques.vertices[bit] as usize] +=
                    u128::from(earlier_piece_counts[bit] + last_piece_counts.get_count(bit));
            }
            Ok(subtree_count)
        })?;
        let counts = sums.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().map(BigUint::from).collect();
        let size = if self.sizes.start() == self.sizes.end() { *self.sizes.start() } else { 0 };
        let placement_count = subtree_counts.into_iter().sum::<BigUint>() + u8::from(size == 0);
        Ok(VertexOccupancy { counts, size, placement_count })
    }

    /// Returns, for each position of the first piece, the number of placements that start there or earlier.
    pub(super) fn compute_cumulative_counts(&self, progress: ProgressTracker) -> Result<Vec<u64>> {
        let counts = self.map_first_pieces(progress, |mut cursor| {
            let mut count = 0;
            while let Some(last_piece_bits) = self.advance_cursor(&mut cursor, progress.run)? {
                count += count_set_bits(last_piece_bits);
            }
            Ok(count)
        })?;
        Ok(counts.into_iter().scan(0, |sum, count| Some(*sum + count).inspect(|next| *sum = *next)).collect())
    }

    /// Returns the placements with these `ranks`. Each subtree that contains a rank is searched once more.
    pub(super) fn unrank(&self, ranks: Vec<u64>, cumulative_counts: &[u64], run: &Run) -> Result<Vec<Vec<u32>>> {
        // Each request is `(rank, index in ranks, placement)`, and the search fills in its placement.
        let mut requests: Vec<_> =
            ranks.into_iter().enumerate().map(|(index, rank)| (rank, index, Vec::new())).collect();
        sort_short_list(&mut requests, Ord::cmp);
        let (first_bits, find_subtree) = (iter_set_bits(&self.cliques.all_bits).collect::<Vec<_>>(), |rank| {
            cumulative_counts.partition_point(|&sum| sum <= rank)
        });
        run.map(requests.chunk_by_mut(|a, b| find_subtree(a.0) == find_subtree(b.0)).collect(), |group| {
            let subtree_index = find_subtree(group[0].0);
            let mut start_rank =
                subtree_index.checked_sub(1).map_or(0, |previous_index| cumulative_counts[previous_index]);
            let (mut cursor, mut group) =
                (self.create_cursor(Some(first_bits[subtree_index])), group.iter_mut().peekable());
            while group.peek().is_some()
                && let Some(last_piece_bits) = self.advance_cursor(&mut cursor, run)?
            {
                let end_rank = start_rank + count_set_bits(last_piece_bits);
                let requests_in_range = std::iter::from_fn(|| group.next_if(|request| request.0 < end_rank));
                let requests_with_bits: Vec<_> = requests_in_range
                    .map(|request| (iter_set_bits(last_piece_bits).nth((request.0 - start_rank) as usize), request))
                    .collect();
                for (last_bit, request) in requests_with_bits {
                    request.2 = self.build_placement(&cursor, last_bit.expect("the rank falls in this set"));
                }
                start_rank = end_rank;
            }
            Ok(())
        })?;
        sort_short_list_by_key(&mut requests, |request| request.1);
        Ok(requests.into_iter().map(|request| request.2).collect())
    }
}
