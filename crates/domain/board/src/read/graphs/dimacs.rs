//! Parses DIMACS and PACE graphs, whose vertices are numbered from 1.
//!
//! ```text
//! file = title* ("p" word N M | N M number*) line*
//! line = ["e" | "a"] U V [weight] | "n" V weight | ("c" | "d" | "v" | "x") anything
//! ```
//!
//! A bare `N M`, as programming contests write it, does not identify this format, so it is accepted only if the format
//! is declared.

use boardcount_math::decimal::Decimal;
use boardcount_runtime::Result;
use boardcount_runtime::error::{message, option};

use super::metadata::check_edge_count;
use super::vertices::parse_vertex_number;
use crate::check_vertex_count;
use crate::graph_draft::{Direction, GraphDraft};
use crate::read::syntax::{
    HEADER_SEARCH_LINES, Line, SkipLog, build_skip_through_option, is_digits, is_number, iter_non_blank,
    parse_unsigned, parse_weight,
};

/// These problem types share the syntax, but hold formulas or hypergraphs.
const NON_GRAPH_PROBLEMS: [&str; 5] = ["cnf", "wcnf", "dnf", "sat", "hs"];

/// Whether `line` is `p` followed by a word and some numbers, in any order.
fn is_problem_line(line: Line) -> bool {
    let is_word = |word: &&str| word.starts_with(char::is_alphabetic);
    let (words, other_words): (Vec<&str>, Vec<&str>) = line.words().take(7).partition(is_word);
    let has_numbers =
        |min_count: usize| other_words.len() >= min_count && other_words.iter().all(|word| is_digits(word));
    matches!(
        words[..],
        ["p" | "P", kind] if line.starts_with(&['p', 'P']) && has_numbers(if kind == "sat" { 1 } else { 2 })
    )
}

/// Returns the vertex count and the edge count.
fn parse_sizes(line: Line) -> Result<(u64, u64)> {
    let words: Vec<&str> = line.words().collect();
    if words.iter().any(|word| NON_GRAPH_PROBLEMS.contains(&word.to_lowercase().as_str())) {
        return Err(
            line.build_error(format!("{} starts a formula or a hypergraph, which is not a graph", line.to_quoted()))
        );
    }
    let sizes = match words[..] {
        ["p" | "P", _, vertex_count_text, edge_count_text] | [vertex_count_text, edge_count_text, ..] => {
            parse_unsigned(vertex_count_text).zip(parse_unsigned(edge_count_text))
        }
        _ => None,
    };
    sizes.ok_or_else(|| line.build_error("expected a DIMACS header: 'p edge N M', or a contest's 'N M'"))
}

fn is_prefixed_edge(line: Line) -> bool {
    let mut words = line.words();
    matches!(words.next(), Some("e" | "E" | "a" | "A")) && words.clone().count() >= 2 && words.all(is_digits)
}

fn is_comment(line: Line) -> bool {
    line.starts_with(&['c', 'C', '#', '%']) || line.is_horizontal_rule()
}

/// Whether one of the first non-comment lines is a problem line such as `p edge N M`.
pub(crate) fn has_header(lines: &[Line]) -> bool {
    iter_non_blank(lines).filter(|&line| !is_comment(line)).take(HEADER_SEARCH_LINES).any(is_problem_line)
}

/// Whether there are only lines such as `e 1 2`, which would otherwise parse as an edge list with a vertex `e`.
pub(crate) fn is_missing_header(lines: &[Line]) -> bool {
    let mut content_lines =
        iter_non_blank(lines).filter(|&line| !matches!(line.words().next(), Some("c" | "C"))).peekable();
    content_lines.peek().is_some() && content_lines.all(is_prefixed_edge)
}

/// Parses the `weight_lines`, `n V weight`, each given with its vertex and weight fields. A vertex without one has
/// weight 1.
fn read_weights(weight_lines: &[(Line, &str, &str)], vertex_count: usize) -> Result<Vec<Decimal>> {
    let mut weights = vec![None; vertex_count];
    for &(line, vertex, weight) in weight_lines {
        let parsed_weight = parse_weight(weight).map_err(|cause| line.build_error_at(weight, cause))?;
        let previous_weight =
            weights[parse_vertex_number(line, vertex, vertex_count)? as usize].replace(parsed_weight.clone());
        if previous_weight.is_some_and(|previous_weight| previous_weight != parsed_weight) {
            return Err(
                line.build_error(format!("vertex {vertex} already has a different weight; keep one 'n' line for it"))
            );
        }
    }
    Ok(weights.into_iter().map(|weight| weight.unwrap_or_else(|| Decimal::new(1.into(), 0))).collect())
}

/// Drops the lines of numbers that follow the `edge_count` edges. In programming contests, they are queries.
fn drop_query_lines(
    body_lines: &mut Vec<Line>,
    header: Line,
    (vertex_count, edge_count): (u64, u64),
    skip_log: &mut SkipLog,
) -> Result<()> {
    let listed_count = body_lines.len() as u64;
    if listed_count < edge_count {
        return Err(header.build_error(format!(
            "{edge_count} edges are promised but {listed_count} are listed; the file may be truncated"
        )));
    }
    let query_lines = body_lines.split_off(edge_count as usize);
    // The header's second number may not be the edge count: for a tree, the vertex count implies it.
    let may_all_be_edges = [vertex_count.saturating_sub(1), vertex_count, 2 * edge_count].contains(&listed_count)
        && query_lines
            .iter()
            .all(|line| line.words().count() == body_lines.first().map_or(2, |edge| edge.words().count()));
    if let Some(line) = query_lines.iter().find(|line| may_all_be_edges || !line.is_numeric()) {
        let options = message![
            build_skip_through_option(header),
            " with ",
            option("vertices").with_range(1, vertex_count as i64)
        ];
        let error =
            line.build_error(format!("{} follows the {edge_count} edges that the header declares", line.to_quoted()));
        return Err(
            error.with_advice(message!["delete the remaining lines if they are not edges, or else give ", options])
        );
    }
    skip_log.record_skipped(&query_lines, "as numbers after the edges");
    Ok(())
}

pub(crate) fn read_graph(lines: &[Line], skip_log: &mut SkipLog) -> Result<GraphDraft> {
    let mut body_lines: Vec<Line> = iter_non_blank(lines).filter(|&line| !is_comment(line)).collect();
    let header_index = body_lines
        .iter()
        .position(|&line| is_problem_line(line) || is_prefixed_edge(line) || line.is_numeric())
        .unwrap_or(0);
    skip_log.skip_titles(&body_lines[..header_index])?;
    let header = body_lines.drain(..body_lines.len().min(header_index + 1)).next_back().unwrap_or(lines[0]);
    let sizes @ (vertex_count, edge_count) = parse_sizes(header)?;
    let vertex_count = check_vertex_count(vertex_count)?;
    if header.is_numeric() && body_lines.first().is_none_or(|line| line.is_numeric()) {
        drop_query_lines(&mut body_lines, header, sizes, skip_log)?;
    }
    let has_arcs = body_lines.iter().any(|line| line.starts_with(&['a', 'A']));
    let direction = if has_arcs { Direction::Directed } else { Direction::Unstated };
    let (mut draft, mut weight_lines, mut listed_count) =
        (GraphDraft::with_numbered_vertices(1, vertex_count, Vec::new(), direction), Vec::new(), 0);
    for &line in &body_lines {
        let words: Vec<&str> = line.words().take(5).collect();
        match words[..] {
            ["e" | "E" | "a" | "A", from, to, ref weight @ ..] | [from, to, ref weight @ ..]
                if is_number(from) && weight.len() <= 1 =>
            {
                let (from, to) =
                    (parse_vertex_number(line, from, vertex_count)?, parse_vertex_number(line, to, vertex_count)?);
                let is_two_arcs = has_arcs && from != to && line.starts_with(&['e', 'E']);
                draft.links.extend(&[(from, to), (to, from)][..1 + usize::from(is_two_arcs)]);
                draft.has_edge_weights |= weight.iter().any(|weight| parse_unsigned(weight) != Some(1));
                listed_count += 1;
            }
            ["n" | "N", vertex, weight] => weight_lines.push((line, vertex, weight)),
            // These lines describe how the graph was generated.
            ["d" | "v" | "x", ..] => {}
            ["max", "indep", ..] => skip_log.record_skipped(&[line], "as a known result"),
            ["l", moves] => {
                let options =
                    message![option("by-moves"), format!(" up to {} moves", parse_unsigned(moves).unwrap_or_default())];
                skip_log.record_skipped(
                    &[line],
                    message!["as a query; to answer it, sum the output lines of paths ", options],
                );
            }
            ["t", from, to] => {
                let [from, to] =
                    [parse_vertex_number(line, from, vertex_count)?, parse_vertex_number(line, to, vertex_count)?]
                        .map(|vertex| u64::from(vertex) + 1);
                let options = message![option("from").with_count(from), " ", option("to").with_count(to)];
                skip_log.record_skipped(&[line], message!["as a query; to answer it, run paths ", options]);
            }
            _ => return Err(line.build_error("expected an edge 'e U V' or a comment 'c ...'")),
        }
    }
    check_edge_count(header, edge_count, listed_count)?;
    Ok(GraphDraft {
        vertex_weights: (!weight_lines.is_empty()).then(|| read_weights(&weight_lines, vertex_count)),
        ..draft
    })
}
