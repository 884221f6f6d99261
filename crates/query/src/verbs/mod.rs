//! Converts each verb's options into a library question.

mod formula;
mod listing;
mod partial_count;
mod path_options;
mod paths;
mod place;
mod placement_options;
mod reach;
mod show;
mod size_sequence;
mod strip_sequence;
mod walks;

use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};

use super::options::Options;
use super::question::Question;
pub use formula::FormulaQuestion;
pub use listing::{Listing, Stream};
pub use partial_count::PartialCount;
pub use show::{BoardGeometry, Targets, draw_board, draw_moves, list_hexagonal_col_ranges, list_move_sources};

/// Builds the question of `walks`, `reach`, `place` or `paths` from `options`.
pub fn build_question(verb: &str, options: Options) -> Result<Box<dyn Question>> {
    Ok(match verb {
        "walks" => Box::new(walks::WalksQuestion::new(options)?),
        "reach" => Box::new(reach::ReachQuestion::new(options)?),
        "place" => Box::new(place::PlaceQuestion::new(options)?),
        "paths" => Box::new(paths::PathsQuestion::new(options)?),
        _ => {
            let cause = format!("unknown verb {}; expected walks, reach, place or paths", quote_input(verb));
            return Err(Error::invalid(cause));
        }
    })
}
