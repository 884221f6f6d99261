"""Builds graphs from rows: an edge list, an adjacency matrix, or adjacency lists."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from . import _native
from ._arguments import is_boolean
from ._plain import Direction, Graph, Source
from ._sources import convert_keys_to_columns

Rows = Sequence[Sequence[Any]]

_FORMAT_HINT = 'specify Board(..., format="edges") or Board(..., format="adjacency")'


def convert_to_graph(source: Source) -> Source:
    if source.mask is not None and source.size:
        width = source.size[1]
        mask_rows = [source.mask[start : start + width] for start in range(0, len(source.mask), width or 1)]
        return _build_from_adjacency_matrix(replace(source, size=None, mask=None), mask_rows)
    if source.rows is None:
        raise ValueError(
            "the piece 'graph' needs a graph as its board; pass a NetworkX graph, edges, an adjacency matrix or a file"
        )
    if source.format not in (None, "edges", "adjacency", *(["adjlist"] if source.nodes else [])):
        raise ValueError(
            f'format={source.format!r} does not apply to rows; use "edges" or "adjacency", or pass neighbours as a dict'
        )
    keys = set(source.nodes)
    if _native.edge_columns([*map(str, source.nodes)]) and not any(cell in keys for row in source.rows for cell in row):
        source = convert_keys_to_columns(source)
    source, rows = replace(source, rows=None), source.rows or ()
    if source.nodes:
        arcs = ((node, neighbour) for node, neighbours in zip(source.nodes, rows) for neighbour in neighbours)
        nodes, links = _index_nodes(source.nodes, arcs)
        return replace(source, nodes=nodes, graph=Graph(len(nodes), links, "by-symmetry"), format=None)
    endpoint_columns = _native.edge_columns([str(name) for name in source.columns])
    if (
        source.format == "adjacency"
        or source.format != "edges"
        and not endpoint_columns
        and _is_adjacency_matrix(source, rows)
    ):
        return _build_from_adjacency_matrix(source, rows)
    width = len(rows[0]) if rows else 2
    if not endpoint_columns and (width not in (2, 3) or width == 3 and not _is_third_column_weight(source, rows)):
        raise ValueError(
            f"cannot read rows of {width} columns as edges; expected two nodes and an optional numeric weight, "
            "or columns named source and target"
        )
    if not (endpoint_columns or source.format or source.are_tuples) and _may_be_adjacency_lists(
        rows, bool(source.directed)
    ):
        raise ValueError(
            'these rows may be edges or each node\'s neighbours; pass a dict, or Board(..., format="edges")'
        )
    if not (endpoint_columns or source.format or source.are_tuples or source.columns) and _may_be_transposed(
        source, rows
    ):
        raise ValueError(
            f'these 2x{width} numbers may hold an edge in each row or in each column; pass Board(..., format="edges") '
            "for rows, after transposing them for columns"
        )
    return _build_from_edge_rows(source, rows, endpoint_columns or [0, 1], has_named_endpoints=bool(endpoint_columns))


def _build_from_edge_rows(
    source: Source, rows: Rows, endpoint_columns: Sequence[int], has_named_endpoints: bool
) -> Source:
    """`endpoint_columns` holds the indices of the source and target columns."""
    column_names = [str(name) for name in source.columns] if has_named_endpoints else []
    flag_columns = [
        _native.parse_edge_fields(name, [str(row[column]) for row in rows])
        for column, name in enumerate(column_names)
        if column not in endpoint_columns
    ]
    row_flags = [set(fields) for fields in zip(*flag_columns)] or [set()] * len(rows)
    active_rows = [(row, flags) for row, flags in zip(rows, row_flags) if "inactive" not in flags]
    weight_columns = [column for column, name in enumerate(column_names) if _native.is_edge_weight_name(name)]
    has_weights = any(
        row[column] != 1
        for row, _ in active_rows
        for column in (weight_columns if has_named_endpoints else range(2, len(row)))
    )
    # As in a file, nodes are indexed from left to right, even if the target column comes first.
    nodes, links = _index_nodes(
        (), ((row[min(endpoint_columns)], row[max(endpoint_columns)]) for row, _ in active_rows)
    )
    links = tuple((b, a) for a, b in links) if endpoint_columns[0] > endpoint_columns[1] else links
    links += tuple((b, a) for (a, b), (_, flags) in zip(links, active_rows) if "two-way" in flags and a != b)
    direction: Direction = (
        "directed" if source.are_arcs or any("one-way" in flags for _, flags in active_rows) else "unstated"
    )
    graph = Graph(len(nodes), links, direction, is_edge_list=True, has_edge_weights=has_weights)
    if all(map(_is_int64, nodes)):
        graph = replace(graph, numbers=tuple(map(int, nodes)))
        nodes = tuple(source.vertices if isinstance(source.vertices, range) else sorted(nodes))
    return replace(source, nodes=nodes, graph=graph, format=None)


def _may_be_transposed(source: Source, rows: Rows) -> bool:
    """Whether two rows may be the sources and the targets of other edges, as in PyTorch Geometric's `edge_index`."""
    if len(rows) != 2 or not all(isinstance(cell, Integral) for row in rows for cell in row):
        return False
    return len(rows[0]) == 3 or source.is_array and rows[0][1] != rows[1][0]


def _is_int64(node: Any) -> bool:
    return _is_number(node) and node % 1 == 0 and abs(node) < 2**63


def _is_number(cell: Any) -> bool:
    return isinstance(cell, Real) or is_boolean(cell)


def _is_third_column_weight(source: Source, rows: Rows) -> bool:
    has_other_name = (
        any(isinstance(name, str) for name in source.columns) and str(source.columns[2]).lower() != "weight"
    )
    return not has_other_name and all(_is_number(row[2]) or row[2] is None for row in rows)


def _may_be_adjacency_lists(rows: Rows, is_directed: bool) -> bool:
    """Whether row i may list the neighbours of node i, from 0 or 1. An undirected triangle is the same either way."""

    def is_symmetric(first_node: int) -> bool:
        arcs = {(node, neighbour) for node, row in enumerate(rows, first_node) for neighbour in row}
        return all(a != b and (b, a) in arcs for a, b in arcs)

    return len(rows) > (1 if is_directed else 3) and (is_symmetric(0) or is_symmetric(1))


def _is_adjacency_matrix(source: Source, rows: Rows) -> bool:
    """An edge list has two or three columns, so only 2x2 and 3x3 arrays are ambiguous."""
    side = len(rows)
    if not rows or len(rows[0]) != side or not all(_is_number(cell) for row in rows for cell in row):
        return False
    if set(source.index) != set(source.columns):
        return False
    if side not in (2, 3) or source.index and set(source.index) != set(range(side)):
        return True
    is_binary = all(cell in (0, 1) for row in rows for cell in row)
    is_symmetric = all(rows[a][b] == rows[b][a] and rows[a][a] == 0 for a in range(side) for b in range(side))
    if side == 2 and source.are_tuples:
        return False
    if side == 2 and source.directed:
        raise ValueError(f"these 2x2 numbers may be two arcs or an adjacency matrix; {_FORMAT_HINT}")
    if is_symmetric or is_binary and not source.are_tuples:
        return True
    if side == 3 and (is_binary or not source.are_tuples):
        raise ValueError(f"these 3x3 numbers may be three weighted edges or an adjacency matrix; {_FORMAT_HINT}")
    return False


def _build_from_adjacency_matrix(source: Source, rows: Rows) -> Source:
    side = len(rows)
    if any(len(row) != side for row in rows):
        raise ValueError(f"an adjacency matrix must be square, but this one is {side}x{len(rows[0])}")
    # A table may order its columns differently from its rows.
    index_by_label = {label: index for index, label in enumerate(source.index)}
    is_labelled = len(index_by_label) == side and set(source.columns) == set(index_by_label)
    column_indices = [index_by_label[label] for label in source.columns] if is_labelled else range(side)
    edges, entries = [], []
    for row_index, row in enumerate(rows):
        for column_index, cell in zip(column_indices, row):
            if not _is_number(cell) or not math.isfinite(cell):
                raise ValueError(
                    f"entry {row_index},{column_index} of the adjacency matrix is {cell!r}; expected a number"
                )
            if cell:
                edges.append((row_index, column_index))
                entries.append(float(cell))
    nodes = source.index if is_labelled else range(side)
    graph = Graph(side, tuple(edges), "by-symmetry", entries=tuple(entries))
    return replace(source, nodes=nodes, graph=graph, format=None)


def _index_nodes(
    known_nodes: Sequence[Hashable], pairs: Iterable[tuple[Any, Any]]
) -> tuple[tuple[Any, ...], tuple[tuple[int, int], ...]]:
    """Returns `known_nodes` followed by the other nodes in order of first occurrence, and `pairs` as index pairs."""
    index_by_node = {node: index for index, node in enumerate(known_nodes)}

    def intern_node(node: Any) -> int:
        if _is_missing(node):
            raise ValueError(
                f"an edge has the endpoint {node!r}, which marks a missing value; name the node or drop the edge"
            )
        key: Hashable = node.item() if hasattr(node, "dtype") else node
        return index_by_node.setdefault(key, len(index_by_node))

    edges = tuple((intern_node(a), intern_node(b)) for a, b in pairs)
    return tuple(index_by_node), edges


def _is_missing(node: Any) -> bool:
    """Whether `node` is None, or a missing-value marker such as NaN, which is not equal to itself."""
    try:
        return node is None or not node == node
    except TypeError:
        # pandas' NA cannot be converted to bool.
        return True
