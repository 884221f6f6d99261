//! Parses arbitrary bytes as the input of each contest problem.
#![no_main]

use std::io::Cursor;
use std::sync::Arc;

use boardcount_judge::{Contest, Problem};
use boardcount::{ErrorKind, Observer, Run};

/// Cancels every count, since only parsing is under test.
struct AlwaysCancel;

impl Observer for AlwaysCancel {
    fn cancelled(&self) -> bool {
        true
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let run = Run::new().with_threads(1).with_memory(1).with_observer(Arc::new(AlwaysCancel));
    for problem in [Problem::FairyChess, Problem::Fugitive, Problem::Kings] {
        let errors = match Contest::new(problem, Box::new(Cursor::new(bytes.to_vec()))) {
            Ok(contest) => contest.filter_map(|case| case.compute_answer(&run).err()).collect(),
            Err(error) => vec![error],
        };
        for error in errors {
            let is_expected = matches!(error.kind(), ErrorKind::Invalid | ErrorKind::TooLarge | ErrorKind::Interrupted);
            assert!(is_expected && !error.to_string().is_empty());
        }
    }
});
