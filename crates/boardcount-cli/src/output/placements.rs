//! Writes each placement as a grid or names, as a JSON object, or as a CSV row per piece.

use std::io::{self, Write};

use boardcount::{Board, Square};
use boardcount_query::{self as query, CountKey};

use super::labels::Labels;
use super::names::{NameFormat, escape_control_characters};
use super::printer::Printer;
use super::{csv, json};
use crate::args::Format;

pub(crate) struct PlacementWriter<'a> {
    format: Format,
    labels: Labels<'a>,
    seed: Option<u64>,
    board: &'a Board,
    /// The text of the board with no pieces.
    empty_grid: Vec<u8>,
    /// The length of each line of `empty_grid`, including its newline.
    bytes_per_line: usize,
    written_placement_count: u64,
    includes_all_sizes: bool,
}

impl<'a> PlacementWriter<'a> {
    pub(crate) fn new(
        printer: &'a Printer,
        board_name: &'a str,
        board: &'a Board,
        name_format: Option<&'a NameFormat>,
        seed: Option<u64>,
    ) -> Self {
        let open_square_map = query::build_map(board, |_| ());
        let render_row =
            |row: &[Option<()>]| row.iter().map(|cell| cell.map_or(b'#', |()| b'.')).chain(*b"\n").collect::<Vec<_>>();
        let (empty_grid, bytes_per_line) = (
            open_square_map.rows().flat_map(render_row).collect(),
            open_square_map.rows().next().map_or(0, <[_]>::len) + 1,
        );
        let labels = Labels { name_format, ..printer.build_labels(board_name, Default::default()) };
        Self {
            format: printer.format,
            labels,
            seed,
            board,
            empty_grid,
            bytes_per_line,
            written_placement_count: 0,
            includes_all_sizes: false,
        }
    }

    /// If `includes_all_sizes`, the empty placement also gets a CSV row, so that it is visible in the output.
    pub(crate) fn with_all_sizes(self, includes_all_sizes: bool) -> Self {
        Self { includes_all_sizes, ..self }
    }

    pub(crate) fn write_placement(&mut self, out: &mut Vec<u8>, squares: &[Square]) {
        self.written_placement_count += 1;
        match self.format {
            Format::Json => self.write_json(out, squares),
            Format::Csv => self.write_csv(out, squares),
            Format::Text | Format::Bfile | Format::Data => self.write_text(out, squares),
        }
        .expect("writing to a Vec cannot fail");
    }

    fn write_text(&self, out: &mut Vec<u8>, squares: &[Square]) -> io::Result<()> {
        out.extend((self.written_placement_count > 1).then_some(b'\n'));
        if let Some(names) = self.labels.names_replacing_grid() {
            return squares
                .iter()
                .try_for_each(|&square| writeln!(out, "{}", escape_control_characters(&names.get(square))));
        }
        let grid_start_index = out.len();
        out.write_all(&self.empty_grid)?;
        squares.iter().for_each(|square| {
            out[grid_start_index + square.row as usize * self.bytes_per_line + square.col as usize] = b'o'
        });
        Ok(())
    }

    fn write_json(&self, out: &mut Vec<u8>, squares: &[Square]) -> io::Result<()> {
        json::write_record(out, self.labels, |out| {
            self.seed.map_or(Ok(()), |seed| write!(out, r#","seed":{seed}"#))?;
            write!(out, ",")?;
            json::write_size_field(
                out,
                CountKey::from_board(self.board),
                Some(&query::compute_placement_size(squares, self.board)),
            )?;
            write!(out, r#","placement":"#)?;
            json::write_squares(out, squares)?;
            let Some(names) = self.labels.vertex_names() else { return Ok(()) };
            write!(out, r#","names":"#)?;
            json::write_strings(out, squares.iter().map(|&square| names.get(square)))
        })
    }

    fn write_csv(&self, out: &mut Vec<u8>, squares: &[Square]) -> io::Result<()> {
        let names = self.labels.names_replacing_grid();
        csv::write_numbered_squares(out, "placement", self.written_placement_count, squares, names)?;
        if squares.is_empty() && self.includes_all_sizes {
            writeln!(out, "{}{}", self.written_placement_count, if names.is_some() { "," } else { ",," })?;
        }
        Ok(())
    }
}
