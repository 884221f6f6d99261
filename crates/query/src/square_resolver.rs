//! Resolves the squares that options specify. A coordinate may be a polynomial in the variables, as in `n,0`.

use boardcount_board::{Board, Square};
use boardcount_math::progression::LinearFunction;
use boardcount_runtime::error::{message, option, quote_input};
use boardcount_runtime::{Error, Result};
use boardcount_strip::Strip;

use super::polynomial::Polynomial;
use super::term_index::{TermIndex, Variable};

#[derive(Clone, Copy)]
pub(super) struct SquareResolver<'a> {
    pub(super) board: &'a Board,
    pub(super) index: TermIndex,
    /// A strip and its length as a function of n, if squares are resolved relative to its ends. `board` then only
    /// determines the kind of board.
    pub(super) strip: Option<(&'a Strip, LinearFunction)>,
}

/// Parses the row and the column. Returns `None` unless `text` is a pair that contains a variable.
fn parse_coordinates(text: &str) -> Option<[Polynomial; 2]> {
    let parse_pair = |text: &str| {
        let (row, col) = text.split_once(',')?;
        Some([Polynomial::parse_signed(row).ok()?, Polynomial::parse_signed(col).ok()?])
    };
    let text = Some(text.trim()).filter(|text| text.contains(['m', 'n', 'M', 'N']))?;
    parse_pair(text).or_else(|| parse_pair(text.strip_prefix('(')?.strip_suffix(')')?))
}

/// Whether any of `squares` uses `variable`.
pub(super) fn any_square_uses(squares: &[String], variable: Variable) -> bool {
    squares
        .iter()
        .filter_map(|text| parse_coordinates(text))
        .flatten()
        .any(|coordinate| coordinate.uses_variable(variable))
}

impl<'a> SquareResolver<'a> {
    pub(super) fn new(board: &'a Board, index: TermIndex) -> Self {
        Self { board, index, strip: None }
    }

    /// Resolves `text` to a square. Errors are prefixed with `option_name`.
    pub(super) fn resolve_square(self, option_name: &'static str, text: &str) -> Result<Square> {
        let square = match (self.strip, parse_coordinates(text).filter(|_| !self.board.has_names())) {
            (Some((strip, length_function)), Some(coordinates)) => {
                self.resolve_strip_square(coordinates, strip, length_function, text)
            }
            (Some(_), None) => Square::parse(text).map_or_else(|| self.board.square(text), Ok),
            (None, Some(coordinates)) => self.evaluate_square(coordinates, text),
            (None, None) => self.board.square(text),
        };
        square.map_err(|error| error.with_location(option(option_name)))
    }

    pub(super) fn resolve_squares(self, option_name: &'static str, texts: &[String]) -> Result<Vec<Square>> {
        texts.iter().map(|text| self.resolve_square(option_name, text)).collect()
    }

    fn evaluate_square(self, [row, col]: [Polynomial; 2], text: &str) -> Result<Square> {
        let evaluate_coordinate = |coordinate: Polynomial| {
            let value = coordinate.evaluate_signed(self.index, quote_input(text))?;
            i64::try_from(value).map_err(|_| {
                Error::too_large(format!(
                    "{} has the coordinate {value}, which is out of range; \
                     coordinates are at most 10^18 in magnitude",
                    quote_input(text)
                ))
            })
        };
        self.board.square(&Square::new(evaluate_coordinate(row)?, evaluate_coordinate(col)?).to_string())
    }

    /// Resolves `coordinates` to a square at a constant distance from one end of `strip`. A negative coordinate counts
    /// from the far end.
    fn resolve_strip_square(
        self,
        coordinates: [Polynomial; 2],
        strip: &Strip,
        length_function: LinearFunction,
        text: &str,
    ) -> Result<Square> {
        let [length_coordinate, width_coordinate] =
            strip.orient_axes(coordinates).map(|coordinate| coordinate.to_slope_and_constant(self.index.m));
        let LinearFunction { slope, constant: length_constant } = length_function;
        let length_coordinate = match length_coordinate {
            Some([0, constant]) => Some(constant),
            Some([coordinate_slope, constant]) if coordinate_slope == slope.into() => {
                constant.checked_sub(length_constant).filter(|&length_coordinate| length_coordinate < 0)
            }
            Some([coordinate_slope, constant]) if coordinate_slope == -i128::from(slope) => {
                constant.checked_add(length_constant).filter(|&length_coordinate| length_coordinate >= 0)
            }
            _ => None,
        };
        let width_coordinate = width_coordinate.and_then(|[slope, constant]| (slope == 0).then_some(constant));
        match strip.orient_axes([length_coordinate, width_coordinate]).map(|coordinate| i64::try_from(coordinate?).ok())
        {
            [Some(row), Some(col)] => Ok(Square::new(row, col)),
            _ => Err(Error::invalid(message![
                quote_input(text),
                " must be on the strip and at a constant distance from one of its ends, for a recurrence"
            ])),
        }
    }
}
