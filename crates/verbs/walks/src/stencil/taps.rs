//! Compiles a set of leaps into stencil taps, minimising the lookups per square.
//!
//! A tap is one lookup at a fixed offset. A small set has one direct tap per leap. For a large set, a square's sum is
//! that of the square above, plus the set's lower boundary, minus its upper boundary. Each straight run of a boundary
//! costs two lookups in a prefix-sum table, regardless of its length, so a diamond, a square or a queen costs the same
//! at any size.

use std::collections::BTreeMap;

use boardcount_board::Grid;
use boardcount_math::sort_short_list;
use boardcount_moves::{Area, LeapSet, Moves, OffsetRun};
use boardcount_piece::{Offset, Term};

/// The directions of the prefix sums. Table 0 is a copy of the counts.
pub(super) const TABLE_DIRECTIONS: [Offset; 4] =
    [Offset::ZERO, Offset::new(0, 1), Offset::new(1, 1), Offset::new(1, -1)];

/// Costs per square, in lookups: of a table or the running total, of the diamond kernel, and of a ray.
const LOOKUPS_PER_TABLE: usize = 4;
const LOOKUPS_PER_DIAMOND: f64 = 14.0;
const LOOKUPS_PER_RAY: usize = 8;

const MAX_LEAPS_WITH_RAYS: u64 = 1000;

/// A shorter run of offsets is cheaper to read directly than from a prefix-sum table.
const MIN_SUMMED_RUN_LEN: i64 = 4;

/// One term of a stencil: the entry at `offset` of prefix-sum table `table_index`, added or subtracted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tap {
    pub(super) table_index: usize,
    pub(super) offset: Offset,
    pub(super) is_added: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Diamond {
    pub(super) radius: i64,
    pub(super) has_centre: bool,
}

pub(super) struct Stencil {
    pub(super) taps: Vec<Tap>,
    /// Whether the taps give the difference from the square above, rather than the sum itself.
    pub(super) is_incremental: bool,
    /// A bounding box of the taps' offsets and the zero offset.
    pub(super) tap_bounds: Area,
    /// Set if the leaps form a diamond, which has a specialised kernel.
    pub(super) diamond: Option<Diamond>,
    /// The steps of the rays that walls can block. Only used with direct taps.
    pub(super) ray_steps: Vec<Offset>,
}

impl Stencil {
    /// Returns `None` if the moves depend on the square in any way other than walls blocking unlimited rays. Omits the
    /// leaps that do not fit in `area`.
    pub(super) fn new(moves: &Moves, allows_stay: bool, area: Area) -> Option<Self> {
        let get_nearest_offset =
            |offset_run: &OffsetRun| Offset::new(offset_run.row, 0.clamp(offset_run.first_col, offset_run.last_col));
        let fits_area = |offset_run: &&OffsetRun| area.can_fit_offset(get_nearest_offset(offset_run), &moves.grid);
        let to_source_offsets = |leaps: &LeapSet| {
            let negate_offset_run = |offset_run: &OffsetRun| OffsetRun {
                row: -offset_run.row,
                first_col: -offset_run.last_col,
                last_col: -offset_run.first_col,
            };
            LeapSet::new(
                leaps
                    .offset_runs()
                    .iter()
                    .filter(fits_area)
                    .map(negate_offset_run)
                    .chain(allows_stay.then_some(Offset::ZERO.into()))
                    .collect(),
            )
        };
        let build_direct_taps = |source_offsets: &LeapSet| {
            source_offsets.iter_offsets().map(|offset| Tap { table_index: 0, offset, is_added: true }).collect()
        };
        if let Some(source_offsets) = moves.to_leap_set().as_ref().map(to_source_offsets) {
            let incremental_stencil = Self {
                diamond: detect_diamond(&source_offsets, &moves.grid),
                ..Self::from_taps(build_boundary_taps(&source_offsets), true)
            };
            return Some(if incremental_stencil.estimate_lookup_count() < source_offsets.len() as f64 {
                incremental_stencil
            } else {
                Self::from_taps(build_direct_taps(&source_offsets), false)
            });
        }
        let has_summable_rays =
            !moves.has_conditional_steps() && moves.rays.iter().all(|ray| moves.is_disjoint_ray(ray));
        let mut stencil = (has_summable_rays && moves.leaps.len() <= MAX_LEAPS_WITH_RAYS)
            .then(|| Self::from_taps(build_direct_taps(&to_source_offsets(&moves.leaps)), false))?;
        stencil.ray_steps = moves.rays.iter().map(|ray| ray.step).collect();
        stencil.tap_bounds =
            stencil.ray_steps.iter().map(|&step| Area::from_offset(-step)).fold(stencil.tap_bounds, Area::enclose);
        Some(stencil)
    }

    fn from_taps(taps: Vec<Tap>, is_incremental: bool) -> Self {
        Self {
            tap_bounds: taps.iter().map(|tap| Area::from_offset(tap.offset)).fold(Area::ORIGIN, Area::enclose),
            taps,
            is_incremental,
            diamond: None,
            ray_steps: Vec::new(),
        }
    }

    /// Yields the prefix-sum tables that the taps read; none unless `is_incremental`.
    pub(super) fn iter_table_indices(&self) -> impl Iterator<Item = usize> {
        (0..TABLE_DIRECTIONS.len())
            .filter(|&table_index| self.is_incremental && self.taps.iter().any(|tap| tap.table_index == table_index))
    }

    /// Estimates the number of lookups per square.
    pub(super) fn estimate_lookup_count(&self) -> f64 {
        if self.diamond.is_some() {
            return LOOKUPS_PER_DIAMOND;
        }
        (self.taps.len()
            + LOOKUPS_PER_RAY * self.ray_steps.len()
            + LOOKUPS_PER_TABLE * (self.iter_table_indices().count() + usize::from(self.is_incremental))) as f64
    }
}

fn detect_diamond(leaps: &LeapSet, grid: &Grid) -> Option<Diamond> {
    let radius = leaps.offset_runs().iter().map(|offset_run| offset_run.row.abs() + offset_run.last_col).max()?;
    let has_centre = leaps.contains(Offset::ZERO);
    // On a short wrapping axis a diamond overlaps itself, and on a board with few rows its loop mostly runs outside.
    let is_candidate = [grid.rows, grid.cols].iter().all(|axis| !axis.wraps || 2 * radius < axis.len)
        && (1..=2 * grid.rows.len.min(1 << 40)).contains(&radius);
    // A single long leap is not a diamond, and would build a large one for the comparison.
    let is_candidate = is_candidate && leaps.offset_runs().len() as i64 >= radius.min(grid.rows.len);
    let full_diamond = LeapSet::from_region(&Term::Diamond(is_candidate.then_some(radius)? as u64), grid).ok()?;
    (full_diamond.with_offset_runs(has_centre.then_some(Offset::ZERO.into())) == *leaps)
        .then_some(Diamond { radius, has_centre })
}

/// Returns the offset runs in which `source_offsets` differs from itself shifted up one row, each with whether it is
/// added.
fn find_boundary_runs(source_offsets: &LeapSet) -> Vec<(OffsetRun, bool)> {
    let mut changes = Vec::new();
    for &OffsetRun { row, first_col, last_col } in source_offsets.offset_runs() {
        changes.extend([
            (row, first_col, 1),
            (row, last_col + 1, -1),
            (row - 1, first_col, -1),
            (row - 1, last_col + 1, 1),
        ]);
    }
    sort_short_list(&mut changes, Ord::cmp);
    let (mut boundary, mut multiplicity) = (Vec::new(), 0);
    for pair in changes.windows(2) {
        let ((row, first_col, change), (_, next_col, _)) = (pair[0], pair[1]);
        multiplicity += change;
        // The changes in each row sum to zero, so an offset run never continues into the next row.
        if multiplicity != 0 && next_col > first_col {
            boundary.push((OffsetRun { row, first_col, last_col: next_col - 1 }, multiplicity > 0));
        }
    }
    boundary
}

fn build_boundary_taps(source_offsets: &LeapSet) -> Vec<Tap> {
    let (mut taps, mut isolated_offsets) = (Vec::new(), BTreeMap::new());
    let mut add_run_taps = |table_index: usize, first_offset: Offset, len: i64, is_added: bool| {
        let offset_at = |steps: i64| first_offset.add_steps(TABLE_DIRECTIONS[table_index], steps);
        taps.extend([
            Tap { table_index, offset: offset_at(len - 1), is_added },
            Tap { table_index, offset: offset_at(-1), is_added: !is_added },
        ]);
    };
    for (offset_run, is_added) in find_boundary_runs(source_offsets) {
        if offset_run.len() >= MIN_SUMMED_RUN_LEN {
            add_run_taps(1, Offset::new(offset_run.row, offset_run.first_col), offset_run.len(), is_added);
        } else {
            isolated_offsets.extend(
                (offset_run.first_col..=offset_run.last_col).map(|col| (Offset::new(offset_run.row, col), is_added)),
            );
        }
    }
    let mut single_taps = Vec::new();
    while let Some((offset, is_added)) = isolated_offsets.pop_first() {
        let has_offset = |table_index: usize, steps: i64| {
            isolated_offsets.get(&offset.add_steps(TABLE_DIRECTIONS[table_index], steps)) == Some(&is_added)
        };
        let measure_diagonal_run = |table_index: usize| {
            (1 + (1..).take_while(|&steps| has_offset(table_index, steps)).count() as i64, table_index)
        };
        match measure_diagonal_run(2).max(measure_diagonal_run(3)) {
            (len, table_index) if len + 1 >= MIN_SUMMED_RUN_LEN => {
                (1..len).for_each(|steps| {
                    _ = isolated_offsets.remove(&offset.add_steps(TABLE_DIRECTIONS[table_index], steps))
                });
                add_run_taps(table_index, offset, len, is_added);
            }
            _ => single_taps.push(Tap { table_index: 0, offset, is_added }),
        }
    }
    taps.extend(single_taps);
    taps
}
