#!/usr/bin/env python3
"""Measures `forkjoin quiz` on the course's own answers.

  quiz.py changes          For how many references and alternatives the operators find changes.
  quiz.py sample [ID ...]  Makes a quiz on some references, and times it.

FORKJOIN names another grader than the checkout's. --save keeps the quizzes, for reading.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GRADER = os.environ.get("FORKJOIN", str(ROOT / "forkjoin"))

# At least one exercise of each model but cluster, offload and cuda-libraries.
SAMPLE = [
    *("amdahl", "loop-order"),
    *("racy-sum", "channel", "publish-flag", "atomic-max"),
    *("trapezoid", "task-sort", "prefix-sum"),
    *("mpi-ring", "odd-even-sort", "hybrid-heat"),
    *("block-reduce", "transpose", "fused-transform"),
]


def quiz(*arguments: str) -> Any:
    done = subprocess.run([GRADER, "quiz", *arguments, "--json"], capture_output=True, check=False)
    if not done.stdout:
        raise SystemExit(f"quiz {' '.join(arguments)}: {done.stderr.decode()}")
    return json.loads(done.stdout)


def count_changes() -> None:
    counts: dict[str, dict[str, int]] = {"references": {}, "alternatives": {}}
    kinds: Counter[str] = Counter()
    for folder in sorted(ROOT.glob("solutions/*/*/")):
        answers = [("references", folder)]
        answers += [("alternatives", path) for path in sorted(folder.glob("alternatives/*"))]
        for role, path in answers:
            changes = quiz(folder.name, "--file", str(path), "--list")["changes"]
            counts[role][str(path.relative_to(ROOT))] = len(changes)
            kinds.update({change["kind"] for change in changes})
    for role, by_path in counts.items():
        numbers = list(by_path.values())
        print(
            f"{len(numbers)} {role}: {sum(n >= 1 for n in numbers)} have a change, "
            f"{sum(n >= 3 for n in numbers)} have three or more; "
            f"the median is {statistics.median(numbers)}"
        )
        for name, number in by_path.items():
            if number < 3:
                print(f"  {number} {name}")
    print(f"{len(kinds)} operators apply:", ", ".join(f"{k} {n}" for k, n in kinds.most_common()))


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_sample(exercises: list[str], options: list[str], save: Path | None) -> None:
    for exercise in exercises:
        start, cpu_start = time.monotonic(), cpu_seconds()
        made = quiz(exercise, "--solution", *options)
        seconds, cpu = time.monotonic() - start, cpu_seconds() - cpu_start
        answers = ", ".join(question["answer"] for question in made["questions"])
        print(
            f"{exercise:16} {made['changes_found']:3} found {made['changes_graded']:2} graded "
            f"{seconds:4.0f} s {cpu:4.0f} s of CPU  {answers}",
            flush=True,
        )
        if save:
            save.mkdir(parents=True, exist_ok=True)
            (save / f"{exercise}.json").write_text(json.dumps(made, indent=1), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["changes", "sample"])
    parser.add_argument("exercises", nargs="*", default=SAMPLE)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--no-timing", action="store_true")
    parser.add_argument("--save", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    if arguments.what == "changes":
        count_changes()
    else:
        options = ["--seed", arguments.seed] + (["--no-timing"] if arguments.no_timing else [])
        time_sample(arguments.exercises, options, arguments.save)


if __name__ == "__main__":
    main()
