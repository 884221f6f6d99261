//! Detects the available memory, within the limits of any container and of `ulimit`.

#[cfg(target_os = "linux")]
mod linux;

const FALLBACK_MEMORY_BYTES: u64 = 4 << 30;

/// glibc reserves 64 MiB of address space for each thread's heap, and its stack takes another 2 MiB.
const THREAD_ADDRESS_BYTES: u64 = 66 << 20;

/// The address space limit divided by this is reserved for threads and for the spare capacity of arrays.
const ADDRESS_RESERVE_DIVISOR: u64 = 4;

#[cfg(target_os = "linux")]
pub(crate) fn query_free_memory() -> u64 {
    let system = linux::System::from_host();
    let free_address_bytes =
        system.read_free_address_space().map(|free_bytes| free_bytes - free_bytes / ADDRESS_RESERVE_DIVISOR);
    free_address_bytes
        .into_iter()
        .chain(system.read_cgroup_free_memory())
        .fold(system.read_available_memory().unwrap_or(FALLBACK_MEMORY_BYTES), u64::min)
}

/// Browsers do not report free memory. This value allows for fragmentation of the 4 GiB address space.
#[cfg(target_family = "wasm")]
pub(crate) fn query_free_memory() -> u64 {
    FALLBACK_MEMORY_BYTES / 4
}

/// On macOS, `available_memory` is the active, inactive and free pages, so it includes the file cache.
#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
pub(crate) fn query_free_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return FALLBACK_MEMORY_BYTES };
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(FALLBACK_MEMORY_BYTES)
}

/// Returns freed heap memory to the operating system. glibc would retain it for small arrays while large ones are
/// mapped separately, which can double the peak memory of a count after a long compilation.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: `malloc_trim` has no preconditions, is thread-safe, and touches only free memory.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Returns the limit set by `ulimit -v` or `-d`, which counts reserved memory even if it is never touched.
pub(super) fn query_address_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return linux::System::from_host().read_address_limit();
    #[cfg(not(target_os = "linux"))]
    None
}

/// Returns `requested_count`, reduced to the number of threads that fit in a limited address space.
pub(crate) fn clamp_thread_count(requested_count: usize) -> usize {
    let max_count = query_address_limit()
        .map_or(u64::MAX, |limit_bytes| limit_bytes / ADDRESS_RESERVE_DIVISOR / THREAD_ADDRESS_BYTES);
    (requested_count as u64).min(max_count).max(1) as usize
}
