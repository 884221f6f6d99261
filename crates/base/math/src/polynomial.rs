//! Multiplies polynomials by packing each into one big integer (Kronecker substitution).
//!
//! The cost is that of the big-integer product, which is well below quadratic.

use boardcount_runtime::{ProgressTracker, Result};
use num_bigint::{BigInt, BigUint, Sign};

/// Returns the first `max_terms` coefficients of `a * b`.
pub fn multiply_truncated(a: &[BigUint], b: &[BigUint], max_terms: usize) -> Vec<BigUint> {
    let (a, b) = (&a[..a.len().min(max_terms)], &b[..b.len().min(max_terms)]);
    if a.is_empty() || b.is_empty() {
        return Vec::new();
    }
    let compute_max_bits = |terms: &[BigUint]| terms.iter().map(BigUint::bits).max().unwrap_or(0);
    let carry_bits = u64::from(a.len().min(b.len()).ilog2()) + 1;
    let digits_per_field = (compute_max_bits(a) + compute_max_bits(b) + carry_bits).div_ceil(32) as usize;
    let product = pack_terms(a.iter(), digits_per_field) * pack_terms(b.iter(), digits_per_field);
    unpack_terms(&product, (a.len() + b.len() - 1).min(max_terms), digits_per_field)
}

/// Returns all coefficients of `a * b`.
pub(crate) fn multiply_signed(a: &[BigInt], b: &[BigInt]) -> Vec<BigInt> {
    if a.is_empty() || b.is_empty() {
        return Vec::new();
    }
    let compute_max_bits = |terms: &[BigInt]| terms.iter().map(BigInt::bits).max().unwrap_or(0);
    let carry_and_sign_bits = u64::from(a.len().min(b.len()).ilog2()) + 2;
    let digits_per_field = (compute_max_bits(a) + compute_max_bits(b) + carry_and_sign_bits).div_ceil(32) as usize;
    let pack_signed = |terms: &[BigInt]| {
        let zero = BigUint::ZERO;
        let select_magnitudes =
            |sign| terms.iter().map(|term| if term.sign() == sign { term.magnitude() } else { &zero }).collect();
        let [positive_terms, negative_terms]: [Vec<&BigUint>; 2] = [Sign::Plus, Sign::Minus].map(select_magnitudes);
        BigInt::from(pack_terms(positive_terms.into_iter(), digits_per_field))
            - BigInt::from(pack_terms(negative_terms.into_iter(), digits_per_field))
    };
    // With a `bias` of half its range, every field is positive and borrows nothing from the next.
    let (term_count, bias) = (a.len() + b.len() - 1, BigUint::ONE << (32 * digits_per_field - 1));
    let biased_product = pack_signed(a) * pack_signed(b)
        + BigInt::from(pack_terms(std::iter::repeat_n(&bias, term_count), digits_per_field));
    let bias = BigInt::from(bias);
    unpack_terms(biased_product.magnitude(), term_count, digits_per_field)
        .into_iter()
        .map(|field| BigInt::from(field) - &bias)
        .collect()
}

/// Packs each term into a field of `digits_per_field` 32-bit digits.
fn pack_terms<'a>(terms: impl ExactSizeIterator<Item = &'a BigUint>, digits_per_field: usize) -> BigUint {
    let mut digits = vec![0; terms.len() * digits_per_field];
    for (field, term) in digits.chunks_mut(digits_per_field).zip(terms) {
        field.iter_mut().zip(term.iter_u32_digits()).for_each(|(digit, value)| *digit = value);
    }
    BigUint::new(digits)
}

fn unpack_terms(number: &BigUint, term_count: usize, digits_per_field: usize) -> Vec<BigUint> {
    let mut digits = number.to_u32_digits();
    digits.resize(term_count * digits_per_field, 0);
    digits.chunks(digits_per_field).map(BigUint::from_slice).collect()
}

/// Returns the product of `(polynomial, exponent)` pairs, in any representation that `multiply` accepts. Each exponent
/// is at least 1. Returns `None` if `powers` is empty.
pub fn multiply_powers<P: Clone>(
    powers: Vec<(P, usize)>,
    multiply: impl Fn(&P, &P) -> Result<P>,
    progress: ProgressTracker,
) -> Result<Option<P>> {
    let mut factors = Vec::new();
    for (mut base, mut exponent) in powers {
        while exponent > 1 {
            factors.extend((exponent % 2 == 1).then(|| base.clone()));
            (base, exponent) = (multiply(&base, &base)?, exponent / 2);
            progress.run.check_cancelled()?;
        }
        factors.push(base);
    }
    // A balanced product tree keeps operand sizes similar, which subquadratic multiplication needs.
    let round_count = factors.len().next_power_of_two().ilog2();
    for _ in 0..round_count {
        let pair_products = factors.chunks(2).map(|pair| {
            progress.advance_by(pair.len() as f64, (factors.len() * round_count as usize) as f64)?;
            pair.get(1).map_or_else(|| Ok(pair[0].clone()), |second| multiply(&pair[0], second))
        });
        factors = pair_products.collect::<Result<_>>()?;
    }
    Ok(factors.pop())
}
