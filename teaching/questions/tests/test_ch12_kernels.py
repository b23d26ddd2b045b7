"""Chapter 12's answers, by running the grids."""

import heapq
import re

from templates import ch12_kernels as chapter
from tests.variants import AnswerTest, variants


def accesses(statement: str, thread: int) -> tuple[set[tuple[str, int]], tuple[str, int]]:
    """The elements that a thread accesses, and the one that it writes."""
    found = re.findall(r"(\w)\[i(?: ([+-]) 1)?\]", statement)
    elements = [(array, thread + int(f"{sign}1" if sign else 0)) for array, sign in found]
    return set(elements), elements[0]


class KernelsTest(AnswerTest):
    def test_surplus_threads_are_those_of_the_blocks_at_the_edges(self) -> None:
        for question in variants(chapter.surplus_threads)[:50]:
            (across, down), (width, height) = question.given["block"], question.given["image"]
            surplus = sum(
                across * down - min(across, width - x) * min(down, height - y)
                for x in range(0, width, across)
                for y in range(0, height, down)
            )
            self.assert_value(question, surplus)

    def test_each_block_starts_its_own_warps(self) -> None:
        for question in variants(chapter.warps_in_grid):
            n, block = question.given["n"], question.given["block"]
            self.assert_value(question, sum(len(range(0, block, 32)) for _ in range(0, n, block)))

    def test_waves_by_scheduling_every_block(self) -> None:
        for question in variants(chapter.time_in_waves)[:50]:
            given = question.given
            blocks, threads = given["grid"]
            free = [0 for _ in range(threads, given["capacity"] + 1, threads)] * given["sms"]
            for _ in range(blocks):
                heapq.heapreplace(free, free[0] + given["duration"])
            self.assert_value(question, max(free))

    def test_only_the_right_thread_reaches_the_element(self) -> None:
        for question in variants(chapter.grid_stride_owner):
            (blocks, threads), n = question.given["grid"], question.given["n"]
            for choice in question.choices:
                thread, block = map(int, re.findall(r"\d+", choice.text))
                loop = range(block * threads + thread, n, blocks * threads)
                exists = thread < threads and block < blocks
                self.assertEqual(exists and question.given["element"] in loop, choice.right)

    def test_kernels_can_be_fused_if_no_two_threads_conflict(self) -> None:
        for question in variants(chapter.fusable_kernels):
            first = question.given["first"]
            for choice in question.choices:
                writes = {accesses(statement, 0)[1] for statement in (first, choice.text)}
                others = set().union(*(accesses(first + choice.text, t)[0] for t in (-2, -1, 1, 2)))
                self.assertEqual(not writes & others, choice.right, first + choice.text)

    def test_effective_bandwidth_from_the_arrays_in_the_statement(self) -> None:
        for question in variants(chapter.effective_bandwidth):
            given = question.given
            left, right = given["statement"].split("=")
            read = set(re.findall(r"(\w)\[", right if left.endswith(" ") else left + right))
            rate = (len(read) + 1) * given["array_bytes"] / (float(given["time"]) * 1e-3)
            self.assert_value(question, 100 * rate / (given["copy"] * 1e9))
            self.assertLess(question.value, 100)
