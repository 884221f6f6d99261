//! Straight-line programs of additions, on numbered *slots* that each hold a value.
//!
//! A power of x is propagated as a pending *shift*, so only merging two states costs an addition. A program is a linear
//! map, and its transpose runs the same steps backwards (the transposition principle).

/// The value in `slot`, times `x^shift`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShiftedSlot {
    pub(crate) slot: u32,
    pub(crate) shift: u32,
}

/// One instruction: slot `sum` receives slot `unshifted` plus `shifted`. It differs from both operand slots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Addition {
    pub(crate) sum: u32,
    pub(crate) unshifted: u32,
    pub(crate) shifted: ShiftedSlot,
}

/// A straight-line program. Input `i` starts in slot `i`.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) slot_count: usize,
    /// A slot that must be zeroed first. In a backward program, it is the output for each dead state.
    pub(crate) zero_slot: Option<usize>,
    pub(crate) additions: Vec<Addition>,
    pub(crate) outputs: Vec<ShiftedSlot>,
}

/// A program under construction, in static single assignment form: each sum has a new slot.
pub(super) struct ProgramBuilder {
    input_count: usize,
    additions: Vec<Addition>,
    /// `None` is zero.
    pub(super) outputs: Vec<Option<ShiftedSlot>>,
}

/// Bounds on how much a program can increase a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct GrowthBound {
    /// The maximum number of inputs, with multiplicity, that sum to one output.
    pub(super) summand_count: u64,
    /// The highest power of x on any path from an input to an output.
    pub(super) highest_power: u32,
}

impl ShiftedSlot {
    pub(super) fn from_input(slot: u32) -> Self {
        Self { slot, shift: 0 }
    }

    pub(super) fn shift_by(self, power: u32) -> Self {
        Self { shift: self.shift + power, ..self }
    }
}

impl ProgramBuilder {
    pub(super) fn new(input_count: usize) -> Self {
        Self { input_count, additions: Vec::new(), outputs: Vec::new() }
    }

    pub(super) fn addition_count(&self) -> usize {
        self.additions.len()
    }

    fn slot_count(&self) -> usize {
        self.input_count + self.additions.len()
    }

    pub(super) fn emit_addition(&mut self, a: ShiftedSlot, b: ShiftedSlot) -> ShiftedSlot {
        let (less_shifted, more_shifted) = if a.shift <= b.shift { (a, b) } else { (b, a) };
        let sum = self.slot_count() as u32;
        let shifted = ShiftedSlot { slot: more_shifted.slot, shift: more_shifted.shift - less_shifted.shift };
        self.additions.push(Addition { sum, unshifted: less_shifted.slot, shifted });
        ShiftedSlot { slot: sum, shift: less_shifted.shift }
    }

    /// `sum += value`, where `None` is zero.
    pub(super) fn accumulate_into(&mut self, sum: &mut Option<ShiftedSlot>, value: ShiftedSlot) {
        *sum = Some(sum.map_or(value, |previous| self.emit_addition(previous, value)));
    }

    /// Returns the transposed program: each value becomes the sum of its uses. An unused value belongs to a dead state.
    pub(super) fn to_transposed(&self) -> Self {
        let mut transposed = Self::new(self.outputs.len());
        let mut sums: Vec<Option<ShiftedSlot>> = vec![None; self.slot_count()];
        for (input, output) in (0..).zip(&self.outputs) {
            if let Some(ShiftedSlot { slot, shift }) = *output {
                transposed.accumulate_into(&mut sums[slot as usize], ShiftedSlot { slot: input, shift });
            }
        }
        for &Addition { sum, unshifted, shifted } in self.additions.iter().rev() {
            if let Some(value) = sums[sum as usize] {
                transposed.accumulate_into(&mut sums[unshifted as usize], value);
                transposed.accumulate_into(&mut sums[shifted.slot as usize], value.shift_by(shifted.shift));
            }
        }
        transposed.outputs = sums[..self.input_count].to_vec();
        transposed
    }

    pub(super) fn compute_growth_bound(&self) -> GrowthBound {
        let input_bound = GrowthBound { summand_count: 1, highest_power: 0 };
        let mut bounds = vec![input_bound; self.slot_count()];
        for &Addition { sum, unshifted, shifted } in &self.additions {
            let (a, b) = (bounds[unshifted as usize], bounds[shifted.slot as usize]);
            bounds[sum as usize] = GrowthBound {
                summand_count: a.summand_count.saturating_add(b.summand_count),
                highest_power: a.highest_power.max(b.highest_power + shifted.shift),
            };
        }
        self.outputs.iter().flatten().fold(input_bound, |max_bound, output| {
            let GrowthBound { summand_count, highest_power } = bounds[output.slot as usize];
            GrowthBound {
                summand_count: max_bound.summand_count.max(summand_count),
                highest_power: max_bound.highest_power.max(highest_power + output.shift),
            }
        })
    }

    /// Allocates slots like registers: each sum gets the most recently freed slot, which is still in the CPU cache.
    pub(super) fn build(self) -> Program {
        let mut additions = self.order_depth_first();
        let mut remaining_uses = vec![0u32; self.slot_count()];
        let operands = additions.iter().flat_map(|addition| [addition.unshifted, addition.shifted.slot]);
        // An output counts as a use that is never consumed, so its slot is never freed.
        operands
            .chain(self.outputs.iter().flatten().map(|output| output.slot))
            .for_each(|slot| remaining_uses[slot as usize] += 1);
        let mut assigned_slots: Vec<u32> = (0..self.slot_count() as u32).collect();
        let (mut free_slots, mut slot_count) = (Vec::new(), self.input_count as u32);
        for addition in &mut additions {
            let assigned_slot = free_slots.pop().unwrap_or(slot_count);
            assigned_slots[std::mem::replace(&mut addition.sum, assigned_slot) as usize] = assigned_slot;
            slot_count = slot_count.max(assigned_slot + 1);
            for operand in [&mut addition.unshifted, &mut addition.shifted.slot] {
                remaining_uses[*operand as usize] -= 1;
                if remaining_uses[*operand as usize] == 0 {
                    free_slots.push(assigned_slots[*operand as usize]);
                }
                *operand = assigned_slots[*operand as usize];
            }
        }
        let zero_slot = self.outputs.iter().any(Option::is_none).then_some(slot_count as usize);
        let remap_output = |output: &Option<ShiftedSlot>| match *output {
            Some(ShiftedSlot { slot, shift }) => ShiftedSlot { slot: assigned_slots[slot as usize], shift },
            None => ShiftedSlot { slot: slot_count, shift: 0 },
        };
        Program {
            slot_count: slot_count as usize + usize::from(zero_slot.is_some()),
            zero_slot,
            outputs: self.outputs.iter().map(remap_output).collect(),
            additions,
        }
    }

    /// Returns the additions that contribute to an output in depth-first post-order, so that operands are still cached.
    fn order_depth_first(&self) -> Vec<Addition> {
        let mut is_computed = vec![false; self.slot_count()];
        is_computed[..self.input_count].fill(true);
        let (mut ordered_additions, mut stack) = (Vec::with_capacity(self.additions.len()), Vec::new());
        for output in self.outputs.iter().flatten() {
            stack.extend((!is_computed[output.slot as usize]).then_some(output.slot));
            while let Some(&slot) = stack.last() {
                let addition = self.additions[slot as usize - self.input_count];
                match [addition.unshifted, addition.shifted.slot].into_iter().find(|&slot| !is_computed[slot as usize])
                {
                    Some(operand) => stack.push(operand),
                    None => {
                        is_computed[slot as usize] = true;
                        ordered_additions.push(addition);
                        stack.pop();
                    }
                }
            }
        }
        ordered_additions.shrink_to_fit();
        ordered_additions
    }
}
