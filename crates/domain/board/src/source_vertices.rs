//! Determines a graph's vertex set and its order.

use std::sync::Arc;

use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use super::graph_options::Vertices;
use super::names::Names;
use super::network::Network;
use super::{Ambiguity, Board, Layout, Square, check_vertex_count};

/// The vertices as a source gives them. A link refers to one by its index here.
pub enum SourceVertices {
    /// The source lists every vertex, in order.
    Complete { count: usize, names: Names },
    /// Vertices named by integers: those integers in order of first occurrence, and what is known of isolated vertices.
    Numbers(Vec<i64>, IsolatedVertices),
    /// Vertices with other names, in order of first occurrence.
    Strings { count: usize, names: Names, isolated_vertices: IsolatedVertices },
}

/// What a source states about vertices that have no edge.
#[derive(Clone, Copy, Debug, Default)]
pub enum IsolatedVertices {
    /// Nothing. A gap in the numbering may be an isolated vertex.
    #[default]
    Unstated,
    /// It lists them by name.
    Listed,
    /// It states that there are `count` vertices in total. They are numbered from `first_number`, unless the edges show
    /// otherwise.
    TotalStated { count: u64, first_number: i64 },
    /// It contains this number, which may be the total vertex count.
    PossibleTotal(u64),
}

pub(super) struct ResolvedVertices {
    pub(super) count: usize,
    pub(super) names: Names,
    /// The final index of each vertex of the [`SourceVertices`], and then of each added isolated vertex. `None` for the
    /// identity permutation.
    pub(super) first_occurrence_order: Option<Vec<u32>>,
    pub(super) ambiguities: Vec<(Ambiguity, Error)>,
}

impl SourceVertices {
    pub(super) fn resolve_vertices(self, declared_vertices: Option<Vertices>) -> Result<ResolvedVertices> {
        match (self, declared_vertices) {
            (Self::Complete { count, names }, None) => {
                Ok(ResolvedVertices { count, names, first_occurrence_order: None, ambiguities: Vec::new() })
            }
            (Self::Complete { .. }, Some(_)) => {
                Err(Error::invalid(message!["this graph lists all its vertices, so omit ", option("vertices")]))
            }
            (Self::Numbers(listed_numbers, isolated_vertices), _) => {
                resolve_numbers(&listed_numbers, isolated_vertices, declared_vertices)
            }
            (Self::Strings { .. }, Some(Vertices::Numbered { .. })) => Err(Error::invalid(message![
                "a range of ",
                option("vertices"),
                " needs a graph whose vertices are all integers"
            ])),
            (Self::Strings { count, names, isolated_vertices }, _) => resolve_strings(
                count,
                names,
                if declared_vertices.is_some() { IsolatedVertices::Listed } else { isolated_vertices },
            ),
        }
    }
}

fn resolve_strings(named_count: usize, names: Names, isolated_vertices: IsolatedVertices) -> Result<ResolvedVertices> {
    let cause = "the vertices of an edge or adjacency list are ordered only if they are all integers";
    let order_error = Error::invalid(cause).with_advice("give each weight with the name of its vertex");
    let mut ambiguities = vec![(Ambiguity::VertexOrder, order_error)];
    if let IsolatedVertices::PossibleTotal(possible_count) = isolated_vertices.validate_count(named_count)? {
        let advice = message![
            "write 'Nodes: ",
            possible_count.to_string(),
            "' to keep them, or give ",
            option("vertices").with_keyword("named")
        ];
        let cause = format!("the header suggests {possible_count} vertices, so some may have no edge");
        ambiguities.push((Ambiguity::MissingVertices, Error::invalid(cause).with_advice(advice)));
    }
    let IsolatedVertices::TotalStated { count, .. } = isolated_vertices else {
        return Ok(ResolvedVertices { count: named_count, names, first_occurrence_order: None, ambiguities });
    };
    let isolated_names =
        (1..).map(|number| format!("isolated-{number}")).filter(|name| names.find_index(name).is_none());
    let all_names =
        (0..named_count).map(|index| names.get(index).into_owned()).chain(isolated_names).take(count as usize);
    Ok(ResolvedVertices {
        count: count as usize,
        names: all_names.collect(),
        first_occurrence_order: None,
        ambiguities,
    })
}

fn resolve_numbers(
    listed_numbers: &[i64],
    isolated_vertices: IsolatedVertices,
    declared_vertices: Option<Vertices>,
) -> Result<ResolvedVertices> {
    let mut numbers = listed_numbers.to_vec();
    numbers.sort_unstable();
    let (min_number, max_number) = numbers.first().copied().zip(numbers.last().copied()).unwrap_or((1, 0));
    let mut ambiguities = Vec::new();
    let is_unlisted = |number: &i64| numbers.binary_search(number).is_err();
    let isolated_numbers: Vec<i64> = match (
        declared_vertices,
        declared_vertices.map_or_else(|| isolated_vertices.validate_count(numbers.len()), |_| Ok(isolated_vertices))?,
    ) {
        (Some(Vertices::Numbered { first, last }), _) => {
            check_vertex_count(last.abs_diff(first).saturating_add(1))?;
            if let Some(invalid_number) = numbers.iter().find(|number| !(first..=last).contains(number)) {
                let range_option = option("vertices").with_range(first, last);
                return Err(Error::invalid(message![format!("the vertex {invalid_number} is outside "), range_option]));
            }
            (first..=last).filter(is_unlisted).collect()
        }
        (Some(Vertices::Named), _) | (None, IsolatedVertices::Listed) => Vec::new(),
        (None, IsolatedVertices::TotalStated { count, first_number }) => {
            let first_number = if min_number == 0 {
                0
            } else if max_number == count as i64 {
                1
            } else {
                first_number
            };
            (first_number..).filter(is_unlisted).take(count as usize - numbers.len()).collect()
        }
        (None, isolated_vertices) => {
            let first_number = min_number.clamp(0, 1);
            let range_len = i128::from(max_number) - i128::from(first_number) + 1;
            let has_gaps =
                min_number >= 0 && (numbers.len() as i128 + 1..2 * numbers.len() as i128).contains(&range_len);
            let last_number = match isolated_vertices {
                IsolatedVertices::PossibleTotal(count) => Some(max_number.max(first_number + count as i64 - 1)),
                _ => has_gaps.then_some(max_number),
            };
            ambiguities.extend(last_number.map(|last_number| {
                let missing_number = (first_number..).find(is_unlisted).unwrap_or(last_number);
                let (range_option, named_option) = (
                    option("vertices").with_range(first_number, last_number),
                    option("vertices").with_keyword("named"),
                );
                let error =
                    Error::invalid(format!("vertex {missing_number} is in no edge, so it may be isolated or absent"))
                        .with_advice(message![
                            "give ",
                            range_option,
                            " to count every number, or ",
                            named_option,
                            " to count those listed"
                        ]);
                (Ambiguity::MissingVertices, error)
            }));
            Vec::new()
        }
    };
    numbers.extend(&isolated_numbers);
    numbers.sort_unstable();
    let get_index = |number: &i64| numbers.partition_point(|other| other < number) as u32;
    let final_indices: Vec<u32> = listed_numbers.iter().chain(&isolated_numbers).map(get_index).collect();
    let names = match numbers[..] {
        [first @ (0 | 1), .., last] if (last - first) as u64 + 1 == numbers.len() as u64 => {
            Names::Numbered(first as usize)
        }
        _ => numbers.iter().collect(),
    };
    let first_occurrence_order = (!final_indices.is_sorted()).then_some(final_indices);
    Ok(ResolvedVertices { count: numbers.len(), names, first_occurrence_order, ambiguities })
}

impl IsolatedVertices {
    /// Validates the stated count, if any, against `named_count`, the number of vertices that the edges name.
    fn validate_count(self, named_count: usize) -> Result<Self> {
        match self {
            Self::TotalStated { count, .. } if count < named_count as u64 => {
                let cause = format!("the header states {count} vertices, but the edges name {named_count}");
                Err(Error::invalid(cause)
                    .with_advice(message!["correct the header, or give ", option("vertices").with_keyword("named")]))
            }
            Self::TotalStated { count, .. } => check_vertex_count(count).map(|_| self),
            Self::PossibleTotal(count) if count <= named_count as u64 || check_vertex_count(count).is_err() => {
                Ok(Self::Unstated)
            }
            _ => Ok(self),
        }
    }
}

/// An edge list's graph with its vertices renumbered in order of first occurrence, as checkpoint directories number
/// them.
pub struct FirstOccurrenceOrder {
    pub board: Board,
    /// The index in `board` of each vertex of the original board.
    new_indices: Vec<u32>,
}

impl FirstOccurrenceOrder {
    /// Returns `None` if `board` is already in that order, or is not an edge list.
    pub fn from_board(board: &Board) -> Option<Self> {
        let Layout::Graph(network) = &board.layout else { return None };
        let original_indices = network.first_occurrence_order.as_ref()?;
        let mut new_indices = vec![0; original_indices.len()];
        (0..).zip(original_indices).for_each(|(new_index, &index)| new_indices[index as usize] = new_index);
        let links =
            network.links.iter().map(|&(from, to)| (new_indices[from as usize], new_indices[to as usize])).collect();
        let iter_original_indices = || original_indices.iter().map(|&index| index as usize);
        let board = Board {
            layout: Layout::Graph(Arc::new(Network::new(network.vertex_count, links, network.is_directed))),
            names: iter_original_indices().map(|index| board.names.get(index)).collect(),
            weights: board
                .weights
                .as_ref()
                .map(|weights| iter_original_indices().map(|index| weights[index].clone()).collect()),
            ..board.clone()
        };
        Some(Self { board, new_indices })
    }

    /// Maps `squares` to the renumbered board. A square that is not a vertex is unchanged, for the caller to reject.
    pub fn renumber_squares(&self, squares: &[Square]) -> Vec<Square> {
        let renumber_square = |&square: &Square| match square.resolve_within(1, self.new_indices.len() as i64) {
            Some(vertex) => Square::new(0, self.new_indices[vertex.col as usize].into()),
            None => square,
        };
        squares.iter().map(renumber_square).collect()
    }
}
