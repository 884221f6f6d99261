//! Builds the conflict graph, subject to size limits.

use boardcount_board::network::Network;
use boardcount_board::{MAX_VERTICES, Square};
use boardcount_graph::Graph;
use boardcount_math::JaggedArray;
use boardcount_moves::{Area, Moves};
use boardcount_runtime::machine::costs::planning::SECONDS_PER_GRAPH_ITEM;
use boardcount_runtime::{Error, Result, Run};

use super::lines::build_line_families;

const MAX_EDGES: f64 = 2e8;

/// About three copies of the graph are in memory: the full graph, its connected components, and the steps of a sweep.
const BYTES_PER_VERTEX: f64 = 120.0;
const BYTES_PER_EDGE: f64 = 24.0;

/// Returns a table, indexed by square in row-major order, of the vertex index of each open square.
pub(super) fn build_vertex_indices(moves: &Moves, run: &Run) -> Result<Vec<u32>> {
    let grid = &moves.grid;
    check_graph_size(grid.open_count() as f64, 0.0, run)?;
    run.check_memory(4.0 * grid.area(), "numbering the squares")?;
    let mut open_count = 0;
    let assign_index = |square| {
        open_count += u32::from(grid.is_open(square));
        open_count.wrapping_sub(1)
    };
    Ok(grid.squares().map(assign_index).collect())
}

/// Reserves memory for a conflict graph of this size. Fails if it exceeds `MAX_VERTICES`, `MAX_EDGES` or the memory
/// limit.
pub(super) fn check_graph_size(vertex_count: f64, edge_count: f64, run: &Run) -> Result<()> {
    run.reserve_list_memory(
        BYTES_PER_VERTEX * vertex_count + BYTES_PER_EDGE * edge_count,
        "listing which squares attack which",
    )?;
    if vertex_count > MAX_VERTICES as f64 || edge_count > MAX_EDGES {
        return Err(Error::too_large(format!(
            "this board has {vertex_count:.0} open squares and up to {edge_count:.0} attacking pairs; \
             place accepts at most {MAX_VERTICES} squares and {MAX_EDGES} pairs"
        )));
    }
    Ok(())
}

pub(super) fn build_graph_from_moves(captures: &Moves, run: &Run) -> Result<Graph> {
    let edge_count = estimate_edge_count(captures);
    check_graph_size(captures.grid.open_count() as f64, edge_count, run)?;
    run.charge_planning_time(SECONDS_PER_GRAPH_ITEM * (captures.grid.open_count() as f64 + 2.0 * edge_count));
    let (vertex_indices, grid) = (build_vertex_indices(captures, run)?, &captures.grid);
    let squares = grid.squares().filter(|&square| grid.is_open(square));
    let (neighbours, coordinates) =
        build_adjacency(captures, squares, &|square| Some(vertex_indices[grid.index_of(square)]), run)?;
    Ok(Graph::new(neighbours, list_vertex_lines(captures, &vertex_indices, 0..coordinates.len()), coordinates))
}

/// Builds the conflict graph on the open squares of `area`, which must lie on the board.
pub(super) fn build_graph_for_area(captures: &Moves, area: Area, run: &Run) -> Result<Graph> {
    let (vertex_indices, grid) = (build_vertex_indices(captures, run)?, &captures.grid);
    let squares: Vec<Square> = area.iter_squares(grid).filter(|&square| grid.is_open(square)).collect();
    let to_vertex =
        |square: Square| area.contains(square, grid).then(|| squares.partition_point(|&other| other < square) as u32);
    let (neighbours, coordinates) = build_adjacency(captures, squares.iter().copied(), &to_vertex, run)?;
    run.charge_planning_time(SECONDS_PER_GRAPH_ITEM * neighbours.items().len() as f64);
    let vertices = squares.iter().map(|&square| vertex_indices[grid.index_of(square)] as usize);
    Ok(Graph::new(neighbours, list_vertex_lines(captures, &vertex_indices, vertices), coordinates))
}

/// Estimates the number of conflicting pairs of squares.
pub(super) fn estimate_edge_count(captures: &Moves) -> f64 {
    let vertex_count = captures.grid.open_count() as f64;
    // Each edge is counted from both endpoints, unless the piece's captures are not reversible.
    let degree = captures.estimate_degree().min(vertex_count) * if captures.is_reversible() { 1.0 } else { 2.0 };
    vertex_count * degree / 2.0
}

/// Returns the neighbours and the coordinates of each of `squares`. `to_vertex` must return `None` for any other
/// square, and increase along `squares`.
fn build_adjacency(
    captures: &Moves,
    squares: impl Iterator<Item = Square>,
    to_vertex: &impl Fn(Square) -> Option<u32>,
    run: &Run,
) -> Result<(JaggedArray, Vec<[f64; 2]>)> {
    let reversed_captures = (!captures.is_reversible()).then(|| captures.to_reversed());
    let (mut neighbours, mut coordinates) = (JaggedArray::new(), Vec::new());
    let (mut destinations, mut adjacent_vertices) = (Vec::new(), Vec::new());
    for square in squares {
        run.check_cancelled()?;
        for moves in std::iter::once(captures).chain(&reversed_captures) {
            moves.collect_destinations(square, &mut destinations);
            adjacent_vertices.extend(destinations.iter().filter_map(|&other| to_vertex(other)));
        }
        adjacent_vertices.sort_unstable();
        adjacent_vertices.dedup();
        neighbours.push(adjacent_vertices.drain(..));
        coordinates.push([square.row as f64, square.col as f64]);
    }
    Ok((neighbours, coordinates))
}

/// Returns the indices of the riders' lines through each of `vertices`, which are vertex indices of the full board.
fn list_vertex_lines(captures: &Moves, vertex_indices: &[u32], vertices: impl Iterator<Item = usize>) -> JaggedArray {
    let families = build_line_families(captures, vertex_indices);
    let iter_lines_through = |vertex: usize| families.iter().map(move |family| family[vertex]);
    if families.is_empty() { JaggedArray::new() } else { vertices.map(iter_lines_through).collect() }
}

/// Returns the sorted attackers of each open square.
pub(super) fn list_attackers(captures: &Moves, run: &Run) -> Result<JaggedArray> {
    let (grid, reversed_captures) = (&captures.grid, captures.to_reversed());
    let vertex_count = grid.open_count() as f64;
    check_graph_size(vertex_count, vertex_count * captures.estimate_degree().min(vertex_count), run)?;
    let (vertex_indices, mut attackers, mut destinations) =
        (build_vertex_indices(captures, run)?, JaggedArray::new(), Vec::new());
    for square in grid.squares().filter(|&square| grid.is_open(square)) {
        run.check_cancelled()?;
        reversed_captures.collect_destinations(square, &mut destinations);
        destinations.sort_unstable();
        attackers.push(destinations.iter().map(|&other| vertex_indices[grid.index_of(other)]));
    }
    Ok(attackers)
}

/// Returns the sorted attackers of each vertex of a directed graph, ignoring loops and duplicate arcs.
pub(super) fn list_graph_attackers(network: &Network) -> JaggedArray {
    let mut arcs: Vec<_> = network.links.iter().filter(|(from, to)| from != to).map(|&(from, to)| (to, from)).collect();
    arcs.sort_unstable();
    arcs.dedup();
    JaggedArray::from_pairs(network.vertex_count, arcs.iter().copied())
}

/// Builds a conflict graph from `edges`, which must contain no duplicates or loops.
pub(super) fn build_graph_from_edges(
    vertex_count: usize,
    edges: &[(u32, u32)],
    coordinates: Vec<[f64; 2]>,
    run: &Run,
) -> Result<Graph> {
    check_graph_size(vertex_count as f64, edges.len() as f64, run)?;
    run.charge_planning_time(SECONDS_PER_GRAPH_ITEM * (vertex_count + 2 * edges.len()) as f64);
    Ok(Graph::from_edges(vertex_count, edges, coordinates))
}
