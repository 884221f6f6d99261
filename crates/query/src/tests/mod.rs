//! Tests that planning matches execution and does no counting, and tests the contents of errors. The front ends test
//! the answers.

mod planning_cost;
mod strips;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use boardcount_board::Board;
use boardcount_piece::Piece;
use boardcount_reference as reference;
use boardcount_runtime::{Observer, Plan, Run};
use proptest::prelude::*;

use super::{
    BoardFamily, BoardOptions, BoardSource, Instance, InstanceFamily, Options, Polynomial, build_question,
    format_error, list_move_sources,
};

#[derive(Default)]
struct RecordingObserver {
    plans: Mutex<Vec<Plan>>,
    has_progressed: AtomicBool,
}

impl Observer for RecordingObserver {
    fn planned(&self, plan: &Plan) {
        self.plans.lock().unwrap().push(plan.clone());
    }

    fn progressed(&self, _fraction: f64) {
        self.has_progressed.store(true, Ordering::Relaxed);
    }
}

fn create_observed_run() -> (Arc<RecordingObserver>, Run) {
    let observer = Arc::new(RecordingObserver::default());
    (observer.clone(), Run::new().with_observer(observer))
}

fn build_instance<'a>(piece: &'a Piece, board: &'a Board) -> Instance<'a> {
    Instance::new("it", piece, board).with_n(1)
}

#[test]
fn plan_matches_execution_and_does_no_counting() {
    let (piece, board, directory) =
        ("knight".parse().unwrap(), Board::plain(7, 8).unwrap(), tempfile::tempdir().unwrap());
    let build_walk_options = || Options::new().with("from", "a1").with("moves", Polynomial::from_linear(1, 5));
    let checkpoint_directory = directory.path().join("work");
    let questions = [
        ("walks", build_walk_options()),
        ("walks", build_walk_options().with("map", true).with("mod", 7)),
        ("reach", build_walk_options()),
        ("reach", build_walk_options().with("map", true)),
        ("reach", build_walk_options().with("to", "b2")),
        ("reach", build_walk_options().with("to", "b2").with("path", true)),
        ("place", Options::new().with("verify", true)),
        ("place", Options::new().with("k", "max").with("map", true)),
        ("place", Options::new().with("total", true).with("work", checkpoint_directory.clone())),
    ];
    let assert_plan_reported = |plan: Plan, observer: &RecordingObserver| {
        let first_plan = observer.plans.lock().unwrap().drain(..).next().unwrap();
        assert_eq!(
            (plan.method(), plan.seconds(), plan.bytes()),
            (first_plan.method(), first_plan.seconds(), first_plan.bytes())
        );
    };
    let mut sequence_count = 0;
    for (verb, options) in questions {
        let (question, instance, (observer, run)) =
            (build_question(verb, options).unwrap(), build_instance(&piece, &board), create_observed_run());
        let plan = question.build_plan(instance, &run).unwrap();
        assert!(observer.plans.lock().unwrap().is_empty() && !observer.has_progressed.load(Ordering::Relaxed));
        assert!(!checkpoint_directory.exists());
        assert_eq!(plan.parts().is_some(), verb == "place" && !question.outputs_map_or_path());
        question.compute_answer(instance, &run).unwrap();
        assert_plan_reported(plan, &observer);
        let family = InstanceFamily { piece_name: "it", piece: &piece, boards: BoardFamily::Fixed(&board), m: None };
        if let Some(sequence) = question.build_sequence(&(1..=9), family) {
            let plan = sequence.build_plan(&run).unwrap().unwrap();
            sequence.visit_terms(&run, &mut |_| ControlFlow::Continue(())).unwrap();
            assert_plan_reported(plan, &observer);
            sequence_count += 1;
        }
    }
    assert!(sequence_count >= 2, "{sequence_count}");
}

#[test]
fn map_answer_is_drawn_without_recounting() {
    let (piece, board) = ("king".parse().unwrap(), Board::plain(4, 5).unwrap());
    let draw_svg = |options: Options| {
        let (question, (observer, run)) =
            (build_question("place", options.with("k", "max")).unwrap(), create_observed_run());
        let answer = question.compute_answer(build_instance(&piece, &board), &run).unwrap();
        let svg = question.draw_picture(build_instance(&piece, &board), &answer, &run).unwrap().to_svg();
        (svg, observer.plans.lock().unwrap().len())
    };
    let (svg, plan_count) = draw_svg(Options::new());
    assert!(svg.contains("it: all placements of 6 pieces, the most") && plan_count == 2);
    assert_eq!(draw_svg(Options::new().with("map", true)), (svg.clone(), 1));
    assert_eq!(draw_svg(Options::new().with("map", true).with("mod", 2)), (svg, 1));
}

#[test]
fn unknown_invalid_and_missing_options_are_rejected() {
    let get_error = |verb, options| build_question(verb, options).err().unwrap().to_string();
    assert!(get_error("place", Options::new().with("stay", true)).contains("no option 'stay'"));
    assert_eq!(
        get_error("place", Options::new().with("k", "most")),
        "-k takes a number, 'max' or 'min', or an offset from those, such as 'max-1' or 'min+2'"
    );
    assert_eq!(get_error("walks", Options::new()), "--moves must be given");
}

#[test]
fn advice_depends_on_the_board_kind_and_the_option_formatter() {
    let edges = (0..600).flat_map(|a| [1, 77, 250].map(|offset| format!("{a} {}\n", (7 * a + offset) % 600)));
    let edges: String = edges.collect();
    let points: String = (0..3600).map(|point| format!("{},{}\n", point / 60, point % 60)).collect();
    let points = format!("x,y\n{points}");
    let boards = [
        ("king", BoardSource::Size(90, 90), "a narrower board"),
        ("graph", BoardSource::File(edges.as_bytes()), "a smaller graph"),
        ("disk:1.5", BoardSource::File(points.as_bytes()), "fewer points"),
    ];
    for (piece, source, suggestion) in boards {
        let piece = piece.parse().unwrap();
        let board = BoardOptions::new(Options::new()).unwrap().build_board(source, "", &piece).unwrap();
        let question = build_question("place", Options::new().with("total", true)).unwrap();
        let error = question.build_plan(build_instance(&piece, &board), &Run::new().with_memory(50 << 20)).unwrap_err();
        assert!(
            error.to_string().ends_with(&format!("; -k 3 would be answered, and {suggestion} would need less")),
            "{error}"
        );
        let uppercase_message = format_error(&error, |reference| reference.name.to_uppercase());
        assert!(uppercase_message.contains("; K would be") && !uppercase_message.contains("--"), "{uppercase_message}");
    }
}

#[test]
fn user_text_is_never_formatted_as_an_option() {
    let error = "--stay".parse::<Piece>().unwrap_err();
    assert_eq!(format_error(&error, |_| "an option".into()), error.to_string());
}

proptest! {
    #![proptest_config(boardcount_testkit::build_proptest_config(300))]

    #[test]
    fn move_sources_match_the_reference_graph(
        case in prop_oneof![
            reference::arbitrary_case(reference::arbitrary_piece(), (1..7i64, 1..7i64)),
            reference::arbitrary_graph_case(1..8),
        ],
    ) {
        let (piece, board) = (case.parse_piece(), case.build_board());
        let graph = case.build_reference_graph(&piece.moves);
        for end_index in case.list_open_squares() {
            let repeat_per_arc = |source_index: usize| {
                graph[source_index]
                    .iter()
                    .filter(move |&&target_index| target_index == end_index)
                    .map(move |_| source_index)
            };
            let expected: Vec<usize> = (0..graph.len()).flat_map(repeat_per_arc).collect();
            let sources = list_move_sources(&piece, &board, case.get_square(end_index)).unwrap();
            prop_assert_eq!(sources, case.get_squares(&expected));
        }
    }
}
