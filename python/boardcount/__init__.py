"""Exact counts for any fairy-chess piece on any board.

>>> import boardcount
>>> boardcount.place("king", (9, 9), k=10)
17143061738
>>> boardcount.walks("knight", 8, moves=4, start="a1")
404
>>> boardcount.reach("knight", 8, start="a1", to="h8")
6
>>> boardcount.paths("knight", 6, closed=True, tour=True, undirected=True)
9862

A piece is a name, a Betza string or a form such as "leaper:2,1". A board is anything that `Board` takes. A square is
(row, col) from the top left, where negative numbers count from the far edge, or chess notation such as "a1". On a
graph it is a node.

Every verb also takes these options:

    cylinder, torus  join the left and right edges, or both pairs of opposite edges
    holes            let riders and lame leapers pass over blocked squares
    directed         read a graph's links as one-way arcs; also symmetrize, vertices, repeated_edges and unweighted,
                     as in `Board`
    threads          the thread count; the default is one per core
    memory           the memory limit, in bytes or as a size such as "8G"; the default is the available memory
    progress         a callback that is called periodically with the completed fraction, from 0 to 1

Bad input raises ValueError, and a question that is too large raises TooLargeError. Calls release the GIL and stop on
Ctrl-C.
"""

from ._board import Board
from ._listing import list as list
from ._listing import sample
from ._native import VERSION as _VERSION
from ._native import TooLargeError
from ._paths import paths
from ._placements import formula, hardness, place
from ._recurrence import Recurrence
from ._results import Formula, Map, Plan
from ._walks_and_reach import reach, walks

__version__ = _VERSION

# `list` is left out, so that `import *` does not hide the built-in.
__all__ = [
    "Board",
    "Formula",
    "Map",
    "Plan",
    "Recurrence",
    "TooLargeError",
    "formula",
    "hardness",
    "paths",
    "place",
    "reach",
    "sample",
    "walks",
]
