//! A problem instance: the piece and the board of one question.

use boardcount_board::{Board, Square};
use boardcount_piece::Piece;
use boardcount_render::Picture;
use boardcount_runtime::Result;

use super::square_resolver::SquareResolver;
use super::term_index::TermIndex;

/// A piece on a board.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    /// The piece as the user wrote it, for titles.
    pub piece_name: &'a str,
    pub piece: &'a Piece,
    pub board: &'a Board,
    /// The index of the term, in a sequence or a table.
    pub index: TermIndex,
}

impl<'a> Instance<'a> {
    /// The instance of a question that has no variables.
    pub fn new(piece_name: &'a str, piece: &'a Piece, board: &'a Board) -> Self {
        Self { piece_name, piece, board, index: TermIndex::default() }
    }

    /// The instance of term `n` on the same board.
    pub(super) fn with_n(self, n: u64) -> Self {
        Self { index: TermIndex { n: Some(n), ..self.index }, ..self }
    }

    /// Resolves `text`, the value of the option `option_name`, to a square.
    pub fn resolve_square(self, option_name: &'static str, text: Option<&str>) -> Result<Option<Square>> {
        text.map(|text| SquareResolver::from(self).resolve_square(option_name, text)).transpose()
    }

    /// Creates a picture of the board, titled with the piece's name and `title`.
    pub(super) fn create_picture(&self, title: &str) -> Result<Picture<'a>> {
        Ok(Picture::new(self.board, &format!("{}: {title}", self.piece_name))?.for_piece(self.piece))
    }
}

impl<'a> From<Instance<'a>> for SquareResolver<'a> {
    fn from(instance: Instance<'a>) -> Self {
        Self::new(instance.board, instance.index)
    }
}
