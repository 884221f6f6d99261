//! Writes each path as a line, as a JSON object, or as a CSV row per square.

use std::io::{self, Write};

use boardcount::Square;

use super::labels::Labels;
use super::names::{NameFormat, escape_control_characters};
use super::printer::Printer;
use super::{csv, json};
use crate::args::Format;

pub(crate) struct PathWriter<'a> {
    format: Format,
    labels: Labels<'a>,
    seed: Option<u64>,
    /// Whether the paths are cycles, which have one more move.
    is_closed: bool,
    written_path_count: u64,
}

impl<'a> PathWriter<'a> {
    pub(crate) fn new(
        printer: &'a Printer,
        board_name: &'a str,
        name_format: Option<&'a NameFormat>,
        seed: Option<u64>,
        is_closed: bool,
    ) -> Self {
        Self {
            format: printer.format,
            labels: Labels { name_format, ..printer.build_labels(board_name, Default::default()) },
            seed,
            is_closed,
            written_path_count: 0,
        }
    }

    pub(crate) fn write_path(&mut self, out: &mut Vec<u8>, squares: &[Square]) {
        self.written_path_count += 1;
        match self.format {
            Format::Json => self.write_json(out, squares),
            Format::Csv => self.write_csv(out, squares),
            Format::Text | Format::Bfile | Format::Data => self.write_text(out, squares),
        }
        .expect("writing to a Vec cannot fail");
    }

    fn write_text(&self, out: &mut Vec<u8>, squares: &[Square]) -> io::Result<()> {
        for (index, &square) in squares.iter().enumerate() {
            out.extend((index > 0).then_some(b' '));
            match self.labels.vertex_names().map(|names| names.get(square)) {
                // Spaces separate the names, so a name with whitespace or a quotation mark is quoted.
                Some(name) if name.contains(|character: char| character.is_whitespace() || character == '"') => {
                    write!(out, "{name:?}")?
                }
                Some(name) => write!(out, "{}", escape_control_characters(&name))?,
                None => write!(out, "{square}")?,
            }
        }
        writeln!(out)
    }

    fn write_json(&self, out: &mut Vec<u8>, squares: &[Square]) -> io::Result<()> {
        json::write_record(out, self.labels, |out| {
            self.seed.map_or(Ok(()), |seed| write!(out, r#","seed":{seed}"#))?;
            json::write_path(out, squares.len() - usize::from(!self.is_closed), squares, self.labels.vertex_names())
        })
    }

    fn write_csv(&self, out: &mut Vec<u8>, squares: &[Square]) -> io::Result<()> {
        csv::write_numbered_squares(out, "path", self.written_path_count, squares, self.labels.vertex_names())
    }
}
