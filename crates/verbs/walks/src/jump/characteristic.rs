//! The characteristic polynomial of a graph modulo any number, by the Hessenberg algorithm in O(n^3).
//!
//! Similarity transforms reduce the matrix to Hessenberg form, whose polynomial follows from a recurrence. No modular
//! inverse is needed: Euclid's algorithm on pairs of rows yields a pivot that divides its whole column.

use boardcount_math::Modulus;
use boardcount_moves::Digraph;
use boardcount_runtime::{ProgressTracker, Result};
use num_integer::Integer;

type DenseMatrix = Vec<Vec<u64>>;

/// Rows are processed in parallel, in tasks of about this many entries.
const ENTRIES_PER_TASK: usize = 1 << 16;

/// Returns the monic polynomial, lowest coefficient first.
pub(super) fn compute_polynomial(graph: &Digraph, modulus: Modulus, progress: ProgressTracker) -> Result<Vec<u64>> {
    let size = graph.squares.len();
    let mut rows = vec![vec![0; size]; size];
    for (row, successors) in rows.iter_mut().zip(&graph.successors) {
        successors.iter().for_each(|&to| row[to as usize] = modulus.add(row[to as usize], 1 % modulus.get()));
    }
    for column in 0..size.saturating_sub(2) {
        reduce_pivot(&mut rows, column, modulus);
        eliminate_column(&mut rows, column, modulus, progress)?;
        progress.advance_by(0.85, size as f64)?;
    }
    expand_hessenberg(&rows, modulus, progress.with_fraction(0.15, 1.0))
}

/// Makes the subdiagonal entry of `column` divide every entry below it, by Euclid's algorithm on pairs of rows.
fn reduce_pivot(rows: &mut DenseMatrix, column: usize, modulus: Modulus) {
    let pivot_index = column + 1;
    for other_index in pivot_index + 1..rows.len() {
        while !Integer::is_multiple_of(&rows[other_index][column], &rows[pivot_index][column]) {
            let [pivot_row, other_row] =
                rows.get_disjoint_mut([pivot_index, other_index]).expect("the row indices are distinct");
            let quotient = other_row[column].checked_div(pivot_row[column]).unwrap_or(0);
            modulus.subtract_multiple(other_row, pivot_row, quotient);
            rows.swap(pivot_index, other_index);
            let multiply_by_quotient = modulus.make_multiplier(quotient);
            for row in rows.iter_mut() {
                row[pivot_index] = modulus.add(row[pivot_index], multiply_by_quotient(row[other_index]));
                row.swap(pivot_index, other_index);
            }
        }
    }
}

/// Subtracts multiples of the pivot row from the rows below, and applies the inverse transform to the columns.
fn eliminate_column(rows: &mut DenseMatrix, column: usize, modulus: Modulus, progress: ProgressTracker) -> Result<()> {
    let (pivot_index, size) = (column + 1, rows.len());
    let pivot_row = rows[pivot_index].clone();
    let compute_quotient = |(index, row): (usize, &Vec<u64>)| {
        row[column].checked_div(pivot_row[column]).filter(|_| index > pivot_index).unwrap_or(0)
    };
    let quotients: Vec<u64> = rows.iter().enumerate().map(compute_quotient).collect();
    let Some(last_index) = quotients.iter().rposition(|&quotient| quotient != 0) else { return Ok(()) };
    let rows_per_task = ENTRIES_PER_TASK.div_ceil(size);
    progress.run.map(
        rows.chunks_mut(rows_per_task).zip(quotients.chunks(rows_per_task)).collect(),
        |(rows, task_quotients)| {
            for (row, &quotient) in rows.iter_mut().zip(task_quotients) {
                if quotient != 0 {
                    modulus.subtract_multiple(&mut row[column..], &pivot_row[column..], quotient);
                }
                let increment = modulus.compute_dot_product(
                    row[pivot_index..=last_index]
                        .iter()
                        .copied()
                        .zip(quotients[pivot_index..=last_index].iter().copied()),
                );
                row[pivot_index] = modulus.add(row[pivot_index], increment);
            }
            Ok(())
        },
    )?;
    Ok(())
}

/// Expands the determinant of each leading principal submatrix along its last column.
fn expand_hessenberg(rows: &DenseMatrix, modulus: Modulus, progress: ProgressTracker) -> Result<Vec<u64>> {
    let mut minors = vec![vec![1 % modulus.get()]];
    for last_index in 0..rows.len() {
        let mut next_minor = [&[0], &minors[last_index][..]].concat();
        let mut subdiagonal_product = 1 % modulus.get();
        for row in (0..=last_index).rev() {
            modulus.subtract_multiple(
                &mut next_minor,
                &minors[row],
                modulus.mul(subdiagonal_product, rows[row][last_index]),
            );
            subdiagonal_product = modulus.mul(subdiagonal_product, rows[row][row.saturating_sub(1)]);
        }
        minors.push(next_minor);
        progress.advance_by(1.0, rows.len() as f64)?;
    }
    Ok(minors.pop().unwrap_or_default())
}
