"""Serialises weights to the text format that the native module parses."""

from __future__ import annotations

import json
import os
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from decimal import Context, Inexact
from fractions import Fraction
from pathlib import Path
from typing import Any

from ._arguments import format_number
from ._nodes import get_native_names, get_nodes
from ._plain import Question
from ._sources import read_named_file

_MAX_SIGNIFICANT_DIGITS = 100


def apply_weights(question: Question, weights: Any, uses_board_weights: bool) -> Question:
    """Attaches `weights` to `question`. `uses_board_weights` selects the weights stored in the board."""
    source = question.source
    if weights is None:
        return replace(question, source=replace(source, weighted=uses_board_weights))
    if isinstance(weights, os.PathLike):
        weight_file = read_named_file(Path(weights))
    elif not _is_collection(weights):
        raise ValueError(f"weights is {weights!r}; expected a matrix, a list, a dict by node, or a pathlib.Path")
    elif (nodes := get_nodes(question)) is None:
        weight_file = (
            "weights",
            _format_array(_format_array(map(_format_weight, row)) for row in _get_matrix_rows(weights)).encode(),
        )
    else:
        weight_file = "weights", _format_node_weights(weights, nodes, question).encode()
    return replace(question, source=replace(source, weighted=uses_board_weights, weight_file=weight_file))


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes)) and getattr(value, "ndim", 1) > 0


def _get_matrix_rows(weights: Any) -> Iterable[Iterable[Any]]:
    if hasattr(weights, "to_numpy"):
        weights = weights.to_numpy()
    if hasattr(weights, "keys"):
        raise ValueError("weights is a dict, but the board is a grid; pass a matrix of the board's shape")
    rows = list(weights)
    return rows if all(map(_is_collection, rows)) else [rows]


def _format_node_weights(weights: Any, nodes: Sequence[Hashable], question: Question) -> str:
    """Formats positional weights as an array, and keyed ones (a dict, a pandas column or pairs) as a JSON object."""
    if hasattr(weights, "columns"):
        weights = _get_weight_column(weights)
    has_labels = question.source.index or question.source.nodes and not isinstance(question.source.nodes, range)
    if hasattr(weights, "iloc") and not has_labels and list(weights.index) != list(nodes) == list(range(len(nodes))):
        raise ValueError(
            "the board has no labels to match those of the weights; pass weights.to_numpy() to match by position"
        )
    items = list(weights.items() if hasattr(weights, "items") else weights)
    if not hasattr(weights, "items"):
        if not items or not all(map(_is_collection, items)):
            return _format_array(map(_format_weight, items))
        items = [tuple(item) for item in items]
        if len(items) == 1 and len(items[0]) == len(nodes) or all(len(item) == 1 for item in items):
            return _format_array(_format_weight(weight) for item in items for weight in item)
    if any(len(item) != 2 for item in items) or len(weight_by_node := dict(items)) != len(items):
        raise ValueError(
            "weights has a malformed or duplicate entry; expected one number or (node, weight) pair per node"
        )
    if missing_nodes := [node for node in nodes if node not in weight_by_node]:
        raise ValueError(f"weights has no entry for {missing_nodes[0]!r}; pass a weight for every node")
    if unknown_nodes := weight_by_node.keys() - set(nodes):
        raise ValueError(f"weights has {next(iter(unknown_nodes))!r}, which is not on the board; remove that entry")
    return json.dumps({name: _format_weight(weight_by_node[node]) for node, name in get_native_names(question).items()})


def _get_weight_column(table: Any) -> Any:
    """Returns the only column of a pandas table, or its column "weight" indexed by the only other column."""
    other_columns = [name for name in table.columns if str(name).lower() != "weight"]
    if len(table.columns) == 2 and len(other_columns) == 1:
        table = table.set_index(other_columns[0])
    if len(table.columns) != 1:
        raise ValueError(f"the weights table has {len(table.columns)} columns; pass one, with the nodes as its index")
    return table.iloc[:, 0]


def _format_array(items: Iterable[str]) -> str:
    return "[" + ", ".join(items) + "]"


def _format_weight(weight: Any) -> str:
    if isinstance(weight, Fraction):
        try:
            weight = Context(prec=_MAX_SIGNIFICANT_DIGITS, traps=[Inexact]).divide(weight.numerator, weight.denominator)
        except Inexact:
            raise ValueError(f"the weight {weight} is not a finite decimal; scale all weights so that it is") from None
    text = format_number(weight, "a weight") or "nan"
    if any(delimiter in text for delimiter in "[](),; \n"):
        raise ValueError(f"a weight is {weight!r}; expected a number")
    return text
