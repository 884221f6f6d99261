//! A sequence over the size (the number of pieces or of moves) on one board. One list of counts by size contains all
//! its terms.
//!
//! The first terms are still counted individually, as long as that is cheap, so that they appear immediately. If each
//! term costs far more than all earlier ones, as in a search, no list is planned at all.

use std::ops::RangeInclusive;

use boardcount_checkpoint::Entries;
use boardcount_math::{Weight, WideInt};
use boardcount_runtime::{Computation, ErrorKind, Result, Run};

use crate::answer::{Answer, CountKey};
use crate::instance::Instance;
use crate::polynomial::Polynomial;
use crate::question::{Sequence, TermVisitor};

/// The fixed overhead of a term, in addition to its plan's estimate.
const TERM_OVERHEAD_SECONDS: f64 = 2e-4;

/// Terms are counted individually for at least this long. A few pieces on a huge board never need more.
const MIN_INDIVIDUAL_SECONDS: f64 = 2e-3;

/// Individual terms may also take this fraction of the estimate for the largest size, and then this fraction of the
/// estimate for the list.
const INDIVIDUAL_TIME_FRACTION: f64 = 0.15;

/// The maximum size is searched for among at most this many terms.
const MAX_SCANNED_TERMS: u64 = 10_000;

/// The sizes whose counts are requested.
#[derive(Clone, Copy)]
pub(super) enum SizeRange {
    Exactly(u64),
    /// The list may also include larger sizes.
    UpTo(u64),
    All,
}

/// A question that can count many sizes together.
pub(super) trait CountsBySize {
    /// Calls `callback` with the computation of the counts of `sizes`.
    fn with_counts_computation(
        &self,
        instance: Instance,
        sizes: SizeRange,
        run: &Run,
        callback: CountsCallback,
    ) -> Result<()>;
}

pub(super) type CountsCallback<'a> = &'a mut dyn FnMut(Computation<Entries>) -> Result<()>;

pub(super) struct SizeSequence<'a> {
    pub(super) question: &'a dyn CountsBySize,
    pub(super) instance: Instance<'a>,
    pub(super) key: CountKey,
    /// The size of each term as a function of n.
    pub(super) size_polynomial: &'a Polynomial,
    pub(super) n_range: RangeInclusive<u64>,
}

impl SizeSequence<'_> {
    fn evaluate_size(&self, n: u64) -> Option<u64> {
        self.size_polynomial.evaluate_unsigned(self.instance.with_n(n).index, "").ok()
    }

    fn look_up_entry(&self, counts: &Entries, size: u64) -> Answer {
        let index = counts.binary_search_by(|(entry_size, _)| entry_size.cmp(&WideInt::from_size(size)));
        let count = index.map(|index| counts[index].1.clone()).unwrap_or_default();
        Answer::Entry { key: self.key, k: Some(Weight::from_size(size)), count: Some(count) }
    }

    /// Returns 0 if the term is rejected.
    fn estimate_term_seconds(&self, size: u64, run: &Run) -> f64 {
        let mut seconds = 0.0;
        let record_seconds =
            &mut |computation: Computation<Entries>| computation.into_plan(run).map(|plan| seconds = plan.seconds());
        self.question
            .with_counts_computation(self.instance, SizeRange::Exactly(size), run, record_seconds)
            .map_or(0.0, |()| seconds)
    }

    /// Counts terms individually while their total estimate is within `time_limit_seconds`. Returns the first n that is
    /// deferred to a list.
    fn visit_individually(
        &self,
        first_n: u64,
        time_limit_seconds: f64,
        run: &Run,
        visitor: TermVisitor,
    ) -> Result<Option<u64>> {
        let (mut estimated_seconds, mut should_continue) = (0.0, true);
        for (n, size) in (first_n..=*self.n_range.end()).map_while(|n| Some((n, self.evaluate_size(n)?))) {
            let is_deferred =
                |estimated_seconds: f64| estimated_seconds > time_limit_seconds && n < *self.n_range.end();
            self.question.with_counts_computation(
                self.instance,
                SizeRange::Exactly(size),
                run,
                &mut |computation| {
                    estimated_seconds += TERM_OVERHEAD_SECONDS + computation.cost().seconds;
                    if !is_deferred(estimated_seconds) {
                        should_continue = visitor(self.look_up_entry(&computation.execute(run)?, size)).is_continue();
                    }
                    Ok(())
                },
            )?;
            if is_deferred(estimated_seconds) || !should_continue {
                return Ok(should_continue.then_some(n));
            }
        }
        Ok(None)
    }

    fn visit_from_list(&self, counts: &Entries, first_n: u64, run: &Run, visitor: TermVisitor) -> Result<()> {
        for size in (first_n..=*self.n_range.end()).map_while(|n| self.evaluate_size(n)) {
            run.check_cancelled()?;
            if visitor(self.look_up_entry(counts, size)).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Sequence for SizeSequence<'_> {
    fn visit_terms(&self, run: &Run, visitor: TermVisitor) -> Result<()> {
        let Some(first_n) = self.visit_individually(*self.n_range.start(), MIN_INDIVIDUAL_SECONDS, run, visitor)?
        else {
            return Ok(());
        };
        let remaining_range = Some(first_n..=*self.n_range.end())
            .filter(|remaining_range| remaining_range.end() - first_n < MAX_SCANNED_TERMS);
        let max_size =
            remaining_range.and_then(|remaining_range| remaining_range.map_while(|n| self.evaluate_size(n)).max());
        let max_size_seconds = max_size.map_or(0.0, |max_size| self.estimate_term_seconds(max_size, run));
        let Some(first_n) =
            self.visit_individually(first_n, INDIVIDUAL_TIME_FRACTION * max_size_seconds, run, visitor)?
        else {
            return Ok(());
        };
        let mut is_planned = false;
        let result = self.question.with_counts_computation(
            self.instance,
            max_size.map_or(SizeRange::All, SizeRange::UpTo),
            run,
            &mut |computation| {
                is_planned = true;
                let Some(first_n) = self.visit_individually(
                    first_n,
                    INDIVIDUAL_TIME_FRACTION * computation.cost().seconds,
                    run,
                    visitor,
                )?
                else {
                    return Ok(());
                };
                match computation.execute(run) {
                    Err(error) if error.kind() == ErrorKind::TooLarge => Ok(()),
                    counts_result => self.visit_from_list(&counts_result?, first_n, run, visitor),
                }
            },
        );
        // If the list is rejected, individual terms may still be feasible.
        if is_planned { result } else { Ok(()) }
    }
}
