//! A resumable depth-first traversal of the placements whose level (total weight) is in a window.

use std::sync::Arc;

use boardcount_math::{WideInt, iter_set_bits};
use boardcount_runtime::{ProgressTracker, Result, Run};
use fearless_simd::dispatch;

use super::budget::WorkBudget;
use super::tables::{BitTables, count_bits, create_full_set};
use super::window::LevelBound;

/// A cursor pauses at least this often, so that its run can be cancelled.
const BRANCHES_PER_PAUSE: u64 = if cfg!(test) { 1 << 6 } else { 1 << 14 };

/// The covering constraint with the fewest free members is selected from at most this many candidates.
pub(super) const MAX_CANDIDATES: usize = 256;

/// The tree is split until it has this many subtrees. The number is machine-independent, since samples depend on it.
const TARGET_SUBTREE_COUNT: usize = 256;
const MAX_SPLIT_ROUNDS: usize = 8;

#[derive(Clone)]
pub(super) struct SearchTree {
    pub(super) tables: Arc<BitTables>,
    /// The bounds on a placement's level: a ceiling, a floor, both or neither.
    pub(super) window: Vec<LevelBound>,
    /// Whether a node that satisfies all constraints represents all its extensions at once, if the weights allow that.
    pub(super) allows_bulk_counting: bool,
}

/// A partial placement.
#[derive(Clone)]
pub(super) struct Node {
    pub(super) level: WideInt,
    /// The bits that may still take a piece.
    pub(super) free_bits: Vec<u64>,
    /// The covering constraints that are not yet satisfied.
    pub(super) uncovered_constraints: Vec<u64>,
    /// The bits still to try for the next piece.
    pub(super) choices: Vec<u64>,
}

/// The result of evaluating a node.
#[derive(Clone, Copy, Default)]
pub(super) struct NodeStatus {
    /// The node is a placement in the window, or represents several in bulk.
    pub(super) is_solution: bool,
    /// The window excluded some placements below the node.
    pub(super) is_pruned: bool,
    /// How many more pieces the window allows.
    pub(super) piece_capacity: usize,
}

/// A position in the traversal of a subtree.
#[derive(Clone)]
pub(super) struct Cursor {
    /// The bits of the pieces placed so far.
    pub(super) placed_bits: Vec<usize>,
    /// The nodes from the subtree's root down. Those beyond `depth` are kept to reuse their allocations.
    nodes: Vec<Node>,
    depth: usize,
    /// Whether the node at `depth` has not been passed to `evaluate_node` yet.
    is_unevaluated: bool,
    pub(super) branch_count: u64,
    pub(super) was_pruned: bool,
}

/// Why a cursor stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StopReason {
    Solution,
    Pause,
    End,
}

/// How a traversal continues after a solution.
pub(super) enum TraversalControl {
    Continue,
    /// Continues with this level as the floor.
    RaiseFloor(WideInt),
    Stop,
}

impl Cursor {
    fn new(placed_bits: Vec<usize>, node: Node, was_pruned: bool) -> Self {
        Self { placed_bits, nodes: vec![node], depth: 0, is_unevaluated: true, branch_count: 0, was_pruned }
    }

    pub(super) fn node(&self) -> &Node {
        &self.nodes[self.depth]
    }
}

impl SearchTree {
    pub(super) fn create_root(&self) -> Node {
        let tables = &self.tables;
        let (free_bits, uncovered_constraints) =
            (create_full_set(tables.weights.len()), create_full_set(tables.constraint_count));
        Node { level: WideInt::ZERO, free_bits, uncovered_constraints, choices: vec![0; tables.vertex_word_count] }
    }

    pub(super) fn create_cursor(&self) -> Cursor {
        Cursor::new(Vec::new(), self.create_root(), false)
    }

    pub(super) fn counts_in_bulk(&self) -> bool {
        self.allows_bulk_counting && self.tables.conflict_free_weight.is_some()
    }

    /// Returns how many more pieces the window allows, or `None` if `node` cannot reach the window.
    #[inline(always)]
    fn compute_capacity(&self, node: &Node) -> Option<usize> {
        self.window.iter().try_fold(usize::MAX, |min_capacity, bound| {
            Some(bound.compute_capacity(&node.level, &node.free_bits, &self.tables)?.min(min_capacity))
        })
    }

    /// Whether a level is in the window.
    #[inline(always)]
    pub(super) fn contains_level(&self, level: &WideInt) -> bool {
        self.window.iter().all(|bound| !bound.compute_slack(level).is_negative())
    }

    /// Computes the choices of `node` and returns its status.
    #[inline(always)]
    pub(super) fn evaluate_node(&self, node: &mut Node) -> NodeStatus {
        let (tables, uncovered_count) = (&*self.tables, count_bits(&node.uncovered_constraints));
        node.choices.fill(0);
        let Some(piece_capacity) = self
            .compute_capacity(node)
            .filter(|piece_capacity| uncovered_count <= piece_capacity.saturating_mul(tables.max_covered_count.max(1)))
        else {
            return NodeStatus { is_pruned: true, ..NodeStatus::default() };
        };
        if uncovered_count == 0 {
            let is_in_window = self.contains_level(&node.level);
            if piece_capacity > 0 && !self.counts_in_bulk() {
                node.choices.copy_from_slice(&node.free_bits);
            }
            if piece_capacity == 1 && !self.counts_in_bulk() {
                let excluded_bits = iter_set_bits(&node.free_bits)
                    .filter(|&bit| !self.contains_level(&(&node.level + &tables.weights[bit])));
                excluded_bits.for_each(|bit| node.choices[bit / 64] &= !(1 << (bit % 64)));
            }
            let is_pruned = !is_in_window
                || piece_capacity == 1
                || (piece_capacity == 0 || self.counts_in_bulk()) && piece_capacity < count_bits(&node.free_bits);
            return NodeStatus { is_solution: is_in_window || self.counts_in_bulk(), is_pruned, piece_capacity };
        }
        node.choices.copy_from_slice(&node.free_bits);
        if piece_capacity == 1 {
            // The last piece must satisfy every remaining constraint.
            for constraint_index in iter_set_bits(&node.uncovered_constraints) {
                if !intersect_in_place(&mut node.choices, tables.get_constraint_members(constraint_index)) {
                    break;
                }
            }
        } else {
            intersect_in_place(
                &mut node.choices,
                tables.get_constraint_members(self.select_constraint(&node.uncovered_constraints, &node.free_bits)),
            );
        }
        NodeStatus { is_solution: false, is_pruned: piece_capacity == 1, piece_capacity }
    }

    /// Returns the constraint with the fewest free members (the minimum remaining values heuristic).
    #[inline(always)]
    fn select_constraint(&self, uncovered_constraints: &[u64], free_bits: &[u64]) -> usize {
        let (mut best_constraint, mut min_member_count) = (0, u32::MAX);
        for constraint_index in iter_set_bits(uncovered_constraints).take(MAX_CANDIDATES) {
            let member_count = self
                .tables
                .get_constraint_members(constraint_index)
                .iter()
                .zip(free_bits)
                .map(|(a, b)| (a & b).count_ones())
                .sum();
            if member_count < min_member_count {
                (best_constraint, min_member_count) = (constraint_index, member_count);
                if member_count <= 1 {
                    break;
                }
            }
        }
        best_constraint
    }

    /// Removes the first choice of `node`, and excludes it from the subtrees of the later choices.
    #[inline(always)]
    pub(super) fn take_choice(node: &mut Node) -> Option<usize> {
        let word_index = node.choices.iter().position(|&word| word != 0)?;
        let bit = node.choices[word_index].trailing_zeros() as usize;
        node.choices[word_index] ^= 1 << bit;
        node.free_bits[word_index] ^= 1 << bit;
        Some(64 * word_index + bit)
    }

    /// Sets `child` to `parent` with an additional piece on `bit`.
    #[inline(always)]
    pub(super) fn place_piece(&self, parent: &Node, bit: usize, child: &mut Node) {
        let assign_difference = |target: &mut [u64], set: &[u64], removed_set: &[u64]| {
            target.iter_mut().zip(set).zip(removed_set).for_each(|((target, set), removed)| *target = set & !removed);
        };
        assign_difference(&mut child.free_bits, &parent.free_bits, self.tables.get_conflicts(bit));
        assign_difference(
            &mut child.uncovered_constraints,
            &parent.uncovered_constraints,
            self.tables.get_covered_constraints(bit),
        );
        child.level = &parent.level + &self.tables.weights[bit];
    }

    /// Advances `cursor` to the next solution node, to the next pause or to the end.
    pub(super) fn advance_cursor(&self, cursor: &mut Cursor, run: &Run) -> StopReason {
        // Dispatching on the SIMD level enables the popcount instructions.
        dispatch!(run.simd_level, _simd => loop {
            let Cursor { placed_bits, nodes, depth, is_unevaluated, branch_count, was_pruned } = &mut *cursor;
            let node = &mut nodes[*depth];
            if std::mem::take(is_unevaluated) {
                let NodeStatus { is_solution, is_pruned, .. } = self.evaluate_node(node);
                *was_pruned |= is_pruned;
                if is_solution {
                    break StopReason::Solution;
                }
            } else if node.uncovered_constraints.iter().all(|&word| word == 0) && self.compute_capacity(node).is_none()
            {
                // Without the choices that were already tried, the window is unreachable.
                *was_pruned = true;
                node.choices.fill(0);
            }
            let Some(bit) = Self::take_choice(node) else {
                if *depth == 0 {
                    break StopReason::End;
                }
                *depth -= 1;
                placed_bits.pop();
                continue;
            };
            if *depth + 1 == nodes.len() {
                nodes.push(nodes[*depth].clone());
            }
            let (ancestors, descendants) = nodes.split_at_mut(*depth + 1);
            self.place_piece(&ancestors[*depth], bit, &mut descendants[0]);
            placed_bits.push(bit);
            (*depth, *is_unevaluated, *branch_count) = (*depth + 1, true, *branch_count + 1);
            if branch_count.is_multiple_of(BRANCHES_PER_PAUSE) {
                break StopReason::Pause;
            }
        })
    }

    /// Calls `visit` for each solution node in the subtree of `cursor`.
    pub(super) fn visit_solutions(
        &self,
        cursor: &mut Cursor,
        budget: &WorkBudget,
        progress: ProgressTracker,
        mut visit: impl FnMut(&Cursor) -> Result<TraversalControl>,
    ) -> Result<()> {
        let mut tree = self.clone();
        loop {
            match tree.advance_cursor(cursor, progress.run) {
                StopReason::Solution => match visit(cursor)? {
                    TraversalControl::Continue => {}
                    TraversalControl::RaiseFloor(floor) => tree.raise_floor(floor),
                    TraversalControl::Stop => break,
                },
                StopReason::Pause => budget.charge_branches(BRANCHES_PER_PAUSE, progress)?,
                StopReason::End => break,
            }
        }
        budget.charge_branches(cursor.branch_count % BRANCHES_PER_PAUSE, progress)
    }

    /// Sets the minimum level to `floor`. The window must have no ceiling.
    pub(super) fn raise_floor(&mut self, floor: WideInt) {
        self.window[0].floor = floor;
    }

    /// Returns cursors whose subtrees partition the tree.
    pub(super) fn split_into_subtrees(&self) -> Vec<Cursor> {
        let mut subtrees = vec![self.create_cursor()];
        for _ in 0..MAX_SPLIT_ROUNDS {
            let mut pending_count = subtrees.len();
            for subtree in std::mem::take(&mut subtrees) {
                if subtrees.len() + pending_count < TARGET_SUBTREE_COUNT {
                    self.split_subtree(subtree, &mut subtrees);
                } else {
                    subtrees.push(subtree);
                }
                pending_count -= 1;
            }
        }
        subtrees
    }

    /// Appends to `output` the children of the root of `subtree` and, if it is a solution, the root without
    /// descendants.
    fn split_subtree(&self, mut subtree: Cursor, output: &mut Vec<Cursor>) {
        let mut node = subtree.node().clone();
        let NodeStatus { is_solution, is_pruned, .. } = self.evaluate_node(&mut node);
        if node.choices.iter().all(|&word| word == 0) {
            return output.push(subtree);
        }
        while let Some(bit) = Self::take_choice(&mut node) {
            let mut child = node.clone();
            self.place_piece(&node, bit, &mut child);
            output.push(Cursor::new(
                [&subtree.placed_bits[..], &[bit]].concat(),
                child,
                subtree.was_pruned || is_pruned,
            ));
        }
        if is_solution {
            subtree.nodes[0].free_bits.fill(0);
            output.push(subtree);
        }
    }

    /// Returns the model's vertices for the pieces at `cursor`.
    pub(super) fn get_placement(&self, cursor: &Cursor) -> Vec<u32> {
        cursor.placed_bits.iter().map(|&bit| self.tables.vertices[bit]).collect()
    }
}

/// Intersects `set` with `other` in place, and returns whether the result is non-empty.
#[inline(always)]
fn intersect_in_place(set: &mut [u64], other: &[u64]) -> bool {
    let mut remaining_bits = 0;
    for (word, other) in set.iter_mut().zip(other) {
        *word &= other;
        remaining_bits |= *word;
    }
    remaining_bits != 0
}
