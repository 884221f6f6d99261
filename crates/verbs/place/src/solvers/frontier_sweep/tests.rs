//! Compares the sweep with the reference implementation, for every strategy and with blocks of every length.

use boardcount_board::Wrap;
use boardcount_reference::{Case, arbitrary_case, arbitrary_placeable_piece};
use boardcount_runtime::Run;
use boardcount_sweep::{CompileLimits, CountRepresentation, Schedule, SweepStrategy};
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{build_proptest_config, get_baseline_runs, get_runs};
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::Sweep;
use crate::count_request::{CountRequest, SizeRequest};
use crate::rules::{FlagEncoding, SweepLayout, compute_proven_bit_bound};
use crate::tests::{
    arbitrary_count_request, arbitrary_single_size_request, assert_valid_placements, build_conflict_graph,
    compute_case_reference_counts, compute_reference_occupancy, compute_reference_size_and_count,
    select_expected_entries,
};

fn compile_test_schedule(sweep: &Sweep, encoding: FlagEncoding, target_active_states: f64, run: &Run) -> Schedule {
    let limits = CompileLimits { records_branches: true, ..CompileLimits::unlimited(target_active_states) };
    let SweepLayout { order, profile, .. } = &sweep.layout;
    let steps = SweepLayout { order: order.clone(), encoding, profile: profile.clone() }
        .build_steps(&sweep.graph, &sweep.refinements);
    Schedule::compile(&steps, limits, run).unwrap().unwrap().with_min_limb_bits()
}

/// Returns `case` with only its largest connected component left open.
fn restrict_to_largest_component(case: Case) -> Option<Case> {
    let (component, _) = build_conflict_graph(&case)
        .into_distinct_components()
        .into_iter()
        .max_by_key(|(component, _)| component.len())?;
    let is_in_component =
        |index| component.coordinates.contains(&[case.get_square(index).row as f64, case.get_square(index).col as f64]);
    let digits = (0..case.pipe_digits.len())
        .map(|index| if is_in_component(index) { case.pipe_digits[index] } else { 0 })
        .collect();
    let restricted_case = Case { pipe_digits: digits, ..case.clone() };
    // New walls may cut a rider's lines.
    matches!(build_conflict_graph(&restricted_case).into_distinct_components()[..], [(_, 1)]).then_some(restricted_case)
}

/// Checks each strategy, with `meeting_index` selecting how many blocks run forwards.
fn assert_strategies_match_reference(
    case: &Case,
    request: CountRequest,
    encoding: FlagEncoding,
    target_active_states: f64,
    meeting_index: Index,
) {
    let expected = select_expected_entries(&compute_case_reference_counts(case), request);
    let sweep = Sweep::new(build_conflict_graph(case), request, &Run::new());
    let schedule = compile_test_schedule(&sweep, encoding, target_active_states, &get_runs()[1]);
    let meeting_block = meeting_index.index(schedule.len() + 1);
    let strategies =
        sweep.list_strategies(&schedule).into_iter().filter(|strategy| strategy.meeting_block_index == schedule.len());
    for strategy in strategies.map(|strategy| SweepStrategy { meeting_block_index: meeting_block, ..strategy }) {
        record_coverage(if strategy.is_pruned { "pruned" } else { "unpruned" });
        for run in &get_runs()[..if strategy.representation == CountRepresentation::Crt { 2 } else { get_runs().len() }]
        {
            let size_counts =
                run.run_untracked(|progress| sweep.count_placements(&schedule, strategy, progress)).unwrap();
            assert_eq!(
                size_counts.to_entries(request),
                expected,
                "{strategy:?} at {:?} on {} threads",
                run.simd_level,
                run.threads()
            );
        }
    }
}

/// Checks the occupancy map, and unranks the first and the last placements.
fn assert_recording_matches_reference(
    case: &Case,
    size_request: SizeRequest,
    encoding: FlagEncoding,
    target_active_states: f64,
) {
    let graph = build_conflict_graph(case);
    let build_sweep = |run| {
        let sweep = Sweep::from_components(graph.clone(), CountRequest::new_exact(size_request), &Run::new());
        (compile_test_schedule(&sweep, encoding, target_active_states, run), sweep)
    };
    if graph.len() == 0 {
        return;
    }
    let (expected_occupancy, (size, expected_count)) =
        (compute_reference_occupancy(case, size_request), compute_reference_size_and_count(case, size_request));
    for run in get_runs().iter().step_by(3) {
        let (schedule, sweep) = build_sweep(run);
        assert_eq!(
            sweep.plan_occupancy_with_schedule(schedule, run).execute(run).unwrap(),
            expected_occupancy,
            "at {:?}",
            run.simd_level
        );
    }
    if size_request != SizeRequest::Total {
        let placements = [&get_baseline_runs()[0], &get_baseline_runs()[1]].map(|run| {
            let (schedule, sweep) = build_sweep(run);
            let recording = sweep.plan_recording_with_schedule(schedule, run).execute(run).unwrap();
            assert_eq!(recording.placement_count, expected_count);
            let first_ranks = (0..1000u32).map(BigUint::from).take_while(|rank| *rank < expected_count);
            let ranks = first_ranks
                .flat_map(|rank| [&expected_count - 1u8 - &rank, rank])
                .collect::<std::collections::BTreeSet<_>>();
            run.run_untracked(|progress| recording.unrank_placements(ranks.into_iter().rev().collect(), progress))
                .unwrap()
        });
        assert_eq!(placements[0], placements[1]);
        assert_valid_placements(case, size, &placements[0]);
    }
}

fn arbitrary_active_state_count() -> impl Strategy<Value = f64> {
    select(vec![1.0, 8.0, 64.0, 4000.0, 1e5])
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(150))]

    #[test]
    #[min_coverage("unpruned" = 50, "pruned" = 2)]
    fn every_strategy_matches_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (1..6i64, 1..7i64))
            .prop_filter_map("not connected", restrict_to_largest_component),
        request in arbitrary_count_request(),
        encoding in select(vec![FlagEncoding::Attacked, FlagEncoding::Lines]),
        target_active_states in arbitrary_active_state_count(),
        meeting_index: Index,
    ) {
        assert_strategies_match_reference(&case, request, encoding, target_active_states, meeting_index);
    }

    #[test]
    fn occupancy_and_unranking_match_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (1..6i64, 1..7i64)),
        size_request in arbitrary_single_size_request(),
        encoding in select(vec![FlagEncoding::Attacked, FlagEncoding::Lines]),
        target_active_states in arbitrary_active_state_count(),
    ) {
        assert_recording_matches_reference(&case, size_request, encoding, target_active_states);
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(25))]

    #[test]
    #[min_coverage("unpruned" = 50)]
    fn strategies_match_reference_with_many_passive_states_and_limbs(
        case in arbitrary_case("K|W|gold|fW\\+rW\\+frF".boxed(), (9..12i64, 9..12i64)).prop_filter_map(
            "not connected",
            |case| restrict_to_largest_component(Case { wrap: Wrap::Flat, ..case })
        ),
        request in arbitrary_count_request(),
        target_active_states in arbitrary_active_state_count(),
        meeting_index: Index,
    ) {
        assert_strategies_match_reference(&case, request, FlagEncoding::Attacked, target_active_states, meeting_index);
    }
}

proptest! {
    #![proptest_config(build_proptest_config(12))]

    #[test]
    fn occupancy_and_unranking_match_reference_with_several_limbs(
        case in arbitrary_case("K|gold".boxed(), (10..13i64, 7..9i64)),
        size_request in arbitrary_single_size_request(),
        target_active_states in arbitrary_active_state_count(),
    ) {
        assert_recording_matches_reference(
            &Case { wrap: Wrap::Flat, ..case },
            size_request,
            FlagEncoding::Attacked,
            target_active_states,
        );
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(100))]

    /// The holes and the piece may each preserve or break the symmetry.
    #[test]
    #[min_coverage("mirror" = 5)]
    fn mirror_strategies_match_reference(
        piece in select(vec!["K", "W", "K", "W+step:1,2+step:1,-2", "fW+rW+frF"]),
        (rows, cols) in (9..14i64, 2..8i64),
        wrap in select(vec![Wrap::Flat, Wrap::Cylinder]),
        holes in select(vec![[false; 2], [false; 2], [true; 2], [true, false]]),
        request in arbitrary_count_request(),
        target_active_states in select(vec![8.0, 64.0]),
    ) {
        let mut digits = vec![1; (rows * cols) as usize];
        digits[0] = u8::from(!holes[0]);
        digits[((rows - 1) * cols) as usize] = u8::from(!holes[1]);
        let case =
            Case { piece: piece.into(), rows, cols, pipe_digits: digits, wrap, has_holes: false, edge_list: None };
        let sweep = Sweep::from_components(build_conflict_graph(&case), request, &Run::new());
        let schedule = compile_test_schedule(&sweep, FlagEncoding::Attacked, target_active_states, &get_runs()[1]);
        let expected = select_expected_entries(&compute_case_reference_counts(&case), request);
        for strategy in sweep.list_strategies(&schedule).into_iter().filter(|strategy| strategy.mirror.is_some()) {
            record_coverage("mirror");
            for run in get_runs().iter().step_by(3) {
                let size_counts =
                    run.run_untracked(|progress| sweep.count_placements(&schedule, strategy, progress)).unwrap();
                prop_assert_eq!(&size_counts.to_entries(request), &expected, "{:?}", strategy);
            }
        }
    }
}

#[test]
fn kings_have_mirror_strategy_on_odd_and_even_boards() {
    for side in [15, 16] {
        let digits = vec![1; (side * side) as usize];
        let case = Case {
            piece: "K".into(),
            rows: side,
            cols: side,
            pipe_digits: digits,
            wrap: Wrap::Flat,
            has_holes: false,
            edge_list: None,
        };
        let (sweep, run) = (
            Sweep::new(build_conflict_graph(&case), CountRequest::new_exact(SizeRequest::ALL_SIZES), &Run::new()),
            &get_runs()[1],
        );
        let schedule = compile_test_schedule(&sweep, FlagEncoding::Attacked, 100.0, run);
        let strategies = sweep.list_strategies(&schedule);
        let mirror_strategy = strategies.iter().find(|strategy| strategy.mirror.is_some()).unwrap();
        let count_with_strategy = |strategy: &SweepStrategy| {
            run.run_untracked(|progress| sweep.count_placements(&schedule, *strategy, progress)).unwrap()
        };
        assert_eq!(count_with_strategy(mirror_strategy), count_with_strategy(&strategies[0]));
    }
}

#[test]
fn proven_bit_bound_is_valid_and_tight() {
    let case = Case {
        piece: "king".into(),
        rows: 22,
        cols: 22,
        pipe_digits: vec![1; 22 * 22],
        wrap: Wrap::Flat,
        has_holes: false,
        edge_list: None,
    };
    let (graph, run) = (build_conflict_graph(&case), Run::new());
    let bound_bits = compute_proven_bit_bound(&graph, &run).unwrap();
    let count_bits = crate::place(&case.parse_piece(), &case.build_board()).total(&run).unwrap().bits() as f64;
    assert!(
        count_bits <= bound_bits && bound_bits < 1.1 * count_bits,
        "the bound is {bound_bits} bits, and the count has {count_bits}"
    );
}
