//! Rejection sampling of placements, which needs no count.
//!
//! Each attempt places the pieces uniformly at random and is rejected at the first conflict, so every placement is
//! equally likely. The cost of a sample is its number of attempts, which suits a few pieces on a board of any width.

use boardcount_graph::Graph;
use boardcount_math::Random;
use boardcount_runtime::{Result, Run};

/// The number of accepted attempts that a pilot run needs to show that the sampler is practical.
const MIN_PILOT_ACCEPTANCES: u64 = 8;

/// A pilot run stops after it has marked this many vertices as occupied or attacked.
const MAX_PILOT_MARKS: usize = 100_000_000;

pub(super) struct RejectionSampler {
    piece_count: usize,
    /// For each vertex, the last attempt that occupied or attacked it.
    last_blocking_attempts: Vec<u64>,
    attempt_count: u64,
    /// The number of times that a vertex has been marked as occupied or attacked, as a measure of work.
    mark_count: usize,
}

impl RejectionSampler {
    /// Returns `None` unless a pilot run with a fixed seed needs at most about `max_attempts_per_sample` attempts for
    /// each accepted one.
    pub(super) fn try_new(
        max_attempts_per_sample: u64,
        graph: &Graph,
        piece_count: usize,
        run: &Run,
    ) -> Result<Option<Self>> {
        let mut sampler =
            Self { piece_count, last_blocking_attempts: vec![0; graph.len()], attempt_count: 0, mark_count: 0 };
        let (mut random, mut accepted_count) = (Random::new(1), 0);
        while piece_count <= graph.len()
            && accepted_count < MIN_PILOT_ACCEPTANCES
            && sampler.attempt_count < MIN_PILOT_ACCEPTANCES * max_attempts_per_sample
            && sampler.mark_count < MAX_PILOT_MARKS
        {
            run.check_cancelled()?;
            accepted_count += u64::from(sampler.attempt_placement(graph, &mut random).is_some());
        }
        Ok((accepted_count == MIN_PILOT_ACCEPTANCES).then_some(sampler))
    }

    fn attempt_placement(&mut self, graph: &Graph, random: &mut Random) -> Option<Vec<u32>> {
        self.attempt_count += 1;
        let place_piece = |_| {
            let vertex = random.sample_below(graph.len() as u64) as u32;
            (self.last_blocking_attempts[vertex as usize] != self.attempt_count).then(|| {
                self.mark_count += graph.neighbours(vertex).len() + 1;
                graph
                    .neighbours(vertex)
                    .iter()
                    .chain([&vertex])
                    .for_each(|&neighbour| self.last_blocking_attempts[neighbour as usize] = self.attempt_count);
                vertex
            })
        };
        (0..self.piece_count).map(place_piece).collect()
    }

    pub(super) fn draw_sample(&mut self, graph: &Graph, random: &mut Random, run: &Run) -> Result<Vec<u32>> {
        loop {
            run.check_cancelled()?;
            if let Some(placement) = self.attempt_placement(graph, random) {
                return Ok(placement);
            }
        }
    }
}

/// Samples rooks on a plain board by choosing distinct rows and distinct columns with a partial Fisher-Yates shuffle.
pub(super) fn sample_rooks(row_count: u32, col_count: u32, piece_count: usize, random: &mut Random) -> Vec<u32> {
    let [shuffled_rows, shuffled_cols] = [row_count, col_count].map(|len| {
        let mut lines: Vec<u32> = (0..len).collect();
        (0..piece_count)
            .for_each(|index| lines.swap(index, index + random.sample_below(u64::from(len) - index as u64) as usize));
        lines
    });
    shuffled_rows.iter().zip(shuffled_cols).take(piece_count).map(|(row, col)| row * col_count + col).collect()
}
