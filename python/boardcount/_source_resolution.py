"""Resolves a source's rows to cells, pipes, points or a graph, which depends on the piece and the options."""

from __future__ import annotations

import csv
import io
import json
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ._graphs import convert_to_graph
from ._plain import Source
from ._sources import build_source_from_lines, convert_keys_to_columns

Rows = Sequence[Sequence[Any]]


def resolve_source(source: Source, piece: str) -> Source:
    piece = piece.strip().lower()
    is_graph = piece == "graph" or source.rows is not None and source.format in ("adjacency", "edges")
    if is_graph and source.directed is False:
        source = replace(source, symmetrize=True)
    if is_graph and source.text is None and source.graph is None:
        return convert_to_graph(source)
    if source.mask is not None and source.open in ("0", "1"):
        return replace(source, mask=bytes(bool(square) == (source.open == "1") for square in source.mask), open=None)
    if {"x", "y"} <= set(source.nodes) and source.rows and not source.are_tuples:
        source = convert_keys_to_columns(source)
    if (rows := source.rows) is None:
        return source
    source, has_legend = replace(source, rows=None), source.open is not None or bool(source.legend)
    if not source.nodes and any(rows) and all(isinstance(cell, str) and len(cell) == 1 for row in rows for cell in row):
        # In a line of text, a space would be parsed as a cell separator.
        if any(cell == " " for row in rows for cell in row) and piece != "pipes":
            return replace(source, text=json.dumps(rows).encode())
        text_source = build_source_from_lines(["".join(map(str, row)) for row in rows])
        return replace(source, text=text_source.text, least_rows=text_source.least_rows)
    if source.format == "points" or piece.startswith("disk:") and not has_legend:
        is_binary = all(len(row) == 3 and all(_parse_float(x) in (0, 1) for x in row) for row in rows)
        if rows and is_binary and not (source.format or source.are_tuples or source.nodes or "x" in source.columns):
            raise ValueError(
                'rows of three 0s and 1s may be a mask or points; specify Board(..., open=1) or format="points"'
            )
        if source.is_array and not source.format and len(rows) == 2 and len(rows[0]) == 3:
            raise ValueError(
                'a 2x3 array may be two points or the x and y of three; transpose it, or pass format="points"'
            )
        return replace(source, text=_format_points_csv(rows, source.columns, source.index), format="points")
    if source.nodes:
        raise ValueError(f"a dict is not a board for {piece!r}; use 'disk' for coordinates, or 'graph' for neighbours")
    if source.format == "pipe-digits" or piece == "pipes":
        return replace(
            source, text=_format_matrix(_parse_digits(rows, 9 if source.legend else 7)), format="pipe-digits"
        )
    if not has_legend:
        raise ValueError(
            "a numeric matrix does not define the open squares; pass a Boolean mask, or Board(..., open=1)"
        )
    if source.legend or source.open not in ("0", "1"):
        return replace(source, text=_format_matrix(_parse_digits(rows, 9)), format="matrix")
    mask = bytes(str(digit) == source.open for row in _parse_digits(rows, 1) for digit in row)
    return replace(source, size=(len(rows), len(rows[0]) if rows else 0), mask=mask, open=None)


def _parse_float(cell: Any) -> float:
    """Returns NaN if `cell` is not a number."""
    try:
        return float(str(cell))
    except ValueError:
        return math.nan


def _format_points_csv(rows: Rows, columns: Sequence[Any], labels: Sequence[Any]) -> bytes:
    """Formats each float as its shortest round-trip decimal, so 0.1 is exactly one tenth."""
    if len(columns) <= 2 or not any(isinstance(name, str) for name in columns):
        columns = "xyz" if rows and len(rows[0]) == 3 else "xy"
        for index, point in enumerate(rows):
            if len(point) != len(columns) or not all(math.isfinite(_parse_float(x)) for x in point):
                preview = ", ".join(map(str, point[:4]))
                raise ValueError(
                    f"point {index} is ({preview}); expected pairs or triples of numbers, or a Boolean mask"
                )
    buffer = io.StringIO()
    # The leading index column prevents a name such as '#1' from starting a comment.
    table = [["", *columns], *([index, *row] for index, row in enumerate(rows))]
    for row, label in zip(table, ["label", *labels] if labels else ()):
        row.append("".join(character if character.isprintable() else " " for character in str(label)))
    csv.writer(buffer).writerows([" ".join(str(cell).split()) for cell in row] for row in table)
    return buffer.getvalue().encode()


def _parse_digits(rows: Rows, max_digit: int) -> list[list[int]]:
    for row, cells in enumerate(rows):
        for col, cell in enumerate(cells):
            if _parse_float(cell) not in range(max_digit + 1):
                raise ValueError(f"square {row},{col} is {cell}; expected a whole number from 0 to {max_digit}")
    return [[int(_parse_float(cell)) for cell in cells] for cells in rows]


def _format_matrix(digits: list[list[int]]) -> bytes:
    return str(digits).encode()
