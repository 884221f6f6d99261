//! Reconstructs exact counts from residues by the Chinese remainder theorem (CRT), using a product tree.
//!
//! The number of primes follows from a proven bound on the count. One extra prime serves as a check: a wrong residue
//! makes the reconstructed number exceed the bound, except with probability 1 / prime.

use boardcount_runtime::{Error, Result, Run};
use num_bigint::BigUint;

use super::Modulus;

/// A set of primes whose product exceeds a given bound, with the precomputed CRT coefficients.
pub struct CrtBasis {
    primes: Vec<Modulus>,
    /// Level 0 holds the primes, and each higher level holds the products of pairs from the level below.
    product_tree: Vec<Vec<BigUint>>,
    /// For each prime, the inverse of the product of the others.
    cofactor_inverses: Vec<u64>,
    /// A reconstructed number with a greater bit length fails the check.
    max_result_bits: u64,
}

impl CrtBasis {
    /// The maximum number of primes for one count.
    pub const MAX_PRIMES: f64 = (1 << 24) as f64;

    /// The number of `prime_bits`-bit primes required for numbers up to `2^bound_bits`, including the check prime.
    pub fn count_required_primes(bound_bits: f64, prime_bits: u32) -> f64 {
        // Even the smallest of `MAX_PRIMES` primes is less than half a bit short of `prime_bits`.
        ((bound_bits + 2.0) / (f64::from(prime_bits) - 0.5)).ceil() + 1.0
    }

    pub fn new(bound_bits: f64, prime_bits: u32, run: &Run) -> Result<Self> {
        let primes =
            Modulus::iter_primes_below(prime_bits).take(Self::count_required_primes(bound_bits, prime_bits) as usize);
        let primes: Vec<_> = primes.map(|prime| run.check_cancelled().map(|()| prime)).collect::<Result<_>>()?;
        let mut product_tree = vec![primes.iter().map(|prime| BigUint::from(prime.get())).collect::<Vec<_>>()];
        while let Some(tree_level) = product_tree.last().filter(|tree_level| tree_level.len() > 1) {
            let multiply_pair = |pair: &[BigUint]| run.check_cancelled().map(|()| pair.iter().product());
            product_tree.push(tree_level.chunks(2).map(multiply_pair).collect::<Result<_>>()?);
        }
        // Descending the tree, `cofactors[i]` is the product of all primes outside node `i`, modulo that node.
        let mut cofactors = vec![BigUint::from(1u8)];
        for tree_level in product_tree.iter().rev().skip(1) {
            let compute_cofactor = |i: usize| {
                tree_level.get(i ^ 1).map_or(cofactors[i / 2].clone(), |sibling| &cofactors[i / 2] * sibling)
            };
            cofactors = (0..tree_level.len())
                .map(|i| run.check_cancelled().map(|()| compute_cofactor(i) % &tree_level[i]))
                .collect::<Result<_>>()?;
        }
        let invert_cofactor =
            |(prime, cofactor): (&Modulus, _)| prime.invert(prime.reduce(cofactor)).unwrap_or_default();
        let cofactor_inverses = primes.iter().zip(&cofactors).map(invert_cofactor).collect();
        Ok(Self { primes, product_tree, cofactor_inverses, max_result_bits: bound_bits as u64 + 2 })
    }

    pub fn moduli(&self) -> &[Modulus] {
        &self.primes
    }

    /// Like [`Self::reconstruct`], but accepts any representatives of the residue classes.
    pub fn reconstruct_from_unreduced<'a>(&self, numbers: impl Iterator<Item = &'a BigUint>) -> Result<BigUint> {
        self.reconstruct(numbers.zip(&self.primes).map(|(number, prime)| prime.reduce(number)))
    }

    /// Returns the number with these `residues`, given in the order of [`Self::moduli`].
    pub fn reconstruct(&self, residues: impl IntoIterator<Item = u64>) -> Result<BigUint> {
        let scaled_residues = residues.into_iter().zip(&self.primes).zip(&self.cofactor_inverses);
        let mut sums: Vec<BigUint> =
            scaled_residues.map(|((residue, prime), &inverse)| prime.mul(residue, inverse).into()).collect();
        for tree_level in &self.product_tree {
            let merge_pair = |(sums, products): (&[BigUint], &[BigUint])| match (sums, products) {
                ([left, right], [left_product, right_product]) => left * right_product + right * left_product,
                _ => sums[0].clone(),
            };
            sums = sums.chunks(2).zip(tree_level.chunks(2)).map(merge_pair).collect();
        }
        let number = &sums[0] % &self.product_tree[self.product_tree.len() - 1][0];
        if number.bits() > self.max_result_bits {
            return Err(Error::check_failed("the residues of the count are inconsistent"));
        }
        Ok(number)
    }
}

#[cfg(test)]
mod tests {
    use boardcount_runtime::ErrorKind;

    use super::*;

    #[test]
    fn reconstructs_up_to_bound_and_detects_wrong_residue() {
        for (bound_bits, prime_bits) in [(0u32, 31), (61, 31), (200, 31), (1000, 63)] {
            let basis = CrtBasis::new(f64::from(bound_bits), prime_bits, &Run::new()).unwrap();
            let number = BigUint::from(1u8) << bound_bits;
            let mut residues: Vec<u64> = basis.moduli().iter().map(|prime| prime.reduce(&number)).collect();
            assert_eq!(basis.reconstruct(residues.clone()), Ok(number));
            residues[0] ^= 1;
            assert_eq!(basis.reconstruct(residues).unwrap_err().kind(), ErrorKind::CheckFailed);
        }
    }
}
