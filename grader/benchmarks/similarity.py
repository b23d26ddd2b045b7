#!/usr/bin/env python3
"""Measures the search for similar answers in `grade`: detection, false flags and time.

Nothing is compiled: each class is given to `grade --merge`, which only writes the reports. The
copies are synthetic (disguises.py). The answers in independent_answers/ are model-written, from the
task's page and the stub. docs/similarity.md has the figures.

Each file in similarity_held_out/ has three such answers, then a model-written copy of the
reference, then one of the first answer. Do not choose thresholds on them.
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from disguises import DISGUISES, add_live_lines, is_whole_statement, rename_all, without_comments

ROOT = Path(__file__).resolve().parents[2]
INDEPENDENT = Path(__file__).parent / "independent_answers"
HELD_OUT = Path(__file__).parent / "similarity_held_out"
CODE = {".c", ".cpp", ".cu", ".h", ".hpp"}
TIMED = ["thread-pool", "prefix-sum", "mpi-work-queue", "cpu-matmul", "gpu-matmul"]

Files = dict[str, str]
Class = dict[tuple[str, str], Files]  # By student and exercise.


@dataclass
class Entry:
    exercise: str
    students: list[str]
    of: str | None
    weak: bool
    score: float


@cache
def solution_folders() -> dict[str, Path]:
    return {folder.name: folder for folder in sorted(ROOT.glob("solutions/*/*/"))}


def files_in(folder: Path) -> Files:
    return {file.name: file.read_text() for file in sorted(folder.iterdir()) if file.suffix in CODE}


def as_answer(exercise: str, source: str) -> Files:
    """The reference's files, with this text as the main one."""
    files = files_in(solution_folders()[exercise])
    main = next(name for name in files if Path(name).stem == exercise.replace("-", "_"))
    return files | {main: source}


def published_answers(exercise: str, kind: str) -> list[Files]:
    return [
        files_in(path) if path.is_dir() else as_answer(exercise, path.read_text())
        for path in sorted((solution_folders()[exercise] / kind).glob("*"))
    ]


def stored_answers(folder: Path) -> dict[str, list[Files]]:
    return {
        file.stem: [as_answer(file.stem, text) for text in file.read_text().split("// ----\n")]
        for file in sorted(folder.glob("*.txt"))
    }


def disguised(files: Files, kind: str, generator: random.Random) -> Files:
    """Every file is disguised with the same random numbers."""
    seed = generator.random()
    return {name: DISGUISES[kind](text, random.Random(seed)) for name, text in files.items()}


class Grader:
    def __init__(self, program: str, scratch: Path) -> None:
        self.program = program
        self.scratch = scratch
        self.seconds = 0.0
        self.page_bytes = 0
        self.write({("nobody", "amdahl"): {"amdahl.cpp": ""}})
        self.run("--exercises", "amdahl", "--shard", "2/2", "--out", str(scratch / "empty"))

    def write(self, answers: Class) -> None:
        for name in ("class", "results"):
            shutil.rmtree(self.scratch / name, ignore_errors=True)
        for (student, exercise), files in answers.items():
            folder = self.scratch / "class" / student / exercise
            folder.mkdir(parents=True)
            for name, text in files.items():
                (folder / name).write_text(text)

    def run(self, *options: str) -> None:
        command = [self.program, "grade", str(self.scratch / "class"), "--seed", "1", *options]
        start = time.monotonic()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.seconds = time.monotonic() - start
        if done.returncode not in (0, 3):  # 3 says that no file has been graded.
            raise SystemExit(done.stderr)

    def compare(self, answers: Class) -> list[Entry]:
        """As assignments of five exercises each."""
        exercises = sorted({exercise for _, exercise in answers})
        return [
            entry
            for first in range(0, len(exercises), 5)
            for entry in self.compare_assignment(
                {key: files for key, files in answers.items() if key[1] in exercises[first:][:5]}
            )
        ]

    def compare_assignment(self, answers: Class) -> list[Entry]:
        self.write(answers)
        results = self.scratch / "results"
        exercises = ",".join(sorted({exercise for _, exercise in answers}))
        empty = str(self.scratch / "empty")
        self.run("--exercises", exercises, "--out", str(results), "--merge", empty)
        report = json.loads((results / "results.json").read_text())
        for warning in report["warnings"]:
            if "imilarity" in warning:
                raise SystemExit(warning)
        self.page_bytes = (results / "similarity.html").stat().st_size
        return [
            Entry(e["exercise"], e["students"], e["of"], e["weak"], e["score"])
            for e in report["similar"]
        ]


def print_detection(title: str, found: dict[str, dict[str, list[Entry]]]) -> None:
    print(f"\n{title}")
    for kind, copies in found.items():
        missed = [copy for copy, entries in copies.items() if not entries]
        weak = sum(bool(entries) and all(e.weak for e in entries) for entries in copies.values())
        listed = len(copies) - len(missed)
        print(f"  {kind:13} {listed} of {len(copies)}, {weak} weak; missed:", *missed[:12])


def measure_references(grader: Grader, generator: random.Random) -> None:
    folders = solution_folders()
    entries = grader.compare(
        {
            (kind, exercise): disguised(files_in(folder), kind, generator)
            for exercise, folder in folders.items()
            for kind in DISGUISES
        }
    )
    print_detection(
        "Disguised references that are listed with a published answer",
        {
            kind: {
                name: [e for e in entries if e.exercise == name and kind in e.students and e.of]
                for name in folders
            }
            for kind in DISGUISES
        },
    )
    others = [e for e in entries if e.of and e.of != "reference"]
    print(f"  {sum(len(e.students) for e in others)} of them with another than the reference")


def measure_classmates(grader: Grader, generator: random.Random) -> None:
    found: dict[str, dict[str, list[Entry]]] = {}
    for kind in DISGUISES:
        answers: Class = {}
        for exercise, originals in stored_answers(INDEPENDENT).items():
            for number, files in enumerate(originals):
                answers[f"author{number}", exercise] = files
                answers[f"copier{number}", exercise] = disguised(files, kind, generator)
        entries = grader.compare(answers)
        found[kind] = {
            f"{exercise}/{student}": [
                e
                for e in entries
                if e.exercise == exercise and {student, "author" + student[-1]} <= set(e.students)
            ]
            for student, exercise in answers
            if student.startswith("copier")
        }
    print_detection("Disguised copies of a classmate that are listed with them", found)


def measure_false_flags(grader: Grader, by_exercise: dict[str, list[Files]]) -> None:
    answers = {
        (f"s{number}", exercise): files
        for exercise, all_files in by_exercise.items()
        for number, files in enumerate(all_files)
    }
    entries = grader.compare(answers)
    pairs = sum(len(files) * (len(files) - 1) // 2 for files in by_exercise.values())
    print("\nIndependent answers that are listed")
    for what, total, listed in [
        ("pairs", pairs, [e for e in entries if not e.of]),
        ("answers, with a published one", len(answers), [e for e in entries if e.of]),
    ]:
        print(f"  {len(listed)} of {total} {what}, {sum(e.weak for e in listed)} weak")
        for e in listed:
            names = " and ".join([*e.students, e.of] if e.of else e.students)
            print(f"    {e.exercise}: {names}, {e.score:.2f}{', weak' if e.weak else ''}")


def measure_held_out(grader: Grader) -> None:
    stored = stored_answers(HELD_OUT)
    students = ["s0", "s1", "s2", "copier-of-reference", "copier-of-s0"]
    entries = grader.compare(
        {
            (student, exercise): files
            for exercise, answers in stored.items()
            for student, files in zip(students, answers, strict=True)
        }
    )

    def listed(of: str | None, *names: str) -> dict[str, list[Entry]]:
        matches = [e for e in entries if e.of == of and set(names) <= set(e.students)]
        return {exercise: [e for e in matches if e.exercise == exercise] for exercise in stored}

    print_detection(
        "Held-out copies that are listed with their originals",
        {
            "reference": listed("reference", "copier-of-reference"),
            "classmate": listed(None, "s0", "copier-of-s0"),
        },
    )
    measure_false_flags(grader, {exercise: answers[:3] for exercise, answers in stored.items()})


def varied(source: str, generator: random.Random) -> str:
    """Loses a third of its statements, so that few answers of a large class are the same."""
    lines = without_comments(source).splitlines()
    kept = [
        line
        for i, line in enumerate(lines)
        if not is_whole_statement(lines, i) or generator.random() > 1 / 3
    ]
    return add_live_lines(rename_all("\n".join(kept), generator), generator)


def measure_time(grader: Grader, generator: random.Random) -> None:
    different: Class = {}
    same: Class = {}
    for exercise in TIMED:
        reference = files_in(solution_folders()[exercise])
        models = [reference, *published_answers(exercise, "alternatives")]
        for number in range(200):
            files = generator.choice(models)
            different[f"s{number}", exercise] = {n: varied(t, generator) for n, t in files.items()}
            same[f"s{number}", exercise] = reference
    print("\nAll of `grade --merge`, for 200 students and 5 exercises")
    for title, answers in [("all different", different), ("all the same", same)]:
        entries = grader.compare(answers)
        print(
            f"  {title}: {grader.seconds:.1f} s, {len(entries)} entries, "
            f"a page of {grader.page_bytes / 1e6:.2f} MB"
        )


def main() -> None:
    parts = ["references", "classmates", "held-out", "time"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--forkjoin", default=str(ROOT / "forkjoin"), help="the grader to run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        grader = Grader(arguments.forkjoin, Path(scratch))
        for part in arguments.only or parts:
            generator = random.Random(arguments.seed)
            if part == "references":
                measure_references(grader, generator)
            elif part == "held-out":
                measure_held_out(grader)
            elif part == "time":
                measure_time(grader, generator)
            else:
                measure_classmates(grader, generator)
                measure_false_flags(grader, stored_answers(INDEPENDENT))


if __name__ == "__main__":
    main()
