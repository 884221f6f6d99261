//! Extracts metadata from the comments and titles of an edge list, as the graph collections SNAP and KONECT, NetworkX
//! and programming puzzles write them.

use boardcount_runtime::Result;

use crate::graph_draft::Direction;
use crate::read::syntax::Line;
use crate::source_vertices::IsolatedVertices;

#[derive(Default)]
pub(super) struct Metadata {
    pub(super) direction: Direction,
    pub(super) isolated_vertices: IsolatedVertices,
    /// For KONECT's `% bip`, the minimum numbers of vertices in the left and right partitions.
    pub(super) partition_sizes: Option<[u64; 2]>,
}

impl Metadata {
    /// Parses `lines`, the non-data lines of a file with `edge_count` edges.
    pub(super) fn from_lines<'a>(lines: impl Iterator<Item = Line<'a>>, edge_count: u64) -> Result<Self> {
        let mut metadata = Self::default();
        for line in lines {
            let text = line.text.to_lowercase().replace([':', '='], " = ");
            let is_separator = |ch: char| !ch.is_alphanumeric() && !"=-".contains(ch);
            let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
            if text.contains("more row") {
                return Err(line
                    .build_error(format!("{} says that rows were left out; save the whole table", line.to_quoted())));
            }
            metadata.read_direction(line, &words);
            metadata.read_counts(line, &words, edge_count)?;
        }
        Ok(metadata)
    }

    /// Like [`Self::from_lines`], for the text around an array, where a programming puzzle's `n = 5` is the vertex
    /// count.
    pub(super) fn from_array_context(lines: &[Line], edge_count: u64) -> Result<Self> {
        let mut metadata = Self::from_lines(lines.iter().copied(), edge_count)?;
        if let IsolatedVertices::PossibleTotal(vertex_count) = metadata.isolated_vertices
            && lines.iter().any(|line| line.text.contains('='))
        {
            metadata.isolated_vertices = IsolatedVertices::TotalStated { count: vertex_count, first_number: 0 };
        }
        Ok(metadata)
    }

    /// Whether the metadata shows that the file is an edge list, and not a table that only resembles one.
    pub(super) fn confirms_edge_list(&self) -> bool {
        matches!(self.isolated_vertices, IsolatedVertices::TotalStated { .. })
            || [Direction::Directed, Direction::Undirected].contains(&self.direction)
    }

    fn read_direction(&mut self, line: Line, words: &[&str]) {
        let is_konect = line.starts_with(&['%']);
        self.direction = match words {
            ["asym", ..] if is_konect => Direction::Directed,
            ["sym" | "bip", ..] if is_konect => Direction::Undirected,
            ["undirected", ..] | ["directed", "=", "false" | "no" | "0", ..] => Direction::Undirected,
            ["directed"] | ["digraph" | "multidigraph", ..] => Direction::Directed,
            ["directed", "graph" | "network", ..] | ["directed", "=", "true" | "yes" | "1", ..] => Direction::Directed,
            _ if self.direction == Direction::Unstated && words.contains(&"directed") => Direction::BySymmetry,
            _ => self.direction,
        };
        self.partition_sizes = self.partition_sizes.or((is_konect && words.first() == Some(&"bip")).then_some([0, 0]));
    }

    fn read_counts(&mut self, line: Line, words: &[&str], edge_count: u64) -> Result<()> {
        let numbers: Option<Vec<u64>> = words.iter().map(|word| word.parse().ok()).collect();
        let find_assigned_count = |keys: &[&str]| {
            words.array_windows().find_map(|[key, operator, value]| {
                value.parse::<u64>().ok().filter(|_| keys.contains(key) && *operator == "=")
            })
        };
        let find_adjacent_count = |keys: &[&str]| {
            let preceding_words = words.array_windows().filter(|[_, key]| keys.contains(key)).map(|[value, _]| value);
            let following_words = words.array_windows().filter(|[key, _]| keys.contains(key)).map(|[_, value]| value);
            preceding_words.chain(following_words).find_map(|value| value.parse::<u64>().ok())
        };
        let vertex_keys = ["nodes", "vertices"];
        let (vertex_count, first_number, declared_edge_count) = match numbers.as_deref() {
            // This arm matches a Matrix Market size line, and the next matches KONECT's.
            Some(&[rows, cols, stated_edge_count])
                if rows == cols && stated_edge_count == edge_count && self.partition_sizes.is_none() =>
            {
                (rows, 1, None)
            }
            Some(&[stated_edge_count, left_count, right_count]) if line.starts_with(&['%']) => {
                self.partition_sizes = self.partition_sizes.map(|_| [left_count, right_count]);
                (left_count.max(right_count), 1, Some(stated_edge_count))
            }
            Some(&[vertex_count, stated_edge_count]) if stated_edge_count == edge_count => {
                self.isolated_vertices = IsolatedVertices::PossibleTotal(vertex_count);
                return Ok(());
            }
            _ => match (
                find_assigned_count(&vertex_keys),
                find_assigned_count(&["n", "numcourses"]),
                find_adjacent_count(&vertex_keys),
            ) {
                (Some(vertex_count), ..) => (vertex_count, 0, find_assigned_count(&["edges"])),
                (.., Some(vertex_count)) if find_adjacent_count(&["edges"]) == Some(edge_count) => {
                    (vertex_count, 0, None)
                }
                (_, Some(vertex_count), _) | (.., Some(vertex_count))
                    if !matches!(self.isolated_vertices, IsolatedVertices::TotalStated { .. }) =>
                {
                    self.isolated_vertices = IsolatedVertices::PossibleTotal(vertex_count);
                    return Ok(());
                }
                _ => return Ok(()),
            },
        };
        self.isolated_vertices = IsolatedVertices::TotalStated { count: vertex_count, first_number };
        declared_edge_count.map_or(Ok(()), |declared_count| check_edge_count(line, declared_count, edge_count))
    }
}

/// Fails unless the counts are equal or differ by a factor of 2: files count an edge that is listed in both directions
/// as either one or two.
pub(super) fn check_edge_count(line: Line, declared_count: u64, listed_count: u64) -> Result<()> {
    if declared_count == listed_count
        || declared_count == 2 * listed_count
        || declared_count.saturating_mul(2) == listed_count
    {
        return Ok(());
    }
    let advice = if listed_count < declared_count { "the file may be truncated" } else { "correct the edge count" };
    Err(line
        .build_error(format!("{declared_count} edges are promised but {listed_count} are listed"))
        .with_advice(advice))
}
