"""An ambiguous input is rejected if its interpretations differ, and an argument selects each interpretation."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from boardcount import Board, place, reach, walks


@pytest.mark.parametrize("graph_type", [nx.DiGraph, nx.MultiDiGraph])
def test_edge_views_of_directed_graph_are_directed(graph_type):
    graph = graph_type([("a", "b"), ("b", "c")])
    for view in graph.edges, graph.edges(), graph.in_edges:
        assert reach("graph", view, start="b") == 2
        assert reach("graph", view, start="b", symmetrize=True) == 3


def test_columns_set_direction_and_filter_rows():
    table = pd.DataFrame({"Source": ["a", "b", "a"], "Target": ["b", "c", "c"], "Type": "Directed"})
    assert reach("graph", table, start="b") == 2
    assert walks("graph", table.assign(active=[True, True, False]), 1, start="a") == 1


def test_gap_in_vertex_numbers_requires_vertices_option():
    edges = [(3, 1), (1, 0)]
    with pytest.raises(ValueError, match=r"vertices=range\(0, 4\)"):
        place("graph", edges, total=True)
    assert place("graph", edges, total=True, vertices="named") == 5
    assert place("graph", edges, total=True, vertices=range(4)) == 10
    assert reach("graph", edges, start=3, map=True, vertices=range(4)).to_dict() == {0: 2, 1: 1, 2: -1, 3: 0}
    assert reach("graph", edges, start=3, to=0, path=True) == [3, 1, 0]


def test_repeated_edges_and_loops():
    graph = nx.MultiGraph([(0, 1), (1, 0), (1, 1)])
    with pytest.raises(ValueError, match="repeated_edges"):
        walks("graph", graph, 1, start=1)
    assert walks("graph", graph, 1, start=1, repeated_edges="keep") == 3
    assert walks("graph", graph, 1, start=1, repeated_edges="merge") == 2
    assert place("graph", graph, total=True) == 3


@pytest.mark.parametrize("name", ["weight_km", "Cost (EUR)"])
def test_weight_column_is_recognized_by_prefix(name, tmp_path):
    table = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "length": [1, 1], name: [1, 5]})
    table.to_csv(tmp_path / "edges.csv", index=False)
    for board in (table, tmp_path / "edges.csv"):
        with pytest.raises(ValueError, match="unweighted"):
            reach("graph", board, start="a", to="c")


def test_weight_list_requires_numbered_vertices():
    assert place("graph", [(2, 1), (0, 2)], weights=[1, 2, 4], top=1) == {4: 1}
    with pytest.raises(ValueError, match="name"):
        place("graph", [("c", "b"), ("a", "c")], weights=[1, 2, 4], top=1)
    assert place("graph", [("c", "b"), ("a", "c")], weights={"a": 1, "b": 2, "c": 4}, top=1) == {4: 1}


def test_ambiguous_arrays_are_rejected():
    for edges in np.array([[0, 1, 2], [1, 2, 3]]), np.array([[0, 1, 2, 3], [1, 2, 3, 4]]), np.nonzero(np.eye(2, k=1)):
        with pytest.raises(ValueError):
            place("graph", edges, total=True)
    with pytest.raises(ValueError, match="column_stack"):
        Board(3, walls=np.nonzero(np.eye(2)))
    with pytest.raises(ValueError, match="transpose"):
        place("disk", np.array([[0.0, 1, 2], [0, 0, 0]]), radius=1, total=True)


@pytest.mark.parametrize("name", ["total", "torus", "inequivalent", "verify", "map", "unweighted"])
@pytest.mark.parametrize("value", ["False", 1, 0])
def test_flag_must_be_boolean(name, value):
    with pytest.raises(ValueError, match=f"{name} is"):
        place("king", 3, **{name: value})


def test_shifts_are_symmetries_of_joined_edges():
    options = {"cylinder": True, "total": True, "inequivalent": True}
    assert place("wazir", (1, 6), **options) == 5
    assert place("wazir", (1, 6), no_shifts=True, **options) == 10
