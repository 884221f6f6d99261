"""Rules, weights, fixed squares and arrays, checked against NetworkX and brute-force enumeration."""

import itertools
import pickle
import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import boardcount
import networkx
import numpy
import pandas
import pytest
from boardcount import place


def generate_subsets(nodes):
    return itertools.chain.from_iterable(itertools.combinations(nodes, size) for size in range(len(nodes) + 1))


@pytest.mark.parametrize("seed", range(6))
def test_rules_and_weights_agree_with_networkx(seed):
    graph = networkx.relabel_nodes(networkx.gnp_random_graph(9, 0.3, seed=seed), lambda node: f"n{node}")
    maximal_sets = {frozenset(clique) for clique in networkx.find_cliques(networkx.complement(graph))}
    assert set(map(frozenset, boardcount.list("graph", graph, total=True, rule="maximal"))) == maximal_sets

    generator = random.Random(seed)
    weights = {node: round(generator.uniform(-1, 2), 1 + seed) for node in graph}
    dominating_sets = [
        nodes for nodes in generate_subsets(graph) if networkx.is_dominating_set(graph, nodes) and "n3" not in nodes
    ]
    expected = Counter(sum(Decimal(str(weights[node])) for node in nodes) for nodes in dominating_sets)
    assert place("graph", graph, rule="dominating", empty="n3", weights=weights) == expected
    networkx.set_node_attributes(graph, weights, "weight")
    assert place("graph", graph, k="min", size=True, rule="dominating", empty=["n3"], weighted=True) == min(expected)
    assert place("graph", graph, k=max(expected), rule="dominating", empty="n3", weighted=True) == 1


def test_all_weight_representations_are_equivalent(tmp_path):
    matrix, mask = [[1, None, 0.1], [2.5, 1, 0.2]], [[True, False, True], [True, True, True]]
    (tmp_path / "w.csv").write_text("1,,0.1\n2.5,1,0.2\n")
    array = numpy.array(matrix, dtype=float)
    for weights in (matrix, array, array.astype("float32"), pandas.DataFrame(matrix), tmp_path / "w.csv"):
        assert place("king", mask, weights=weights, top=2) == {Decimal("2.6"): 1, Decimal("2.7"): 1}

    table = pandas.DataFrame({"x": [0, 1, 2], "y": [0, 0, 0], "weight": [1, 2.5, 2]}, index=["a", "b", "c"])
    assert place("disk", table, radius=1, weighted=True, top=1) == {3: 1}
    assert place("disk", table[["x", "y"]], radius=1, weights=table.weight[::-1], occupied="b", top=1) == {2.5: 1}
    points = {"a": (0, 0), "b": (1, 0), "c": (2, 0)}
    assert list(boardcount.list("disk", points, k="max", radius=1, weights=[1, 2.5, 2], empty=["a"])) == [("b",)]
    assert place("disk", list(points.values()), radius=1, occupied=0) == {0: 0, 1: 1, 2: 1}


def test_labelled_weights_are_matched_by_label():
    graph, weights = networkx.Graph([(1, 0), (0, 2)]), {0: 10, 1: 1, 2: Fraction(5, 2)}
    column = pandas.Series(weights)
    table = pandas.DataFrame({"node": [2, 0, 1], "weight": [2.5, 10, 1]})
    for weights_argument in (
        weights,
        weights.items(),
        list(weights.items()),
        column,
        column.to_frame("w"),
        table,
        [1, 10, 2.5],
    ):
        assert place("graph", graph, weights=weights_argument, top=2) == {3.5: 1, 10: 1}
    assert place("graph", graph, weights=graph.degree, top=1) == {2: 2}
    for weights_argument, expected_message in (
        ({**weights, 7: 1}, "7"),
        ({0: 1}, "no entry for"),
        ([1, 2, Fraction(1, 3)], "not a finite decimal"),
    ):
        with pytest.raises(ValueError, match=expected_message):
            place("graph", graph, weights=weights_argument)
    with pytest.raises(ValueError, match="no labels"):
        place("disk", numpy.array([[0, 0], [1, 0], [2, 0]]), radius=1, weights=column[::-1])


def test_mask_fixes_squares_and_nodes():
    graph = networkx.Graph([(1, 0), (0, 2)])
    assert place("graph", graph, occupied=numpy.array([False, False, True])) == place("graph", graph, occupied=2)
    (mask,) = boardcount.sample("king", (3, 4), k=2, seed=1, array=True)
    assert place("king", (3, 4), k=2, occupied=mask) == 1
    assert place("king", (3, 4), empty=~mask) == {0: 1, 1: 2, 2: 1}
    with pytest.raises(ValueError, match="shape"):
        place("king", 4, occupied=mask)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"weights": [[1, 2]]}, "1 row"),
        ({"weights": [[1, 2], [3, float("nan")]]}, "not a weight"),
        ({"weights": [[1, 2], [3, True]]}, "expected a number"),
        ({"weights": [[1, 2], [3, "4], [5"]]}, "expected a number"),
        ({"weights": {(0, 0): 1}}, "matrix"),
        ({"weights": "w.csv"}, "pathlib.Path"),
        ({"weighted": True}, "weighted=True"),
        ({"rule": "maximum"}, "not a rule"),
        ({"k": 1.5}, "whole"),
        ({"k": 1, "size": True}, 'k="max"'),
        ({"total": True, "fugacity": [2]}, "expected a number"),
        ({"occupied": (2, 0)}, "occupied"),
    ],
)
def test_invalid_options_report_their_cause(options, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        place("king", 2, **options)


def test_fugacity_yields_exact_sums_and_fractions():
    counts = place("wazir", (3, 4))
    for fugacity in (2, -1, 0.1, Fraction(-3, 2), "11.09", Decimal("0.5")):
        exact_fugacity = Fraction(str(fugacity))
        assert place("wazir", (3, 4), total=True, fugacity=fugacity) == sum(
            count * exact_fugacity**k for k, count in counts.items()
        )
    sums = place("king", [".#..."], total=True, fugacity=0.5, map=True)
    fractions = pickle.loads(pickle.dumps(place("king", [".#..."], total=True, fugacity=0.5, map=True, share=True)))
    total = place("king", [".#..."], total=True, fugacity=0.5)
    assert sums.rows == [[Fraction(11, 8), None, Fraction(9, 8), Fraction(3, 4), Fraction(9, 8)]]
    assert fractions.to_numpy().dtype == float
    assert fractions.to_numpy().tolist() == (sums.to_numpy() / total).astype(float).tolist()
    assert fractions.to_svg() == sums.to_svg()
    with pytest.raises(ValueError, match="positive"):
        place("king", 2, total=True, fugacity=-0.5, map=True).to_svg()


def test_array_results_match_tuple_results():
    options = {"rule": "maximal", "occupied": [(0, 0)]}
    for verb, verb_options in ((boardcount.list, {"limit": 7}), (boardcount.sample, {"count": 9, "seed": 1})):
        array, placements = (
            verb("knight", (3, 5), total=True, array=is_array, **options, **verb_options) for is_array in (True, False)
        )
        assert array.dtype == bool and array.flags.writeable
        assert [tuple(map(tuple, numpy.argwhere(mask))) for mask in array] == list(placements)
    assert boardcount.list("king", 2, k=2, array=True).shape == (0, 2, 2)
    assert boardcount.list("graph", networkx.cycle_graph(10), total=True, array=True).shape == (123, 10)
    with pytest.raises(boardcount.TooLargeError):
        boardcount.list("king", 9, total=True, array=True, memory="20M")


def test_hardness_and_plans():
    top_counts = place("king", 5, top=2, empty=(0, 0))
    assert boardcount.hardness("king", 5, empty=(0, 0)) == top_counts[max(top_counts) - 1] / (
        max(top_counts) * top_counts[max(top_counts)]
    )
    assert boardcount.hardness("king", 0) is None
    for verb in (place, boardcount.list, boardcount.sample):
        plan = verb("king", 12, k="min", rule="maximal", plan=True)
        assert plan.method and plan.seconds > 0 and plan.bytes > 0
    with pytest.raises(boardcount.TooLargeError):
        place("king", 60, total=True, plan=True)
