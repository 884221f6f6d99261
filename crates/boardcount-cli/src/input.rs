//! Converts the PIECE and BOARD arguments into the library's values.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::sync::OnceLock;

use boardcount::{Board, BoardReader, Piece};
use boardcount_query::{self as query, BoardFamily, BoardSource, TermIndex, Variable};

use crate::args::{BoardArgs, WeightArgs};
use crate::board_spec::{self, BoardSpec};
use crate::exit::ExitStatus;
use crate::failure::{CliResult, Failure};
use crate::terminal;

pub(crate) fn parse_piece(text: &str) -> CliResult<Piece> {
    let is_board_size = text.split('x').all(|side| side.parse::<u64>().is_ok());
    if is_board_size {
        return Err(Failure::bad_input(format!("'{text}' is a board size, not a piece; give the piece first")));
    }
    Ok(text.parse()?)
}

/// The name of a file argument in messages.
pub(crate) fn get_display_name(argument: &OsStr) -> String {
    if argument == "-" { "standard input".into() } else { argument.to_string_lossy().into_owned() }
}

pub(crate) fn open_input(argument: &OsStr) -> CliResult<Box<dyn Read + Send>> {
    if argument == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(argument).map_err(|error| build_read_error(argument, &error))?))
}

fn build_read_error(argument: &OsStr, error: &io::Error) -> Failure {
    Failure::new(ExitStatus::SystemError, format_args!("cannot read {}: {error}", get_display_name(argument)))
}

/// Loads the board of a question that has no variables.
pub(crate) fn load_board(
    argument: &OsStr,
    piece: &Piece,
    board_args: &BoardArgs,
    weights: Option<&WeightArgs>,
) -> CliResult<Board> {
    BoardInput::new(argument, &[], board_args, weights)?.build_board(TermIndex::default(), piece)
}

/// A BOARD argument with its options and the contents of its files. It builds the board of each term.
pub(crate) struct BoardInput {
    /// The name of the board in messages.
    name: String,
    spec: BoardSpec,
    /// Empty unless the board is a file.
    file_contents: Vec<u8>,
    options: query::BoardOptions,
}

impl BoardInput {
    /// `variables` are those for which the command line gives a range.
    pub(crate) fn new(
        argument: &OsStr,
        variables: &[Variable],
        board_args: &BoardArgs,
        weights: Option<&WeightArgs>,
    ) -> CliResult<Self> {
        let spec = BoardSpec::parse(argument, variables)?;
        let file_contents = if let BoardSpec::File = spec {
            read_file(argument, board_spec::get_open_error_hint(argument))?
        } else {
            Vec::new()
        };
        let weight_file = weights.and_then(|weights| weights.file.as_deref());
        if [Some(argument), board_args.walls.as_deref(), weight_file]
            .iter()
            .flatten()
            .filter(|&&file| file == "-")
            .count()
            > 1
        {
            return Err(Failure::bad_input(
                "standard input can supply only one of the board, --walls and --weights; give - once",
            ));
        }
        let is_weighted = weights.is_some_and(|weights| weights.are_in_the_board);
        let mut options = query::BoardOptions::new(board_args.to_options().with("weighted", is_weighted))?;
        if let Some(path) = &board_args.walls {
            static WALLS: CachedFile = OnceLock::new();
            options = options.with_wall_file(
                &get_display_name(path),
                read_cached(&WALLS, path, "--walls takes a file, and --wall a square")?,
            );
        }
        if let Some(path) = weight_file {
            static WEIGHTS: CachedFile = OnceLock::new();
            options = options
                .with_weight_file(&get_display_name(path), read_cached(&WEIGHTS, path, "--weights takes a file")?);
        }
        Ok(Self { name: get_display_name(argument), spec, file_contents, options })
    }

    pub(crate) fn uses_variable(&self, variable: Variable) -> bool {
        self.spec.uses_variable(variable) || self.options.uses_variable(variable)
    }

    pub(crate) fn build_board(&self, index: TermIndex, piece: &Piece) -> CliResult<Board> {
        let source = match &self.spec {
            BoardSpec::Size([rows, cols]) => BoardSource::Size(rows.evaluate_side(index)?, cols.evaluate_side(index)?),
            BoardSpec::Shape(constructor, side) => constructor(side.evaluate_side(index)?),
            BoardSpec::Plane => BoardSource::Plane,
            BoardSpec::Fen(position) => BoardSource::Fen(position),
            BoardSpec::File => BoardSource::File(&self.file_contents),
        };
        let board = self.options.build_board_at(index, source, &self.name, piece)?;
        board.warnings().iter().for_each(|warning| terminal::print_diagnostic_once("note", warning));
        Ok(board)
    }

    /// The boards of a sequence. `fixed_board` is the board of all its terms, if that does not depend on n.
    pub(crate) fn to_board_family<'a>(&'a self, fixed_board: Option<&'a Board>) -> BoardFamily<'a> {
        match (fixed_board, &self.spec) {
            (Some(board), _) => BoardFamily::Fixed(board),
            (None, BoardSpec::Size(sides)) => BoardFamily::Rectangles(sides, &self.options),
            (None, _) => BoardFamily::Varying,
        }
    }
}

/// A file of walls or weights that all boards share. It may be a stream, so it is read only once.
type CachedFile = OnceLock<CliResult<Vec<u8>>>;

fn read_cached(cache: &'static CachedFile, argument: &OsStr, hint: &str) -> CliResult<&'static [u8]> {
    cache.get_or_init(|| read_file(argument, hint)).as_deref().map_err(Failure::clone)
}

/// `hint` is appended to the error if the file cannot be opened.
fn read_file(argument: &OsStr, hint: &str) -> CliResult<Vec<u8>> {
    let file_size_bytes = std::fs::metadata(argument).map_or(0, |metadata| metadata.len());
    if file_size_bytes > BoardReader::MOST_BYTES {
        return Err(Failure::new(ExitStatus::TooLarge, "a board file is at most 2 GiB")
            .with_location(get_display_name(argument)));
    }
    let reader = open_input(argument)
        .map_err(|failure| Failure::new(failure.status, format_args!("{}; {hint}", failure.message)))?;
    let mut contents = Vec::with_capacity(file_size_bytes as usize + 1);
    reader
        .take(BoardReader::MOST_BYTES + 1)
        .read_to_end(&mut contents)
        .map_err(|error| build_read_error(argument, &error))?;
    Ok(contents)
}
