//! Tests each solver on the model of a scenario, against an enumeration of every subset of that model.

use std::collections::BTreeMap;
use std::sync::Arc;

use boardcount_board::Board;
use boardcount_graph::order::anneal_order;
use boardcount_math::{Modulus, WideInt, iter_word_bits};
use boardcount_runtime::{ErrorKind, Run};
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{arbitrary_modulus, build_proptest_config, get_runs};
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::sample::Index;

use super::scenario::{Scenario, SquareMask, arbitrary_scenario};
use crate::histogram::Histogram;
use crate::model::Model;
use crate::objective::{LevelSelector, Objective, Task};
use crate::orbits::list_burnside_terms;
use crate::rules::{SweepLayout, covering};
use crate::selection::Selection;
use crate::size_counts::ModelOccupancy;
use crate::solvers::backtracking::BacktrackingSearch;
use crate::solvers::cutset_conditioning::CutsetConditioning;
use crate::solvers::frontier_sweep::ModelSweep;
use crate::solvers::local_expansion::LocalExpansion;
use crate::solvers::variable_elimination::VariableElimination;
use crate::{Rule, place};

/// Returns the reduced model for one of the scenario's symmetries, if it has a vertex.
fn build_model(scenario: &Scenario, choice: Index) -> Option<Model> {
    let problem = scenario.build_question().0.problem;
    let full_model = problem.build_full_model(&get_runs()[0]).unwrap();
    let terms = list_burnside_terms(problem, &full_model, usize::MAX, &Run::new()).ok()?;
    Some(full_model.model.reduce(&full_model.fixed_vertices, &choice.get(&terms).representatives).model)
        .filter(|model| model.len() > 0)
}

fn vertices_to_mask(vertices: &[u32]) -> SquareMask {
    vertices.iter().map(|vertex| 1 << vertex).sum()
}

/// Lists each placement with its level.
fn enumerate_placements(model: &Model) -> Vec<(SquareMask, WideInt)> {
    let conflicts: Vec<SquareMask> = model.conflicts.edges().map(|(a, b)| vertices_to_mask(&[a, b])).collect();
    let constraints: Vec<SquareMask> = model.covering_constraints.iter().map(vertices_to_mask).collect();
    let is_valid = |set: &SquareMask| {
        conflicts.iter().all(|pair| set & pair != *pair) && constraints.iter().all(|members| set & members != 0)
    };
    let compute_level = |set: SquareMask| iter_word_bits(set).map(|vertex| &model.weights[vertex as usize]).sum();
    (0..1 << model.len()).filter(is_valid).map(|set| (set, compute_level(set))).collect()
}

fn build_histogram(placements: &[(SquareMask, WideInt)], task: &Task) -> Histogram {
    Histogram::new(placements.iter().map(|(_, level)| (level.clone(), 1u8.into())), task)
}

fn choose_level(placements: &[(SquareMask, WideInt)], choice: Index) -> WideInt {
    if placements.is_empty() { WideInt::ZERO } else { choice.get(placements).1.clone() }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(500))]

    #[test]
    #[min_coverage("sweep" = 25, "cutset" = 20, "seam" = 10, "tree" = 25, "local_expansion" = 2)]
    fn solver_counts_match_reference(
        scenario in arbitrary_scenario(),
        variant in 0..7u8,
        offset in 1..6usize,
        modulus in arbitrary_modulus(),
        is_verification: bool,
        choice: Index,
    ) {
        let Some(model) = build_model(&scenario, choice) else { return Ok(()) };
        let (component, _) =
            model.into_distinct_components().into_iter().max_by_key(|(component, _)| component.len()).unwrap();
        let (modulus, level) = (
            modulus.map(|modulus| Modulus::new(modulus).unwrap()),
            choose_level(&enumerate_placements(&component), choice),
        );
        let objective = match (variant, modulus) {
            (0, Some(modulus)) if modulus.fits_in_31_bits() && scenario.weights.is_none() => {
                Objective::EvaluateAt(choice.index(modulus.get() as usize) as u64)
            }
            (0 | 1, _) => Objective::Total,
            (2, _) => Objective::All,
            (3, _) => Objective::AtMost(level),
            (4, _) => Objective::Exactly(level),
            (5, _) => Objective::Top(offset),
            _ => Objective::Bottom(offset),
        };
        let (component, task) =
            (Arc::new(component.simplify_for_objective(&objective)), Task { objective, modulus, is_verification });
        let (expected, run) = (
            build_histogram(&enumerate_placements(&component), &task).into_requested_entries(&task, true),
            choice.get::<Run>(get_runs()),
        );
        let create_sweep = || ModelSweep::new(Arc::clone(&component), &task, run);
        let order = anneal_order(
            &covering::build_primal_graph(&component.conflicts, &component.covering_constraints),
            &create_sweep().layout.order,
            1.0,
            1,
            run,
        )
        .unwrap();
        let annealed_layout = SweepLayout { order, ..create_sweep().layout }
            .recompute_profile(&component.conflicts, &component.covering_constraints);
        let cut: Vec<u32> = component.conflicts.vertices().skip(1).step_by(1 + offset).take(4).collect();
        let manual_cutset = (!cut.is_empty())
            .then(|| CutsetConditioning::with_layout(Arc::clone(&component), &annealed_layout, &task, cut));
        let seam_cutset = CutsetConditioning::from_seam(&component, &task, run).inspect(|_| record_coverage("seam"));
        let cutset_solvers = manual_cutset.inspect(|_| record_coverage("cutset")).into_iter().chain(seam_cutset);
        let cutset_solvers = cutset_solvers.map(|conditioning| conditioning.plan_count(None, run).unwrap());
        let tree_computation = VariableElimination::new(&component, &task, 0.1, run)
            .map(VariableElimination::plan_count)
            .inspect(|_| record_coverage("tree"));
        let computations = [
            ModelSweep::with_layout(Arc::clone(&component), annealed_layout.clone(), &task, run)
                .plan_count(f64::INFINITY, run)
                .unwrap(),
            create_sweep().plan_count(f64::INFINITY, run).unwrap(),
            create_sweep().with_sparse_polynomials(None).plan_count(f64::INFINITY, run).unwrap(),
            BacktrackingSearch::new(&component, &task, true, run).unwrap().plan_count(run),
        ];
        let expansion = LocalExpansion::from_model(&component, &task, run)
            .filter(|expansion| expansion.cost.seconds < 0.01)
            .inspect(|_| record_coverage("local_expansion"));
        record_coverage("sweep");
        for computation in computations
            .into_iter()
            .chain(cutset_solvers)
            .chain(tree_computation)
            .chain(expansion.map(|expansion| expansion.plan_count_by_level(&task)))
        {
            let name = computation.plan.method().to_owned();
            prop_assert_eq!(
                &computation.execute(run).unwrap().into_requested_entries(&task, true),
                &expected,
                "{}",
                name
            );
        }
    }

    #[test]
    #[min_coverage("model" = 25)]
    fn solver_maps_and_rankings_match_reference(
        scenario in arbitrary_scenario(),
        variant in 0..5u8,
        offset in 0..3usize,
        is_verification: bool,
        choice: Index,
    ) {
        let Some(model) = build_model(&scenario, choice).filter(|model| model.len() <= 12) else { return Ok(()) };
        record_coverage("model");
        let (is_weighted, run) = (scenario.weights.is_some(), choice.get::<Run>(get_runs()));
        let selector = match variant {
            0 => LevelSelector::Exactly(choose_level(&enumerate_placements(&model), choice)),
            1 => LevelSelector::BelowMax(offset),
            2 => LevelSelector::AboveMin(offset),
            _ => LevelSelector::Any,
        };
        // Each placement then has up to 2^vertices ranks, and all are tried.
        let has_fugacity = variant == 4 && !is_weighted && model.compute_level_bounds()[1] <= 7.into();
        let fugacity = has_fugacity.then(|| [2u8, 3].map(BigUint::from));
        let model = Arc::new(if has_fugacity { model } else { model.simplify_for_objective(&selector.to_objective()) });
        let (selection, mut placements) = (
            Selection { selector, is_weighted, fixed_weight: WideInt::ZERO, fugacity, is_verification },
            enumerate_placements(&model),
        );
        let level = selection.resolve_level(build_histogram(&placements, &selection.to_task()));
        placements.retain(|(_, placement_level)| {
            selection.selector == LevelSelector::Any || Some(placement_level) == level.as_ref()
        });
        let rank_count = |level: &WideInt| match (
            level.to_saturated_usize(),
            model.compute_level_bounds()[1].to_saturated_usize(),
        ) {
            (Some(piece_count), Some(square_count)) if has_fugacity => {
                2usize.pow(piece_count as u32) * 3usize.pow((square_count - piece_count) as u32)
            }
            _ => 1,
        };
        let rank_counts: BTreeMap<SquareMask, usize> =
            placements.iter().map(|(set, level)| (*set, rank_count(level))).collect();
        let count_containing = |vertices: SquareMask| {
            rank_counts
                .iter()
                .filter(|(set, _)| *set & vertices == vertices)
                .map(|(_, rank_count)| rank_count)
                .sum::<usize>()
        };
        let counts: Vec<BigUint> = (0..model.len()).map(|vertex| count_containing(1 << vertex).into()).collect();

        let create_sweep = || ModelSweep::for_selection(Arc::clone(&model), &selection, run);
        let order = anneal_order(
            &covering::build_primal_graph(&model.conflicts, &model.covering_constraints),
            &create_sweep().layout.order,
            1.0,
            1,
            run,
        )
        .unwrap();
        let layout = SweepLayout { order, ..create_sweep().layout }
            .recompute_profile(&model.conflicts, &model.covering_constraints);
        let create_reordered_sweep =
            || ModelSweep::for_selection_with_layout(Arc::clone(&model), layout.clone(), &selection, run);
        let create_sparse_sweep = || create_sweep().with_sparse_polynomials(selection.fugacity.as_ref());
        let create_search = || BacktrackingSearch::new(&model, &selection.to_task(), false, run).unwrap();
        let sweep_computations = [create_sweep(), create_reordered_sweep(), create_sparse_sweep()]
            .map(|sweep| sweep.plan_occupancy(selection.clone(), run).unwrap());
        for computation in
            sweep_computations.into_iter().chain([create_search().plan_occupancy(selection.clone(), run)])
        {
            let ModelOccupancy { counts: actual, level: actual_level, placement_count } =
                computation.execute(run).unwrap();
            prop_assert_eq!((&actual, placement_count), (&counts, count_containing(0).into()));
            prop_assert!(rank_counts.is_empty() || actual_level == level);
        }
        let sweep_computations = [create_sweep(), create_reordered_sweep(), create_sparse_sweep()]
            .map(|sweep| sweep.plan_ranking(selection.clone(), run).unwrap());
        for computation in sweep_computations.into_iter().chain([create_search().plan_ranking(selection.clone(), run)])
        {
            let ranking = computation.execute(run).unwrap();
            prop_assert_eq!(&ranking.placement_count, &count_containing(0).into());
            let mut actual = BTreeMap::<SquareMask, usize>::new();
            let ranks = (0..count_containing(0)).rev().map(BigUint::from).collect();
            run.run_untracked(|progress| (ranking.unrank)(ranks, progress))
                .unwrap()
                .iter()
                .for_each(|vertices| *actual.entry(vertices_to_mask(vertices)).or_default() += 1);
            prop_assert_eq!(&actual, &rank_counts);
        }
        let (mut source, mut listed_placements) =
            (create_search().plan_listing(selection.clone(), run).execute(run).unwrap(), Vec::new());
        while let Some(batch) = run.run_untracked(|progress| source(7, progress)).unwrap() {
            listed_placements.extend(batch.iter().map(|vertices| vertices_to_mask(vertices)));
        }
        listed_placements.sort_unstable();
        prop_assert!(listed_placements.iter().eq(rank_counts.keys()));
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(30))]

    /// These boards are too large for the reference implementation, and have many passive states and multiword bit
    /// sets.
    #[test]
    #[min_coverage("sparse_polynomial" = 40, "search" = 35)]
    fn solvers_agree_on_larger_boards(
        scenario in super::scenario::arbitrary_large_scenario(),
        is_top: bool,
        choice: Index,
    ) {
        let Some(model) = build_model(&scenario, choice) else { return Ok(()) };
        let (component, _) =
            model.into_distinct_components().into_iter().max_by_key(|(component, _)| component.len()).unwrap();
        let (component, run) = (Arc::new(component), choice.get::<Run>(get_runs()));
        let selector = if is_top { LevelSelector::BelowMax(1) } else { LevelSelector::AboveMin(1) };
        let selection = Selection {
            selector,
            is_weighted: scenario.weights.is_some(),
            fixed_weight: WideInt::ZERO,
            fugacity: None,
            is_verification: false,
        };
        let create_sweep = || ModelSweep::for_selection(Arc::clone(&component), &selection, run);
        let search = BacktrackingSearch::new(&component, &selection.to_task(), false, run)
            .filter(|search| search.estimate_cost(run).seconds < 0.05);
        let mut computations =
            vec![create_sweep().with_sparse_polynomials(None).plan_occupancy(selection.clone(), run).unwrap()];
        record_coverage("sparse_polynomial");
        computations.extend(
            search.inspect(|_| record_coverage("search")).map(|search| search.plan_occupancy(selection.clone(), run)),
        );
        let expected = create_sweep().plan_occupancy(selection.clone(), run).unwrap().execute(run).unwrap();
        for computation in computations {
            let actual = computation.execute(run).unwrap();
            prop_assert_eq!((&actual.counts, &actual.placement_count), (&expected.counts, &expected.placement_count));
        }
    }
}

fn build_domination_model(piece: &str, weights: &[i64; 64]) -> Model {
    let (piece, board) = (piece.parse().unwrap(), Board::plain(8, 8).unwrap().with_weights(*weights).unwrap());
    place(&piece, &board)
        .rule(Rule::Dominating)
        .0
        .with_weighting(true)
        .problem
        .build_full_model(&get_runs()[0])
        .unwrap()
        .model
}

#[test]
fn search_for_nearly_full_board_has_high_cost_estimate() {
    let (model, run) = (build_domination_model("king", &[1; 64]), &get_runs()[0]);
    let search = BacktrackingSearch::new(&model, &Task::new_exact(Objective::Exactly(56.into())), false, run).unwrap();
    assert!(search.estimate_cost(run).seconds > 10.0);
}

/// A search with a timeout fails if it exceeds a few times its planned number of branches.
#[test]
fn one_huge_weight_does_not_increase_search_cost() {
    let (mut weights, run, task) = ([1; 64], &get_runs()[1], Task::new_exact(Objective::Bottom(1)));
    weights[0] = 1_000_000;
    let search = BacktrackingSearch::new(&build_domination_model("queen", &weights), &task, true, run)
        .unwrap()
        .with_timeout(0.0);
    assert!(search.estimate_cost(run).seconds < 1.0);
    assert_eq!(search.plan_count(run).execute(run).unwrap().into_entries(), [(5.into(), 4378u16.into())]);
}

#[test]
fn search_histogram_respects_memory_limit() {
    let (model, run) = (
        build_domination_model("queen", &std::array::from_fn(|square| 3i64.pow(square as u32 / 2))),
        Run::new().with_memory(10 << 20),
    );
    let search =
        BacktrackingSearch::new(&model, &Task::new_exact(Objective::AtMost(usize::MAX.into())), true, &run).unwrap();
    let result = run.run_untracked(|progress| search.plan_count(&run).execute_admitted(progress));
    assert_eq!(result.unwrap_err().kind(), ErrorKind::TooLarge);
}
