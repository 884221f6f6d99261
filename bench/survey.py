#!/usr/bin/env python3
"""Checks the accuracy of `--plan`, the enforcement of `--memory` and the latency of refusals, on random questions.

Each seeded question is scaled until its planned time is a few seconds, and then run with a timeout and a memory limit.
The plans and refusals during that search are timed too. The script prints the worst cases of each, and fails if a run
exceeded its `--memory` or crashed. Run it on an otherwise idle machine.
"""

import argparse
import json
import math
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Optional, TypeVar

from questions import Question, QuestionFamily, choose_family
from run import build_release_binary, convert_max_rss_to_bytes, write_input

MIB = 2**20
MEMORY_LIMITS_BYTES = [100 * MIB, 500 * MIB, 4096 * MIB, 4096 * MIB]
MIN_TARGET_SECONDS, MAX_TARGET_SECONDS = 1, 3
BISECTION_STEPS = 6
EXIT_SUCCESS, EXIT_BAD_INPUT, EXIT_REFUSED = 0, 2, 3

# Below these thresholds, process startup dominates the measurement.
LONG_RUN_SECONDS = 1
LARGE_RUN_BYTES = 40 * MIB

MAX_TIME_ERROR_FACTOR = 3
MAX_REPORT_ROWS = 10

Item = TypeVar("Item")


@dataclass(frozen=True)
class Measurement:
    """The resource usage of one process. `exit_code` is None if it timed out."""

    arguments: str
    # The directory of its input files, under --keep.
    directory: str
    exit_code: Optional[int]
    seconds: float
    # The peak resident set size.
    bytes: float
    # Its standard error.
    message: str
    method: str = ""
    planned_seconds: float = 0
    planned_bytes: float = 0

    def subtract_board_cost(self, board_only: "Measurement", startup: "Measurement") -> "Measurement":
        """Subtracts the cost of loading the board, which neither a plan nor `--memory` covers."""
        seconds, board_bytes = max(self.seconds - board_only.seconds, startup.seconds), board_only.bytes - startup.bytes
        return replace(self, seconds=seconds, bytes=max(self.bytes - board_bytes, startup.bytes))


@dataclass
class Trial:
    """The `plans` of one bisection, the selected `plan`, and its `run`. `memory_limit` is in bytes."""

    seed: int
    memory_limit: int
    plans: list[Measurement] = field(default_factory=list)
    plan: Optional[Measurement] = None
    run: Optional[Measurement] = None


@dataclass(frozen=True)
class Run:
    """A plan and the measurement of its execution. `memory_limit` is in bytes."""

    memory_limit: int
    plan: Measurement
    actual: Measurement

    def compute_time_ratio(self) -> float:
        return self.actual.seconds / max(self.plan.planned_seconds, 1e-6)

    def compute_time_error_factor(self) -> float:
        return max(self.compute_time_ratio(), 1 / self.compute_time_ratio())

    def compute_memory_ratio(self) -> float:
        return self.actual.bytes / self.plan.planned_bytes


def measure_process(binary: Path, arguments: str, directory: Path, timeout_seconds: float) -> Measurement:
    shutil.rmtree(directory / "WORK", ignore_errors=True)
    is_plan = "--plan" in arguments
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start_time = time.perf_counter()
        process = subprocess.Popen(
            [binary, *arguments.split()], cwd=directory, stdout=stdout if is_plan else subprocess.DEVNULL, stderr=stderr
        )
        timer = threading.Timer(timeout_seconds, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start_time
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        plan = json.load(stdout)["plan"] if is_plan and process.returncode == EXIT_SUCCESS else {}
        message = stderr.read().decode().strip()
    exit_code = None if seconds >= timeout_seconds else process.returncode
    plan_fields = plan.get("method", ""), plan.get("seconds", 0), plan.get("bytes", 0)
    return Measurement(
        arguments, directory.name, exit_code, seconds, convert_max_rss_to_bytes(usage.ru_maxrss), message, *plan_fields
    )


def measure_excluding_board(binary: Path, arguments: str, directory: Path, timeout_seconds: float) -> Measurement:
    total = measure_process(binary, arguments, directory, timeout_seconds)
    _, piece, board, *_ = arguments.split()
    if not (directory / board).exists():
        return total
    return total.subtract_board_cost(
        measure_process(binary, f"show {piece} {board}", directory, timeout_seconds),
        measure_process(binary, "show king", directory, timeout_seconds),
    )


def write_files(question: Question, directory: Path) -> None:
    """Writes in a child process, because a command's max RSS is at least that of its parent."""
    for name, make_input in question.files.items():
        writer = multiprocessing.get_context("fork").Process(target=write_input, args=(make_input, directory, name))
        writer.start()
        writer.join()


def run_trial(
    binary: Path, family: QuestionFamily, trial: Trial, target_seconds: float, root: Path, timeout_seconds: float
) -> None:
    """Bisects the scale, and runs the largest question whose planned time is at most twice `target_seconds`."""
    low, high = 0.0, 1.0
    for step in range(BISECTION_STEPS):
        middle = (low + high) / 2
        question = family(middle)
        directory = root / f"{trial.seed}-{step}"
        directory.mkdir(exist_ok=True)
        write_files(question, directory)
        plan = measure_excluding_board(
            binary,
            f"{question.arguments} --memory {trial.memory_limit} --plan --format json",
            directory,
            timeout_seconds,
        )
        trial.plans.append(plan)
        if plan.exit_code == EXIT_BAD_INPUT:
            return
        if plan.exit_code == EXIT_SUCCESS and plan.planned_seconds <= 2 * target_seconds:
            low, trial.plan = middle, plan
            if plan.planned_seconds > target_seconds / 2:
                break
        else:
            high = middle
    if trial.plan:
        trial.run = measure_excluding_board(
            binary, trial.plan.arguments.split(" --plan")[0], root / trial.plan.directory, timeout_seconds
        )


def print_worst_cases(
    title: str, items: Sequence[Item], key: Callable[[Item], float], format_row: Callable[[Item], str]
) -> None:
    print(f"\n{title}")
    for item in sorted(items, key=key, reverse=True)[:MAX_REPORT_ROWS]:
        print(f"  {format_row(item)}")


def format_seconds(measurement: Measurement) -> str:
    return f"{'over ' if measurement.exit_code is None else ''}{measurement.seconds:.2f} s"


def print_report(trials: list[Trial]) -> bool:
    """Returns whether every process stayed within its memory limit and none crashed."""
    runs = [Run(trial.memory_limit, trial.plan, trial.run) for trial in trials if trial.plan and trial.run]
    measurements = [
        (trial.memory_limit, measurement)
        for trial in trials
        for measurement in [*trial.plans, trial.run]
        if measurement
    ]
    long_runs = [run for run in runs if run.actual.seconds > LONG_RUN_SECONDS]
    overestimated_runs = [run for run in runs if run.actual.seconds <= LONG_RUN_SECONDS < run.plan.planned_seconds]
    refusals = [measurement for _, measurement in measurements if measurement.exit_code == EXIT_REFUSED]
    memory_violations = [
        (memory_limit, measurement) for memory_limit, measurement in measurements if measurement.bytes > memory_limit
    ]
    crashes = [
        measurement
        for _, measurement in measurements
        if measurement.exit_code not in (None, EXIT_SUCCESS, EXIT_BAD_INPUT, EXIT_REFUSED)
    ]

    def format_time_row(run: Run) -> str:
        summary = f"planned {run.plan.planned_seconds:.2f} s, took {format_seconds(run.actual)}"
        return f"{run.compute_time_ratio():.2f}: {summary}: {run.actual.arguments}"

    def format_memory_row(run: Run) -> str:
        summary = f"planned {run.plan.planned_bytes / MIB:.0f} MiB, took {run.actual.bytes / MIB:.0f} MiB"
        return f"{run.compute_memory_ratio():.2f}: {summary}: {run.actual.arguments}"

    def format_duration_row(measurement: Measurement) -> str:
        return f"{format_seconds(measurement)}: {measurement.arguments}"

    print_worst_cases("Time, of runs over a second", long_runs, Run.compute_time_error_factor, format_time_row)
    print_worst_cases(
        "Time, of quicker runs that were planned at over a second",
        overestimated_runs,
        Run.compute_time_error_factor,
        format_time_row,
    )
    print_worst_cases(
        "Memory",
        [run for run in runs if run.actual.bytes > LARGE_RUN_BYTES],
        Run.compute_memory_ratio,
        format_memory_row,
    )
    print_worst_cases("Refusals", refusals, lambda measurement: measurement.seconds, format_duration_row)
    plans = [plan for trial in trials for plan in trial.plans if plan.exit_code in (None, EXIT_SUCCESS)]
    print_worst_cases("Plans", plans, lambda measurement: measurement.seconds, format_duration_row)
    print_worst_cases(
        "Over --memory",
        memory_violations,
        lambda violation: violation[1].bytes / violation[0],
        lambda violation: f"{violation[1].bytes:.0f}: {violation[1].arguments}",
    )
    print_worst_cases(
        "Crashes",
        crashes,
        lambda measurement: measurement.seconds,
        lambda measurement: f"{measurement.arguments}: {measurement.message}",
    )
    accurate_count = sum(
        run.actual.exit_code == EXIT_SUCCESS and run.compute_time_error_factor() <= MAX_TIME_ERROR_FACTOR
        for run in long_runs
    )
    accurate_fraction = accurate_count / max(len(long_runs), 1)
    fast_refusal_count = sum(measurement.seconds <= LONG_RUN_SECONDS for measurement in refusals)
    print(f"\n{len(runs)} runs, {len(long_runs)} of them over a second")
    print(f"{accurate_count} of those are within {MAX_TIME_ERROR_FACTOR} times of their plan: {accurate_fraction:.0%}")
    print(f"{fast_refusal_count} of {len(refusals)} refusals came within a second")
    print(f"{len(memory_violations)} of {len(measurements)} calls exceeded their --memory, and {len(crashes)} crashed")
    return not memory_violations and not crashes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300, help="the number of questions")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first question; seeds are consecutive")
    parser.add_argument("--cap", type=float, default=15, help="the timeout of one call, in seconds")
    parser.add_argument("--keep", type=Path, help="a directory for the input files, and all measurements as JSON")
    parser.add_argument("--binary", type=Path, help="the command to survey, if not a release build of this checkout")
    options = parser.parse_args()
    binary, trials = (options.binary or build_release_binary()).resolve(), []
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = options.keep or Path(temporary_directory)
        root.mkdir(parents=True, exist_ok=True)
        for seed in range(options.first, options.first + options.count):
            random = Random(seed)
            trials.append(Trial(seed, random.choice(MEMORY_LIMITS_BYTES)))
            target_seconds = math.exp(random.uniform(math.log(MIN_TARGET_SECONDS), math.log(MAX_TARGET_SECONDS)))
            run_trial(binary, choose_family(random), trials[-1], target_seconds, root, options.cap)
            with open(root / "trials.jsonl", "a") as log:
                print(json.dumps(asdict(trials[-1])), file=log)
    sys.exit(0 if print_report(trials) else 1)


if __name__ == "__main__":
    main()
