//! Tests random step lists, in both directions, against a reference DP over a map of states.

use std::collections::BTreeMap;
use std::sync::Arc;

use boardcount_math::{Modulus, iter_word_bits};
use boardcount_runtime::Run;
use boardcount_testkit::{arbitrary_modulus, build_proptest_config, get_runs};
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::compile::Block;
use super::{
    Branch, CompileLimits, CountRepresentation, Flag, LayerHistory, MarkedPathCountCost, ResultEstimate, Schedule,
    StepsBuilder, SweepStrategy, Tracking,
};

/// A branch with its flag sets as bit masks.
#[derive(Clone, Copy, Debug, Default)]
struct ReferenceBranch {
    needs_on: u64,
    needs_off: u64,
    sets: u64,
    clears: u64,
    power: u32,
    is_marked: bool,
}

#[derive(Clone, Debug)]
struct TestCase {
    steps: Vec<Vec<ReferenceBranch>>,
    /// The number of extra flags that are on throughout `steps`, to make the states wide.
    padding_flag_count: u32,
    target_active_states: f64,
}

/// Counts by power the paths that take only branches for which `is_allowed(step, branch)` holds.
fn run_reference_dp(
    steps: &[Vec<ReferenceBranch>],
    is_allowed: impl Fn(usize, &ReferenceBranch) -> bool,
) -> BTreeMap<usize, u128> {
    let mut layer = BTreeMap::from([((0u64, 0usize), 1u128)]);
    for (step, branches) in steps.iter().enumerate() {
        let mut next_layer = BTreeMap::new();
        for (&(state, power), count) in &layer {
            for branch in branches.iter().filter(|branch| is_allowed(step, branch)) {
                if state & branch.needs_on == branch.needs_on && state & branch.needs_off == 0 {
                    let target = (state & !branch.clears | branch.sets, power + branch.power as usize);
                    *next_layer.entry(target).or_default() += count;
                }
            }
        }
        layer = next_layer;
    }
    let mut counts = BTreeMap::new();
    layer.into_iter().for_each(|((_, power), count)| *counts.entry(power).or_default() += count);
    counts
}

/// Returns the part of `counts` that `tracking` retains.
fn select_tracked_counts(counts: BTreeMap<usize, u128>, tracking: Tracking) -> BTreeMap<usize, u128> {
    let highest_power = counts.keys().copied().max();
    match tracking {
        Tracking::Total => highest_power.map(|_| (0, counts.values().sum())).into_iter().collect(),
        Tracking::ByPower(term_count) => counts.into_iter().filter(|&(power, _)| power < term_count).collect(),
        Tracking::Highest(term_count) => {
            counts.into_iter().filter(|&(power, _)| Some(power + term_count) > highest_power).collect()
        }
    }
}

/// Checks state by state that addresses are disjoint. The compiler asserts this from its tables, and the unsafe writes
/// rely on it.
fn check_addresses(block: &Block) {
    let (mut input_addresses, mut output_addresses) = (Vec::new(), Vec::new());
    for batch in &block.batches.list {
        for segment in block.batches.iter_segments(batch, 0..batch.passive_state_count) {
            input_addresses.extend(segment.iter_addresses().flat_map(|address| address..address + segment.len));
        }
        output_addresses.extend(
            (batch.first_output_address..)
                .take(batch.passive_state_count * block.routines[batch.routine_index].forward.outputs.len()),
        );
    }
    input_addresses.sort_unstable();
    assert!(
        input_addresses.into_iter().eq(0..block.state_count_before)
            && output_addresses.into_iter().eq(0..block.state_count_after)
    );
}

impl TestCase {
    fn compile_schedule(&self, records_branches: bool) -> Schedule {
        let (mut steps, padding_flags) =
            (StepsBuilder::default(), (64..64 + self.padding_flag_count).collect::<Vec<Flag>>());
        steps.push(&[Branch { sets: &padding_flags, ..Branch::default() }]);
        for branches in &self.steps {
            let list_flags = |branch: &ReferenceBranch| {
                [branch.needs_on, branch.needs_off, branch.sets, branch.clears].map(|set| iter_word_bits(set).collect())
            };
            let flags: Vec<[Vec<Flag>; 4]> = branches.iter().map(list_flags).collect();
            let branches = branches.iter().zip(&flags).map(|(branch, [needs_on, needs_off, sets, clears])| Branch {
                needs_on,
                needs_off,
                sets,
                clears,
                power: branch.power,
                is_marked: branch.is_marked,
            });
            steps.push(&branches.collect::<Vec<_>>());
        }
        steps.push(&[Branch { needs_on: &padding_flags, ..Branch::default() }]);
        let limits = CompileLimits { records_branches, ..CompileLimits::unlimited(self.target_active_states) };
        Schedule::compile(&steps.build(Vec::new()), limits, &get_runs()[1]).unwrap().unwrap().with_min_limb_bits()
    }

    fn check_strategy(&self, schedule: &Schedule, strategy: SweepStrategy) {
        let modulus =
            if let CountRepresentation::Modulo(modulus) = strategy.representation { Some(modulus) } else { None };
        let expected = select_tracked_counts(run_reference_dp(&self.steps, |_, _| true), strategy.tracking).into_iter();
        let expected: Vec<_> =
            expected.map(|(power, count)| (power, Modulus::reduce_optional(modulus, count.into()))).collect();
        let (first_boundary, last_boundary) = (0, schedule.len());
        for (run, meeting_block_index) in
            get_runs().iter().zip([first_boundary, last_boundary, strategy.meeting_block_index].into_iter().cycle())
        {
            let strategy = SweepStrategy { meeting_block_index, ..strategy };
            let terms = run
                .run_untracked(|progress| {
                    strategy.count_paths(schedule, ResultEstimate::default(), &|| Ok(128.0), progress)
                })
                .unwrap();
            // Even under a modulus, a count is zero only if the true count is.
            let actual = terms.power_range().zip(terms.counts).filter(|(_, count)| *count != BigUint::ZERO);
            let actual: Vec<_> =
                actual.map(|(power, count)| (power, Modulus::reduce_optional(modulus, count))).collect();
            assert_eq!(actual, expected, "{strategy:?} at {:?} on {} threads", run.simd_level, run.threads());
        }
    }

    /// Counts the paths with `power` that take only branches for which `is_allowed` holds.
    fn count_reference_paths(
        &self,
        tracking: Tracking,
        power: usize,
        is_allowed: impl Fn(usize, &ReferenceBranch) -> bool,
    ) -> u128 {
        let counts = run_reference_dp(&self.steps, is_allowed);
        if tracking == Tracking::Total { counts.values().sum() } else { counts.get(&power).copied().unwrap_or(0) }
    }

    fn check_history(&self, tracking: Tracking, selector: Index, run: &Run) {
        let schedule = self.compile_schedule(true);
        let tracked_counts = select_tracked_counts(run_reference_dp(&self.steps, |_, _| true), tracking);
        let (&power, &count) =
            tracked_counts.iter().nth(selector.index(tracked_counts.len().max(1))).unwrap_or((&0, &0));
        let (cost, stride) =
            (MarkedPathCountCost::new(&schedule, tracking, ResultEstimate::default(), run), 1 + selector.index(4));
        let history = run
            .run_untracked(|progress| LayerHistory::record_sweep(Arc::new(schedule), tracking, stride, progress))
            .unwrap();
        assert_eq!(history.count_paths(power), count.into());
        if let Tracking::Highest(_) = tracking {
            assert_eq!(history.highest_power(), tracked_counts.keys().copied().max());
        }

        // The schedule has one padding step before the test case's steps.
        let marked_path_counts =
            run.run_untracked(|progress| history.count_marked_paths(power, &cost, progress)).unwrap();
        for marked_step in (0..self.steps.len()).skip(selector.index(5)).step_by(5) {
            let expected =
                self.count_reference_paths(tracking, power, |step, branch| step != marked_step || branch.is_marked);
            assert_eq!(
                marked_path_counts[1 + marked_step],
                if count > 0 { expected } else { 0 }.into(),
                "step {marked_step}"
            );
        }

        const MAX_UNRANKED_PATHS: u128 = 24;
        let ranks = (0..count.min(MAX_UNRANKED_PATHS))
            .map(|sample_index| (count / count.min(MAX_UNRANKED_PATHS) * sample_index).into())
            .collect();
        let mut occurrence_counts = BTreeMap::<Vec<u32>, u128>::new();
        for mut path in run.run_untracked(|progress| history.unrank_paths(power, ranks, progress)).unwrap() {
            path.sort_unstable();
            *occurrence_counts.entry(path).or_default() += 1;
        }
        for (path, occurrence_count) in occurrence_counts {
            let expected_count = self.count_reference_paths(tracking, power, |step, branch| {
                branch.is_marked == path.contains(&(1 + step as u32))
            });
            assert!(
                occurrence_count == expected_count || (occurrence_count < expected_count && count > MAX_UNRANKED_PATHS),
                "{path:?}: {occurrence_count} of {expected_count}"
            );
        }
    }
}

/// Each step uses a few adjacent flags in a ring, so that the others are passive. Some steps also get an unconditional
/// branch, without which few long lists would have any path.
fn arbitrary_case() -> impl Strategy<Value = TestCase> {
    let arbitrary_mask = |weight: u32| prop_oneof![weight => Just(0u64), 3 => select(vec![1, 2, 4]), 1 => 0..8u64];
    let branch = (
        arbitrary_mask(12),
        arbitrary_mask(5),
        arbitrary_mask(2),
        arbitrary_mask(6),
        select(vec![0, 0, 1, 1, 2, 5]),
        any::<bool>(),
    );
    let branch_count = prop_oneof![30 => 1..3usize, 10 => 3..6usize, 1 => Just(0)];
    let step = (branch_count.prop_flat_map(move |len| proptest::collection::vec(branch.clone(), len)), 0..100u32);
    let (padding_flag_count, target_active_states) =
        (select(vec![0, 0, 0, 60, 150, 300]), select(vec![1.0, 8.0, 64.0, 4000.0, 1e5]));
    (
        proptest::collection::vec(step, 0..45),
        3..10usize,
        select(vec![30, 80, 100]),
        padding_flag_count,
        target_active_states,
    )
        .prop_map(|(steps, ring_size, unconditional_percent, padding_flag_count, target_active_states)| {
            let build_step = |(step_index, (branches, percentile)): (usize, (Vec<_>, u32))| {
                let rotate_mask = |set: u64| {
                    (set << (step_index % ring_size) | set << (step_index % ring_size) >> ring_size)
                        & ((1 << ring_size) - 1)
                };
                let build_branch = |(on, off, sets, clears, power, is_marked)| {
                    let [needs_on, needs_off, sets, clears] = [on, off, sets, clears].map(rotate_mask);
                    ReferenceBranch { needs_on, needs_off, sets, clears, power, is_marked }
                };
                let unconditional_branch = (percentile < unconditional_percent).then(ReferenceBranch::default);
                branches.into_iter().map(build_branch).chain(unconditional_branch).collect()
            };
            TestCase {
                steps: steps.into_iter().enumerate().map(build_step).collect(),
                padding_flag_count,
                target_active_states,
            }
        })
}

fn arbitrary_tracking() -> impl Strategy<Value = Tracking> {
    prop_oneof![
        Just(Tracking::Total),
        (1..60usize).prop_map(Tracking::ByPower),
        (1..6usize).prop_map(Tracking::Highest)
    ]
}

proptest! {
    #![proptest_config(build_proptest_config(200))]

    #[test]
    fn sweep_matches_reference_dp_in_both_directions(
        case in arbitrary_case(),
        tracking in arbitrary_tracking(),
        modulus in arbitrary_modulus(),
        uses_crt: bool,
        selector: Index,
    ) {
        let schedule = case.compile_schedule(false);
        schedule.blocks.iter().for_each(|block| check_addresses(block));
        let exact_representation = if uses_crt { CountRepresentation::Crt } else { CountRepresentation::Limbs };
        let representation =
            modulus.map_or(exact_representation, |modulus| CountRepresentation::Modulo(Modulus::new(modulus).unwrap()));
        let strategy =
            SweepStrategy { representation, ..SweepStrategy::new_exact(tracking, selector.index(schedule.len() + 1)) };
        case.check_strategy(&schedule, strategy);
        if let Tracking::Highest(_) = tracking {
            case.check_strategy(&schedule, SweepStrategy { is_pruned: true, ..strategy });
        }
        case.check_history(tracking, selector, selector.get::<Run>(get_runs()));
    }
}

#[test]
fn block_is_shortened_to_avoid_word_overflow() {
    let case = TestCase {
        steps: vec![vec![ReferenceBranch::default(); 50]; 20],
        padding_flag_count: 0,
        target_active_states: 1e5,
    };
    let schedule = case.compile_schedule(false);
    assert!(schedule.len() >= 4);
    case.check_strategy(&schedule, SweepStrategy::new_exact(Tracking::Total, 2));
}

/// The counts reach 50 bits, and one block with many branches then overflows a word.
#[test]
fn speculative_limb_overflow_retries_block() {
    let unconditional_branch = ReferenceBranch::default();
    let steps = [
        vec![vec![unconditional_branch; 2]; 50],
        vec![vec![unconditional_branch]; 30],
        vec![vec![unconditional_branch; 3]; 40],
    ]
    .concat();
    let case = TestCase { steps, padding_flag_count: 0, target_active_states: 1e5 };
    case.check_strategy(&case.compile_schedule(false), SweepStrategy::new_exact(Tracking::Highest(2), 1));
}

#[test]
fn dead_state_never_determines_highest_power() {
    let unconditional_branch = ReferenceBranch::default();
    let dead_end_branch = ReferenceBranch { sets: 1, power: 9, ..unconditional_branch };
    let steps = vec![
        vec![unconditional_branch, dead_end_branch],
        vec![unconditional_branch; 2],
        vec![ReferenceBranch { needs_off: 1, ..unconditional_branch }],
    ];
    let case = TestCase { steps, padding_flag_count: 0, target_active_states: 1.0 };
    let schedule = case.compile_schedule(false);
    assert_eq!(run_reference_dp(&case.steps, |_, _| true), BTreeMap::from([(0, 2)]));
    for meeting_block_index in 0..=schedule.len() {
        case.check_strategy(&schedule, SweepStrategy::new_exact(Tracking::Highest(1), meeting_block_index));
    }
}

#[test]
fn step_can_retire_and_set_many_flags() {
    let (old_flags, new_flags): (Vec<Flag>, Vec<Flag>) = ((0..40).collect(), (40..80).collect());
    let mut steps = StepsBuilder::default();
    steps.push(&[Branch::default(), Branch { sets: &old_flags, ..Branch::default() }]);
    steps.push(&[Branch::default(), Branch { needs_off: &old_flags, sets: &new_flags, ..Branch::default() }]);
    steps.push(&[Branch::default(), Branch { needs_off: &new_flags, ..Branch::default() }]);
    let schedule =
        Schedule::compile(&steps.build(Vec::new()), CompileLimits::unlimited(64.0), &get_runs()[0]).unwrap().unwrap();
    let strategy = SweepStrategy::new_exact(Tracking::Total, 1);
    let total = get_runs()[0]
        .run_untracked(|progress| strategy.count_paths(&schedule, ResultEstimate::default(), &|| Ok(3.0), progress));
    assert_eq!(total.unwrap().counts, [5u8.into()]);
}
