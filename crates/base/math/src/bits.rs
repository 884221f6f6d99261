//! Iterators over the indices of set bits, in ascending order.

use std::borrow::Borrow;

#[inline]
pub fn iter_word_bits(word: u64) -> impl Iterator<Item = u32> {
    let masked_words =
        std::iter::successors(Some(word), |remaining_bits| Some(remaining_bits & remaining_bits.wrapping_sub(1)));
    masked_words.take_while(|&remaining_bits| remaining_bits != 0).map(u64::trailing_zeros)
}

#[inline]
pub fn iter_set_bits(words: impl IntoIterator<Item: Borrow<u64>>) -> impl Iterator<Item = usize> {
    let words = words.into_iter().enumerate();
    words.flat_map(|(index, word)| iter_word_bits(*word.borrow()).map(move |bit| 64 * index + bit as usize))
}
