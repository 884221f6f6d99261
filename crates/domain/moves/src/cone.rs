//! The convex cone and the integer lattice that the moves generate. Both restrict reachability, regardless of walls.

use boardcount_board::Square;
use boardcount_board::grid::SIDES;
use boardcount_piece::{Hop, Offset, Ray};
use num_integer::Integer;

use super::{Area, Moves, Span, SquareSet};

/// The first and the last extreme ray, by angle, of a move set that lies in an open half-plane. Such a piece never
/// revisits a square.
#[derive(Clone, Copy, Debug)]
pub struct Cone(Offset, Offset);

#[inline]
pub(super) fn cross_product(a: Offset, b: Offset) -> i128 {
    i128::from(a.rows) * i128::from(b.cols) - i128::from(a.cols) * i128::from(b.rows)
}

/// Whether the angle from `a` to `b` is at least 0 and less than 180 degrees.
fn is_within_half_turn(a: Offset, b: Offset) -> bool {
    let dot_product = i128::from(a.rows) * i128::from(b.rows) + i128::from(a.cols) * i128::from(b.cols);
    (cross_product(a, b), dot_product) > (0, 0)
}

impl Moves<'_> {
    /// Offsets that span the same cone and the same lattice as all the moves.
    fn iter_generators(&self) -> impl Iterator<Item = Offset> + Clone {
        let offset_runs = self.leaps.offset_runs().iter();
        let leaps = offset_runs.flat_map(|offset_run| {
            [offset_run.first_col, (offset_run.first_col + 1).min(offset_run.last_col), offset_run.last_col]
                .map(|col| Offset::new(offset_run.row, col))
        });
        let pipe_steps = SIDES.iter().filter(|_| self.has_pipes).map(|&(_, step, _)| step);
        leaps
            .chain(pipe_steps)
            .chain(self.lame_leaps.iter().map(|lame_leap| lame_leap.leap))
            .chain(self.rays.iter().map(|ray| ray.step))
    }

    /// Returns the cone of the moves, or `None` if the board wraps or they do not lie in an open half-plane.
    pub fn find_cone(&self) -> Option<Cone> {
        let offsets = self.iter_generators().filter(|_| !self.grid.has_wrap());
        let first = offsets.clone().reduce(|first, next| if cross_product(next, first) > 0 { next } else { first })?;
        let last = offsets.clone().reduce(|last, next| if cross_product(last, next) > 0 { next } else { last })?;
        offsets.clone().all(|offset| is_within_half_turn(first, offset)).then_some(Cone(first, last))
    }

    /// Returns true only if no walk can visit a square twice.
    pub fn is_acyclic(&self) -> bool {
        match self.arcs {
            Some(arcs) => !arcs.network.has_cycle(),
            None => self.find_cone().is_some(),
        }
    }

    /// Whether `ray` extends to the first wall or edge, and shares no destination with another move. A prefix sum along
    /// such a ray counts no move twice.
    pub fn is_disjoint_ray(&self, ray: &Ray) -> bool {
        const MAX_STEPS: u64 = 1 << 22;
        let other_ray_steps = self.rays.iter().filter(|&other| other != ray).map(|other| other.step);
        let mut other_offsets = other_ray_steps.chain(self.lame_leaps.iter().map(|lame_leap| lame_leap.leap));
        let is_simple_ray = !self.grid.has_wrap()
            && ray.hop == Hop::Never
            && self.is_unlimited(ray)
            && self.count_ray_steps(ray) < MAX_STEPS;
        is_simple_ray
            && !other_offsets.any(|other| cross_product(ray.step, other) == 0 && is_within_half_turn(ray.step, other))
            && !self.iter_ray_offsets(ray).any(|offset| self.leaps.contains(offset))
    }

    /// Whether all moves lie along one line.
    pub fn is_collinear(&self) -> bool {
        self.iter_generators()
            .next()
            .is_none_or(|first| self.iter_generators().all(|other| cross_product(first, other) == 0))
    }

    /// Returns false only if [`Self::may_connect`] rules out every pair from `starts` and `ends`.
    pub fn may_connect_any(&self, starts: &SquareSet, ends: &SquareSet) -> bool {
        starts
            .list_pairs(ends, self.tuning)
            .is_none_or(|pairs| pairs.into_iter().any(|(start, end)| self.may_connect(start, end)))
    }

    /// Returns false if `to - from` is not in the lattice that the moves generate.
    pub fn may_connect(&self, from: Square, to: Square) -> bool {
        if self.arcs.is_some() {
            return true;
        }
        let (rows, cols) = (self.grid.rows, self.grid.cols);
        let wrap_periods = [(rows.wraps, Offset::new(rows.len, 0)), (cols.wraps, Offset::new(0, cols.len))];
        // The lattice basis is kept in Hermite normal form: the (row, column) vectors `first_vector` and `(0,
        // col_period)`.
        let (mut first_vector, mut col_period) = ((0i128, 0i128), 0i128);
        for offset in
            self.iter_generators().chain(wrap_periods.into_iter().filter(|&(wraps, _)| wraps).map(|(_, period)| period))
        {
            let mut other_vector = (i128::from(offset.rows), i128::from(offset.cols));
            while other_vector.0 != 0 {
                let quotient = first_vector.0 / other_vector.0;
                (first_vector, other_vector) = (
                    other_vector,
                    (first_vector.0 - quotient * other_vector.0, first_vector.1 - quotient * other_vector.1),
                );
            }
            col_period = col_period.gcd(&other_vector.1);
            first_vector.1 = first_vector.1.checked_rem(col_period).unwrap_or(first_vector.1);
        }
        let (row_delta, col_delta) = (i128::from(to.row - from.row), i128::from(to.col - from.col));
        let quotient = row_delta.checked_div(first_vector.0).unwrap_or(0);
        let remainder = col_delta - quotient * first_vector.1;
        row_delta == quotient * first_vector.0 && remainder.checked_rem(col_period).unwrap_or(remainder) == 0
    }

    /// If a walk connects two squares of the plane, some shortest walk stays within the returned distance of the
    /// straight line between them (the Steinitz lemma).
    pub fn compute_max_detour(&self) -> i64 {
        self.compute_offset_bounds().max_abs().saturating_mul(4).min(1 << 59)
    }
}

impl Cone {
    pub fn extreme_rays(self) -> [Offset; 2] {
        [self.0, self.1]
    }

    /// Returns a bounding box of all walks from the box `from` to the box `to`. Walks between their corners are the
    /// extreme cases.
    pub fn compute_walk_bounds(self, from: Area, to: Area) -> Area {
        let boxes = from.to_corners().map(|from| to.to_corners().map(|to| self.compute_single_pair_bounds(from, to)));
        boxes.into_iter().flatten().fold(from, Area::enclose)
    }

    fn compute_single_pair_bounds(self, from: Square, to: Square) -> Area {
        let (Self(first_ray, last_ray), displacement) = (self, Offset::new(to.row - from.row, to.col - from.col));
        let endpoint_bounds = Area::from_square(from).enclose(Area::from_square(to));
        if cross_product(first_ray, last_ray) == 0 {
            return endpoint_bounds;
        }
        // The walks fill a parallelogram, whose other corners lie on the two extreme rays.
        let compute_corner = |direction: Offset, scaled_step_count: i128| {
            let step_count = (scaled_step_count.max(0) / cross_product(first_ray, last_ray) + 1).min(1 << 62) as u64;
            let to_span = |delta: i64| Span::new(delta, delta);
            Area::from_square(from)
                .advance_by(Area { rows: to_span(direction.rows), cols: to_span(direction.cols) }, step_count)
        };
        endpoint_bounds
            .enclose(compute_corner(first_ray, cross_product(displacement, last_ray)))
            .enclose(compute_corner(last_ray, cross_product(first_ray, displacement)))
    }
}
