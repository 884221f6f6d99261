//! Parses one graph in nauty's graph6 format. Each character encodes six bits: first the number of vertices, and then
//! the upper triangle of the adjacency matrix, column by column.
//!
//! ```text
//! file = title* [">>graph6<<"] characters
//! ```

use boardcount_runtime::Result;

use crate::check_vertex_count;
use crate::graph_draft::{Direction, GraphDraft};
use crate::read::syntax::{Line, SkipLog, iter_non_blank};

const BANNER: &str = ">>graph6<<";

/// The character for six zeros, and the one for six ones.
const MIN_BYTE: u8 = b'?';
const MAX_BYTE: u8 = b'~';

/// Returns the vertex count and the encoded matrix, if `line` is a complete graph6 string.
fn split_size_and_matrix(line: Line<'_>) -> Option<(u64, &[u8])> {
    let bytes = line.trim().trim_start_matches(BANNER).as_bytes();
    if !bytes.iter().all(|byte| (MIN_BYTE..=MAX_BYTE).contains(byte)) {
        return None;
    }
    let (size_bytes, matrix) = match bytes {
        [MAX_BYTE, MAX_BYTE, remaining_bytes @ ..] => remaining_bytes.split_at_checked(6)?,
        [MAX_BYTE, remaining_bytes @ ..] => remaining_bytes.split_at_checked(3)?,
        _ => bytes.split_at_checked(1)?,
    };
    let vertex_count = size_bytes.iter().fold(0, |number, byte| number << 6 | u64::from(byte - MIN_BYTE));
    let bit_count = vertex_count.checked_mul(vertex_count.saturating_sub(1))? / 2;
    let padding_bit_count = (6 - bit_count % 6) % 6;
    let is_padded_with_zeros =
        matrix.last().is_none_or(|last_byte| u64::from((last_byte - MIN_BYTE).trailing_zeros()) >= padding_bit_count);
    (matrix.len() as u64 == bit_count.div_ceil(6) && is_padded_with_zeros).then_some((vertex_count, matrix))
}

pub(crate) fn has_banner(lines: &[Line]) -> bool {
    iter_non_blank(lines)
        .next_back()
        .into_iter()
        .chain(iter_non_blank(lines).next())
        .any(|line| line.trim().starts_with(BANNER))
}

/// Whether the last line is valid graph6, and cannot be the last vertex of an adjacency list in the lines above it.
pub(crate) fn ends_in_graph(lines: &[Line]) -> bool {
    let Some(last_line) = iter_non_blank(lines).next_back().filter(|&line| split_size_and_matrix(line).is_some())
    else {
        return false;
    };
    iter_non_blank(lines)
        .all(|line| split_size_and_matrix(line).is_some() || !line.words().any(|word| word == last_line.trim()))
}

pub(crate) fn read_graph(lines: &[Line], skip_log: &mut SkipLog) -> Result<GraphDraft> {
    let content_lines: Vec<Line> = iter_non_blank(lines).filter(|line| line.trim() != BANNER).collect();
    let (&line, titles) = content_lines.split_last().unwrap_or((&lines[0], &[]));
    if let Some(graph_index) =
        titles.iter().position(|&title| split_size_and_matrix(title).is_some() || title.words().count() == 1)
    {
        return Err(
            content_lines[graph_index + 1].build_error("only one graph per graph6 file is supported; split the file")
        );
    }
    skip_log.skip_titles(titles)?;
    let build_error =
        || line.build_error("this line is not graph6: it has a character outside ? to ~, or the wrong length");
    let (vertex_count, matrix) = split_size_and_matrix(line).ok_or_else(build_error)?;
    let vertex_count = check_vertex_count(vertex_count)?;
    let bits = matrix.iter().flat_map(|byte| (0..6).rev().map(move |shift| (byte - MIN_BYTE) >> shift & 1 == 1));
    let pairs = (0..vertex_count as u32).flat_map(|col| (0..col).map(move |row| (row, col)));
    let edges = pairs.zip(bits).filter_map(|(pair, is_edge)| is_edge.then_some(pair));
    Ok(GraphDraft::with_numbered_vertices(0, vertex_count, edges.collect(), Direction::Undirected))
}
