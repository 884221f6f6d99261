//! `formula`: prints the polynomial, and the minimum n for which it holds.

use boardcount_query::{FormulaQuestion, Options};
use serde_json::json;

use crate::args::{Format, Formula};
use crate::failure::CliResult;
use crate::worker_pool::WorkerPool;
use crate::{input, output};

pub(crate) fn print_formula(args: &Formula) -> CliResult<()> {
    let (question, piece) = (FormulaQuestion::new(Options::new().with("k", args.k))?, input::parse_piece(&args.piece)?);
    let pool = WorkerPool::new(1, &args.resources)?;
    let text = if args.plan {
        let plan = pool.run_job(|run| question.build_plan(&piece, run))?;
        match args.format {
            Format::Json => json!({"piece": args.piece, "k": args.k, "plan": output::plan_to_json(&plan)}).to_string(),
            _ => plan.to_string(),
        }
    } else {
        let formula = pool.run_job(|run| question.derive_formula(&piece, run))?;
        match args.format {
            Format::Json => format_json(args, &formula),
            _ => format!("{formula}\nfor n >= {}", formula.least_n()),
        }
    };
    output::write_stdout(|out| writeln!(out, "{text}"))
}

fn format_json(args: &Formula, formula: &boardcount::Formula) -> String {
    let record = json!({
        "piece": args.piece,
        "k": args.k,
        "formula": formula.to_string(),
        "least_n": formula.least_n(),
        "coefficients": formula.coefficients().iter().map(ToString::to_string).collect::<Vec<_>>(),
        "denominator": formula.denominator().to_string(),
    });
    record.to_string()
}
