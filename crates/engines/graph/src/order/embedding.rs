//! Spectral embedding: finds rows in a graph that has no coordinates, or whose coordinates give poor rows.
//!
//! Distances from far-apart landmarks are smoothed, by power iteration, into the two slowest-decaying eigenvectors of a
//! random walk, which embed the graph in the plane. The vertices are then sorted along many directions, and each order
//! is divided into rows. The cost is a few hundred passes over the edges.

use std::f64::consts::PI;

use boardcount_math::sort_short_list;

use super::profile::Profiler;
use super::rows::{Order, VertexKey};
use crate::Graph;

pub(super) const DIRECTION_COUNT: usize = 24;
const MAX_ORDERS_PER_EMBEDDING: usize = 3;

/// Farthest-point sampling: returns `landmark_count` vertices of a connected graph, each with its distance to every
/// vertex.
pub(super) fn select_landmarks(graph: &Graph, landmark_count: usize) -> Vec<(u32, Vec<u32>)> {
    let compute_distances = |start: u32| {
        let mut distances = vec![u32::MAX; graph.len()];
        graph.search_breadth_first(start, &mut distances, &mut Vec::new());
        distances
    };
    let (mut min_distances, mut landmarks) = (compute_distances(0), Vec::new());
    for _ in 0..landmark_count {
        let farthest_vertex = graph.vertices().max_by_key(|&vertex| min_distances[vertex as usize]).unwrap_or(0);
        let distances = compute_distances(farthest_vertex);
        for (min_distance, &distance) in min_distances.iter_mut().zip(&distances) {
            *min_distance = if landmarks.is_empty() { distance } else { distance.min(*min_distance) };
        }
        landmarks.push((farthest_vertex, distances));
    }
    landmarks
}

/// Returns the best orders, trying `direction_fraction` of the `DIRECTION_COUNT` directions.
pub(super) fn generate_orders(graph: &Graph, profiler: Profiler, direction_fraction: f64) -> Vec<Order> {
    let (spectral_coordinates, direction_count) =
        (compute_spectral_embedding(graph), (direction_fraction * DIRECTION_COUNT as f64).ceil() as usize);
    let mut orders = Vec::new();
    for coordinates in
        [&spectral_coordinates, &graph.coordinates].into_iter().filter(|coordinates| !coordinates.is_empty())
    {
        let candidates = (0..direction_count).map(|direction_index| {
            build_banded_order(graph, coordinates, PI * direction_index as f64 / direction_count as f64)
        });
        let mut scored_orders: Vec<_> = candidates.map(|order| (profiler(&order).mean_state_count(), order)).collect();
        sort_short_list(&mut scored_orders, |a, b| a.0.total_cmp(&b.0));
        orders.extend(scored_orders.into_iter().take(MAX_ORDERS_PER_EMBEDDING).map(|(_, order)| order));
    }
    orders
}

/// Computes two coordinates for each vertex that vary as little as possible along the edges.
fn compute_spectral_embedding(graph: &Graph) -> Vec<[f64; 2]> {
    let landmarks = select_landmarks(graph, 4);
    let get_distance = |landmark_index: usize, vertex: usize| f64::from(landmarks[landmark_index].1[vertex]);
    let mut coordinates: Vec<[f64; 2]> = (0..graph.len())
        .map(|vertex| {
            [0, 2].map(|landmark_index| get_distance(landmark_index, vertex) - get_distance(landmark_index + 1, vertex))
        })
        .collect();
    let round_count = (30_000_000 / (graph.edge_count() + 1)).min(graph.len() / 2 + 8);
    for round_index in 0..=round_count {
        for vertex in graph.vertices() {
            let neighbours = graph.neighbours(vertex);
            let sum = neighbours
                .iter()
                .map(|&other| coordinates[other as usize])
                .fold(coordinates[vertex as usize], |a, b| [a[0] + b[0], a[1] + b[1]]);
            coordinates[vertex as usize] = sum.map(|sum| sum / (neighbours.len() + 1) as f64);
        }
        if round_index % 8 == 0 || round_index == round_count {
            orthonormalise(&mut coordinates);
        }
    }
    coordinates
}

/// Centres both coordinates and orthonormalises them by the Gram-Schmidt process.
fn orthonormalise(coordinates: &mut [[f64; 2]]) {
    let compute_mean = |coordinates: &[[f64; 2]], function: &dyn Fn(&[f64; 2]) -> f64| {
        coordinates.iter().map(function).sum::<f64>() / coordinates.len() as f64
    };
    for axis in 0..2 {
        let centre = compute_mean(coordinates, &|point| point[axis]);
        let projection = if axis == 1 { compute_mean(coordinates, &|point| point[0] * point[1]) } else { 0.0 };
        coordinates.iter_mut().for_each(|point| point[axis] -= centre + projection * point[0]);
        let scale = compute_mean(coordinates, &|point| point[axis].powi(2)).sqrt().max(f64::MIN_POSITIVE);
        coordinates.iter_mut().for_each(|point| point[axis] /= scale);
    }
}

/// Builds an order in the direction of `angle`. Each row is as long as the frontier before it, and is sorted by offset.
fn build_banded_order(graph: &Graph, coordinates: &[[f64; 2]], angle: f64) -> Order {
    let (sin, cos) = libm::sincos(angle);
    let rotated_keys = coordinates.iter().zip(0..).map(|(&[x, y], vertex)| VertexKey {
        row: x * cos + y * sin,
        offset: y * cos - x * sin,
        vertex,
    });
    let mut keys: Vec<VertexKey> = rotated_keys.collect();
    keys.sort_unstable_by(|a, b| a.row.total_cmp(&b.row));
    let (mut is_reached, mut reached_count, mut row_start) = (vec![false; graph.len()], 0, 0);
    while row_start < keys.len() {
        let row_end = reached_count.max(row_start + 1);
        for key in &mut keys[row_start..row_end] {
            key.row = row_start as f64;
            for &vertex in graph.neighbours(key.vertex).iter().chain([&key.vertex]) {
                reached_count += usize::from(!std::mem::replace(&mut is_reached[vertex as usize], true));
            }
        }
        row_start = row_end;
    }
    Order::from_keys("rows found in the graph", keys)
}
