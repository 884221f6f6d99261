//! A jagged array: many short lists stored in one contiguous array (compressed sparse row layout).

use std::ops::{Index, Range};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JaggedArray<T = u32> {
    /// The start of each list in `items`, followed by the length of `items`.
    offsets: Vec<usize>,
    items: Vec<T>,
}

impl<T> JaggedArray<T> {
    pub fn new() -> Self {
        Self { offsets: vec![0], items: Vec::new() }
    }

    pub fn push(&mut self, list_items: impl IntoIterator<Item = T>) {
        self.items.extend(list_items);
        self.offsets.push(self.items.len());
    }

    /// Retains only the items for which `predicate(list_index, item)` is true.
    pub fn retain(&mut self, mut predicate: impl FnMut(usize, &T) -> bool) {
        let (mut start, mut retained_count) = (0, 0);
        for list_index in 0..self.len() {
            for item_index in start..self.offsets[list_index + 1] {
                if predicate(list_index, &self.items[item_index]) {
                    self.items.swap(retained_count, item_index);
                    retained_count += 1;
                }
            }
            start = std::mem::replace(&mut self.offsets[list_index + 1], retained_count);
        }
        self.items.truncate(retained_count);
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len()).map(|list_index| &self[list_index])
    }

    /// The items of all lists, concatenated.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// The index range of list `list_index` within [`Self::items`].
    #[inline]
    pub fn item_range(&self, list_index: usize) -> Range<usize> {
        self.offsets[list_index]..self.offsets[list_index + 1]
    }
}

impl JaggedArray {
    /// Builds `list_count` lists from `(list_index, item)` pairs by a stable counting sort.
    pub fn from_pairs(list_count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut offsets = vec![0; list_count + 1];
        pairs.clone().for_each(|(list_index, _)| offsets[list_index as usize + 1] += 1);
        // Each list's end offset is initialised to its start offset, and advances as the list fills.
        let mut item_count = 0;
        for end_offset in &mut offsets[1..] {
            item_count += std::mem::replace(end_offset, item_count);
        }
        let mut items = vec![0; item_count];
        pairs.for_each(|(list_index, item)| {
            let end_offset = &mut offsets[list_index as usize + 1];
            items[*end_offset] = item;
            *end_offset += 1;
        });
        Self { offsets, items }
    }

    /// Returns the inverted index: for each item below `item_count`, the indices of the lists that contain it.
    pub fn to_inverted_index(&self, item_count: usize) -> Self {
        let pairs = self
            .iter()
            .zip(0..)
            .flat_map(|(list_items, list_index)| list_items.iter().map(move |&item| (item, list_index)));
        Self::from_pairs(item_count, pairs)
    }
}

impl<T> Default for JaggedArray<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<usize> for JaggedArray<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list_index: usize) -> &[T] {
        &self.items[self.item_range(list_index)]
    }
}

impl<T, List: IntoIterator<Item = T>> FromIterator<List> for JaggedArray<T> {
    fn from_iter<I: IntoIterator<Item = List>>(source: I) -> Self {
        let mut lists = Self::new();
        source.into_iter().for_each(|list_items| lists.push(list_items));
        lists
    }
}
