//! The abstract form of a question: conflicts, covering constraints and weights, with no board, piece, fixed square or
//! symmetry.

mod reduce;

use boardcount_graph::Graph;
use boardcount_math::{JaggedArray, WideInt};
use boardcount_runtime::Run;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::objective::Objective;
use super::rules::SweepLayout;
pub(super) use reduce::{FixedVertices, Reduction};

/// A vertex in more covering constraints than this is a *hub*. The placements with and without a piece on it are
/// counted separately.
const HUB_CONSTRAINT_THRESHOLD: usize = 64;

/// Each hub doubles the number of cases to count.
const MAX_HUBS: usize = 6;

/// A placement is a set of vertices that contains no conflicting pair, and at least one member of each covering
/// constraint.
#[derive(Clone)]
pub(super) struct Model {
    pub(super) conflicts: Graph,
    /// Each is a sorted list of vertices. In a reduced model no two are equal, and only [`Self::new_infeasible`] has an
    /// empty one.
    pub(super) covering_constraints: JaggedArray,
    pub(super) weights: Vec<WideInt>,
}

impl Model {
    /// A model with no placement.
    pub(super) fn new_infeasible() -> Self {
        let covering_constraints = std::iter::once([]).collect();
        Self { conflicts: Graph::from_edges(0, &[], Vec::new()), covering_constraints, weights: Vec::new() }
    }

    /// The model of the independent sets of `conflicts`, by size.
    pub(super) fn from_conflicts(conflicts: Graph) -> Self {
        Self { weights: vec![WideInt::ONE; conflicts.len()], conflicts, covering_constraints: JaggedArray::new() }
    }

    /// The number of vertices.
    pub(super) fn len(&self) -> usize {
        self.weights.len()
    }

    /// Sets all weights to 1 if `objective` is the total, which ignores them.
    pub(super) fn simplify_for_objective(self, objective: &Objective) -> Self {
        if *objective == Objective::Total { Self { weights: vec![WideInt::ONE; self.len()], ..self } } else { self }
    }

    /// Returns `[min_level, max_level]`, bounds on the level of any placement.
    pub(super) fn compute_level_bounds(&self) -> [WideInt; 2] {
        [WideInt::is_negative, WideInt::is_positive].map(|has_sign| self.weights.iter().filter(|&w| has_sign(w)).sum())
    }

    /// Returns the greatest common divisor of the weights, or 1 if all are zero. It divides every level.
    pub(super) fn compute_weight_gcd(&self) -> BigInt {
        let divisor = self
            .weights
            .chunk_by(PartialEq::eq)
            .fold(BigInt::ZERO, |gcd, equal_weights| gcd.gcd(&equal_weights[0].to_big_int()));
        divisor.max(1.into())
    }

    /// Returns an upper bound on the number of distinct levels.
    pub(super) fn compute_max_level_count(&self) -> f64 {
        let [min_level, max_level] = self.compute_level_bounds();
        ((&max_level - &min_level).to_big_int() / self.compute_weight_gcd()).to_f64().unwrap_or(f64::MAX) + 1.0
    }

    /// Returns a hub, if there are at most `MAX_HUBS` of them.
    pub(super) fn find_hub(&self) -> Option<u32> {
        let constraints_by_vertex = self.covering_constraints.to_inverted_index(self.len());
        let hubs: Vec<u32> = self
            .conflicts
            .vertices()
            .filter(|&vertex| constraints_by_vertex[vertex as usize].len() > HUB_CONSTRAINT_THRESHOLD)
            .collect();
        hubs.first().copied().filter(|_| hubs.len() <= MAX_HUBS)
    }

    /// Returns the weight of every vertex, if all are equal.
    pub(super) fn find_uniform_weight(&self) -> Option<&WideInt> {
        self.weights.first().filter(|&first| self.weights.iter().all(|weight| weight == first))
    }

    /// Returns the level of a greedy independent set of the vertices with positive weight.
    pub(super) fn compute_greedy_level(&self) -> WideInt {
        let mut is_selected = vec![false; self.len()];
        for vertex in self.conflicts.vertices().filter(|&vertex| self.weights[vertex as usize].is_positive()) {
            is_selected[vertex as usize] =
                self.conflicts.neighbours(vertex).iter().all(|&other| !is_selected[other as usize]);
        }
        self.weights.iter().zip(is_selected).filter_map(|(weight, is_occupied)| is_occupied.then_some(weight)).sum()
    }

    /// Returns false if a cheap check proves that no placement meets `objective`.
    pub(super) fn may_be_feasible(&self, objective: &Objective) -> bool {
        let [min_level, max_level] = self.compute_level_bounds();
        let is_in_range = match objective {
            Objective::AtMost(level) => *level >= min_level,
            Objective::Exactly(level) => {
                (min_level..=max_level).contains(level) && level.to_big_int().is_multiple_of(&self.compute_weight_gcd())
            }
            _ => true,
        };
        is_in_range && self.covering_constraints.iter().all(|members| !members.is_empty())
    }

    /// Returns the sorted vertices of each connected component, where conflicts and covering constraints both connect.
    pub(super) fn find_components(&self) -> JaggedArray {
        let mut component_sets = UnionFind::new(self.len());
        let constraint_edges =
            self.covering_constraints.iter().flat_map(|members| members.windows(2).map(|pair| (pair[0], pair[1])));
        let spanning_forest: Vec<_> =
            self.conflicts.edges().chain(constraint_edges).filter(|&(a, b)| component_sets.union(a, b)).collect();
        Graph::from_edges(self.len(), &spanning_forest, Vec::new()).find_components()
    }

    /// Iterates over the model of each connected component. `component_vertices` is the result of
    /// [`Self::find_components`]. No covering constraint may be empty.
    pub(super) fn iter_components<'a>(
        &'a self,
        component_vertices: &'a JaggedArray,
    ) -> impl Iterator<Item = Self> + 'a {
        let first_members =
            self.covering_constraints.iter().zip(0..).map(|(members, constraint_index)| (members[0], constraint_index));
        let constraints_by_first_member = JaggedArray::from_pairs(self.len(), first_members);
        component_vertices.iter().map(move |vertices| {
            let component_constraints =
                vertices.iter().flat_map(|&vertex| &constraints_by_first_member[vertex as usize]);
            let to_local_index = |member: &u32| vertices.partition_point(|other| other < member) as u32;
            Self {
                conflicts: self.conflicts.induce_subgraph(vertices),
                covering_constraints: component_constraints
                    .map(|&constraint_index| {
                        self.covering_constraints[constraint_index as usize].iter().map(to_local_index)
                    })
                    .collect(),
                weights: vertices.iter().map(|&vertex| self.weights[vertex as usize].clone()).collect(),
            }
        })
    }

    /// Chooses a layout that sweeps the components in sequence. Requires at least one vertex, and no empty covering
    /// constraint.
    pub(super) fn choose_sweep_layout(&self, run: &Run) -> SweepLayout {
        let component_vertices = self.find_components();
        let choose_layout = |component: Self| {
            SweepLayout::choose_with_constraints(&component.conflicts, &component.covering_constraints, run)
        };
        SweepLayout::concatenate(
            &self.iter_components(&component_vertices).map(choose_layout).collect::<Vec<_>>(),
            &component_vertices,
        )
    }

    /// Returns the distinct connected components, each with its multiplicity.
    pub(super) fn into_distinct_components(self) -> Vec<(Self, usize)> {
        let component_vertices = self.find_components();
        if component_vertices.len() == 1 {
            return vec![(self, 1)];
        }
        let (mut components, mut index_by_component) = (Vec::<(Self, usize)>::new(), FxHashMap::default());
        for component in self.iter_components(&component_vertices) {
            let Self { conflicts, covering_constraints, weights } = component.clone();
            let index = *index_by_component
                .entry((conflicts.neighbours, covering_constraints, weights))
                .or_insert(components.len());
            match components.get_mut(index) {
                Some((_, multiplicity)) => *multiplicity += 1,
                None => components.push((component, 1)),
            }
        }
        components
    }
}
