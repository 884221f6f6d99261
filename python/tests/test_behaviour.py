"""Errors, threads, signals, pickling and SVG rendering."""

import contextlib
import functools
import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import boardcount
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from boardcount import Board, formula, place, reach, sample, walks

LONG_RUNNING_CALL = functools.partial(place, "queen", 22, k=22)


@pytest.mark.parametrize(
    ("call", "expected_message"),
    [
        (lambda: place("knigth", 8), "'knight'"),
        (lambda: place(8, "king"), "piece comes first"),
        (lambda: place("king", ["..", ".?"]), "line 2, column 2"),
        (lambda: place("king", "maze.txt"), "pathlib.Path"),
        (lambda: place("king", -1), "side"),
        (lambda: place("king", {1: 2}), "not a board"),
        (lambda: place("king", np.ones((2, 2, 2), bool)), "not a board"),
        (lambda: place("king", np.ones((3, 3), int)), "open=1"),
        (lambda: place("king", Board([[10], [11]], open=1)), "square 0,0 is 10"),
        (lambda: place("king", np.ma.array([[True]])), "masked"),
        (lambda: place("king", ["one", "...", "..."]), "not every string is a row"),
        (lambda: place("graph", 3), "adjacency matrix"),
        (lambda: place("graph", [(0, 1), (1, None)]), "missing value"),
        (lambda: place("graph", np.arange(9).reshape(3, 3)), "weighted edges or an adjacency matrix"),
        (lambda: place("disk:1", np.ones((4, 3))), "a mask or points"),
        (lambda: place("disk:1", np.ones((4, 4))), "pairs or triples"),
        (lambda: place("graph", [[1, 3], [0, 2], [1, 3], [0, 2]]), "neighbours"),
        (lambda: place("graph", Board([[0, 1, 2], [1, 3, 4]], format="adjlist")), "as a dict"),
        (lambda: place("graph", pd.DataFrame(np.ones((4, 4)), columns=list("abwt"))), "source and target"),
        (lambda: place("graph", nx.to_numpy_array(nx.path_graph(4), nonedge=np.inf)), "inf"),
        (lambda: place("king", [[".", " ", "#"], [".", " ", "."]]), "' ' is not a square"),
        (lambda: place("king", "3x3x3"), "points"),
        (lambda: place("king", Board(3, blocked="H")), "not text"),
        (lambda: place("king", Board(3, walls=[(3, 0)])), "off the board"),
        (lambda: place("king", 3, k=np.arange(3)), "one whole number"),
        (lambda: place("king", 3, torus="no"), "True or False"),
        (lambda: place("king", 3, progress=True), "function"),
        (lambda: place("king", [[True], [True, False]]), "differ in length"),
        (lambda: place("king", 3, k=1.5), "whole number"),
        (lambda: place("king", 3, k=2, total=True), "only one"),
        (lambda: place("king", 3, mod=2**63), "modulus"),
        (lambda: place("king", 3, memory="lots"), "8G"),
        (lambda: place("king", 3, radius=1), "'disk'"),
        (lambda: place("disk", [(0, 0), (float("nan"), 1)], radius=1), "nan"),
        (lambda: walks("king", 3, moves=1e18, start="a1", mod=7), "10\\*\\*18"),
        (lambda: walks("king", 3, moves=2, start=(3, 0)), "off the board"),
        (lambda: walks("king", 3, moves=2, start=5), "row, col"),
        (lambda: reach("king", 3, start="a1", path=True), "needs to"),
        (lambda: sample("king", 3, k=5), "do not fit"),
        (lambda: formula("rook", 2), "rider"),
    ],
)
def test_bad_input_raises_value_error(call, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        call()


@pytest.mark.parametrize(
    ("call", "expected_message"),
    [
        (lambda: walks("king", 3, moves=2), "give one, as in start=(0, 0)"),
        (lambda: walks("king", 3, moves=2, start="z9"), "start: z9 is off the board"),
        (lambda: walks("king", 3, moves="any", start="a1"), 'moves="any" has no finite sum'),
        (lambda: walks("king", 8, moves=10**18, start="a1"), "mod=1e9+7 would be answered"),
        (lambda: sample("king", 3, k=5), 'k="max" selects the maximum'),
        (lambda: place("king", "1 0\n1 1"), "give Board(..., open=1)"),
        (lambda: place("king", "A.\n.."), "Board(..., blocked)"),
        (lambda: place("king", "2 2\n..\n..\n.."), "give Board(..., skip_lines=1)"),
        (lambda: place("oK", 3), "cylinder joins the edges"),
        (lambda: place("king", 90, memory="50M"), "(memory); k=3 would be answered, and a narrower board"),
        (lambda: place("graph", nx.random_regular_graph(5, 600, 1), memory="50M"), "and a smaller graph"),
    ],
)
def test_errors_name_keyword_arguments_instead_of_flags(call, expected_message):
    with pytest.raises((ValueError, MemoryError)) as error_info:
        call()
    assert expected_message in str(error_info.value) and " -" not in str(error_info.value)


def test_map_svg_is_independent_of_modulus():
    exact_map, reduced_map = (place("king", 5, k="max", map=True, mod=mod) for mod in (None, 1))
    assert exact_map != reduced_map and exact_map.to_svg() == pickle.loads(pickle.dumps(reduced_map)).to_svg()
    assert "king: all placements of 9 pieces, the most" in exact_map.to_svg()


def test_other_errors_raise_matching_exception_types():
    with pytest.raises(MemoryError, match="10 MiB is allowed") as error_info:
        place("king", 30, total=True, memory="10M")
    assert type(pickle.loads(pickle.dumps(error_info.value))) is boardcount.TooLargeError
    for oversized_call in (
        functools.partial(reach, moves=range(10**10), start="a1"),
        functools.partial(sample, k=1, count=10**9),
    ):
        with pytest.raises(MemoryError, match="the result"):
            oversized_call("king", 3, memory="100M")
    with pytest.raises(FileNotFoundError):
        place("king", Path("nowhere"))
    with pytest.raises(TypeError, match="tours"):
        place("king", 3, tours=True)


def test_warnings_are_attributed_to_caller():
    with pytest.warns(UserWarning, match="title") as recorded_warnings:
        assert place("king", "My board\n..", total=True) == 3
    assert [warning.filename for warning in recorded_warnings] == [__file__]


def test_progress_increases_monotonically_to_one():
    fractions = []
    place("queen", 12, k=12, progress=fractions.append)
    assert fractions == sorted(fractions) and fractions[0] >= 0 and fractions[-1] == 1


def test_calls_run_concurrently_and_callback_can_cancel():
    has_started, should_cancel, caught_exceptions = threading.Event(), threading.Event(), []

    def report_progress(_):
        has_started.set()
        if should_cancel.is_set():
            raise InterruptedError

    worker = threading.Thread(
        target=lambda: caught_exceptions.append(
            pytest.raises(InterruptedError, LONG_RUNNING_CALL, progress=report_progress)
        )
    )
    worker.start()
    has_started.wait()
    assert place("king", 3, k=2) == 16 and worker.is_alive()
    should_cancel.set()
    worker.join()
    assert caught_exceptions


def test_call_without_callback_releases_gil_and_handles_sigint():
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        LONG_RUNNING_CALL()
    signal.signal(signal.SIGINT, previous_handler)


def test_process_pool_maps_over_boards():
    boards = [5, Board(["..#", "..."], torus=True), np.eye(4, dtype=bool)]
    questions = [
        functools.partial(place, "king", top=2),
        functools.partial(place, "king", k="max", map=True),
        functools.partial(sample, "king", k=1, count=4, seed=3),
    ]
    with ProcessPoolExecutor(2) as pool:
        for question in questions:
            assert list(pool.map(question, boards)) == [question(board) for board in boards]
        assert pool.submit(formula, "king", 3).result() == formula("king", 3)
        assert pool.submit(place, "graph", Board(nx.petersen_graph()), k=4).result() == 5


def list_running_threads():
    """The IDs of this process's threads. Linux lists a joined thread for a moment longer, with the flag PF_EXITING."""
    pf_exiting, flags_field_index = 0x4, 6
    thread_ids = set()
    for task in Path("/proc/self/task").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            fields = (task / "stat").read_text().rpartition(")")[2].split()
            if not int(fields[flags_field_index]) & pf_exiting:
                thread_ids.add(task.name)
    return thread_ids


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_no_thread_outlives_a_call():
    threads_before = list_running_threads()
    for _ in range(20):
        place("king", 16, total=True, threads=8)
        assert list_running_threads() <= threads_before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_list_iterator_continues_in_forked_child():
    create_iterator = functools.partial(boardcount.list, "king", 14, total=True, limit=5000, threads=2)
    expected, placements = [*create_iterator()], create_iterator()
    prefix = [*itertools.islice(placements, 2000)]
    if (child_pid := os.fork()) == 0:
        # A child that waits for its parent's threads would deadlock.
        signal.alarm(60)
        os._exit(int(prefix + [*placements] != expected))
    assert os.waitpid(child_pid, 0)[1] == 0


def test_count_resumes_from_damaged_checkpoint(tmp_path):
    total = place("king", 12, total=True, work=tmp_path)
    next(tmp_path.glob("modulo-*")).write_text("damaged")
    with pytest.warns(UserWarning, match="damaged"):
        assert place("king", 12, total=True, work=tmp_path) == total == place("king", 12, total=True)


def test_boards_and_maps_render_as_svg(tmp_path):
    file = tmp_path / "<b>&.txt"
    file.write_text("S.\n.#")
    drawables = {
        "<b>&.txt": Board(file),
        "pipe": Board(["S-7", "L-J"]),
        "2 points": Board([(0, 0), (1, 1)], format="points"),
        "log scale": walks("king", file, moves=3, map=True),
        "not reached": reach("ferz", file, map=True),
        "% of placements": place("king", 4, total=True, map=True),
    }
    for expected_text, drawable in drawables.items():
        assert expected_text in "".join(
            ElementTree.fromstring(pickle.loads(pickle.dumps(drawable))._repr_svg_()).itertext()
        )
    assert Board("plane")._repr_svg_() is Board(nx.path_graph(3))._repr_svg_() is None


def test_numpy_and_networkx_are_optional():
    block_imports = "import sys; sys.modules.update(numpy=None, networkx=None, typing_extensions=None)"
    program = f"{block_imports}; import boardcount; print(boardcount.reach('king', ['S.'], map=True).rows)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[[0, 1]]"
