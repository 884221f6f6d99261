//! `judge`: answers a contest's cases in parallel, and prints them in order.

use boardcount_judge::{self as judge, Contest};

use crate::args::{Judge, Problem};
use crate::failure::{CliResult, Failure};
use crate::worker_pool::WorkerPool;
use crate::{input, output};

pub(crate) fn answer_contest(args: &Judge) -> CliResult<()> {
    let file_name = input::get_display_name(&args.file);
    let problem = match args.problem {
        Problem::FairyChess => judge::Problem::FairyChess,
        Problem::Fugitive => judge::Problem::Fugitive,
        Problem::Kings => judge::Problem::Kings,
    };
    let add_file_name = |error| Failure::from(error).with_location(&file_name);
    let mut contest = Contest::new(problem, input::open_input(&args.file)?).map_err(add_file_name)?;
    let mut lines = Vec::new();
    WorkerPool::new(contest.declared_case_count().unwrap_or(1), &args.resources)?.process_in_order(
        &mut contest,
        |pool, case| pool.run_job(|run| case.compute_answer(run)),
        |result| {
            let line = result.map_err(|failure| failure.with_location(&file_name))?;
            output::write_stdout(|out| writeln!(out, "{line}")).map(|()| lines.push(line))
        },
    )?;
    contest.check_trailing_input(|| Ok(lines)).map_err(add_file_name)
}
