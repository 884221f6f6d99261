//! Runs a schedule with a `SweepStrategy` (meet in the middle): some blocks forwards from the start, the others
//! backwards from the end, and then the join.

use boardcount_math::{CrtBasis, Modulus};
use boardcount_runtime::{Error, ProgressTracker, Result};

use super::compile::Schedule;
use super::cost_model::{CountRepresentation, DirectedBlock, PRIME_BITS, ResultEstimate, SweepStrategy};
use super::execute::{
    Arithmetic, Direction, EvaluatedResidues, JoinOperands, Layer, Limbs, Residues, ShoupFactor, Sweeper, Terms,
    Tracking, can_be_factors, join_layers,
};

impl SweepStrategy {
    /// Counts the paths. Under a modulus, a count is any representative of its residue class, and is zero only if the
    /// true count is.
    ///
    /// `compute_bound_bits` is called only for `CountRepresentation::Crt`. It must return a proven bound on the bit
    /// length of every count.
    pub fn count_paths(
        self,
        schedule: &Schedule,
        estimate: ResultEstimate,
        compute_bound_bits: &dyn Fn() -> Result<f64>,
        progress: ProgressTracker,
    ) -> Result<Terms> {
        match self.representation {
            CountRepresentation::Limbs => self.run_pass(Limbs(schedule.limb_bits), schedule, estimate, progress),
            CountRepresentation::Modulo(modulus) => self.count_modulo(modulus, schedule, estimate, progress),
            CountRepresentation::Crt => self.count_by_crt(compute_bound_bits()?, schedule, estimate, progress),
            CountRepresentation::AtPoint(x, modulus) => {
                let highest_power = schedule.blocks.iter().map(|block| block.highest_power()).max().unwrap_or(0);
                let powers = &ShoupFactor::compute_powers(x, highest_power, modulus);
                self.run_pass(EvaluatedResidues { modulus: modulus.get() as u32, powers }, schedule, estimate, progress)
            }
        }
    }

    fn count_modulo(
        self,
        modulus: Modulus,
        schedule: &Schedule,
        estimate: ResultEstimate,
        progress: ProgressTracker,
    ) -> Result<Terms> {
        if modulus.fits_in_31_bits() {
            self.run_pass(Residues(modulus.get() as u32), schedule, estimate, progress)
        } else {
            self.run_pass(Residues(modulus.get()), schedule, estimate, progress)
        }
    }

    fn count_by_crt(
        self,
        bound_bits: f64,
        schedule: &Schedule,
        estimate: ResultEstimate,
        progress: ProgressTracker,
    ) -> Result<Terms> {
        let basis = CrtBasis::new(bound_bits, PRIME_BITS, progress.run)?;
        let pass_progress = progress.with_fraction(1.0, basis.moduli().len() as f64);
        let (mut power_range, mut residues_by_prime) = (0..0, Vec::<Vec<u32>>::new());
        for &prime in basis.moduli() {
            let terms = self.count_modulo(prime, schedule, estimate, pass_progress)?;
            if !residues_by_prime.is_empty() && terms.power_range() != power_range {
                let ranges = format!("{power_range:?} and {:?}", terms.power_range());
                return Err(Error::check_failed(format!("passes modulo two primes found the size ranges {ranges}")));
            }
            power_range = terms.power_range();
            residues_by_prime.push(terms.counts.iter().map(|count| prime.reduce(count) as u32).collect());
        }
        let counts = (0..power_range.len()).map(|term_index| {
            progress.run.check_cancelled()?;
            basis.reconstruct(residues_by_prime.iter().map(|residues| residues[term_index].into()))
        });
        Ok(Terms { first_power: power_range.start, counts: counts.collect::<Result<_>>()? })
    }

    fn run_pass<A: Arithmetic>(
        self,
        arithmetic: A,
        schedule: &Schedule,
        estimate: ResultEstimate,
        progress: ProgressTracker,
    ) -> Result<Terms> {
        let stages = self.estimate_stages(schedule, estimate);
        if self.is_pruned {
            return self.run_pruned_pass(arithmetic, schedule, &stages, progress);
        }
        let total_seconds = stages.block_seconds.iter().sum::<f64>() + stages.join_seconds;
        let sweeper = Sweeper::new(schedule, arithmetic, self.tracking);
        // `saved_layer` holds the end layer until the forward half is complete, and then the result of that half, which
        // with a mirror is the factors.
        let [mut current_layer, mut next_layer, mut saved_layer] =
            [sweeper.create_initial_layer(self.first_block_index())?, Layer::new(), sweeper.create_end_layer()?];
        let mut image_layer = None;
        for (DirectedBlock { block_index, is_forward }, &seconds) in
            self.iter_blocks(schedule).zip(&stages.block_seconds)
        {
            if !is_forward && block_index + 1 == schedule.len() {
                std::mem::swap(&mut current_layer, &mut saved_layer);
                if self.mirror.is_some() && !can_be_factors(&saved_layer) {
                    // The row is so wide that its factors overflow. Restarting is cheap, since only that row was swept.
                    drop((current_layer, next_layer, saved_layer));
                    return Self { mirror: None, ..self }.run_pass(arithmetic, schedule, estimate, progress);
                }
            }
            let direction = if is_forward { Direction::Forward } else { Direction::Backward };
            let resident_bytes = current_layer.allocated_bytes()
                + saved_layer.allocated_bytes()
                + image_layer.as_ref().map_or(0.0, Layer::allocated_bytes);
            for is_first_attempt in [true, false] {
                current_layer.set_speculative(is_first_attempt && matches!(self.tracking, Tracking::Highest(_)));
                let layer_bytes =
                    sweeper.compute_target_bytes(block_index, direction, &current_layer, &next_layer) + resident_bytes;
                progress.run.check_memory(
                    schedule.table_bytes + Schedule::estimate_working_bytes(layer_bytes, progress.run),
                    "this question",
                )?;
                let progress = if is_first_attempt {
                    progress.with_fraction(seconds, total_seconds)
                } else {
                    progress.without_reporting()
                };
                if sweeper.apply_block(block_index, direction, &current_layer, &mut next_layer, progress)? {
                    break;
                }
            }
            current_layer.set_speculative(false);
            std::mem::swap(&mut current_layer, &mut next_layer);
            if self.mirror.is_some_and(|mirror| !is_forward && block_index + 1 == mirror.image_block_index) {
                // `next_layer` is the layer that was just read.
                image_layer = Some(std::mem::replace(&mut next_layer, Layer::new()));
            }
        }
        drop(next_layer);
        let operands = match self.mirror {
            None => JoinOperands { forward: &saved_layer, backward: &current_layer, factors: None },
            Some(_) => JoinOperands {
                forward: image_layer.as_ref().unwrap_or(&current_layer),
                backward: &current_layer,
                factors: Some(&saved_layer),
            },
        };
        join_layers(&sweeper, operands, 0, progress.with_fraction(stages.join_seconds, total_seconds))
    }
}
