//! A lazy stream of placements.

use std::fmt;

use boardcount_board::Square;
use boardcount_runtime::{Result, Run};

use crate::size_counts::PlacementSource;

/// The approximate maximum memory of a batch, in words.
const MAX_BATCH_WORDS: usize = 1 << 19;
/// The maximum number of placements in a batch.
const MAX_BATCH_SIZE: usize = 1 << 14;

/// An iterator over placements, from [`Place::list`](crate::Place::list) or [`Place::sample`](crate::Place::sample).
///
/// A placement is the squares of its pieces, row by row. After an error, there are no more.
pub struct Placements {
    source: Option<PlacementSource>,
    /// The unread placements of the current batch, as lists of vertices.
    buffer: std::vec::IntoIter<Vec<u32>>,
    /// Large batches are cheaper per placement, but the first placement should have low latency, so the batch size
    /// grows.
    batch_size: usize,
    /// The square of each vertex.
    squares: Vec<Square>,
    run: Run,
}

impl Placements {
    pub(crate) fn new(source: PlacementSource, squares: Vec<Square>, run: &Run) -> Self {
        Self { source: Some(source), buffer: Default::default(), batch_size: 1, squares, run: run.clone() }
    }
}

impl Iterator for Placements {
    type Item = Result<Vec<Square>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(mut vertices) = self.buffer.next() {
                vertices.sort_unstable();
                return Some(Ok(vertices.into_iter().map(|vertex| self.squares[vertex as usize]).collect()));
            }
            let mut source = self.source.take()?;
            match self.run.run_untracked(|progress| source(self.batch_size, progress)).transpose()? {
                Ok(batch) => {
                    let max_batch_size = MAX_BATCH_WORDS / (16 + batch.first().map_or(0, Vec::len));
                    self.batch_size = (16 * self.batch_size).min(max_batch_size).clamp(1, MAX_BATCH_SIZE);
                    (self.source, self.buffer) = (Some(source), batch.into_iter());
                }
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

impl fmt::Debug for Placements {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Placements").finish_non_exhaustive()
    }
}
