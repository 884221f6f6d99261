//! How each step transforms a list of terms.

use boardcount_math::WideInt;
use num_bigint::BigUint;

/// Lists of at most this many terms are merged by insertion.
const MAX_SHORT_LIST_LEN: usize = 16;

/// The number of paths that reach one level (total weight).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub level: WideInt,
    pub count: BigUint,
}

pub struct StepWeights {
    /// For each step, what a marked branch adds to the level.
    pub(super) level_increments: Vec<WideInt>,
    /// For each step, the nonzero factors by which an unmarked and a marked branch multiply the count. Empty if all are
    /// 1.
    factors: Vec<[BigUint; 2]>,
    /// How many of the highest levels are retained.
    max_terms: usize,
    /// For each step boundary, the minimum level that the prefix or the suffix must contribute to reach the minimum
    /// total.
    min_levels: Option<Vec<MinLevels>>,
}

struct MinLevels {
    prefix: WideInt,
    suffix: WideInt,
}

/// One branch of a step, in one direction.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) step: usize,
    pub(super) is_marked: bool,
    pub(super) is_forward: bool,
}

impl Term {
    pub(super) fn new_empty_path() -> Self {
        Self { level: WideInt::ZERO, count: 1u8.into() }
    }

    /// Finds the count of `level` in `terms`, which are sorted by descending level.
    pub fn find_count<'a>(terms: &'a [Self], level: &WideInt) -> Option<&'a BigUint> {
        terms.binary_search_by(|term| level.cmp(&term.level)).ok().map(|index| &terms[index].count)
    }
}

impl StepWeights {
    /// Retains the `max_terms` highest levels, and none below `min_level`.
    pub fn new(level_increments: Vec<WideInt>, max_terms: usize, min_level: Option<WideInt>) -> Self {
        let min_levels = min_level.map(|min_level| {
            let max_level: WideInt = level_increments.iter().filter(|increment| increment.is_positive()).sum();
            let mut min_levels = vec![MinLevels { prefix: &min_level - &max_level, suffix: min_level }];
            for increment in &level_increments {
                let (increment, previous_minima) =
                    (increment.max(&WideInt::ZERO).clone(), &min_levels[min_levels.len() - 1]);
                min_levels.push(MinLevels {
                    prefix: &previous_minima.prefix + &increment,
                    suffix: &previous_minima.suffix - &increment,
                });
            }
            min_levels
        });
        Self { level_increments, factors: Vec::new(), max_terms, min_levels }
    }

    pub fn with_factors(self, factors: Vec<[BigUint; 2]>) -> Self {
        Self { factors, ..self }
    }

    pub(super) fn has_long_lists(&self) -> bool {
        self.max_terms > MAX_SHORT_LIST_LEN
    }

    pub(super) fn get_factor(&self, step: usize, is_marked: bool) -> Option<&BigUint> {
        self.factors.get(step).map(|factors| &factors[usize::from(is_marked)])
    }

    /// Propagates `source` along `edge`, and merges the result into `sum`. Both are sorted by descending level.
    #[inline]
    pub(super) fn merge_terms(&self, sum: &mut Vec<Term>, source: &[Term], edge: Edge, scratch: &mut Vec<Term>) {
        if sum.is_empty() {
            return self.propagate_terms(source, edge, sum);
        }
        self.propagate_terms(source, edge, scratch);
        if self.has_long_lists() {
            sum.append(scratch);
            // The stable sort detects the two sorted runs, and merges them.
            sum.sort_by(|a, b| b.level.cmp(&a.level));
            sum.dedup_by(|term, first| (term.level == first.level).then(|| first.count += &term.count).is_some());
            return sum.truncate(self.max_terms);
        }
        let mut index = 0;
        for term in scratch.drain(..) {
            index += sum[index..].iter().take_while(|higher| higher.level > term.level).count();
            match sum.get_mut(index) {
                Some(existing) if existing.level == term.level => existing.count += term.count,
                _ if index == self.max_terms => return,
                _ => {
                    sum.truncate(self.max_terms - 1);
                    sum.insert(index, term);
                }
            }
        }
    }

    /// Writes `source`, propagated along the edge, to `target`, which must be empty.
    #[inline]
    fn propagate_terms(&self, source: &[Term], Edge { step, is_marked, is_forward }: Edge, target: &mut Vec<Term>) {
        target.extend_from_slice(source);
        if is_marked {
            target.iter_mut().for_each(|term| term.level += &self.level_increments[step]);
        }
        if let Some(min_levels) = &self.min_levels {
            let min_level = if is_forward { &min_levels[step + 1].prefix } else { &min_levels[step].suffix };
            target.truncate(target.partition_point(|term| term.level >= *min_level));
        }
        if let Some(factor) = self.get_factor(step, is_marked) {
            target.iter_mut().for_each(|term| term.count *= factor);
        }
    }
}
