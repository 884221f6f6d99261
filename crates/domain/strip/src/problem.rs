//! A question about a strip at every length, and the length from which its steps are periodic.
//!
//! A step depends only on the squares within two moves. Every layer that is further than that from the ends, from the
//! middle of a folded sweep (see `SweepOrder`) and from all walls, fixed squares, starts and goals therefore has the
//! same steps, and a longer strip only has more such layers.

use std::sync::Arc;

use boardcount_board::Square;
use boardcount_piece::Term;
use boardcount_runtime::{Error, Result, Run};
use boardcount_transfer::{ArcBudget, Automaton, PeriodicSteps, Step, Summand, TransferMatrix};

use super::shape::Strip;

/// The maximum *depth* of a wall, a fixed square, a start or a goal: its distance in layers from an end of the strip.
const MAX_DEPTH: u64 = 1000;

/// No state can represent a wider strip or a longer move.
const MAX_WIDTH: u64 = 64;

/// The maximum number of pieces or moves. Each number up to the requested one has its own states.
const MAX_SIZE: u64 = 100_000;

type BuildMatrixFn = dyn Fn(&Strip, &mut ArcBudget) -> Result<Option<TransferMatrix>> + Send + Sync;

/// A count on a strip of any length, from which a transfer matrix can be built.
#[derive(Clone)]
pub struct StripProblem {
    pub(super) strip: Strip,
    /// The shortest length that the matrix covers. Each application of the matrix (a *cycle*) adds one layer to it.
    pub base_length: u64,
    matrix_builder: Arc<BuildMatrixFn>,
}

/// The properties that determine the length from which the steps are periodic.
pub struct StripFeatures<'a> {
    pub moves: &'a [Term],
    /// The fixed squares, starts and goals, anchored as defined by [`Strip`].
    pub constrained_squares: Vec<Square>,
    /// Whether squares may be constrained to equal their images under a symmetry.
    pub has_symmetry_constraints: bool,
    /// The number of pieces or of moves, if only one number is requested.
    pub requested_size: Option<u64>,
}

/// The steps at one length. The count is the mean over all sequences, weighted by `multiplicity` (Burnside's lemma).
pub struct StepSequence<S> {
    pub steps: Vec<S>,
    pub multiplicity: u64,
}

impl StripProblem {
    /// `start_state` is the state before the first step. `build_steps` returns the step sequences for a strip and a
    /// length.
    pub fn new<S: Step<State: Send + Sync + 'static>>(
        strip: Strip,
        features: StripFeatures,
        start_state: S::State,
        build_steps: impl Fn(&Strip, u64, &Run) -> Result<Vec<StepSequence<S>>> + Send + Sync + 'static,
    ) -> Result<Self> {
        let move_span = strip.compute_move_span(features.moves)?;
        features
            .constrained_squares
            .iter()
            .chain(&strip.walls)
            .try_for_each(|&square| strip.check_within_width(square))?;
        let get_depth = |&square: &Square| {
            strip.get_layer_index(square).unsigned_abs() + u64::from(strip.get_layer_index(square) >= 0)
        };
        let depth = features.constrained_squares.iter().chain(&strip.walls).map(get_depth).max().unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(Error::too_large(format!(
                "on a strip, a given square must be at most {MAX_DEPTH} from an end, but one is {depth} away"
            )));
        }
        if features.requested_size > Some(MAX_SIZE) {
            return Err(Error::too_large(format!(
                "on a strip, the number of pieces or moves must be at most {MAX_SIZE}"
            )));
        }
        if move_span > MAX_WIDTH {
            return Err(build_too_wide_error());
        }
        let may_fold = strip.is_ring() || features.has_symmetry_constraints;
        let fold_margin = if may_fold { 4 * move_span } else { 0 };
        // A board whose length far exceeds its width has the same symmetries as all longer ones.
        let symmetry_margin =
            if features.has_symmetry_constraints { 2 * (strip.width.min(MAX_WIDTH) + depth) } else { 0 };
        let base_length = 2 * (depth + 2 * move_span + 1) + fold_margin + symmetry_margin;
        // A folded sweep gains one layer on each side per repetition, so its period is 2.
        let period = 1 + usize::from(may_fold);
        let matrix_builder = move |strip: &Strip, budget: &mut ArcBudget| {
            if strip.width > MAX_WIDTH {
                return Err(build_too_wide_error());
            }
            let run = budget.run;
            let sequences_by_length = (base_length..).take(3 * period).map(|length| build_steps(strip, length, run));
            assemble_matrix(&sequences_by_length.collect::<Result<Vec<_>>>()?, period, start_state, budget)
        };
        Ok(Self { strip, base_length, matrix_builder: Arc::new(matrix_builder) })
    }

    /// Returns the same problem on a narrower strip of the given `width`, for cost estimation.
    pub(super) fn with_width(&self, width: u64) -> Self {
        Self { strip: self.strip.with_width(width), ..self.clone() }
    }

    /// Returns `None` if building exceeds `budget`.
    pub(super) fn build_matrix(&self, budget: &mut ArcBudget) -> Result<Option<TransferMatrix>> {
        (self.matrix_builder)(&self.strip, budget)
    }
}

/// Returns the error for a problem whose states cannot hold the squares between the two ends of a move.
pub fn build_too_wide_error() -> Error {
    Error::too_large(
        "a move on this strip spans more squares than a transfer matrix state can hold; \
         use a narrower strip or a piece with shorter moves",
    )
}

/// Builds the matrix from the step sequences at `3 * period` consecutive lengths. Returns `None` if that exceeds
/// `budget`.
fn assemble_matrix<S: Step>(
    sequences_by_length: &[Vec<StepSequence<S>>],
    period: usize,
    start_state: S::State,
    budget: &mut ArcBudget,
) -> Result<Option<TransferMatrix>> {
    let get_multiplicities =
        |sequences: &Vec<StepSequence<S>>| sequences.iter().map(|sequence| sequence.multiplicity).collect::<Vec<_>>();
    if sequences_by_length
        .iter()
        .any(|sequences| get_multiplicities(sequences) != get_multiplicities(&sequences_by_length[0]))
    {
        return Err(Error::check_failed("the symmetries of the strip change with its length"));
    }
    let mut summands = Vec::new();
    for phase in 0..period {
        for (index, &StepSequence { multiplicity, .. }) in sequences_by_length[0].iter().enumerate() {
            let periodic_steps = PeriodicSteps::new(
                [0, 1, 2].map(|period_index| &sequences_by_length[phase + period_index * period][index].steps[..]),
            )?;
            let Some(automaton) = Automaton::new(&periodic_steps, start_state, budget)? else { return Ok(None) };
            summands.push(Summand { automaton, multiplicity, phase });
        }
    }
    Ok(Some(TransferMatrix::new(&summands, period, get_multiplicities(&sequences_by_length[0]).iter().sum())))
}
