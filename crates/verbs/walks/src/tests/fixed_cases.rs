//! Fixed questions through the public API: known counts, memory limits and rejections.

use boardcount_board::Board;
use boardcount_runtime::{ErrorKind, Run};
use num_bigint::BigUint;

use crate::{Length, walks};

#[test]
fn polynomial_growth_has_exact_count_for_huge_length() {
    let count_walks = |piece: &str, allows_stay| {
        walks(&piece.parse().unwrap(), &Board::plain(1, 3).unwrap())
            .from((0, 0))
            .stay(allows_stay)
            .count(10u64.pow(18), &Run::new())
    };
    let move_count = BigUint::from(10u64.pow(18));
    assert_eq!(count_walks("step:0,1", true), Ok(1u8 + &move_count + &move_count * (&move_count - 1u8) / 2u8));
    assert_eq!(count_walks("step:0,1", false), Ok(BigUint::ZERO));
    assert_eq!(count_walks("dabbaba", false), Ok(1u8.into()));
    assert_eq!(count_walks("wazir", false).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn memory_scales_with_reachable_squares() {
    let (parse_piece, run) = (|text: &str| text.parse().unwrap(), Run::new().with_memory(50 << 20));
    let huge_board = Board::plain(1_000_000_000, 1_000_000_000).unwrap();
    assert_eq!(walks(&parse_piece("rook"), &huge_board).from_any().count(0, &run), Ok(10u64.pow(18).into()));
    assert_eq!(walks(&parse_piece("frR"), &huge_board).from((2, 0)).to((0, 2)).count(2, &run), Ok(2u8.into()));
    assert_eq!(
        walks(&parse_piece("diamond:17+step:-500000000,0"), &Board::plane()).to((1, 1)).count(1, &run),
        Ok(1u8.into())
    );
    assert_eq!(
        walks(&parse_piece("silver"), &huge_board).from((0, 0)).count(Length::Any, &run).unwrap_err().kind(),
        ErrorKind::Invalid
    );
}

#[test]
fn two_rook_moves_fit_memory_limit_on_largest_board() {
    let (rook, side_len, run) = ("rook".parse().unwrap(), 1_000_000_000, Run::new().with_memory(50 << 20));
    for wrap in [boardcount_board::Wrap::Flat, boardcount_board::Wrap::Cylinder, boardcount_board::Wrap::Torus] {
        let (board, degree) =
            (Board::plain(side_len, side_len).unwrap().with_wrap(wrap).unwrap(), BigUint::from(2 * side_len - 2));
        let question = walks(&rook, &board).from((3, 4));
        assert_eq!(question.count(2, &run), Ok(&degree * &degree));
        assert_eq!(question.to((3, 9)).count(2, &run), Ok((side_len - 2).into()));
        assert_eq!(question.from_any().count(1, &run), Ok(degree * side_len * side_len));
    }
}

#[test]
fn walks_beyond_plane_coordinate_limit_are_rejected() {
    let (piece, plane, run) = ("step:0,1000000000".parse().unwrap(), Board::plane(), Run::new());
    assert_eq!(walks(&piece, &plane).modulo(7).count(10u64.pow(18), &run).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(walks(&piece, &plane).to((0, 1_000_000_000)).count(10u64.pow(18), &run), Ok(BigUint::ZERO));
}

#[test]
fn any_length_counts_on_plane_match_known_values() {
    let count_walks = |piece: &str, end| {
        walks(&piece.parse().unwrap(), &Board::plane())
            .to(end)
            .count(Length::Any, &Run::new())
            .map_err(|error| error.kind())
    };
    // These walks leave the bounding box of their endpoints.
    assert_eq!(count_walks("step:1,1+step:1,-1", (10, 0)), Ok(252u8.into()));
    assert_eq!(count_walks("step:2,-1+step:-1,2", (4, 4)), Ok(70u8.into()));
    assert_eq!(count_walks("ferz", (0, 1)), Ok(BigUint::ZERO));
    assert_eq!(count_walks("soldier", (1, 0)), Ok(BigUint::ZERO));
    assert_eq!(count_walks("soldier", (-1, 0)), Err(ErrorKind::Invalid));
}

#[test]
fn memory_scales_with_reachable_vertices() {
    let ring = Board::from_edges(300_000, (0..300_000).map(|vertex| (vertex, (vertex + 1) % 300_000))).unwrap();
    let (piece, run) = ("graph".parse().unwrap(), Run::new().with_memory(12 << 20));
    assert_eq!(walks(&piece, &ring).from((0, 0)).count(100, &run), Ok(BigUint::from(1u8) << 100));
    assert_eq!(walks(&piece, &ring).from_any().to((0, -1)).count(100, &run), Ok(BigUint::from(1u8) << 100));
}

#[test]
fn jump_applies_to_vertical_piece_on_cylinder() {
    let flat_board = Board::plain(8, 8).unwrap();
    let cylinder = flat_board.clone().with_wrap(boardcount_board::Wrap::Cylinder).unwrap();
    for piece in ["vW", "vR", "gQ"].map(|text| text.parse().unwrap()) {
        let count_walks =
            |board| walks(&piece, board).from((0, 3)).modulo(1000).count(10u64.pow(18), &Run::new()).unwrap();
        assert_eq!(count_walks(&cylinder), count_walks(&flat_board));
    }
}

#[test]
fn acyclic_graph_has_no_walks_of_huge_length() {
    let path_graph = Board::from_arcs(200_000, (1..200_000).map(|vertex| (vertex - 1, vertex))).unwrap();
    assert_eq!(
        walks(&"graph".parse().unwrap(), &path_graph).from_any().count(u64::MAX, &Run::new()),
        Ok(BigUint::ZERO)
    );
}

#[test]
fn large_counts_with_high_fan_out_respect_memory_limit() {
    let (chain_len, leaf_count) = (20_000, 20_000);
    let parallel_arcs = (0..chain_len).flat_map(|vertex| [(vertex, vertex + 1); 2]);
    let fan_arcs =
        (1..leaf_count).flat_map(|leaf| [(chain_len, chain_len + leaf), (chain_len + leaf, chain_len + leaf_count)]);
    let (piece, board) = (
        "graph".parse().unwrap(),
        Board::from_arcs(u64::from(chain_len + leaf_count + 1), parallel_arcs.chain(fan_arcs)).unwrap(),
    );
    let question = walks(&piece, &board).from((0, 0)).to((0, -1));
    for length in [Length::Any, Length::Shortest] {
        assert_eq!(question.count(length, &Run::new().with_memory(30 << 20)).unwrap_err().kind(), ErrorKind::TooLarge);
        assert_eq!(question.count(length, &Run::new()), Ok(BigUint::from(leaf_count - 1) << chain_len));
    }
}
