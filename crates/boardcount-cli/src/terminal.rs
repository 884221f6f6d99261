//! Standard error: diagnostics, the progress bar, and Ctrl-C.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::signals;

/// Progress is accumulated in integer ticks, and a finished job contributes this many.
const TICKS_PER_JOB: u64 = 1_000_000;

/// The bar is global, because all output to the terminal must suspend it.
static PROGRESS_BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn lock_bar() -> MutexGuard<'static, Option<ProgressBar>> {
    PROGRESS_BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

fn clear_bar() {
    lock_bar().take().inspect(ProgressBar::finish_and_clear);
}

/// Hides the bar while `print` runs.
pub(crate) fn with_bar_suspended<T>(print: impl FnOnce() -> T) -> T {
    let active_bar = lock_bar().clone();
    match active_bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Prints `kind: message`. Control characters are replaced, because messages quote file names and contents.
pub(crate) fn print_diagnostic(kind: &str, message: &str) {
    let sanitised_message = message.replace(|character: char| character.is_control() && character != '\n', "?");
    // A write error on standard error cannot be reported.
    with_bar_suspended(|| writeln!(io::stderr(), "{kind}: {sanitised_message}")).ok();
}

/// Prints each distinct `message` once. The terms of a sequence would otherwise repeat it.
pub(crate) fn print_diagnostic_once(kind: &str, message: &str) {
    static PRINTED_MESSAGES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if PRINTED_MESSAGES.lock().is_ok_and(|mut printed_messages| printed_messages.insert(message.into())) {
        print_diagnostic(kind, message);
    }
}

/// The handler exits immediately: answers are flushed as they are printed, so no output is lost.
pub(crate) fn install_interrupt_handler() {
    let handle_interrupt = || {
        clear_bar();
        print_diagnostic("error", "interrupted");
        signals::exit_as_interrupted();
    };
    // This fails if SIGINT is ignored, as in a script's background job, which Ctrl-C must not terminate.
    ctrlc::try_set_handler(handle_interrupt).ok();
}

/// The total progress of the jobs. On a terminal, a bar shows it after the first second.
#[derive(Clone)]
pub(crate) struct Progress(Arc<ProgressState>);

struct ProgressState {
    /// The sum over all jobs.
    completed_ticks: AtomicU64,
    /// `None` once the jobs have finished.
    start_time: Mutex<Option<Instant>>,
}

impl Progress {
    pub(crate) fn new(job_count: u64, is_quiet: bool) -> Self {
        let progress = Self(Arc::new(ProgressState {
            completed_ticks: AtomicU64::new(0),
            start_time: Mutex::new(Some(Instant::now())),
        }));
        if !is_quiet && io::stderr().is_terminal() {
            let thread_progress = progress.clone();
            let refresh_until_finished = move || {
                while thread_progress.refresh_bar(job_count) {
                    std::thread::sleep(Duration::from_millis(200));
                }
            };
            std::thread::Builder::new().spawn(refresh_until_finished).ok();
        }
        progress
    }

    fn lock_start_time(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.start_time.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether the jobs are still running.
    fn refresh_bar(&self, job_count: u64) -> bool {
        let start_time = self.lock_start_time();
        if let Some(elapsed) =
            start_time.map(|start_time| start_time.elapsed()).filter(|elapsed| elapsed.as_secs() >= 1)
        {
            draw_bar(
                (self.0.completed_ticks.load(Ordering::Relaxed) as f64 / TICKS_PER_JOB as f64 / job_count as f64)
                    .min(0.999),
                elapsed,
            );
        }
        start_time.is_some()
    }

    pub(crate) fn restart_bar(&self) {
        *self.lock_start_time() = Some(Instant::now());
        self.0.completed_ticks.store(0, Ordering::Relaxed);
        clear_bar();
    }

    /// Advances one job to `fraction`. `reported_ticks` holds that job's previous progress.
    pub(crate) fn advance_job(&self, reported_ticks: &AtomicU64, fraction: f64) {
        let ticks = (fraction * TICKS_PER_JOB as f64) as u64;
        if ticks > reported_ticks.load(Ordering::Relaxed) {
            self.0
                .completed_ticks
                .fetch_add(ticks.saturating_sub(reported_ticks.fetch_max(ticks, Ordering::Relaxed)), Ordering::Relaxed);
        }
    }

    pub(crate) fn finish_bar(&self) {
        *self.lock_start_time() = None;
        clear_bar();
    }
}

fn draw_bar(fraction: f64, elapsed: Duration) {
    let build_style =
        || ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg:24}").unwrap_or(ProgressStyle::default_bar());
    let bar = lock_bar().get_or_insert_with(|| ProgressBar::new(TICKS_PER_JOB).with_style(build_style())).clone();
    let remaining_time = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - fraction) / fraction);
    bar.set_message(
        remaining_time
            .map_or("planning".into(), |remaining_time| format!("{} left", indicatif::HumanDuration(remaining_time))),
    );
    bar.set_position((fraction * TICKS_PER_JOB as f64) as u64);
}
