//! The options that several subcommands share.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use boardcount::BoardFormat;
use boardcount_query::{self as query, Options, number};
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, ValueHint};

pub(super) const PIECE_HELP: &str = "A name (king, knight), Betza (fmWfcF), leaper:A,B, rider:A,B, step:DR,DC, \
                                diamond:S, square:S, disk:R, pipes or graph; + joins pieces";
pub(super) const BOARD_HELP: &str =
    "9, 8x12 (rows by columns), triangle:N, hexagon:N, plane, fen:STRING, a file, or - for standard input";

#[derive(Args)]
pub(crate) struct ModulusArgs {
    /// Reduce the counts by P, from 1 to 2^63-1
    #[arg(long = "mod", value_name = "P", value_parser = parse_modulus, allow_negative_numbers = true)]
    pub(crate) value: Option<u64>,
}

#[derive(Args)]
pub(crate) struct RecurrenceArgs {
    /// In place of -n, print the least linear recurrence in n, its first terms and its generating function
    #[arg(long, conflicts_with_all = ["n", "picture"])]
    pub(super) recurrence: bool,
}

#[derive(Args)]
pub(crate) struct PictureArgs {
    /// Also draw the answer, into FILE.svg or FILE.png
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(validate_picture_path))]
    pub(crate) picture: Option<PathBuf>,
}

/// The flags that `walks`, `reach`, `place` and `paths` share.
#[derive(Args)]
pub(crate) struct CommonArgs {
    /// Ask for each n from A to B, or without end for A..; sides, -k, --moves and coordinates may be 2n+1 or n^2
    #[arg(short, value_name = "A..B", value_parser = query::parse_range, allow_hyphen_values = true)]
    #[arg(conflicts_with = "picture")]
    pub(crate) n: Option<RangeInclusive<u64>>,
    /// Make a table, with a row for each m from A to B, as for the board mxn
    #[arg(short, value_name = "A..B", value_parser = query::parse_range, allow_hyphen_values = true)]
    #[arg(conflicts_with = "picture")]
    pub(crate) m: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    pub(crate) picture_args: PictureArgs,
    /// The form of the answer
    #[arg(long, default_value = "text")]
    pub(crate) format: Format,
    /// Print a map of points or vertices as a line for each, with its name
    #[arg(long)]
    pub(crate) names: bool,
    /// Print the method and its estimated time and memory, and stop
    #[arg(long)]
    pub(crate) plan: bool,
    #[command(flatten)]
    pub(crate) board_args: BoardArgs,
    #[command(flatten)]
    pub(crate) resources: ResourceArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Board options")]
pub(crate) struct BoardArgs {
    /// Join the left and right edges
    #[arg(long, conflicts_with = "torus")]
    cylinder: bool,
    /// Join both pairs of edges
    #[arg(long)]
    torus: bool,
    /// Let riders and lame leapers pass over blocked squares
    #[arg(long)]
    holes: bool,
    /// Read a graph's links as one-way arcs [default: if the file says so]
    #[arg(long)]
    directed: bool,
    /// Make each arc of a graph an edge
    #[arg(long)]
    symmetrize: bool,
    /// The vertices of an edge list: the numbers A..B, or 'named' for just those in its edges
    #[arg(long, value_name = "A..B|named", allow_hyphen_values = true)]
    vertices: Option<String>,
    /// Whether a repeated edge, or a matrix entry above 1, is several moves of a walk or one
    #[arg(long, value_name = "HOW", ignore_case = true, value_parser = ["keep", "merge"])]
    repeated_edges: Option<String>,
    /// Ignore the weights that the file gives its points, vertices or edges
    #[arg(long)]
    unweighted: bool,
    /// Also block this square; may be repeated
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    wall: Vec<String>,
    /// Also block the squares in this file, a row,col on each line
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) walls: Option<OsString>,
    /// These characters are open squares; a 0/1 matrix needs --open 1 or --open 0
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    open: Option<String>,
    /// These characters are blocked squares
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    blocked: Option<String>,
    /// This character is an open square, and the default --from
    #[arg(long, value_name = "C")]
    start_char: Option<String>,
    /// This character is an open square, and the default --to
    #[arg(long, value_name = "C")]
    goal_char: Option<String>,
    /// The sides that each pipe digit opens to, as in 1=EW,2=NS; other digits are no pipe
    #[arg(long, value_name = "LIST")]
    pipes: Option<String>,
    /// Skip exactly N lines of the file, and take no other for a title or a size line
    #[arg(long, value_name = "N", value_parser = number::parse_unsigned, allow_negative_numbers = true)]
    skip_lines: Option<u64>,
    /// The file's format [default: by its content]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(BoardFormat::names()))]
    board_format: Option<String>,
}

impl BoardArgs {
    pub(crate) fn to_options(&self) -> Options {
        Options::new()
            .with("cylinder", self.cylinder)
            .with("torus", self.torus)
            .with("holes", self.holes)
            .with("directed", self.directed)
            .with("symmetrize", self.symmetrize)
            .with("vertices", self.vertices.as_deref())
            .with("repeated-edges", self.repeated_edges.as_deref())
            .with("unweighted", self.unweighted)
            .with("wall", self.wall.clone())
            .with("open", self.open.as_deref())
            .with("blocked", self.blocked.as_deref())
            .with("start-char", self.start_char.as_deref())
            .with("goal-char", self.goal_char.as_deref())
            .with("pipes", self.pipes.as_deref())
            .with("skip-lines", self.skip_lines)
            .with("board-format", self.board_format.as_deref())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Run options")]
pub(crate) struct ResourceArgs {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = number::parse_positive)]
    threads: Option<u64>,
    /// The most memory to use, such as 8G [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = number::parse_byte_size)]
    memory: Option<u64>,
    /// Show no progress
    #[arg(long, short)]
    pub(crate) quiet: bool,
}

impl ResourceArgs {
    pub(crate) fn to_options(&self) -> Options {
        Options::new().with("threads", self.threads).with("memory", self.memory)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// Plain lines
    Text,
    /// An object on each line
    Json,
    /// A header and rows
    Csv,
    /// An OEIS b-file; needs -n
    Bfile,
    /// The terms on one line, as the DATA of an OEIS entry; needs -n
    Data,
}

impl Format {
    /// Whether the format holds only the terms of one sequence.
    pub(crate) fn is_oeis(self) -> bool {
        matches!(self, Self::Bfile | Self::Data)
    }

    /// A progress bar would overwrite the unfinished line of `Data`.
    pub(crate) fn allows_progress_bar(self) -> bool {
        self != Self::Data
    }
}

fn parse_modulus(text: &str) -> Result<u64, String> {
    let valid_modulus = number::parse(text).ok().filter(|modulus| (1..1 << 63).contains(modulus));
    valid_modulus.ok_or("expected an integer from 1 to 2^63-1, such as 1e9+7".into())
}

/// Checks the extension during parsing, so that an invalid one fails before the count starts.
fn validate_picture_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_supported = path.extension().is_some_and(|extension| {
        ["svg", "png"].iter().any(|supported_extension| extension.eq_ignore_ascii_case(supported_extension))
    });
    if is_supported { Ok(path) } else { Err("expected a file name that ends in .svg or .png") }
}
