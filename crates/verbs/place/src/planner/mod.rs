//! Chooses the solver that counts placements.
//!
//! A long strip may use its transfer matrix. Otherwise, a plain problem goes to `independent`, which has many special
//! cases. Any other problem becomes one model for each term of Burnside's lemma. `models` plans those, and delegates to
//! `independent` any that is plain. Before a long sweep, both try `width_reduction`.

pub(super) mod feasibility_check;
pub(super) mod independent;
pub(super) mod models;
pub(super) mod width_reduction;

use boardcount_checkpoint::Entries;
use boardcount_math::{Modulus, WideInt, compute_exact_mean};
use boardcount_runtime::{Computation, ComputationQueue, ErrorKind, Result, Run};
use boardcount_strip::LongStrip;
use num_bigint::BigUint;
use num_integer::Integer;

use super::histogram::Histogram;
use super::model::Reduction;
use super::objective::{Objective, Task};
use super::orbits::{BurnsideTerm, list_burnside_terms};
use super::problem::{ConflictSource, Problem};
use super::strip;
use independent::PartialPlan;

/// Plans the entries that `task` requests.
pub(super) fn plan_entries(problem: Problem, task: &Task, run: &Run) -> Result<Computation<'static, Entries>> {
    let (computation, task, is_weighted) = (plan_histogram(problem, task, run)?, task.clone(), problem.is_weighted);
    Ok(computation.map(move |histogram| Ok(histogram.into_requested_entries(&task, is_weighted))))
}

/// Whether [`plan_entries`] uses a strip's transfer matrix, the only solver whose plan already has its parts.
pub(super) fn uses_transfer_matrix(problem: Problem, task: &Task, run: &Run) -> bool {
    LongStrip::from_board(problem.board).is_some()
        && plan_histogram(problem, task, run).is_ok_and(|computation| computation.plan.parts.is_some())
}

fn plan_histogram(problem: Problem, task: &Task, run: &Run) -> Result<Computation<'static, Histogram>> {
    let (Some(long_strip), Ok(piece_count)) =
        (LongStrip::from_board(problem.board), strip::get_piece_count(problem, &task.objective))
    else {
        return plan_on_full_board(problem, task, run);
    };
    if let Some(computation) = plan_few_pieces(problem, task, run)? {
        return Ok(computation);
    }
    let (occupied, empty) = (long_strip.anchor_squares(problem.occupied), long_strip.anchor_squares(problem.empty));
    let (Ok(occupied), Ok(empty)) = (occupied, empty) else { return plan_on_full_board(problem, task, run) };
    let anchored_problem = Problem { occupied: &occupied, empty: &empty, ..problem };
    let strip_problem =
        strip::build_strip_problem(anchored_problem, long_strip.strip.clone(), piece_count, task.is_verification);
    let (level, owned_task) = (WideInt::from_size(piece_count.unwrap_or(0)), task.clone());
    let to_histogram = |computation: Computation<'static, BigUint>| {
        Ok(computation.map(move |count| Ok(Histogram::new([(level, count)], &owned_task))))
    };
    long_strip.plan_count_or_alternative(
        strip_problem,
        task.modulus,
        to_histogram,
        || plan_on_full_board(problem, task, run),
        run,
    )
}

/// Plans a closed form or a series for one piece count. Neither costs more than a transfer matrix.
fn plan_few_pieces(problem: Problem, task: &Task, run: &Run) -> Result<Option<Computation<'static, Histogram>>> {
    let request = task.to_count_request(&WideInt::ONE).filter(|_| problem.is_plain());
    let (Some(request), Ok(ConflictSource::Grid(captures))) = (request, problem.build_conflict_source(run)) else {
        return Ok(None);
    };
    let computation = match independent::plan_few_pieces_on_grid(&captures, request, run) {
        Ok(Some(PartialPlan::Direct(computation) | PartialPlan::Series(computation))) => computation,
        Err(error) if error.kind() != ErrorKind::TooLarge => return Err(error),
        _ => return Ok(None),
    };
    let (is_admitted, task) = (run.admit_cost(computation.cost()).is_ok(), task.clone());
    Ok(is_admitted.then(|| {
        computation.map(move |size_counts| Ok(Histogram::from_size_counts(size_counts, &WideInt::ONE, &task)))
    }))
}

fn plan_on_full_board(problem: Problem, task: &Task, run: &Run) -> Result<Computation<'static, Histogram>> {
    let plan_if_plain = |problem: Problem, task: &Task, run: &Run| {
        let request = task.to_count_request(&WideInt::ONE).filter(|_| problem.is_plain())?;
        Some(problem.build_conflict_source(run).and_then(|conflict_source| {
            models::plan_independent_sets(conflict_source, request, WideInt::ONE, task, run)
        }))
    };
    if let Some(computation) = plan_if_plain(problem, task, run) {
        return computation;
    }
    feasibility_check::check_problem(problem, &task.objective, run)?;
    let full_model = problem.build_full_model(run)?;
    let max_pieces = match &task.objective {
        Objective::Exactly(level) | Objective::AtMost(level) if !problem.is_weighted => level.to_saturated_usize(),
        _ => None,
    };
    let terms = list_burnside_terms(problem, &full_model, max_pieces.unwrap_or(usize::MAX), run)?;
    let multiplicities: Vec<u64> = terms.iter().map(|term| term.multiplicity).collect();
    let group_order = if multiplicities.len() > 1 { multiplicities.iter().sum() } else { 1 };
    let undivided_task = Task {
        modulus: task.modulus.and_then(|modulus| extend_modulus_for_division(modulus, group_order)),
        ..task.clone()
    };
    let reduce_model = |term: &BurnsideTerm| full_model.model.reduce(&full_model.fixed_vertices, &term.representatives);
    let owned_task = undivided_task.clone();
    let plan = move |reduction: &Reduction, run: &Run| models::plan_reduction(reduction.clone(), &owned_task, run);
    let mut computations = ComputationQueue::plan_pending(terms[1..].iter().map(reduce_model).collect(), plan, run)?
        .prepend_first(|run| {
            let all_placements = Problem { required_symmetry: None, is_up_to_symmetry: false, ..problem };
            let shortcut =
                terms[0].representatives.is_empty().then(|| plan_if_plain(all_placements, &undivided_task, run));
            shortcut.flatten().unwrap_or_else(|| models::plan_reduction(reduce_model(&terms[0]), &undivided_task, run))
        })?;
    if group_order == 1 {
        return Ok(computations.swap_remove(0));
    }
    let task = task.clone();
    let mean = Computation::from_sequence(computations)
        .map(move |histograms| apply_burnside(histograms, &multiplicities, &task));
    Ok(mean.map_method_name(|slowest_name| {
        format!("the mean over {group_order} symmetries, the slowest by {slowest_name}")
    }))
}

/// Returns a modulus under which a multiple of `divisor` can be divided by it to give a residue modulo `modulus`, or
/// `None` if exact counts are required.
fn extend_modulus_for_division(modulus: Modulus, divisor: u64) -> Option<Modulus> {
    if modulus.get().gcd(&divisor) == 1 {
        Some(modulus)
    } else {
        Modulus::new(modulus.get().checked_mul(divisor)?).ok()
    }
}

/// Applies Burnside's lemma. The first histogram is that of all placements, so it contains every level.
fn apply_burnside(histograms: Vec<Histogram>, multiplicities: &[u64], task: &Task) -> Result<Histogram> {
    let group_order: u64 = multiplicities.iter().sum();
    let inverse = task.modulus.filter(|modulus| modulus.get().gcd(&group_order) == 1).map(|modulus| {
        // Adding the modulus keeps a count positive.
        modulus.invert(group_order).unwrap_or(0) + modulus.get()
    });
    let compute_entry = |level: WideInt| {
        let sum: BigUint = histograms
            .iter()
            .zip(multiplicities)
            .map(|(histogram, &multiplicity)| histogram.get_count(&level) * multiplicity)
            .sum();
        match inverse {
            Some(inverse) => Ok((level, sum * inverse)),
            None => Ok((level, compute_exact_mean(&sum, group_order)?)),
        }
    };
    let levels = if task.is_sum() { vec![WideInt::ZERO] } else { histograms[0].list_levels() };
    Ok(Histogram::new(levels.into_iter().map(compute_entry).collect::<Result<Entries>>()?, task))
}
