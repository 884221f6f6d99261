//! One step of the sweep: a vertex selects its edges to unprocessed vertices, and leaves the frontier.

use super::pairings::{PatternClass, Rewiring, SegmentEnd};
use super::pattern::{self, ENTERED, FREE, FULL, HUB_SLOT, LEAVING, Pattern, Stage};

/// An edge that the vertex may select.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Link {
    /// The slot of the other vertex after the step.
    pub(super) slot: u8,
    pub(super) direction: Direction,
    /// For a link to the hub.
    pub(super) role: Option<Role>,
}

/// The direction of an edge, relative to the step's vertex. `Both` is an undirected edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Direction {
    Both,
    Out,
    In,
}

/// Which end of the path the vertex becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Start,
    Goal,
    Either,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step {
    /// The vertex's slot. Its neighbours that are new to the frontier are inserted there.
    pub(super) slot: u8,
    pub(super) is_on_frontier: bool,
    pub(super) inserted_count: u8,
    pub(super) links: Vec<Link>,
    /// Whether a path may avoid the vertex, which a tour may not.
    pub(super) may_skip: bool,
    /// The increase of the tracked length if the path visits the vertex, and if it skips it.
    pub(super) visited_shift: u32,
    pub(super) skipped_shift: u32,
    /// The low bits of the slots that have too few edges left to be an open end.
    pub(super) forbidden_end_mask: Pattern,
    /// The low bits of the slots that have too few edges left to be free.
    pub(super) forbidden_free_mask: Pattern,
    /// A bit for each stage that can occur after the step, and still lead to a path.
    pub(super) live_stage_mask: u8,
}

/// The indices in `Step::links` of the zero, one or two links that a step selects.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LinkChoice(pub(super) [Option<u8>; 2]);

impl Role {
    /// Returns the stage after an endpoint with this role is chosen, or `None` if `stage` admits no such endpoint.
    pub(super) fn advance_stage(self, stage: Stage) -> Option<Stage> {
        match (stage, self) {
            (Stage::NeedsBoth, Self::Start) => Some(Stage::NeedsGoal),
            (Stage::NeedsBoth, Self::Goal) => Some(Stage::NeedsStart),
            (Stage::NeedsBoth, Self::Either) => Some(Stage::NeedsEither),
            (Stage::NeedsGoal, Self::Start)
            | (Stage::NeedsStart, Self::Goal)
            | (Stage::HasBothEnds | Stage::Complete, _) => None,
            (Stage::NeedsGoal | Stage::NeedsStart | Stage::NeedsEither, _) => Some(Stage::HasBothEnds),
        }
    }
}

impl Direction {
    /// Returns a vertex's `digit` after adding an edge in this direction, or `None` if the vertex cannot take one.
    fn add_to_digit(self, digit: u64) -> Option<u64> {
        let bit = match self {
            Self::Out => LEAVING,
            Self::Both if digit == FREE => LEAVING,
            Self::In | Self::Both => ENTERED,
        };
        (digit & bit == 0).then_some(digit | bit)
    }

    fn to_opposite(self) -> Self {
        match self {
            Self::Both => Self::Both,
            Self::Out => Self::In,
            Self::In => Self::Out,
        }
    }
}

/// The vertex's digit and the pattern after the step, while its edges are being selected.
#[derive(Clone, Copy)]
struct PartialChoice {
    vertex_digit: u64,
    pattern: Pattern,
}

impl PartialChoice {
    fn with_link(self, Link { slot, direction, role }: Link) -> Option<Self> {
        let stage = Stage::from_pattern(self.pattern);
        let stage =
            role.map_or(Some(stage), |role| role.advance_stage(stage)).filter(|&stage| stage != Stage::Complete)?;
        let other_digit = direction.to_opposite().add_to_digit(pattern::get_digit(self.pattern, slot))?;
        Some(Self {
            vertex_digit: direction.add_to_digit(self.vertex_digit)?,
            pattern: stage.apply_to(self.pattern | pattern::encode_digit(other_digit, slot)),
        })
    }
}

impl Step {
    /// Returns `pattern` with its digits shifted to their slots after the step.
    pub(super) fn shift_slots(&self, pattern: Pattern) -> Pattern {
        pattern::splice_slots(pattern, self.slot, self.is_on_frontier.into(), self.inserted_count)
    }

    /// Maps a `slot` after the step to its index before the step. Returns `None` for a new slot.
    pub(super) fn find_source_slot(&self, slot: u8) -> Option<u8> {
        match slot.checked_sub(self.slot) {
            None => Some(slot),
            Some(offset) => offset
                .checked_sub(self.inserted_count)
                .map(|remaining_offset| self.slot + u8::from(self.is_on_frontier) + remaining_offset),
        }
    }

    fn get_vertex_digit(&self, pattern: Pattern) -> u64 {
        if self.is_on_frontier { pattern::get_digit(pattern, self.slot) } else { FREE }
    }

    /// Calls `visit` with each successor of the partial `source_pattern`. The omitted (passive) slots matter only
    /// through `has_passive_ends`: whether they contain an open end.
    pub(super) fn for_each_branch(
        &self,
        source_pattern: Pattern,
        has_passive_ends: bool,
        visit: &mut dyn FnMut(Pattern, LinkChoice),
    ) {
        let initial_choice = PartialChoice {
            vertex_digit: self.get_vertex_digit(source_pattern),
            pattern: self.shift_slots(source_pattern),
        };
        let mut emit_branch = |mut target_pattern: Pattern, choice: LinkChoice| {
            // If no open end remains, this step has joined the last two.
            if choice.0[0].is_some() && !has_passive_ends && pattern::mask_open_ends(target_pattern) == 0 {
                if Stage::from_pattern(target_pattern) != Stage::HasBothEnds {
                    return;
                }
                target_pattern = Stage::Complete.apply_to(target_pattern);
            }
            let infeasible_slots = pattern::mask_open_ends(target_pattern) & self.forbidden_end_mask
                | pattern::mask_slots_with(target_pattern, FREE) & self.forbidden_free_mask;
            if infeasible_slots == 0 && self.live_stage_mask >> Stage::from_pattern(target_pattern) as u8 & 1 == 1 {
                visit(target_pattern, choice);
            }
        };
        if initial_choice.vertex_digit == FULL || (initial_choice.vertex_digit == FREE && self.may_skip) {
            emit_branch(initial_choice.pattern, LinkChoice::default());
        }
        for (first_index, &link) in (0..).zip(&self.links) {
            let Some(partial_choice) = initial_choice.with_link(link) else { continue };
            if partial_choice.vertex_digit == FULL {
                emit_branch(partial_choice.pattern, LinkChoice([Some(first_index), None]));
                continue;
            }
            for (second_index, &second_link) in (0..).zip(&self.links).skip(usize::from(first_index) + 1) {
                if let Some(second_choice) =
                    partial_choice.with_link(second_link).filter(|_| second_link.slot != link.slot)
                {
                    emit_branch(second_choice.pattern, LinkChoice([Some(first_index), Some(second_index)]));
                }
            }
        }
    }

    pub(super) fn get_length_shift(&self, source_pattern: Pattern, choice: LinkChoice) -> u32 {
        let is_skipped = choice.0[0].is_none() && self.get_vertex_digit(source_pattern) == FREE;
        if is_skipped { self.skipped_shift } else { self.visited_shift }
    }

    /// Returns how a branch between two full patterns transforms the pairing, or `None` for the identity.
    pub(super) fn compute_rewiring(
        &self,
        source_pattern: Pattern,
        target_pattern: Pattern,
        LinkChoice([first_link_index, second_link_index]): LinkChoice,
    ) -> Option<Rewiring> {
        let get_segment_end = |link_index: u8| {
            let slot = self.links[usize::from(link_index)].slot;
            match self
                .find_source_slot(slot)
                .filter(|&source_slot| pattern::get_digit(source_pattern, source_slot) != FREE)
            {
                Some(source_slot) => SegmentEnd::Consumed(pattern::compute_end_rank(source_pattern, source_slot)),
                None => SegmentEnd::Created(pattern::compute_end_rank(target_pattern, slot)),
            }
        };
        let mut segment_ends = [
            get_segment_end(first_link_index?),
            second_link_index.map_or_else(
                || SegmentEnd::Consumed(pattern::compute_end_rank(source_pattern, self.slot)),
                get_segment_end,
            ),
        ];
        segment_ends.sort_unstable();
        let (source_class, target_class) =
            (PatternClass::from_pattern(source_pattern), PatternClass::from_pattern(target_pattern));
        let is_identity = source_class == target_class
            && matches!(
                segment_ends,
                [SegmentEnd::Consumed(old_rank), SegmentEnd::Created(new_rank)] if old_rank == new_rank
            );
        (!is_identity).then_some(Rewiring { source_class, target_class, segment_ends })
    }

    /// Returns whether the step's edges cross no edge of a processed vertex. `slot_count` is the size of the frontier
    /// after the step.
    pub(super) fn is_planar(&self, slot_count: u8) -> bool {
        let cycle_len = i32::from(slot_count) - 1;
        let adjacent_slots = [i32::from(self.slot) - 1, i32::from(self.slot + self.inserted_count)];
        let is_adjacent =
            |slot: u8| adjacent_slots.iter().any(|adjacent_slot| (adjacent_slot - i32::from(slot)) % cycle_len == 0);
        self.links
            .iter()
            .all(|link| link.slot == HUB_SLOT || self.find_source_slot(link.slot).is_none() || is_adjacent(link.slot))
    }
}
