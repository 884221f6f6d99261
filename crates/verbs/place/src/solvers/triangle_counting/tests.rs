//! Compares each census with a brute-force count of all pairs and triples.

use boardcount_board::{Board, Wrap};
use boardcount_graph::Graph;
use boardcount_moves::Moves;
use boardcount_reference::{Case, arbitrary_case, arbitrary_placeable_piece};
use boardcount_runtime::Run;
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{build_proptest_config, get_runs};
use num_bigint::BigUint;
use proptest::prelude::*;

use super::{plan_graph_candidates, plan_without_graph};
use crate::count_request::{CountRequest, SizeRequest};
use crate::place;
use crate::tests::{arbitrary_count_request, build_conflict_graph, select_expected_entries};

fn compute_reference_counts(graph: &Graph) -> Vec<BigUint> {
    let list_non_neighbours = |a: u32| (0..a).filter(|&b| !graph.has_edge(a, b)).collect::<Vec<_>>();
    let non_neighbours: Vec<Vec<u32>> = graph.vertices().map(list_non_neighbours).collect();
    let count_third_vertices = |candidates: &[u32], b: u32| {
        non_neighbours[b as usize].iter().filter(|c| candidates.binary_search(c).is_ok()).count()
    };
    let triple_count = non_neighbours
        .iter()
        .flat_map(|candidates| candidates.iter().map(|&b| count_third_vertices(candidates, b)))
        .sum();
    let counts = [1, graph.len(), non_neighbours.iter().map(Vec::len).sum(), triple_count];
    counts.into_iter().take_while(|&count| count > 0).map(BigUint::from).collect()
}

fn arbitrary_size_request() -> impl Strategy<Value = SizeRequest> {
    proptest::sample::select(vec![SizeRequest::Exactly(3), SizeRequest::UpTo(3)])
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(300))]

    #[test]
    #[min_coverage("offsets" = 40)]
    fn offset_census_matches_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (0..12i64, 0..12i64)),
        size_request in prop_oneof![4 => arbitrary_size_request(), 1 => (0..3usize).prop_map(SizeRequest::UpTo)],
        request in arbitrary_count_request(),
    ) {
        let (case, request, run) = (
            Case { pipe_digits: vec![1; case.pipe_digits.len()], ..case },
            CountRequest { sizes: size_request, ..request },
            &get_runs()[1],
        );
        let board = case.build_board();
        if let Some(computation) =
            plan_without_graph(&Moves::new(&case.parse_piece().captures, board.try_grid()?)?, request, run)
        {
            record_coverage("offsets");
            prop_assert_eq!(
                computation.execute(run)?.to_entries(request),
                select_expected_entries(&compute_reference_counts(&build_conflict_graph(&case)), request)
            );
        }
    }

    #[test]
    #[min_coverage("lines" = 40)]
    fn line_census_matches_reference(
        case in arbitrary_case(
            prop_oneof![arbitrary_placeable_piece(), "(Q|NN|DD|Q3|R2|fR|B)(\\+(N|W|D|H|B2|NN)){0,2}"].boxed(),
            (2..12i64, 2..12i64)
        ),
        size_request in arbitrary_size_request(),
        request in arbitrary_count_request(),
        has_holes: bool,
    ) {
        let (mut case, request, run) = (
            Case { wrap: Wrap::Flat, has_holes, ..case },
            CountRequest { sizes: size_request, ..request },
            &get_runs()[1],
        );
        case.pipe_digits[2] = 0;
        let board = case.build_board();
        if let Some(computation) =
            plan_without_graph(&Moves::new(&case.parse_piece().captures, board.try_grid()?)?, request, run)
        {
            record_coverage("lines");
            prop_assert_eq!(
                computation.execute(run)?.to_entries(request),
                select_expected_entries(&compute_reference_counts(&build_conflict_graph(&case)), request)
            );
        }
    }

    #[test]
    #[min_coverage("2 computations" = 50)]
    fn neighbour_census_matches_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (0..11i64, 0..11i64)),
        size_request in arbitrary_size_request(),
        request in arbitrary_count_request(),
    ) {
        let (graph, request) = (build_conflict_graph(&case), CountRequest { sizes: size_request, ..request });
        let expected = select_expected_entries(&compute_reference_counts(&graph), request);
        for run in &get_runs()[..2] {
            for (computation_count, computation) in (1..).zip(plan_graph_candidates(graph.clone(), request, run)) {
                record_coverage(format!("{computation_count} computations"));
                prop_assert_eq!(&computation.execute(run)?.to_entries(request), &expected);
            }
        }
    }
}

/// OEIS A047659.
#[test]
fn three_queens_are_counted_without_building_graph() {
    let (queen, board) = ("queen".parse().unwrap(), Board::plain(1000, 1000).unwrap());
    let count = place(&queen, &board).verify(true).count(3, &Run::new().with_memory(20 << 20));
    assert_eq!(count, Ok(165_006_570_844_330_000u64.into()));
}
