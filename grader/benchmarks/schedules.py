#!/usr/bin/env python3
"""How long the schedule explorer runs for each reference, and what it tries.

The time is that for which its process is seen in /proc, and is the median of five checks. Run it on
a quiet machine.
"""

import contextlib
import json
import statistics
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def is_exploring() -> bool:
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if b"--gtest_filter=Interleavings" in file.read_bytes():
                return True
    return False


def check(exercise: str) -> tuple[float, str]:
    """The explorer's seconds, and its summary."""
    command = [str(ROOT / "forkjoin"), "check", exercise, "--solution", "--no-timing", "--json"]
    seen = []
    with subprocess.Popen(command, stdout=subprocess.PIPE) as grader:
        while grader.poll() is None:
            if is_exploring():
                seen.append(time.monotonic())
            time.sleep(0.01)
        checks = json.loads(grader.communicate()[0])["results"][0]["checks"]
    summary = next(one["summary"] for one in checks if one["name"] == "schedules")
    return seen[-1] - seen[0] if seen else 0.0, summary


def main() -> None:
    for manifest in sorted(ROOT.glob("exercises/*/*/exercise.yaml")):
        if "model: threads" in manifest.read_text("utf-8"):
            runs = [check(manifest.parent.name) for _ in range(5)]
            median = statistics.median(seconds for seconds, _ in runs)
            print(f"{manifest.parent.name:20} {median:.2f} s  {runs[0][1]}", flush=True)


if __name__ == "__main__":
    main()
