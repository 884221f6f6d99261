//! Property tests: random boards in random layouts, and randomly corrupted files.

use boardcount_runtime::ErrorKind;
use boardcount_testkit::build_proptest_config;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{MATRIX_SPEC, SAMPLES, describe_board, read_board};
use crate::{Board, BoardFormat};

/// The pattern of the text that is inserted into a file: digits, multi-byte characters, and the punctuation of every
/// grammar.
const INSERTION_PATTERN: &str = "[0-9 \t\n,;:#.\"'“”(){}\\[\\]=/%\\\\<>~ecpxyz┼é…\u{a0}-]{0,3}";

fn arbitrary_mask() -> impl Strategy<Value = Vec<Vec<bool>>> {
    prop_oneof![1..5usize, 9..12usize]
        .prop_flat_map(|cols| vec(vec(any::<bool>(), cols), 1..12))
        .prop_filter("`1` above one cell may be a size line", |rows| rows.len() != 2 || rows[0] != [true])
}

fn describe_mask(rows: &[Vec<bool>]) -> String {
    describe_board(&Board::from_mask(rows.len() as u64, rows[0].len() as u64, rows.concat()).unwrap())
}

fn format_rows(rows: &[Vec<bool>], format_cell: impl Fn(bool) -> String, separator: &str) -> Vec<String> {
    rows.iter().map(|row| row.iter().map(|&is_open| format_cell(is_open)).collect::<Vec<_>>().join(separator)).collect()
}

proptest! {
    #![proptest_config(build_proptest_config(2000))]

    #[test]
    fn table_layout_does_not_affect_the_board(
        rows in arbitrary_mask(),
        cell_texts in select(vec![["#", "."], ["x", "."], ["0", "1"], ["FALSE", "True"], ["0.000e+00", "1.0"]]),
        separator in select(vec!["", " ", "  ", "\t", ",", ", ", ";", "\u{a0}"]),
        (quote, indent, trailing_space) in (
            select(vec!["", "\""]),
            select(vec!["", "  ", "\t"]),
            select(vec!["", " ", "\u{a0}"])
        ),
    ) {
        let separator =
            if separator.is_empty() && (cell_texts[0].len() > 1 || !quote.is_empty()) { " " } else { separator };
        let lines =
            format_rows(&rows, |is_open| format!("{quote}{}{quote}", cell_texts[usize::from(is_open)]), separator);
        let text: String = lines.iter().map(|line| format!("{indent}{line}{trailing_space}\n")).collect();
        prop_assert_eq!(
            read_board(MATRIX_SPEC, &text).map(|board| describe_board(&board)),
            Ok(describe_mask(&rows)),
            "{:?}",
            text
        );
    }

    #[test]
    fn contest_inputs_parse_under_any_legend(
        rows in arbitrary_mask(),
        (spec, cell_texts) in select(vec![
            ("king", ["#", "."]),
            ("king", ["*", "."]),
            (MATRIX_SPEC, ["0", "1"]),
            ("king open=# blocked=.", [".", "#"]),
            ("king open=P blocked=H", ["H", "P"]),
            ("king open=O", ["X", "O"]),
            ("king open=0", ["1", "0"]),
        ]),
        separator in select(vec!["", " "]),
        (extra_number, query_line) in (select(vec!["", " 25"]), select(vec!["", "\n12 34 56 78 90 12"])),
    ) {
        let lines = format_rows(&rows, |is_open| cell_texts[usize::from(is_open)].into(), separator).join("\n");
        let size_line = format!("{} {}{extra_number}", rows.len(), rows[0].len());
        let text = format!("{size_line}\n{lines}{query_line}");
        let board = read_board(spec, &text);
        prop_assert_eq!(board.as_ref().map(describe_board), Ok(describe_mask(&rows)), "{:?}", text);
        prop_assert_eq!(board.unwrap().warnings().len(), usize::from(!query_line.is_empty()), "{:?}", text);
    }

    #[test]
    fn invalid_cell_is_always_an_error(
        // An invalid cell that is alone on its line would be a title.
        rows in arbitrary_mask().prop_filter("one column", |rows| rows[0].len() > 1),
        (cell_texts, invalid_cell) in select(vec![
            (["#", "."], "?"),
            (["#", "."], "A"),
            (["0", "1"], "?"),
            (["0.0", "1.0"], "nan")
        ]),
        separator in select(vec!["", " ", ",", "\t"]),
        position in any::<Index>(),
    ) {
        let separator = if separator.is_empty() && cell_texts[0].len() > 1 { " " } else { separator };
        let (invalid_index, cell_counter) = (position.index(rows.len() * rows[0].len()), std::cell::Cell::new(0));
        let format_cell = |is_open: bool| {
            if cell_counter.replace(cell_counter.get() + 1) == invalid_index {
                invalid_cell
            } else {
                cell_texts[usize::from(is_open)]
            }
            .into()
        };
        let text = format_rows(&rows, format_cell, separator).join("\n");
        prop_assert!(read_board(MATRIX_SPEC, &text).is_err(), "{:?}", text);
    }

    #[test]
    fn corrupted_files_never_panic(
        (spec, text) in select(SAMPLES.to_vec()),
        edits in vec((any::<Index>(), 0..4usize, INSERTION_PATTERN), 1..5),
        format in proptest::option::of(select(BoardFormat::names().collect::<Vec<_>>())),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (index, removed_count, insertion) in edits {
            let index = index.index(bytes.len() + 1);
            bytes.splice(index..bytes.len().min(index + removed_count), insertion.bytes());
        }
        match read_board(&format.map_or(spec.into(), |format| format!("{spec} format={format}")), &bytes) {
            Ok(board) => prop_assert!(!board.summary().is_empty()),
            Err(error) => prop_assert!(matches!(error.kind(), ErrorKind::Invalid | ErrorKind::TooLarge)),
        }
    }
}
