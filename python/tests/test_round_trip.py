"""Random boards and graphs, written as NumPy, pandas, NetworkX and SciPy write them.

Each must parse to the original board. Formats marked as ambiguous may be rejected, but never misparsed.
"""

import io
import itertools
import json
import math
import os
import random
import warnings

import boardcount
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from boardcount import Board, place

SEEDS = range(int(os.environ.get("ROUND_TRIPS", 6)))


def capture_output(write, *args, **options):
    file = io.BytesIO()
    write(file, *args, **options)
    return file.getvalue().decode()


def format_with_savetxt(array, **options):
    return capture_output(np.savetxt, array, **options)


def format_with_mmwrite(matrix, **options):
    return capture_output(scipy.io.mmwrite, matrix, **options)


def join_lines(lines):
    return "".join(line + "\n" for line in lines)


def assert_round_trip(read, expected, text, may_reject):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "line .* was skipped")
        try:
            actual = read(text + "\n" if isinstance(text, str) else text)
        except ValueError as error:
            assert may_reject, f"{error}\n{text}"
            return
    assert actual == expected, text


def build_frame(mask, prefix=None):
    return pd.DataFrame(mask).add_prefix(prefix) if prefix else pd.DataFrame(mask)


MASK_WRITERS = {
    "savetxt": format_with_savetxt,
    "savetxt, commas": lambda mask: format_with_savetxt(mask, fmt="%d", delimiter=","),
    "savetxt, packed": lambda mask: format_with_savetxt(mask, fmt="%d", delimiter=""),
    "savetxt, header": lambda mask: format_with_savetxt(mask, fmt="%g", header="sites of the array", footer="end"),
    "savetxt, size": lambda mask: format_with_savetxt(mask, fmt="%d", header="{} {}".format(*mask.shape)),
    "print": str,
    "repr": repr,
    "repr, bytes": lambda mask: repr(mask.astype(np.uint8)),
    "tolist": lambda mask: str(mask.tolist()),
    "rows": lambda mask: str(list(mask)),
    "scalars": lambda mask: str([list(row) for row in mask]),
    "tuples": lambda mask: str(tuple(map(tuple, mask.tolist()))),
    "a row to a line": lambda mask: join_lines(map(str, mask.tolist())),
    "json": lambda mask: json.dumps(mask.tolist(), indent=1),
    "to_json": lambda mask: build_frame(mask).to_json(orient="values"),
    "to_csv": lambda mask: build_frame(mask).to_csv(),
    "to_csv, tabs": lambda mask: build_frame(mask).to_csv(sep="\t"),
    "to_csv, German": lambda mask: build_frame(mask).to_csv(sep=";", decimal=","),
    "to_csv, quoted": lambda mask: build_frame(mask, "c").to_csv(quoting=1),
    "to_csv, bare": lambda mask: build_frame(mask).to_csv(index=False, header=False),
    "to_csv, other index": lambda mask: build_frame(mask).set_axis(range(len(mask) * 3, 0, -3)).to_csv(),
    "to_csv, named rows": lambda mask: build_frame(mask).rename(index="r{}".format).to_csv(),
    "to_string": lambda mask: build_frame(mask).to_string(),
    "to_string, names": lambda mask: build_frame(mask, "c").to_string(),
}

AMBIGUOUS_MASK_WRITERS = {
    "to_csv, no index": lambda mask: build_frame(mask).to_csv(index=False),
    "to_csv, names, no index": lambda mask: build_frame(mask, "c").to_csv(index=False),
    "to_csv, named index": lambda mask: build_frame(mask).to_csv(index_label="row"),
    "to_csv, no index label": lambda mask: build_frame(mask, "c").to_csv(index_label=False),
    "to_csv, spaces": lambda mask: build_frame(mask).to_csv(sep=" "),
    "to_string, no index": lambda mask: build_frame(mask).to_string(index=False),
    "to_string, named index": lambda mask: build_frame(mask).rename_axis("row").to_string(),
    "cut short": lambda mask: build_frame(mask).to_string(max_rows=4, max_cols=4),
    "cut short by NumPy": lambda mask: np.array2string(mask, threshold=20, edgeitems=2),
    "a gap": lambda mask: build_frame(mask).astype(float).mask(np.eye(*mask.shape, dtype=bool)).to_csv(),
}


@pytest.mark.parametrize("name", [*MASK_WRITERS, *AMBIGUOUS_MASK_WRITERS])
def test_masks_round_trip(name):
    def read_mask(text):
        counts = place("wazir", Board(text, open=1), k=1, map=True).rows
        return [[count is not None for count in row] for row in counts]

    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        # The headers `0` and `0,1` are indistinguishable from data rows.
        min_cols, max_side = 3 if "no index" in name else 1, 12 if seed % 2 else 3
        mask = rng.random(rng.integers([1, min_cols], max_side + 1)) < 0.6
        for dtype in (int, float, bool):
            text = {**MASK_WRITERS, **AMBIGUOUS_MASK_WRITERS}[name](mask.astype(dtype))
            assert_round_trip(read_mask, mask.tolist(), text, name in AMBIGUOUS_MASK_WRITERS)


NAME_STYLES = {
    "numbers": lambda index: index,
    "from one": lambda index: index + 1,
    "gaps": lambda index: 7 * index + 3,
    "letters": lambda index: "abcdefghijklmnopqrstuvwxyz"[index],
    "labels": "q{}".format,
    "bits": lambda index: format(index + 1, "b")[1:] + "0",
    "primes": lambda index: "a" + "'" * index,
    "pairs": lambda index: divmod(index, 3),
    "rooms": "Room #{}".format,
    "people": "Ann (room {}), Jr.".format,
}
STYLES_WITH_SPACES = ("rooms", "people")


def build_edge_frame(graph):
    return nx.to_pandas_edgelist(graph)


def add_edge_weights(graph):
    graph = graph.copy()
    nx.set_edge_attributes(graph, {edge: index % 5 + 0.5 for index, edge in enumerate(graph.edges)}, "weight")
    return graph


EDGE_LIST_WRITERS = {
    "write_edgelist": lambda graph: join_lines(nx.generate_edgelist(graph)),
    "write_edgelist, weights": lambda graph: join_lines(nx.generate_edgelist(add_edge_weights(graph))),
    "write_edgelist, bare": lambda graph: join_lines(nx.generate_edgelist(graph, data=False)),
    "write_weighted_edgelist": lambda graph: join_lines(nx.generate_edgelist(add_edge_weights(graph), data=["weight"])),
    "write_edgelist, tabs": lambda graph: join_lines(nx.generate_edgelist(graph, "\t", data=False)),
    "print": lambda graph: str(graph.edges),
    "print, data": lambda graph: str(add_edge_weights(graph).edges(data=True)),
    "json": lambda graph: json.dumps(list(graph.edges)),
    "to_csv": lambda graph: build_edge_frame(graph).to_csv(),
    "to_csv, no index": lambda graph: build_edge_frame(add_edge_weights(graph)).to_csv(index=False),
    "to_csv, reordered": lambda graph: (
        build_edge_frame(add_edge_weights(graph)).iloc[::-1, ::-1].to_csv(sep=";", decimal=",")
    ),
    "to_csv, tabs": lambda graph: build_edge_frame(graph).to_csv(sep="\t"),
    "to_csv, spaces": lambda graph: build_edge_frame(graph).to_csv(sep=" ", index=False),
    "to_csv, no index label": lambda graph: build_edge_frame(graph).to_csv(index_label=False),
    "to_csv, no names": lambda graph: pd.DataFrame(list(graph.edges)).to_csv(),
    "to_string": lambda graph: build_edge_frame(graph).to_string(),
    "to_string, filtered": lambda graph: build_edge_frame(add_edge_weights(graph)).iloc[::-1].to_string(),
    "to_string, no index": lambda graph: build_edge_frame(graph).to_string(index=False),
    "to_string, no names": lambda graph: pd.DataFrame(list(graph.edges)).to_string(),
}


def build_random_graph(seed, rename):
    rng = random.Random(seed)
    node_count = rng.randint(2, 11)
    graph = (
        nx.cycle_graph(node_count)
        if seed % 7 == 0
        else nx.gnm_random_graph(node_count, rng.randint(1, 2 * node_count), seed)
    )
    return nx.relabel_nodes(graph, rename)


def compute_invariants(graph):
    return place("graph", graph), sorted(place("graph", graph, total=True, map=True).rows[0])


def make_graph_reader(**options):
    return lambda text: compute_invariants(Board(text, **options))


@pytest.mark.parametrize("name", EDGE_LIST_WRITERS)
def test_edge_lists_round_trip(name):
    for seed, (style, rename) in itertools.product(SEEDS, NAME_STYLES.items()):
        graph = build_random_graph(seed, rename)
        graph.remove_nodes_from(list(nx.isolates(graph)))
        if style == "people" and name.startswith("write") and "tabs" not in name:
            # Unquoted, each line is a well-formed row of CSV.
            continue
        text, expected = EDGE_LIST_WRITERS[name](graph), compute_invariants(graph)
        is_unquoted = style in STYLES_WITH_SPACES and name.startswith(("write", "to_string"))
        assert_round_trip(
            make_graph_reader(), expected, text, is_unquoted or name.startswith("write") or "print, data" in name
        )
        if not is_unquoted:
            assert_round_trip(make_graph_reader(format="edges"), expected, text, False)


GRAPH_WRITERS = {
    "graph6": (None, lambda graph: nx.to_graph6_bytes(graph).decode()),
    "graph6, bare": (None, lambda graph: nx.to_graph6_bytes(graph, header=False).decode()),
    "mmwrite": (None, lambda graph: format_with_mmwrite(nx.to_scipy_sparse_array(graph))),
    "mmwrite, weights": (
        None,
        lambda graph: format_with_mmwrite(nx.to_scipy_sparse_array(add_edge_weights(graph)), symmetry="general"),
    ),
    "mmwrite, pattern": (None, lambda graph: format_with_mmwrite(nx.to_scipy_sparse_array(graph), field="pattern")),
    "mmwrite, dense": (None, lambda graph: format_with_mmwrite(nx.to_numpy_array(graph))),
    "mmwrite, dense, general": (None, lambda graph: format_with_mmwrite(nx.to_numpy_array(graph), symmetry="general")),
    "savetxt": ("adjacency", lambda graph: format_with_savetxt(nx.to_numpy_array(graph))),
    "print": ("adjacency", lambda graph: str(nx.to_numpy_array(graph, dtype=int))),
    "to_csv": ("adjacency", lambda graph: nx.to_pandas_adjacency(graph, dtype=int).to_csv()),
    "write_adjlist": ("adjlist", lambda graph: capture_output(lambda file: nx.write_adjlist(graph, file))),
    "both ends": ("adjlist", lambda graph: join_lines(" ".join(map(str, [node, *graph[node]])) for node in graph)),
}


@pytest.mark.parametrize("name", GRAPH_WRITERS)
def test_graphs_with_isolated_vertices_round_trip(name):
    required_format, write = GRAPH_WRITERS[name]
    for seed, style in itertools.product(SEEDS, ("numbers", "from one", "letters", "labels", "pairs")):
        graph = build_random_graph(seed, NAME_STYLES[style])
        text, expected = write(graph), compute_invariants(graph)
        assert_round_trip(
            make_graph_reader(format=required_format), expected, text, style == "pairs" and name == "to_csv"
        )
        assert_round_trip(make_graph_reader(), expected, text, required_format is not None)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("GML", lambda graph: join_lines(nx.generate_gml(graph))),
        ("GraphML", lambda graph: capture_output(lambda file: nx.write_graphml(graph, file))),
        ("GEXF", lambda graph: join_lines(nx.generate_gexf(graph))),
        ("Pajek", lambda graph: join_lines(nx.generate_pajek(graph))),
        ("sparse6", lambda graph: nx.to_sparse6_bytes(graph, header=False).decode()),
        ("JSON", lambda graph: json.dumps(nx.node_link_data(graph, edges="edges"))),
        ("adjlist", lambda graph: join_lines(nx.generate_multiline_adjlist(graph))),
    ],
)
def test_unsupported_graph_formats_are_named_in_error(name, write):
    for seed in SEEDS:
        with pytest.raises(ValueError, match=name):
            place("graph", write(build_random_graph(seed, NAME_STYLES["numbers"])) + "\n")


POINT_WRITERS = {
    "to_csv": lambda table: table.to_csv(),
    "to_csv, German": lambda table: table.to_csv(sep=";", decimal=",", index=False),
    "to_csv, quoted commas": lambda table: table.to_csv(decimal=",", index=False),
    "to_csv, labels": lambda table: table.rename(index="#{}".format).to_csv(index_label="name"),
    "to_csv, tabs and gaps": lambda table: table.assign(note=table.x.where(table.x > 0)).iloc[::-1].to_csv(sep="\t"),
    "to_csv, reordered": lambda table: table.assign(id=3).iloc[:, ::-1].to_csv(index_label=False),
    "to_string": lambda table: table.iloc[::-1].to_string(),
    "to_string, units": lambda table: table.add_suffix(" (um)").to_string(index=False),
    "to_json": lambda table: table.to_json(orient="records"),
    "savetxt": lambda table: format_with_savetxt(table, fmt="%.2f", header=" ".join(table)),
    "savetxt, commas": lambda table: format_with_savetxt(
        table, fmt="%g", header=",".join(table), delimiter=",", comments=""
    ),
    "print": lambda table: str(table.to_numpy()),
    "tuples": lambda table: str(list(table.itertuples(index=False, name=None))),
    "frame": lambda table: table.assign(name="#a, b", filling=True).iloc[:, ::-1],
    "columns": lambda table: table.to_dict("list"),
    "array": lambda table: table.to_numpy(),
    "dict": lambda table: {f"q{index}": point for index, point in enumerate(table.to_numpy())},
}


@pytest.mark.parametrize("name", POINT_WRITERS)
def test_points_round_trip(name):
    for seed, axes in itertools.product(SEEDS, ("xy", "xyz")):
        rng = np.random.default_rng(seed)
        points = rng.integers(-8, 9, (rng.integers(2, 12), len(axes))) / 4
        conflicting_pairs = [
            (a, b) for a, b in itertools.combinations(range(len(points)), 2) if math.dist(points[a], points[b]) <= 1.25
        ]
        graph = nx.empty_graph(len(points))
        graph.add_edges_from(conflicting_pairs)
        text = POINT_WRITERS[name](pd.DataFrame(points, columns=list(axes)))
        assert_round_trip(lambda text: place("disk", text, radius=1.25), place("graph", graph), text, False)


GRAPH_CONVERTERS = {
    "list": lambda graph: list(graph.edges),
    "lists": lambda graph: [list(edge) for edge in graph.edges],
    "set": lambda graph: set(graph.edges),
    "view": lambda graph: graph.edges,
    "view with data": lambda graph: graph.edges(data=True),
    "generator": lambda graph: (edge for edge in graph.edges),
    "neighbours": nx.to_dict_of_lists,
    "columns": lambda graph: build_edge_frame(graph).to_dict("list"),
    "edge table": lambda graph: build_edge_frame(add_edge_weights(graph)).iloc[:, ::-1],
    "adjacency table": lambda graph: nx.to_pandas_adjacency(graph).iloc[:, ::-1],
}


@pytest.mark.parametrize("name", GRAPH_CONVERTERS)
def test_node_names_are_preserved(name):
    for seed, style in itertools.product(SEEDS, ("gaps", "letters", "pairs", "people")):
        graph = build_random_graph(seed, NAME_STYLES[style])
        graph.remove_nodes_from(list(nx.isolates(graph)))
        if name == "view with data" and len(graph.edges) == 3:
            continue
        pairs = {frozenset(pair) for pair in boardcount.list("graph", GRAPH_CONVERTERS[name](graph), k=2)}
        assert pairs == {frozenset(pair) for pair in nx.non_edges(graph)}


@pytest.mark.parametrize(
    "convert",
    [nx.to_numpy_array, nx.to_scipy_sparse_array, lambda graph: nx.to_numpy_array(graph) > 0, nx.to_pandas_adjacency],
)
def test_adjacency_matrices_round_trip(convert):
    for seed in SEEDS:
        graph = build_random_graph(seed, NAME_STYLES["numbers"])
        assert sorted(boardcount.list("graph", convert(graph), k=2)) == sorted(boardcount.list("graph", graph, k=2))


def test_weights_that_could_change_the_answer_are_rejected():
    graph = add_edge_weights(nx.path_graph(5))
    matrices = nx.to_numpy_array(graph), nx.to_scipy_sparse_array(graph)
    for board in graph, *matrices, build_edge_frame(graph), graph.edges(data="weight"):
        assert place("graph", board, total=True) == 13
        with pytest.raises(ValueError, match="unweighted=True"):
            boardcount.reach("graph", board, start=0, to=4)
        assert boardcount.reach("graph", board, start=0, to=4, unweighted=True) == 4
    points = pd.DataFrame({"x": [0, 1], "y": [0, 0], "weight": [2, 3]})
    assert place("disk", points, radius=1, total=True) == 3
    with pytest.raises(ValueError, match="unweighted=True"):
        place("disk", points, radius=1)
    assert place("disk", points, radius=1, unweighted=True) == {0: 1, 1: 2}


def test_point_names_in_dict_are_preserved():
    assert list(boardcount.list("disk", {"a": (0, 0), "b": (1, 0), "c": (2, 0)}, k=2, radius=1)) == [("a", "c")]
