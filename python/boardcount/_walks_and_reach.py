"""The verbs `walks` and `reach`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._arguments import (
    IntegerLike,
    Options,
    parse_flag,
    parse_integer,
    parse_keyword_or_integer,
    parse_modulus,
    parse_resources,
)
from ._board import build_question
from ._nodes import SquareSet, apply_endpoints, resolve_node
from ._plain import OptionValues, Question, Resources
from ._recurrence import Recurrence, compute_recurrence
from ._results import Map

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _WalksOptions(Options, total=False):
    start: SquareSet | None
    to: SquareSet | None
    stay: bool
    mod: IntegerLike | None


class _ReachOptions(Options, total=False):
    start: SquareSet | None
    farthest: bool
    exactly: bool
    stay: bool


def _convert_range_to_linear(moves: range) -> tuple[int, int]:
    """Returns the slope and the constant for which `moves[n] == slope * n + constant`."""
    return (
        (parse_integer(moves.step, "the step of moves", min_value=1), parse_integer(moves[0], "moves"))
        if moves
        else (1, 0)
    )


def _parse_moves(moves: IntegerLike | str | range, is_recurrence: bool) -> int | str | tuple[int, int]:
    if is_recurrence:
        if not isinstance(moves, str):
            raise ValueError(f'moves is {moves!r}; recurrence=True needs an expression in n, such as "n" or "2n+1"')
        return moves
    return (
        _convert_range_to_linear(moves)
        if isinstance(moves, range)
        else parse_keyword_or_integer(["any", "min"], moves, "moves")
    )


def _compute_terms(question: Question, moves: range, resources: Resources) -> list[int]:
    first_n, last_n = (0, (parse_integer(moves[-1], "moves") - moves[0]) // moves.step) if moves else (1, 0)
    return _native.terms(question, first_n, last_n, resources)


@overload
def walks(
    piece: str,
    board: Any,
    moves: IntegerLike | Literal["any", "min"],
    *,
    map: Literal[False] = ...,
    **options: Unpack[_WalksOptions],
) -> int: ...
@overload
def walks(
    piece: str,
    board: Any,
    moves: IntegerLike | Literal["any", "min"],
    *,
    map: Literal[True],
    **options: Unpack[_WalksOptions],
) -> Map: ...
@overload
def walks(piece: str, board: Any, moves: range, **options: Unpack[_WalksOptions]) -> list[int]: ...
@overload
def walks(
    piece: str, board: Any, moves: str, *, recurrence: Literal[True], **options: Unpack[_WalksOptions]
) -> Recurrence: ...
@overload
def walks(
    piece: str, board: Any, moves: IntegerLike | str, *, map: bool, **options: Unpack[_WalksOptions]
) -> int | Map: ...
def walks(
    piece: str,
    board: Any,
    moves: IntegerLike | str | range,
    *,
    start: SquareSet | None = None,
    to: SquareSet | None = None,
    stay: bool = False,
    mod: IntegerLike | None = None,
    map: bool = False,
    recurrence: bool = False,
    **options: Any,
) -> Any:
    """Counts the walks of exactly `moves` moves. Squares may repeat.

    >>> walks("knight", 8, moves=range(5), start="a1")
    [1, 2, 12, 64, 404]

    moves  a number, "any" for all lengths, "min" for the shortest routes, or a range for a list of counts from one run
    start  a square or node, a list of them, "marks", or "any" to sum over all; the default is the board's mark
    to     the goal, a list of them, or "marks"; the default is the board's goal, or else anywhere
    stay   also allows a move that stays on the same square
    mod    the modulus of the counts, from 1 to 2**63 - 1
    map    returns a `Map` of the number of walks that end on each square

    With `recurrence=True`, and moves such as "n" or "2n+1", it returns the `Recurrence` of the counts.

    The time is proportional to `moves` times the reachable squares, times the digits of an exact count. With `mod`, a
    very large `moves` takes time quadratic in the number of open squares, or cubic if `mod` is not prime.
    """
    verb_options: OptionValues = {
        "moves": _parse_moves(moves, parse_flag(recurrence, "recurrence")),
        "stay": parse_flag(stay, "stay"),
        "mod": parse_modulus(mod),
        "map": parse_flag(map, "map"),
    }
    question, resources = (
        apply_endpoints(build_question("walks", piece, board, verb_options, options), start, to),
        parse_resources(options),
    )
    if recurrence:
        return compute_recurrence(question, None, resources)
    if isinstance(moves, range):
        return _compute_terms(question, moves, resources)
    answer = _native.answer(question, resources)
    return Map(question, f"walks of length {moves}", *answer) if map else answer


@overload
def reach(
    piece: str,
    board: Any,
    moves: IntegerLike | None = ...,
    *,
    map: Literal[False] = ...,
    **options: Unpack[_ReachOptions],
) -> int: ...
@overload
def reach(
    piece: str, board: Any, moves: IntegerLike | None = ..., *, map: Literal[True], **options: Unpack[_ReachOptions]
) -> Map: ...
@overload
def reach(
    piece: str,
    board: Any,
    moves: IntegerLike | None = ...,
    *,
    to: SquareSet,
    path: Literal[False] = ...,
    **options: Unpack[_ReachOptions],
) -> int | None: ...
@overload
def reach(
    piece: str,
    board: Any,
    moves: IntegerLike | None = ...,
    *,
    to: SquareSet,
    path: Literal[True],
    **options: Unpack[_ReachOptions],
) -> list[Any] | None: ...
@overload
def reach(piece: str, board: Any, moves: range, **options: Unpack[_ReachOptions]) -> list[int]: ...
@overload
def reach(
    piece: str,
    board: Any,
    moves: IntegerLike | None = ...,
    *,
    to: SquareSet | None = ...,
    path: bool = ...,
    map: bool = ...,
    **options: Unpack[_ReachOptions],
) -> Any: ...
def reach(
    piece: str,
    board: Any,
    moves: IntegerLike | range | None = None,
    *,
    start: SquareSet | None = None,
    to: SquareSet | None = None,
    farthest: bool = False,
    path: bool = False,
    exactly: bool = False,
    stay: bool = False,
    map: bool = False,
    **options: Any,
) -> int | Map | list[Any] | None:
    """Counts the squares reachable within `moves` moves, the start included.

    >>> reach("wazir", ["S.#", "#.."], to=(1, 2), path=True)
    [(0, 0), (0, 1), (1, 1), (1, 2)]

    moves     a limit, or a range for a list of counts from one run; the default is no limit
    start     a square or node, a list of them, or "marks"; the default is the board's mark
    to        returns instead the distance to this square, or to the nearest of a list or of the "marks"; None if it is
              unreachable; the default is the board's goal
    farthest  returns the maximum distance of any reachable square
    path      with `to` or `farthest`, returns the squares or nodes of one shortest route
    exactly   counts only the squares where a walk of exactly `moves` moves can end
    stay      also allows a move that stays on the same square
    map       returns a `Map` of each square's distance

    Time and memory are proportional to the number of squares reached, not to the area of the board.
    """
    verb_options: OptionValues = {
        "moves": None
        if moves is None
        else _convert_range_to_linear(moves)
        if isinstance(moves, range)
        else parse_integer(moves, "moves"),
        "farthest": parse_flag(farthest, "farthest"),
        "path": parse_flag(path, "path"),
        "exactly": parse_flag(exactly, "exactly"),
        "stay": parse_flag(stay, "stay"),
        "map": parse_flag(map, "map"),
    }
    question, resources = (
        apply_endpoints(build_question("reach", piece, board, verb_options, options), start, to),
        parse_resources(options),
    )
    if isinstance(moves, range):
        return _compute_terms(question, moves, resources)
    answer = _native.answer(question, resources)
    if path and answer and isinstance(answer[0], str):
        return [resolve_node(name, question) for name in answer]
    return Map(question, "distances", answer) if map else answer
