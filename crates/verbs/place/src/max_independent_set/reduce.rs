//! Kernelisation: reduction rules that shrink a graph and preserve the size of a maximum independent set.
//!
//! A vertex of degree 0 or 1 takes a piece, and one of degree 2 is folded. A vertex is removed if it is *unconfined*
//! (Xiao and Nagamochi, 2013), for example if it attacks everything that one of its neighbours attacks. Only the
//! vertices near a change are re-examined, so the cost is about the edge count times the degree.

use std::collections::VecDeque;

use super::kernel::Kernel;

/// The proof that a vertex is unconfined may assume at most this many pieces.
const MAX_ASSUMED_PIECES: usize = 12;

/// The sentinel in `attack_counts` for an assumed piece.
const ASSUMED_PIECE: u8 = u8::MAX;

/// A FIFO queue of vertices without duplicates.
struct UniqueQueue {
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
}

impl UniqueQueue {
    fn new(vertex_count: usize) -> Self {
        Self { queue: VecDeque::with_capacity(vertex_count), is_queued: vec![false; vertex_count] }
    }

    fn push(&mut self, vertex: u32) {
        if !std::mem::replace(&mut self.is_queued[vertex as usize], true) {
            self.queue.push_back(vertex);
        }
    }

    fn pop(&mut self) -> Option<u32> {
        self.queue.pop_front().inspect(|&vertex| self.is_queued[vertex as usize] = false)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RuleSet {
    All,
    /// The remaining graph is then an induced subgraph, and keeps its coordinates and lines.
    NoFolding,
}

pub(super) struct Reducer<'a> {
    pub(super) kernel: &'a mut Kernel,
    rule_set: RuleSet,
    /// The vertices whose neighbours have changed.
    changed_vertices: UniqueQueue,
    /// The vertices that may have become unconfined.
    removal_candidates: UniqueQueue,
    /// For each vertex, how many assumed pieces attack it.
    attack_counts: Vec<u8>,
    /// The vertices whose entry in `attack_counts` is not zero.
    marked_vertices: Vec<u32>,
}

impl<'a> Reducer<'a> {
    pub(super) fn new(kernel: &'a mut Kernel, rule_set: RuleSet) -> Self {
        let vertex_count = kernel.len();
        Self {
            kernel,
            rule_set,
            changed_vertices: UniqueQueue::new(vertex_count),
            removal_candidates: UniqueQueue::new(vertex_count),
            attack_counts: vec![0; vertex_count],
            marked_vertices: Vec::new(),
        }
    }

    /// Applies rules until the kernel's `step_count` reaches `max_steps`. Returns true if no rule applies any more.
    pub(super) fn apply_rules(&mut self, max_steps: usize) -> bool {
        while self.kernel.step_count < max_steps {
            self.kernel.step_count += 1;
            if let Some(vertex) = self.kernel.dirty_vertices.pop() {
                self.apply_degree_rules(vertex);
            } else if let Some(vertex) = self.removal_candidates.pop() {
                if self.kernel.is_live(vertex) && self.is_unconfined(vertex) {
                    self.kernel.remove_vertex(vertex);
                }
            } else if self.changed_vertices.queue.is_empty() {
                return true;
            } else {
                while let Some(vertex) = self.changed_vertices.pop() {
                    self.removal_candidates.push(vertex);
                    self.kernel.neighbours(vertex).iter().for_each(|&other| self.removal_candidates.push(other));
                    self.kernel.step_count += self.kernel.neighbours(vertex).len();
                }
            }
        }
        false
    }

    fn apply_degree_rules(&mut self, vertex: u32) {
        match *self.kernel.neighbours(vertex) {
            _ if !self.kernel.is_live(vertex) => {}
            [] | [_] => self.kernel.place_piece(vertex),
            [a, b] if self.rule_set == RuleSet::All && !self.kernel.neighbours(a).contains(&b) => {
                self.kernel.fold_vertex(vertex, a, b)
            }
            _ => self.changed_vertices.push(vertex),
        }
    }

    /// Assume that every maximum placement contains `vertex`, and hence all the assumed pieces. A vertex that exactly
    /// one of those attacks could replace that piece, unless an additional piece attacks it too. If there is no vertex
    /// for an additional piece, the assumption is false and `vertex` is unconfined. If there is exactly one, a piece is
    /// assumed there as well.
    fn is_unconfined(&mut self, vertex: u32) -> bool {
        let (kernel, attack_counts, marked_vertices) =
            (&*self.kernel, &mut self.attack_counts, &mut self.marked_vertices);
        let (mut next_piece_vertex, mut is_unconfined, mut step_count) = (Some(vertex), false, 0);
        'assuming: for _ in 0..MAX_ASSUMED_PIECES {
            let Some(piece_vertex) = next_piece_vertex.take() else { break };
            attack_counts[piece_vertex as usize] = ASSUMED_PIECE;
            marked_vertices.push(piece_vertex);
            for &other in kernel.neighbours(piece_vertex) {
                if attack_counts[other as usize] == 0 {
                    marked_vertices.push(other);
                }
                attack_counts[other as usize] += 1;
            }
            for &swap_candidate in
                marked_vertices.iter().filter(|&&swap_candidate| attack_counts[swap_candidate as usize] == 1)
            {
                let neighbours = kernel.neighbours(swap_candidate).iter().inspect(|_| step_count += 1);
                let mut unattacked_neighbours = neighbours.filter(|&&other| attack_counts[other as usize] == 0);
                match (unattacked_neighbours.next(), unattacked_neighbours.next()) {
                    (None, _) => {
                        is_unconfined = true;
                        break 'assuming;
                    }
                    (Some(&only_neighbour), None) => next_piece_vertex = Some(only_neighbour),
                    _ => {}
                }
            }
        }
        self.kernel.step_count += step_count + marked_vertices.len();
        marked_vertices.drain(..).for_each(|vertex| attack_counts[vertex as usize] = 0);
        is_unconfined
    }
}
