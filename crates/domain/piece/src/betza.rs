//! Parser for Betza notation: a sequence of terms, each `modifiers ATOM [range]`.
//!
//! The semantics follow Fairy-Stockfish, except that no letter is ever ignored: unimplemented syntax, and syntax that
//! the dialects interpret differently, is rejected with its position.

use boardcount_math::decimal::parse_saturating_u64;
use boardcount_runtime::error::{Message, message, option};

use super::{Hop, Offset, Piece, Ray, Term};

const DIRECTION_LETTERS: &str = "fblrvsh";

/// A parse error and the index of the character that caused it.
pub(super) struct ParseError {
    char_index: usize,
    cause: Message,
}

type ParseResult<T> = Result<T, ParseError>;

/// The character index of a letter in the text, and the letter.
type Letter = (usize, char);

fn fail_at_index<T>(char_index: usize, cause: impl Into<Message>) -> ParseResult<T> {
    Err(ParseError { char_index, cause: cause.into() })
}

impl ParseError {
    /// Formats the part of `text` around the error, with a caret under the offending character.
    pub(super) fn format_with_caret(&self, text: &str) -> Message {
        const CONTEXT_CHARS: usize = 40;
        let start = self.char_index.saturating_sub(CONTEXT_CHARS);
        let sanitize = |letter: char| if letter.is_control() { '?' } else { letter };
        let excerpt: String = text.chars().skip(start).take(2 * CONTEXT_CHARS).map(sanitize).collect();
        message![format!("    {excerpt}\n    {}^ ", " ".repeat(self.char_index - start)), self.cause.clone()]
    }
}

pub(super) fn parse_piece(text: &str) -> ParseResult<Piece> {
    let letters: Vec<Letter> = text.chars().enumerate().collect();
    let mut remaining_letters = &letters[..];
    let mut piece = Piece::from_terms([]);
    while !remaining_letters.is_empty() {
        let modifiers = take_while(&mut remaining_letters, |letter| "fblrvshmcnpg".contains(letter));
        let Some(&atom) = remaining_letters.split_off_first() else {
            return fail_at_index(letters.len() - 1, "modifiers need an atom after them, such as W, F or N");
        };
        let is_doubled = remaining_letters.first().is_some_and(|&(_, next)| next == atom.1);
        remaining_letters = &remaining_letters[usize::from(is_doubled)..];
        let digits: String =
            take_while(&mut remaining_letters, |letter| letter.is_ascii_digit()).iter().map(|l| l.1).collect();
        let max_step_count = match parse_saturating_u64(&digits) {
            Some(0) => None,
            None if is_doubled || "RBQ".contains(atom.1) => None,
            explicit_count => explicit_count.or(Some(1)),
        };
        piece.merge_terms(parse_term(modifiers, atom, max_step_count)?);
        check_compound_directions(modifiers, atom, max_step_count)?;
    }
    Ok(piece)
}

fn take_while<'a>(remaining_letters: &mut &'a [Letter], predicate: impl Fn(char) -> bool) -> &'a [Letter] {
    let prefix;
    (prefix, *remaining_letters) =
        remaining_letters.split_at(remaining_letters.iter().take_while(|&&(_, letter)| predicate(letter)).count());
    prefix
}

/// Returns the leaps of the Betza atom, each as its longer and its shorter leg.
fn get_atom_leaps((char_index, atom): Letter) -> ParseResult<&'static [(i64, i64)]> {
    Ok(match atom {
        'W' | 'R' => &[(1, 0)],
        'F' | 'B' => &[(1, 1)],
        'K' | 'Q' => &[(1, 0), (1, 1)],
        'D' => &[(2, 0)],
        'A' => &[(2, 2)],
        'H' => &[(3, 0)],
        'G' => &[(3, 3)],
        'N' => &[(2, 1)],
        'C' => &[(3, 1)],
        'Z' => &[(3, 2)],
        'L' | 'J' => {
            let cause = format!("programs disagree on '{atom}'; write C for the camel (3,1), or Z for the zebra (3,2)");
            return fail_at_index(char_index, cause);
        }
        'i' | 'e' | 'j' | 'a' | 'y' | 't' | 'd' | 'U' => {
            return fail_at_index(char_index, format!("'{atom}' is not implemented"));
        }
        'o' => {
            return fail_at_index(
                char_index,
                message!["'o' is not implemented; ", option("cylinder"), " joins the edges"],
            );
        }
        'O' => {
            return fail_at_index(
                char_index,
                message!["'O' is not implemented; ", option("stay"), " allows a null move"],
            );
        }
        '(' => return fail_at_index(char_index, "numeric leaps are not Betza; write leaper:A,B"),
        '0'..='9' => return fail_at_index(char_index, "a range goes after its atom, as in W3"),
        _ => return fail_at_index(char_index, format!("{atom:?} is not a Betza letter")),
    })
}

fn parse_term(modifiers: &[Letter], atom: Letter, max_step_count: Option<u64>) -> ParseResult<Piece> {
    let leaps = get_atom_leaps(atom)?;
    let find_modifier =
        |modifier: char| modifiers.iter().find(|&&(_, letter)| letter == modifier).map(|&(char_index, _)| char_index);
    let hop = match (find_modifier('p'), find_modifier('g')) {
        (Some(cannon_index), Some(grasshopper_index)) => {
            return fail_at_index(
                cannon_index.max(grasshopper_index),
                "'p' and 'g' exclude each other; write two terms, as in pRgR",
            );
        }
        (Some(char_index), _) | (_, Some(char_index)) if max_step_count == Some(1) || leaps[0].0 > 1 => {
            return fail_at_index(char_index, "only R, B and Q can hop, and with a range above 1");
        }
        (Some(_), None) => Hop::Cannon,
        (None, Some(_)) => Hop::Grasshopper,
        (None, None) => Hop::Never,
    };
    let lame_index = find_modifier('n');
    if let Some(char_index) = lame_index.filter(|_| max_step_count != Some(1)) {
        return fail_at_index(char_index, "lame riders are not implemented");
    }
    let directions: Vec<Letter> =
        modifiers.iter().copied().filter(|&(_, letter)| DIRECTION_LETTERS.contains(letter)).collect();
    let mut terms = Vec::new();
    for &(long_leg, short_leg) in leaps {
        for step in select_directions(Offset::new(long_leg, short_leg), &directions)? {
            terms.push(match max_step_count {
                Some(1) if lame_index.is_some() => Term::Lame(step),
                Some(1) => Term::Leap(step),
                _ => Term::Ray(Ray { step, max_step_count, hop }),
            });
        }
    }
    let mut piece = Piece::from_terms(terms);
    match (find_modifier('m'), find_modifier('c')) {
        (Some(_), None) => piece.captures.clear(),
        (None, Some(_)) => piece.moves.clear(),
        _ => {}
    }
    Ok(piece)
}

/// Rejects direction modifiers on K or Q. The message gives each interpretation in terms of the orthogonal and the
/// diagonal atom.
fn check_compound_directions(
    modifiers: &[Letter],
    (char_index, atom): Letter,
    max_step_count: Option<u64>,
) -> ParseResult<()> {
    let (directions, other_modifiers): (Vec<Letter>, Vec<Letter>) =
        modifiers.iter().partition(|&&(_, letter)| DIRECTION_LETTERS.contains(letter));
    if directions.is_empty() || !"KQ".contains(atom) {
        return Ok(());
    }
    let other_modifiers: String = other_modifiers.iter().map(|&(_, letter)| letter).collect();
    let format_term = |directions: &str, leaper: char, rider: char| match max_step_count {
        None => format!("{other_modifiers}{directions}{rider}"),
        Some(1) => format!("{other_modifiers}{directions}{leaper}"),
        Some(step_count) => format!("{other_modifiers}{directions}{leaper}{step_count}"),
    };
    let (format_orthogonal, format_diagonal) =
        (|letters: &str| format_term(letters, 'W', 'R'), |letters: &str| format_term(letters, 'F', 'B'));
    let [mut union_notation, mut stockfish_notation, mut xboard_notation] = [const { String::new() }; 3];
    for (_, first, second) in split_direction_pairs(&directions) {
        let pair = if first == second { first.to_string() } else { format!("{first}{second}") };
        let union_terms = format_orthogonal(&pair) + &format_diagonal(&pair);
        let (stockfish_terms, xboard_terms) = match second {
            _ if first == second => (union_terms.clone(), format_orthogonal(&pair)),
            'h' => {
                let perpendicular = if "fb".contains(first) { 's' } else { 'v' };
                (
                    format_orthogonal(&format!("{first}{perpendicular}")) + &format_diagonal(&pair),
                    format_orthogonal("") + &format_diagonal(""),
                )
            }
            _ => (format_orthogonal(&second.to_string()) + &format_diagonal(&pair), format_diagonal(&pair)),
        };
        (union_notation, stockfish_notation, xboard_notation) =
            (union_notation + &union_terms, stockfish_notation + &stockfish_terms, xboard_notation + &xboard_terms);
    }
    let union_suggestion = if union_notation == stockfish_notation {
        String::new()
    } else {
        format!("{union_notation} for all those directions, ")
    };
    let suggestions = format!(
        "{union_suggestion}{stockfish_notation} for Fairy-Stockfish's reading, or {xboard_notation} for XBoard's"
    );
    fail_at_index(char_index, format!("programs disagree on directions with {atom}; write {suggestions}"))
}

/// Pairs up direction letters greedily from the left, and yields the index of each pair with its two letters. A single
/// letter counts as doubled.
fn split_direction_pairs(mut letters: &[Letter]) -> impl Iterator<Item = (usize, char, char)> {
    std::iter::from_fn(move || {
        let &(char_index, first) = letters.split_off_first()?;
        let second = letters.first().map(|&(_, letter)| letter).filter(|&second| is_direction_pair(first, second));
        letters = &letters[usize::from(second.is_some())..];
        Some((char_index, first, second.unwrap_or(first)))
    })
}

/// Returns the directions of `leap` that `letters` select.
fn select_directions(leap: Offset, letters: &[Letter]) -> ParseResult<Vec<Offset>> {
    let all_steps = leap.list_directions();
    if letters.is_empty() {
        return Ok(all_steps);
    }
    let mut selected_steps = Vec::new();
    for (char_index, first, second) in split_direction_pairs(letters) {
        for &step in &all_steps {
            match is_step_selected(first, second, step) {
                Ok(is_selected) => selected_steps.extend(is_selected.then_some(step)),
                Err(cause) => return fail_at_index(char_index, cause),
            }
        }
    }
    Ok(selected_steps)
}

fn is_direction_pair(first: char, second: char) -> bool {
    let are_perpendicular = |a: char, b: char| "fbvh".contains(a) && "lrsh".contains(b);
    first == second || are_perpendicular(first, second) || are_perpendicular(second, first)
}

/// Whether a pair of direction letters selects `step`.
fn is_step_selected(first: char, second: char, step: Offset) -> Result<bool, String> {
    let (is_orthogonal, is_diagonal) = (step.rows == 0 || step.cols == 0, step.rows.abs() == step.cols.abs());
    let is_oblique = !is_orthogonal && !is_diagonal;
    let points_toward = |letter: char| match letter {
        'f' => step.rows < 0,
        'b' => step.rows > 0,
        'l' => step.cols < 0,
        'r' => step.cols > 0,
        'v' => step.rows != 0,
        _ => step.cols != 0,
    };
    let is_mostly_vertical = step.rows.abs() > step.cols.abs();
    let long_leg_points_toward =
        |letter: char| points_toward(letter) && (!is_oblique || is_mostly_vertical == "fbv".contains(letter));
    match (first, second) {
        ('f' | 'b' | 'l' | 'r', 'h') => Ok(points_toward(first)),
        ('h', 'l' | 'r') if is_oblique => Ok((is_mostly_vertical == (step.rows * step.cols < 0)) == (second == 'r')),
        ('h', 'l' | 'r') => Err("hl and hr apply only to oblique atoms such as N".into()),
        ('h', _) | (_, 'h') => Err("'h' goes after f, b, l or r, or before l or r".into()),
        _ if first == second => Ok(long_leg_points_toward(first)),
        _ if is_orthogonal => Ok(points_toward(first) || points_toward(second)),
        ('s' | 'v', _) | (_, 's' | 'v') if is_diagonal => Err(format!(
            "programs disagree on '{first}{second}' with a diagonal atom; use f, b, l, r or a pair like fr"
        )),
        ('s' | 'v', 's' | 'v') => {
            Err(format!("programs disagree on '{first}{second}'; omit it to select all directions"))
        }
        ('s' | 'v', _) => Err(format!("programs disagree on '{first}{second}'; did you mean '{second}{first}'?")),
        _ => Ok(points_toward(first) && long_leg_points_toward(second)),
    }
}
