//! The labels that identify an answer in the output.

use boardcount_query::{TermIndex, VertexNames};

use super::names::NameFormat;

#[derive(Clone, Copy)]
pub(super) struct Labels<'a> {
    pub(super) piece_name: &'a str,
    pub(super) board_name: &'a str,
    pub(super) has_several_boards: bool,
    pub(super) index: TermIndex,
    pub(super) modulus: Option<u64>,
    pub(super) name_format: Option<&'a NameFormat>,
}

impl<'a> Labels<'a> {
    pub(super) fn vertex_names(self) -> Option<&'a VertexNames> {
        self.name_format.map(|name_format| &name_format.names)
    }

    /// The names, if they are printed instead of a grid.
    pub(super) fn names_replacing_grid(self) -> Option<&'a VertexNames> {
        self.name_format.filter(|name_format| name_format.replaces_grids).map(|name_format| &name_format.names)
    }
}
