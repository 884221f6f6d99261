//! An array that several threads write concurrently, each to its own interleaved ranges.
//!
//! The backward sweep scatters short address ranges across a whole layer, which cannot be expressed by splitting a
//! slice. This file and its one caller contain all unsafe memory access.

use std::marker::PhantomData;

use bytemuck::Pod;

pub struct SharedWords<'a, W> {
    start: *mut W,
    len: usize,
    borrow: PhantomData<&'a mut [W]>,
}

#[allow(unsafe_code)]
// SAFETY: words are accessed only through `slice_mut` and `store_streaming`, whose callers guarantee that each word is
// used by one thread.
unsafe impl<W: Send> Sync for SharedWords<'_, W> {}

impl<'a, W: Pod> SharedWords<'a, W> {
    pub fn new(words: &'a mut [W]) -> Self {
        Self { start: words.as_mut_ptr(), len: words.len(), borrow: PhantomData }
    }

    /// Returns the address of the word at `offset`, for prefetching.
    #[inline(always)]
    pub fn as_ptr_at(&self, offset: usize) -> *const W {
        self.start.wrapping_add(offset)
    }

    /// Returns the `len` words starting at `offset`. Panics if they are out of bounds.
    ///
    /// # Safety
    ///
    /// No other slice that overlaps this one may be alive at the same time, on any thread.
    #[allow(unsafe_code, clippy::mut_from_ref)]
    #[inline(always)]
    pub unsafe fn slice_mut(&self, offset: usize, len: usize) -> &mut [W] {
        assert!(len <= self.len && offset <= self.len - len);
        // SAFETY: the range lies in the slice that `new` borrowed, and the caller rules out aliasing.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(offset), len) }
    }

    /// Copies whole cache lines to `offset`, which must be cache-line aligned, with non-temporal stores. These skip
    /// reading the target from memory, which halves the time unless the target is cached.
    ///
    /// # Safety
    ///
    /// As for [`Self::slice_mut`]. Nothing else may access these words until this thread has called [`end_streaming`].
    #[allow(unsafe_code)]
    #[inline(always)]
    pub unsafe fn store_streaming(&self, offset: usize, words: &[W]) {
        // SAFETY: the caller rules out aliasing.
        let target = unsafe { self.slice_mut(offset, words.len()) };
        #[cfg(not(target_arch = "x86_64"))]
        target.copy_from_slice(words);
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{__m128i, _mm_stream_si128};
            let lines: &mut [[__m128i; 4]] = bytemuck::cast_slice_mut(target);
            for (line, &bytes) in lines.iter_mut().zip(bytemuck::cast_slice::<W, [[u8; 16]; 4]>(words)) {
                for (quarter, bytes) in line.iter_mut().zip(bytes) {
                    // SAFETY: every x86-64 processor has SSE2, a reference is aligned, and the caller calls
                    // `end_streaming`.
                    unsafe { _mm_stream_si128(quarter, bytemuck::cast(bytes)) };
                }
            }
        }
    }
}

/// A store fence: waits for this thread's [non-temporal stores](SharedWords::store_streaming).
#[inline(always)]
pub fn end_streaming() {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 has SSE.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}
