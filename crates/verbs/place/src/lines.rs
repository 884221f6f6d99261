//! Riders' lines: the segments between walls whose squares form a clique of the conflict graph.

use boardcount_math::sort_short_list;
use boardcount_moves::Moves;
use boardcount_piece::{Offset, Ray};
use petgraph::unionfind::UnionFind;

/// Returns one ray for each direction in which the piece's range is unlimited, and whether those are all its moves.
pub(super) fn list_rider_directions(captures: &Moves) -> (Vec<Ray>, bool) {
    let reverse_step = |step: Offset| captures.grid.normalize_offset(-step).unwrap_or(step);
    let normalize_ray =
        |ray: &Ray| Ray { step: ray.step.max(reverse_step(ray.step)), max_step_count: None, hop: ray.hop };
    let mut rays: Vec<Ray> = captures.rays.iter().filter(|ray| captures.is_unlimited(ray)).map(normalize_ray).collect();
    let has_no_other_moves = rays.len() == captures.rays.len() && captures.leaps.is_empty() && !captures.has_pipes;
    sort_short_list(&mut rays, Ord::cmp);
    rays.dedup();
    (rays, has_no_other_moves)
}

/// Returns one *line family* for each rider direction: the line index of each vertex. No two families share an index.
///
/// `vertex_indices` gives the vertex of each open square.
pub(super) fn build_line_families(captures: &Moves, vertex_indices: &[u32]) -> Vec<Vec<u32>> {
    const MAX_FAMILIES: usize = 16;
    let (grid, vertex_count) = (&captures.grid, captures.grid.open_count() as u32);
    let build_family = |(direction_index, ray): (u32, Ray)| {
        let mut line_sets = UnionFind::new(vertex_count as usize);
        for from in grid.squares().filter(|&square| grid.is_open(square)) {
            captures.trace_ray(from, &ray, |next, _| {
                line_sets.union(vertex_indices[grid.index_of(from)], vertex_indices[grid.index_of(next)]);
                false
            });
        }
        (0..vertex_count).map(|vertex| direction_index * vertex_count + line_sets.find_mut(vertex)).collect()
    };
    (0..).zip(list_rider_directions(captures).0).take(MAX_FAMILIES).map(build_family).collect()
}
