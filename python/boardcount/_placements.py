"""The verbs `place`, `hardness` and `formula`."""

from __future__ import annotations

import os
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._arguments import (
    IntegerLike,
    RunOptions,
    format_number,
    parse_flag,
    parse_integer,
    parse_modulus,
    parse_resources,
)
from ._conditions import (
    ConstraintOptions,
    FixedSquareOptions,
    Number,
    Size,
    WeightOptions,
    build_placement_question,
    is_weighted,
)
from ._plain import OptionValues, Question
from ._recurrence import Recurrence, compute_recurrence, parse_strip
from ._results import Formula, Map, Plan

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _CountOptions(ConstraintOptions, total=False):
    inequivalent: bool
    no_shifts: bool
    mod: IntegerLike | None
    verify: bool
    work: str | os.PathLike[str] | None


class _WeightedCountOptions(_CountOptions, WeightOptions, total=False):
    pass


@overload
def place(
    piece: str, board: Any, k: Size, *, map: Literal[False] = ..., **options: Unpack[_WeightedCountOptions]
) -> int: ...
@overload
def place(
    piece: str, board: Any, *, total: Literal[True], map: Literal[False] = ..., **options: Unpack[_WeightedCountOptions]
) -> int: ...
@overload
def place(
    piece: str,
    board: Any,
    *,
    top: IntegerLike | None = ...,
    bottom: IntegerLike | None = ...,
    **options: Unpack[_CountOptions],
) -> dict[int, int]: ...
@overload
def place(
    piece: str,
    board: Any,
    k: Size | None = ...,
    *,
    total: bool = ...,
    map: Literal[True],
    share: bool = ...,
    fugacity: Number | None = ...,
    **options: Unpack[_WeightedCountOptions],
) -> Map: ...
@overload
def place(
    piece: str,
    board: Any,
    k: IntegerLike | None = ...,
    *,
    total: bool = ...,
    recurrence: Literal[True],
    **options: Unpack[_CountOptions],
) -> Recurrence: ...
@overload
def place(
    piece: str,
    board: Any,
    k: Size | None = ...,
    *,
    total: bool = ...,
    top: IntegerLike | None = ...,
    bottom: IntegerLike | None = ...,
    size: bool = ...,
    map: bool = ...,
    share: bool = ...,
    fugacity: Number | None = ...,
    recurrence: bool = ...,
    plan: bool = ...,
    **options: Unpack[_WeightedCountOptions],
) -> Any: ...
def place(
    piece: str,
    board: Any,
    k: Size | None = None,
    *,
    total: bool = False,
    top: IntegerLike | None = None,
    bottom: IntegerLike | None = None,
    size: bool = False,
    map: bool = False,
    share: bool = False,
    fugacity: Number | None = None,
    recurrence: bool = False,
    plan: bool = False,
    inequivalent: bool = False,
    no_shifts: bool = False,
    mod: IntegerLike | None = None,
    verify: bool = False,
    work: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Any:
    """Counts the ways to place identical pieces so that none attacks another. Returns {k: count} by default.

    >>> place("king", 3)
    {0: 1, 1: 9, 2: 16, 3: 8, 4: 1}
    >>> place("disk", [(0, 0), (0.3, 0.4), (1, 0)], radius=0.5, total=True)
    6
    >>> place("queen", 8, rule="dominating", bottom=1)
    {5: 4860}

    What to return:

    k             one count, for this many pieces, or for "max", "min", "max-1", "min+2" and so on
    size          with "max" or "min", k itself and not the count; None if there is no placement
    total         the sum over all k
    fugacity      with `total`, the sum of fugacity**k over the placements, as an int or a Fraction
    top, bottom   only this many of the largest k, or of the smallest from the minimum feasible k; much faster
    map           with `k` or `total`, how many of the placements have a piece on each square
    share         with `map`, each square's fraction of the placements, as a float
    recurrence    with `k` or `total`, the `Recurrence` of the counts on a strip such as "3xn" or ("2n+1", 4)
    plan          a `Plan` of the method, its time and its memory, instead of the answer

    Which placements count:

    rule          "independent", "maximal", "dominating" or "total-dominating"
    radius        for the piece "disk": points or squares at most this far apart conflict
    occupied      only those with a piece on this square, node or point, or on each of a list or a Boolean mask
    empty         the same, with no piece
    weights       a matrix, a list or a dict by node, or a pathlib.Path; k is then the total weight, as a Decimal
    weighted      takes the weights from the board: its file, its column "weight", or that attribute of its nodes
    symmetric     "half-turn", "quarter-turn", "left-right", "up-down", "diagonal" or "antidiagonal"
    inequivalent  counts placements once if they differ by a rotation, a reflection or a shift across joined edges
    no_shifts     with `inequivalent`, excludes the shifts

    How to count:

    mod           the modulus of the counts, from 1 to 2**63 - 1
    verify        counts again by an independent method, and raises RuntimeError if the two differ
    work          a checkpoint directory that stores completed passes, so that a repeated call resumes

    The piece "disk" takes coordinates as its board, and the piece "graph" edges or a graph. For leapers, time and
    memory are exponential in the board's shorter side. For most riders, time is proportional to the count.
    """
    verb_options: OptionValues = {
        "total": parse_flag(total, "total"),
        "top": None if top is None else parse_integer(top, "top", min_value=1),
        "bottom": None if bottom is None else parse_integer(bottom, "bottom", min_value=1),
        "size": parse_flag(size, "size"),
        "map": parse_flag(map, "map"),
        "share": parse_flag(share, "share"),
        "fugacity": format_number(fugacity, "fugacity"),
        "inequivalent": parse_flag(inequivalent, "inequivalent"),
        "no-shifts": parse_flag(no_shifts, "no_shifts"),
        "mod": parse_modulus(mod),
        "verify": parse_flag(verify, "verify"),
        "work": None if work is None else Path(work),
    }
    board, sides = parse_strip(board) if parse_flag(recurrence, "recurrence") else (board, None)
    question, resources = (
        build_placement_question("place", piece, board, k, verb_options, options),
        parse_resources(options, WeightOptions),
    )
    if sides:
        return compute_recurrence(question, sides, resources, parse_flag(plan, "plan"))
    if parse_flag(plan, "plan"):
        return Plan(*_native.plan(question, resources))
    return _convert_answer(question, _native.answer(question, resources))


def _convert_answer(question: Question, answer: Any) -> Any:
    verb_options, size_type = question.options, Decimal if is_weighted(question) else int
    if verb_options["map"]:
        rows, shares = answer
        if verb_options["fugacity"] is not None and not verb_options["share"]:
            rows = [[None if cell is None else _build_fraction(*cell) for cell in row] for row in rows]
        label = "all placements" if verb_options["k"] is None else f"all placements, k = {verb_options['k']}"
        return Map(question, label, rows, shares)
    if verb_options["fugacity"] is not None:
        return _build_fraction(*answer)
    if verb_options["size"]:
        return None if answer is None else size_type(answer)
    return answer if isinstance(answer, int) else {size_type(k): count for k, count in answer[0]}


def _build_fraction(numerator: int, denominator: int) -> int | Fraction:
    return numerator if denominator == 1 else Fraction(numerator, denominator)


def hardness(piece: str, board: Any, **options: Unpack[FixedSquareOptions]) -> float | None:
    """Returns count(m - 1) / (m * count(m)), where m is the maximum number of pieces.

    >>> hardness("king", 3)
    2.0

    The ratio measures how hard it is to find a maximum placement by annealing. It takes no rule or weights, and is None
    if m is 0.
    """
    resources = parse_resources(options, FixedSquareOptions)
    _, ratio = _native.answer(build_placement_question("place", piece, board, None, {"top": 2}, options), resources)
    return None if ratio is None else float(ratio)


def formula(piece: str, k: IntegerLike, **options: Unpack[RunOptions]) -> Formula:
    """Derives the placements of `k` leapers on n x n as a polynomial in n, and checks it against a direct count.

    >>> formula("king", 2)
    <Formula (n^4 - 9*n^2 + 12*n - 4)/2 for n >= 1>

    It costs a few counts on boards of side about (k - 1) times the piece's range. Riders raise ValueError.
    """
    verb_options: OptionValues = {"k": parse_integer(k, "k")}
    text, coefficients, denominator, min_n = _native.formula(piece, verb_options, parse_resources(options, RunOptions))
    return Formula(text, tuple(coefficients), denominator, min_n)
