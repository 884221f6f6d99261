//! Compares each engine with a reference implementation that keeps a big integer on every square.

mod fixed_cases;

use boardcount_board::{Board, Square};
use boardcount_math::Modulus;
use boardcount_math::progression::Progression;
use boardcount_moves::{Area, Moves, SquareSet};
use boardcount_reference::{
    Case, arbitrary_case, arbitrary_graph_case, arbitrary_leaper, arbitrary_piece, arbitrary_square_selection,
};
use boardcount_runtime::{ErrorKind, Run};
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{arbitrary_modulus, build_proptest_config, get_baseline_runs, get_runs};
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::sample::Index;

use super::problem::WalkProblem;
use super::{Length, bound, dag_dp, jump, planner, scan, segment_sums, shortest, sparse, stencil};
use crate::{Walks, walks};

#[derive(Clone, Debug)]
struct WalkCase {
    case: Case,
    allows_stay: bool,
    starts: Option<Vec<usize>>,
    ends: Option<Vec<usize>>,
    modulus: Option<u64>,
}

fn arbitrary_walk_case(cases: impl Strategy<Value = Case>) -> impl Strategy<Value = WalkCase> {
    let squares = (
        proptest::option::weighted(0.7, arbitrary_square_selection()),
        proptest::option::weighted(0.4, arbitrary_square_selection()),
    );
    (cases, proptest::bool::weighted(0.25), squares, arbitrary_modulus()).prop_map(
        |(case, allows_stay, (starts, ends), modulus)| {
            let (open_squares, all_squares) = (case.list_open_squares(), Vec::from_iter(0..case.pipe_digits.len()));
            let select_squares = |indices: Option<Vec<Index>>, candidates: &[usize]| {
                Some(indices.filter(|_| !candidates.is_empty())?.iter().map(|index| *index.get(candidates)).collect())
            };
            WalkCase {
                starts: select_squares(starts, &open_squares),
                ends: select_squares(ends, &all_squares),
                case,
                allows_stay,
                modulus,
            }
        },
    )
}

/// Mostly pieces on small boards, and some graphs.
fn arbitrary_small_case(pieces: BoxedStrategy<String>) -> impl Strategy<Value = Case> {
    prop_oneof![3 => arbitrary_case(pieces, (1..8i64, 1..8i64)), 1 => arbitrary_graph_case(1..25)]
}

fn arbitrary_mostly_irreversible_piece() -> BoxedStrategy<String> {
    prop_oneof![
        1 => arbitrary_piece(),
        3 => "(fR|frB|fN|rR|frWfrF|step:0,2|fnN|rpR|frRfrB|rR2)(\\+(fW|rR|rD|flF|step:1,2))?",
    ]
    .boxed()
}

/// Pieces whose moves lie in a half-plane with a horizontal, vertical or slanted boundary.
fn arbitrary_half_plane_piece() -> BoxedStrategy<String> {
    let build_pattern = |move_alternatives: &str| format!("({move_alternatives})(\\+({move_alternatives})){{0,3}}");
    let downward_pattern = build_pattern("rR|bR|brB|blB|rR2|bR3|brB2|rDD|rDD2|bDD|bNN|bNN2|rW|rD|bW|bD|bN|step:0,3");
    let leftward_pattern = build_pattern("fR|lR|flB|blB|fR2|lR2|blB3|lNN|fW|fD|lW|lN|lA");
    let slanted_pattern = build_pattern("step:2,-1|step:-1,2|step:-2,3|rR|bR|rR2|brB|brB2|bW");
    let to_strategy = |pattern: String| proptest::string::string_regex(&pattern).unwrap();
    prop_oneof![to_strategy(downward_pattern), to_strategy(leftward_pattern), to_strategy(slanted_pattern)].boxed()
}

impl WalkCase {
    /// Yields the counts on every square after 0, 1, 2, ... moves.
    fn iter_reference_counts(&self) -> impl Iterator<Item = Vec<BigUint>> {
        let graph = self.case.build_reference_graph(&self.case.parse_piece().moves);
        let is_start = |square: usize| {
            self.starts.as_ref().map_or(self.case.pipe_digits[square] != 0, |starts| starts.contains(&square))
        };
        std::iter::successors(
            Some((0..graph.len()).map(|square| BigUint::from(is_start(square))).collect()),
            move |counts: &Vec<_>| {
                let mut next_counts = if self.allows_stay { counts.clone() } else { vec![BigUint::ZERO; counts.len()] };
                graph
                    .iter()
                    .zip(counts)
                    .for_each(|(targets, count)| targets.iter().for_each(|&to| next_counts[to] += count));
                Some(next_counts)
            },
        )
    }

    /// Sums `counts` over the ends, or over all squares if there are none.
    fn sum_over_ends(&self, counts: &[BigUint]) -> BigUint {
        let is_end = |square: &usize| self.ends.as_ref().is_none_or(|ends| ends.contains(square));
        (0..counts.len()).filter(is_end).map(|square| &counts[square]).sum()
    }

    fn reduce_count(&self, count: BigUint) -> BigUint {
        self.modulus.map_or(count.clone(), |modulus| count % modulus)
    }

    /// Returns the sum over the ends if there are any, and otherwise the counts on all squares.
    fn build_expected_result(&self, counts: Vec<BigUint>) -> Vec<BigUint> {
        let counts = if self.ends.is_some() { vec![self.sum_over_ends(&counts)] } else { counts };
        counts.into_iter().map(|count| self.reduce_count(count)).collect()
    }

    fn with_walks<T>(&self, solve: impl FnOnce(Walks) -> T) -> T {
        let (piece, board) = (self.case.parse_piece(), self.case.build_board());
        let [starts, ends] = [&self.starts, &self.ends].map(|indices| Some(self.case.get_squares(indices.as_ref()?)));
        let question = walks(&piece, &board).stay(self.allows_stay).modulo(self.modulus);
        let question = starts.as_ref().map_or(question.from_any(), |starts| question.from_among(starts));
        solve(ends.as_ref().map_or(question, |ends| question.to_among(ends)))
    }

    fn with_problem(&self, is_per_square: bool, check: impl FnOnce(WalkProblem)) {
        let (piece, board) = (self.case.parse_piece(), self.case.build_board());
        let to_square_set =
            |indices: &Vec<usize>| SquareSet::new(board.resolve_squares(&self.case.get_squares(indices), "").unwrap());
        let [starts, ends] = [&self.starts, &self.ends].map(|indices| indices.as_ref().map(to_square_set));
        check(WalkProblem::new(
            Moves::from_board(&piece.moves, &board, &get_runs()[0]).unwrap(),
            self.allows_stay,
            starts,
            ends,
            is_per_square,
        ));
    }

    /// Converts an engine's result to the form of [`Self::build_expected_result`].
    fn expand_result(&self, problem: &WalkProblem, area: Area, counts: Vec<BigUint>) -> Vec<BigUint> {
        let find_area_index = |index| area.find_index(self.case.get_square(index), &problem.moves.grid);
        let get_count = |index| find_area_index(index).map_or(BigUint::ZERO, |area_index| counts[area_index].clone());
        if problem.is_per_square { (0..self.case.pipe_digits.len()).map(get_count).collect() } else { counts }
    }

    fn count_with_public_api(&self, length: Length, run: &Run) -> boardcount_runtime::Result<Vec<BigUint>> {
        self.with_walks(|question| {
            if self.ends.is_some() {
                return Ok(vec![question.count(length, run)?]);
            }
            let counts: Vec<_> =
                question.map(length, run)?.rows().flatten().map(|count| count.clone().unwrap_or_default()).collect();
            if length != Length::Shortest {
                assert_eq!(question.count(length, run)?, self.reduce_count(counts.iter().sum()));
            }
            Ok(counts)
        })
    }

    /// Tests a sequence through the public API and with each engine.
    fn assert_sequence_matches_reference(&self, lengths: Progression) {
        let counts = self.iter_reference_counts().take(lengths.last as usize + 1).skip(lengths.first as usize);
        let expected: Vec<BigUint> = counts
            .step_by(lengths.step as usize)
            .map(|counts| self.reduce_count(self.sum_over_ends(&counts)))
            .collect();
        let mut terms = Vec::new();
        let record_term = |move_count, count| {
            terms.push((move_count, count));
            std::ops::ControlFlow::Continue(())
        };
        let range = lengths.first..=lengths.last;
        self.with_walks(|question| {
            question.sequence(range, lengths.step, &get_baseline_runs()[1], record_term).unwrap()
        });
        assert_eq!(terms, lengths.iter().zip(expected.clone()).collect::<Vec<_>>());

        self.with_problem(false, |problem| {
            for_each_engine(&problem.with_sequence(lengths), lengths.last, self.modulus, true, |_, counts, name| {
                assert_eq!(counts, expected, "{name}")
            })
        });
    }

    /// Tests each applicable engine, regardless of its cost.
    fn assert_engines_match_reference(&self, length: u64, includes_jump: bool) {
        let expected = self.build_expected_result(self.iter_reference_counts().nth(length as usize).unwrap());
        assert_eq!(self.count_with_public_api(length.into(), &get_runs()[0]).unwrap(), expected);
        self.with_problem(self.ends.is_none(), |problem| {
            for_each_engine(&problem, length, self.modulus, includes_jump, |area, counts, name| {
                assert_eq!(self.expand_result(&problem, area, counts), expected, "{name}");
            })
        });
    }

    /// Tests the scan in each direction, and the sum in topological order.
    fn assert_any_length_matches_reference(&self) {
        let mut sums = vec![BigUint::ZERO; self.case.pipe_digits.len()];
        for counts in
            self.iter_reference_counts().take_while(|counts| counts.iter().any(|count| *count != BigUint::ZERO))
        {
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        let modulus = self.modulus.map(|modulus| Modulus::new(modulus).unwrap());
        for is_per_square in [false, self.ends.is_none()] {
            let expected = if is_per_square {
                self.build_expected_result(sums.clone())
            } else {
                vec![self.reduce_count(self.sum_over_ends(&sums))]
            };
            self.with_problem(is_per_square, |problem| {
                let area = problem.compute_walk_bounds(u64::MAX);
                let topological_sum = dag_dp::plan_topological_sum(&problem, area, modulus);
                let scans = scan::plan_scans(&problem, area, modulus).into_iter().inspect(|_| record_coverage("scan"));
                for (area, computation) in scans.chain([topological_sum]) {
                    assert_eq!(
                        self.expand_result(&problem, area, computation.execute(&get_runs()[0]).unwrap()),
                        expected
                    );
                }
            });
        }
    }

    /// Tests the segment sums, if they apply.
    fn assert_segment_sums_match_reference(&self, length: u64) {
        let expected =
            self.reduce_count(self.sum_over_ends(&self.iter_reference_counts().nth(length as usize).unwrap()));
        self.with_problem(false, |problem| {
            let modulus = self.modulus.map(|modulus| Modulus::new(modulus).unwrap());
            if let Some((_, computation)) = segment_sums::plan_count(&problem, length, modulus) {
                record_coverage("segments");
                assert_eq!(computation.execute(&get_runs()[0]).unwrap(), [expected]);
            }
        });
    }

    /// The shortest routes are the walks of the first length with a non-zero count. Also tests `shortest` directly.
    fn assert_shortest_matches_reference(&self) {
        let counts_by_length: Vec<_> = self.iter_reference_counts().take(self.case.pipe_digits.len()).collect();
        let distance = counts_by_length.iter().position(|counts| self.sum_over_ends(counts) != BigUint::ZERO);
        let find_first_count =
            |square| counts_by_length.iter().map(|counts| &counts[square]).find(|&count| *count != BigUint::ZERO);
        let expected = self.build_expected_result(match self.ends {
            Some(_) => counts_by_length[distance.unwrap_or(0)].clone(),
            None => (0..counts_by_length.len())
                .map(|square: usize| find_first_count(square).cloned().unwrap_or_default())
                .collect(),
        });
        assert_eq!(self.count_with_public_api(Length::Shortest, &get_runs()[0]).unwrap(), expected);
        let Some(distance) = distance.filter(|_| self.starts.is_some()) else { return };
        self.with_problem(self.ends.is_none(), |problem| {
            let modulus = self.modulus.map(|modulus| Modulus::new(modulus).unwrap());
            let (area, computation) =
                shortest::plan_count(&problem, self.ends.as_ref().map(|_| distance as u64), modulus);
            assert_eq!(self.expand_result(&problem, area, computation.execute(&get_runs()[0]).unwrap()), expected);
        });
    }
}

fn for_each_engine(
    problem: &WalkProblem,
    length: u64,
    modulus: Option<u64>,
    includes_jump: bool,
    check: impl Fn(Area, Vec<BigUint>, String),
) {
    if [0, length].iter().any(|&depth| problem.compute_bounds_at_depth(depth, length).is_empty())
        || problem.compute_walk_bounds(length).is_empty()
    {
        return;
    }
    let modulus = modulus.map(|modulus| Modulus::new(modulus).unwrap());
    for (run_index, run) in get_runs().iter().enumerate() {
        let jump_engine = (includes_jump && run_index < 2)
            .then(|| jump::build_engine(problem, length, modulus, f64::MAX, run).unwrap());
        let engines = [
            ("sparse", Some(sparse::build_engine(problem, length, modulus))),
            ("stencil", stencil::build_engine(problem, length, modulus)),
            ("jump", jump_engine.flatten()),
        ];
        for (label, engine) in engines {
            let Some(engine) = engine else { continue };
            record_coverage(label);
            let name = format!("{} at {:?} on {} threads", engine.name, run.simd_level, run.threads());
            let (area, computation) = planner::plan_with_engine(
                engine,
                problem,
                modulus,
                bound::compute_bit_bound(problem, length, run).unwrap(),
                run,
            );
            check(area, computation.execute(run).unwrap(), name);
        }
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(150))]

    #[test]
    #[min_coverage("sparse" = 45, "stencil" = 25, "jump" = 45)]
    fn sequences_match_reference(
        walk_case in arbitrary_walk_case(
            prop_oneof![
                3 => arbitrary_small_case(arbitrary_mostly_irreversible_piece()),
                1 => arbitrary_case(arbitrary_mostly_irreversible_piece(), (7..16i64, 15..30i64)),
            ]
        ),
        first in 0..6u64,
        step in 1..4u64,
        term_count in 1..7u64,
    ) {
        walk_case.assert_sequence_matches_reference(Progression { first, step, last: first + step * (term_count - 1) });
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(300))]

    #[test]
    #[min_coverage("sparse" = 45, "stencil" = 25, "jump" = 45)]
    fn engines_match_reference_on_small_boards(
        walk_case in arbitrary_walk_case(arbitrary_small_case(arbitrary_piece())),
        length in 0..30u64,
    ) {
        walk_case.assert_engines_match_reference(length, true);
    }

    #[test]
    fn recurrence_matches_reference(
        walk_case in arbitrary_walk_case(arbitrary_small_case(arbitrary_mostly_irreversible_piece())),
        length in 0..120usize,
    ) {
        let run = &get_runs()[0];
        let recurrence = walk_case.with_walks(|walks| walks.modulo(None).recurrence(run))?;
        let expected = walk_case.sum_over_ends(&walk_case.iter_reference_counts().nth(length).unwrap());
        prop_assert_eq!(recurrence.term(length as u64, run)?, expected);
    }

    #[test]
    fn shortest_route_counts_match_reference(
        walk_case in arbitrary_walk_case(arbitrary_small_case(arbitrary_mostly_irreversible_piece())),
    ) {
        walk_case.assert_shortest_matches_reference();
    }

    #[test]
    fn any_length_equals_sum_over_lengths(
        walk_case in arbitrary_walk_case(arbitrary_small_case(arbitrary_mostly_irreversible_piece())),
    ) {
        let square_count = walk_case.case.pipe_digits.len();
        let counts_by_length: Vec<_> = walk_case.iter_reference_counts().take(3 * square_count).collect();
        // A counted walk with more moves than there are squares contains a cycle.
        let is_infinite =
            counts_by_length[square_count..].iter().any(|counts| walk_case.sum_over_ends(counts) != BigUint::ZERO);
        let sums =
            (0..square_count).map(|square| counts_by_length.iter().map(|counts| &counts[square]).sum()).collect();
        let expected = if is_infinite { Err(ErrorKind::Invalid) } else { Ok(walk_case.build_expected_result(sums)) };
        prop_assert_eq!(
            walk_case.count_with_public_api(Length::Any, &get_runs()[0]).map_err(|error| error.kind()),
            expected
        );
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(600))]

    #[test]
    #[min_coverage("scan" = 35)]
    fn scan_matches_reference_in_every_direction(
        walk_case in arbitrary_walk_case(arbitrary_case(arbitrary_half_plane_piece(), (1..12i64, 1..12i64))),
    ) {
        WalkCase {
            allows_stay: false,
            case: Case { wrap: boardcount_board::Wrap::Flat, ..walk_case.case },
            ..walk_case
        }
        .assert_any_length_matches_reference();
    }

    #[test]
    #[min_coverage("segments" = 40)]
    fn segment_sums_match_reference(
        walk_case in arbitrary_walk_case(arbitrary_case(arbitrary_piece(), (1..9i64, 1..9i64))),
        length in 1..4u64,
    ) {
        walk_case.assert_segment_sums_match_reference(length);
    }

    #[test]
    #[min_coverage("segments" = 45)]
    fn segment_sums_match_reference_on_wide_plain_boards(
        walk_case in arbitrary_walk_case(arbitrary_case(
            "(Q|NN|DD|rider:1,3|frB|R7|N3|K)(\\+(Q|DD|AA|Z|B5))?".boxed(),
            (1..24i64, 1..24i64)
        )),
        length in 1..3u64,
    ) {
        let case = Case { pipe_digits: vec![1; walk_case.case.pipe_digits.len()], ..walk_case.case };
        WalkCase { case, ..walk_case }.assert_segment_sums_match_reference(length);
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(100))]

    #[test]
    #[min_coverage("stencil" = 40)]
    fn stencil_matches_reference_across_cache_lines_and_tiles(
        walk_case in arbitrary_walk_case(arbitrary_case(
            prop_oneof![2 => arbitrary_leaper(), 1 => "(R|Q|DD|NN|lR|frB)(\\+Z)?"].boxed(),
            prop_oneof![(1..6i64, 60..150i64), (10..26i64, 10..26i64)]
        )),
        length in 0..6u64,
    ) {
        walk_case.assert_engines_match_reference(length, false);
    }

    #[test]
    fn counts_from_distant_starts_are_additive(
        piece in "K|N|gold|hex-wazir|R2",
        length in 0..4u64,
        modulus in arbitrary_modulus(),
    ) {
        let (piece, plane, run) = (piece.parse().unwrap(), Board::plane(), &get_runs()[0]);
        let (starts, question) =
            ([(0, 0), (1 << 40, -(1 << 50))].map(Square::from), walks(&piece, &plane).modulo(modulus));
        let doubled_count = 2u8 * question.count(length, run).unwrap();
        prop_assert_eq!(
            question.from_among(&starts).count(length, run),
            Ok(modulus.map_or(doubled_count.clone(), |modulus| doubled_count % modulus))
        );
    }

    #[test]
    fn plane_matches_large_board(piece in arbitrary_leaper(), length in 0..4u64, end in (-9..9i64, -9..9i64)) {
        let (piece, plane, board, run) =
            (piece.parse().unwrap(), Board::plane(), Board::plain(500, 500).unwrap(), &get_baseline_runs()[0]);
        let (on_plane, on_board) = (walks(&piece, &plane), walks(&piece, &board).from((250, 250)));
        // The counts of a high-degree piece are below this modulus, which avoids a slow bound in a test build.
        let modulus = (on_plane.count(1, run).unwrap() > 100u8.into()).then_some((1 << 61) - 1);
        let (on_plane, on_board) = (on_plane.modulo(modulus), on_board.modulo(modulus));
        prop_assert_eq!(on_plane.count(length, run)?, on_board.count(length, run)?);
        prop_assert_eq!(
            on_plane.to(end).count(length, run)?,
            on_board.to((250 + end.0, 250 + end.1)).count(length, run)?
        );
    }
}

#[test]
fn jump_matches_reference_on_long_walks() {
    let digits = (0..18 * 17).map(|square| u8::from(square * square % 11 != 3)).collect();
    let case = Case {
        piece: "N+fW".into(),
        rows: 18,
        cols: 17,
        pipe_digits: digits,
        wrap: boardcount_board::Wrap::Flat,
        has_holes: false,
        edge_list: None,
    };
    for modulus in [2, 998_244_353, 1_000_000_000].map(Some) {
        let walk_case =
            WalkCase { case: case.clone(), allows_stay: false, starts: Some(vec![0]), ends: Some(vec![100]), modulus };
        walk_case.with_problem(false, |problem| {
            let modulus = modulus.map(|modulus| Modulus::new(modulus).unwrap());
            assert!(jump::build_engine(&problem, 1100, modulus, f64::MAX, &get_runs()[0]).unwrap().is_some());
        });
        walk_case.assert_engines_match_reference(1100, true);
    }
}

#[test]
fn stencil_memory_estimate_rounds_each_ray_array_to_huge_pages() {
    const SIDE_LEN: i64 = 1272;
    const MEASURED_BYTES: f64 = 104.0 * 1024.0 * 1024.0;
    let digits = (1..=SIDE_LEN * SIDE_LEN).map(|square| u8::from(square % 7 != 0)).collect();
    let case = Case {
        piece: "nightrider".into(),
        rows: SIDE_LEN,
        cols: SIDE_LEN,
        pipe_digits: digits,
        wrap: boardcount_board::Wrap::Flat,
        has_holes: false,
        edge_list: None,
    };
    WalkCase { case, allows_stay: false, starts: Some(vec![0]), ends: None, modulus: None }.with_problem(
        false,
        |problem| {
            let modulus = Some(Modulus::new(1_000_000_007).unwrap());
            let engine = stencil::build_engine(&problem, 50, modulus).unwrap();
            let plan = planner::plan_with_engine(engine, &problem, modulus, 0.0, &get_runs()[1]).1.plan;
            assert!(plan.bytes() > MEASURED_BYTES, "{plan}");
        },
    );
}
