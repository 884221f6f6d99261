//! Detects graph formats that are not supported, so that their lines are not misread as edges.

use boardcount_runtime::Result;

use crate::read::syntax::{HEADER_SEARCH_LINES, Line, iter_non_blank};

pub(crate) fn check_supported(lines: &[Line]) -> Result<()> {
    let leading_lines: Vec<Line> = iter_non_blank(lines).take(HEADER_SEARCH_LINES).collect();
    for (index, &line) in leading_lines.iter().enumerate() {
        let next_line = leading_lines.get(index + 1).map_or("", |next_line| next_line.trim());
        if let Some(name) = detect_format_name(line.trim(), next_line, leading_lines.len() == 1) {
            let advice = "convert it to graph6 or Matrix Market, or pass a NetworkX graph to the Python package";
            return Err(line.build_error(format!("this is {name}, which is not supported")).with_advice(advice));
        }
    }
    Ok(())
}

/// Returns the name of the unsupported format that starts with `line` and `next_line`, if any.
fn detect_format_name(line: &str, next_line: &str, is_only_line: bool) -> Option<&'static str> {
    let lowercase_line = line[..line.floor_char_boundary(200)].to_ascii_lowercase();
    let (first_word, remaining_text) =
        lowercase_line.split_at(lowercase_line.find([' ', '\t', '{', '[']).unwrap_or(lowercase_line.len()));
    let remaining_text = remaining_text.trim();
    let opens_block =
        |bracket: &str| remaining_text == bracket || (remaining_text.is_empty() && next_line.starts_with(bracket));
    // NetworkX ends an edge with `{}` or `{'weight': 1}`.
    let has_statements = remaining_text
        .split_once('{')
        .is_some_and(|(_, block_text)| !block_text.starts_with(['}', '\'']) || remaining_text == "{}");
    let is_encoded_graph = |prefix: char| {
        is_only_line
            && line
                .strip_prefix(prefix)
                .is_some_and(|remaining_text| remaining_text.bytes().all(|byte| (b'?'..=b'~').contains(&byte)))
    };
    match first_word {
        "graph"
            if opens_block("[")
                || (remaining_text.starts_with('[')
                    && (remaining_text.contains("node") || remaining_text.contains("directed"))) =>
        {
            Some("GML")
        }
        "graph" | "digraph" | "strict" if has_statements || next_line.starts_with('{') => Some("DOT"),
        "*vertices" | "*network" => Some("Pajek"),
        _ if lowercase_line.starts_with('<') && lowercase_line.contains("<graphml") => Some("GraphML"),
        _ if lowercase_line.starts_with('<') && lowercase_line.contains("<gexf") => Some("GEXF"),
        _ if lowercase_line.starts_with(">>sparse6<<") || is_encoded_graph(':') => Some("sparse6"),
        _ if lowercase_line.starts_with(">>digraph6<<") || is_encoded_graph('&') => Some("digraph6"),
        _ => None,
    }
}
