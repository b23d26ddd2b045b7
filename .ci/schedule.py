"""Runs as many jobs as the time allows, in a given order, one on each core."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Job:
    name: str
    latest_start: float  # In seconds from the start of the first job.


@dataclass
class Outcome:
    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def run_jobs(
    jobs: list[Job],
    passes: Callable[[str], bool],
    workers: int = len(os.sched_getaffinity(0)),
    clock: Callable[[], float] = time.monotonic,
) -> Outcome:
    outcome = Outcome()
    start = clock()

    def attempt(job: Job) -> None:
        if clock() - start >= job.latest_start:
            outcome.left_out.append(job.name)
        elif passes(job.name):
            outcome.passed.append(job.name)
        else:
            outcome.failed.append(job.name)

    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(attempt, jobs))
    return outcome


_printing = threading.Lock()


def say(text: str) -> None:
    with _printing:
        print(text, flush=True)
