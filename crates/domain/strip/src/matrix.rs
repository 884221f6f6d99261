//! A lazily built transfer matrix. The planner builds it if that is quick, and otherwise extrapolates its metrics from
//! narrower strips.

use boardcount_runtime::machine::costs::transfer_matrix::{BYTES_PER_ARC, SECONDS_PER_ARC};
use boardcount_runtime::units::format_bytes;
use boardcount_runtime::{Computation, Cost, Error, ErrorKind, ProgressTracker, Result, Run, Tuned};
use boardcount_transfer::{ArcBudget, MatrixMetrics, TermStrategy, TransferMatrix};

use super::problem::StripProblem;

/// The maximum number of arcs of a *quick* matrix: one that is built during planning, in under a tenth of a second.
pub(super) const MAX_QUICK_ARCS: Tuned<usize> = Tuned { production: 1 << 19, test: 1 << 16 };

/// A transfer matrix that is either built, or described by estimates until its computation runs.
pub(super) struct LazyMatrix {
    problem: StripProblem,
    /// `None` if the matrix is not built yet, in which case `metrics` and `arc_count` are estimates.
    matrix: Option<TransferMatrix>,
    pub(super) metrics: MatrixMetrics,
    /// The number by which the matrix's weighted sum is divided to give a count: the sum of the multiplicities.
    pub(super) divisor: u64,
    arc_count: f64,
}

impl LazyMatrix {
    /// Builds the matrix. Returns `None` if that exceeds `max_arcs` or the memory limit.
    pub(super) fn try_build(problem: &StripProblem, max_arcs: usize, run: &Run) -> Result<Option<Self>> {
        match Self::build_within_arcs(problem, max_arcs, run) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            result => result,
        }
    }

    pub(super) fn build_or_estimate(problem: &StripProblem, run: &Run) -> Result<Self> {
        let quick_matrix = Self::try_build(problem, MAX_QUICK_ARCS.get(run.tuning), run)?;
        let lazy_matrix = if quick_matrix.is_some() { quick_matrix } else { Self::extrapolate_metrics(problem, run)? };
        lazy_matrix.map_or_else(|| Self::build_or_fail(problem, run), Ok)
    }

    /// Returns `None` if building the matrix would take more than `max_seconds`.
    pub(super) fn plan_within_seconds(problem: &StripProblem, max_seconds: f64, run: &Run) -> Result<Option<Self>> {
        let max_arcs = (max_seconds / SECONDS_PER_ARC) as usize;
        let quick_matrix = Self::try_build(problem, max_arcs.min(MAX_QUICK_ARCS.get(run.tuning)), run)?;
        if quick_matrix.is_some() || max_arcs <= MAX_QUICK_ARCS.get(run.tuning) {
            return Ok(quick_matrix);
        }
        match Self::extrapolate_metrics(problem, run)? {
            Some(lazy_matrix) => Ok((lazy_matrix.arc_count <= max_arcs as f64).then_some(lazy_matrix)),
            None => Self::try_build(problem, max_arcs, run),
        }
    }

    /// Returns `None` if too few narrower strips are quick to build.
    fn extrapolate_metrics(problem: &StripProblem, run: &Run) -> Result<Option<Self>> {
        let mut narrower_matrices: Vec<Self> = Vec::new();
        for width in 1..problem.strip.width {
            let Some(lazy_matrix) =
                Self::try_build(&problem.with_width(width), MAX_QUICK_ARCS.get(run.tuning) / 2, run)?
            else {
                break;
            };
            narrower_matrices.push(Self { matrix: None, ..lazy_matrix });
        }
        // Odd and even widths often behave differently, so the growth rate is measured over a width increase of 2.
        let [.., narrower_matrix, _, widest_matrix] = &narrower_matrices[..] else { return Ok(None) };
        let growth_step_count = (problem.strip.width - narrower_matrices.len() as u64) as f64 / 2.0;
        let arc_count = widest_matrix.arc_count
            * (widest_matrix.arc_count / narrower_matrix.arc_count.max(1.0)).max(1.0).powf(growth_step_count);
        Ok(Some(Self {
            problem: problem.clone(),
            matrix: None,
            metrics: widest_matrix.metrics.extrapolate_from(narrower_matrix.metrics, growth_step_count),
            divisor: widest_matrix.divisor,
            arc_count: arc_count.max(MAX_QUICK_ARCS.get(run.tuning) as f64),
        }))
    }

    /// Builds the matrix. Fails if that exceeds `ArcBudget::MAX_ARCS` or the memory limit.
    fn build_or_fail(problem: &StripProblem, run: &Run) -> Result<Self> {
        Self::build_within_arcs(problem, ArcBudget::MAX_ARCS, run)?.ok_or_else(|| {
            let memory_limit = format_bytes((run.memory() as f64).min(BYTES_PER_ARC * ArcBudget::MAX_ARCS as f64));
            Error::too_large(format!("the transfer matrix of this strip needs more than {memory_limit} of memory"))
        })
    }

    fn build_within_arcs(problem: &StripProblem, max_arcs: usize, run: &Run) -> Result<Option<Self>> {
        let mut budget = ArcBudget::new(max_arcs, run);
        let matrix = problem.build_matrix(&mut budget);
        run.charge_planning_time(SECONDS_PER_ARC * budget.used_arc_count as f64);
        let Some(matrix) = matrix? else { return Ok(None) };
        let metrics = MatrixMetrics::from_matrix(&matrix, run)?;
        let (metrics, divisor, arc_count) = (
            if problem.strip.is_ring() { metrics.with_paired_states() } else { metrics },
            matrix.divisor,
            budget.used_arc_count as f64,
        );
        Ok(Some(Self { problem: problem.clone(), matrix: Some(matrix), metrics, divisor, arc_count }))
    }

    /// Plans `compute_result` with the strategy that `choose_strategy` returns for the matrix metrics. The strategy is
    /// chosen again after the matrix is built, because the metrics may have been estimates.
    pub(super) fn plan_count<'a, T: Send + 'a>(
        self,
        choose_strategy: impl Fn(MatrixMetrics, &Run) -> TermStrategy + Send + 'a,
        compute_result: impl FnOnce(TermStrategy, &TransferMatrix, ProgressTracker) -> Result<T> + Send + 'a,
        run: &Run,
    ) -> Computation<'a, T> {
        let planned_strategy = choose_strategy(self.metrics, run);
        self.plan_build(planned_strategy.name()).and_then(
            planned_strategy.cost(),
            move |(matrix, metrics), progress| {
                let strategy = choose_strategy(metrics, progress.run);
                progress.run.admit_cost(strategy.cost())?;
                compute_result(strategy, &matrix, progress)
            },
        )
    }

    /// Plans the construction of the matrix, which also gives its exact metrics. `name` describes the whole
    /// computation.
    pub(super) fn plan_build<'a>(self, name: impl Into<String>) -> Computation<'a, (TransferMatrix, MatrixMetrics)> {
        let seconds = if self.matrix.is_some() { 0.0 } else { SECONDS_PER_ARC * self.arc_count };
        Computation::new(name, Cost { seconds, bytes: BYTES_PER_ARC * self.arc_count }, move |progress| {
            self.into_matrix(progress)
        })
    }

    fn into_matrix(self, progress: ProgressTracker) -> Result<(TransferMatrix, MatrixMetrics)> {
        match self.matrix {
            Some(matrix) => progress.advance_by(1.0, 1.0).map(|()| (matrix, self.metrics)),
            None => Self::build_or_fail(&self.problem, progress.run)?.into_matrix(progress),
        }
    }
}
