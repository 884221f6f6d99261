//! Answers as one JSON object per line. Counts are strings, since most parsers would round a large integer.
//!
//! A map may be too large to copy in memory, so the object is streamed.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use boardcount::{Plan, Recurrence, Square, Weight};
use boardcount_query::{Answer, CountKey, VertexNames};
use serde_json::{Value, json};

use super::cells::{Cell, iter_map_rows};
use super::labels::Labels;

/// `write_fields` must write a comma before each field.
pub(super) fn write_record(
    out: &mut dyn Write,
    Labels { piece_name, board_name, index, modulus, .. }: Labels,
    write_fields: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    write!(out, r#"{{"piece":{},"board":{}"#, json!(piece_name), json!(board_name))?;
    for (name, value) in index.iter_values() {
        write!(out, r#","{name}":{value}"#)?;
    }
    if let Some(modulus) = modulus {
        write!(out, r#","modulus":"{modulus}""#)?;
    }
    write_fields(out)?;
    writeln!(out, "}}")
}

pub(super) fn write_error(out: &mut dyn Write, message: &str) -> io::Result<()> {
    write!(out, r#","error":{}"#, json!(message))
}

pub(crate) fn plan_to_json(plan: &Plan) -> Value {
    let mut fields = json!({"method": plan.method(), "seconds": plan.seconds(), "bytes": plan.bytes() as u64});
    if let Some((part_count, part_plan)) = plan.parts() {
        fields["parts"] =
            json!({"useful": part_count, "seconds": part_plan.seconds(), "bytes": part_plan.bytes() as u64});
    }
    fields
}

pub(super) fn write_recurrence(out: &mut dyn Write, recurrence: &Recurrence) -> io::Result<()> {
    write_number_array_field(out, "signature", &recurrence.signature())?;
    write!(out, r#","least_n":{},"first_n":{}"#, recurrence.least_n(), recurrence.first_n())?;
    write_number_array_field(out, "first_terms", recurrence.first_terms())?;
    write_number_array_field(out, "numerator", &recurrence.numerator())?;
    write_number_array_field(out, "denominator", &recurrence.denominator())
}

fn write_number_array_field(out: &mut dyn Write, field_name: &str, numbers: &[impl Display]) -> io::Result<()> {
    write!(out, r#","{field_name}":"#)?;
    write_array(out, numbers, |out, number| write!(out, r#""{number}""#))
}

pub(super) fn write_squares(out: &mut dyn Write, squares: &[Square]) -> io::Result<()> {
    write_array(out, squares, |out, square| write!(out, "[{square}]"))
}

pub(super) fn write_strings<'a>(out: &mut dyn Write, strings: impl Iterator<Item = Cow<'a, str>>) -> io::Result<()> {
    write_array(out, strings, |out, string| write!(out, "{}", json!(string)))
}

pub(super) fn write_path(
    out: &mut dyn Write,
    move_count: usize,
    path: &[Square],
    names: Option<&VertexNames>,
) -> io::Result<()> {
    write!(out, r#","moves":{move_count},"path":"#)?;
    match names {
        Some(names) => write_strings(out, path.iter().map(|&square| names.get(square))),
        None => write_squares(out, path),
    }
}

/// Writes the field for a number of pieces or of moves, or for a weight, which is a string.
pub(super) fn write_size_field(out: &mut dyn Write, key: CountKey, k: Option<&Weight>) -> io::Result<()> {
    match (key, k) {
        (_, None) => write!(out, r#""{}":null"#, key.name()),
        (CountKey::Pieces | CountKey::Moves, Some(k)) => write!(out, r#""{}":{k}"#, key.name()),
        (CountKey::Weight, Some(weight)) => write!(out, r#""weight":"{weight}""#),
    }
}

pub(super) fn write_answer(out: &mut dyn Write, answer: &Answer, names: Option<&VertexNames>) -> io::Result<()> {
    match answer {
        Answer::Count { count } => write!(out, r#","count":"{count}""#),
        Answer::Entry { key, k, count } => {
            write!(out, ",")?;
            write_size_field(out, *key, k.as_ref())?;
            count.iter().try_for_each(|count| write!(out, r#","count":"{count}""#))
        }
        Answer::Sum { sum, log } => {
            write!(out, r#","count":"{sum}""#)?;
            log.map_or(Ok(()), |log| write!(out, r#","log":{}"#, json!(log)))
        }
        Answer::Counts { key, counts, hardness } => {
            write!(out, r#","counts":"#)?;
            write_array(out, counts, |out, (k, count)| {
                write!(out, "{{")?;
                write_size_field(out, *key, Some(k))?;
                write!(out, r#","count":"{count}"}}"#)
            })?;
            hardness.map_or(Ok(()), |hardness| write!(out, r#","hardness":{}"#, json!(hardness)))
        }
        Answer::Moves(moves) => write!(out, r#","moves":{}"#, json!(moves)),
        Answer::Path(None) => write!(out, r#","moves":null,"path":null"#),
        Answer::Path(Some(route)) => write_path(out, route.len() - 1, route, names),
        Answer::CountMap { .. } | Answer::ProbabilityMap { .. } | Answer::SumMap { .. } | Answer::DistanceMap(_) => {
            if let Some(names) = names {
                write!(out, r#","names":"#)?;
                write_strings(out, names.iter())?;
            }
            write!(out, r#","map":"#)?;
            write_array(out, iter_map_rows(answer), |out, row| {
                write_array(out, row, |out, cell| match cell {
                    Cell::NotReached => write!(out, "null"),
                    Cell::Distance(_) | Cell::Probability(_) => write!(out, "{cell}"),
                    Cell::Blocked | Cell::Count(_) | Cell::Sum(_) => write!(out, r#""{cell}""#),
                })
            })
        }
    }
}

fn write_array<T>(
    out: &mut dyn Write,
    items: impl IntoIterator<Item = T>,
    write_item: impl Fn(&mut dyn Write, T) -> io::Result<()>,
) -> io::Result<()> {
    write!(out, "[")?;
    for (index, item) in items.into_iter().enumerate() {
        write!(out, "{}", if index > 0 { "," } else { "" })?;
        write_item(out, item)?;
    }
    write!(out, "]")
}
