//! Computes a transfer matrix's counts after given numbers of cycles, by iteration or by a jump with the recurrence.

use std::ops::ControlFlow;

use boardcount_math::progression::Progression;
use boardcount_math::recurrence::{ExactJump, ModularJump, estimate_exact_jump_cost, estimate_modular_jump_seconds};
use boardcount_math::{Modulus, compute_exact_mean};
use boardcount_runtime::machine::costs::sparse_matrix::SECONDS_PER_RESIDUE_PRODUCT;
use boardcount_runtime::{Cost, ProgressTracker, Result, Run};
use num_bigint::BigUint;
use num_integer::Integer;

use super::arithmetic::Integers;
use super::digits::DigitVector;
use super::matrix::{StateVector, TransferMatrix};
use super::metrics::MatrixMetrics;

/// The memory of a modular jump per unit of the order, while it multiplies polynomials.
const MODULAR_JUMP_BYTES_PER_ORDER: f64 = 500.0;

/// The choice between iteration and a jump, with its cost.
#[derive(Clone, Copy, Debug)]
pub struct TermStrategy {
    uses_jump: bool,
    metrics: MatrixMetrics,
    modulus: Option<Modulus>,
    /// The cost before the first count.
    setup_cost: Cost,
    counting_cost: Cost,
    /// The time that iteration would take, whether or not it is chosen.
    pub iteration_seconds: f64,
}

/// The generator of the counts. A residue must still be multiplied by `divisor_inverse`, the inverse of the matrix's
/// divisor.
enum TermSource<'a> {
    Digits(DigitVector<'a>),
    Integers(StateVector<'a, Integers>),
    Residues { counts: StateVector<'a, Modulus>, divisor_inverse: u64 },
    ExactJump(ExactJump),
    ModularJump { jump: ModularJump, divisor_inverse: u64 },
}

/// Returns `modulus` if `divisor` is invertible under it.
fn filter_coprime_modulus(modulus: Option<Modulus>, divisor: u64) -> Option<Modulus> {
    modulus.filter(|modulus| modulus.get().gcd(&divisor) == 1)
}

impl TermStrategy {
    /// Selects the cheaper strategy for a matrix with these `metrics` and this `divisor`.
    pub fn select_cheapest(
        metrics: MatrixMetrics,
        divisor: u64,
        cycle_counts: Progression,
        modulus: Option<Modulus>,
        run: &Run,
    ) -> Self {
        let (last_cycle, term_count, order) = (cycle_counts.last as f64, cycle_counts.len(), metrics.estimate_order());
        let (bits, coprime_modulus) = (metrics.estimate_bits(last_cycle), filter_coprime_modulus(modulus, divisor));
        let iteration_cost = match coprime_modulus {
            Some(_) => Cost {
                seconds: metrics.estimate_modular_seconds(last_cycle, term_count),
                bytes: metrics.estimate_modular_bytes(),
            },
            None => metrics.estimate_iteration_cost(last_cycle, term_count, run),
        };
        let recurrence_cost = match coprime_modulus {
            Some(prime) if prime.is_prime() => {
                let seconds = metrics.estimate_search_seconds(4.0, 1) + metrics.estimate_modular_seconds(0.0, order);
                Cost { seconds, bytes: 2.0 * metrics.estimate_modular_bytes() }
            }
            _ => metrics.estimate_series_cost(0, 1, run),
        };
        let jump_cost = if modulus.is_some() {
            let power_seconds = estimate_modular_jump_seconds(order, cycle_counts.last);
            let next_term_seconds =
                power_seconds.min((cycle_counts.step as f64 + 1.0) * order * SECONDS_PER_RESIDUE_PRODUCT);
            Cost {
                seconds: power_seconds + (term_count - 1.0) * next_term_seconds,
                bytes: MODULAR_JUMP_BYTES_PER_ORDER * order,
            }
        } else {
            let term_cost = estimate_exact_jump_cost(order, metrics.estimate_bits(2.0 * order), bits, run);
            Cost { seconds: term_count * term_cost.seconds, ..term_cost }
        };
        let iteration_strategy = Self {
            uses_jump: false,
            metrics,
            modulus,
            setup_cost: Cost::default(),
            counting_cost: iteration_cost,
            iteration_seconds: iteration_cost.seconds,
        };
        let jump_strategy =
            Self { uses_jump: true, setup_cost: recurrence_cost, counting_cost: jump_cost, ..iteration_strategy };
        run.select_cheapest([iteration_strategy, jump_strategy], |strategy| strategy.cost())
            .unwrap_or(iteration_strategy)
    }

    pub fn cost(self) -> Cost {
        self.setup_cost.followed_by(self.counting_cost)
    }

    pub fn name(self) -> &'static str {
        if self.uses_jump { "jump along the strip by its recurrence" } else { "transfer matrix along the strip" }
    }

    /// Calls `visit` with the count after each of the `cycle_counts`, until it returns `Break`.
    pub fn visit_counts(
        self,
        matrix: &TransferMatrix,
        cycle_counts: Progression,
        progress: ProgressTracker,
        visit: &mut dyn FnMut(BigUint) -> ControlFlow<()>,
    ) -> Result<()> {
        let [setup_progress, counting_progress] =
            [self.setup_cost, self.counting_cost].map(|cost| progress.with_fraction(cost.seconds, self.cost().seconds));
        let (mut source, mut completed_cycles, progress) =
            (self.create_source(matrix, setup_progress)?, 0, counting_progress.with_fraction(1.0, cycle_counts.len()));
        for cycle_count in cycle_counts.iter() {
            if matches!(source, TermSource::Digits(_) | TermSource::Integers(_)) {
                progress.run.check_memory(
                    self.metrics.estimate_iteration_cost(cycle_count as f64, 0.0, progress.run).bytes,
                    "this question",
                )?;
            }
            let count = match &mut source {
                TermSource::Digits(digits) => {
                    digits.advance_cycles(cycle_count - completed_cycles, progress)?;
                    compute_exact_mean(&digits.compute_total(), matrix.divisor)?
                }
                TermSource::Integers(counts) => {
                    counts.advance_cycles(cycle_count - completed_cycles, progress)?;
                    compute_exact_mean(counts.compute_total().magnitude(), matrix.divisor)?
                }
                TermSource::Residues { counts, divisor_inverse } => {
                    counts.advance_cycles(cycle_count - completed_cycles, progress)?;
                    BigUint::from(counts.compute_total()) * *divisor_inverse
                }
                TermSource::ExactJump(jump) => jump.compute_term(cycle_count, progress)?.into_parts().1,
                TermSource::ModularJump { jump, divisor_inverse } => {
                    BigUint::from(jump.compute_term(cycle_count, progress)?) * *divisor_inverse
                }
            };
            if visit(Modulus::reduce_optional(self.modulus, count)).is_break() {
                break;
            }
            completed_cycles = cycle_count;
        }
        Ok(())
    }

    fn create_source<'a>(self, matrix: &'a TransferMatrix, progress: ProgressTracker) -> Result<TermSource<'a>> {
        let Self { uses_jump, metrics, modulus, .. } = self;
        let coprime_modulus = filter_coprime_modulus(modulus, matrix.divisor);
        let divisor_inverse =
            coprime_modulus.and_then(|modulus| modulus.invert(matrix.divisor % modulus.get())).unwrap_or(0);
        Ok(match coprime_modulus {
            Some(modulus) if !uses_jump => {
                TermSource::Residues { counts: StateVector::from_initial_vector(matrix, modulus), divisor_inverse }
            }
            None if !uses_jump => DigitVector::from_initial_vector(matrix).map_or_else(
                || TermSource::Integers(StateVector::from_initial_vector(matrix, Integers)),
                TermSource::Digits,
            ),
            Some(prime) if prime.is_prime() => {
                TermSource::ModularJump { jump: matrix.build_modular_jump(prime, metrics, progress)?, divisor_inverse }
            }
            _ => {
                let series = matrix.compute_series(metrics, 0, 1, progress)?.into_lowest_terms(progress.run)?;
                match modulus {
                    Some(modulus) => TermSource::ModularJump {
                        jump: ModularJump::from_series(&series, modulus, progress.run)?,
                        divisor_inverse: 1,
                    },
                    None => TermSource::ExactJump(ExactJump::new(&series, progress.run)?),
                }
            }
        })
    }
}
