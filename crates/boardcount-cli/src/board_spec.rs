//! Parses the BOARD argument.

use std::ffi::OsStr;
use std::path::Path;

use boardcount_query::{BoardSource, Polynomial, Variable, number};

use crate::failure::{CliResult, Failure};

/// Builds a board source from a side length.
type ShapeConstructor = fn(u64) -> BoardSource<'static>;

/// The name of each shape in a BOARD argument, and its constructor.
const SHAPES: [(&str, ShapeConstructor); 2] = [("triangle", BoardSource::Triangle), ("hexagon", BoardSource::Hexagon)];
const SIZE_SEPARATORS: [char; 3] = ['x', 'X', '×'];

/// A parsed BOARD argument.
pub(crate) enum BoardSpec {
    /// The numbers of rows and columns.
    Size([Polynomial; 2]),
    /// A triangle or a hexagon, and its side length.
    Shape(ShapeConstructor, Polynomial),
    Plane,
    Fen(String),
    /// The argument is a path, or `-` for standard input.
    File,
}

impl BoardSpec {
    /// `variables` are those for which the command line gives a range.
    pub(crate) fn parse(argument: &OsStr, variables: &[Variable]) -> CliResult<Self> {
        let (text, is_file) = (argument.to_string_lossy(), || Path::new(argument).exists());
        if let Some(sides) = parse_size(&text, variables)
            && (is_unambiguous_size(&text, variables) || !is_file())
        {
            return Ok(Self::Size(sides));
        }
        if let Some((constructor, side_text)) = split_shape(&text).filter(|_| !is_file()) {
            let build_error = || {
                Failure::bad_input("expected the length of a side, as in hexagon:5 or triangle:n").with_location(&text)
            };
            return Ok(Self::Shape(constructor, parse_side(side_text).ok_or_else(build_error)?));
        }
        if text.eq_ignore_ascii_case("plane") {
            return Ok(Self::Plane);
        }
        if let Some(position) = text.strip_prefix("fen:") {
            return Ok(Self::Fen(position.into()));
        }
        if has_extra_dimensions(&text) && !is_file() {
            let message = "a board has only two dimensions; for more, list the squares as points in a file with the \
                          header x,y,z, and use the piece disk:R";
            return Err(Failure::bad_input(message).with_location(text));
        }
        Ok(Self::File)
    }

    pub(crate) fn uses_variable(&self, variable: Variable) -> bool {
        match self {
            Self::Size(sides) => sides.iter().any(|side| side.uses_variable(variable)),
            Self::Shape(_, side) => side.uses_variable(variable),
            Self::Plane | Self::Fen(_) | Self::File => false,
        }
    }
}

/// The hint for a BOARD argument that cannot be opened as a file.
pub(crate) fn get_open_error_hint(argument: &OsStr) -> &'static str {
    if parse_size(&argument.to_string_lossy(), &Variable::ALL).is_some() {
        return "to use m as a variable, give its range, as in -m 1..10";
    }
    "a board is a file, a size such as 8x8, triangle:N, hexagon:N, plane, fen:STRING or -"
}

fn split_sides(text: &str) -> [&str; 2] {
    text.split_once(SIZE_SEPARATORS).unwrap_or((text, text)).into()
}

/// Parses `9`, `8x12` or `mx2n`.
fn parse_size(text: &str, variables: &[Variable]) -> Option<[Polynomial; 2]> {
    let [rows, cols] = split_sides(text).map(parse_side);
    (variables.contains(&Variable::M) || !text.contains(['m', 'M'])).then_some([rows?, cols?])
}

/// A side that overflows 64 bits saturates, so that the library rejects it as too large.
fn parse_side(text: &str) -> Option<Polynomial> {
    match Polynomial::parse(text) {
        // A sum such as 2024-01 is more likely the name of a file.
        _ if text.contains(['+', '-']) && !text.contains(['e', '^', 'n', 'N', 'm', 'M']) => None,
        Err(number::ParseError::Malformed) => None,
        side => Some(side.unwrap_or(u64::MAX.into())),
    }
}

/// Whether `text` is a size even if a file has that name: it is numeric, or linear like `2n+1` in a sequence. For any
/// other size, the file takes precedence.
fn is_unambiguous_size(text: &str, variables: &[Variable]) -> bool {
    let is_number =
        |text: &str| !text.contains(['+', '-']) && number::parse(text) != Err(number::ParseError::Malformed);
    let is_constant_or_linear = |side: &str| {
        let side = side.trim().to_ascii_lowercase();
        let side = side.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(&side);
        let Some((slope, constant)) = side.split_once('n') else { return !side.contains('m') };
        let is_slope_valid = slope.is_empty() || is_number(slope.trim().trim_end_matches('*'));
        let is_constant_valid = constant.is_empty() || constant.trim().strip_prefix(['+', '-']).is_some_and(is_number);
        variables.contains(&Variable::N) && is_slope_valid && is_constant_valid
    };
    split_sides(text).into_iter().all(is_constant_or_linear)
}

/// Splits `triangle:5` or `hexagon:n+1` into the shape's constructor and the text of its side.
fn split_shape(text: &str) -> Option<(ShapeConstructor, &str)> {
    let (name, side) = text.split_once(':')?;
    SHAPES
        .into_iter()
        .find(|(shape_name, _)| name.eq_ignore_ascii_case(shape_name))
        .map(|(_, constructor)| (constructor, side))
}

/// Whether `text` is a size with three or more dimensions, such as `3x3x3`.
fn has_extra_dimensions(text: &str) -> bool {
    let sides = text.split(SIZE_SEPARATORS);
    sides.clone().count() > 2 && sides.clone().all(|side| Polynomial::parse(side).is_ok())
}
