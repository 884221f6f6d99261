//! Counts the walks of any length by dynamic programming in topological order (Kahn's algorithm).
//!
//! Only the squares on a counted walk are used. Each adds its count to its successors; if some never reach in-degree
//! zero, there is a cycle and the sum is infinite. An unlimited ray is a chain of auxiliary nodes, so the cost is one
//! big-integer addition per leap or ray of each square. Where it applies, `scan` is much faster.

use boardcount_board::Square;
use boardcount_math::Modulus;
use boardcount_moves::{Area, Moves, Span};
use boardcount_piece::{Offset, Ray};
use boardcount_runtime::error::{message, option};
use boardcount_runtime::machine::costs::walk_dag_dp::{SECONDS_PER_ARC, SECONDS_PER_COUNT_BYTE};
use boardcount_runtime::{Computation, Cost, Error, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::engine::CountPlan;
use super::problem::WalkProblem;
use super::scan;

/// A node's in-degree and count, excluding the count's digits.
const BYTES_PER_NODE: f64 = 34.0;

/// (layer, square). In layer 0 the piece has landed on the square. In layer i + 1 it passes through by
/// `chained_steps[i]`.
type Node = (usize, Square);

struct LayeredGraph<'a> {
    /// The moves that are enumerated one by one.
    explicit_moves: Moves<'a>,
    /// The steps of the rays that are represented as chains of auxiliary nodes.
    chained_steps: Vec<Offset>,
    allows_stay: bool,
    area: Area,
    /// Scratch space for [`Self::collect_successors`].
    destinations: Vec<Square>,
}

fn build_infinite_sum_error() -> Error {
    let cause = " has no finite sum here, because a walk can contain a cycle or continue indefinitely";
    Error::invalid(message![option("moves").with_keyword("any"), cause]).with_advice("give a number of moves")
}

pub(super) fn plan_count<'a>(problem: &'a WalkProblem, modulus: Option<Modulus>, run: &Run) -> Result<CountPlan<'a>> {
    let (moves, grid) = (&problem.moves, &problem.moves.grid);
    let mut area = problem.compute_walk_bounds(u64::MAX);
    let detour_span = Span::new(-moves.compute_max_detour(), moves.compute_max_detour());
    let endpoint_bounds =
        problem.starts.iter().chain(&problem.ends).map(|endpoints| endpoints.bounding_box).reduce(Area::enclose);
    let detour_bounds = endpoint_bounds
        .map_or(area, |bounds| area.intersect(bounds.expand_by(Area { rows: detour_span, cols: detour_span }, 1)));
    if grid.is_plane() && moves.compute_max_degree() > 0.0 {
        problem.ends.as_ref().ok_or_else(build_infinite_sum_error)?;
        // Without a cone, every square lies on a cycle, so it only matters whether any walk reaches an end.
        area = if moves.find_cone().is_none() { detour_bounds } else { area };
    }
    // A cycle near the endpoints fails early, without a search of the whole board.
    if moves.find_cone().is_none()
        && !detour_bounds.is_empty()
        && detour_bounds.square_count() < 1e4
        && detour_bounds != area
    {
        let check_for_cycle = |progress: ProgressTracker| {
            count_walks(problem, LayeredGraph::new(moves, problem.allows_stay, detour_bounds), modulus, progress)
        };
        Computation::new("", Cost::default(), check_for_cycle).execute(&Run::new().with_threads(1))?;
    }
    // A reversible move is a cycle, and on a large board testing for one is much faster than the search.
    if moves.is_reversible() && moves.compute_max_degree() < 1e6 {
        let mut destinations = Vec::new();
        let start = problem.iter_starts(problem.get_start_area()).next().filter(|&start| problem.is_end(start));
        start.inspect(|&start| moves.collect_destinations(start, &mut destinations));
        if !destinations.is_empty() {
            return Err(build_infinite_sum_error());
        }
    }
    if grid.is_plane() && area.touches_edge(grid) {
        return Err(Error::too_large("these walks could exceed coordinate 10^18 of the plane")
            .with_advice(message!["choose a nearer square for ", option("to")]));
    }
    let candidates =
        scan::plan_scans(problem, area, modulus).into_iter().chain([plan_topological_sum(problem, area, modulus)]);
    Ok(run.select_cheapest(candidates, |(_, computation)| computation.cost()).expect("the candidate list is not empty"))
}

/// `area` must contain every counted walk.
pub(super) fn plan_topological_sum<'a>(
    problem: &'a WalkProblem,
    area: Area,
    modulus: Option<Modulus>,
) -> CountPlan<'a> {
    let moves = &problem.moves;
    let graph = LayeredGraph::new(moves, problem.allows_stay, area);
    let node_count = area.square_count() * (1 + graph.chained_steps.len()) as f64;
    let arc_count = node_count
        + area.square_count() * (graph.explicit_moves.estimate_degree() + 2.0 * graph.chained_steps.len() as f64);
    // Estimates the length of a walk. For a graph, the dimensions of its one-row grid do not indicate that.
    let diameter = if moves.arcs.is_some() {
        2.0 * area.square_count().sqrt()
    } else {
        area.rows.len() as f64 + area.cols.len() as f64
    };
    let walk_length = diameter.min(area.square_count());
    let bytes_per_count = if modulus.is_some() {
        16.0
    } else {
        walk_length * moves.compute_max_degree().clamp(1.0, arc_count / area.square_count().max(1.0) + 1.0).log2()
            / 16.0
    };
    let live_entry_count = if problem.is_per_square {
        area.square_count()
    } else {
        4.0 * walk_length.min(area.square_count().sqrt() + 1.0)
    };
    let cost = Cost {
        seconds: arc_count * (SECONDS_PER_ARC + SECONDS_PER_COUNT_BYTE * bytes_per_count),
        bytes: BYTES_PER_NODE * node_count + live_entry_count * (bytes_per_count + 32.0),
    };
    (
        area,
        Computation::new("sum in topological order", cost, move |progress| {
            count_walks(problem, graph, modulus, progress)
        }),
    )
}

impl<'a> LayeredGraph<'a> {
    fn new(moves: &Moves<'a>, allows_stay: bool, area: Area) -> Self {
        let (chained_rays, rays): (Vec<Ray>, Vec<Ray>) = moves.rays.iter().partition(|ray| moves.is_disjoint_ray(ray));
        Self {
            explicit_moves: Moves { rays, ..moves.clone() },
            chained_steps: chained_rays.iter().map(|ray| ray.step).collect(),
            allows_stay,
            area,
            destinations: Vec::new(),
        }
    }

    fn len(&self) -> usize {
        self.area.square_count() as usize * (1 + self.chained_steps.len())
    }

    fn find_index(&self, (layer, square): Node) -> Option<usize> {
        Some(self.area.find_index(square, &self.explicit_moves.grid)? * (1 + self.chained_steps.len()) + layer)
    }

    /// Overwrites `successors` with the successors of a node, each with its index.
    fn collect_successors(&mut self, (layer, square): Node, successors: &mut Vec<(usize, Node)>) {
        let grid = self.explicit_moves.grid;
        if layer == 0 {
            self.explicit_moves.collect_destinations(square, &mut self.destinations);
            self.destinations.extend(self.allows_stay.then_some(square));
        } else {
            self.destinations.clear();
            self.destinations.extend(grid.is_open(square).then_some(square));
        }
        let ray_successors = (1..).zip(&self.chained_steps).filter(|&(ray_layer, _)| layer == 0 || layer == ray_layer);
        let ray_successors = ray_successors.filter_map(|(ray_layer, &step)| {
            Some((ray_layer, grid.apply_offset(square, step).filter(|&to| !grid.is_wall(to))?))
        });
        successors.clear();
        successors.extend(
            self.destinations
                .iter()
                .map(|&to| (0, to))
                .chain(ray_successors)
                .filter_map(|node| Some((self.find_index(node)?, node))),
        );
    }

    /// Returns 1 plus the in-degree of each node reachable from `starts` through `is_allowed` nodes, and 0 for others.
    fn compute_in_degrees(
        &mut self,
        starts: &[Square],
        is_allowed: impl Fn(Node) -> bool,
        progress: ProgressTracker,
    ) -> Result<Vec<u32>> {
        let (mut in_degrees, mut stack, mut successors) = (vec![0u32; self.len()], Vec::new(), Vec::new());
        for &start in starts {
            let Some(index) = self.find_index((0, start)).filter(|_| self.explicit_moves.grid.is_open(start)) else {
                continue;
            };
            in_degrees[index] = 1;
            stack.push((0, start));
        }
        while let Some(node) = stack.pop() {
            progress.advance_by(1.0, self.len() as f64)?;
            self.collect_successors(node, &mut successors);
            for &(index, node) in successors.iter().filter(|&&(_, node)| is_allowed(node)) {
                stack.extend((in_degrees[index] == 0).then_some(node));
                in_degrees[index] = in_degrees[index].max(1) + 1;
            }
        }
        Ok(in_degrees)
    }
}

fn count_walks(
    problem: &WalkProblem,
    mut graph: LayeredGraph,
    modulus: Option<Modulus>,
    progress: ProgressTracker,
) -> Result<Vec<BigUint>> {
    let area = graph.area;
    let mut reverse_graph = LayeredGraph::new(&problem.moves.to_reversed(), false, area);
    let reverse_in_degrees = problem
        .ends
        .as_ref()
        .map(|ends| reverse_graph.compute_in_degrees(ends, |_| true, progress.with_fraction(1.0, 6.0)))
        .transpose()?;
    let can_reach_end = |square| {
        reverse_graph
            .find_index((0, square))
            .is_some_and(|index| reverse_in_degrees.as_ref().is_none_or(|in_degrees| in_degrees[index] > 0))
    };
    let is_allowed = |(layer, square): Node| layer > 0 || can_reach_end(square);
    let starts: Vec<Square> = problem.iter_starts(area).filter(|&start| can_reach_end(start)).collect();
    let mut in_degrees = graph.compute_in_degrees(&starts, is_allowed, progress.with_fraction(1.0, 6.0))?;

    let mut counts = vec![BigUint::ZERO; graph.len()];
    let (mut queue, mut successors) = (std::collections::VecDeque::new(), Vec::new());
    for (index, start) in starts.iter().filter_map(|&start| Some((graph.find_index((0, start))?, start))) {
        counts[index] = 1u8.into();
        queue.extend((in_degrees[index] == 1).then_some((index, (0, start))));
    }
    let mut results = vec![BigUint::ZERO; problem.count_results(area) as usize];
    // The size and the number of the live counts are known only during execution, so memory is checked in the loop.
    let (fixed_bytes, mut live_bits) = (BYTES_PER_NODE * graph.len() as f64, starts.len() as u64);
    while let Some((index, node)) = queue.pop_front() {
        progress.advance_by(4.0, 6.0 * graph.len() as f64)?;
        let mut count = std::mem::take(&mut counts[index]);
        live_bits -= count.bits();
        modulus.inspect(|modulus| count %= modulus.get());
        graph.collect_successors(node, &mut successors);
        let max_bits = live_bits + successors.len() as u64 * count.bits();
        progress.run.check_memory(fixed_bytes + max_bits as f64 / 8.0, "summing these walks")?;
        for &(index, node) in successors.iter().filter(|&&(_, node)| is_allowed(node)) {
            live_bits -= counts[index].bits();
            counts[index] += &count;
            live_bits += counts[index].bits();
            in_degrees[index] -= 1;
            queue.extend((in_degrees[index] == 1).then_some((index, node)));
        }
        if node.0 == 0 && problem.is_end(node.1) {
            live_bits += if problem.is_per_square { count.bits() } else { 0 };
            results[if problem.is_per_square { index / (1 + graph.chained_steps.len()) } else { 0 }] += count;
        }
    }
    if in_degrees.iter().any(|&in_degree| in_degree > 1) {
        return Err(build_infinite_sum_error());
    }
    modulus.inspect(|modulus| results.iter_mut().for_each(|count| *count %= modulus.get()));
    Ok(results)
}
