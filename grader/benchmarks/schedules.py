#!/usr/bin/env python3
"""How long the check `schedules` takes for each reference, and what it tries.

In a terminal the grader says which check is running. The time is from that line to the next, and is
the median of five runs. Run it on a quiet machine.
"""

import os
import pty
import re
import statistics
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def check(exercise: str) -> tuple[float, str]:
    """The seconds of the check, and its summary."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [ROOT / "forkjoin", "check", exercise, "--solution", "--no-timing"],
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "NO_COLOR": "1", "TERM": "xterm"},
    ):
        output = b""
        start = seconds = 0.0
        while b"same inputs" not in output:
            text = os.read(ours, 4096)
            output += text
            if start and not seconds:
                seconds = time.monotonic() - start
            if b"exploring schedules" in text:
                start = time.monotonic()
    os.close(ours)
    os.close(theirs)
    summary = re.search(r"schedules {2,}(.*?)\r\n(?! {8})", output.decode(), re.DOTALL)
    return seconds, " ".join(summary[1].split()) if summary else ""


def main() -> None:
    for manifest in sorted(ROOT.glob("exercises/*/*/exercise.yaml")):
        if "model: threads" in manifest.read_text("utf-8"):
            runs = [check(manifest.parent.name) for _ in range(5)]
            median = statistics.median(seconds for seconds, _ in runs)
            print(f"{manifest.parent.name:20} {median:.2f} s  {runs[0][1]}", flush=True)


if __name__ == "__main__":
    main()
