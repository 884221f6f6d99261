//! Formats sums such as `3*n^2 - n + 1`, in a syntax that PARI/GP and SymPy accept.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

/// Formats the sum of `(coefficient, symbol)` terms, where a symbol is a text such as `n^2`. An empty symbol stands for
/// 1.
pub fn format_sum<'a>(terms: impl Iterator<Item = (&'a BigInt, String)>) -> String {
    let mut sum = String::new();
    for (coefficient, symbol) in terms.filter(|(coefficient, _)| !coefficient.is_zero()) {
        sum += match (sum.is_empty(), coefficient.is_negative()) {
            (true, true) => "-",
            (true, false) => "",
            (false, true) => " - ",
            (false, false) => " + ",
        };
        sum += &match coefficient.magnitude() {
            magnitude if symbol.is_empty() => magnitude.to_string(),
            magnitude if magnitude.is_one() => symbol,
            magnitude => format!("{magnitude}*{symbol}"),
        };
    }
    if sum.is_empty() { "0".into() } else { sum }
}

/// Pairs each coefficient with its formatted power of `variable`, starting from the constant term.
pub fn label_powers(coefficients: &[BigInt], variable: char) -> impl DoubleEndedIterator<Item = (&BigInt, String)> {
    coefficients.iter().enumerate().map(move |(exponent, coefficient)| match exponent {
        0 => (coefficient, String::new()),
        1 => (coefficient, variable.into()),
        _ => (coefficient, format!("{variable}^{exponent}")),
    })
}
