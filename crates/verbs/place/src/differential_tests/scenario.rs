//! A random question with every option, and a reference implementation that follows the documented rules directly.

use std::collections::{BTreeMap, BTreeSet};

use boardcount_board::{Board, Square, Wrap};
use boardcount_math::decimal::Decimal;
use boardcount_math::{Random, Weight, iter_word_bits};
use boardcount_piece::Piece;
use boardcount_reference::{Case, arbitrary_case, arbitrary_graph_case, arbitrary_placeable_piece};
use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{Place, Rule, Symmetry, place};

/// The unit of generated weights is this power of ten.
const UNIT_EXPONENT: i32 = -45;

/// A set of squares as a bit mask.
pub(super) type SquareMask = u64;

type Matrix = [[i64; 2]; 2];

#[derive(Clone, Debug)]
pub(super) struct Scenario {
    pub(super) case: Case,
    pub(super) piece: Piece,
    pub(super) board: Board,
    pub(super) rule: Rule,
    occupied: Vec<Square>,
    empty: Vec<Square>,
    /// The weight of each square, in units of `10^UNIT_EXPONENT`.
    pub(super) weights: Option<Vec<BigInt>>,
    required_symmetry: Option<Symmetry>,
    pub(super) is_up_to_symmetry: bool,
    has_no_shifts: bool,
}

/// Generates either any piece with no symmetry options, or a piece with symmetry options whose range is within the
/// distance that [`Scenario::preserves_captures`] checks.
pub(super) fn arbitrary_scenario() -> impl Strategy<Value = Scenario> {
    let arbitrary_board_size =
        || select(vec![(0, 2), (1, 1), (1, 7), (2, 2), (2, 5), (3, 3), (3, 3), (3, 4), (4, 3), (6, 2), (4, 4)]);
    let short_range_pieces =
        "K|W|N|Q|R|B|R2|gold|pawn|fN|hex-wazir|hex-rook|pipes|diamond:1\\+frF\\+blF|fW\\+rW|disk:2".boxed();
    let any_case = prop_oneof![
        3 => arbitrary_case(arbitrary_placeable_piece(), arbitrary_board_size()),
        1 => arbitrary_graph_case(1..13),
    ];
    let flagged_cases = prop_oneof![
        any_case.prop_map(|case| (case, false)),
        arbitrary_case(short_range_pieces, arbitrary_board_size()).prop_map(|case| (case, true))
    ];
    (flagged_cases, select(Rule::ALL.to_vec()), any::<u64>())
        .prop_map(|((case, has_symmetry), rule, seed)| Scenario::new(case, rule, has_symmetry, Random::new(seed)))
}

/// Generates scenarios that are too large for [`Scenario::enumerate_placements`].
pub(super) fn arbitrary_large_scenario() -> impl Strategy<Value = Scenario> {
    (arbitrary_case("K|W|gold|hex-wazir".boxed(), (6..11i64, 6..9i64)), select(Rule::ALL.to_vec()), any::<u64>())
        .prop_map(|(case, rule, seed)| Scenario::new(Case { wrap: Wrap::Flat, ..case }, rule, false, Random::new(seed)))
}

/// Generates a weight in units of `10^UNIT_EXPONENT`. `distribution_index` selects its distribution.
fn generate_weight(distribution_index: u64, random: &mut Random) -> BigInt {
    let unit_weight = BigInt::from(10).pow(UNIT_EXPONENT.unsigned_abs());
    match distribution_index {
        0 => unit_weight * (1 + random.sample_below(3)),
        1 => unit_weight * (random.sample_below(7) as i64 - 3) / 2,
        2 => unit_weight * (random.sample_below(2) * 40 + 2),
        3 => unit_weight * -3,
        4 => unit_weight * (random.sample_below(3_000_000_000) as i64 - 1_000_000_000) / 1_000_000_000,
        _ => unit_weight * (random.sample_below(4) as i64 - 1) + random.sample_below(3),
    }
}

impl Scenario {
    fn new(mut case: Case, rule: Rule, has_symmetry: bool, mut random: Random) -> Self {
        const SYMMETRIES: [Symmetry; 6] = {
            use Symmetry::{Antidiagonal, Diagonal, HalfTurn, LeftRight, QuarterTurn, UpDown};
            [HalfTurn, QuarterTurn, LeftRight, UpDown, Diagonal, Antidiagonal]
        };
        let (square_count, symmetry) = (case.pipe_digits.len(), SYMMETRIES[random.sample_below(6) as usize]);
        // Each square copies the first of its orbit, so that the question is likely to have the symmetry.
        let all_squares: Vec<usize> = (0..square_count).collect();
        let images = find_permutation(&case, symmetry_to_matrix(symmetry), &all_squares).filter(|_| has_symmetry);
        let iter_orbit =
            |square| std::iter::successors(Some(square), |member| images.as_ref().map(|images| images[member])).take(4);
        let representatives: Vec<usize> =
            (0..square_count).map(|square| iter_orbit(square).fold(square, usize::min)).collect();
        case.pipe_digits = representatives.iter().map(|&representative| case.pipe_digits[representative]).collect();
        if has_symmetry && case.rows == case.cols && case.piece.starts_with("hex") && random.sample_below(2) == 0 {
            case.pipe_digits = (0..square_count)
                .map(|index| u8::from(case.get_square(index).row + case.get_square(index).col < case.rows))
                .collect();
        }
        let (weight_distribution_index, fixed_draw_bound) =
            (random.sample_below(12), [1000, 1000, 12, 5][random.sample_below(4) as usize]);
        let weights_and_fixed_draws: Vec<_> = (0..square_count)
            .map(|_| (generate_weight(weight_distribution_index, &mut random), random.sample_below(fixed_draw_bound)))
            .collect();
        let weights: Option<Vec<BigInt>> = (weight_distribution_index < 6).then(|| {
            representatives.iter().map(|&representative| weights_and_fixed_draws[representative].0.clone()).collect()
        });
        let [occupied, empty] = [0, 1].map(|fixed_draw| {
            let fixed_squares = case
                .list_open_squares()
                .into_iter()
                .filter(|&square| weights_and_fixed_draws[representatives[square]].1 == fixed_draw);
            fixed_squares.map(|square| case.get_square(square)).collect()
        });
        let board = match &weights {
            Some(weights) => {
                case.build_board().with_weights(weights.iter().map(|units| units_to_weight(units.clone()))).unwrap()
            }
            None => case.build_board(),
        };
        let symmetry_mode = if has_symmetry { random.sample_below(5) } else { 9 };
        let (required_symmetry, is_up_to_symmetry) =
            ((symmetry_mode < 3).then_some(symmetry), (2..5).contains(&symmetry_mode));
        let has_no_shifts = random.sample_below(3) == 0;
        Self {
            piece: case.parse_piece(),
            board,
            case,
            rule,
            occupied,
            empty,
            weights,
            required_symmetry,
            is_up_to_symmetry,
            has_no_shifts,
        }
    }

    pub(super) fn without_equivalence(self) -> Self {
        Self { is_up_to_symmetry: false, ..self }
    }

    pub(super) fn without_weights(self) -> Self {
        Self { weights: None, ..self }
    }

    pub(super) fn build_question(&self) -> Place<'_> {
        let question = place(&self.piece, &self.board).rule(self.rule).occupied(&self.occupied).empty(&self.empty);
        Place(
            question
                .no_shifts(self.has_no_shifts)
                .symmetric(self.required_symmetry)
                .inequivalent(self.is_up_to_symmetry)
                .0
                .with_weighting(self.weights.is_some()),
        )
    }

    pub(super) fn squares_to_mask(&self, squares: &[Square]) -> SquareMask {
        squares.iter().map(|square| 1 << (square.row * self.case.cols + square.col)).sum()
    }

    /// Returns the size or the weight of a placement, in units of `10^UNIT_EXPONENT`.
    pub(super) fn compute_level(&self, set: SquareMask) -> BigInt {
        let unit_weight = BigInt::from(10).pow(UNIT_EXPONENT.unsigned_abs());
        iter_word_bits(set)
            .map(|square| self.weights.as_ref().map_or(&unit_weight, |weights| &weights[square as usize]))
            .sum()
    }

    /// Lists the placements, or one of each equivalence class if those are counted. Returns `None` if the required
    /// symmetry is invalid.
    pub(super) fn enumerate_placements(&self) -> Option<Vec<SquareMask>> {
        let (case, open_squares) = (&self.case, self.case.list_open_squares());
        let destination_lists = case.build_reference_graph(&self.piece.captures).into_iter().enumerate();
        let attack_masks: Vec<SquareMask> =
            destination_lists.map(|(from, to)| to.iter().fold(0, |set, to| set | 1 << to) & !(1 << from)).collect();
        let open_mask: SquareMask = open_squares.iter().map(|square| 1 << square).sum();
        let compute_attacked_mask = |set: SquareMask| {
            iter_word_bits(set).fold(0, |attacked_mask, square| attacked_mask | attack_masks[square as usize])
        };
        let is_independent = |set: SquareMask| compute_attacked_mask(set) & set == 0;
        let satisfies_rule = |set: SquareMask| match self.rule {
            Rule::Independent => is_independent(set),
            Rule::Maximal => {
                is_independent(set)
                    && iter_word_bits(open_mask & !set).all(|extra_square| !is_independent(set | 1 << extra_square))
            }
            Rule::Dominating => compute_attacked_mask(set) | set == open_mask,
            Rule::TotalDominating => compute_attacked_mask(set) == open_mask,
        };
        let (occupied_mask, empty_mask) = (self.squares_to_mask(&self.occupied), self.squares_to_mask(&self.empty));
        let subsets = (0..1 << case.pipe_digits.len())
            .filter(|set| set & !open_mask == 0 && set & occupied_mask == occupied_mask && set & empty_mask == 0);
        let mut placements: Vec<SquareMask> = subsets.filter(|&set| satisfies_rule(set)).collect();

        let permute = |set: SquareMask, images: &BTreeMap<usize, usize>| {
            iter_word_bits(set).map(|square| 1 << images[&(square as usize)]).sum::<SquareMask>()
        };
        let filter_symmetry = |(matrix, images): (Matrix, BTreeMap<usize, usize>)| {
            let preserves_square = |(&from, &to): (&usize, &usize)| {
                permute(attack_masks[from], &images) == attack_masks[to]
                    && self.compute_level(1 << from) == self.compute_level(1 << to)
            };
            (self.preserves_captures(matrix)
                && images.iter().all(preserves_square)
                && permute(occupied_mask, &images) == occupied_mask
                && permute(empty_mask, &images) == empty_mask)
                .then_some(images)
        };
        if let Some(required_symmetry) = self.required_symmetry {
            let images = filter_symmetry((
                symmetry_to_matrix(required_symmetry),
                find_permutation(case, symmetry_to_matrix(required_symmetry), &open_squares)?,
            ))?;
            placements.retain(|&set| permute(set, &images) == set);
        }
        if self.is_up_to_symmetry {
            let iter_permutations = |matrix| {
                let permutations = if self.has_no_shifts {
                    Vec::from_iter(find_permutation(case, matrix, &open_squares))
                } else {
                    list_shifted_permutations(case, matrix, &open_squares)
                };
                permutations.into_iter().map(move |images| (matrix, images))
            };
            let group: Vec<_> =
                self.list_point_group().into_iter().flat_map(iter_permutations).filter_map(filter_symmetry).collect();
            let canonicalize =
                |set: SquareMask| group.iter().map(|images| permute(set, images)).fold(set, SquareMask::min);
            placements =
                placements.into_iter().map(canonicalize).collect::<BTreeSet<SquareMask>>().into_iter().collect();
        }
        Some(placements)
    }

    /// Lists the matrices that preserve the norm of the piece's lattice, which is square or hexagonal.
    fn list_point_group(&self) -> Vec<Matrix> {
        let cross_coefficient = i64::from(self.preserves_captures([[1, 1], [-1, 0]]));
        let squared_norm = |[row, col]: [i64; 2]| row * row + cross_coefficient * row * col + col * col;
        let matrices = (0..81).map(|code| [[code % 3 - 1, code / 3 % 3 - 1], [code / 9 % 3 - 1, code / 27 - 1]]);
        matrices
            .filter(|&matrix| {
                [[1, 0], [0, 1], [1, 1]]
                    .into_iter()
                    .all(|vector| squared_norm(apply_matrix(matrix, vector)) == squared_norm(vector))
            })
            .collect()
    }

    /// Whether `matrix` preserves the captures on an empty board, up to a distance of three squares.
    fn preserves_captures(&self, matrix: Matrix) -> bool {
        let large_case = Case { rows: 13, cols: 13, pipe_digits: vec![1; 169], wrap: Wrap::Flat, ..self.case.clone() };
        let destinations =
            large_case.list_destinations(&self.piece.captures, 84).into_iter().map(|to| large_case.get_square(to));
        let offsets: Vec<[i64; 2]> = destinations.map(|to| [to.row - 6, to.col - 6]).collect();
        offsets
            .iter()
            .filter(|[row, col]| row.abs().max(col.abs()) <= 3)
            .all(|&offset| offsets.contains(&apply_matrix(matrix, offset)))
    }

    /// Returns the count of each weight that occurs or, without weights, of every size up to the largest.
    pub(super) fn count_by_level(&self, placements: &[SquareMask]) -> BTreeMap<BigInt, BigUint> {
        let mut counts = BTreeMap::<BigInt, BigUint>::new();
        let max_size = placements.iter().map(|set| set.count_ones()).max().filter(|_| self.weights.is_none());
        counts.extend(
            max_size
                .into_iter()
                .flat_map(|max_size| 0..=max_size)
                .map(|size| (self.compute_level((1 << size) - 1), BigUint::ZERO)),
        );
        placements.iter().for_each(|&set| *counts.entry(self.compute_level(set)).or_default() += 1u8);
        counts
    }
}

pub(super) fn units_to_weight(units: BigInt) -> Weight {
    Weight(Decimal::new(units, UNIT_EXPONENT))
}

fn symmetry_to_matrix(symmetry: Symmetry) -> Matrix {
    match symmetry {
        Symmetry::HalfTurn => [[-1, 0], [0, -1]],
        Symmetry::QuarterTurn => [[0, -1], [1, 0]],
        Symmetry::LeftRight => [[1, 0], [0, -1]],
        Symmetry::UpDown => [[-1, 0], [0, 1]],
        Symmetry::Diagonal => [[0, 1], [1, 0]],
        Symmetry::Antidiagonal => [[0, -1], [-1, 0]],
    }
}

fn apply_matrix(matrix: Matrix, [row, col]: [i64; 2]) -> [i64; 2] {
    matrix.map(|[a, b]| a * row + b * col)
}

/// Returns the image of each of `squares`, if some shift maps them back onto themselves and joined edges onto joined
/// edges.
fn find_permutation(case: &Case, matrix: Matrix, squares: &[usize]) -> Option<BTreeMap<usize, usize>> {
    let (side_lengths, wraps) = ([case.rows, case.cols], [case.wrap == Wrap::Torus, case.wrap != Wrap::Flat]);
    let shifts = (-8..=8).flat_map(|row_shift| (-8..=8).map(move |col_shift| [row_shift, col_shift]));
    let preserves_seams = |shift: &[i64; 2]| {
        (0..2).all(|axis| {
            let source_axes: Vec<usize> = (0..2).filter(|&source_axis| matrix[axis][source_axis] != 0).collect();
            let [source_axis] = source_axes[..] else { return wraps == [false; 2] };
            let seam_shift = if matrix[axis][source_axis] < 0 { side_lengths[axis] - 1 } else { 0 };
            wraps[axis] == wraps[source_axis]
                && (!wraps[axis] || side_lengths[axis] == side_lengths[source_axis] && shift[axis] == seam_shift)
        })
    };
    shifts.filter(preserves_seams).find_map(|[row_shift, col_shift]| {
        let find_image = |&from: &usize| {
            let [row, col] = apply_matrix(matrix, [case.get_square(from).row, case.get_square(from).col]);
            squares
                .iter()
                .find(|&&to| case.get_square(to) == Square::new(row + row_shift, col + col_shift))
                .map(|&to| (from, to))
        };
        squares.iter().map(find_image).collect()
    })
}

/// Returns the images of `squares` for every shift, including across joined edges, that maps them back onto themselves.
fn list_shifted_permutations(case: &Case, matrix: Matrix, squares: &[usize]) -> Vec<BTreeMap<usize, usize>> {
    let (side_lengths, wraps) = ([case.rows.max(1), case.cols], [case.wrap == Wrap::Torus, case.wrap != Wrap::Flat]);
    let wrap_position = |position: [i64; 2]| {
        [0, 1].map(|axis| if wraps[axis] { position[axis].rem_euclid(side_lengths[axis]) } else { position[axis] })
    };
    let periods = [[side_lengths[0], 0], [0, side_lengths[1]]];
    if (0..2).any(|axis| wraps[axis] && wrap_position(apply_matrix(matrix, periods[axis])) != [0, 0]) {
        return Vec::new();
    }
    let shifts: BTreeSet<[i64; 2]> =
        (-8..=8).flat_map(|row_shift| (-8..=8).map(move |col_shift| wrap_position([row_shift, col_shift]))).collect();
    let find_images = |[row_shift, col_shift]: [i64; 2]| {
        let find_image = |&from: &usize| {
            let [row, col] = apply_matrix(matrix, [case.get_square(from).row, case.get_square(from).col]);
            let [row, col] = wrap_position([row + row_shift, col + col_shift]);
            squares.iter().find(|&&to| case.get_square(to) == Square::new(row, col)).map(|&to| (from, to))
        };
        squares.iter().map(find_image).collect()
    };
    shifts.into_iter().filter_map(find_images).collect()
}
