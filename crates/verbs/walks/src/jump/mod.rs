//! Counts walks of a huge length by jump-ahead: polynomial exponentiation (Fiduccia's algorithm).
//!
//! With A the move matrix and v the start vector, find a monic f with f(A) v = 0. Then A^M v = r(A) v, where r is x^M
//! modulo f, so only deg f steps are needed, which is at most the number n of squares. Modulo a prime, f comes from
//! Berlekamp-Massey (Wiedemann's method) in O(n^2). Any other modulus uses the characteristic polynomial, in O(n^3).

mod characteristic;

use std::sync::OnceLock;

use boardcount_board::Axis;
use boardcount_math::Modulus;
use boardcount_math::recurrence::{self, KrylovSequence, estimate_modular_jump_seconds, power};
use boardcount_moves::{Area, DigraphLimits, Span};
use boardcount_runtime::machine::costs::sparse_matrix::{SECONDS_PER_MATRIX_ENTRY, SECONDS_PER_RESIDUE_PRODUCT};
use boardcount_runtime::{Cost, ProgressTracker, Result, Run};

use super::engine::Engine;
use super::problem::WalkProblem;
use super::sparse::{self, CountVector, MoveMatrix};

const MAX_SQUARES: usize = 1 << 20;

/// The memory of the characteristic polynomial per pair of squares.
const BYTES_PER_SQUARE_PAIR: f64 = 12.0;

/// Returns `None` if there are too many squares, or if applying the moves one by one, which takes `stepping_seconds`,
/// is clearly faster.
pub(super) fn build_engine<'a>(
    problem: &'a WalkProblem,
    length: u64,
    modulus: Option<Modulus>,
    stepping_seconds: f64,
    run: &Run,
) -> Result<Option<Engine<'a>>> {
    let area = problem.compute_walk_bounds(length);
    let (build_cost, entry_count) = sparse::estimate_matrix_cost(problem, area, 16.0);
    // If the area covers only part of a wrapping axis, the matrix and the graph could disagree on rays that leave it.
    let grid = &problem.moves.grid;
    let is_partially_covered =
        |span: Span, offset_span: Span, axis: Axis| axis.wraps && span.len() < axis.len && offset_span.max_abs() > 0;
    let has_partial_wrapping_axis = is_partially_covered(area.rows, problem.offset_bounds.rows, grid.rows)
        || is_partially_covered(area.cols, problem.offset_bounds.cols, grid.cols);
    if stepping_seconds < 10.0 * build_cost.seconds || has_partial_wrapping_axis {
        return Ok(None);
    }
    // This engine makes at least three steps per reachable square.
    let max_squares = (stepping_seconds / (3.0 * entry_count * SECONDS_PER_MATRIX_ENTRY)).min(MAX_SQUARES as f64);
    let is_prime_modulus = modulus.is_none_or(Modulus::is_prime);
    let limits = if is_prime_modulus {
        DigraphLimits::for_estimate(max_squares as usize)
    } else {
        DigraphLimits::for_solver(max_squares.min((run.memory() as f64 / BYTES_PER_SQUARE_PAIR).sqrt()) as usize)
    };
    let graph = problem.build_digraph(length, limits, run)?;
    // Walls may confine the walks to a small part of the box.
    let reached_squares = graph.iter().filter(|_| !grid.has_wrap()).flat_map(|graph| &graph.squares);
    let area = reached_squares.map(|&square| Area::from_square(square)).reduce(Area::enclose).unwrap_or(area);
    let (build_cost, entry_count) = sparse::estimate_matrix_cost(problem, area, 16.0);
    let square_count = match &graph {
        Some(graph) => graph.squares.len() as f64,
        None if is_prime_modulus => area.square_count(),
        None => return Ok(None),
    };
    let annihilator_seconds = if is_prime_modulus {
        3.0 * square_count * (entry_count * SECONDS_PER_MATRIX_ENTRY + SECONDS_PER_RESIDUE_PRODUCT * square_count)
    } else {
        SECONDS_PER_RESIDUE_PRODUCT * square_count.powi(3)
    };
    let power_seconds = estimate_modular_jump_seconds(square_count, length);
    let evaluation_seconds = square_count * (entry_count + 100.0) * SECONDS_PER_MATRIX_ENTRY;
    // A sequence uses exponentiation for its first term, and steps from there.
    let first_length = problem.get_output_lengths(length).first;
    let tail_seconds = (length - first_length) as f64 * (entry_count + 100.0) * 2.0 * SECONDS_PER_MATRIX_ENTRY;
    let seconds = annihilator_seconds + power_seconds + evaluation_seconds + tail_seconds;
    let bytes = build_cost.bytes
        + 500.0 * square_count
        + if is_prime_modulus { 0.0 } else { BYTES_PER_SQUARE_PAIR * square_count * square_count };
    let (matrix, graph) = (OnceLock::new(), graph.filter(|_| !is_prime_modulus));
    Ok(Some(Engine {
        name: if is_prime_modulus { "jump by a linear recurrence" } else { "jump by the characteristic polynomial" },
        area,
        prime_bits: 63,
        batch_size: 1,
        pass_cost: Cost { seconds: build_cost.seconds + seconds, bytes },
        max_threads: if is_prime_modulus { 1.0 } else { square_count / 300.0 },
        compute_residues: Box::new(move |moduli, progress| {
            let matrix =
                matrix.get_or_init(|| MoveMatrix::new(&problem.moves, problem.allows_stay, area, progress.run));
            let modular_matrix =
                ModularMatrix { matrix: matrix.as_ref().map_err(Clone::clone)?, modulus: moduli[0], square_count };
            let to_initial_count = |is_start| u64::from(is_start) % modular_matrix.modulus.get();
            let start_vector: Vec<u64> = problem.build_start_mask(area).into_iter().map(to_initial_count).collect();
            let annihilator = match &graph {
                Some(graph) => characteristic::compute_polynomial(
                    graph,
                    modular_matrix.modulus,
                    progress.with_fraction(annihilator_seconds, seconds),
                )?,
                None => {
                    let subtask = progress.with_fraction(annihilator_seconds / 3.0, seconds);
                    recurrence::find_annihilator(&start_vector, modular_matrix.modulus, |vector| {
                        modular_matrix.start_krylov_sequence(vector, subtask)
                    })?
                }
            };
            let remainder = power::compute_power_of_x(
                first_length,
                &annihilator,
                modular_matrix.modulus,
                progress.with_fraction(power_seconds, seconds),
            )?;
            let counts = recurrence::apply_polynomial(
                &remainder,
                modular_matrix
                    .start_krylov_sequence(&start_vector, progress.with_fraction(evaluation_seconds, seconds)),
                modular_matrix.modulus,
            )?;
            modular_matrix.build_counts(&counts).compute_results(
                problem,
                area,
                first_length..=length,
                moduli,
                progress.with_fraction(tail_seconds, seconds),
            )
        }),
    }))
}

struct ModularMatrix<'a> {
    matrix: &'a MoveMatrix,
    modulus: Modulus,
    square_count: f64,
}

impl ModularMatrix<'_> {
    fn build_counts(&self, vector: &[u64]) -> CountVector<'_, u64, 1> {
        CountVector::new(self.matrix, [self.modulus.get()], vector.iter().map(|&count| [count]))
    }

    /// `progress` covers `square_count` moves.
    fn start_krylov_sequence<'a>(&'a self, vector: &[u64], progress: ProgressTracker<'a>) -> KrylovCounts<'a> {
        KrylovCounts { counts: self.build_counts(vector), progress: progress.with_fraction(1.0, self.square_count) }
    }
}

/// The Krylov sequence v, Av, A^2 v, ... of a count vector v under the move matrix A.
struct KrylovCounts<'a> {
    counts: CountVector<'a, u64, 1>,
    /// Covers one move.
    progress: ProgressTracker<'a>,
}

impl KrylovSequence for KrylovCounts<'_> {
    fn values(&self) -> &[u64] {
        self.counts.values().as_flattened()
    }

    fn advance(&mut self) -> Result<()> {
        self.counts.apply_move(self.progress.run)?;
        self.progress.advance_by(1.0, 1.0)
    }
}
