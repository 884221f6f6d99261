//! Compares cutset conditioning with a single sweep, on boards too large for the reference implementation. The
//! differential tests of `place` compare both with it on small boards.

use std::sync::Arc;

use boardcount_board::{Board, Wrap};
use boardcount_graph::Graph;
use boardcount_math::{Random, WideInt};
use boardcount_runtime::Run;
use boardcount_runtime::machine::costs::BASE_BYTES;
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{build_proptest_config, get_runs};
use proptest::prelude::*;
use proptest::sample::select;

use super::{CutsetConditioning, plan_sweep_within_memory, select_cut};
use crate::histogram::Histogram;
use crate::model::Model;
use crate::objective::{Objective, Task};
use crate::solvers::frontier_sweep::ModelSweep;
use crate::{Rule, place};

fn build_torus_model(piece: &str, rows: u64, cols: u64, rule: Rule) -> Model {
    let (piece, board) = (piece.parse().unwrap(), Board::plain(rows, cols).unwrap().with_wrap(Wrap::Torus).unwrap());
    place(&piece, &board).rule(rule).0.problem.build_full_model(&get_runs()[0]).unwrap().model
}

fn count_by_single_sweep(model: &Arc<Model>, task: &Task) -> Histogram {
    let run = &get_runs()[1];
    ModelSweep::new(Arc::clone(model), task, run).plan_count(f64::INFINITY, run).unwrap().execute(run).unwrap()
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(40))]

    /// An asymmetric piece has no reflection symmetry, and periodic weights leave only some rotations.
    #[test]
    #[min_coverage("seam" = 50)]
    fn conditioning_on_seam_matches_single_sweep(
        piece in select(vec!["W", "K", "fW+rW+frF", "W+step:2,1"]),
        (rows, cols) in (6..9u64, 3..6u64),
        rule in select(vec![Rule::Independent, Rule::Independent, Rule::Maximal]),
        period in 1..4u64,
        objective in select(vec![Objective::All, Objective::Top(2), Objective::Exactly(6.into())]),
    ) {
        let weights = (0..rows * cols).map(|square| WideInt::from_size(1 + square % cols % period)).collect();
        let model = Arc::new(Model { weights, ..build_torus_model(piece, rows, cols, rule) });
        let (task, run) = (Task::new_exact(objective), &get_runs()[1]);
        let Some(conditioning) = CutsetConditioning::from_seam(&model, &task, run) else { return Ok(()) };
        record_coverage("seam");
        prop_assert_eq!(
            conditioning.plan_count(None, run).unwrap().execute(run).unwrap(),
            count_by_single_sweep(&model, &task)
        );
    }
}

#[test]
fn board_and_transpose_have_same_orbits() {
    for (rows, cols) in [(12, 20), (20, 12)] {
        let (model, run) = (Arc::new(build_torus_model("W", rows, cols, Rule::Independent)), &get_runs()[0]);
        let conditioning = CutsetConditioning::from_seam(&model, &Task::new_exact(Objective::Total), run).unwrap();
        let orbits = conditioning.patterns.list_orbits(None, run).unwrap();
        // The pattern count is a Lucas number, and the orbits are the binary bracelets of length 12 with no two
        // adjacent ones.
        assert_eq!((orbits.len(), orbits.iter().map(|orbit| orbit.size).sum::<u64>()), (26, 322));
    }
}

#[test]
fn graph_exceeding_memory_limit_is_cut_until_it_fits() {
    const VERTEX_COUNT: u32 = 90;
    let mut random = Random::new(3);
    let chords = (0..VERTEX_COUNT).map(|vertex| (vertex, random.sample_below(VERTEX_COUNT.into()) as u32)).step_by(2);
    let edges =
        chords.filter(|(a, b)| a != b).chain((0..VERTEX_COUNT).map(|vertex| (vertex, (vertex + 1) % VERTEX_COUNT)));
    let model = Arc::new(Model::from_conflicts(Graph::from_edges(
        VERTEX_COUNT as usize,
        &edges.collect::<Vec<_>>(),
        Vec::new(),
    )));
    let (task, unlimited_run) = (Task::new_exact(Objective::All), &get_runs()[1]);
    let single_sweep =
        plan_sweep_within_memory(Arc::clone(&model), model.choose_sweep_layout(unlimited_run), &task, unlimited_run)
            .unwrap();
    let limited_run = Run::new().with_threads(2).with_memory((BASE_BYTES + single_sweep.cost().bytes / 2.0) as u64);
    let conditioned_sweep =
        plan_sweep_within_memory(Arc::clone(&model), model.choose_sweep_layout(unlimited_run), &task, &limited_run)
            .unwrap();
    let needs_cut = |run| !select_cut(&model, &model.choose_sweep_layout(unlimited_run), &task, run).is_empty();
    assert!(
        needs_cut(&limited_run)
            && !needs_cut(unlimited_run)
            && conditioned_sweep.cost().bytes < single_sweep.cost().bytes / 2.0
    );
    assert_eq!(conditioned_sweep.execute(&limited_run).unwrap(), single_sweep.execute(unlimited_run).unwrap());
}
