//! Tests the jumps and the reduction to lowest terms against term-by-term evaluation.

use boardcount_runtime::Run;
use boardcount_testkit::{arbitrary_modulus, build_proptest_config};
use num_bigint::BigInt;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{ExactJump, ModularJump, Series};
use crate::Modulus;
use crate::polynomial::multiply_signed;

fn arbitrary_polynomial() -> impl Strategy<Value = Vec<BigInt>> {
    vec(prop_oneof![3 => -2..3i64, 1 => any::<i64>()].prop_map(BigInt::from), 0..6)
}

fn prepend_one(tail: Vec<BigInt>) -> Vec<BigInt> {
    [vec![BigInt::ONE], tail].concat()
}

proptest! {
    #![proptest_config(build_proptest_config(300))]

    #[test]
    fn signed_product_matches_schoolbook_multiplication(
        a in arbitrary_polynomial(),
        b in arbitrary_polynomial(),
    ) {
        let mut expected = vec![BigInt::ZERO; if a.is_empty() || b.is_empty() { 0 } else { a.len() + b.len() - 1 }];
        for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))) {
            expected[i + j] += &a[i] * &b[j];
        }
        prop_assert_eq!(multiply_signed(&a, &b), expected);
    }

    #[test]
    fn jumps_match_sequential_terms(
        numerator in arbitrary_polynomial(),
        tail in arbitrary_polynomial(),
        modulus in arbitrary_modulus(),
        indices in vec(0..90usize, 4),
    ) {
        let (series, run) = (Series::new(numerator, prepend_one(tail)), Run::new());
        let (terms, modulus) = (series.compute_terms(90, &run)?, Modulus::new(modulus.unwrap_or(97))?);
        let (exact_jump, mut modular_jump) =
            (ExactJump::new(&series, &run)?, ModularJump::from_series(&series, modulus, &run)?);
        for index in indices {
            prop_assert_eq!(
                &run.run_untracked(|progress| exact_jump.compute_term(index as u64, progress))?,
                &terms[index]
            );
            prop_assert_eq!(
                run.run_untracked(|progress| modular_jump.compute_term(index as u64, progress))?,
                modulus.reduce_signed(&terms[index])
            );
        }
    }

    #[test]
    fn reduction_cancels_common_factor(
        numerator in arbitrary_polynomial(),
        tail in arbitrary_polynomial(),
        common_factor in arbitrary_polynomial(),
    ) {
        let (series, common_factor, run) =
            (Series::new(numerator, prepend_one(tail)), prepend_one(common_factor), Run::new());
        let unreduced = Series::new(
            multiply_signed(&series.numerator, &common_factor),
            multiply_signed(&series.denominator, &common_factor),
        );
        let reduced = unreduced.into_lowest_terms(&run)?;
        prop_assert!(reduced.order() <= series.order());
        prop_assert_eq!(reduced.compute_terms(30, &run)?, series.compute_terms(30, &run)?);
        prop_assert_eq!(reduced, series.into_lowest_terms(&run)?);
    }
}

#[test]
fn reduction_skips_unlucky_prime() {
    // Modulo the first prime, 1/(1 - p x) is the constant 1.
    let prime = Modulus::iter_primes_below(super::PRIME_BITS).next().unwrap().get();
    let minimal = Series::new(vec![BigInt::ONE], prepend_one(vec![-BigInt::from(prime)]));
    let common_factor = [1, 5].map(BigInt::from);
    let unreduced = Series::new(common_factor.to_vec(), multiply_signed(&minimal.denominator, &common_factor));
    assert_eq!(unreduced.into_lowest_terms(&Run::new()).unwrap(), minimal);
}

#[test]
fn exact_jump_distinguishes_polynomial_from_similar_denominator() {
    let run = Run::new();
    for denominator in [[1, -3, 3, -1], [1, -3, 3, 1]] {
        let series = Series::new([7, 0, -2, 5, 1].map(BigInt::from).to_vec(), denominator.map(BigInt::from).to_vec());
        let term = run.run_untracked(|progress| ExactJump::new(&series, &run)?.compute_term(50, progress));
        assert_eq!(term.ok(), series.compute_terms(51, &run).unwrap().pop());
    }
}
