//! Polynomials in the variables of a sequence: `12`, `2n-1`, `n^2`, `m*n` or `n(n+1)`.

use std::collections::BTreeMap;

use boardcount_math::progression::LinearFunction;
use boardcount_runtime::error::{Message, message, option};
use boardcount_runtime::{Error, Result};

use super::number::ParseError;
use super::term_index::{TermIndex, Variable};

/// The maximum degree. A higher power of any value of at least 2 exceeds 64 bits.
const MAX_DEGREE: u32 = 64;

/// The exponents of m and of n.
type Exponents = [u32; 2];

/// A polynomial in m and n, stored as the non-zero integer coefficient of each monomial.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<Exponents, i128>);

impl From<u64> for Polynomial {
    fn from(constant: u64) -> Self {
        Self::from_constant(constant.into())
    }
}

impl Polynomial {
    /// `slope * n + constant`.
    pub fn from_linear(slope: u64, constant: u64) -> Self {
        Self::from_terms([([0, 1], slope.into()), ([0, 0], constant.into())])
    }

    pub(super) fn from_constant(constant: i128) -> Self {
        Self::from_terms([([0, 0], constant)])
    }

    pub(super) fn from_variable(variable: Variable) -> Self {
        Self::from_terms([(Variable::ALL.map(|other| u32::from(other == variable)), 1)])
    }

    fn from_terms(terms: impl IntoIterator<Item = (Exponents, i128)>) -> Self {
        Self(terms.into_iter().filter(|&(_, coefficient)| coefficient != 0).collect())
    }

    pub(super) fn checked_add(mut self, other: &Self) -> std::result::Result<Self, ParseError> {
        for (&exponents, &coefficient) in &other.0 {
            let sum = self.0.entry(exponents).or_default();
            *sum = sum.checked_add(coefficient).ok_or(ParseError::TooLarge)?;
        }
        Ok(Self::from_terms(self.0))
    }

    pub(super) fn checked_mul(&self, other: &Self) -> std::result::Result<Self, ParseError> {
        let mut product = Self::default();
        for (([left_m, left_n], left_coefficient), ([right_m, right_n], right_coefficient)) in
            self.0.iter().flat_map(|left_term| other.0.iter().map(move |right_term| (left_term, right_term)))
        {
            let exponents = [left_m + right_m, left_n + right_n];
            let coefficient =
                left_coefficient.checked_mul(*right_coefficient).filter(|_| exponents[0] + exponents[1] <= MAX_DEGREE);
            let sum = product.0.entry(exponents).or_default();
            *sum = coefficient.and_then(|coefficient| sum.checked_add(coefficient)).ok_or(ParseError::TooLarge)?;
        }
        Ok(Self::from_terms(product.0))
    }

    pub(super) fn checked_pow(&self, exponent: i128) -> std::result::Result<Self, ParseError> {
        let exponent = u32::try_from(exponent).ok().filter(|&exponent| exponent <= MAX_DEGREE);
        (0..exponent.ok_or(ParseError::TooLarge)?).try_fold(Self::from_constant(1), |power, _| power.checked_mul(self))
    }

    /// Whether it depends on the variable.
    pub fn uses_variable(&self, variable: Variable) -> bool {
        self.0.keys().any(|exponents| exponents[variable as usize] > 0)
    }

    /// Evaluates it as the side length of a board.
    pub fn evaluate_side(&self, index: TermIndex) -> Result<u64> {
        self.evaluate_unsigned(index, "the board's side")
    }

    /// Evaluates it at `index`. `description` names the value in errors.
    pub(super) fn evaluate_unsigned(&self, index: TermIndex, description: impl Into<Message>) -> Result<u64> {
        let description = description.into();
        match self.evaluate_signed(index, description.clone())? {
            value @ ..0 => {
                let variable_name = if self.uses_variable(Variable::N) { "n" } else { "m" };
                Err(Error::invalid(message![description, format!(" is negative ({value})")])
                    .with_advice(message!["change the range of ", option(variable_name)]))
            }
            value => value.try_into().map_err(|_| build_overflow_error(description)),
        }
    }

    pub(super) fn evaluate_signed(&self, index: TermIndex, description: impl Into<Message>) -> Result<i128> {
        let is_missing = |&variable: &Variable| self.uses_variable(variable) && index.get(variable).is_none();
        if let Some(name) = Variable::ALL.into_iter().rfind(is_missing).map(Variable::name) {
            let advice = message![format!("give the range of {name}, as in "), option(name).with_number("1..10")];
            return Err(Error::invalid(message![description, format!(" uses the variable {name}")]).with_advice(advice));
        }
        self.sum_terms(index, |_| true).ok_or_else(|| build_overflow_error(description))
    }

    /// Sums the terms whose exponent of n satisfies `includes_exponent`. A variable without a value is 1.
    fn sum_terms(&self, index: TermIndex, includes_exponent: impl Fn(u32) -> bool) -> Option<i128> {
        let [m, n] = [index.m, index.n].map(|value| i128::from(value.unwrap_or(1)));
        self.0.iter().filter(|([_, n_exponent], _)| includes_exponent(*n_exponent)).try_fold(
            0i128,
            |sum, ([m_exponent, n_exponent], coefficient)| {
                sum.checked_add(
                    coefficient.checked_mul(m.checked_pow(*m_exponent)?)?.checked_mul(n.checked_pow(*n_exponent)?)?,
                )
            },
        )
    }

    /// The coefficient of n and the constant, if it is linear in n for this `m`.
    pub(super) fn to_slope_and_constant(&self, m: Option<u64>) -> Option<[i128; 2]> {
        let get_coefficient =
            |exponent: u32| self.sum_terms(TermIndex { m, n: None }, |n_exponent| n_exponent == exponent);
        let is_linear = self.0.keys().all(|&[_, n_exponent]| n_exponent < 2 || get_coefficient(n_exponent) == Some(0));
        (is_linear && (m.is_some() || !self.uses_variable(Variable::M)))
            .then_some([get_coefficient(1)?, get_coefficient(0)?])
    }

    /// Returns `None` unless it is linear in n with a positive slope.
    pub(super) fn to_increasing_function(&self, m: Option<u64>) -> Option<LinearFunction> {
        let [slope, constant] = self.to_slope_and_constant(m)?;
        Some(LinearFunction { slope: slope.try_into().ok().filter(|&slope| slope > 0)?, constant })
    }
}

fn build_overflow_error(description: impl Into<Message>) -> Error {
    Error::too_large(message![description, " exceeds the maximum of 2^64-1"])
}
