//! The handling of SIGINT and SIGXFSZ.

use std::process;

use crate::exit::ExitStatus;

/// Terminates by SIGINT where it can. A shell takes an exit code, even 130, to mean that the command handled Ctrl-C,
/// and continues its loop or script.
pub(crate) fn exit_as_interrupted() -> ! {
    // The default action does not apply to PID 1, as in a container, where this call would abort.
    #[cfg(unix)]
    if process::id() != 1 {
        signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT).ok();
    }
    process::exit(ExitStatus::Interrupted as i32)
}

/// With SIGXFSZ caught, a write past `ulimit -f` fails with EFBIG, so it is reported and its temporary file is removed.
#[cfg(unix)]
pub(crate) fn catch_file_size_signal() {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    // Nothing reads the flag. If registration fails, the default action remains.
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false))).ok();
}
