//! Selects the solver for a count of walks. Engines count modulo a number; an exact count combines several primes by
//! the Chinese remainder theorem.

use boardcount_math::{CrtBasis, Modulus};
use boardcount_moves::{Area, SquareSet};
use boardcount_reach as reach;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::machine::costs::bigint;
use boardcount_runtime::{Computation, Cost, Error, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::engine::{CountPlan, Engine};
use super::problem::{Length, WalkProblem};
use super::{bound, dag_dp, jump, segment_sums, shortest, sparse, stencil};

const MIN_PARALLEL_SECONDS: f64 = 1e-3;

/// Segment sums are planned only for a box with more squares than this.
const SEGMENT_SUM_THRESHOLD_SQUARES: f64 = 1e5;
/// If the segment sums take less time than this, no engine is planned.
const FAST_SEGMENT_SUM_SECONDS: f64 = 1e-3;

/// The limits on the numbers of starts and of ends for counting each start separately.
const MAX_SEPARATE_STARTS: usize = 256;
const MAX_ENDS_FOR_SEPARATE_STARTS: usize = 4096;

pub(super) fn select_solver<'a>(
    problem: &'a WalkProblem,
    length: Length,
    modulus: Option<Modulus>,
    run: &Run,
) -> Result<CountPlan<'a>> {
    match length {
        _ if !problem.may_have_walks() => Ok(plan_zero_count()),
        Length::Any => dag_dp::plan_count(problem, modulus, run),
        Length::Shortest => plan_shortest(problem, modulus, run),
        Length::Exactly(length) => {
            let combined_plan = plan_fixed_length(problem, length, modulus, run)?;
            let candidates =
                [Some(combined_plan), plan_per_start(problem, length, modulus, run)?].into_iter().flatten();
            Ok(run
                .select_cheapest(candidates, |(_, computation)| computation.cost())
                .expect("the candidate list is not empty"))
        }
    }
}

fn plan_zero_count<'a>() -> CountPlan<'a> {
    (Area::ORIGIN, Computation::from_answer("no walk fits", Vec::new()))
}

/// The cost depends on the distance, so the search for the distance runs during planning.
fn plan_shortest<'a>(problem: &'a WalkProblem, modulus: Option<Modulus>, run: &Run) -> Result<CountPlan<'a>> {
    let Some(starts) = &problem.starts else { return select_solver(problem, Length::Exactly(0), modulus, run) };
    let Some(ends) = &problem.ends else { return Ok(shortest::plan_count(problem, None, modulus)) };
    let search = reach::plan_distance(&problem.moves, starts, ends, run)?;
    run.admit_cost(search.cost())?;
    run.charge_planning_time(search.cost().seconds);
    let Some(distance) = run.run_untracked(|progress| search.execute_admitted(progress))? else {
        return Ok(plan_zero_count());
    };
    // Every walk of that length is a shortest route. A fixed-length count is faster if the distance is small.
    let fixed_length_plan = select_solver(problem, Length::Exactly(distance), modulus, run)?;
    let candidates = [fixed_length_plan, shortest::plan_count(problem, Some(distance), modulus)];
    Ok(run.select_cheapest(candidates, |(_, computation)| computation.cost()).expect("the candidate list is not empty"))
}

/// Plans a separate count for each start, so that distant starts do not need one large bounding box.
fn plan_per_start<'a>(
    problem: &'a WalkProblem,
    length: u64,
    modulus: Option<Modulus>,
    run: &Run,
) -> Result<Option<CountPlan<'a>>> {
    if problem.is_per_square {
        return Ok(None);
    }
    let has_few_ends = problem.ends.as_ref().is_none_or(|ends| ends.len() <= MAX_ENDS_FOR_SEPARATE_STARTS);
    let is_within_limits = |starts: &&SquareSet| has_few_ends && (2..=MAX_SEPARATE_STARTS).contains(&starts.len());
    let Some(starts) = problem.starts.as_ref().filter(is_within_limits) else { return Ok(None) };
    let subproblems: Vec<WalkProblem> = starts
        .iter()
        .map(|&start| WalkProblem { starts: Some(SquareSet::new(vec![start])), ..problem.clone() })
        .collect();
    let square_count: f64 = subproblems.iter().map(|problem| problem.compute_walk_bounds(length).square_count()).sum();
    if square_count >= problem.compute_walk_bounds(length).square_count() {
        return Ok(None);
    }
    let estimate_cost = |problem| Ok(select_solver(problem, length.into(), modulus, run)?.1.cost());
    let cost = subproblems
        .iter()
        .map(estimate_cost)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .fold(Cost::default(), Cost::followed_by);
    let execute = move |progress: ProgressTracker| {
        let mut sums = vec![BigUint::ZERO; problem.count_results(Area::ORIGIN) as usize];
        for problem in &subproblems {
            let (_, computation) = select_solver(problem, length.into(), modulus, progress.run)?;
            let subtask = progress.with_fraction(computation.cost().seconds, cost.seconds);
            sums.iter_mut().zip(computation.execute_admitted(subtask)?).for_each(|(sum, count)| *sum += count);
        }
        modulus.inspect(|modulus| sums.iter_mut().for_each(|sum| *sum %= modulus.get()));
        Ok(sums)
    };
    Ok(Some((Area::ORIGIN, Computation::new("a count from each start", cost, execute))))
}

fn plan_fixed_length<'a>(
    problem: &'a WalkProblem,
    length: u64,
    modulus: Option<Modulus>,
    run: &Run,
) -> Result<CountPlan<'a>> {
    let moves = &problem.moves;
    if length == 0 && !problem.is_per_square {
        let walk_count = problem.count_empty_walks();
        let walk_count = modulus.map_or(walk_count, |modulus| walk_count % u128::from(modulus.get()));
        return Ok((Area::ORIGIN, Computation::from_answer("counting the starts", vec![walk_count.into()])));
    }
    if moves.grid.is_plane() && problem.compute_walk_bounds(length).touches_edge(&moves.grid) {
        return Err(Error::too_large("these walks would exceed coordinate 10^18 of the plane")
            .with_advice(message!["ask for fewer ", option("moves")]));
    }
    // A walk of an acyclic piece cannot be longer than the number of squares.
    let exceeds_longest_walk = !problem.allows_stay
        && problem.get_output_lengths(length).first as f64 >= 2.0 * problem.compute_walk_bounds(length).square_count()
        && moves.is_acyclic();
    if exceeds_longest_walk
        || [0, length].iter().any(|&depth| problem.compute_bounds_at_depth(depth, length).is_empty())
    {
        return Ok(plan_zero_count());
    }
    let is_large_area = problem.compute_walk_bounds(length).square_count() > SEGMENT_SUM_THRESHOLD_SQUARES;
    let mut segment_plan = if is_large_area { segment_sums::plan_count(problem, length, modulus) } else { None };
    if let Some(fast_plan) = segment_plan.take_if(|(_, computation)| {
        computation.cost().seconds < FAST_SEGMENT_SUM_SECONDS && run.fits_in_memory(computation.cost().bytes)
    }) {
        return Ok(fast_plan);
    }
    let bit_bound = if modulus.is_none() { bound::compute_bit_bound(problem, length, run)? } else { 0.0 };
    let candidates = list_engines(problem, length, modulus, run)?
        .into_iter()
        .map(|engine| plan_with_engine(engine, problem, modulus, bit_bound, run));
    Ok(run
        .select_cheapest(candidates.chain(segment_plan), |(_, computation)| computation.cost())
        .expect("the sparse engine supports every problem"))
}

fn list_engines<'a>(
    problem: &'a WalkProblem,
    length: u64,
    modulus: Option<Modulus>,
    run: &Run,
) -> Result<Vec<Engine<'a>>> {
    let mut engines = vec![sparse::build_engine(problem, length, modulus)];
    if stencil::can_build_taps(problem, length, run) {
        engines.extend(stencil::build_engine(problem, length, modulus));
    }
    let stepping_seconds = engines.iter().map(|engine| engine.pass_cost.seconds).fold(f64::MAX, f64::min);
    engines.extend(jump::build_engine(problem, length, modulus, stepping_seconds, run)?);
    Ok(engines)
}

/// `bit_bound` is an upper bound on the bit length of the counts. It is ignored if there is a `modulus`.
pub(super) fn plan_with_engine<'a>(
    engine: Engine<'a>,
    problem: &WalkProblem,
    modulus: Option<Modulus>,
    bit_bound: f64,
    run: &Run,
) -> CountPlan<'a> {
    let (area, result_count) = (engine.area, problem.count_results(engine.area));
    if let Some(modulus) = modulus {
        let seconds = run.estimate_parallel_seconds(engine.pass_cost.seconds, engine.max_threads);
        let cost = Cost { seconds, bytes: engine.pass_cost.bytes + 48.0 * result_count };
        let execute = move |progress: ProgressTracker| {
            Ok((engine.compute_residues)(&[modulus], progress)?.concat().into_iter().map(BigUint::from).collect())
        };
        return (area, Computation::new(engine.name, cost, execute));
    }
    let prime_count = CrtBasis::count_required_primes(bit_bound, engine.prime_bits);
    let pass_count = (prime_count / engine.batch_size as f64).ceil();
    let residue_bytes = prime_count * (16.0 * result_count + 200.0);
    let fits_concurrently = |pass_count: &f64| run.fits_in_memory(pass_count * engine.pass_cost.bytes + residue_bytes);
    let concurrent_pass_count = Some(pass_count.min(run.threads() as f64)).filter(fits_concurrently).unwrap_or(1.0);
    let seconds = run
        .estimate_parallel_seconds(pass_count * engine.pass_cost.seconds, concurrent_pass_count * engine.max_threads);
    let prime_limit_penalty = if prime_count > CrtBasis::MAX_PRIMES { f64::INFINITY } else { 0.0 };
    let crt_seconds =
        (result_count + 10.0) * bigint::estimate_crt_seconds(prime_count) + bigint::SECONDS_PER_PRIME * prime_count;
    let cost = Cost {
        seconds: seconds + crt_seconds + prime_limit_penalty,
        bytes: concurrent_pass_count * engine.pass_cost.bytes + residue_bytes,
    };
    let name = format!("{}, modulo {prime_count:.0} primes", engine.name);
    (
        area,
        Computation::new(name, cost, move |progress| {
            count_exactly(&engine, bit_bound, concurrent_pass_count > 1.0, progress)
        }),
    )
}

fn count_exactly(
    engine: &Engine,
    bit_bound: f64,
    allows_concurrency: bool,
    progress: ProgressTracker,
) -> Result<Vec<BigUint>> {
    let crt_basis = CrtBasis::new(bit_bound, engine.prime_bits, progress.run)?;
    let batches: Vec<_> = crt_basis.moduli().chunks(engine.batch_size).collect();
    let subtask = progress.with_fraction(1.0, batches.len() as f64);
    let is_parallel = allows_concurrency && engine.pass_cost.seconds * batches.len() as f64 > MIN_PARALLEL_SECONDS;
    let residues =
        progress.run.map_parallel_if(is_parallel, batches, |moduli| (engine.compute_residues)(moduli, subtask))?;
    let result_count = residues[0][0].len();
    let chunks: Vec<_> =
        (0..result_count).step_by(256).map(|first_index| first_index..result_count.min(first_index + 256)).collect();
    let counts = progress.run.map(chunks, |indices| {
        let reconstruct = |index| {
            progress.run.check_cancelled()?;
            crt_basis.reconstruct(residues.iter().flatten().map(|results: &Vec<u64>| results[index]))
        };
        indices.map(reconstruct).collect::<Result<Vec<_>>>()
    })?;
    Ok(counts.into_iter().flatten().collect())
}
