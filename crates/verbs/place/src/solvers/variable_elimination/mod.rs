//! Variable elimination (dynamic programming over a tree decomposition), for a graph of small treewidth, such as a tree
//! with or without a few vertices of high degree. A sweep would have to hold all the branches of a tree in one
//! frontier.
//!
//! The *nodes* are a model's vertices and its covering constraints, and a constraint is adjacent to its members. The
//! nodes are eliminated one at a time. Each leaves a `table` on its *scope* (its remaining neighbours), which is joined
//! in when the first node of that scope is eliminated. The cost is about 2^width products of counts per node.

mod estimate;
mod table;

use std::sync::Arc;

use boardcount_graph::{Graph, TreeDecomposition};
use boardcount_math::polynomial;
use boardcount_math::sort_short_list_by_key;
use boardcount_runtime::machine::costs::variable_elimination as costs;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};

use crate::histogram::Histogram;
use crate::model::Model;
use crate::objective::Task;
use table::{Bag, Table};

/// The maximum number of nodes in a scope. A wider table would take many seconds and gigabytes.
const MAX_WIDTH: usize = 22;

/// The approximate memory of the neighbour sets, per node and per edge endpoint.
const PLANNING_BYTES_PER_ITEM: f64 = 60.0;

pub(crate) struct VariableElimination {
    model: Arc<Model>,
    task: Task,
    decomposition: TreeDecomposition,
    pub(crate) cost: Cost,
}

impl VariableElimination {
    /// Returns `None` unless the computation would be admitted and would take less than `best_seconds`, the estimated
    /// time of the fastest other solver.
    pub(crate) fn new(model: &Arc<Model>, task: &Task, best_seconds: f64, run: &Run) -> Option<Self> {
        let node_count = model.len() + model.covering_constraints.len();
        let edge_count = model.conflicts.edge_count() + model.covering_constraints.items().len();
        let item_count = node_count + 2 * edge_count;
        // Eliminating a node removes at most one edge per member of its scope.
        if edge_count > MAX_WIDTH * node_count {
            return None;
        }
        if costs::PLANNING_SECONDS_PER_ITEM * item_count as f64 >= best_seconds
            || !run.fits_in_memory(PLANNING_BYTES_PER_ITEM * item_count as f64)
        {
            return None;
        }
        let mut min_seconds = costs::PLANNING_SECONDS_PER_ITEM * item_count as f64;
        let decomposition =
            TreeDecomposition::new(&build_constraint_graph(model), MAX_WIDTH, task.is_verification, &mut |scope| {
                run.charge_planning_time(costs::PLANNING_SECONDS_PER_ITEM * (1 + 2 * scope.len()) as f64);
                min_seconds +=
                    costs::SECONDS_PER_TABLE_ROW * estimate::TableSize::estimate_for_scope(model, scope).row_count;
                min_seconds < best_seconds && run.check_cancelled().is_ok()
            })?;
        let table_cost = estimate::estimate_cost(model, task, &decomposition);
        let cost = Cost { bytes: table_cost.bytes + PLANNING_BYTES_PER_ITEM * item_count as f64, ..table_cost };
        let is_best = cost.seconds < best_seconds && run.admit_cost(cost).is_ok();
        is_best.then(|| Self { model: Arc::clone(model), task: task.clone(), decomposition, cost })
    }

    pub(crate) fn plan_count(self) -> Computation<'static, Histogram> {
        let width = self.decomposition.scopes.iter().map(<[u32]>::len).max().unwrap_or(0);
        Computation::new(format!("tree decomposition of width {width}"), self.cost, move |progress| {
            self.count_placements(progress)
        })
    }

    fn count_placements(&self, progress: ProgressTracker) -> Result<Histogram> {
        let Self { model, decomposition, .. } = self;
        let task = &self.task.to_component_task(&model.compute_level_bounds()[0]);
        let mut pending_tables: Vec<Vec<(usize, Table)>> = vec![Vec::new(); decomposition.elimination_order.len()];
        let mut root_histograms = Vec::new();
        for (step_index, &node) in decomposition.elimination_order.iter().enumerate() {
            progress.advance_by(1.0, decomposition.elimination_order.len() as f64)?;
            let bag = Bag::new(model, node, &decomposition.scopes[step_index], task, progress.without_reporting());
            let mut child_tables = std::mem::take(&mut pending_tables[step_index]);
            // Tables on the same scope are joined first, which keeps them small.
            sort_short_list_by_key(&mut child_tables, |&(child_index, _)| &decomposition.scopes[child_index]);
            let factors = child_tables
                .into_iter()
                .map(|(child_index, table)| (bag.reindex_table(table, &decomposition.scopes[child_index]), 1));
            let joined_table = polynomial::multiply_powers(
                factors.collect(),
                |a, b| bag.join_tables(a, b),
                progress.without_reporting(),
            )?;
            let table = bag.eliminate_node(joined_table);
            match decomposition.parents[step_index] {
                Some(parent_index) => pending_tables[parent_index].push((step_index, table)),
                None => root_histograms.push((table.into_histogram(), 1)),
            }
        }
        let product = Histogram::multiply_all(root_histograms, task, progress.without_reporting())?;
        Ok(Histogram::new(product.into_entries(), &self.task))
    }
}

/// Builds the graph of the nodes. The constraints are numbered after the vertices.
fn build_constraint_graph(model: &Model) -> Graph {
    let constraints = model.covering_constraints.iter().zip(model.len() as u32..);
    let memberships =
        constraints.flat_map(|(members, constraint)| members.iter().map(move |&member| (member, constraint)));
    let edges: Vec<(u32, u32)> = model.conflicts.edges().chain(memberships).collect();
    Graph::from_edges(model.len() + model.covering_constraints.len(), &edges, Vec::new())
}
