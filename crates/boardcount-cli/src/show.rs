//! `show` and `pieces`: print pieces and boards as they were parsed.

use boardcount::{Board, Piece, Square};
use boardcount_query::{self as query, Instance, Targets, VertexNames};

use crate::args::Show;
use crate::failure::CliResult;
use crate::output::{colour, escape_control_characters};
use crate::{input, output};

/// The maximum distance in squares from the piece to the edge of a diagram, which is drawn if no board is given.
const MAX_DIAGRAM_RADIUS: i64 = 20;
/// The minimum radius of a diagram whose moves extend beyond `MAX_DIAGRAM_RADIUS`, as those of a rider do.
const MIN_RIDER_RADIUS: i64 = 6;
/// A board with more rows or columns than this is not printed.
const MAX_DRAWN_SIDE: u64 = 512;

/// Each symbol of a diagram, its meaning, and its position from 0 to 1 on the colour scale.
const LEGEND_ENTRIES: [(char, &str, f64); 4] = [
    ('@', "the piece", 1.0),
    ('o', "moves and captures", 0.45),
    ('m', "only moves", 0.75),
    ('c', "only captures", 0.0),
];

fn get_target_symbol(targets: &Targets, square: Square) -> Option<char> {
    match [&targets.moves, &targets.captures].map(|squares| squares.binary_search(&square).is_ok()) {
        _ if square == targets.start => Some('@'),
        [true, true] => Some('o'),
        [true, false] => Some('m'),
        [false, true] => Some('c'),
        [false, false] => None,
    }
}

pub(crate) fn print_piece_names() -> CliResult<()> {
    output::write_stdout(|out| Piece::names().try_for_each(|(name, definition)| writeln!(out, "{name:18}{definition}")))
}

pub(crate) fn show_piece(args: &Show) -> CliResult<()> {
    let piece = input::parse_piece(&args.piece)?;
    let (board, start, text) = match &args.board {
        Some(argument) => {
            let board = input::load_board(argument, &piece, &args.board_args, None)?;
            let start =
                build_instance(args, &piece, &board).resolve_square("from", args.from.as_deref())?.or(board.start());
            let text = render_piece_on_board(&piece, &board, start)?;
            (board, start, text)
        }
        None => render_piece_diagram(&piece).map(|(board, centre, text)| (board, Some(centre), text))?,
    };
    output::write_stdout(|out| out.write_all(text.as_bytes()))?;
    let Some(picture_path) = &args.picture_args.picture else { return Ok(()) };
    let picture = match start {
        Some(start) => query::draw_moves(build_instance(args, &piece, &board), start)?,
        None => query::draw_board(&piece, &board, "The board")?,
    };
    Ok(picture.save(picture_path)?)
}

fn build_instance<'a>(args: &'a Show, piece: &'a Piece, board: &'a Board) -> Instance<'a> {
    Instance::new(&args.piece, piece, board)
}

fn colourise_symbol(symbol: char) -> String {
    match LEGEND_ENTRIES.iter().find(|&&(legend_symbol, ..)| legend_symbol == symbol) {
        Some(&(_, _, scale_position)) => {
            colour::apply_style(&symbol.to_string(), colour::get_heatmap_style(scale_position))
        }
        None if symbol == '.' => colour::apply_style(".", colour::get_dimmed_style()),
        None => symbol.to_string(),
    }
}

/// Renders `board`, with the piece's targets and their legend if `start` is given.
fn render_board(piece: &Piece, board: &Board, start: Option<Square>) -> CliResult<String> {
    let (board_text, targets) = (board.to_string(), start.map(|start| Targets::new(piece, board, start)).transpose()?);
    // Spaces would disconnect the box-drawing characters of pipes.
    let separator = if board_text.is_ascii() { " " } else { "" };
    let col_ranges = query::list_hexagonal_col_ranges(piece, board).filter(|_| board_text.is_ascii());
    // Each row of hexagons starts half a cell further right.
    let indents = col_ranges.iter().flatten().zip(0..).map(|(col_range, row)| 2 * col_range.start + row);
    let min_indent = indents.min().unwrap_or(0);
    let render_line = |(row, line): (i64, &str)| {
        let render_cell = |(col, symbol)| {
            colourise_symbol(
                targets
                    .as_ref()
                    .and_then(|targets| get_target_symbol(targets, Square::new(row, col)))
                    .unwrap_or(symbol),
            )
        };
        let cells: Vec<String> = (0..).zip(line.chars()).map(render_cell).collect();
        let Some(col_range) = col_ranges.as_ref().map(|ranges| &ranges[row as usize]) else {
            return cells.join(separator);
        };
        " ".repeat((2 * col_range.start + row - min_indent) as usize)
            + &cells[col_range.start as usize..col_range.end as usize].join(separator)
    };
    let legend = start.map(|_| {
        LEGEND_ENTRIES.map(|(symbol, meaning, _)| format!("{} {meaning}", colourise_symbol(symbol))).join("   ")
    });
    Ok((0..).zip(board_text.lines()).map(render_line).chain(legend).map(|line| line + "\n").collect())
}

fn render_piece_on_board(piece: &Piece, board: &Board, start: Option<Square>) -> CliResult<String> {
    let text = match board.size() {
        Some((rows, cols)) if rows.max(cols) <= MAX_DRAWN_SIDE && start.is_some() => render_board(piece, board, start)?,
        Some((rows, cols)) if rows.max(cols) <= MAX_DRAWN_SIDE => {
            render_board(piece, board, None)? + "\n" + &render_piece_diagram(piece)?.2
        }
        _ => match (VertexNames::from_board(board), start) {
            (None, _) => render_piece_diagram(piece)?.2,
            (Some(names), Some(start)) => {
                let format_name = |square| escape_control_characters(&names.get(square));
                let targets = Targets::new(piece, board, start)?.moves;
                targets
                    .into_iter()
                    .map(|target| format!("{} -> {}\n", format_name(start), format_name(target)))
                    .collect()
            }
            (Some(_), None) => String::new(),
        },
    };
    Ok(format!("{}\n{text}", board.summary()))
}

/// Returns an empty board that is sized for `piece`, its centre, and the rendered text.
fn render_piece_diagram(piece: &Piece) -> CliResult<(Board, Square, String)> {
    let build_centred_board = |radius: i64| {
        Board::plain(2 * radius as u64 + 1, 2 * radius as u64 + 1).map(|board| (board, Square::new(radius, radius)))
    };
    // A board of twice the maximum radius shows whether any move extends beyond the drawing.
    let (large_board, centre) = build_centred_board(2 * MAX_DIAGRAM_RADIUS)?;
    let Targets { moves, captures, .. } = Targets::new(piece, &large_board, centre)?;
    let targets = [moves, captures].concat();
    let is_hexagonal = query::list_hexagonal_col_ranges(piece, &large_board).is_some();
    let distances = targets.iter().map(|square| {
        let (row_offset, col_offset) = (square.row - centre.row, square.col - centre.col);
        row_offset.abs().max(col_offset.abs()).max(if is_hexagonal { (row_offset + col_offset).abs() } else { 0 })
    });
    let (min_distance, max_distance) = (distances.clone().min().unwrap_or(0), distances.max().unwrap_or(0));
    let radius = if max_distance > MAX_DIAGRAM_RADIUS {
        (2 * min_distance).clamp(MIN_RIDER_RADIUS, MAX_DIAGRAM_RADIUS)
    } else {
        max_distance + 1
    };
    let note = match max_distance {
        0 => "It has no move here. A hopper needs a screen, and a long leap needs room, so give a board.\n",
        _ if max_distance > radius => "The moves go on past the drawing.\n",
        _ => "",
    };
    let (board, centre) = build_centred_board(radius)?;
    let board = if is_hexagonal { Board::hexagon(radius as u64 + 1)? } else { board };
    let text = render_board(piece, &board, Some(centre))? + note;
    Ok((board, centre, text))
}
