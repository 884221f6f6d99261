//! Parses numbers in common notations: `1000000007`, `1_000_000_007`, `1e9+7`, `10^9+7`, `8G`.

/// Why text cannot be parsed as a `u64`.
#[derive(Debug, PartialEq, Eq)]
pub enum ParseError {
    /// The text is not a number, or is negative.
    Malformed,
    /// The value exceeds 64 bits.
    TooLarge,
}

/// Parses a non-negative integer, which may be written as a sum or a difference.
pub fn parse(text: &str) -> Result<u64, ParseError> {
    let text = normalise_notation(text);
    let (mut sum, mut sign) = (0i128, 1);
    for term_with_operator in text.split_inclusive(['+', '-']) {
        sum = sum
            .checked_add(sign * parse_term(term_with_operator.trim_end_matches(['+', '-']).trim())?)
            .ok_or(ParseError::TooLarge)?;
        sign = if term_with_operator.ends_with('-') { -1 } else { 1 };
    }
    if text.is_empty() || text.ends_with(['+', '-']) || sum < 0 {
        return Err(ParseError::Malformed);
    }
    sum.try_into().map_err(|_| ParseError::TooLarge)
}

/// Converts `text` to lower case, removes digit separators, and rewrites `e+` as `e` and `**` as `^`.
pub(super) fn normalise_notation(text: &str) -> String {
    text.trim().to_ascii_lowercase().replace('_', "").replace("e+", "e").replace("**", "^")
}

/// Parses one term of a sum: `12`, `2^10` or `1.5e3`.
pub(super) fn parse_term(text: &str) -> Result<i128, ParseError> {
    let checked_power =
        |base: i128, exponent: i128| exponent.try_into().ok().and_then(|exponent| base.checked_pow(exponent));
    if let Some((base, exponent)) = text.split_once('^') {
        return checked_power(parse_digits(base)?, parse_digits(exponent)?).ok_or(ParseError::TooLarge);
    }
    let Some((mantissa, exponent)) = text.split_once('e') else { return parse_digits(text) };
    let (integer_digits, fraction_digits) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction_digits = fraction_digits.trim_end_matches('0');
    let (mantissa, exponent) = (
        parse_digits(&[integer_digits, fraction_digits].concat())?,
        parse_digits(exponent)? - fraction_digits.len() as i128,
    );
    if exponent < 0 {
        return Err(ParseError::Malformed);
    }
    checked_power(10, exponent).and_then(|scale| scale.checked_mul(mantissa)).ok_or(ParseError::TooLarge)
}

fn parse_digits(text: &str) -> Result<i128, ParseError> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(ParseError::Malformed);
    }
    text.parse().map_err(|_| ParseError::TooLarge)
}

impl ParseError {
    pub(super) fn message(&self) -> &'static str {
        match self {
            Self::Malformed => "expected a non-negative integer, such as 12, 1_000 or 1e9+7",
            Self::TooLarge => "the number is too large; the maximum is 2^64-1",
        }
    }
}

/// Like [`parse`], with an error message for users.
pub fn parse_unsigned(text: &str) -> Result<u64, String> {
    parse(text).map_err(|error| error.message().into())
}

/// Like [`parse_unsigned`], but rejects 0.
pub fn parse_positive(text: &str) -> Result<u64, String> {
    parse_unsigned(text)
        .and_then(|number| if number == 0 { Err("expected an integer of at least 1".into()) } else { Ok(number) })
}

pub(super) fn format_plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Parses a number of bytes, with the suffix K, M, G or T for powers of 1024.
pub fn parse_byte_size(text: &str) -> Result<u64, String> {
    let lowercase_text = text.trim().to_ascii_lowercase();
    let text_without_byte_suffix =
        lowercase_text.strip_suffix("ib").or(lowercase_text.strip_suffix('b')).unwrap_or(&lowercase_text);
    let number_and_exponent = (1..)
        .zip(['k', 'm', 'g', 't'])
        .find_map(|(exponent, suffix)| Some((text_without_byte_suffix.strip_suffix(suffix)?, exponent)));
    let (number, exponent) = number_and_exponent.unwrap_or((text_without_byte_suffix, 0));
    let bytes = number.trim().replace('_', "").parse::<f64>().map(|number| number * 1024f64.powi(exponent));
    bytes
        .ok()
        .filter(|bytes| bytes.is_finite() && *bytes >= 1.0)
        .map(|bytes| bytes as u64)
        .ok_or("expected a size such as 500M or 8G".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_parsed_in_every_notation() {
        for text in ["1000000007", "1_000_000_007", "1e9+7", "10^9+7", "1E+9 + 7", "10**9+7", "0.1e10+8-1"] {
            assert_eq!(parse(text), Ok(1_000_000_007), "{text}");
        }
        assert_eq!(parse("2^64-1"), Ok(u64::MAX));
        for text in ["", "-1", "1.5", "1.25e1", "1e", "e1", "1e-1", "1+", "1++1", "3-4", "1,000", "0x10"] {
            assert_eq!(parse(text), Err(ParseError::Malformed), "{text}");
        }
        for text in ["2^64", "1e20", "9^9999999999", "1e99999999999999999999999999999999999999999"] {
            assert_eq!(parse(text), Err(ParseError::TooLarge), "{text}");
        }
    }

    #[test]
    fn byte_sizes_are_parsed() {
        assert_eq!(
            [parse_byte_size("8G"), parse_byte_size("1.5 GiB"), parse_byte_size("10mb"), parse_byte_size("512")],
            [8 << 30, 3 << 29, 10 << 20, 512].map(Ok)
        );
        assert!(["", "G", "-1G", "0", "infG", "nan", "8X"].iter().all(|text| parse_byte_size(text).is_err()));
    }
}
