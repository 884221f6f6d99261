//! Selects the straightest shortest route: minimum sum of squared move lengths, then fewest turns.
//!
//! The breadth-first search records each square's distance. Every reverse move to a lower distance lies on a shortest
//! route, so routes are built backwards from the goal, one move at a time. Beam search bounds the cost.

use boardcount_board::{Grid, Square};
use boardcount_math::sort_short_list_by_key;
use boardcount_moves::Moves;
use boardcount_piece::Offset;
use boardcount_runtime::{Error, Result, Run};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::visited::BitBlock;

/// The beam width is chosen so that about this many squares are looked up in total.
const MAX_LOOKUPS: f64 = 5e5;
/// The limit on the beam width, even for short routes.
const MAX_BEAM_WIDTH: f64 = 4096.0;

/// Each square's distance plus 1, or 0 if unvisited, in blocks of 64 squares. A search that fits in memory has a depth
/// below 2^32.
#[derive(Default)]
pub(super) struct Distances {
    /// Maps a (row, word index) to its index in `distance_blocks`.
    block_indices: FxHashMap<(i64, i64), usize>,
    distance_blocks: Vec<[u32; 64]>,
}

impl Distances {
    pub(super) const BYTES_PER_WORD: f64 = 64.0 * 4.0 + 50.0;

    pub(super) fn record_level(&mut self, distance: u64, blocks: &[BitBlock]) {
        for block in blocks {
            let index = *self.block_indices.entry((block.row, block.word_index)).or_insert(self.distance_blocks.len());
            self.distance_blocks.resize(self.distance_blocks.len().max(index + 1), [0; 64]);
            block
                .iter_squares()
                .for_each(|square| self.distance_blocks[index][(square.col & 63) as usize] = distance as u32 + 1);
        }
    }

    pub(super) fn estimate_bytes(&self) -> f64 {
        Self::BYTES_PER_WORD * self.distance_blocks.len() as f64
    }

    fn get_distance(&self, square: Square) -> Option<u64> {
        let index = *self.block_indices.get(&(square.row, square.col >> 6))?;
        u64::from(self.distance_blocks[index][(square.col & 63) as usize]).checked_sub(1)
    }
}

/// Compared lexicographically.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct RouteCost {
    /// The sum of the squared lengths of the moves.
    squared_length_sum: u128,
    turn_count: u32,
}

/// The sort key of a route: its cost, its first square and its first direction. [`find_straightest_route`] prefers the
/// smaller key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RouteKey(RouteCost, Square, Offset);

/// The first square of a partial route that ends on a goal.
#[derive(Clone, Copy)]
struct BeamNode {
    square: Square,
    /// The direction of the move from `square`, in lowest terms. Zero at a goal.
    direction: Offset,
    cost: RouteCost,
    /// The index of the next node in the list of [`RouteLink`]s.
    next_index: usize,
}

/// The part of a [`BeamNode`] that is needed to reconstruct the route.
struct RouteLink {
    square: Square,
    next_index: usize,
}

/// Returns a route, in user coordinates, to one of `goals`, which are all at distance `goal_distance`.
pub(super) fn find_straightest_route(
    moves: &Moves,
    distances: &Distances,
    goals: &[Square],
    goal_distance: u64,
    run: &Run,
) -> Result<Vec<Square>> {
    let (reversed_moves, mut sources) = (moves.to_reversed(), Vec::new());
    let beam_width = match moves.arcs {
        // A graph has no geometry, so all shortest routes are equally straight.
        Some(_) => 1,
        None => (MAX_LOOKUPS / (goal_distance as f64 * moves.estimate_degree())).clamp(1.0, MAX_BEAM_WIDTH) as usize,
    };
    let mut beam: Vec<BeamNode> = goals.iter().copied().map(BeamNode::from_goal).collect();
    let bytes = goal_distance * (beam_width * size_of::<RouteLink>() + size_of::<Square>()) as u64;
    run.check_memory(distances.estimate_bytes() + bytes as f64, "this route")?;
    let (mut links, mut next_beam) = (Vec::with_capacity(beam_width * goal_distance as usize), Vec::new());
    for distance in (0..goal_distance).rev() {
        prune_beam(&mut beam, beam_width);
        for nodes in beam.chunk_by(|a, b| a.square == b.square) {
            run.check_cancelled()?;
            reversed_moves.collect_destinations(nodes[0].square, &mut sources);
            let predecessors = sources.iter().filter(|&&source| distances.get_distance(source) == Some(distance));
            next_beam
                .extend(predecessors.map(|&source| BeamNode::prepend_move(nodes, links.len(), source, &moves.grid)));
            links.extend(nodes.iter().map(|node| RouteLink { square: node.square, next_index: node.next_index }));
        }
        beam.clear();
        std::mem::swap(&mut beam, &mut next_beam);
    }
    prune_beam(&mut beam, 1);
    let start =
        beam.first().ok_or_else(|| Error::check_failed("a shortest route could not be traced back to a start"))?;
    let (mut route, mut link_index) = (Vec::with_capacity(goal_distance as usize + 1), start.next_index);
    route.push(moves.grid.to_user_square(start.square));
    for _ in 0..goal_distance {
        let RouteLink { square, next_index } = links[link_index];
        route.push(moves.grid.to_user_square(square));
        link_index = next_index;
    }
    Ok(route)
}

pub(super) fn compute_sort_key(route: &[Square], grid: &Grid) -> RouteKey {
    let (prefix, goal) = (&route[..route.len() - 1], BeamNode::from_goal(route[route.len() - 1]));
    let start = prefix.iter().rfold(goal, |node, &source| BeamNode::prepend_move(&[node], 0, source, grid));
    RouteKey(start.cost, start.square, start.direction)
}

impl BeamNode {
    fn from_goal(square: Square) -> Self {
        Self { square, direction: Offset::ZERO, cost: RouteCost::default(), next_index: 0 }
    }

    /// Prepends the move from `source` to `nodes`, which share a square and a cost. Their links start at `first_index`.
    fn prepend_move(nodes: &[Self], first_index: usize, source: Square, grid: &Grid) -> Self {
        let Self { square, mut cost, .. } = nodes[0];
        let displacement = Offset::new(square.row - source.row, square.col - source.col);
        let Offset { rows, cols } = grid.normalize_offset(displacement).unwrap_or(displacement);
        let divisor = rows.gcd(&cols);
        let direction = Offset::new(rows / divisor, cols / divisor);
        let collinear_index = nodes.iter().position(|node| node.direction == direction);
        cost.squared_length_sum += u128::from(rows.unsigned_abs()).pow(2) + u128::from(cols.unsigned_abs()).pow(2);
        cost.turn_count += u32::from(collinear_index.is_none());
        Self { square: source, direction, cost, next_index: first_index + collinear_index.unwrap_or(0) }
    }
}

/// Keeps at most `beam_width` nodes, sorted by square. A square keeps only its cheapest nodes, since a costlier one
/// could save at most one turn.
fn prune_beam(beam: &mut Vec<BeamNode>, beam_width: usize) {
    beam.sort_unstable_by_key(|node| (node.square, node.cost, node.direction));
    beam.dedup_by(|node, previous| node.square == previous.square && node.cost > previous.cost);
    if beam.len() > beam_width {
        beam.select_nth_unstable_by_key(beam_width, |node| (node.cost, node.square, node.direction));
        beam.truncate(beam_width);
        sort_short_list_by_key(beam, |node| (node.square, node.direction));
    }
}
