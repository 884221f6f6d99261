//! Move generation: the rules of a piece on a board, shared by all verbs.

mod arcs;
mod area;
mod cone;
mod digraph;
mod disjoint;
mod leap_set;
mod offset_segments;
mod segment;
mod segment_generator;
mod square_set;

use boardcount_board::grid::{OPEN, SIDES};
use boardcount_board::network::Network;
use boardcount_board::{Ambiguity, Axis, Board, Grid, Layout, MAX_SIDE_LENGTH, Square};
use boardcount_math::sort_short_list;
use boardcount_piece::{Hop, Offset, Ray, Term};
use boardcount_runtime::{Error, Result, Run, Tuning};
use num_integer::Integer;

use arcs::Arcs;
pub use area::{Area, Span};
pub use cone::Cone;
pub use digraph::{Digraph, DigraphLimits};
pub use disjoint::{DisjointMoves, Ride};
pub use leap_set::{LeapSet, OffsetRun, relies_on_tolerance};
pub use offset_segments::OffsetSegments;
pub use segment::{Segment, SignedSegment};
pub use segment_generator::SegmentGenerator;
pub use square_set::{SquareSelection, SquareSet};

/// The terms of a piece, normalised for a grid. Moves that have no effect on the grid are removed, so that solvers can
/// be selected by structure.
#[derive(Clone, Debug)]
pub struct Moves<'a> {
    pub grid: Grid<'a>,
    /// Moves that need only an open destination.
    pub leaps: LeapSet,
    pub lame_leaps: Vec<LameLeap>,
    pub rays: Vec<Ray>,
    /// Whether the piece steps between pipes that face each other. Never combined with other moves.
    pub has_pipes: bool,
    /// The arcs of a graph. Never combined with other moves. Only arcs can be parallel or form self-loops.
    pub arcs: Option<Arcs<'a>>,
    pub tuning: Tuning,
}

/// A leap that a wall on its path blocks, such as that of the xiangqi horse.
#[derive(Clone, Debug)]
pub struct LameLeap {
    pub leap: Offset,
    /// The offsets of the squares that must not be walls.
    path: Vec<Offset>,
}

impl<'a> Moves<'a> {
    /// Like [`Self::with_memory_check`], but also accepts the piece `graph` on a graph.
    pub fn from_board(terms: &[Term], board: &'a Board, run: &Run) -> Result<Self> {
        let (Layout::Graph(network), [Term::Graph]) = (&board.layout, terms) else {
            return Self::with_memory_check(terms, board.try_grid()?, run);
        };
        board.check_resolved(Ambiguity::Direction).map(|()| Self { tuning: run.tuning, ..Self::from_network(network) })
    }

    pub fn from_network(network: &'a Network) -> Self {
        let grid = Grid::from_row_length(network.vertex_count);
        Self { arcs: Some(Arcs::new(network)), ..Self::from_leaps(LeapSet::default(), grid) }
    }

    /// Like [`Self::new`], but fails if the leap set alone would exceed the memory limit of `run`.
    pub fn with_memory_check(terms: &[Term], grid: Grid<'a>, run: &Run) -> Result<Self> {
        run.check_memory(
            terms.iter().map(|term| LeapSet::estimate_region_bytes(term, &grid)).sum(),
            "the move set of this piece",
        )?;
        Ok(Self { tuning: run.tuning, ..Self::new(terms, grid)? })
    }

    pub fn new(terms: &[Term], grid: Grid<'a>) -> Result<Self> {
        if !grid.is_plane() && grid.rows.len.max(grid.cols.len) > MAX_SIDE_LENGTH as i64 {
            let advice = "a longer strip allows only counts of a leaper's placements or paths, in total or of one size";
            let (rows, cols) = (grid.rows.len, grid.cols.len);
            let cause = format!("for this question a board's side is at most 10^9, but this board is {rows}x{cols}");
            return Err(Error::too_large(cause).with_advice(advice));
        }
        Self::without_side_limit(terms, grid)
    }

    /// Like [`Self::new`], but accepts sides over 10^9. Only for measuring the moves: no solver supports such a grid.
    pub fn without_side_limit(terms: &[Term], grid: Grid<'a>) -> Result<Self> {
        let mut moves = Self::from_leaps(LeapSet::default(), grid);
        let mut leaps = Vec::new();
        for term in terms {
            match *term {
                Term::Lame(leap) if grid.has_walls => moves.lame_leaps.extend(LameLeap::new(leap, &grid)),
                Term::Leap(leap) | Term::Lame(leap) => leaps.push(leap),
                Term::Ray(ray) if ray.hop != Hop::Never && !grid.has_walls => {}
                Term::Ray(ray) if grid.is_plane() => {
                    let build_no_range_error =
                        || Error::invalid("a rider never stops on the plane; give it a range, as in R7");
                    LeapSet::check_offset_run_count(ray.max_step_count.ok_or_else(build_no_range_error)?)?;
                    moves.rays.push(ray);
                }
                Term::Ray(ray) => moves.rays.extend(grid.normalize_offset(ray.step).map(|step| Ray { step, ..ray })),
                Term::Pipes if grid.cells.is_some() => moves.has_pipes = true,
                Term::Pipes => leaps.extend(SIDES.map(|(_, step, _)| step)),
                Term::Graph => {
                    return Err(Error::invalid(
                        "the piece 'graph' moves along edges, so give it a graph file as the board",
                    ));
                }
                Term::Diamond(_) | Term::Square(_) | Term::Disk(_) => {
                    moves.leaps =
                        moves.leaps.with_offset_runs(LeapSet::from_region(term, &grid)?.offset_runs().iter().copied());
                }
            }
        }
        moves.leaps = moves
            .leaps
            .with_offset_runs(leaps.into_iter().filter_map(|leap| grid.normalize_offset(leap)).map(OffsetRun::from));
        sort_short_list(&mut moves.rays, Ord::cmp);
        moves.rays.dedup();
        Ok(moves)
    }

    /// Along a wrapping axis, `leaps` must already be in shortest form: the equivalent offset of least magnitude.
    pub fn from_leaps(leaps: LeapSet, grid: Grid<'a>) -> Self {
        Self {
            grid,
            leaps,
            lame_leaps: Vec::new(),
            rays: Vec::new(),
            has_pipes: false,
            arcs: None,
            tuning: Tuning::Production,
        }
    }

    /// Returns the moves that lead to a square instead of from it.
    pub fn to_reversed(&self) -> Self {
        let reverse_offset = |offset: Offset| self.grid.normalize_offset(-offset).unwrap_or(offset);
        let lame_leaps = self.lame_leaps.iter().map(|LameLeap { leap, path }| LameLeap {
            leap: reverse_offset(*leap),
            path: path
                .iter()
                .map(|intermediate| Offset::new(intermediate.rows - leap.rows, intermediate.cols - leap.cols))
                .collect(),
        });
        let rays = self.rays.iter().map(|ray| {
            let hop = match ray.hop {
                Hop::Grasshopper => Hop::ContraGrasshopper,
                Hop::ContraGrasshopper => Hop::Grasshopper,
                symmetric_hop => symmetric_hop,
            };
            Ray { step: reverse_offset(ray.step), max_step_count: ray.max_step_count, hop }
        });
        let (leaps, arcs) = (self.leaps.to_reversed(&self.grid), self.arcs.map(Arcs::to_reversed));
        Self { leaps, lame_leaps: lame_leaps.collect(), rays: rays.collect(), arcs, ..*self }
    }

    /// Whether the reverse of every move is also a move.
    pub fn is_reversible(&self) -> bool {
        if let Some(arcs) = self.arcs {
            return !arcs.network.is_directed;
        }
        let reversed = self.to_reversed();
        self.lame_leaps.is_empty()
            && reversed.leaps == self.leaps
            && reversed.rays.iter().all(|ray| self.rays.contains(ray))
    }

    /// Whether `ray` is limited only by the board, not by its range.
    pub fn is_unlimited(&self, ray: &Ray) -> bool {
        self.count_ray_steps(ray) == self.count_ray_steps(&Ray { max_step_count: None, ..*ray })
    }

    /// Whether the moves are exactly the orthogonal unit steps between cells that open toward each other.
    pub fn has_only_unit_steps(&self) -> bool {
        let is_wazir = self.has_only_leaps()
            && self.leaps.len() == 4
            && SIDES.iter().all(|&(_, step, _)| self.leaps.contains(step));
        let has_no_pipe_cells = || {
            self.grid
                .cells
                .is_none_or(|cells| cells.iter().fold(true, |all_are_plain, &cell| all_are_plain & (cell % OPEN == 0)))
        };
        self.has_pipes || (is_wazir && has_no_pipe_cells())
    }

    pub(crate) fn has_only_leaps(&self) -> bool {
        self.rays.is_empty() && !self.has_conditional_steps()
    }

    /// Whether some moves must be checked per square: lame leaps, pipes or arcs.
    pub fn has_conditional_steps(&self) -> bool {
        !self.lame_leaps.is_empty() || self.has_pipes || self.arcs.is_some()
    }

    /// Whether all squares have the same moves, apart from the effect of the board's edges.
    pub fn is_translation_invariant(&self) -> bool {
        self.grid.cells.is_none() && self.arcs.is_none()
    }

    /// Returns all moves as one leap set, or `None` if they depend on the square or are too many.
    pub fn to_leap_set(&self) -> Option<LeapSet> {
        if self.has_conditional_steps() || (self.grid.has_walls && !self.rays.is_empty()) {
            return None;
        }
        LeapSet::check_offset_run_count(
            self.rays.iter().fold(0u64, |sum, ray| sum.saturating_add(self.count_ray_steps(ray))),
        )
        .ok()?;
        Some(
            self.leaps
                .with_offset_runs(self.rays.iter().flat_map(|ray| self.iter_ray_offsets(ray)).map(OffsetRun::from)),
        )
    }

    /// The offsets of the successive steps of `ray` on an empty board.
    pub fn iter_ray_offsets(&self, ray: &Ray) -> impl Iterator<Item = Offset> {
        let step = ray.step;
        let add_step = move |offset: &Offset| {
            self.grid.normalize_offset(Offset::new(offset.rows + step.rows, offset.cols + step.cols))
        };
        std::iter::successors(Some(step), add_step).take(self.count_ray_steps(ray) as usize)
    }

    /// Returns the number of steps of `ray` that can land on distinct squares other than the origin.
    pub fn count_ray_steps(&self, ray: &Ray) -> u64 {
        let axes = [(self.grid.rows, ray.step.rows.unsigned_abs()), (self.grid.cols, ray.step.cols.unsigned_abs())];
        let steps_to_edge = axes.iter().filter(|(axis, _)| !axis.wraps).filter_map(|(axis, delta)| {
            // Division by zero: this ray never meets that pair of edges.
            (axis.len as u64).saturating_sub(1).checked_div(*delta)
        });
        let step_count = steps_to_edge.min().unwrap_or_else(|| {
            let [row_period, col_period] =
                axes.map(|(axis, delta)| axis.len.max(1) as u64 / delta.gcd(&(axis.len.max(1) as u64)));
            row_period.lcm(&col_period) - 1
        });
        step_count.min(ray.max_step_count.unwrap_or(u64::MAX))
    }

    /// Returns a bounding box of the offsets of all moves.
    pub fn compute_offset_bounds(&self) -> Area {
        if self.arcs.is_some() {
            let (min, max) = self.grid.cols.displacement_bounds();
            return Area { cols: Span::new(min, max), ..Area::ORIGIN };
        }
        let offset_runs = self.leaps.offset_runs().iter();
        let leap_bounds = offset_runs.map(|offset_run| Area {
            rows: Span::new(offset_run.row, offset_run.row),
            cols: Span::new(offset_run.first_col, offset_run.last_col),
        });
        let lame_leap_bounds = self.lame_leaps.iter().map(|lame_leap| Area::from_offset(lame_leap.leap));
        let pipe_bounds = SIDES.iter().filter(|_| self.has_pipes).map(|&(_, step, _)| Area::from_offset(step));
        let ray_bounds = self.rays.iter().map(|ray| {
            let compute_axis_bounds = |axis: Axis, delta: i64| {
                let (final_displacement, (min, max)) =
                    (delta.saturating_mul(self.count_ray_steps(ray) as i64), axis.displacement_bounds());
                let fits_axis = (min..=max).contains(&final_displacement);
                if fits_axis {
                    Span::new(delta.min(final_displacement), delta.max(final_displacement))
                } else {
                    Span::new(min, max)
                }
            };
            Area {
                rows: compute_axis_bounds(self.grid.rows, ray.step.rows),
                cols: compute_axis_bounds(self.grid.cols, ray.step.cols),
            }
        });
        leap_bounds
            .chain(lame_leap_bounds)
            .chain(pipe_bounds)
            .chain(ray_bounds)
            .reduce(Area::enclose)
            .unwrap_or(Area::ORIGIN)
    }

    /// Returns an upper bound on the number of destinations of a square.
    pub fn compute_max_degree(&self) -> f64 {
        if let Some(arcs) = self.arcs {
            return arcs.compute_max_degree();
        }
        let ray_step_count: f64 = self.rays.iter().map(|ray| self.count_ray_steps(ray) as f64).sum();
        let conditional_step_count = self.lame_leaps.len() + if self.has_pipes { SIDES.len() } else { 0 };
        (self.leaps.len() as f64 + conditional_step_count as f64 + ray_step_count)
            .min((self.grid.area() - 1.0).max(0.0))
    }

    /// Estimates the mean number of destinations of a square, allowing for walls that truncate rays.
    pub fn estimate_degree(&self) -> f64 {
        if let Some(arcs) = self.arcs {
            return arcs.compute_mean_degree();
        }
        let grid = &self.grid;
        let wall_free_length =
            if grid.has_walls { 2.0 * grid.area() / (grid.area() - grid.open_count() as f64) } else { f64::MAX };
        let mean_ray_fraction = if grid.has_wrap() { 1.0 } else { 0.5 };
        let ray_step_count: f64 = self
            .rays
            .iter()
            .map(|ray| (mean_ray_fraction * self.count_ray_steps(ray) as f64).min(wall_free_length))
            .sum();
        self.compute_max_degree().min(self.leaps.len() as f64 + self.lame_leaps.len() as f64 + ray_step_count + 4.0)
    }

    /// Overwrites `destinations` with one square for each move from the open square `from`.
    pub fn collect_destinations(&self, from: Square, destinations: &mut Vec<Square>) {
        destinations.clear();
        destinations.extend(self.iter_leap_destinations(from));
        if self.has_only_leaps() {
            return;
        }
        self.for_each_conditional_step(from, |to| destinations.push(to));
        for ray in &self.rays {
            self.trace_ray(from, ray, |to, can_land| {
                destinations.extend(can_land.then_some(to));
                true
            });
        }
        if self.arcs.is_none() {
            destinations.sort_unstable();
            destinations.dedup();
        }
    }

    pub(crate) fn iter_leap_destinations(&self, from: Square) -> impl Iterator<Item = Square> {
        self.leaps
            .iter_offsets()
            .filter_map(move |leap| self.grid.apply_offset(from, leap))
            .filter(|&to| self.grid.is_open(to))
    }

    /// Calls `visit` on the destinations of lame leaps, pipes and arcs. A destination may repeat.
    #[inline]
    pub fn for_each_conditional_step(&self, from: Square, mut visit: impl FnMut(Square)) {
        let grid = &self.grid;
        for LameLeap { leap, path } in &self.lame_leaps {
            let is_path_clear = path.iter().all(|&intermediate| {
                grid.apply_offset(from, intermediate).is_some_and(|intermediate| !grid.is_wall(intermediate))
            });
            grid.apply_offset(from, *leap).filter(|&to| is_path_clear && grid.is_open(to)).map(&mut visit);
        }
        if self.has_pipes {
            for (side, step, opposite_side) in SIDES {
                let is_connected = |&to: &Square| {
                    to != from && grid.cell_at(from) & side != 0 && grid.cell_at(to) & opposite_side != 0
                };
                grid.apply_offset(from, step).filter(is_connected).map(&mut visit);
            }
        }
        if let Some(arcs) = self.arcs {
            arcs.iter_destinations(from).for_each(visit);
        }
    }

    /// Follows `ray` while `visit` returns true. `visit` receives each open square and whether the piece can land on
    /// it. A hopper can land only past its screen, the wall that it jumps over.
    #[inline]
    pub fn trace_ray(&self, from: Square, ray: &Ray, mut visit: impl FnMut(Square, bool) -> bool) {
        let (mut square, mut is_past_screen) = (from, ray.hop == Hop::Never);
        for _ in 0..ray.max_step_count.unwrap_or(u64::MAX) {
            let Some(next) = self.grid.apply_offset(square, ray.step).filter(|&next| next != from) else { return };
            square = next;
            if self.grid.is_open(square) {
                let needs_screen_first = !is_past_screen && ray.hop == Hop::ContraGrasshopper;
                if needs_screen_first
                    || !visit(square, is_past_screen)
                    || (is_past_screen && ray.hop == Hop::Grasshopper)
                {
                    return;
                }
            } else if self.grid.has_walls && std::mem::replace(&mut is_past_screen, true) {
                return;
            }
        }
    }
}

impl LameLeap {
    /// The path goes straight along the longer leg, then diagonally.
    fn new(leap: Offset, grid: &Grid) -> Option<Self> {
        let (row_distance, col_distance) = (leap.rows.abs(), leap.cols.abs());
        let step_count = row_distance.max(col_distance);
        let compute_leg_displacement =
            |leg: i64, step_number: i64| leg.signum() * (step_number - (step_count - leg.abs())).max(0);
        let path = (1..step_count)
            .map(|step_number| {
                Offset::new(
                    compute_leg_displacement(leap.rows, step_number),
                    compute_leg_displacement(leap.cols, step_number),
                )
            })
            .collect();
        Some(Self { leap: grid.normalize_offset(leap)?, path })
    }
}
