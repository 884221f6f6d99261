//! Executes a request on each board, and prints and draws the answers.

use std::ffi::OsStr;
use std::path::Path;

use boardcount::{Board, Picture};
use boardcount_query::{self as query, Instance, Question, TermIndex, Variable};

use crate::args::{Format, Request};
use crate::board_spec::BoardSpec;
use crate::failure::{CliResult, Failure};
use crate::output::{Printer, Response};
use crate::session::{RequestContext, Session};
use crate::worker_pool::WorkerPool;
use crate::{input, terms};

/// Answers for every board, even if some fail. The exit code is then that of the first failure.
pub(crate) fn execute_request(request: &Request) -> CliResult<()> {
    let (question, common) = (query::build_question(request.verb, request.options.clone())?, request.common);
    validate_request(request, &*question)?;
    let (piece, first_n) = (input::parse_piece(request.piece)?, common.n.as_ref().map(|range| *range.start()));
    let printer = Printer::new(common.format, request.piece, request.modulus, request.boards.len() > 1, first_n);
    let mut session = Session {
        context: RequestContext { request, question: &*question, piece: &piece },
        printer,
        first_failure: None,
    };
    let print_result = match &common.picture_args.picture {
        Some(picture_path) => answer_with_picture(&mut session, picture_path),
        None if request.list_variables().is_empty() => answer_in_parallel(&mut session),
        None => terms::print_terms_of_each_board(&mut session),
    };
    let print_result = print_result.and_then(|()| session.printer.end_line()).map_err(Failure::print_message);
    session.first_failure.map_or(print_result, Err)
}

/// Rejects the invalid combinations of arguments that only the command line can express.
fn validate_request(request: &Request, question: &dyn Question) -> CliResult<()> {
    let (Request { boards, common, requests_recurrence, .. }, variables) = (request, request.list_variables());
    let is_unused = |variable: Variable| {
        // A malformed board argument gets its own error later.
        let board_may_use_variable =
            |board: &OsStr| BoardSpec::parse(board, &variables).map_or(true, |board| board.uses_variable(variable));
        let walls_may_use_variable = || {
            query::BoardOptions::new(common.board_args.to_options())
                .map_or(true, |board_options| board_options.uses_variable(variable))
        };
        variables.contains(&variable)
            && !question.uses_variable(variable)
            && !boards.iter().any(|board| board_may_use_variable(board))
            && !walls_may_use_variable()
    };
    let checks = [
        (boards.iter().filter(|&board| board == "-").count() > 1, "standard input has only one board; give - once"),
        (
            common.m.is_some() && !variables.contains(&Variable::N),
            "-m sets only the rows of a table; also give -n for its columns",
        ),
        (
            !requests_recurrence && is_unused(Variable::N),
            "nothing depends on n; write a side, -k or --moves as a polynomial such as n or 2n+1",
        ),
        (is_unused(Variable::M), "nothing depends on m; write the board as mxn, or -k or --moves as m"),
        (
            *requests_recurrence && !matches!(common.format, Format::Text | Format::Json),
            "--recurrence needs --format text or json; to print the terms in another format, give -n instead",
        ),
        (
            common.format.is_oeis() && common.n.is_none(),
            "--format bfile and --format data print a sequence; give -n, as in -n 1..10",
        ),
        (
            common.format.is_oeis() && (boards.len() > 1 || question.outputs_map_or_path()),
            "--format bfile and --format data print one sequence; give one board, and omit --map and --path",
        ),
        (common.names && !question.outputs_map_or_path(), "--names needs --map, or --path where the subcommand has it"),
        (common.picture_args.picture.is_some() && boards.len() > 1, "--picture draws one board; give only one"),
    ];
    checks
        .into_iter()
        .find(|&(is_violated, _)| is_violated)
        .map_or(Ok(()), |(_, message)| Err(Failure::bad_input(message)))
}

fn load_board(context: RequestContext, board_argument: &OsStr) -> CliResult<Board> {
    input::load_board(board_argument, context.piece, &context.request.common.board_args, context.request.weights)
}

fn answer_in_parallel(session: &mut Session) -> CliResult<()> {
    let (context, Request { boards, common, .. }) = (session.context, session.context.request);
    WorkerPool::new(boards.len() as u64, &common.resources)?.process_in_order(
        boards.iter(),
        |pool, board_argument| {
            (
                board_argument,
                load_board(context, board_argument)
                    .and_then(|board| context.answer_board(board_argument, &board, TermIndex::default(), pool)),
            )
        },
        |(board_argument, result)| session.print_result(board_argument, TermIndex::default(), &result).map(drop),
    )
}

/// Prints the answer first, so that it is not lost if drawing fails.
fn answer_with_picture(session: &mut Session, picture_path: &Path) -> CliResult<()> {
    let (context, board_argument) = (session.context, &session.context.request.boards[0]);
    let (pool, board) = (WorkerPool::new(1, &context.request.common.resources)?, load_board(context, board_argument)?);
    // Fail before the count if the board or the question cannot be drawn.
    drop(Picture::new(&board, "")?);
    context.question.check_picture()?;
    let result = context.answer_board(board_argument, &board, TermIndex::default(), &pool);
    session.print_result(board_argument, TermIndex::default(), &result)?;
    let Ok(Response::Answer(answer, _)) = result else { return Ok(()) };
    pool.restart_progress();
    let instance = Instance::new(context.request.piece, context.piece, &board);
    let draw_result = pool.run_job(|run| context.question.draw_picture(instance, &answer, run)?.save(picture_path));
    draw_result.map_err(|failure| failure.with_location("--picture"))
}
