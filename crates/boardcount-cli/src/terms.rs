//! Answers a question for each term of a sequence or a table, or finds the recurrence of the terms.

use std::ffi::OsStr;
use std::ops::{ControlFlow, RangeInclusive};

use boardcount::Board;
use boardcount_query::{InstanceFamily, Sequence, TermIndex, Variable};

use crate::failure::CliResult;
use crate::input::BoardInput;
use crate::output::Response;
use crate::session::Session;
use crate::worker_pool::WorkerPool;

/// Prints the terms for one BOARD argument. Its methods fail only if writing the output fails.
struct TermPrinter<'a, 'b> {
    session: &'b mut Session<'a>,
    board_argument: &'b OsStr,
    input: &'b BoardInput,
    pool: &'b WorkerPool,
}

/// Terms are computed sequentially, since each usually costs far more than the previous one.
pub(crate) fn print_terms_of_each_board(session: &mut Session) -> CliResult<()> {
    let request = session.context.request;
    let pool = WorkerPool::new_sequential(&request.common.resources, request.common.format.allows_progress_bar())?;
    for board_argument in request.boards {
        match BoardInput::new(board_argument, &request.list_variables(), &request.common.board_args, request.weights) {
            Ok(input) => TermPrinter { session, board_argument, input: &input, pool: &pool }.print_table()?,
            Err(failure) => drop(session.print_result(board_argument, TermIndex::default(), &Err(failure))?),
        }
    }
    Ok(())
}

impl TermPrinter<'_, '_> {
    /// A failure ends its row. If that row is empty it also ends the table, since later rows are no cheaper.
    fn print_table(&mut self) -> CliResult<()> {
        let common = self.session.context.request.common;
        let Some(m_range) = common.m.clone() else { return self.print_row(None).map(drop) };
        if let Some(n_range) = common.n.as_ref().filter(|_| common.format.is_oeis() && !common.plan) {
            return self.print_antidiagonals(&m_range, n_range);
        }
        for m in m_range {
            if !self.print_row(Some(m))? {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether any term was answered.
    fn print_row(&mut self, m: Option<u64>) -> CliResult<bool> {
        let (context, row_index) = (self.session.context, TermIndex { m, n: None });
        let fixed_board = match (!self.input.uses_variable(Variable::N))
            .then(|| self.input.build_board(row_index, context.piece))
            .transpose()
        {
            Ok(fixed_board) => fixed_board,
            Err(failure) => return self.session.print_result(self.board_argument, row_index, &Err(failure)),
        };
        let boards = self.input.to_board_family(fixed_board.as_ref());
        let family = InstanceFamily { piece_name: context.request.piece, piece: context.piece, boards, m };
        let Some(n_range) = context.request.common.n.clone() else { return self.print_recurrence(family) };
        let (mut remaining_range, mut is_successful) = (n_range.clone(), true);
        match context.question.build_sequence(&n_range, family) {
            Some(sequence) if context.request.common.plan => {
                if let Some(plan) = self.plan_sequence(&*sequence) {
                    // A plan covers all the terms, and an error is attributed to the first.
                    let n = plan.is_err().then_some(*n_range.start());
                    return self.session.print_result(self.board_argument, TermIndex { m, n }, &plan);
                }
            }
            Some(sequence) => is_successful = self.print_sequence(&*sequence, m, &mut remaining_range)?,
            None => {}
        }
        let mut has_terms = remaining_range != n_range;
        while is_successful && let Some(n) = remaining_range.next() {
            let index = TermIndex { m, n: Some(n) };
            is_successful = self.session.print_result(
                self.board_argument,
                index,
                &self.compute_term(index, fixed_board.as_ref()),
            )?;
            has_terms |= is_successful;
        }
        Ok(has_terms)
    }

    fn compute_term(&self, index: TermIndex, fixed_board: Option<&Board>) -> CliResult<Response> {
        let context = self.session.context;
        self.pool.restart_progress();
        let answer_board = |board: &Board| context.answer_board(self.board_argument, board, index, self.pool);
        fixed_board.map_or_else(|| answer_board(&self.input.build_board(index, context.piece)?), answer_board)
    }

    /// Returns `None` if the terms can only be planned individually.
    fn plan_sequence(&self, sequence: &dyn Sequence) -> Option<CliResult<Response>> {
        self.pool.restart_progress();
        let plan = self.pool.run_job(|run| sequence.build_plan(run).transpose()).transpose()?;
        Some(plan.map(Response::Plan))
    }

    /// Prints the terms that `sequence` computes in one run, and removes them from `remaining_range`. Returns whether
    /// none failed.
    fn print_sequence(
        &mut self,
        sequence: &dyn Sequence,
        m: Option<u64>,
        remaining_range: &mut RangeInclusive<u64>,
    ) -> CliResult<bool> {
        let Self { session, board_argument, pool, .. } = self;
        pool.restart_progress();
        let mut print_result = Ok(true);
        let result = pool.run_job(|run| {
            sequence.visit_terms(run, &mut |answer| {
                print_result = session.print_result(
                    board_argument,
                    TermIndex { m, n: remaining_range.next() },
                    &Ok(Response::Answer(answer, None)),
                );
                if print_result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        print_result?;
        match result {
            Ok(()) => Ok(true),
            Err(failure) => {
                session.print_result(board_argument, TermIndex { m, n: Some(*remaining_range.start()) }, &Err(failure))
            }
        }
    }

    fn print_recurrence(&mut self, family: InstanceFamily) -> CliResult<bool> {
        let context = self.session.context;
        self.pool.restart_progress();
        let result = self.pool.run_job(|run| {
            let planned_recurrence = context.question.plan_recurrence(family, run)?;
            if context.request.common.plan {
                planned_recurrence.into_plan(run).map(Response::Plan)
            } else {
                planned_recurrence.find_recurrence(run).map(Response::Recurrence)
            }
        });
        let result = result.map_err(|failure| context.add_board_name(failure, self.board_argument));
        self.session.print_result(self.board_argument, TermIndex { m: family.m, n: None }, &result)
    }

    /// Each antidiagonal starts at the smallest m, and is printed only if all its terms succeed.
    fn print_antidiagonals(&mut self, m_range: &RangeInclusive<u64>, n_range: &RangeInclusive<u64>) -> CliResult<()> {
        let is_fixed = !Variable::ALL.into_iter().any(|variable| self.input.uses_variable(variable));
        let fixed_board =
            is_fixed.then(|| self.input.build_board(TermIndex::default(), self.session.context.piece).ok()).flatten();
        for diagonal in 0..=(m_range.end() - m_range.start()).min(n_range.end() - n_range.start()) {
            let mut terms = Vec::new();
            for row_offset in 0..=diagonal {
                let index = TermIndex {
                    m: Some(m_range.start() + row_offset),
                    n: Some(n_range.start() + (diagonal - row_offset)),
                };
                match self.compute_term(index, fixed_board.as_ref()) {
                    Ok(response) => terms.push((index, response)),
                    error_result => {
                        return self.session.print_result(self.board_argument, index, &error_result).map(drop);
                    }
                }
            }
            for (index, response) in terms {
                self.session.print_result(self.board_argument, index, &Ok(response))?;
            }
        }
        Ok(())
    }
}
