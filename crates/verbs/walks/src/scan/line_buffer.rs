//! A ring buffer with a value for each square of the last few lines.

use boardcount_moves::Span;
use boardcount_piece::Offset;

/// The bytes of a line, excluding its values.
pub(super) const LINE_OVERHEAD_BYTES: f64 = 64.0;

const EMPTY_SPAN: Span = Span { first: 0, last: -1 };

/// The extent of a line in the scan basis.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) index: i64,
    pub(super) positions: Span,
}

/// A ring buffer in which each new line reuses the slot of the oldest.
pub(super) struct LineBuffer<T> {
    /// The positions and the values of each stored line.
    lines: Vec<(Span, Vec<T>)>,
}

impl<T: Clone + Default> LineBuffer<T> {
    /// Stores `history_len` lines in addition to the current one.
    pub(super) fn new(history_len: i64) -> Self {
        Self { lines: vec![(EMPTY_SPAN, Vec::new()); history_len as usize + 1] }
    }

    fn get_slot_index(&self, line_index: i64) -> usize {
        line_index.rem_euclid(self.lines.len() as i64) as usize
    }

    /// Takes the buffer for `line`. It contains stale values, so that big integers keep their allocations.
    pub(super) fn take_line(&mut self, line: Line) -> Vec<T> {
        let slot_index = self.get_slot_index(line.index);
        let (_, mut values) = std::mem::replace(&mut self.lines[slot_index], (EMPTY_SPAN, Vec::new()));
        values.resize(line.positions.len() as usize, T::default());
        values
    }

    pub(super) fn store_line(&mut self, line: Line, values: Vec<T>) {
        let slot_index = self.get_slot_index(line.index);
        self.lines[slot_index] = (line.positions, values);
    }

    /// Returns the index in `line` of the first square that `offset` leads to, and the values on the source squares.
    pub(super) fn get_sources(&self, line: Line, offset: Offset) -> (usize, &[T]) {
        let (positions, values) = &self.lines[self.get_slot_index(line.index - offset.rows)];
        let destinations = positions.translate(offset.cols);
        let overlap = destinations.intersect(line.positions);
        if overlap.len() == 0 {
            return (0, &[]);
        }
        let skipped_count = (overlap.first - destinations.first) as usize;
        ((overlap.first - line.positions.first) as usize, &values[skipped_count..][..overlap.len() as usize])
    }
}
