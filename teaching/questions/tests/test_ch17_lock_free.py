"""Chapter 17's answers, from the axioms of the memory model and by running the structures."""

import itertools
import re
from collections import deque
from collections.abc import Sequence

from bank import Question
from templates import ch17_1_memory_model as litmus
from templates import ch17_2_structures as structures
from templates.interleaving import ACQUIRING, RELEASING
from tests.memory_model import outcomes
from tests.simulations import evaluate
from tests.variants import AnswerTest, variants


def is_forbidden(question: Question, first: Sequence[str], second: Sequence[str]) -> bool:
    asked = {
        name: int(value) for name, value in re.findall(r"(\w) == (\d)", question.given["outcome"])
    }
    return asked not in outcomes(tuple(first), tuple(second))


class MemoryModelTest(AnswerTest):
    def test_the_model_gives_the_outcomes_of_the_lesson(self) -> None:
        writer = ("x.store(1, relaxed);", "y.store(1, relaxed);")
        self.assertEqual(len(outcomes(writer, ("a = y.load(relaxed);", "b = x.load(relaxed);"))), 4)
        for order, allowed in [("acquire", True), ("seq_cst", False)]:
            found = outcomes(
                ("x.store(1, seq_cst);", f"a = y.load({order});"),
                ("y.store(1, seq_cst);", f"b = x.load({order});"),
            )
            self.assertEqual({"a": 0, "b": 0} in found, allowed)

    def test_release_sequences_by_passing_on_what_each_thread_has_seen(self) -> None:
        for question in variants(litmus.release_sequence):
            first, second = question.given["values"]
            for choice in question.choices:
                load, _, _, update, operand, order = re.findall(r"\w+", choice.text)
                self.assertEqual(int(operand) + first * (update == "fetch_add"), second)
                # As in a race detector, the flag carries the writes that an acquire will see.
                carried = {"data"}
                seen = set(carried) if load in ACQUIRING else set()
                if update == "store":
                    carried.clear()
                if order in RELEASING:
                    carried |= seen
                self.assertEqual("data" in carried, choice.right)

    def test_fences(self) -> None:
        for question in variants(litmus.sufficient_fences):
            for choice in question.choices:
                threads = [question.given["lines"][:2], question.given["lines"][2:]]
                for order, place in re.findall(r"`(\w+)` at (\d)", choice.text):
                    thread, at = divmod(int(place) - 1, 3)
                    threads[thread].insert(at, f"fence({order});")
                forbidden = is_forbidden(question, *threads)
                self.assertEqual(forbidden == question.given["asks_forbidden"], choice.right)

    def test_coherence(self) -> None:
        for question in variants(litmus.coherent_loads)[:60]:
            allowed = outcomes(*map(tuple, question.given["threads"]))
            for choice in question.choices:
                a, b = map(int, re.findall(r"\d", choice.text))
                self.assertEqual({"f": 1, "a": a, "b": b} in allowed, choice.right)


def results_at_all_points(calls: Sequence[structures.Call], is_stack: bool) -> set[str]:
    """Puts the linearization point of each call between every two instants of its interval."""
    points = itertools.product(*(range(call.start, call.end) for call in calls))
    orders = {
        order
        for times in points
        for order in itertools.permutations(range(4))
        if all(times[a] <= times[b] for a, b in itertools.pairwise(order))
    }
    found = set()
    for order in orders:
        held, results = deque[int](), {}
        for at in order:
            if calls[at].pushed:
                held.append(calls[at].pushed)
            else:
                results[at] = "empty" if not held else held.pop() if is_stack else held.popleft()
        found.add("P: {}, and Q: {}".format(*(results[at] for at in sorted(results))))
    return found


class TreiberStack:
    def __init__(self, has_tag: bool) -> None:
        self.head, self.step = ("", 0), int(has_tag)
        self.next: dict[str, str] = {}

    def push(self, node: str) -> None:
        self.next[node] = self.head[0]
        self.head = (node, self.head[1] + self.step)

    def read(self) -> tuple[tuple[str, int], str]:
        return self.head, self.next[self.head[0]]

    def finish_pop(self, top: tuple[str, int], second: str) -> str:
        if self.head != top:
            return self.finish_pop(*self.read())
        self.head = (second, top[1] + self.step)
        return top[0]


def reachable(
    code: str, x: int, threads: tuple[tuple[str, ...], ...], olds: tuple[int, int]
) -> set[int]:
    """The final values, if each thread has these expressions left. An `old` of 0 is not loaded."""
    found = set() if any(threads) else {x}
    for thread in (at for at, left in enumerate(threads) if left):
        left, old, after = list(threads), list(olds), x
        if not old[thread] or (old[thread] != x and "while" in code):
            old[thread] = x
        else:
            if old[thread] == x or "store" in code:
                after = evaluate(left[thread][0], old=old[thread])
            left[thread], old[thread] = left[thread][1:], 0
        found |= reachable(code, after, tuple(left), (old[0], old[1]))
    return found


class StructuresTest(AnswerTest):
    def test_cas_by_searching_all_schedules_with_their_retries(self) -> None:
        for question in variants(structures.cas_interleavings):
            given = question.given
            p, q, r = given["expressions"]
            values = reachable(given["code"], given["start"], ((p, q), (r,)), (0, 0))
            for choice in question.choices:
                self.assertEqual(int(choice.text) in values, choice.right)

    def test_linearizability_by_placing_the_linearization_points(self) -> None:
        for question in variants(structures.linearizable_results):
            given = question.given
            self.assert_right(question, *results_at_all_points(given["calls"], given["is_stack"]))

    def test_aba_by_running_the_schedule(self) -> None:
        for question in variants(structures.aba_outcome):
            given = question.given
            stack = TreiberStack(given["has_tag"])
            for node in reversed(given["nodes"]):
                stack.push(node)
            suspended = stack.read()
            for _ in range(given["pops"]):
                stack.finish_pop(*stack.read())
            for node in given["pushes"]:
                stack.push(node)
            result, left = stack.finish_pop(*suspended), []
            while stack.head[0]:
                left.append(stack.finish_pop(*stack.read()))
            self.assert_right(
                question, f"It returns {result}, and the stack holds {', '.join(left)}."
            )

    def test_stealing_with_the_indices_of_a_chase_lev_deque(self) -> None:
        for question in variants(structures.stolen_tasks):
            tasks, top, bottom, owner, thieves = {}, 0, 0, [], []
            for call in question.given["calls"]:
                if call.startswith("push"):
                    tasks[bottom], bottom = call[5], bottom + 1
                elif call == "pop()":
                    bottom -= 1
                    owner.append(tasks[bottom])
                else:
                    thieves.append(tasks[top])
                    top += 1
            [right] = question.right_choices()
            self.assertEqual(re.findall(r"\b[U-Z]\b", right), owner + thieves)
