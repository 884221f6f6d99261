//! Enumerates the placements on half of the rows and a subset of the columns.
//!
//! A partial placement is one word: its pieces in the completed rows, and the free squares in the other rows. Rows are
//! filled breadth first, by branch-free loops.

use boardcount_math::{Random, iter_word_bits};
use boardcount_runtime::{Result, Run};
use num_traits::PrimInt;

use super::layout::{ColumnSet, Layout};

/// A thread's memory is about this many times that of its longest list of partial placements.
pub(super) const LIST_MEMORY_FACTOR: f64 = 8.0;

/// A set of the squares of a half.
pub(super) trait SquareMask: PrimInt + Send + Sync + 'static {
    const BITS: usize = 8 * size_of::<Self>();

    #[inline(always)]
    fn from_bit(bit: usize) -> Self {
        Self::one() << bit
    }

    /// Returns the index of the lowest set bit; the set must not be empty. The remainder operation lets the compiler
    /// elide a bounds check.
    #[inline(always)]
    fn lowest_bit(self) -> usize {
        self.trailing_zeros() as usize % Self::BITS
    }

    #[inline(always)]
    fn clear_lowest_bit(self) -> Self {
        self & (self - Self::one())
    }

    #[inline(always)]
    fn iter_bits(self) -> impl Iterator<Item = usize> {
        let filter_non_empty = |set: Self| (!set.is_zero()).then_some(set);
        std::iter::successors(filter_non_empty(self), move |set| filter_non_empty(set.clear_lowest_bit()))
            .map(Self::lowest_bit)
    }
}

impl SquareMask for u64 {}
impl SquareMask for u128 {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HalfPosition {
    Upper,
    Lower,
}

pub(super) struct Half<W> {
    /// The bits of each row, from the middle of the board outwards.
    pub(super) row_masks: Vec<W>,
    /// The square of each bit.
    pub(super) squares: Vec<usize>,
    /// For each square of the board, the mask of its bit, or the empty set if it is not an open square of this half.
    square_masks: Vec<W>,
    /// The squares that are open, and that the middle piece does not attack.
    free_squares: W,
    /// For each bit, the squares that a piece there does not attack, including its own.
    compatible_masks: Vec<W>,
    /// The last bit of each row, and all the other bits.
    row_high_bits: W,
    row_low_bits: W,
}

/// The estimated work to enumerate a half.
#[derive(Clone, Copy)]
pub(super) struct EnumerationEstimate {
    pub(super) branch_count: f64,
    pub(super) max_list_length: f64,
    pub(super) placement_count: f64,
}

impl<W: SquareMask> Half<W> {
    /// `middle_column` holds the column of the piece in the middle row, and is empty if the row count is even.
    pub(super) fn new(layout: &Layout, position: HalfPosition, columns: ColumnSet, middle_column: ColumnSet) -> Self {
        let (height, width, empty_set) = (layout.half_row_count(), columns.count_ones() as usize, W::zero());
        let (mut squares, mut square_masks) =
            (Vec::with_capacity(W::BITS), vec![empty_set; layout.row_count * layout.col_count]);
        let (mut free_squares, mut first_column_mask) = (empty_set, empty_set);
        for distance_from_middle in 0..height {
            let row = if position == HalfPosition::Upper {
                height - 1 - distance_from_middle
            } else {
                layout.row_count - height + distance_from_middle
            };
            first_column_mask = first_column_mask | W::from_bit(squares.len());
            for col in iter_word_bits(columns) {
                let (square, square_mask) = (row * layout.col_count + col as usize, W::from_bit(squares.len()));
                if layout.open_columns[row] >> col & 1 == 1 {
                    (square_masks[square], free_squares) = (square_mask, free_squares | square_mask);
                }
                squares.push(square);
            }
        }
        let first_row_mask = !empty_set >> (W::BITS - width);
        let row_masks = (0..height).map(|row| first_row_mask << (row * width)).collect();
        let (row_high_bits, all_bits) = (first_column_mask << (width - 1), !empty_set >> (W::BITS - squares.len()));
        let mut half = Self {
            row_masks,
            squares,
            square_masks,
            free_squares,
            compatible_masks: vec![empty_set; W::BITS],
            row_high_bits,
            row_low_bits: all_bits ^ row_high_bits,
        };
        for col in iter_word_bits(middle_column) {
            half.free_squares =
                half.free_squares & !half.compute_attacks(height * layout.col_count + col as usize, layout);
        }
        for row in 0..height {
            for col in 0..width {
                let bit = row * width + col;
                let attacked_squares =
                    half.row_masks[row] | first_column_mask << col | half.compute_attacks(half.squares[bit], layout);
                half.compatible_masks[bit] = !attacked_squares | W::from_bit(bit);
            }
        }
        half
    }

    /// Returns the squares of this half that a piece on `square`, anywhere on the board, attacks outside its row and
    /// column.
    pub(super) fn compute_attacks(&self, square: usize, layout: &Layout) -> W {
        layout.oblique_conflicts[square].iter().fold(W::zero(), |set, &other| set | self.square_masks[other as usize])
    }

    /// Whether `set` has a square in every row. Adding ones to a row's low bits carries into its high bit if any is
    /// set.
    #[inline(always)]
    fn intersects_every_row(&self, set: W) -> bool {
        (((set & self.row_low_bits) + self.row_low_bits) | set) & self.row_high_bits == self.row_high_bits
    }

    /// If there are as many columns as rows, exactly one square remains in the last row, so that row is omitted.
    fn get_branching_row_masks(&self) -> &[W] {
        &self.row_masks[..self.row_masks.len() - usize::from(self.squares.len() == self.row_masks.len().pow(2))]
    }

    /// Fills `placements` with those that have a piece in each row.
    #[inline(always)]
    pub(super) fn enumerate_placements(&self, placements: &mut Vec<W>, scratch: &mut Vec<W>, run: &Run) -> Result<()> {
        let compatible_masks = &self.compatible_masks[..W::BITS];
        placements.clear();
        placements.extend(self.intersects_every_row(self.free_squares).then_some(self.free_squares));
        let mut pending_count = placements.len();
        for &row_mask in self.get_branching_row_masks() {
            let mut child_count = 0;
            // Each round takes the first remaining square in this row of each partial placement.
            while pending_count > 0 {
                if scratch.len() < child_count + pending_count {
                    let bytes =
                        LIST_MEMORY_FACTOR * (run.threads() * (child_count + pending_count) * size_of::<W>()) as f64;
                    run.check_memory(bytes, "this question")?;
                    scratch.resize(child_count + pending_count, W::zero());
                }
                let (parents, children) = (&mut placements[..pending_count], &mut scratch[..]);
                pending_count = 0;
                for index in 0..parents.len() {
                    let (parent, choices) = (parents[index], parents[index] & row_mask);
                    let (child, other_choices) =
                        (parent & compatible_masks[choices.lowest_bit()], choices.clear_lowest_bit());
                    children[child_count] = child;
                    child_count += usize::from(self.intersects_every_row(child));
                    parents[pending_count] = parent & !row_mask | other_choices;
                    pending_count += usize::from(!other_choices.is_zero());
                }
            }
            std::mem::swap(placements, scratch);
            pending_count = child_count;
        }
        placements.truncate(pending_count);
        Ok(())
    }

    /// Knuth's estimator (1975): the mean over some random descents.
    pub(super) fn estimate_enumeration(&self, random: &mut Random) -> EnumerationEstimate {
        const DESCENT_COUNT: usize = 16;
        let (mut branch_count, mut list_lengths) = (0.0, vec![0.0; self.row_masks.len()]);
        for _ in 0..DESCENT_COUNT {
            let (mut partial_placement, mut node_weight) = (self.free_squares, 1.0 / DESCENT_COUNT as f64);
            for (&row_mask, list_length) in self.row_masks.iter().zip(&mut list_lengths) {
                let children = (partial_placement & row_mask)
                    .iter_bits()
                    .map(|bit| partial_placement & self.compatible_masks[bit]);
                let mut viable_children =
                    children.filter(|&child| self.intersects_every_row(child)).collect::<Vec<W>>();
                branch_count += node_weight * f64::from((partial_placement & row_mask).count_ones());
                if viable_children.is_empty() {
                    break;
                }
                node_weight *= viable_children.len() as f64;
                *list_length += node_weight;
                partial_placement =
                    viable_children.swap_remove(random.sample_below(viable_children.len() as u64) as usize);
            }
        }
        EnumerationEstimate {
            branch_count,
            placement_count: list_lengths[list_lengths.len() - 1],
            max_list_length: list_lengths.into_iter().fold(0.0, f64::max),
        }
    }
}
