//! Counts walks with one sparse matrix-vector product per move. It supports what a stencil cannot: riders among walls,
//! lame leaps, hoppers, pipes and graphs. An exact count processes sixteen primes in the lanes of a SIMD vector. The
//! cost is one addition per matrix entry and move.

mod matrix;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use boardcount_math::Modulus;
use boardcount_moves::Area;
use boardcount_runtime::machine::costs::sparse_matrix::{
    BUILD_SECONDS_PER_MATRIX_ENTRY, BUILD_SECONDS_PER_TABLE_ENTRY, SECONDS_PER_MATRIX_ENTRY,
};
use boardcount_runtime::machine::{Word, load_line};
use boardcount_runtime::{Cost, ProgressTracker, Result, Run};
use fearless_simd::{Simd, SimdBase, dispatch};

use super::engine::Engine;
use super::problem::WalkProblem;
pub(super) use matrix::MoveMatrix;

const PRIMES_PER_BATCH: usize = 16;
const SQUARES_PER_TASK: usize = if cfg!(test) { 16 } else { 1 << 14 };

/// The counts on every square of an area, modulo `N` moduli: either one, or a full SIMD vector.
pub(super) struct CountVector<'a, W, const N: usize> {
    matrix: &'a MoveMatrix,
    moduli: [W; N],
    /// The counts, followed by their prefix sums.
    table: Vec<[W; N]>,
    next_table: Vec<[W; N]>,
}

/// Returns the cost of building the matrix, and the number of entries that one move reads.
pub(super) fn estimate_matrix_cost(problem: &WalkProblem, area: Area, bytes_per_count: f64) -> (Cost, f64) {
    let (table_len_per_square, reads_per_square) = MoveMatrix::estimate_size_per_square(&problem.moves, area);
    let indices_fit_u32 = area.square_count() * (table_len_per_square + 1.0) < f64::from(u32::MAX);
    let seconds = if indices_fit_u32 {
        area.square_count()
            * (BUILD_SECONDS_PER_MATRIX_ENTRY * reads_per_square + BUILD_SECONDS_PER_TABLE_ENTRY * table_len_per_square)
    } else {
        f64::INFINITY
    };
    let bytes =
        area.square_count() * (40.0 + 5.0 * reads_per_square + table_len_per_square * (8.0 + 2.0 * bytes_per_count));
    (Cost { seconds, bytes }, area.square_count() * (reads_per_square + 2.0 * table_len_per_square))
}

pub(super) fn build_engine<'a>(problem: &'a WalkProblem, length: u64, modulus: Option<Modulus>) -> Engine<'a> {
    let area = problem.compute_walk_bounds(length);
    let (build_cost, entry_count) = estimate_matrix_cost(problem, area, if modulus.is_some() { 8.0 } else { 64.0 });
    let stepping_seconds =
        length as f64 * (entry_count + 100.0) * SECONDS_PER_MATRIX_ENTRY * if modulus.is_some() { 2.0 } else { 3.5 };
    let matrix = OnceLock::new();
    Engine {
        name: "sparse matrix steps",
        area,
        prime_bits: 31,
        batch_size: PRIMES_PER_BATCH,
        pass_cost: Cost { seconds: build_cost.seconds + stepping_seconds, ..build_cost },
        max_threads: area.square_count() / SQUARES_PER_TASK as f64,
        compute_residues: Box::new(move |moduli, progress| {
            let matrix =
                matrix.get_or_init(|| MoveMatrix::new(&problem.moves, problem.allows_stay, area, progress.run));
            let matrix = matrix.as_ref().map_err(Clone::clone)?;
            match moduli {
                [_] => count_walks::<u64, 1>(problem, matrix, area, length, moduli, progress),
                _ => count_walks::<u32, PRIMES_PER_BATCH>(problem, matrix, area, length, moduli, progress),
            }
        }),
    }
}

fn count_walks<W: Word, const N: usize>(
    problem: &WalkProblem,
    matrix: &MoveMatrix,
    area: Area,
    length: u64,
    moduli: &[Modulus],
    progress: ProgressTracker,
) -> Result<Vec<Vec<u64>>> {
    let lane_moduli: [u64; N] = std::array::from_fn(|lane| moduli[lane.min(moduli.len() - 1)].get());
    let start_mask = problem.build_start_mask(area).into_iter();
    let initial_counts =
        start_mask.map(|is_start| lane_moduli.map(|modulus| W::truncate(u64::from(is_start) % modulus)));
    CountVector::new(matrix, lane_moduli.map(W::truncate), initial_counts).compute_results(
        problem,
        area,
        0..=length,
        moduli,
        progress,
    )
}

/// Modular addition or subtraction per lane. The residue is the smaller, as an unsigned number, of the unreduced result
/// and that result adjusted by the modulus.
#[inline(always)]
fn add_or_subtract<W: Word, S: Simd, const N: usize>(
    simd: S,
    mut a: [W; N],
    b: &[W; N],
    moduli: &[W; N],
    is_addition: bool,
) -> [W; N] {
    if N == W::LANES {
        let (left, right, moduli) = (load_line(simd, &a, 0), load_line(simd, b, 0), load_line(simd, moduli, 0));
        let (unreduced, adjusted) =
            if is_addition { (left + right, left + right - moduli) } else { (left - right, left - right + moduli) };
        unreduced.min(adjusted).store_slice(&mut a);
        return a;
    }
    let (left, right, modulus): (u64, u64, u64) = (a[0].into(), b[0].into(), moduli[0].into());
    let unreduced = if is_addition { left + right } else { left.wrapping_sub(right) };
    [W::truncate(unreduced.min(if is_addition {
        unreduced.wrapping_sub(modulus)
    } else {
        unreduced.wrapping_add(modulus)
    })); N]
}

impl<'a, W: Word, const N: usize> CountVector<'a, W, N> {
    pub(super) fn new(matrix: &'a MoveMatrix, moduli: [W; N], values: impl Iterator<Item = [W; N]>) -> Self {
        let mut table: Vec<_> = values.collect();
        table.resize(
            matrix.square_count + matrix.squares_by_family.len() * (matrix.square_count + 1),
            [W::truncate(0); N],
        );
        Self { matrix, moduli, next_table: table.clone(), table }
    }

    pub(super) fn values(&self) -> &[[W; N]] {
        &self.table[..self.matrix.square_count]
    }

    /// Steps through the move counts in `depths`, and returns the result of `problem` for each of `moduli`.
    pub(super) fn compute_results(
        mut self,
        problem: &WalkProblem,
        area: Area,
        depths: RangeInclusive<u64>,
        moduli: &[Modulus],
        progress: ProgressTracker,
    ) -> Result<Vec<Vec<u64>>> {
        let ((first_depth, last_depth), mut results) = (depths.clone().into_inner(), vec![Vec::new(); moduli.len()]);
        for depth in depths {
            if depth > first_depth {
                self.apply_move(progress.run)?;
                progress.advance_by(1.0, (last_depth - first_depth) as f64)?;
            }
            if problem.get_output_lengths(last_depth).contains(depth) {
                for (lane, (result, &modulus)) in results.iter_mut().zip(moduli).enumerate() {
                    result.extend(problem.extract_results(area, self.values(), |count| count[lane].into(), modulus));
                }
            }
        }
        Ok(results)
    }

    /// Multiplies the counts by the matrix once.
    pub(super) fn apply_move(&mut self, run: &Run) -> Result<()> {
        let Self { matrix, moduli, .. } = *self;
        let is_parallel = matrix.square_count > SQUARES_PER_TASK;
        let (counts, sums) = self.table.split_at_mut(matrix.square_count);
        let families: Vec<_> = sums.chunks_mut(matrix.square_count + 1).zip(&matrix.squares_by_family).collect();
        run.map_parallel_if(is_parallel, families, |(sums, order)| {
            dispatch!(run.simd_level, simd => {
                let mut sum = sums[0];
                for (entry, &square) in sums[1..].iter_mut().zip(order) {
                    sum = add_or_subtract(simd, sum, &counts[square as usize], &moduli, true);
                    *entry = sum;
                }
            });
            Ok(())
        })?;
        let tasks = self.next_table[..matrix.square_count]
            .chunks_mut(SQUARES_PER_TASK)
            .zip((0..).step_by(2 * SQUARES_PER_TASK));
        let table = &self.table[..];
        run.map_parallel_if(is_parallel, tasks.collect(), |(counts, first_index)| {
            dispatch!(run.simd_level, simd => {
                for (count, bounds) in counts.iter_mut().zip(matrix.row_offsets[first_index..].windows(3).step_by(2)) {
                    let mut sum = [W::truncate(0); N];
                    for &index in &matrix.column_indices[bounds[0]..bounds[1]] {
                        sum = add_or_subtract(simd, sum, &table[index as usize], &moduli, true);
                    }
                    for &index in &matrix.column_indices[bounds[1]..bounds[2]] {
                        sum = add_or_subtract(simd, sum, &table[index as usize], &moduli, false);
                    }
                    *count = sum;
                }
            });
            run.check_cancelled()
        })?;
        std::mem::swap(&mut self.table, &mut self.next_table);
        Ok(())
    }
}
