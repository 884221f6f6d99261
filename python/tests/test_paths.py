"""Paths and cycles against NetworkX."""

from collections import Counter

import networkx as nx
import pytest
from boardcount import Plan, TooLargeError, paths


@pytest.fixture(params=[False, True], ids=["undirected", "directed"])
def graph(request):
    numbered_graph = nx.gnm_random_graph(10, 30 if request.param else 18, seed=5, directed=request.param)
    return nx.relabel_nodes(
        numbered_graph, {node: (node, -node) if node % 2 else f"Town {node}" for node in numbered_graph}
    )


def test_paths_between_two_nodes_match_networkx(graph):
    start, goal = list(graph)[:2]
    expected = sorted(map(tuple, nx.all_simple_paths(graph, start, goal)), key=str)
    count_by_length = Counter(len(path) - 1 for path in expected)
    endpoints = {"start": start, "to": goal}
    assert paths("graph", graph, **endpoints, verify=True) == len(expected) > 10
    assert sorted(paths("graph", graph, **endpoints, list=True), key=str) == expected
    assert paths("graph", graph, **endpoints, by_moves=True) == {
        moves: count_by_length[moves] for moves in range(max(count_by_length) + 1)
    }
    assert paths("graph", graph, range(2, 6), **endpoints, mod=5) == [
        count_by_length[moves] % 5 for moves in range(2, 6)
    ]
    assert paths("graph", graph, "max", **endpoints) == count_by_length[max(count_by_length)]
    assert paths("graph", graph, "max", **endpoints, size=True) == max(count_by_length)


def test_cycles_match_networkx(graph):
    cycles = [cycle for cycle in nx.simple_cycles(graph) if len(cycle) >= 3]
    assert paths("graph", graph, closed=True, undirected=not graph.is_directed()) == len(cycles) > 10


def test_samples_are_uniform_and_reproducible():
    options = {"start": (0, 0), "to": (2, 2), "sample": True, "seed": 7}
    samples = paths("wazir", 3, **options, count=6000)
    assert samples[:1] == paths("wazir", 3, **options, threads=1)
    frequencies = Counter(samples)
    assert set(frequencies) == set(paths("wazir", 3, start=(0, 0), to=(2, 2), list=True))
    assert all(400 < frequency < 600 for frequency in frequencies.values())


def test_paths_on_plane_are_listed_as_squares():
    assert sorted(paths("wazir", "plane", 1, start=(5, -5), list=True, limit=9)) == [
        ((5, -5), square) for square in [(4, -5), (5, -6), (5, -4), (6, -5)]
    ]


def test_checkpoint_plan_and_empty_result(tmp_path):
    assert paths("wazir", 7, start="a1", to="g7", work=tmp_path) == 575780564
    assert any(tmp_path.iterdir())
    assert isinstance(paths("knight", 6, closed=True, tour=True, sample=True, plan=True), Plan)
    assert paths("knight", 5, "max", closed=True, tour=True, size=True) is None
    assert paths("graph", [(1, 2)], start="any") == 4


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ({"list": True, "sample": True}, "only one"),
        ({"limit": 3}, "list=True"),
        ({"seed": 0}, "sample=True"),
        ({"list": True, "mod": 7}, "take no"),
        ({"closed": True}, "start"),
        ({"moves": 3, "by_moves": True}, "by_moves"),
        ({"moves": 30, "sample": True}, "no such path"),
    ],
)
def test_conflicting_arguments_are_named_in_error(arguments, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        paths("wazir", 3, start=(0, 0), **arguments)


def test_oversized_question_raises_too_large_error():
    with pytest.raises(TooLargeError, match="moves"):
        paths("wazir", 60, start=(0, 0))
