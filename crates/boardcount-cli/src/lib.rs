//! The `boardcount` command. It reads arguments and files and prints answers; the library does all the counting.
//!
//! | Module | Responsibility |
//! |---|---|
//! | `args` | The flags |
//! | `board_spec`, `input` | Loading pieces and boards |
//! | `request`, `terms`, `session` | Answering a question for each board, or for each m and n |
//! | `long_run`, `judge`, `listing`, `formula`, `show`, `manual` | The other subcommands |
//! | `worker_pool` | Running jobs in parallel, with their output in order |
//! | `output`, `terminal` | Standard output and standard error |
//! | `failure`, `exit`, `signals` | Errors, exit statuses and Ctrl-C |

mod args;
mod board_spec;
mod exit;
mod failure;
mod formula;
mod input;
mod judge;
mod listing;
mod long_run;
mod manual;
mod output;
mod request;
mod session;
mod show;
mod signals;
mod terminal;
mod terms;
mod worker_pool;

use std::ffi::OsString;

use clap::Parser;

use args::{Arguments, Verb};
use failure::CliResult;

/// Runs the command and returns its exit status. `arguments` starts with the program name.
///
/// It installs signal handlers and may exit the process, so call it only as the process's entry point.
pub fn run_command(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Arguments::parse_from(arguments);
    #[cfg(unix)]
    signals::catch_file_size_signal();
    terminal::install_interrupt_handler();
    match run_subcommand(&arguments.verb) {
        Ok(()) => 0,
        Err(failure) => failure.print_message().status as u8,
    }
}

fn run_subcommand(verb: &Verb) -> CliResult<()> {
    match verb {
        Verb::Walks(args) => request::execute_request(&args.to_request()),
        Verb::Reach(args) => request::execute_request(&args.to_request()),
        Verb::Place(args) => long_run::execute_count(&args.to_request(), &args.long_run),
        Verb::Paths(args) if args.is_listing() => listing::print_paths(args),
        Verb::Paths(args) => long_run::execute_count(&args.to_request(), &args.long_run),
        Verb::List(args) => listing::list_placements(args),
        Verb::Sample(args) => listing::sample_placements(args),
        Verb::Formula(args) => formula::print_formula(args),
        Verb::Judge(args) => judge::answer_contest(args),
        Verb::Show(args) => show::show_piece(args),
        Verb::Pieces => show::print_piece_names(),
        Verb::Completions { shell } => manual::print_completions(*shell),
        Verb::Man => manual::print_man_page(),
    }
}
