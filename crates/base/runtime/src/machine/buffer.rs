//! Aligned arrays of words. A large array is memory-mapped, so only touched pages are committed, and it uses huge pages
//! where they are available.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::memory::query_address_limit;
use crate::error::{message, option};
use crate::units::format_bytes;
use crate::{Error, Result};

const CACHE_LINE_BYTES: usize = 64;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Above this size, zeroing one huge page is faster than faulting in small pages.
const MAX_HEAP_BYTES: usize = 256 << 10;

enum Storage {
    /// From the allocator, which reuses freed memory without page faults.
    Heap(Vec<u8>),
    Mapped(MmapMut),
}

/// A reusable array. Its contents after [`Self::resize`] are arbitrary.
pub struct Buffer<W> {
    storage: Storage,
    /// The byte offset of the array in `storage`.
    byte_offset: usize,
    len: usize,
    /// The largest `len` since the allocation, which determines how many pages are committed.
    peak_len: usize,
    word_type: PhantomData<W>,
}

impl Storage {
    /// Allocates at least `bytes`, and also returns the first aligned offset. Spare capacity lets a growing array keep
    /// the pages that it has already faulted in.
    fn with_capacity(bytes: usize, use_small_pages: bool) -> Result<(Self, usize)> {
        let with_aligned_offset = |storage: Self, alignment: usize| {
            let byte_offset = storage.as_bytes().as_ptr().addr().wrapping_neg() % alignment;
            Ok((storage, byte_offset))
        };
        if bytes <= MAX_HEAP_BYTES {
            return with_aligned_offset(Self::Heap(vec![0; bytes + bytes / 2 + CACHE_LINE_BYTES]), CACHE_LINE_BYTES);
        }
        let allocation_error = || {
            Error::too_large(format!("failed to allocate {} of memory", format_bytes(bytes as f64)))
                .with_advice(message!["lower ", option("memory")])
        };
        // WebAssembly cannot map memory. Spare capacity is committed there, so it is kept small.
        if cfg!(target_family = "wasm") {
            let zeros = bytemuck::allocation::try_zeroed_vec(bytes.saturating_add(bytes / 8));
            return with_aligned_offset(Self::Heap(zeros.map_err(|()| allocation_error())?), CACHE_LINE_BYTES);
        }
        let min_bytes = bytes.saturating_add(HUGE_PAGE_BYTES);
        let reserved_bytes = if query_address_limit().is_some() {
            // Under an address space limit, one array's spare capacity would be unavailable to the next.
            min_bytes
        } else if cfg!(windows) {
            // Windows charges a whole mapping to the system's commit limit, even the pages that are never touched.
            min_bytes.saturating_add(bytes / 8)
        } else {
            min_bytes.saturating_mul(4).max(32 * HUGE_PAGE_BYTES)
        };
        let pages = MmapMut::map_anon(reserved_bytes).or_else(|_| MmapMut::map_anon(min_bytes));
        let pages = pages.map_err(|_| allocation_error())?;
        // The advice is only a hint, so a failure is ignored.
        #[cfg(target_os = "linux")]
        pages.advise(if use_small_pages { memmap2::Advice::NoHugePage } else { memmap2::Advice::HugePage }).ok();
        #[cfg(not(target_os = "linux"))]
        let _ = use_small_pages;
        with_aligned_offset(Self::Mapped(pages), HUGE_PAGE_BYTES)
    }

    fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(pages) => pages,
        }
    }

    fn as_bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(pages) => pages,
        }
    }
}

impl<W> Default for Buffer<W> {
    fn default() -> Self {
        Self { storage: Storage::Heap(Vec::new()), byte_offset: 0, len: 0, peak_len: 0, word_type: PhantomData }
    }
}

impl<W: Pod> Buffer<W> {
    pub fn resize(&mut self, len: usize) -> Result<()> {
        self.resize_with_page_hint(len, false)
    }

    /// If `use_small_pages` is set, a new allocation avoids huge pages. Small pages are slower but waste no memory.
    pub fn resize_with_page_hint(&mut self, len: usize, use_small_pages: bool) -> Result<()> {
        if !self.has_capacity(len) {
            *self = Self::default();
            (self.storage, self.byte_offset) =
                Storage::with_capacity(len.saturating_mul(size_of::<W>()), use_small_pages)?;
        }
        (self.len, self.peak_len) = (len, self.peak_len.max(len));
        Ok(())
    }

    /// Extends the array to `len` words, preserving its contents.
    pub fn grow(&mut self, len: usize) -> Result<()> {
        if self.has_capacity(len) {
            return self.resize(len);
        }
        let old_buffer = std::mem::take(self);
        (self.storage, self.byte_offset) =
            Storage::with_capacity(len.saturating_add(len / 2).saturating_mul(size_of::<W>()), false)?;
        self.resize(len)?;
        self[..old_buffer.len].copy_from_slice(&old_buffer);
        Ok(())
    }

    fn has_capacity(&self, len: usize) -> bool {
        (self.storage.as_bytes().len() - self.byte_offset) / size_of::<W>() >= len
    }

    /// Resizes the array to `len` words and fills it with zeros.
    pub fn resize_zeroed(&mut self, len: usize) -> Result<()> {
        self.resize(len)?;
        self.fill(W::zeroed());
        Ok(())
    }

    /// Estimates the memory used by an array of `bytes` bytes, including whole huge pages (if large) or spare capacity
    /// (if small).
    pub fn estimate_resident_bytes(bytes: f64) -> f64 {
        const OVERHEAD_BYTES: f64 = 200.0;
        OVERHEAD_BYTES + if bytes > MAX_HEAP_BYTES as f64 { bytes + HUGE_PAGE_BYTES as f64 } else { 1.5 * bytes }
    }

    /// The memory that the array would occupy after a resize to `len`.
    pub fn bytes_after_resize(&self, len: usize) -> f64 {
        self.peak_len.max(len) as f64 * size_of::<W>() as f64
    }
}

// Only an array that was never resized, and so is empty, can be misaligned.
impl<W: Pod> Deref for Buffer<W> {
    type Target = [W];

    fn deref(&self) -> &[W] {
        bytemuck::try_cast_slice(&self.storage.as_bytes()[self.byte_offset..][..self.len * size_of::<W>()])
            .unwrap_or_default()
    }
}

impl<W: Pod> DerefMut for Buffer<W> {
    fn deref_mut(&mut self) -> &mut [W] {
        bytemuck::try_cast_slice_mut(&mut self.storage.as_bytes_mut()[self.byte_offset..][..self.len * size_of::<W>()])
            .unwrap_or_default()
    }
}
