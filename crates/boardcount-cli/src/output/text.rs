//! Answers as plain lines.

use std::fmt::Display;
use std::io::{self, Write};

use boardcount::Weight;
use boardcount_query::Answer;
use num_traits::ToPrimitive;

use super::cells::{Cell, iter_map_rows};
use super::colour;
use super::labels::Labels;
use super::names::escape_control_characters;

pub(super) const UNREACHABLE: &str = "unreachable";

/// Formats a number of pieces or of moves, or a total weight.
pub(super) fn format_size(k: Option<&Weight>) -> String {
    k.map_or("none".into(), Weight::to_string)
}

/// The labels at the start of each line.
fn format_prefix(labels: Labels) -> String {
    let board_label = labels.has_several_boards.then(|| labels.board_name.to_owned());
    board_label
        .into_iter()
        .chain(labels.index.iter_values().map(|(_, value)| value.to_string()))
        .map(|label| label + " ")
        .collect()
}

pub(super) fn write_answer(out: &mut dyn Write, labels: Labels, answer: &Answer) -> io::Result<()> {
    let prefix = format_prefix(labels);
    match answer {
        Answer::Count { count } | Answer::Entry { count: Some(count), .. } => writeln!(out, "{prefix}{count}"),
        Answer::Entry { k, count: None, .. } => writeln!(out, "{prefix}{}", format_size(k.as_ref())),
        Answer::Sum { sum, .. } => writeln!(out, "{prefix}{sum}"),
        Answer::Counts { counts, .. } => counts.iter().try_for_each(|(k, count)| writeln!(out, "{prefix}{k} {count}")),
        Answer::Moves(Some(moves)) => writeln!(out, "{prefix}{moves}"),
        Answer::Moves(None) | Answer::Path(None) => writeln!(out, "{prefix}{UNREACHABLE}"),
        Answer::Path(Some(path)) => path.iter().try_for_each(|&square| match labels.vertex_names() {
            Some(names) => writeln!(out, "{prefix}{}", escape_control_characters(&names.get(square))),
            None => writeln!(out, "{prefix}{square}"),
        }),
        Answer::CountMap { .. } | Answer::ProbabilityMap { .. } | Answer::SumMap { .. } | Answer::DistanceMap(_) => {
            let Some(names) = labels.names_replacing_grid() else { return write_map(out, &prefix, answer) };
            let mut cells = names.iter().zip(iter_map_rows(answer).flatten());
            cells.try_for_each(|(name, cell)| writeln!(out, "{prefix}{} {cell}", escape_control_characters(&name)))
        }
    }
}

/// Writes a plan or a recurrence, with the labels on each line.
pub(super) fn write_labelled_lines(out: &mut dyn Write, labels: Labels, text: &dyn Display) -> io::Result<()> {
    let prefix = format_prefix(labels);
    text.to_string().lines().try_for_each(|line| writeln!(out, "{prefix}{line}"))
}

/// The value of `cell` on the colour scale, which is logarithmic for counts.
fn compute_intensity(cell: &Cell) -> Option<f64> {
    match *cell {
        Cell::Count(count) if count.bits() > 0 => {
            let shift_bits = count.bits().saturating_sub(64);
            Some((count >> shift_bits).to_f64()?.log2() + shift_bits as f64)
        }
        Cell::Sum(sum) => sum.ln(),
        Cell::Probability(probability) => Some(probability),
        Cell::Distance(moves) => Some(moves as f64),
        _ => None,
    }
}

/// Every column is as wide as the largest number.
fn write_map(out: &mut dyn Write, prefix: &str, answer: &Answer) -> io::Result<()> {
    let widest_cell = match answer {
        Answer::CountMap { map, .. } => map.rows().flatten().flatten().max().map(Cell::Count),
        Answer::DistanceMap(map) => map.rows().flatten().flatten().flatten().max().copied().map(Cell::Distance),
        _ => iter_map_rows(answer).flatten().max_by_key(|cell| cell.to_string().len()),
    };
    let column_width = widest_cell.map_or(1, |cell| cell.to_string().len());
    let intensities = || iter_map_rows(answer).flatten().filter_map(|cell| compute_intensity(&cell));
    let intensity_range =
        colour::is_enabled().then(|| intensities().reduce(f64::min).zip(intensities().reduce(f64::max))).flatten();
    for row in iter_map_rows(answer) {
        out.write_all(prefix.as_bytes())?;
        for (index, cell) in row.iter().enumerate() {
            // Padded manually, because a format width is at most 65,535.
            let text = cell.to_string();
            let mut text = " ".repeat(column_width - text.len() + usize::from(index > 0)) + &text;
            if let Some((min_intensity, max_intensity)) = intensity_range {
                let style = compute_intensity(cell).map_or(colour::get_dimmed_style(), |intensity| {
                    colour::get_heatmap_style((intensity - min_intensity) / (max_intensity - min_intensity))
                });
                text = colour::apply_style(&text, style);
            }
            out.write_all(text.as_bytes())?;
        }
        writeln!(out)?;
    }
    Ok(())
}
