//! Exact decimal numbers, so that rounding never separates two points that are exactly one radius apart.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

const MAX_DIGITS: usize = 100;
const MAX_EXPONENT: u32 = 400;

/// `mantissa * 10^exponent`, with no trailing zeros in the mantissa.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    mantissa: BigInt,
    exponent: i32,
}

impl Decimal {
    pub const ZERO: Self = Self { mantissa: BigInt::ZERO, exponent: 0 };

    /// Formats the value as in `15e-1`. Checkpoint fingerprints hash this text, so it must never change.
    pub fn to_scientific_string(&self) -> String {
        format!("{}e{}", self.mantissa, self.exponent)
    }

    /// Parses `-1.5`, `.5` or `7.5e-6`, with at most 100 digits and an exponent from -400 to 400.
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa_text, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent = exponent.parse::<i32>().ok().filter(|value| value.unsigned_abs() <= MAX_EXPONENT)?;
        let unsigned_text = mantissa_text.strip_prefix(['+', '-', '\u{2212}']).unwrap_or(mantissa_text);
        let (integer_digits, fraction_digits) = unsigned_text.split_once('.').unwrap_or((unsigned_text, ""));
        let digits = [integer_digits, fraction_digits].concat();
        if digits.is_empty() || digits.len() > MAX_DIGITS || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let significant_digits = digits.trim_end_matches('0');
        if significant_digits.is_empty() {
            return Some(Self::ZERO);
        }
        let magnitude: BigInt = significant_digits.parse().ok()?;
        let mantissa = if mantissa_text.starts_with(['-', '\u{2212}']) { -magnitude } else { magnitude };
        Some(Self {
            mantissa,
            exponent: exponent - fraction_digits.len() as i32 + (digits.len() - significant_digits.len()) as i32,
        })
    }

    /// Returns `mantissa * 10^exponent`, normalised.
    pub fn new(mut mantissa: BigInt, mut exponent: i32) -> Self {
        if mantissa.is_zero() {
            return Self::ZERO;
        }
        while (&mantissa % 10u8).is_zero() {
            (mantissa, exponent) = (mantissa / 10u8, exponent + 1);
        }
        Self { mantissa, exponent }
    }

    /// Formats the number without an exponent or redundant zeros.
    pub fn to_plain_string(&self) -> String {
        let (sign, decimal_places) =
            (if self.is_negative() { "-" } else { "" }, self.exponent.min(0).unsigned_abs() as usize);
        let digits = format!("{:01$}", self.to_scaled_integer(self.exponent.min(0)).magnitude(), decimal_places + 1);
        let (integer_digits, fraction_digits) = digits.split_at(digits.len() - decimal_places);
        format!("{sign}{integer_digits}{}{fraction_digits}", if decimal_places > 0 { "." } else { "" })
    }

    pub fn is_negative(&self) -> bool {
        self.mantissa.is_negative()
    }

    pub fn is_integer(&self) -> bool {
        self.exponent >= 0
    }

    /// The number of digits, excluding trailing zeros.
    pub fn significant_digit_count(&self) -> usize {
        self.mantissa.magnitude().to_string().len()
    }

    /// Returns this number times `1 + 10^-decimal_places`.
    pub fn add_relative_epsilon(&self, decimal_places: u32) -> Self {
        Self::new(
            &self.mantissa * (compute_power_of_ten(decimal_places as i32) + 1),
            self.exponent - decimal_places as i32,
        )
    }

    /// Returns `None` if the number is not an integer in the range of `u64`.
    pub fn to_u64(&self) -> Option<u64> {
        self.mantissa.to_u64()?.checked_mul(10u64.checked_pow(self.exponent.try_into().ok()?)?)
    }

    pub fn to_i64(&self) -> Option<i64> {
        self.mantissa.to_i64()?.checked_mul(10i64.checked_pow(self.exponent.try_into().ok()?)?)
    }

    /// Returns the nearest float, clamped so that it is finite.
    pub fn to_f64(&self) -> f64 {
        self.to_scientific_string().parse::<f64>().unwrap_or_default().clamp(-1e300, 1e300)
    }

    /// The power of ten of the last significant digit.
    pub fn exponent(&self) -> i32 {
        self.exponent
    }

    /// Returns this number in units of `10^unit_exponent`. `unit_exponent` must not exceed [`Self::exponent`].
    pub fn to_scaled_integer(&self, unit_exponent: i32) -> BigInt {
        if self.mantissa.is_zero() {
            BigInt::ZERO
        } else {
            &self.mantissa * compute_power_of_ten(self.exponent - unit_exponent)
        }
    }

    /// Returns the floor of the square, saturating at `u128::MAX`.
    pub fn compute_square_floor(&self) -> u128 {
        let unit_exponent = self.exponent.min(0);
        (self.to_scaled_integer(unit_exponent).pow(2) / compute_power_of_ten(-2 * unit_exponent))
            .to_u128()
            .unwrap_or(u128::MAX)
    }
}

fn compute_power_of_ten(exponent: i32) -> BigInt {
    BigInt::from(10).pow(exponent.unsigned_abs())
}

/// Parses `1000`, `1_000` or `1e3`. Plain digits that overflow saturate at `u64::MAX`, which exceeds every board size.
pub fn parse_saturating_u64(text: &str) -> Option<u64> {
    let is_plain_integer = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_plain_integer
        .then(|| text.parse().unwrap_or(u64::MAX))
        .or_else(|| Decimal::parse(&text.replace('_', ""))?.to_u64())
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn equivalent_notations_parse_to_equal_values() {
        for text in ["+7.50e-6", "0.0000075", "75E-7", ".75e-5"] {
            assert_eq!(Decimal::parse(text), Decimal::parse("7.5e-6"), "{text}");
        }
        for text in ["", ".", "1e", "e1", "1.2.3", "nan", "1e999", "--1", "1_0"] {
            assert_eq!(Decimal::parse(text), None, "{text}");
        }
    }

    #[test]
    fn square_floor_is_exact_beyond_float_precision() {
        let compute_floor = |text| Decimal::parse(text).unwrap().compute_square_floor();
        assert_eq!(compute_floor("1.41421356237309504880168872420969807"), 1);
        assert_eq!(compute_floor("1.41421356237309504880168872420969808"), 2);
        assert_eq!(compute_floor("1e+1"), 100);
        assert_eq!(compute_floor("1e300"), u128::MAX);
    }
}
