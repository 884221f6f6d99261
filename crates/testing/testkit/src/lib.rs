//! Shared support for property tests: the proptest configuration, a run per SIMD level, a strategy for moduli, and
//! coverage assertions.

pub mod coverage;

use boardcount_runtime::{Run, Tuning};
use fearless_simd::Level;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// Uses a fixed seed, so that failures reproduce. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override the defaults.
pub fn build_proptest_config(case_count: u32) -> Config {
    let defaults = Config::default();
    Config {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() { defaults.cases } else { case_count },
        rng_seed: if defaults.rng_seed == RngSeed::Random { RngSeed::Fixed(2005) } else { defaults.rng_seed },
        failure_persistence: None,
        ..defaults
    }
}

/// Returns a run for each SIMD level of this processor, on one thread and on two, with [`Tuning::Test`].
pub fn get_runs() -> &'static [Run] {
    static RUNS: std::sync::OnceLock<Vec<Run>> = std::sync::OnceLock::new();
    RUNS.get_or_init(|| {
        let best_level = Level::new();
        #[cfg_attr(not(any(target_arch = "x86", target_arch = "x86_64")), allow(unused_mut))]
        let mut levels = vec![best_level];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            // `.cargo/config.toml` disables SSE4.2.
            levels.extend(best_level.as_sse2().map(Level::Sse2));
            levels.extend(best_level.as_avx512().and(best_level.as_avx2()).map(Level::Avx2));
        }
        let base_runs = [1, 2].map(|thread_count| Run::new().with_threads(thread_count).with_memory(1 << 30));
        let build_runs_at_level = |level: Level| {
            base_runs.clone().map(|mut run| {
                run.simd_level = level;
                run.tuning = Tuning::Test;
                run
            })
        };
        levels.into_iter().flat_map(build_runs_at_level).collect()
    })
}

/// Returns the runs on one thread and on two at the lowest SIMD level. On Arm that is the only level.
pub fn get_baseline_runs() -> &'static [Run] {
    get_runs().get(2..4).unwrap_or(get_runs())
}

pub fn arbitrary_modulus() -> impl Strategy<Value = Option<u64>> {
    let edge_cases = [1, 2, 6, 1000, 1_000_000_007, (1 << 31) - 1, 1 << 31, 1 << 32, (1 << 61) - 1, (1 << 63) - 1];
    proptest::option::weighted(0.6, select(edge_cases.to_vec()))
}
