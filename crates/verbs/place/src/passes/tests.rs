//! Tests each split against the reference implementation, and the integrity checks of checkpoint files. The CLI's tests
//! kill real processes.

use std::fs;

use boardcount_board::{Board, Wrap};
use boardcount_checkpoint::{Checkpointable, Cut, Record, Split};
use boardcount_reference::{arbitrary_case, arbitrary_placeable_piece};
use boardcount_runtime::{ErrorKind, Run};
use boardcount_testkit::{build_proptest_config, get_baseline_runs};
use proptest::prelude::*;

use super::MultiPassCount;
use super::split::ValidatedProblem;
use crate::count_request::SizeRequest;
use crate::objective::{Objective, Task};
use crate::problem::Problem;
use crate::tests::{arbitrary_count_request, compute_case_reference_counts, select_expected_entries};
use crate::{Rule, place};

proptest! {
    #![proptest_config(build_proptest_config(120))]

    #[test]
    fn combined_passes_match_reference(
        case in arbitrary_case(arbitrary_placeable_piece(), (1..5i64, 1..6i64)),
        request in arbitrary_count_request(),
        shard_count in 1..9u64,
    ) {
        prop_assume!(!case.list_open_squares().is_empty());
        let (piece, board, run) = (case.parse_piece(), case.build_board(), &get_baseline_runs()[1]);
        let objective = match request.sizes {
            SizeRequest::Total => Objective::Total,
            SizeRequest::UpTo(usize::MAX) => Objective::All,
            SizeRequest::UpTo(max_size) => Objective::Bottom(max_size + 1),
            SizeRequest::Exactly(size) => Objective::Exactly(size.into()),
            SizeRequest::Largest(size_count) => Objective::Top(size_count),
        };
        let (problem, task) =
            (Problem::new(&piece, &board), Task { objective, modulus: request.modulus, is_verification: false });
        let planned_split = ValidatedProblem::new(problem, &task, run).unwrap().choose_split(&task, run).unwrap();
        let count = MultiPassCount::new(problem, task, false);
        // Up to two rows if the board has no blocked squares, and otherwise the same number of squares.
        let (square_count, width) = (case.list_open_squares().len(), case.cols as usize);
        let build_cut =
            |width: usize, row_count: usize| Cut { vertices: (0..(width * row_count) as u32).collect(), width };
        let cuts = [build_cut(width, 2), build_cut(width, 1), build_cut(1, 3)]
            .into_iter()
            .filter(|cut| cut.vertices.len() < square_count);
        let cutset_splits = cuts.map(|cut| Split::Cutset(shard_count, cut));
        for split in [planned_split, Split::Shards(shard_count), Split::Primes(40), Split::SinglePass]
            .into_iter()
            .chain(cutset_splits)
        {
            let run_pass = |pass| split.plan_pass(&count, pass, run).unwrap().execute(run).unwrap();
            let results =
                split.list_passes(request.modulus, request.is_verification).into_iter().map(run_pass).collect();
            let combined =
                split.combine_results(results, request.modulus, &|sums| count.select_entries(sums), run).unwrap();
            let combined: Vec<_> =
                combined.into_iter().map(|(size, count)| (size.to_saturated_usize().unwrap() as u64, count)).collect();
            prop_assert_eq!(
                combined,
                select_expected_entries(&compute_case_reference_counts(&case), request),
                "{:?}",
                split
            );
            prop_assert_eq!(Split::from_line(&split.to_line()), Some(split));
        }
    }
}

#[test]
fn split_is_independent_of_threads_and_memory() {
    for (piece, side_length, rule, objective) in [
        ("king", 22, Rule::Independent, Objective::Total),
        ("queen", 16, Rule::Independent, Objective::Exactly(16.into())),
        ("knight", 9999, Rule::Independent, Objective::Exactly(4.into())),
        ("king", 14, Rule::Maximal, Objective::Total),
        ("queen", 12, Rule::Dominating, Objective::Bottom(1)),
    ] {
        let (piece, board, task) =
            (piece.parse().unwrap(), Board::plain(side_length, side_length).unwrap(), Task::new_exact(objective));
        let problem = Problem { rule, ..Problem::new(&piece, &board) };
        let choose_split =
            |run: &Run| ValidatedProblem::new(problem, &task, run).unwrap().choose_split(&task, run).unwrap();
        let low_memory_split = choose_split(&Run::new().with_threads(1).with_memory(30 << 20));
        assert!(
            low_memory_split != Split::SinglePass
                && low_memory_split == choose_split(&Run::new().with_threads(64).with_memory(1 << 40))
        );
    }
}

#[test]
fn sweep_is_compiled_for_first_prime_only() {
    let (knight, board) = ("knight".parse().unwrap(), Board::plain(13, 13).unwrap());
    let multi_pass_count = MultiPassCount::new(Problem::new(&knight, &board), Task::new_exact(Objective::All), false);
    let caching_run = Run::new().with_memory(1 << 30).with_planning_cache();
    let measure_planning_seconds = |pass| {
        let run = caching_run.with_planning_time_limit(f64::INFINITY);
        multi_pass_count.plan_pass(pass, &run).map(|_| run.planning_seconds()).unwrap()
    };
    let seconds: Vec<f64> =
        Split::Primes(100).list_passes(None, false).into_iter().map(measure_planning_seconds).collect();
    assert!(seconds[1..].iter().all(|&later_seconds| later_seconds < seconds[0] / 10.0), "{seconds:?}");
}

#[test]
fn torus_cutset_is_its_seam() {
    let (wazir, task) = ("wazir".parse().unwrap(), Task::new_exact(Objective::Total));
    let board = Board::plain(30, 22).unwrap().with_wrap(Wrap::Torus).unwrap();
    let run = Run::new().with_memory(30 << 20);
    let split =
        ValidatedProblem::new(Problem::new(&wazir, &board), &task, &run).unwrap().choose_split(&task, &run).unwrap();
    let Split::Cutset(_, cut) = split else { panic!("{split:?}") };
    assert_eq!(cut, Cut { vertices: (0..22).collect(), width: 22 });
}

#[test]
fn invalid_cut_is_rejected_by_parser() {
    for line in
        ["slices 0 width 1 cut 4", "slices 7 width 0 cut 4", "slices 7 width 2 cut 4", "slices 7 width 1 cut 4 4"]
    {
        assert_eq!(Split::from_line(line), None, "{line}");
    }
}

#[test]
fn fingerprint_depends_on_meaning_not_notation() {
    let (directory, run) = (tempfile::tempdir().unwrap(), Run::new());
    let count_total = |piece: &str, board: &str| {
        place(&piece.parse().unwrap(), &board.parse().unwrap()).work(directory.path()).total(&run)
    };
    assert_eq!(count_total("king", "...\n.#.\n..."), Ok(34u8.into()));
    assert_eq!(count_total("FW", ". . .\r\n. X .\r\n. . ."), Ok(34u8.into()));
    for (piece, board) in [("wazir", "...\n.#.\n..."), ("king", "...\n..#\n..."), ("graph", "p edge 1 0")] {
        assert_eq!(count_total(piece, board).unwrap_err().kind(), ErrorKind::Invalid);
    }
}

#[test]
fn wrong_residue_with_valid_checksum_fails_verification() {
    let (directory, run) = (tempfile::tempdir().unwrap(), Run::new());
    let (king, board) = ("king".parse().unwrap(), Board::plain(9, 9).unwrap());
    let question = place(&king, &board).work(directory.path()).verify(true);
    let total = question.total(&run).unwrap();
    for name in ["modulo-2147483647.work", "check-modulo-1073741789.work"] {
        let file = directory.path().join(name);
        fs::write(
            &file,
            Record { body: "0 1\n".into(), ..Record::parse(&fs::read(&file).unwrap()).unwrap() }.to_text(),
        )
        .unwrap();
        assert_eq!(question.total(&run).unwrap_err().kind(), ErrorKind::CheckFailed);
        fs::remove_file(file).unwrap();
        assert_eq!(question.total(&run).as_ref(), Ok(&total));
    }
}

#[test]
fn finished_checkpoint_does_not_bypass_piece_validation() {
    let (directory, board, run) = (tempfile::tempdir().unwrap(), Board::plain(3, 3).unwrap(), Run::new());
    let count_total = |piece: &str| place(&piece.parse().unwrap(), &board).work(directory.path()).total(&run);
    assert_eq!(count_total("R"), Ok(34u8.into()));
    assert_eq!(count_total("pR").unwrap_err().kind(), ErrorKind::Invalid);
}
