//! Parses a piece definition: components joined by `+`, each a name, a `form:arguments` or a Betza string.

use std::str::FromStr;

use boardcount_math::decimal::parse_saturating_u64;
use boardcount_runtime::error::{message, option, quote_input};
use boardcount_runtime::{Error, Result};

use super::{Hop, Offset, Piece, Radius, Ray, Term, betza, names};

const MAX_TEXT_BYTES: usize = 10_000;

/// The maximum side of a board. Only a strip may be longer.
const MAX_LEAP_LENGTH: u64 = 1_000_000_000;

/// Each parameterised form, with an example for error messages.
const FORMS: [(&str, &str); 6] = [
    ("leaper", "leaper:2,1"),
    ("rider", "rider:2,1"),
    ("step", "step:-1,0"),
    ("diamond", "diamond:3"),
    ("square", "square:2"),
    ("disk", "disk:2.3"),
];

impl FromStr for Piece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_piece(text)
    }
}

fn parse_piece(text: &str) -> Result<Piece> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::too_large(format!("the piece's definition exceeds the limit of {MAX_TEXT_BYTES} bytes")));
    }
    let components = split_components(text);
    let mut piece = Piece::from_terms([]);
    for component in &components {
        piece.merge_terms(parse_component(component.trim())?);
    }
    if components.len() > 1 && piece.moves.iter().any(|term| matches!(term, Term::Pipes | Term::Graph)) {
        return Err(Error::invalid("'pipes' and 'graph' take their moves from the board, so '+' cannot join them"));
    }
    Ok(piece)
}

/// Splits at each `+` that is not the sign of an exponent, as in `disk:1e+1`.
fn split_components(text: &str) -> Vec<&str> {
    let (mut components, mut start) = (Vec::new(), 0);
    for (plus_index, _) in text.match_indices('+') {
        let component = &text[start..plus_index];
        if !(component.contains(':') && component.ends_with(['e', 'E'])) {
            components.push(component);
            start = plus_index + 1;
        }
    }
    components.push(&text[start..]);
    components
}

fn parse_component(text: &str) -> Result<Piece> {
    if text.is_empty() {
        return Err(Error::invalid("a piece is missing; write one such as 'king' or 'rook+knight'"));
    }
    if let Some((form, arguments)) = text.split_once(':') {
        let terms = parse_form(&form.trim().to_lowercase(), arguments);
        return terms
            .map(Piece::from_terms)
            .map_err(|error| error.with_location(format!("piece {}", quote_input(text))));
    }
    let name = text.to_lowercase().replace([' ', '_'], "-");
    match (name.as_str(), names::find_definition(&name)) {
        ("pipes", _) => Ok(Piece::from_terms([Term::Pipes])),
        ("graph", _) => Ok(Piece::from_terms([Term::Graph])),
        (_, Some(definition)) => parse_piece(definition),
        (_, None) => {
            betza::parse_piece(text).map_err(|betza_error| build_unknown_piece_error(text, &name, &betza_error))
        }
    }
}

/// Builds the error for `text` that is neither a name nor valid Betza. It covers both, since either may have been
/// intended.
fn build_unknown_piece_error(text: &str, name: &str, betza_error: &betza::ParseError) -> Error {
    let quoted_text = quote_input(text);
    if let Some(meanings) = names::find_ambiguous_meanings(name) {
        return Error::invalid(format!("{quoted_text} means different pieces in different games; write {meanings}"));
    }
    if let Some((_, example)) = FORMS.iter().find(|(form, _)| *form == name) {
        return Error::invalid(format!("{quoted_text} needs numbers, as in {example}"));
    }
    let known_names = Piece::names().map(|(name, _)| name).chain(["pipes", "graph"]);
    let advice = match names::find_closest_match(name, known_names) {
        Some(suggestion) => format!("did you mean '{suggestion}'?"),
        None => "'boardcount pieces' lists the names".into(),
    };
    if text.chars().skip(1).any(|letter| letter.is_uppercase() || letter.is_ascii_digit()) {
        Error::invalid(message![
            format!("cannot read the piece {quoted_text}\n"),
            betza_error.format_with_caret(text),
            "\nIf it is a name: ",
            advice
        ])
    } else {
        Error::invalid(message![
            format!("no piece is named {quoted_text}; {advice}\nIt is not valid Betza notation either:\n"),
            betza_error.format_with_caret(text)
        ])
    }
}

fn parse_form(form: &str, arguments: &str) -> Result<Vec<Term>> {
    let Some((_, example)) = FORMS.iter().find(|(known_form, _)| *known_form == form) else {
        let forms = FORMS.map(|(form, _)| form);
        return Err(Error::invalid(match names::find_closest_match(form, forms) {
            Some(suggestion) => format!("unknown form; did you mean '{suggestion}:'?"),
            None => format!("unknown form; the forms are {}", forms.join(", ")),
        }));
    };
    let build_error = |description: &str| Error::invalid(format!("expected {description}, as in {example}"));
    let parse_size = || parse_saturating_u64(arguments.trim()).ok_or_else(|| build_error("a non-negative integer"));
    let parse_leap = || parse_offset(arguments).unwrap_or_else(|| Err(build_error("two integers")));
    Ok(match form {
        "leaper" => parse_leap()?.list_directions().into_iter().map(Term::Leap).collect(),
        "rider" => {
            let to_ray = |step| Term::Ray(Ray { step, max_step_count: None, hop: Hop::Never });
            parse_leap()?.list_directions().into_iter().map(to_ray).collect()
        }
        "step" => vec![Term::Leap(parse_leap()?)],
        "diamond" => vec![Term::Diamond(parse_size()?)],
        "square" => vec![Term::Square(parse_size()?)],
        _ => {
            let radius = Radius::parse(arguments.trim());
            vec![Term::Disk(radius.ok_or_else(|| build_error("a non-negative radius"))?)]
        }
    })
}

/// Returns `None` if `text` is not two comma-separated integers.
fn parse_offset(text: &str) -> Option<Result<Offset>> {
    let parse_signed = |number_text: &str| {
        let digits_after_minus = number_text.trim().strip_prefix('-');
        let magnitude =
            parse_saturating_u64(digits_after_minus.unwrap_or(number_text.trim()))?.min(i64::MAX as u64) as i64;
        Some(if digits_after_minus.is_some() { -magnitude } else { magnitude })
    };
    let (rows, cols) = text.split_once(',')?;
    let leap = Offset::new(parse_signed(rows)?, parse_signed(cols)?);
    Some(if leap == Offset::ZERO {
        Err(Error::invalid("a piece never moves to its own square")
            .with_advice(message![option("stay"), " allows a null move"]))
    } else if leap.rows.abs().max(leap.cols.abs()) as u64 > MAX_LEAP_LENGTH {
        Err(Error::too_large(format!("a leap spans at most {MAX_LEAP_LENGTH} squares")))
    } else {
        Ok(leap)
    })
}
