//! Maps the vertex names in a file to indices.

use boardcount_runtime::error::{message, option, quote_input};
use boardcount_runtime::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::names::{NameList, is_numeric_identifier, normalize_tuple_spacing};
use crate::read::syntax::{
    Line, Row, Table, is_missing_number, is_missing_value, is_number, is_space, parse_integer, parse_unsigned,
};
use crate::source_vertices::{IsolatedVertices, SourceVertices};
use crate::{MAX_VERTICES, check_vertex_count};

/// Parses `word` as a vertex number in `1..=vertex_count`, and returns its zero-based index.
pub(super) fn parse_vertex_number(line: Line, word: &str, vertex_count: usize) -> Result<u32> {
    let number = parse_unsigned(word).filter(|number| (1..=vertex_count as u64).contains(number));
    let build_error = || {
        line.build_error_at(
            word,
            format!("{} is not a vertex; vertices are numbered from 1 to {vertex_count}", quote_input(word)),
        )
    };
    Ok(number.ok_or_else(build_error)? as u32 - 1)
}

/// Interns vertex names: assigns indices in order of first occurrence.
#[derive(Default)]
pub(super) struct VertexNumbering {
    indices_by_integer: IntegerIndexMap,
    indices_by_string: FxHashMap<String, u32>,
    /// The names by index: integers in canonical form, and strings as first written.
    names: NameList,
    /// Only the integer names, in the same order.
    numbers: Vec<i64>,
}

/// A map from integer names to vertex indices.
#[derive(Default)]
struct IntegerIndexMap {
    /// A direct-address table for keys up to `MAX_DENSE_KEY`. It causes far fewer cache misses than a hash map.
    dense_indices: Vec<Option<u32>>,
    sparse_indices: FxHashMap<i64, u32>,
}

impl IntegerIndexMap {
    const MAX_DENSE_KEY: i64 = MAX_VERTICES as i64;

    fn get(&self, key: i64) -> Option<u32> {
        match key {
            0..=Self::MAX_DENSE_KEY => *self.dense_indices.get(key as usize)?,
            _ => self.sparse_indices.get(&key).copied(),
        }
    }

    fn insert(&mut self, key: i64, vertex: u32) {
        if (0..=Self::MAX_DENSE_KEY).contains(&key) {
            self.dense_indices.resize(self.dense_indices.len().max(key as usize + 1), None);
            self.dense_indices[key as usize] = Some(vertex);
        } else {
            self.sparse_indices.insert(key, vertex);
        }
    }
}

/// Parses `name` as an integer in any notation: NumPy writes 3 as `3.000e+00`.
fn parse_integer_name(name: &str) -> Option<i64> {
    if !is_number(name.trim_start_matches('-')) || is_numeric_identifier(name) { None } else { parse_integer(name) }
}

impl VertexNumbering {
    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    pub(super) fn into_vertex_set(self, isolated_vertices: IsolatedVertices) -> SourceVertices {
        if self.is_numeric() {
            return SourceVertices::Numbers(self.numbers, isolated_vertices);
        }
        SourceVertices::Strings { count: self.len(), names: self.names.into(), isolated_vertices }
    }

    pub(super) fn is_numeric(&self) -> bool {
        self.indices_by_string.is_empty()
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.find_vertex(name).is_some()
    }

    fn find_vertex(&self, name: &str) -> Option<u32> {
        parse_integer_name(name).map_or_else(
            || self.indices_by_string.get(&*normalize_tuple_spacing(name)).copied(),
            |key| self.indices_by_integer.get(key),
        )
    }

    /// Returns the vertex named by the field at `index` of `row`, and adds it if it is new.
    pub(super) fn intern_vertex(&mut self, row: Row, index: usize) -> Result<u32> {
        let (name, new_vertex) = (row.get(index), self.len() as u32);
        if let Some(vertex) = self.find_vertex(name) {
            return Ok(vertex);
        }
        if let Some(number) = parse_integer_name(name) {
            self.indices_by_integer.insert(number, new_vertex);
            self.names.push(number);
            self.numbers.push(number);
        } else if let Some(problem) = find_name_problem(name) {
            return Err(row.build_field_error(index, format!("{} {problem}", quote_input(name))));
        } else {
            self.indices_by_string.insert(normalize_tuple_spacing(name).into_owned(), new_vertex);
            self.names.push(name);
        }
        check_vertex_count(self.len() as u64).map(|_| new_vertex)
    }

    /// Fails if some name in `rows` may not be a vertex, or may be a variant spelling of another.
    pub(super) fn check_names(&self, rows: &Table) -> Result<()> {
        let (mut string_names, mut seen_keys) = (Vec::from_iter(&self.indices_by_string), FxHashSet::default());
        string_names.sort_unstable_by_key(|&(_, vertex)| vertex);
        for (name, _) in string_names {
            // Single letters often differ in case on purpose.
            let ignores_case = name.chars().filter(|ch| ch.is_alphabetic()).count() > 2;
            let normalized_name: String = name.nfkc().collect();
            let key = if ignores_case { normalized_name.trim_end_matches('.').to_lowercase() } else { normalized_name };
            let other_meaning = match name.as_str() {
                _ if is_missing_number(name) || ["?", "-"].contains(&name.as_str()) => "mark a missing value",
                ".." | "..." | "…" => "mark rows that were left out",
                _ if name.contains(" # ") => "end in a comment",
                _ if !seen_keys.insert(key) => "repeat a name in another case or encoding",
                _ if self.indices_by_string.len() <= 2 && self.len() > 4 && is_in_single_text_row(rows, name) => {
                    "belong to a header or a comment"
                }
                _ => continue,
            };
            let row = rows.rows().find(|row| row.iter().any(|field| field == name)).unwrap_or(rows.row(0));
            let error = row.build_error(format!("{} may be a vertex, or may {other_meaning}", quote_input(name)));
            return Err(add_named_vertices_advice(error));
        }
        Ok(())
    }
}

pub(super) fn add_named_vertices_advice(error: Error) -> Error {
    error.with_advice(message!["if every name is a vertex, give ", option("vertices").with_keyword("named")])
}

/// Whether `word` occurs in exactly one row, and that row has no number.
fn is_in_single_text_row(rows: &Table, word: &str) -> bool {
    let mut matching_rows = rows.rows().filter(|row| row.iter().any(|field| field == word));
    matching_rows.next().is_some_and(|row| !row.iter().any(is_number)) && matching_rows.next().is_none()
}

/// Returns the reason why `name` is not a valid vertex name, if any.
fn find_name_problem(name: &str) -> Option<&'static str> {
    if name.contains('\u{fffd}') {
        Some("is not UTF-8, so it could be confused with another name; save the file as UTF-8")
    } else if name.trim_matches(is_space).is_empty() || is_missing_value(name) {
        Some("marks a missing value; name the vertex or delete the line")
    } else if name.starts_with('#') {
        Some("cannot be a name, since a line that starts with it is a comment; rename the vertex")
    } else {
        None
    }
}
