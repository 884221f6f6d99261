"""The options that constrain placements, shared by `place`, `list` and `sample`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, Union

from ._arguments import IntegerLike, Options, format_number, matches_keyword, parse_flag, parse_integer
from ._board import build_question
from ._nodes import format_fixed_squares
from ._plain import OptionValues, Question
from ._weights import apply_weights

Size = Union[IntegerLike, Decimal, str]
Number = Union[float, Decimal, Fraction, str]


class FixedSquareOptions(Options, total=False):
    radius: float | str | None
    occupied: Any
    empty: Any


class ConstraintOptions(FixedSquareOptions, total=False):
    rule: Literal["independent", "maximal", "dominating", "total-dominating"] | None
    symmetric: Literal["half-turn", "quarter-turn", "left-right", "up-down", "diagonal", "antidiagonal"] | None


class WeightOptions(ConstraintOptions, total=False):
    weights: Any
    weighted: bool


def build_placement_question(
    verb: str, piece: str, board: Any, k: Size | None, verb_options: OptionValues, options: Mapping[str, Any]
) -> Question:
    """Builds a question from `verb_options` and the board, constraint and weight options in `options`."""
    question = build_question(verb, _apply_radius(piece, options.get("radius")), board, verb_options, options)
    question = apply_weights(question, options.get("weights"), parse_flag(options.get("weighted"), "weighted"))
    constraints: OptionValues = {
        "k": None if k is None else _parse_size(k, is_weighted(question)),
        **{name: None if options.get(name) is None else str(options[name]) for name in ("rule", "symmetric")},
        **{name: format_fixed_squares(options.get(name), name, question) for name in ("occupied", "empty")},
    }
    return replace(question, options={**verb_options, **constraints})


def is_weighted(question: Question) -> bool:
    return question.source.weighted or question.source.weight_file is not None


def _apply_radius(piece: str, radius: float | str | None) -> str:
    if radius is None:
        return piece
    if not matches_keyword(piece, "disk"):
        raise ValueError(f"radius={radius!r} requires the piece 'disk', not {piece!r}; change the piece or omit radius")
    return f"disk:{radius!s}"


def _parse_size(k: Any, has_weights: bool) -> int | str | None:
    if isinstance(k, str) and k.lower().startswith(("max", "min")):
        return k
    return format_number(k, "k") if has_weights else parse_integer(k, "k")
