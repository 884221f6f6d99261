//! Checks that a shard has the same count with every solver.

use boardcount_checkpoint::Shard;
use boardcount_reference::{Case, arbitrary_case};
use boardcount_testkit::coverage::{proptest_with_coverage, record_coverage};
use boardcount_testkit::{build_proptest_config, get_runs};
use proptest::prelude::*;

use super::{BitSetSearch, plan_fastest_count, plan_shard};
use crate::count_request::{CountRequest, SizeRequest};
use crate::solvers::clique_cover;
use crate::tests::{build_conflict_graph, compute_case_reference_counts, select_expected_entries};

proptest_with_coverage! {
    #![proptest_config(build_proptest_config(100))]

    #[test]
    #[min_coverage("meet in the middle" = 40)]
    fn meet_in_the_middle_shard_matches_search_shard(
        case in arbitrary_case("Q|RN|RF|R\\+frB".boxed(), (4..7i64, 5..8i64)),
        index in 0..7u64,
        is_verification: bool,
    ) {
        let (size, shard, run) = (case.rows as usize, Shard { index, count: 7 }, &get_runs()[1]);
        let (graph, request) = (
            build_conflict_graph(&Case { has_holes: true, ..case }),
            CountRequest { is_verification, ..CountRequest::new_exact(SizeRequest::Exactly(size)) },
        );
        let order =
            graph.vertices().map(|vertex| if is_verification { graph.len() as u32 - 1 - vertex } else { vertex });
        let search =
            BitSetSearch::new(&graph, || clique_cover::partition_into_cliques(&graph, order), false, request, run)
                .unwrap();
        if let Some(meet_in_the_middle) = search.plan_shard_by_meet_in_the_middle(&graph, shard, request, run) {
            record_coverage("meet in the middle");
            // Only the search counts every size.
            let search_computation =
                plan_shard(&graph, shard, CountRequest { sizes: SizeRequest::ALL_SIZES, ..request }, run).unwrap();
            prop_assert_eq!(
                meet_in_the_middle.execute(run).unwrap().get_count(size),
                search_computation.execute(run).unwrap().get_count(size)
            );
        }
    }
}

proptest! {
    #![proptest_config(build_proptest_config(12))]

    #[test]
    fn fastest_search_matches_reference(
        case in arbitrary_case("Q|QN".boxed(), (8..10i64, 8..10i64)),
        is_largest: bool,
    ) {
        let size_request =
            if is_largest { SizeRequest::Largest(1) } else { SizeRequest::Exactly(case.rows.min(case.cols) as usize) };
        let (case, request, run) =
            (Case { has_holes: true, ..case }, CountRequest::new_exact(size_request), &get_runs()[1]);
        let size_counts = plan_fastest_count(&build_conflict_graph(&case), request, run).unwrap().execute(run).unwrap();
        prop_assert_eq!(
            size_counts.to_entries(request),
            select_expected_entries(&compute_case_reference_counts(&case), request)
        );
    }
}
