#!/usr/bin/env python3
"""Profiles the slow answers that grader/tests/bottlenecks labels, and counts the agreements.

Each file of labels has a row for an answer: its path, its exercise, its cause, and whether the
rules were tuned on it. Run this on a quiet machine. The labels of CPU answers are for two cores.
The exit status is 1 if fewer than nine in ten agree.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LABELS = ROOT / "grader/tests/bottlenecks"


def diagnose(program: Path, row: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory(prefix="diagnoses-") as folder:
        arguments = [row["exercise"], "--file", row["answer"], "--device", "sim", "--seed", "1"]
        command = [str(program), "profile", *arguments, "--json", "--out", folder]
        run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        return f"no profile (exit status {run.returncode})"
    return str(json.loads(run.stdout)["results"][0]["profile"]["bottleneck"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="*", help=f"default: all in {LABELS}")
    parser.add_argument("--use", choices=["tuned", "held back"], help="only these answers")
    parser.add_argument("--program", type=Path, default=ROOT / "forkjoin")
    options = parser.parse_args()

    outcomes: dict[str, Counter[str]] = {}
    for file in options.labels or sorted(LABELS.glob("*.tsv")):
        for row in csv.DictReader(file.read_text("utf-8").splitlines(), delimiter="\t"):
            if options.use not in (None, row["use"]):
                continue
            started = time.monotonic()
            found = diagnose(options.program.resolve(), row)
            agrees = found == row["bottleneck"]
            outcome = "agree" if agrees else "unknown" if found == "unknown" else "differ"
            outcomes.setdefault(f"{file.stem}, {row['use']}", Counter())[outcome] += 1
            seconds = f"{time.monotonic() - started:.1f} s"
            print(outcome, row["answer"], row["bottleneck"], found, seconds, sep="\t", flush=True)

    for group, counts in outcomes.items():
        print(
            f"{group}: {counts['agree']} of {counts.total()} agree, "
            f"{counts['unknown']} unknown, {counts['differ']} differ"
        )
    total = sum(outcomes.values(), Counter[str]())
    return 0 if total["agree"] >= 0.9 * total.total() > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
