//! Tests how often the passes of a checkpointed count are planned and executed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use boardcount_math::{Modulus, WideInt};
use boardcount_runtime::{Computation, Cost, Result, Run};
use num_bigint::BigUint;

use super::{Checkpointable, CheckpointedCount, Entries, Pass, Split};

const ANSWER_BITS: u64 = 200;

/// A count that takes the same time modulo one prime as exactly.
#[derive(Clone, Default)]
struct MockCount {
    seconds: f64,
    compilation_count: Arc<AtomicUsize>,
    execution_count: Arc<AtomicUsize>,
    /// Stands in for the compiled tables. Each computation holds a reference, so the reference count tracks them.
    tables: Arc<()>,
    max_reference_count: Arc<AtomicUsize>,
}

fn build_expected_answer() -> BigUint {
    (BigUint::ONE << ANSWER_BITS) - 5u8
}

impl Checkpointable for MockCount {
    fn compute_fingerprint(&self, _run: &Run) -> Result<String> {
        Ok("mock".into())
    }

    fn describe_question(&self) -> String {
        "a mock".into()
    }

    fn modulus(&self) -> Option<Modulus> {
        None
    }

    fn is_verified(&self) -> bool {
        true
    }

    fn plan_pass(&self, pass: Pass, run: &Run) -> Result<Computation<'static, Entries>> {
        run.get_or_compute_cached(
            || pass.is_verification,
            || Ok(self.compilation_count.fetch_add(1, Ordering::Relaxed)),
            |_| true,
        )?;
        let (execution_count, tables) = (self.execution_count.clone(), self.tables.clone());
        self.max_reference_count.fetch_max(Arc::strong_count(&tables), Ordering::Relaxed);
        Ok(Computation::new("mock", Cost { seconds: self.seconds, bytes: 0.0 }, move |_| {
            execution_count.fetch_add(1, Ordering::Relaxed);
            drop(tables);
            Ok(vec![(WideInt::ZERO, Modulus::reduce_optional(pass.modulus, build_expected_answer()))])
        }))
    }

    fn select_entries(&self, sums: Entries) -> Entries {
        sums
    }
}

#[test]
fn prime_passes_share_tables_and_short_count_runs_once() {
    let prime_count = Split::Primes(ANSWER_BITS).list_passes(None, false).len();
    let run_and_read_files = |(seconds, expected_execution_count): (f64, usize)| {
        let (mock, directory, run) =
            (MockCount { seconds, ..MockCount::default() }, tempfile::tempdir().unwrap(), Run::new());
        let checkpointed_count =
            CheckpointedCount::open(Arc::new(mock.clone()), directory.path(), || Ok(Split::Primes(ANSWER_BITS)), &run)
                .unwrap();
        assert_eq!(
            checkpointed_count.plan_answer(&run).unwrap().execute(&run).unwrap(),
            [(WideInt::ZERO, build_expected_answer())]
        );
        // The verification pass is compiled for its estimate, and again just before it runs.
        assert_eq!(
            [&mock.compilation_count, &mock.execution_count].map(|counter| counter.load(Ordering::Relaxed)),
            [3, expected_execution_count + 1]
        );
        let file_contents =
            std::fs::read_dir(directory.path()).unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
        file_contents.collect::<std::collections::BTreeSet<_>>()
    };
    let [long_count_files, short_count_files] = [(3600.0, prime_count), (1.0, 1)].map(run_and_read_files);
    assert!(long_count_files.len() == prime_count + 2 && long_count_files == short_count_files);
}

#[test]
fn at_most_one_computation_is_in_memory() {
    for seconds in [3600.0, 1.0] {
        let (mock, directory, run) =
            (MockCount { seconds, ..MockCount::default() }, tempfile::tempdir().unwrap(), Run::new());
        let max_reference_count = mock.max_reference_count.clone();
        let checkpointed_count =
            CheckpointedCount::open(Arc::new(mock), directory.path(), || Ok(Split::Primes(ANSWER_BITS)), &run).unwrap();
        checkpointed_count.plan_answer(&run).unwrap().execute(&run).unwrap();
        // One reference is the mock's, and one is a computation's.
        assert_eq!(max_reference_count.load(Ordering::Relaxed), 2, "{seconds}");
    }
}
