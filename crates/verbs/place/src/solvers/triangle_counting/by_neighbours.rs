//! Degrees and triangles of any graph.
//!
//! Each edge is oriented towards its endpoint of greater degree, so a vertex of high degree has few outgoing edges. A
//! triangle is then an edge whose endpoints have a common successor (Chiba and Nishizeki 1985). The cost is at most the
//! edge count to the power 1.5. In a dense graph, the successor lists are intersected as bit sets instead.

use std::ops::Range;
use std::sync::Arc;

use boardcount_graph::Graph;
use boardcount_math::JaggedArray;
use boardcount_runtime::machine::costs::triangle_counting::{
    SECONDS_PER_BITSET_WORD, SECONDS_PER_EDGE, SECONDS_PER_LOOKUP,
};
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};

use super::census::SubgraphCensus;

/// The vertices are divided into this many ranges, for parallelism and progress reporting.
const TASK_COUNT: usize = 64;

/// The memory of the graph and its oriented edges. Each thread adds one byte per vertex.
const BYTES_PER_VERTEX: f64 = 64.0;
const BYTES_PER_EDGE: f64 = 12.0;

/// Plans one computation with lists and one with bit sets. A verification count breaks ties between degrees the other
/// way.
pub(super) fn plan_censuses(
    graph: Graph,
    is_verification: bool,
    run: &Run,
) -> [Computation<'static, SubgraphCensus>; 2] {
    let degrees: Vec<u128> = graph.neighbours.iter().map(|neighbours| neighbours.len() as u128).collect();
    let get_rank = |vertex: u32| (degrees[vertex as usize] as u32, if is_verification { !vertex } else { vertex });
    let list_successors =
        |vertex: u32| graph.neighbours(vertex).iter().copied().filter(move |&other| get_rank(other) > get_rank(vertex));
    let successors: Arc<JaggedArray> = Arc::new(graph.vertices().map(list_successors).collect());
    let (square_count, conflict_count) = (graph.len() as u128, graph.edge_count() as u128);
    let wedge_count: u128 = degrees.iter().map(|degree| degree * degree.saturating_sub(1) / 2).sum();

    let (vertex_count, edge_count, word_count) =
        (square_count as f64, conflict_count as f64, graph.len().div_ceil(64) as f64);
    let degree_pairs =
        successors.iter().zip(&degrees).map(|(successors, &degree)| (successors.len() as f64, degree as f64));
    let lookup_count: f64 = degree_pairs.map(|(out_degree, degree)| out_degree * (degree - out_degree)).sum();
    let base_bytes = BYTES_PER_EDGE * edge_count + (BYTES_PER_VERTEX + run.threads() as f64) * vertex_count;
    let build_computation =
        |extra_seconds: f64, extra_bytes: f64, count_triangles: fn(&JaggedArray, ProgressTracker) -> Result<u64>| {
            let cost = Cost {
                seconds: run
                    .estimate_parallel_seconds(SECONDS_PER_EDGE * edge_count + extra_seconds, TASK_COUNT as f64),
                bytes: base_bytes + extra_bytes,
            };
            let successors = Arc::clone(&successors);
            Computation::new("degrees and triangles", cost, move |progress| {
                Ok(SubgraphCensus {
                    square_count,
                    conflict_count,
                    wedge_count: wedge_count.into(),
                    triangle_count: count_triangles(&successors, progress)?.into(),
                })
            })
        };
    [
        build_computation(SECONDS_PER_LOOKUP * lookup_count, 0.0, count_triangles_by_marking),
        build_computation(
            SECONDS_PER_BITSET_WORD * edge_count * word_count,
            8.0 * vertex_count * word_count,
            count_triangles_by_bit_sets,
        ),
    ]
}

fn count_triangles_by_marking(successors: &JaggedArray, progress: ProgressTracker) -> Result<u64> {
    sum_over_tasks(successors, progress, &|vertices| {
        let (mut is_marked, mut triangle_count) = (vec![false; successors.len()], 0);
        for vertex_successors in vertices.map(|vertex| &successors[vertex]) {
            progress.run.check_cancelled()?;
            vertex_successors.iter().for_each(|&other| is_marked[other as usize] = true);
            let count_marked_successors = |&other: &u32| {
                successors[other as usize].iter().filter(|&&third_vertex| is_marked[third_vertex as usize]).count()
            };
            triangle_count += vertex_successors.iter().map(count_marked_successors).sum::<usize>() as u64;
            vertex_successors.iter().for_each(|&other| is_marked[other as usize] = false);
        }
        Ok(triangle_count)
    })
}

fn count_triangles_by_bit_sets(successors: &JaggedArray, progress: ProgressTracker) -> Result<u64> {
    let word_count = successors.len().div_ceil(64);
    let mut successor_sets = vec![0u64; successors.len() * word_count];
    for (vertex, vertex_successors) in successors.iter().enumerate() {
        vertex_successors
            .iter()
            .for_each(|&other| successor_sets[vertex * word_count + other as usize / 64] |= 1 << (other % 64));
    }
    let get_successor_set = |vertex: usize| &successor_sets[vertex * word_count..][..word_count];
    let count_common_successors = |a: usize, b: usize| {
        get_successor_set(a).iter().zip(get_successor_set(b)).map(|(a, b)| u64::from((a & b).count_ones())).sum::<u64>()
    };
    let count_at_vertex = |vertex: usize| {
        successors[vertex].iter().map(|&other| count_common_successors(vertex, other as usize)).sum::<u64>()
    };
    sum_over_tasks(successors, progress, &|vertices| {
        vertices.map(|vertex| progress.run.check_cancelled().map(|()| count_at_vertex(vertex))).sum()
    })
}

fn sum_over_tasks(
    successors: &JaggedArray,
    progress: ProgressTracker,
    count_in_range: &(dyn Fn(Range<usize>) -> Result<u64> + Sync),
) -> Result<u64> {
    const MIN_PARALLEL_EDGES: usize = if cfg!(test) { 50 } else { 50_000 };
    let vertex_ranges = (0..TASK_COUNT)
        .map(|task_index| successors.len() * task_index / TASK_COUNT..successors.len() * (task_index + 1) / TASK_COUNT)
        .collect();
    let run_task = |vertices| {
        count_in_range(vertices).and_then(|count| progress.advance_by(1.0, TASK_COUNT as f64).map(|()| count))
    };
    Ok(progress
        .run
        .map_parallel_if(successors.items().len() > MIN_PARALLEL_EDGES, vertex_ranges, run_task)?
        .into_iter()
        .sum())
}
