"""Converts squares and nodes to and from the strings that identify them in the native module."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Union

from . import _native
from ._arguments import Square, check_not_index_arrays, format_square, is_boolean, matches_keyword
from ._plain import Question

# One square or node, or a collection of them.
SquareSet = Union[Square, Hashable, Iterable[Union[Square, Hashable]]]


def apply_endpoints(question: Question, start: SquareSet | None, to: SquareSet | None) -> Question:
    endpoints = {"from": _format_endpoints(start, "start", question), "to": _format_endpoints(to, "to", question)}
    return replace(question, options={**question.options, **endpoints})


def _format_endpoints(value: Any, name: str, question: Question) -> tuple[str, ...] | None:
    """Formats `value`, which is one start or goal, or a collection of them."""
    if value is None:
        return None
    if question.source.graph is not None:
        texts = _format_nodes(value, name, question)
    elif matches_keyword(question.piece.strip(), "graph"):
        texts = tuple(map(str, value if _is_node_collection(value) else [value]))
    else:
        texts = _format_squares(value, name)
    if not texts:
        raise ValueError(f"{name} is empty; pass at least one square or node")
    return texts


def format_fixed_squares(value: Any, name: str, question: Question) -> tuple[str, ...] | None:
    """Formats `value`, which is one square, node or point, a collection of them, or a Boolean mask."""
    if value is None:
        return None
    if _is_node_collection(value) and not (value := list(value)):
        return None
    if isinstance(value, list) and (masked_squares := _format_mask(value, name, question)) is not None:
        return masked_squares or None
    if question.source.nodes:
        return _format_nodes(value, name, question)
    if question.source.size is None and question.source.text and _native.names(question) is not None:
        return tuple(map(str, value if _is_node_collection(value) else [value]))
    return _format_squares(value, name)


def _format_mask(rows: list[Any], name: str, question: Question) -> tuple[str, ...] | None:
    """Returns the squares or nodes at which `rows` is True, or None if `rows` is not a Boolean mask."""
    if all(is_boolean(row) and not _is_node_collection(row) for row in rows):
        if (names := _native.names(question)) is None or len(names) != len(rows):
            raise ValueError(f"the mask for {name} has shape ({len(rows)},); expected the board's shape")
        return tuple(node_name for node_name, is_marked in zip(names, rows) if is_marked)
    if not all(_is_node_collection(row) and all(map(is_boolean, row)) for row in rows):
        return None
    if {(len(rows), len(row)) for row in rows} != {_native.describe(question.piece, question.source)[1]}:
        raise ValueError(f"the mask for {name} has shape ({len(rows)}, {len(rows[0])}); expected the board's shape")
    return tuple(f"{row},{col}" for row, cells in enumerate(rows) for col, is_marked in enumerate(cells) if is_marked)


def _format_squares(value: Any, name: str) -> tuple[str, ...]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return (format_square(value, name) or "",)
    check_not_index_arrays(value, name)
    items = list(value)
    if all(isinstance(item, Iterable) and getattr(item, "ndim", 1) > 0 for item in items):
        return tuple(format_square(item, name) or "" for item in items)
    return (format_square(value if isinstance(value, Sequence) else items, name) or "",)


def _is_node_collection(value: Any) -> bool:
    """A tuple is one node, as in NetworkX's grids."""
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, tuple))


def _format_nodes(value: Any, name: str, question: Question) -> tuple[str, ...]:
    native_names = get_native_names(question)

    def is_node(node: Any) -> bool:
        try:
            return node in native_names
        except TypeError:
            return False

    def format_node(node: Any) -> str:
        if is_node(node):
            return native_names[node]
        if matches_keyword(node, "any") and name == "start" and question.verb != "reach":
            return "any"
        hint = "; pass several as a list" if isinstance(node, tuple) else ""
        raise ValueError(f"{name}: the graph has no node {node!r}{hint}")

    return tuple(map(format_node, value if _is_node_collection(value) and not is_node(value) else [value]))


def get_native_names(question: Question) -> dict[Hashable, str]:
    """Maps each point or vertex to its name in the native module."""
    nodes: Sequence[Any] = get_nodes(question) or ()
    if question.source.is_numbered:
        return {node: str(int(node)) for node in nodes}
    return {node: str(index if question.source.nodes else node) for index, node in enumerate(nodes)}


def resolve_node(name: str, question: Question) -> Hashable:
    """Returns the node whose native name is `name`. An integer name from a file becomes an int."""
    if question.source.nodes and not question.source.is_numbered:
        return question.source.nodes[int(name)]
    return int(name) if re.fullmatch(r"0|-?[1-9][0-9]{0,18}", name) else name


def get_nodes(question: Question) -> Sequence[Hashable] | None:
    """Returns the points or vertices in board order, or None for a board of squares."""
    if question.source.nodes:
        return question.source.nodes
    names = _native.names(question)
    return None if names is None else [resolve_node(name, question) for name in names]
