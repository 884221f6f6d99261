//! The states between two blocks, stored as a few Cartesian products so that they are never enumerated.
//!
//! A *group* is one such product. Its rows are passive parts of the preceding block, its columns are active parts, and
//! each pair of a row and a column is a state. The two batches of the example in [`super`] produce one group each:
//!
//! ```text
//!     group 0:  rows cd = 00, 01    columns bz = 00, 10, 11
//!     group 1:  rows cd = 10        columns bz = 00, 11
//! ```
//!
//! The next block has different active flags, so it splits every row and every column again. Square b's step uses b, c
//! and y, which leaves d and z passive:
//!
//! ```text
//!     rows:     d = 0 occurs with c = 0 in group 0, and with c = 1 in group 1
//!               d = 1 occurs with c = 0 in group 0
//!
//!     columns:  z = 0 occurs with b = 0 and b = 1 in group 0, and with b = 0 in group 1
//!               z = 1 occurs with b = 1 in group 0, and with b = 1 in group 1
//! ```
//!
//! Passive parts that occur with exactly the same active parts form an equivalence *class*. Here each class has one
//! passive part; on a wide board, a class has hundreds.

use boardcount_math::BitSet;
use rustc_hash::FxHashMap;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Frontier<const WORDS: usize> {
    pub(super) groups: Vec<Group<WORDS>>,
    pub(super) state_count: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Group<const WORDS: usize> {
    pub(super) rows: Vec<BitSet<WORDS>>,
    /// Where the values of each row start in a layer.
    pub(super) row_addresses: Vec<usize>,
    pub(super) columns: Vec<BitSet<WORDS>>,
}

/// The active part of a row or a column, and the index of its group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ActivePart<const WORDS: usize> {
    pub(super) group_index: u32,
    pub(super) flags: BitSet<WORDS>,
}

/// Rows, or columns, in which every passive part occurs with every active part.
pub(super) struct EquivalenceClass<const WORDS: usize> {
    pub(super) passive_parts: Vec<BitSet<WORDS>>,
    /// Sorted.
    pub(super) active_parts: Vec<ActivePart<WORDS>>,
    /// The row or column index within its group, by passive part and then by active part.
    pub(super) member_indices: Vec<u32>,
}

/// A row or a column, split by the next block.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SplitMember<const WORDS: usize> {
    passive_part: BitSet<WORDS>,
    active_part: ActivePart<WORDS>,
    member_index: u32,
}

impl<const WORDS: usize> Frontier<WORDS> {
    /// The frontier before the first step, which has only the empty state.
    pub(super) fn new_initial() -> Self {
        let group = Group { rows: vec![BitSet::EMPTY], row_addresses: vec![0], columns: vec![BitSet::EMPTY] };
        Self { groups: vec![group], state_count: 1 }
    }

    /// Counts the stored bit sets.
    pub(super) fn count_bit_sets(&self) -> usize {
        self.groups.iter().map(|group| group.rows.len() + group.columns.len()).sum()
    }

    /// Partitions the rows or the columns of the groups, whichever `get_members` returns, into classes for a block with
    /// these `active_flags`.
    pub(super) fn compute_classes(
        &self,
        get_members: fn(&Group<WORDS>) -> &[BitSet<WORDS>],
        active_flags: BitSet<WORDS>,
    ) -> Vec<EquivalenceClass<WORDS>> {
        let mut split_members = Vec::new();
        for (group_index, group) in (0..).zip(&self.groups) {
            split_members.extend((0..).zip(get_members(group)).map(|(member_index, &flags)| SplitMember {
                passive_part: flags & !active_flags,
                active_part: ActivePart { group_index, flags: flags & active_flags },
                member_index,
            }));
        }
        split_members.sort_unstable();
        let (mut classes, mut class_indices) = (Vec::<EquivalenceClass<WORDS>>::new(), FxHashMap::default());
        let mut active_parts = Vec::new();
        for passive_part_splits in split_members.chunk_by(|a, b| a.passive_part == b.passive_part) {
            active_parts.clear();
            active_parts.extend(passive_part_splits.iter().map(|split| split.active_part));
            let class_index = class_indices.get(&active_parts).copied().unwrap_or(classes.len());
            if class_index == classes.len() {
                class_indices.insert(active_parts.clone(), class_index);
                classes.push(EquivalenceClass {
                    passive_parts: Vec::new(),
                    active_parts: active_parts.clone(),
                    member_indices: Vec::new(),
                });
            }
            classes[class_index].passive_parts.push(passive_part_splits[0].passive_part);
            classes[class_index].member_indices.extend(passive_part_splits.iter().map(|split| split.member_index));
        }
        classes
    }
}
