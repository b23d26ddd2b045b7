"""Which commits are "the change" that CI is to check first, and which files each one touched.

The change starts after a base commit. That is CI_BASE if it is set, as the GitHub workflow does for
a pull request and for a push. Otherwise it is where HEAD left its upstream branch or main. A fresh
clone of main has no such point, and nothing says how many commits arrived together. There the
change is the last day's commits, counted back from HEAD's own date, and at least the last 20.
Files that are not yet committed always belong to it.
"""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RECENT_SECONDS = 24 * 60 * 60
RECENT_COMMITS = 20
MAIN_BRANCHES = ("@{upstream}", "origin/HEAD", "origin/main", "main")


@dataclass(frozen=True)
class History:
    steps: list[frozenset[str]]  # The paths that each step touched, the newest step first.
    steps_in_change: int
    description: str
    head: str

    def age(self, is_affected_by: Callable[[str], bool]) -> int:
        """The index of the newest step with such a path, or the number of steps."""
        for index, paths in enumerate(self.steps):
            if any(map(is_affected_by, paths)):
                return index
        return len(self.steps)


def git(root: Path, *arguments: str) -> str:
    return subprocess.run(
        ["git", "-C", root, *arguments], check=True, capture_output=True, encoding="utf-8"
    ).stdout


def paths_in(output: str) -> frozenset[str]:
    return frozenset(path.strip("\n") for path in output.split("\0")) - {""}


def changed_since(root: Path, commit: str) -> frozenset[str]:
    return paths_in(git(root, "diff", "--name-only", "--no-renames", "-z", commit, "--"))


def try_git(root: Path, *arguments: str) -> str:
    try:
        return git(root, *arguments).strip()
    except subprocess.CalledProcessError:
        return ""


def find_base(root: Path, head: str, given: str) -> str:
    """Empty if there is none. For a new branch, GitHub gives a commit that does not exist."""
    if given:
        base = try_git(root, "rev-parse", "--verify", "--end-of-options", f"{given}^{{commit}}")
        if base:
            return base
    for branch in MAIN_BRANCHES:
        base = try_git(root, "merge-base", "HEAD", branch)
        if base and base != head:
            return base
    return ""


def read_history(root: Path, given_base: str = "") -> History:
    head = git(root, "rev-parse", "HEAD").strip()
    untracked = paths_in(git(root, "ls-files", "--others", "--exclude-standard", "-z"))
    steps = [changed_since(root, "HEAD") | untracked]
    dates = []
    # A merge counts as all that it brought in. A shallow clone's oldest commit adds every file.
    options = ["--first-parent", "-m", "--root", "--name-only", "--no-renames", "-z"]
    for commit in git(root, "log", *options, "--format=%x01%ct", "HEAD").split("\x01")[1:]:
        date, _, paths = commit.partition("\0")
        dates.append(int(date))
        steps.append(paths_in(paths))

    base = find_base(root, head, given_base)
    if base:
        count = int(git(root, "rev-list", "--count", "--first-parent", f"{base}..HEAD"))
        # After a forced push, this also has the files of the commits that were dropped.
        steps.insert(count + 1, changed_since(root, base))
        return History(steps, count + 2, f"the commits since {base[:7]} ({count})", head)
    recent = [index for index, date in enumerate(dates) if date >= dates[0] - RECENT_SECONDS]
    count = min(max(recent[-1] + 1, RECENT_COMMITS), len(dates))
    return History(steps, count + 1, f"the latest commits ({count}), since no base is known", head)
