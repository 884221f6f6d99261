//! The arguments of `walks`, `reach` and `place`, and their conversion to [`Options`]. The `boardcount_query` crate
//! validates their combinations.

use std::ffi::OsString;

use boardcount_query::{Options, Polynomial, Value, Variable, number};
use clap::builder::TypedValueParser;
use clap::{Args, ValueHint};

use super::long_run::LongRunArgs;
use super::placement::{ConstraintArgs, WeightArgs, parse_k};
use super::shared::{BOARD_HELP, CommonArgs, ModulusArgs, PIECE_HELP, RecurrenceArgs};

/// A `walks`, `reach`, `place` or `paths` command, as parsed from the command line.
pub(crate) struct Request<'a> {
    /// The name of the subcommand.
    pub(crate) verb: &'static str,
    pub(crate) piece: &'a str,
    pub(crate) boards: &'a [OsString],
    pub(crate) options: Options,
    /// The modulus, which is printed with the answer.
    pub(crate) modulus: Option<u64>,
    pub(crate) weights: Option<&'a WeightArgs>,
    pub(crate) requests_recurrence: bool,
    /// The flags that all four subcommands accept.
    pub(crate) common: &'a CommonArgs,
}

impl Request<'_> {
    /// The variables that numeric arguments may use.
    pub(crate) fn list_variables(&self) -> Vec<Variable> {
        let candidates = [
            (Variable::M, self.common.m.is_some()),
            (Variable::N, self.common.n.is_some() || self.requests_recurrence),
        ];
        candidates.into_iter().filter(|&(_, is_given)| is_given).map(|(variable, _)| variable).collect()
    }
}

#[derive(Args)]
pub(crate) struct Walks {
    #[arg(help = PIECE_HELP)]
    piece: String,
    #[arg(help = BOARD_HELP, value_hint = ValueHint::FilePath)]
    board: OsString,
    /// The number of moves, 'any' to sum over all lengths, or 'min' for the shortest routes
    #[arg(
        long,
        value_name = "M",
        value_parser = build_number_or_keyword_parser(&["any", "min"]),
        allow_negative_numbers = true
    )]
    moves: Value,
    /// A start, as row,col, a1 or a vertex, or 'marks' or 'any'; may be repeated [default: the board's mark]
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    from: Vec<String>,
    /// An end, or 'marks'; -1,-1 is the bottom right; may be repeated [default: anywhere]
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    to: Vec<String>,
    /// Let staying put be a move
    #[arg(long)]
    stay: bool,
    /// Print the count that ends on each square
    #[arg(long)]
    map: bool,
    #[command(flatten)]
    modulus: ModulusArgs,
    #[command(flatten)]
    recurrence_args: RecurrenceArgs,
    #[command(flatten)]
    common: CommonArgs,
}

impl Walks {
    pub(crate) fn to_request(&self) -> Request<'_> {
        let options = Options::new()
            .with("moves", self.moves.clone())
            .with("from", self.from.clone())
            .with("to", self.to.clone())
            .with("stay", self.stay)
            .with("map", self.map)
            .with("mod", self.modulus.value);
        let (piece, boards, common) = (&self.piece, std::slice::from_ref(&self.board), &self.common);
        Request {
            verb: "walks",
            piece,
            boards,
            options,
            modulus: self.modulus.value,
            requests_recurrence: self.recurrence_args.recurrence,
            weights: None,
            common,
        }
    }
}

#[derive(Args)]
pub(crate) struct Reach {
    #[arg(help = PIECE_HELP)]
    piece: String,
    #[arg(help = BOARD_HELP, value_hint = ValueHint::FilePath)]
    board: OsString,
    /// The most moves [default: no limit]
    #[arg(long, value_name = "M", value_parser = Polynomial::parse_argument, allow_negative_numbers = true)]
    moves: Option<Polynomial>,
    /// Count only where a walk of exactly M moves can end
    #[arg(long)]
    exactly: bool,
    /// A start, as row,col, a1 or a vertex, or 'marks'; may be repeated [default: the board's mark]
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    from: Vec<String>,
    /// Print the fewest moves to this square, or to the nearest if it is repeated or 'marks'
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    to: Vec<String>,
    /// Print the greatest distance of any square that is reached
    #[arg(long)]
    farthest: bool,
    /// With --to or --farthest, print the squares of one shortest route instead
    #[arg(long)]
    path: bool,
    /// Let staying put be a move
    #[arg(long)]
    stay: bool,
    /// Print each square's distance
    #[arg(long)]
    map: bool,
    #[command(flatten)]
    common: CommonArgs,
}

impl Reach {
    pub(crate) fn to_request(&self) -> Request<'_> {
        let options = Options::new()
            .with("moves", self.moves.clone())
            .with("exactly", self.exactly)
            .with("from", self.from.clone())
            .with("to", self.to.clone())
            .with("farthest", self.farthest)
            .with("path", self.path)
            .with("stay", self.stay)
            .with("map", self.map);
        let (piece, boards, common) = (&self.piece, std::slice::from_ref(&self.board), &self.common);
        Request {
            verb: "reach",
            piece,
            boards,
            options,
            modulus: None,
            requests_recurrence: false,
            weights: None,
            common,
        }
    }
}

#[derive(Args)]
pub(crate) struct Place {
    #[arg(help = PIECE_HELP)]
    piece: String,
    /// One or more of: 9, 8x12 (rows by columns), triangle:N, hexagon:N, fen:STRING, a file, or - for standard input
    #[arg(required = true, value_name = "BOARD", value_hint = ValueHint::FilePath)]
    boards: Vec<OsString>,
    /// The number of pieces, or max, min, max-1, min+2 and so on [default: list every k]
    #[arg(short, value_parser = parse_k, allow_negative_numbers = true)]
    k: Option<Value>,
    /// Sum over every k
    #[arg(long)]
    total: bool,
    /// List only the R largest k
    #[arg(long, value_name = "R", value_parser = number::parse_positive, allow_negative_numbers = true)]
    top: Option<u64>,
    /// List only R of the k, from the smallest that has a placement
    #[arg(long, value_name = "R", value_parser = number::parse_positive, allow_negative_numbers = true)]
    bottom: Option<u64>,
    /// With -k max or -k min, print k and not the count
    #[arg(long)]
    size: bool,
    /// With -k or --total, print how many of the placements have a piece on each square
    #[arg(long)]
    map: bool,
    /// With --map, print each square's share of the placements, from 0 to 1
    #[arg(long)]
    share: bool,
    #[command(flatten)]
    modulus: ModulusArgs,
    #[command(flatten)]
    recurrence_args: RecurrenceArgs,
    #[command(flatten)]
    pub(crate) long_run: LongRunArgs,
    #[command(flatten)]
    common: CommonArgs,
    #[command(flatten)]
    constraints: ConstraintArgs,
}

impl Place {
    pub(crate) fn to_request(&self) -> Request<'_> {
        let options = self
            .constraints
            .to_options()
            .with("k", self.k.clone())
            .with("total", self.total)
            .with("top", self.top)
            .with("bottom", self.bottom)
            .with("size", self.size)
            .with("share", self.share)
            .with("map", self.map)
            .with("mod", self.modulus.value);
        let options = self.long_run.extend_options(options);
        let (piece, boards, common) = (&self.piece, &self.boards, &self.common);
        Request {
            verb: "place",
            piece,
            boards,
            options,
            modulus: self.modulus.value,
            requests_recurrence: self.recurrence_args.recurrence,
            weights: Some(&self.constraints.weights),
            common,
        }
    }
}

pub(super) fn build_number_or_keyword_parser(
    keywords: &'static [&'static str],
) -> impl TypedValueParser<Value = Value> {
    move |text: &str| {
        let is_keyword = keywords.iter().any(|keyword| text.eq_ignore_ascii_case(keyword));
        if is_keyword {
            return Ok(text.into());
        }
        let add_keywords = |cause| format!("{cause}; or give '{}'", keywords.join("' or '"));
        Polynomial::parse_argument(text).map(Value::from).map_err(add_keywords)
    }
}
