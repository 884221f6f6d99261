"""The `Board` class, and the construction of a `Question` about a board."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from . import _native
from ._arguments import (
    IntegerLike,
    Options,
    RunOptions,
    Square,
    check_not_index_arrays,
    format_square,
    parse_flag,
    parse_integer,
)
from ._plain import OptionValues, Question, Source
from ._source_resolution import resolve_source
from ._sources import build_source, read_named_file

_BOARD_OPTION_NAMES = Options.__annotations__.keys() - RunOptions.__annotations__.keys()


class Board:
    """A board that can be reused across calls or displayed. Every verb also accepts a `source` directly.

    `source` is one of:

    - a size: `9`, `(8, 12)`, `"8x12"`, `"triangle:5"`, `"hexagon:5"`, or `"plane"` for the unbounded plane;
    - rows, as a list of strings or one string of several lines, or `"fen:..."`;
    - a `pathlib.Path` to a file in any format that the command reads, which is read immediately;
    - a NumPy Boolean mask, or lists of booleans, where True is open;
    - rows of numbers: a matrix if `open` says which value is open, and pipe digits for the piece "pipes";
    - for the piece "disk", points in two or three dimensions: a list, an array, a dict by name, or a pandas table with
      the columns x, y and optionally z;
    - for the piece "graph": a NetworkX graph, a list of edges, a dict of each node's neighbours, a NumPy or SciPy
      adjacency matrix, or a pandas table of edges or of adjacency.

    format      overrides the format detected from the contents, as in "points", "edges" or "adjacency"
    directed    reads a graph's links as one-way arcs, or if False as edges; the default is what the source states
    symmetrize  makes each arc an edge
    vertices    the vertices of an edge list: a range of numbers, or "named" for just those in its edges
    repeated_edges  "keep" or "merge": whether a repeated edge, or a matrix entry above 1, is several moves or one
    unweighted  ignores the weights that the source gives its points, nodes or edges
    open        the characters that are open squares, or 0 or 1 for a matrix
    blocked     the characters that are blocked squares
    start_char  the character of the open square that is the default `start`
    goal_char   the character of the open square that is the default `to`
    pipes       the sides that each pipe digit opens to, as {1: "EW", 2: "NS"} or "1=EW,2=NS"
    walls       additional squares to block, or a `pathlib.Path` to a file with a row,col on each line
    skip_lines  the exact number of leading lines to skip; disables the detection of a title or a size line

    In Jupyter, a board is displayed as an SVG image.
    """

    def __init__(
        self,
        source: Any,
        *,
        cylinder: bool = False,
        torus: bool = False,
        holes: bool = False,
        directed: bool | None = None,
        symmetrize: bool = False,
        vertices: range | Literal["named"] | None = None,
        repeated_edges: Literal["keep", "merge"] | None = None,
        unweighted: bool = False,
        open: int | str | None = None,
        format: str | None = None,
        blocked: int | str | None = None,
        start_char: int | str | None = None,
        goal_char: int | str | None = None,
        pipes: Mapping[Any, str] | str | None = None,
        walls: Iterable[Square] | os.PathLike[str] | None = None,
        skip_lines: IntegerLike | None = None,
    ) -> None:
        base_source = source._source if isinstance(source, Board) else build_source(source)
        if not isinstance(open, str) and open not in (None, 0, 1):
            raise ValueError(f"open is {open!r}; expected 0, 1 or a string of characters")
        if not (vertices in (None, "named") or isinstance(vertices, range) and vertices.step == 1 and vertices):
            raise ValueError(f'vertices is {vertices!r}; expected "named", or a range such as range(1, 21)')
        if (
            parse_flag(directed, "directed")
            and base_source.graph is not None
            and base_source.graph.direction == "undirected"
        ):
            raise ValueError("directed=True, but the graph is undirected; pass graph.to_directed() for arcs both ways")
        legend = {
            "blocked": _format_legend_characters(blocked, "blocked"),
            "start-char": _format_legend_characters(start_char, "start_char"),
            "goal-char": _format_legend_characters(goal_char, "goal_char"),
            "pipes": ",".join(f"{digit}={pipes[digit]}" for digit in pipes) if isinstance(pipes, Mapping) else pipes,
        }
        merged_legend = {
            **dict(base_source.legend),
            **{name: value for name, value in legend.items() if value is not None},
        }
        self._source: Source = replace(
            _apply_walls(base_source, walls),
            cylinder=parse_flag(cylinder, "cylinder") or base_source.cylinder,
            torus=parse_flag(torus, "torus") or base_source.torus,
            holes=parse_flag(holes, "holes") or base_source.holes,
            directed=base_source.directed if directed is None else bool(directed),
            symmetrize=parse_flag(symmetrize, "symmetrize") or base_source.symmetrize,
            vertices=base_source.vertices if vertices is None else vertices,
            repeated_edges=base_source.repeated_edges if repeated_edges is None else str(repeated_edges),
            unweighted=parse_flag(unweighted, "unweighted") or base_source.unweighted,
            open=base_source.open if open is None else open if isinstance(open, str) else str(int(open)),
            legend=tuple(sorted(merged_legend.items())),
            format=base_source.format if format is None else str(format).lower(),
            skip_lines=base_source.skip_lines if skip_lines is None else parse_integer(skip_lines, "skip_lines"),
        )

    def _resolve_for_display(self) -> tuple[str, Source]:
        """Returns a piece that can parse the board, and its source. Pipes and edge lists need their own pieces."""
        if self._source.shape:
            return "hex-wazir", self._source
        if self._source.directed or self._source.symmetrize or self._source.vertices or self._source.repeated_edges:
            return "graph", resolve_source(self._source, "graph")
        source = resolve_source(self._source, "pipes" if "pipes" in dict(self._source.legend) else "king")
        try:
            _native.describe("king", source)
            return "king", source
        except ValueError:
            has_only_grid_characters = not (source.text or b"").upper().translate(None, b".#PX*@SL \r\n")
            for piece in () if has_only_grid_characters else ("pipes", "graph"):
                with suppress(ValueError):
                    _native.describe(piece, source)
                    return piece, source
            raise

    @property
    def size(self) -> tuple[int, int] | None:
        """The row and column counts, or None if the board is not a rectangle."""
        return _native.describe(*self._resolve_for_display())[1]

    def to_svg(self) -> str:
        """Renders the board as an SVG image."""
        return _native.draw_board(*self._resolve_for_display())

    def _repr_svg_(self) -> str | None:
        return try_render_svg(self)

    def __repr__(self) -> str:
        try:
            return f"<Board: {_native.describe(*self._resolve_for_display())[0]}>"
        except (ValueError, MemoryError) as error:
            return f"<Board that cannot be read without a piece: {error}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._source == other._source

    def __hash__(self) -> int:
        return hash(self._source)


def _format_legend_characters(value: int | str | None, name: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if value not in range(10):
        raise ValueError(f"{name} is {value!r}; expected a string or a digit")
    return str(int(value))


def _apply_walls(source: Source, walls: Iterable[Square] | os.PathLike[str] | None) -> Source:
    if walls is None:
        return source
    if isinstance(walls, os.PathLike) and source.wall_file is None:
        return replace(source, wall_file=read_named_file(Path(walls)))
    if isinstance(walls, str) or not isinstance(walls, Iterable):
        raise ValueError(
            f"walls is {walls!r}; expected a list of squares, such as [(0, 1), 'a1'], or at most one pathlib.Path"
        )
    check_not_index_arrays(walls, "walls")
    return replace(source, walls=source.walls + tuple(format_square(wall, "a wall") or "" for wall in walls))


def try_render_svg(drawable: Any) -> str | None:
    """Returns None if `drawable` cannot be rendered, which makes Jupyter fall back to its text form."""
    try:
        return str(drawable.to_svg())
    except (ValueError, MemoryError):
        return None


def build_question(
    verb: str, piece: str, board: Any, verb_options: OptionValues, options: Mapping[str, Any]
) -> Question:
    """Builds a question from `verb_options` and the board options in `options`."""
    if not isinstance(piece, str):
        raise ValueError(f"the piece comes first, as a string such as 'king'; got {type(piece).__name__}")
    board_options = {name: options[name] for name in _BOARD_OPTION_NAMES if name in options}
    source = resolve_source(Board(board, **board_options)._source, piece)
    return Question(verb, piece, source, verb_options)
