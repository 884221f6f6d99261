"""Walks and reach on graphs and hexagons, with several starts and goals, against NetworkX."""

import pickle

import boardcount
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from boardcount import Board, reach, walks


@pytest.fixture(params=["undirected", "directed", "multi"])
def graph(request):
    numbered_graph = nx.gnm_random_graph(14, 24, seed=3, directed=request.param != "undirected")
    labelled_graph = nx.relabel_nodes(
        numbered_graph, {node: (node % 4, -node) if node % 2 else f"Town {node}" for node in numbered_graph}
    )
    if request.param == "multi":
        labelled_graph = nx.MultiDiGraph(labelled_graph)
        labelled_graph.add_edges_from(
            [*list(labelled_graph.edges())[::3], *((node, node) for node in list(labelled_graph)[::5])]
        )
    return labelled_graph


def test_walks_match_adjacency_matrix_powers(graph):
    nodes = list(graph)
    power = np.linalg.matrix_power(nx.to_numpy_array(graph, dtype=int).astype(object), 70)
    assert walks("graph", graph, 70, start=nodes[1], map=True).to_dict() == dict(zip(nodes, power[1]))
    assert walks("graph", graph, 70, start=nodes[:3], to={nodes[4], nodes[5]}) == power[:3, 4:6].sum()
    assert walks("graph", graph, range(0, 71, 70), start="any") == [len(nodes), power.sum()]


def test_distances_and_routes_match_networkx(graph):
    starts = list(graph)[:2]
    distances = nx.multi_source_dijkstra_path_length(graph, starts)
    assert reach("graph", graph, start=starts, map=True).to_dict() == {node: distances.get(node, -1) for node in graph}
    assert reach("graph", graph, start=starts, farthest=True) == max(distances.values())
    for node in graph:
        route = reach("graph", graph, start=starts, to=node, path=True)
        assert (route is None) == (node not in distances)
        assert route is None or nx.is_path(graph, route) and (route[-1], len(route) - 1) == (node, distances[node])


def test_shortest_routes_on_a_grid_graph():
    grid = nx.grid_2d_graph(4, 5)
    grid.remove_node((1, 1))
    routes = walks("graph", grid, "min", start=(0, 0), map=True)
    assert routes.to_dict() == {node: len(list(nx.all_shortest_paths(grid, (0, 0), node))) for node in grid}
    assert routes.to_dict() == walks("wazir", Board((4, 5), walls=[(1, 1)]), "min", start=(0, 0), map=True).to_dict()
    assert routes[0, -1] == pickle.loads(pickle.dumps(routes)).to_dict()[3, 4]


def test_all_graph_representations_can_be_directed():
    matrix = np.array([[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]])
    arcs = [(0, 1), (1, 2), (2, 3)]
    table = pd.DataFrame([(b, a) for a, b in arcs], columns=["target", "source"])
    sparse = nx.to_scipy_sparse_array(nx.DiGraph(arcs))
    for source in matrix, sparse, arcs, table, {0: [1], 1: [2], 2: [3]}, table.to_csv(index=False):
        assert reach("graph", source, start=1, farthest=True, path=True, directed=True) == [1, 2, 3]
        assert reach("graph", Board(source, directed=True), start=np.int64(1), to=0) is None
    for source in matrix, sparse, {0: [1], 1: [2], 2: [3]}:
        with pytest.raises(ValueError, match="directed=True .* symmetrize=True"):
            reach("graph", source, start=1, to=0)
        assert reach("graph", source, start=1, to=0, symmetrize=True) == 1
    assert reach("graph", nx.DiGraph(arcs), start=1, to=0, directed=False) == 1


def test_names_option_returns_vertex_names_from_file():
    dimacs, cities = "p edge 3 2\ne 1 2\ne 2 3", "source,target\nOslo,Bern\nBern,Rome"
    assert reach("graph", dimacs, start=1, to="3", path=True) == [1, 2, 3]
    assert reach("graph", cities, start=["Oslo", "Rome"], map=True).to_dict() == {"Oslo": 0, "Bern": 1, "Rome": 0}
    assert [*boardcount.list("graph", dimacs, 2)] == [(0, 2)]
    assert [*boardcount.list("graph", dimacs, 2, names=True)] == [(1, 3)]
    assert boardcount.sample("graph", cities, 2, names=True) == [("Oslo", "Rome")]
    atoms = pd.DataFrame({"x": [0, 1, 2], "y": [0, 0, 0]}, index=["#a", "b", "c"])
    assert boardcount.place("disk:1", atoms, 2, map=True).to_dict() == {"#a": 1, "b": 0, "c": 1}


def test_start_accepts_one_square_or_a_collection():
    for corner in [0, 2], np.array([0, 2]), iter([0, 2]), [(0, 2)], "C3":
        assert reach("wazir", 3, 1, start=corner) == 3
    for corners in [(0, 0), "c1"], np.array([[0, 0], [2, 2]]), {(0, 0), (-1, -1)}, ("a3", "c1"):
        assert reach("wazir", 3, 1, start=corners) == 6
    assert reach("wazir", Board(["S.E.S"], goal_char="E"), start="marks", to="marks") == 2


def test_hexagonal_boards_count_and_render():
    assert reach("hex-wazir", "hexagon:4", range(4), start=(3, 3)) == [1, 7, 19, 37]
    assert boardcount.place("hex-wazir", "triangle:4", total=True) == 60
    assert "blocked" not in Board("hexagon:3").to_svg()
    assert "blocked" not in boardcount.place("hex-rook", "hexagon:3", "max", map=True).to_svg()


@pytest.mark.parametrize(
    ("call", "expected_message"),
    [
        (lambda: reach("graph", nx.path_graph(3), start=3), "start: the graph has no node 3"),
        (lambda: reach("graph", nx.path_graph(3), start=(0, 1)), "several as a list"),
        (lambda: reach("graph", nx.path_graph(3), start=[[0]]), "no node"),
        (lambda: reach("graph", nx.path_graph(3), start=0, to="0"), "to: the graph has no node '0'"),
        (lambda: reach("graph", nx.path_graph(3), start="any"), "no node 'any'"),
        (lambda: reach("graph", "a b\nb c", start="A"), "no vertex 'A'"),
        (lambda: reach("graph", nx.path_graph(3), start=0, directed=True), "to_directed"),
        (lambda: walks("graph", np.array([[2, 1], [1, 1]]), 3, start=0, directed=True), "2x2"),
        (lambda: walks("graph", [[1, 2], [0, 2], [0, 1]], 3, start=0, directed=True), "neighbours"),
        (lambda: reach("king", 3, start=[]), "empty"),
        (lambda: reach("king", 3, start=[(0, 0), (3, 3)]), "off the board"),
        (lambda: reach("king", 3, start="a1", directed=True), "directed=True applies only to a graph"),
        (lambda: walks("king", 3, "min", start="a1"), 'moves="min" needs to'),
        (lambda: boardcount.sample("king", 3, 1, names=True), "names"),
    ],
)
def test_invalid_arguments_raise_value_error(call, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        call()
