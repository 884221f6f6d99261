//! The radius of a disk, and the tolerance for rounded distances.

use boardcount_math::decimal::Decimal;
use boardcount_runtime::Error;

/// A relative excess over the radius of at most `10^-FLOAT_TOLERANCE_DIGITS` is attributed to floating-point error.
const FLOAT_TOLERANCE_DIGITS: u32 = 12;

/// A relative excess of at most `10^-PRINTED_DIGITS` may be due to the rounding of printed coordinates.
const PRINTED_DIGITS: u32 = 6;

/// The radius of a `disk:R` piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Radius {
    pub value: Decimal,
    /// Whether distances are compared with no tolerance, as `disk:=R` requests.
    pub is_exact: bool,
}

/// Distances up to `max_inside` are within the radius. A greater distance up to `max_ambiguous` is rejected as
/// ambiguous.
pub struct DistanceBounds {
    pub max_inside: Decimal,
    pub max_ambiguous: Decimal,
}

impl Radius {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let value = Decimal::parse(text.trim_prefix('=')).filter(|value| !value.is_negative())?;
        Some(Self { value, is_exact: text.starts_with('=') })
    }

    pub fn to_exact(&self) -> Self {
        Self { is_exact: true, ..self.clone() }
    }

    pub fn compute_bounds(&self, are_coordinates_integers: bool) -> DistanceBounds {
        if self.is_exact || (are_coordinates_integers && self.value.is_integer()) {
            return DistanceBounds { max_inside: self.value.clone(), max_ambiguous: self.value.clone() };
        }
        // A radius with few significant digits is taken as exact, so the rounding error is in the coordinates.
        let are_coordinates_rounded =
            !are_coordinates_integers && self.value.significant_digit_count() <= PRINTED_DIGITS as usize;
        let max_inside = self.value.add_relative_epsilon(if are_coordinates_rounded {
            PRINTED_DIGITS
        } else {
            FLOAT_TOLERANCE_DIGITS
        });
        DistanceBounds { max_inside, max_ambiguous: self.value.add_relative_epsilon(PRINTED_DIGITS) }
    }

    /// Returns the largest integer squared distance that is within the radius.
    pub fn compute_max_squared_distance(&self) -> u128 {
        self.compute_bounds(true).max_inside.compute_square_floor()
    }

    /// Builds the error for an ambiguous `distance`. `subject` names the pair that is this far apart.
    pub fn build_ambiguity_error(&self, subject: &str, distance: f64) -> Error {
        // The margins exceed the error of rounding to seven digits.
        let [smaller_radius, larger_radius] = [self.value.to_f64() * (1.0 - 2e-6), distance * (1.0 + 1e-6)]
            .map(|radius| Decimal::parse(&format!("{radius:.6e}")).unwrap_or(Decimal::ZERO).to_plain_string());
        let radius = self.value.to_plain_string();
        Error::invalid(format!(
            "{subject} are {distance} apart, which is above the radius {radius} by a rounding error"
        ))
        .with_advice(format!(
            "give disk:{larger_radius} if that is within the radius, or disk:{smaller_radius} if not; \
             disk:={radius} has no tolerance"
        ))
    }
}
