//! The options that define a valid placement. `place`, `list` and `sample` share them.

use boardcount_board::Square;
use boardcount_math::{Fraction, Weight};
use boardcount_place::{Load, Pieces, Rule, Symmetry, WeightSelector};
use boardcount_render::Picture;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use crate::answer::CountKey;
use crate::instance::Instance;
use crate::number::{self, format_plural};
use crate::options::{Options, Value, check_exclusive};
use crate::polynomial::Polynomial;
use crate::square_resolver::{SquareResolver, any_square_uses};
use crate::term_index::Variable;

#[derive(Debug)]
pub(super) struct PlacementOptions {
    /// The value of the option `k`.
    size: Option<SizeOption>,
    pub(super) sums_all_sizes: bool,
    rule: Rule,
    /// The unresolved texts of the squares that must hold a piece.
    occupied: Vec<String>,
    /// The unresolved texts of the squares that must hold no piece.
    empty: Vec<String>,
    required_symmetry: Option<Symmetry>,
    pub(super) is_up_to_symmetry: bool,
    has_no_shifts: bool,
    pub(super) fugacity: Option<Fraction>,
}

/// The value of the option `k`.
#[derive(Debug)]
enum SizeOption {
    /// A non-negative integer, or a polynomial in the variables.
    Integer(Polynomial),
    /// A keyword such as `max-1`, or a weight that is not a non-negative integer.
    Other(Load),
}

/// The options, with their squares resolved on a board.
pub(super) struct ResolvedPlacementOptions<'a> {
    options: &'a PlacementOptions,
    occupied: Vec<Square>,
    empty: Vec<Square>,
}

impl SizeOption {
    fn new(value: Value) -> Result<Self> {
        let size = match value {
            Value::Number(number) => Some(Self::Integer(number)),
            Value::Text(text) => Self::parse(&text.to_lowercase().replace(' ', "")).map(Self::Other),
            _ => None,
        };
        let expected_values = " takes a number, 'max' or 'min', or an offset from those, such as 'max-1' or 'min+2'";
        size.ok_or_else(|| Error::invalid(message![option("k"), expected_values]))
    }

    fn parse(text: &str) -> Option<Load> {
        let parse_offset = |suffix: &str, sign: char| {
            if suffix.is_empty() { Some(0) } else { number::parse(suffix.strip_prefix(sign)?).ok() }
        };
        match text.split_at_checked(3) {
            Some(("max", suffix)) => parse_offset(suffix, '-').map(|offset| Pieces::BelowMax(offset).into()),
            Some(("min", suffix)) => parse_offset(suffix, '+').map(|offset| Pieces::AboveMin(offset).into()),
            _ => text.parse::<Weight>().ok().map(Load::from),
        }
    }
}

impl PlacementOptions {
    pub(super) fn new(options: &mut Options) -> Result<Self> {
        let placement_options = Self {
            size: options.take_value("k")?.map(SizeOption::new).transpose()?,
            sums_all_sizes: options.take_switch("total")?,
            rule: options.take_parsed("rule")?.unwrap_or_default(),
            occupied: options.take_texts("occupied")?,
            empty: options.take_texts("empty")?,
            required_symmetry: options.take_parsed("symmetric")?,
            is_up_to_symmetry: options.take_switch("inequivalent")?,
            has_no_shifts: options.take_switch("no-shifts")?,
            fugacity: options.take_parsed("fugacity")?,
        };
        check_exclusive("k", "total", placement_options.size.is_some() && placement_options.sums_all_sizes)?;
        if placement_options.fugacity.is_some() && !placement_options.sums_all_sizes {
            return Err(Error::invalid(message![option("fugacity"), " needs ", option("total")]));
        }
        if placement_options.has_no_shifts && !placement_options.is_up_to_symmetry {
            return Err(Error::invalid(message![option("no-shifts"), " needs ", option("inequivalent")]));
        }
        Ok(placement_options)
    }

    /// Whether `k` or `total` is set, so that the answer is one count.
    pub(super) fn is_single_count(&self) -> bool {
        self.size.is_some() || self.sums_all_sizes
    }

    /// Whether `k` is relative to the maximum or the minimum.
    pub(super) fn is_relative_to_extremum(&self) -> bool {
        matches!(self.size, Some(SizeOption::Other(Load(WeightSelector::BelowMax(_) | WeightSelector::AboveMin(_)))))
    }

    /// Whether the placements are independent sets, each counted once.
    pub(super) fn counts_independent_sets(&self) -> bool {
        self.rule == Rule::Independent && !self.is_up_to_symmetry
    }

    /// `k`, if it is an integer or a polynomial in the variables.
    pub(super) fn get_piece_count(&self) -> Option<&Polynomial> {
        if let Some(SizeOption::Integer(k)) = &self.size { Some(k) } else { None }
    }

    pub(super) fn size_uses_variable(&self, variable: Variable) -> bool {
        self.get_piece_count().is_some_and(|k| k.uses_variable(variable))
    }

    pub(super) fn squares_use_variable(&self, variable: Variable) -> bool {
        any_square_uses(&self.occupied, variable) || any_square_uses(&self.empty, variable)
    }

    /// Returns the size or weight that `k` selects for `instance`, or any size if `k` is absent.
    pub(super) fn resolve_load(&self, instance: Instance) -> Result<Load> {
        match &self.size {
            None => Ok(Pieces::Any.into()),
            Some(SizeOption::Integer(k)) => {
                Ok(Pieces::Exactly(k.evaluate_unsigned(instance.index, option("k"))?).into())
            }
            Some(SizeOption::Other(Load(WeightSelector::Exactly(k))))
                if CountKey::from_board(instance.board) == CountKey::Pieces && k.0.to_u64().is_none() =>
            {
                Err(Error::invalid(message![
                    option("k"),
                    format!(" is {k}; without weights it must be a whole number from 0 to 2^64-1")
                ]))
            }
            Some(SizeOption::Other(load)) => Ok(load.clone()),
        }
    }

    pub(super) fn resolve_squares(&self, resolver: SquareResolver) -> Result<ResolvedPlacementOptions<'_>> {
        if self.fugacity.is_some() && CountKey::from_board(resolver.board) == CountKey::Weight {
            return Err(Error::invalid(message![option("fugacity"), " cannot be used on a board with weights"]));
        }
        Ok(ResolvedPlacementOptions {
            options: self,
            occupied: resolver.resolve_squares("occupied", &self.occupied)?,
            empty: resolver.resolve_squares("empty", &self.empty)?,
        })
    }
}

impl ResolvedPlacementOptions<'_> {
    pub(super) fn to_library_question<'a>(&'a self, instance: Instance<'a>) -> boardcount_place::Place<'a> {
        let PlacementOptions { rule, required_symmetry, is_up_to_symmetry, has_no_shifts, .. } = *self.options;
        let question = boardcount_place::place(instance.piece, instance.board)
            .rule(rule)
            .symmetric(required_symmetry)
            .inequivalent(is_up_to_symmetry);
        let boardcount_place::Place(request) =
            question.no_shifts(has_no_shifts).occupied(&self.occupied).empty(&self.empty);
        boardcount_place::Place(request.with_weighting(CountKey::from_board(instance.board) == CountKey::Weight))
    }

    /// The noun for a placement in a title, such as "dominating placement".
    pub(super) fn format_noun(&self) -> String {
        let rule_prefix = (self.options.rule != Rule::Independent).then(|| format!("{} ", self.options.rule));
        let symmetry_prefix = self.options.required_symmetry.map(|symmetry| format!("{symmetry} symmetric "));
        format!("{}{}placement", symmetry_prefix.unwrap_or_default(), rule_prefix.unwrap_or_default())
    }

    pub(super) fn draw_fixed_squares<'a>(&self, picture: Picture<'a>) -> Picture<'a> {
        picture.with_fixed_squares(&self.occupied, &self.empty)
    }
}

/// Formats `k` for a title, such as "5 pieces".
pub(super) fn format_size(k: &Weight, key: CountKey) -> String {
    k.0.to_u64()
        .filter(|_| key == CountKey::Pieces)
        .map_or_else(|| format!("weight {k}"), |piece_count| format_plural(piece_count, "piece"))
}
