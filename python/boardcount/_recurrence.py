"""The `Recurrence` class, and the helpers that verbs use to compute one."""

from __future__ import annotations

import re
import reprlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import IntegerLike, RunOptions, parse_integer, parse_modulus, parse_resources
from ._plain import Question, Resources
from ._results import Plan

if TYPE_CHECKING:
    from typing_extensions import Unpack

Sides = tuple[str, str]


@dataclass(frozen=True, repr=False)
class Recurrence:
    """The minimal linear recurrence of a sequence, exact and proved. Only a verb with `recurrence=True` creates one.

    Call it with an n for that term, or also with `mod` for its residue.

    >>> import boardcount
    >>> totals = boardcount.place("wazir", "3xn", total=True, recurrence=True)
    >>> totals.signature, totals(9), totals(10**18, mod=1000)
    ((2, 6, 0, -1), 143677, 145)

    signature               the coefficients of a(n-1), a(n-2) and so on; it holds for every n from `least_n`
    first_terms             the initial terms, from `first_n`, that the recurrence does not determine
    numerator, denominator  of the generating function, from the constant term up

    `str()` returns three lines, as the command does. PARI/GP and `sympy.sympify` can parse the last.
    """

    _text: str
    least_n: int
    first_n: int
    first_terms: tuple[int, ...]
    numerator: tuple[int, ...]
    denominator: tuple[int, ...]

    @property
    def signature(self) -> tuple[int, ...]:
        return tuple(-coefficient for coefficient in self.denominator[1:])

    def __call__(self, n: IntegerLike, mod: IntegerLike | None = None, **options: Unpack[RunOptions]) -> int:
        series = (self.first_n, self.numerator, self.denominator)
        return _native.term(
            series,
            parse_integer(n, "n", min_value=self.first_n),
            parse_modulus(mod),
            parse_resources(options, RunOptions),
        )

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Recurrence of order {len(self.signature)} for n >= {self.least_n}>"


def parse_strip(board: Any) -> tuple[tuple[int, int], Sides]:
    """Parses a strip such as "3xn" or (3, "2n+1"). Returns an empty placeholder board, and the two sides."""
    sides = re.split("[xX×]", board) if isinstance(board, str) else board
    if not (isinstance(sides, (list, tuple)) and len(sides) == 2 and any(isinstance(side, str) for side in sides)):
        raise ValueError(
            f'the board is {reprlib.repr(board)}; recurrence=True needs a strip, such as "3xn" or ("2n+1", 4)'
        )
    rows, cols = (side if isinstance(side, str) else str(parse_integer(side, "the board's side")) for side in sides)
    return (0, 0), (rows, cols)


def compute_recurrence(
    question: Question, sides: Sides | None, resources: Resources, is_plan: bool = False
) -> Recurrence | Plan:
    """Returns the recurrence, or its plan if `is_plan`. If `sides` is None, uses the board of `question`."""
    if is_plan:
        return Plan(*_native.plan_recurrence(question, sides, resources))
    text, min_n, first_n, *sequences = _native.recurrence(question, sides, resources)
    return Recurrence(text, min_n, first_n, *map(tuple, sequences))
