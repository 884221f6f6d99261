//! Random descents through a search tree: Knuth's estimator for its size, and greedy placements for its highest level
//! (total weight).

use boardcount_math::{Random, WideInt, iter_set_bits};
use boardcount_runtime::machine::costs::backtracking::{SECONDS_PER_BITSET_WORD, SECONDS_PER_BRANCH};
use num_traits::ToPrimitive;

use super::budget::TreeSize;
use super::tables::count_bits;
use super::tree::{MAX_CANDIDATES, Node, SearchTree};

/// The descents of one estimate examine about this many words, unless the search itself would take fewer.
const MAX_EXAMINED_WORDS: usize = 3_000_000;
const MIN_DESCENTS: usize = 128;
const MAX_GREEDY_DESCENTS: usize = 300;

/// The lower bound on `estimate_density`, which gives every choice a positive probability.
const MIN_DENSITY: f64 = 1e-3;

/// Caps the number of nodes that one sampled node represents. It is far above any feasible size, and far below
/// overflow.
const MAX_NODE_WEIGHT: f64 = 1e280;

/// Samples a number uniformly from the interval (0, 1].
fn sample_uniform(random: &mut Random) -> f64 {
    const RESOLUTION: u64 = 1 << 52;
    (random.sample_below(RESOLUTION) + 1) as f64 / RESOLUTION as f64
}

impl SearchTree {
    pub(super) fn estimate_size(&self) -> TreeSize {
        let (mut random, mut size_sum) = (Random::new(1), TreeSize::default());
        let (mut descent_count, mut examined_words) = (0, 0);
        let should_continue = |size_sum: TreeSize, descent_count: usize, examined_words: usize| {
            examined_words < MAX_EXAMINED_WORDS
                && SECONDS_PER_BITSET_WORD * (examined_words as f64) < size_sum.seconds / descent_count as f64 / 20.0
        };
        while descent_count < MIN_DESCENTS && examined_words < MAX_EXAMINED_WORDS
            || should_continue(size_sum, descent_count, examined_words)
        {
            let (mut node, mut node_weight) = (self.create_root(), 1.0);
            loop {
                let (piece_capacity, uncovered_count) =
                    (self.evaluate_node(&mut node).piece_capacity, count_bits(&node.uncovered_constraints));
                let compared_count = if piece_capacity > 1 { uncovered_count.min(MAX_CANDIDATES) } else { 0 };
                let word_count =
                    (compared_count + 4) * self.tables.vertex_word_count + self.tables.constraint_word_count;
                size_sum = TreeSize {
                    branch_count: size_sum.branch_count + node_weight,
                    seconds: size_sum.seconds
                        + node_weight * (SECONDS_PER_BRANCH + SECONDS_PER_BITSET_WORD * word_count as f64),
                };
                let choice_count = count_bits(&node.choices);
                examined_words += 100 + word_count + choice_count;
                if choice_count == 0 {
                    break;
                }
                // A choice is the next piece if it is occupied and all earlier ones are empty, so early choices are
                // sampled more often.
                let empty_probability = 1.0 - self.estimate_density(&node, piece_capacity);
                let compute_skip_probability =
                    |skipped_count: usize| libm::pow(empty_probability, skipped_count as f64);
                let total_probability = 1.0 - compute_skip_probability(choice_count);
                let skipped_count =
                    libm::log(1.0 - sample_uniform(&mut random) * total_probability) / libm::log(empty_probability);
                let skipped_count = (skipped_count as usize).min(choice_count - 1);
                node_weight = (node_weight * total_probability
                    / (compute_skip_probability(skipped_count) - compute_skip_probability(skipped_count + 1)))
                .min(MAX_NODE_WEIGHT);
                node = self.create_child(node, skipped_count);
            }
            descent_count += 1;
        }
        TreeSize {
            branch_count: size_sum.branch_count / descent_count as f64,
            seconds: size_sum.seconds / descent_count as f64,
        }
    }

    /// Estimates the fraction of the free bits that are occupied in the placements below `node`, which allows
    /// `piece_capacity` more pieces.
    fn estimate_density(&self, node: &Node, piece_capacity: usize) -> f64 {
        let (free_count, neighbourhood_size) = (count_bits(&node.free_bits) as f64, self.tables.mean_degree + 2.0);
        let random_density =
            if self.counts_in_bulk() { 0.0 } else { libm::log2(neighbourhood_size) / neighbourhood_size };
        let required_count =
            self.window.iter().map(|bound| bound.estimate_required_pieces(&node.level)).fold(0.0, f64::max);
        random_density
            .min(piece_capacity as f64 / free_count)
            .max(required_count / free_count)
            .clamp(MIN_DENSITY, 1.0 - MIN_DENSITY)
    }

    /// Returns the child of `node` for the choice that follows `skipped_count` others.
    fn create_child(&self, mut node: Node, skipped_count: usize) -> Node {
        let choice = std::iter::from_fn(|| Self::take_choice(&mut node)).nth(skipped_count);
        let mut child = node.clone();
        self.place_piece(&node, choice.expect("skipped_count is below the number of choices"), &mut child);
        child
    }

    /// Returns the highest level among some randomised greedy placements. The tree must have no window.
    pub(super) fn find_greedy_level(&self) -> Option<WideInt> {
        let tables = &self.tables;
        let weights: Vec<f64> =
            tables.weights.iter().map(|weight| weight.to_big_int().to_f64().unwrap_or(0.0)).collect();
        let count_common_bits =
            |a: &[u64], b: &[u64]| a.iter().zip(b).map(|(a, b)| f64::from((a & b).count_ones())).sum::<f64>();
        let (mut random, mut best_level, mut examined_words) = (Random::new(1), None, 0);
        for _ in 0..MAX_GREEDY_DESCENTS {
            let mut node = self.create_root();
            while examined_words < 10 * MAX_EXAMINED_WORDS {
                let is_placement = self.evaluate_node(&mut node).is_solution;
                best_level = best_level.max(is_placement.then(|| node.level.clone()));
                // A positive weight scores higher the fewer free vertices it blocks, and a negative one the more
                // constraints it satisfies.
                let compute_score = |bit: usize| match weights[bit] {
                    gain if gain > 0.0 => gain / (1.0 + count_common_bits(tables.get_conflicts(bit), &node.free_bits)),
                    loss => {
                        loss / (1.0
                            + count_common_bits(tables.get_covered_constraints(bit), &node.uncovered_constraints))
                    }
                };
                let choices = iter_set_bits(&node.choices)
                    .filter(|&bit| !is_placement || weights[bit] > 0.0)
                    .take(MAX_CANDIDATES);
                let scored_choices: Vec<(usize, f64)> =
                    choices.map(|bit| (bit, compute_score(bit) * (2.0 + sample_uniform(&mut random)))).collect();
                examined_words += (scored_choices.len() + count_bits(&node.uncovered_constraints).min(MAX_CANDIDATES))
                    * (tables.vertex_word_count + 8);
                let Some(&(bit, _)) = scored_choices.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
                node.free_bits[bit / 64] ^= 1 << (bit % 64);
                self.place_piece(&node.clone(), bit, &mut node);
            }
            if examined_words > MAX_EXAMINED_WORDS {
                break;
            }
        }
        best_level
    }
}
