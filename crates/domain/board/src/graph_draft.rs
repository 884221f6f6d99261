//! The intermediate form of a parsed graph, and its conversion to a board. File readers and Python objects both use it.

use std::sync::Arc;

use boardcount_math::decimal::Decimal;
use boardcount_runtime::error::{message, option, quote_input};
use boardcount_runtime::{Error, Result};

use super::graph_options::{GraphOptions, RepeatedEdges};
use super::names::Names;
use super::network::{Link, Network};
use super::source_vertices::SourceVertices;
use super::{Ambiguity, Board, Layout, check_vertex_count};

/// The maximum total multiplicity of a graph's repeated edges.
const MAX_TOTAL_MULTIPLICITY: f64 = (1 << 26) as f64;

/// What a source states about the direction of its links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// Nothing, as in a plain edge list. The links are edges unless an option makes them arcs.
    #[default]
    Unstated,
    /// They are edges if each is listed in both directions, as in a symmetric matrix. Otherwise an option is required.
    BySymmetry,
    /// They are arcs.
    Directed,
    /// They are edges.
    Undirected,
}

/// A graph as its source describes it, before the `GraphOptions` are applied.
pub struct GraphDraft {
    pub vertices: SourceVertices,
    pub links: Vec<Link>,
    /// For a matrix, the entry of each link. It may be a weight or a multiplicity. Empty for any other source.
    pub matrix_entries: Vec<f64>,
    pub direction: Direction,
    /// Whether some edge has a weight other than 1, apart from the `matrix_entries`.
    pub has_edge_weights: bool,
    /// `None` if the source has no vertex weights. A parse error is reported only if the weights are used.
    pub vertex_weights: Option<Result<Vec<Decimal>>>,
}

/// The deduplicated links of a draft.
#[derive(Default)]
struct DistinctLinks {
    links: Vec<Link>,
    /// The links whose multiplicity is above 1, with that multiplicity.
    repeated_links: Vec<(Link, f64)>,
    /// A link whose reverse is missing or has a different entry, if there is one.
    asymmetric_link: Option<Link>,
}

impl GraphDraft {
    pub fn new(vertices: SourceVertices, links: Vec<Link>, direction: Direction) -> Self {
        Self { vertices, links, matrix_entries: Vec::new(), direction, has_edge_weights: false, vertex_weights: None }
    }

    /// Creates a graph whose `vertex_count` vertices are named by consecutive numbers, starting at `first_number`.
    pub(crate) fn with_numbered_vertices(
        first_number: usize,
        vertex_count: usize,
        links: Vec<Link>,
        direction: Direction,
    ) -> Self {
        Self::new(
            SourceVertices::Complete { count: vertex_count, names: Names::Numbered(first_number) },
            links,
            direction,
        )
    }

    pub fn into_board(self, options: GraphOptions) -> Result<Board> {
        let is_directed = self.is_directed(options)?;
        let (vertices, mut links) = (self.vertices.resolve_vertices(options.vertices)?, self.links);
        if let Some(final_indices) = &vertices.first_occurrence_order {
            links
                .iter_mut()
                .for_each(|(from, to)| (*from, *to) = (final_indices[*from as usize], final_indices[*to as usize]));
        }
        let DistinctLinks { links, repeated_links, asymmetric_link } =
            match is_directed && self.matrix_entries.is_empty() {
                true => DistinctLinks { links, ..DistinctLinks::default() },
                false => DistinctLinks::new(&links, &self.matrix_entries, is_directed),
            };
        let get_name = |vertex: u32| quote_input(&vertices.names.get(vertex as usize));
        let needs_symmetry = self.direction == Direction::BySymmetry && !is_directed && !options.is_symmetrized;
        let direction_error = asymmetric_link.filter(|_| needs_symmetry).map(|(from, to)| {
            let cause = format!("the link from {} to {} has no matching reverse link", get_name(from), get_name(to));
            let (directed_option, symmetrize_option) = (option("directed"), option("symmetrize"));
            Error::invalid(cause).with_advice(message![
                "give ",
                directed_option,
                " for one-way arcs, or ",
                symmetrize_option,
                " to make each an edge"
            ])
        });
        let repeat_error = repeated_links.first().map(|&((from, to), multiplicity)| {
            let [keep_option, merge_option] = ["keep", "merge"].map(|word| option("repeated-edges").with_keyword(word));
            let multiplicity_text = match self.matrix_entries.is_empty() {
                true => format!("is listed {multiplicity} times"),
                false => format!("has the entry {multiplicity}"),
            };
            Error::invalid(format!("the link from {} to {} {multiplicity_text}", get_name(from), get_name(to)))
                .with_advice(message![
                    "give ",
                    keep_option,
                    " to count it as that many moves, or ",
                    merge_option,
                    " to count it as one"
                ])
        });
        let weight_error =
            (self.has_edge_weights || self.matrix_entries.iter().any(|&entry| entry != 1.0)).then(|| {
                Error::invalid("the graph's edges have weights, but a route is measured only by its number of moves")
                    .with_advice(message!["give ", option("unweighted"), " to ignore the weights"])
            });
        let mut network = Network::new(check_vertex_count(vertices.count as u64)?, links, is_directed);
        (network.repeated_links, network.first_occurrence_order) = (repeated_links, vertices.first_occurrence_order);
        network.has_only_entries_as_weights = !self.has_edge_weights;
        Board { names: vertices.names, ambiguities: vertices.ambiguities, ..Board::new(Layout::Graph(network.into())) }
            .with_ambiguity(Ambiguity::Direction, direction_error)
            .with_ambiguity(Ambiguity::RepeatedEdges, repeat_error)
            .with_ambiguity(Ambiguity::EdgeWeights, weight_error)
            .with_source_weights(self.vertex_weights, options.is_weighted)
    }

    fn is_directed(&self, options: GraphOptions) -> Result<bool> {
        let (directed_option, symmetrize_option) = (option("directed"), option("symmetrize"));
        match (options.is_directed, options.is_symmetrized, self.direction) {
            (true, true, _) => {
                Err(Error::invalid(message!["give only one of ", directed_option, " and ", symmetrize_option]))
            }
            (true, _, Direction::Undirected) => {
                Err(Error::invalid("the graph's source states that its edges have no direction")
                    .with_advice(message!["omit ", directed_option]))
            }
            (is_directed, is_symmetrized, direction) => {
                Ok(is_directed || (direction == Direction::Directed && !is_symmetrized))
            }
        }
    }
}

impl GraphOptions {
    /// Fails if an option was given that does not apply to `board`.
    pub fn check_applicable(self, board: &Board) -> Result<()> {
        let given_flags_by_option = [
            ("directed", self.is_directed),
            ("symmetrize", self.is_symmetrized),
            ("vertices", self.vertices.is_some()),
        ];
        if let Some((name, _)) = given_flags_by_option
            .into_iter()
            .find(|&(_, is_given)| is_given && !matches!(board.layout, Layout::Graph(_)))
        {
            return Err(Error::invalid(message![option(name), " applies only to a graph"]));
        }
        if self.is_weighted && board.weights.is_none() {
            let cause = " needs point or vertex weights in the board's file, but it has none";
            return Err(Error::invalid(message![option("weighted"), cause])
                .with_advice(message![option("weights"), " supplies them separately"]));
        }
        Ok(())
    }
}

impl DistinctLinks {
    /// Unless `is_directed`, a link and its reverse are merged into one edge with the greater of their multiplicities.
    fn new(links: &[Link], entries: &[f64], is_directed: bool) -> Self {
        let get_key = |&(from, to): &Link| {
            let is_reversed = !is_directed && from > to;
            (if is_reversed { (to, from) } else { (from, to) }, is_reversed)
        };
        let entries = entries.iter().copied().chain(std::iter::repeat(1.0));
        let mut keyed_entries: Vec<((Link, bool), f64)> = links.iter().map(get_key).zip(entries).collect();
        keyed_entries.sort_unstable_by_key(|&(((from, to), _), _)| u64::from(from) << 32 | u64::from(to));
        let mut distinct_links = Self::default();
        for copies in keyed_entries.chunk_by(|((link, _), _), ((other_link, _), _)| link == other_link) {
            let (((from, to), _), _) = copies[0];
            let mut sums_by_direction = [0.0; 2];
            copies.iter().for_each(|&((_, is_reversed), entry)| sums_by_direction[usize::from(is_reversed)] += entry);
            let [forward_sum, backward_sum]: [f64; 2] = sums_by_direction;
            distinct_links.links.push((from, to));
            distinct_links
                .repeated_links
                .extend((forward_sum.max(backward_sum) > 1.0).then(|| ((from, to), forward_sum.max(backward_sum))));
            if from != to && forward_sum != backward_sum {
                distinct_links.asymmetric_link.get_or_insert(if forward_sum == 0.0 { (to, from) } else { (from, to) });
            }
        }
        distinct_links
    }
}

impl Board {
    /// Creates an undirected graph for the piece `graph`, with `vertex_count` vertices numbered from 0. A loop is one
    /// move. For an edge that is given twice in the same direction, see [`Self::with_repeated_edges`].
    ///
    /// ```
    /// use boardcount::{Board, Run, reach};
    ///
    /// let (piece, path) = ("graph".parse()?, Board::from_edges(3, [(0, 1), (2, 1)])?);
    /// assert_eq!(reach(&piece, &path).from(path.square("0")?).moves_to(path.square("2")?, &Run::new())?, Some(2));
    /// # Ok::<(), boardcount::Error>(())
    /// ```
    pub fn from_edges(vertex_count: u64, edges: impl IntoIterator<Item = (u32, u32)>) -> Result<Self> {
        Self::from_links(vertex_count, edges.into_iter().collect(), Direction::Undirected)
    }

    /// Creates a directed graph with `vertex_count` vertices numbered from 0. Each arc is a move, even if it is a loop
    /// or is repeated.
    pub fn from_arcs(vertex_count: u64, arcs: impl IntoIterator<Item = (u32, u32)>) -> Result<Self> {
        Self::from_links(vertex_count, arcs.into_iter().collect(), Direction::Directed)
    }

    fn from_links(vertex_count: u64, links: Vec<Link>, direction: Direction) -> Result<Self> {
        if let Some(max_vertex) =
            links.iter().map(|&(a, b)| a.max(b)).max().filter(|&max_vertex| u64::from(max_vertex) >= vertex_count)
        {
            return Err(Error::invalid(format!(
                "{max_vertex} is not a vertex; the graph has {vertex_count} vertices, numbered from 0"
            )));
        }
        GraphDraft::with_numbered_vertices(0, check_vertex_count(vertex_count)?, links, direction)
            .into_board(GraphOptions::default())
    }

    /// Sets how a graph's repeated edges are counted. Without this, `walks` rejects a graph that lists
    /// an undirected edge twice in the same direction, or has a matrix entry above 1. No other verb depends on it.
    ///
    /// ```
    /// use boardcount::{Board, RepeatedEdges, Run, walks};
    ///
    /// let (piece, board) = ("graph".parse()?, Board::from_edges(2, [(0, 1), (0, 1)])?);
    /// assert!(walks(&piece, &board).from((0, 0)).count(3, &Run::new()).is_err());
    /// let board = board.with_repeated_edges(RepeatedEdges::Keep)?;
    /// assert_eq!(walks(&piece, &board).from((0, 0)).count(3, &Run::new())?, 8u8.into());
    /// # Ok::<(), boardcount::Error>(())
    /// ```
    pub fn with_repeated_edges(self, policy: RepeatedEdges) -> Result<Self> {
        let Layout::Graph(network) = &self.layout else {
            return Err(Error::invalid(message![option("repeated-edges"), " applies only to a graph"]));
        };
        let links_to_duplicate = if policy == RepeatedEdges::Keep { &network.repeated_links[..] } else { &[] };
        if let Some((_, entry)) = links_to_duplicate.iter().find(|(_, multiplicity)| multiplicity.fract() != 0.0) {
            return Err(Error::invalid(format!("the matrix entry {entry} is not an integer edge count"))
                .with_advice(message!["give ", option("repeated-edges").with_keyword("merge")]));
        }
        if links_to_duplicate.iter().map(|(_, multiplicity)| multiplicity).sum::<f64>() > MAX_TOTAL_MULTIPLICITY {
            return Err(Error::too_large(format!("a graph has at most {MAX_TOTAL_MULTIPLICITY} repeated edges"))
                .with_advice(message!["give ", option("repeated-edges").with_keyword("merge")]));
        }
        let copies = links_to_duplicate
            .iter()
            .flat_map(|&(link, multiplicity)| std::iter::repeat_n(link, multiplicity as usize - 1));
        let links = network.links.iter().copied().chain(copies).collect();
        let mut resolved_network = Network::new(network.vertex_count, links, network.is_directed);
        resolved_network.first_occurrence_order.clone_from(&network.first_occurrence_order);
        let are_entries_multiplicities = !links_to_duplicate.is_empty() && network.has_only_entries_as_weights;
        let board = Self { layout: Layout::Graph(Arc::new(resolved_network)), ..self }
            .without_ambiguity(Ambiguity::RepeatedEdges);
        Ok(if are_entries_multiplicities { board.without_ambiguity(Ambiguity::EdgeWeights) } else { board })
    }
}
