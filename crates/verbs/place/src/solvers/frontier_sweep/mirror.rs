//! Detects whether the graph is symmetric under reversing the order of its rows, so that [half of the sweep](Mirror) is
//! sufficient.

use boardcount_sweep::{Mirror, Schedule};

use super::setup::Sweep;

/// The row of a vertex, and its index within that row.
type RowPosition = (usize, usize);

impl Sweep {
    pub(super) fn find_mirror(&self, schedule: &Schedule) -> Option<Mirror> {
        let (graph, order) = (&self.graph, &self.layout.order);
        let rows: Vec<&[u32]> = order.rows().collect();
        if rows.len() < 3 || !self.layout.has_only_attack_flags(graph, &self.refinements) {
            return None;
        }
        let mut positions: Vec<RowPosition> = vec![(0, 0); graph.len()];
        for (row, vertices) in rows.iter().enumerate() {
            vertices.iter().enumerate().for_each(|(index, &vertex)| positions[vertex as usize] = (row, index));
        }
        let find_image = |vertex: u32| {
            let (row, index) = positions[vertex as usize];
            rows[rows.len() - 1 - row].get(index).copied()
        };
        let preserves_power = |vertex: u32| {
            let power = self.refinements.get_power(vertex);
            power >= 0 && find_image(vertex).is_some_and(|image| self.refinements.get_power(image) == power)
        };
        let is_preserved_and_local = |(a, b): (u32, u32)| {
            let is_preserved = find_image(a).zip(find_image(b)).is_some_and(|(a, b)| graph.has_edge(a, b));
            is_preserved && positions[a as usize].0.abs_diff(positions[b as usize].0) <= 1
        };
        let middle_row = (rows.len() - 1) / 2;
        let has_symmetric_attacks = |&vertex: &u32| {
            let list_indices_in_row = |row: usize| {
                let positions = graph.neighbours(vertex).iter().map(|&other| positions[other as usize]);
                let mut indices: Vec<usize> =
                    positions.filter(|position| position.0 == row).map(|position| position.1).collect();
                indices.sort_unstable();
                indices
            };
            list_indices_in_row(middle_row - 1) == list_indices_in_row(middle_row + 1)
        };
        let is_symmetric = graph.vertices().all(preserves_power)
            && graph.edges().all(is_preserved_and_local)
            && rows[middle_row].iter().all(has_symmetric_attacks);
        let row_ends = &order.row_ends;
        is_symmetric.then(|| {
            Mirror::new(
                schedule,
                [row_ends[middle_row - 1], row_ends[middle_row], row_ends[rows.len() - 1 - middle_row]],
            )
        })?
    }
}
