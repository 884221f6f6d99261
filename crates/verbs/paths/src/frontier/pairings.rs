//! The matchings (*pairings*) of open path ends, and tables of how joining or moving an end transforms each.
//!
//! Pairings are indexed in the order in which the sweep first reaches them. On a planar board only non-crossing
//! pairings are therefore indexed, although this module does not test planarity.

use boardcount_runtime::{Result, Run};
use rustc_hash::FxHashMap;

use super::pattern::{self, MAX_SLOTS, Pattern, Stage};

/// The number of pairings that one task rewires, and the number of task results held in memory at once.
const PAIRINGS_PER_TASK: usize = if cfg!(test) { 2 } else { 4096 };
const MAX_BUFFERED_TASKS: usize = 64;

/// Bytes per pairing, including its hash map entry.
const BYTES_PER_PAIRING: f64 = 130.0;

/// Identifies a pattern's stage and its number of open ends. Patterns of one class have the same pairings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PatternClass(u8);

/// For each open end, indexed by its rank (see `pattern::compute_end_rank`), the rank of the other end of its path
/// segment.
type Pairing = [u8; MAX_SLOTS.next_power_of_two()];

/// One endpoint of a new path segment: the rank of an open end that the segment consumes or creates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum SegmentEnd {
    Consumed(u8),
    Created(u8),
}

/// The effect on pairings of a new path segment between the sorted `segment_ends`. All other open ends keep their
/// relative order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Rewiring {
    pub(super) source_class: PatternClass,
    pub(super) target_class: PatternClass,
    pub(super) segment_ends: [SegmentEnd; 2],
}

/// Pairs of a source and a target pairing index. Pairings that would close a cycle prematurely are omitted.
pub(super) type PairingTable = Vec<[u32; 2]>;

impl PatternClass {
    const CLASSES_PER_STAGE: usize = MAX_SLOTS / 2 + 1;
    pub(super) const COUNT: usize = Stage::ALL.len() * Self::CLASSES_PER_STAGE;

    pub(super) fn from_pattern(pattern: Pattern) -> Self {
        Self(
            (Stage::from_pattern(pattern) as usize * Self::CLASSES_PER_STAGE) as u8
                + pattern::mask_open_ends(pattern).count_ones() as u8 / 2,
        )
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    fn open_end_count(self) -> usize {
        2 * (self.index() % Self::CLASSES_PER_STAGE)
    }
}

impl Rewiring {
    /// Returns an upper bound on the number of pairings that map to the same pairing.
    pub(super) fn max_preimage_count(self) -> usize {
        if matches!(self.segment_ends, [SegmentEnd::Consumed(_), SegmentEnd::Consumed(_)]) {
            self.target_class.open_end_count().max(1)
        } else {
            1
        }
    }

    fn build_transform(self) -> impl Fn(&Pairing) -> Option<Pairing> {
        let retained_ends = (0..self.source_class.open_end_count() as u8)
            .filter(|&old_rank| !self.segment_ends.contains(&SegmentEnd::Consumed(old_rank)));
        let free_ranks = (0..self.target_class.open_end_count() as u8)
            .filter(|&new_rank| !self.segment_ends.contains(&SegmentEnd::Created(new_rank)));
        let (mut new_ranks, mut old_ranks) = (Pairing::default(), Pairing::default());
        for (old_rank, new_rank) in retained_ends.zip(free_ranks) {
            (new_ranks[usize::from(old_rank)], old_ranks[usize::from(new_rank)]) = (new_rank, old_rank);
        }
        move |source_pairing: &Pairing| {
            let get_rank = |ranks: &Pairing, rank: u8| ranks[usize::from(rank) % ranks.len()];
            if let [SegmentEnd::Consumed(first_rank), SegmentEnd::Consumed(second_rank)] = self.segment_ends
                && get_rank(source_pairing, first_rank) == second_rank
            {
                return (self.target_class.open_end_count() == 0).then(Pairing::default);
            }
            let mut target_pairing = Pairing::default();
            for (partner, &old_rank) in target_pairing[..self.target_class.open_end_count()].iter_mut().zip(&old_ranks)
            {
                *partner = get_rank(&new_ranks, get_rank(source_pairing, old_rank));
            }
            let [first_rank, second_rank] = self.segment_ends.map(|segment_end| match segment_end {
                SegmentEnd::Consumed(old_rank) => get_rank(&new_ranks, get_rank(source_pairing, old_rank)),
                SegmentEnd::Created(new_rank) => new_rank,
            });
            (target_pairing[usize::from(first_rank)], target_pairing[usize::from(second_rank)]) =
                (second_rank, first_rank);
            Some(target_pairing)
        }
    }
}

/// Assigns consecutive indices to the distinct pairings of one class.
#[derive(Default)]
struct PairingInterner {
    pairings: Vec<Pairing>,
    indices: FxHashMap<Pairing, u32>,
}

impl PairingInterner {
    fn intern_pairing(&mut self, pairing: Pairing) -> u32 {
        *self.indices.entry(pairing).or_insert_with(|| {
            self.pairings.push(pairing);
            self.pairings.len() as u32 - 1
        })
    }
}

/// Rewires a range of pairings for one table.
struct RewiringJob {
    table_index: usize,
    source_range: std::ops::Range<usize>,
}

/// The pairing tables under construction.
pub(super) struct TableBuilder {
    interners_by_class: Vec<PairingInterner>,
    rewirings: Vec<Rewiring>,
    table_indices: FxHashMap<Rewiring, u32>,
    tables: Vec<PairingTable>,
    /// The number of source pairings that each table already covers.
    covered_counts: Vec<usize>,
}

impl TableBuilder {
    const UNKNOWN_INDEX: u32 = u32::MAX;

    pub(super) fn new(first_pattern: Pattern) -> Self {
        let mut interners_by_class: Vec<PairingInterner> =
            (0..PatternClass::COUNT).map(|_| PairingInterner::default()).collect();
        interners_by_class[PatternClass::from_pattern(first_pattern).index()].intern_pairing(Pairing::default());
        Self {
            interners_by_class,
            rewirings: Vec::new(),
            table_indices: FxHashMap::default(),
            tables: Vec::new(),
            covered_counts: Vec::new(),
        }
    }

    /// Returns the index of the table for `rewiring`, creating an empty table if there is none.
    pub(super) fn get_or_insert_table(&mut self, rewiring: Rewiring) -> u32 {
        *self.table_indices.entry(rewiring).or_insert_with(|| {
            self.rewirings.push(rewiring);
            self.tables.push(PairingTable::new());
            self.covered_counts.push(0);
            self.tables.len() as u32 - 1
        })
    }

    /// Extends the tables of one step, at `table_indices`, to cover every pairing reached before that step.
    /// `charge_bytes` is called with the memory that this takes, and may fail.
    pub(super) fn extend_tables(
        &mut self,
        table_indices: &[u32],
        run: &Run,
        charge_bytes: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<()> {
        let mut jobs = Vec::new();
        for table_index in table_indices.iter().map(|&table_index| table_index as usize) {
            let known_count = self.interners_by_class[self.rewirings[table_index].source_class.index()].pairings.len();
            let first_index = std::mem::replace(&mut self.covered_counts[table_index], known_count);
            charge_bytes(((known_count - first_index) * size_of::<[u32; 2]>()) as f64)?;
            self.tables[table_index].reserve_exact(known_count - first_index);
            jobs.extend((first_index..known_count).step_by(PAIRINGS_PER_TASK).map(|start| RewiringJob {
                table_index,
                source_range: start..known_count.min(start + PAIRINGS_PER_TASK),
            }));
        }
        for jobs in jobs.chunks(MAX_BUFFERED_TASKS) {
            run.check_cancelled()?;
            let is_parallel = jobs.iter().map(|job| job.source_range.len()).sum::<usize>() > PAIRINGS_PER_TASK;
            let job_entries =
                run.map_parallel_if(is_parallel, jobs.iter().collect(), |job| Ok(self.look_up_targets(job)))?;
            for (job, entries) in jobs.iter().zip(job_entries) {
                charge_bytes(BYTES_PER_PAIRING * self.append_entries(job.table_index, entries) as f64)?;
            }
        }
        Ok(())
    }

    /// Returns the table entries of `job`. New target pairings are left as [`Self::UNKNOWN_INDEX`], so that threads
    /// need only read access.
    fn look_up_targets(&self, job: &RewiringJob) -> PairingTable {
        let rewiring = self.rewirings[job.table_index];
        let (transform, source_interner, target_interner) = (
            rewiring.build_transform(),
            &self.interners_by_class[rewiring.source_class.index()],
            &self.interners_by_class[rewiring.target_class.index()],
        );
        let build_entry = |source_index: usize| {
            let target_index = target_interner.indices.get(&transform(&source_interner.pairings[source_index])?);
            Some([source_index as u32, target_index.copied().unwrap_or(Self::UNKNOWN_INDEX)])
        };
        job.source_range.clone().filter_map(build_entry).collect()
    }

    /// Interns the unknown targets and appends `entries` to the table at `table_index`. Returns the number of new
    /// pairings.
    fn append_entries(&mut self, table_index: usize, mut entries: PairingTable) -> usize {
        let rewiring = self.rewirings[table_index];
        let (transform, source_class_index, target_class_index) =
            (rewiring.build_transform(), rewiring.source_class.index(), rewiring.target_class.index());
        let known_count = self.interners_by_class[target_class_index].pairings.len();
        for [source_index, target_index] in entries.iter_mut().filter(|entry| entry[1] == Self::UNKNOWN_INDEX) {
            let pairing = transform(&self.interners_by_class[source_class_index].pairings[*source_index as usize])
                .expect("the rewiring succeeded during lookup");
            *target_index = self.interners_by_class[target_class_index].intern_pairing(pairing);
        }
        self.tables[table_index].extend(entries);
        self.interners_by_class[target_class_index].pairings.len() - known_count
    }

    /// Returns the tables, and the number of pairings in each class.
    pub(super) fn into_tables(self) -> (Vec<PairingTable>, Vec<usize>) {
        (self.tables, self.interners_by_class.iter().map(|class| class.pairings.len()).collect())
    }
}
