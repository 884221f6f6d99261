"""The result types `Map`, `Plan` and `Formula`."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import parse_integer
from ._board import try_render_svg
from ._nodes import get_nodes
from ._plain import Question

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Map:
    """A number for each square, created only by a verb with `map=True`. Index it as `map[row, col]`, or iterate.

    The numbers are integers, but floats with `share=True`, and may be fractions under a fugacity.

    A blocked square has None, and one that `reach` did not reach has -1. Points and graphs form one row, in board
    order; `to_dict()` keys it by node. In Jupyter, a map is displayed as an SVG image.
    """

    def __init__(self, question: Question, label: str, rows: list[list[Any]], shares: Any = None) -> None:
        self._question, self._label, self._rows, self._shares = question, label, rows, shares
        self._are_distances = question.verb == "reach"

    @property
    def rows(self) -> list[list[Any]]:
        """The rows from the top, each with its squares from the left."""
        return list(self)

    def __getitem__(self, square: tuple[int, int]) -> Any:
        try:
            row, col = map(operator.index, square)
        except (TypeError, ValueError):
            raise TypeError(
                f"the map index is {square!r}; expected [row, col]; for slices use to_numpy(), and for nodes to_dict()"
            ) from None
        return self._rows[row][col]

    def __iter__(self) -> Iterator[list[Any]]:
        return map(list, self._rows)

    def to_dict(self) -> dict[Hashable, Any]:
        """Returns the values keyed by graph node, by point name, or by the (row, col) of each open square.

        A square or node that `reach` did not reach has -1.
        """
        nodes = get_nodes(self._question)
        cells = ((row, col, number) for row, numbers in enumerate(self._rows) for col, number in enumerate(numbers))
        return {(row, col) if nodes is None else nodes[col]: number for row, col, number in cells if number is not None}

    def to_numpy(self) -> NDArray[Any]:
        """Returns an int64 array if the sum of the values fits in int64, and otherwise an object array.

        With `share=True`, the dtype is float. A blocked square has 0, or -1 in a map of distances.
        """
        import numpy

        blocked_value = -1 if self._are_distances else 0
        numbers = [blocked_value if number is None else number for row in self for number in row]
        if self._question.options.get("share"):
            return numpy.array(numbers, dtype=float).reshape(self._get_shape())
        fits_int64 = all(isinstance(number, int) for number in numbers) and sum(map(abs, numbers)) < 2**63
        return numpy.array(numbers, dtype=numpy.int64 if fits_int64 else object).reshape(self._get_shape())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.to_numpy() if dtype is None else self.to_numpy().astype(dtype)

    def to_svg(self) -> str:
        """Renders the map as an SVG heat map, with a title and a legend."""
        has_integer_values = self._question.options.get("fugacity") is None
        rows = (self._shares or {}).get("exact") or [
            [cell if has_integer_values else 0 for cell in row] for row in self._rows
        ]
        return _native.draw_map(self._question, rows, self._are_distances, self._shares)

    def _repr_svg_(self) -> str | None:
        return try_render_svg(self)

    def _get_shape(self) -> tuple[int, int]:
        return len(self._rows), max(map(len, self._rows), default=0)

    def __repr__(self) -> str:
        return "<Map {}x{}, {}: {}>".format(*self._get_shape(), self._question.piece, self._label)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Map) and self.rows == other.rows


@dataclass(frozen=True)
class Plan:
    """A description of the chosen method, whose wording may change, and its estimated time and peak memory.

    Only a verb with `plan=True` creates one.
    """

    method: str
    seconds: float
    bytes: int


@dataclass(frozen=True, repr=False)
class Formula:
    """A count as a polynomial in the board's side n, created only by `formula`. Call it with an n for the count.

    `str()` is valid input for PARI/GP and `sympy.sympify`. The `coefficients` run from the constant term up, and
    have the common `denominator`. It holds for every n from `least_n`.
    """

    _text: str
    coefficients: tuple[int, ...]
    denominator: int
    least_n: int

    def __call__(self, n: int) -> int:
        side = parse_integer(n, "n", min_value=self.least_n)
        return int(
            sum(coefficient * side**power for power, coefficient in enumerate(self.coefficients)) // self.denominator
        )

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Formula {self} for n >= {self.least_n}>"
