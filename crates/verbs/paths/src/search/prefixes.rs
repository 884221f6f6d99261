//! Partitions a search by the first few squares of its paths.
//!
//! Checkpoint directories store counts by shards of these prefixes, so a path's prefix and shard must never change.
//! `docs/long-runs.md` specifies both.

use boardcount_checkpoint::Shard;
use boardcount_math::{JaggedArray, Random};
use boardcount_runtime::{Result, Run};

use super::dfs::DfsCursor;
use super::partial_path::SearchSpace;
use crate::path_problem::PathProblem;

/// A prefix ends once the product of its branching factors reaches this value.
const PREFIX_BRANCHING_PRODUCT: u64 = 1 << 14;

/// The complete paths that are shorter than a prefix, and the full-length prefixes of all other paths.
#[derive(Default)]
pub(super) struct Prefixes {
    pub(super) short_paths: JaggedArray,
    pub(super) full_prefixes: JaggedArray,
}

impl Prefixes {
    pub(super) fn new(space: &SearchSpace, run: &Run) -> Result<Self> {
        let (problem, mut prefixes, mut cursor) = (&space.problem, Self::default(), DfsCursor::default());
        let start_count = if problem.kind.is_closed && problem.kind.is_tour { 1 } else { problem.unpruned_start_count };
        for start in space.iter_start_vertices() {
            run.check_cancelled()?;
            if start_count >= PREFIX_BRANCHING_PRODUCT {
                prefixes.full_prefixes.push([start]);
                continue;
            }
            cursor.reset_to(space, &[start]);
            loop {
                let path = &cursor.partial_path.path;
                let branching_factors =
                    path.iter().map(|&vertex| u64::from(problem.unpruned_degrees[vertex as usize].max(2)));
                if branching_factors.fold(start_count, u64::saturating_mul) >= PREFIX_BRANCHING_PRODUCT {
                    prefixes.full_prefixes.push(path.iter().copied());
                } else {
                    if cursor.partial_path.is_complete(space) {
                        prefixes.short_paths.push(path.iter().copied());
                    }
                    cursor.push_extensions(space);
                }
                if !cursor.advance_to_next_path(space) {
                    break;
                }
            }
        }
        Ok(prefixes)
    }
}

pub(super) fn is_in_shard(prefix: &[u32], Shard { index, count: shard_count }: Shard, problem: &PathProblem) -> bool {
    let coordinates =
        prefix.iter().map(|&vertex| problem.squares[vertex as usize]).flat_map(|square| [square.row, square.col]);
    coordinates.fold(0, |hash, coordinate| Random::new(hash ^ coordinate as u64).next_u64()) % shard_count == index
}
