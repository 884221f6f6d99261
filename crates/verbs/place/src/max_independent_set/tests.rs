//! Compares each solver for the maximum size with an exhaustive reference implementation.

use std::sync::atomic::AtomicUsize;

use boardcount_board::{Board, Wrap};
use boardcount_graph::Graph;
use boardcount_math::Random;
use boardcount_reference::{Case, arbitrary_case, arbitrary_leaper, arbitrary_placeable_piece};
use boardcount_runtime::{ErrorKind, Run};
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{build_proptest_config, get_runs};
use proptest::prelude::*;

use super::kernel::Kernel;
use super::local_search::LocalSearch;
use super::probe::create_searches;
use super::reduce::{Reducer, RuleSet};
use super::search::{SearchEstimate, WorkBudget};
use super::{matching, planner};
use crate::count_request::{CountRequest, SizeRequest};
use crate::tests::{build_conflict_graph, compute_case_reference_counts, compute_reference_counts};
use crate::{Pieces, place};

fn compute_reference_size(graph: &Graph) -> usize {
    let conflicts: Vec<u128> =
        graph.neighbours.iter().map(|neighbours| neighbours.iter().map(|other| 1 << other).sum()).collect();
    compute_reference_counts(&conflicts, (1 << graph.len()) - 1).len() - 1
}

/// Builds a nearly regular graph, so that the reduction rules leave a large kernel. A few edges join its
/// `cluster_count` clusters.
fn build_random_graph(vertex_count: u32, degree: usize, cluster_count: u32, seed: u64) -> Graph {
    let (mut random, mut edges) = (Random::new(seed), Vec::new());
    for cluster in 0..cluster_count {
        let mut endpoints: Vec<u32> = (0..vertex_count)
            .filter(|vertex| vertex * cluster_count / vertex_count == cluster)
            .collect::<Vec<_>>()
            .repeat(degree);
        while let Some(endpoint) = endpoints.pop().filter(|_| !endpoints.is_empty()) {
            edges.push((endpoint, endpoints.swap_remove(random.sample_below(endpoints.len() as u64) as usize)));
        }
        edges.push((0, random.sample_below(vertex_count.into()) as u32));
    }
    edges.retain(|(a, b)| a != b);
    Graph::from_edges(vertex_count as usize, &edges, Vec::new())
}

/// The parameters of a graph, since `Graph` does not implement `Debug`.
#[derive(Clone, Debug)]
enum GraphSpec {
    Random { vertex_count: u32, degree: usize, cluster_count: u32, seed: u64 },
    Board(Case),
}

impl GraphSpec {
    fn build_graph(&self) -> Graph {
        match *self {
            Self::Random { vertex_count, degree, cluster_count, seed } => {
                build_random_graph(vertex_count, degree, cluster_count, seed)
            }
            Self::Board(ref case) => build_conflict_graph(case),
        }
    }
}

fn arbitrary_graph_spec() -> impl Strategy<Value = GraphSpec> {
    let random_graph_parameters = (1..40u32, 1..9usize, 1..4u32, any::<u64>());
    let board_cases = prop_oneof![
        arbitrary_case(arbitrary_placeable_piece(), (1..6i64, 1..7i64)).boxed(),
        arbitrary_case("K|KN|hex-wazir".boxed(), (5..9i64, 5..8i64)).boxed()
    ];
    prop_oneof![
        random_graph_parameters.prop_map(|(vertex_count, degree, cluster_count, seed)| GraphSpec::Random {
            vertex_count,
            degree,
            cluster_count,
            seed
        }),
        board_cases.prop_filter("a square", |case| !case.list_open_squares().is_empty()).prop_map(GraphSpec::Board),
    ]
}

/// Returns the result of each search, and of each probe that finishes, given a placement of `known_size` pieces.
fn solve_with_each_search(graph: &Graph, known_size: usize, run: &Run) -> Vec<usize> {
    let mut sizes = Vec::new();
    for (search_count, mut search) in (1..).zip(create_searches(graph)) {
        record_coverage(format!("{search_count} searches"));
        let (probed_size, solved_size) = (AtomicUsize::new(known_size), AtomicUsize::new(known_size));
        let estimate = run.run_untracked(|progress| {
            WorkBudget::run_with_limit(0.0, f64::MAX, progress, |budget| {
                let estimate = search.estimate_search(&probed_size, budget).unwrap();
                search.find_max_size(&solved_size, budget).map(|()| estimate).unwrap()
            })
        });
        sizes.push(solved_size.into_inner());
        sizes.extend(matches!(estimate, SearchEstimate::Finished).then(|| probed_size.into_inner()));
    }
    sizes
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(200))]

    #[test]
    fn reduction_rules_preserve_maximum_size(
        spec in arbitrary_graph_spec(),
        uses_folding: bool,
        max_steps in prop_oneof![0..500usize, Just(usize::MAX)],
    ) {
        let graph = spec.build_graph();
        let mut kernel = Kernel::new(&graph);
        Reducer::new(&mut kernel, if uses_folding { RuleSet::All } else { RuleSet::NoFolding }).apply_rules(max_steps);
        let edges: Vec<_> = kernel.vertices().flat_map(|a| kernel.neighbours(a).iter().map(move |&b| (a, b))).collect();
        let remaining_graph = if uses_folding { graph.with_edges(&edges) } else { graph.clone() }
            .induce_subgraph(&kernel.vertices().collect::<Vec<_>>());
        prop_assert_eq!(kernel.piece_count + compute_reference_size(&remaining_graph), compute_reference_size(&graph));
        prop_assert!(kernel.compute_upper_bound() >= compute_reference_size(&remaining_graph));
    }

    #[test]
    #[min_coverage("2 searches" = 50, "3 searches" = 20)]
    fn each_search_matches_reference(
        spec in arbitrary_graph_spec(),
        deficit in 0..4usize,
        run_index: prop::sample::Index,
    ) {
        let graph = spec.build_graph();
        let size = compute_reference_size(&graph);
        for solved_size in
            solve_with_each_search(&graph, size.saturating_sub(deficit * deficit), run_index.get::<Run>(get_runs()))
        {
            prop_assert_eq!(solved_size, size);
        }
    }

    #[test]
    fn selected_solver_matches_reference_on_graphs(spec in arbitrary_graph_spec()) {
        let (graph, run) = (spec.build_graph(), &get_runs()[1]);
        let size = planner::select_solver(graph.clone(), CountRequest::new_exact(SizeRequest::Largest(1)), run)
            .unwrap()
            .execute(run);
        prop_assert_eq!(size, Ok(compute_reference_size(&graph)));
    }

    #[test]
    fn local_search_never_exceeds_maximum_size(spec in arbitrary_graph_spec()) {
        let graph = spec.build_graph();
        let mut local_search = LocalSearch::new(&graph);
        local_search.run_steps(20_000, usize::MAX, &get_runs()[0]).unwrap();
        prop_assert!((1..=compute_reference_size(&graph)).contains(&local_search.best_size));
    }

    #[test]
    #[min_coverage("bipartite" = 20, "lines" = 10)]
    fn matching_solvers_match_reference(
        case in arbitrary_case(prop_oneof!["W|N|R|B|DD|fRrR", arbitrary_leaper()].boxed(), (1..7i64, 1..8i64)),
    ) {
        for (component, _) in build_conflict_graph(&case).into_distinct_components() {
            for (label, computation) in [
                ("bipartite", matching::plan_for_bipartite(&component)),
                ("lines", matching::plan_for_line_graph(&component)),
            ] {
                let Some(computation) = computation else { continue };
                record_coverage(label);
                prop_assert_eq!(computation.execute(&get_runs()[0]), Ok(compute_reference_size(&component)));
            }
        }
    }

    #[test]
    fn selected_solver_matches_reference_on_boards(
        case in arbitrary_case(prop_oneof!["R|B", arbitrary_placeable_piece()].boxed(), (0..6i64, 0..7i64)),
        should_verify: bool,
    ) {
        let size =
            place(&case.parse_piece(), &case.build_board()).verify(should_verify).size(Pieces::Max, &get_runs()[1]);
        prop_assert_eq!(size, Ok(Some(compute_case_reference_counts(&case).len() as u64 - 1)));
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(10))]

    /// These graphs are too large for the reference implementation, so the searches are compared with one another.
    #[test]
    #[min_coverage("2 searches" = 50)]
    fn searches_agree_on_multi_word_bit_sets(
        vertex_count in 65..90u32,
        degree in 3..20usize,
        cluster_count in 1..3u32,
        seed: u64,
    ) {
        let graph = build_random_graph(vertex_count, degree, cluster_count, seed);
        let sizes = solve_with_each_search(&graph, 0, &get_runs()[1]);
        prop_assert!(sizes.len() >= 2 && sizes.iter().all(|&size| size == sizes[0]));
    }

    #[test]
    fn maximum_size_matches_largest_counted_size(case in arbitrary_case("K|N|W|KD".boxed(), (10..15i64, 8..11i64))) {
        let (piece, board, run) = (case.parse_piece(), Case { wrap: Wrap::Flat, ..case }.build_board(), &get_runs()[1]);
        let question = place(&piece, &board);
        prop_assert_eq!(question.size(Pieces::Max, run).unwrap(), Some(question.top(1, run).unwrap()[0].0));
    }
}

#[test]
fn maximum_size_is_found_on_boards_too_large_to_count() {
    for (piece, side, size) in [
        ("knight", 101, 5101),
        ("queen", 30, 30),
        ("king", 101, 2601),
        ("bishop", 200, 398),
        ("rook", 1 << 29, 1 << 29),
    ] {
        let (piece, board) = (piece.parse().unwrap(), Board::plain(side, side).unwrap());
        assert_eq!(place(&piece, &board).verify(true).size(Pieces::Max, &get_runs()[1]), Ok(Some(size)));
    }
}

#[test]
fn search_fails_when_budget_is_exhausted() {
    let searches: Vec<_> = create_searches(&build_random_graph(400, 12, 1, 1)).collect();
    assert!(!searches.is_empty());
    for search in searches {
        let solve = |budget: &mut WorkBudget| search.find_max_size(&AtomicUsize::new(0), budget);
        let result = get_runs()[1].run_untracked(|progress| WorkBudget::run_with_limit(0.0, 1e-3, progress, solve));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
