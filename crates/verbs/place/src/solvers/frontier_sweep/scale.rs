//! Maps a placement's total weight (its *level*) to an exponent of the generating polynomial (a *power* of x).

use boardcount_math::WideInt;
use boardcount_sweep::POWER_LIMIT;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::count_request::SizeRequest;
use crate::model::Model;
use crate::objective::Objective;

/// The level of a placement is `origin + step * power`.
#[derive(Clone)]
pub(super) struct LevelScale {
    origin: BigInt,
    /// Negative if the lowest levels are the highest powers.
    step: BigInt,
}

/// An objective in terms of powers of x.
pub(super) struct ScaledObjective {
    pub(super) scale: LevelScale,
    /// The power that a piece on each vertex adds.
    pub(super) powers: Vec<i32>,
    pub(super) size_request: SizeRequest,
}

impl LevelScale {
    pub(super) fn to_level(&self, power: usize) -> WideInt {
        (&self.origin + &self.step * power).into()
    }

    /// Whether consecutive powers are consecutive levels.
    pub(super) fn has_unit_step(&self) -> bool {
        self.step.magnitude().bits() == 1
    }
}

impl ScaledObjective {
    /// Returns `None` if the range of powers reaches `POWER_LIMIT / 2`. `model` must not rule out `objective`.
    pub(super) fn new(model: &Model, objective: &Objective) -> Option<Self> {
        let ([min_level, max_level], weight_unit) =
            (model.compute_level_bounds().map(|level| level.to_big_int()), model.compute_weight_gcd());
        ((&max_level - &min_level) / &weight_unit).to_u32().filter(|&range| range < POWER_LIMIT / 2)?;
        let is_descending = match objective {
            Objective::Bottom(_) => true,
            // Counting down from `max_level` needs fewer powers if `level` is above the midpoint. With conflicts it
            // does not, since no placement comes near `max_level`.
            Objective::Exactly(level) => {
                model.conflicts.edge_count() == 0 && 2 * level.to_big_int() > &min_level + &max_level
            }
            _ => false,
        };
        let scale = if is_descending {
            LevelScale { origin: max_level, step: -weight_unit }
        } else {
            LevelScale { origin: min_level, step: weight_unit }
        };
        let to_power =
            |level: &WideInt| ((level.to_big_int() - &scale.origin) / &scale.step).to_usize().unwrap_or(usize::MAX);
        let size_request = match objective {
            Objective::Total | Objective::EvaluateAt(_) => SizeRequest::Total,
            Objective::All => SizeRequest::ALL_SIZES,
            Objective::AtMost(level) => SizeRequest::UpTo(to_power(level)),
            Objective::Exactly(level) => SizeRequest::Exactly(to_power(level)),
            Objective::Top(entry_count) | Objective::Bottom(entry_count) => SizeRequest::Largest(*entry_count),
        };
        let powers =
            model.weights.iter().map(|weight| (weight.to_big_int() / &scale.step).to_i32()).collect::<Option<_>>()?;
        Some(Self { scale, powers, size_request })
    }
}
