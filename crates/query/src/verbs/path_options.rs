//! The options that define a valid path. Counts, lists and samples share them.

use boardcount_board::Square;
use boardcount_paths::PathLength;
use boardcount_render::Picture;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use crate::endpoints::{Endpoints, ResolvedEndpoints};
use crate::instance::Instance;
use crate::number::format_plural;
use crate::options::{NumberOrKeyword, Options};
use crate::square_resolver::SquareResolver;

#[derive(Debug)]
pub(super) struct PathOptions {
    pub(super) endpoints: Endpoints,
    is_closed: bool,
    pub(super) is_tour: bool,
    is_undirected: bool,
    /// The number of moves, or the keyword `max`. `None` allows every length.
    pub(super) moves: Option<NumberOrKeyword>,
}

impl PathOptions {
    pub(super) fn new(options: &mut Options) -> Result<Self> {
        let path_options = Self {
            endpoints: Endpoints::new(options)?,
            is_closed: options.take_switch("closed")?,
            is_tour: options.take_switch("tour")?,
            is_undirected: options.take_switch("undirected")?,
            moves: options.take_number_or_keyword("moves", &["max"])?,
        };
        if path_options.is_closed && path_options.endpoints.has_from_or_to_option() {
            let cause = "a cycle has no start or end, so ";
            return Err(Error::invalid(message![
                cause,
                option("closed"),
                " takes no ",
                option("from"),
                " or ",
                option("to")
            ]));
        }
        Ok(path_options)
    }

    /// A cycle ignores the board's marks.
    pub(super) fn resolve_endpoints(&self, resolver: SquareResolver) -> Result<ResolvedEndpoints> {
        self.endpoints.resolve_squares(resolver, !self.is_closed)
    }

    pub(super) fn evaluate_length(&self, instance: Instance) -> Result<PathLength> {
        match &self.moves {
            Some(NumberOrKeyword::Number(moves)) => {
                moves.evaluate_unsigned(instance.index, option("moves")).map(PathLength::Exactly)
            }
            Some(NumberOrKeyword::Keyword(_)) => Ok(PathLength::Longest),
            None => Ok(PathLength::Any),
        }
    }

    pub(super) fn to_library_question<'a>(
        &self,
        instance: Instance<'a>,
        endpoints: &'a ResolvedEndpoints,
    ) -> boardcount_paths::Paths<'a> {
        let question = boardcount_paths::paths(instance.piece, instance.board)
            .closed(self.is_closed)
            .tour(self.is_tour)
            .undirected(self.is_undirected);
        let question = match &endpoints.starts {
            Some(starts) => question.from_among(starts),
            None if endpoints.starts_anywhere => question.from_any(),
            None => question,
        };
        endpoints.ends.as_ref().map_or(question, |ends| question.to_among(ends))
    }

    /// Draws a path, or only the board if `squares` is empty.
    pub(super) fn draw_path<'a>(&self, instance: Instance<'a>, squares: &[Square]) -> Result<Picture<'a>> {
        let noun = match (self.is_closed, self.is_tour) {
            (true, true) => "closed tour",
            (true, false) => "cycle",
            (false, true) => "tour",
            (false, false) => "path",
        };
        let title = match (squares.len() as u64).checked_sub(1) {
            Some(open_move_count) => {
                format!("a {noun} of {}", format_plural(open_move_count + u64::from(self.is_closed), "move"))
            }
            None => format!("no such {noun}"),
        };
        Ok(instance.create_picture(&title)?.path(squares, self.is_closed))
    }
}
