//! The traits that let `place` compute many terms of a sequence in one run: over the piece count k, or over the length
//! of a strip.

use boardcount_math::WideInt;
use boardcount_place::{Objective, WeightSelector};
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result, Run};
use boardcount_strip::{RecurrenceOptions, StripProblem};
use num_bigint::BigUint;

use super::PlaceQuestion;
use crate::answer::{Answer, CountKey};
use crate::family::StripFamily;
use crate::instance::Instance;
use crate::term_index::Variable;
use crate::verbs::size_sequence::{CountsBySize, CountsCallback, SizeRange};
use crate::verbs::strip_sequence::StripQuestion;

impl CountsBySize for PlaceQuestion {
    fn with_counts_computation(
        &self,
        instance: Instance,
        sizes: SizeRange,
        run: &Run,
        callback: CountsCallback,
    ) -> Result<()> {
        let objective = match sizes {
            SizeRange::Exactly(k) => Objective::Exactly(WideInt::from_size(k)),
            SizeRange::UpTo(k) if u128::from(k) < instance.board.as_grid().open_count() => {
                Objective::AtMost(WideInt::from_size(k))
            }
            SizeRange::UpTo(_) | SizeRange::All => Objective::All,
        };
        callback(
            self.to_library_question(&self.placement_options.resolve_squares(instance.into())?, instance)
                .0
                .plan_entries(objective, run)?,
        )
    }
}

impl StripQuestion for PlaceQuestion {
    fn build_strip_problem(&self, strip_family: &StripFamily, is_verification: bool) -> Result<StripProblem> {
        let is_single_count =
            self.placement_options.is_single_count() && !self.is_map && self.placement_options.fugacity.is_none();
        if !is_single_count || self.placement_options.size_uses_variable(Variable::N) {
            let [k, total, map, fugacity] = ["k", "total", "map", "fugacity"].map(option);
            let cause = message!["a recurrence needs ", total, " or the same ", k, " for every n"];
            return Err(Error::invalid(message![cause, ", and cannot be used with ", map, " or ", fugacity]));
        }
        let (resolved_options, instance) =
            (self.placement_options.resolve_squares(strip_family.build_resolver())?, strip_family.as_instance());
        resolved_options.to_library_question(instance).0.build_strip_problem(
            &self.placement_options.resolve_load(instance)?,
            strip_family.strip.clone(),
            is_verification,
        )
    }

    fn get_recurrence_options(&self) -> RecurrenceOptions<'_> {
        RecurrenceOptions {
            modulus: self.modulus,
            checkpoint_directory: self.checkpoint_directory.as_deref(),
            verify: self.should_verify,
        }
    }

    fn build_count_answer(&self, instance: Instance, count: BigUint) -> Result<Answer> {
        Ok(match self.placement_options.resolve_load(instance)?.0 {
            WeightSelector::Exactly(k) => Answer::Entry { key: CountKey::Pieces, k: Some(k), count: Some(count) },
            _ => Answer::Count { count },
        })
    }
}
