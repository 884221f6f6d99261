"""Recurrences, checked against direct counts."""

import pickle

import pytest
from boardcount import Plan, Recurrence, TooLargeError, paths, place, walks


def test_recurrence_terms_match_direct_counts():
    totals = place("king", "4xn", total=True, rule="dominating", empty=(0, -1), recurrence=True)
    assert isinstance(totals, Recurrence) and totals.first_n == 1
    for n in [1, 2, 3, totals.least_n, totals.least_n + 1, 150]:
        assert totals(n) == place("king", (4, n), total=True, rule="dominating", empty=(0, -1))
    assert totals(5000, mod=10**9) == totals(5000) % 10**9
    assert pickle.loads(pickle.dumps(totals))(40) == totals(40)
    assert str(totals).splitlines()[0].endswith(f"for n >= {totals.least_n}")


def test_place_paths_and_walks_support_recurrences():
    assert place("king", ("n", 3), 2, cylinder=True, recurrence=True).signature == (3, -3, 1)
    assert paths("wazir", "3xn+1", start=(0, 0), to=(-1, -1), recurrence=True).signature == (4, -3, 2, 1)
    closed_walks = walks("knight", 4, "2n", start="a1", to="a1", recurrence=True)
    assert [closed_walks(n) for n in range(20)] == walks("knight", 4, range(0, 40, 2), start="a1", to="a1")
    assert isinstance(paths("wazir", "4xn", closed=True, recurrence=True, plan=True), Plan)


def test_unsupported_recurrences_are_rejected():
    for board, options in [("nxn", {}), ((3, 4), {}), ("3xq", {}), ("3xn", {"mod": 7}), ("3xn", {"map": True})]:
        with pytest.raises(ValueError):
            place("king", board, total=True, recurrence=True, **options)
    with pytest.raises(ValueError, match="list"):
        paths("king", "3xn", closed=True, list=True, recurrence=True)
    with pytest.raises(TooLargeError):
        place("king", "60xn", total=True, recurrence=True)
    with pytest.raises(TooLargeError):
        place("king", "3xn", total=True, recurrence=True)(10**18)
