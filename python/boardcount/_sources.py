"""Converts every supported representation of a board to a `Source`."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from . import _native
from ._arguments import check_not_index_arrays, is_boolean, parse_integer
from ._plain import Direction, Graph, Source

_BOARD_TYPES_HINT = "a size, a list of strings, a pathlib.Path, a Boolean mask, coordinates, edges or a NetworkX graph"
_DIMENSION_MESSAGE = (
    "a board size has two dimensions; for three, pass the squares as points (x, y, z) with the piece 'disk'"
)


def build_source(value: Any) -> Source:
    if isinstance(value, str):
        return _build_from_string(value)
    if isinstance(value, os.PathLike):
        name, text = read_named_file(Path(value))
        return Source(text=text, name=name)
    check_not_index_arrays(value, "the board")
    if hasattr(value, "iloc") and getattr(value, "ndim", 0) == 2:
        return _build_from_frame(value)
    if hasattr(value, "nodes") and hasattr(value, "edges"):
        return _build_from_graph(value)
    if hasattr(value, "tocoo"):
        return _build_from_sparse(value)
    if getattr(value, "ndim", 0) == 2 and hasattr(value, "__array__"):
        return _build_from_array(value)
    if isinstance(value, float) or hasattr(value, "__index__") and getattr(value, "ndim", 0) == 0:
        return _build_from_size(value, value)
    # NetworkX's view of the edges is both a set and a mapping.
    if isinstance(value, Mapping) and not isinstance(value, Set):
        if all(_is_row(row) or isinstance(row, (Set, Mapping)) for row in value.values()):
            rows = tuple(tuple(map(_make_hashable, row)) for row in value.values())
            return Source(
                rows=rows, nodes=tuple(value), are_tuples=all(isinstance(row, tuple) for row in value.values())
            )
    elif _is_row(value):
        if all(map(_is_row, value)):
            return _build_from_rows(value)
        if all(isinstance(row, str) for row in value):
            return build_source_from_lines(value)
        if len(value) == 2:
            return _build_from_size(*value)
        if all(isinstance(side, int) for side in value) and len(value) == 3:
            raise ValueError(_DIMENSION_MESSAGE)
    elif isinstance(value, (Collection, Iterator)) and not isinstance(value, bytes):
        # A multigraph's view adds a key to each edge, unless it is called.
        is_keyed = type(value).__name__.endswith("MultiEdgeView")
        if all(map(_is_row, items := list(cast(Any, value)() if is_keyed else value))):
            # NetworkX calls the views of a directed graph OutEdgeView, InMultiEdgeDataView and so on.
            return replace(
                _build_from_rows(items), are_arcs=bool(re.match("(Out|In)(Multi)?Edge", type(value).__name__))
            )
    raise ValueError(f"this {type(value).__name__} is not a board; pass {_BOARD_TYPES_HINT}")


def read_named_file(path: Path) -> tuple[str, bytes]:
    """Returns the name of `path` for use in messages, and its contents."""
    name = str(path).encode(errors="replace").decode()
    if path.stat().st_size > _native.MOST_FILE_BYTES:
        raise _native.TooLargeError(f"{name} has {path.stat().st_size} bytes; a board file must be at most 2 GiB")
    return name, path.read_bytes()


def convert_keys_to_columns(source: Source) -> Source:
    """Interprets a dict as a table with one column per key, as `pandas.DataFrame` does."""
    columns = source.rows or ()
    if len(lengths := {len(column) for column in columns}) > 1:
        raise ValueError(
            f"the columns of the dict differ in length, from {min(lengths)} to {max(lengths)}; expected equal lengths"
        )
    return replace(source, rows=tuple(zip(*columns)), columns=tuple(source.nodes), nodes=())


def build_source_from_lines(lines: Sequence[str]) -> Source:
    text = "".join(line.rstrip("\r\n") + "\n" for line in lines)
    return Source(text=text.encode(), least_rows=sum(bool(line.strip()) for line in lines))


def _is_row(value: Any) -> bool:
    return not isinstance(value, (str, bytes)) and (isinstance(value, Sequence) or getattr(value, "ndim", 0) == 1)


def _make_hashable(cell: Any) -> Hashable:
    """Converts `cell` so that a `Board` can be hashed. An edge's attribute dict is reduced to its weight."""
    if isinstance(cell, dict):
        return _make_hashable(cell.get("weight", 1))
    if isinstance(cell, Hashable):
        return cell
    return tuple(map(_make_hashable, cell)) if _is_row(cell) else str(cell)


def _build_from_size(row_count: Any, col_count: Any) -> Source:
    return Source(size=(parse_integer(row_count, "the board's side"), parse_integer(col_count, "the board's side")))


def _build_from_string(text: str) -> Source:
    if match := re.fullmatch(r"(\d+)(?:[xX×](\d+))?", text):
        return _build_from_size(int(match[1]), int(match[2] or match[1]))
    if re.fullmatch(r"\d+(?:[xX×]\d+){2,}", text):
        raise ValueError(_DIMENSION_MESSAGE)
    if match := re.fullmatch(r"(triangle|hexagon):(\d+)", text.lower()):
        return Source(shape=(match[1], parse_integer(int(match[2]), "the board's side")))
    if text.lower() == "plane":
        return Source()
    if text.startswith("fen:"):
        return Source(text=text[4:].encode(), format="fen")
    if "\n" not in text and not text.startswith(("[", "{", ">>graph6<<")):
        raise ValueError(f"{text!r} is not a size; pass a file as a pathlib.Path, and one row as a list of one string")
    return Source(text=text.encode())


def _build_from_array(value: Any) -> Source:
    if hasattr(value, "filled"):
        raise ValueError("a masked array leaves its masked squares undefined; pass array.filled(False)")
    array = value.__array__()
    if array.dtype.kind == "b":
        return Source(size=array.shape, mask=array.tobytes())
    return replace(_build_from_rows(array), is_array=True)


def _build_from_rows(rows: Any) -> Source:
    widths = {len(row) for row in rows}
    if len(widths) > 1:
        raise ValueError(f"the rows differ in length, from {min(widths)} to {max(widths)}; expected equal lengths")
    cells = [cell for row in rows for cell in row]
    if cells and all(map(is_boolean, cells)):
        return Source(size=(len(rows), max(widths)), mask=bytes(map(bool, cells)))
    are_tuples = all(isinstance(row, tuple) for row in rows)
    return Source(rows=tuple(tuple(map(_make_hashable, row)) for row in rows), are_tuples=are_tuples)


def _build_from_frame(frame: Any) -> Source:
    # Converting the frame at once would use one dtype, and turn the vertex 1 into 1.0 beside a float weight.
    columns = [frame.iloc[:, index].to_numpy() for index in range(frame.shape[1])]
    source = _build_from_rows([list(row) for row in zip(*columns)])
    return replace(source, columns=tuple(frame.columns), index=tuple(frame.index))


def _has_attributes(nodes: Any) -> bool:
    return isinstance(nodes, Mapping) and all(isinstance(data, Mapping) for data in nodes.values())


def _build_from_graph(graph: Any) -> Source:
    index_by_node = {node: index for index, node in enumerate(graph.nodes)}
    edges = tuple((index_by_node[a], index_by_node[b]) for a, b in graph.edges())
    direction: Direction = "directed" if hasattr(graph, "is_directed") and graph.is_directed() else "undirected"
    is_networkx = _has_attributes(graph.nodes)
    weights = [data.get("weight") for data in graph.nodes.values()] if is_networkx else []
    has_vertex_weights = any(weight is not None for weight in weights)
    indexed_graph = Graph(
        len(index_by_node),
        edges,
        direction,
        has_edge_weights=is_networkx and any(weight != 1 for *_, weight in graph.edges(data="weight", default=1)),
        vertex_weights=tuple("1" if weight is None else str(weight) for weight in weights if has_vertex_weights),
    )
    return Source(nodes=tuple(index_by_node), graph=indexed_graph)


def _build_from_sparse(matrix: Any) -> Source:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the sparse matrix has shape {matrix.shape}; expected a square adjacency matrix")
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    if (entries.data != entries.data).any():
        raise ValueError("the adjacency matrix holds nan; expected 0 where there is no edge")
    edges = tuple(zip(entries.row.tolist(), entries.col.tolist()))
    graph = Graph(matrix.shape[0], edges, "by-symmetry", entries=tuple(map(float, entries.data.tolist())))
    return Source(nodes=range(matrix.shape[0]), graph=graph)
