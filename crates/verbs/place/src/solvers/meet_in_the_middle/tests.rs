//! Compares meet in the middle with a reference search that fills one row at a time.

use boardcount_board::Wrap;
use boardcount_graph::Graph;
use boardcount_reference::{Case, arbitrary_case, arbitrary_placeable_piece};
use boardcount_runtime::Run;
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{build_proptest_config, get_runs};
use proptest::prelude::*;

use super::layout::Layout;
use super::{plan_count, plan_with_word_type};
use crate::tests::{build_conflict_graph, compute_case_reference_counts};

/// Returns rooks with additional moves, which cover every kind of symmetry.
fn arbitrary_extended_rook() -> BoxedStrategy<String> {
    let named_pieces = "Q|Q|QN|Q\\+NN|RN|RF|R\\+frB|R\\+flB|R\\+step:1,2|R".boxed();
    prop_oneof![
        named_pieces,
        arbitrary_placeable_piece().prop_map(|piece| if piece == "pipes" { piece } else { format!("R+{piece}") })
    ]
    .boxed()
}

fn count_reference_placements(graph: &Graph, placed_vertices: &mut Vec<u32>, lines: &[Vec<u32>]) -> u128 {
    let Some((line, remaining_lines)) = lines.split_first() else { return 1 };
    let mut count = 0;
    for &vertex in line {
        if placed_vertices.iter().all(|&other| !graph.has_edge(vertex, other)) {
            placed_vertices.push(vertex);
            count += count_reference_placements(graph, placed_vertices, remaining_lines);
            placed_vertices.pop();
        }
    }
    count
}

fn build_plain_graph(piece: &str, side: i64, wrap: Wrap) -> Graph {
    let digits = vec![1; (side * side) as usize];
    build_conflict_graph(&Case {
        piece: piece.into(),
        rows: side,
        cols: side,
        pipe_digits: digits,
        wrap,
        has_holes: false,
        edge_list: None,
    })
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(200))]

    #[test]
    #[min_coverage("meet in the middle" = 2)]
    fn solver_declines_or_matches_reference(
        case in arbitrary_case(
            prop_oneof![arbitrary_extended_rook(), arbitrary_placeable_piece()].boxed(),
            (1..6i64, 1..6i64)
        ),
        piece_count in 0..6usize,
        is_verification: bool,
    ) {
        if let Some(computation) =
            plan_count(&build_conflict_graph(&case), piece_count, is_verification, &get_runs()[0])
        {
            record_coverage("meet in the middle");
            prop_assert_eq!(
                compute_case_reference_counts(&case).get(piece_count).cloned().unwrap_or_default(),
                computation.execute(&get_runs()[0]).unwrap().into()
            );
        }
    }

    #[test]
    #[min_coverage("meet in the middle" = 45)]
    fn one_piece_per_line_matches_reference(
        case in arbitrary_case(
            arbitrary_extended_rook(),
            prop_oneof![(2..9i64, 2..9i64), (2..10i64).prop_map(|side| (side, side))]
        ),
        is_verification: bool,
        run_index: prop::sample::Index,
    ) {
        let (graph, run) = (
            build_conflict_graph(&Case { has_holes: case.piece != "pipes", ..case }),
            run_index.get::<Run>(get_runs()),
        );
        let list_lines = |axis: usize| {
            let collect_line = |coordinate: i32| {
                graph
                    .vertices()
                    .filter(|&vertex| graph.coordinates[vertex as usize][axis] == f64::from(coordinate))
                    .collect()
            };
            (0..10).map(collect_line).filter(|line: &Vec<u32>| !line.is_empty()).collect::<Vec<_>>()
        };
        let lines = std::cmp::min_by_key(list_lines(0), list_lines(1), Vec::len);
        if let Some(default_computation) = plan_count(&graph, lines.len(), is_verification, run) {
            record_coverage("meet in the middle");
            let u128_computation = plan_with_word_type::<u128>(Layout::new(&graph, is_verification).unwrap(), run);
            let expected = Ok(count_reference_placements(&graph, &mut Vec::new(), &lines));
            prop_assert_eq!(&default_computation.execute(run), &expected);
            prop_assert_eq!(&u128_computation.execute(run), &expected);
        }
    }
}

#[test]
fn symmetries_are_detected_except_in_verification() {
    for (piece, wrap, expected_count) in [("Q", Wrap::Flat, 4), ("R+frB", Wrap::Flat, 2), ("Q", Wrap::Torus, 28)] {
        let count_symmetries = |is_verification| {
            Layout::new(&build_plain_graph(piece, 7, wrap), is_verification).unwrap().symmetry_count()
        };
        assert_eq!([count_symmetries(false), count_symmetries(true)], [expected_count, 1], "{piece}");
    }
}

/// Each half has 720 placements, which is more than one bit vector holds.
#[test]
fn rook_count_equals_factorial() {
    for run in get_runs() {
        assert_eq!(
            plan_count(&build_plain_graph("R", 12, Wrap::Flat), 12, false, run).unwrap().execute(run),
            Ok((1..=12).product())
        );
    }
}
