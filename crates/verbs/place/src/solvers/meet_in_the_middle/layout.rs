//! A conflict graph whose rows and columns are cliques, with the splits of its columns and their symmetries.

use boardcount_graph::Graph;
use boardcount_math::{JaggedArray, iter_word_bits};

/// A set of columns.
pub(super) type ColumnSet = u64;

const MAX_COLUMNS: usize = 32;

/// A square is numbered `row * col_count + col`. There are no more rows than columns.
pub(super) struct Layout {
    pub(super) row_count: usize,
    pub(super) col_count: usize,
    /// For each row, the columns in which it has a vertex.
    pub(super) open_columns: Vec<ColumnSet>,
    /// For each square, those that it conflicts with outside its row and its column, sorted.
    pub(super) oblique_conflicts: JaggedArray,
    /// Binomial coefficients: `binomials[n][k]` is n choose k.
    binomials: Vec<Vec<u64>>,
    /// The symmetries, which form a group.
    symmetries: Vec<Symmetry>,
}

/// A partition of the columns. It represents the placements whose upper half occupies exactly `upper_columns`, and
/// whose middle row, if the row count is odd, occupies `middle_column`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Split {
    pub(super) middle_column: ColumnSet,
    pub(super) upper_columns: ColumnSet,
    /// All other columns.
    pub(super) lower_columns: ColumnSet,
}

#[derive(Clone, Copy, Default)]
struct Symmetry {
    reverses_rows: bool,
    reverses_columns: bool,
    /// The cyclic shift of the columns after any reversal, which may be nonzero on a torus.
    shift: usize,
}

/// Coordinate compression: returns each vertex's rank along `axis` and the number of distinct ranks, or `None` if that
/// exceeds `MAX_COLUMNS`.
fn compress_coordinates(graph: &Graph, axis: usize) -> Option<(Vec<usize>, usize)> {
    let mut distinct_coordinates = Vec::new();
    for point in &graph.coordinates {
        let rank = distinct_coordinates.partition_point(|&value| value < point[axis]);
        if distinct_coordinates.get(rank) != Some(&point[axis]) {
            distinct_coordinates.insert(rank, point[axis]);
        }
        if distinct_coordinates.len() > MAX_COLUMNS {
            return None;
        }
    }
    Some((
        graph
            .coordinates
            .iter()
            .map(|point| distinct_coordinates.partition_point(|&value| value < point[axis]))
            .collect(),
        distinct_coordinates.len(),
    ))
}

impl Layout {
    /// Returns `None` unless the rows and the columns are cliques. A verification count reorients the board and uses no
    /// symmetry.
    pub(super) fn new(graph: &Graph, is_verification: bool) -> Option<Self> {
        let ((mut vertex_rows, mut row_count), (mut vertex_cols, mut col_count)) =
            (compress_coordinates(graph, 0)?, compress_coordinates(graph, 1)?);
        if row_count > col_count || (row_count == col_count && is_verification) {
            (vertex_rows, row_count, vertex_cols, col_count) = (vertex_cols, col_count, vertex_rows, row_count);
        }
        if row_count < 2 {
            return None;
        }
        if is_verification {
            vertex_rows.iter_mut().for_each(|row| *row = row_count - 1 - *row);
        }
        let (mut open_columns, mut column_sizes) = (vec![0 as ColumnSet; row_count], vec![0; col_count]);
        for (&row, &col) in vertex_rows.iter().zip(&vertex_cols) {
            // Points may coincide.
            if open_columns[row] >> col & 1 == 1 {
                return None;
            }
            open_columns[row] |= 1 << col;
            column_sizes[col] += 1;
        }
        let mut oblique_conflicts = vec![Vec::new(); row_count * col_count];
        for vertex in graph.vertices() {
            let (row, col, neighbours) =
                (vertex_rows[vertex as usize], vertex_cols[vertex as usize], graph.neighbours(vertex));
            let positions = neighbours.iter().map(|&other| (vertex_rows[other as usize], vertex_cols[other as usize]));
            let oblique_neighbours = &mut oblique_conflicts[row * col_count + col];
            oblique_neighbours
                .extend(positions.filter(|&(r, c)| r != row && c != col).map(|(r, c)| (r * col_count + c) as u32));
            oblique_neighbours.sort_unstable();
            if neighbours.len() - oblique_neighbours.len()
                != open_columns[row].count_ones() as usize + column_sizes[col] - 2
            {
                return None;
            }
        }
        let compute_binomial_row = |n: u64| (0..=col_count as u64).map(|k| num_integer::binomial(n, k)).collect();
        let (oblique_conflicts, binomials) =
            (oblique_conflicts.into_iter().collect(), (0..=col_count as u64).map(compute_binomial_row).collect());
        let layout = Self {
            row_count,
            col_count,
            open_columns,
            oblique_conflicts,
            binomials,
            symmetries: vec![Symmetry::default()],
        };
        Some(if is_verification { layout } else { Self { symmetries: layout.find_symmetries(), ..layout } })
    }

    fn find_symmetries(&self) -> Vec<Symmetry> {
        let mut symmetries = Vec::new();
        for (reverses_rows, reverses_columns) in [(false, false), (false, true), (true, false), (true, true)] {
            // With more columns than rows, a lower half does not occupy all its columns, so its reflection is not an
            // upper half.
            if !reverses_rows || self.row_count == self.col_count {
                let candidates = (0..self.col_count).map(|shift| Symmetry { reverses_rows, reverses_columns, shift });
                symmetries.extend(candidates.filter(|&symmetry| self.has_symmetry(symmetry)));
            }
        }
        symmetries
    }

    fn has_symmetry(&self, symmetry: Symmetry) -> bool {
        let map_row = |row: usize| if symmetry.reverses_rows { self.row_count - 1 - row } else { row };
        let map_square = |square: usize| {
            let column = self.transform_columns(1 << (square % self.col_count), symmetry);
            map_row(square / self.col_count) * self.col_count + column.trailing_zeros() as usize
        };
        let preserves_conflicts = |square: usize| {
            let image_conflicts = &self.oblique_conflicts[map_square(square)];
            self.oblique_conflicts[square]
                .iter()
                .all(|&other| image_conflicts.binary_search(&(map_square(other as usize) as u32)).is_ok())
        };
        (0..self.row_count)
            .all(|row| self.transform_columns(self.open_columns[row], symmetry) == self.open_columns[map_row(row)])
            && (0..self.row_count * self.col_count).all(preserves_conflicts)
    }

    fn all_columns(&self) -> ColumnSet {
        (1 << self.col_count) - 1
    }

    fn transform_columns(&self, columns: ColumnSet, Symmetry { reverses_columns, shift, .. }: Symmetry) -> ColumnSet {
        let columns = if reverses_columns { columns.reverse_bits() >> (64 - self.col_count) } else { columns };
        (columns << shift | columns >> (self.col_count - shift)) & self.all_columns()
    }

    pub(super) fn half_row_count(&self) -> usize {
        self.row_count / 2
    }

    /// The number of squares that a lower half may use. An upper half has no more.
    pub(super) fn half_square_count(&self) -> usize {
        self.half_row_count() * (self.col_count - self.row_count.div_ceil(2))
    }

    pub(super) fn symmetry_count(&self) -> usize {
        self.symmetries.len()
    }

    /// The columns that the piece in the middle row may occupy. Empty if the row count is even.
    fn middle_columns(&self) -> ColumnSet {
        if self.row_count % 2 == 1 { self.open_columns[self.half_row_count()] } else { 0 }
    }

    fn splits_per_middle_column(&self) -> u64 {
        self.binomials[self.col_count - self.row_count % 2][self.half_row_count()]
    }

    pub(super) fn split_count(&self) -> u64 {
        self.splits_per_middle_column() * u64::from(self.middle_columns().count_ones().max(1))
    }

    /// Returns the split with a `rank` below [`Self::split_count`], by the combinatorial number system.
    pub(super) fn unrank_split(&self, rank: u64) -> Split {
        let middle_index = iter_word_bits(self.middle_columns()).nth((rank / self.splits_per_middle_column()) as usize);
        let (middle_column, mut rank) =
            (middle_index.map_or(0, |col| 1 << col), rank % self.splits_per_middle_column());
        let other_columns = self.all_columns() ^ middle_column;
        let (mut upper_columns, mut needed_count, mut remaining_count) =
            (0, self.half_row_count(), other_columns.count_ones() as usize);
        for col in iter_word_bits(other_columns) {
            remaining_count -= 1;
            let splits_without_column = self.binomials[remaining_count][needed_count];
            if rank >= splits_without_column {
                (upper_columns, needed_count, rank) =
                    (upper_columns | 1 << col, needed_count - 1, rank - splits_without_column);
            }
        }
        Split { middle_column, upper_columns, lower_columns: other_columns ^ upper_columns }
    }

    /// Returns the size of the orbit of `split` if it is the orbit's minimum, and otherwise 0.
    pub(super) fn compute_orbit_weight(&self, split: Split) -> usize {
        let mut stabiliser_size = 0;
        for &symmetry in &self.symmetries {
            let [middle_column, upper_columns, lower_columns] =
                [split.middle_column, split.upper_columns, split.lower_columns]
                    .map(|set| self.transform_columns(set, symmetry));
            let (upper_columns, lower_columns) =
                if symmetry.reverses_rows { (lower_columns, upper_columns) } else { (upper_columns, lower_columns) };
            let image = Split { middle_column, upper_columns, lower_columns };
            if image < split {
                return 0;
            }
            stabiliser_size += usize::from(image == split);
        }
        self.symmetries.len() / stabiliser_size
    }
}
