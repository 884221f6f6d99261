//! The dihedral transforms of a cut: its rotations and reflections.

/// An optional reflection followed by a rotation, applied to every row of a cut.
#[derive(Clone, Copy)]
pub(super) struct DihedralTransform {
    is_reflected: bool,
    /// The rotation, in columns.
    shift: usize,
}

impl DihedralTransform {
    pub(super) const IDENTITY: Self = Self { is_reflected: false, shift: 0 };

    pub(super) fn iter_all(width: usize) -> impl Iterator<Item = Self> {
        (0..width).flat_map(|shift| [false, true].map(|is_reflected| Self { is_reflected, shift }))
    }

    /// Returns the image of `column` in a row of `width` columns.
    pub(super) fn map_column(self, column: usize, width: usize) -> usize {
        (self.shift + if self.is_reflected { width - 1 - column } else { column }) % width
    }

    /// Returns the image of `pattern`, whose `bit_count` bits form rows of `width` bits.
    pub(super) fn map_pattern(self, pattern: u64, bit_count: usize, width: usize) -> u64 {
        (0..bit_count)
            .step_by(width)
            .map(|start_bit| self.map_row(pattern >> start_bit & create_low_mask(width), width) << start_bit)
            .sum()
    }

    fn map_row(self, row: u64, width: usize) -> u64 {
        let row = u128::from(if self.is_reflected { row.reverse_bits() >> (64 - width) } else { row }) << self.shift;
        (row | row >> width) as u64 & create_low_mask(width)
    }
}

fn create_low_mask(bit_count: usize) -> u64 {
    u64::MAX >> (64 - bit_count)
}
