//! The steps of a sweep, as data.
//!
//! A step reads and changes only the flags that its branches refer to. The compiler relies on this: states that differ
//! only in other flags behave identically in that step.
//!
//! A flag is *live* from its first use to its last test. It then *retires*, and states that differ only in it merge.

use boardcount_math::JaggedArray;

/// The identifier of a flag. Any numbering is valid, but tables are allocated up to the highest number.
pub type Flag = u32;

/// The powers along any path sum to less than this.
pub const POWER_LIMIT: u32 = 1 << 30;

/// One transition of a step. The default has no tests and no effects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Branch<'a> {
    pub needs_on: &'a [Flag],
    pub needs_off: &'a [Flag],
    /// A flag that is both set and cleared ends up on.
    pub sets: &'a [Flag],
    pub clears: &'a [Flag],
    /// The power of x.
    pub power: u32,
    /// A [`LayerHistory`](super::LayerHistory) reports the steps at which paths take a marked branch.
    pub is_marked: bool,
}

/// What a branch does with a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FlagRole {
    NeedsOn,
    NeedsOff,
    Sets,
    Clears,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FlagUse {
    pub(super) flag: Flag,
    pub(super) role: FlagRole,
}

/// What a branch contributes to a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BranchLabel {
    pub(super) power: u32,
    pub(super) is_marked: bool,
}

/// A nonempty list of steps.
#[derive(Clone, PartialEq)]
pub struct Steps {
    /// For each step, the labels of its branches.
    labels: JaggedArray<BranchLabel>,
    /// For each branch of every step, its flag uses.
    flag_uses: JaggedArray<FlagUse>,
    live_ranges: Vec<LiveRange>,
    /// The preferred block boundaries, as ascending step counts.
    pub(super) row_ends: Vec<usize>,
}

/// The steps between which a flag's value is relevant.
#[derive(Clone, Copy, PartialEq)]
struct LiveRange {
    /// `u32::MAX` if the flag is never set.
    first_set_step: u32,
    /// 0 if no step tests the flag.
    last_test_step: u32,
}

/// The number of live flags at one step.
#[derive(Clone, Copy)]
pub struct LiveFlagCounts {
    /// Includes the flags that the step retires and those that it introduces.
    pub(crate) during_step: u32,
    pub after_step: u32,
}

pub struct StepsBuilder {
    labels: JaggedArray<BranchLabel>,
    flag_uses: JaggedArray<FlagUse>,
}

impl Default for StepsBuilder {
    fn default() -> Self {
        Self { labels: JaggedArray::new(), flag_uses: JaggedArray::new() }
    }
}

impl StepsBuilder {
    /// Adds a step.
    pub fn push(&mut self, branches: &[Branch]) {
        self.labels
            .push(branches.iter().map(|branch| BranchLabel { power: branch.power, is_marked: branch.is_marked }));
        for &Branch { needs_on, needs_off, sets, clears, .. } in branches {
            let roles = [
                (needs_on, FlagRole::NeedsOn),
                (needs_off, FlagRole::NeedsOff),
                (sets, FlagRole::Sets),
                (clears, FlagRole::Clears),
            ];
            self.flag_uses.push(
                roles.into_iter().flat_map(|(flags, role)| flags.iter().map(move |&flag| FlagUse { flag, role })),
            );
        }
    }

    /// Removes the flag uses that cannot affect any count, which minimises each flag's live range.
    ///
    /// `row_ends` holds the step counts at which the board's rows end, if it has rows.
    pub fn build(self, row_ends: Vec<usize>) -> Steps {
        let Self { labels, mut flag_uses } = self;
        let highest_powers = labels.iter().filter_map(|step| step.iter().map(|label| u64::from(label.power)).max());
        assert!(
            labels.len() > 0 && highest_powers.sum::<u64>() < u64::from(POWER_LIMIT),
            "steps must be nonempty, with powers that sum to less than POWER_LIMIT"
        );

        let flag_count = flag_uses.items().iter().map(|flag_use| flag_use.flag as usize + 1).max().unwrap_or(0);
        let mut live_ranges = vec![LiveRange { first_set_step: u32::MAX, last_test_step: 0 }; flag_count];
        let step_by_branch: Vec<u32> =
            (0..labels.len()).flat_map(|step| labels.item_range(step).map(move |_| step as u32)).collect();
        for (&step, flag_uses) in step_by_branch.iter().zip(flag_uses.iter()) {
            for &FlagUse { flag, role } in flag_uses {
                let live_range = &mut live_ranges[flag as usize];
                match role {
                    FlagRole::Sets => live_range.first_set_step = live_range.first_set_step.min(step),
                    FlagRole::NeedsOn | FlagRole::NeedsOff if live_range.is_relevant(role, step) => {
                        live_range.last_test_step = step
                    }
                    _ => {}
                }
            }
        }
        flag_uses.retain(|branch_index, flag_use| {
            live_ranges[flag_use.flag as usize].is_relevant(flag_use.role, step_by_branch[branch_index])
        });
        Steps { labels, flag_uses, live_ranges, row_ends }
    }
}

impl LiveRange {
    /// Whether a use in `role` at `step` can affect any count.
    fn is_relevant(self, role: FlagRole, step: u32) -> bool {
        let (may_be_on, is_tested_later) = (self.first_set_step < step, self.last_test_step > step);
        match role {
            FlagRole::NeedsOn => true,
            FlagRole::NeedsOff => may_be_on,
            FlagRole::Sets => is_tested_later,
            FlagRole::Clears => may_be_on && is_tested_later,
        }
    }
}

impl Steps {
    pub(crate) fn len(&self) -> usize {
        self.labels.len()
    }

    pub(super) fn iter_branches(&self, step: usize) -> impl ExactSizeIterator<Item = (BranchLabel, &[FlagUse])> {
        self.labels
            .item_range(step)
            .map(|branch_index| (self.labels.items()[branch_index], &self.flag_uses[branch_index]))
    }

    /// The flags that `step` refers to, with duplicates.
    pub(super) fn iter_flags(&self, step: usize) -> impl Iterator<Item = Flag> {
        self.iter_branches(step).flat_map(|(_, flag_uses)| flag_uses).map(|flag_use| flag_use.flag)
    }

    pub(super) fn max_branch_count(&self) -> usize {
        self.labels.iter().map(<[_]>::len).max().unwrap_or(0)
    }

    /// Whether `flag`, which has already been used, is retired after `step`.
    pub(super) fn is_retired_after(&self, flag: Flag, step: usize) -> bool {
        self.live_ranges[flag as usize].last_test_step as usize <= step
    }

    /// Counts the live flags at each step.
    pub fn count_live_flags(&self) -> impl Iterator<Item = LiveFlagCounts> {
        let (mut is_used, mut is_retired) = (vec![false; self.live_ranges.len()], vec![false; self.live_ranges.len()]);
        let (mut used_count, mut retired_count) = (0, 0);
        (0..self.len()).map(move |step| {
            let previous_retired_count = retired_count;
            for flag in self.iter_flags(step) {
                used_count += u32::from(!std::mem::replace(&mut is_used[flag as usize], true));
                if self.is_retired_after(flag, step) {
                    retired_count += u32::from(!std::mem::replace(&mut is_retired[flag as usize], true));
                }
            }
            LiveFlagCounts { during_step: used_count - previous_retired_count, after_step: used_count - retired_count }
        })
    }
}
