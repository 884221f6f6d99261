//! A vertex order divided into rows, and the *straight* orders, which sort the vertices by their coordinates.

use boardcount_math::sort_short_list_by_key;

use crate::Graph;

const ROW_ORDER_NAME: &str = "rows";
const COLUMN_ORDER_NAME: &str = "columns";
pub(super) const ANNEALED_ORDER_NAME: &str = "an annealed order";

/// Without rows, a block of the sweep accesses non-contiguous state flags and so must be short. A state then costs this
/// many times as much.
const COST_FACTOR_WITHOUT_ROWS: f64 = 3.0;

#[derive(Clone)]
pub struct Order {
    pub name: &'static str,
    pub vertices: Vec<u32>,
    /// The positions at which a row ends, ascending. Blocks aligned with them touch a contiguous range of the frontier.
    pub row_ends: Vec<usize>,
    /// For each vertex, its offset along its row. Empty unless the rows were built from offsets.
    pub(super) offsets: Vec<f64>,
}

/// The sort key of a vertex: its row, and its offset along that row.
pub(super) struct VertexKey {
    pub(super) row: f64,
    pub(super) offset: f64,
    pub(super) vertex: u32,
}

impl Order {
    pub(super) fn without_rows(name: &'static str, vertices: Vec<u32>) -> Self {
        Self { name, vertices, row_ends: Vec::new(), offsets: Vec::new() }
    }

    /// Builds an order with one row for each distinct `row` among the `keys`.
    pub(super) fn from_keys(name: &'static str, mut keys: Vec<VertexKey>) -> Self {
        keys.sort_unstable_by(|a, b| a.row.total_cmp(&b.row).then(a.offset.total_cmp(&b.offset)));
        let is_row_end = |&end: &usize| keys.get(end).is_none_or(|next| next.row != keys[end - 1].row);
        let row_ends = (1..=keys.len()).filter(is_row_end).collect();
        let mut offsets = vec![0.0; keys.len()];
        keys.iter().for_each(|key| offsets[key.vertex as usize] = key.offset);
        Self { name, row_ends, vertices: keys.iter().map(|key| key.vertex).collect(), offsets }
    }

    /// Restricts the order to `vertices`, which must be sorted, and renumbers each by its index in `vertices`.
    pub fn restrict_to(&self, vertices: &[u32]) -> Self {
        let (mut suborder, mut row_ends) = (Self::without_rows(self.name, Vec::new()), self.row_ends.iter().peekable());
        for (visited_count, vertex) in (1..).zip(&self.vertices) {
            suborder.vertices.extend(vertices.binary_search(vertex).ok().map(|index| index as u32));
            let is_row_nonempty = suborder.vertices.len() > suborder.row_ends.last().copied().unwrap_or(0);
            if row_ends.next_if_eq(&&visited_count).is_some() && is_row_nonempty {
                suborder.row_ends.push(suborder.vertices.len());
            }
        }
        suborder
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.row_ends);
        starts.zip(&self.row_ends).map(|(&start, &end)| &self.vertices[start..end])
    }

    /// Concatenates the orders of several `components`. Each comes with the mapping from its indices to vertices.
    pub fn concatenate_components<'a>(
        name: &'static str,
        components: impl Iterator<Item = (&'a Self, &'a [u32])>,
    ) -> Self {
        let (mut combined_order, mut offsets) = (Self::without_rows(name, Vec::new()), Vec::new());
        for (order, component_vertices) in components {
            let row_ends = order
                .row_ends
                .iter()
                .copied()
                .filter(|&end| end < component_vertices.len())
                .chain([component_vertices.len()]);
            combined_order.row_ends.extend(row_ends.map(|end| combined_order.vertices.len() + end));
            combined_order.vertices.extend(order.vertices.iter().map(|&vertex| component_vertices[vertex as usize]));
            offsets.extend(component_vertices.iter().zip(&order.offsets));
        }
        if offsets.len() == combined_order.vertices.len() {
            sort_short_list_by_key(&mut offsets, |&(vertex, _)| vertex);
            combined_order.offsets = offsets.into_iter().map(|(_, &offset)| offset).collect();
        }
        combined_order
    }

    pub fn is_axis_aligned(&self) -> bool {
        [ROW_ORDER_NAME, COLUMN_ORDER_NAME].contains(&self.name)
    }

    pub fn is_annealed(&self) -> bool {
        self.name == ANNEALED_ORDER_NAME
    }

    /// The cost of a state along this order, relative to an order with rows.
    pub fn cost_factor(&self) -> f64 {
        if self.row_ends.is_empty() { COST_FACTOR_WITHOUT_ROWS } else { 1.0 }
    }

    /// Whether the order has rows in which most vertices are within two edges of one of the previous `MAX_LOOKBACK`
    /// vertices, as on a board.
    pub(super) fn has_connected_rows(&self, graph: &Graph) -> bool {
        const MAX_LOOKBACK: usize = 3;
        let (mut last_adjacent_positions, mut near_vertex_count) = (vec![None; graph.len()], 0);
        for (position, vertex) in self.vertices.iter().enumerate() {
            let closed_neighbourhood = graph.neighbours(*vertex).iter().chain([vertex]);
            let previous_position = closed_neighbourhood
                .map(|&other| last_adjacent_positions[other as usize].replace(position))
                .max()
                .flatten();
            near_vertex_count += usize::from(
                previous_position.is_some_and(|previous_position| position - previous_position <= MAX_LOOKBACK),
            );
        }
        !self.offsets.is_empty() && 3 * near_vertex_count > 2 * graph.len()
    }

    /// Returns the position of each vertex in the order.
    pub fn compute_positions(&self) -> Vec<u32> {
        let mut positions = vec![0; self.vertices.len()];
        (0..).zip(&self.vertices).for_each(|(position, &vertex)| positions[vertex as usize] = position);
        positions
    }

    /// Returns the first and the second halves of all rows, or of the entire order if its rows are too short. Both are
    /// sorted.
    pub fn split_into_halves(&self) -> [Vec<u32>; 2] {
        let single_row_ends = [self.vertices.len()];
        let has_rows = (1..=self.vertices.len() / 2).contains(&self.row_ends.len());
        let (mut halves, mut start) = ([Vec::new(), Vec::new()], 0);
        for &end in if has_rows { &self.row_ends[..] } else { &single_row_ends } {
            let (first, second) = self.vertices[start..end].split_at((end - start) / 2);
            halves[0].extend(first);
            halves[1].extend(second);
            start = end;
        }
        halves.iter_mut().for_each(|half| half.sort_unstable());
        halves
    }

    pub fn to_reversed(&self) -> Self {
        let len = self.vertices.len();
        let row_ends = self.row_ends.iter().rev().map(|end| len - end).filter(|&end| end > 0).chain([len]).collect();
        let offsets = self.offsets.iter().map(|offset| -offset).collect();
        Self { name: self.name, vertices: self.vertices.iter().rev().copied().collect(), row_ends, offsets }
    }
}

/// Yields the orders by rows, by columns and by both diagonals, or the input order if there are no coordinates.
pub fn generate_straight_orders(graph: &Graph) -> impl Iterator<Item = Order> {
    let directions =
        [(ROW_ORDER_NAME, 1.0, 0.0), (COLUMN_ORDER_NAME, 0.0, 1.0), ("diagonals", 1.0, 1.0), ("diagonals", 1.0, -1.0)];
    let input_order =
        graph.coordinates.is_empty().then(|| Order::without_rows("the given order", graph.vertices().collect()));
    input_order.into_iter().chain(directions.into_iter().filter(|_| !graph.coordinates.is_empty()).map(
        |(name, row_factor, col_factor)| {
            let build_key = |(&[row, col], vertex): (&[f64; 2], u32)| VertexKey {
                // Adding zero turns -0 into 0, which `total_cmp` would sort separately.
                row: row_factor * row + col_factor * col + 0.0,
                offset: if row_factor == 1.0 && col_factor == 0.0 { col } else { row },
                vertex,
            };
            Order::from_keys(name, graph.coordinates.iter().zip(0..).map(build_key).collect())
        },
    ))
}
