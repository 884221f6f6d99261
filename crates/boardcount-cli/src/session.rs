//! Answers one question about one board, and prints the response or the failure.

use std::ffi::OsStr;

use boardcount::{Board, Piece};
use boardcount_query::{Instance, Question, TermIndex};

use crate::args::Request;
use crate::failure::{CliResult, Failure};
use crate::input;
use crate::output::{NameFormat, Printer, Response};
use crate::worker_pool::WorkerPool;

/// The data that all boards of a request share.
#[derive(Clone, Copy)]
pub(crate) struct RequestContext<'a> {
    pub(crate) request: &'a Request<'a>,
    pub(crate) question: &'a dyn Question,
    pub(crate) piece: &'a Piece,
}

impl RequestContext<'_> {
    pub(crate) fn answer_board(
        self,
        board_argument: &OsStr,
        board: &Board,
        index: TermIndex,
        pool: &WorkerPool,
    ) -> CliResult<Response> {
        let instance = Instance { index, ..Instance::new(self.request.piece, self.piece, board) };
        let result = NameFormat::from_board(board, self.request.common.names).and_then(|name_format| {
            if self.request.common.plan {
                return pool.run_job(|run| self.question.build_plan(instance, run)).map(Response::Plan);
            }
            pool.run_job(|run| self.question.compute_answer(instance, run))
                .map(|answer| Response::Answer(answer, name_format))
        });
        result.map_err(|failure| self.add_board_name(failure, board_argument))
    }

    /// Prefixes `failure` with the board's name if the request has several boards.
    pub(crate) fn add_board_name(self, failure: Failure, board_argument: &OsStr) -> Failure {
        if self.request.boards.len() > 1 {
            failure.with_location(input::get_display_name(board_argument))
        } else {
            failure
        }
    }
}

/// The state of the output while a request is executed.
pub(crate) struct Session<'a> {
    pub(crate) context: RequestContext<'a>,
    pub(crate) printer: Printer<'a>,
    pub(crate) first_failure: Option<Failure>,
}

impl Session<'_> {
    /// Prints `result`, and returns whether it is a success. A failure is reported, and the first is recorded. Fails
    /// only if writing the output fails.
    pub(crate) fn print_result(
        &mut self,
        board_argument: &OsStr,
        index: TermIndex,
        result: &CliResult<Response>,
    ) -> CliResult<bool> {
        let board_name = board_argument.to_string_lossy();
        match result {
            Ok(response) => self.printer.print_response(&board_name, index, response).map(|()| true),
            Err(failure) => {
                let failure =
                    if index == TermIndex::default() { failure.clone() } else { failure.clone().with_location(index) };
                self.printer.end_line()?;
                self.first_failure.get_or_insert(failure.clone().print_message());
                self.printer.print_failure(&board_name, index, &failure).map(|()| false)
            }
        }
    }
}
