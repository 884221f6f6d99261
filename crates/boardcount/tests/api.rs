//! Documented behaviour of the public API that the front ends do not exercise.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use boardcount::{Board, Error, ErrorKind, Observer, Piece, Plan, Result, Run, Square, place, reach, walks};

#[test]
fn error_converts_to_thread_safe_boxed_error() {
    let error = "knigth".parse::<Piece>().unwrap_err();
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.clone().into();
    assert_eq!(boxed.downcast_ref::<Error>(), Some(&error));
}

#[test]
fn sequence_stops_when_callback_breaks() -> Result<()> {
    let (knight, board, mut counts) = ("knight".parse()?, Board::plain(8, 8)?, Vec::new());
    reach(&knight, &board).from((0, 0)).sequence(0..=9, 1, &Run::new(), |move_count, count| {
        counts.push(count);
        if move_count < 1 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    assert_eq!(counts, [1, 3]);
    Ok(())
}

#[test]
fn walks_reject_multiple_starts_that_can_block_each_other() -> Result<()> {
    let (rook, position, starts) = ("rook".parse()?, "R1R1/4".parse()?, [(0, 0), (0, 2)].map(Square::from));
    let error = walks(&rook, &position).from_among(&starts).count(1, &Run::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn part_rejects_work_directory_of_another_question() -> Result<()> {
    let (king, board, run) = ("king".parse()?, Board::plain(3, 3)?, Run::new());
    let work_directory = tempfile::tempdir().unwrap();
    let part = place(&king, &board).work(work_directory.path()).part(1, 1);
    part.count(2, &run)?;
    for result in [part.total(&run), part.counts(&run), part.top(1, &run)] {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Invalid);
    }
    Ok(())
}

#[derive(Default)]
struct CancelAfterPlan(Mutex<Option<Plan>>);

impl Observer for CancelAfterPlan {
    fn planned(&self, plan: &Plan) {
        *self.0.lock().unwrap() = Some(plan.clone());
    }

    fn cancelled(&self) -> bool {
        self.0.lock().unwrap().is_some()
    }
}

#[test]
fn observer_receives_plan_and_can_cancel_count() -> Result<()> {
    let (observer, work_directory) = (Arc::new(CancelAfterPlan::default()), tempfile::tempdir().unwrap());
    let run = Run::new().with_memory(1 << 30).with_observer(observer.clone());
    let result = place(&"king".parse()?, &Board::plain(20, 20)?).work(work_directory.path()).total(&run);
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Interrupted);
    let plan = observer.0.lock().unwrap().take().unwrap();
    assert!(plan.seconds() > 0.0 && plan.bytes() > 0.0 && plan.parts().is_some(), "{plan}");
    Ok(())
}
