//! Terms from the On-Line Encyclopedia of Integer Sequences (oeis.org, CC BY-SA 4.0), by A-number.

use boardcount::{
    BigUint, Board, Length, PathLength, Piece, Pieces, Recurrence, Result, Rule, Run, Side, Symmetry, Wrap, paths,
    place, reach, walks,
};

fn build_square_board(side: u64) -> Board {
    Board::plain(side, side).unwrap()
}

/// Asserts that `compute_term` yields the whitespace-separated `terms`, which start at n = `first_n`.
fn assert_terms(
    oeis_id: &str,
    piece: &str,
    first_n: u64,
    terms: &str,
    compute_term: impl Fn(&Piece, u64, &Run) -> Result<BigUint>,
) {
    let (piece, run) = (piece.parse().unwrap(), Run::new());
    for (n, expected) in (first_n..).zip(terms.split_whitespace()) {
        assert_eq!(compute_term(&piece, n, &run).unwrap().to_string(), expected, "{oeis_id} at n = {n}");
    }
}

#[test]
fn placement_totals_match_oeis() {
    let count_total = |piece: &Piece, n, run: &Run| place(piece, &build_square_board(n)).verify(true).total(run);
    assert_terms("A063443", "king", 0, "1 2 5 35 314 6427 202841 12727570 1355115601 269718819131", count_total);
    assert_terms("A063443", "king", 16, "44222017282082621251230960522832336", count_total);
    assert_terms("A006506", "wazir", 9, "770548397261707 2030049051145980050 12083401651433651945979", count_total);
    assert_terms("A141243", "knight", 7, "394631712 101693175442 50929053498909 48988729226134301", count_total);
    assert_terms("A287227", "queen", 0, "1 2 5 18 87 462 2635 16870 118969 915442 7535369", count_total);
    assert_terms("A201862", "bishop", 8, "82609921 2319730026 74500064809 2711723081550", count_total);
    let count_torus_total =
        |piece: &Piece, n, run: &Run| place(piece, &build_square_board(n).with_wrap(Wrap::Torus)?).total(run);
    assert_terms("A067958", "king", 2, "5 10 133 1411 42938 1796859 157763829 22909432780", count_torus_total);
    assert_terms(
        "A067958",
        "king",
        15,
        "61810608197507432888286102310 572863067272579464080483552434421",
        count_torus_total,
    );
    assert_terms("A027683", "wazir", 16, "2018670118781080042934952855192359574137313799", count_torus_total);
}

#[test]
fn placements_of_fixed_size_match_oeis() {
    let count_n_pieces = |piece: &Piece, n, run: &Run| place(piece, &build_square_board(n)).count(n, run);
    assert_terms(
        "A201513",
        "king",
        0,
        "1 1 0 8 79 1974 62266 2484382 119138166 6655170642 423677826986",
        count_n_pieces,
    );
    assert_terms("A000170", "queen", 0, "1 1 0 0 2 10 4 40 92 352 724 2680", count_n_pieces);
    assert_terms("A051223", "amazon", 9, "0 4 44 156", count_n_pieces);
    assert_terms("A172141", "nightrider", 1, "0 6 28 96 240 518 980", |piece, n, run| {
        place(piece, &build_square_board(n)).count(2, run)
    });
    assert_terms("A018807", "king", 9, "75925129079783308 26568150968269086211", |king, n, run| {
        place(king, &build_square_board(2 * n)).count(n * n, run)
    });
    assert_terms("A137432", "king", 1, "4 32 344 4460 66532 1118398 20984924", |king, n, run| {
        Ok(place(king, &build_square_board(2 * n).with_wrap(Wrap::Cylinder)?).top(1, run)?.remove(0).1)
    });
}

#[test]
fn four_kings_on_huge_board_match_formula() {
    // The formula of A061997.
    let n = BigUint::from(1_000_000u32);
    let positive_terms = n.pow(8) + 72u8 * n.pow(5) + 995u16 * n.pow(4) + 21480u16 * &n;
    let negative_terms = 54u8 * n.pow(6) + 2472u16 * n.pow(3) + 5094u16 * n.pow(2) + 17112u16;
    let count = place(&"king".parse().unwrap(), &build_square_board(1_000_000)).verify(true).count(4, &Run::new());
    assert_eq!(count, Ok((positive_terms - negative_terms) / 24u8));
}

#[test]
fn walks_of_fixed_length_match_oeis() {
    assert_terms("A025599", "knight", 0, "1 2 12 64 404 2352 14396 85608 517796", |knight, n, run| {
        walks(knight, &build_square_board(8)).from((0, 0)).count(n, run)
    });
    assert_terms("A025609", "rook", 0, "0 1 6 64 720 9136 122016 1673344", |rook, n, run| {
        walks(rook, &build_square_board(8)).from((0, 0)).to((0, -1)).count(n, run)
    });
    assert_terms("A327692", "knight", 1, "10 20 46 104 240 544 1256", |knight, n, run| {
        walks(knight, &"...\n...\n...\n#.#".parse()?).from_any().count(n - 1, run)
    });
    assert_terms("A254129", "knight", 9, "123938999632448 7158206751686848 417418594698260064", |knight, n, run| {
        walks(knight, &Board::plane()).to((0, 0)).count(2 * n, run)
    });
}

#[test]
fn lattice_paths_match_oeis() {
    let count_corner_to_corner = |piece: &Piece, n, run: &Run| {
        walks(piece, &build_square_board(n)).from((-1, 0)).to((0, -1)).count(Length::Any, run)
    };
    assert_terms("A051708", "frR", 1, "1 2 14 106 838 6802 56190 470010 3968310", count_corner_to_corner);
    assert_terms("A001850", "frWfrF", 1, "1 3 13 63 321 1683 8989 48639 265729", count_corner_to_corner);
}

#[test]
fn reach_on_plane_matches_oeis() {
    let count_within = |piece: &Piece, n, run: &Run| Ok(reach(piece, &Board::plane()).within(n).count(run)?.into());
    assert_terms("A018836", "knight", 0, "1 9 41 109 205 325 473 649 853", count_within);
    assert_terms("A297740", "zebra", 0, "1 9 41 129 321 625 997 1413 1885", count_within);
}

/// Each case is labelled with its OEIS A-number.
#[test]
fn rules_and_symmetries_match_oeis() {
    use Rule::{Dominating, Independent, Maximal, TotalDominating};
    let run = Run::new();
    for (oeis_id, piece, side, rule, is_up_to_symmetry, expected_total) in [
        ("A288956", "king", 14, Maximal, false, "193445218205732588935"),
        ("A289201", "knight", 7, Maximal, false, "50652"),
        ("A146303", "queen", 9, Maximal, false, "57600"),
        ("A133515", "wazir", 12, Dominating, false, "260351257812272076026660518356378279922077"),
        ("A133793", "wazir", 12, TotalDominating, false, "3162387266575455438028580027523664208409"),
        ("A275869", "king", 13, Independent, true, "18079208010076976255573"),
    ] {
        let (piece, board) = (piece.parse().unwrap(), Board::plain(side, side).unwrap());
        let question = place(&piece, &board).rule(rule).inequivalent(is_up_to_symmetry).verify(true);
        assert_eq!(question.total(&run).unwrap().to_string(), expected_total, "{oeis_id}");
    }
    let (queen, board) = ("queen".parse().unwrap(), Board::plain(13, 13).unwrap());
    assert_eq!(place(&queen, &board).symmetric(Symmetry::HalfTurn).count(13, &run), Ok(136u8.into()), "A032522");
    let (king, board) = ("king".parse().unwrap(), Board::plain(20, 20).unwrap());
    let maximum_placements = place(&king, &board).inequivalent(true).top(1, &run);
    assert_eq!(maximum_placements, Ok(vec![(100, 3_321_018_871_480_028_710u64.into())]), "A319096");
}

#[test]
fn corner_to_corner_paths_match_oeis() {
    let make_path_counter = |is_tour: bool| {
        move |piece: &Piece, n, run: &Run| {
            paths(piece, &build_square_board(n))
                .from((0, 0))
                .to((-1, -1))
                .tour(is_tour)
                .verify(true)
                .count(PathLength::Any, run)
        }
    };
    assert_terms("A007764", "wazir", 1, "1 2 12 184 8512 1262816 575780564 789360053252", make_path_counter(false));
    assert_terms("A007764", "wazir", 12, "182413291514248049241470885236", make_path_counter(false));
    assert_terms(
        "A140518",
        "king",
        1,
        "1 5 235 96371 447544629 22132498074021 10621309947362277575",
        make_path_counter(false),
    );
    assert_terms("A272445", "king", 1, "1 2 30 4942 5853876 58039036412 4458135334234700", make_path_counter(true));
}

#[test]
fn paths_from_any_start_and_tours_match_oeis() {
    let any_length = PathLength::Any;
    assert_terms("A236690", "king", 1, "1 64 10305 12029640 115066382913 9913814758253424", |king, n, run| {
        paths(king, &build_square_board(n)).from_any().count(any_length, run)
    });
    assert_terms("A165134", "knight", 1, "1 0 0 0 1728", |knight, n, run| {
        paths(knight, &build_square_board(n)).from_any().tour(true).count(any_length, run)
    });
    let count_closed_tours = |piece: &Piece, board: Board, run: &Run| {
        paths(piece, &board).closed(true).tour(true).undirected(true).count(any_length, run)
    };
    assert_terms("A003763", "wazir", 1, "1 6 1072 4638576 467260456608", |wazir, n, run| {
        count_closed_tours(wazir, build_square_board(2 * n), run)
    });
    assert_terms("A070030", "knight", 4, "0 16 176 1536 15424 147728", |knight, n, run| {
        count_closed_tours(knight, Board::plain(3, 2 * n)?, run)
    });
}

#[test]
fn paths_of_fixed_length_match_oeis() {
    assert_terms(
        "A001411",
        "wazir",
        0,
        "1 4 12 36 100 284 780 2172 5916 16268 44100 120292 324932",
        |wazir, n, run| paths(wazir, &Board::plane()).verify(true).count(n, run),
    );
    let count_from_corner =
        |piece: &Piece, n, run: &Run| paths(piece, &build_square_board(n)).from((0, 0)).count(n, run);
    assert_terms("A272469", "king", 1, "0 6 50 322 1874 10558 58716 325758 1808778", count_from_corner);
    assert_terms("A272568", "knight", 1, "0 0 2 20 256 2086 16376 121418 871258", count_from_corner);
}

/// The signatures (the coefficients of the linear recurrences) are those of the OEIS entries.
#[test]
fn strip_recurrences_match_oeis() {
    let run = Run::new();
    let format_signature =
        |recurrence: Recurrence| recurrence.signature().iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
    let (king, knight, wazir) = ("king".parse().unwrap(), "knight".parse().unwrap(), "wazir".parse().unwrap());
    let [board_3x3, board_4x4, board_7x7] = [3, 4, 7].map(|side| Board::plain(side, side).unwrap());

    let a063652 = place(&king, &board_7x7).verify(true).recurrence(Pieces::Any, Side::Rows, &run).unwrap();
    assert_eq!(format_signature(a063652), "6,50,-171,-514,1800,845,-5430,704,6175,-1762,-2810,870,392,-120");
    let a006864 = paths(&wazir, &board_4x4).closed(true).tour(true).undirected(true);
    assert_eq!(format_signature(a006864.recurrence(PathLength::Any, Side::Cols, &run).unwrap()), "2,2,-2,1");
    let a006192 =
        paths(&wazir, &board_3x3).from((0, 0)).to((-1, -1)).recurrence(PathLength::Any, Side::Cols, &run).unwrap();
    assert_eq!((a006192.first_n(), format_signature(a006192)), (1, "4,-3,2,1".into()));

    // Knuth's recurrence for the even lengths (A070030) has order 21, which is order 42 over all lengths.
    let tours = paths(&knight, &board_3x3).closed(true).tour(true).undirected(true);
    let tours = tours.recurrence(PathLength::Any, Side::Cols, &run).unwrap();
    assert_eq!((tours.signature().len(), tours.term(12, &run).unwrap()), (42, 176u8.into()));
}
