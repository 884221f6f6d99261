//! Parses arbitrary bytes as a board file, a list of walls, or weights. The first byte selects the parser.
#![no_main]

use boardcount_query::{BoardOptions, BoardSource, Options};
use boardcount::{Board, BoardFormat, BoardReader, ErrorKind, Legend, Piece, Result};

fn parse_board(mode: usize, bytes: &[u8]) -> Result<Board> {
    let piece: Piece = ["king", "pipes", "graph", "disk:1"][mode % 4].parse()?;
    let reader = BoardReader::new().for_piece(&piece).directed(mode >= 192).weighted((128..192).contains(&mode));
    let marks = Legend::new().start_char('A').goal_char('3');
    match mode % 32 {
        0..8 => reader.open_value((mode % 32 >= 4).then_some(1)).read(bytes),
        8..12 => reader.open_value(0).skip_lines(1).read(bytes),
        12 | 13 => reader.read_with(&marks.open(" "), bytes),
        14 => reader.for_piece(&"king".parse()?).read_with(&marks.open([",", "02#"][mode / 32 % 2]), bytes),
        15 => {
            let options = BoardOptions::new(Options::new())?.with_wall_file("walls", bytes);
            options.build_board(BoardSource::Size(3, 3), "", &piece)
        }
        16 if mode >= 128 => Board::from_edges(3, [(0, 1)])?.with_weight_file(bytes),
        16 if mode >= 64 => "..#\n...".parse::<Board>()?.with_weight_file(bytes),
        17 => reader.read_with(&Legend::new().pipes("1=EW,9=NS").blocked("#"), bytes),
        number => {
            let name = BoardFormat::names().nth(number.saturating_sub(18));
            reader.open_value(1).format(name.and_then(|name| name.parse().ok())).read(bytes)
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    match parse_board(mode.into(), bytes) {
        Ok(board) => {
            assert!(board.size().is_none_or(|(rows, cols)| rows * cols <= bytes.len() as u64 + (1 << 26)));
            assert!([board.start(), board.goal()].iter().flatten().all(|mark| board.square(&mark.to_string()).is_ok()));
            if let Some(last) = board.name((0, -1)) {
                assert_eq!(board.square(&last).ok().and_then(|square| board.name(square)), Some(last));
            }
        }
        Err(error) => assert!(matches!(error.kind(), ErrorKind::Invalid | ErrorKind::TooLarge)),
    }
});
