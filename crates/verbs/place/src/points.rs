//! Builds the unit disk graph of a set of points: the pairs within a radius and its tolerance, in exact arithmetic.
//!
//! The neighbour search uses cell lists: points are binned in cells as wide as the radius, so only adjacent cells are
//! compared.

use boardcount_board::Point;
use boardcount_graph::Graph;
use boardcount_math::decimal::Decimal;
use boardcount_piece::{DistanceBounds, Radius};
use boardcount_runtime::{Error, Result, Run};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::conflicts::{build_graph_from_edges, check_graph_size};

/// The maximum number of pairs of points whose distance is computed.
const MAX_COMPARISONS: u64 = 50_000_000;
/// A radius above this many times the extent of the points is rejected as being in another unit.
const MAX_RADIUS_PER_EXTENT: u32 = 1000;

/// x, y and z, scaled to integers.
type IntegerPoint = [BigInt; 3];

/// The indices of the points in one cell.
type Bin = Vec<u32>;

/// Positions within a cell are rounded to `POSITION_BITS` bits. They decide a pair if its squared distance differs from
/// the squared radius by more than `APPROXIMATION_MARGIN`, in units of the squared cell width.
const POSITION_BITS: usize = 40;
const APPROXIMATION_MARGIN: f64 = 1e-3;

/// A bin paired with itself or with an adjacent bin.
struct BinPair<'a> {
    first: &'a Bin,
    second: &'a Bin,
    /// The offset of the second bin's cell from the first's.
    cell_offset: [i32; 3],
}

pub(super) fn build_conflict_graph(points: &[Point], input_radius: &Radius, run: &Run) -> Result<Graph> {
    check_graph_size(points.len() as f64, 0.0, run)?;
    let DistanceBounds { max_inside, max_ambiguous } =
        input_radius.compute_bounds(points.iter().flatten().all(Decimal::is_integer));
    let unit_exponent =
        points.iter().flatten().chain([&max_inside, &max_ambiguous]).map(Decimal::exponent).fold(0, i32::min);
    let points: Vec<IntegerPoint> =
        points.iter().map(|point| point.each_ref().map(|x| x.to_scaled_integer(unit_exponent))).collect();
    let (radius, max_ambiguous) =
        (max_inside.to_scaled_integer(unit_exponent), max_ambiguous.to_scaled_integer(unit_exponent));
    if !input_radius.is_exact {
        check_radius_unit(&points, &radius, input_radius)?;
    }
    let is_planar = points.iter().all(|[.., z]| z.is_zero());

    let cell_width = max_ambiguous.clone().max(1.into());
    let mut bins: FxHashMap<IntegerPoint, Bin> = FxHashMap::default();
    for (index, point) in (0..).zip(&points) {
        bins.entry(point.each_ref().map(|x| x.div_floor(&cell_width))).or_default().push(index);
    }
    let bin_pairs = list_adjacent_bins(&bins, is_planar);
    if bin_pairs.iter().map(|pair| pair.first.len() as u64 * pair.second.len() as u64).sum::<u64>() > MAX_COMPARISONS {
        let message = format!("over {MAX_COMPARISONS} pairs of points lie near each other; check the radius's unit");
        return Err(Error::too_large(message));
    }

    let (squared_radius, squared_max_ambiguous, mut edges) = (radius.pow(2), max_ambiguous.pow(2), Vec::new());
    let to_cell_units = |length: &BigInt| {
        ((length << POSITION_BITS) / &cell_width).to_f64().unwrap_or(0.0) / (1u64 << POSITION_BITS) as f64
    };
    let positions: Vec<[f64; 3]> =
        points.iter().map(|point| point.each_ref().map(|x| to_cell_units(&x.mod_floor(&cell_width)))).collect();
    let approximate_squared_radius = to_cell_units(&radius).powi(2);
    for BinPair { first, second, cell_offset } in bin_pairs {
        for &a in first {
            run.check_cancelled()?;
            for &b in second.iter().filter(|&&b| a < b || !std::ptr::eq(first, second)) {
                let compute_difference = |axis: usize| {
                    f64::from(cell_offset[axis]) + positions[b as usize][axis] - positions[a as usize][axis]
                };
                let approximate_squared_distance: f64 = (0..3).map(|axis| compute_difference(axis).powi(2)).sum();
                if (approximate_squared_distance - approximate_squared_radius).abs() > APPROXIMATION_MARGIN {
                    edges.extend((approximate_squared_distance < approximate_squared_radius).then_some((a, b)));
                    continue;
                }
                let coordinate_pairs =
                    points[a as usize].iter().zip(&points[b as usize]).take(if is_planar { 2 } else { 3 });
                let squared_distance: BigInt = coordinate_pairs.map(|(a, b)| (a - b).pow(2)).sum();
                if squared_radius < squared_distance && squared_distance <= squared_max_ambiguous {
                    let subject =
                        format!("the points at the positions {} and {} of the list", a.min(b) + 1, a.max(b) + 1);
                    return Err(input_radius.build_ambiguity_error(
                        &subject,
                        Decimal::new(squared_distance.sqrt(), unit_exponent).to_f64(),
                    ));
                }
                edges.extend((squared_distance <= squared_radius).then_some((a, b)));
            }
        }
    }
    build_graph_from_edges(points.len(), &edges, project_to_plane(&points, is_planar), run)
}

/// Rejects a radius that is so much larger than the extent of the points that it must be in another unit.
fn check_radius_unit(points: &[IntegerPoint], radius: &BigInt, input_radius: &Radius) -> Result<()> {
    let axis_distances = points.iter().flat_map(|point| (0..3).map(|axis| (&point[axis] - &points[0][axis]).abs()));
    if axis_distances.max().is_none_or(|extent| extent.is_zero() || extent * MAX_RADIUS_PER_EXTENT >= *radius) {
        return Ok(());
    }
    let radius = input_radius.value.to_plain_string();
    Err(Error::invalid(format!("the radius {radius} is over {MAX_RADIUS_PER_EXTENT} times the points' extent"))
        .with_advice(format!(
            "give it in the file's unit, which is metres for Braket, or write disk:={radius} if it is intended"
        )))
}

fn list_adjacent_bins(bins: &FxHashMap<IntegerPoint, Bin>, is_planar: bool) -> Vec<BinPair<'_>> {
    let all_offsets = (0..27).map(|base3_code: i32| [base3_code / 9 - 1, base3_code / 3 % 3 - 1, base3_code % 3 - 1]);
    let cell_offsets: Vec<[i32; 3]> =
        all_offsets.filter(|&cell_offset| cell_offset >= [0; 3] && (cell_offset[2] == 0 || !is_planar)).collect();
    let mut pairs = Vec::new();
    for ([x, y, z], first) in bins {
        for &cell_offset @ [dx, dy, dz] in &cell_offsets {
            pairs.extend(bins.get(&[x + dx, y + dy, z + dz]).map(|second| BinPair { first, second, cell_offset }));
        }
    }
    pairs
}

/// Returns approximate, rescaled coordinates without the axis of smallest extent. They only guide the order of a sweep.
fn project_to_plane(points: &[IntegerPoint], is_planar: bool) -> Vec<[f64; 2]> {
    let Some(origin) = points.first() else { return Vec::new() };
    let compute_extent = |&axis: &usize| {
        let iter_coordinates = || points.iter().map(|point| &point[axis]);
        iter_coordinates().max().unwrap_or(&origin[axis]) - iter_coordinates().min().unwrap_or(&origin[axis])
    };
    let plane_axes = match (0..3).min_by_key(compute_extent).filter(|_| !is_planar) {
        Some(0) => [1, 2],
        Some(1) => [2, 0],
        _ => [1, 0],
    };
    let relative_points: Vec<[BigInt; 2]> =
        points.iter().map(|point| plane_axes.map(|axis| &point[axis] - &origin[axis])).collect();
    let excess_bits = relative_points.iter().flatten().map(BigInt::bits).max().unwrap_or(0).saturating_sub(40);
    relative_points
        .iter()
        .map(|point| point.each_ref().map(|x| (x >> excess_bits).to_f64().unwrap_or_default()))
        .collect()
}
