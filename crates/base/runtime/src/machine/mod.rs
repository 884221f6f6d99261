//! Machine-dependent code: SIMD primitives, page allocation, free memory detection and the constants of the cost model.
//!
//! A SIMD kernel is written once against `fearless_simd`, a cache line at a time, and `dispatch!` selects SSE, AVX2,
//! AVX-512 or NEON at run time. WebAssembly's SIMD is selected at compile time. Every function that a kernel calls must
//! be `#[inline(always)]` or `#[simd]`, or it is compiled without those instructions, as `std::array::from_fn` often
//! is.

mod buffer;
pub mod costs;
mod lanes;
mod memory;
mod pool;
mod shared;

pub use buffer::Buffer;
pub use lanes::{
    CacheLine, LaneMatrix, Word, as_lines, as_lines_mut, for_each_column, load_line, mask_first_lanes, prefetch,
    store_line, to_array,
};
pub use memory::release_freed_memory;
pub(crate) use memory::{clamp_thread_count, query_free_memory};
pub use pool::Pool;
pub use shared::{SharedWords, end_streaming};
