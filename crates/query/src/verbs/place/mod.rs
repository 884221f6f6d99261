//! The `place` question: counts and occupancy maps of placements.

mod sequences;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use boardcount_board::Map;
use boardcount_math::fraction::divide_to_f64;
use boardcount_math::{Fraction, Weight};
use boardcount_place::{Load, Objective, Occupancy, Pieces, WeightSelector};
use boardcount_render::Picture;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Computation, Error, Plan, Result, Run};
use num_bigint::BigUint;

use super::placement_options::{PlacementOptions, ResolvedPlacementOptions, format_size};
use super::size_sequence::SizeSequence;
use super::strip_sequence;
use crate::answer::{Answer, CountKey, OccupancyData};
use crate::family::InstanceFamily;
use crate::instance::Instance;
use crate::options::{Options, check_exclusive};
use crate::planned_recurrence::PlannedRecurrence;
use crate::question::{ComputationCallback, Question, Sequence, SplittableQuestion};
use crate::term_index::Variable;

pub(super) struct PlaceQuestion {
    placement_options: PlacementOptions,
    top_entry_count: Option<u64>,
    bottom_entry_count: Option<u64>,
    /// Whether the answer is only the size that `k` selects, without its count.
    is_size_only: bool,
    is_map: bool,
    is_probability_map: bool,
    modulus: Option<u64>,
    should_verify: bool,
    checkpoint_directory: Option<PathBuf>,
}

impl PlaceQuestion {
    pub(super) fn new(mut options: Options) -> Result<Self> {
        let question = Self {
            placement_options: PlacementOptions::new(&mut options)?,
            top_entry_count: options.take_number("top")?,
            bottom_entry_count: options.take_number("bottom")?,
            is_size_only: options.take_switch("size")?,
            is_map: options.take_switch("map")?,
            is_probability_map: options.take_switch("share")?,
            modulus: options.take_number("mod")?,
            should_verify: options.take_switch("verify")?,
            checkpoint_directory: options.take_path("work")?,
        };
        question.validate_options()?;
        options.check_all_taken().map(|()| question)
    }

    fn validate_options(&self) -> Result<()> {
        let [k, total, top, bottom, map] = ["k", "total", "top", "bottom", "map"].map(option);
        let size_option_presence = [
            self.placement_options.is_single_count(),
            self.top_entry_count.is_some(),
            self.bottom_entry_count.is_some(),
        ];
        let violations = [
            (
                size_option_presence.iter().filter(|&&is_given| is_given).count() > 1,
                message!["give only one of ", k, ", ", total, ", ", top, " and ", bottom],
            ),
            (
                self.is_map && !self.placement_options.is_single_count(),
                message![map, " needs ", k, ", ", k.with_keyword("max"), " or ", total],
            ),
            (self.is_probability_map && !self.is_map, message![option("share"), " needs ", map]),
            (
                self.is_size_only && !self.placement_options.is_relative_to_extremum(),
                message![option("size"), " needs ", k.with_keyword("max"), " or ", k.with_keyword("min")],
            ),
        ];
        if let Some((_, cause)) = violations.into_iter().find(|&(is_violated, _)| is_violated) {
            return Err(Error::invalid(cause));
        }
        check_exclusive("size", "map", self.is_size_only && self.is_map)?;
        check_exclusive("share", "mod", self.is_probability_map && self.modulus.is_some())?;
        check_exclusive("work", "map", self.checkpoint_directory.is_some() && self.is_map)
    }

    /// Returns the library's question, with the options that control how it is counted.
    fn to_library_question<'a>(
        &'a self,
        resolved_options: &'a ResolvedPlacementOptions,
        instance: Instance<'a>,
    ) -> boardcount_place::Place<'a> {
        let question = resolved_options
            .to_library_question(instance)
            .modulo(self.modulus)
            .verify(self.should_verify)
            .work(self.checkpoint_directory.as_deref());
        if self.is_size_only { boardcount_place::Place(question.0.to_size_only()) } else { question }
    }

    /// Returns the sizes to count. With a fugacity this is every size, which is what a checkpoint stores.
    fn resolve_objective(&self, question: boardcount_place::Place, instance: Instance) -> Result<Objective> {
        match (self.top_entry_count, self.bottom_entry_count) {
            (Some(entry_count), _) => Objective::try_top(entry_count),
            (_, Some(entry_count)) => Objective::try_bottom(entry_count),
            _ if self.placement_options.fugacity.is_some() || !self.placement_options.is_single_count() => {
                Ok(Objective::All)
            }
            _ => Ok(question.0.resolve_selector(&self.placement_options.resolve_load(instance)?).to_objective()),
        }
    }

    /// Returns the size or weight of the placements that a map or a picture shows.
    fn resolve_displayed_load(&self, instance: Instance) -> Result<Load> {
        match (self.top_entry_count, self.bottom_entry_count) {
            (Some(_), _) => Ok(Pieces::Max.into()),
            (_, Some(_)) => Ok(Pieces::Min.into()),
            _ => self.placement_options.resolve_load(instance),
        }
    }

    /// Whether every term of the partition function is positive, which holds unless the fugacity is zero or negative.
    fn has_positive_terms(&self) -> bool {
        self.placement_options.fugacity.as_ref().is_none_or(|fugacity| fugacity.ln().is_some())
    }

    /// Whether the answer is a map of per-square sums that may be negative.
    fn has_signed_map(&self) -> bool {
        self.is_map && !self.is_probability_map && !self.has_positive_terms()
    }

    fn plan_occupancy<'a>(
        &self,
        question: boardcount_place::Place<'a>,
        instance: Instance,
        run: &Run,
    ) -> Result<Computation<'a, Occupancy>> {
        let fugacity = self.placement_options.fugacity.as_ref();
        fugacity.map(|fugacity| question.fugacity(fugacity).check_modulus()).transpose()?;
        question.0.plan_occupancy(&self.resolve_displayed_load(instance)?, fugacity, run)
    }

    fn build_map_answer(&self, occupancy: Occupancy) -> Result<Answer> {
        let build_occupancy_data = |exact_map| OccupancyData {
            exact_map,
            k: occupancy.k.clone(),
            placement_count: occupancy.placement_count.clone(),
        };
        if self.is_probability_map {
            return Ok(Answer::ProbabilityMap {
                map: occupancy.compute_fractions()?,
                occupancy_data: build_occupancy_data(Some(occupancy.map.clone())),
            });
        }
        if self.placement_options.fugacity.is_some() {
            let reduce_sum = |sum: &Fraction| {
                self.modulus.map_or(sum.clone(), |modulus| Fraction::new(sum.numerator() % modulus, 1u8.into()))
            };
            return Ok(Answer::SumMap {
                map: occupancy.compute_sums().map_values(reduce_sum),
                occupancy_data: Some(build_occupancy_data(Some(occupancy.map.clone()))),
            });
        }
        let (occupancy_data, mut map) =
            (build_occupancy_data(self.modulus.map(|_| occupancy.map.clone())), occupancy.map);
        self.modulus.into_iter().for_each(|modulus| map.reduce_modulo(modulus));
        Ok(Answer::CountMap { map, occupancy_data: Some(occupancy_data) })
    }

    fn draw_occupancy<'a>(
        &self,
        resolved_options: &ResolvedPlacementOptions,
        instance: Instance<'a>,
        map: &Map<BigUint>,
        occupancy_data: &OccupancyData,
    ) -> Result<Picture<'a>> {
        let size_text = match (&occupancy_data.k, &self.placement_options.fugacity) {
            (Some(k), _) => format_size(k, CountKey::from_board(instance.board)),
            (None, Some(fugacity)) => format!("any size, at the fugacity {fugacity}"),
            (None, None) => "any size".into(),
        };
        let extremum_suffix = match self.resolve_displayed_load(instance)?.0 {
            WeightSelector::BelowMax(0) => ", the most",
            WeightSelector::AboveMin(0) => ", the least",
            _ => "",
        };
        let is_entry_missing =
            occupancy_data.k.is_none() && self.resolve_displayed_load(instance)?.0 != WeightSelector::Any;
        let title = if is_entry_missing {
            format!("no such {}", resolved_options.format_noun())
        } else {
            format!("all {}s of {size_text}{extremum_suffix}", resolved_options.format_noun())
        };
        Ok(resolved_options
            .draw_fixed_squares(instance.create_picture(&title)?.occupancy(map, &occupancy_data.placement_count)))
    }
}

impl Question for PlaceQuestion {
    fn build_plan(&self, instance: Instance, run: &Run) -> Result<Plan> {
        let resolved_options = self.placement_options.resolve_squares(instance.into())?;
        let question = self.to_library_question(&resolved_options, instance);
        match &self.placement_options.fugacity {
            Some(fugacity) if self.has_signed_map() => {
                question.fugacity(fugacity).plan_sum_per_square(run)?.into_plan(run)
            }
            _ if self.is_map => self.plan_occupancy(question, instance, run)?.into_plan(run),
            Some(fugacity) => question.fugacity(fugacity).plan_sum(run)?.into_plan(run),
            None => question.0.describe_plan(self.resolve_objective(question, instance)?, run),
        }
    }

    fn compute_answer(&self, instance: Instance, run: &Run) -> Result<Answer> {
        let (resolved_options, key) =
            (self.placement_options.resolve_squares(instance.into())?, CountKey::from_board(instance.board));
        let question = self.to_library_question(&resolved_options, instance);
        if let Some(fugacity) = self.placement_options.fugacity.as_ref().filter(|_| self.has_signed_map()) {
            return Ok(Answer::SumMap {
                map: question.fugacity(fugacity).plan_sum_per_square(run)?.execute(run)?,
                occupancy_data: None,
            });
        }
        if self.is_map {
            return self.build_map_answer(self.plan_occupancy(question, instance, run)?.execute(run)?);
        }
        if let Some(fugacity) = &self.placement_options.fugacity {
            let sum = question.fugacity(fugacity).total(run)?;
            return Ok(Answer::Sum { log: sum.ln().filter(|_| self.modulus.is_none()), sum });
        }
        if self.placement_options.sums_all_sizes {
            return Ok(Answer::Count { count: question.total(run)? });
        }
        if self.placement_options.is_single_count() {
            let (k, count) = question.0.compute_entry(&self.placement_options.resolve_load(instance)?, run)?.unzip();
            return Ok(Answer::Entry { key, k, count: (!self.is_size_only).then(|| count.unwrap_or_default()) });
        }
        let counts = question.0.compute_entries(self.resolve_objective(question, instance)?, run)?;
        let has_hardness = self.top_entry_count > Some(1)
            && key == CountKey::Pieces
            && self.placement_options.counts_independent_sets();
        Ok(Answer::Counts {
            key,
            hardness: has_hardness.then(|| compute_hardness(&counts).filter(|_| self.modulus.is_none())),
            counts,
        })
    }

    fn draw_picture<'a>(&self, instance: Instance<'a>, answer: &Answer, run: &Run) -> Result<Picture<'a>> {
        let resolved_options = self.placement_options.resolve_squares(instance.into())?;
        match answer {
            Answer::CountMap { map, occupancy_data: Some(occupancy_data) } => self.draw_occupancy(
                &resolved_options,
                instance,
                occupancy_data.exact_map.as_ref().unwrap_or(map),
                occupancy_data,
            ),
            Answer::ProbabilityMap { occupancy_data, .. }
            | Answer::SumMap { occupancy_data: Some(occupancy_data), .. }
                if let Some(map) = &occupancy_data.exact_map =>
            {
                self.draw_occupancy(&resolved_options, instance, map, occupancy_data)
            }
            _ => {
                let Occupancy { map, k, placement_count, .. } =
                    self.plan_occupancy(resolved_options.to_library_question(instance), instance, run)?.execute(run)?;
                self.draw_occupancy(
                    &resolved_options,
                    instance,
                    &map,
                    &OccupancyData { exact_map: None, k, placement_count },
                )
            }
        }
    }

    fn check_picture(&self) -> Result<()> {
        check_exclusive("inequivalent", "picture", self.placement_options.is_up_to_symmetry)?;
        if !self.has_positive_terms() {
            return Err(Error::invalid(message!["a picture needs a positive ", option("fugacity")]));
        }
        Ok(())
    }

    fn uses_variable(&self, variable: Variable) -> bool {
        self.placement_options.size_uses_variable(variable) || self.placement_options.squares_use_variable(variable)
    }

    fn outputs_map_or_path(&self) -> bool {
        self.is_map
    }

    fn build_sequence<'a>(
        &'a self,
        n: &RangeInclusive<u64>,
        family: InstanceFamily<'a>,
    ) -> Option<Box<dyn Sequence + 'a>> {
        let Some(instance) = family.get_fixed_board_instance(*n.start()) else {
            return strip_sequence::build_sequence(self, n, family);
        };
        let shares_size_counts = !self.is_map
            && !self.placement_options.squares_use_variable(Variable::N)
            && CountKey::from_board(instance.board) == CountKey::Pieces;
        let size = self.placement_options.get_piece_count().filter(|_| shares_size_counts)?;
        Some(Box::new(SizeSequence {
            question: self,
            instance,
            key: CountKey::Pieces,
            size_polynomial: size,
            n_range: n.clone(),
        }))
    }

    fn plan_recurrence<'a>(&'a self, family: InstanceFamily<'a>, run: &Run) -> Result<PlannedRecurrence<'a>> {
        strip_sequence::plan_recurrence(self, family, run)
    }
}

/// Returns the hardness parameter of the maximum independent set problem, `count(max - 1) / (max * count(max))`.
fn compute_hardness(counts: &[(Weight, BigUint)]) -> Option<f64> {
    let [(_, count_below_max), (max_size, count_at_max)] = counts.last_chunk()?;
    let denominator = Some(count_at_max * max_size.0.to_u64()?).filter(|denominator| denominator.bits() > 0)?;
    Some(divide_to_f64(count_below_max, &denominator)).filter(|ratio| ratio.is_finite())
}

impl SplittableQuestion for PlaceQuestion {
    fn with_part_computation(
        &self,
        part_number: u64,
        part_count: u64,
        instance: Instance,
        run: &Run,
        callback: ComputationCallback,
    ) -> Result<Plan> {
        let resolved_options = self.placement_options.resolve_squares(instance.into())?;
        let question = self.to_library_question(&resolved_options, instance);
        self.placement_options.fugacity.iter().try_for_each(|fugacity| question.fugacity(fugacity).check_modulus())?;
        callback(question.part(part_number, part_count).plan_passes(self.resolve_objective(question, instance)?, run)?)
    }
}
