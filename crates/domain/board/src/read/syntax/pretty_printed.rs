//! Normalises pretty-printed tables: removes the `|` borders of Markdown and database shells, and the labels of R.

use std::borrow::Cow;

use boardcount_runtime::Result;

use super::lines::{HEADER_SEARCH_LINES, Line, is_space, iter_non_blank, split_lines};
use super::table::Delimiter;

/// Converts a pretty-printed table to plain delimited text, preserving line numbers. Any other text is unchanged.
pub(crate) fn strip_table_formatting(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    strip_r_labels(replace_table_borders(text)?)
}

/// R labels a matrix's columns `[,1]`, `[,2]` and so on, and its rows `[1,]`, `[2,]` and so on.
fn strip_r_labels(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    let lines = if text.contains("[1,] ") { split_lines(&text)? } else { return Ok(text) };
    let (mut output, mut row_count) = (String::new(), 0);
    for line in lines {
        if let Some(cells) = line.trim().strip_prefix(&format!("[{},] ", row_count + 1)) {
            output += cells.trim_start();
            row_count += 1;
        } else if row_count > 0 && (line.text.contains(",] ") || line.text.contains("omitted")) {
            return Err(line.build_error("R wrapped or truncated this matrix; save it with write.table"));
        } else if !line.trim().starts_with("[,") {
            output += line.trim();
        }
        output.push('\n');
    }
    Ok(if row_count > 0 { output.into() } else { text })
}

/// Replaces each `|` between fields by a tab, and the horizontal rules by empty lines.
fn replace_table_borders(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    let lines = if text.contains('|') { split_lines(&text)? } else { Vec::new() };
    let is_table_line = |line: Line| match line.text.contains('|') {
        _ if line.is_horizontal_rule() => line.text.contains(['|', '+']),
        // Elsewhere, a bar may be part of a name.
        true if !line.is_comment() && Delimiter::from_line(line) == Delimiter::Spaces => {
            line.starts_with(&['|']) || line.text.contains(" | ") || !line.trim().contains(is_space)
        }
        _ => false,
    };
    // A single such line may be a title, or graph6.
    if iter_non_blank(&lines).take(HEADER_SEARCH_LINES).filter(|&line| is_table_line(line)).count() < 2 {
        return Ok(text);
    }
    let convert_line = |line: &Line| match line.trim() {
        _ if line.is_horizontal_rule() && line.text.contains("--") => "\n".into(),
        row if row.contains('|') => {
            let fields = row.trim_prefix('|').trim_suffix('|').split('|');
            fields.map(|field| field.trim().trim_matches('`').replace("**", "")).collect::<Vec<_>>().join("\t") + "\n"
        }
        _ => format!("{}\n", line.text),
    };
    Ok(lines.iter().map(convert_line).collect::<String>().into())
}
