//! Tests every kind of answer for a scenario, with the planner's choice of solver and with every checkpoint split.

use std::collections::BTreeMap;

use boardcount_board::Board;
use boardcount_checkpoint::{Checkpointable, Split};
use boardcount_math::{Fraction, Modulus, Weight};
use boardcount_runtime::{ErrorKind, Run};
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{arbitrary_modulus, build_proptest_config, get_runs};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::scenario::{Scenario, SquareMask, arbitrary_scenario, units_to_weight};
use crate::fugacity::ModularEvaluation;
use crate::objective::Objective;
use crate::{Load, Pieces, Rule, place};

/// Returns the reference placements, or `None` if the question is correctly rejected.
fn enumerate_and_check_total(scenario: &Scenario) -> Option<Vec<SquareMask>> {
    match (scenario.enumerate_placements(), scenario.build_question().total(&get_runs()[0])) {
        (Some(placements), Ok(total)) => {
            assert_eq!(total, placements.len().into());
            Some(placements)
        }
        (placements, result) => {
            let error = result.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Invalid);
            let is_group_incompatible =
                ["a different mirror", "moves the axis"].iter().any(|cause| error.to_string().contains(cause));
            assert!(placements.is_none() || is_group_incompatible, "{error}");
            None
        }
    }
}

/// Returns a `Load` that selects an entry, and the entry's level if it exists. `variant` chooses between `BelowMax`,
/// `AboveMin` and an exact weight.
fn choose_load_and_level(counts: &BTreeMap<BigInt, BigUint>, variant: u8, choice: Index) -> (Load, Option<BigInt>) {
    let (offset, iter_levels) = (choice.index(4), || counts.keys().cloned());
    let iter_levels_from_min =
        || counts.iter().skip_while(|(_, count)| count.is_zero()).map(|(level, _)| level.clone());
    match variant % 3 {
        0 => (Pieces::BelowMax(offset as u64).into(), iter_levels().rev().nth(offset)),
        1 => (Pieces::AboveMin(offset as u64).into(), iter_levels_from_min().nth(offset)),
        _ => {
            let level = iter_levels().nth(choice.index(counts.len() + 1)).unwrap_or(7.into());
            (units_to_weight(level.clone()).into(), Some(level))
        }
    }
}

fn arbitrary_objective() -> impl Strategy<Value = Objective> {
    prop_oneof![
        Just(Objective::All),
        (1..5usize).prop_map(Objective::Top),
        (1..5usize).prop_map(Objective::Bottom),
        Just(Objective::Top(99))
    ]
}

fn select_expected_entries(
    counts: &BTreeMap<BigInt, BigUint>,
    objective: &Objective,
    modulus: Option<u64>,
) -> Vec<(Weight, BigUint)> {
    let all_entries = counts.clone().into_iter();
    let entries: Vec<_> = match *objective {
        Objective::Top(entry_count) => all_entries.skip(counts.len().saturating_sub(entry_count)).collect(),
        Objective::Bottom(entry_count) => {
            all_entries.skip_while(|(_, count)| count.is_zero()).take(entry_count).collect()
        }
        _ if counts.is_empty() => vec![Default::default()],
        _ => all_entries.collect(),
    };
    entries
        .into_iter()
        .map(|(level, count)| (units_to_weight(level), modulus.map_or(count.clone(), |modulus| count % modulus)))
        .collect()
}

/// Returns the sum of L^k over `placements`, where L is `fugacity`, times the denominator of L to the power
/// `square_count`.
fn compute_scaled_sum<'a>(
    placements: impl IntoIterator<Item = &'a SquareMask>,
    fugacity: &Fraction,
    square_count: u32,
) -> BigInt {
    let (numerator, denominator) = (fugacity.numerator(), BigInt::from(fugacity.denominator().clone()));
    placements
        .into_iter()
        .map(|set| numerator.pow(set.count_ones()) * denominator.pow(square_count - set.count_ones()))
        .sum()
}

proptest! {
    #![proptest_config(build_proptest_config(400))]

    #[test]
    fn counts_match_reference(
        scenario in arbitrary_scenario(),
        objective in arbitrary_objective(),
        modulus in arbitrary_modulus(),
        verify: bool,
        variant: u8,
        choice: Index,
    ) {
        let Some(placements) = enumerate_and_check_total(&scenario) else { return Ok(()) };
        let (counts, run) = (scenario.count_by_level(&placements), choice.get::<Run>(get_runs()));
        let request = scenario.build_question().modulo(modulus).verify(verify).0;
        prop_assert_eq!(
            request.compute_entries(objective.clone(), run).unwrap(),
            select_expected_entries(&counts, &objective, modulus)
        );
        let (load, level) = choose_load_and_level(&counts, variant, choice);
        let count = level.as_ref().and_then(|level| counts.get(level)).cloned().unwrap_or_default();
        prop_assert_eq!(
            request.compute_count(&load, run).unwrap(),
            modulus.map_or(count.clone(), |modulus| count % modulus)
        );
        prop_assert_eq!(request.compute_size(&load, run).unwrap(), level.map(units_to_weight));
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(200))]

    #[test]
    fn maps_lists_and_samples_match_reference(
        scenario in arbitrary_scenario(),
        variant in 0..4u8,
        verify: bool,
        choice: Index,
    ) {
        let scenario = Scenario::without_equivalence(scenario);
        let Some(mut placements) = enumerate_and_check_total(&scenario) else { return Ok(()) };
        let (load, level) = choose_load_and_level(&scenario.count_by_level(&placements), variant, choice);
        let load = if variant == 3 { Pieces::Any.into() } else { load };
        placements.retain(|&set| variant == 3 || Some(scenario.compute_level(set)) == level);
        let (request, run) = (scenario.build_question().verify(verify).0, choice.get::<Run>(get_runs()));
        let map = request.compute_map(&load, run).unwrap();
        for square in scenario.case.list_open_squares() {
            let occupancy_count = placements.iter().filter(|&set| set >> square & 1 == 1).count();
            prop_assert_eq!(map.get(scenario.case.get_square(square)), Some(&occupancy_count.into()));
        }
        let to_masks = |stream: crate::Placements| stream.map(|squares| scenario.squares_to_mask(&squares.unwrap()));
        let mut listed_placements: Vec<SquareMask> =
            to_masks(request.plan_list(&load, run).unwrap().execute(run).unwrap()).collect();
        listed_placements.sort_unstable();
        prop_assert_eq!(&listed_placements, &placements);
        let draw_samples = |run| {
            request
                .plan_samples(&load, None, 1, run)?
                .execute(run)
                .map(|stream| to_masks(stream).take(20).collect::<Vec<_>>())
        };
        let drawn_samples = draw_samples(run);
        prop_assert_eq!(&drawn_samples, &draw_samples(&get_runs()[1]));
        prop_assert_eq!(drawn_samples.is_ok(), !placements.is_empty());
        prop_assert!(drawn_samples.iter().flatten().all(|sample| placements.contains(sample)));
    }

    #[test]
    #[min_coverage("modular_evaluation" = 10)]
    fn partition_function_matches_reference(
        scenario in arbitrary_scenario(),
        fugacity in select(vec!["2", "-1", "0", "11.09", "-2/3", "1e-12"]),
        modulus in arbitrary_modulus(),
        verify: bool,
        choice: Index,
    ) {
        let (scenario, fugacity) = (Scenario::without_weights(scenario), fugacity.parse::<Fraction>().unwrap());
        let Some(placements) = enumerate_and_check_total(&scenario) else { return Ok(()) };
        let (square_count, run) = (scenario.case.pipe_digits.len() as u32, choice.get::<Run>(get_runs()));
        let (sum, modulus) = (
            compute_scaled_sum(&placements, &fugacity, square_count),
            modulus.filter(|_| fugacity.denominator().bits() == 1),
        );
        let reduced_sum = modulus.map_or(sum.clone(), |modulus| sum.mod_floor(&modulus.into()));
        let expected = Fraction::new(reduced_sum, fugacity.denominator().pow(square_count));
        let ensemble = scenario.build_question().modulo(modulus).verify(verify).fugacity(&fugacity);
        prop_assert_eq!(ensemble.total(run).unwrap(), expected.clone());
        if let Some(modular) =
            ModularEvaluation::new(ensemble, modulus.map(|modulus| Modulus::new(modulus).unwrap()), run).unwrap()
        {
            record_coverage("modular_evaluation");
            prop_assert_eq!(modular.into_computation(run).unwrap().execute(run).unwrap(), expected);
        }
        if !scenario.is_up_to_symmetry {
            let sums = match fugacity.ln() {
                Some(_) => scenario
                    .build_question()
                    .0
                    .plan_occupancy(&Pieces::Any.into(), Some(&fugacity), run)
                    .unwrap()
                    .execute(run)
                    .unwrap()
                    .compute_sums(),
                None => scenario
                    .build_question()
                    .fugacity(&fugacity)
                    .plan_sum_per_square(run)
                    .unwrap()
                    .execute(run)
                    .unwrap(),
            };
            for square in scenario.case.list_open_squares() {
                let sum = compute_scaled_sum(
                    placements.iter().filter(|&set| set >> square & 1 == 1),
                    &fugacity,
                    square_count,
                );
                prop_assert_eq!(
                    sums.get(scenario.case.get_square(square)),
                    Some(&Fraction::new(sum, fugacity.denominator().pow(square_count)))
                );
            }
        }
    }

    #[test]
    fn combined_passes_match_single_count(
        scenario in arbitrary_scenario(),
        objective in arbitrary_objective(),
        modulus in arbitrary_modulus(),
        is_verification: bool,
        shard_count in 1..6u64,
    ) {
        prop_assume!(!scenario.case.list_open_squares().is_empty());
        let (Some(_), request, run) =
            (enumerate_and_check_total(&scenario), scenario.build_question().modulo(modulus).0, &get_runs()[1])
        else {
            return Ok(());
        };
        let (task, expected) = (
            request.build_task(objective.clone()).unwrap(),
            request.plan_entries(objective.clone(), run).unwrap().execute(run).unwrap(),
        );
        let count = request.to_multi_pass(task.clone());
        for split in [Split::Primes(20), Split::Shards(shard_count)].into_iter().take(if scenario.is_up_to_symmetry {
            1
        } else {
            2
        }) {
            let run_pass = |pass| count.plan_pass(pass, run).unwrap().execute(run).unwrap();
            let results = split.list_passes(task.modulus, is_verification).into_iter().map(run_pass).collect();
            prop_assert_eq!(
                &split.combine_results(results, task.modulus, &|sums| count.select_entries(sums), run).unwrap(),
                &expected,
                "{:?}",
                split
            );
        }
        let directory = tempfile::tempdir().unwrap();
        let checkpointed_request = scenario.build_question().modulo(modulus).verify(true).work(directory.path()).0;
        prop_assert_eq!(checkpointed_request.plan_entries(objective, run).unwrap().execute(run).unwrap(), expected);
    }
}

#[test]
fn sample_frequencies_match_occupancy_under_fugacity() {
    const SAMPLE_COUNT: usize = 20_000;
    let (king, board, fugacity) = ("king".parse().unwrap(), Board::plain(3, 4).unwrap(), "5/2".parse().unwrap());
    let ensemble = place(&king, &board).rule(Rule::Maximal).fugacity(&fugacity);
    let samples: Vec<_> =
        ensemble.sample(1, &Run::new()).unwrap().take(SAMPLE_COUNT).flat_map(Result::unwrap).collect();
    let occupancy_fractions = ensemble.shares(&Run::new()).unwrap();
    for square in board.as_grid().squares() {
        let frequency = samples.iter().filter(|&&piece| piece == square).count() as f64 / SAMPLE_COUNT as f64;
        assert!((frequency - occupancy_fractions.get(square).unwrap()).abs() < 0.015, "{square}: {frequency}");
    }
}

/// The planner branches on the hub, and a path's maximal independent sets satisfy a(n) = a(n - 2) + a(n - 3).
#[test]
fn fan_graph_with_shuffled_path_is_within_limits() {
    const PATH_LENGTH: u32 = 1500;
    let get_path_vertex = |index: u32| 1 + index * 617 % PATH_LENGTH;
    let edges = (0..PATH_LENGTH)
        .flat_map(|index| [(0, get_path_vertex(index)), (get_path_vertex(index.max(1) - 1), get_path_vertex(index))]);
    let (graph_piece, fan_board) =
        ("graph".parse().unwrap(), Board::from_edges(u64::from(PATH_LENGTH) + 1, edges).unwrap());
    let [path_placement_count, ..] =
        (1..PATH_LENGTH).fold([1u8, 2, 2].map(BigUint::from), |[a, b, c], _| [b.clone(), c, a + b]);
    assert_eq!(
        place(&graph_piece, &fan_board).rule(Rule::Maximal).verify(true).total(&Run::new()),
        Ok(path_placement_count + 1u8)
    );
}
