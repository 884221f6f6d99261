"""Baseline for `walks`: knight walks from any square, modulo 1e9+7, by SciPy's sparse matrix product.

Usage: scipy_walks.py FILE MOVES
"""

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

MODULUS = 10**9 + 7
LEAPS = [(r, c) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if abs(r) != abs(c)]


def count_walks(board: bytes, move_count: int) -> int:
    is_open = np.pad(np.array([np.frombuffer(row, np.uint8) for row in board.split()]) == ord("."), 2)
    index = (np.cumsum(is_open).reshape(is_open.shape) - 1).astype(np.int32)
    rows, cols = np.nonzero(is_open)
    sources, targets = [], []
    for row_offset, col_offset in LEAPS:
        is_target_open = is_open[rows + row_offset, cols + col_offset]
        sources.append(index[rows, cols][is_target_open])
        targets.append(index[rows + row_offset, cols + col_offset][is_target_open])
    arcs = (np.concatenate(targets), np.concatenate(sources))
    transition_matrix = csr_array((np.ones(len(arcs[0]), np.int64), arcs), shape=(len(rows), len(rows)))
    walk_counts = np.ones(len(rows), np.int64)
    for _ in range(move_count):
        walk_counts = transition_matrix @ walk_counts % MODULUS
    return int(walk_counts.sum() % MODULUS)


if __name__ == "__main__":
    print(count_walks(Path(sys.argv[1]).read_bytes(), int(sys.argv[2])))
