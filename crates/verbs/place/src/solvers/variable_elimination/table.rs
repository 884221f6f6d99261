//! Tables of counts, and the operations of one elimination step on them.
//!
//! A table counts the placements on the eliminated nodes, for each *assignment* of its scope. An assignment has one bit
//! per node: whether a vertex is occupied, or whether a covering constraint is satisfied so far. Assignments with a
//! zero count have no row.

use boardcount_math::{WideInt, iter_word_bits};
use boardcount_runtime::{ProgressTracker, Result};
use rustc_hash::FxHashMap;

use crate::histogram::Histogram;
use crate::model::Model;
use crate::objective::Task;

type Assignment = u64;

/// The bit of the node being eliminated.
const ELIMINATED_BIT: Assignment = 1;

#[derive(Clone)]
pub(super) struct Table {
    /// The vertices whose bits the assignments determine.
    assigned_mask: Assignment,
    /// Each assignment with its placement counts by total weight.
    rows: Vec<(Assignment, Histogram)>,
}

/// A node and its scope, which take the bits of an assignment in that order.
pub(super) struct Bag<'a> {
    node: u32,
    scope: &'a [u32],
    /// The weight of `node`, or `None` if it is a constraint.
    weight: Option<&'a WideInt>,
    /// The bits that are vertices rather than constraints.
    vertex_mask: Assignment,
    /// For each bit, the vertices that a piece there would exclude.
    conflicts: Vec<Assignment>,
    /// For each bit, the constraints that a piece there would satisfy.
    covered_constraints: Vec<Assignment>,
    task: &'a Task,
    progress: ProgressTracker<'a>,
}

impl Table {
    /// Returns the only histogram of a table whose scope is empty.
    pub(super) fn into_histogram(mut self) -> Histogram {
        self.rows.pop().map(|(_, histogram)| histogram).unwrap_or_default()
    }
}

impl<'a> Bag<'a> {
    pub(super) fn new(
        model: &'a Model,
        node: u32,
        scope: &'a [u32],
        task: &'a Task,
        progress: ProgressTracker<'a>,
    ) -> Self {
        let iter_nodes = || std::iter::once(node).chain(scope.iter().copied());
        let build_mask = |predicate: &dyn Fn(u32) -> bool| {
            (0..).zip(iter_nodes()).map(|(bit, bag_node)| Assignment::from(predicate(bag_node)) << bit).sum()
        };
        let is_vertex = |node: u32| (node as usize) < model.len();
        let has_conflict = |a: u32, b: u32| is_vertex(a) && is_vertex(b) && model.conflicts.has_edge(a, b);
        let covers = |a: u32, b: u32| {
            !is_vertex(b) && model.covering_constraints[b as usize - model.len()].binary_search(&a).is_ok()
        };
        Self {
            node,
            scope,
            weight: model.weights.get(node as usize),
            vertex_mask: build_mask(&is_vertex),
            conflicts: iter_nodes().map(|bag_node| build_mask(&|other| has_conflict(bag_node, other))).collect(),
            covered_constraints: iter_nodes().map(|bag_node| build_mask(&|other| covers(bag_node, other))).collect(),
            task,
            progress,
        }
    }

    /// Re-indexes `table` to the bits of this bag, which must contain all of `scope`.
    pub(super) fn reindex_table(&self, table: Table, scope: &[u32]) -> Table {
        let get_bit_mask = |&node: &u32| match node == self.node {
            true => ELIMINATED_BIT,
            false => 2 << self.scope.partition_point(|&other| other < node),
        };
        let bit_masks: Vec<Assignment> = scope.iter().map(get_bit_mask).collect();
        let rows = table
            .rows
            .into_iter()
            .map(|(assignment, histogram)| (compute_union(&bit_masks, assignment), histogram))
            .collect();
        Table { assigned_mask: compute_union(&bit_masks, table.assigned_mask), rows }
    }

    /// Joins the rows that agree on the pieces. A constraint is satisfied if either row satisfies it.
    pub(super) fn join_tables(&self, first_table: &Table, second_table: &Table) -> Result<Table> {
        let shared_mask = first_table.assigned_mask & second_table.assigned_mask;
        let mut rows_by_shared_bits = FxHashMap::<Assignment, Vec<_>>::default();
        second_table.rows.iter().for_each(|row| rows_by_shared_bits.entry(row.0 & shared_mask).or_default().push(row));
        let mut builder = TableBuilder::default();
        for (assignment, histogram) in &first_table.rows {
            self.progress.run.check_cancelled()?;
            let excluded_mask = compute_union(&self.conflicts, *assignment);
            let matching_rows = rows_by_shared_bits.get(&(assignment & shared_mask)).into_iter().flatten();
            for (other_assignment, other_histogram) in
                matching_rows.filter(|(other_assignment, _)| other_assignment & excluded_mask == 0)
            {
                builder.add_row(
                    assignment | other_assignment,
                    histogram.multiply(other_histogram, self.task, self.progress)?,
                    self.task,
                );
            }
        }
        Ok(builder.into_table(first_table.assigned_mask | second_table.assigned_mask))
    }

    /// Assigns the remaining vertices of the bag and eliminates its node, which leaves a table on its scope.
    pub(super) fn eliminate_node(&self, joined_table: Option<Table>) -> Table {
        let create_unit_table =
            || Table { assigned_mask: 0, rows: vec![(0, Histogram::from_total(1u8.into(), self.task))] };
        let Table { assigned_mask, mut rows } = joined_table.unwrap_or_else(create_unit_table);
        for bit in iter_word_bits(self.vertex_mask & !assigned_mask) {
            let compatible_rows = rows.iter().filter(|(assignment, _)| assignment & self.conflicts[bit as usize] == 0);
            let extended_rows: Vec<_> =
                compatible_rows.map(|(assignment, histogram)| (assignment | 1 << bit, histogram.clone())).collect();
            rows.extend(extended_rows);
        }
        let mut builder = TableBuilder::default();
        for (assignment, histogram) in rows {
            let assignment = assignment | compute_union(&self.covered_constraints, assignment);
            match (self.weight, assignment & ELIMINATED_BIT != 0) {
                (Some(weight), true) => {
                    builder.add_row(assignment >> 1, histogram.shift_levels(weight, self.task), self.task)
                }
                (Some(_), false) | (None, true) => builder.add_row(assignment >> 1, histogram, self.task),
                // The constraint has no remaining member that could satisfy it.
                (None, false) => {}
            }
        }
        builder.into_table(self.vertex_mask >> 1)
    }
}

/// Returns the union of `sets[bit]` over the set bits of `assignment`.
fn compute_union(sets: &[Assignment], assignment: Assignment) -> Assignment {
    iter_word_bits(assignment).fold(0, |union, bit| union | sets[bit as usize])
}

/// Accumulates the rows of a table: the histogram of each assignment.
#[derive(Default)]
struct TableBuilder(FxHashMap<Assignment, Histogram>);

impl TableBuilder {
    fn add_row(&mut self, assignment: Assignment, histogram: Histogram, task: &Task) {
        let sum = match self.0.remove(&assignment) {
            Some(existing_histogram) => {
                Histogram::new(existing_histogram.into_entries().into_iter().chain(histogram.into_entries()), task)
            }
            None => histogram,
        };
        self.0.extend((sum.len() > 0).then_some((assignment, sum)));
    }

    fn into_table(self, assigned_mask: Assignment) -> Table {
        Table { assigned_mask, rows: self.0.into_iter().collect() }
    }
}
