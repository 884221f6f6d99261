//! Runs the library on a worker thread. The calling thread waits without the GIL, and polls to check for Ctrl-C,
//! forward warnings and report progress.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use boardcount::{ErrorKind, Observer, Run};
use boardcount_query::{self as query, Options};
use pyo3::prelude::*;

use crate::failure::{CallResult, Failure, format_python_argument};
use crate::options::extract_options;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The memory for a small number or a square, stored once in Rust and once as a Python object.
pub(crate) const BYTES_PER_ITEM: f64 = 80.0;

#[derive(Default)]
struct CallObserver {
    /// The progress as `f64` bits. For non-negative values, the bits are ordered like the floats.
    fraction_bits: AtomicU64,
    warnings: Mutex<Vec<String>>,
    is_cancelled: AtomicBool,
}

impl Observer for CallObserver {
    fn progressed(&self, fraction: f64) {
        // A call can continue after its plan has finished, so only its completion reports 1.
        self.fraction_bits.fetch_max(fraction.min(0.99).to_bits(), Ordering::Relaxed);
    }

    fn warned(&self, warning: &str) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if !warnings.iter().any(|existing_warning| existing_warning == warning) {
            warnings.push(warning.into());
        }
    }

    fn cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// The Rust counterpart of `_plain.Resources`.
#[derive(FromPyObject)]
pub(crate) struct Resources {
    #[pyo3(from_py_with = extract_options)]
    options: Options,
    progress: Option<Py<PyAny>>,
    warn: Py<PyAny>,
}

/// One call from Python: its run, and the callbacks that observe it.
pub(crate) struct Call {
    run: Run,
    observer: Arc<CallObserver>,
    resources: Resources,
}

impl Call {
    pub(crate) fn new(resources: Resources) -> CallResult<Self> {
        let observer = Arc::new(CallObserver::default());
        Ok(Self {
            run: query::build_run(resources.options.clone(), format_python_argument)?.with_observer(observer.clone()),
            observer,
            resources,
        })
    }

    pub(crate) fn add_warning(&self, warning: &str) {
        self.observer.warned(warning);
    }

    /// Fails if `bytes` of Python objects exceed the memory limit. The library's plans do not include them.
    pub(crate) fn check_memory(&self, bytes: f64) -> CallResult<()> {
        const MIN_CHECKED_BYTES: f64 = 1e6;
        if bytes < MIN_CHECKED_BYTES || bytes <= self.run.memory() as f64 {
            return Ok(());
        }
        let [required_mib, allowed_mib] = [bytes, self.run.memory() as f64].map(|bytes| bytes / f64::from(1 << 20));
        Err(Failure {
            kind: ErrorKind::TooLarge,
            message: format!(
                "the result needs about {required_mib:.0} MiB of memory, and {allowed_mib:.0} MiB is allowed"
            ),
        })
    }

    /// Runs `task` on a worker thread. If a signal handler or a callback raises, `task` is cancelled and the exception
    /// propagates.
    pub(crate) fn run_task<T: Send>(&self, py: Python, task: impl FnOnce(&Run) -> CallResult<T> + Send) -> PyResult<T> {
        let (calling_thread, is_done) = (thread::current(), AtomicBool::new(false));
        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, || {
                let result = task(&self.run);
                query::release_threads(&self.run);
                is_done.store(true, Ordering::Release);
                calling_thread.unpark();
                result
            })?;
            let mut poll_result = Ok(());
            while poll_result.is_ok() && !is_done.load(Ordering::Acquire) && !worker.is_finished() {
                py.detach(|| thread::park_timeout(POLL_INTERVAL));
                poll_result = py.check_signals().and_then(|()| self.invoke_callbacks(py));
            }
            self.observer.is_cancelled.fetch_or(poll_result.is_err(), Ordering::Relaxed);
            let result = py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            poll_result?;
            result.iter().for_each(|_| self.observer.fraction_bits.store(1f64.to_bits(), Ordering::Relaxed));
            self.invoke_callbacks(py)?;
            Ok(result?)
        })
    }

    fn invoke_callbacks(&self, py: Python) -> PyResult<()> {
        let warnings = std::mem::take(&mut *self.observer.warnings.lock().unwrap_or_else(PoisonError::into_inner));
        warnings.into_iter().try_for_each(|warning| self.resources.warn.call1(py, (warning,)).map(drop))?;
        let fraction = f64::from_bits(self.observer.fraction_bits.load(Ordering::Relaxed));
        self.resources.progress.iter().try_for_each(|progress| progress.call1(py, (fraction,)).map(drop))
    }
}
