//! SIMD primitives. Kernels process one cache line at a time, which each instruction set splits into its own registers.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, SimdBase, SimdInt, SimdIntElement, u32x4, u32x16, u64x2, u64x8};

/// The number of lanes in a cache line of the narrowest word type.
const MAX_LANES: usize = 16;

/// Every instruction set has registers that hold a quarter of a cache line.
const QUARTERS_PER_LINE: usize = 4;

/// The unsigned integer in one lane.
pub trait Word: SimdIntElement + Pod + Ord + Send + Sync + Into<u64> {
    /// The number of words in a cache line.
    const LANES: usize = 64 / size_of::<Self>();
    type CacheLine<S: Simd>: SimdInt<S, Element = Self>;
    /// A quarter of a cache line, as a vector.
    type Quarter<S: Simd>: SimdInt<S, Element = Self>;
    /// A cache line in memory.
    type Array: Pod + AsRef<[Self]> + AsMut<[Self]>;

    /// The low bits of `value`.
    fn truncate(value: u64) -> Self;
}

/// 64 bytes of words.
pub type CacheLine<W, S> = <W as Word>::CacheLine<S>;

/// Storage for a square matrix of words, with one cache line per row.
pub type LaneMatrix<W> = [<W as Word>::Array; MAX_LANES];

impl Word for u32 {
    type CacheLine<S: Simd> = u32x16<S>;
    type Quarter<S: Simd> = u32x4<S>;
    type Array = [Self; 16];

    #[inline(always)]
    fn truncate(value: u64) -> Self {
        value as Self
    }
}

impl Word for u64 {
    type CacheLine<S: Simd> = u64x8<S>;
    type Quarter<S: Simd> = u64x2<S>;
    type Array = [Self; 8];

    #[inline(always)]
    fn truncate(value: u64) -> Self {
        value
    }
}

#[inline(always)]
pub fn load_line<W: Word, S: Simd>(simd: S, words: &[W], offset: usize) -> CacheLine<W, S> {
    CacheLine::<W, S>::from_slice(simd, &words[offset..offset + W::LANES])
}

#[inline(always)]
pub fn store_line<W: Word, S: Simd>(line: CacheLine<W, S>, words: &mut [W], offset: usize) {
    line.store_slice(&mut words[offset..offset + W::LANES]);
}

/// Returns the first `line_count` cache lines of `words`. Slices of equal length let the compiler elide bounds checks.
#[inline(always)]
pub fn as_lines<W: Word>(words: &[W], line_count: usize) -> &[W::Array] {
    &bytemuck::cast_slice(&words[..line_count * W::LANES])[..line_count]
}

#[inline(always)]
pub fn as_lines_mut<W: Word>(words: &mut [W], line_count: usize) -> &mut [W::Array] {
    &mut bytemuck::cast_slice_mut(&mut words[..line_count * W::LANES])[..line_count]
}

#[inline(always)]
pub fn to_array<W: Word, S: Simd>(line: CacheLine<W, S>) -> W::Array {
    let mut array = W::Array::zeroed();
    line.store_slice(array.as_mut());
    array
}

/// Returns a mask with all bits set in the first `lane_count` lanes.
#[inline(always)]
pub fn mask_first_lanes<W: Word, S: Simd>(simd: S, lane_count: usize) -> CacheLine<W, S> {
    CacheLine::<W, S>::from_fn(simd, |lane| W::truncate(if lane < lane_count { u64::MAX } else { 0 }))
}

/// Calls `visit` with the index and the contents of each column of the first `W::LANES` rows of `matrix`.
#[inline(always)]
pub fn for_each_column<W: Word, S: Simd>(simd: S, matrix: &LaneMatrix<W>, mut visit: impl FnMut(usize, W::Array)) {
    if size_of::<S::u8s>() == size_of::<W::Array>() {
        let mut lines = [load_line(simd, matrix[0].as_ref(), 0); MAX_LANES];
        for row in 0..W::LANES {
            lines[row] = load_line(simd, matrix[row].as_ref(), 0);
        }
        let lines = transpose_vectors::<_, S, MAX_LANES>(lines, W::LANES);
        for (column_index, &line) in lines[..W::LANES].iter().enumerate() {
            visit(column_index, to_array::<W, S>(line));
        }
        return;
    }
    // The whole matrix does not fit in narrower registers, and shuffles across register halves are slow.
    let tile_side = W::LANES / QUARTERS_PER_LINE;
    for first_column in (0..W::LANES).step_by(tile_side) {
        let mut columns = [W::Array::zeroed(); MAX_LANES / QUARTERS_PER_LINE];
        for first_row in (0..W::LANES).step_by(tile_side) {
            let mut quarters = [W::Quarter::<S>::splat(simd, W::zeroed()); MAX_LANES / QUARTERS_PER_LINE];
            for row in 0..tile_side {
                quarters[row] =
                    SimdBase::from_slice(simd, &matrix[first_row + row].as_ref()[first_column..][..tile_side]);
            }
            let quarters = transpose_vectors::<_, S, { MAX_LANES / QUARTERS_PER_LINE }>(quarters, tile_side);
            for column in 0..tile_side {
                quarters[column].store_slice(&mut columns[column].as_mut()[first_row..][..tile_side]);
            }
        }
        for (column_index, &column) in (first_column..).zip(&columns[..tile_side]) {
            visit(column_index, column);
        }
    }
}

/// Transposes the first `side` vectors, which have `side` lanes each, by repeated perfect shuffles.
#[inline(always)]
fn transpose_vectors<V: SimdBase<S>, S: Simd, const N: usize>(mut vectors: [V; N], side: usize) -> [V; N] {
    for _ in 0..side.ilog2() {
        let previous = vectors;
        for pair_index in 0..side / 2 {
            (vectors[2 * pair_index], vectors[2 * pair_index + 1]) =
                previous[pair_index].interleave(previous[pair_index + side / 2]);
        }
    }
    vectors
}

/// Prefetches the cache line of `word`. This is only a hint, so the address need not be valid.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<W, S: Simd>(simd: S, word: *const W) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn prefetch_sse2(_sse2: Sse2, byte: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(byte);
            }
        );
        prefetch_sse2(sse2, word.cast());
    }
}
