//! Asserts that a property test runs the solver under test on enough cases.
//!
//! A case passes if the solver is not applicable to it. Without a minimum, a solver that is never applicable would pass
//! the test.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
struct Coverage {
    case_count: usize,
    /// For each label, the indices of the cases that recorded it.
    cases_by_label: BTreeMap<String, BTreeSet<usize>>,
}

thread_local! {
    static COVERAGE: RefCell<Coverage> = RefCell::default();
}

/// Records that the current case ran the code that `label` names. Call it on the test's own thread.
pub fn record_coverage(label: impl Into<String>) {
    COVERAGE.with_borrow_mut(|Coverage { case_count, cases_by_label }| {
        cases_by_label.entry(label.into()).or_default().insert(*case_count);
    });
}

pub fn start_case() {
    COVERAGE.with_borrow_mut(|coverage| coverage.case_count += 1);
}

/// Calls `run_cases`, and asserts that each label was recorded by at least its minimum percentage of the cases. Cases
/// that `prop_assume!` rejects count towards the total.
pub fn assert_coverage(run_cases: fn(), min_percentages: &[(&str, usize)]) {
    COVERAGE.take();
    run_cases();
    let Coverage { case_count, cases_by_label } = COVERAGE.take();
    let get_percentage = |label: &str| 100 * cases_by_label.get(label).map_or(0, BTreeSet::len) / case_count;
    for label in cases_by_label.keys() {
        println!("coverage: {label:?} ran on {}% of {case_count} cases", get_percentage(label));
    }
    for &(label, min_percentage) in min_percentages {
        let percentage = get_percentage(label);
        assert!(
            percentage >= min_percentage,
            "{label:?} ran on {percentage}% of {case_count} cases, minimum {min_percentage}%"
        );
    }
}

/// `proptest!` with one more attribute. Under `#[min_coverage("label" = 30)]`, at least 30% of a test's cases must call
/// [`record_coverage`] with that label.
///
/// Set a minimum to about half of what `cargo test -- --show-output` prints, so that other seeds pass too.
#[macro_export]
macro_rules! proptest_with_coverage {
    (
        #![proptest_config($config:expr)]
        $(
            $(#[doc = $doc:literal])*
            #[test]
            $(#[min_coverage($($label:literal = $percentage:literal),+)])?
            fn $name:ident($($arguments:tt)+) $body:block
        )*
    ) => {$(
        $(#[doc = $doc])*
        #[test]
        fn $name() {
            proptest::proptest! {
                #![proptest_config($config)]
                fn run_cases($($arguments)+) {
                    $crate::coverage::start_case();
                    $body
                }
            }
            $crate::coverage::assert_coverage(run_cases, &[$($(($label, $percentage)),+)?]);
        }
    )*};
}
pub use proptest_with_coverage;

#[test]
#[should_panic(expected = "\"solver\" ran on 25% of 4 cases, minimum 26%")]
fn label_counts_once_per_case() {
    let run_cases = || {
        (0..4).for_each(|_| start_case());
        (0..3).for_each(|_| record_coverage("solver"));
    };
    assert_coverage(run_cases, &[("solver", 26)]);
}
