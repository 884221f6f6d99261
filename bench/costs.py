#!/usr/bin/env python3
"""Plans and then times, on one thread, the questions that measure each group of constants in `machine/costs.rs`.

A ratio far from 1 is that group's calibration error on this machine. Run it on an otherwise idle machine.
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks import make_cubic_graph_input, make_grid_input, make_k_tree_input
from questions import make_points_input
from run import ROOT, build_release_binary, measure_best_run, write_input

COSTS_PATH = ROOT / "crates/base/runtime/src/machine/costs.rs"

# The input files that a question can refer to.
INPUT_FILES = {
    "IN": make_grid_input(8000, 8000, 0.1),
    "CUBIC": make_cubic_graph_input(200),
    "THIN": make_k_tree_input(20_000, 4),
    "DUST": make_points_input(100_000, 0.5),
}


def read_calibration_questions() -> list[tuple[str, str]]:
    """Returns a (group name, question) pair for each question in a group's doc comment."""
    groups = re.findall(r"((?:/// - `.*`\n)+)pub mod (\w+)", COSTS_PATH.read_text("utf-8"))
    return [(group, question) for doc_comment, group in groups for question in re.findall(r"`(.*)`", doc_comment)]


def main() -> None:
    binary = build_release_binary()
    print("| Constants | Question | Planned | Taken | Ratio |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as directory:
        for name, make_input in INPUT_FILES.items():
            write_input(make_input, Path(directory), name)
        for group, question in read_calibration_questions():
            command = [str(binary), *question.split(), "--threads", "1"]
            plan_json = subprocess.check_output([*command, "--plan", "--format", "json"], cwd=directory)
            planned_seconds, measured_seconds = (
                json.loads(plan_json)["plan"]["seconds"],
                measure_best_run(command, Path(directory)).seconds,
            )
            table_cells = (
                f"{planned_seconds:.2f} s | {measured_seconds:.2f} s | {measured_seconds / planned_seconds:.2f}"
            )
            print(f"| `{group}` | `{question}` | {table_cells} |", flush=True)


if __name__ == "__main__":
    main()
