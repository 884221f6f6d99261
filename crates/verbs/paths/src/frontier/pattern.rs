//! A *pattern* encodes the degree of each frontier vertex, and which endpoints of the path have been chosen.
//!
//! It has one two-bit *digit* per frontier *slot*. Slot 0 is the *hub*, a virtual vertex adjacent to every start and
//! goal, which closes an open path into a cycle.

pub(super) type Pattern = u64;

pub(super) const MAX_SLOTS: usize = 30;
pub(super) const HUB_SLOT: u8 = 0;

/// The digit values: a vertex has no selected edge (`FREE`), only an outgoing one (`LEAVING`), only an incoming one
/// (`ENTERED`), or two (`FULL`). One edge makes it an *open end*. If moves are reversible, every open end is `LEAVING`.
pub(super) const FREE: u64 = 0;
pub(super) const LEAVING: u64 = 1;
pub(super) const ENTERED: u64 = 2;
pub(super) const FULL: u64 = 3;

const STAGE_SHIFT: usize = 2 * MAX_SLOTS;
const SLOTS_MASK: Pattern = (1 << STAGE_SHIFT) - 1;
/// The low bit of every slot's digit.
const LOW_BITS_MASK: Pattern = SLOTS_MASK / 3;
pub(super) const STAGE_MASK: Pattern = !SLOTS_MASK;

/// Which endpoints of the path have been chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    NeedsBoth,
    NeedsGoal,
    NeedsStart,
    /// One end lies on a vertex that may be a start or a goal.
    NeedsEither,
    /// Both ends are chosen. The sweep for a cycle starts in this stage.
    HasBothEnds,
    /// The path is complete, so no further edge may be selected.
    Complete,
}

impl Stage {
    pub(super) const ALL: [Self; 6] =
        [Self::NeedsBoth, Self::NeedsGoal, Self::NeedsStart, Self::NeedsEither, Self::HasBothEnds, Self::Complete];

    pub(super) fn from_pattern(pattern: Pattern) -> Self {
        Self::ALL[(pattern >> STAGE_SHIFT) as usize]
    }

    pub(super) fn apply_to(self, pattern: Pattern) -> Pattern {
        pattern & SLOTS_MASK | (self as u64) << STAGE_SHIFT
    }
}

pub(super) fn get_digit(pattern: Pattern, slot: u8) -> u64 {
    pattern >> (2 * slot) & FULL
}

/// Returns the pattern that has `digit` in `slot` and zeros elsewhere.
pub(super) fn encode_digit(digit: u64, slot: u8) -> Pattern {
    digit << (2 * slot)
}

/// Returns a mask with the low bit of each slot that holds `digit`.
pub(super) fn mask_slots_with(pattern: Pattern, digit: u64) -> Pattern {
    let differences = pattern ^ (LOW_BITS_MASK * digit);
    !(differences | differences >> 1) & LOW_BITS_MASK
}

/// Returns a mask with the low bit of each slot that holds an open end.
pub(super) fn mask_open_ends(pattern: Pattern) -> Pattern {
    (pattern ^ pattern >> 1) & LOW_BITS_MASK
}

/// Returns the *rank* of the open end in `slot`: its index among all open ends. `LEAVING` ends come first, so that a
/// pairing joins only ends of opposite direction.
pub(super) fn compute_end_rank(pattern: Pattern, slot: u8) -> u8 {
    let (slot_digit, lower_mask) = (get_digit(pattern, slot), encode_digit(1, slot) - 1);
    let preceding_ends = if slot_digit == ENTERED { mask_slots_with(pattern, LEAVING) } else { 0 };
    (preceding_ends | mask_slots_with(pattern, slot_digit) & lower_mask).count_ones() as u8
}

/// Replaces `removed_count` slots starting at `start_slot` with `added_count` free slots.
pub(super) fn splice_slots(pattern: Pattern, start_slot: u8, removed_count: u8, added_count: u8) -> Pattern {
    let (lower_slots, upper_slots) =
        (pattern & (encode_digit(1, start_slot) - 1), (pattern & SLOTS_MASK) >> (2 * (start_slot + removed_count)));
    pattern & STAGE_MASK | upper_slots << (2 * (start_slot + added_count)) | lower_slots
}
