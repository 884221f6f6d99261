//! Answers the counting questions. Counts are decimal strings, and a square is its row-major index.

use boardcount::{BigUint, Map};
use boardcount_query::{self as query, Answer, Listing};
use serde_json::{Value, json};

use crate::boards::to_indices;
use crate::failure::{Failure, RequestResult};
use crate::observer::run_observed;
use crate::question::Question;

/// The page stores an answer as text. This limit is about 20 million digits.
const MAX_ANSWER_BITS: u64 = 1 << 26;

fn check_answer_size<'a>(counts: impl Iterator<Item = &'a BigUint>) -> RequestResult<()> {
    if counts.map(BigUint::bits).sum::<u64>() > MAX_ANSWER_BITS {
        return Err(Failure::too_large("the answer has too many digits to display; use a modulus".into()));
    }
    Ok(())
}

/// Iterates in row-major order, with `None` for a blocked square.
fn iter_cells<T>(map: &Map<T>) -> impl Iterator<Item = Option<&T>> {
    map.rows().flatten().map(Option::as_ref)
}

pub(crate) fn compute_answer(question: &Question) -> RequestResult<Value> {
    let (loaded_instance, query_question) =
        (question.load_instance()?, query::build_question(&question.verb, question.to_options()?)?);
    Ok(match run_observed(|run| query_question.compute_answer(loaded_instance.as_instance(), run))? {
        Answer::Count { count } => {
            check_answer_size([&count].into_iter())?;
            json!({ "count": count.to_string() })
        }
        Answer::Entry { k, count, .. } => {
            json!({ "k": k.map(|k| k.to_string()), "count": count.map(|count| count.to_string()) })
        }
        Answer::Counts { counts, .. } => {
            check_answer_size(counts.iter().map(|(_, count)| count))?;
            let entries: Vec<_> = counts.iter().map(|(k, count)| [k.to_string(), count.to_string()]).collect();
            json!({ "counts": entries })
        }
        Answer::Moves(move_count) => json!({ "moves": move_count }),
        Answer::Path(path) => json!({ "path": path.map(|path| to_indices(&path, &loaded_instance.board)) }),
        Answer::CountMap { map, occupancy_data } => {
            check_answer_size(iter_cells(&map).flatten())?;
            let counts: Vec<_> = iter_cells(&map).map(|count| count.map(BigUint::to_string)).collect();
            json!({ "map": counts, "placements": occupancy_data.map(|data| data.placement_count.to_string()) })
        }
        Answer::DistanceMap(map) => {
            json!({ "distances": iter_cells(&map).map(|move_count| *move_count?).collect::<Vec<_>>() })
        }
        Answer::Sum { .. } | Answer::ProbabilityMap { .. } | Answer::SumMap { .. } => {
            return Err(Failure::invalid("the playground does not support the options fugacity and share".into()));
        }
    })
}

/// Returns one placement or path: a sample if the question has a seed, and otherwise the item at `item_index`, modulo
/// the length of the list.
pub(crate) fn find_example(question: &Question, item_index: usize) -> RequestResult<Value> {
    let constructor = if question.verb == "paths" { Listing::for_paths } else { Listing::for_placements };
    let (loaded_instance, listing) = (question.load_instance()?, constructor(question.to_options()?)?);
    let items: Vec<_> = run_observed(|run| {
        listing.open_stream(loaded_instance.as_instance(), run)?.take(item_index.saturating_add(1)).collect()
    })?;
    let squares = item_index.checked_rem(items.len()).map(|index| to_indices(&items[index], &loaded_instance.board));
    Ok(json!(squares))
}
