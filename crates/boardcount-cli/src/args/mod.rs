//! The subcommands, and the examples in their help. Completions and the man page are also generated from these
//! definitions.

mod long_run;
mod paths;
mod placement;
mod questions;
mod shared;
mod verbs;

use clap::{Parser, Subcommand};

pub(crate) use long_run::{LongRunArgs, PartSpec};
pub(crate) use paths::Paths;
pub(crate) use placement::WeightArgs;
pub(crate) use questions::{Place, Reach, Request, Walks};
pub(crate) use shared::{BoardArgs, Format, ResourceArgs};
pub(crate) use verbs::{Formula, Judge, List, PlacementArgs, Problem, Sample, Show};

/// Exact counts for any fairy-chess piece on any board
#[derive(Parser)]
#[command(
    name = "boardcount",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  boardcount place king 9x9 -k 10
  boardcount walks knight 8x8 --from a1 --moves 20
  boardcount reach knight 8x8 --from a1 --to h8
  boardcount paths knight 6x6 --closed --tour --undirected

Exit codes: 0 answered, 1 a file or the system failed, 2 bad input, 3 too large, 130 interrupted"
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) verb: Verb,
}

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Count the ways to make a number of moves
    #[command(after_help = "\
Examples:
  boardcount walks knight 8x8 --from a1 --moves 20
  boardcount walks king 8x8 --from any --moves 1e18 --mod 1e9+7
  boardcount walks frWfrF 10x10 --from a1 --to j10 --moves any
  boardcount walks knight 8x8 --from a1 --to h8 --moves min
  boardcount walks king plane --to 0,0 --moves n -n 0..20
  boardcount walks knight 25 --from 12,12 --moves 8 --picture walks.svg")]
    Walks(Walks),
    /// Count the squares that can be reached, or the fewest moves to one
    #[command(after_help = "\
Examples:
  boardcount reach knight plane --moves 100
  boardcount reach knight 8x8 --from a1 --to h8 --path
  boardcount reach hex-wazir hexagon:5 --from 0,4 --from 0,8 --farthest
  boardcount reach camel 8x8 --from 0,0 --map
  boardcount reach zebra 40 --from a1 --to 0,-1 --picture route.png")]
    Reach(Reach),
    /// Count the ways to place pieces so that none attacks another, or all is guarded
    #[command(after_help = "\
Examples:
  boardcount place king 9x9
  boardcount place queen 8x8 -k 8
  boardcount place knight 6 7 8 --top 2 --format csv
  boardcount place king nxn --total -n 0..20 --format bfile
  boardcount place king 7xn --total --recurrence
  boardcount place king 7x1e18 --total --mod 1e9+7
  boardcount place queen 8 -k max --map
  boardcount place queen 8 --rule dominating -k min --inequivalent
  boardcount place wazir 10 --total --fugacity 3/2 --occupied a1
  boardcount place king 24 --total --work kings24 --part 1/4")]
    Place(Place),
    /// Count the walks that repeat no square, such as knight's tours
    #[command(after_help = "\
Examples:
  boardcount paths wazir 12 --from 0,0 --to -1,-1
  boardcount paths knight 6x6 --closed --tour --undirected
  boardcount paths king 5 --closed --by-moves
  boardcount paths wazir plane --moves n -n 0..16
  boardcount paths knight 3x2n --closed --tour --undirected --recurrence
  boardcount paths knight 8x8 --closed --tour --list --limit 1 --picture tour.svg
  boardcount paths wazir 9 --from a1 --to i9 --sample --count 3 --seed 1")]
    Paths(Paths),
    /// Print the placements themselves, as grids
    #[command(after_help = "\
Examples:
  boardcount list queen 6 -k 6
  boardcount list king 100 -k 50 --limit 3 --format json")]
    List(List),
    /// Draw placements uniformly at random
    #[command(after_help = "\
Examples:
  boardcount sample king 12 -k max --count 3 --seed 1
  boardcount sample queen 10 -k 10 --picture queens.svg
  boardcount sample knight 8 --rule dominating -k min --picture guards.svg")]
    Sample(Sample),
    /// Derive the placements of K leapers on n x n as a polynomial in n
    #[command(after_help = "\
Examples:
  boardcount formula king -k 4
  boardcount formula knight -k 5 --format json")]
    Formula(Formula),
    /// Answer a contest problem's input exactly as its judge expects
    #[command(after_help = "\
Examples:
  echo 9 10 | boardcount judge kings
  boardcount judge fugitive input.txt")]
    Judge(Judge),
    /// Draw a piece's moves, and a board, as they were understood
    #[command(after_help = "\
Examples:
  boardcount show gold
  boardcount show mao fen:5/2p2/5/5 --from c2")]
    Show(Show),
    /// List the named pieces
    #[command(after_help = "\
Examples:
  boardcount pieces")]
    Pieces,
    /// Print a completion script for a shell
    #[command(after_help = "\
Examples:
  boardcount completions bash > boardcount.bash
  boardcount completions zsh > _boardcount")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "\
Examples:
  boardcount man > boardcount.1")]
    Man,
}
