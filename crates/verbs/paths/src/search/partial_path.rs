//! The current path of a backtracking search, and its candidate extensions.

use boardcount_math::JaggedArray;

use crate::path_problem::{MIN_CYCLE_LEN, PathProblem, UNREACHABLE, compute_distances};

/// A problem, with the path lengths that count and the data that a search precomputes.
pub(crate) struct SearchSpace {
    pub(super) problem: std::sync::Arc<PathProblem>,
    /// The minimum and maximum number of squares of a path that counts.
    pub(super) min_squares: usize,
    pub(super) max_squares: usize,
    predecessors: JaggedArray,
    /// The distance from each vertex to the nearest goal. Unused for cycles.
    goal_distances: Vec<u32>,
    goal_count: usize,
}

impl SearchSpace {
    /// `requested_moves` is the path length, if only one length counts.
    pub(crate) fn new(problem: std::sync::Arc<PathProblem>, requested_moves: Option<u64>) -> Self {
        let square_count = if problem.kind.is_tour {
            Some(problem.len())
        } else {
            requested_moves.map(|move_count| problem.moves_to_squares(move_count) as usize)
        };
        let min_squares = square_count.unwrap_or(0).max(if problem.kind.is_closed { MIN_CYCLE_LEN } else { 1 });
        let (predecessors, goal_count) =
            (problem.compute_predecessors(), problem.is_goal.iter().filter(|&&is_goal| is_goal).count());
        let goal_distances = compute_distances(&predecessors, &problem.is_goal);
        Self {
            min_squares,
            max_squares: square_count.unwrap_or(problem.len()),
            predecessors,
            goal_distances,
            goal_count,
            problem,
        }
    }

    /// Returns the start vertices. Every closed tour passes through the minimum vertex, so it needs only that start.
    pub(super) fn iter_start_vertices(&self) -> impl Iterator<Item = u32> {
        let problem = &self.problem;
        let max_starts = if problem.kind.is_closed && problem.kind.is_tour { 1 } else { problem.len() };
        problem.graph.vertices().filter(|&vertex| problem.is_start[vertex as usize]).take(max_starts)
    }
}

/// The search state of one vertex.
#[derive(Clone, Copy)]
struct VertexState {
    is_visited: bool,
    /// The distance to the nearest vertex at which the path may end.
    end_distance: u32,
    /// For tours: the number of unvisited neighbours.
    unvisited_degree: u32,
}

#[derive(Default)]
pub(super) struct PartialPath {
    pub(super) path: Vec<u32>,
    vertex_states: Vec<VertexState>,
    /// The first vertex of a cycle.
    cycle_root: Option<u32>,
    /// The vertices whose `end_distance` was computed for `cycle_root`.
    vertices_near_root: Vec<u32>,
    /// The number of unvisited vertices at which the path may end.
    remaining_end_count: usize,
    /// For tours: the number of *forced* vertices, which are unvisited and have at most one unvisited neighbour, so
    /// that they must come next or last.
    forced_count: usize,
    /// The number of forced vertices at which the path may not end.
    forced_non_end_count: usize,
}

impl PartialPath {
    /// Resets the path to the single vertex `start`. Every call must pass the same `space`.
    pub(super) fn reset_to(&mut self, space: &SearchSpace, start: u32) {
        let problem = &space.problem;
        while !self.path.is_empty() {
            self.pop(space);
        }
        let is_uninitialised = self.vertex_states.is_empty();
        if is_uninitialised {
            let get_end_distance =
                |vertex: u32| if problem.kind.is_closed { UNREACHABLE } else { space.goal_distances[vertex as usize] };
            let build_state = |v| VertexState {
                is_visited: false,
                end_distance: get_end_distance(v),
                unvisited_degree: problem.graph.neighbours(v).len() as u32,
            };
            (self.vertex_states, self.remaining_end_count) =
                (problem.graph.vertices().map(build_state).collect(), space.goal_count);
        }
        if problem.kind.is_closed && self.cycle_root.replace(start) != Some(start) {
            self.compute_root_distances(space, start);
        }
        if is_uninitialised && problem.kind.is_tour {
            for state in self.vertex_states.iter().filter(|state| state.unvisited_degree <= 1) {
                self.forced_count += 1;
                self.forced_non_end_count += usize::from(state.end_distance > 0);
            }
        }
        self.push(space, start);
    }

    /// Breadth-first search backwards from `root`. A cycle starts at its minimum vertex, so smaller vertices stay
    /// [`UNREACHABLE`].
    fn compute_root_distances(&mut self, space: &SearchSpace, root: u32) {
        self.vertices_near_root
            .drain(..)
            .for_each(|vertex| self.vertex_states[vertex as usize].end_distance = UNREACHABLE);
        // If moves are reversible, no vertex of a cycle is further from `root` than half the cycle's length.
        let max_distance = if space.problem.is_reversible { space.max_squares / 2 } else { space.max_squares } as u32;
        let (mut vertex, mut distance) = (root, 0);
        for queue_index in 0.. {
            for &neighbour in space.predecessors[vertex as usize].iter().filter(|&&neighbour| neighbour > root) {
                if self.vertex_states[neighbour as usize].end_distance == UNREACHABLE && distance < max_distance {
                    self.vertex_states[neighbour as usize].end_distance = distance;
                    self.vertices_near_root.push(neighbour);
                }
            }
            let Some(&queued_vertex) = self.vertices_near_root.get(queue_index) else { break };
            (vertex, distance) = (queued_vertex, self.vertex_states[queued_vertex as usize].end_distance + 1);
        }
        self.remaining_end_count = self
            .vertices_near_root
            .iter()
            .filter(|&&vertex| self.vertex_states[vertex as usize].end_distance == 0)
            .count();
    }

    #[inline]
    pub(super) fn push(&mut self, space: &SearchSpace, vertex: u32) {
        self.path.push(vertex);
        self.set_visited(space, vertex, true);
    }

    #[inline]
    pub(super) fn pop(&mut self, space: &SearchSpace) {
        if let Some(vertex) = self.path.pop() {
            self.set_visited(space, vertex, false);
        }
    }

    #[inline]
    fn set_visited(&mut self, space: &SearchSpace, vertex: u32, is_visited: bool) {
        let delta = if is_visited { -1 } else { 1 };
        let state = &mut self.vertex_states[vertex as usize];
        state.is_visited = is_visited;
        self.remaining_end_count =
            self.remaining_end_count.wrapping_add_signed(delta * isize::from(state.end_distance == 0));
        if space.problem.kind.is_tour {
            self.update_unvisited_degrees(space, vertex, delta);
        }
    }

    /// Updates the neighbours' `unvisited_degree` and the forced counts after `vertex` was pushed (`delta` is -1) or
    /// popped (`delta` is 1).
    fn update_unvisited_degrees(&mut self, space: &SearchSpace, vertex: u32, delta: isize) {
        let state = &self.vertex_states[vertex as usize];
        let mut update_forced_counts = |state: &VertexState, delta: isize| {
            self.forced_count = self.forced_count.wrapping_add_signed(delta);
            self.forced_non_end_count =
                self.forced_non_end_count.wrapping_add_signed(delta * isize::from(state.end_distance > 0));
        };
        update_forced_counts(state, delta * isize::from(state.unvisited_degree <= 1));
        for &neighbour in space.problem.graph.neighbours(vertex) {
            let state = &mut self.vertex_states[neighbour as usize];
            let was_forced = state.unvisited_degree <= 1;
            state.unvisited_degree = state.unvisited_degree.wrapping_add_signed(delta as i32);
            update_forced_counts(
                state,
                isize::from(!state.is_visited) * (isize::from(state.unvisited_degree <= 1) - isize::from(was_forced)),
            );
        }
    }

    /// Returns whether the current path is one that counts.
    #[inline]
    pub(super) fn is_complete(&self, space: &SearchSpace) -> bool {
        let (path_len, last_vertex) = (self.path.len(), self.path[self.path.len() - 1]);
        (space.min_squares..=space.max_squares).contains(&path_len)
            && self.vertex_states[last_vertex as usize].end_distance == 0
            && space.problem.is_canonical(self.path[0], self.path[1.min(path_len - 1)], last_vertex)
    }

    /// Returns the candidates for the next vertex, omitting some that cannot lead to a complete path.
    #[inline]
    pub(super) fn find_candidates<'a>(&'a self, space: &'a SearchSpace) -> impl Iterator<Item = u32> {
        let max_extra_squares =
            if self.remaining_end_count > 0 { space.max_squares.saturating_sub(self.path.len()) as u32 } else { 0 };
        let is_tour = space.problem.kind.is_tour;
        let is_candidate = move |&next: &u32| {
            let state = self.vertex_states[next as usize];
            let next_forced_count = usize::from(state.unvisited_degree <= 1);
            let creates_dead_end = || {
                self.forced_count - next_forced_count > 1
                    || self.forced_non_end_count > next_forced_count * usize::from(state.end_distance > 0)
            };
            !state.is_visited && state.end_distance < max_extra_squares && !(is_tour && creates_dead_end())
        };
        space.problem.successors[self.path[self.path.len() - 1] as usize].iter().copied().filter(is_candidate)
    }

    /// Returns the numbers of complete paths that extend this one by one vertex and by two. The path must be two
    /// vertices short of the maximum length.
    #[inline]
    pub(super) fn count_last_two_moves(&self, space: &SearchSpace) -> [u64; 2] {
        let (problem, mut counts) = (&*space.problem, [0; 2]);
        for next in self.find_candidates(space) {
            let (first_vertex, second_vertex) = (self.path[0], self.path.get(1).copied().unwrap_or(next));
            let count_completions_at = |last_vertex: u32| {
                let state = self.vertex_states[last_vertex as usize];
                u64::from(
                    !state.is_visited
                        & (state.end_distance == 0)
                        & problem.is_canonical(first_vertex, second_vertex, last_vertex),
                )
            };
            counts[0] += count_completions_at(next);
            counts[1] += problem.successors[next as usize]
                .iter()
                .map(|&last_vertex| count_completions_at(last_vertex))
                .sum::<u64>();
        }
        [1, 2].map(|added_vertex_count| {
            counts[added_vertex_count - 1] * u64::from(self.path.len() + added_vertex_count >= space.min_squares)
        })
    }

    pub(super) fn is_visited(&self, vertex: u32) -> bool {
        self.vertex_states[vertex as usize].is_visited
    }

    pub(super) fn end_distance(&self, vertex: u32) -> u32 {
        self.vertex_states[vertex as usize].end_distance
    }
}
