//! The weight of a square, or of a placement.

use std::fmt;
use std::str::FromStr;

use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};

use crate::decimal::Decimal;

/// An exact decimal of either sign. It displays in its shortest form, with no exponent.
///
/// ```
/// use boardcount::Weight;
///
/// assert_eq!("-2.50e-2".parse::<Weight>()?.to_string(), "-0.025");
/// assert_eq!("7.0".parse::<Weight>()?, Weight::from(7));
/// # Ok::<(), boardcount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Weight(#[doc(hidden)] pub Decimal);

impl Weight {
    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64()
    }
}

impl From<i64> for Weight {
    fn from(integer: i64) -> Self {
        Self(Decimal::new(integer.into(), 0))
    }
}

#[doc(hidden)]
impl Weight {
    /// Converts a piece count or a move count.
    pub fn from_size(size: u64) -> Self {
        Self(Decimal::new(size.into(), 0))
    }
}

impl FromStr for Weight {
    type Err = Error;

    /// Parses `3`, `-0.25` or `7.5e-6`, with at most 100 digits and an exponent from -400 to 400.
    fn from_str(text: &str) -> Result<Self> {
        let make_parse_error =
            || Error::invalid(format!("{} is not a weight such as 3, -0.25 or 7.5e-6", quote_input(text)));
        Decimal::parse(text).map(Self).ok_or_else(make_parse_error)
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.to_plain_string())
    }
}
