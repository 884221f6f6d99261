//! A finite group of isometries of a board, and its classes of elements with equally many invariant placements.

use boardcount_board::{Axis, Square};
use boardcount_runtime::{Result, Run};
use num_integer::Integer;

use super::LinearMap;

/// A rotation or reflection, followed by a shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Isometry {
    pub(crate) linear_map: LinearMap,
    /// Along a wrapped axis, it is reduced modulo the axis length.
    pub(crate) shift: [i64; 2],
}

/// Every element is the composition of one of the `translations` with one of the coset `representatives`.
pub(crate) struct Group {
    axes: Axes,
    /// One for each rotation or reflection that occurs. The identity is first.
    representatives: Vec<Isometry>,
    /// The identity is first.
    translations: Vec<Isometry>,
    /// The generators of `translations`.
    generators: Vec<Isometry>,
    /// Whether each shift is one of `translations`, indexed by [`Axes::get_shift_index`].
    is_translation_by_shift: Vec<bool>,
}

/// A class of group elements that generate conjugate cyclic subgroups.
pub(crate) struct SymmetryClass {
    pub(crate) representative: Isometry,
    pub(crate) element_count: u64,
    /// No orbit of squares under the representative is smaller.
    pub(crate) min_orbit_size: usize,
}

/// The row and column axes of a non-empty board.
#[derive(Clone, Copy)]
pub(crate) struct Axes(pub(crate) [Axis; 2]);

impl Isometry {
    pub(crate) const IDENTITY: Self = Self { linear_map: LinearMap::IDENTITY, shift: [0, 0] };
}

impl Axes {
    #[inline]
    pub(crate) fn wrap_position(self, [row, col]: [i64; 2]) -> [i64; 2] {
        let wrap_along = |axis: Axis, index: i64| if axis.wraps { index.rem_euclid(axis.len) } else { index };
        [wrap_along(self.0[0], row), wrap_along(self.0[1], col)]
    }

    pub(crate) fn apply_isometry(self, isometry: Isometry, square: Square) -> Square {
        let [row, col] = isometry.linear_map.apply([square.row, square.col]);
        let [row, col] = self.wrap_position([row + isometry.shift[0], col + isometry.shift[1]]);
        Square::new(row, col)
    }

    /// Whether `linear_map` maps the period lattice of the wrapped axes to itself.
    pub(crate) fn are_preserved_by(self, linear_map: LinearMap) -> bool {
        let periods = [[self.0[0].len, 0], [0, self.0[1].len]];
        (0..2).all(|axis| !self.0[axis].wraps || self.wrap_position(linear_map.apply(periods[axis])) == [0, 0])
    }

    fn compose(self, second: Isometry, first: Isometry) -> Isometry {
        let Square { row, col } = self.apply_isometry(second, Square::new(first.shift[0], first.shift[1]));
        Isometry { linear_map: second.linear_map.compose(first.linear_map), shift: [row, col] }
    }

    /// Lists the powers of `isometry`, from the identity to the inverse.
    fn list_powers(self, isometry: Isometry) -> Vec<Isometry> {
        let get_next =
            |&power: &Isometry| Some(self.compose(isometry, power)).filter(|&next| next != Isometry::IDENTITY);
        std::iter::successors(Some(Isometry::IDENTITY), get_next).collect()
    }

    /// Returns the number of shifts along the wrapped axes.
    fn count_shifts(self) -> usize {
        self.0.iter().filter(|axis| axis.wraps).map(|axis| axis.len as usize).product()
    }

    /// Returns the index of `shift` in `0..self.count_shifts()`.
    fn get_shift_index(self, shift: [i64; 2]) -> usize {
        (0..2).filter(|&axis| self.0[axis].wraps).fold(0, |index, axis| index * self.0[axis].len + shift[axis]) as usize
    }
}

impl Group {
    /// Creates the trivial group.
    pub(crate) fn new(axes: Axes) -> Self {
        let (identity, mut is_translation_by_shift) = (vec![Isometry::IDENTITY], vec![false; axes.count_shifts()]);
        is_translation_by_shift[0] = true;
        Self {
            axes,
            representatives: identity.clone(),
            translations: identity,
            generators: Vec::new(),
            is_translation_by_shift,
        }
    }

    pub(crate) fn contains_translation(&self, translation: Isometry) -> bool {
        self.is_translation_by_shift[self.axes.get_shift_index(translation.shift)]
    }

    /// Adds a `translation` that is not yet in the group, and its compositions with all the existing translations.
    pub(crate) fn add_translation(&mut self, translation: Isometry) {
        let (old_translation_count, mut power) = (self.translations.len(), translation);
        while !self.contains_translation(power) {
            for index in 0..old_translation_count {
                let sum = self.axes.compose(power, self.translations[index]);
                self.is_translation_by_shift[self.axes.get_shift_index(sum.shift)] = true;
                self.translations.push(sum);
            }
            power = self.axes.compose(translation, power);
        }
        self.generators.push(translation);
    }

    /// The caller must add one for each rotation or reflection, so that the group is closed under composition.
    pub(crate) fn add_representative(&mut self, isometry: Isometry) {
        self.representatives.push(isometry);
    }

    /// Lists `[generator, inverse]` for each generator of the group. The translations are first.
    fn list_conjugators(&self) -> Vec<[Isometry; 2]> {
        let with_inverse = |&isometry: &Isometry| [isometry, self.axes.list_powers(isometry).pop().unwrap_or(isometry)];
        self.generators.iter().chain(&self.representatives[1..]).map(with_inverse).collect()
    }

    fn conjugate(&self, element: Isometry, [conjugator, inverse]: [Isometry; 2]) -> Isometry {
        self.axes.compose(conjugator, self.axes.compose(element, inverse))
    }

    /// Returns a generator that does not normalise the cyclic subgroup of `element`, or `None` if that subgroup is
    /// normal.
    pub(crate) fn find_non_normalizer(&self, element: Isometry) -> Option<Isometry> {
        let powers = self.axes.list_powers(element);
        let mut conjugators = self.list_conjugators().into_iter();
        conjugators
            .find(|&conjugator| !powers.contains(&self.conjugate(element, conjugator)))
            .map(|[isometry, _]| isometry)
    }

    /// The class of the identity is first. The time is about linear in the order of the group.
    pub(crate) fn list_classes(&self, run: &Run) -> Result<Vec<SymmetryClass>> {
        let (axes, conjugators, mut classes) = (self.axes, self.list_conjugators(), Vec::new());
        let mut is_seen = vec![false; self.representatives.len() * axes.count_shifts()];
        let mut mark_if_unseen = |element: Isometry| {
            let coset_index =
                self.representatives.iter().position(|isometry| isometry.linear_map == element.linear_map);
            let index =
                coset_index.expect("the group is closed") * axes.count_shifts() + axes.get_shift_index(element.shift);
            !std::mem::replace(&mut is_seen[index], true)
        };
        let iter_coset =
            |&isometry: &Isometry| self.translations.iter().map(move |&shift| axes.compose(shift, isometry));
        for representative in self.representatives.iter().flat_map(iter_coset) {
            if !mark_if_unseen(representative) {
                continue;
            }
            run.check_cancelled()?;
            let powers = axes.list_powers(representative);
            let generator_exponents = (2..powers.len()).filter(|exponent| exponent.gcd(&powers.len()) == 1);
            let mut stack: Vec<Isometry> = generator_exponents
                .map(|exponent| powers[exponent])
                .filter(|&isometry| mark_if_unseen(isometry))
                .collect();
            stack.push(representative);
            let mut element_count = 0;
            while let Some(element) = stack.pop() {
                element_count += 1;
                stack.extend(
                    conjugators
                        .iter()
                        .map(|&conjugator| self.conjugate(element, conjugator))
                        .filter(|&isometry| mark_if_unseen(isometry)),
                );
            }
            // The first power whose linear part is the identity is a translation, and each orbit of a translation has
            // the size of its order.
            classes.push(SymmetryClass {
                representative,
                element_count,
                min_orbit_size: powers.len() / representative.linear_map.list_powers().len(),
            });
        }
        Ok(classes)
    }
}
