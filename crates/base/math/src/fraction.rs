//! Exact rational numbers, for a fugacity and the values of the partition function at it.

use std::fmt;
use std::str::FromStr;

use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::decimal::Decimal;

/// A fraction in lowest terms. It displays as an integer or as `a/b`.
///
/// ```
/// use boardcount::Fraction;
///
/// assert_eq!("-0.25".parse::<Fraction>()?.to_string(), "-1/4");
/// assert_eq!("6/3".parse::<Fraction>()?, Fraction::from(2));
/// # Ok::<(), boardcount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fraction {
    numerator: BigInt,
    denominator: BigUint,
}

/// Returns `numerator / denominator` as a correctly rounded float near 2^64, and the power of two to multiply it by.
fn compute_scaled_ratio(numerator: &BigUint, denominator: &BigUint) -> (f64, i64) {
    let shift = 64 + denominator.bits() as i64 - numerator.bits() as i64;
    let (quotient, remainder) = (numerator << shift.max(0)).div_rem(&(denominator << (-shift).max(0)));
    // The sticky bit prevents a truncated quotient from rounding as a tie.
    let sticky_quotient = quotient | BigUint::from(!remainder.is_zero());
    (sticky_quotient.to_f64().unwrap_or_default(), -shift)
}

/// Returns the float nearest to `numerator / denominator`, even if either is beyond the range of a float.
pub fn divide_to_f64(numerator: &BigUint, denominator: &BigUint) -> f64 {
    let (mantissa, exponent) = compute_scaled_ratio(numerator, denominator);
    libm::scalbn(mantissa, exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

impl Fraction {
    /// `denominator` must not be zero.
    #[doc(hidden)]
    pub fn new(numerator: BigInt, denominator: BigUint) -> Self {
        let common_divisor = (numerator.magnitude() % &denominator).gcd(&denominator);
        Self { denominator: denominator / &common_divisor, numerator: numerator / BigInt::from(common_divisor) }
    }

    /// The numerator, which carries the sign.
    pub fn numerator(&self) -> &BigInt {
        &self.numerator
    }

    /// The denominator, which is at least 1.
    pub fn denominator(&self) -> &BigUint {
        &self.denominator
    }

    /// The natural logarithm, if the fraction is positive.
    pub fn ln(&self) -> Option<f64> {
        let (numerator, denominator) =
            (self.numerator.is_positive().then(|| self.numerator.magnitude())?, &self.denominator);
        let (mantissa, exponent) = compute_scaled_ratio(numerator, denominator);
        Some(match divide_to_f64(numerator, denominator) {
            1.0..2.0 if numerator >= denominator => libm::log1p(divide_to_f64(&(numerator - denominator), denominator)),
            value if value.is_normal() => libm::log(value),
            _ => libm::log(mantissa) + exponent as f64 * std::f64::consts::LN_2,
        })
    }
}

impl From<i64> for Fraction {
    fn from(integer: i64) -> Self {
        Self { numerator: integer.into(), denominator: BigUint::one() }
    }
}

impl FromStr for Fraction {
    type Err = Error;

    /// Parses a decimal such as `11.09` or `-1`, or a fraction such as `3/2`.
    fn from_str(text: &str) -> Result<Self> {
        let make_parse_error =
            || Error::invalid(format!("{} is not a decimal or a fraction, such as 11.09 or 3/2", quote_input(text)));
        let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
        let (numerator, denominator) =
            Decimal::parse(numerator.trim()).zip(Decimal::parse(denominator.trim())).ok_or_else(make_parse_error)?;
        let unit_exponent = numerator.exponent().min(denominator.exponent());
        let (numerator, denominator) =
            (numerator.to_scaled_integer(unit_exponent), denominator.to_scaled_integer(unit_exponent));
        if denominator.is_zero() {
            return Err(Error::invalid(format!("{} has the denominator 0; give a non-zero one", quote_input(text))));
        }
        Ok(Self::new(numerator * denominator.signum(), denominator.into_parts().1))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.numerator.fmt(formatter)?;
        if self.denominator.is_one() { Ok(()) } else { write!(formatter, "/{}", self.denominator) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_and_logarithms_are_accurate_beyond_float_range() {
        let large_number = BigUint::from(3u8).pow(2000);
        assert_eq!(divide_to_f64(&large_number, &(&large_number * 10u8)), 0.1);
        assert_eq!(divide_to_f64(&BigUint::ZERO, &large_number), 0.0);
        let logarithm = Fraction::new(large_number.into(), 1u8.into()).ln().unwrap();
        assert!((logarithm - 2000.0 * 3f64.ln()).abs() < 1e-11);
        assert_eq!("1.00000000000000000001".parse::<Fraction>().unwrap().ln(), Some(1e-20));
        assert_eq!(["1", "0", "1/-2"].map(|text| text.parse::<Fraction>().unwrap().ln()), [Some(0.0), None, None]);
        assert!(["1/0", "", "1/2/3", "x"].iter().all(|text| text.parse::<Fraction>().is_err()));
    }
}
