//! Randomised local search for a large placement, which gives the exact searches a lower bound.
//!
//! A piece may move to any vertex that it alone attacks (a plateau move), and every vertex that this frees is filled at
//! once. Occasionally one piece replaces two, to escape a local optimum. The cost of a step is the total degree of the
//! vertices that change.

use boardcount_graph::Graph;
use boardcount_math::Random;
use boardcount_runtime::machine::costs::max_independent_set::SECONDS_PER_SEARCH_STEP;
use boardcount_runtime::{Result, Run};

const STEPS_PER_CANCELLATION_CHECK: usize = 1 << 20;

/// A move that replaces two pieces is accepted with probability 1 / period. The search cycles through these periods.
const PERTURBATION_PERIODS: [u64; 6] = [16, 32, 64, 128, 512, 4096];

pub(super) struct LocalSearch<'a> {
    /// The size of the largest placement found so far.
    pub(super) best_size: usize,
    graph: &'a Graph,
    is_occupied: Vec<bool>,
    /// How many pieces attack each vertex.
    attack_counts: Vec<u32>,
    /// Vertices that may have become free.
    free_candidates: Vec<u32>,
    piece_count: usize,
    step_count: usize,
    random: Random,
}

impl<'a> LocalSearch<'a> {
    /// Starts from the greedy placement in vertex order, which is optimal on many regular boards.
    pub(super) fn new(graph: &'a Graph) -> Self {
        let (is_occupied, attack_counts, free_candidates) =
            (vec![false; graph.len()], vec![0; graph.len()], graph.vertices().rev().collect());
        let mut search = Self {
            best_size: 0,
            graph,
            is_occupied,
            attack_counts,
            free_candidates,
            piece_count: 0,
            step_count: 0,
            random: Random::new(1),
        };
        search.fill_free_vertices();
        search
    }

    /// Runs for `max_steps` steps, or until a placement has `target_size` pieces.
    pub(super) fn run_steps(&mut self, max_steps: usize, target_size: usize, run: &Run) -> Result<()> {
        const ROUND_COUNT: usize = 4;
        let (initial_step_count, steps_per_phase) =
            (self.step_count, max_steps / (ROUND_COUNT * PERTURBATION_PERIODS.len()));
        for perturbation_period in std::iter::repeat_n(PERTURBATION_PERIODS, ROUND_COUNT).flatten() {
            let phase_end_step = self.step_count + steps_per_phase;
            while self.step_count < phase_end_step && self.best_size < target_size {
                run.check_cancelled()?;
                let next_check_step = phase_end_step.min(self.step_count + STEPS_PER_CANCELLATION_CHECK);
                while self.step_count < next_check_step && self.best_size < target_size {
                    self.try_random_move(perturbation_period);
                }
            }
        }
        run.charge_planning_time(SECONDS_PER_SEARCH_STEP * (self.step_count - initial_step_count) as f64);
        Ok(())
    }

    fn try_random_move(&mut self, perturbation_period: u64) {
        self.step_count += 2;
        let vertex = self.random.sample_below(self.graph.len() as u64) as u32;
        let attack_count = self.attack_counts[vertex as usize];
        if attack_count == 1 || (attack_count == 2 && self.random.sample_below(perturbation_period) == 0) {
            for &other in self.graph.neighbours(vertex) {
                if self.is_occupied[other as usize] {
                    self.remove_piece(other);
                }
            }
            self.add_piece(vertex);
            self.fill_free_vertices();
        }
    }

    fn remove_piece(&mut self, vertex: u32) {
        (self.is_occupied[vertex as usize], self.piece_count) = (false, self.piece_count - 1);
        for &other in self.graph.neighbours(vertex) {
            self.attack_counts[other as usize] -= 1;
            if self.attack_counts[other as usize] == 0 {
                self.free_candidates.push(other);
            }
        }
    }

    fn add_piece(&mut self, vertex: u32) {
        (self.is_occupied[vertex as usize], self.piece_count) = (true, self.piece_count + 1);
        self.graph.neighbours(vertex).iter().for_each(|&other| self.attack_counts[other as usize] += 1);
        self.step_count += 16 + 2 * self.graph.neighbours(vertex).len();
    }

    fn fill_free_vertices(&mut self) {
        while let Some(vertex) = self.free_candidates.pop() {
            if self.attack_counts[vertex as usize] == 0 && !self.is_occupied[vertex as usize] {
                self.add_piece(vertex);
            }
        }
        self.best_size = self.best_size.max(self.piece_count);
    }
}
