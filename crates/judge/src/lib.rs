//! The input and output formats of three contest problems. Each is a special case of a library question.

mod problems;
mod tokenizer;

use std::io::Read;

use boardcount_runtime::{Error, Result, Run};

pub use problems::{CaseSpec, Task};
use tokenizer::Tokenizer;

/// A supported contest problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// HackerRank's "Fairy Chess".
    FairyChess,
    /// SW Expert Academy 1953.
    Fugitive,
    /// SCOI2005, Luogu P1896.
    Kings,
}

/// An iterator over the cases of a contest's input. It parses them lazily, and ends after the first invalid one.
pub struct Contest {
    problem: Problem,
    tokenizer: Tokenizer,
    /// `None` if the input has no header, so that the cases continue to its end.
    declared_case_count: Option<u64>,
    parsed_case_count: u64,
    has_failed: bool,
}

/// One case of a [`Contest`].
pub struct Case {
    problem: Problem,
    /// Counted from 1.
    case_number: u64,
    spec: Result<CaseSpec>,
}

impl Contest {
    /// Reads up to the first case.
    pub fn new(problem: Problem, input: Box<dyn Read + Send>) -> Result<Self> {
        let mut tokenizer = Tokenizer::new(input);
        let declared_case_count = match problem {
            Problem::FairyChess => Some(tokenizer.read_number("the number of queries")?),
            Problem::Fugitive => Some(tokenizer.read_number("the number of cases")?),
            Problem::Kings => None,
        };
        Ok(Self { problem, tokenizer, declared_case_count, parsed_case_count: 0, has_failed: false })
    }

    /// The number of cases in the input's header, if it has one.
    pub fn declared_case_count(&self) -> Option<u64> {
        self.declared_case_count
    }

    /// Fails if input follows the last case, unless its tokens equal the expected output, as in a pasted sample.
    /// `get_output` returns the lines of that output, and is called only if there is more input.
    pub fn check_trailing_input(mut self, get_output: impl FnOnce() -> Result<Vec<String>>) -> Result<()> {
        if self.tokenizer.is_at_end()? {
            return Ok(());
        }
        let (first_token, output) =
            (self.tokenizer.peek_token()?.escape_ascii().take(40).map(char::from), get_output()?);
        let cause =
            format!("'{}' follows the last case, and is not its expected output", first_token.collect::<String>());
        let error = self.tokenizer.build_error(0, cause).with_advice("check the number of cases and the sizes of each");
        let mut expected_tokens = output.iter().flat_map(|line| line.split(' '));
        let is_match = expected_tokens
            .all(|expected_token| self.tokenizer.read_token("").is_ok_and(|token| token == expected_token.as_bytes()));
        if is_match && self.tokenizer.is_at_end()? { Ok(()) } else { Err(error) }
    }
}

impl Iterator for Contest {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        let is_finished = self.has_failed
            || match self.declared_case_count {
                Some(case_count) => self.parsed_case_count == case_count,
                // A single trailing number is not a case, but may be the expected output of the previous one.
                None => self.parsed_case_count > 0 && self.tokenizer.has_fewer_than_two_tokens().unwrap_or(false),
            };
        if is_finished {
            return None;
        }
        let spec = match self.problem {
            Problem::FairyChess => problems::parse_fairy_chess(&mut self.tokenizer),
            Problem::Fugitive => problems::parse_fugitive(&mut self.tokenizer),
            Problem::Kings => problems::parse_kings(&mut self.tokenizer),
        };
        self.parsed_case_count += 1;
        self.has_failed = spec.is_err();
        Some(Case { problem: self.problem, case_number: self.parsed_case_count, spec })
    }
}

impl Case {
    /// The parsed case. A parse error is prefixed with the case number.
    pub fn get_spec(&self) -> Result<&CaseSpec> {
        self.spec.as_ref().map_err(|error| self.add_case_number(error.clone()))
    }

    /// Returns the line that the judge expects, without a newline. Any error is prefixed with the case number.
    pub fn compute_answer(&self, run: &Run) -> Result<String> {
        let count = self.get_spec()?.compute_count(run).map_err(|error| self.add_case_number(error))?;
        Ok(if self.problem == Problem::Fugitive { format!("#{} {count}", self.case_number) } else { count.to_string() })
    }

    fn add_case_number(&self, error: Error) -> Error {
        error.with_location(format!("case {}", self.case_number))
    }
}
