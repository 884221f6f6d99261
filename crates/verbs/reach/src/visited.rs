//! The visited set of a search: a paged bitset whose pages are allocated on first access.

use boardcount_board::grid::BLOCKED;
use boardcount_board::{Grid, Square};
use boardcount_math::iter_word_bits;
use boardcount_moves::{Area, Span};
use rustc_hash::FxHashMap;

/// A page has this many rows of one word each.
const PAGE_ROWS: i64 = 64;

/// Up to this many pages are indexed by a dense table, and more by a hash map.
const MAX_DENSE_PAGES: f64 = if cfg!(test) { 4.0 } else { 4e6 };

pub(super) const PAGE_BYTES: f64 = size_of::<Page>() as f64;

/// A subset of the 64 squares of `row` from column `64 * word_index`. Bit 0 is the leftmost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BitBlock {
    pub(super) row: i64,
    pub(super) word_index: i64,
    pub(super) bits: u64,
}

/// The search state of the 64 squares of one word, as bit masks.
#[derive(Clone, Copy)]
pub(super) struct WordState {
    pub(super) open_bits: u64,
    /// Open squares not yet visited after an even and an odd number of moves. A search without parity uses index 0.
    pub(super) unvisited_by_parity: [u64; 2],
    /// The squares first visited by the current move.
    pub(super) next_frontier: u64,
    /// The squares first visited by the previous move.
    pub(super) frontier: u64,
}

type Page = [WordState; PAGE_ROWS as usize];

/// The squares that a search may visit: a box, optionally restricted to a band around a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchBounds {
    pub(super) area: Area,
    /// The two endpoints of the line, and the maximum distance from it.
    pub(super) band: Option<(Square, Square, i64)>,
}

enum PageTable {
    /// Entries are a page's index plus 1, or 0 if the page is not allocated. The table is row-major, with `width`
    /// entries per row.
    Dense { first_page_row: i64, first_word_index: i64, width: i64, entries: Vec<u32> },
    /// Keyed by (page row, word index). `last_lookup` caches the most recent key and its entry.
    Hashed { entries: FxHashMap<(i64, i64), u32>, last_lookup: ((i64, i64), u32) },
}

pub(super) struct VisitedSet<'a> {
    grid: Grid<'a>,
    bounds: SearchBounds,
    /// The word indices that the bounds cover.
    word_span: Span,
    page_table: PageTable,
    pages: Vec<Page>,
    /// The (row, word index) of each word with a non-zero `next_frontier`.
    dirty_words: Vec<(i64, i64)>,
    /// The index into `unvisited_by_parity` for the current move.
    pub(super) parity: usize,
}

impl BitBlock {
    pub(super) fn from_square(square: Square) -> Self {
        Self { row: square.row, word_index: square.col >> 6, bits: 1 << (square.col & 63) }
    }

    pub(super) fn iter_squares(self) -> impl Iterator<Item = Square> {
        iter_word_bits(self.bits).map(move |bit| Square::new(self.row, 64 * self.word_index + i64::from(bit)))
    }

    /// Yields those of the sorted `squares` that are in this block.
    #[inline]
    pub(super) fn filter_squares(self, squares: &[Square]) -> impl Iterator<Item = Square> {
        let get_key = |square: &Square| (square.row, square.col >> 6);
        let suffix = &squares[squares.partition_point(|square| get_key(square) < (self.row, self.word_index))..];
        let squares_in_word = suffix.iter().take_while(move |square| get_key(square) == (self.row, self.word_index));
        squares_in_word.copied().filter(move |&square| self.bits & Self::from_square(square).bits != 0)
    }
}

/// Returns the mask of the bits of word `word_index` whose columns lie in `cols`.
#[inline]
pub(super) fn build_column_mask(word_index: i64, cols: Span) -> u64 {
    let bit_span = cols.translate(-64 * word_index).intersect(Span::new(0, 63));
    if bit_span.len() == 0 { 0 } else { u64::MAX >> (64 - bit_span.len()) << bit_span.first }
}

impl SearchBounds {
    /// Returns the columns of `row` that lie within the bounds.
    fn compute_cols(self, row: i64) -> Span {
        let Some((from, to, margin)) = self.band.filter(|(from, to, _)| from.row != to.row) else {
            return self.area.cols;
        };
        let line_rows = Span::new(from.row.min(to.row), from.row.max(to.row));
        let [upper_col, lower_col] = [row - margin, row + margin].map(|row| {
            let row_delta = i128::from(row.clamp(line_rows.first, line_rows.last) - from.row);
            from.col + (row_delta * i128::from(to.col - from.col) / i128::from(to.row - from.row)) as i64
        });
        self.area
            .cols
            .intersect(Span::new(upper_col.min(lower_col) - margin - 1, upper_col.max(lower_col) + margin + 1))
    }
}

impl<'a> VisitedSet<'a> {
    /// `bounds` must lie on the board, without wrapping.
    pub(super) fn new(grid: Grid<'a>, bounds: SearchBounds) -> Self {
        let [page_rows, word_span] =
            [bounds.area.rows, bounds.area.cols].map(|span| Span::new(span.first >> 6, span.last >> 6));
        let page_table = if (Area { rows: page_rows, cols: word_span }).square_count() <= MAX_DENSE_PAGES {
            let entries = vec![0; (page_rows.len() * word_span.len()) as usize];
            PageTable::Dense {
                first_page_row: page_rows.first,
                first_word_index: word_span.first,
                width: word_span.len(),
                entries,
            }
        } else {
            PageTable::Hashed { entries: FxHashMap::default(), last_lookup: ((-1, -1), 0) }
        };
        Self { grid, bounds, word_span, page_table, pages: Vec::new(), dirty_words: Vec::new(), parity: 0 }
    }

    pub(super) fn estimate_bytes(&self) -> f64 {
        (self.pages.len() as f64 * (PAGE_BYTES + 50.0)) + (self.dirty_words.capacity() * 64) as f64
    }

    pub(super) fn cols(&self) -> Span {
        self.bounds.area.cols
    }

    /// Allocates the page if necessary. Returns `None` outside the bounds.
    #[inline(always)]
    pub(super) fn get_or_insert_word_state(&mut self, row: i64, word_index: i64) -> Option<&mut WordState> {
        if !self.bounds.area.rows.iter().contains(&row) || !self.word_span.iter().contains(&word_index) {
            return None;
        }
        let key = (row >> 6, word_index);
        let entry = match &mut self.page_table {
            PageTable::Dense { first_page_row, first_word_index, width, entries } => {
                &mut entries[((key.0 - *first_page_row) * *width + word_index - *first_word_index) as usize]
            }
            PageTable::Hashed { last_lookup, .. } if last_lookup.0 == key => &mut last_lookup.1,
            PageTable::Hashed { entries, last_lookup } => {
                *last_lookup = (key, *entries.entry(key).or_insert(self.pages.len() as u32 + 1));
                &mut last_lookup.1
            }
        };
        if *entry == 0 || *entry as usize > self.pages.len() {
            *entry = self.pages.len() as u32 + 1;
            allocate_page(&mut self.pages, &self.grid, self.bounds, key);
        }
        Some(&mut self.pages[*entry as usize - 1][(row & 63) as usize])
    }

    /// Marks the open, unvisited squares of the block as visited, and adds them to the next frontier.
    #[inline(always)]
    pub(super) fn mark_visited(&mut self, BitBlock { row, word_index, bits }: BitBlock) {
        let parity = self.parity & 1;
        let Some(state) = self.get_or_insert_word_state(row, word_index) else { return };
        let (new_bits, was_frontier_empty) = (bits & state.unvisited_by_parity[parity], state.next_frontier == 0);
        state.unvisited_by_parity[parity] ^= new_bits;
        state.next_frontier |= new_bits;
        if was_frontier_empty && new_bits != 0 {
            self.dirty_words.push((row, word_index));
        }
    }

    /// Ends a move: replaces `frontier` by the next frontier. If `allows_revisits`, its squares stay unvisited.
    pub(super) fn swap_frontier(&mut self, frontier: &mut Vec<BitBlock>, allows_revisits: bool) {
        let mut dirty_words = std::mem::take(&mut self.dirty_words);
        for BitBlock { row, word_index, .. } in frontier.drain(..) {
            self.get_or_insert_word_state(row, word_index).into_iter().for_each(|state| state.frontier = 0);
        }
        for (row, word_index) in dirty_words.drain(..) {
            let Some(state) = self.get_or_insert_word_state(row, word_index) else { continue };
            state.unvisited_by_parity[0] |= if allows_revisits { state.next_frontier } else { 0 };
            state.frontier = std::mem::take(&mut state.next_frontier);
            frontier.push(BitBlock { row, word_index, bits: state.frontier });
        }
        self.dirty_words = dirty_words;
    }
}

#[cold]
fn allocate_page(pages: &mut Vec<Page>, grid: &Grid, bounds: SearchBounds, (page_row, word_index): (i64, i64)) {
    pages.push(std::array::from_fn(|offset| {
        let row = page_row * PAGE_ROWS + offset as i64;
        let mut open_bits = if bounds.area.rows.iter().contains(&row) {
            build_column_mask(word_index, bounds.compute_cols(row))
        } else {
            0
        };
        if let Some(cells) = grid.cells.filter(|_| open_bits != 0) {
            let cells = &cells[grid.index_of(Square::new(row, 64 * word_index))..]
                [..(grid.cols.len - 64 * word_index).min(64) as usize];
            open_bits &= cells
                .iter()
                .enumerate()
                .fold(0, |open_bits, (bit, &cell)| open_bits | u64::from(cell != BLOCKED) << bit);
        }
        WordState { open_bits, unvisited_by_parity: [open_bits; 2], next_frontier: 0, frontier: 0 }
    }));
}
