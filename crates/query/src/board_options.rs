//! Builds a board from a front end's input and options.

use boardcount_board::{Board, BoardFormat, BoardReader, Legend, RepeatedEdges, Square, Wrap};
use boardcount_piece::Piece;
use boardcount_runtime::error::{OptionReference, message, option};
use boardcount_runtime::{Error, Result};

use super::graph_input::GraphInput;
use super::options::{Options, check_exclusive};
use super::square_resolver::{SquareResolver, any_square_uses};
use super::term_index::{TermIndex, Variable};

/// The input from which a board is built.
#[derive(Clone, Copy, Debug)]
pub enum BoardSource<'a> {
    /// Rows and columns.
    Size(u64, u64),
    /// The side of a triangle.
    Triangle(u64),
    /// The side of a hexagon.
    Hexagon(u64),
    /// The unbounded plane.
    Plane,
    /// A chess position in FEN, regardless of the option `board-format`.
    Fen(&'a str),
    /// The bytes of a file.
    File(&'a [u8]),
    /// Rows and columns, and a byte for each square, row by row: 0 is blocked.
    Mask(u64, u64, &'a [u8]),
    /// A graph that is supplied in memory.
    Graph(&'a GraphInput),
}

/// The options that control how a board is built.
#[derive(Clone, Debug)]
pub struct BoardOptions {
    reader: BoardReader,
    legend: Legend,
    has_skip_lines_option: bool,
    repeated_edges: Option<RepeatedEdges>,
    /// The unparsed values of the option `wall`.
    wall_texts: Vec<String>,
    wall_file: Option<AuxiliaryFile>,
    is_unweighted: bool,
    weight_file: Option<AuxiliaryFile>,
    wrap: Wrap,
    /// Whether riders and lame leapers may pass over blocked squares.
    has_holes: bool,
    format_option: fn(&OptionReference) -> String,
}

/// A file of walls or weights.
#[derive(Clone, Debug)]
struct AuxiliaryFile {
    name: String,
    bytes: Vec<u8>,
}

impl BoardOptions {
    /// Consumes the options `board-format`, `skip-lines`, `directed`, `symmetrize`, `vertices`, `repeated-edges`,
    /// `weighted`, `unweighted`, `wall`, `cylinder`, `torus`, `holes` and those of the legend, and rejects any other.
    pub fn new(mut options: Options) -> Result<Self> {
        let format = options.take_text("board-format")?.map(|name| name.parse::<BoardFormat>()).transpose()?;
        let skipped_line_count = options.take_number("skip-lines")?;
        let reader = BoardReader::new()
            .format(format)
            .skip_lines(skipped_line_count)
            .directed(options.take_switch("directed")?)
            .symmetrize(options.take_switch("symmetrize")?)
            .vertices(options.take_parsed("vertices")?)
            .weighted(options.take_switch("weighted")?);
        let (repeated_edges, is_unweighted) =
            (options.take_parsed("repeated-edges")?, options.take_switch("unweighted")?);
        let legend = Legend::new()
            .open(&options.take_characters("open")?.unwrap_or_default())
            .blocked(&options.take_characters("blocked")?.unwrap_or_default())
            .start_char(options.take_character("start-char")?)
            .goal_char(options.take_character("goal-char")?)
            .pipes(options.take_text("pipes")?.as_deref());
        let wrap = match (options.take_switch("torus")?, options.take_switch("cylinder")?) {
            (true, _) => Wrap::Torus,
            (_, true) => Wrap::Cylinder,
            _ => Wrap::Flat,
        };
        let (has_holes, wall_texts) = (options.take_switch("holes")?, options.take_texts("wall")?);
        options.check_all_taken()?;
        let has_skip_lines_option = skipped_line_count.is_some();
        let format_option = OptionReference::to_string;
        Ok(Self {
            reader,
            legend,
            has_skip_lines_option,
            repeated_edges,
            wall_texts,
            wall_file: None,
            is_unweighted,
            weight_file: None,
            wrap,
            has_holes,
            format_option,
        })
    }

    /// Also blocks the squares that a file lists.
    #[must_use]
    pub fn with_wall_file(self, file_name: &str, bytes: &[u8]) -> Self {
        Self { wall_file: Some(AuxiliaryFile { name: file_name.into(), bytes: bytes.into() }), ..self }
    }

    /// Gives the board the weights that a file holds.
    #[must_use]
    pub fn with_weight_file(self, file_name: &str, bytes: &[u8]) -> Self {
        Self { weight_file: Some(AuxiliaryFile { name: file_name.into(), bytes: bytes.into() }), ..self }
    }

    /// Sets the function that formats the options that a warning references.
    #[must_use]
    pub fn with_option_formatter(self, format_option: fn(&OptionReference) -> String) -> Self {
        Self { format_option, ..self }
    }

    /// Builds the board for `piece`. Its errors and warnings are prefixed with `board_name`, unless that is empty.
    pub fn build_board(&self, source: BoardSource, board_name: &str, piece: &Piece) -> Result<Board> {
        self.build_board_at(TermIndex::default(), source, board_name, piece)
    }

    /// Whether any wall uses `variable`.
    pub fn uses_variable(&self, variable: Variable) -> bool {
        any_square_uses(&self.wall_texts, variable)
    }

    /// For a strip: returns the board without its walls, and the unparsed walls.
    pub(super) fn build_board_without_walls(&self, source: BoardSource, piece: &Piece) -> Result<(Board, &[String])> {
        if self.wall_file.is_some() || self.weight_file.is_some() {
            let cause = "a file of walls or weights needs a board of fixed size; on a strip, give walls with ";
            return Err(Error::invalid(message![cause, option("wall")]));
        }
        Ok((self.build_base_board(source, piece)?.with_holes(self.has_holes).with_wrap(self.wrap)?, &self.wall_texts))
    }

    /// Like [`Self::build_board`], for the term `index` of a sequence.
    pub fn build_board_at(
        &self,
        index: TermIndex,
        source: BoardSource,
        board_name: &str,
        piece: &Piece,
    ) -> Result<Board> {
        let (is_weighted, has_weight_file) = (self.reader.options.is_weighted, self.weight_file.is_some());
        check_exclusive("weighted", "weights", is_weighted && has_weight_file)?;
        check_exclusive("unweighted", "weights", self.is_unweighted && has_weight_file)?;
        check_exclusive("unweighted", "weighted", self.is_unweighted && is_weighted)?;
        let mut board = self.build_base_board(source, piece).and_then(|board| self.apply_walls(board, index));
        if !board_name.is_empty() {
            board = board
                .map(|board| board.with_warning_prefix(board_name))
                .map_err(|error| error.with_location(board_name));
        }
        if let Some(AuxiliaryFile { name, bytes }) = &self.weight_file {
            board = board?.with_weight_file(bytes).map_err(|error| error.with_location(name.as_str()));
        }
        board?.with_holes(self.has_holes).with_wrap(self.wrap)
    }

    /// Builds the board without the extra walls, the weight file, the holes and the wrap.
    fn build_base_board(&self, source: BoardSource, piece: &Piece) -> Result<Board> {
        let reader = self.reader.for_piece(piece);
        if !matches!(source, BoardSource::File(_)) {
            self.legend.check_empty("a board that is not text")?;
            if self.has_skip_lines_option {
                return Err(Error::invalid(message![option("skip-lines"), " applies only to a board file"]));
            }
        }
        let board = match source {
            BoardSource::Size(rows, cols) => Board::plain(rows, cols),
            BoardSource::Triangle(side) => Board::triangle(side),
            BoardSource::Hexagon(side) => Board::hexagon(side),
            BoardSource::Plane => Ok(Board::plane()),
            BoardSource::Fen(position) => reader.format(BoardFormat::Fen).read(position.as_bytes()),
            BoardSource::File(bytes) => reader.read_with_formatter(&self.legend, bytes, self.format_option),
            BoardSource::Mask(rows, cols, mask) => Board::from_mask(rows, cols, mask.iter().map(|&byte| byte != 0)),
            BoardSource::Graph(graph) => graph.to_draft().and_then(|draft| draft.into_board(reader.options)),
        }?;
        reader.options.check_applicable(&board)?;
        let board = if self.is_unweighted { board.unweighted() } else { board };
        match self.repeated_edges {
            Some(policy) => board.with_repeated_edges(policy),
            None => Ok(board),
        }
    }

    fn apply_walls(&self, board: Board, index: TermIndex) -> Result<Board> {
        if self.wall_texts.is_empty() && self.wall_file.is_none() {
            return Ok(board);
        }
        let board = board.with_walls(Vec::<Square>::new())?;
        let squares = SquareResolver::new(&board, index).resolve_squares("wall", &self.wall_texts)?;
        let board = board.with_walls(squares)?;
        match &self.wall_file {
            Some(AuxiliaryFile { name, bytes }) => {
                board.with_wall_file(bytes).map_err(|error| error.with_location(name.as_str()))
            }
            None => Ok(board),
        }
    }
}
