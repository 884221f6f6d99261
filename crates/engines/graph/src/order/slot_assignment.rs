//! A representation of an order that is cheap to update: each vertex has a time *slot*, which several may share.
//!
//! A vertex is on the frontier from its own slot to that of its last neighbour: its *span*. Each vertex on the frontier
//! adds one bit to the log2 of the state count, and each edge among them subtracts a fraction of a bit. The result is
//! the *width* of a slot. Moving a vertex changes only the slots that it crosses, and its cost is proportional to those
//! slots and the nearby edges.

use crate::Graph;

/// Widths are fixed-point numbers with this many units per bit.
pub(super) const UNITS_PER_BIT: i32 = 24;

/// Two adjacent vertices have three placements instead of four, which saves about a third of a bit.
const MAX_EDGE_DISCOUNT: f64 = 1.0 / 3.0;

/// The limit on the total discount for the edges of a vertex. Without it, a thick frontier would appear to cost
/// nothing.
const MAX_VERTEX_DISCOUNT: f64 = 0.5;

/// An inclusive range of slots.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    first: u32,
    last: u32,
}

/// The total cost of the slots that a move crosses, before and after the move.
pub(super) struct MoveEffect {
    pub(super) old_cost: f64,
    pub(super) new_cost: f64,
    pub(super) crossed_slot_count: usize,
}

#[derive(Clone)]
pub(super) struct SlotAssignment<'a> {
    graph: &'a Graph,
    /// The reduction in width for each edge within the frontier, in units of `1 / UNITS_PER_BIT` bits.
    edge_discount: i32,
    spans: Vec<Span>,
    widths: Vec<i32>,
    /// A difference array for the move under evaluation: each slot's change in width minus that of the previous slot.
    width_deltas: Vec<i32>,
    /// The undo log of the move under evaluation: each changed vertex with its previous span.
    old_spans: Vec<(u32, Span)>,
}

impl Span {
    const EMPTY: Self = Self { first: 1, last: 0 };

    fn intersect(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }

    fn to_range(self) -> std::ops::Range<usize> {
        self.first as usize..self.last as usize + 1
    }
}

impl<'a> SlotAssignment<'a> {
    /// `slots` has the slot of each vertex, which must be below `slot_count`.
    pub(super) fn new(graph: &'a Graph, slots: &[u32], slot_count: usize) -> Self {
        let edges_per_vertex = graph.edge_count() as f64 / graph.len() as f64;
        let mut assignment = Self {
            graph,
            edge_discount: (f64::from(UNITS_PER_BIT) * MAX_EDGE_DISCOUNT.min(MAX_VERTEX_DISCOUNT / edges_per_vertex))
                as i32,
            spans: vec![Span::EMPTY; graph.len()],
            widths: vec![0; slot_count],
            width_deltas: vec![0; slot_count + 1],
            old_spans: Vec::new(),
        };
        for (vertex, &first) in (0..).zip(slots) {
            let last =
                graph.neighbours(vertex).iter().map(|&neighbour| slots[neighbour as usize]).fold(first, u32::max);
            assignment.record_width_change(vertex, Span { first, last }, 1);
            assignment.spans[vertex as usize] = Span { first, last };
        }
        assignment.apply_width_deltas(Span { first: 0, last: slot_count as u32 - 1 });
        assignment
    }

    pub(super) fn get_slot(&self, vertex: u32) -> u32 {
        self.spans[vertex as usize].first
    }

    pub(super) fn widths(&self) -> &[i32] {
        &self.widths
    }

    /// Returns the slots at which `vertex` is on the frontier.
    pub(super) fn get_span(&self, vertex: u32) -> std::ops::Range<usize> {
        self.spans[vertex as usize].to_range()
    }

    /// Moves `vertex` to `target_slot` if `is_acceptable` accepts the effect. `get_slot_cost` maps a width to the cost
    /// of a slot.
    pub(super) fn try_move(
        &mut self,
        vertex: u32,
        target_slot: u32,
        get_slot_cost: impl Fn(i32) -> f64,
        is_acceptable: impl FnOnce(MoveEffect) -> bool,
    ) {
        let source_slot = self.get_slot(vertex);
        let crossed_span = Span { first: source_slot.min(target_slot), last: source_slot.max(target_slot) };
        self.move_spans(vertex, target_slot, crossed_span);
        let (mut effect, mut width_change) =
            (MoveEffect { old_cost: 0.0, new_cost: 0.0, crossed_slot_count: crossed_span.to_range().len() }, 0);
        for (&width, delta) in
            self.widths[crossed_span.to_range()].iter().zip(&self.width_deltas[crossed_span.to_range()])
        {
            width_change += delta;
            effect.old_cost += get_slot_cost(width);
            effect.new_cost += get_slot_cost(width + width_change);
        }
        if is_acceptable(effect) {
            return self.apply_width_deltas(crossed_span);
        }
        self.width_deltas[crossed_span.first as usize..=crossed_span.last as usize + 1].fill(0);
        self.old_spans.iter().for_each(|&(vertex, span)| self.spans[vertex as usize] = span);
    }

    /// Updates the spans for a move, and records the resulting `width_deltas`.
    fn move_spans(&mut self, vertex: u32, target_slot: u32, crossed_span: Span) {
        let (old_span, new_span) = (self.spans[vertex as usize], self.compute_span(vertex, target_slot));
        self.old_spans.clear();
        self.record_width_change(vertex, old_span.intersect(crossed_span), -1);
        self.record_width_change(vertex, new_span.intersect(crossed_span), 1);
        self.set_span(vertex, new_span);
        for &neighbour in self.graph.neighbours(vertex) {
            let Span { first, last } = self.spans[neighbour as usize];
            if target_slot > last {
                self.record_width_change(neighbour, Span { first: last + 1, last: target_slot }, 1);
                self.set_span(neighbour, Span { first, last: target_slot });
            } else if last == old_span.first {
                let shortened_span = self.compute_span(neighbour, first);
                self.record_width_change(neighbour, Span { first: shortened_span.last + 1, last }, -1);
                self.set_span(neighbour, shortened_span);
            }
        }
    }

    fn compute_span(&self, vertex: u32, first: u32) -> Span {
        Span {
            first,
            last: self.graph.neighbours(vertex).iter().map(|&neighbour| self.get_slot(neighbour)).fold(first, u32::max),
        }
    }

    fn set_span(&mut self, vertex: u32, span: Span) {
        self.old_spans.push((vertex, std::mem::replace(&mut self.spans[vertex as usize], span)));
    }

    /// Records that `vertex` joins the frontier during `span` if `sign` is 1, or leaves it if `sign` is -1.
    fn record_width_change(&mut self, vertex: u32, span: Span, sign: i32) {
        let mut add_to_span = |Span { first, last }: Span, amount: i32| {
            if first <= last {
                self.width_deltas[first as usize] += amount;
                self.width_deltas[last as usize + 1] -= amount;
            }
        };
        add_to_span(span, sign * UNITS_PER_BIT);
        for &neighbour in self.graph.neighbours(vertex) {
            add_to_span(span.intersect(self.spans[neighbour as usize]), -sign * self.edge_discount);
        }
    }

    fn apply_width_deltas(&mut self, span: Span) {
        let mut width_change = 0;
        for slot in span.to_range() {
            width_change += std::mem::take(&mut self.width_deltas[slot]);
            self.widths[slot] += width_change;
        }
        self.width_deltas[span.last as usize + 1] = 0;
    }
}

#[cfg(test)]
mod tests {
    use boardcount_math::Random;

    use super::*;

    #[test]
    fn incremental_widths_match_recomputed_widths() {
        let mut random = Random::new(1);
        let mut random_below = |limit: u64| random.sample_below(limit) as u32;
        let edges: Vec<_> = (0..40).map(|_| (random_below(20), random_below(20))).filter(|(a, b)| a != b).collect();
        let graph = Graph::from_edges(20, &edges, Vec::new());
        let mut assignment = SlotAssignment::new(&graph, &[0; 20], 12);
        for _ in 0..500 {
            assignment.try_move(random_below(20), random_below(12), f64::from, |_| random_below(2) == 0);
            let slots: Vec<u32> = graph.vertices().map(|vertex| assignment.get_slot(vertex)).collect();
            assert_eq!(assignment.widths, SlotAssignment::new(&graph, &slots, 12).widths);
        }
    }
}
