//! Removes the fixed vertices from a model, and merges the vertices of each orbit of a symmetry.
//!
//! A symmetric placement contains all of an orbit or none of it, so an orbit becomes one vertex with the total weight
//! of its members. Sorting the conflicts and the covering constraints dominates the cost.

use boardcount_graph::Graph;
use boardcount_math::{JaggedArray, WideInt, sort_short_list};

use super::Model;

/// Vertices that must hold a piece, and vertices that must not.
#[derive(Clone)]
pub(crate) struct FixedVertices {
    pub(crate) occupied: Vec<u32>,
    pub(crate) empty: Vec<u32>,
}

/// A reduced model, and its mapping to the full model.
#[derive(Clone)]
pub(crate) struct Reduction {
    pub(crate) model: Model,
    /// For each vertex of the reduced model, the vertices of the full model that it represents.
    pub(crate) members: JaggedArray,
    /// The vertices of the full model that hold a piece in every placement, and their total weight.
    pub(crate) occupied: Vec<u32>,
    pub(crate) fixed_weight: WideInt,
}

impl Reduction {
    pub(crate) fn new_infeasible() -> Self {
        Self {
            model: Model::new_infeasible(),
            members: JaggedArray::new(),
            occupied: Vec::new(),
            fixed_weight: WideInt::ZERO,
        }
    }
}

impl Model {
    /// Removes the `fixed` vertices and merges each orbit into one vertex. `representatives` gives the lowest vertex of
    /// each vertex's orbit, and is empty if every orbit is a singleton.
    pub(crate) fn reduce(&self, fixed: &FixedVertices, representatives: &[u32]) -> Reduction {
        let graph = &self.conflicts;
        let get_representative = |vertex: u32| representatives.get(vertex as usize).copied().unwrap_or(vertex) as usize;
        let (mut is_occupied, mut is_forbidden) = (vec![false; self.len()], vec![false; self.len()]);
        fixed.occupied.iter().for_each(|&vertex| is_occupied[get_representative(vertex)] = true);
        fixed.empty.iter().for_each(|&vertex| is_forbidden[get_representative(vertex)] = true);
        for [a, b] in graph.edges().map(|(a, b)| [get_representative(a), get_representative(b)]) {
            is_forbidden[a] |= a == b || is_occupied[b];
            is_forbidden[b] |= is_occupied[a];
        }
        if is_occupied.iter().zip(&is_forbidden).any(|(&is_occupied, &is_forbidden)| is_occupied && is_forbidden) {
            return Reduction::new_infeasible();
        }

        let is_free_representative = |&vertex: &u32| {
            get_representative(vertex) == vertex as usize
                && !is_occupied[get_representative(vertex)]
                && !is_forbidden[get_representative(vertex)]
        };
        let free_vertices: Vec<u32> = graph.vertices().filter(is_free_representative).collect();
        let mut new_indices = vec![None; self.len()];
        (0..)
            .zip(&free_vertices)
            .for_each(|(new_index, &representative)| new_indices[representative as usize] = Some(new_index));
        let get_new_index = |vertex: u32| new_indices[get_representative(vertex)];
        let members = JaggedArray::from_pairs(
            free_vertices.len(),
            graph.vertices().filter_map(|vertex| Some((get_new_index(vertex)?, vertex))),
        );

        let is_unsatisfied = |members: &&[u32]| !members.iter().any(|&member| is_occupied[get_representative(member)]);
        let covering_constraints = self
            .covering_constraints
            .iter()
            .filter(is_unsatisfied)
            .map(|members| members.iter().filter_map(|&member| get_new_index(member)));
        let mut covering_constraints: Vec<Vec<u32>> =
            covering_constraints.map(|members| sort_and_dedup(members.collect())).collect();
        if covering_constraints.iter().any(Vec::is_empty) {
            return Reduction::new_infeasible();
        }
        sort_short_list(&mut covering_constraints, Ord::cmp);
        covering_constraints.dedup();

        let conflicts = if representatives.is_empty() {
            graph.induce_subgraph(&free_vertices)
        } else {
            let edges: Vec<_> = graph.edges().filter_map(|(a, b)| get_new_index(a).zip(get_new_index(b))).collect();
            Graph::from_edges(free_vertices.len(), &edges, compute_orbit_coordinates(graph, &members))
        };
        let sum_weights = |vertices: &[u32]| vertices.iter().map(|&vertex| &self.weights[vertex as usize]).sum();
        let model = Self {
            conflicts,
            covering_constraints: covering_constraints.into_iter().collect(),
            weights: members.iter().map(sum_weights).collect(),
        };
        let occupied: Vec<u32> = graph.vertices().filter(|&vertex| is_occupied[get_representative(vertex)]).collect();
        Reduction { model, members, fixed_weight: sum_weights(&occupied), occupied }
    }
}

fn sort_and_dedup(mut vertices: Vec<u32>) -> Vec<u32> {
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}

/// Returns the coordinates of each orbit: those of its first member along the board's longer axis. Merging the orbits
/// of a rotation then shortens the board in the direction of the sweep, and not across it.
fn compute_orbit_coordinates(graph: &Graph, members: &JaggedArray) -> Vec<[f64; 2]> {
    let long_axis = usize::from(graph.compute_extent(1) > graph.compute_extent(0));
    let find_first_coordinates = |members: &[u32]| {
        let coordinates = members.iter().map(|&member| graph.coordinates[member as usize]);
        coordinates.min_by(|a, b| a[long_axis].total_cmp(&b[long_axis])).unwrap_or_default()
    };
    members.iter().map(find_first_coordinates).collect()
}
