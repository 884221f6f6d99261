//! A recursive descent parser for polynomials.
//!
//! ```text
//! sum     = ["-"] product {("+" | "-") product}
//! product = power {["*"] power}          a number needs its "*"
//! power   = (number | "m" | "n" | "(" sum ")") ["^" digits]
//! ```

use super::number::{self, ParseError};
use super::polynomial::Polynomial;
use super::term_index::Variable;

/// The limit on nested parentheses, which prevents a stack overflow.
const MAX_DEPTH: usize = 32;

impl Polynomial {
    /// Parses a non-negative integer, or a polynomial in m and n.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let text = text.trim();
        if text.contains(['m', 'n', 'M', 'N']) {
            return Self::parse_signed(text);
        }
        number::parse(text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(text)).map(Self::from)
    }

    /// Like [`Self::parse`], with an error message for the command line.
    pub fn parse_argument(text: &str) -> Result<Self, String> {
        Self::parse(text)
            .map_err(|error| format!("{}; with -n, also a polynomial such as 2n+1 or n^2", error.message()))
    }

    /// Like [`Self::parse`], but also accepts a negative number.
    pub(super) fn parse_signed(text: &str) -> Result<Self, ParseError> {
        let text = number::normalise_notation(text);
        let mut parser = Parser { remaining_text: &text };
        let sum = parser.parse_sum(0)?;
        if parser.remaining_text.trim().is_empty() { Ok(sum) } else { Err(ParseError::Malformed) }
    }
}

struct Parser<'a> {
    remaining_text: &'a str,
}

impl Parser<'_> {
    fn consume_symbol(&mut self, symbol: char) -> bool {
        self.remaining_text.trim_start().strip_prefix(symbol).map(|suffix| self.remaining_text = suffix).is_some()
    }

    fn parse_sum(&mut self, depth: usize) -> Result<Polynomial, ParseError> {
        let (mut sum, mut is_negative) = (Polynomial::default(), self.consume_symbol('-'));
        loop {
            let sign = Polynomial::from_constant(if is_negative { -1 } else { 1 });
            sum = sum.checked_add(&self.parse_product(depth)?.checked_mul(&sign)?)?;
            is_negative = self.consume_symbol('-');
            if !is_negative && !self.consume_symbol('+') {
                return Ok(sum);
            }
        }
    }

    fn parse_product(&mut self, depth: usize) -> Result<Polynomial, ParseError> {
        let mut product = self.parse_power(depth)?;
        while self.consume_symbol('*') || self.remaining_text.trim_start().starts_with(['m', 'n', '(']) {
            product = product.checked_mul(&self.parse_power(depth)?)?;
        }
        Ok(product)
    }

    fn parse_power(&mut self, depth: usize) -> Result<Polynomial, ParseError> {
        let base = if self.consume_symbol('m') {
            Polynomial::from_variable(Variable::M)
        } else if self.consume_symbol('n') {
            Polynomial::from_variable(Variable::N)
        } else if depth < MAX_DEPTH && self.consume_symbol('(') {
            let sum = self.parse_sum(depth + 1)?;
            self.consume_symbol(')').then_some(sum).ok_or(ParseError::Malformed)?
        } else {
            Polynomial::from_constant(self.parse_number()?)
        };
        if self.consume_symbol('^') { base.checked_pow(self.parse_number()?) } else { Ok(base) }
    }

    fn parse_number(&mut self) -> Result<i128, ParseError> {
        let text = self.remaining_text.trim_start();
        let literal_len = text
            .find(|character: char| !character.is_ascii_digit() && !matches!(character, '.' | 'e'))
            .unwrap_or(text.len());
        self.remaining_text = &text[literal_len..];
        number::parse_term(&text[..literal_len])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TermIndex;

    fn evaluate_at_m3_n5(text: &str) -> Option<u64> {
        Polynomial::parse(text).ok()?.evaluate_unsigned(TermIndex { m: Some(3), n: Some(5) }, "").ok()
    }

    #[test]
    fn expressions_in_m_and_n_are_parsed_and_evaluated() {
        let linear_cases =
            [("n", 5), ("2N", 10), ("2*n-1", 9), ("(n + 1)", 6), ("1e3n", 5000), ("1e9+7", 1_000_000_007)];
        let sum_cases =
            [("1+2n", 11), ("n-1+2", 6), ("7-n", 2), ("-n+9", 4), ("10^3n", 5000), ("1e+1n", 50), ("(12)", 12)];
        let product_cases = [("n^2", 25), ("n**2-m", 22), ("m*n", 15), ("2mn", 30), ("n(n+1)", 30), ("2(n-m)^3", 16)];
        for (text, value) in [&linear_cases[..], &sum_cases, &product_cases].concat() {
            assert_eq!(evaluate_at_m3_n5(text), Some(value), "{text}");
        }
        let deeply_nested_text = format!("{}n{}", "(".repeat(100_000), ")".repeat(100_000));
        for text in [
            "n/2",
            "n2",
            "-n",
            "n+",
            "n-6",
            "1e19n",
            "n×",
            "2^n",
            "n^-1",
            "(n",
            "n)",
            "0.5n",
            "n^99",
            "max",
            &deeply_nested_text,
        ] {
            assert_eq!(evaluate_at_m3_n5(text), None, "{text}");
        }
    }
}
