//! Meet in the middle, for placements with a piece in every row, where rows and columns are cliques.
//!
//! For each set of columns that the upper half of the rows may occupy, it enumerates the placements there, and those of
//! the lower half on the other columns. It then counts the non-conflicting pairs, 512 at a time. Only one column set
//! per symmetry orbit is counted. The cost is that of enumerating the halves, plus a small fraction of their pairs.
//! Joining the halves in bulk follows Kluev's program N-Queens-Count-Sol.

mod half;
mod join;
mod layout;
#[cfg(test)]
mod tests;

use boardcount_graph::Graph;
use boardcount_math::Random;
use boardcount_runtime::machine::costs::meet_in_the_middle::{
    SECONDS_PER_BRANCH, SECONDS_PER_CACHE_LINE_TEST, SECONDS_PER_ENCODED_PIECE, SETUP_SECONDS_PER_SQUARE,
    WIDE_MASK_SLOWDOWN,
};
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use fearless_simd::{Simd, dispatch};

use half::{Half, HalfPosition, LIST_MEMORY_FACTOR, SquareMask};
use join::Join;
use layout::{Layout, Split};

/// The number of random splits from which the cost is estimated.
const SPLIT_SAMPLE_COUNT: usize = 24;

/// The longest list of partial placements is assumed to be this many times as long as the longest in the sampled
/// splits.
const LIST_LENGTH_MARGIN: f64 = 4.0;

const TASKS_PER_THREAD: usize = 64;

/// Plans the count of placements of `piece_count` pieces. Returns `None` unless that is one per row, or one per column
/// if there are fewer columns.
pub(crate) fn plan_count(
    graph: &Graph,
    piece_count: usize,
    is_verification: bool,
    run: &Run,
) -> Option<Computation<'static, u128>> {
    let layout = Layout::new(graph, is_verification).filter(|layout| layout.row_count == piece_count)?;
    match layout.half_square_count() {
        0..=64 => Some(plan_with_word_type::<u64>(layout, run)),
        65..=128 => Some(plan_with_word_type::<u128>(layout, run)),
        _ => None,
    }
}

fn plan_with_word_type<W: SquareMask>(layout: Layout, run: &Run) -> Computation<'static, u128> {
    Computation::new("meeting in the middle", estimate_cost::<W>(&layout, run), move |progress| {
        let task_count = layout.split_count().min((TASKS_PER_THREAD * progress.run.threads()) as u64);
        let counts = progress.run.map((0..task_count).collect(), |task_index| {
            // Interleaving the ranks balances the tasks.
            let ranks = (task_index..layout.split_count()).step_by(task_count as usize);
            dispatch!(progress.run.simd_level, simd => count_splits::<W, _>(simd, &layout, ranks, progress))
        })?;
        Ok(counts.into_iter().sum())
    })
}

fn build_halves<W: SquareMask>(layout: &Layout, split: Split) -> [Half<W>; 2] {
    [(HalfPosition::Upper, split.upper_columns), (HalfPosition::Lower, split.lower_columns)]
        .map(|(position, columns)| Half::new(layout, position, columns, split.middle_column))
}

/// Counts the placements that the splits with these `ranks` represent.
#[inline(always)]
fn count_splits<W: SquareMask, S: Simd>(
    simd: S,
    layout: &Layout,
    ranks: impl Iterator<Item = u64>,
    progress: ProgressTracker,
) -> Result<u128> {
    let (mut upper_placements, mut lower_placements, mut scratch, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for rank in ranks {
        let split = layout.unrank_split(rank);
        let orbit_size = layout.compute_orbit_weight(split);
        if orbit_size == 0 {
            continue;
        }
        let [upper, lower] = build_halves::<W>(layout, split);
        upper.enumerate_placements(&mut upper_placements, &mut scratch, progress.run)?;
        if !upper_placements.is_empty() {
            lower.enumerate_placements(&mut lower_placements, &mut scratch, progress.run)?;
            count += orbit_size as u128
                * Join::new(layout, &upper, &lower).count_pairs(
                    simd,
                    &upper_placements,
                    &lower_placements,
                    0,
                    progress.run,
                )?;
        }
        progress.advance_by(orbit_size as f64, layout.split_count() as f64)?;
    }
    Ok(count)
}

fn estimate_cost<W: SquareMask>(layout: &Layout, run: &Run) -> Cost {
    let (mut random, mut seconds, mut max_list_length) = (Random::new(1), 0.0, 0.0f64);
    for _ in 0..SPLIT_SAMPLE_COUNT {
        let [upper, lower] = build_halves::<W>(layout, layout.unrank_split(random.sample_below(layout.split_count())));
        let (upper_estimate, lower_estimate) =
            (upper.estimate_enumeration(&mut random), lower.estimate_enumeration(&mut random));
        let join_work = Join::new(layout, &upper, &lower).estimate_work(
            upper_estimate.placement_count,
            lower_estimate.placement_count,
            lower.squares.len(),
        );
        seconds += SETUP_SECONDS_PER_SQUARE * (upper.squares.len() + lower.squares.len()) as f64
            + SECONDS_PER_BRANCH * (upper_estimate.branch_count + lower_estimate.branch_count)
            + (SECONDS_PER_ENCODED_PIECE * join_work.lower_placement_count
                + SECONDS_PER_CACHE_LINE_TEST * join_work.vector_operation_count)
                * layout.half_row_count() as f64;
        max_list_length = max_list_length.max(upper_estimate.max_list_length).max(lower_estimate.max_list_length);
    }
    let orbit_count = layout.split_count() as f64 / layout.symmetry_count() as f64;
    let slowdown = if W::BITS > 64 { WIDE_MASK_SLOWDOWN } else { 1.0 };
    Cost {
        seconds: run
            .estimate_parallel_seconds(slowdown * orbit_count * seconds / SPLIT_SAMPLE_COUNT as f64, orbit_count),
        bytes: LIST_MEMORY_FACTOR * LIST_LENGTH_MARGIN * max_list_length * (size_of::<W>() * run.threads()) as f64,
    }
}
