//! Stable sorts for lists that are short or off the hot path. The standard sorts are monomorphised for each item type
//! and comparator, which is slow to compile, so these share one sort of indices.

use std::cmp::Ordering;

pub fn sort_short_list<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (a, b) in list_sorting_swaps(items.len(), &|a, b| compare(&items[a], &items[b])) {
        items.swap(a, b);
    }
}

pub fn sort_short_list_by_key<T, K: Ord>(items: &mut [T], get_key: impl Fn(&T) -> K) {
    sort_short_list(items, |a, b| get_key(a).cmp(&get_key(b)));
}

/// Returns the index pairs to swap, in order, to sort `len` items. `compare` takes the indices of two items.
fn list_sorting_swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut source_indices: Vec<usize> = (0..len).collect();
    source_indices.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    // Each cycle of the permutation is rotated from its lowest index, and its indices become fixed points.
    for start in 0..len {
        let mut index = start;
        while source_indices[index] != start {
            swaps.push((index, source_indices[index]));
            index = std::mem::replace(&mut source_indices[index], index);
        }
        source_indices[index] = index;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(boardcount_testkit::build_proptest_config(200))]

        #[test]
        fn sort_matches_standard_stable_sort(mut items: Vec<(bool, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|&(flag, value)| (flag, value / 16));
            super::sort_short_list_by_key(&mut items, |&(flag, value)| (flag, value / 16));
            prop_assert_eq!(items, expected);
        }
    }
}
