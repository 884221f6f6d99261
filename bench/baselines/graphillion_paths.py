"""Baseline for `paths`: a wazir's paths from corner to corner by Graphillion's decision diagrams, row by row.

Usage: graphillion_paths.py SIDE
"""

import sys

from graphillion import GraphSet, Universe


def count_corner_paths(side: int) -> int:
    edges = []
    for square in range(1, side * side + 1):
        if square % side:
            edges.append((square, square + 1))
        if square + side <= side * side:
            edges.append((square, square + side))
    Universe.set_universe(edges, traversal="as-is")
    return int(GraphSet.paths(1, side * side).len())


if __name__ == "__main__":
    print(count_corner_paths(int(sys.argv[1])))
