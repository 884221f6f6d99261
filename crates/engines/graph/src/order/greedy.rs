//! Greedy vertex orders, which always append the vertex that widens the frontier least. They suit trees, corridors and
//! other graphs that are narrow but not straight. The cost is one heap operation per edge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::embedding::select_landmarks;
use super::rows::Order;
use crate::Graph;

pub(super) const START_VERTEX_COUNT: usize = 3;

/// Yields two orders per start vertex, for `start_fraction` of the `START_VERTEX_COUNT` start vertices.
pub(super) fn generate_orders(graph: &Graph, start_fraction: f64) -> impl Iterator<Item = Order> {
    let starts = select_landmarks(graph, (start_fraction * START_VERTEX_COUNT as f64).ceil() as usize)
        .into_iter()
        .map(|(start, _)| start);
    starts.flat_map(move |start| {
        [true, false].into_iter().map(move |is_depth_first| build_greedy_order(graph, start, is_depth_first))
    })
}

/// Breaks ties by the vertex discovered last if `is_depth_first`, which finishes one branch before the next, and
/// otherwise by the vertex discovered first.
fn build_greedy_order(graph: &Graph, start: u32, is_depth_first: bool) -> Order {
    // For each vertex: how many neighbours are neither visited nor on the frontier, and when it joined the frontier.
    let mut undiscovered_counts: Vec<usize> = graph.vertices().map(|vertex| graph.neighbours(vertex).len()).collect();
    let mut discovery_times: Vec<Option<i64>> = vec![None; graph.len()];
    let mut is_visited = vec![false; graph.len()];
    let (mut heap, mut vertices, mut clock) = (BinaryHeap::new(), Vec::new(), 0);
    let mut discovered_vertices = vec![start];
    loop {
        for vertex in discovered_vertices.drain(..) {
            clock += if is_depth_first { 1 } else { -1 };
            discovery_times[vertex as usize] = Some(clock);
            heap.push((Reverse(undiscovered_counts[vertex as usize]), clock, vertex));
            for &neighbour in graph.neighbours(vertex) {
                undiscovered_counts[neighbour as usize] -= 1;
                let queued_time = discovery_times[neighbour as usize].filter(|_| !is_visited[neighbour as usize]);
                heap.extend(
                    queued_time.map(|time| (Reverse(undiscovered_counts[neighbour as usize]), time, neighbour)),
                );
            }
        }
        let next_entry = heap.pop().filter(|_| vertices.len() < graph.len());
        let Some((_, _, vertex)) = next_entry else { return Order::without_rows("a greedy order", vertices) };
        if !std::mem::replace(&mut is_visited[vertex as usize], true) {
            vertices.push(vertex);
            discovered_vertices.extend(
                graph.neighbours(vertex).iter().filter(|&&neighbour| discovery_times[neighbour as usize].is_none()),
            );
        }
    }
}
