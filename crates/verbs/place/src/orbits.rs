//! The symmetries of a problem and their orbits of squares.
//!
//! By Burnside's lemma, the number of equivalence classes is the mean, over the symmetries, of the number of placements
//! that each leaves invariant. Symmetries that generate conjugate subgroups have equal numbers, so a square board needs
//! five counts.

use boardcount_board::{Layout, Square};
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result, Run};
use indexmap::IndexMap;

use super::problem::{FullModel, Problem};
use super::symmetry::{Axes, Group, Isometry, LinearMap};

/// Memory per square for the orbits of one class of symmetries, including the reduced model.
const BYTES_PER_SQUARE: f64 = 100.0;

/// One term of Burnside's lemma: the placements that are invariant under one class of symmetries.
pub(super) struct BurnsideTerm {
    /// The lowest vertex of each vertex's orbit. Empty if every orbit is a singleton.
    pub(super) representatives: Vec<u32>,
    /// The number of symmetries with this number of invariant placements.
    pub(super) multiplicity: u64,
}

/// The image of each vertex, or a description of what the isometry does not preserve.
type PermutationResult = std::result::Result<Vec<u32>, &'static str>;

/// A problem on a board of squares, with the data needed to find its symmetries.
#[derive(Clone, Copy)]
struct GridProblem<'a> {
    problem: Problem<'a>,
    full_model: &'a FullModel,
    axes: Axes,
}

/// Returns the [`BurnsideTerm::representatives`] of the symmetry that the problem requires of every placement.
pub(super) fn find_required_orbits(problem: Problem, full_model: &FullModel) -> Result<Vec<u32>> {
    let Some(grid_problem) = GridProblem::new(problem, full_model)?.filter(|_| problem.required_symmetry.is_some())
    else {
        return Ok(Vec::new());
    };
    grid_problem.find_required_symmetry().map(|(_, images)| find_representatives([&images, &images]))
}

/// Returns the terms of Burnside's lemma. The first is for the identity, and is the only one unless equivalence classes
/// are counted. Each term includes only placements with the symmetry that the problem requires. The terms may be wrong
/// for placements of more than `max_piece_count` pieces.
pub(super) fn list_burnside_terms(
    problem: Problem,
    full_model: &FullModel,
    max_piece_count: usize,
    run: &Run,
) -> Result<Vec<BurnsideTerm>> {
    let Some(grid_problem) =
        GridProblem::new(problem, full_model)?.filter(|_| problem.is_up_to_symmetry && !full_model.squares.is_empty())
    else {
        return Ok(vec![BurnsideTerm { representatives: find_required_orbits(problem, full_model)?, multiplicity: 1 }]);
    };
    let ((required_symmetry, required_images), group) =
        (grid_problem.find_required_symmetry()?, grid_problem.find_symmetry_group(run)?);
    if let Some((symmetry_name, non_normalizer)) =
        problem.required_symmetry.zip(group.find_non_normalizer(required_symmetry))
    {
        let inequivalent = option("inequivalent");
        return Err(Error::invalid(match non_normalizer.linear_map == LinearMap::IDENTITY {
            true => message![
                format!("a shift moves the axis of {symmetry_name}, so "),
                inequivalent,
                " needs ",
                option("no-shifts"),
                " with it"
            ],
            false => message![
                format!("another symmetry turns {symmetry_name} into a different mirror, so "),
                inequivalent,
                " cannot be combined with it here"
            ],
        }));
    }
    let classes = group.list_classes(run)?;
    let small_orbit_class_count = classes.iter().filter(|class| class.min_orbit_size <= max_piece_count).count();
    run.check_memory(
        BYTES_PER_SQUARE * (small_orbit_class_count * full_model.squares.len()) as f64,
        "the orbits of the symmetries",
    )?;
    let mut multiplicities = IndexMap::<Vec<u32>, u64>::new();
    let mut large_orbit_multiplicity = 0;
    for class in classes {
        run.check_cancelled()?;
        if class.min_orbit_size > max_piece_count.max(1) {
            large_orbit_multiplicity += class.element_count;
            continue;
        }
        let images = grid_problem.compute_permutation(class.representative).map_err(Error::check_failed)?;
        *multiplicities.entry(find_representatives([&images, &required_images])).or_default() += class.element_count;
    }
    // If every orbit has more than `max_piece_count` squares, only the empty placement is invariant, so a single orbit
    // of all the squares gives the same count.
    let large_orbit_term =
        (large_orbit_multiplicity > 0).then(|| (vec![0; full_model.squares.len()], large_orbit_multiplicity));
    Ok(multiplicities
        .into_iter()
        .chain(large_orbit_term)
        .map(|(representatives, multiplicity)| BurnsideTerm { representatives, multiplicity })
        .collect())
}

/// Returns the lowest vertex of each vertex's orbit under both `permutations`, or an empty list if every orbit is a
/// singleton.
fn find_representatives(permutations: [&[u32]; 2]) -> Vec<u32> {
    let (mut representatives, mut stack) = (vec![u32::MAX; permutations[0].len()], Vec::new());
    for representative in 0..representatives.len() as u32 {
        stack.push(representative);
        while let Some(vertex) = stack.pop() {
            if representatives[vertex as usize] == u32::MAX {
                representatives[vertex as usize] = representative;
                stack.extend(permutations.map(|images| images[vertex as usize]));
            }
        }
    }
    if representatives.iter().copied().eq(0..representatives.len() as u32) { Vec::new() } else { representatives }
}

impl<'a> GridProblem<'a> {
    /// Returns `None` if the problem involves no symmetry.
    fn new(problem: Problem<'a>, full_model: &'a FullModel) -> Result<Option<Self>> {
        if problem.required_symmetry.is_none() && !problem.is_up_to_symmetry {
            return Ok(None);
        }
        if !matches!(problem.board.layout, Layout::Rectangle { .. }) {
            let option_name = if problem.is_up_to_symmetry { "inequivalent" } else { "symmetric" };
            return Err(Error::invalid(message![
                option(option_name),
                " requires a board of squares, not points or a graph"
            ]));
        }
        let grid = problem.board.as_grid();
        Ok(Some(Self { problem, full_model, axes: Axes([grid.rows, grid.cols]) }))
    }

    /// Returns the symmetry that the problem requires, or else the identity, with the image of each vertex.
    fn find_required_symmetry(self) -> Result<(Isometry, Vec<u32>)> {
        let Some(symmetry) = self.problem.required_symmetry else {
            return Ok((Isometry::IDENTITY, self.full_model.model.conflicts.vertices().collect()));
        };
        let required_symmetry = self
            .build_unshifted_isometry(symmetry.to_linear_map())
            .and_then(|candidate| Ok((candidate, self.check_symmetry(candidate)?)));
        required_symmetry.map_err(|property| {
            Error::invalid(format!("{symmetry} is not a symmetry of this question: it does not preserve {property}"))
                .with_advice("choose another symmetry")
                .with_location(option("symmetric"))
        })
    }

    fn find_symmetry_group(self, run: &Run) -> Result<Group> {
        let (mut group, is_symmetry) =
            (Group::new(self.axes), |candidate: &Isometry| self.check_symmetry(*candidate).is_ok());
        let linear_maps = LinearMap::list_point_group(&self.problem.piece.captures).split_off(1);
        if !self.problem.is_up_to_shifts() {
            let symmetries = linear_maps
                .into_iter()
                .filter_map(|linear_map| self.build_unshifted_isometry(linear_map).ok())
                .filter(is_symmetry);
            symmetries.for_each(|symmetry| group.add_representative(symmetry));
            return Ok(group);
        }
        let invariant_set = self.find_invariant_set();
        let is_symmetry = |candidate: &Isometry| {
            invariant_set
                .iter()
                .all(|&square| invariant_set.binary_search(&self.axes.apply_isometry(*candidate, square)).is_ok())
                && is_symmetry(candidate)
        };
        for translation in self.iter_candidate_isometries(LinearMap::IDENTITY, &invariant_set) {
            run.check_cancelled()?;
            if !group.contains_translation(translation) && is_symmetry(&translation) {
                group.add_translation(translation);
            }
        }
        for linear_map in linear_maps.into_iter().filter(|&linear_map| {
            self.axes.are_preserved_by(linear_map) && linear_map.preserves_terms(&self.problem.piece.captures)
        }) {
            for candidate in self.iter_candidate_isometries(linear_map, &invariant_set) {
                run.check_cancelled()?;
                if is_symmetry(&candidate) {
                    group.add_representative(candidate);
                    break;
                }
            }
        }
        Ok(group)
    }

    /// Returns the smallest non-empty set of squares that agree in every property that a symmetry preserves, sorted.
    /// Every symmetry maps this set to itself.
    fn find_invariant_set(self) -> Vec<Square> {
        let (FullModel { model, fixed_vertices: fixed, squares, attackers }, grid) =
            (self.full_model, self.problem.board.as_grid());
        let mut squares_by_signature = IndexMap::<_, Vec<Square>>::new();
        for (vertex, &square) in (0..).zip(squares) {
            let fixed_flags = [&fixed.occupied, &fixed.empty].map(|vertices| vertices.binary_search(&vertex).is_ok());
            let signature = (&model.weights[vertex as usize], fixed_flags, attackers[vertex as usize].len());
            squares_by_signature.entry(signature).or_default().push(square);
        }
        let open_row_range = squares[0].row..=squares[squares.len() - 1].row;
        let is_wall =
            |square: &Square| !grid.is_open(*square) && (grid.rows.wraps || open_row_range.contains(&square.row));
        let walls = Some(grid.squares().filter(is_wall).collect::<Vec<_>>()).filter(|walls| !walls.is_empty());
        squares_by_signature.into_values().chain(walls).min_by_key(Vec::len).unwrap_or_default()
    }

    /// Iterates over the isometries with this `linear_map` that map the first square of `invariant_set` into that set.
    fn iter_candidate_isometries(
        self,
        linear_map: LinearMap,
        invariant_set: &[Square],
    ) -> impl Iterator<Item = Isometry> {
        let ([row, col], base_shift) =
            (linear_map.apply([invariant_set[0].row, invariant_set[0].col]), self.find_shift(linear_map));
        let shifts = invariant_set.iter().map(move |image| self.axes.wrap_position([image.row - row, image.col - col]));
        let is_allowed_shift =
            move |shift: &[i64; 2]| (0..2).all(|axis| self.axes.0[axis].wraps || shift[axis] == base_shift[axis]);
        shifts.filter(is_allowed_shift).map(move |shift| Isometry { linear_map, shift })
    }

    /// Returns the shift that maps the transformed squares back onto the open squares. Along a wrapped axis, the seam
    /// (the boundary between the last index and the first) stays fixed.
    fn find_shift(self, linear_map: LinearMap) -> [i64; 2] {
        let find_min_coordinate = |linear_map: LinearMap, axis: usize| {
            self.full_model.squares.iter().map(|square| linear_map.apply([square.row, square.col])[axis]).min()
        };
        [0, 1].map(|axis| match self.axes.0[axis].wraps {
            true if linear_map.0[axis].contains(&-1) => self.axes.0[axis].len - 1,
            true => 0,
            false => find_min_coordinate(LinearMap::IDENTITY, axis)
                .zip(find_min_coordinate(linear_map, axis))
                .map_or(0, |(original_min, transformed_min)| original_min - transformed_min),
        })
    }

    /// Returns the isometry for `linear_map` that has no shift along the wrapped axes.
    fn build_unshifted_isometry(self, linear_map: LinearMap) -> std::result::Result<Isometry, &'static str> {
        let ([rows, cols], swaps_axes) = (self.axes.0, linear_map.0[0][0] == 0);
        if (rows.wraps || cols.wraps) && (!linear_map.is_axis_aligned() || swaps_axes && rows != cols) {
            return Err("the joined edges");
        }
        Ok(Isometry { linear_map, shift: self.find_shift(linear_map) })
    }

    fn compute_permutation(self, isometry: Isometry) -> PermutationResult {
        let squares = &self.full_model.squares;
        let find_image = |&square: &Square| squares.binary_search(&self.axes.apply_isometry(isometry, square)).ok();
        squares.iter().map(|square| Some(find_image(square)? as u32)).collect::<Option<_>>().ok_or("the open squares")
    }

    /// Returns the vertex permutation of `isometry` if it preserves the open squares, captures, weights and fixed
    /// squares.
    fn check_symmetry(self, isometry: Isometry) -> PermutationResult {
        let (FullModel { model, fixed_vertices: fixed, attackers, .. }, images) =
            (self.full_model, self.compute_permutation(isometry)?);
        let get_image = |vertex: &u32| images[*vertex as usize];
        let maps_into = |set: &[u32], target_set: &[u32]| {
            set.iter().all(|vertex| target_set.binary_search(&get_image(vertex)).is_ok())
        };
        let mut vertex_image_pairs = images.iter().enumerate().map(|(vertex, &image)| (vertex, image as usize));
        if !isometry.linear_map.preserves_terms(&self.problem.piece.captures)
            || !vertex_image_pairs.clone().all(|(a, b)| maps_into(&attackers[a], &attackers[b]))
        {
            return Err("the piece's captures");
        }
        if !vertex_image_pairs.all(|(a, b)| model.weights[a] == model.weights[b]) {
            return Err("the weights");
        }
        if !maps_into(&fixed.occupied, &fixed.occupied) || !maps_into(&fixed.empty, &fixed.empty) {
            return Err("the fixed squares");
        }
        Ok(images)
    }
}
