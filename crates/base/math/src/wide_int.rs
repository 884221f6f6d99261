//! An arbitrary-precision integer with a fast path for values that fit in `i128`. It holds a size or a total weight.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::{BigInt, ParseBigIntError};
use num_traits::{Signed, ToPrimitive};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WideInt(Repr);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Small(i128),
    /// Invariant: the value does not fit in `i128`.
    Large(Arc<BigInt>),
}

impl WideInt {
    pub const ZERO: Self = Self(Repr::Small(0));
    pub const ONE: Self = Self(Repr::Small(1));

    /// Converts a number of pieces or moves.
    pub fn from_size(size: u64) -> Self {
        Self(Repr::Small(size.into()))
    }

    pub fn to_big_int(&self) -> BigInt {
        match &self.0 {
            Repr::Small(small) => (*small).into(),
            Repr::Large(large) => (**large).clone(),
        }
    }

    /// Converts to `usize`, saturating at `usize::MAX`. Returns `None` if the value is negative.
    pub fn to_saturated_usize(&self) -> Option<usize> {
        match &self.0 {
            Repr::Small(small) => (*small >= 0).then(|| (*small).try_into().unwrap_or(usize::MAX)),
            Repr::Large(large) => large.is_positive().then_some(usize::MAX),
        }
    }

    /// Whether the value does not fit in `i128`.
    pub fn is_large(&self) -> bool {
        matches!(self.0, Repr::Large(_))
    }

    pub fn is_positive(&self) -> bool {
        *self > Self::ZERO
    }

    pub fn is_negative(&self) -> bool {
        *self < Self::ZERO
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    #[inline(never)]
    fn add_large(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Repr::Large(a), Repr::Large(b)) => (&**a + &**b).into(),
            _ => (self.to_big_int() + other.to_big_int()).into(),
        }
    }
}

impl From<BigInt> for WideInt {
    fn from(number: BigInt) -> Self {
        Self(number.to_i128().map_or_else(|| Repr::Large(number.into()), Repr::Small))
    }
}

impl From<usize> for WideInt {
    fn from(size: usize) -> Self {
        Self(Repr::Small(size as i128))
    }
}

impl Add for &WideInt {
    type Output = WideInt;

    #[inline]
    fn add(self, other: Self) -> WideInt {
        if let (Repr::Small(a), Repr::Small(b)) = (&self.0, &other.0)
            && let Some(sum) = a.checked_add(*b)
        {
            return WideInt(Repr::Small(sum));
        }
        self.add_large(other)
    }
}

impl AddAssign<&Self> for WideInt {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        if let (Repr::Small(a), Repr::Small(b)) = (&mut self.0, &other.0)
            && let Some(sum) = a.checked_add(*b)
        {
            *a = sum;
        } else {
            *self = self.add_large(other);
        }
    }
}

impl Neg for &WideInt {
    type Output = WideInt;

    #[inline]
    fn neg(self) -> WideInt {
        match self.0 {
            Repr::Small(small) if small != i128::MIN => WideInt(Repr::Small(-small)),
            _ => (-self.to_big_int()).into(),
        }
    }
}

impl Sub for &WideInt {
    type Output = WideInt;

    #[inline]
    fn sub(self, other: Self) -> WideInt {
        self + &-other
    }
}

impl<'a> Sum<&'a Self> for WideInt {
    fn sum<I: Iterator<Item = &'a Self>>(values: I) -> Self {
        values.fold(Self::ZERO, |sum, value| &sum + value)
    }
}

impl Ord for WideInt {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.cmp(b),
            (Repr::Large(a), Repr::Large(b)) => a.cmp(b),
            (Repr::Large(large), Repr::Small(_)) => large.as_ref().cmp(&BigInt::ZERO),
            (Repr::Small(_), Repr::Large(large)) => BigInt::ZERO.cmp(large),
        }
    }
}

impl PartialOrd for WideInt {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for WideInt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_big_int().fmt(formatter)
    }
}

impl FromStr for WideInt {
    type Err = ParseBigIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<BigInt>().map(Self::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_big_int_across_i128_boundary() {
        let centres = [BigInt::ZERO, i128::MAX.into(), i128::MIN.into(), BigInt::from(-7) << 200];
        let numbers: Vec<BigInt> =
            centres.iter().flat_map(|centre| (-1..=1).map(move |offset| centre + offset)).collect();
        for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            let (first, second) = (WideInt::from(a.clone()), WideInt::from(b.clone()));
            assert_eq!(&first + &second, (a + b).into());
            assert_eq!(&first - &second, (a - b).into());
            assert_eq!(first.cmp(&second), a.cmp(b));
        }
    }
}
