//! Removes the squares, moves and endpoints that no path can use: by distance, as dead ends, and by bipartite parity.
//!
//! This takes a few passes over the moves. A problem that is found infeasible is left with no squares.

use super::path_problem::{MIN_CYCLE_LEN, PathProblem, UNREACHABLE, compute_distances};

impl PathProblem {
    /// `requested_moves` is the path length, if only one length counts. `open_square_count` is that of the whole board.
    pub(super) fn prune_unusable(mut self, requested_moves: Option<u64>, open_square_count: u128) -> Self {
        let length = if self.kind.is_tour { Some(self.squares_to_moves(self.len() as u64)) } else { requested_moves };
        if let (Some(length), Some(colours)) = (length, self.find_two_colouring()) {
            self.prune_endpoints_by_parity(length, &colours);
        }
        let start_distances = compute_distances(&self.successors, &self.is_start);
        let mut is_retained = self.mark_vertices_on_short_walks(&start_distances, length.unwrap_or(u64::MAX));
        if let Some(length) = length {
            self.restrict_to_shortest_path_dag(length, &start_distances);
        }
        self.prune_dead_ends(&mut is_retained);
        let retained_count = is_retained.iter().filter(|&&is_retained| is_retained).count();
        let is_too_small = length.is_some_and(|length| self.moves_to_squares(length) > retained_count as u64);
        let is_cycle_infeasible = self.kind.is_closed && length.is_some_and(|length| length < MIN_CYCLE_LEN as u64);
        let is_spanning_and_connected =
            || retained_count as u128 == open_square_count && self.graph.find_components().len() == 1;
        let is_tour_infeasible = self.kind.is_tour
            && (requested_moves.is_some_and(|move_count| Some(move_count) != length) || !is_spanning_and_connected());
        if is_too_small || is_cycle_infeasible || is_tour_infeasible {
            is_retained.fill(false);
        }
        self.retain_vertices(&is_retained)
    }

    /// Removes the starts and goals whose colour in `colours` rules out a path of `length` moves. An odd number of
    /// moves changes the colour, and a tour must start on a colour that has at least half of the squares.
    fn prune_endpoints_by_parity(&mut self, length: u64, colours: &[u32]) {
        let parity = (length % 2) as u32;
        if self.kind.is_closed && parity == 1 {
            return self.is_start.fill(false);
        }
        if self.kind.is_tour {
            let first_colour_count = colours.iter().filter(|&&colour| colour == 0).count();
            let may_start_by_colour = [first_colour_count, self.len() - first_colour_count]
                .map(|square_count| square_count == self.len().div_ceil(2));
            for (is_start, &colour) in self.is_start.iter_mut().zip(colours) {
                *is_start &= may_start_by_colour[colour as usize % 2];
            }
        }
        let retain_matching_parity = |is_endpoint: &mut [bool], is_opposite_endpoint: &[bool]| {
            let mut has_match_by_colour = vec![false; 2 * colours.len()];
            is_opposite_endpoint
                .iter()
                .zip(colours)
                .for_each(|(&is_end, &colour)| has_match_by_colour[(colour ^ parity) as usize] |= is_end);
            is_endpoint
                .iter_mut()
                .zip(colours)
                .for_each(|(is_end, &colour)| *is_end &= has_match_by_colour[colour as usize]);
        };
        retain_matching_parity(&mut self.is_goal, &self.is_start);
        retain_matching_parity(&mut self.is_start, &self.is_goal);
    }

    /// If no goal is nearer than `length`, every move must increase the distance from the starts, so the graph becomes
    /// acyclic.
    fn restrict_to_shortest_path_dag(&mut self, length: u64, start_distances: &[u32]) {
        let is_nearer_goal = |(&is_goal, &distance): (&bool, &u32)| is_goal && u64::from(distance) < length;
        if !self.kind.is_undirected && !self.is_goal.iter().zip(start_distances).any(is_nearer_goal) {
            self.successors.retain(|from, &to| start_distances[to as usize] > start_distances[from]);
            self.is_reversible = false;
        }
    }

    /// Returns which vertices lie on a walk of at most `max_moves` moves from a start to a goal.
    fn mark_vertices_on_short_walks(&self, start_distances: &[u32], max_moves: u64) -> Vec<bool> {
        let goal_distances = compute_distances(&self.compute_predecessors(), &self.is_goal);
        let is_on_short_walk = |(start_distance, goal_distance): (u32, u32)| {
            start_distance.max(goal_distance) != UNREACHABLE && u64::from(start_distance + goal_distance) <= max_moves
        };
        start_distances.iter().copied().zip(goal_distances).map(is_on_short_walk).collect()
    }

    /// Repeatedly clears `is_retained` for each vertex that has fewer than two retained neighbours and cannot end a
    /// path.
    fn prune_dead_ends(&self, is_retained: &mut [bool]) {
        let iter_retained_neighbours =
            |vertex| self.graph.neighbours(vertex).iter().filter(|&&neighbour| is_retained[neighbour as usize]);
        let mut degrees: Vec<usize> =
            self.graph.vertices().map(|vertex| iter_retained_neighbours(vertex).count()).collect();
        let mut worklist: Vec<usize> = (0..self.len()).filter(|&vertex| degrees[vertex] < 2).collect();
        while let Some(vertex) = worklist.pop() {
            if is_retained[vertex] && degrees[vertex] < 2 && !self.is_terminal(vertex) {
                is_retained[vertex] = false;
                for &neighbour in self.graph.neighbours(vertex as u32) {
                    degrees[neighbour as usize] -= 1;
                    worklist.push(neighbour as usize);
                }
            }
        }
    }
}
