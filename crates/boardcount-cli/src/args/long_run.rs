//! The flags that verify a count, checkpoint it, or split it across machines.

use std::path::PathBuf;

use boardcount_query::{Options, number};
use clap::{Args, ValueHint};

#[derive(Args)]
pub(crate) struct LongRunArgs {
    /// Count again by an independent route, and fail if the two differ
    #[arg(long)]
    verify: bool,
    /// Keep finished work in DIR, and resume from it
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, conflicts_with_all = ["n", "m", "recurrence"])]
    pub(crate) work: Option<PathBuf>,
    /// Do only part I of N of the work, and print no answer
    #[arg(
        long,
        value_name = "I/N",
        value_parser = parse_part_spec,
        conflicts_with_all = ["picture", "m", "recurrence"]
    )]
    pub(crate) part: Option<PartSpec>,
}

/// The value of `--part`: part `part_number`, counted from 1, of `part_count`.
#[derive(Clone, Copy)]
pub(crate) struct PartSpec {
    pub(crate) part_number: u64,
    pub(crate) part_count: u64,
}

impl LongRunArgs {
    pub(super) fn extend_options(&self, options: Options) -> Options {
        options.with("verify", self.verify).with("work", self.work.clone())
    }
}

fn parse_part_spec(text: &str) -> Result<PartSpec, &'static str> {
    let parse_pair = |(part_number, part_count)| {
        Some(PartSpec { part_number: number::parse(part_number).ok()?, part_count: number::parse(part_count).ok()? })
    };
    let part_spec = text
        .split_once('/')
        .and_then(parse_pair)
        .filter(|part_spec| (1..=part_spec.part_count).contains(&part_spec.part_number));
    part_spec.ok_or("expected I/N with I from 1 to N, such as 1/4")
}
