//! Finds the seam at which a board wraps round, and the rotations and reflections that map the seam to itself.
//!
//! Both are inferred from the coordinates of the vertices. A wrong seam only costs time, and a symmetry is verified
//! against every conflict, covering constraint and weight.

use boardcount_checkpoint::Cut;
use boardcount_math::sort_short_list_by_key;
use rustc_hash::{FxHashMap, FxHashSet};

use super::transform::DihedralTransform;
use crate::model::Model;
use crate::rules::covering;

/// A seam covers at most this fraction of the rows.
const MAX_THICKNESS_FRACTION: f64 = 1.0 / 3.0;

/// The row and column of each vertex, from 0.
struct Lattice {
    positions: Vec<[usize; 2]>,
    /// The number of rows and the number of columns.
    side_lengths: [usize; 2],
}

impl Lattice {
    /// Returns `None` unless the vertices have integer coordinates that are not too far apart.
    fn from_model(model: &Model) -> Option<Self> {
        let coordinates = &model.conflicts.coordinates;
        let origin = [0, 1].map(|axis| coordinates.iter().map(|point| point[axis]).fold(f64::MAX, f64::min));
        let to_index =
            |offset: f64| (offset.fract() == 0.0 && offset < coordinates.len() as f64).then_some(offset as usize);
        let to_position = |&[row, column]: &[f64; 2]| Some([to_index(row - origin[0])?, to_index(column - origin[1])?]);
        let positions: Vec<[usize; 2]> = coordinates.iter().map(to_position).collect::<Option<_>>()?;
        let compute_side_length = |axis: usize| positions.iter().map(|position| position[axis] + 1).max();
        Some(Self { side_lengths: [compute_side_length(0)?, compute_side_length(1)?], positions })
    }

    /// Returns the cut of the first `thickness` rows if `axis` is 0, and otherwise of the first `thickness` columns.
    fn build_cut(&self, axis: usize, thickness: usize) -> Cut {
        let mut vertices: Vec<u32> = (0..)
            .zip(&self.positions)
            .filter(|(_, position)| position[axis] < thickness)
            .map(|(vertex, _)| vertex)
            .collect();
        sort_short_list_by_key(&mut vertices, |&vertex| {
            [axis, 1 - axis].map(|axis| self.positions[vertex as usize][axis])
        });
        let seam_length = self.side_lengths[1 - axis];
        Cut { width: if vertices.len() == thickness * seam_length { seam_length } else { 1 }, vertices }
    }
}

/// Lists the cuts along the shorter seam, of each thickness (in rows) up to the first that no conflict or constraint
/// crosses.
pub(super) fn list_cuts(model: &Model) -> Vec<Cut> {
    let Some(lattice) = Lattice::from_model(model) else { return Vec::new() };
    let primal_graph = covering::build_primal_graph(&model.conflicts, &model.covering_constraints);
    let measure_thickness = |axis: usize| {
        let endpoints =
            primal_graph.edges().map(|(a, b)| [a, b].map(|vertex| lattice.positions[vertex as usize][axis]));
        let wrapping_edges = endpoints.filter(|&[a, b]| 2 * a.abs_diff(b) > lattice.side_lengths[axis]);
        let thickness = wrapping_edges.map(|[a, b]| a.min(b) + 1).max()?;
        (thickness as f64 <= MAX_THICKNESS_FRACTION * lattice.side_lengths[axis] as f64).then_some((axis, thickness))
    };
    let seams = [0, 1].into_iter().filter_map(measure_thickness);
    let Some((axis, thickness)) = seams.min_by_key(|&(axis, thickness)| thickness * lattice.side_lengths[1 - axis])
    else {
        return Vec::new();
    };
    let cuts = (1..=thickness).map(|thickness| lattice.build_cut(axis, thickness));
    cuts.filter(|cut| cut.vertices.len() <= Cut::MAX_VERTICES).collect()
}

/// Finds the transforms of `cut` that extend to a symmetry of the entire model. They form a group.
pub(super) fn find_symmetries(model: &Model, cut: &Cut) -> Vec<DihedralTransform> {
    let Some(lattice) = Lattice::from_model(model).filter(|_| cut.width > 1) else {
        return vec![DihedralTransform::IDENTITY];
    };
    let [first_position, second_position] = [0, 1].map(|index| lattice.positions[cut.vertices[index] as usize]);
    let row_axis = usize::from(first_position[0] == second_position[0]);
    let vertex_by_position: FxHashMap<[usize; 2], u32> = lattice.positions.iter().copied().zip(0..).collect();
    if lattice.side_lengths[row_axis] != cut.width || vertex_by_position.len() != model.len() {
        return vec![DihedralTransform::IDENTITY];
    }
    let constraints: FxHashSet<&[u32]> = model.covering_constraints.iter().collect();
    let is_symmetry = |transform: &DihedralTransform| {
        let find_image = |&(mut position): &[usize; 2]| {
            position[row_axis] = transform.map_column(position[row_axis], cut.width);
            vertex_by_position.get(&position).copied()
        };
        let Some(images) = lattice.positions.iter().map(find_image).collect::<Option<Vec<u32>>>() else { return false };
        let is_row_transformed = |row: &[u32]| {
            (0..cut.width).all(|column| images[row[column] as usize] == row[transform.map_column(column, cut.width)])
        };
        cut.vertices.chunks(cut.width).all(is_row_transformed) && is_automorphism(model, &constraints, &images)
    };
    DihedralTransform::iter_all(cut.width).filter(is_symmetry).collect()
}

/// Whether the vertex permutation `images` preserves the weights, conflicts and constraints of `model`.
fn is_automorphism(model: &Model, constraints: &FxHashSet<&[u32]>, images: &[u32]) -> bool {
    let get_image = |vertex: u32| images[vertex as usize];
    let maps_to_constraint = |members: &[u32]| {
        let mut mapped_members: Vec<u32> = members.iter().copied().map(get_image).collect();
        mapped_members.sort_unstable();
        constraints.contains(&mapped_members[..])
    };
    model.weights.iter().zip(images).all(|(weight, &image)| *weight == model.weights[image as usize])
        && model.conflicts.edges().all(|(a, b)| model.conflicts.has_edge(get_image(a), get_image(b)))
        && model.covering_constraints.iter().all(maps_to_constraint)
}
