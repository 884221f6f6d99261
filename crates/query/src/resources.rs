//! The thread and memory limits of a run.

use boardcount_runtime::error::OptionReference;
use boardcount_runtime::{Result, Run};

use super::options::Options;

/// Builds a run from the options `threads` and `memory`. `format_option` formats the options that its warnings
/// reference.
pub fn build_run(mut options: Options, format_option: fn(&OptionReference) -> String) -> Result<Run> {
    let mut run = Run::new();
    run.format_option = format_option;
    if let Some(thread_count) = options.take_number("threads")? {
        run = run.with_threads(thread_count.try_into().unwrap_or(usize::MAX));
    }
    if let Some(bytes) = options.take_byte_size("memory")? {
        run = run.with_memory(bytes);
    }
    options.check_all_taken().map(|()| run)
}

/// Shuts down the run's thread pool until it is needed again. A forked child inherits no threads, so it would otherwise
/// deadlock waiting for them.
pub fn release_threads(run: &Run) {
    run.release_threads();
}
