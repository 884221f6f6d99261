//! The options `from` and `to`, each of which takes any number of squares.

use boardcount_board::{Board, Square};
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use super::options::Options;
use super::square_resolver::{SquareResolver, any_square_uses};
use super::term_index::Variable;

const ANY_KEYWORD: &str = "any";
const MARKS_KEYWORD: &str = "marks";

/// The unparsed values of `from` and `to`.
#[derive(Debug)]
pub(super) struct Endpoints {
    from_texts: Vec<String>,
    to_texts: Vec<String>,
}

/// The endpoints on one board. Without `starts` the board's mark applies, and without `ends` any end is allowed.
pub(super) struct ResolvedEndpoints {
    pub(super) starts_anywhere: bool,
    pub(super) starts: Option<Vec<Square>>,
    pub(super) ends: Option<Vec<Square>>,
}

impl Endpoints {
    pub(super) fn new(options: &mut Options) -> Result<Self> {
        Ok(Self { from_texts: options.take_texts("from")?, to_texts: options.take_texts("to")? })
    }

    pub(super) fn has_to_option(&self) -> bool {
        !self.to_texts.is_empty()
    }

    pub(super) fn has_from_or_to_option(&self) -> bool {
        self.has_to_option() || !self.from_texts.is_empty()
    }

    pub(super) fn uses_variable(&self, variable: Variable) -> bool {
        any_square_uses(&self.from_texts, variable) || any_square_uses(&self.to_texts, variable)
    }

    pub(super) fn resolve_squares(
        &self,
        resolver: SquareResolver,
        should_resolve_ends: bool,
    ) -> Result<ResolvedEndpoints> {
        let starts_anywhere = self.starts_anywhere(resolver)?;
        let starts = if starts_anywhere { None } else { self.resolve_starts(resolver)? };
        let ends = if should_resolve_ends { self.resolve_goals(resolver)? } else { None };
        Ok(ResolvedEndpoints { starts_anywhere, starts, ends })
    }

    /// Returns `None` if `from` is absent, so that the board's mark applies.
    pub(super) fn resolve_starts(&self, resolver: SquareResolver) -> Result<Option<Vec<Square>>> {
        resolve_option_squares("from", &self.from_texts, resolver, Board::starts)
    }

    /// Whether `from` includes `any`. Its other values must still be valid squares.
    fn starts_anywhere(&self, resolver: SquareResolver) -> Result<bool> {
        let board = resolver.board;
        let (keywords, square_texts): (Vec<String>, _) =
            self.from_texts.iter().cloned().partition(|text| is_keyword(text, ANY_KEYWORD, board));
        Ok(!keywords.is_empty()
            && resolve_option_squares("from", &square_texts, resolver, Board::starts).map(|_| true)?)
    }

    /// Returns the squares of `to`, or else the board's goal if it has one.
    pub(super) fn resolve_goals(&self, resolver: SquareResolver) -> Result<Option<Vec<Square>>> {
        if self.has_to_option() {
            return resolve_option_squares("to", &self.to_texts, resolver, Board::goals);
        }
        Ok(resolver.board.find_marked_goal()?.map(|goal| vec![goal]))
    }
}

/// Whether `text` is `keyword`. A vertex with that name takes precedence.
fn is_keyword(text: &str, keyword: &str, board: &Board) -> bool {
    text.eq_ignore_ascii_case(keyword) && board.square(text).is_err()
}

/// Resolves `texts`, the values of the option `option_name`. The keyword `marks` stands for the squares that
/// `get_marks` returns. Returns `None` if `texts` is empty.
fn resolve_option_squares(
    option_name: &'static str,
    texts: &[String],
    resolver: SquareResolver,
    get_marks: fn(&Board) -> Vec<Square>,
) -> Result<Option<Vec<Square>>> {
    let (board, mut squares) = (resolver.board, Vec::new());
    for text in texts {
        if !is_keyword(text, MARKS_KEYWORD, board) {
            squares.push(resolver.resolve_square(option_name, text)?);
            continue;
        }
        let mut marked_squares = get_marks(board);
        if marked_squares.is_empty() {
            let error = Error::invalid("the board has no such marks")
                .with_location(option(option_name).with_keyword(MARKS_KEYWORD));
            let mark_option = option(if option_name == "from" { "start-char" } else { "goal-char" });
            return Err(if board.has_names() {
                error
            } else {
                error.with_advice(message!["set the character that marks them with ", mark_option])
            });
        }
        // There may be millions of marks, so they are not copied.
        marked_squares.append(&mut squares);
        squares = marked_squares;
    }
    Ok((!texts.is_empty()).then_some(squares))
}
