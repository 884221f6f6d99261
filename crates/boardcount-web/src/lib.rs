//! The playground's WebAssembly engine. It converts between the page's JSON and the types of `boardcount_query`.
//! `web/src/engine/protocol.ts` declares the same messages in TypeScript.

mod answers;
mod boards;
mod failure;
mod host;
mod observer;
mod question;

use serde::Deserialize;
use serde_json::{Value, json};

use failure::RequestResult;
use question::Question;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case")]
enum Request {
    Pieces,
    /// The diagram of a piece's moves.
    Piece {
        piece: String,
    },
    Board {
        question: Question,
    },
    /// The case with the 0-based index `case` in a contest's input.
    Contest {
        problem: String,
        text: String,
        case: usize,
    },
    Neighbours {
        question: Question,
        square: String,
    },
    /// Validates a question without answering it.
    Check {
        question: Question,
    },
    Answer {
        question: Question,
    },
    /// One placement or path, after skipping the first `skip`.
    Example {
        question: Question,
        skip: usize,
    },
}

fn handle_request(request: &[u8]) -> RequestResult<Value> {
    match serde_json::from_slice(request)? {
        Request::Pieces => Ok(boardcount::Piece::names().map(|(name, moves)| json!([name, moves])).collect()),
        Request::Piece { piece } => boards::build_piece_diagram(&piece),
        Request::Board { question } => boards::describe_board(&question.load_instance()?.board),
        Request::Contest { problem, text, case } => boards::describe_contest_case(&problem, text, case),
        Request::Neighbours { question, square } => boards::find_neighbours(&question.load_instance()?, &square),
        Request::Check { question } => question.validate_options(),
        Request::Answer { question } => answers::compute_answer(&question),
        Request::Example { question, skip } => answers::find_example(&question, skip),
    }
}

/// Answers the request of `len` bytes that the worker holds.
#[allow(unsafe_code)]
// SAFETY: no other symbol of the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn serve(len: usize) {
    // A panic and an allocation failure both trap. Only the panic has a message to report.
    std::panic::set_hook(Box::new(|panic| host::send_message(&json!({ "panic": panic.to_string() }))));
    host::send_message(&match handle_request(&host::receive_request(len)) {
        Ok(result) => json!({ "result": result }),
        Err(failure) => json!({ "failure": failure }),
    });
}
