//! The definition of a placement problem.

use std::collections::BTreeSet;

use boardcount_board::{Ambiguity, Board, Layout, Square, Wrap};
use boardcount_graph::Graph;
use boardcount_math::decimal::Decimal;
use boardcount_math::{JaggedArray, WideInt};
use boardcount_moves::Moves;
use boardcount_piece::{Hop, Piece, Term};
use boardcount_runtime::error::option;
use boardcount_runtime::{Error, Result, Run};

use super::model::{FixedVertices, Model};
use super::rules::Rule;
use super::symmetry::Symmetry;
use super::{conflicts, points};

/// Memory per vertex or conflict of a model, including its covering constraints, its components and their steps.
const BYTES_PER_ITEM: f64 = 250.0;

/// Everything that determines which placements are counted.
///
/// [`Self::is_plain`], the `strip` module and the checkpoint fingerprint destructure it exhaustively, so a new field
/// does not compile until they handle it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Problem<'a> {
    pub(super) piece: &'a Piece,
    pub(super) board: &'a Board,
    pub(super) rule: Rule,
    /// The squares that must hold a piece.
    pub(super) occupied: &'a [Square],
    /// The squares that must hold no piece.
    pub(super) empty: &'a [Square],
    /// Whether placements are grouped by total weight instead of the number of pieces.
    pub(super) is_weighted: bool,
    /// Only the placements that are invariant under this symmetry are counted.
    pub(super) required_symmetry: Option<Symmetry>,
    /// Whether placements that differ by a symmetry count once.
    pub(super) is_up_to_symmetry: bool,
    /// Whether those symmetries exclude the shifts along wrapped axes.
    pub(super) has_no_shifts: bool,
}

/// A problem as an unreduced model, with a vertex for each open square in row-major order.
pub(super) struct FullModel {
    pub(super) model: Model,
    pub(super) fixed_vertices: FixedVertices,
    /// The square of each vertex.
    pub(super) squares: Vec<Square>,
    /// The vertices that attack each vertex, sorted.
    pub(super) attackers: JaggedArray,
}

/// The squares and their conflicts, as implicit moves or an explicit graph. Every conflict-free set of squares is a
/// placement, and every solver that takes this type relies on that.
pub(super) enum ConflictSource<'a> {
    /// The piece's captures.
    Grid(Moves<'a>),
    Graph(Graph),
}

impl<'a> Problem<'a> {
    pub(super) fn new(piece: &'a Piece, board: &'a Board) -> Self {
        let (rule, required_symmetry, [is_weighted, is_up_to_symmetry, has_no_shifts]) = Default::default();
        Self {
            piece,
            board,
            rule,
            occupied: &[],
            empty: &[],
            is_weighted,
            required_symmetry,
            is_up_to_symmetry,
            has_no_shifts,
        }
    }

    /// Whether the problem asks only for independent sets by size, in which case its [`ConflictSource`] describes it
    /// fully.
    pub(super) fn is_plain(self) -> bool {
        let Self {
            piece: _,
            board: _,
            rule,
            occupied,
            empty,
            is_weighted,
            required_symmetry,
            is_up_to_symmetry,
            has_no_shifts: _,
        } = self;
        let has_weights_or_symmetry = is_weighted || required_symmetry.is_some() || is_up_to_symmetry;
        rule == Rule::Independent && occupied.is_empty() && empty.is_empty() && !has_weights_or_symmetry
    }

    /// Whether placements that differ by a shift count once.
    pub(super) fn is_up_to_shifts(self) -> bool {
        self.is_up_to_symmetry && !self.has_no_shifts && self.board.wrap != Wrap::Flat
    }

    /// Iterates over the open squares in row-major order.
    pub(super) fn iter_open_squares(self) -> impl Iterator<Item = Square> {
        let grid = self.board.as_grid();
        grid.squares().filter(move |&square| grid.is_open(square))
    }

    /// Iterates over the weights of the open squares, if the problem is weighted.
    pub(super) fn iter_weights(self) -> Option<impl Iterator<Item = &'a Decimal>> {
        let (weights, grid) = (self.board.weights.as_ref().filter(|_| self.is_weighted)?, self.board.as_grid());
        Some(self.iter_open_squares().map(move |square| &weights[grid.index_of(square)].0))
    }

    /// Returns the exponent e such that every weight is an integer multiple of 10^e, the unit of a level. It is at most
    /// 0.
    pub(super) fn compute_unit_exponent(self) -> i32 {
        self.iter_weights().into_iter().flatten().map(Decimal::exponent).fold(0, i32::min)
    }

    /// Resolves the `squares` of the option `option_name` to board positions, sorted and deduplicated. Fails if one is
    /// blocked.
    pub(super) fn resolve_squares(self, option_name: &'static str, squares: &[Square]) -> Result<Vec<Square>> {
        let resolve_open_square = |&square: &Square| {
            let resolved_square = self.board.resolve_square(square)?;
            let build_blocked_error =
                || Error::invalid(format!("{resolved_square} is blocked; only an open square can be fixed"));
            self.board.as_grid().is_open(resolved_square).then_some(resolved_square).ok_or_else(build_blocked_error)
        };
        let resolved_squares: Result<BTreeSet<Square>> = squares.iter().map(resolve_open_square).collect();
        Ok(resolved_squares.map_err(|error| error.with_location(option(option_name)))?.into_iter().collect())
    }

    pub(super) fn build_full_model(self, run: &Run) -> Result<FullModel> {
        let conflict_source = self.build_conflict_source(run)?;
        let (occupied, empty) =
            (self.resolve_squares("occupied", self.occupied)?, self.resolve_squares("empty", self.empty)?);
        if self.is_weighted && self.board.weights.is_none() {
            return Err(Error::invalid("this board has no weights; add weights to it, or count without them"));
        }
        let directed_attackers = match (&conflict_source, &self.board.layout) {
            (ConflictSource::Grid(captures), _) if !captures.is_reversible() => {
                Some(conflicts::list_attackers(captures, run)?)
            }
            (_, Layout::Graph(network)) if network.is_directed => Some(conflicts::list_graph_attackers(network)),
            _ => None,
        };
        let graph = conflict_source.into_graph(run)?;
        let bytes = BYTES_PER_ITEM * (graph.len() + graph.edge_count()) as f64;
        run.reserve_list_memory(bytes, "listing which squares attack which")?;
        let attackers = directed_attackers.unwrap_or_else(|| JaggedArray::clone(&graph.neighbours));
        let (conflicts, covering_constraints) = self.rule.build_constraints(graph, &attackers);
        let (squares, unit_exponent): (Vec<Square>, _) =
            (self.iter_open_squares().collect(), self.compute_unit_exponent());
        let weights = match self.iter_weights() {
            Some(weights) => weights.map(|weight| weight.to_scaled_integer(unit_exponent).into()).collect(),
            None => vec![WideInt::ONE; squares.len()],
        };
        let to_vertex = |square: &Square| squares.partition_point(|other| other < square) as u32;
        let fixed_vertices = FixedVertices {
            occupied: occupied.iter().map(to_vertex).collect(),
            empty: empty.iter().map(to_vertex).collect(),
        };
        Ok(FullModel { model: Model { conflicts, covering_constraints, weights }, fixed_vertices, squares, attackers })
    }

    /// Determines which squares conflict. That describes the problem fully only if it [is plain](Self::is_plain).
    pub(super) fn build_conflict_source(self, run: &Run) -> Result<ConflictSource<'a>> {
        let Self { piece, board, .. } = self;
        let depends_on_other_pieces =
            |term: &Term| matches!(term, Term::Lame(_)) || matches!(term, Term::Ray(ray) if ray.hop != Hop::Never);
        match (&board.layout, &piece.captures[..]) {
            (Layout::Plane, _) => {
                Err(Error::invalid("the plane has infinitely many placements; give a board such as 8x8"))
            }
            (Layout::Graph(network), [Term::Graph]) => {
                board.check_resolved(Ambiguity::MissingVertices)?;
                if self.rule.is_domination() {
                    board.check_resolved(Ambiguity::Direction)?;
                }
                conflicts::build_graph_from_edges(
                    network.vertex_count,
                    &network.collect_simple_edges(),
                    Vec::new(),
                    run,
                )
                .map(ConflictSource::Graph)
            }
            (Layout::Points(points), [Term::Disk(radius)]) => {
                points::build_conflict_graph(points, radius, run).map(ConflictSource::Graph)
            }
            (_, captures) if captures.iter().any(depends_on_other_pieces) => Err(Error::invalid(
                "lame leapers and hoppers cannot be placed: whether one attacks another depends on third pieces. \
                 Give the piece plain captures, or use it with walks or reach",
            )),
            (_, captures) => Moves::with_memory_check(captures, board.try_grid()?, run).map(ConflictSource::Grid),
        }
    }
}

impl ConflictSource<'_> {
    pub(super) fn into_graph(self, run: &Run) -> Result<Graph> {
        match self {
            Self::Grid(captures) => conflicts::build_graph_from_moves(&captures, run),
            Self::Graph(graph) => Ok(graph),
        }
    }
}
