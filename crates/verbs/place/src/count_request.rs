//! Requests for counts by size, and estimates of the counts' bit lengths.

use boardcount_math::Modulus;
use num_bigint::BigUint;

/// The sizes whose counts are requested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SizeRequest {
    /// The sum of the counts of all sizes.
    Total,
    /// Each size from 0 to this value, or to the maximum size of a placement if that is smaller.
    UpTo(usize),
    Exactly(usize),
    /// This many consecutive sizes, ending with the maximum size of a placement.
    Largest(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CountRequest {
    pub(super) sizes: SizeRequest,
    pub(super) modulus: Option<Modulus>,
    /// Whether this is the second count of a verification, which must be computed differently from the first.
    pub(super) is_verification: bool,
}

impl CountRequest {
    pub(super) fn new_exact(sizes: SizeRequest) -> Self {
        Self { sizes, modulus: None, is_verification: false }
    }

    /// Returns the request for one of several connected components, each of which may hold any part of the pieces.
    pub(super) fn to_component_request(self) -> Self {
        if let SizeRequest::Exactly(size) = self.sizes { Self { sizes: SizeRequest::UpTo(size), ..self } } else { self }
    }

    /// Returns the request that verifies this one.
    pub(super) fn to_verification(self) -> Self {
        Self { modulus: Some(Modulus::select_check_modulus(self.modulus)), is_verification: true, ..self }
    }

    pub(super) fn apply_modulus(self, count: BigUint) -> BigUint {
        Modulus::reduce_optional(self.modulus, count)
    }

    /// Returns the number of counts stored if the largest placement has `max_placement_size` pieces.
    pub(super) fn count_terms(self, max_placement_size: f64) -> f64 {
        match self.sizes {
            SizeRequest::Total => 1.0,
            SizeRequest::UpTo(max_size) | SizeRequest::Exactly(max_size) => {
                max_placement_size.min(max_size as f64) + 1.0
            }
            SizeRequest::Largest(size_count) => (max_placement_size + 1.0).min(size_count as f64),
        }
    }

    /// Estimates the bit length of a stored count, for `square_count` squares and `2^total_bits` placements in total.
    pub(super) fn estimate_bits(self, total_bits: f64, square_count: f64) -> f64 {
        match self.sizes {
            SizeRequest::Total => total_bits,
            SizeRequest::UpTo(max_size) | SizeRequest::Exactly(max_size) => {
                total_bits.min(compute_binomial_sum_bit_bound(max_size as f64, square_count))
            }
            // Maximum placements are far fewer than the total; each size below the maximum multiplies the count by at
            // most about `square_count`.
            SizeRequest::Largest(size_count) => {
                total_bits.min(total_bits / 4.0 + compute_binomial_sum_bit_bound(size_count as f64 - 1.0, square_count))
            }
        }
    }
}

impl SizeRequest {
    pub(super) const ALL_SIZES: Self = Self::UpTo(usize::MAX);

    /// Returns a proven upper bound on the bit length of any requested count, for any conflict graph.
    pub(super) fn compute_max_bits(self, square_count: f64) -> f64 {
        match self {
            Self::UpTo(max_size) | Self::Exactly(max_size) => {
                compute_binomial_sum_bit_bound(max_size as f64, square_count)
            }
            Self::Total | Self::Largest(_) => square_count,
        }
    }
}

/// Returns an upper bound on log2 of the number of ways to choose at most `max_size` of `square_count` squares.
fn compute_binomial_sum_bit_bound(max_size: f64, square_count: f64) -> f64 {
    if max_size >= square_count {
        square_count
    } else {
        max_size * libm::log2(std::f64::consts::E * square_count / max_size.max(1.0))
    }
}
