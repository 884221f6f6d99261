//! Prints answers and plans in the chosen format.

use boardcount::{Plan, Recurrence};
use boardcount_query::{Answer, TermIndex};

use super::labels::Labels;
use super::names::NameFormat;
use super::oeis::OeisWriter;
use super::stdout::write_stdout;
use super::{csv, json, text};
use crate::args::Format;
use crate::failure::{CliResult, Failure};

/// The result of a successful request.
pub(crate) enum Response {
    Answer(Answer, Option<NameFormat>),
    Plan(Plan),
    Recurrence(Recurrence),
}

pub(crate) struct Printer<'a> {
    pub(super) format: Format,
    piece_name: &'a str,
    modulus: Option<u64>,
    has_several_boards: bool,
    /// Whether the CSV header is still to be written.
    needs_header: bool,
    oeis_writer: OeisWriter,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(
        format: Format,
        piece_name: &'a str,
        modulus: Option<u64>,
        has_several_boards: bool,
        first_n: Option<u64>,
    ) -> Self {
        Self {
            format,
            piece_name,
            modulus,
            has_several_boards,
            needs_header: true,
            oeis_writer: OeisWriter::new(first_n.unwrap_or(0), modulus),
        }
    }

    pub(super) fn build_labels(&self, board_name: &'a str, index: TermIndex) -> Labels<'a> {
        Labels {
            piece_name: self.piece_name,
            board_name,
            has_several_boards: self.has_several_boards,
            index,
            modulus: self.modulus,
            name_format: None,
        }
    }

    pub(crate) fn print_response(&mut self, board_name: &str, index: TermIndex, response: &Response) -> CliResult<()> {
        let name_format = if let Response::Answer(_, name_format) = response { name_format.as_ref() } else { None };
        let labels = Labels { name_format, ..self.build_labels(board_name, index) };
        write_stdout(|out| match (response, self.format) {
            (Response::Plan(plan), Format::Json) => {
                json::write_record(out, labels, |out| write!(out, r#","plan":{}"#, json::plan_to_json(plan)))
            }
            (Response::Plan(plan), _) => text::write_labelled_lines(out, labels, plan),
            (Response::Recurrence(recurrence), Format::Json) => {
                json::write_record(out, labels, |out| json::write_recurrence(out, recurrence))
            }
            (Response::Recurrence(recurrence), _) => text::write_labelled_lines(out, labels, recurrence),
            (Response::Answer(answer, _), Format::Text) => text::write_answer(out, labels, answer),
            (Response::Answer(answer, _), Format::Json) => {
                json::write_record(out, labels, |out| json::write_answer(out, answer, labels.vertex_names()))
            }
            (Response::Answer(answer, _), Format::Csv) => csv::write_answer(out, labels, self.needs_header, answer),
            (Response::Answer(answer, _), Format::Bfile) => self.oeis_writer.write_bfile(out, answer),
            (Response::Answer(answer, _), Format::Data) => self.oeis_writer.write_data(out, answer),
        })?;
        self.needs_header = false;
        self.oeis_writer.print_pending_warning();
        Ok(())
    }

    /// Writes the newline of an unterminated line of `--format data`.
    pub(crate) fn end_line(&mut self) -> CliResult<()> {
        if self.oeis_writer.take_unterminated_line() {
            write_stdout(|out| writeln!(out))?;
            self.oeis_writer.print_pending_warning();
        }
        Ok(())
    }

    /// With several boards, JSON output has a record for each one that failed.
    pub(crate) fn print_failure(&self, board_name: &str, index: TermIndex, failure: &Failure) -> CliResult<()> {
        if self.format != Format::Json || !self.has_several_boards {
            return Ok(());
        }
        write_stdout(|out| {
            json::write_record(out, self.build_labels(board_name, index), |out| {
                json::write_error(out, &failure.message)
            })
        })
    }
}
