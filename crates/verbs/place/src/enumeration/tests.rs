//! Tests maps, lists and samples against the reference implementation, and samples for uniformity.

use std::collections::HashMap;

use boardcount_board::{Board, Square, Wrap};
use boardcount_math::Random;
use boardcount_reference::{Case, arbitrary_case, arbitrary_placeable_piece};
use boardcount_runtime::{Computation, ErrorKind, Run};
use boardcount_sweep::SweepPurpose;
use boardcount_testkit::{arbitrary_modulus, build_proptest_config, get_baseline_runs, get_runs};
use proptest::prelude::*;

use super::independent::{create_tree_sampler, plan_occupancy, plan_rejection_sampling, plan_samples};
use super::ranks::create_random_source;
use super::rejection_sampling::RejectionSampler;
use super::search_tree::SearchTree;
use crate::count_request::{CountRequest, SizeRequest};
use crate::planner::independent::prefer_search;
use crate::size_counts::PlacementSource;
use crate::solvers::frontier_sweep::Sweep;
use crate::tests::{
    arbitrary_single_size_request, assert_valid_placements, build_conflict_graph, build_conflict_source,
    compute_reference_occupancy, compute_reference_size_and_count,
};
use crate::{Pieces, place};

fn squares_to_vertices(case: &Case, squares: Vec<Square>) -> Vec<u32> {
    let open_squares = case.list_open_squares();
    squares
        .iter()
        .map(|&square| open_squares.iter().position(|&index| case.get_square(index) == square).unwrap() as u32)
        .collect()
}

proptest! {
    #![proptest_config(build_proptest_config(200))]

    #[test]
    fn planned_maps_lists_and_samples_match_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (0..5i64, 0..6i64)),
        size_request in arbitrary_single_size_request(),
        modulus in arbitrary_modulus(),
        verify: bool,
    ) {
        let (piece, board, run) = (case.parse_piece(), case.build_board(), &get_baseline_runs()[1]);
        let (question, (size, count)) = (
            place(&piece, &board).modulo(modulus).verify(verify),
            compute_reference_size_and_count(&case, size_request),
        );
        let pieces = match size_request {
            SizeRequest::Total => Pieces::Any,
            SizeRequest::Exactly(size) => Pieces::Exactly(size as u64),
            _ => Pieces::Max,
        };
        let map: Vec<_> = question.map(pieces, run).unwrap().rows().flatten().flatten().cloned().collect();
        let exact_occupancy = question.0.plan_occupancy(&pieces.into(), None, run).unwrap().execute(run).unwrap();
        let reference = compute_reference_occupancy(&case, size_request);
        prop_assert_eq!(
            exact_occupancy.k,
            (size_request != SizeRequest::Total).then_some((reference.size as i64).into())
        );
        prop_assert_eq!(exact_occupancy.placement_count, reference.placement_count);
        let reduced_counts =
            reference.counts.into_iter().map(|count| modulus.map_or(count.clone(), |modulus| count % modulus));
        prop_assert_eq!(map, reduced_counts.collect::<Vec<_>>());
        if size_request != SizeRequest::Total {
            let listed_placements: Vec<_> = question
                .list(pieces, run)
                .unwrap()
                .map(|squares| squares_to_vertices(&case, squares.unwrap()))
                .collect();
            prop_assert_eq!(&count, &listed_placements.len().into());
            assert_valid_placements(&case, size, &listed_placements);
            match question.sample(pieces, 7, run) {
                Ok(samples) => samples.take(20).for_each(|squares| {
                    assert_valid_placements(&case, size, &[squares_to_vertices(&case, squares.unwrap())])
                }),
                Err(error) => prop_assert!(listed_placements.is_empty() && error.kind() == ErrorKind::Invalid),
            }
        }
    }

    #[test]
    fn search_tree_matches_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (1..5i64, 1..6i64)),
        size_request in arbitrary_single_size_request(),
    ) {
        let ((size, count), graph) =
            (compute_reference_size_and_count(&case, size_request), build_conflict_graph(&case));
        prop_assume!(size > 0 && graph.len() > 0);
        let tree =
            SearchTree::new(&graph, if size_request == SizeRequest::Total { 1..=usize::MAX } else { size..=size });
        for run in get_runs().iter().step_by(3) {
            prop_assert_eq!(
                run.run_untracked(|progress| tree.compute_occupancy(progress)).unwrap(),
                compute_reference_occupancy(&case, size_request)
            );
        }
        if size_request != SizeRequest::Total {
            let (mut cursor, run) = (tree.create_cursor(None), &get_baseline_runs()[1]);
            let listed_placements: Vec<_> =
                std::iter::from_fn(|| tree.next_placements(&mut cursor, run).unwrap()).flatten().collect();
            prop_assert_eq!(count, listed_placements.len().into());
            assert_valid_placements(&case, size, &listed_placements);
            let cumulative_counts = run.run_untracked(|progress| tree.compute_cumulative_counts(progress)).unwrap();
            prop_assert_eq!(
                tree.unrank((0..listed_placements.len() as u64).collect(), &cumulative_counts, run).unwrap(),
                listed_placements
            );
        }
    }
}

#[test]
fn search_tree_supports_multiword_bit_sets() {
    let (piece, board, run) = ("amazon".parse().unwrap(), Board::plain(9, 17).unwrap(), Run::new());
    let graph = build_conflict_source(&piece, &board, &run).into_graph(&run).unwrap();
    let are_independent = |a: u32, b: u32| a != b && !graph.has_edge(a, b);
    let count_triples_with = |a: u32| {
        graph
            .vertices()
            .flat_map(|b| {
                (0..b).filter(move |&c| are_independent(a, b) && are_independent(a, c) && are_independent(b, c))
            })
            .count()
    };
    let expected: Vec<_> = graph.vertices().map(|vertex| count_triples_with(vertex).into()).collect();
    assert_eq!(
        run.run_untracked(|progress| SearchTree::new(&graph, 3..=3).compute_occupancy(progress)).unwrap().counts,
        expected
    );
}

#[test]
fn map_falls_back_to_search_if_sweep_exceeds_memory() {
    let (queen, board, request) =
        ("queen".parse().unwrap(), Board::plain(9, 9).unwrap(), CountRequest::new_exact(SizeRequest::Total));
    let run = &Run::new().with_threads(2).with_memory(30 << 20);
    let sweep =
        Sweep::from_components(build_conflict_source(&queen, &board, run).into_graph(run).unwrap(), request, run);
    assert!(prefer_search(&sweep, request, run).unwrap().is_none(), "the sweep must be the first choice");
    assert_eq!(
        sweep.plan_occupancy(run).and_then(|computation| computation.into_plan(run)).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
    let map = plan_occupancy(build_conflict_source(&queen, &board, run), request, run).unwrap().execute(run).unwrap();
    // OEIS A287227.
    assert_eq!(map.placement_count, 915_442u32.into());
}

/// Asserts that Pearson's chi-squared statistic lies within four standard deviations of its mean, on either side.
fn assert_uniform(mut source: PlacementSource, placement_count: usize, sampler_name: &str) {
    const SAMPLES_PER_PLACEMENT: usize = 200;
    let (mut frequencies, mut sample_count) = (HashMap::<_, f64>::new(), 0);
    let required_count = SAMPLES_PER_PLACEMENT * placement_count;
    while sample_count < required_count {
        for mut vertices in get_baseline_runs()[1]
            .run_untracked(|progress| source(required_count - sample_count, progress))
            .unwrap()
            .unwrap()
        {
            vertices.sort_unstable();
            *frequencies.entry(vertices).or_default() += 1.0;
            sample_count += 1;
        }
    }
    let statistic: f64 = frequencies
        .values()
        .map(|frequency| (frequency - SAMPLES_PER_PLACEMENT as f64).powi(2) / SAMPLES_PER_PLACEMENT as f64)
        .sum();
    let degrees_of_freedom = placement_count as f64 - 1.0;
    assert!(
        frequencies.len() == placement_count
            && (statistic - degrees_of_freedom).abs() < 4.0 * (2.0 * degrees_of_freedom).sqrt(),
        "{sampler_name}: {statistic} for {degrees_of_freedom}"
    );
}

#[test]
fn every_sampler_is_uniform() {
    let (run, create_random) = (&get_baseline_runs()[1], || Random::new(2005));
    let test_cases = [
        ("king", 4, SizeRequest::Largest(1)),
        ("king", 4, SizeRequest::Exactly(3)),
        ("bishop", 4, SizeRequest::Exactly(5)),
        ("queen", 6, SizeRequest::Exactly(5)),
        ("rook", 4, SizeRequest::Exactly(3)),
    ];
    for (piece, side_length, size_request) in test_cases {
        let case = Case {
            edge_list: None,
            piece: piece.into(),
            rows: side_length,
            cols: side_length,
            pipe_digits: vec![1; (side_length * side_length) as usize],
            wrap: Wrap::Flat,
            has_holes: false,
        };
        let ((size, count), graph, request) = (
            compute_reference_size_and_count(&case, size_request),
            build_conflict_graph(&case),
            CountRequest::new_exact(size_request),
        );
        let recording =
            Sweep::from_components(graph.clone(), request, run).plan_recording(run).unwrap().execute(run).unwrap();
        let sampler = RejectionSampler::try_new(10_000, &graph, size, run).unwrap().unwrap();
        let planned_sampler =
            plan_samples(build_conflict_source(&case.parse_piece(), &case.build_board(), run), request, 2005, run)
                .unwrap();
        let sources = [
            ("sweep", create_random_source(recording.into_ranking(), create_random())),
            (
                "tree",
                run.run_untracked(|progress| {
                    create_tree_sampler(SearchTree::new(&graph, size..=size), create_random(), progress)
                }),
            ),
            ("rejection sampling", plan_rejection_sampling(sampler, graph, create_random()).execute(run)),
            ("the planner's choice", planned_sampler.execute(run)),
        ];
        for (sampler_name, source) in sources {
            assert_uniform(source.unwrap(), (&count).try_into().unwrap(), &format!("{piece} by {sampler_name}"));
        }
    }
}

#[test]
fn seeded_samples_are_independent_of_threads_and_memory() {
    for (piece, side_length, pieces) in [
        ("king", 15, Pieces::Exactly(40)),
        ("king", 14, Pieces::Max),
        ("queen", 10, Pieces::Max),
        ("knight", 40, 9.into()),
    ] {
        let (piece, board) = (piece.parse().unwrap(), Board::plain(side_length, side_length).unwrap());
        let draw_samples = |seed, run: &Run| {
            place(&piece, &board).sample(pieces, seed, run).unwrap().take(30).map(Result::unwrap).collect::<Vec<_>>()
        };
        let expected = draw_samples(1, &get_runs()[0]);
        assert!(
            get_runs().iter().all(|run| draw_samples(1, &run.clone().with_memory(30 << 20)) == expected)
                && draw_samples(2, &get_runs()[0]) != expected
        );
    }
}

#[test]
fn maps_and_samples_use_annealed_order_under_any_limits() {
    const VERTEX_COUNT: u32 = 130;
    const PIECE_COUNT: usize = 42;
    let mut random = Random::new(1);
    let ring = (0..VERTEX_COUNT).map(|vertex| (vertex, (vertex + 1) % VERTEX_COUNT));
    let chords = (0..VERTEX_COUNT).step_by(2).map(|vertex| (vertex, random.sample_below(VERTEX_COUNT.into()) as u32));
    let board = Board::from_edges(VERTEX_COUNT.into(), ring.chain(chords).filter(|(a, b)| a != b)).unwrap();
    let (piece, request) = ("graph".parse().unwrap(), CountRequest::new_exact(SizeRequest::Exactly(PIECE_COUNT)));
    let (high_memory_run, low_memory_run) = (&get_runs()[1], &Run::new().with_threads(1).with_memory(100 << 20));
    let create_sweep =
        |run| Sweep::from_components(build_conflict_source(&piece, &board, run).into_graph(run).unwrap(), request, run);
    let improved_sweep = create_sweep(high_memory_run).improve_order(SweepPurpose::Unrank, high_memory_run).unwrap();
    assert!(improved_sweep.layout.order.is_annealed());

    let draw_samples = |sampler: Computation<PlacementSource>, run: &Run| {
        let mut source = sampler.execute(run).unwrap();
        run.run_untracked(|progress| source(10, progress)).unwrap().unwrap()
    };
    let annealed_sampler = improved_sweep
        .plan_recording(high_memory_run)
        .unwrap()
        .map(|recording| create_random_source(recording.into_ranking(), Random::new(1)));
    let expected = draw_samples(annealed_sampler, high_memory_run);
    for run in [high_memory_run, low_memory_run] {
        assert_eq!(
            draw_samples(plan_samples(build_conflict_source(&piece, &board, run), request, 1, run).unwrap(), run),
            expected
        );
    }

    let map_computation =
        plan_occupancy(build_conflict_source(&piece, &board, high_memory_run), request, high_memory_run).unwrap();
    assert!(
        map_computation.cost().seconds
            < create_sweep(high_memory_run).plan_occupancy(high_memory_run).unwrap().cost().seconds / 2.0
    );
}
