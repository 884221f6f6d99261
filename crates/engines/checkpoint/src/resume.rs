//! Finds the passes that are missing from a checkpoint directory, runs them, and combines the results.

use std::path::Path;
use std::sync::Arc;

use boardcount_math::Modulus;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Computation, Cost, Error, ErrorKind, Partitioning, ProgressTracker, Result, Run};

use super::directory::CheckpointDirectory;
use super::entries::{Entries, verify_entries};
use super::record;
use super::split::{Cut, Pass, Shard, Split};

/// The file that claims a directory for a question, and fixes the split for every later run.
const SPLIT_FILE_STEM: &str = "split";

/// Each part repeats the planning, so a shorter part is not reported as useful.
const MIN_PART_SECONDS: f64 = 2.0;

/// A crash loses little of a count shorter than `SHORT_COUNT_SECONDS`. Such a count runs once, instead of once per
/// prime, if that is at least `MIN_SPEEDUP` times faster.
const SHORT_COUNT_SECONDS: f64 = 30.0;
const MIN_SPEEDUP: f64 = 1.3;

/// A count that can be split into independent passes.
pub trait Checkpointable: Send + Sync {
    /// Returns a hash of everything that the answer depends on. It must never change for a question that a release
    /// supports.
    fn compute_fingerprint(&self, run: &Run) -> Result<String>;

    /// Returns a one-line, human-readable description.
    fn describe_question(&self) -> String;

    fn modulus(&self) -> Option<Modulus>;

    /// Whether a second, independent count verifies the first.
    fn is_verified(&self) -> bool;

    fn plan_pass(&self, pass: Pass, run: &Run) -> Result<Computation<'static, Entries>>;

    /// Plans the exact count of one `shard` of the patterns on `cut`, for a verb that supports cutset conditioning.
    fn plan_cutset_shard(
        &self,
        _cut: &Cut,
        _shard: Shard,
        _is_verification: bool,
        _run: &Run,
    ) -> Result<Computation<'static, Entries>> {
        Err(Error::invalid("this question cannot be counted by cutset conditioning"))
    }

    /// Selects the requested entries from the `sums` over all shards.
    fn select_entries(&self, sums: Entries) -> Entries;
}

/// A count with its checkpoint directory.
pub struct CheckpointedCount<'a> {
    checkpointable: Arc<dyn Checkpointable + 'a>,
    directory: CheckpointDirectory<'a>,
    split: Split,
}

/// The passes that have not run yet.
struct PendingPasses {
    passes: Vec<Pass>,
    costs: Vec<Cost>,
    /// The solver name of the first pass.
    solver_name: Option<String>,
    /// The computation of the first pass, if it is still in memory. The others are planned just before they run.
    first_computation: Option<Computation<'static, Entries>>,
    /// The number of leading passes whose results are residues of the exact answer of `first_computation`.
    derived_pass_count: usize,
    /// Caches the tables of the first pass for similar passes.
    caching_run: Run,
}

/// Estimates the useful number of parts for `checkpointable`, and the cost of each, assuming an empty checkpoint
/// directory.
pub fn estimate_useful_parts(checkpointable: &dyn Checkpointable, split: &Split, run: &Run) -> Result<Partitioning> {
    let pending_passes = PendingPasses::new(checkpointable, split, list_all_passes(checkpointable, split), run)?;
    run.admit_cost(pending_passes.estimate_cost()).map(|()| pending_passes.estimate_useful_parts())
}

/// Returns `directory`. Fails if it is `None`, or if `part_number` is not in `1..=part_count`.
pub fn check_part(directory: Option<&Path>, part_number: u64, part_count: u64) -> Result<&Path> {
    if !(1..=part_count).contains(&part_number) {
        return Err(Error::invalid(format!(
            "there is no part {part_number}/{part_count}; parts are numbered from 1 to N"
        )));
    }
    directory.ok_or_else(|| {
        Error::invalid("a part needs a work folder for its results").with_advice(message!["give ", option("work")])
    })
}

fn list_all_passes(checkpointable: &dyn Checkpointable, split: &Split) -> Vec<Pass> {
    let mut passes = split.list_passes(checkpointable.modulus(), false);
    if checkpointable.is_verified() {
        passes.extend(split.list_passes(Some(Modulus::select_check_modulus(checkpointable.modulus())), true));
    }
    passes
}

impl Split {
    /// Plans one `pass` of this split.
    pub fn plan_pass(
        &self,
        checkpointable: &dyn Checkpointable,
        pass: Pass,
        run: &Run,
    ) -> Result<Computation<'static, Entries>> {
        match (self, pass.shard) {
            (Self::Cutset(_, cut), Some(shard)) => {
                checkpointable.plan_cutset_shard(cut, shard, pass.is_verification, run)
            }
            _ => checkpointable.plan_pass(pass, run),
        }
    }
}

impl PendingPasses {
    /// Passes of one kind have similar costs, so only the first pass and the first verification pass are planned.
    fn new(checkpointable: &dyn Checkpointable, split: &Split, passes: Vec<Pass>, run: &Run) -> Result<Self> {
        // The first pass is planned last, so that only its tables stay in memory.
        let verification_pass = passes.iter().find(|pass| pass.is_verification && !passes[0].is_verification);
        let verification_cost = verification_pass
            .map(|&pass| split.plan_pass(checkpointable, pass, run).map(|computation| computation.cost()))
            .transpose()?;
        let caching_run = run.with_planning_cache();
        let first_computation =
            passes.first().map(|&pass| split.plan_pass(checkpointable, pass, &caching_run)).transpose()?;
        let first_cost = first_computation.as_ref().map(Computation::cost).unwrap_or_default();
        let costs = passes
            .iter()
            .map(|pass| verification_cost.filter(|_| pass.is_verification).unwrap_or(first_cost))
            .collect();
        let solver_name = first_computation.as_ref().map(|first_computation| first_computation.plan.method().into());
        let pending_passes = Self { passes, costs, solver_name, first_computation, derived_pass_count: 0, caching_run };
        if matches!(split, Split::Primes(_)) {
            pending_passes.merge_prime_passes(checkpointable)
        } else {
            Ok(pending_passes)
        }
    }

    /// Replaces the passes for all primes by one exact count, if that is short and fits the limits.
    fn merge_prime_passes(mut self, checkpointable: &dyn Checkpointable) -> Result<Self> {
        let prime_count = self.passes.iter().take_while(|pass| !pass.is_verification).count();
        if prime_count < 2 || self.costs[0].seconds > SHORT_COUNT_SECONDS {
            return Ok(self);
        }
        let max_seconds = SHORT_COUNT_SECONDS.min(prime_count as f64 * self.costs[0].seconds / MIN_SPEEDUP);
        // The tables of two computations may not fit in memory together.
        self.first_computation = None;
        let exact_computation = checkpointable.plan_pass(Pass { modulus: None, ..self.passes[0] }, &self.caching_run);
        match exact_computation.and_then(|exact_computation| self.caching_run.admit_computation(exact_computation)) {
            Ok(exact_computation) if exact_computation.cost().seconds < max_seconds => {
                self.costs[..prime_count].fill(Cost::default());
                self.costs[0] = exact_computation.cost();
                Ok(Self {
                    solver_name: Some(exact_computation.plan.method().into()),
                    first_computation: Some(exact_computation),
                    derived_pass_count: prime_count,
                    ..self
                })
            }
            Err(error) if error.kind() != ErrorKind::TooLarge => Err(error),
            _ => Ok(self),
        }
    }

    fn estimate_cost(&self) -> Cost {
        self.caching_run.include_list_memory(self.costs.iter().copied().fold(Cost::default(), Cost::followed_by))
    }

    fn estimate_useful_parts(&self) -> Partitioning {
        let total_cost = self.estimate_cost();
        let computation_count = self.passes.len() - self.derived_pass_count.saturating_sub(1);
        let part_count = ((total_cost.seconds / MIN_PART_SECONDS) as usize).min(computation_count).max(1);
        let sum_part_seconds =
            |part_index: usize| self.costs.iter().skip(part_index).step_by(part_count).map(|cost| cost.seconds).sum();
        Partitioning {
            useful_part_count: part_count as u64,
            part_cost: Cost { seconds: (0..part_count).map(sum_part_seconds).fold(0.0, f64::max), ..total_cost },
        }
    }
}

impl<'a> CheckpointedCount<'a> {
    /// `choose_split` is called only if the directory stores no split. Its result must depend only on the question.
    pub fn open(
        checkpointable: Arc<dyn Checkpointable + 'a>,
        path: &'a Path,
        choose_split: impl FnOnce() -> Result<Split>,
        run: &Run,
    ) -> Result<Self> {
        let directory = CheckpointDirectory::open(path, checkpointable.compute_fingerprint(run)?, run)?;
        let stored_split =
            directory.read_body(SPLIT_FILE_STEM)?.and_then(|body| Split::from_line(body.lines().next()?));
        Ok(Self { checkpointable, directory, split: stored_split.map_or_else(choose_split, Ok)? })
    }

    /// Plans the missing passes of the part with the 0-based `part_index`, out of `part_count`.
    pub fn plan_part(self, part_index: u64, part_count: u64, run: &Run) -> Result<Computation<'a, Self>> {
        let mut missing_passes = Vec::new();
        for (pass_index, pass) in (0..).zip(list_all_passes(&*self.checkpointable, &self.split)) {
            if pass_index % part_count == part_index && self.read_result(pass)?.is_none() {
                missing_passes.push(pass);
            }
        }
        let pending_passes = PendingPasses::new(&*self.checkpointable, &self.split, missing_passes, run)?;
        let solver_name = match &pending_passes.solver_name {
            Some(first_solver_name) => format!("{first_solver_name}; passes to do: {}", pending_passes.passes.len()),
            None => "reading the finished passes".into(),
        };
        let partitioning = (part_count == 1).then(|| pending_passes.estimate_useful_parts());
        let mut computation = Computation::new(solver_name, pending_passes.estimate_cost(), move |progress| {
            self.run_passes(pending_passes, progress).map(|()| self)
        });
        computation.plan.parts = partitioning;
        Ok(computation)
    }

    /// Plans all missing passes, followed by the combination of their results.
    pub fn plan_answer(self, run: &Run) -> Result<Computation<'a, Entries>> {
        Ok(self.plan_part(0, 1, run)?.and_then(Cost::default(), |checkpointed_count, progress| {
            let modulus = checkpointed_count.checkpointable.modulus();
            let entries = checkpointed_count.combine_results(modulus, false, progress.run)?;
            if checkpointed_count.checkpointable.is_verified() {
                verify_entries(
                    &entries,
                    modulus,
                    &checkpointed_count.combine_results(
                        Some(Modulus::select_check_modulus(modulus)),
                        true,
                        progress.run,
                    )?,
                )?;
            }
            Ok(entries)
        }))
    }

    fn run_passes(&self, pending_passes: PendingPasses, progress: ProgressTracker) -> Result<()> {
        let version = self.split.get_min_version();
        self.directory.claim_ownership(
            version,
            SPLIT_FILE_STEM,
            format!("{}\nabout {}\n", self.split.to_line(), self.checkpointable.describe_question()),
        )?;
        let total_cost = pending_passes.estimate_cost();
        let PendingPasses { passes, costs, mut first_computation, derived_pass_count, mut caching_run, .. } =
            pending_passes;
        let write_result = |pass, entries: &Entries| {
            self.directory.write_body(version, &self.split.format_file_stem(pass), record::format_entries(entries))
        };
        if let Some(computation) = first_computation.take_if(|_| derived_pass_count > 0) {
            let exact_entries =
                computation.execute_admitted(progress.with_fraction(costs[0].seconds, total_cost.seconds))?;
            for &pass in &passes[..derived_pass_count] {
                let residues = exact_entries
                    .iter()
                    .map(|(size, count)| (size.clone(), Modulus::reduce_optional(pass.modulus, count.clone())));
                write_result(pass, &residues.collect())?;
            }
        }
        for (pass_index, (&pass, cost)) in passes.iter().zip(costs).enumerate().skip(derived_pass_count) {
            let (planned_computation, progress) =
                (first_computation.take(), progress.with_fraction(cost.seconds, total_cost.seconds));
            // Another process may have finished this pass in the meantime.
            if self.read_result(pass)?.is_some() {
                progress.advance_by(1.0, 1.0)?;
                continue;
            }
            // Only consecutive passes for different primes share their tables.
            if pass_index > 0
                && (pass.shard.is_some() || pass.is_verification != passes[pass_index - 1].is_verification)
            {
                caching_run = progress.run.with_planning_cache();
            }
            let replan = || {
                progress
                    .run
                    .with_planning_cache_of(&caching_run)
                    .plan_computation(|run| self.split.plan_pass(&*self.checkpointable, pass, run))
            };
            write_result(
                pass,
                &progress
                    .run
                    .admit_computation(planned_computation.map_or_else(replan, Ok)?)?
                    .execute_admitted(progress)?,
            )?;
        }
        Ok(())
    }

    fn read_result(&self, pass: Pass) -> Result<Option<Entries>> {
        Ok(self.directory.read_body(&self.split.format_file_stem(pass))?.and_then(|body| record::parse_entries(&body)))
    }

    fn combine_results(&self, modulus: Option<Modulus>, is_verification: bool, run: &Run) -> Result<Entries> {
        let build_missing_file_error = |pass: Pass| {
            Error::check_failed(format_args!(
                "the checkpoint file {} was deleted or damaged after it was written",
                self.split.format_file_stem(pass)
            ))
        };
        let passes = self.split.list_passes(modulus, is_verification).into_iter();
        let results = passes
            .map(|pass| self.read_result(pass)?.ok_or_else(|| build_missing_file_error(pass)))
            .collect::<Result<_>>()?;
        self.split.combine_results(results, modulus, &|sums| self.checkpointable.select_entries(sums), run)
    }
}
