//! Parses arbitrary text as a square and as a piece. For a valid piece, `walks` and `reach` must agree on one move.
#![no_main]

use boardcount::{Board, Piece, Run, Wrap, reach, walks};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (board, run) = ("S.#.\n.#..\n....".parse::<Board>().unwrap(), Run::new().with_threads(1).with_memory(1 << 28));
    if let Ok(square) = board.square(text) {
        assert!((0..3).contains(&square.row) && (0..4).contains(&square.col));
    }
    let Ok(piece) = text.parse::<Piece>() else { return };
    for wrap in [Wrap::Flat, Wrap::Torus] {
        let board = board.clone().with_wrap(wrap).unwrap();
        if let Ok(reached) = reach(&piece, &board).within(1).count(&run) {
            assert_eq!(walks(&piece, &board).stay(true).count(1, &run), Ok(reached.into()));
        }
    }
});
