"""Chapter 21's answers, by interpreting the directives and by factorising matrices."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from templates import ch21_portability as chapter
from tests.simulations import eliminate, evaluate
from tests.variants import AnswerTest, variants


@cache
def is_deterministic(expression: str, reorders: bool) -> bool:
    """Whether all groupings, and all orders if those may change, agree for three small operands."""
    python = re.sub(r"(.*) \? (.*) : (.*)", r"\2 if \1 else \3", expression).replace("std::", "")

    def op(a: int, b: int) -> int:
        return int(evaluate(python, a=a, b=b, max=max)) % 2**32

    for operands in itertools.product([0, 1, 2, 9], repeat=2):
        for third in (3, 20):
            orders = (
                itertools.permutations((*operands, third)) if reorders else [(*operands, third)]
            )
            results = {one for a, b, c in orders for one in (op(op(a, b), c), op(a, op(b, c)))}
            if len(results) > 1:
                return False
    return True


class Runtime:
    """OpenMP's table of mapped variables, with its reference counts."""

    def __init__(self, **host: int) -> None:
        self.host, self.device = host, dict[str, int]()
        self.counts, self.copies = Counter[str](), 0

    def update(self, direction: str, name: str) -> None:
        source, target = (self.host, self.device) if direction == "to" else (self.device, self.host)
        target[name] = source.get(name, 0)
        self.copies += 1

    def enter(self, directive: str) -> None:
        for kind, name in re.findall(r"map\((\w+) : (\w)", directive):
            self.counts[name] += 1
            if self.counts[name] == 1 and kind.startswith("to"):
                self.update("to", name)

    def leave(self, directive: str) -> None:
        for kind, name in re.findall(r"map\((\w+) : (\w)", directive):
            self.counts[name] -= 1
            if self.counts[name] == 0 and kind.endswith("from"):
                self.update("from", name)


def run_scalar_program(lines: Sequence[str]) -> int:
    runtime = Runtime(x=int(lines[0].strip("intx =;")))
    runtime.enter(lines[1])
    for previous, line in itertools.pairwise(lines[2:-1]):
        if update := re.search(r"update (\w+)", line):
            runtime.update(update[1], "x")
        elif not line.startswith("#"):
            memory = runtime.device if "target map" in previous else runtime.host
            runtime.enter(previous)
            memory["x"] = evaluate(line.partition(";")[0].strip().replace("=", ""), x=memory["x"])
            runtime.leave(previous)
    runtime.leave(lines[1])
    return runtime.host["x"]


class PortabilityTest(AnswerTest):
    def test_operations_by_trying_their_groupings_and_orders(self) -> None:
        for question in variants(chapter.valid_operations):
            for choice in question.choices:
                valid = is_deterministic(choice.text.strip("`"), question.given["reorders"])
                self.assertEqual(valid, choice.right, choice.text)

    def test_teams_and_threads_take_their_iterations_in_turn(self) -> None:
        for question in variants(chapter.team_and_thread):
            given, owners = question.given, []
            teams = itertools.cycle(range(given["teams"]))
            for _ in range(0, given["n"], given["chunk"]):
                team, threads = next(teams), itertools.cycle(range(given["threads"]))
                owners += [(next(threads), team) for _ in range(given["chunk"])]
            self.assert_right(question, "Thread {} of team {}".format(*owners[given["i"]]))

    def test_the_value_by_interpreting_the_code(self) -> None:
        for question in variants(chapter.mapped_value):
            self.assert_value(question, run_scalar_program(question.given["lines"]))

    def test_the_copies_by_interpreting_the_clauses(self) -> None:
        for question in variants(chapter.mapped_bytes):
            region, _, _, kernel, *_ = question.given["lines"]
            runtime = Runtime()
            runtime.enter(region)
            for _ in range(question.given["steps"]):
                runtime.enter(kernel)
                runtime.leave(kernel)
            runtime.leave(region)
            self.assert_value(question, runtime.copies * question.given["megabytes"])

    def test_the_speedup_from_the_copies_of_both_versions(self) -> None:
        for question in variants(chapter.data_region_speedup):
            given, times = question.given, []
            megabytes, pcie = given["copy"]
            for region in ("", "map(to : g)"):
                runtime = Runtime()
                runtime.enter(region)
                for step in range(1, given["steps"] + 1):
                    runtime.enter("map(tofrom : g)")
                    runtime.leave("map(tofrom : g)")
                    if region and step % given["every"] == 0:
                        runtime.update("from", "g")
                runtime.leave(region)
                times.append(given["steps"] * given["kernel"] + runtime.copies * megabytes / pcie)
            self.assert_value(question, times[0] / times[1])

    def test_the_height_from_the_dependences_of_a_numerical_factor(self) -> None:
        self.assertEqual(chapter.longest_path([1, 3, 2, 5, 7, 6, 4]), [4, 2, 1])  # Figure 21.5.
        for question in variants(chapter.elimination_tree_height):
            order = question.given["order"]
            heights = [1] * len(order)
            for row, column in sorted(eliminate({u: (u - 1, u + 1) for u in order}, order)):
                heights[row] = max(heights[row], heights[column] + 1)
            self.assert_value(question, max(heights))
