//! Cluster expansion: counts a few leapers on a huge plain board from the counts on at most four small boards.
//!
//! The coefficient of x^k in the logarithm of the independence polynomial is a sum over connected clusters of k pieces.
//! If the piece's range along an axis is r, a cluster spans at most (k - 1) r along it, so beyond that the coefficient
//! is linear in the side length. On a wrapping axis longer than k r, no cluster wraps all the way round, and only the
//! slope remains. The cost is that of the small boards.

use boardcount_board::{Axis, Grid};
use boardcount_math::Modulus;
use boardcount_moves::{LeapSet, Moves, Span};
use boardcount_runtime::machine::costs::bigint;
use boardcount_runtime::{Computation, ComputationQueue, Cost, Error, Result, Run};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use crate::count_request::{CountRequest, SizeRequest};
use crate::size_counts::{CountComputation, SizeCounts};

/// A function that selects a solver for one of the small boards.
pub(crate) type PlanCountFn = fn(Moves, CountRequest, &Run) -> Result<CountComputation>;

/// Pairs of a short axis and a coefficient. The logarithm for the actual axis is that linear combination of the
/// logarithms for the short axes.
type AxisSamples = Vec<(Axis, i64)>;

/// `offset_span` bounds the piece's offsets along `axis`, and `extra_length` lengthens each short axis.
fn select_axis_samples(axis: Axis, offset_span: Span, piece_count: usize, extra_length: i64) -> AxisSamples {
    let max_offset = offset_span.max_abs();
    let base_length = max_offset.saturating_mul(piece_count as i64 - 1).saturating_add(extra_length);
    let create_flat_axis = Axis::without_wrap;
    match axis.len - base_length {
        excess_length if axis.wraps && excess_length > max_offset => {
            vec![(create_flat_axis(base_length), -axis.len), (create_flat_axis(base_length + 1), axis.len)]
        }
        excess_length if !axis.wraps && excess_length > 1 => {
            vec![(create_flat_axis(base_length), 1 - excess_length), (create_flat_axis(base_length + 1), excess_length)]
        }
        _ => vec![(axis, 1)],
    }
}

/// Returns `None` unless the expansion applies and its boards are much smaller. `piece_count` must be at least 2.
pub(crate) fn plan_count(
    captures: &Moves,
    piece_count: usize,
    request: CountRequest,
    plan_small_board: PlanCountFn,
    run: &Run,
) -> Result<Option<CountComputation>> {
    let (grid, offset_bounds) = (captures.grid, captures.compute_offset_bounds());
    // A verification count uses different boards, which also tests the linearity.
    let extra_length = i64::from(request.is_verification);
    let (row_samples, col_samples) = (
        select_axis_samples(grid.rows, offset_bounds.rows, piece_count, extra_length),
        select_axis_samples(grid.cols, offset_bounds.cols, piece_count, extra_length),
    );
    // A wrapping axis doubles the width of a sweep.
    let compute_sweep_width =
        |rows: Axis, cols: Axis| (rows.len << u8::from(cols.wraps)).min(cols.len << u8::from(rows.wraps));
    let (longest_row_axis, longest_col_axis) =
        (row_samples[row_samples.len() - 1].0, col_samples[col_samples.len() - 1].0);
    let is_much_narrower =
        compute_sweep_width(longest_row_axis, longest_col_axis) + 2 <= compute_sweep_width(grid.rows, grid.cols);
    let is_much_smaller = 8.0 * longest_row_axis.len as f64 * longest_col_axis.len as f64 <= grid.area();
    let is_applicable = grid.cells.is_none() && (is_much_narrower || is_much_smaller);
    let Some(leaps) = is_applicable.then(|| captures.to_leap_set()).flatten() else { return Ok(None) };

    // `compute_exponential` divides by each integer up to `piece_count`, so only a larger prime can be the modulus.
    let modulus = request.modulus.filter(|modulus| modulus.is_prime() && modulus.get() > piece_count as u64);
    let weighted_boards = row_samples.iter().flat_map(|row_sample| {
        col_samples.iter().map(move |col_sample| ([row_sample.0, col_sample.0], row_sample.1 * col_sample.1))
    });
    let (board_axes, coefficients): (Vec<[Axis; 2]>, Vec<i64>) = weighted_boards.unzip();
    let attack_count = leaps.len() as f64;
    let plan_board = move |&axes: &[Axis; 2], run: &Run| {
        plan_logarithm(&leaps, axes, piece_count, CountRequest { modulus, ..request }, plan_small_board, run)
    };
    let logarithms = ComputationQueue::plan_all(board_axes, plan_board, run)?;
    let word_count = 1.0 + piece_count as f64 * grid.area().log2() / 128.0;
    // A term of the logarithm grows only with `attack_count`, and the average product involves a fraction of each
    // operand's words.
    let log_term_word_count = 1.0 + piece_count as f64 * (attack_count + 1.0).log2() / 256.0;
    let cost = Cost {
        seconds: (piece_count as f64).powi(2)
            * (bigint::SECONDS_PER_SERIES_TERM + bigint::SECONDS_PER_WORD_PRODUCT * word_count * log_term_word_count),
        bytes: 100.0 * word_count * piece_count as f64,
    };
    let computation = logarithms.and_then(cost, move |logarithms, progress| {
        let mut sums = vec![BigInt::ZERO; piece_count + 1];
        for (logarithm, coefficient) in logarithms.into_iter().zip(coefficients) {
            sums.iter_mut().zip(logarithm).for_each(|(sum, term)| *sum += term * coefficient);
        }
        Ok(SizeCounts::new(0, compute_exponential(&sums, modulus, progress.run)?, request))
    });
    Ok(Some(computation.map_method_name(|inner_name| {
        format!("cluster series from boards up to {}x{}, by {inner_name}", longest_row_axis.len, longest_col_axis.len)
    })))
}

/// Plans the terms of [`compute_logarithm`] up to `piece_count` on a plain board, under the modulus of `request`.
pub(crate) fn plan_logarithm(
    leaps: &LeapSet,
    [rows, cols]: [Axis; 2],
    piece_count: usize,
    request: CountRequest,
    plan_small_board: PlanCountFn,
    run: &Run,
) -> Result<Computation<'static, Vec<BigInt>>> {
    let request = CountRequest { sizes: SizeRequest::UpTo(piece_count), ..request };
    let cache_key = (leaps.clone(), rows, cols, request);
    if let Some(terms) = run.cache.get(&cache_key) {
        return Ok(Computation::from_answer("the terms found for an earlier board", terms));
    }
    let count_computation =
        plan_small_board(Moves::from_leaps(leaps.clone(), Grid::from_axes(rows, cols)), request, run)?;
    run.admit_cost(count_computation.cost())?;
    Ok(count_computation.and_then(Cost::default(), move |size_counts, progress| {
        compute_logarithm(&size_counts, piece_count, progress.run)
            .inspect(|terms| progress.run.cache.insert(cache_key, terms.clone()))
    }))
}

/// Computes the integers `p[k] = k [x^k] log I(x)`, where `I` is the independence polynomial with coefficients `a[k]`,
/// from Newton's identity `k a[k] = sum of p[i] a[k - i]`.
fn compute_logarithm(size_counts: &SizeCounts, piece_count: usize, run: &Run) -> Result<Vec<BigInt>> {
    let counts: Vec<BigInt> = (0..=piece_count).map(|size| size_counts.get_count(size).into()).collect();
    let mut terms = vec![BigInt::ZERO];
    for k in 1..=piece_count {
        run.check_cancelled()?;
        terms.push(&counts[k] * k - (1..k).map(|i| &terms[i] * &counts[k - i]).sum::<BigInt>());
    }
    Ok(terms)
}

/// Inverts [`compute_logarithm`], exactly or modulo a `prime` greater than the number of pieces.
pub(super) fn compute_exponential(terms: &[BigInt], prime: Option<Modulus>, run: &Run) -> Result<Vec<BigUint>> {
    let mut counts = vec![BigInt::from(1)];
    for k in 1..terms.len() {
        run.check_cancelled()?;
        let sum: BigInt = (1..=k).map(|i| &terms[i] * &counts[k - i]).sum();
        let (count, remainder) = match prime {
            Some(prime) => {
                ((sum * prime.invert(k as u64).unwrap_or_default()).mod_floor(&prime.get().into()), 0.into())
            }
            None => sum.div_rem(&k.into()),
        };
        if !remainder.is_zero() || count < BigInt::ZERO {
            return Err(Error::check_failed(format!(
                "the cluster expansion gave a negative or fractional count of size {k}"
            )));
        }
        counts.push(count);
    }
    Ok(counts.into_iter().map(|count| count.into_parts().1).collect())
}
