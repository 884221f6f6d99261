//! Enumerates or samples placements and paths, instead of counting them.

use boardcount_board::Square;
use boardcount_paths::PathList;
use boardcount_place::Placements;
use boardcount_render::Picture;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Computation, Error, Plan, Result, Run};

use super::path_options::PathOptions;
use super::placement_options::{PlacementOptions, ResolvedPlacementOptions, format_size};
use crate::answer::{CountKey, compute_placement_size};
use crate::instance::Instance;
use crate::options::Options;

/// An iterator over placements or paths, each as its squares.
pub type Stream = Box<dyn Iterator<Item = Result<Vec<Square>>> + Send>;

/// An enumeration of all placements or paths or, with a seed, an infinite stream of samples.
#[derive(Debug)]
pub struct Listing {
    kind: ListingKind,
    seed: Option<u64>,
}

#[derive(Debug)]
enum ListingKind {
    Placements(PlacementOptions),
    Paths(PathOptions),
}

impl Listing {
    /// Consumes `k` or `total`, the options that define a valid placement and, for samples, `seed` and `fugacity`.
    /// Rejects any other option.
    pub fn for_placements(mut options: Options) -> Result<Self> {
        let (placement_options, seed) = (PlacementOptions::new(&mut options)?, options.take_number("seed")?);
        if !placement_options.is_single_count() {
            return Err(Error::invalid(message!["give ", option("k"), " or ", option("total")]));
        }
        if placement_options.fugacity.is_some() && seed.is_none() {
            return Err(Error::invalid(message![
                option("fugacity"),
                " applies only to samples; a list contains each placement once"
            ]));
        }
        options.check_all_taken().map(|()| Self { kind: ListingKind::Placements(placement_options), seed })
    }

    /// Consumes the options that define a valid path and, for samples, `seed`. Rejects any other option.
    pub fn for_paths(mut options: Options) -> Result<Self> {
        let (path_options, seed) = (PathOptions::new(&mut options)?, options.take_number("seed")?);
        options.check_all_taken().map(|()| Self { kind: ListingKind::Paths(path_options), seed })
    }

    /// Returns the solver that [`Self::open_stream`] would use, and its cost.
    pub fn build_plan(&self, instance: Instance, run: &Run) -> Result<Plan> {
        match &self.kind {
            ListingKind::Placements(placement_options) => self
                .plan_placements(
                    placement_options,
                    &placement_options.resolve_squares(instance.into())?,
                    instance,
                    run,
                )?
                .into_plan(run),
            ListingKind::Paths(path_options) => self.plan_paths(path_options, instance, run)?.into_plan(run),
        }
    }

    /// Does the precomputation, and returns the iterator over the items.
    pub fn open_stream(&self, instance: Instance, run: &Run) -> Result<Stream> {
        Ok(match &self.kind {
            ListingKind::Placements(placement_options) => Box::new(
                self.plan_placements(
                    placement_options,
                    &placement_options.resolve_squares(instance.into())?,
                    instance,
                    run,
                )?
                .execute(run)?,
            ),
            ListingKind::Paths(path_options) => Box::new(self.plan_paths(path_options, instance, run)?.execute(run)?),
        })
    }

    /// Draws one path, or one placement with the piece that dominates each square.
    pub fn draw_picture<'a>(&self, instance: Instance<'a>, squares: &[Square], run: &Run) -> Result<Picture<'a>> {
        let resolved_options = match &self.kind {
            ListingKind::Placements(placement_options) => placement_options.resolve_squares(instance.into())?,
            ListingKind::Paths(path_options) => return path_options.draw_path(instance, squares),
        };
        let size_text =
            format_size(&compute_placement_size(squares, instance.board), CountKey::from_board(instance.board));
        let article = if resolved_options.format_noun().starts_with(['a', 'u']) { "an" } else { "a" };
        let picture =
            instance.create_picture(&format!("{article} {} of {size_text}", resolved_options.format_noun()))?;
        let dominators = resolved_options.to_library_question(instance).0.find_dominators(squares, run)?;
        Ok(resolved_options.draw_fixed_squares(picture.with_guards(&dominators).pieces(squares)))
    }

    fn plan_placements<'a>(
        &self,
        placement_options: &PlacementOptions,
        resolved_options: &'a ResolvedPlacementOptions,
        instance: Instance<'a>,
        run: &Run,
    ) -> Result<Computation<'a, Placements>> {
        let (question, load) =
            (resolved_options.to_library_question(instance).0, placement_options.resolve_load(instance)?);
        match self.seed {
            Some(seed) => question.plan_samples(&load, placement_options.fugacity.as_ref(), seed, run),
            None => question.plan_list(&load, run),
        }
    }

    fn plan_paths(
        &self,
        path_options: &PathOptions,
        instance: Instance,
        run: &Run,
    ) -> Result<Computation<'static, PathList>> {
        path_options.to_library_question(instance, &path_options.resolve_endpoints(instance.into())?).plan_listing(
            path_options.evaluate_length(instance)?,
            self.seed,
            run,
        )
    }
}
