//! A proved linear recurrence with constant coefficients.

use std::fmt;

use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, ErrorKind, ProgressTracker, Result, Run};
use num_bigint::{BigInt, BigUint};

use crate::recurrence::{ExactJump, ModularJump, Series};
use crate::{Modulus, format_sum, label_powers};

/// The numerator stores a zero for each n below `first_n`, so `first_n` is limited.
const MAX_FIRST_N: u64 = 1 << 20;

/// How many terms of every recurrence are compared with direct counts. Two cover both parities.
const CHECKED_TERM_COUNT: usize = 2;

/// The minimal linear recurrence with constant coefficients that a sequence of counts satisfies from some n on. It is
/// exact and proved.
///
/// It is returned by `Place::recurrence`, `Paths::recurrence` and `Walks::recurrence`.
///
/// ```
/// use boardcount::{Board, Pieces, Run, Side, place};
///
/// let (wazir, three_rows, run) = ("wazir".parse()?, Board::plain(3, 1)?, Run::new());
/// let totals = place(&wazir, &three_rows).recurrence(Pieces::Any, Side::Cols, &run)?;
/// assert_eq!(totals.signature(), [2, 6, 0, -1].map(Into::into));
/// assert_eq!(totals.term(9, &run)?, 143_677u32.into());
/// assert_eq!(totals.term_modulo(10u64.pow(18), 1000, &run)?, 145);
/// # Ok::<(), boardcount::Error>(())
/// ```
///
/// It displays as three lines: the recurrence, the first terms, and the generating function in a form that PARI/GP and
/// SymPy can parse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    first_n: u64,
    /// The generating function in lowest terms, with a(`first_n`) as its constant term.
    series: Series,
    first_terms: Vec<BigUint>,
}

/// The counts from `first_n` on, which is the part of a sequence that a transfer matrix generates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SequenceTail {
    pub first_n: u64,
    pub series: Series,
}

/// Returns an error if the user gave a `modulus` together with a request for a recurrence.
pub fn check_no_modulus(modulus: Option<u64>) -> Result<()> {
    let make_modulus_error =
        || Error::invalid(message!["a recurrence is exact, and holds under any modulus; leave out ", option("mod")]);
    modulus.map_or(Ok(()), |_| Err(make_modulus_error()))
}

impl SequenceTail {
    /// Verifies the tail and prepends the earlier terms. `count_term` computes a term independently. The sequence
    /// starts after the last n for which it reports the question as invalid.
    pub fn into_recurrence(self, count_term: impl Fn(u64) -> Result<BigUint>, run: &Run) -> Result<Recurrence> {
        for (n, term) in (self.first_n..).zip(self.series.compute_terms(CHECKED_TERM_COUNT, run)?) {
            if BigInt::from(count_term(n)?) != term {
                return Err(Error::check_failed(format!("the recurrence disagrees with the direct count for n = {n}")));
            }
        }
        let mut prefix = Vec::new();
        for n in (0..self.first_n).rev() {
            match count_term(n) {
                Err(error) if error.kind() == ErrorKind::Invalid => break,
                term => prefix.push(BigInt::from(term?)),
            }
        }
        prefix.reverse();
        Recurrence::new(
            self.first_n - prefix.len() as u64,
            self.series.with_prefix(&prefix).into_lowest_terms(run)?,
            run,
        )
    }
}

impl Recurrence {
    #[doc(hidden)]
    pub fn new(first_n: u64, series: Series, run: &Run) -> Result<Self> {
        if first_n > MAX_FIRST_N {
            return Err(Error::too_large(format!("the terms start at n = {first_n}; the limit is {MAX_FIRST_N}")));
        }
        let terms = series.compute_terms(series.initial_term_count().max(1), run)?;
        Ok(Self { first_n, series, first_terms: terms.into_iter().map(|term| term.into_parts().1).collect() })
    }

    /// The coefficients of a(n-1), a(n-2) and so on, without trailing zeros. It is empty if the terms are eventually
    /// zero.
    pub fn signature(&self) -> Vec<BigInt> {
        self.series.denominator[1..].iter().map(|coefficient| -coefficient).collect()
    }

    /// The recurrence holds for every n at or above this value.
    pub fn least_n(&self) -> u64 {
        self.first_n + self.series.initial_term_count() as u64
    }

    /// The index of the first term: the smallest n such that the question is valid for it and every larger n.
    pub fn first_n(&self) -> u64 {
        self.first_n
    }

    /// The initial terms, from [`Self::first_n`], that the recurrence does not determine. There is at least one.
    pub fn first_terms(&self) -> &[BigUint] {
        &self.first_terms
    }

    /// The numerator of the generating function, in which a(n) is the coefficient of x^n. The constant term is first.
    pub fn numerator(&self) -> Vec<BigInt> {
        if self.series.numerator.is_empty() {
            return vec![BigInt::ZERO];
        }
        let leading_zeros = std::iter::repeat_n(BigInt::ZERO, self.first_n as usize);
        leading_zeros.chain(self.series.numerator.iter().cloned()).collect()
    }

    /// The denominator of the generating function. Its constant term is first and is 1. It is coprime to the numerator.
    pub fn denominator(&self) -> Vec<BigInt> {
        self.series.denominator.clone()
    }

    /// Computes a(`n`) for any `n` from [`Self::first_n`]. The cost is about one multiplication of numbers as long as
    /// the result per order of the recurrence.
    pub fn term(&self, n: u64, run: &Run) -> Result<BigUint> {
        let index = self.to_term_index(n)?;
        let compute_term = |progress: ProgressTracker| ExactJump::new(&self.series, run)?.compute_term(index, progress);
        Ok(run.run_untracked(compute_term)?.into_parts().1)
    }

    /// Computes a(`n`) modulo `modulus`, which is from 1 to 2^63 - 1. The cost is O(log n) polynomial multiplications.
    pub fn term_modulo(&self, n: u64, modulus: u64, run: &Run) -> Result<u64> {
        let (index, mut jump) =
            (self.to_term_index(n)?, ModularJump::from_series(&self.series, Modulus::new(modulus)?, run)?);
        run.run_untracked(|progress| jump.compute_term(index, progress))
    }

    fn to_term_index(&self, n: u64) -> Result<u64> {
        n.checked_sub(self.first_n).ok_or_else(|| {
            Error::invalid(format!("there is no term at n = {n}; the terms start at n = {}", self.first_n))
        })
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let right_hand_side = format_sum(self.signature().iter().zip((1..).map(|lag| format!("a(n-{lag})"))));
        writeln!(formatter, "a(n) = {right_hand_side} for n >= {}", self.least_n())?;
        let terms: Vec<String> = self.first_terms.iter().map(ToString::to_string).collect();
        writeln!(formatter, "a({}..{}) = {}", self.first_n, self.first_n + terms.len() as u64 - 1, terms.join(", "))?;
        let [numerator, denominator] =
            [&self.numerator(), &self.series.denominator].map(|polynomial| format_sum(label_powers(polynomial, 'x')));
        write!(formatter, "({numerator})/({denominator})")
    }
}
