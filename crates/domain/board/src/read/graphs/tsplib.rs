//! Parses TSPLIB's Hamiltonian cycle problems, whose vertices are numbered from 1.
//!
//! ```text
//! file = (KEY ":" value)* "EDGE_DATA_SECTION" (U V | U V* "-1")* "-1" ["EOF"]
//! ```

use boardcount_runtime::Result;

use super::vertices::parse_vertex_number;
use crate::check_vertex_count;
use crate::graph_draft::{Direction, GraphDraft};
use crate::read::syntax::{HEADER_SEARCH_LINES, Line, SkipLog, iter_non_blank, parse_unsigned};

fn find_header_value<'a>(lines: &[Line<'a>], key: &str) -> Option<&'a str> {
    let mut entries = iter_non_blank(lines).take(HEADER_SEARCH_LINES).filter_map(|line| line.trim().split_once(':'));
    entries.find(|(entry_key, _)| entry_key.trim().eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
}

pub(crate) fn has_header(lines: &[Line]) -> bool {
    find_header_value(lines, "TYPE").is_some() && find_header_value(lines, "DIMENSION").is_some()
}

pub(crate) fn read_graph(lines: &[Line], skip_log: &mut SkipLog) -> Result<GraphDraft> {
    let has_value = |key: &str, expected: &str| {
        find_header_value(lines, key).is_some_and(|value| value.eq_ignore_ascii_case(expected))
    };
    let section_index = lines.iter().position(|line| line.trim().to_uppercase().starts_with("EDGE_DATA_SECTION"));
    let dimension = find_header_value(lines, "DIMENSION").and_then(parse_unsigned).filter(|_| has_value("TYPE", "HCP"));
    let (section_index, dimension) = section_index.zip(dimension).ok_or_else(|| {
        lines[0].build_error("a TSPLIB file is supported only with 'TYPE : HCP', a DIMENSION and an EDGE_DATA_SECTION")
    })?;
    skip_log.skip_titles(&Vec::from_iter(
        iter_non_blank(&lines[..section_index]).filter(|line| !line.text.contains(':')),
    ))?;
    let (vertex_count, has_adjacency_lists) =
        (check_vertex_count(dimension)?, has_value("EDGE_DATA_FORMAT", "ADJ_LIST"));
    let (mut words, mut links, mut source_vertex) = (
        lines[section_index + 1..].iter().flat_map(|&line| line.words().map(move |word| (line, word))),
        Vec::new(),
        None,
    );
    loop {
        let build_truncation_error =
            || lines[section_index].build_error("this section does not end in -1; the file may be truncated");
        match (words.next().ok_or_else(build_truncation_error)?, source_vertex) {
            ((_, "-1"), Some(_)) if has_adjacency_lists => source_vertex = None,
            ((_, "-1"), None) => break,
            ((_, word), None) if word.eq_ignore_ascii_case("EOF") => break,
            ((line, word), None) => source_vertex = Some(parse_vertex_number(line, word, vertex_count)?),
            ((line, word), Some(from)) => {
                links.push((from, parse_vertex_number(line, word, vertex_count)?));
                source_vertex = source_vertex.filter(|_| has_adjacency_lists);
            }
        }
    }
    match words.find(|(_, word)| !word.eq_ignore_ascii_case("EOF")) {
        Some((line, _)) => {
            Err(line.build_error(format!("{} follows the end of the edge section; delete it", line.to_quoted())))
        }
        None => Ok(GraphDraft::with_numbered_vertices(1, vertex_count, links, Direction::Undirected)),
    }
}
