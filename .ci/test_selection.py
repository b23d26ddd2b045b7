"""What CI takes to be the change, and what it checks first because of it."""

import contextlib
import datetime
import itertools
import math
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import corpus
import tidy
from changes import RECENT_COMMITS, History, git, read_history
from corpus import Exercise, make_plan
from schedule import Job, run_jobs

ROOT = Path(__file__).resolve().parent.parent
DAY = datetime.date(2026, 1, 5)
COURSE = [
    Exercise("amdahl", "serial"),
    Exercise("racy-sum", "threads"),
    Exercise("trapezoid", "openmp"),
    Exercise("mpi-ring", "mpi"),
    Exercise("hybrid-heat", "hybrid"),
    Exercise("saxpy", "cuda"),
]


def history_of(change: list[str], earlier: tuple[str, ...] = (), head: str = "abc") -> History:
    """One path for each commit, the newest first."""
    return History([frozenset({path}) for path in (*change, *earlier)], len(change), "", head)


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.hours = 0

    def git(self, *arguments: str) -> None:
        date = f"{1_700_000_000 + self.hours * 3600} +0000"
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        subprocess.run(
            ["git", "-C", self.root, *identity, *arguments],
            env={"PATH": os.environ["PATH"], "GIT_COMMITTER_DATE": date},
            check=True,
            capture_output=True,
        )

    def commit(self, path: str) -> str:
        (self.root / path).write_text(path, encoding="utf-8")
        self.git("add", "--all")
        self.git("commit", "--message", path)
        return git(self.root, "rev-parse", "HEAD").strip()

    def clone(self, *options: str) -> "Repository":
        self.git("clone", *options, self.root.as_uri(), "../clone")
        return Repository(self.root.parent / "clone")

    def change(self, base: str = "") -> set[str]:
        history = read_history(self.root, base)
        return set().union(*history.steps[: history.steps_in_change])


class TheChange(unittest.TestCase):
    def setUp(self) -> None:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()), "origin")
        root.mkdir()
        self.origin = Repository(root)
        self.origin.git("init", "--initial-branch=main")
        self.base = self.origin.commit("old")
        self.origin.hours = 100

    def test_a_push_of_several_commits(self) -> None:
        self.origin.commit("a")
        self.origin.commit("b é")
        self.assertEqual(self.origin.change(self.base), {"a", "b é"})

    def test_a_pull_request_is_all_that_its_merge_brings_in(self) -> None:
        self.origin.git("switch", "--create", "topic")
        self.origin.commit("a")
        self.origin.commit("b")
        self.origin.git("switch", "main")
        base = self.origin.commit("meanwhile")
        self.origin.git("merge", "--no-edit", "topic")
        self.assertEqual(self.origin.change(base), {"a", "b"})
        self.assertEqual(read_history(self.origin.root, base).steps[1], {"a", "b"})

    def test_a_forced_push_includes_what_it_dropped(self) -> None:
        before = self.origin.commit("dropped")
        self.origin.git("reset", "--hard", self.base)
        self.origin.commit("a")
        self.assertEqual(self.origin.change(before), {"a", "dropped"})

    def test_a_branch_starts_where_it_left_main_and_includes_uncommitted_files(self) -> None:
        self.origin.git("switch", "--create", "topic")
        self.origin.git("mv", "old", "renamed")
        self.origin.commit("a")
        (self.origin.root / "untracked").touch()
        self.assertEqual(self.origin.change(), {"a", "old", "renamed", "untracked"})

    def test_a_fresh_clone_takes_the_whole_last_day(self) -> None:
        landed = {f"file{number}" for number in range(RECENT_COMMITS + 3)}
        for path in landed:
            self.origin.commit(path)
            self.origin.hours += 1
        clone = self.origin.clone()
        for base in ("", "0" * 40, "--no-such-commit"):
            self.assertEqual(clone.change(base), landed)
        clone.git("remote", "remove", "origin")
        clone.git("switch", "--detach")
        self.assertEqual(clone.change(), landed)

    def test_commits_that_are_days_apart_may_have_landed_together(self) -> None:
        landed = {f"file{number}" for number in range(RECENT_COMMITS)}
        for path in landed:
            self.origin.commit(path)
            self.origin.hours += 100
        self.assertEqual(self.origin.clone().change(), landed)

    def test_in_a_shallow_clone_everything_is_new(self) -> None:
        self.origin.commit("a")
        self.assertEqual(self.origin.clone("--depth=1").change(self.base), {"old", "a"})


class TheCorpus(unittest.TestCase):
    def test_what_a_path_can_affect(self) -> None:
        everything = {exercise.id for exercise in COURSE}
        for path, ids in {
            "exercises/04-threads/racy-sum/test.cpp": {"racy-sum"},
            "solutions/12-kernels/saxpy/mistakes/a.cu": {"saxpy"},
            "grader/harness/mpi/board.cpp": {"mpi-ring", "hybrid-heat"},
            "grader/harness/libomp/tasks.cpp": {"trapezoid", "hybrid-heat"},
            "grader/gpusim/runtime/races.cpp": {"saxpy"},
            "grader/checks/rules.cpp": everything,
            "grader/harness/watchdog.cpp": everything,
            "grader/a_new_folder/a.cpp": everything,
            "exercises/04-threads/shared.hpp": everything,
            "cmake/packages.txt": everything,
            "docs/mpi.md": set(),
            "grader/intake/names.cpp": set(),
        }.items():
            self.assertEqual(set(make_plan(COURSE, history_of([path]), DAY).affected), ids, path)

    def test_a_new_model_is_affected_by_every_part_of_the_harness(self) -> None:
        self.assertTrue(corpus.can_affect(Exercise("a", "sycl"), "grader/gpusim/probe.cu"))

    def test_the_tables_fit_the_repository(self) -> None:
        for start in (*corpus.MODELS_BY_PATH, *corpus.UNRELATED_PATHS):
            self.assertTrue(not start.endswith("/") or (ROOT / start).is_dir(), start)
        self.assertEqual({one.model for one in corpus.load_exercises(ROOT)}, corpus.KNOWN_MODELS)

    def test_the_newest_change_comes_first_and_no_exercise_is_lost(self) -> None:
        change = ["exercises/07-openmp/trapezoid/test.cpp", "grader/gpusim/probe.cu"]
        plan = make_plan(COURSE, history_of(change, ("grader/checks/rules.cpp",)), DAY)
        self.assertEqual(plan.affected, ["trapezoid", "saxpy"])
        self.assertCountEqual(plan.affected + plan.due + plan.spare, [one.id for one in COURSE])

    def test_every_exercise_gets_its_turn_whatever_the_rhythm_of_the_runs(self) -> None:
        course = [Exercise(f"exercise-{number}", "serial") for number in range(112)]
        weekly = [("abc", DAY + datetime.timedelta(weeks=week)) for week in range(60)]
        on_one_day = [(f"commit {number}", DAY) for number in range(60)]
        for runs, path in itertools.product((weekly, on_one_day), ("README.md", "forkjoin")):
            graded = set()
            for head, day in runs:
                plan = make_plan(course, history_of([path], head=head), day)
                graded.update((plan.affected + plan.due)[:19])
            self.assertEqual(len(graded), len(course))

    def test_only_the_spare_exercises_give_way_to_the_usual_limit(self) -> None:
        jobs = corpus.jobs_of(corpus.Plan(["a"], ["b"], ["c"]), usual_seconds=-5, most_seconds=9)
        self.assertEqual(jobs, [Job("a", 9), Job("b", 9), Job("c", -5)])


class TheLinter(unittest.TestCase):
    def test_a_header_brings_in_the_files_that_include_it_whatever_the_time(self) -> None:
        units = {
            "oldest.cpp": tidy.Unit((), frozenset({"oldest.cpp"})),
            "older.cpp": tidy.Unit((), frozenset({"older.cpp"})),
            "user.cpp": tidy.Unit((), frozenset({"user.cpp", "a.hpp"})),
        }
        jobs = tidy.jobs_of(units, history_of(["a.hpp"], ("older.cpp", "oldest.cpp")), 0)
        self.assertEqual(
            jobs, [Job("user.cpp", math.inf), Job("older.cpp", 0), Job("oldest.cpp", 0)]
        )

    def test_the_inputs_of_real_files(self) -> None:
        self.enterContext(contextlib.chdir(ROOT))
        for file, header in {
            "grader/toolchain/cache.cpp": "grader/support/files.hpp",
            "solutions/06-tasks/channel/channel.cpp": "exercises/06-tasks/channel/channel.hpp",
            "exercises/04-threads/racy-sum/test.cpp": "grader/harness/include/forkjoin/test.hpp",
        }.items():
            self.assertLessEqual({file, header, ".clang-tidy"}, tidy.inputs_of(Path(file)))


class TheSchedule(unittest.TestCase):
    def test_late_jobs_are_named_and_a_failure_stops_nothing(self) -> None:
        jobs = [Job("fails", 9), Job("passes", 9), Job("late", 3), Job("required", math.inf)]
        ticks = itertools.count()
        outcome = run_jobs(jobs, lambda name: name != "fails", 1, lambda: next(ticks))
        self.assertEqual(outcome.failed, ["fails"])
        self.assertEqual(outcome.passed, ["passes", "required"])
        self.assertEqual(outcome.left_out, ["late"])
