//! Runs a count that may have a checkpoint directory, or one part of such a count.

use boardcount_query::{Instance, PartialCount, TermIndex};

use crate::args::{LongRunArgs, PartSpec, Request};
use crate::failure::{CliResult, Failure};
use crate::output::{Printer, Response};
use crate::worker_pool::WorkerPool;
use crate::{input, request, terminal};

pub(crate) fn execute_count(request: &Request, args: &LongRunArgs) -> CliResult<()> {
    if args.work.is_some() && request.boards.len() > 1 {
        return Err(Failure::bad_input("--work takes one board; give each board its own command and work folder"));
    }
    args.part.map_or_else(|| request::execute_request(request), |part_spec| execute_part(request, part_spec))
}

/// A part prints no answer: its results go to the checkpoint directory.
fn execute_part(request: &Request, PartSpec { part_number, part_count }: PartSpec) -> CliResult<()> {
    let (partial_count, common) =
        (PartialCount::new(request.verb, request.options.clone(), part_number, part_count)?, request.common);
    let piece = input::parse_piece(request.piece)?;
    let board = input::load_board(&request.boards[0], &piece, &common.board_args, request.weights)?;
    let instance = Instance::new(request.piece, &piece, &board);
    if common.plan {
        let plan = WorkerPool::new(1, &common.resources)?.run_job(|run| partial_count.build_plan(instance, run))?;
        let mut printer = Printer::new(common.format, request.piece, request.modulus, false, None);
        return printer.print_response(
            &request.boards[0].to_string_lossy(),
            TermIndex::default(),
            &Response::Plan(plan),
        );
    }
    WorkerPool::new(1, &common.resources)?.run_job(|run| partial_count.execute_part(instance, run))?;
    if !common.resources.quiet {
        let note = format!("part {part_number}/{part_count} is done; the command without --part gives the answer");
        terminal::print_diagnostic("note", &note);
    }
    Ok(())
}
