//! Tests of the piece parser. The tables of moves were measured with Fairy-Stockfish.

use boardcount_testkit::build_proptest_config;
use proptest::prelude::*;

use super::{Offset, Piece, Term};

/// Returns the concatenated 1-based indices in `offsets` of the leaps of the piece `text`.
fn format_leap_indices(text: &str, offsets: &[(i64, i64)]) -> String {
    let moves = text.parse::<Piece>().unwrap().moves;
    let has_leap = |&(_, &(rows, cols)): &(u32, &(i64, i64))| moves.contains(&Term::Leap(Offset::new(rows, cols)));
    (1..).zip(offsets).filter(has_leap).map(|(ordinal, _)| ordinal.to_string()).collect()
}

#[test]
fn direction_modifiers_match_fairy_stockfish() {
    // Both lists are in clockwise order from the top.
    let king_offsets = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];
    let knight_offsets = [(-2, 1), (-1, 2), (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1)];
    let king_table = "fW=1 sW=37 frW=13 fsW=137 sfW=137 fhW=1 ffbsW=1357 fF=28 lF=68 vF=2468 frF=2 lbF=6 frlF=268 \
                   frlbF=26 rhF=24 fWfF=128 frWfrF=123 WfF=123578";
    let knight_table = "fN=18 ffN=18 lN=67 vN=1458 sN=2367 fbN=1458 flN=7 frN=2 lfN=8 rbN=4 fsN=27 bsN=36 lvN=58 \
                     fhN=1278 lhN=5678 hlN=2468 hrN=1357 fsbN=2457 frlN=267 frlbN=25 ffbsN=1368 mfN=18 fmN=18 cN=";
    for (table, offsets) in [(king_table, king_offsets), (knight_table, knight_offsets)] {
        for (text, expected) in table.split_whitespace().filter_map(|entry| entry.split_once('=')) {
            assert_eq!(format_leap_indices(text, &offsets), expected, "{text}");
        }
    }
}

#[test]
fn equivalent_notations_parse_to_equal_pieces() {
    let equivalent_texts = [
        ["NN", "N0", "Nightrider"],
        ["W10", "R10", "WW10"],
        ["R1", "W", "leaper:0,1"],
        ["leaper:3,1", "C", "camel"],
        ["RF", "rook + ferz", "Dragon King"],
        ["disk:1e+1+W", "disk:10+W", "DISK:10.0+wazir"],
    ];
    for texts in equivalent_texts {
        let terms = texts.map(|text| text.parse::<Piece>().map(|piece| (piece.moves, piece.captures)).unwrap());
        assert!(terms[0] == terms[1] && terms[1] == terms[2], "{texts:?}");
    }
    assert!(Piece::names().all(|(name, _)| name.parse::<Piece>().is_ok_and(|piece| !piece.moves.is_empty())));
}

#[test]
fn ambiguous_notation_is_rejected_with_each_interpretation() {
    for (text, interpretations) in [
        ("L", vec!["C for the camel", "Z for the zebra"]),
        ("WJ", vec!["C for the camel", "Z for the zebra"]),
        ("fK", vec!["write fWfF for Fairy", "fW for XBoard"]),
        ("frK", vec!["write frWfrF for all", "rWfrF for Fairy", "frF for XBoard"]),
        ("lfQ", vec!["lfRlfB", "fRlfB for Fairy", "lfB for XBoard"]),
        ("fhK", vec!["fhWfhF", "fsWfhF for Fairy", "WF for XBoard"]),
        ("mbQ3", vec!["mbW3mbF3 for Fairy", "mbW3 for XBoard"]),
    ] {
        let error = text.parse::<Piece>().unwrap_err().to_string();
        assert!(interpretations.iter().all(|interpretation| error.contains(interpretation)), "{error}");
    }
    assert!(["K", "mQ", "gQ"].iter().all(|text| text.parse::<Piece>().is_ok()));
}

#[test]
fn caret_marks_error_position() {
    for marked_text in
        ["W^xN", "^sfN", "^fsF", "W^hlW", "^nN0", "^pW", "^pNN", "^gD", "p^gR", "^jD", "m^afsW", "N^f", "^3W", "R^é"]
    {
        let message = marked_text.replace('^', "").parse::<Piece>().unwrap_err().to_string();
        let caret = message.lines().find_map(|line| line.find('^'));
        assert_eq!(caret, marked_text.find('^').map(|position| position + 4), "{message}");
    }
}

#[test]
fn typos_produce_suggestions() {
    let typos = [
        ("knigth", "'knight'"),
        ("Quen", "'queen'"),
        ("elephant", "alfil"),
        ("daimond:2", "'diamond:'"),
        ("leaper", "leaper:2,1"),
        ("step:0,0", "--stay"),
        ("disk:-1", "disk:2.3"),
        ("rook+", "missing"),
        ("pipes+W", "cannot join"),
        ("sfN", "'fs'"),
    ];
    for (text, expected_fragment) in typos {
        assert!(text.parse::<Piece>().unwrap_err().to_string().contains(expected_fragment), "{text}");
    }
}

proptest! {
    #![proptest_config(build_proptest_config(3000))]

    #[test]
    fn invalid_letter_is_rejected(
        text in "([fblrvshmcnpg]{0,3}[WFDANCZKQRB][0-9]?){1,3}",
        invalid_letter in "[xqzwuk?EIMé]",
        position: proptest::sample::Index,
    ) {
        let mut corrupted_text = text.clone();
        corrupted_text.insert_str(position.index(text.len() + 1), &invalid_letter);
        prop_assert!(
            corrupted_text.parse::<Piece>().is_err()
                || Piece::names().any(|(name, _)| name.eq_ignore_ascii_case(&corrupted_text))
        );
    }

    #[test]
    fn arbitrary_text_parses_or_returns_error(
        text in "(leaper:|disk:|step:|[-+,.e]|[0-9]{1,25}|[a-zA-Z]|\\PC){0,8}",
    ) {
        let result = text.parse::<Piece>();
        prop_assert!(
            result.map_or_else(
                |error| !error.to_string().is_empty(),
                |piece| piece.moves.len() + piece.captures.len() > 0
            )
        );
    }
}

#[test]
fn hexagonal_detection_is_independent_of_notation() {
    let is_hexagonal = |text: &str| text.parse::<Piece>().unwrap().is_hexagonal();
    assert!(["hex-wazir", "Hex Rook", "step:1,-1+wazir+step:-1,1", "R2frB2blB2"].into_iter().all(is_hexagonal));
    assert!(!["king", "wazir", "W+flF+brF", "R+frF+blF", "disk:1", "pipes", "graph"].into_iter().any(is_hexagonal));
}
