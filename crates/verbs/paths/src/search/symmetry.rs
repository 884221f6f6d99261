//! The rotations and reflections that preserve a problem. A search needs only one prefix per orbit.

use boardcount_board::Square;

use crate::path_problem::PathProblem;

pub(super) struct Symmetries {
    /// The image of each vertex under each symmetry except the identity.
    images: Vec<Vec<u32>>,
}

impl Symmetries {
    pub(super) fn identity_only() -> Self {
        Self { images: Vec::new() }
    }

    pub(super) fn from_problem(problem: &PathProblem) -> Self {
        // A symmetry does not preserve the canonical form of a cycle or of an undirected path.
        if problem.kind.is_closed || problem.kind.is_undirected || problem.len() == 0 {
            return Self::identity_only();
        }
        let iter_cols = || problem.squares.iter().map(|square| square.col);
        let (top, bottom) = (problem.squares[0].row, problem.squares[problem.len() - 1].row);
        let (left, right) = (iter_cols().min().unwrap_or(0), iter_cols().max().unwrap_or(0));
        // The bits 1, 2 and 4 select a reflection of the rows, a reflection of the columns and a transposition.
        let compute_image = |symmetry_bits: u8| -> Option<Vec<u32>> {
            let map_square = |square: &Square| {
                let row_offset = if symmetry_bits & 1 == 0 { square.row - top } else { bottom - square.row };
                let col_offset = if symmetry_bits & 2 == 0 { square.col - left } else { right - square.col };
                let (row_offset, col_offset) =
                    if symmetry_bits & 4 == 0 { (row_offset, col_offset) } else { (col_offset, row_offset) };
                problem
                    .squares
                    .binary_search(&Square::new(top + row_offset, left + col_offset))
                    .ok()
                    .map(|vertex| vertex as u32)
            };
            problem.squares.iter().map(map_square).collect()
        };
        Self { images: (1..8).filter_map(compute_image).filter(|image| is_automorphism(problem, image)).collect() }
    }

    /// Returns the number of symmetries, including the identity.
    pub(super) fn len(&self) -> usize {
        self.images.len() + 1
    }

    /// Returns the size of the orbit of `prefix` if it is the orbit's lexicographic minimum, and 0 otherwise.
    pub(super) fn compute_orbit_weight(&self, prefix: &[u32]) -> u64 {
        let mut stabiliser_size = 1;
        for image in &self.images {
            match prefix.iter().map(|&vertex| &image[vertex as usize]).cmp(prefix) {
                std::cmp::Ordering::Less => return 0,
                std::cmp::Ordering::Equal => stabiliser_size += 1,
                std::cmp::Ordering::Greater => {}
            }
        }
        (self.len() / stabiliser_size) as u64
    }
}

fn is_automorphism(problem: &PathProblem, image: &[u32]) -> bool {
    let get_attributes =
        |vertex: usize| (problem.is_start[vertex], problem.is_goal[vertex], problem.unpruned_degrees[vertex]);
    image.iter().enumerate().all(|(from, &to)| {
        get_attributes(from) == get_attributes(to as usize)
            && problem.successors[from].iter().all(|&next| problem.has_arc(to, image[next as usize]))
    })
}
