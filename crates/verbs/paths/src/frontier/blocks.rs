//! Partitions the steps into *blocks*: short sequences of steps that touch only a few *active* slots.
//!
//! A block does not change the digits of the other, *passive* slots. The patterns that agree on those digits therefore
//! form an independent *group*, which is processed through the whole block while it is in the cache.

use boardcount_graph::order::Order;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::{self, ENTERED, FULL, HUB_SLOT, LEAVING, MAX_SLOTS, Pattern, STAGE_MASK};
use super::schedule::{FrontierCursor, SweepContext};
use super::step::Step;

/// The target maximum number of patterns in a group, unless a single step needs more.
const MAX_GROUP_PATTERNS: f64 = if cfg!(test) { 40.0 } else { 250.0 };
const MAX_STEPS_PER_BLOCK: usize = 7;

/// The base-2 logarithm of the maximum number of counts that a block sums into one, so that a word has spare bits for
/// the carries.
const MAX_GROWTH_BITS: f64 = 56.0;

/// A row of at least this many vertices ends the current block, so that all rows are partitioned identically.
const MIN_ROW_LEN: usize = 3;

pub(super) struct Block {
    pub(super) steps: Vec<Step>,
    /// The bits of a pattern that the block reads.
    pub(super) active_mask: Pattern,
    /// The ranges of passive slots between the active slots.
    passive_ranges: Vec<std::ops::Range<u8>>,
}

/// The distinct blocks of a sweep, and the order in which they are applied.
#[derive(Default)]
pub(super) struct Blocks {
    pub(super) distinct_blocks: Vec<Block>,
    /// Indices into `distinct_blocks`, in sweep order.
    pub(super) index_sequence: Vec<u32>,
    indices_by_steps: FxHashMap<Vec<Step>, u32>,
}

impl Blocks {
    /// The frontier must fit in a pattern. If `use_single_steps` is set, each block has one step.
    pub(super) fn new(context: SweepContext, order: &Order, use_single_steps: bool) -> Self {
        let (graph, mut cursor) = (&context.contracted_graph.graph, FrontierCursor::new(context, order));
        let (mut blocks, mut steps, mut touched_vertices) = (Self::default(), Vec::new(), FxHashSet::default());
        let (mut pattern_count, mut growth_bits, mut row_start) = (1.0, 0.0, 0);
        for (position, &vertex) in order.vertices.iter().enumerate() {
            let is_touched = |other: &&u32| **other == vertex || graph.has_edge(vertex, **other);
            let touched_slots: Vec<_> =
                cursor.frontier().iter().filter(is_touched).map(|&v| (v, cursor.get_allowed_digits(v))).collect();
            let compute_growth_factor = |touched_vertices: &FxHashSet<u32>| -> f64 {
                let newly_touched_slots = touched_slots.iter().filter(|(other, _)| !touched_vertices.contains(other));
                newly_touched_slots.map(|(_, digits)| digits.count_digits(context.problem.is_reversible)).product()
            };
            let step = cursor.next_step().expect("the frontier fits in a pattern");
            let step_growth_bits = libm::log2(((step.links.len() + 1).pow(2) * MAX_SLOTS) as f64 / 2.0);
            let starts_row = position >= row_start + MIN_ROW_LEN && order.row_ends.binary_search(&position).is_ok();
            let is_block_full = use_single_steps
                || steps.len() == MAX_STEPS_PER_BLOCK
                || pattern_count * compute_growth_factor(&touched_vertices) > MAX_GROUP_PATTERNS
                || growth_bits + step_growth_bits > MAX_GROWTH_BITS;
            if !steps.is_empty() && (is_block_full || starts_row) {
                blocks.push_block(std::mem::take(&mut steps));
                touched_vertices.clear();
                (pattern_count, growth_bits) = (1.0, 0.0);
            }
            row_start = if starts_row { position } else { row_start };
            (pattern_count, growth_bits) =
                (pattern_count * compute_growth_factor(&touched_vertices), growth_bits + step_growth_bits);
            touched_vertices.extend(graph.neighbours(vertex));
            steps.push(step);
        }
        blocks.push_block(steps);
        blocks
    }

    fn push_block(&mut self, steps: Vec<Step>) {
        let block_index = self.indices_by_steps.entry(steps).or_insert_with_key(|steps| {
            self.distinct_blocks.push(Block::new(steps.clone()));
            self.distinct_blocks.len() as u32 - 1
        });
        self.index_sequence.push(*block_index);
    }
}

impl Block {
    fn new(steps: Vec<Step>) -> Self {
        // For each current slot, its index before the block. A touched or new slot is `None`.
        let mut original_slots: Vec<Option<u8>> =
            (0..MAX_SLOTS as u8).map(|slot| (slot != HUB_SLOT).then_some(slot)).collect();
        // Whether some active slot ever lies just before each slot.
        let mut follows_active = [false; MAX_SLOTS];
        for step in &steps {
            let (step_slot, inserted_count) = (usize::from(step.slot), usize::from(step.inserted_count));
            original_slots.resize(original_slots.len().max(MAX_SLOTS + 1), None);
            original_slots.splice(
                step_slot..step_slot + usize::from(step.is_on_frontier),
                std::iter::repeat_n(None, inserted_count),
            );
            step.links.iter().for_each(|link| original_slots[usize::from(link.slot)] = None);
            for pair in original_slots.windows(2) {
                if let [None, Some(slot)] = *pair {
                    follows_active[usize::from(slot)] = true;
                }
            }
        }
        let (mut active_mask, mut passive_ranges) = (STAGE_MASK, Vec::<std::ops::Range<u8>>::new());
        for slot in 0..MAX_SLOTS as u8 {
            match passive_ranges.last_mut() {
                _ if !original_slots.contains(&Some(slot)) => active_mask |= pattern::encode_digit(FULL, slot),
                Some(last_range) if last_range.end == slot && !follows_active[usize::from(slot)] => last_range.end += 1,
                _ => passive_ranges.push(slot..slot + 1),
            }
        }
        Self { steps, active_mask, passive_ranges }
    }

    /// Returns `passive_digits` shifted to their slots after the block.
    pub(super) fn shift_slots(&self, passive_digits: Pattern) -> Pattern {
        self.steps.iter().fold(passive_digits, |passive_digits, step| step.shift_slots(passive_digits))
    }

    /// Returns one representative of all passive patterns that have the same number of open ends in each passive range.
    /// The block transforms the pairings of all these patterns identically.
    pub(super) fn canonicalise_passive(&self, passive_digits: Pattern) -> Pattern {
        let mut representative = 0;
        for range in &self.passive_ranges {
            let (mut slot, range_mask) =
                (range.start, pattern::encode_digit(1, range.end) - pattern::encode_digit(1, range.start));
            for digit in [LEAVING, ENTERED] {
                for _ in 0..(pattern::mask_slots_with(passive_digits, digit) & range_mask).count_ones() {
                    representative |= pattern::encode_digit(digit, slot);
                    slot += 1;
                }
            }
        }
        representative
    }
}
