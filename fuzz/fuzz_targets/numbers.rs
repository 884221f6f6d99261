//! Parses arbitrary text as a number, a polynomial, a range and a memory size.
#![no_main]

use boardcount_query::{Polynomial, TermIndex, Variable, number, parse_range};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(number) = number::parse(text) {
        assert_eq!(number::parse(&number.to_string()), Ok(number));
    }
    assert!(number::parse_byte_size(text) != Ok(0));
    assert!(!parse_range(text).is_ok_and(|range| range.is_empty()));
    if let Ok(polynomial) = Polynomial::parse(text) {
        let [third, fourth, fifth] =
            [3, 4, 5].map(|n| polynomial.evaluate_side(TermIndex { m: Some(2), n: Some(n) }).ok());
        assert!(polynomial.uses_variable(Variable::N) || third == fourth);
        if is_syntactically_linear(text)
            && let [Some(third), Some(fourth), Some(fifth)] = [third, fourth, fifth].map(|side| side.map(i128::from))
        {
            assert!(fourth - third == fifth - fourth && polynomial.uses_variable(Variable::N) == (fourth != third));
        }
    }
});

/// As in `12`, `2n` or `(2n-1)`: there is no m, and after the n at most a constant is added.
fn is_syntactically_linear(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let after_n = text.split_once('n').map_or("", |(_, rest)| rest).trim().trim_end_matches(')');
    let adds_a_constant = after_n.starts_with(['+', '-']) && !after_n.contains(['n', ')']);
    !text.contains('m') && (after_n.is_empty() || adds_a_constant)
}
