//! Answers in the OEIS formats. Each line of a b-file has a consecutive index, a space and a term. DATA is one line of
//! terms.

use std::io::{self, Write};

use boardcount_query::Answer;

use crate::terminal;

/// The OEIS asks for terms of at most about this many digits.
const MAX_DIGITS: usize = 1000;

/// Writes the terms of one sequence.
pub(super) struct OeisWriter {
    /// The index of the next term in the sequence.
    next_index: u128,
    modulus: Option<u64>,
    has_unterminated_line: bool,
    /// The warning for the first term that the OEIS would not accept.
    warning: Option<String>,
    has_warned: bool,
}

impl OeisWriter {
    pub(super) fn new(first_index: u64, modulus: Option<u64>) -> Self {
        Self { next_index: first_index.into(), modulus, has_unterminated_line: false, warning: None, has_warned: false }
    }

    pub(super) fn write_bfile(&mut self, out: &mut dyn Write, answer: &Answer) -> io::Result<()> {
        format_terms(answer).iter().try_for_each(|term| writeln!(out, "{} {term}", self.register_term(term)))
    }

    pub(super) fn write_data(&mut self, out: &mut dyn Write, answer: &Answer) -> io::Result<()> {
        for term in format_terms(answer) {
            self.register_term(&term);
            write!(out, "{}{term}", if self.has_unterminated_line { ", " } else { "" })?;
            self.has_unterminated_line = true;
        }
        Ok(())
    }

    /// Returns whether a line is unterminated, and clears that state. The caller must then write the newline.
    pub(super) fn take_unterminated_line(&mut self) -> bool {
        std::mem::take(&mut self.has_unterminated_line)
    }

    /// Returns the index of `term`, and records a warning if the OEIS would not accept it.
    fn register_term(&mut self, term: &str) -> u128 {
        let index = self.next_index;
        self.next_index += 1;
        self.warning = self.warning.take().or_else(|| match self.modulus {
            Some(modulus) => Some(format!("these terms are residues modulo {modulus}, not exact counts")),
            None if term.contains(['.', '/']) => {
                Some(format!("term {index} is not an integer; the OEIS accepts only integers"))
            }
            None if term.len() > MAX_DIGITS => {
                Some(format!("term {index} exceeds the OEIS limit of {MAX_DIGITS} digits"))
            }
            None => None,
        });
        index
    }

    /// Prints the recorded warning once, but not while a line is unterminated.
    pub(super) fn print_pending_warning(&mut self) {
        if let Some(warning) = self.warning.as_ref().filter(|_| !self.has_warned && !self.has_unterminated_line) {
            terminal::print_diagnostic("warning", warning);
            self.has_warned = true;
        }
    }
}

/// Formats the terms in `answer`: a list of counts gives one term for each size. An unreachable square, or a size that
/// does not exist, is -1 by OEIS convention.
fn format_terms(answer: &Answer) -> Vec<String> {
    match answer {
        Answer::Count { count } | Answer::Entry { count: Some(count), .. } => vec![count.to_string()],
        Answer::Entry { k, count: None, .. } => vec![k.as_ref().map_or("-1".into(), ToString::to_string)],
        Answer::Sum { sum, .. } => vec![sum.to_string()],
        Answer::Counts { counts, .. } => counts.iter().map(|(_, count)| count.to_string()).collect(),
        Answer::Moves(moves) => vec![moves.map_or("-1".into(), |moves| moves.to_string())],
        Answer::Path(_)
        | Answer::CountMap { .. }
        | Answer::ProbabilityMap { .. }
        | Answer::SumMap { .. }
        | Answer::DistanceMap(_) => Vec::new(),
    }
}
