#!/usr/bin/env python3
"""Grades the mistakes and alternatives of as many exercises as the time allows.

First come the exercises that the change can affect, the most recently affected first. The others
follow in rotation. No state is kept between runs, so the rotation starts at a place that is drawn
from the commit and the date. A counter would not do: commits arrive in batches and runs keep
weekly hours, and either stride could step over the same exercises every time. The first sixth of
the rotation has the same claim on time as the affected exercises.
"""

import argparse
import datetime
import functools
import math
import os
import random
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from changes import History, read_history
from schedule import Job, run_jobs, say

ROTATING_SHARE = 1 / 6
LONGEST_EXERCISE_SECONDS = 20 * 60

MPI = frozenset({"mpi", "hybrid", "cluster"})
OPENMP = frozenset({"openmp", "hybrid", "thrust"})
GPU = frozenset({"cuda", "cuda-libraries", "thrust"})
KNOWN_MODELS = MPI | OPENMP | GPU | {"serial", "threads", "offload"}

# The models on whose verdicts a path has a bearing, by the start of the path. Any path that is not
# listed, here or below, can affect every exercise.
MODELS_BY_PATH = {
    "grader/backends/cluster/": frozenset({"cluster"}),
    "grader/backends/estimate/": GPU,
    "grader/backends/gpu/": GPU,
    "grader/backends/mpi/": MPI,
    "grader/backends/offload/": frozenset({"offload"}),
    "grader/backends/simulator/": GPU,
    "grader/explorer/": frozenset({"threads"}),
    "grader/gpusim/": GPU,
    "grader/harness/cluster/": frozenset({"cluster"}),
    "grader/harness/libomp/": OPENMP,
    "grader/harness/mpi/": MPI,
    "grader/harness/offload/": frozenset({"offload"}),
    "grader/harness/relay/": MPI,
}
UNRELATED_PATHS = (
    ".clang",
    ".devcontainer/",
    ".github/",
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    "LICENSE",
    "README.md",
    "chapters/",
    "compose.yaml",
    "docker/",
    "docs/",
    "grader/assignment/",
    "grader/authoring/templates/",
    "grader/benchmarks/",
    "grader/classroom/",
    "grader/intake/",
    "grader/packaging/",
    "grader/quiz/",
    "grader/similarity/",
    "grader/study/",
    "grader/tests/",
    "teaching/",
)


@dataclass(frozen=True)
class Exercise:
    id: str
    model: str


@dataclass(frozen=True)
class Plan:
    affected: list[str]
    due: list[str]  # By rotation.
    spare: list[str]  # The rest of the rotation.


def load_exercises(root: Path) -> list[Exercise]:
    exercises = []
    for manifest in sorted(root.glob("exercises/*/*/exercise.yaml")):
        model = re.search(r"^model:\W*([\w-]+)", manifest.read_text("utf-8"), re.MULTILINE)
        exercises.append(Exercise(manifest.parent.name, model[1] if model else ""))
    return exercises


def can_affect(exercise: Exercise, path: str) -> bool:
    parts = path.split("/")
    if parts[0] in ("exercises", "solutions") and len(parts) > 3:
        return parts[2] == exercise.id
    for start, models in MODELS_BY_PATH.items():
        if path.startswith(start):
            return exercise.model in models or exercise.model not in KNOWN_MODELS
    return not path.startswith(UNRELATED_PATHS)


def rotated(ids: list[str], seed: str) -> list[str]:
    start = int(random.Random(seed).random() * len(ids))
    return ids[start:] + ids[:start]


def make_plan(exercises: list[Exercise], history: History, day: datetime.date) -> Plan:
    ages = {one.id: history.age(functools.partial(can_affect, one)) for one in exercises}
    rotation = rotated(list(ages), f"{history.head} {day}")
    # The sort is stable, so exercises that one commit affects together rotate too.
    affected = sorted(
        (id for id in rotation if ages[id] < history.steps_in_change), key=ages.__getitem__
    )
    rest = [id for id in rotation if id not in affected]
    share = math.ceil(len(exercises) * ROTATING_SHARE)
    return Plan(affected, rest[:share], rest[share:])


def jobs_of(plan: Plan, usual_seconds: float, most_seconds: float) -> list[Job]:
    return [Job(id, most_seconds) for id in plan.affected + plan.due] + [
        Job(id, min(usual_seconds, most_seconds)) for id in plan.spare
    ]


def verify(root: Path, id: str) -> bool:
    start = time.monotonic()
    command = [str(root / "forkjoin"), "author", "verify", id, "--no-timing", "--only", "corpus"]
    result = subprocess.run(
        ["timeout", str(LONGEST_EXERCISE_SECONDS), *command],
        check=False,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    seconds = f"{time.monotonic() - start:.0f} s"
    if result.returncode == 0:
        say(f"  {id:<28} passed in {seconds}")
    else:
        say(f"{result.stdout}  {id:<28} FAILED in {seconds}, with exit code {result.returncode}")
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description="Grade mistakes and alternatives.")
    parser.add_argument(
        "--usual",
        type=float,
        default=math.inf,
        metavar="SECONDS",
        help="after this, start only what is affected or due",
    )
    parser.add_argument(
        "--most", type=float, default=math.inf, metavar="SECONDS", help="after this, start nothing"
    )
    parser.add_argument("--plan", action="store_true", help="print the order, and grade nothing")
    options = parser.parse_args()

    root = Path(__file__).resolve().parent.parent
    exercises = load_exercises(root)
    history = read_history(root, os.environ.get("CI_BASE", ""))
    plan = make_plan(exercises, history, datetime.date.today())
    say(f"The change is {history.description}.")
    say(f"Exercises that it can affect ({len(plan.affected)}): {' '.join(plan.affected)}")
    say(f"Then, in rotation: {' '.join(plan.due + plan.spare) or 'none'}")
    if options.plan:
        return 0

    outcome = run_jobs(jobs_of(plan, options.usual, options.most), functools.partial(verify, root))
    say(f"The mistakes and alternatives of {len(outcome.passed)} exercises got their verdicts.")
    for heading, ids in (
        (
            "WARNING: no time was left for these, which the change can affect",
            [id for id in outcome.left_out if id in plan.affected],
        ),
        (
            "Left for another run, since the change cannot affect them",
            [id for id in outcome.left_out if id not in plan.affected],
        ),
        ("FAILED", outcome.failed),
    ):
        if ids:
            say(f"{heading}: {' '.join(ids)}")
    return 1 if outcome.failed else 0


if __name__ == "__main__":
    sys.exit(main())
