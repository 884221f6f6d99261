//! Bounds on the cost of planning and of rejecting a question. They use the planning time that planners charge, not a
//! clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use boardcount_board::Board;
use boardcount_math::Random;
use boardcount_piece::Piece;
use boardcount_place::formula;
use boardcount_runtime::{ErrorKind, Observer, Plan, Result, Run};

use crate::{BoardOptions, BoardSource, Instance, Options, build_question};

/// A run that records all planning time, with no time limit.
fn create_planning_run() -> Run {
    Run::new().with_threads(2).with_memory(4 << 30).with_planning_time_limit(f64::INFINITY)
}

/// `request` is a verb, a piece, and options such as `k=3` or `total`.
fn plan_request(request: &str, board: &Board, run: &Run) -> Result<Plan> {
    let mut words = request.split(' ');
    let (verb, piece) = (words.next().unwrap(), words.next().unwrap().parse::<Piece>().unwrap());
    let options = words.fold(Options::new(), |options, word| match word.split_once('=') {
        Some(("mod", value)) => options.with("mod", value.parse::<u64>().unwrap()),
        Some((name, value)) => options.with(name, value),
        None => options.with(word, true),
    });
    build_question(verb, options).unwrap().build_plan(Instance::new("it", &piece, board), run)
}

fn build_square_board(side: u64) -> Board {
    Board::plain(side, side).unwrap()
}

fn load_board(piece: &str, source: BoardSource) -> Board {
    BoardOptions::new(Options::new()).unwrap().build_board(source, "", &piece.parse().unwrap()).unwrap()
}

/// Generates `point_count` random points, about one per unit of area.
fn generate_random_points(point_count: u64) -> Board {
    let (mut random, side_in_thousandths) = (Random::new(1), point_count.isqrt() * 1000);
    let rows = (0..point_count).map(|_| {
        format!("{}e-3,{}e-3\n", random.sample_below(side_in_thousandths), random.sample_below(side_in_thousandths))
    });
    load_board("disk:1", BoardSource::File(format!("x,y\n{}", rows.collect::<String>()).as_bytes()))
}

fn build_star_graph(vertex_count: u32) -> Board {
    Board::from_edges(vertex_count.into(), (1..vertex_count).map(|leaf| (0, leaf))).unwrap()
}

#[test]
fn rejection_is_fast_and_includes_an_estimate() {
    let infeasible_cases = [
        ("place queen k=100", build_square_board(100)),
        ("place queen k=max", build_square_board(30)),
        ("place nightrider total", build_square_board(100)),
        ("place king", build_square_board(1500)),
        ("place knight k=900", build_square_board(1000)),
        ("place king rule=dominating total", build_square_board(1000)),
        ("place king total map", build_square_board(700)),
        ("place disk:3", generate_random_points(70_000)),
        ("walks queen from=0,0 moves=1e18", build_square_board(300)),
        ("walks diamond:500000 from=0,0 moves=2", build_square_board(1_000_000)),
    ];
    for (request, board) in infeasible_cases {
        let run = create_planning_run();
        let error = plan_request(request, &board, &run).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains(" about "), "{request}: {error}");
        assert!(run.planning_seconds() < 0.8, "{request}: {}", run.planning_seconds());
    }
    let run = create_planning_run();
    assert_eq!(formula(&"knight".parse().unwrap(), 300, &run).unwrap_err().kind(), ErrorKind::TooLarge);
    assert!(run.planning_seconds() < 0.8);
}

#[test]
fn feasibility_check_accepts_questions_with_a_specialised_solver() {
    let feasible_cases = [
        ("place queen k=81", 80),
        ("place king k=40001", 400),
        ("place king k=4 occupied=5,5", 400),
        ("place bishop total", 200),
        ("place pawn rule=total-dominating total", 500),
        ("place step:0,1+step:0,2+step:0,3 total", 400),
    ];
    for (request, side) in feasible_cases {
        assert!(plan_request(request, &build_square_board(side), &create_planning_run()).is_ok(), "{request}");
    }
    let build_board_with_holes = |rows: u64, cols: u64, is_open: fn(u64, u64) -> bool| {
        let mask: Vec<u8> = (0..rows * cols).map(|square| is_open(square / cols, square % cols).into()).collect();
        let board_options = BoardOptions::new(Options::new().with("holes", true)).unwrap();
        board_options.build_board(BoardSource::Mask(rows, cols, &mask), "", &"queen".parse().unwrap()).unwrap()
    };
    let block_with_tail = build_board_with_holes(110, 100, |row, col| row < 60 || col == 0);
    let small_block =
        build_board_with_holes(300, 300, |row, col| (135..165).contains(&row) && (135..165).contains(&col));
    for (request, board) in [("place queen k=70", block_with_tail), ("place queen k=7", small_block)] {
        assert!(plan_request(request, &board, &create_planning_run()).is_ok(), "{request}");
    }
}

#[test]
fn estimate_includes_planning_time() {
    let run = create_planning_run();
    let plan = plan_request("place disk:0.7 total", &generate_random_points(20_000), &run).unwrap();
    // Planning the parts of a checkpointed count is not in the estimate, and about doubles the planning time.
    assert!(run.planning_seconds() > 0.02 && plan.seconds() > run.planning_seconds() / 4.0);
}

#[test]
fn estimate_includes_search_probes() {
    let (board, run) = (generate_random_points(900), create_planning_run());
    let plan = plan_request("place disk:2 k=max size", &board, &run).unwrap();
    assert!(run.planning_seconds() > 0.02 && plan.seconds() >= run.planning_seconds(), "{}", run.planning_seconds());
}

#[test]
fn estimated_memory_suffices_for_planning() {
    let board = Board::plain(3, 30_000).unwrap();
    for request in ["place zebra k=max", "place zebra k=min rule=dominating"] {
        let bytes = plan_request(request, &board, &create_planning_run()).unwrap().bytes();
        assert!(
            plan_request(request, &board, &create_planning_run().with_memory(bytes as u64 + 1)).is_ok(),
            "{request}: {bytes}"
        );
    }
}

#[test]
fn fugacity_passes_share_their_tables() {
    let modular_plan =
        plan_request("place knight total mod=1000000007 fugacity=2", &build_square_board(14), &create_planning_run())
            .unwrap();
    let exact_plan =
        plan_request("place knight total fugacity=2", &build_square_board(14), &create_planning_run()).unwrap();
    // The passes, one per prime, together need the memory of one. Counts by size would need many times as much.
    assert!(exact_plan.bytes() < 1.1 * modular_plan.bytes(), "{exact_plan}\n{modular_plan}");
    assert!(
        exact_plan.seconds() < 4.0 * modular_plan.seconds(),
        "{} and {}",
        exact_plan.seconds(),
        modular_plan.seconds()
    );
}

#[test]
fn planning_is_a_small_fraction_of_a_long_count() {
    let cases = [
        ("place king", Board::plain(3, 30_000).unwrap()),
        ("place queen k=4", build_square_board(60)),
        ("place king total", build_square_board(38)),
        ("walks queen from=0,0 moves=1e18 mod=1000000007", build_square_board(200)),
    ];
    for (request, board) in cases {
        let run = create_planning_run();
        let seconds = plan_request(request, &board, &run).unwrap().seconds();
        assert!(run.planning_seconds() < seconds / 5.0, "{request}: {} of {seconds}", run.planning_seconds());
    }
}

#[test]
fn estimate_assumes_no_speedup_for_serial_work() {
    let star = build_star_graph(5000);
    let [serial_plan, parallel_plan] = [1, 64].map(|thread_count| {
        plan_request("place graph", &star, &create_planning_run().with_threads(thread_count)).unwrap()
    });
    assert_eq!(serial_plan.method(), parallel_plan.method());
    assert!(serial_plan.seconds() > 0.1 && parallel_plan.seconds() > 0.99 * serial_plan.seconds());
}

/// Cancels the run once it has been polled a given number of times. The field is the number of remaining polls.
struct CancelAfterPolls(AtomicU64);

impl Observer for CancelAfterPolls {
    fn cancelled(&self) -> bool {
        self.0
            .try_update(Ordering::Relaxed, Ordering::Relaxed, |remaining_poll_count| {
                remaining_poll_count.checked_sub(1)
            })
            .is_err()
    }
}

#[test]
fn planning_stops_once_it_is_cancelled() {
    const SQUARE_COUNT: u64 = 60 * 60;
    let plan_with_poll_limit = |poll_limit: u64| {
        let run = create_planning_run().with_observer(Arc::new(CancelAfterPolls(poll_limit.into())));
        (
            plan_request("place queen k=4", &build_square_board(60), &run).err().map(|error| error.kind()),
            run.planning_seconds(),
        )
    };
    // Listing the conflicts polls once per square. The vertex orders are computed next.
    let [(listing_error, _), (ordering_error, partial_seconds), (uncancelled_error, total_seconds)] =
        [10, SQUARE_COUNT + 1, u64::MAX].map(plan_with_poll_limit);
    assert_eq!(
        [listing_error, ordering_error, uncancelled_error],
        [Some(ErrorKind::Interrupted), Some(ErrorKind::Interrupted), None]
    );
    assert!(partial_seconds < total_seconds / 3.0, "{partial_seconds} of {total_seconds}");
}

#[test]
fn long_range_piece_is_rejected_before_its_leaps_are_listed() {
    for request in ["walks diamond:500000 from=0,0 moves=2", "reach square:400000 from=0,0", "place disk:300000 k=2"] {
        let error = plan_request(request, &build_square_board(1_000_000), &create_planning_run().with_memory(20 << 20))
            .unwrap_err();
        assert!(error.to_string().starts_with("the move set of this piece needs about"), "{request}: {error}");
    }
}
