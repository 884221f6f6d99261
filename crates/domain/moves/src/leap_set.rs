//! A run-length encoded set of leaps, so that a wide diamond takes little memory.

use boardcount_board::{Axis, Grid};
use boardcount_piece::{DistanceBounds, Offset, Radius, Term};
use boardcount_runtime::{Error, Result};

const MAX_OFFSET_RUNS: u64 = 1 << 20;

/// A horizontal run of consecutive offsets, from `(row, first_col)` to `(row, last_col)` inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OffsetRun {
    pub row: i64,
    pub first_col: i64,
    pub last_col: i64,
}

/// Distinct offsets, as sorted runs that neither overlap nor are adjacent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LeapSet {
    offset_runs: Vec<OffsetRun>,
}

impl OffsetRun {
    pub fn len(self) -> i64 {
        self.last_col - self.first_col + 1
    }
}

impl From<Offset> for OffsetRun {
    fn from(offset: Offset) -> Self {
        Self { row: offset.rows, first_col: offset.cols, last_col: offset.cols }
    }
}

/// Returns the half-width of a diamond, square or disk as a function of the row distance from its centre.
fn build_half_width_fn(region: &Term) -> impl Fn(u64) -> u64 {
    let squared_radius = if let Term::Disk(radius) = region { radius.compute_max_squared_distance() } else { 0 };
    move |row_distance| match *region {
        Term::Diamond(radius) => radius - row_distance,
        Term::Square(radius) => radius,
        _ => (squared_radius - u128::from(row_distance).pow(2)).isqrt() as u64,
    }
}

/// Fails if two squares of `grid` are at a distance too close to `radius` to classify as inside or outside.
fn check_radius(radius: &Radius, grid: &Grid) -> Result<()> {
    let DistanceBounds { max_inside, max_ambiguous } = radius.compute_bounds(true);
    let (max_inside, max_ambiguous) = (max_inside.compute_square_floor(), max_ambiguous.compute_square_floor());
    let [max_rows, max_cols] = [grid.rows, grid.cols].map(|axis| axis.displacement_bounds().1.max(0) as u128);
    let row_distances = (0..=max_rows.min(max_ambiguous.isqrt())).take_while(|_| max_inside < max_ambiguous);
    let mut longest_leaps = row_distances.map(|rows| (rows, (max_ambiguous - rows * rows).isqrt().min(max_cols)));
    longest_leaps.find(|&(rows, cols)| rows * rows + cols * cols > max_inside).map_or(Ok(()), |(rows, cols)| {
        let subject = format!("the squares 0,0 and {rows},{cols}");
        Err(radius.build_ambiguity_error(&subject, libm::hypot(rows as f64, cols as f64)))
    })
}

/// Whether some disk among the `terms` reaches a square of `grid` only by the tolerance of its radius.
pub fn relies_on_tolerance(terms: &[Term], grid: &Grid) -> bool {
    terms.iter().any(|term| {
        let Term::Disk(radius) = term else { return false };
        LeapSet::from_region(term, grid).ok() != LeapSet::from_region(&Term::Disk(radius.to_exact()), grid).ok()
    })
}

/// Returns the minimum and maximum displacement along `axis` whose absolute value is at most `max_distance`.
fn clamp_displacements(max_distance: u64, axis: Axis) -> (i64, i64) {
    let ((min, max), max_distance) = (axis.displacement_bounds(), max_distance.min(i64::MAX as u64) as i64);
    (min.max(-max_distance), max.min(max_distance))
}

impl LeapSet {
    pub fn new(mut offset_runs: Vec<OffsetRun>) -> Self {
        offset_runs.sort_unstable();
        offset_runs.dedup_by(|next, previous| {
            let is_contiguous = next.row == previous.row && next.first_col <= previous.last_col + 1;
            if is_contiguous {
                previous.last_col = previous.last_col.max(next.last_col);
            }
            is_contiguous
        });
        Self { offset_runs }
    }

    /// The offsets of a diamond, square or disk that lead to distinct other squares of `grid`.
    ///
    /// Clipping is also correct on a wrapping board: if the region contains any image of a square, it contains the
    /// nearest.
    pub fn from_region(region: &Term, grid: &Grid) -> Result<Self> {
        let half_width_at = build_half_width_fn(region);
        let (min_row, max_row) = clamp_displacements(half_width_at(0), grid.rows);
        Self::check_offset_run_count(max_row.abs_diff(min_row))?;
        if let Term::Disk(radius) = region {
            check_radius(radius, grid)?;
        }
        let mut offset_runs = Vec::new();
        for row in min_row..=max_row {
            let (first_col, last_col) = clamp_displacements(half_width_at(row.unsigned_abs()), grid.cols);
            if row == 0 {
                offset_runs
                    .extend([OffsetRun { row, first_col, last_col: -1 }, OffsetRun { row, first_col: 1, last_col }]);
            } else {
                offset_runs.push(OffsetRun { row, first_col, last_col });
            }
        }
        offset_runs.retain(|offset_run| offset_run.len() > 0);
        Ok(Self { offset_runs })
    }

    /// Estimates the memory for the offset runs of `term`, including the copies that a planner holds.
    pub(super) fn estimate_region_bytes(term: &Term, grid: &Grid) -> f64 {
        const COPY_COUNT: f64 = 6.0;
        let (Term::Diamond(_) | Term::Square(_) | Term::Disk(_)) = term else { return 0.0 };
        let (min_row, max_row) = clamp_displacements(build_half_width_fn(term)(0), grid.rows);
        COPY_COUNT * size_of::<OffsetRun>() as f64 * max_row.abs_diff(min_row).min(MAX_OFFSET_RUNS) as f64
    }

    pub(super) fn check_offset_run_count(offset_run_count: u64) -> Result<()> {
        if offset_run_count > MAX_OFFSET_RUNS {
            return Err(Error::too_large(format!(
                "a piece's leaps may span at most {MAX_OFFSET_RUNS} rows of the board, but these span \
                 {offset_run_count}"
            )));
        }
        Ok(())
    }

    pub fn with_offset_runs(&self, extra_runs: impl IntoIterator<Item = OffsetRun>) -> Self {
        Self::new(self.offset_runs.iter().copied().chain(extra_runs).collect())
    }

    pub fn offset_runs(&self) -> &[OffsetRun] {
        &self.offset_runs
    }

    pub fn is_empty(&self) -> bool {
        self.offset_runs.is_empty()
    }

    pub fn len(&self) -> u64 {
        self.offset_runs.iter().map(|offset_run| offset_run.len() as u64).sum()
    }

    pub fn iter_offsets(&self) -> impl Iterator<Item = Offset> {
        self.offset_runs.iter().flat_map(|offset_run| {
            (offset_run.first_col..=offset_run.last_col).map(|col| Offset::new(offset_run.row, col))
        })
    }

    pub fn contains(&self, offset: Offset) -> bool {
        let index = self
            .offset_runs
            .partition_point(|offset_run| (offset_run.row, offset_run.last_col) < (offset.rows, offset.cols));
        self.offset_runs
            .get(index)
            .is_some_and(|offset_run| offset_run.row == offset.rows && offset_run.first_col <= offset.cols)
    }

    /// Returns the inverse leaps on `grid`, each in its shortest form.
    pub fn to_reversed(&self, grid: &Grid) -> Self {
        let mut offset_runs = Vec::new();
        for &OffsetRun { row, first_col, mut last_col } in &self.offset_runs {
            let row = grid.rows.normalize_shift(-row).unwrap_or(-row);
            // On a wrapping axis of even length, a displacement of half the length is its own inverse.
            if grid.cols.wraps && 2 * last_col == grid.cols.len {
                offset_runs.push(OffsetRun { row, first_col: last_col, last_col });
                last_col -= 1;
            }
            offset_runs.push(OffsetRun { row, first_col: -last_col, last_col: -first_col });
        }
        offset_runs.retain(|offset_run| offset_run.len() > 0);
        Self::new(offset_runs)
    }
}
