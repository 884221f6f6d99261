//! The names of a graph's vertices or of a set of points.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use boardcount_math::decimal::Decimal;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug)]
pub enum Names {
    /// Consecutive numbers, starting at this one.
    Numbered(usize),
    Listed(Arc<NameList>),
}

/// Distinct names, concatenated in one string.
#[derive(Debug, Default)]
pub struct NameList {
    text: String,
    /// The byte offset in `text` of the end of each name.
    end_offsets: Vec<usize>,
    /// The hash and the index of each name, sorted. Built on the first lookup.
    sorted_hashes: OnceLock<Vec<(u64, usize)>>,
}

impl NameList {
    pub(crate) fn push(&mut self, name: impl Display) {
        write!(self.text, "{name}").expect("writing to a String cannot fail");
        self.end_offsets.push(self.text.len());
    }

    pub(crate) fn len(&self) -> usize {
        self.end_offsets.len()
    }

    fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |previous_index| self.end_offsets[previous_index]);
        &self.text[start..self.end_offsets[index]]
    }

    fn find_index(&self, name: &str) -> Option<usize> {
        let compute_hash = |name: &str| FxBuildHasher.hash_one(normalize_tuple_spacing(name));
        let sorted_hashes = self.sorted_hashes.get_or_init(|| {
            let mut sorted_hashes: Vec<_> =
                (0..self.len()).map(|index| (compute_hash(self.get(index)), index)).collect();
            sorted_hashes.sort_unstable();
            sorted_hashes
        });
        let target_hash = compute_hash(name);
        let candidates = sorted_hashes[sorted_hashes.partition_point(|entry| entry.0 < target_hash)..]
            .iter()
            .take_while(|entry| entry.0 == target_hash);
        let matching_indices = candidates
            .map(|&(_, index)| index)
            .filter(|&index| normalize_tuple_spacing(self.get(index)) == normalize_tuple_spacing(name));
        matching_indices.min_by_key(|&index| self.get(index) != name)
    }
}

impl From<NameList> for Names {
    fn from(list: NameList) -> Self {
        Self::Listed(Arc::new(list))
    }
}

impl<T: Display> FromIterator<T> for Names {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut list = NameList::default();
        names.into_iter().for_each(|name| list.push(name));
        list.into()
    }
}

impl Names {
    pub fn get(&self, index: usize) -> Cow<'_, str> {
        match self {
            Self::Numbered(first_number) => (first_number + index).to_string().into(),
            Self::Listed(list) => list.get(index).into(),
        }
    }

    /// Returns the index of `name`, accepting any notation that a file could use for it. For `Numbered`, the index is
    /// not checked against the number of vertices.
    pub(crate) fn find_index(&self, name: &str) -> Option<usize> {
        let trimmed_name = name.trim();
        let number = Decimal::parse(trimmed_name)
            .filter(|_| !is_numeric_identifier(trimmed_name))
            .and_then(|number| number.to_i64());
        match self {
            Self::Numbered(first_number) => usize::try_from(number?).ok()?.checked_sub(*first_number),
            Self::Listed(list) => {
                let canonical_name = number.map_or_else(|| format!("({trimmed_name})"), |number| number.to_string());
                [name, trimmed_name, &canonical_name].into_iter().find_map(|variant| list.find_index(variant))
            }
        }
    }

    /// Returns a name that differs from `name` only in case.
    pub(crate) fn find_ignoring_case(&self, name: &str) -> Option<&str> {
        let (Self::Listed(list), lowercase_name) = (self, name.to_lowercase()) else { return None };
        (0..list.len()).map(|index| list.get(index)).find(|candidate| candidate.to_lowercase() == lowercase_name)
    }
}

/// Whether `name` is an identifier although it parses as a number: `03` in a graph of bit strings, or the product code
/// `12E3`. Programs that write scientific notation give the exponent a sign.
pub(crate) fn is_numeric_identifier(name: &str) -> bool {
    let has_unsigned_exponent =
        name.split_once(['e', 'E']).is_some_and(|(_, exponent)| !exponent.starts_with(['+', '-']));
    matches!(name.as_bytes(), [b'0', b'0'..=b'9', ..]) || (has_unsigned_exponent && !name.contains('.'))
}

/// Removes the spaces around the commas of a tuple, so that `(0,1)` and `(0, 1)` are the same name.
pub(crate) fn normalize_tuple_spacing(name: &str) -> Cow<'_, str> {
    if name.starts_with(['(', '[']) {
        name.split(',').map(str::trim).collect::<Vec<_>>().join(",").into()
    } else {
        name.into()
    }
}
