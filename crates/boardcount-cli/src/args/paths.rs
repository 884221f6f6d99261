//! The arguments of `paths`, which counts, lists and samples.

use std::ffi::OsString;

use boardcount_query::{Options, Value, number};
use clap::{ArgGroup, Args, ValueHint};

use super::long_run::LongRunArgs;
use super::questions::{Request, build_number_or_keyword_parser};
use super::shared::{BOARD_HELP, CommonArgs, ModulusArgs, PIECE_HELP, RecurrenceArgs};

#[derive(Args)]
#[command(group = ArgGroup::new("listing")
    .args(["list", "sample"])
    .conflicts_with_all(["by_moves", "size", "value", "verify", "work", "part", "n", "m", "recurrence"]))]
pub(crate) struct Paths {
    #[arg(help = PIECE_HELP)]
    piece: String,
    #[arg(help = BOARD_HELP, value_hint = ValueHint::FilePath)]
    board: OsString,
    /// A start, as row,col, a1 or a vertex, or 'marks' or 'any'; may be repeated [default: the board's mark]
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    from: Vec<String>,
    /// An end, or 'marks'; -1,-1 is the bottom right; may be repeated [default: anywhere]
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    to: Vec<String>,
    /// Count cycles of three or more squares, which have no start
    #[arg(long)]
    pub(crate) closed: bool,
    /// Count only those that visit every open square
    #[arg(long)]
    tour: bool,
    /// Count a path and its reverse once
    #[arg(long)]
    undirected: bool,
    /// The number of moves, or 'max' for the longest [default: sum over all lengths]
    #[arg(
        long,
        value_name = "M",
        value_parser = build_number_or_keyword_parser(&["max"]),
        allow_negative_numbers = true
    )]
    moves: Option<Value>,
    /// With --moves max, print the moves and not the count
    #[arg(long)]
    size: bool,
    /// List the count for each number of moves
    #[arg(long)]
    by_moves: bool,
    /// Print the paths themselves, a line each
    #[arg(long)]
    pub(crate) list: bool,
    /// With --list, stop after C paths [default: all]
    #[arg(long, value_name = "C", value_parser = number::parse_unsigned)]
    pub(crate) limit: Option<u64>,
    /// Draw paths uniformly at random
    #[arg(long)]
    pub(crate) sample: bool,
    /// With --sample, how many to draw [default: 1]
    #[arg(long, value_name = "C", value_parser = number::parse_unsigned)]
    pub(crate) count: Option<u64>,
    /// Makes the samples repeatable [default: a fresh seed]
    #[arg(long, value_name = "S", value_parser = number::parse_unsigned)]
    pub(crate) seed: Option<u64>,
    #[command(flatten)]
    modulus: ModulusArgs,
    #[command(flatten)]
    recurrence_args: RecurrenceArgs,
    #[command(flatten)]
    pub(crate) long_run: LongRunArgs,
    #[command(flatten)]
    common: CommonArgs,
}

impl Paths {
    /// Whether any flag of `--list` or `--sample` is given.
    pub(crate) fn is_listing(&self) -> bool {
        self.list || self.sample || self.limit.or(self.count).or(self.seed).is_some()
    }

    pub(crate) fn to_request(&self) -> Request<'_> {
        let options = Options::new()
            .with("from", self.from.clone())
            .with("to", self.to.clone())
            .with("closed", self.closed)
            .with("tour", self.tour)
            .with("undirected", self.undirected)
            .with("moves", self.moves.clone())
            .with("size", self.size)
            .with("by-moves", self.by_moves)
            .with("mod", self.modulus.value);
        let (options, boards) = (self.long_run.extend_options(options), std::slice::from_ref(&self.board));
        Request {
            verb: "paths",
            piece: &self.piece,
            boards,
            options,
            modulus: self.modulus.value,
            requests_recurrence: self.recurrence_args.recurrence,
            weights: None,
            common: &self.common,
        }
    }
}
