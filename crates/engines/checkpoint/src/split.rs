//! The ways to split a count into passes, and to combine their results by summation or the Chinese remainder theorem.
//!
//! The result of a pass depends only on the question, not on the solver: it is the answer modulo a prime, or the count
//! of a well-defined shard.

use std::collections::{BTreeMap, BTreeSet};

use boardcount_math::{CrtBasis, Modulus, WideInt};
use boardcount_runtime::{Error, Result, Run};
use hmac_sha256::Hash as Sha256;
use num_bigint::BigUint;

use super::entries::Entries;
use super::record::{Version, encode_hex};

/// The primes are below `2^PRIME_BITS`. This is part of the stored format.
const PRIME_BITS: u32 = 31;
const MAX_SHARD_COUNT: u64 = 1_000_000;
/// The length of the prefix of a cut's SHA-256 hash that appears in file names.
const CUT_HASH_BYTES: usize = 8;

/// How a count is divided into passes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Split {
    SinglePass,
    /// One pass per prime, with enough primes for counts of this many bits.
    Primes(u64),
    /// This many shards, whose exact counts are summed.
    Shards(u64),
    /// Like `Shards`, with this many shards, where the pattern of pieces on the cut determines the shard of a
    /// placement.
    Cutset(u64, Cut),
}

/// One of `count` disjoint subsets of the counted objects, with a 0-based `index`. The verb defines its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

/// The vertices on which a count is conditioned (the cutset). They form rows of `width` vertices, which a symmetry may
/// rotate or reflect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cut {
    pub vertices: Vec<u32>,
    pub width: usize,
}

impl Cut {
    /// The pattern of pieces on a cut must fit in a `u64`.
    pub const MAX_VERTICES: usize = 64;

    fn to_text(&self) -> String {
        let vertices = self.vertices.iter().map(|vertex| format!(" {vertex}"));
        format!("width {} cut{}", self.width, vertices.collect::<String>())
    }

    fn from_text(text: &str) -> Option<Self> {
        let (width, vertices) = text.strip_prefix("width ")?.split_once(" cut ")?;
        let vertices: Vec<u32> = vertices.split(' ').map(|vertex| vertex.parse().ok()).collect::<Option<_>>()?;
        let (width, distinct_count) = (width.parse().ok()?, vertices.iter().collect::<BTreeSet<_>>().len());
        let is_valid = distinct_count == vertices.len()
            && distinct_count <= Self::MAX_VERTICES
            && distinct_count.is_multiple_of(width);
        is_valid.then_some(Self { vertices, width })
    }
}

/// The unit of work whose result is one checkpoint file.
#[derive(Clone, Copy)]
pub struct Pass {
    pub modulus: Option<Modulus>,
    pub shard: Option<Shard>,
    /// Whether the pass belongs to the second count, which verifies the first.
    pub is_verification: bool,
}

impl Split {
    /// Counts with more bits come from long boards, where one pass per prime would cost far more than a single pass.
    pub const MAX_BITS: u64 = 30_000;

    /// Splits by primes if there is no `modulus` and `bound_bits`, a proven bound on the counts, is at most `MAX_BITS`.
    pub fn from_bit_bound(bound_bits: f64, modulus: Option<Modulus>) -> Self {
        let bit_count = bound_bits.ceil() as u64;
        if modulus.is_none() && bit_count <= Self::MAX_BITS { Self::Primes(bit_count) } else { Self::SinglePass }
    }

    /// Returns the earliest format version that supports this split, so that older releases can resume as many
    /// directories as possible.
    pub(super) fn get_min_version(&self) -> Version {
        if let Self::Cutset(..) = self { Version::Two } else { Version::One }
    }

    /// Formats the split as the first line of the directory's split file. The text is part of the stored format.
    pub fn to_line(&self) -> String {
        match self {
            Self::SinglePass => "whole".into(),
            Self::Primes(bit_count) => format!("bits {bit_count}"),
            Self::Shards(shard_count) => format!("shares {shard_count}"),
            Self::Cutset(shard_count, cut) => format!("slices {shard_count} {}", cut.to_text()),
        }
    }

    pub fn from_line(line: &str) -> Option<Self> {
        if let Some((shard_count, cut)) = line.strip_prefix("slices ").and_then(|text| text.split_once(' ')) {
            let shard_count =
                shard_count.parse().ok().filter(|shard_count| (1..=MAX_SHARD_COUNT).contains(shard_count))?;
            return Some(Self::Cutset(shard_count, Cut::from_text(cut)?));
        }
        match line.split_once(' ').and_then(|(keyword, number)| Some((keyword, number.parse().ok()?))) {
            Some(("bits", bit_count @ ..=Self::MAX_BITS)) => Some(Self::Primes(bit_count)),
            Some(("shares", shard_count @ 1..=MAX_SHARD_COUNT)) => Some(Self::Shards(shard_count)),
            _ => (line == "whole").then_some(Self::SinglePass),
        }
    }

    /// Lists the passes that give the answer under `modulus`.
    pub fn list_passes(&self, modulus: Option<Modulus>, is_verification: bool) -> Vec<Pass> {
        let single_pass = Pass { modulus, shard: None, is_verification };
        match *self {
            Self::Shards(shard_count) | Self::Cutset(shard_count, _) => (0..shard_count)
                .map(|index| Pass { modulus: None, shard: Some(Shard { index, count: shard_count }), is_verification })
                .collect(),
            Self::Primes(bit_count) if modulus.is_none() => {
                let primes = Modulus::iter_primes_below(PRIME_BITS)
                    .take(CrtBasis::count_required_primes(bit_count as f64, PRIME_BITS) as usize);
                primes.map(|prime| Pass { modulus: Some(prime), ..single_pass }).collect()
            }
            _ => vec![single_pass],
        }
    }

    /// Returns the file stem of `pass`. For a cutset it includes a hash of the cut, so that shards of different cuts
    /// are never summed.
    pub(super) fn format_file_stem(&self, pass: Pass) -> String {
        let prefix = if pass.is_verification { "check-" } else { "" };
        match (pass.shard, pass.modulus, self) {
            (Some(Shard { index, count: shard_count }), _, Self::Cutset(_, cut)) => {
                let hash = encode_hex(&Sha256::hash(cut.to_text().as_bytes())[..CUT_HASH_BYTES]);
                format!("{prefix}slices-{index}-of-{shard_count}-{hash}")
            }
            (Some(Shard { index, count: shard_count }), ..) => format!("{prefix}share-{index}-of-{shard_count}"),
            (None, Some(modulus), _) => format!("{prefix}modulo-{}", modulus.get()),
            (None, None, _) => "exact".into(),
        }
    }

    /// Combines the `results` of the passes into the answer under `modulus`. `select_entries` extracts it from the
    /// exact sums of shards.
    pub fn combine_results(
        &self,
        mut results: Vec<Entries>,
        modulus: Option<Modulus>,
        select_entries: &dyn Fn(Entries) -> Entries,
        run: &Run,
    ) -> Result<Entries> {
        match *self {
            Self::Shards(_) | Self::Cutset(..) => {
                let mut sums = BTreeMap::<WideInt, BigUint>::new();
                results.into_iter().flatten().for_each(|(size, count)| *sums.entry(size).or_default() += count);
                let selected_entries = select_entries(sums.into_iter().collect());
                Ok(selected_entries
                    .into_iter()
                    .map(|(size, count)| (size, Modulus::reduce_optional(modulus, count)))
                    .collect())
            }
            Self::Primes(bit_count) if modulus.is_none() => {
                let list_sizes = |entries: &Entries| entries.iter().map(|(size, _)| size.clone()).collect::<Vec<_>>();
                let sizes = list_sizes(&results[0]);
                if results.iter().any(|entries| list_sizes(entries) != sizes) {
                    return Err(Error::check_failed("two passes found different sizes"));
                }
                let crt_basis = CrtBasis::new(bit_count as f64, PRIME_BITS, run)?;
                let reconstruct_count = |index: usize| {
                    crt_basis.reconstruct_from_unreduced(results.iter().map(|entries| &entries[index].1))
                };
                sizes.into_iter().enumerate().map(|(index, size)| Ok((size, reconstruct_count(index)?))).collect()
            }
            _ => Ok(results.swap_remove(0)),
        }
    }
}
