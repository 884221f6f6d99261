#!/usr/bin/env python3
"""Times each row under "Single runs" in docs/performance.md, and writes its time and memory back into that page.

It needs GNU time, and 14 GiB of free memory. Run it on an otherwise idle machine.
"""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks import InputGenerator, make_cubic_graph_input, make_grid_input, make_k_tree_input, with_open_corners
from run import ROOT, build_release_binary, measure_best_run, write_input

PAGE_PATH = ROOT / "docs/performance.md"
ROW_PATTERN = re.compile(r"^(\| `([^`]*)`.*)\|[^|]*\|[^|]*\|$", re.MULTILINE)


def make_weights_input(side: int, decimals: int) -> InputGenerator:
    def generate_lines(random: Random) -> Iterator[str]:
        for _ in range(side):
            yield " ".join(f"0.{random.randrange(1, 10**decimals):0{decimals}}" for _ in range(side))

    return generate_lines


# The input files that a row can refer to. Each run also gets IN as its standard input.
INPUT_FILES = {
    "IN": make_grid_input(1, 1),
    "CUBIC": make_cubic_graph_input(220),
    "THIN": make_k_tree_input(20_000, 4),
    "WEIGHTS17": make_weights_input(25, 17),
    "WEIGHTS50": make_weights_input(25, 50),
    **{f"GRID{side}": with_open_corners(make_grid_input(side, side, 0.2)) for side in (25, 35, 36, 51, 1000)},
}


def format_seconds(seconds: float) -> str:
    if seconds < 0.01:
        return "Under 0.01 s"
    return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 10 else 0}f} s"


def measure_row(row: re.Match[str], binary: Path, directory: Path) -> str:
    # The max RSS that Python reports for a child is at least Python's own, which would hide small values.
    command = ["/usr/bin/time", "--format", "%M", "--output", "peak", str(binary), *row[2].split()]
    seconds = measure_best_run(command, directory, budget_seconds=2).seconds
    peak_mib = int((directory / "peak").read_text()) / 1024
    memory_text = f"{peak_mib:.0f} MiB" if peak_mib < 1000 else f"{peak_mib / 1024:.1f} GiB"
    line = f"{row[1]}| {format_seconds(seconds)} | {memory_text} |"
    print(line, flush=True)
    return line


def main() -> None:
    binary, page = build_release_binary(), PAGE_PATH.read_text("utf-8")
    section = page.split("\n## Single runs\n")[1].split("\n## ")[0]
    with tempfile.TemporaryDirectory() as directory:
        for name, make_input in INPUT_FILES.items():
            write_input(make_input, Path(directory), name)
        updated_section = ROW_PATTERN.sub(lambda row: measure_row(row, binary, Path(directory)), section)
    PAGE_PATH.write_text(PAGE_PATH.read_text("utf-8").replace(section, updated_section), "utf-8")


if __name__ == "__main__":
    main()
