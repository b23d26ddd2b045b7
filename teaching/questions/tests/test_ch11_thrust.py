"""Chapter 11's answers, from serial versions of the algorithms and from the times of runs."""

import itertools
import re

from bank import Question
from templates import ch11_thrust as chapter
from tests.variants import AnswerTest, variants


def right_numbers(question: Question) -> list[int]:
    [right] = question.right_choices()
    return [int(one) for one in right.split(", ")]


class ThrustTest(AnswerTest):
    def test_compaction_and_scan_in_one_serial_loop(self) -> None:
        for question in variants(chapter.compaction_scan):
            values, limit, kind, index = question.given.values()
            total, output = 0, []
            for value in values:
                if value > limit:
                    output.append(total + value if kind == "inclusive" else total)
                    total += value
            self.assert_value(question, output[index])

    def test_the_permutation_reads_the_keys_in_a_stable_order(self) -> None:
        for question in variants(chapter.sorting_permutation):
            keys = question.given["keys"]
            by_counting = [i for key in range(20) for i, own in enumerate(keys) if own == key]
            self.assertEqual(right_numbers(question), by_counting)

    def test_a_new_sum_starts_when_the_key_changes(self) -> None:
        for question in variants(chapter.segmented_reduction):
            keys, sums = question.given["keys"], []
            for i, value in enumerate(question.given["values"]):
                if i == 0 or keys[i] != keys[i - 1]:
                    sums.append(0)
                sums[-1] += value
            self.assertEqual(right_numbers(question), sums)

    def test_the_gpu_overtakes_the_host_at_the_break_even_length(self) -> None:
        for question in variants(chapter.break_even_length):
            given = question.given
            for change in (-0.51, 0.51):
                size = (float(question.value) + change) * 1000 * given["size"]
                device = given["overhead"] * 1e-6 + size / (given["device"] * 1e9)
                self.assertEqual(device < size / (given["host"] * 1e9), change > 0)

    def test_the_steps_that_repay_the_transfers_by_trying_every_number(self) -> None:
        for question in variants(chapter.calls_to_repay_transfers):
            given = question.given
            copies = 1000 * (given["data"] + given["result"]) * 1e6 / (given["pcie"] * 1e9)
            faster = (
                k for k in itertools.count() if copies + k * given["device"] < k * given["host"]
            )
            self.assert_value(question, next(faster))

    def test_fusion_leaves_one_access_for_each_array_that_is_needed(self) -> None:
        for question in variants(chapter.fusion_speedup):
            code = "\n".join(question.given["lines"])
            accesses = re.findall(r"(\w)\.begin", code)
            needed = set(accesses) - ({"t"} if "reduce" in code else set())
            self.assert_value(question, len(accesses) / len(needed))

    def test_batching_from_the_time_of_one_call(self) -> None:
        for question in variants(chapter.batching_speedup):
            given = question.given
            column, matrix = (
                given["overhead"] * 1e-6 + 2 * 4 * elements / (given["bandwidth"] * 1e9)
                for elements in (given["rows"], given["rows"] * given["columns"])
            )
            self.assert_value(question, given["columns"] * column / matrix)
