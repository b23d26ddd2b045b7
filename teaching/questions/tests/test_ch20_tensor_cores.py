"""Chapter 20's answers, by adding in 16 bits and by running the loads and the pipeline."""

import itertools
import math
import re

from bank.catalogue import lesson_folders
from templates import ch20_tensor_cores as chapter
from tests.simulations import evaluate, serve_banks
from tests.variants import AnswerTest, variants


def rounded_sum(term: float, additions: int, bits: int) -> float:
    """Python's `round` rounds ties to even, as the hardware does."""
    total = 0.0
    for _ in range(additions):
        fraction, exponent = math.frexp(total + term)
        before, total = total, math.ldexp(round(fraction * 2 ** (bits + 1)), exponent - bits - 1)
        if total == before:
            break
    return total


def waits(stages: int, compute: float, latency: float) -> bool:
    """Whether the lesson's main loop waits for a copy after its first iterations."""
    arrivals, now, waited = [latency] * (stages - 1), 0.0, []
    for tile in range(40):
        waited.append(arrivals[tile] > now)
        now = max(now, arrivals[tile])
        arrivals.append(now + latency)
        now += compute
    return any(waited[20:])


class TensorCoresTest(AnswerTest):
    def test_the_accumulator_by_rounding_every_addition(self) -> None:
        self.assertEqual([rounded_sum(0.1, 10_000, bits) for bits in (10, 7)], [256, 32])
        for question in variants(chapter.stalled_accumulator):
            given = question.given
            self.assert_value(
                question, rounded_sum(float(given["term"]), given["additions"], given["bits"])
            )

    def test_fragment_loads_from_the_operands_of_every_warp(self) -> None:
        for question in variants(chapter.fragment_loads):
            (height, width), (rows, columns) = question.given["block"], question.given["warp"]
            loads = {
                (row // rows, column // columns, operand)
                for row, column in itertools.product(range(0, height, 16), range(0, width, 16))
                for operand in (("a", row), ("b", column))
            }
            self.assert_value(question, len(loads) * question.given["k"] / 16)

    def test_the_layout_is_the_one_that_the_lesson_measured(self) -> None:
        figure = (lesson_folders()[20] / "figures/fragment-layout.txt").read_text("utf-8")
        places = re.findall(r"(\d+):(\d)", figure)
        for question in variants(chapter.accumulator_layout):
            lane, register = places[8 * question.given["row"] + question.given["column"]]
            self.assert_right(question, f"Lane {lane}, register `c{register}`")

    def test_ldmatrix_by_serving_the_banks(self) -> None:
        for question in variants(chapter.ldmatrix_conflicts):
            position, chunk = question.given["position"], question.given["chunk"]
            starts = [16 * evaluate(position, row=row, chunk=chunk) for row in range(8)]
            words = [byte // 4 for start in starts for byte in range(start, start + 16, 2)]
            self.assert_value(question, serve_banks(words))

    def test_the_pipeline_by_trying_every_number_of_stages(self) -> None:
        for question in variants(chapter.pipeline_shared_memory):
            given = question.given
            rows, columns, depth = given["tile"]
            compute = 2 * rows * columns * depth / given["rate"]
            stages = next(s for s in itertools.count(2) if not waits(s, compute, given["latency"]))
            self.assert_value(question, stages * 2 * (rows * depth + depth * columns) / 1024)

    def test_the_bandwidth_of_a_whole_multiplication(self) -> None:
        n = 7680
        for question in variants(chapter.operand_bandwidth):
            rows, columns = question.given["tile"]
            loaded = 2 * (n * n * (n // columns) + n * n * (n // rows))
            seconds = 2 * n**3 / (question.given["rate"] * 1e12)
            self.assert_value(question, loaded / seconds / 1e12)
