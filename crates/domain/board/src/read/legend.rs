//! User-defined meanings of a board's characters.

use std::collections::BTreeMap;

use boardcount_runtime::error::{message, option, quote_input};
use boardcount_runtime::{Error, Result};

use crate::grid::{BLOCKED, EAST, NORTH, SOUTH, WEST};

/// The meanings of a board's characters, for [`BoardReader::read_with`](crate::BoardReader::read_with). They are
/// case-sensitive and override the defaults. Characters that are not named keep their meaning.
///
/// ```
/// use boardcount::{BoardReader, Legend, Square};
///
/// let legend = Legend::new().open("P").blocked("H").start_char('A').goal_char('B');
/// let board = BoardReader::new().read_with(&legend, b"2 3\nAHP\nPPB\n")?;
/// assert_eq!((board.start(), board.goal()), (Some(Square::new(0, 0)), Some(Square::new(1, 2))));
/// # Ok::<(), boardcount::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Legend {
    open_chars: String,
    blocked_chars: String,
    start_char: Option<char>,
    goal_char: Option<char>,
    sides_by_digit: Option<String>,
}

impl Legend {
    /// A legend that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `characters` open squares. Naming only one of `0` and `1` gives the other the opposite meaning. If a space
    /// is named, lines are not trimmed, and short ones are padded with spaces.
    pub fn open(self, characters: &str) -> Self {
        Self { open_chars: self.open_chars + characters, ..self }
    }

    /// Makes `characters` blocked squares, with the same two rules as [`Self::open`].
    pub fn blocked(self, characters: &str) -> Self {
        Self { blocked_chars: self.blocked_chars + characters, ..self }
    }

    /// Makes `character` an open square that marks the start, instead of `S` and `L`.
    pub fn start_char(self, character: impl Into<Option<char>>) -> Self {
        Self { start_char: character.into(), ..self }
    }

    /// Makes `character` an open square that marks the [`Board::goal`](crate::Board::goal).
    pub fn goal_char(self, character: impl Into<Option<char>>) -> Self {
        Self { goal_char: character.into(), ..self }
    }

    /// Replaces the pipe digits by `sides_by_digit`, a list such as `1=EW,2=NS`. An unlisted digit is a square without
    /// a pipe.
    pub fn pipes<'a>(self, sides_by_digit: impl Into<Option<&'a str>>) -> Self {
        Self { sides_by_digit: sides_by_digit.into().map(str::to_owned), ..self }
    }

    /// Fails if any option is set. `board_kind` names, for the error, a kind of board that has no cell characters.
    #[doc(hidden)]
    pub fn check_empty(&self, board_kind: &str) -> Result<()> {
        let given_flags_by_option = [
            (option("open"), !self.open_chars.is_empty()),
            (option("blocked"), !self.blocked_chars.is_empty()),
            (option("start-char"), self.start_char.is_some()),
            (option("goal-char"), self.goal_char.is_some()),
            (option("pipes"), self.sides_by_digit.is_some()),
        ];
        let Some((option_reference, _)) = given_flags_by_option.into_iter().find(|&(_, is_given)| is_given) else {
            return Ok(());
        };
        Err(Error::invalid(message![
            option_reference,
            format!(" defines a grid's characters, so it does not apply to {board_kind}")
        ]))
    }

    /// Fails if a character has two meanings. `open_value` is the digit of a matrix's open squares.
    pub(super) fn to_validated(&self, open_value: Option<u8>) -> Result<ValidatedLegend> {
        let mut meanings = BTreeMap::new();
        let collect_chars = |text: &str| text.chars().filter(|&ch| ch != EMOJI_VARIATION_SELECTOR).collect::<Vec<_>>();
        meanings.extend(collect_chars(&self.open_chars).into_iter().map(|ch| (ch, CellMeaning::Open)));
        let marker_chars = [(self.start_char, CellMeaning::Start), (self.goal_char, CellMeaning::Goal)];
        if self.start_char.is_some() && self.start_char == self.goal_char {
            return Err(Error::invalid(message![option("start-char"), " and ", option("goal-char"), " must differ"]));
        }
        meanings.extend(marker_chars.into_iter().filter_map(|(ch, meaning)| Some((ch?, meaning))));
        for ch in collect_chars(&self.blocked_chars) {
            if meanings.insert(ch, CellMeaning::Blocked).is_some_and(|previous| previous != CellMeaning::Blocked) {
                let ch = quote_input(&ch.to_string());
                return Err(Error::invalid(message![
                    format!("{ch} is already an open square, so remove it from "),
                    option("blocked")
                ]));
            }
        }
        let cells_by_digit = self
            .sides_by_digit
            .as_deref()
            .map(parse_pipe_digits)
            .transpose()
            .map_err(|error| error.with_location(option("pipes")))?;
        Ok(ValidatedLegend { meanings, open_value, cells_by_digit })
    }
}

/// Unicode variation selector 16, which follows some emoji and has zero width.
pub(super) const EMOJI_VARIATION_SELECTOR: char = '\u{fe0f}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellMeaning {
    Open,
    Blocked,
    Start,
    Goal,
}

/// A legend without conflicting definitions.
pub(crate) struct ValidatedLegend {
    pub(super) meanings: BTreeMap<char, CellMeaning>,
    /// The digit of a matrix's open squares. Unlike a digit in `meanings`, it does not apply to pipes.
    pub(super) open_value: Option<u8>,
    /// The cell of each digit, if the legend redefines the pipe digits.
    pub(super) cells_by_digit: Option<[u8; 10]>,
}

impl ValidatedLegend {
    pub(super) fn defines_any(&self, characters: &str) -> bool {
        characters.chars().any(|ch| self.meanings.contains_key(&ch))
    }

    pub(super) fn has_meaning(&self, meaning: CellMeaning) -> bool {
        self.meanings.values().any(|&other| other == meaning)
    }

    /// Whether it defines the meaning of 0 or 1.
    pub(super) fn defines_zero_or_one(&self) -> bool {
        self.open_value.is_some() || self.defines_any("01")
    }

    /// Whether it defines a character other than 0 and 1.
    pub(super) fn has_custom_chars(&self) -> bool {
        self.meanings.keys().any(|ch| !matches!(ch, '0' | '1'))
    }
}

fn parse_pipe_digits(list: &str) -> Result<[u8; 10]> {
    let mut cells_by_digit = [None; 10];
    for entry in list.split(',').map(str::trim) {
        let build_error = |problem: &str| {
            Error::invalid(format!("{} {problem}; write a list such as 1=EW,2=NS,3=NESW", quote_input(entry)))
        };
        let (digit, sides) = entry.split_once('=').ok_or_else(|| build_error("has no '='"))?;
        let slot = digit.trim().parse::<usize>().ok().and_then(|digit| cells_by_digit.get_mut(digit));
        let slot = slot.ok_or_else(|| build_error("does not start with a digit"))?;
        let cell = sides.trim().chars().try_fold(BLOCKED, |cell, ch| Some(cell | parse_side(ch)?));
        if slot.replace(cell.ok_or_else(|| build_error("has a side that is not N, E, S or W"))?).is_some() {
            return Err(build_error("defines its digit a second time"));
        }
    }
    Ok(cells_by_digit.map(|cell| cell.unwrap_or(BLOCKED)))
}

fn parse_side(ch: char) -> Option<u8> {
    let sides = [('N', NORTH), ('E', EAST), ('S', SOUTH), ('W', WEST)];
    sides.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&ch)).map(|(_, side)| side)
}
