"""Baseline for `place`: kings by Graphillion's decision diagrams, with the vertices in row order.

One `non_supergraphs` call is far quicker than Graphillion's own `independent_sets`.

Usage: graphillion_kings.py FILE
"""

import sys
from pathlib import Path

from graphillion import Universe, VertexSetSet


def count_placements(board: list[str]) -> int:
    stride = len(board[0]) + 1
    squares = {r * stride + c + 1 for r, row in enumerate(board) for c, cell in enumerate(row) if cell == "."}
    pairs = [(square, square + offset) for square in sorted(squares) for offset in (1, stride - 1, stride, stride + 1)]
    edges = [pair for pair in pairs if pair[1] in squares]
    Universe.set_universe(edges, traversal="as-is")
    connected_squares = sorted({square for edge in edges for square in edge})
    Universe.set_vertex_universe(connected_squares)
    placements = VertexSetSet({}).non_supergraphs(VertexSetSet([list(edge) for edge in edges]))
    return int(placements.len()) << (len(squares) - len(connected_squares))


if __name__ == "__main__":
    print(count_placements(Path(sys.argv[1]).read_text().split()))
