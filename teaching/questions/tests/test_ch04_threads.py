"""Chapter 4's answers, from searches of all states, and from the compiler."""

import itertools
import re
from collections.abc import Iterator

from templates import ch04_threads as chapter
from tests.programs import code_of, outputs_of
from tests.search import advanced, reachable
from tests.variants import AnswerTest, variants

# The program counters, x, and each thread's register.
State = tuple[tuple[int, ...], int, tuple[int, ...]]


def final_values(initial: int, threads: list[list[str]]) -> set[int]:
    programs = [
        [step for one in t for step in ([one] if "+=" in one else ["load", one])] for t in threads
    ]

    def successors(state: State) -> Iterator[State]:
        counters, x, registers = state
        for thread, program in enumerate(programs):
            for step in program[counters[thread] :][:1]:
                after = advanced(counters, thread)
                if step == "load":
                    yield after, x, (*registers[:thread], x, *registers[thread + 1 :])
                else:
                    old, operand = x if "+=" in step else registers[thread], int(step[-2])
                    yield after, old * operand if "*" in step else old + operand, registers

    start: State = (0, 0), initial, (0, 0)
    states = reachable(start, successors)
    return {x for counters, x, _ in states if list(counters) == list(map(len, programs))}


class ThreadsTest(AnswerTest):
    def test_distribution_speedup_from_the_owner_of_each_iteration(self) -> None:
        for question in variants(chapter.distribution_speedup):
            p, costs, block = question.given.values()
            loads = [0] * p
            for i, cost in enumerate(costs):
                loads[(p * (i + 1) - 1) // len(costs) if block else i % p] += cost
            self.assert_value(question, sum(loads) / max(loads))

    def test_the_compiler_confirms_calls_and_addresses(self) -> None:
        loops = variants(chapter.forgotten_iterations)[:20]
        snippets = [
            f"const int threads = {one.given['threads']}, n = {one.given['n']}; int calls = 0;"
            "const auto process = [&](int) { ++calls; };"
            f"for (int rank = 0; rank < threads; ++rank) {{ {code_of(one)} }} std::cout << calls;"
            for one in loops
        ]
        layouts = variants(chapter.falsely_shared_counters)[:20]
        snippets += [
            code_of(one)
            + "const auto line = [](Slot& s) { return std::uintptr_t(&s.counter) / 64; };"
            "int affected = 0; for (Slot& a : slots) { int same = 0;"
            "for (Slot& b : slots) { same += line(a) == line(b); } affected += same > 1; }"
            "std::cout << affected;"
            for one in layouts
        ]
        for question, output in zip(loops + layouts, outputs_of(snippets), strict=True):
            self.assert_value(question, int(output))

    def test_the_lessons_two_increments_on_two_threads(self) -> None:
        increment = chapter.Update(1, 1, indivisible=False)
        self.assertEqual(sorted(chapter.final_values(0, [[increment] * 2] * 2)), [2, 3, 4])

    def test_possible_final_values(self) -> None:
        for question in variants(chapter.possible_final_values):
            finals = final_values(**question.given)
            for choice in question.choices:
                self.assertEqual(choice.right, int(choice.text) in finals, question.given)

    def test_variables_with_races_from_the_listing(self) -> None:
        for question in variants(chapter.variables_with_races):
            parts = re.split(r"std::jthread.*|\}\);|helper\.join\(\);", code_of(question))
            pattern = r"(?:lock\((m\d)\); )?(?:use\((\w)\)|(\w) \+= 1)"
            accesses = [re.findall(pattern, part) for part in parts[1:3]]
            racing = [
                f"`{read or write}`"
                for (lock, read, write), (lock2, read2, write2) in itertools.product(*accesses)
                if read + write == read2 + write2 and write + write2 and (not lock or lock != lock2)
            ]
            self.assert_right(question, *racing)

    def test_msi_communication_from_readers_and_writers(self) -> None:
        for question in variants(chapter.msi_communication):
            may_read: set[int] = set()
            may_write: set[int] = set()
            requests = 0
            for core, kind in question.given["accesses"]:
                if core not in (may_write if kind == "W" else may_read):
                    requests += 1
                    may_write = {core} if kind == "W" else set()
                    may_read = may_write or may_read | {core}
            self.assert_value(question, requests)
