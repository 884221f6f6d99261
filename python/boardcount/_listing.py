"""The verbs `list` and `sample`, which return placements instead of counts."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._arguments import IntegerLike, format_number, parse_flag, parse_integer, parse_resources, resolve_seed
from ._conditions import Number, Size, WeightOptions, build_placement_question
from ._nodes import get_nodes
from ._plain import OptionValues, Question, Resources
from ._results import Plan

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack

Placement = tuple[Any, ...]

_MAX_BATCH_SIZE = 1024


class _ListOptions(WeightOptions, total=False):
    total: bool
    names: bool


class _SampleOptions(_ListOptions, total=False):
    count: IntegerLike
    seed: IntegerLike | None
    fugacity: Number | None


def _get_result_nodes(question: Question, uses_names: bool) -> Sequence[Any]:
    """Returns the nodes that results index into, or an empty sequence if results need no conversion."""
    nodes = get_nodes(question) if parse_flag(uses_names, "names") else question.source.nodes
    if nodes is None:
        raise ValueError("names=True requires points or a graph, but the board is a grid; omit names")
    return nodes


def resolve_indices(placement: Sequence[Any], nodes: Sequence[Any]) -> Placement:
    return tuple(nodes[index] for index in placement) if nodes else tuple(placement)


def stream_results(
    question: Question, max_count: int, nodes: Sequence[Any], resources: Resources
) -> Iterator[Placement]:
    """Returns an iterator over at most `max_count` results. An invalid `question` raises here, not on iteration."""
    stream = _native.Placements(question, resources)

    def generate_results() -> Iterator[Placement]:
        batch_size, remaining_count = 1, max_count
        while batch := stream.take(min(batch_size, remaining_count)):
            yield from (resolve_indices(item, nodes) for item in batch)
            batch_size, remaining_count = min(2 * batch_size, _MAX_BATCH_SIZE), remaining_count - len(batch)

    return generate_results()


def _build_mask_array(question: Question, max_count: int, resources: Resources) -> NDArray[Any]:
    import numpy

    cells, mask_count, shape = _native.masks(question, min(max_count, sys.maxsize), resources)
    return numpy.frombuffer(cells, dtype=bool).reshape(mask_count, *shape)


@overload
def list(
    piece: str,
    board: Any,
    k: Size | None = ...,
    *,
    limit: IntegerLike | None = ...,
    array: Literal[False] = ...,
    **options: Unpack[_ListOptions],
) -> Iterator[Placement]: ...
@overload
def list(
    piece: str,
    board: Any,
    k: Size | None = ...,
    *,
    limit: IntegerLike | None = ...,
    array: bool = ...,
    plan: bool = ...,
    **options: Unpack[_ListOptions],
) -> Any: ...
def list(
    piece: str,
    board: Any,
    k: Size | None = None,
    *,
    total: bool = False,
    limit: IntegerLike | None = None,
    names: bool = False,
    array: bool = False,
    plan: bool = False,
    **options: Any,
) -> Any:
    """Iterates over the placements of `k` pieces, or with `total` of any number, in a lazy stream.

    >>> next(list("king", 3, k="max"))
    ((0, 0), (0, 2), (2, 0), (2, 2))

    A placement is a tuple of squares, of the indices or keys of points, or of a graph's nodes. Those of a file or
    of a table of points are indices from 0, unless `names` is True. The order of the placements may change between
    releases. The first placement takes at most a few times as long as counting them.

    limit  the maximum number of placements
    array  returns one Boolean NumPy array instead, of the shape (placements, rows, columns) or (placements, nodes)

    `k`, `plan`, and the constraint options are as in `place`.
    """
    question, resources = (
        build_placement_question("list", piece, board, k, {"total": parse_flag(total, "total")}, options),
        parse_resources(options, WeightOptions),
    )
    max_count = sys.maxsize if limit is None else parse_integer(limit, "limit")
    if parse_flag(plan, "plan"):
        return Plan(*_native.plan(question, resources))
    if parse_flag(array, "array"):
        return _build_mask_array(question, max_count, resources)
    return stream_results(question, max_count, _get_result_nodes(question, names), resources)


@overload
def sample(
    piece: str, board: Any, k: Size | None = ..., *, array: Literal[False] = ..., **options: Unpack[_SampleOptions]
) -> builtins.list[Placement]: ...
@overload
def sample(
    piece: str,
    board: Any,
    k: Size | None = ...,
    *,
    array: bool = ...,
    plan: bool = ...,
    **options: Unpack[_SampleOptions],
) -> Any: ...
def sample(
    piece: str,
    board: Any,
    k: Size | None = None,
    *,
    total: bool = False,
    fugacity: Number | None = None,
    count: IntegerLike = 1,
    seed: IntegerLike | None = None,
    names: bool = False,
    array: bool = False,
    plan: bool = False,
    **options: Any,
) -> Any:
    """Draws `count` placements of `k` pieces, or with `total` of any number, exactly uniformly.

    >>> [len(queens) for queens in sample("queen", 8, k="max", count=3, seed=1)]
    [8, 8, 8]

    With `total`, a `fugacity` makes a placement of k pieces fugacity**k times as likely as the empty one. A placement,
    and the other options, are as in `list`. Within a release, a `seed` gives the same samples on any machine, and the
    same as the command. A few thousand samples take a few times as long as counting.
    """
    verb_options: OptionValues = {
        "total": parse_flag(total, "total"),
        "fugacity": format_number(fugacity, "fugacity"),
        "seed": resolve_seed(seed),
    }
    question, resources = (
        build_placement_question("sample", piece, board, k, verb_options, options),
        parse_resources(options, WeightOptions),
    )
    if parse_flag(plan, "plan"):
        return Plan(*_native.plan(question, resources))
    if parse_flag(array, "array"):
        return _build_mask_array(question, parse_integer(count, "count"), resources)
    nodes = _get_result_nodes(question, names)
    return [
        resolve_indices(placement, nodes)
        for placement in _native.sample(question, parse_integer(count, "count"), resources)
    ]
