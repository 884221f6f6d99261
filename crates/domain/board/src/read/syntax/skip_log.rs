//! Records the lines that a reader skipped. They become the board's warnings.

use boardcount_runtime::error::{Message, OptionReference, message, option};
use boardcount_runtime::{Error, Result};

use super::lines::Line;

#[derive(Clone, Default)]
pub(crate) struct SkipLog {
    messages: Vec<Message>,
    /// Whether the user gave the number of lines to skip. If so, no remaining line is a title or a size line.
    pub(crate) has_skip_lines_option: bool,
}

impl SkipLog {
    pub(crate) fn new(has_skip_lines_option: bool) -> Self {
        Self { messages: Vec::new(), has_skip_lines_option }
    }

    /// Records that `lines` were skipped. No interpretation of them may affect the board. `reason` follows the words
    /// "was skipped".
    pub(crate) fn record_skipped(&mut self, lines: &[Line], reason: impl Into<Message>) {
        const MAX_QUOTED_LINES: usize = 10;
        let (reason, (quoted_lines, other_lines)) = (reason.into(), lines.split_at(lines.len().min(MAX_QUOTED_LINES)));
        let describe_line = |line: &Line| {
            message![format!("line {} was skipped ", line.number), reason.clone(), ": ", line.to_quoted()]
        };
        self.messages.extend(quoted_lines.iter().map(describe_line));
        self.messages.extend(
            other_lines
                .last()
                .map(|last_line| format!("more lines were skipped, up to line {}", last_line.number).into()),
        );
    }

    /// Records `titles` as skipped. Fails if there are any and `has_skip_lines_option`.
    pub(crate) fn skip_titles(&mut self, titles: &[Line]) -> Result<()> {
        if let Some(&line) = titles.last().filter(|_| self.has_skip_lines_option) {
            return Err(add_skip_lines_advice(
                line.build_error(format!("{} is not part of the board", line.to_quoted())),
                line,
            ));
        }
        self.record_skipped(titles, "as a title");
        Ok(())
    }

    /// Formats the warnings. `format_option` formats the options that they refer to.
    pub(crate) fn format_messages(
        &self,
        format_option: fn(&OptionReference) -> String,
    ) -> impl Iterator<Item = String> {
        self.messages.iter().map(move |message| message.format_with(format_option))
    }
}

/// Returns the option that skips `line` and all lines above it.
pub(crate) fn build_skip_through_option(line: Line) -> Message {
    option("skip-lines").with_count(line.number as u64).into()
}

/// Returns the option that makes `line` the first line of the data.
pub(crate) fn build_start_at_option(line: Line) -> Message {
    option("skip-lines").with_count(line.number as u64 - 1).into()
}

pub(crate) fn add_skip_lines_advice(error: Error, line: Line) -> Error {
    error.with_advice(message![
        format!("if line {} is a title or a size line, give ", line.number),
        build_skip_through_option(line)
    ])
}

/// Builds the error for a first `line` that may be data, described by `data_noun`, or else `other_noun`.
pub(crate) fn build_first_line_error(line: Line, data_noun: &str, other_noun: &str) -> Error {
    let error = line.build_error(format!("{} may be {data_noun} or {other_noun}", line.to_quoted()));
    error.with_advice(message![
        "give ",
        build_skip_through_option(line),
        " to skip it, or ",
        build_start_at_option(line),
        format!(" if it is {data_noun}")
    ])
}
