//! Tests each solver against a reference implementation that branches on every square.

use std::collections::{HashMap, HashSet};

use boardcount_board::{Board, BoardReader, Wrap};
use boardcount_graph::Graph;
use boardcount_graph::order::rank_orders;
use boardcount_math::Modulus;
use boardcount_moves::Moves;
use boardcount_piece::Piece;
use boardcount_reference::{Case, arbitrary_case, arbitrary_leaper, arbitrary_placeable_piece};
use boardcount_runtime::{ErrorKind, Run};
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{arbitrary_modulus, build_proptest_config, get_baseline_runs, get_runs};
use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;

use super::conflicts;
use super::count_request::{CountRequest, SizeRequest};
use super::planner::independent::{plan_count, plan_grid_count};
use super::problem::{ConflictSource, Problem};
use super::rules::estimate;
use super::size_counts::{CountComputation, VertexOccupancy};
use super::solvers::local_expansion::LocalExpansion;
use super::solvers::{bitset_search, cluster_expansion, rooks};
use crate::{formula, place};

/// Returns the counts by size, given the conflicts of each vertex as a bit mask.
pub(super) fn compute_reference_counts(conflicts: &[u128], open_mask: u128) -> Vec<BigUint> {
    fn count_subsets(free_mask: u128, conflicts: &[u128], cache: &mut HashMap<u128, Vec<u128>>) -> Vec<u128> {
        if free_mask == 0 || cache.contains_key(&free_mask) {
            return cache.get(&free_mask).cloned().unwrap_or(vec![1]);
        }
        let remaining_mask = free_mask & (free_mask - 1);
        let (mut counts, counts_with_piece) = (
            count_subsets(remaining_mask, conflicts, cache),
            count_subsets(remaining_mask & !conflicts[free_mask.trailing_zeros() as usize], conflicts, cache),
        );
        counts.resize(counts.len().max(counts_with_piece.len() + 1), 0);
        counts[1..].iter_mut().zip(counts_with_piece).for_each(|(count, addend)| *count += addend);
        cache.entry(free_mask).or_insert(counts).clone()
    }
    count_subsets(open_mask, conflicts, &mut HashMap::new()).into_iter().map(BigUint::from).collect()
}

/// Returns the conflicts of each square, and the open squares, as bit masks.
pub(super) fn build_conflict_masks(case: &Case) -> (Vec<u128>, u128) {
    let mut conflicts = vec![0; case.pipe_digits.len()];
    for (from, targets) in case.build_reference_graph(&case.parse_piece().captures).into_iter().enumerate() {
        for to in targets {
            conflicts[from] |= 1 << to;
            conflicts[to] |= 1 << from;
        }
    }
    (conflicts, case.list_open_squares().into_iter().map(|square| 1 << square).sum())
}

pub(super) fn compute_case_reference_counts(case: &Case) -> Vec<BigUint> {
    let (conflicts, open_mask) = build_conflict_masks(case);
    compute_reference_counts(&conflicts, open_mask)
}

/// For each open square, counts the placements on the squares that a piece there leaves free.
pub(super) fn compute_reference_occupancy(case: &Case, size_request: SizeRequest) -> VertexOccupancy {
    let ((conflicts, open_mask), max_size) =
        (build_conflict_masks(case), compute_case_reference_counts(case).len() - 1);
    let count_with_piece_on = |square: usize| {
        let counts = compute_reference_counts(&conflicts, open_mask & !conflicts[square] & !(1 << square));
        let size = if let SizeRequest::Exactly(size) = size_request { size } else { max_size };
        let count_at_size = size
            .checked_sub(1)
            .and_then(|other_piece_count| counts.get(other_piece_count).cloned())
            .unwrap_or_default();
        if size_request == SizeRequest::Total { counts.iter().sum() } else { count_at_size }
    };
    let (size, placement_count) = if size_request == SizeRequest::Total {
        (0, compute_case_reference_counts(case).iter().sum())
    } else {
        compute_reference_size_and_count(case, size_request)
    };
    VertexOccupancy {
        counts: case.list_open_squares().into_iter().map(count_with_piece_on).collect(),
        size,
        placement_count,
    }
}

/// Returns the size and the number of the placements that a list for `size_request` contains.
pub(super) fn compute_reference_size_and_count(case: &Case, size_request: SizeRequest) -> (usize, BigUint) {
    let counts = compute_case_reference_counts(case);
    let size = if let SizeRequest::Exactly(size) = size_request { size } else { counts.len() - 1 };
    (size, counts.get(size).cloned().unwrap_or_default())
}

/// Asserts that `placements` are valid, distinct and of `size` pieces each.
pub(super) fn assert_valid_placements(case: &Case, size: usize, placements: &[Vec<u32>]) {
    let ((conflicts, _), squares) = (build_conflict_masks(case), case.list_open_squares());
    let mut seen_masks = HashSet::new();
    for vertices in placements {
        let occupied_mask =
            vertices.iter().fold(0u128, |occupied_mask, &vertex| occupied_mask | 1 << squares[vertex as usize]);
        assert!(
            vertices.iter().all(|&vertex| conflicts[squares[vertex as usize]] & occupied_mask == 0),
            "{vertices:?}"
        );
        assert!(
            vertices.len() == size && occupied_mask.count_ones() as usize == size && seen_masks.insert(occupied_mask),
            "{vertices:?}"
        );
    }
}

/// The size requests that maps accept. Lists and samples accept all but the total.
pub(super) fn arbitrary_single_size_request() -> impl Strategy<Value = SizeRequest> {
    prop_oneof![
        1 => Just(SizeRequest::Total),
        2 => Just(SizeRequest::Largest(1)),
        4 => (0..7usize).prop_map(SizeRequest::Exactly),
        1 => (7..30usize).prop_map(SizeRequest::Exactly),
    ]
}

pub(super) fn select_expected_entries(counts: &[BigUint], request: CountRequest) -> Vec<(u64, BigUint)> {
    let all_entries = (0..).zip(counts.iter().cloned());
    let entries: Vec<(u64, BigUint)> = match request.sizes {
        SizeRequest::Total => vec![(0, counts.iter().sum())],
        SizeRequest::UpTo(max_size) => all_entries.take(max_size.saturating_add(1)).collect(),
        SizeRequest::Exactly(size) => vec![(size as u64, counts.get(size).cloned().unwrap_or_default())],
        SizeRequest::Largest(size_count) => all_entries.skip(counts.len().saturating_sub(size_count)).collect(),
    };
    entries
        .into_iter()
        .map(|(size, count)| (size, request.modulus.map_or(count.clone(), |modulus| count % modulus.get())))
        .collect()
}

pub(super) fn arbitrary_count_request() -> impl Strategy<Value = CountRequest> {
    let size_requests = prop_oneof![
        Just(SizeRequest::Total),
        Just(SizeRequest::UpTo(usize::MAX)),
        (1..12usize).prop_map(SizeRequest::UpTo),
        prop_oneof![1..12usize, 12..50usize].prop_map(SizeRequest::Exactly),
        prop_oneof![1..4usize, 4..30usize].prop_map(SizeRequest::Largest),
    ];
    (size_requests, arbitrary_modulus(), proptest::bool::weighted(0.3)).prop_map(
        |(size_request, modulus, is_verification)| CountRequest {
            sizes: size_request,
            modulus: modulus.map(|modulus| Modulus::new(modulus).unwrap()),
            is_verification,
        },
    )
}

pub(super) fn build_conflict_source<'a>(piece: &'a Piece, board: &'a Board, run: &Run) -> ConflictSource<'a> {
    Problem::new(piece, board).build_conflict_source(run).unwrap()
}

pub(super) fn build_conflict_graph(case: &Case) -> Graph {
    let board = case.build_board();
    conflicts::build_graph_from_moves(
        &Moves::new(&case.parse_piece().captures, board.try_grid().unwrap()).unwrap(),
        &get_runs()[0],
    )
    .unwrap()
}

fn execute_count(computation: CountComputation, request: CountRequest, run: &Run) -> Vec<(u64, BigUint)> {
    computation.execute(run).unwrap().to_entries(request)
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(250))]

    #[test]
    fn planned_solver_matches_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (0..6i64, 0..7i64)),
        request in arbitrary_count_request(),
    ) {
        let run = &get_baseline_runs()[1];
        let computation =
            plan_count(build_conflict_source(&case.parse_piece(), &case.build_board(), run), request, run).unwrap();
        prop_assert_eq!(
            execute_count(computation, request, run),
            select_expected_entries(&compute_case_reference_counts(&case), request)
        );
    }

    #[test]
    #[min_coverage("local_expansion" = 45)]
    fn local_cluster_expansion_matches_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (0..7i64, 0..8i64)),
        max_size in 0..7usize,
        request in arbitrary_count_request(),
    ) {
        let (request, run) = (CountRequest { sizes: SizeRequest::UpTo(max_size), ..request }, &get_baseline_runs()[1]);
        let expansion = LocalExpansion::from_graph(&build_conflict_graph(&case), request, run).unwrap();
        prop_assume!(expansion.cost.seconds < 0.05);
        record_coverage("local_expansion");
        prop_assert_eq!(
            execute_count(expansion.plan_count_by_size(request), request, run),
            select_expected_entries(&compute_case_reference_counts(&case), request)
        );
    }

    #[test]
    fn pair_count_equals_non_edge_count(case in arbitrary_case(arbitrary_placeable_piece(), (1..9i64, 1..9i64))) {
        let case = Case { pipe_digits: vec![1; case.pipe_digits.len()], ..case };
        let pair_count =
            case.pipe_digits.len() * (case.pipe_digits.len() - 1) / 2 - build_conflict_graph(&case).edge_count();
        prop_assert_eq!(
            place(&case.parse_piece(), &case.build_board()).count(2, &get_runs()[0]),
            Ok(pair_count.into())
        );
    }

    #[test]
    fn backtracking_search_matches_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (1..5i64, 1..6i64)),
        request in arbitrary_count_request(),
    ) {
        prop_assume!(!case.list_open_squares().is_empty());
        let (graph, expected) =
            (build_conflict_graph(&case), select_expected_entries(&compute_case_reference_counts(&case), request));
        for run in get_runs() {
            prop_assert_eq!(
                &execute_count(bitset_search::plan_count(&graph, request, run).unwrap(), request, run),
                &expected
            );
        }
    }

    #[test]
    #[min_coverage("rooks" = 15)]
    fn rook_numbers_match_reference(
        case in arbitrary_case("R|B|DD|fRrR|frBflB|sRfrB".boxed(), (1..7i64, 1..7i64)),
        request in arbitrary_count_request(),
    ) {
        let (board, run) = (case.build_board(), &get_runs()[0]);
        if let Some(computation) = rooks::plan_count(
            &Moves::new(&case.parse_piece().captures, board.try_grid().unwrap()).unwrap(),
            request,
            run,
        )
        .unwrap()
        {
            record_coverage("rooks");
            prop_assert_eq!(
                execute_count(computation, request, run),
                select_expected_entries(&compute_case_reference_counts(&case), request)
            );
        }
    }

    #[test]
    fn arbitrary_graph_counts_match_reference(
        vertex_count in 1..26usize,
        edges in proptest::collection::vec((0..26usize, 0..26usize), 0..70),
        request in arbitrary_count_request(),
    ) {
        let (mut conflicts, mut text) = (vec![0; vertex_count], format!("p edge {vertex_count} {}\n", edges.len()));
        for (a, b) in edges.into_iter().map(|(a, b)| (a % vertex_count, b % vertex_count)) {
            conflicts[a] |= 1 << b;
            conflicts[b] |= 1 << a;
            text += &format!("e {} {}\n", a + 1, b + 1);
        }
        let computation = plan_count(
            build_conflict_source(&"graph".parse().unwrap(), &text.parse().unwrap(), &get_runs()[0]),
            request,
            &get_runs()[0],
        )
        .unwrap();
        prop_assert_eq!(
            execute_count(computation, request, &get_runs()[0]),
            select_expected_entries(&compute_reference_counts(&conflicts, (1 << vertex_count) - 1), request)
        );
    }

    #[test]
    fn points_conflict_by_exact_distance(
        points in proptest::collection::vec([-12..12i32, -12..12i32, -12..12i32], 0..16),
        height in 0..2i32,
        radius in 0..14i32,
    ) {
        let points: Vec<[i32; 3]> = points.into_iter().map(|[x, y, z]| [x, y, 3 + z * height]).collect();
        let is_within_radius =
            |a: &[i32; 3], b: &[i32; 3]| (0..3).map(|axis| (a[axis] - b[axis]).pow(2)).sum::<i32>() <= radius * radius;
        let conflicts: Vec<u128> = points
            .iter()
            .map(|a| (0..points.len()).filter(|&b| is_within_radius(a, &points[b])).map(|b| 1 << b).sum())
            .collect();
        // Tenths have no exact binary form.
        let text: String = points.iter().map(|[x, y, z]| format!("{x}e-1,{y}e-1,{z}e-1\n")).collect();
        let board = BoardReader::new().read(format!("x,y,z\n{text}").as_bytes()).unwrap();
        let counts = place(&format!("disk:{radius}e-1").parse().unwrap(), &board).counts(&get_runs()[0]).unwrap();
        prop_assert_eq!(
            counts,
            (0..).zip(compute_reference_counts(&conflicts, (1 << points.len()) - 1)).collect::<Vec<_>>()
        );
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(60))]

    #[test]
    fn search_supports_multiword_bit_sets(
        case in arbitrary_case(arbitrary_placeable_piece(), (8..20i64, 8..20i64)),
        piece_count in 2..4usize,
    ) {
        let (graph, request) =
            (build_conflict_graph(&case), CountRequest::new_exact(SizeRequest::Exactly(piece_count)));
        let list_earlier_non_neighbours =
            |a: u32| graph.vertices().take(a as usize).filter(|&b| !graph.has_edge(a, b)).collect::<Vec<_>>();
        let earlier_non_neighbours: Vec<Vec<u32>> = graph.vertices().map(list_earlier_non_neighbours).collect();
        let count_third_vertices = |a: usize, b: u32| {
            earlier_non_neighbours[b as usize]
                .iter()
                .filter(|c| earlier_non_neighbours[a].binary_search(c).is_ok())
                .count()
        };
        let pairs =
            earlier_non_neighbours.iter().enumerate().flat_map(|(a, others)| others.iter().map(move |&b| (a, b)));
        let count: usize = pairs.map(|(a, b)| if piece_count == 2 { 1 } else { count_third_vertices(a, b) }).sum();
        prop_assert_eq!(
            execute_count(
                bitset_search::plan_count(&graph, request, &get_baseline_runs()[1]).unwrap(),
                request,
                &get_baseline_runs()[1]
            ),
            [(piece_count as u64, count.into())]
        );
    }

    #[test]
    #[min_coverage("series" = 30)]
    fn cluster_series_matches_direct_count(
        case in arbitrary_case(arbitrary_leaper(), (1..24i64, 1..24i64)),
        piece_count in 2..5usize,
        is_verification: bool,
        modulus in arbitrary_modulus(),
    ) {
        let board = Board::plain(case.rows as u64, case.cols as u64).unwrap().with_wrap(case.wrap).unwrap();
        let (request, run) = (
            CountRequest {
                sizes: SizeRequest::Exactly(piece_count),
                modulus: modulus.map(|modulus| Modulus::new(modulus).unwrap()),
                is_verification,
            },
            &get_baseline_runs()[1],
        );
        let captures = Moves::new(&case.parse_piece().captures, board.try_grid().unwrap()).unwrap();
        if let Some(computation) =
            cluster_expansion::plan_count(&captures, piece_count, request, plan_grid_count, run).unwrap()
        {
            record_coverage("series");
            let direct_count = plan_count(
                ConflictSource::Graph(conflicts::build_graph_from_moves(&captures, run).unwrap()),
                request,
                run,
            )
            .unwrap();
            prop_assert_eq!(execute_count(computation, request, run), execute_count(direct_count, request, run));
        }
    }
}

proptest! {
    #![proptest_config(build_proptest_config(25))]

    #[test]
    fn formula_holds_exactly_from_least_n(
        piece in "K|W|F|fN|AD|gold|pawn|R2|step:0,3|step:-1,2|disk:0",
        k in 0..5u64,
    ) {
        let (piece, run) = (piece.parse().unwrap(), &get_baseline_runs()[1]);
        let formula = formula(&piece, k, run).unwrap();
        for n in formula.least_n().saturating_sub(1)..formula.least_n() + 5 {
            let value =
                formula.coefficients().iter().rev().fold(BigInt::ZERO, |partial_value, term| partial_value * n + term);
            let board = Board::plain(n, n).unwrap();
            let graph = ConflictSource::Graph(build_conflict_source(&piece, &board, run).into_graph(run).unwrap());
            let request = CountRequest::new_exact(SizeRequest::Exactly(k as usize));
            let count = execute_count(plan_count(graph, request, run).unwrap(), request, run).swap_remove(0).1;
            prop_assert_eq!(value == (count * formula.denominator()).into(), n >= formula.least_n(), "n = {}", n);
        }
    }
}

#[test]
fn ordering_without_coordinates_keeps_state_count_low() {
    let squares: Vec<(i32, i32)> = (0..400)
        .map(|index| index * 173 % 400)
        .map(|position| (position / 20, position % 20))
        .filter(|(r, c)| (r * r + 3 * c) % 7 != 0)
        .collect();
    let are_adjacent =
        |a: usize, b: usize| (squares[a].0 - squares[b].0).abs().max((squares[a].1 - squares[b].1).abs()) == 1;
    let edges: Vec<_> = (0..squares.len())
        .flat_map(|a| (0..a).filter(move |&b| are_adjacent(a, b)).map(move |b| (a as u32, b as u32)))
        .collect();
    let coordinates = squares.iter().map(|&(row, col)| [f64::from(row), f64::from(col)]).collect();
    let estimate_states = |coordinates| {
        let graph = Graph::from_edges(squares.len(), &edges, coordinates);
        rank_orders(&graph, &|order| estimate::estimate_profile(&graph, order), &Run::new())[0]
            .profile
            .mean_state_count()
    };
    assert!(estimate_states(Vec::new()) < 3.0 * estimate_states(coordinates));
}

#[test]
fn wheel_graph_and_excess_piece_counts_are_within_limits() {
    let wheel: String = (2..=2001).map(|rim| format!("e 1 {rim}\ne {rim} {}\n", (rim - 1) % 2000 + 2)).collect();
    let (graph_piece, wheel) = ("graph".parse().unwrap(), format!("p edge 2001 4000\n{wheel}").parse().unwrap());
    // The number of placements on the rim is a Lucas number, and a piece on the hub adds one more.
    let lucas_number = (0..2000).fold((BigUint::from(2u8), BigUint::from(1u8)), |(a, b), _| (b.clone(), a + b)).0;
    assert_eq!(place(&graph_piece, &wheel).verify(true).total(&Run::new()), Ok(lucas_number + 1u8));
    assert_eq!(
        place(&"king".parse().unwrap(), &Board::plain(100, 100).unwrap()).count(2501, &Run::new()),
        Ok(BigUint::ZERO)
    );
    let (rook, huge_board) = ("rook".parse().unwrap(), Board::plain(1_000_000_000, 1_000_000_000).unwrap());
    assert_eq!(place(&rook, &huge_board).count(1_000_000_001, &Run::new()), Ok(BigUint::ZERO));
}

#[test]
fn low_memory_limit_gives_same_counts_or_too_large_error() {
    let (king, board) = ("king".parse().unwrap(), Board::plain(18, 18).unwrap());
    let count_with_memory =
        |megabytes: u64| place(&king, &board).verify(true).counts(&Run::new().with_memory(megabytes << 20));
    assert_eq!(count_with_memory(12).unwrap(), count_with_memory(1000).unwrap());
    assert_eq!(count_with_memory(1).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn incompatible_piece_and_board_are_rejected() {
    let graph_board: Board = "p edge 2 1\ne 1 2".parse().unwrap();
    let points_board: Board = "x,y\n0,0".parse().unwrap();
    let plain_board = Board::plain(3, 3).unwrap();
    for (piece, board) in [
        ("king", &graph_board),
        ("king", &points_board),
        ("graph", &plain_board),
        ("king", &Board::plane()),
        ("mao", &plain_board),
        ("gQ", &plain_board),
    ] {
        assert_eq!(
            place(&piece.parse().unwrap(), board).total(&Run::new()).unwrap_err().kind(),
            ErrorKind::Invalid,
            "{piece}"
        );
    }
    assert!(graph_board.with_wrap(Wrap::Torus).is_err());
}

/// The coefficients of the logarithm exceed 64 bits.
#[test]
fn local_cluster_expansion_supports_terms_over_64_bits() {
    let edges: Vec<(u32, u32)> = (0..200).map(|vertex| (vertex, (vertex + 1) % 200)).collect();
    let (request, run) = (CountRequest::new_exact(SizeRequest::Exactly(32)), &get_runs()[0]);
    let expansion = LocalExpansion::from_graph(&Graph::from_edges(200, &edges, Vec::new()), request, run).unwrap();
    let expected_count = num_integer::binomial(BigUint::from(168u8), 32u8.into()) * 200u8 / 168u8;
    assert_eq!(execute_count(expansion.plan_count_by_size(request), request, run), [(32, expected_count)]);
}
