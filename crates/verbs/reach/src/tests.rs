//! Compares every search with a reference implementation that advances sets of squares one move at a time.

use std::collections::{BTreeSet, HashMap};

use boardcount_board::{Board, Square, Wrap};
use boardcount_reference::{
    Case, arbitrary_case, arbitrary_graph_case, arbitrary_leaper, arbitrary_piece, arbitrary_square_selection,
};
use boardcount_runtime::Run;
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{build_proptest_config, get_runs};
use proptest::prelude::*;
use proptest::sample::Index;

use super::route;
use super::segment_search::{self, RouteOutcome};
use crate::{Reach, reach};

fn compute_reference_distances(graph: &[Vec<usize>], starts: &[usize]) -> Vec<Option<u64>> {
    let (mut distances, mut frontier) = (vec![None; graph.len()], BTreeSet::from_iter(starts.iter().copied()));
    for distance in 0..graph.len() as u64 {
        frontier.iter().for_each(|&square| distances[square] = Some(distance));
        frontier =
            frontier.iter().flat_map(|&square| &graph[square]).copied().filter(|&to| distances[to].is_none()).collect();
    }
    distances
}

fn compute_reference_end_squares(graph: &[Vec<usize>], starts: &[usize], mut remaining_moves: u64) -> BTreeSet<usize> {
    let (mut squares, mut remaining_moves_by_set) = (BTreeSet::from_iter(starts.iter().copied()), HashMap::new());
    while remaining_moves > 0 {
        squares = squares.iter().flat_map(|&square| &graph[square]).copied().collect();
        remaining_moves -= 1;
        if let Some(previous_remaining) = remaining_moves_by_set.insert(squares.clone(), remaining_moves) {
            remaining_moves %= previous_remaining - remaining_moves;
        }
    }
    squares
}

/// Returns the sum of the squared move lengths of `route`, and its number of turns.
fn compute_route_cost(case: &Case, route: &[usize]) -> (i64, usize) {
    let compute_step = |pair: &[usize]| {
        let (from, to) = (case.get_square(pair[0]), case.get_square(pair[1]));
        [to.row - from.row, to.col - from.col]
    };
    let steps: Vec<[i64; 2]> = route.windows(2).map(compute_step).collect();
    let is_turn = |[a, b]: [[i64; 2]; 2]| a[0] * b[1] != a[1] * b[0] || a[0] * b[0] + a[1] * b[1] < 0;
    (
        steps.iter().flatten().map(|delta| delta * delta).sum(),
        steps.windows(2).filter(|pair| is_turn([pair[0], pair[1]])).count(),
    )
}

/// Lists every route of `move_count` moves to one of `goals` along increasing `distances`.
fn list_shortest_routes(
    graph: &[Vec<usize>],
    distances: &[Option<u64>],
    goals: &[usize],
    move_count: u64,
) -> Vec<Vec<usize>> {
    let mut routes: Vec<Vec<usize>> =
        (0..graph.len()).filter(|&square| distances[square] == Some(0)).map(|square| vec![square]).collect();
    for depth in 1..=move_count {
        let extend_route = |route: &Vec<usize>| -> Vec<Vec<usize>> {
            let successors = graph[route[route.len() - 1]].iter().filter(|&&to| distances[to] == Some(depth));
            successors.map(|&to| [&route[..], &[to]].concat()).collect()
        };
        routes = routes.iter().flat_map(extend_route).collect();
    }
    routes.retain(|route| goals.contains(&route[route.len() - 1]));
    routes
}

fn assert_matches_reference(case: &Case, [starts, goals]: [Vec<Index>; 2], max_moves: u64, runs: &[Run]) {
    let (open_squares, piece, board) = (case.list_open_squares(), case.parse_piece(), case.build_board());
    if open_squares.is_empty() {
        return;
    }
    let starts: Vec<usize> = starts.iter().map(|start| *start.get(&open_squares)).collect();
    let goals: Vec<usize> = goals.iter().map(|goal| goal.index(case.pipe_digits.len())).collect();
    let (graph, start_squares, goal_squares) =
        (case.build_reference_graph(&piece.moves), case.get_squares(&starts), case.get_squares(&goals));
    let expected_distances: Vec<_> = compute_reference_distances(&graph, &starts)
        .into_iter()
        .map(|distance| distance.filter(|&distance| distance <= max_moves))
        .collect();
    let (question, run) = (reach(&piece, &board).from_among(&start_squares).within(max_moves), &runs[0]);
    let flatten_map = |map: boardcount_board::Map<Option<u64>>| {
        map.rows().flatten().map(|distance| distance.flatten()).collect::<Vec<_>>()
    };
    for run in runs {
        assert_eq!(
            question.count(run),
            Ok(expected_distances.iter().flatten().count() as u64),
            "at {:?}",
            run.simd_level
        );
    }
    assert_eq!(flatten_map(question.map(run).unwrap()), expected_distances);
    assert_eq!(
        flatten_map(question.stay(true).exactly(max_moves).map(run).unwrap()),
        expected_distances.iter().map(|distance| distance.and(Some(max_moves))).collect::<Vec<_>>()
    );
    let max_distance = expected_distances.iter().flatten().copied().max().unwrap();
    let farthest_index = expected_distances.iter().position(|&distance| distance == Some(max_distance)).unwrap();
    assert_eq!(question.farthest(run), Ok((case.get_square(farthest_index), max_distance)));
    let min_distance = goals.iter().filter_map(|&goal| expected_distances[goal]).min();
    assert_eq!(question.moves_to_nearest(&goal_squares, run), Ok(min_distance));

    let path = question.path_to_nearest(&goal_squares, run).unwrap();
    assert_eq!(path.as_ref().map(|path| path.len() as u64 - 1), min_distance);
    if let Some(path) = path {
        let path: Vec<usize> = path.iter().map(|square| (square.row * case.cols + square.col) as usize).collect();
        assert!(starts.contains(&path[0]) && goals.contains(&path[path.len() - 1]));
        assert!(path.windows(2).all(|pair| graph[pair[0]].contains(&pair[1])));
        if case.pipe_digits.len() <= 64 && case.wrap == Wrap::Flat && case.edge_list.is_none() {
            let routes = list_shortest_routes(&graph, &expected_distances, &goals, path.len() as u64 - 1);
            assert_eq!(
                Some(compute_route_cost(case, &path)),
                routes.iter().map(|route| compute_route_cost(case, route)).min()
            );
        }
    }

    if case.pipe_digits.len() < 1000 {
        let (first, step) = (max_moves.saturating_sub(goals[0] as u64 % 9), 1 + starts[0] as u64 % 3);
        for with_limit in [Reach::within, Reach::exactly] {
            let mut terms = Vec::new();
            let record_term = |move_count, count| {
                terms.push(Ok((move_count, count)));
                std::ops::ControlFlow::Continue(())
            };
            with_limit(question, 0).sequence(first..=max_moves, step, run, record_term).unwrap();
            let count_single_term =
                |move_count| with_limit(question, move_count).count(run).map(|count| (move_count, count));
            assert_eq!(terms, (first..=max_moves).step_by(step as usize).map(count_single_term).collect::<Vec<_>>());
        }
        let (ends, exact_question) =
            (compute_reference_end_squares(&graph, &starts, max_moves), question.exactly(max_moves));
        assert_eq!(exact_question.count(run), Ok(ends.len() as u64));
        assert_eq!(
            flatten_map(exact_question.map(run).unwrap()),
            (0..graph.len()).map(|to| ends.contains(&to).then_some(max_moves)).collect::<Vec<_>>()
        );
    }
}

/// Tests the segment search directly, bypassing the planner.
fn assert_segment_search_matches_reference(
    case: &Case,
    [starts, goals]: [Vec<Index>; 2],
    max_moves: u64,
    max_seconds: f64,
) {
    let (open_squares, piece, board, run) =
        (case.list_open_squares(), case.parse_piece(), case.build_board(), &get_runs()[0]);
    if open_squares.is_empty() {
        return;
    }
    let [starts, goals] =
        [starts, goals].map(|indices| Vec::from_iter(indices.iter().map(|index| *index.get(&open_squares))));
    let (graph, start_squares) = (case.build_reference_graph(&piece.moves), case.get_squares(&starts));
    let (expected_distances, question) =
        (compute_reference_distances(&graph, &starts), reach(&piece, &board).from_among(&start_squares));
    let count_within_one_move = expected_distances.iter().flatten().filter(|&&distance| distance <= 1).count();
    for (question, expected_count) in [
        (question.within(1), count_within_one_move),
        (question.exactly(1), compute_reference_end_squares(&graph, &starts, 1).len()),
    ] {
        let actual = question.with_problem(None, run, |problem| {
            segment_search::plan_count(&problem).map(|computation| computation.execute(run)).transpose()
        });
        if let Some(actual) = actual.unwrap() {
            record_coverage("count");
            assert_eq!(actual, expected_count as u64);
        }
    }

    let min_distance =
        goals.iter().filter_map(|&goal| expected_distances[goal]).min().filter(|&distance| distance <= max_moves);
    let question = question.within(max_moves);
    match question
        .with_problem(Some(&case.get_squares(&goals)), run, |problem| {
            segment_search::find_route(&problem, max_seconds, run)
        })
        .unwrap()
    {
        RouteOutcome::Unknown => {}
        RouteOutcome::NoRoute => {
            record_coverage("no route");
            assert_eq!(min_distance, None);
        }
        RouteOutcome::Route(squares) => {
            record_coverage("route");
            let path: Vec<usize> =
                squares.iter().map(|square| (square.row * case.cols + square.col) as usize).collect();
            assert_eq!(Some(path.len() as u64 - 1), min_distance);
            assert!(starts.contains(&path[0]) && goals.contains(&path[path.len() - 1]));
            assert!(path.windows(2).all(|pair| graph[pair[0]].contains(&pair[1])));
            if path.len() <= 3 && case.wrap == Wrap::Flat {
                let bfs_route = question.path_to_nearest(&case.get_squares(&goals), run).unwrap().unwrap();
                assert!(
                    route::compute_sort_key(&squares, &board.as_grid())
                        <= route::compute_sort_key(&bfs_route, &board.as_grid())
                );
            }
        }
    }
}

fn arbitrary_move_limit() -> impl Strategy<Value = u64> {
    prop_oneof![4 => 0..6u64, 1 => 6..100u64, 1 => Just(u64::MAX), 1 => Just(10u64.pow(18))]
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(1000))]

    #[test]
    fn search_matches_reference_on_small_boards(
        case in arbitrary_case(arbitrary_piece(), (1..9i64, 1..9i64)),
        squares in [arbitrary_square_selection(), arbitrary_square_selection()],
        max_moves in arbitrary_move_limit(),
    ) {
        assert_matches_reference(&case, squares, max_moves, &get_runs()[..2]);
    }

    #[test]
    #[min_coverage("count" = 45, "no route" = 4, "route" = 35)]
    fn segment_search_matches_reference(
        case in arbitrary_case(arbitrary_piece(), (1..12i64, 1..12i64)),
        squares in [arbitrary_square_selection(), arbitrary_square_selection()],
        max_moves in arbitrary_move_limit(),
        max_seconds in prop_oneof![1 => Just(1e-6), 4 => Just(1e-3)],
    ) {
        assert_segment_search_matches_reference(&case, squares, max_moves, max_seconds);
    }

    #[test]
    fn search_matches_reference_on_small_graphs(
        case in arbitrary_graph_case(1..12),
        squares in [arbitrary_square_selection(), arbitrary_square_selection()],
        max_moves in arbitrary_move_limit(),
    ) {
        assert_matches_reference(&case, squares, max_moves, &get_runs()[..1]);
    }
}

proptest! {
    #![proptest_config(build_proptest_config(100))]

    #[test]
    fn search_matches_reference_across_words_and_pages(
        case in arbitrary_case(arbitrary_piece(), prop_oneof![(1..4i64, 60..200i64), (60..200i64, 1..4i64)]),
        squares in [arbitrary_square_selection(), arbitrary_square_selection()],
        max_moves in arbitrary_move_limit(),
    ) {
        assert_matches_reference(&case, squares, max_moves, &get_runs()[..1]);
    }

    #[test]
    fn search_matches_reference_on_multiword_graphs(
        case in arbitrary_graph_case(60..200),
        squares in [arbitrary_square_selection(), arbitrary_square_selection()],
        max_moves in 0..12u64,
    ) {
        assert_matches_reference(&case, squares, max_moves, &get_runs()[..1]);
    }

    #[test]
    fn multi_source_distance_is_minimum_over_pairs(
        piece in arbitrary_leaper(),
        squares in proptest::collection::vec((-60..60i64, -60..60i64), 3..8),
    ) {
        let (piece, plane, run) = (piece.parse().unwrap(), Board::plane(), Run::new());
        let squares: Vec<Square> = squares.into_iter().map(Square::from).collect();
        let (starts, goals) = squares.split_at(squares.len() / 2);
        let pairs = starts.iter().flat_map(|&start| goals.iter().map(move |&goal| (start, goal)));
        let min_distance =
            pairs.filter_map(|(start, goal)| reach(&piece, &plane).from(start).moves_to(goal, &run).unwrap()).min();
        let question = reach(&piece, &plane).from_among(starts);
        prop_assert_eq!(question.moves_to_nearest(goals, &run), Ok(min_distance));
        prop_assert_eq!(question.path_to_nearest(goals, &run).unwrap().map(|path| path.len() as u64 - 1), min_distance);
    }

    #[test]
    fn tiled_search_matches_reference(
        case in arbitrary_case("pipes|wazir".boxed(), (30..110i64, 30..110i64)),
        squares in [arbitrary_square_selection(), arbitrary_square_selection()],
        max_moves in 0..200u64,
    ) {
        assert_matches_reference(&Case { wrap: Wrap::Flat, ..case }, squares, max_moves, get_runs());
    }

    #[test]
    fn plane_matches_large_board(piece in arbitrary_leaper(), end in (-30..30i64, -30..30i64)) {
        let (piece, plane, run) = (piece.parse().unwrap(), Board::plane(), Run::new());
        // A wall in one corner disables the optimisations for translation-invariant boards.
        let board = Board::from_mask(500, 500, (0..500 * 500).map(|square| square > 0)).unwrap();
        let (on_plane, on_board) = (reach(&piece, &plane), reach(&piece, &board).from((250, 250)));
        prop_assert_eq!(on_plane.within(3).count(&run)?, on_board.within(3).count(&run)?);
        prop_assert_eq!(on_plane.moves_to(end, &run)?, on_board.moves_to((250 + end.0, 250 + end.1), &run)?);
    }
}

#[test]
fn memory_scales_with_reached_squares() {
    let (board, run) = (Board::plain(1_000_000, 1_000_000).unwrap(), Run::new().with_memory(200 << 20));
    let parse_piece = |text: &str| text.parse().unwrap();
    assert_eq!(reach(&parse_piece("step:1,1"), &board).from((0, 0)).count(&run), Ok(1_000_000));
    assert_eq!(reach(&parse_piece("bishop"), &board).from((0, 0)).within(1).count(&run), Ok(1_000_000));
    assert_eq!(reach(&parse_piece("knight"), &board).from((0, 0)).moves_to((7, 7), &run), Ok(Some(6)));
    assert_eq!(reach(&parse_piece("rook"), &board).from((0, 0)).moves_to((0, 5), &run), Ok(Some(1)));
    assert_eq!(reach(&parse_piece("ferz"), &board).from((0, 0)).moves_to((0, 1), &run), Ok(None));
    assert_eq!(reach(&parse_piece("knight"), &Board::plane()).moves_to((30_000, 30_000), &run), Ok(Some(20_000)));
}

#[test]
fn near_goal_fits_memory_limit_on_largest_board() {
    let (board, run) = (Board::plain(1_000_000_000, 1_000_000_000).unwrap(), Run::new().with_memory(200 << 20));
    let find_distance = |piece: &str, goal| reach(&piece.parse().unwrap(), &board).from((0, 0)).moves_to(goal, &run);
    assert_eq!(find_distance("queen", (5, 7)), Ok(Some(2)));
    assert_eq!(find_distance("nightrider", (0, 1)), Ok(Some(3)));
    assert_eq!(find_distance("R7", (70, 71)), Ok(Some(21)));
    assert_eq!(reach(&"queen".parse().unwrap(), &board).from((0, 0)).within(1).count(&run), Ok(2_999_999_998));
}

#[test]
fn distant_endpoints_fit_memory_limit() {
    let (knight, plane, run) = ("knight".parse().unwrap(), Board::plane(), Run::new().with_memory(200 << 20));
    let corners = [(30_000, 30_000), (-60_000, 60_000)].map(Square::from);
    assert_eq!(reach(&knight, &plane).moves_to_nearest(&corners, &run), Ok(Some(20_000)));
    assert_eq!(reach(&knight, &plane).from_among(&corners).within(2).count(&run), Ok(2 * 41));
}

#[test]
fn route_between_collinear_squares_is_straight() {
    let (plane, board, run) = (Board::plane(), Board::plain(700, 700).unwrap(), Run::new());
    for (piece, step) in [("king", (0, 1)), ("king", (-1, 0)), ("knight", (1, 2)), ("square:2", (0, -2))] {
        let (piece, line) =
            (piece.parse().unwrap(), (0..=150).map(|n| Square::new(350 + n * step.0, 350 + n * step.1)));
        let line: Vec<Square> = line.collect();
        for board in [&plane, &board] {
            assert_eq!(reach(&piece, board).from(line[0]).path_to(line[150], &run), Ok(Some(line.clone())));
        }
    }
}

#[test]
fn multiple_starts_are_rejected_if_pieces_can_block_each_other() {
    let (position, run) = ("R1R1/4".parse::<Board>().unwrap(), Run::new());
    let (rook, mao, starts) = ("rook".parse().unwrap(), "mao".parse().unwrap(), [(0, 0), (0, 2)].map(Square::from));
    let question = reach(&rook, &position).from_among(&starts);
    assert_eq!(question.within(1).count(&run), Ok(6));
    assert!(question.exactly(1).count(&run).is_err());
    assert!(reach(&mao, &position).from_among(&starts).count(&run).is_err());
}
