"""Answers, checked against NetworkX, and the examples in the docs."""

import doctest
import itertools
import math
from collections import Counter
from pathlib import Path

import boardcount
import networkx as nx
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


def build_knight_graph(mask):
    squares = [tuple(square) for square in np.argwhere(mask).tolist()]
    graph = nx.empty_graph(squares)
    graph.add_edges_from((a, b) for a, b in itertools.combinations(squares, 2) if math.dist(a, b) == math.sqrt(5))
    return graph


def list_independent_sets(graph):
    return [[], *nx.enumerate_all_cliques(nx.complement(graph))]


@pytest.fixture(params=range(3))
def mask(request):
    mask = np.random.default_rng(request.param).random((4, 5)) < 0.8
    mask[0, 0] = True
    return mask


def test_place_matches_networkx(mask):
    graph = build_knight_graph(mask)
    independent_sets = list_independent_sets(graph)
    counts = Counter(map(len, independent_sets))
    assert boardcount.place("knight", mask) == boardcount.place("graph", graph, verify=True) == counts
    assert boardcount.place("knight", mask, total=True, mod=97) == len(independent_sets) % 97
    assert boardcount.place("knight", mask, top=2) == dict(sorted(counts.items())[-2:])
    assert boardcount.place("knight", mask, k="max") == counts[max(counts)]
    triples = {tuple(sorted(squares)) for squares in independent_sets if len(squares) == 3}
    assert set(boardcount.list("knight", mask, k=3)) == set(boardcount.list("graph", graph, k=3)) == triples
    assert set(boardcount.sample("knight", mask, k=3, count=50, seed=1)) <= triples
    occupancy = boardcount.place("knight", mask, k=3, map=True)
    assert Counter({square: occupancy[square] for square in graph}) == Counter(itertools.chain(*triples))


def test_walks_and_reach_match_networkx(mask):
    graph = build_knight_graph(mask)
    adjacency = nx.to_numpy_array(graph, dtype=int).astype(object)
    walk_counts = np.linalg.matrix_power(adjacency, 60)[0]
    assert np.asarray(boardcount.walks("knight", mask, moves=60, start=(0, 0), map=True))[mask].tolist() == list(
        walk_counts
    )
    assert boardcount.walks("knight", mask, moves=range(0, 61, 30), start="a4")[::2] == [1, sum(walk_counts)]
    distances = nx.shortest_path_length(graph, (0, 0))
    distance_array = boardcount.reach("knight", mask, start=(0, 0), map=True).to_numpy()
    assert {
        square: distance_array[square] for square in map(tuple, np.argwhere(distance_array >= 0).tolist())
    } == distances
    assert all(boardcount.reach("knight", mask, start=(0, 0), to=square) == distances.get(square) for square in graph)


def test_coordinates_match_networkx():
    points = np.random.default_rng(1).random((14, 2))
    graph = nx.random_geometric_graph(14, 0.3, pos=dict(enumerate(points)))
    assert boardcount.place("disk", points, radius=0.3) == Counter(map(len, list_independent_sets(graph)))
    assert boardcount.place("disk:0.3", boardcount.Board(points.tolist()), total=True) == len(
        list_independent_sets(graph)
    )
    (placement,) = boardcount.sample("disk", points, radius=0.3, k="max")
    assert graph.subgraph(placement).number_of_edges() == 0 < len(placement)


def test_points_at_exactly_the_radius_conflict():
    # As floats, 0.4 - 0.1 is more than 0.3.
    for points in ([(0.1, 0), (0.4, 0)], np.array([(0.1, 0), (0.4, 0)], dtype=np.float32)):
        assert boardcount.place("disk", points, radius=0.3, k=2) == 0


def test_all_board_representations_are_equivalent(tmp_path):
    (tmp_path / "board").write_text("..#\r\n...", encoding="utf-16")
    mask = np.array([[1, 1, 0], [1, 1, 1]], dtype=bool)
    representations = [
        ["..#", "..."],
        "..#\n...",
        [list("..#"), list("...")],
        "fen:2p/3",
        tmp_path / "board",
        mask,
        mask.tolist(),
    ]
    for board in [
        *representations,
        np.asfortranarray(mask),
        boardcount.Board(mask * 1.0, open=1),
        boardcount.Board(~mask, open=0),
    ]:
        assert boardcount.reach("king", board, start=(0, 0), map=True).rows == [[0, 1, None], [1, 1, 2]]
    assert {
        boardcount.place("king", size, k=2) for size in (3, np.int8(3), (3, 3), [3, 3], "3x3", np.ones((3, 3), bool))
    } == {16}
    assert boardcount.reach("pipes", np.array([[5, 6], [2, 0]]), start=(1, 0)) == 3
    assert (
        boardcount.place("king", 4, total=True, torus=True)
        == boardcount.place("king", boardcount.Board(4, torus=True), total=True)
        == 133
    )


def test_counts_may_exceed_int_max_str_digits():
    assert boardcount.walks("wazir", 2, moves=20_000, start=(0, 0)) == 2**20_000
    walk_map = boardcount.walks("wazir", 2, moves=20_000, start=(0, 0), map=True)
    assert walk_map.to_numpy()[0, 0] == 2**19_999 and "e6020" in walk_map.to_svg() and "2x2" in repr(walk_map)


def test_map_avoids_overflow_and_rejects_slices():
    walk_map = boardcount.walks("knight", 8, moves=26, start="a1", map=True)
    assert (
        walk_map.to_numpy().sum()
        == sum(map(sum, walk_map))
        == boardcount.walks("knight", 8, moves=26, start="a1")
        > 2**63
    )
    with pytest.raises(TypeError, match="to_numpy"):
        walk_map[:, 0]


def test_map_marks_blocked_and_unreached_squares():
    occupancy = boardcount.place("king", [".#.", "..."], k=2, map=True)
    assert occupancy.rows == [*occupancy] == [[2, None, 2], [2, 0, 2]]
    assert (occupancy[0, 1], occupancy[-1, -1]) == (None, 2)
    distances = boardcount.reach("ferz", ["S.#", "..."], map=True)
    assert distances.rows == [[0, -1, None], [-1, 1, -1]]
    assert distances.to_numpy().tolist() == [[0, -1, -1], [-1, 1, -1]]


def test_unreachable_goal_returns_none():
    assert boardcount.reach("knight", 8, 2, start="a1", to="h8") is None
    assert boardcount.reach("bishop", 8, start="a1", to="a2", path=True) is None


def test_range_of_moves_returns_one_count_per_element():
    assert boardcount.reach("knight", "plane", range(0, 7, 2), exactly=True) == [1, 33, 129, 277]
    assert boardcount.walks("knight", 8, range(1, 6, 2), start="a1", mod=100) == [2, 64, 52]
    assert boardcount.walks("king", 2, range(0), start="a1") == []


def test_boards_compare_and_hash_by_value():
    assert len({boardcount.Board(3), boardcount.Board((3, 3))}) == 1
    assert boardcount.Board(3) != boardcount.Board(3, holes=True)


def test_star_import_does_not_shadow_builtin_list():
    assert "place" in boardcount.__all__ and "list" not in boardcount.__all__


def test_formula_exposes_its_polynomial():
    formula = boardcount.formula("king", k=2)
    assert (formula.coefficients, formula.denominator, formula.least_n) == ((-4, 12, -9, 0, 1), 2, 1)
    assert str(formula) == "(n^4 - 9*n^2 + 12*n - 4)/2"


def test_formula_evaluates_to_counts():
    formula = boardcount.formula("knight", 3)
    assert formula(1000) == boardcount.place("knight", 1000, k=3)
    with pytest.raises(ValueError):
        formula(formula.least_n - 1)


def test_doc_examples_pass(monkeypatch):
    monkeypatch.chdir(ROOT)
    documented_objects = [boardcount, boardcount.list, *(getattr(boardcount, name) for name in boardcount.__all__)]
    texts = [(item.__doc__, vars(boardcount)) for item in documented_objects]
    pages = ("README.md", "docs/python.md", "docs/walk-throughs.md")
    texts += [((ROOT / name).read_text("utf-8").replace("```", ""), {}) for name in pages]
    runner = doctest.DocTestRunner()
    for text, namespace in texts:
        runner.run(doctest.DocTestParser().get_doctest(text, dict(namespace), "docs", None, 0))
    assert runner.failures == 0 and runner.tries > 15


def test_legend_and_wall_options_are_applied(tmp_path):
    (tmp_path / "walls.csv").write_text("0,1\n")
    boards = [
        boardcount.Board("2 3\nAHB\nPPP\n", open="P", blocked="H", start_char="A", goal_char="B"),
        boardcount.Board("2 3\nA B\n . \n", open=" ", start_char="A", goal_char="B", walls=["b2"], skip_lines=1),
        boardcount.Board([["S", ".", "E"], [".", ".", "."]], goal_char="E", walls=tmp_path / "walls.csv"),
        boardcount.Board([[2, 1, 3], [0, 0, 0]], open=0, start_char=2, goal_char=3),
        boardcount.Board(boardcount.Board([[2, 1, 3], [0, 0, 0]], blocked=1, start_char=2), goal_char=3),
    ]
    for board in boards:
        assert boardcount.reach("wazir", board, path=True) == [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
        assert boardcount.walks("wazir", board, range(3, 5)) == [0, 1] and board.size == (2, 3)
    pipe_board = boardcount.Board([[1, 9], [0, 2]], pipes={1: "EW", 2: "NS", 9: "WS"})
    assert boardcount.reach("pipes", pipe_board, start=(0, 0)) == 3 and pipe_board.size == (2, 2)
