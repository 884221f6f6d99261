//! The reader's options, and the preprocessing that turns bytes into lines.

use std::str::FromStr;

use boardcount_piece::{Piece, Term};
use boardcount_runtime::error::{OptionReference, message, option};
use boardcount_runtime::{Error, Result};

use super::detect::ExpectedBoard;
use super::dispatch::FileParser;
use super::format::BoardFormat;
use super::legend::Legend;
use super::syntax::{SkipLog, split_lines, strip_table_formatting};
use crate::{Board, GraphOptions, Vertices};

/// Reads a board from the bytes of a file, in time and memory linear in the file's size.
///
/// ```
/// use boardcount::BoardReader;
///
/// let board = BoardReader::new().open_value(1).read(b"Trap layout\r\n1;1;0\r\n0;1;1\r\n")?;
/// assert_eq!(board.size(), Some((2, 3)));
/// assert!(board.warnings()[0].contains("title"));
/// # Ok::<(), boardcount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct BoardReader {
    format: Option<BoardFormat>,
    open_value: Option<u8>,
    skip_line_count: Option<u64>,
    #[doc(hidden)]
    pub options: GraphOptions,
    expected_board: ExpectedBoard,
}

impl BoardReader {
    /// The maximum size of a board file: 2 GiB.
    pub const MOST_BYTES: u64 = 1 << 31;

    /// Creates a reader that detects the format from the content.
    pub fn new() -> Self {
        Self::default()
    }

    /// Expects pipes for the piece `pipes`, and a graph for the piece `graph`. For `disk:R`, bare pairs are points.
    pub fn for_piece(self, piece: &Piece) -> Self {
        let expected_board = match piece.moves[..] {
            [Term::Pipes] => ExpectedBoard::Pipes,
            [Term::Graph] => ExpectedBoard::Graph,
            [Term::Disk(_)] => ExpectedBoard::SquaresOrPoints,
            _ => ExpectedBoard::Squares,
        };
        Self { expected_board, ..self }
    }

    /// Reads the file as `format`, without detection. `None` restores detection.
    pub fn format(self, format: impl Into<Option<BoardFormat>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Sets which `value`, 0 or 1, marks an open square in a matrix. Tools disagree, so there is no default.
    pub fn open_value(self, value: impl Into<Option<u8>>) -> Self {
        Self { open_value: value.into(), ..self }
    }

    /// Skips exactly `count` lines. No later line is then treated as a title or a size line.
    pub fn skip_lines(self, count: impl Into<Option<u64>>) -> Self {
        Self { skip_line_count: count.into(), ..self }
    }

    /// Reads a graph's links as arcs. A file that states a direction, as arrows do, is directed without this.
    pub fn directed(self, is_directed: bool) -> Self {
        Self { options: GraphOptions { is_directed, ..self.options }, ..self }
    }

    /// Converts each arc of a graph to an edge. An asymmetric matrix needs this or [`Self::directed`].
    pub fn symmetrize(self, is_symmetrized: bool) -> Self {
        Self { options: GraphOptions { is_symmetrized, ..self.options }, ..self }
    }

    /// Sets the vertex set of an edge list. Without this, a question is rejected if gaps in the numbering could affect
    /// it.
    pub fn vertices(self, vertices: impl Into<Option<Vertices>>) -> Self {
        Self { options: GraphOptions { vertices: vertices.into(), ..self.options }, ..self }
    }

    /// Reads the weights of the points or vertices, for `Place::weighted`: the `n` lines in DIMACS, each vertex's first
    /// weight in METIS, or a column named `weight`. It is an error if the file has none. To ignore them, see
    /// [`Board::unweighted`].
    pub fn weighted(self, is_weighted: bool) -> Self {
        Self { options: GraphOptions { is_weighted, ..self.options }, ..self }
    }

    /// Reads a board from `bytes`. Skipped lines are listed in its [`Board::warnings`].
    pub fn read(&self, bytes: &[u8]) -> Result<Board> {
        self.read_with(&Legend::new(), bytes)
    }

    /// Reads a board whose characters are defined by `legend`. Fails if `legend` is not empty and the format has no
    /// cell characters.
    pub fn read_with(&self, legend: &Legend, bytes: &[u8]) -> Result<Board> {
        self.read_with_formatter(legend, bytes, OptionReference::to_string)
    }

    /// Like [`Self::read_with`], but `format_option` formats the options that a warning refers to.
    #[doc(hidden)]
    pub fn read_with_formatter(
        &self,
        legend: &Legend,
        bytes: &[u8],
        format_option: fn(&OptionReference) -> String,
    ) -> Result<Board> {
        if bytes.len() as u64 > Self::MOST_BYTES {
            return Err(Error::too_large("a board file is at most 2 GiB"));
        }
        let (validated_legend, text) = (legend.to_validated(self.open_value)?, crate::text::decode_text(bytes));
        let may_be_pipes =
            self.format.map_or(self.expected_board == ExpectedBoard::Pipes, |format| format == BoardFormat::PipeArt);
        let text = if may_be_pipes || validated_legend.defines_any("|") { text } else { strip_table_formatting(text)? };
        let mut lines = split_lines(&text)?;
        if !validated_legend.defines_any("`") {
            lines.iter_mut().filter(|line| line.is_fence_or_sep_line()).for_each(|line| line.text = "");
        }
        let skip_count = self.skip_line_count.map_or(0, |count| count.min(lines.len() as u64) as usize);
        let lines = &lines[skip_count..];
        if lines.iter().all(|line| line.is_blank() && !validated_legend.defines_any(line.text)) {
            return Err(Error::invalid(match skip_count {
                0 => message!["the board's text is empty; for a board with no squares, write 0x0"],
                _ => message!["no board is left after ", option("skip-lines"), "; skip fewer lines"],
            }));
        }
        let skip_log = SkipLog::new(self.skip_line_count.is_some());
        let mut parser = FileParser { lines, legend, validated_legend, options: self.options, skip_log };
        let board = match self.format {
            Some(format) => parser.read_declared_format(format),
            None => parser.read_detected_format(self.expected_board),
        }?;
        self.options.check_applicable(&board)?;
        Ok(Board { warnings: parser.skip_log.format_messages(format_option).collect(), ..board })
    }
}

impl FromStr for Board {
    type Err = Error;

    /// Parses the text of a board file with the defaults of [`BoardReader::new`].
    fn from_str(text: &str) -> Result<Self> {
        BoardReader::new().read(text.as_bytes())
    }
}
