//! The arguments of the subcommands other than `walks`, `reach`, `place` and `paths`.

use std::ffi::OsString;

use boardcount_query::{Options, Value, number};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, ValueHint};

use super::placement::{ConstraintArgs, parse_k};
use super::shared::{BOARD_HELP, BoardArgs, Format, PIECE_HELP, PictureArgs, ResourceArgs};

#[derive(Args)]
pub(crate) struct Judge {
    pub(crate) problem: Problem,
    /// The contest's input
    #[arg(default_value = "-", value_hint = ValueHint::FilePath)]
    pub(crate) file: OsString,
    #[command(flatten)]
    pub(crate) resources: ResourceArgs,
}

#[derive(Args)]
pub(crate) struct Show {
    #[arg(help = PIECE_HELP)]
    pub(crate) piece: String,
    #[arg(help = BOARD_HELP, value_hint = ValueHint::FilePath)]
    pub(crate) board: Option<OsString>,
    /// Where the piece stands [default: the board's mark]
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true, requires = "board")]
    pub(crate) from: Option<String>,
    #[command(flatten)]
    pub(crate) picture_args: PictureArgs,
    #[command(flatten)]
    pub(crate) board_args: BoardArgs,
}

#[derive(Args)]
pub(crate) struct List {
    #[command(flatten)]
    pub(crate) placement_args: PlacementArgs,
    /// Stop after C placements [default: all]
    #[arg(long, value_name = "C", value_parser = number::parse_unsigned, help_heading = None)]
    pub(crate) limit: Option<u64>,
}

#[derive(Args)]
pub(crate) struct Sample {
    #[command(flatten)]
    pub(crate) placement_args: PlacementArgs,
    /// How many to draw
    #[arg(long, value_name = "C", value_parser = number::parse_unsigned, default_value = "1", help_heading = None)]
    pub(crate) count: u64,
    /// Makes the samples repeatable [default: a fresh seed]
    #[arg(long, value_name = "S", value_parser = number::parse_unsigned, help_heading = None)]
    pub(crate) seed: Option<u64>,
}

/// The arguments that `list` and `sample` share.
#[derive(Args)]
pub(crate) struct PlacementArgs {
    #[arg(help = PIECE_HELP)]
    pub(crate) piece: String,
    /// 9, 8x12 (rows by columns), triangle:N, hexagon:N, fen:STRING, a file, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub(crate) board: OsString,
    /// The number of pieces, or max, min, max-1, min+2 and so on
    #[arg(short, value_parser = parse_k, allow_negative_numbers = true, required_unless_present = "total")]
    k: Option<Value>,
    /// Take the placements of every k
    #[arg(long)]
    pub(crate) total: bool,
    /// The form of the answer
    #[arg(long, default_value = "text", value_parser = build_format_parser(["text", "json", "csv"]))]
    pub(crate) format: Format,
    /// Print the names of the points or vertices that hold a piece
    #[arg(long)]
    pub(crate) names: bool,
    /// Print the method and its estimated time and memory, and stop
    #[arg(long)]
    pub(crate) plan: bool,
    #[command(flatten)]
    pub(crate) picture_args: PictureArgs,
    #[command(flatten)]
    pub(crate) board_args: BoardArgs,
    #[command(flatten)]
    pub(crate) resources: ResourceArgs,
    #[command(flatten)]
    pub(crate) constraints: ConstraintArgs,
}

impl PlacementArgs {
    pub(crate) fn to_options(&self) -> Options {
        self.constraints.to_options().with("k", self.k.clone()).with("total", self.total)
    }
}

#[derive(Args)]
pub(crate) struct Formula {
    /// A leaper, as a name (king, knight), in Betza, or in a form such as leaper:A,B
    pub(crate) piece: String,
    /// The number of pieces
    #[arg(short, value_parser = number::parse_unsigned, allow_negative_numbers = true)]
    pub(crate) k: u64,
    /// The form of the answer
    #[arg(long, default_value = "text", value_parser = build_format_parser(["text", "json"]))]
    pub(crate) format: Format,
    /// Print the method and its estimated time and memory, and stop
    #[arg(long)]
    pub(crate) plan: bool,
    #[command(flatten)]
    pub(crate) resources: ResourceArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Problem {
    /// HackerRank "Fairy Chess"
    FairyChess,
    /// SW Expert Academy 1953
    Fugitive,
    /// SCOI2005, Luogu P1896
    Kings,
}

fn build_format_parser<const N: usize>(names: [&'static str; N]) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(names).try_map(|name| Format::from_str(&name, false))
}
