//! Iterative depth-first search over all extensions of a path.

use super::partial_path::{PartialPath, SearchSpace};

#[derive(Default)]
pub(super) struct DfsCursor {
    pub(super) partial_path: PartialPath,
    /// The pending vertices, each with the length of the path that it extends.
    stack: Vec<(u32, u32)>,
}

impl DfsCursor {
    /// Sets the current path to `path`, which must not be empty, and clears the stack.
    pub(super) fn reset_to(&mut self, space: &SearchSpace, path: &[u32]) {
        self.stack.clear();
        self.partial_path.reset_to(space, path[0]);
        path[1..].iter().for_each(|&vertex| self.partial_path.push(space, vertex));
    }

    /// Pushes all candidate extensions of the current path onto the stack.
    #[inline]
    pub(super) fn push_extensions(&mut self, space: &SearchSpace) {
        let path_len = self.partial_path.path.len() as u32;
        self.partial_path.find_candidates(space).for_each(|vertex| self.stack.push((vertex, path_len)));
    }

    /// Pushes only the extensions by `vertices`.
    pub(super) fn push_vertices(&mut self, vertices: &[u32]) {
        self.stack.extend(vertices.iter().map(|&vertex| (vertex, self.partial_path.path.len() as u32)));
    }

    /// Moves to the next pending path. Returns `false` if there is none.
    #[inline]
    pub(super) fn advance_to_next_path(&mut self, space: &SearchSpace) -> bool {
        let Some((vertex, path_len)) = self.stack.pop() else { return false };
        while self.partial_path.path.len() > path_len as usize {
            self.partial_path.pop(space);
        }
        self.partial_path.push(space, vertex);
        true
    }
}
