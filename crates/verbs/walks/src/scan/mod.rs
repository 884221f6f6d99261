//! Counts the walks of any length of an acyclic piece, by scanline dynamic programming with prefix sums.
//!
//! The moves lie in a half-plane, so the squares can be ordered by scan lines (rows, columns or slanted lines) with
//! every move leading forward. A square's count is the sum of the counts one leap behind it, plus one prefix sum per
//! ride. Only the lines that a move can span are stored. Each square costs one addition per leap and two per ride, in
//! machine words if there is a modulus.

mod arithmetic;
mod basis;
mod line_buffer;
mod pass;
mod scan_moves;

use boardcount_math::Modulus;
use boardcount_moves::Area;
use boardcount_runtime::machine::costs::scanline_dp::{
    SECONDS_PER_BIGINT_ADDITION, SECONDS_PER_BIGINT_BYTE, SECONDS_PER_GATHER, SECONDS_PER_MAP_ENTRY,
    SECONDS_PER_RESIDUE_ADDITION, SECONDS_PER_SCANLINE, SECONDS_PER_SQUARE,
};
use boardcount_runtime::{Computation, Cost, ProgressTracker};

use super::engine::CountPlan;
use super::problem::WalkProblem;
use arithmetic::{BIG_INT_OVERHEAD_BYTES, ExactArithmetic, Modular32};
use basis::ScanBasis;
use scan_moves::ScanMoves;

/// Plans a scan for each feasible line direction. `area` must contain every counted walk.
pub(super) fn plan_scans<'a>(problem: &'a WalkProblem, area: Area, modulus: Option<Modulus>) -> Vec<CountPlan<'a>> {
    let Some(cone) = problem.moves.find_cone().filter(|_| !problem.allows_stay) else { return Vec::new() };
    let Some(scan_moves) = ScanMoves::new(&problem.moves, area) else { return Vec::new() };
    let plan_scan = |basis: ScanBasis| {
        let scan_moves = scan_moves.to_basis(&basis)?;
        let cost = estimate_cost(problem, &basis, &scan_moves, modulus);
        let execute = move |progress: ProgressTracker| match modulus {
            Some(modulus) if modulus.fits_in_31_bits() => {
                pass::count_walks(problem, &basis, &scan_moves, Modular32::new(modulus), progress)
            }
            Some(modulus) => pass::count_walks(problem, &basis, &scan_moves, modulus, progress),
            None => pass::count_walks(problem, &basis, &scan_moves, ExactArithmetic, progress),
        };
        Some((area, Computation::new("running sums, line by line", cost, execute)))
    };
    ScanBasis::list_candidates(area, cone).into_iter().filter_map(plan_scan).collect()
}

fn estimate_cost(problem: &WalkProblem, basis: &ScanBasis, scan_moves: &ScanMoves, modulus: Option<Modulus>) -> Cost {
    let (area, max_line_len) = (basis.area, basis.compute_max_line_len());
    let addition_count = (scan_moves.leaps.len() + 2 * scan_moves.rides.len()) as f64;
    // Estimates the size of the largest exact count: a walk branches once in each row and column.
    let digit_bytes = (area.rows.len() + area.cols.len()) as f64 * addition_count.max(1.0).log2() / 8.0;
    let (addition_seconds, bytes_per_count, growth_bytes) = match modulus {
        Some(_) => (SECONDS_PER_RESIDUE_ADDITION, size_of::<u64>() as f64, 0.0),
        None => (
            SECONDS_PER_BIGINT_ADDITION + SECONDS_PER_BIGINT_BYTE * digit_bytes / 2.0,
            BIG_INT_OVERHEAD_BYTES + digit_bytes,
            scan_moves.estimate_growth_bytes(max_line_len),
        ),
    };
    let gather_seconds =
        if basis.is_row_major() || problem.moves.grid.cells.is_none() { 0.0 } else { SECONDS_PER_GATHER };
    let map_len = if problem.is_per_square { area.square_count() } else { 0.0 };
    let endpoint_bytes: usize =
        problem.starts.iter().chain(&problem.ends).map(|endpoints| size_of_val(&endpoints[..])).sum();
    let line_bytes = line_buffer::LINE_OVERHEAD_BYTES + max_line_len * bytes_per_count;
    Cost {
        seconds: area.square_count() * (SECONDS_PER_SQUARE + gather_seconds + addition_count * addition_seconds)
            + basis.compute_line_span().len() as f64 * (1.0 + addition_count) * SECONDS_PER_SCANLINE
            + map_len * SECONDS_PER_MAP_ENTRY,
        bytes: scan_moves.count_stored_lines() * line_bytes
            + growth_bytes
            + map_len * (BIG_INT_OVERHEAD_BYTES + bytes_per_count / 2.0)
            + endpoint_bytes as f64,
    }
}
