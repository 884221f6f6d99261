"""The verb `paths`."""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Union, overload

from . import _native
from ._arguments import (
    IntegerLike,
    Options,
    parse_flag,
    parse_integer,
    parse_keyword_or_integer,
    parse_modulus,
    parse_resources,
    resolve_seed,
)
from ._board import build_question
from ._listing import resolve_indices, stream_results
from ._nodes import SquareSet, apply_endpoints, get_nodes
from ._plain import OptionValues, Question, Resources
from ._recurrence import Recurrence, compute_recurrence, parse_strip
from ._results import Plan

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Length = Union[IntegerLike, Literal["max"], None]
_Path = tuple[Any, ...]


class _PathOptions(Options, total=False):
    start: SquareSet | None
    to: SquareSet | None
    closed: bool
    tour: bool
    undirected: bool


class _CountOptions(_PathOptions, total=False):
    mod: IntegerLike | None
    verify: bool
    work: str | os.PathLike[str] | None


@overload
def paths(piece: str, board: Any, moves: _Length = ..., **options: Unpack[_CountOptions]) -> int: ...
@overload
def paths(piece: str, board: Any, moves: range, **options: Unpack[_CountOptions]) -> builtins.list[int]: ...
@overload
def paths(piece: str, board: Any, *, by_moves: Literal[True], **options: Unpack[_CountOptions]) -> dict[int, int]: ...
@overload
def paths(
    piece: str, board: Any, moves: Literal["max"], *, size: Literal[True], **options: Unpack[_CountOptions]
) -> int | None: ...
@overload
def paths(
    piece: str,
    board: Any,
    moves: _Length = ...,
    *,
    list: Literal[True],
    limit: IntegerLike | None = ...,
    **options: Unpack[_PathOptions],
) -> Iterator[_Path]: ...
@overload
def paths(
    piece: str,
    board: Any,
    moves: _Length = ...,
    *,
    sample: Literal[True],
    count: IntegerLike | None = ...,
    seed: IntegerLike | None = ...,
    **options: Unpack[_PathOptions],
) -> builtins.list[_Path]: ...
@overload
def paths(
    piece: str,
    board: Any,
    moves: IntegerLike | None = ...,
    *,
    recurrence: Literal[True],
    **options: Unpack[_CountOptions],
) -> Recurrence: ...
@overload
def paths(piece: str, board: Any, moves: IntegerLike | str | range | None = ..., **options: Any) -> Any: ...
def paths(
    piece: str,
    board: Any,
    moves: IntegerLike | str | range | None = None,
    *,
    start: SquareSet | None = None,
    to: SquareSet | None = None,
    closed: bool = False,
    tour: bool = False,
    undirected: bool = False,
    by_moves: bool = False,
    size: bool = False,
    list: bool = False,
    limit: IntegerLike | None = None,
    sample: bool = False,
    count: IntegerLike | None = None,
    seed: IntegerLike | None = None,
    recurrence: bool = False,
    plan: bool = False,
    mod: IntegerLike | None = None,
    verify: bool = False,
    work: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Any:
    """Counts the walks that repeat no square. By default it sums over all lengths, the path of no moves included.

    >>> paths("wazir", 4, start=(0, 0), to=(-1, -1))
    184
    >>> paths("knight", 6, closed=True, tour=True, undirected=True)
    9862
    >>> next(paths("wazir", ["S#.", "..."], to=(0, 2), list=True))
    ((0, 0), (1, 0), (1, 1), (1, 2), (0, 2))

    Which paths count:

    moves       only those of this length, or "max" for the longest; a range gives a list of counts
    start, to   as in `walks`
    closed      cycles of three or more squares, which have a direction but no start or end
    tour        only those that visit every open square
    undirected  a path and its reverse count once

    What to return:

    by_moves    {moves: count}, from 0 to the maximum length
    size        with "max", the maximum length instead of the count; None if there is no path
    list        an iterator over the paths, each a tuple of squares or nodes; `limit` is their maximum number
    sample      a list of `count` paths, by default one, drawn exactly uniformly; a `seed` makes them reproducible
    recurrence  the `Recurrence` of the counts on a strip such as "3xn" or ("2n+1", 4)
    plan        a `Plan` of the method, its time and its memory, instead of the answer

    `mod`, `verify` and `work` are as in `place`. The time grows about threefold with each square of the board's width,
    and faster if moves cross. For short paths it is roughly proportional to their number.
    """
    is_list, is_sample, is_plan = parse_flag(list, "list"), parse_flag(sample, "sample"), parse_flag(plan, "plan")
    board, sides = parse_strip(board) if parse_flag(recurrence, "recurrence") else (board, None)
    count_options: OptionValues = {
        "by-moves": parse_flag(by_moves, "by_moves"),
        "size": parse_flag(size, "size"),
        "mod": parse_modulus(mod),
        "verify": parse_flag(verify, "verify"),
        "work": None if work is None else Path(work),
    }
    has_conflict_by_message = {
        "pass only one of list=True and sample=True": is_list and is_sample,
        "limit needs list=True": limit is not None and not is_list,
        "count and seed need sample=True": not (is_sample or count is seed is None),
        "list and sample take no by_moves, size, mod, verify or work": (is_list or is_sample)
        and any(count_options.values()),
        "recurrence=True takes no list, sample or range of moves": sides
        and (is_list or is_sample or isinstance(moves, range)),
        "a range of moves returns counts, so it takes no list, sample, plan or work": isinstance(moves, range)
        and (is_list or is_sample or is_plan or work is not None),
    }
    if message := next((message for message, has_conflict in has_conflict_by_message.items() if has_conflict), None):
        raise ValueError(message)
    path_options: OptionValues = {
        "closed": parse_flag(closed, "closed"),
        "tour": parse_flag(tour, "tour"),
        "undirected": parse_flag(undirected, "undirected"),
        "seed": resolve_seed(seed) if is_sample else None,
    }

    def build_paths_question(moves: IntegerLike | str | None) -> Question:
        verb_options = {
            **path_options,
            **count_options,
            "moves": None if moves is None else parse_keyword_or_integer(["max"], moves, "moves"),
        }
        return apply_endpoints(
            build_question("list-paths" if is_list or is_sample else "paths", piece, board, verb_options, options),
            start,
            to,
        )

    resources = parse_resources(options)
    if isinstance(moves, range):
        return [_native.answer(build_paths_question(length), resources) for length in moves]
    question = build_paths_question(moves)
    if sides:
        return compute_recurrence(question, sides, resources, is_plan)
    if is_plan:
        return Plan(*_native.plan(question, resources))
    if is_list:
        return stream_results(
            question,
            sys.maxsize if limit is None else parse_integer(limit, "limit"),
            get_nodes(question) or (),
            resources,
        )
    if is_sample:
        nodes = get_nodes(question) or ()
        sampled_paths = _native.sample(question, 1 if count is None else parse_integer(count, "count"), resources)
        return [resolve_indices(path, nodes) for path in sampled_paths]
    return _count_paths(question, resources)


def _count_paths(question: Question, resources: Resources) -> Any:
    answer = _native.answer(question, resources)
    if question.options["by-moves"]:
        return {int(moves): count for moves, count in answer[0]}
    return None if answer is None else int(answer)
