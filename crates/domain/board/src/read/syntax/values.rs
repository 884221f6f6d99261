//! Parses numbers and booleans, as spreadsheets, NumPy and R write them.

use boardcount_math::decimal::Decimal;
use boardcount_runtime::error::quote_input;

/// The markers that tools write for a missing value.
const MISSING_MARKERS: [&str; 13] =
    ["nan", "inf", "n/a", "null", "<na>", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "-inf"];

/// These mark a missing value among numbers, but elsewhere they may be names.
const NUMERIC_MISSING_MARKERS: [&str; 3] = ["NA", "None", "missing"];

/// Parses a number with a decimal point or a decimal comma.
pub(crate) fn parse_decimal(field: &str) -> Option<Decimal> {
    Decimal::parse(field).or_else(|| Decimal::parse(&field.replacen(',', ".", 1)))
}

/// Parses a weight, or returns an error message.
pub(crate) fn parse_weight(field: &str) -> Result<Decimal, String> {
    parse_decimal(field).ok_or_else(|| match field {
        "" => "a weight is missing".into(),
        _ => format!("{} is not a weight such as 3, -0.25 or 7.5e-6", quote_input(field)),
    })
}

/// Parses a non-negative integer, also in the forms `3.0` and `3e+00`.
pub(crate) fn parse_unsigned(field: &str) -> Option<u64> {
    parse_plain_unsigned(field).or_else(|| parse_decimal(field)?.to_u64())
}

/// The fast path, for `3`, `3.0` and `3.000e+00`.
fn parse_plain_unsigned(field: &str) -> Option<u64> {
    let (integer_part, fraction) = field.strip_suffix("e+00").unwrap_or(field).split_once('.').unwrap_or((field, ""));
    integer_part.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

pub(crate) fn parse_integer(field: &str) -> Option<i64> {
    field.parse().ok().or_else(|| parse_decimal(field)?.to_i64())
}

pub(crate) fn parse_bool_as_integer(field: &str) -> Option<u64> {
    (0..).zip(["false", "true"]).find(|(_, word)| word.eq_ignore_ascii_case(field)).map(|(value, _)| value)
}

pub(crate) fn parse_unsigned_or_bool(field: &str) -> Option<u64> {
    parse_bool_as_integer(field).or_else(|| parse_unsigned(field))
}

pub(crate) fn parse_float_or_bool(field: &str) -> Option<f64> {
    parse_plain_unsigned(field)
        .or_else(|| parse_bool_as_integer(field))
        .map(|value| value as f64)
        .or_else(|| Some(parse_decimal(field)?.to_f64()))
}

pub(crate) fn is_digits(field: &str) -> bool {
    !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn is_number(field: &str) -> bool {
    // Fast paths, which decide most fields without parsing.
    if is_digits(field) {
        return true;
    }
    if field.starts_with(|first_char: char| first_char.is_ascii_alphabetic()) {
        return false;
    }
    let (integer_part, fraction) = field.split_once('.').unwrap_or((field, "0"));
    (is_digits(integer_part) && is_digits(fraction))
        || (field.bytes().any(|byte| byte.is_ascii_digit()) && parse_decimal(field).is_some())
}

pub(crate) fn is_number_or_bool(field: &str) -> bool {
    parse_bool_as_integer(field).is_some() || is_number(field)
}

pub(crate) fn is_missing_value(field: &str) -> bool {
    MISSING_MARKERS.iter().any(|word| word.eq_ignore_ascii_case(field))
}

pub(crate) fn is_missing_number(field: &str) -> bool {
    is_missing_value(field) || NUMERIC_MISSING_MARKERS.contains(&field)
}

/// Whether `labels` is non-empty and consists of consecutive integers from 0 or from 1.
pub(crate) fn is_index_sequence<'a>(labels: impl IntoIterator<Item = &'a str>) -> bool {
    let mut numbers = labels.into_iter().map(parse_unsigned);
    let Some(Some(first_number @ (0 | 1))) = numbers.next() else { return false };
    numbers.zip(first_number + 1..).all(|(number, expected)| number == Some(expected))
}
