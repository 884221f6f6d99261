//! Specifies which paths count, validates the specification, and builds the graph of usable squares and moves.

use std::borrow::Cow;

use boardcount_board::{Ambiguity, Board, Square};
use boardcount_graph::Graph;
use boardcount_math::{JaggedArray, sort_short_list};
use boardcount_moves::{Moves, SquareSelection};
use boardcount_piece::Piece;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result, Run};
use rustc_hash::FxHashSet;

use super::path_problem::{PathKind, PathProblem};
use super::request::Objective;

/// Moves are enumerated individually, which takes a few seconds at these limits.
const MAX_SQUARES: f64 = 4e6;
const MAX_MOVES: f64 = 3e7;

/// The memory per square and per move, including all the copies that pruning and planning make.
const BYTES_PER_SQUARE: f64 = 300.0;
const BYTES_PER_MOVE: f64 = 30.0;

/// Where the counted paths start.
#[derive(Clone, Copy, Debug)]
pub(super) enum Start<'a> {
    /// On the board's start mark. A cycle has no start, and also uses this default.
    Marked,
    At(SquareSelection<'a>),
    Anywhere,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PathSpec<'a> {
    pub(super) piece: &'a Piece,
    pub(super) board: &'a Board,
    pub(super) start: Start<'a>,
    /// `None` if a path may end on any square.
    pub(super) ends: Option<SquareSelection<'a>>,
    pub(super) kind: PathKind,
}

/// A validated specification, with its squares resolved on the board.
pub(super) struct ResolvedSpec<'a> {
    /// If the moving piece starts as part of the position, it is removed from this board.
    pub(super) board: Cow<'a, Board>,
    /// Sorted. `None` stands for every open square.
    pub(super) starts: Option<Vec<Square>>,
    pub(super) ends: Option<Vec<Square>>,
}

impl<'a> PathSpec<'a> {
    pub(super) fn resolve_squares(&self, objective: Objective) -> Result<ResolvedSpec<'a>> {
        self.validate_options(objective)?;
        self.check_ambiguities(objective)?;
        let add_start_advice = |error: Error| {
            let (from_any_option, closed_option) = (option("from").with_keyword("any"), option("closed"));
            error.with_advice(message![from_any_option, " sums over all starts, and ", closed_option, " counts cycles"])
        };
        let resolved_starts = match &self.start {
            Start::At(squares) => Some(self.board.resolve_starts(Some(squares.as_slice()))?),
            Start::Marked if !self.kind.is_closed => Some(self.board.resolve_starts(None).map_err(add_start_advice)?),
            Start::Marked | Start::Anywhere => None,
        };
        resolved_starts.iter().try_for_each(|resolved_starts| resolved_starts.check_independent_starts())?;
        let (board, starts) = match resolved_starts {
            Some(resolved_starts) => (resolved_starts.board, Some(resolved_starts.starts)),
            None => (Cow::Borrowed(self.board), None),
        };
        let ends = self.ends.map(|ends| board.resolve_squares(ends.as_slice(), "ends")).transpose()?;
        Ok(ResolvedSpec { board, starts, ends })
    }

    fn validate_options(&self, objective: Objective) -> Result<()> {
        let [from, to, closed, tour, moves] = ["from", "to", "closed", "tour", "moves"].map(option);
        let (is_plane, PathKind { is_closed, is_tour, .. }) = (self.board.as_grid().is_plane(), self.kind);
        let has_endpoints = self.ends.is_some() || !matches!(self.start, Start::Marked);
        let checks = [
            (
                is_closed && has_endpoints,
                message!["a cycle has no start or end, so ", closed, " takes no ", from, " or ", to],
            ),
            (
                is_plane && is_closed,
                message!["the plane has infinitely many cycles; ", closed, " needs a finite board"],
            ),
            (is_plane && is_tour, message!["no path covers the plane; ", tour, " needs a finite board"]),
            (
                is_plane && matches!(self.start, Start::Anywhere),
                message!["the plane has infinitely many starts; give one, as in ", from.with_square(0, 0)],
            ),
            (
                is_plane && objective.max_moves().is_none(),
                message!["paths on the plane have no maximum length; give their length, as in ", moves.with_count(10)],
            ),
        ];
        checks
            .into_iter()
            .find(|&(is_invalid, _)| is_invalid)
            .map_or(Ok(()), |(_, error_message)| Err(Error::invalid(error_message)))
    }

    /// Fails if the board has an unresolved ambiguity that could change the result for `objective`.
    fn check_ambiguities(&self, objective: Objective) -> Result<()> {
        let includes_zero_moves = matches!(objective, Objective::Total | Objective::ByMoves | Objective::Exactly(0));
        if self.kind.is_tour || (matches!(self.start, Start::Anywhere) && self.ends.is_none() && includes_zero_moves) {
            self.board.check_resolved(Ambiguity::MissingVertices)?;
        }
        if matches!(objective, Objective::Longest) { self.board.check_resolved(Ambiguity::EdgeWeights) } else { Ok(()) }
    }

    /// Builds the graph of the squares and moves that the paths for `objective` can use.
    pub(super) fn build_problem(&self, objective: Objective, run: &Run) -> Result<PathProblem> {
        let resolved_spec = self.resolve_squares(objective)?;
        let moves = Moves::from_board(&self.piece.moves, &resolved_spec.board, run)?;
        let (grid, open_square_count) = (moves.grid, moves.grid.open_count());
        let squares = match &resolved_spec.starts {
            _ if objective.max_moves().is_some_and(|max_moves| u128::from(max_moves) > open_square_count) => Vec::new(),
            Some(starts) => find_reachable_squares(&moves, starts, objective.max_moves().unwrap_or(u64::MAX), run)?,
            None => {
                check_graph_size(open_square_count as f64, moves.estimate_degree(), run)?;
                grid.squares().filter(|&square| grid.is_open(square)).collect()
            }
        };
        Ok(self
            .build_problem_on_squares(&squares, &resolved_spec, &moves, run)?
            .prune_unusable(objective.max_moves(), open_square_count))
    }

    /// Builds the graph of all open squares and their moves, whether or not a path can use them.
    pub(super) fn build_unpruned_problem(&self, run: &Run) -> Result<PathProblem> {
        let resolved_spec = self.resolve_squares(Objective::Total)?;
        let moves = Moves::from_board(&self.piece.moves, &resolved_spec.board, run)?;
        let squares: Vec<Square> = moves.grid.squares().filter(|&square| moves.grid.is_open(square)).collect();
        self.build_problem_on_squares(&squares, &resolved_spec, &moves, run)
    }

    fn build_problem_on_squares(
        &self,
        squares: &[Square],
        resolved_spec: &ResolvedSpec,
        moves: &Moves,
        run: &Run,
    ) -> Result<PathProblem> {
        let grid = moves.grid;
        let (successors, unpruned_degrees) = build_successors(moves, squares, run)?;
        let has_reverse = |from: usize, to: u32| successors[to as usize].binary_search(&(from as u32)).is_ok();
        let is_reversible = (0..squares.len()).all(|from| successors[from].iter().all(|&to| has_reverse(from, to)));
        if self.kind.is_undirected && !is_reversible {
            let cause = " needs reversible moves, but some moves on this board are one-way";
            return Err(Error::invalid(message![option("undirected"), cause]));
        }
        let to_mask = |selection: &Option<Vec<Square>>| -> Vec<bool> {
            let is_selected =
                |square| selection.as_ref().is_none_or(|selection| selection.binary_search(square).is_ok());
            squares.iter().map(is_selected).collect()
        };
        let user_squares: Vec<Square> = squares.iter().map(|&square| grid.to_user_square(square)).collect();
        Ok(PathProblem {
            kind: self.kind,
            graph: build_undirected_graph(
                &successors,
                is_reversible,
                if moves.arcs.is_some() { &[] } else { &user_squares },
            ),
            squares: user_squares,
            successors,
            is_reversible,
            is_start: to_mask(&resolved_spec.starts),
            is_goal: to_mask(&resolved_spec.ends),
            unpruned_degrees,
            unpruned_start_count: resolved_spec
                .starts
                .as_ref()
                .map_or_else(|| grid.open_count() as u64, |starts| starts.len() as u64),
        })
    }
}

fn check_graph_size(square_count: f64, mean_degree: f64, run: &Run) -> Result<()> {
    if square_count > MAX_SQUARES || square_count * mean_degree > MAX_MOVES {
        let limit = format!("{} million squares or {} million moves", MAX_SQUARES / 1e6, MAX_MOVES / 1e6);
        return Err(Error::too_large(format!(
            "the graph of these paths exceeds the limit of {limit}; use a smaller board or a piece with fewer moves"
        )));
    }
    run.reserve_list_memory(square_count * (BYTES_PER_SQUARE + mean_degree * BYTES_PER_MOVE), "the list of moves")
}

/// Returns the squares within `max_moves` moves of `starts`, in row-major order, by breadth-first search.
fn find_reachable_squares(moves: &Moves, starts: &[Square], max_moves: u64, run: &Run) -> Result<Vec<Square>> {
    let (mut squares, mut destinations, mean_degree) = (starts.to_vec(), Vec::new(), moves.estimate_degree());
    let mut visited_squares: FxHashSet<Square> = starts.iter().copied().collect();
    let (mut frontier_range, mut distance) = (0..squares.len(), 0);
    while !frontier_range.is_empty() && distance < max_moves {
        for index in frontier_range.clone() {
            check_graph_size(squares.len() as f64, mean_degree, run)?;
            moves.collect_destinations(squares[index], &mut destinations);
            squares.extend(destinations.iter().filter(|&&to| visited_squares.insert(to)));
        }
        run.check_cancelled()?;
        (frontier_range, distance) = (frontier_range.end..squares.len(), distance + 1);
    }
    check_graph_size(squares.len() as f64, mean_degree, run)?;
    sort_short_list(&mut squares, Ord::cmp);
    Ok(squares)
}

/// Returns each square's successors among `squares`, and its out-degree on the whole board.
fn build_successors(moves: &Moves, squares: &[Square], run: &Run) -> Result<(JaggedArray, Vec<u32>)> {
    let (mut successors, mut unpruned_degrees, mut destinations) = (JaggedArray::new(), Vec::new(), Vec::new());
    for &square in squares {
        run.check_cancelled()?;
        moves.collect_destinations(square, &mut destinations);
        destinations.retain(|&to| to != square);
        destinations.sort_unstable();
        destinations.dedup();
        unpruned_degrees.push(destinations.len() as u32);
        successors.push(destinations.iter().filter_map(|to| squares.binary_search(to).ok()).map(|to| to as u32));
    }
    Ok((successors, unpruned_degrees))
}

/// Builds the underlying undirected graph. `squares` is empty if the vertices have no coordinates.
fn build_undirected_graph(successors: &JaggedArray, is_reversible: bool, squares: &[Square]) -> Graph {
    let to_position = |square: &Square| [(square.row - squares[0].row) as f64, (square.col - squares[0].col) as f64];
    let graph = Graph::new(successors.clone(), JaggedArray::new(), squares.iter().map(to_position).collect());
    if is_reversible {
        return graph;
    }
    let arcs = (0..).zip(successors.iter()).flat_map(|(from, targets)| targets.iter().map(move |&to| (from, to)));
    graph.with_edges(&arcs.collect::<Vec<_>>())
}
