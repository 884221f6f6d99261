//! The Berlekamp-Massey algorithm: finds the shortest linear recurrence of a sequence modulo a prime, incrementally, in
//! O(n^2).

use crate::Modulus;

pub(super) struct BerlekampMassey {
    modulus: Modulus,
    terms: Vec<u64>,
    /// The connection polynomial: the sum of `connection[i] * terms[n - i]` is zero for every n from the order on. Its
    /// length is the order plus 1.
    connection: Vec<u64>,
    /// The connection polynomial before the order last increased.
    previous_connection: Vec<u64>,
    previous_discrepancy_inverse: u64,
    /// The number of terms since the order last increased.
    shift: usize,
}

impl BerlekampMassey {
    pub(super) fn new(modulus: Modulus) -> Self {
        Self {
            modulus,
            terms: Vec::new(),
            connection: vec![1],
            previous_connection: vec![1],
            previous_discrepancy_inverse: 1,
            shift: 0,
        }
    }

    /// Whether the number of terms is at least twice the order plus `extra_terms`. Any sequence of twice the order in
    /// length satisfies some recurrence of that order, so only the extra terms are evidence.
    pub(super) fn has_held_for(&self, extra_terms: usize) -> bool {
        self.terms.len() >= 2 * (self.connection.len() - 1) + extra_terms
    }

    pub(super) fn push(&mut self, term: u64) {
        let modulus = self.modulus;
        self.terms.push(term);
        self.shift += 1;
        let discrepancy =
            modulus.compute_dot_product(self.connection.iter().copied().zip(self.terms.iter().rev().copied()));
        if discrepancy == 0 {
            return;
        }
        let required_len = self.shift + self.previous_connection.len();
        let old_connection = (required_len > self.connection.len()).then(|| self.connection.clone());
        self.connection.resize(required_len.max(self.connection.len()), 0);
        modulus.subtract_multiple(
            &mut self.connection[self.shift..],
            &self.previous_connection,
            modulus.mul(discrepancy, self.previous_discrepancy_inverse),
        );
        if let Some(old_connection) = old_connection {
            (self.previous_connection, self.previous_discrepancy_inverse, self.shift) =
                (old_connection, modulus.invert(discrepancy).unwrap_or_default(), 0);
        }
    }

    /// Returns the monic characteristic polynomial, lowest coefficient first.
    pub(super) fn into_polynomial(self) -> Vec<u64> {
        self.connection.into_iter().rev().collect()
    }
}
