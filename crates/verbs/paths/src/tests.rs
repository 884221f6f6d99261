//! Differential tests of every solver against a reference implementation that enumerates all walks.

use std::collections::BTreeSet;
use std::sync::Arc;

use boardcount_board::{Board, Square};
use boardcount_checkpoint::{Entries, Pass, Shard};
use boardcount_math::Modulus;
use boardcount_moves::SquareSelection;
use boardcount_piece::Piece;
use boardcount_reference::{
    Case, arbitrary_case, arbitrary_graph_case, arbitrary_leaper, arbitrary_piece, arbitrary_square_selection,
};
use boardcount_runtime::{ErrorKind, Run};
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{arbitrary_modulus, build_proptest_config, get_runs};
use proptest::prelude::*;
use proptest::sample::Index;

use super::listing::plan_ranking_with_solver;
use super::path_problem::PathKind;
use super::planner::{Planner, Solver};
use super::request::{CountRequest, LengthCounts, Objective, add_count};
use super::search::{PathEnumerator, SearchOutcome, SearchSpace};
use super::spec::{PathSpec, Start};
use crate::{PathLength, paths};

/// The reference implementation skips a case with more paths than this.
const MAX_REFERENCE_PATHS: usize = 20_000;

#[derive(Clone, Debug)]
struct TestInput {
    case: Case,
    kind: PathKind,
    starts: Option<Vec<Index>>,
    ends: Option<Vec<Index>>,
    objective: Objective,
}

/// A concrete question, with the paths that the reference implementation finds.
struct Fixture {
    piece: Piece,
    board: Board,
    kind: PathKind,
    starts: Option<Vec<Square>>,
    ends: Option<Vec<Square>>,
    objective: Objective,
    expected_paths: BTreeSet<Vec<Square>>,
}

fn arbitrary_input() -> impl Strategy<Value = TestInput> {
    let classic_pieces = proptest::sample::select(vec!["W", "K", "N", "hex-wazir", "gold", "frWfrF", "WD", "vWfF"]);
    let cases = prop_oneof![
        3 => arbitrary_case(arbitrary_piece(), (1..4i64, 1..5i64)),
        3 => arbitrary_case(classic_pieces.prop_map(String::from).boxed(), (1..5i64, 1..5i64)),
        1 => arbitrary_case(Just("W".to_owned()).boxed(), (1..4i64, 4..10i64)),
        3 => arbitrary_graph_case(1..12),
    ];
    let kind_flags = [0.3, 0.25, 0.3].map(proptest::bool::weighted);
    let kinds =
        kind_flags.prop_map(|[is_closed, is_tour, is_undirected]| PathKind { is_closed, is_tour, is_undirected });
    let objectives = prop_oneof![
        Just(Objective::Total),
        Just(Objective::ByMoves),
        Just(Objective::Longest),
        (0..11u64).prop_map(Objective::Exactly)
    ];
    let arbitrary_endpoints = || proptest::option::weighted(0.6, arbitrary_square_selection());
    (cases, kinds, arbitrary_endpoints(), arbitrary_endpoints(), objectives)
        .prop_map(|(case, kind, starts, ends, objective)| TestInput { case, kind, starts, ends, objective })
}

/// Returns every self-avoiding walk from `starts`, or `None` if their number reaches `MAX_REFERENCE_PATHS`.
fn enumerate_paths(successor_lists: &[Vec<usize>], starts: &[usize]) -> Option<Vec<Vec<usize>>> {
    let mut paths: Vec<Vec<usize>> = starts.iter().map(|&start| vec![start]).collect();
    for index in 0..MAX_REFERENCE_PATHS {
        let Some(path) = paths.get(index).cloned() else { return Some(paths) };
        let successors = successor_lists[path[path.len() - 1]].iter().filter(|next| !path.contains(next));
        paths.extend(successors.map(|&next| [&path[..], &[next]].concat()));
    }
    None
}

impl TestInput {
    fn build_fixture(&self) -> Option<Fixture> {
        let (case, piece, open_squares) = (&self.case, self.case.parse_piece(), self.case.list_open_squares());
        let successor_lists = case.build_reference_graph(&piece.moves);
        let is_reversible = open_squares
            .iter()
            .all(|&from| successor_lists[from].iter().all(|&to| successor_lists[to].contains(&from)));
        let kind = PathKind { is_undirected: self.kind.is_undirected && is_reversible, ..self.kind };
        let select_squares = |selection: &Option<Vec<Index>>| -> Option<Vec<usize>> {
            let selection = selection.as_ref().filter(|_| !kind.is_closed && !open_squares.is_empty())?;
            Some(selection.iter().map(|index| *index.get(&open_squares)).collect())
        };
        let (starts, ends) = (select_squares(&self.starts), select_squares(&self.ends));
        let is_counted = |path: &Vec<usize>| {
            let (first, last) = (path[0], path[path.len() - 1]);
            let is_cycle =
                path.len() >= 3 && successor_lists[last].contains(&first) && path.iter().all(|&square| square >= first);
            (is_cycle || !kind.is_closed)
                && (path.len() == open_squares.len() || !kind.is_tour)
                && ends.as_ref().is_none_or(|ends| ends.contains(&last))
        };
        let mut index_paths: BTreeSet<Vec<usize>> =
            enumerate_paths(&successor_lists, starts.as_ref().unwrap_or(&open_squares))?
                .into_iter()
                .filter(is_counted)
                .collect();
        for path in index_paths.clone().into_iter().filter(|_| kind.is_undirected) {
            let mut reversed_path = path.clone();
            reversed_path[usize::from(kind.is_closed)..].reverse();
            if reversed_path > path {
                index_paths.remove(&reversed_path);
            }
        }
        let expected_len = match self.objective {
            Objective::Exactly(move_count) => Some(move_count as usize + usize::from(!kind.is_closed)),
            Objective::Longest => index_paths.iter().map(Vec::len).max(),
            Objective::Total | Objective::ByMoves => None,
        };
        index_paths.retain(|path| expected_len.is_none_or(|len| path.len() == len));
        let [starts, ends] = [starts, ends].map(|selection| selection.map(|selection| case.get_squares(&selection)));
        let expected_paths = index_paths.iter().map(|path| case.get_squares(path)).collect();
        Some(Fixture {
            piece,
            board: case.build_board(),
            kind,
            starts,
            ends,
            objective: self.objective,
            expected_paths,
        })
    }
}

impl Fixture {
    fn build_planner(&self, objective: Objective, run: &Run) -> Arc<Planner> {
        let start = match &self.starts {
            Some(starts) => Start::At(SquareSelection::Several(starts)),
            None if self.kind.is_closed => Start::Marked,
            None => Start::Anywhere,
        };
        let ends = self.ends.as_deref().map(SquareSelection::Several);
        let spec = PathSpec { piece: &self.piece, board: &self.board, start, ends, kind: self.kind };
        Planner::new(spec.build_problem(objective, run).unwrap().into(), objective)
    }

    fn build_question(&self) -> crate::Paths<'_> {
        let PathKind { is_closed, is_tour, is_undirected } = self.kind;
        let question = paths(&self.piece, &self.board).closed(is_closed).tour(is_tour).undirected(is_undirected);
        let question = match &self.starts {
            Some(starts) => question.from_among(starts),
            None if is_closed => question,
            None => question.from_any(),
        };
        self.ends.as_ref().map_or(question, |ends| question.to_among(ends))
    }

    fn path_length(&self) -> PathLength {
        match self.objective {
            Objective::Total | Objective::ByMoves => PathLength::Any,
            Objective::Exactly(move_count) => move_count.into(),
            Objective::Longest => PathLength::Longest,
        }
    }

    fn compute_expected_entries(&self, modulus: Option<Modulus>) -> Entries {
        let mut length_counts = LengthCounts::new();
        self.expected_paths.iter().for_each(|path| {
            add_count(&mut length_counts, (path.len() - usize::from(!self.kind.is_closed)) as u64, 1u8)
        });
        CountRequest { objective: self.objective, modulus }.build_entries(length_counts)
    }

    fn to_sorted_paths(&self) -> Vec<Vec<Square>> {
        self.expected_paths.iter().cloned().collect()
    }
}

fn to_sorted_squares(planner: &Planner, paths: impl Iterator<Item = Vec<u32>>) -> Vec<Vec<Square>> {
    let to_squares = |path: Vec<u32>| path.iter().map(|&vertex| planner.problem.squares[vertex as usize]).collect();
    let mut paths: Vec<Vec<Square>> = paths.map(to_squares).collect();
    paths.sort();
    paths
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(600))]

    #[test]
    #[min_coverage("DagDp" = 3, "Sweep" = 25, "HeldKarp" = 25, "Search" = 45)]
    fn every_solver_matches_reference_implementation(
        input in arbitrary_input(),
        modulus in arbitrary_modulus(),
        run_index: Index,
        is_verification: bool,
    ) {
        let (Some(fixture), run) = (input.build_fixture(), run_index.get(get_runs())) else { return Ok(()) };
        let (planner, modulus) =
            (fixture.build_planner(fixture.objective, run), modulus.map(|modulus| Modulus::new(modulus).unwrap()));
        let pass = Pass { modulus, shard: None, is_verification };
        for solver in Solver::ALL {
            let Some(computation) = planner
                .plan_with_solver(solver, pass, run)
                .unwrap()
                .filter(|computation| computation.cost().seconds < 0.1)
            else {
                continue;
            };
            record_coverage(format!("{solver:?}"));
            let entries = planner.build_entries(computation.execute(run).unwrap(), modulus);
            prop_assert_eq!(entries, fixture.compute_expected_entries(modulus), "{:?}", solver);
        }
        prop_assert_eq!(
            planner.plan_count(pass, run).unwrap().execute(run).unwrap(),
            fixture.compute_expected_entries(modulus)
        );
    }

    #[test]
    #[min_coverage("DagDp" = 3, "Sweep" = 25, "Search" = 30)]
    fn unranking_yields_each_path_once(input in arbitrary_input(), run_index: Index) {
        let fixture = input.build_fixture().filter(|fixture| fixture.expected_paths.len() < 2000);
        let (Some(fixture), run) = (fixture, run_index.get(get_runs())) else { return Ok(()) };
        let planner = fixture.build_planner(fixture.path_length().to_objective(), run);
        for solver in Solver::ALL
            .into_iter()
            .filter(|&solver| solver != Solver::Search || fixture.objective != Objective::Longest)
        {
            let Some(computation) = plan_ranking_with_solver(&planner, solver, run)
                .unwrap()
                .filter(|computation| computation.cost().seconds < 0.1)
            else {
                continue;
            };
            record_coverage(format!("{solver:?}"));
            let ranked_paths = computation.execute(run).unwrap();
            prop_assert_eq!(ranked_paths.path_count(), fixture.expected_paths.len().into(), "{:?}", solver);
            let unranked_paths =
                (0..fixture.expected_paths.len()).map(|rank| ranked_paths.unrank_path(&rank.into(), run).unwrap());
            prop_assert_eq!(to_sorted_squares(&planner, unranked_paths), fixture.to_sorted_paths(), "{:?}", solver);
        }
    }

    #[test]
    fn enumerator_yields_each_path_once(
        input in arbitrary_input()
            .prop_filter("the enumerator needs a known length", |input| input.objective != Objective::Longest),
    ) {
        let (Some(fixture), run) = (input.build_fixture(), &get_runs()[0]) else { return Ok(()) };
        let planner = fixture.build_planner(fixture.objective, run);
        let mut enumerator =
            PathEnumerator::new(SearchSpace::new(planner.problem.clone(), fixture.objective.max_moves()));
        let find_next_path = || {
            let outcome = enumerator.find_next_path(f64::INFINITY, run).unwrap();
            if let SearchOutcome::Path(path) = outcome { Some(path) } else { None }
        };
        prop_assert_eq!(to_sorted_squares(&planner, std::iter::from_fn(find_next_path)), fixture.to_sorted_paths());
    }

    #[test]
    fn longest_length_matches_reference_implementation(mut input in arbitrary_input()) {
        input.objective = Objective::Longest;
        let Some(fixture) = input.build_fixture() else { return Ok(()) };
        let longest =
            fixture.expected_paths.first().map(|path| (path.len() - usize::from(!fixture.kind.is_closed)) as u64);
        prop_assert_eq!(fixture.build_question().longest(&get_runs()[0]).unwrap(), longest);
    }

    #[test]
    fn list_and_sample_match_reference_implementation(input in arbitrary_input(), seed: u64) {
        let Some(fixture) = input.build_fixture().filter(|fixture| fixture.expected_paths.len() < 2000) else {
            return Ok(());
        };
        let (question, length) = (fixture.build_question(), fixture.path_length());
        let mut listed_paths: Vec<_> = question.list(length, &get_runs()[0]).unwrap().map(Result::unwrap).collect();
        listed_paths.sort();
        prop_assert_eq!(listed_paths, fixture.to_sorted_paths());
        if fixture.expected_paths.is_empty() {
            prop_assert_eq!(question.sample(length, seed, &get_runs()[0]).unwrap_err().kind(), ErrorKind::Invalid);
            return Ok(());
        }
        let draw_samples =
            |run| question.sample(length, seed, run).unwrap().take(5).map(Result::unwrap).collect::<Vec<_>>();
        let samples = draw_samples(&get_runs()[0]);
        prop_assert!(samples.iter().all(|path| fixture.expected_paths.contains(path)));
        prop_assert_eq!(samples.len(), 5);
        prop_assert_eq!(samples, draw_samples(&get_runs()[1]));
    }

    #[test]
    fn shard_counts_sum_to_total(input in arbitrary_input(), shard_count in 1..5u64) {
        let (Some(fixture), run) = (input.build_fixture(), &get_runs()[1]) else { return Ok(()) };
        let (planner, mut length_counts) = (fixture.build_planner(fixture.objective, run), LengthCounts::new());
        for index in 0..shard_count {
            let pass = Pass { modulus: None, shard: Some(Shard { index, count: shard_count }), is_verification: false };
            for (moves, count) in planner.plan_count(pass, run).unwrap().execute(run).unwrap() {
                add_count(&mut length_counts, super::request::entry_key_to_moves(&moves), count);
            }
        }
        prop_assert_eq!(
            CountRequest::without_modulus(fixture.objective).build_entries(length_counts),
            fixture.compute_expected_entries(None)
        );
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(60))]

    /// These boards have too many paths for the reference implementation, and frontiers wide enough for passive slots.
    #[test]
    #[min_coverage("Sweep" = 35)]
    fn sweep_matches_held_karp(
        case in arbitrary_case(arbitrary_leaper(), (3..5i64, 4..5i64)),
        flags in [0.3, 0.3].map(proptest::bool::weighted),
        is_verification: bool,
    ) {
        let (kind, run) = (PathKind { is_closed: flags[0], is_tour: flags[1], is_undirected: false }, &get_runs()[1]);
        let (piece, board, paths) = (case.parse_piece(), case.build_board(), BTreeSet::new());
        let planner = Fixture {
            piece,
            board,
            kind,
            starts: None,
            ends: None,
            objective: Objective::ByMoves,
            expected_paths: paths,
        }
        .build_planner(Objective::ByMoves, run);
        let count_with = |solver| {
            let computation =
                planner.plan_with_solver(solver, Pass { modulus: None, shard: None, is_verification }, run).unwrap()?;
            (computation.cost().seconds < 0.3).then(|| planner.build_entries(computation.execute(run).unwrap(), None))
        };
        if let Some(sweep_entries) = count_with(Solver::Sweep) {
            record_coverage("Sweep");
            prop_assert_eq!(Some(sweep_entries), count_with(Solver::HeldKarp));
        }
    }
}

#[test]
fn sweep_falls_back_to_primes_when_limbs_exceed_memory() {
    let (wazir, board) = ("wazir".parse().unwrap(), Board::plain(11, 11).unwrap());
    let corner_to_corner = paths(&wazir, &board).from((0, 0)).to((-1, -1));
    let unlimited_plan = corner_to_corner.plan_count(Objective::Total, &Run::new()).unwrap();
    let limited_run = Run::new().with_memory(unlimited_plan.bytes() as u64 - 1000);
    let multimodular_plan = corner_to_corner.plan_count(Objective::Total, &limited_run).unwrap();
    assert!(
        multimodular_plan.bytes() < unlimited_plan.bytes() && multimodular_plan.seconds() > unlimited_plan.seconds(),
        "{multimodular_plan}\n{unlimited_plan}"
    );
    assert_eq!(corner_to_corner.count(PathLength::Any, &limited_run).unwrap().to_string(), "1568758030464750013214100");
}

#[test]
fn sweep_finds_no_tour_when_degrees_are_feasible_but_pairings_are_not() {
    let board = Board::plain(2, 7).unwrap().with_walls([(0, 4), (0, 5), (1, 0)]).unwrap();
    let fixture = Fixture {
        piece: "rook".parse().unwrap(),
        board,
        kind: PathKind { is_closed: false, is_tour: true, is_undirected: false },
        starts: None,
        ends: Some(vec![(1, 6).into()]),
        objective: Objective::Total,
        expected_paths: BTreeSet::new(),
    };
    let run = Run::new();
    let planner = fixture.build_planner(Objective::Total, &run);
    for is_verification in [false, true] {
        let sweep = planner
            .plan_with_solver(Solver::Sweep, Pass { modulus: None, shard: None, is_verification }, &run)
            .unwrap()
            .unwrap();
        assert_eq!(planner.build_entries(sweep.execute(&run).unwrap(), None), fixture.compute_expected_entries(None));
    }
}

#[test]
fn cycle_shorter_than_three_moves_prunes_all_vertices() {
    let (king, board, run) = ("king".parse().unwrap(), Board::plain(3, 3).unwrap(), Run::new());
    let kind = PathKind { is_closed: true, ..PathKind::default() };
    let spec = PathSpec { piece: &king, board: &board, start: Start::Marked, ends: None, kind };
    let vertex_counts =
        [0, 1, 2, 3].map(|move_count| spec.build_problem(Objective::Exactly(move_count), &run).unwrap().len());
    assert_eq!(vertex_counts, [0, 0, 0, 9]);
}

#[test]
fn long_chains_and_cycles_are_contracted() {
    let (piece, run) = ("graph".parse().unwrap(), Run::new());
    // Three chains of 1000, 2000 and 3000 moves between vertices 0 and 1, and a separate cycle of 500.
    let (mut edges, mut unused_vertices) = (Vec::new(), 2..);
    for move_count in [1000, 2000, 3000] {
        let chain: Vec<u32> = [0].into_iter().chain(unused_vertices.by_ref().take(move_count - 1)).chain([1]).collect();
        edges.extend(chain.windows(2).map(|pair| (pair[0], pair[1])));
    }
    edges.extend((0..500).map(|step| (unused_vertices.start + step, unused_vertices.start + (step + 1) % 500)));
    let board = Board::from_edges(u64::from(unused_vertices.start) + 500, edges).unwrap();
    let fixture = Fixture {
        piece,
        board,
        kind: PathKind { is_closed: true, is_tour: false, is_undirected: true },
        starts: None,
        ends: None,
        objective: Objective::Total,
        expected_paths: BTreeSet::new(),
    };
    let planner = fixture.build_planner(Objective::Total, &run);
    let ranked_paths = plan_ranking_with_solver(&planner, Solver::Sweep, &run).unwrap().unwrap().execute(&run).unwrap();
    let cycles: Vec<_> = (0..4u8).map(|rank| ranked_paths.unrank_path(&rank.into(), &run).unwrap()).collect();
    assert_eq!(ranked_paths.path_count(), 4u8.into());
    assert_eq!(cycles.iter().map(Vec::len).collect::<BTreeSet<_>>(), [500, 3000, 4000, 5000].into());
    assert!(cycles.iter().flat_map(|cycle| cycle.windows(2)).all(|pair| planner.problem.has_arc(pair[0], pair[1])));
}

#[test]
fn invalid_or_too_large_questions_are_rejected() {
    let (wazir, gold, run) = ("wazir".parse().unwrap(), "gold".parse().unwrap(), Run::new().with_memory(1 << 30));
    let (plane, small_board, large_board) =
        (Board::plane(), Board::plain(3, 3).unwrap(), Board::plain(60, 60).unwrap());
    let get_error_kind = |question: crate::Paths, length: PathLength| question.count(length, &run).unwrap_err().kind();
    assert_eq!(get_error_kind(paths(&wazir, &plane), PathLength::Any), ErrorKind::Invalid);
    assert_eq!(get_error_kind(paths(&wazir, &plane).closed(true), 4.into()), ErrorKind::Invalid);
    assert_eq!(get_error_kind(paths(&wazir, &plane).from_any(), 4.into()), ErrorKind::Invalid);
    assert_eq!(
        get_error_kind(paths(&wazir, &small_board).closed(true).from((0, 0)), PathLength::Any),
        ErrorKind::Invalid
    );
    assert_eq!(
        get_error_kind(paths(&gold, &small_board).closed(true).undirected(true), PathLength::Any),
        ErrorKind::Invalid
    );
    assert_eq!(
        get_error_kind(paths(&wazir, &large_board).from((0, 0)).to((-1, -1)), PathLength::Any),
        ErrorKind::TooLarge
    );
    assert_eq!(get_error_kind(paths(&wazir, &plane), 100.into()), ErrorKind::TooLarge);
}

#[test]
fn shortest_paths_on_wide_board_match_binomial_coefficient() {
    let (wazir, board) = ("wazir".parse().unwrap(), Board::plain(40, 40).unwrap());
    let count = paths(&wazir, &board).from((0, 0)).to((-1, -1)).count(78, &Run::new()).unwrap();
    assert_eq!(count, num_integer::binomial(78u128, 39).into());
}
