//! The squares on which a walk of exactly M moves can end.
//!
//! With reversible moves, any walk can be extended by two moves, so a breadth-first search over (square, parity)
//! suffices. Otherwise the set after each move is computed until it repeats (Brent's cycle detection). The period can
//! be exponential, so past a work threshold a small board switches to Boolean matrix exponentiation, and a large one
//! fails.

use boardcount_moves::{Digraph, DigraphLimits};
use boardcount_runtime::{Error, ProgressTracker, Result};

use super::bfs::{BreadthFirstSearch, VisitedPolicy};
use super::problem::ReachProblem;
use super::visited::{BitBlock, SearchBounds};

/// The number of frontier words to process before matrix exponentiation is tried.
const MATRIX_THRESHOLD_WORDS: u64 = if cfg!(test) { 40 } else { 20_000_000 };
const MAX_MATRIX_SQUARES: usize = 1 << 13;

/// Without a matrix, the search fails after this many frontier words, which take a few minutes.
const MAX_PROCESSED_WORDS: f64 = 5e9;

pub(super) fn visit_end_squares(
    problem: &ReachProblem,
    bounds: SearchBounds,
    progress: ProgressTracker,
    mut visit: impl FnMut(&[BitBlock]),
) -> Result<()> {
    if !problem.moves.is_reversible() {
        visit(&search_with_cycle_detection(problem, bounds, progress)?);
        return Ok(());
    }
    let mut search = BreadthFirstSearch::new(&problem.moves, &problem.starts, bounds, VisitedPolicy::SameParity);
    if problem.max_moves == 0 {
        visit(&search.frontier);
    }
    while search.depth < problem.max_moves && !search.frontier.is_empty() {
        search.expand_frontier(0.0, progress.run)?;
        progress.advance_by(search.frontier_size() as f64, 2.0 * bounds.area.square_count())?;
        if search.depth % 2 == problem.max_moves % 2 {
            visit(&search.frontier);
        }
    }
    Ok(())
}

fn search_with_cycle_detection(
    problem: &ReachProblem,
    bounds: SearchBounds,
    progress: ProgressTracker,
) -> Result<Vec<BitBlock>> {
    let mut search = BreadthFirstSearch::new(&problem.moves, &problem.starts, bounds, VisitedPolicy::Disabled);
    let (mut snapshot, mut snapshot_depth) = (search.frontier.clone(), 0);
    let (mut remaining_moves, mut processed_word_count, mut has_tried_matrix) = (problem.max_moves, 0, false);
    while remaining_moves > 0 {
        search.expand_frontier(size_of_val(&snapshot[..]) as f64, progress.run)?;
        progress.advance_by(1.0, problem.max_moves as f64)?;
        search.frontier.sort_unstable();
        (remaining_moves, processed_word_count) =
            (remaining_moves - 1, processed_word_count + 1 + search.frontier.len() as u64);
        if search.frontier == snapshot {
            remaining_moves %= search.depth - snapshot_depth;
        } else if search.depth.is_power_of_two() {
            (snapshot, snapshot_depth) = (search.frontier.clone(), search.depth);
        }
        let has_many_moves_left = remaining_moves / 8 > search.depth;
        if processed_word_count > MATRIX_THRESHOLD_WORDS
            && has_many_moves_left
            && !std::mem::replace(&mut has_tried_matrix, true)
        {
            let (starts, limits) = (problem.starts.iter().copied(), DigraphLimits::for_solver(MAX_MATRIX_SQUARES));
            let graph = Digraph::new(&problem.moves, false, bounds.area, starts, limits, progress.run)?;
            if let Some(graph) = graph {
                return search_by_matrix_power(&graph, problem, progress);
            }
        }
        if processed_word_count as f64 > MAX_PROCESSED_WORDS && has_many_moves_left {
            return Err(Error::too_large(format!(
                "the set of reached squares has not repeated after {} moves, and the move graph is too large for \
                 matrix exponentiation (limit: {MAX_MATRIX_SQUARES} squares); ask for fewer moves",
                search.depth
            )));
        }
    }
    Ok(search.frontier)
}

fn search_by_matrix_power(graph: &Digraph, problem: &ReachProblem, progress: ProgressTracker) -> Result<Vec<BitBlock>> {
    let word_count = graph.squares.len().div_ceil(64);
    progress.run.check_memory(16.0 * (word_count * graph.squares.len()) as f64, "the matrix of moves")?;
    let to_bitset = |square_indices: &[u32]| {
        let mut bitset = vec![0u64; word_count];
        square_indices.iter().for_each(|&square_index| bitset[square_index as usize / 64] |= 1 << (square_index % 64));
        bitset
    };
    let list_square_indices = |bitset: &[u64]| {
        (0..graph.squares.len()).filter(|index| bitset[index / 64] >> (index % 64) & 1 == 1).collect::<Vec<_>>()
    };
    let multiply_by_matrix = |bitset: &[u64], matrix: &[Vec<u64>]| {
        let mut product = vec![0; word_count];
        list_square_indices(bitset).into_iter().for_each(|square_index| {
            product.iter_mut().zip(&matrix[square_index]).for_each(|(word, row_word)| *word |= row_word)
        });
        progress.run.check_cancelled().map(|()| product)
    };
    let mut matrix_power: Vec<_> = graph.successors.iter().map(|row| to_bitset(row)).collect();
    let (mut reached_set, mut exponent) =
        (to_bitset(&Vec::from_iter(0..problem.starts.len() as u32)), problem.max_moves);
    while exponent > 0 {
        if exponent % 2 == 1 {
            reached_set = multiply_by_matrix(&reached_set, &matrix_power)?;
        }
        matrix_power = progress.run.map(matrix_power.iter().collect(), |row| multiply_by_matrix(row, &matrix_power))?;
        exponent /= 2;
    }
    Ok(list_square_indices(&reached_set).into_iter().map(|index| BitBlock::from_square(graph.squares[index])).collect())
}
