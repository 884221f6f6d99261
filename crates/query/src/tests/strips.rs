//! Differential tests of recurrences, single-run sequences and long strips, against counting each term with the other
//! solvers.

use std::ops::{ControlFlow, RangeInclusive};

use boardcount_board::Board;
use boardcount_math::Recurrence;
use boardcount_piece::Piece;
use boardcount_runtime::{ErrorKind, Result, Run};
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{arbitrary_modulus, build_proptest_config};
use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{
    Answer, BoardFamily, BoardOptions, BoardSource, Instance, InstanceFamily, Options, Polynomial, Question, TermIndex,
    build_question,
};

/// A case whose plan estimates more seconds than this is skipped.
const MAX_ESTIMATED_SECONDS: f64 = 0.02;

/// A question about a strip, as a user would enter it.
#[derive(Clone, Debug)]
struct StripCase {
    verb: &'static str,
    piece: &'static str,
    sides: [String; 2],
    board_options: Options,
    has_walls: bool,
    options: Options,
}

/// Pieces of range one and two, pieces with asymmetric moves, and pieces that walls block.
const PIECES: [&str; 14] = [
    "W",
    "W",
    "K",
    "F",
    "N",
    "hex-wazir",
    "gold",
    "pawn",
    "fN",
    "WD",
    "R2",
    "B",
    "step:1,1+step:0,-1",
    "frW+step:-1,-2",
];

/// Generates up to `max_count` squares near the ends of a strip whose length is `length_expression`. That length is the
/// number of rows if `is_vertical`, and otherwise of columns.
fn arbitrary_squares(
    length_expression: &'static str,
    is_vertical: bool,
    max_count: usize,
) -> impl Strategy<Value = Vec<String>> {
    let length_coordinate = select(vec!["0", "0", "1", "2", "-1", "-1", "-2", "LENGTH-1", "LENGTH-3", "1-(LENGTH)"]);
    let square =
        (length_coordinate, select(vec![0, 0, -1, 1])).prop_map(move |(length_coordinate, width_coordinate)| {
            let length_coordinate = length_coordinate.replace("LENGTH", length_expression);
            if is_vertical {
                format!("{length_coordinate},{width_coordinate}")
            } else {
                format!("{width_coordinate},{length_coordinate}")
            }
        });
    vec(square, 0..=max_count)
}

fn arbitrary_constraints(square_strategy: impl Fn(usize) -> BoxedStrategy<Vec<String>>) -> BoxedStrategy<Options> {
    let rules = select(vec!["independent", "independent", "maximal", "dominating", "total-dominating"]);
    let symmetries = weighted(0.2, select(vec!["half-turn", "left-right", "up-down"]));
    let fixed_squares = weighted(0.4, (square_strategy(1), square_strategy(2))).prop_map(Option::unwrap_or_default);
    let option_strategy = (rules, fixed_squares, symmetries, proptest::bool::weighted(0.2));
    option_strategy
        .prop_map(|(rule, (occupied, empty), symmetry, counts_orbits)| {
            let options = Options::new().with("rule", rule).with("occupied", occupied).with("empty", empty);
            options.with("symmetric", symmetry).with("inequivalent", counts_orbits)
        })
        .boxed()
}

fn arbitrary_place_options(
    square_strategy: impl Fn(usize) -> BoxedStrategy<Vec<String>>,
) -> BoxedStrategy<(&'static str, Options)> {
    let add_size = |(options, k): (Options, Option<u64>)| ("place", options.with("k", k).with("total", k.is_none()));
    (arbitrary_constraints(square_strategy), weighted(0.3, 0..5u64)).prop_map(add_size).boxed()
}

fn arbitrary_paths_options(
    square_strategy: impl Fn(usize) -> BoxedStrategy<Vec<String>>,
) -> BoxedStrategy<(&'static str, Options)> {
    let option_strategy =
        (weighted(0.7, (square_strategy(2), square_strategy(2))), weighted(0.25, 0..7u64), any::<[bool; 2]>());
    option_strategy
        .prop_map(|(endpoints, moves, [is_tour, is_undirected])| {
            let options = Options::new().with("moves", moves).with("tour", is_tour).with("undirected", is_undirected);
            let Some((from, to)) = endpoints else { return ("paths", options.with("closed", true)) };
            ("paths", options.with("from", if from.is_empty() { vec!["any".into()] } else { from }).with("to", to))
        })
        .boxed()
}

fn arbitrary_strip_case() -> impl Strategy<Value = StripCase> {
    let length_expressions = select(vec!["n", "n", "n", "n+1", "2n", "2n-3", "3n+1"]);
    (length_expressions, any::<bool>()).prop_flat_map(|(length_expression, is_vertical)| {
        let square_strategy = move |max_count| arbitrary_squares(length_expression, is_vertical, max_count).boxed();
        let wraps = weighted(0.3, select(vec!["cylinder", "torus"]));
        let board_strategy =
            (select(vec![0, 1, 1, 2, 2, 2, 3, 3, 3, 4]), wraps, weighted(0.25, square_strategy(2)), any::<bool>());
        (
            select(PIECES.to_vec()),
            board_strategy,
            prop_oneof![arbitrary_place_options(square_strategy), arbitrary_paths_options(square_strategy)],
        )
            .prop_map(move |(piece, (width, wrap, walls, has_holes), (verb, options))| {
                let board_options = Options::new().with(wrap.unwrap_or_default(), wrap.is_some());
                let mut sides = [length_expression.to_owned(), u8::to_string(&width)];
                sides.rotate_left(usize::from(!is_vertical));
                let has_walls = walls.is_some();
                let board_options = board_options.with("wall", walls).with("holes", has_holes);
                StripCase { verb, piece, sides, board_options, has_walls, options }
            })
    })
}

struct PreparedCase {
    question: Box<dyn Question>,
    piece: Piece,
    sides: [Polynomial; 2],
    board_options: BoardOptions,
    run: Run,
}

impl StripCase {
    fn prepare_case(&self, modulus: Option<u64>, should_verify: bool) -> Result<PreparedCase> {
        Ok(PreparedCase {
            question: build_question(
                self.verb,
                self.options.clone().with("mod", modulus).with("verify", should_verify),
            )?,
            piece: self.piece.parse()?,
            sides: self.sides.each_ref().map(|side| Polynomial::parse(side).unwrap()),
            board_options: BoardOptions::new(self.board_options.clone())?,
            run: boardcount_testkit::get_runs()[0].clone().with_memory(16 << 20),
        })
    }
}

fn extract_count(answer: Answer) -> BigUint {
    match answer {
        Answer::Count { count } | Answer::Entry { count: Some(count), .. } => count,
        other => panic!("{other:?} is not a count"),
    }
}

fn collect_terms(
    question: &dyn Question,
    n_range: RangeInclusive<u64>,
    family: InstanceFamily,
    run: &Run,
) -> Result<Vec<BigUint>> {
    let mut terms = Vec::new();
    question.build_sequence(&n_range, family).unwrap().visit_terms(run, &mut |answer| {
        terms.push(extract_count(answer));
        ControlFlow::Continue(())
    })?;
    Ok(terms)
}

impl PreparedCase {
    fn as_family(&self) -> InstanceFamily<'_> {
        InstanceFamily {
            piece_name: "",
            piece: &self.piece,
            boards: BoardFamily::Rectangles(&self.sides, &self.board_options),
            m: None,
        }
    }

    /// Returns `None` if the estimate exceeds `MAX_ESTIMATED_SECONDS`, or the question is invalid or too large.
    fn find_recurrence(&self) -> Option<Recurrence> {
        let plan_recurrence = || self.question.plan_recurrence(self.as_family(), &self.run);
        let result =
            plan_recurrence().and_then(|planned_recurrence| planned_recurrence.into_plan(&self.run)).and_then(|plan| {
                (plan.seconds() < MAX_ESTIMATED_SECONDS)
                    .then(|| plan_recurrence()?.find_recurrence(&self.run))
                    .transpose()
            });
        result.unwrap_or_else(|error| {
            assert!(matches!(error.kind(), ErrorKind::Invalid | ErrorKind::TooLarge), "{error}");
            None
        })
    }

    /// Counts term `n` on its own board. Returns `None` if it is too large, or its estimate exceeds
    /// `MAX_ESTIMATED_SECONDS`.
    fn compute_term(&self, n: u64) -> Result<Option<BigUint>> {
        let index = TermIndex { m: None, n: Some(n) };
        let source = BoardSource::Size(self.sides[0].evaluate_side(index)?, self.sides[1].evaluate_side(index)?);
        let board = self.board_options.build_board_at(index, source, "", &self.piece)?;
        let instance = Instance { index, ..Instance::new("", &self.piece, &board) };
        match self.question.build_plan(instance, &self.run) {
            Err(error) if error.kind() != ErrorKind::TooLarge => Err(error),
            Ok(plan) if plan.seconds() < MAX_ESTIMATED_SECONDS => {
                Ok(Some(extract_count(self.question.compute_answer(instance, &self.run)?)))
            }
            _ => Ok(None),
        }
    }
}

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(150))]

    /// The boards are too short for the transfer matrix solver to be selected.
    #[test]
    #[min_coverage("place" = 20, "paths" = 15)]
    fn recurrence_matches_direct_counts_from_the_first_valid_n(
        case in arbitrary_strip_case(),
        sample_n in 0..20u64,
    ) {
        let prepared_case = case.prepare_case(None, false)?;
        let Some(recurrence) = prepared_case.find_recurrence() else { return Ok(()) };
        let first_n = recurrence.first_n();
        for n in [first_n, first_n + 1, first_n + sample_n / 2, sample_n.max(first_n), 20.max(first_n)] {
            let Some(count) = prepared_case.compute_term(n)? else { continue };
            record_coverage(case.verb);
            prop_assert_eq!(count, recurrence.term(n, &prepared_case.run)?, "n = {}", n);
        }
        prop_assert!(first_n == 0 || prepared_case.compute_term(first_n - 1).is_err());
    }

    #[test]
    #[min_coverage("place" = 15, "paths" = 15, "sequence" = 35)]
    fn long_strips_and_sequences_match_the_recurrence(
        case in arbitrary_strip_case(),
        modulus in arbitrary_modulus(),
        large_n in 200..2000u64,
        should_verify in any::<bool>(),
    ) {
        let Some(recurrence) = case.prepare_case(None, should_verify)?.find_recurrence() else { return Ok(()) };
        let (prepared_case, run) = (case.prepare_case(modulus, false)?, Run::new());
        let compute_expected_term = |n| match modulus {
            Some(modulus) => recurrence.term_modulo(n, modulus, &run).unwrap().into(),
            None => recurrence.term(n, &run).unwrap(),
        };
        let large_n = if modulus.is_some() && !case.has_walls { large_n.pow(5) } else { large_n };
        if let Some(count) = case.prepare_case(modulus, should_verify)?.compute_term(large_n)? {
            record_coverage(case.verb);
            prop_assert_eq!(count, compute_expected_term(large_n));
        }
        for n_range in [recurrence.first_n()..=40, large_n..=large_n + 3] {
            let terms = collect_terms(
                &*prepared_case.question,
                n_range.clone(),
                prepared_case.as_family(),
                &prepared_case.run,
            )?;
            if !terms.is_empty() {
                record_coverage("sequence");
            }
            prop_assert_eq!(&terms, &n_range.take(terms.len()).map(compute_expected_term).collect::<Vec<_>>());
        }
    }

    #[test]
    #[min_coverage("counts" = 35)]
    fn sequence_over_k_matches_individual_counts(
        options in arbitrary_constraints(|max_count| arbitrary_squares("5", true, max_count).boxed()),
        piece in select(PIECES.to_vec()),
        modulus in arbitrary_modulus(),
        max_k in 12..25u64,
    ) {
        let (piece, board, run) = (piece.parse()?, Board::plain(5, 4)?, Run::new());
        let options = options.with("mod", modulus).with("k", Polynomial::from_linear(1, 0));
        let (question, instance) = (build_question("place", options)?, Instance::new("", &piece, &board));
        let individual_counts: Result<Vec<_>> =
            (0..=max_k).map(|k| question.compute_answer(instance.with_n(k), &run).map(extract_count)).collect();
        let family = InstanceFamily { piece_name: "", piece: &piece, boards: BoardFamily::Fixed(&board), m: None };
        let terms = collect_terms(&*question, 0..=max_k, family, &run);
        prop_assert_eq!(terms, individual_counts.inspect(|_| record_coverage("counts")));
    }
}
