#!/usr/bin/env python3
"""Times searches of million-vertex graphs against the time to parse them. Run it on an otherwise idle machine."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks import InputGenerator
from run import build_release_binary, measure_best_run, write_input

VERTEX_COUNT = 10**6
EDGE_COUNT = 3 * VERTEX_COUNT
TIME_BUDGET_SECONDS = 10


def make_random_graph_input(header: str, edge_template: str) -> InputGenerator:
    """`edge_template` has a format field for each endpoint, which is a 1-based vertex number."""

    def generate_lines(random: Random) -> Iterator[str]:
        yield from (header, edge_template.format(1, 2))
        yield from (
            edge_template.format(random.randint(1, VERTEX_COUNT), random.randint(1, VERTEX_COUNT))
            for _ in range(EDGE_COUNT - 1)
        )

    return generate_lines


def generate_path_graph(_: Random) -> Iterator[str]:
    yield f"p edge {VERTEX_COUNT} {VERTEX_COUNT - 1}"
    yield from (f"e {vertex} {vertex + 1}" for vertex in range(1, VERTEX_COUNT))


# Each value is an input generator and the name of the start vertex.
GRAPHS = {
    "Random, in DIMACS": (make_random_graph_input(f"p edge {VERTEX_COUNT} {EDGE_COUNT}", "e {} {}"), "1"),
    "Random, as a list of numbers": (make_random_graph_input("source target", "{} {}"), "1"),
    "Random, as a CSV of names": (make_random_graph_input("source,target", "v{},v{}"), "v1"),
    "One path, in DIMACS": (generate_path_graph, "1"),
}


def main() -> None:
    binary = str(build_release_binary())
    print("| Graph | Reading | With the search | Ratio | Memory |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as directory:
        for name, (make_input, start_vertex) in GRAPHS.items():
            write_input(make_input, Path(directory))
            parse_timing = measure_best_run([binary, "show", "graph", "IN"], Path(directory), TIME_BUDGET_SECONDS)
            search_timing = measure_best_run(
                [binary, "reach", "graph", "IN", "--from", start_vertex], Path(directory), TIME_BUDGET_SECONDS
            )
            ratio = search_timing.seconds / parse_timing.seconds
            table_cells = f"{parse_timing.seconds:.2f} s | {search_timing.seconds:.2f} s | {ratio:.1f}"
            print(f"| {name} | {table_cells} | {search_timing.peak_mib:.0f} MiB |", flush=True)


if __name__ == "__main__":
    main()
