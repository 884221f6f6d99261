#!/usr/bin/env python3
"""Times boardcount against a baseline on the same input, checks that the answers agree, and prints the ratio.

Both run as whole processes: the baseline on one thread, boardcount on all. Run it on an otherwise idle machine.
The C++ baselines need g++ and GMP's headers. SciPy and Graphillion are installed under target/ when first needed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks import BENCHMARKS, TENFOLD_INPUTS, InputGenerator

ROOT = Path(__file__).resolve().parent.parent
BASELINE_DIRECTORY = ROOT / "bench" / "baselines"
BUILD_DIRECTORY = ROOT / "target" / "bench"


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mib: float
    output_tokens: list[bytes]


def build_release_binary() -> Path:
    subprocess.run(["cargo", "build", "--release", "--target-dir", ROOT / "target"], cwd=ROOT, check=True)
    return ROOT / "target" / "release" / "boardcount"


def build_baseline(name: str) -> list[str]:
    BUILD_DIRECTORY.mkdir(parents=True, exist_ok=True)
    if name.endswith(".py"):
        python = str(BUILD_DIRECTORY / "bin" / "python")
        if not Path(python).exists():
            subprocess.run([sys.executable, "-m", "venv", BUILD_DIRECTORY], check=True)
        package = name.split("_")[0]
        subprocess.run([python, "-m", "pip", "install", "-q", "--disable-pip-version-check", package], check=True)
        return [python, str(BASELINE_DIRECTORY / name)]
    libraries = ["-lgmpxx", "-lgmp"] if name in ("place", "dominate", "paths") else []
    compiler = ["g++", "-std=c++17", "-O3", "-march=native", str(BASELINE_DIRECTORY / f"{name}.cpp")]
    subprocess.run([*compiler, "-o", BUILD_DIRECTORY / name, *libraries], check=True)
    return [str(BUILD_DIRECTORY / name)]


def write_input(make_input: InputGenerator, directory: Path, name: str = "IN") -> None:
    with open(directory / name, "w") as file:
        file.writelines(f"{line}\n" for line in make_input(Random(1)))
        # Otherwise the kernel flushes a large input to disk during the benchmark.
        file.flush()
        os.fsync(file.fileno())


def convert_max_rss_to_bytes(max_rss: int) -> int:
    return max_rss if sys.platform == "darwin" else max_rss * 1024


def run_once(command: list[str], directory: Path) -> Timing:
    with open(directory / "IN") as stdin, tempfile.TemporaryFile() as stdout:
        start_time = time.perf_counter()
        single_thread_env = {**os.environ, "OMP_NUM_THREADS": "1"}
        process = subprocess.Popen(command, stdin=stdin, stdout=stdout, cwd=directory, env=single_thread_env)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start_time
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        stdout.seek(0)
        return Timing(seconds, convert_max_rss_to_bytes(usage.ru_maxrss) / 2**20, stdout.read().split())


def measure_best_run(command: list[str], directory: Path, budget_seconds: float = 3) -> Timing:
    """Returns the fastest of up to ten runs. No run starts after `budget_seconds` have been used."""
    timings = [run_once(command, directory)]
    while len(timings) < 10 and sum(timing.seconds for timing in timings) < budget_seconds:
        timings.append(run_once(command, directory))
    return min(timings, key=lambda timing: timing.seconds)


def run_benchmark(name: str, binary: str, directory: Path) -> bool:
    """Prints one table row, and returns whether the answers match."""
    program, *arguments = BENCHMARKS[name].baseline_command.split()
    baseline_command = build_baseline(program) + arguments
    write_input(BENCHMARKS[name].make_input, directory)
    boardcount_timing, baseline_timing = (
        measure_best_run([binary, *BENCHMARKS[name].arguments.split()], directory),
        measure_best_run(baseline_command, directory),
    )
    speedup_text = (
        f"{baseline_timing.seconds / boardcount_timing.seconds:.1f}"
        if boardcount_timing.output_tokens == baseline_timing.output_tokens
        else "THE ANSWERS DIFFER"
    )
    print(
        f"| `{name}` | {baseline_timing.seconds:.2f} s | {boardcount_timing.seconds:.3f} s | {speedup_text} |",
        flush=True,
    )
    return boardcount_timing.output_tokens == baseline_timing.output_tokens


def measure_scaling(name: str, binary: str, directory: Path) -> bool:
    """Prints one table row. Returns True, because there is no baseline whose answer could differ."""
    cells = []
    for make_input in (BENCHMARKS[name].make_input, TENFOLD_INPUTS[name]):
        write_input(make_input, directory)
        # A virtual machine can be slow to fault in new pages, so large runs need several repetitions too.
        timing = measure_best_run([binary, *BENCHMARKS[name].arguments.split()], directory, budget_seconds=15)
        cells.append(f"{timing.seconds:.2f} s, {timing.peak_mib:.0f} MiB")
    print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmarks", nargs="*", help=f"default: all of {', '.join(BENCHMARKS)}")
    parser.add_argument("--growth", action="store_true", help="time boardcount alone, also on ten times the squares")
    parser.add_argument("--binary", type=Path, help="default: build the release binary")
    options = parser.parse_args()
    valid_names = list(TENFOLD_INPUTS if options.growth else BENCHMARKS)
    if unknown_names := set(options.benchmarks) - set(valid_names):
        parser.error(f"unknown benchmark {unknown_names.pop()!r}; choose from {', '.join(valid_names)}")
    binary = str((options.binary or build_release_binary()).resolve())

    columns = ["As raced", "Ten times the squares"] if options.growth else ["Baseline", "boardcount", "Times faster"]
    print(f"| Race | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    is_success = True
    for name in options.benchmarks or valid_names:
        with tempfile.TemporaryDirectory() as directory:
            try:
                is_success &= (measure_scaling if options.growth else run_benchmark)(name, binary, Path(directory))
            except (OSError, subprocess.CalledProcessError) as error:
                print(f"{name} could not be run: {error}", file=sys.stderr)
                is_success = False
    sys.exit(0 if is_success else 1)


if __name__ == "__main__":
    main()
