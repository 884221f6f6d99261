//! The connectivity state of the frontier, and its transitions. A *segment* is a connected part of the path so far.

use crate::path_problem::PathKind;

pub(super) const MAX_SLOTS: usize = 24;

/// The kind of path that is counted, which determines the valid transitions.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PathRules {
    is_closed: bool,
    is_tour: bool,
    is_undirected: bool,
    /// If set, segments are undirected.
    is_reversible: bool,
}

/// Which endpoint of a path a square may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Neither,
    Start,
    Goal,
    Either,
}

/// A frontier square in one byte: it has no selected edge (`UNUSED`), can take no more (`FULL`), or is the open end of
/// a segment.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(transparent)]
struct Slot(u8);

/// The other end of an open end's segment.
#[derive(Clone, Copy, PartialEq)]
enum Mate {
    /// That end is on the frontier, in the slot with this index.
    InSlot(usize),
    /// That end has left the frontier as an endpoint of the path.
    Endpoint(Role),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State {
    /// The slots beyond the frontier are full.
    slots: [Slot; MAX_SLOTS],
    /// `None` if the length is unconstrained.
    remaining_moves: Option<u64>,
    /// Whether the path is complete, in which case the slots are irrelevant.
    pub(super) is_complete: bool,
}

/// The slots are hashed as one byte slice, not individually.
impl std::hash::Hash for State {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write(bytemuck::cast_slice(&self.slots));
        hasher.write_u64(self.remaining_moves.unwrap_or(0));
    }
}

impl PathRules {
    pub(super) fn new(PathKind { is_closed, is_tour, is_undirected }: PathKind, is_reversible: bool) -> Self {
        Self { is_closed, is_tour, is_undirected, is_reversible }
    }

    /// Returns how many times a path between endpoints with roles `a` and `b` counts.
    fn count_directions(self, a: Role, b: Role) -> usize {
        let direction_count = usize::from(a.may_start() && b.may_end()) + usize::from(b.may_start() && a.may_end());
        if self.is_undirected { direction_count.min(1) } else { direction_count }
    }
}

impl Role {
    const ALL: [Self; 4] = [Self::Neither, Self::Start, Self::Goal, Self::Either];

    pub(super) fn new(may_start: bool, may_end: bool) -> Self {
        Self::ALL[usize::from(may_start) + 2 * usize::from(may_end)]
    }

    fn may_start(self) -> bool {
        matches!(self, Self::Start | Self::Either)
    }

    fn may_end(self) -> bool {
        matches!(self, Self::Goal | Self::Either)
    }
}

impl Slot {
    const UNUSED: Self = Self(0xff);
    const FULL: Self = Self(0xfe);
    /// An open end stores its mate's slot, or its mate's role plus this offset.
    const ROLE_OFFSET: u8 = 0x20;
    /// The flag that marks the head of a directed segment: the end that its last move enters.
    const HEAD_FLAG: u8 = 0x40;

    fn from_mate(mate: Mate, is_head: bool) -> Self {
        let encoded_mate = match mate {
            Mate::InSlot(slot) => slot as u8,
            Mate::Endpoint(role) => Self::ROLE_OFFSET + role as u8,
        };
        Self(if is_head { encoded_mate | Self::HEAD_FLAG } else { encoded_mate })
    }

    /// Returns `None` unless the slot is an open end.
    fn mate(self) -> Option<Mate> {
        match self.0 & !Self::HEAD_FLAG {
            _ if self == Self::UNUSED || self == Self::FULL => None,
            slot @ ..Self::ROLE_OFFSET => Some(Mate::InSlot(slot.into())),
            role => Some(Mate::Endpoint(Role::ALL[usize::from(role - Self::ROLE_OFFSET)])),
        }
    }

    fn is_head(self) -> bool {
        self.0 & Self::HEAD_FLAG != 0
    }
}

impl State {
    pub(super) fn new(move_count: Option<u64>) -> Self {
        Self { slots: [Slot::FULL; MAX_SLOTS], remaining_moves: move_count, is_complete: false }
    }

    /// Returns the state with a new square in `slot`, or `None` if a tour is already complete.
    pub(super) fn add_square(mut self, slot: usize, rules: PathRules) -> Option<Self> {
        if self.is_complete {
            return (!rules.is_tour).then_some(self);
        }
        self.slots[slot] = Slot::UNUSED;
        Some(self)
    }

    /// Appends to `successors` the states after a move between slots `from` and `to`.
    pub(super) fn add_edge(mut self, from: usize, to: usize, rules: PathRules, successors: &mut Vec<Self>) {
        let accepts_edge = |slot: Slot, needs_head: bool| {
            slot == Slot::UNUSED || (slot != Slot::FULL && (rules.is_reversible || slot.is_head() == needs_head))
        };
        if !accepts_edge(self.slots[from], true)
            || !accepts_edge(self.slots[to], false)
            || self.remaining_moves == Some(0)
        {
            return;
        }
        self.remaining_moves = self.remaining_moves.map(|move_count| move_count - 1);
        // An unused square is both ends of its own segment.
        let [tail, head] = [from, to].map(|slot| self.slots[slot].mate().unwrap_or(Mate::InSlot(slot)));
        (self.slots[from], self.slots[to]) = (Slot::FULL, Slot::FULL);
        match (tail, head) {
            _ if tail == Mate::InSlot(to) => {
                let direction_count = 1 + usize::from(rules.is_reversible && !rules.is_undirected);
                self.complete_path(if rules.is_closed { direction_count } else { 0 }, rules, successors);
            }
            (Mate::Endpoint(a), Mate::Endpoint(b)) => {
                self.complete_path(rules.count_directions(a, b), rules, successors)
            }
            _ => {
                for (end, mate, is_head) in [(tail, head, false), (head, tail, !rules.is_reversible)] {
                    if let Mate::InSlot(slot) = end {
                        self.slots[slot] = Slot::from_mate(mate, is_head);
                    }
                }
                successors.push(self);
            }
        }
    }

    /// Appends to `successors` the states after the square in `slot`, which has the given `role`, leaves the frontier.
    pub(super) fn remove_square(mut self, slot: usize, role: Role, rules: PathRules, successors: &mut Vec<Self>) {
        let leaving_slot = std::mem::replace(&mut self.slots[slot], Slot::FULL);
        let role = match role {
            _ if rules.is_closed => Role::Neither,
            _ if rules.is_reversible || leaving_slot.mate().is_none() => role,
            _ => Role::new(role.may_start() && !leaving_slot.is_head(), role.may_end() && leaving_slot.is_head()),
        };
        match leaving_slot.mate() {
            None if leaving_slot == Slot::FULL => successors.push(self.remove_slot(slot)),
            // A strip has more than one square, so a path of zero moves is not a tour.
            None if rules.is_tour => {}
            None => {
                self.complete_path(usize::from(role == Role::Either), rules, successors);
                successors.push(self.remove_slot(slot));
            }
            Some(Mate::Endpoint(other_role)) => {
                self.complete_path(rules.count_directions(role, other_role), rules, successors)
            }
            Some(Mate::InSlot(mate_slot)) if self.can_add_endpoint(role, rules) => {
                self.slots[mate_slot] = Slot::from_mate(Mate::Endpoint(role), self.slots[mate_slot].is_head());
                successors.push(self.remove_slot(slot));
            }
            Some(Mate::InSlot(_)) => {}
        }
    }

    /// Returns whether the path can have one more endpoint with the given `role`.
    fn can_add_endpoint(&self, role: Role, rules: PathRules) -> bool {
        let mut endpoint_roles = self.slots.iter().filter_map(|slot| match slot.mate()? {
            Mate::Endpoint(role) => Some(role),
            Mate::InSlot(_) => None,
        });
        rules.count_directions(role, endpoint_roles.next().unwrap_or(Role::Either)) > 0
            && endpoint_roles.next().is_none()
    }

    /// Removes `slot`, and decrements the indices of the later slots.
    fn remove_slot(mut self, slot: usize) -> Self {
        self.slots[slot..].rotate_left(1);
        for other_slot in &mut self.slots {
            if let Some(Mate::InSlot(mate_slot)) = other_slot.mate()
                && mate_slot > slot
            {
                *other_slot = Slot::from_mate(Mate::InSlot(mate_slot - 1), other_slot.is_head());
            }
        }
        self
    }

    /// Appends the completed state `multiplicity` times, if no other segment remains.
    fn complete_path(self, multiplicity: usize, rules: PathRules, successors: &mut Vec<Self>) {
        let is_final = |&slot: &Slot| slot == Slot::FULL || (slot == Slot::UNUSED && !rules.is_tour);
        if self.remaining_moves.is_none_or(|move_count| move_count == 0) && self.slots.iter().all(is_final) {
            successors.extend(std::iter::repeat_n(
                Self { is_complete: true, ..Self::new(self.remaining_moves) },
                multiplicity,
            ));
        }
    }
}
