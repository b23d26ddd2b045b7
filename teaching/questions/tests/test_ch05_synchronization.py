"""Chapter 5's answers, from searches of all states and from well-known litmus tests."""

import itertools
import re
from collections.abc import Iterator

from templates import ch05_locks as locks
from templates import ch05_memory_model as model
from templates.interleaving import Access, Program, allowed_in_cpp, sequentially_consistent
from tests.search import advanced, reachable
from tests.variants import AnswerTest, variants


def can_deadlock(pairs: list[tuple[str, str]]) -> bool:
    """A thread has not started (0), holds its first mutex (1), or has finished (2)."""

    def successors(counters: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        held = {pair[0] for pair, at in zip(pairs, counters, strict=True) if at == 1}
        for thread, at in enumerate(counters):
            if at < 2 and pairs[thread][at] not in held:
                yield advanced(counters, thread)

    states = reachable((0,) * len(pairs), successors)
    return any(min(one) < 2 and not any(successors(one)) for one in states)


def sequential_outcomes(program: Program) -> set[tuple[int, ...]]:
    """Tries every permutation. A load returns the latest store before it."""
    outcomes: set[tuple[int, ...]] = set()
    for order in itertools.permutations([*program[0], *program[1]]):
        if all([one for one in order if one in thread] == thread for thread in program):
            loaded = {
                load.register: [
                    0,
                    *(s.value for s in order[:at] if s.value and s.variable == load.variable),
                ][-1]
                for at, load in enumerate(order)
            }
            outcomes.add((loaded["r1"], loaded["r2"]))
    return outcomes


def litmus(threads: str, store: str, load: str) -> Program:
    """A capital letter stores 1 in its variable, and a small one loads it."""
    numbers = itertools.count(1)
    return [
        [
            Access(name.lower(), 1, order=store)
            if name.isupper()
            else Access(name, 0, f"r{next(numbers)}", load)
            for name in thread
        ]
        for thread in threads.split()
    ]


class LocksTest(AnswerTest):
    def test_lock_order(self) -> None:
        self.assertTrue(can_deadlock([("A", "B"), ("B", "C"), ("C", "A")]))
        self.assertFalse(can_deadlock([("A", "B"), ("B", "C"), ("A", "C")]))
        for question in variants(locks.lock_order)[:50]:
            for choice in question.choices:
                fifth = (choice.text[0], choice.text[-1])
                self.assertEqual(choice.right, can_deadlock([*question.given["pairs"], fifth]))

    def test_semaphore_permits_from_the_balance(self) -> None:
        for question in variants(locks.semaphore_permits):
            permits, calls = question.given.values()
            balance = permits + sum(1 if call == "R" else -1 for call in calls)
            numbers = re.findall(r"-?\d+", question.right_choices()[0])
            self.assertEqual(list(map(int, numbers)), [max(balance, 0), max(-balance, 0)])

    def test_time_at_barriers_tick_by_tick(self) -> None:
        for question in variants(locks.time_at_barriers):
            waiting = 0
            for left in zip(*question.given["times"], strict=True):
                while any(left):
                    waiting += left.count(0)
                    left = tuple(max(0, one - 1) for one in left)
            self.assert_value(question, waiting)

    def test_cas_loops_take_effect_in_the_order_of_their_last_steps(self) -> None:
        for question in variants(locks.cas_loop_result):
            x, terms, order = question.given.values()
            for thread in sorted(terms, key="".join(order).rindex):
                x = 2 * x + terms[thread]
            self.assert_value(question, x)


class MemoryModelTest(AnswerTest):
    def test_well_known_litmus_tests(self) -> None:
        # Whether relaxed, release and acquire, and seq_cst allow the outcome.
        for name, threads, outcome, expected in [
            ("store buffering", "Xy Yx", (0, 0), [True, True, False]),
            ("message passing", "XY yx", (1, 0), [True, False, False]),
            ("load buffering", "xY yX", (1, 1), [True, False, False]),
            ("read-read coherence", "X xx", (1, 0), [False, False, False]),
            ("write-to-read causality", "X xY yx", (1, 1, 0), [True, False, False]),
            ("independent reads", "X Y xy yx", (1, 0, 1, 0), [True, True, False]),
        ]:
            orders = zip(model.STORE_ORDERS, model.LOAD_ORDERS, strict=True)
            allowed = [outcome in allowed_in_cpp(litmus(threads, *pair)) for pair in orders]
            self.assertEqual(allowed, expected, name)

    def test_seq_cst_allows_exactly_the_interleavings(self) -> None:
        for threads in ["Xy Yx", "XY yx", "xY yX", "Xxy Yyx", "Xyy xYx"]:
            program = litmus(threads, "seq_cst", "seq_cst")
            self.assertEqual(allowed_in_cpp(program), set(sequentially_consistent(program)))

    def test_litmus_outcomes(self) -> None:
        for question in variants(model.litmus_outcomes)[:80]:
            outcomes = sequential_outcomes(question.given["program"])
            for choice in question.choices:
                outcome = tuple(map(int, re.findall(r"== (\d)", choice.text)))
                self.assertEqual(choice.right, outcome in outcomes)

    def test_litmus_orders_follow_the_rules_of_the_lesson(self) -> None:
        for question in variants(model.litmus_orders):
            for choice in question.choices:
                orders = re.findall(r"= (\w+)", choice.text)
                if question.given["passes_message"]:
                    self.assertEqual(choice.right, "relaxed" in orders[1:3], choice.text)
                else:
                    self.assertEqual(choice.right, set(orders) != {"seq_cst"}, choice.text)

    def test_safe_reads_by_passing_on_the_visible_writes(self) -> None:
        for question in variants(model.safe_reads):
            safe: list[str] = []
            published: list[str] = []
            for thread in question.given["threads"]:
                visible: list[str] = []
                received, published = published, []
                for line in thread:
                    if line.startswith("//"):
                        safe += [f"A read of `{name}` at point {line[-1]}" for name in visible]
                    elif line.endswith("= 1;"):
                        visible.append(line[0])
                    elif "relaxed" not in line and "load" in line:
                        visible += received
                    elif "relaxed" not in line:
                        published = list(visible)
            self.assert_right(question, *safe)
