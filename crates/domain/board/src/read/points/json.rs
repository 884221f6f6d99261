//! Parses points from the JSON of Pulser, Braket and Bloqade. The sites are converted to the rows of a table.

use std::collections::{BTreeMap, BTreeSet};

use boardcount_runtime::{Error, Result};
use serde_json::value::RawValue;

use super::sites::Sites;
use crate::read::syntax::{Line, Table, drop_inactive_rows, iter_non_blank, parse_presence};

type JsonObject<'a> = BTreeMap<String, &'a RawValue>;

/// The key paths to a register: an object that holds the sites (atom positions). Spaces separate the keys, and `*`
/// matches any key, or any item of a list.
const REGISTER_PATHS: [&str; 10] = [
    "setup ahs_register",
    "ahs_register",
    "lattice",
    "setup",
    "",
    // A Braket task's result.
    "additionalMetadata action setup ahs_register",
    // What `bloqade.save` writes for one task, for a batch, for its own emulator and for Braket's.
    "* task_ir lattice",
    "* tasks * * * task_ir lattice",
    "* tasks * * * emulator_ir * register *",
    "* tasks * * * task_ir program setup ahs_register",
];

const SITE_LIST_KEYS: [&str; 3] = ["register", "sites", "coordinates"];

/// Whether the text starts like a JSON object or a list of objects.
pub(crate) fn is_json(lines: &[Line]) -> bool {
    let mut characters =
        iter_non_blank(lines).flat_map(|line| line.text.chars()).filter(|ch| !ch.is_whitespace()).peekable();
    characters.next_if_eq(&'[');
    // A C initialiser also has braces, but no colon.
    characters.next() == Some('{') && !matches!(characters.next(), Some('{' | '(')) && characters.any(|ch| ch == ':')
}

pub(crate) fn read_points(lines: &[Line]) -> Result<Sites> {
    // Skipped lines are replaced by empty ones, so that errors have the right line number.
    let mut text = "\n".repeat(lines[0].number - 1);
    lines.iter().for_each(|line| text.extend([line.text.trim_start_matches('\u{feff}'), "\n"]));
    let root: &RawValue =
        serde_json::from_str(&text).map_err(|error| Error::invalid(format!("invalid JSON: {error}")))?;
    if parse_list(root).is_some() {
        return read_register(&JsonObject::from([("sites".into(), root)]), lines[0]);
    }
    let registers = REGISTER_PATHS
        .into_iter()
        .map(|path| find_registers(root, path))
        .find(|matching_registers| !matching_registers.is_empty());
    let mut site_sets = registers.into_iter().flatten().map(|register| read_register(&register, lines[0]));
    let first_sites = site_sets.next().ok_or_else(|| {
        let expected_keys =
            "Pulser's \"register\" or \"coordinates\", Braket's \"ahs_register\", or Bloqade's \"lattice\"";
        Error::invalid(format!("this JSON holds no points; expected {expected_keys}"))
    })??;
    for (task_number, sites) in (2..).zip(site_sets) {
        if sites?.points != first_sites.points {
            return Err(Error::invalid(format!(
                "tasks 1 and {task_number} have different atoms; save each task to a separate file"
            )));
        }
    }
    Ok(first_sites)
}

fn parse_object(value: &RawValue) -> Option<JsonObject<'_>> {
    serde_json::from_str(value.get()).ok()
}

fn parse_list(value: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(value.get()).ok()
}

/// Returns the objects at `path` that hold sites.
fn find_registers<'a>(root: &'a RawValue, path: &str) -> Vec<JsonObject<'a>> {
    let get_children = |value: &'a RawValue, key: &str| match (parse_object(value), key) {
        (Some(object), "*") => object.into_values().collect(),
        (None, "*") => parse_list(value).unwrap_or_default(),
        (object, _) => object.and_then(|object| object.get(key).copied()).into_iter().collect(),
    };
    let descend = |values: Vec<_>, key| values.into_iter().flat_map(|value| get_children(value, key)).collect();
    let candidates = path.split_whitespace().fold(vec![root], descend).into_iter().filter_map(parse_object);
    candidates.filter(|candidate| SITE_LIST_KEYS.iter().any(|&key| candidate.contains_key(key))).collect()
}

/// A site is an object, `[x, y]` or `[x, y, z]`. Weights and flags such as `filling` may be lists parallel to the
/// sites.
fn read_register(register: &JsonObject, line: Line) -> Result<Sites> {
    let sites = SITE_LIST_KEYS.into_iter().find_map(|key| parse_list(register.get(key)?));
    let parse_site = |site| {
        let coordinates = parse_list(site).filter(|values| values.len() <= 3).unwrap_or_default();
        parse_object(site).unwrap_or_else(|| ["x", "y", "z"].map(String::from).into_iter().zip(coordinates).collect())
    };
    let mut sites: Vec<JsonObject> =
        sites.ok_or_else(|| Error::invalid("the sites must be a JSON list"))?.into_iter().map(parse_site).collect();
    if sites.iter().any(|site| site.contains_key("qid") && !site.contains_key("x")) {
        return Err(Error::invalid("this is a Pulser mappable register, whose atoms have no positions yet")
            .with_advice("build the sequence first, or save its layout"));
    }
    for (key, values) in register.iter().filter(|&(key, _)| key == "weights" || parse_presence(key, "0") != Ok(true)) {
        let values = parse_list(values).filter(|values| values.len() == sites.len());
        let values = values
            .ok_or_else(|| Error::invalid(format!("\"{key}\" needs one value for each of {} sites", sites.len())))?;
        sites.iter_mut().zip(values).for_each(|(site, value)| site.extend([(key.replace("weights", "weight"), value)]));
    }
    let keys: BTreeSet<&str> = sites.iter().flat_map(JsonObject::keys).map(String::as_str).chain(["x", "y"]).collect();
    let (names, mut table) = (Vec::from_iter(keys.into_iter().map(String::from)), Table::default());
    for site in &sites {
        // Braket writes its numbers as strings.
        let get_text = |name| {
            site.get(name).map(|value| serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned()))
        };
        names.iter().for_each(|name| table.push_field(&get_text(name).unwrap_or_default()));
        table.end_row(line);
    }
    drop_inactive_rows(&mut table, &names)?;
    Sites::from_table(&table, &names, &[])
}
