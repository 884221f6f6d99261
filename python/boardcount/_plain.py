"""The dataclasses that the native module reads by field name. Pickles of boards and maps also store these names."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Union

# Keyed by command-line flag name. A pair of integers is the slope and the constant of a linear expression in n.
OptionValues = dict[str, Union[bool, int, str, Path, tuple[int, int], tuple[str, ...], None]]


Direction = Literal["unstated", "by-symmetry", "directed", "undirected"]


@dataclass(frozen=True)
class Graph:
    """A graph whose links refer to its vertices by their indices from 0."""

    vertex_count: int
    links: tuple[tuple[int, int], ...]
    # The direction that the source declares. With "by-symmetry", links are undirected only if the matrix is symmetric.
    direction: Direction
    # Whether the vertices are defined only by the links, and so have no inherent order.
    is_edge_list: bool = False
    # The vertices of an edge list, if all are integers. The native module then names and sorts them by value.
    numbers: tuple[int, ...] | None = None
    # For a matrix, the entry of each link.
    entries: tuple[float, ...] = ()
    has_edge_weights: bool = False
    # The attribute "weight" of each node of a NetworkX graph, if any has one.
    vertex_weights: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """A board. With no size, shape, text, graph or rows, it is the plane."""

    size: tuple[int, int] | None = None
    # "triangle" or "hexagon", and its side.
    shape: tuple[str, int] | None = None
    mask: bytes | None = None
    text: bytes | None = None
    # The minimum number of rows that `text` must parse to.
    least_rows: int = 0
    # Unresolved rows: `resolve_source` interprets them for a piece. `columns` and `index` are their pandas labels.
    rows: tuple[tuple[Hashable, ...], ...] | None = None
    are_tuples: bool = field(default=False, compare=False)
    is_array: bool = field(default=False, compare=False)
    # Whether `rows` comes from an edge view of a directed graph.
    are_arcs: bool = False
    columns: tuple[Hashable, ...] = ()
    index: tuple[Hashable, ...] = ()
    # The names of the vertices or points, in the board's order.
    nodes: Sequence[Hashable] = ()
    graph: Graph | None = None
    directed: bool | None = None
    symmetrize: bool = False
    vertices: range | str | None = None
    repeated_edges: str | None = None
    name: str = ""
    format: str | None = None
    skip_lines: int | None = None
    open: str | None = None
    # The legend options other than `open`, as (option, value) pairs.
    legend: tuple[tuple[str, str], ...] = ()
    walls: tuple[str, ...] = ()
    # Each file is a (name, contents) pair.
    wall_file: tuple[str, bytes] | None = None
    weight_file: tuple[str, bytes] | None = None
    # Whether to read the weights from the board itself.
    weighted: bool = False
    unweighted: bool = False
    cylinder: bool = False
    torus: bool = False
    holes: bool = False

    @property
    def is_numbered(self) -> bool:
        """Whether the native module names each node by its integer value instead of its index."""
        return self.graph is not None and self.graph.numbers is not None

    @property
    def options(self) -> OptionValues:
        vertices = self.vertices
        return {
            "board-format": self.format,
            "skip-lines": self.skip_lines,
            "directed": self.directed,
            "symmetrize": self.symmetrize,
            "vertices": f"{vertices[0]}..{vertices[-1]}" if isinstance(vertices, range) else vertices,
            "repeated-edges": self.repeated_edges,
            "unweighted": self.unweighted,
            "weighted": self.weighted,
            "open": self.open,
            **dict(self.legend),
            "wall": self.walls or None,
            "cylinder": self.cylinder,
            "torus": self.torus,
            "holes": self.holes,
        }


@dataclass(frozen=True)
class Question:
    verb: str
    piece: str
    source: Source
    options: OptionValues


@dataclass(frozen=True)
class Resources:
    options: OptionValues
    progress: Callable[[float], object] | None
    warn: Callable[[str], None]
