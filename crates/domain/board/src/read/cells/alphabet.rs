//! Maps characters to cells: a format's defaults, overridden by the user's legend.

use boardcount_runtime::error::{Message, message, option, quote_input};

use crate::grid::{BLOCKED, EAST, NORTH, OPEN, SOUTH, WEST, decode_pipe_digit};
use crate::read::legend::{CellMeaning, ValidatedLegend};
use crate::read::syntax::{is_separator, parse_unsigned_or_bool};

/// During parsing, a cell carries these flags above its four side bits.
pub(super) const START: u8 = 0x10;
pub(super) const GOAL: u8 = 0x20;
/// A 0 or 1 whose meaning the user has not specified.
pub(super) const UNDEFINED_DIGIT: u8 = 0x40;
/// Marks a character that is not in the alphabet.
const NOT_A_CELL: u8 = 0x80;

/// Each entry is a cell and the characters that represent it, as in the two tables below.
const GRID_CHARS: [(u8, &str); 3] = [(OPEN, "."), (BLOCKED, "#PpXx*@"), (OPEN | START, "SsLl")];
const TERRAIN_CHARS: [(u8, &str); 2] = [(OPEN, ".GgSs"), (BLOCKED, "@OoTtWw")];

/// Light, heavy, double, rounded, dashed and mixed box drawing, and the ASCII letters.
const PIPE_CHARS: [(u8, &str); 17] = [
    (BLOCKED, ". \u{a0}"),
    (NORTH | SOUTH, "|│┃║┆┇┊┋╎╏╽╿"),
    (EAST | WEST, "-─━═┄┅┈┉╌╍╼╾"),
    (NORTH | EAST, "Ll└┗╚╰┕┖╘╙"),
    (NORTH | WEST, "Jj┘┛╝╯┙┚╛╜"),
    (SOUTH | WEST, "7┐┓╗╮┑┒╕╖"),
    (SOUTH | EAST, "Ff┌┏╔╭┍┎╒╓"),
    (NORTH | SOUTH | EAST, "├┣╠┝┞┟┠┡┢╞╟"),
    (NORTH | SOUTH | WEST, "┤┫╣┥┦┧┨┩┪╡╢"),
    (SOUTH | EAST | WEST, "┬┳╦┭┮┯┰┱┲╤╥"),
    (NORTH | EAST | WEST, "┴┻╩┵┶┷┸┹┺╧╨"),
    (OPEN, "+┼╋╬┽┾┿╀╁╂╃╄╅╆╇╈╉╊╪╫"),
    (OPEN | START, "Ss"),
    (NORTH, "╵╹"),
    (EAST, "╶╺"),
    (SOUTH, "╷╻"),
    (WEST, "╴╸"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AlphabetKind {
    Grid,
    Matrix,
    PipeDigits,
    PipeArt,
    /// The terrain types of a Moving AI map.
    Terrain,
}

/// A map from characters to cells.
pub(crate) struct Alphabet {
    pub(super) kind: AlphabetKind,
    /// The cell of each character, indexed by code point.
    cells_by_char: Vec<u8>,
    /// The cell of each byte, for the ASCII fast path.
    cells_by_byte: [u8; 256],
    pub(super) has_goal_char: bool,
    /// Whether a space, comma, semicolon or quote is a cell. If so, lines are not split into fields.
    pub(super) has_separator_cells: bool,
}

impl Alphabet {
    pub(crate) fn new(kind: AlphabetKind, legend: &ValidatedLegend) -> Self {
        let mut entries = list_default_entries(kind, legend);
        if legend.has_meaning(CellMeaning::Start) {
            entries.iter_mut().for_each(|(_, cell)| *cell &= !START);
        }
        for (&ch, meaning) in &legend.meanings {
            let cell = match meaning {
                CellMeaning::Open => OPEN,
                CellMeaning::Blocked => BLOCKED,
                CellMeaning::Start => OPEN | START,
                CellMeaning::Goal => OPEN | GOAL,
            };
            entries.push((ch, cell));
            entries.extend((ch == ' ').then_some(('\u{a0}', cell)));
        }
        let mut cells_by_char = vec![NOT_A_CELL; entries.iter().map(|&(ch, _)| ch as usize + 1).fold(128, usize::max)];
        entries.iter().for_each(|&(ch, cell)| cells_by_char[ch as usize] = cell);
        Self {
            kind,
            cells_by_byte: std::array::from_fn(|byte| if byte < 128 { cells_by_char[byte] } else { NOT_A_CELL }),
            cells_by_char,
            has_goal_char: legend.has_meaning(CellMeaning::Goal),
            has_separator_cells: entries.iter().any(|&(ch, _)| is_separator(ch)),
        }
    }

    /// Whether `#` starts a comment.
    pub(super) fn has_comments(&self) -> bool {
        self.is_numeric() && !self.contains('#')
    }

    pub(super) fn is_numeric(&self) -> bool {
        matches!(self.kind, AlphabetKind::Matrix | AlphabetKind::PipeDigits)
    }

    pub(super) fn parse_char(&self, ch: char) -> Option<u8> {
        self.cells_by_char.get(ch as usize).copied().filter(|&cell| cell != NOT_A_CELL)
    }

    pub(crate) fn contains(&self, ch: char) -> bool {
        self.parse_char(ch).is_some()
    }

    /// Returns the cell for a `field` that is one character, or a digit in any notation, such as `1.0` or `True`.
    pub(super) fn parse_field(&self, field: &str) -> Option<u8> {
        let mut characters = field.chars();
        match (characters.next(), characters.next()) {
            (Some(ch), None) => self.parse_char(ch),
            _ => self.parse_char(char::from_digit(parse_unsigned_or_bool(field)?.try_into().ok()?, 10)?),
        }
    }

    /// Appends the cell of each byte to `cells`. Returns `false`, and appends nothing, if some byte is not a cell.
    pub(super) fn push_bytes(&self, bytes: impl Iterator<Item = u8>, cells: &mut Vec<u8>) -> bool {
        let start_len = cells.len();
        cells.extend(bytes.map(|byte| self.cells_by_byte[usize::from(byte)]));
        let are_all_cells = cells[start_len..].iter().fold(0, |bits, cell| bits | cell) & NOT_A_CELL == 0;
        if !are_all_cells {
            cells.truncate(start_len);
        }
        are_all_cells
    }

    /// Returns the message that `text` is not a cell, with the characters that are valid.
    pub(super) fn describe_invalid_cell(&self, text: &str) -> Message {
        let problem = match text {
            "" => "this cell is empty".into(),
            "\u{fffd}" => return "this character is not UTF-8; save the file as UTF-8".into(),
            _ => format!("{} is not a square", quote_input(text)),
        };
        let hint = match self.kind {
            AlphabetKind::Grid => "a grid has . for open, # P X * @ for blocked, and S or L for the start",
            AlphabetKind::Matrix => {
                "a matrix has 0 and 1 (pipe digits need the piece 'pipes', a graph 'graph', and points a header x,y)"
            }
            AlphabetKind::PipeDigits => {
                return message![problem, "; pipes are the digits 0 to 7, unless ", option("pipes"), " redefines them"];
            }
            AlphabetKind::PipeArt => "pipes are box-drawing characters or | - L J 7 F + S, with . or a space for none",
            AlphabetKind::Terrain => "a map has . G S for open and @ O T W for blocked",
        };
        message![format!("{problem}; {hint}; define other characters with "), option("open"), " or ", option("blocked")]
    }
}

/// Returns the default characters of `kind`. A later entry overrides an earlier one.
fn list_default_entries(kind: AlphabetKind, legend: &ValidatedLegend) -> Vec<(char, u8)> {
    let expand_table = |table: &[(u8, &str)]| -> Vec<(char, u8)> {
        table.iter().flat_map(|&(cell, characters)| characters.chars().map(move |ch| (ch, cell))).collect()
    };
    match kind {
        AlphabetKind::Grid => [expand_table(&GRID_CHARS), list_zero_and_one_entries(legend)].concat(),
        AlphabetKind::Matrix => [expand_table(&[(UNDEFINED_DIGIT, "01")]), list_zero_and_one_entries(legend)].concat(),
        AlphabetKind::PipeDigits => match legend.cells_by_digit {
            Some(cells) => ('0'..='9').zip(cells).collect(),
            None => ('0'..='7').zip((0..).map(decode_pipe_digit)).collect(),
        },
        AlphabetKind::PipeArt => expand_table(&PIPE_CHARS),
        AlphabetKind::Terrain => expand_table(&TERRAIN_CHARS),
    }
}

/// Returns the cells of 0 and 1, if `legend` defines either.
fn list_zero_and_one_entries(legend: &ValidatedLegend) -> Vec<(char, u8)> {
    let is_one_open = match (legend.meanings.get(&'0'), legend.meanings.get(&'1'), legend.open_value) {
        (Some(CellMeaning::Blocked), ..) | (_, Some(CellMeaning::Open), _) => true,
        (Some(CellMeaning::Open), ..) | (_, Some(CellMeaning::Blocked), _) => false,
        (.., Some(value @ (0 | 1))) => value == 1,
        _ => return Vec::new(),
    };
    if is_one_open { vec![('0', BLOCKED), ('1', OPEN)] } else { vec![('0', OPEN), ('1', BLOCKED)] }
}
