//! Cost estimates for a sweep before it is compiled, and the limits at which compilation is aborted.

use boardcount_runtime::error::{message, option};
use boardcount_runtime::machine::costs::BASE_BYTES;
use boardcount_runtime::machine::costs::frontier_sweep::{ROUGH_SECONDS_PER_COMPILED_STATE, ROUGH_SECONDS_PER_WORD};
use boardcount_runtime::units::format_bytes;
use boardcount_runtime::{Cost, Error, Result, Run};
use boardcount_sweep::{CompileLimits, MAX_CACHED_STATES, Schedule, SweepPurpose};

use super::setup::Sweep;
use crate::count_request::SizeRequest;

/// The state count estimate can be too high by this factor, so a sweep is attempted unless it exceeds a limit by more.
const ESTIMATE_TOLERANCE: f64 = 1.5;

/// Averaged over both halves of a sweep, a state's count has one additional limb per this many bits of the result.
const RESULT_BITS_PER_LIMB: f64 = 200.0;

/// The memory of a pruned count per *visit* (one state at one step): half a byte per state after each block of about 25
/// steps.
const PRUNING_BYTES_PER_VISIT: f64 = 0.02;

/// An upper bound on the bytes per state and step. If that much fits, the system's free memory need not be queried.
const MAX_BYTES_PER_VISIT: f64 = 1e3;
const MIN_MEMORY_BYTES: f64 = 8e6;

/// The fraction of the available memory that the tables may take. A smaller fraction applies to a very large memory.
const TABLE_MEMORY_FRACTION: f64 = 0.7;
const LARGE_TABLE_BYTES: f64 = 8e9;
const LARGE_TABLE_MEMORY_FRACTION: f64 = 1.0 / 16.0;

/// The table bytes allowed per second that another solver would take. For queens and similar pieces, with more than two
/// lines through a square, a long attempt is rarely worthwhile.
const TABLE_BYTES_PER_SECOND: f64 = 1e8;
const TABLE_BYTES_PER_SECOND_FOR_QUEENS: f64 = 1e7;

/// A block's active states are the values of the flags that it uses, and its passive states those of the other flags.
/// The compilation time grows with the former, and the table size with the latter. They balance when the active state
/// count is about this multiple of the square root of the total state count.
const ACTIVE_STATE_FACTOR: f64 = 6.0;
const MIN_ACTIVE_STATES: f64 = 64.0;
const MAX_PASSIVE_STATES: f64 = 1e5;

/// The maximum number of polynomials that fit in the CPU cache.
const MAX_CACHED_POLYNOMIALS: f64 = 4000.0;

/// Divides the active states of a verification count, so that its blocks differ from those of the first count.
const VERIFICATION_BLOCK_DIVISOR: f64 = 3.0;

/// Divides the active states along an annealed order, in which no block repeats, so that compilation matters more.
const ANNEALED_BLOCK_DIVISOR: f64 = 5.0;

/// No table of an annealed order repeats either, so the tables must be smaller.
const MAX_ANNEALED_PASSIVE_STATES: f64 = 5e3;

/// An occupancy map with dense SIMD counts takes about this many times as long as a count.
const OCCUPANCY_SLOWDOWN: f64 = 30.0;

/// Divides the active states for maps and samples, which traverse a block once per square or placement and so are
/// faster with shorter blocks.
const RECORDING_BLOCK_DIVISOR: f64 = 6.0;
const MIN_RECORDING_ACTIVE_STATES: f64 = 32.0;

impl Sweep {
    /// Estimates the cost without compiling the sweep.
    pub(crate) fn estimate_base_cost(&self, run: &Run) -> Cost {
        let (profile, visit_count) = (&self.layout.profile, self.estimate_visit_count());
        let running_seconds = run.estimate_parallel_seconds(self.estimate_running_seconds(), f64::MAX);
        let has_coupled_flags = self.layout.has_coupled_flags(&self.graph, &self.refinements.covering_constraints);
        let compilation_seconds = if has_coupled_flags { ROUGH_SECONDS_PER_COMPILED_STATE * visit_count } else { 0.0 };
        Cost {
            seconds: running_seconds + compilation_seconds,
            bytes: profile.max_state_count() * self.min_bytes_per_state(),
        }
    }

    /// The single-core time, excluding compilation.
    fn estimate_running_seconds(&self) -> f64 {
        let limb_count = if self.request.modulus.is_some() {
            1.0
        } else {
            1.0 + self.result_estimate.count_bits / RESULT_BITS_PER_LIMB
        };
        let word_count = limb_count * self.estimate_term_count(1.0 / 3.0);
        ROUGH_SECONDS_PER_WORD * word_count * self.estimate_visit_count()
    }

    /// Estimates the sum of the state counts over all steps.
    pub(super) fn estimate_visit_count(&self) -> f64 {
        self.layout.profile.mean_state_count() * self.graph.len() as f64
    }

    /// Compiles the schedule for a count. Fails if compilation alone would take `best_seconds`, the estimated time of
    /// the fastest other solver.
    pub(super) fn compile_counting_schedule(&self, best_seconds: f64, run: &Run) -> Result<Schedule> {
        let mut limits = self.compute_limits(best_seconds, run);
        limits.max_states *= self.min_bytes_per_state() / self.min_counting_bytes_per_state();
        if self.layout.order.is_annealed() {
            limits.allows_long_blocks = true;
            let min_active_states = self.layout.profile.max_state_count() / MAX_ANNEALED_PASSIVE_STATES;
            limits.target_active_states = (limits.target_active_states / ANNEALED_BLOCK_DIVISOR).max(min_active_states);
        }
        self.compile_schedule(limits, self.estimate_cost(SweepPurpose::Count, run), run)
    }

    pub(super) fn compile_recording_schedule(&self, best_seconds: f64, run: &Run) -> Result<Schedule> {
        let limits = self.compute_limits(best_seconds, run);
        let recording_active_states =
            (limits.target_active_states / RECORDING_BLOCK_DIVISOR).max(MIN_RECORDING_ACTIVE_STATES);
        self.compile_schedule(
            CompileLimits { target_active_states: recording_active_states, records_branches: true, ..limits },
            self.estimate_base_cost(run),
            run,
        )
    }

    /// The bytes per state of the strategy with the least memory, which holds two layers of 32-bit residues.
    fn min_bytes_per_state(&self) -> f64 {
        let word_count =
            self.estimate_term_count(0.75) + f64::from(matches!(self.request.sizes, SizeRequest::Largest(_)));
        8.0 * word_count
    }

    /// Like [`Self::min_bytes_per_state`], but allows for a pruned count, which holds two layers of powers and a trace
    /// of every layer.
    fn min_counting_bytes_per_state(&self) -> f64 {
        let pruned_bytes =
            8.0 + PRUNING_BYTES_PER_VISIT * self.estimate_visit_count() / self.layout.profile.max_state_count();
        self.min_bytes_per_state().min(if self.can_prune() { pruned_bytes } else { f64::INFINITY })
    }

    /// [`Self::estimate_base_cost`], adjusted for `purpose`: a count may be pruned, and a map is slower.
    pub(super) fn estimate_cost(&self, purpose: SweepPurpose, run: &Run) -> Cost {
        let mut cost = self.estimate_base_cost(run);
        match purpose {
            SweepPurpose::Count => {
                cost.bytes = self.layout.profile.max_state_count() * self.min_counting_bytes_per_state()
            }
            SweepPurpose::CountMarked => {
                cost.seconds +=
                    OCCUPANCY_SLOWDOWN * run.estimate_parallel_seconds(self.estimate_running_seconds(), f64::MAX)
            }
            SweepPurpose::Unrank => {}
        }
        cost
    }

    fn compute_limits(&self, best_seconds: f64, run: &Run) -> CompileLimits {
        let max_bytes = MAX_BYTES_PER_VISIT * self.layout.profile.max_state_count() * self.graph.len() as f64;
        let memory_bytes =
            if run.fits_in_memory(max_bytes) { max_bytes.max(MIN_MEMORY_BYTES) } else { run.memory() as f64 };
        let is_queen_like = self.graph.get_lines(0).len() > 2;
        let bytes_per_second = if is_queen_like { TABLE_BYTES_PER_SECOND_FOR_QUEENS } else { TABLE_BYTES_PER_SECOND };
        // A limit barely above the program's base memory must still allow small tables.
        let available_bytes = (memory_bytes - BASE_BYTES).max(MIN_MEMORY_BYTES).min(memory_bytes);
        let table_bytes = (TABLE_MEMORY_FRACTION * available_bytes)
            .min(LARGE_TABLE_BYTES.max(LARGE_TABLE_MEMORY_FRACTION * memory_bytes));
        CompileLimits {
            max_states: memory_bytes / self.min_bytes_per_state() * ESTIMATE_TOLERANCE,
            max_table_bytes: table_bytes.min(best_seconds * bytes_per_second),
            target_active_states: self.choose_active_state_count()
                / if self.request.is_verification { VERIFICATION_BLOCK_DIVISOR } else { 1.0 },
            records_branches: false,
            allows_long_blocks: false,
        }
    }

    fn choose_active_state_count(&self) -> f64 {
        let state_count = self.layout.profile.max_state_count();
        let (term_count, max_active_states) = match self.request.sizes {
            SizeRequest::UpTo(_) | SizeRequest::Exactly(_) => (self.estimate_term_count(0.5), MAX_CACHED_POLYNOMIALS),
            SizeRequest::Total | SizeRequest::Largest(_) => {
                (1.0, MAX_CACHED_STATES.max(state_count / MAX_PASSIVE_STATES))
            }
        };
        (ACTIVE_STATE_FACTOR * (state_count * term_count).sqrt()).clamp(MIN_ACTIVE_STATES, max_active_states)
    }

    fn compile_schedule(&self, limits: CompileLimits, estimated_cost: Cost, run: &Run) -> Result<Schedule> {
        let optimistic_cost = Cost {
            seconds: estimated_cost.seconds / ESTIMATE_TOLERANCE,
            bytes: estimated_cost.bytes / ESTIMATE_TOLERANCE,
        };
        run.admit_cost(optimistic_cost).or_else(|_| run.admit_cost(estimated_cost))?;
        Schedule::compile(&self.layout.build_steps(&self.graph, &self.refinements), limits, run)?.ok_or_else(|| {
            let (state_count, memory_limit) =
                (self.layout.profile.max_state_count(), format_bytes(run.memory() as f64));
            let message_start =
                format!("a sweep over about {state_count:.0e} states needs more than the {memory_limit} of memory");
            Error::too_large(message![message_start, " that is allowed (", option("memory"), ")"])
        })
    }
}
