//! The native module of the Python package. It converts between Python values and the types of `boardcount_query`, and
//! is independent of any verb's options.
//!
//! A question runs on a worker thread and can be interrupted. Reading and drawing a board also release the GIL, but
//! cannot be interrupted.

mod answers;
mod call;
mod command;
mod failure;
mod graph;
mod options;
mod pictures;
mod placements;
mod question;
mod recurrences;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::answers::{answer, formula, plan, terms};
    #[pymodule_export]
    use crate::command::run_command;
    #[pymodule_export]
    use crate::failure::TooLargeError;
    #[pymodule_export]
    use crate::graph::{edge_columns, is_edge_weight_name, parse_edge_fields};
    #[pymodule_export]
    use crate::pictures::{describe, draw_board, draw_map};
    #[pymodule_export]
    use crate::placements::{Placements, masks, sample};
    #[pymodule_export]
    use crate::question::names;
    #[pymodule_export]
    use crate::recurrences::{plan_recurrence, recurrence, term};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MOST_FILE_BYTES: u64 = boardcount::BoardReader::MOST_BYTES;
}
