"""Chapter 15's answers, from times in seconds and from graphs of tiles."""

import math
from functools import cache

from templates import ch15_capstones as chapter
from tests.variants import AnswerTest, variants


@cache
def parallelism(down: int, across: int) -> float:
    """Runs every tile as early as possible."""
    finished = [0] * (across + 1)
    for _ in range(down):
        for column in range(1, across + 1):
            finished[column] = max(finished[column], finished[column - 1]) + 1
    return down * across / finished[-1]


class CapstonesTest(AnswerTest):
    def test_the_baseline_is_the_faster_serial_program(self) -> None:
        for question in variants(chapter.speedup_against_best_serial):
            setup, loop, factor, p = (
                question.given[key] for key in ("setup", "loop", "factor", "p")
            )
            self.assert_value(
                question, min(setup + loop, setup + loop / factor) / (setup + loop / p)
            )

    def test_the_lower_bound_from_the_slowest_part_of_one_step(self) -> None:
        for question in variants(chapter.lower_bound):
            side, steps, operations = question.given["stencil"]
            peak, bandwidth, launch = question.given["gpu"]
            cell = max(operations / (peak * 1e12), 8 / (bandwidth * 1e9))
            self.assert_value(question, 1e3 * steps * max(side * side * cell, launch * 1e-6))

    def test_the_wavefront_by_scheduling_its_tiles(self) -> None:
        self.assertAlmostEqual(parallelism(64, 64), 32.3, places=1)  # The lesson's side of 128.
        for question in variants(chapter.wavefront_parallelism):
            down, across = (cells // question.given["side"] for cells in question.given["cells"])
            self.assert_value(question, parallelism(down, across))

    def test_suitable_sides_lie_between_two_limits(self) -> None:
        for question in variants(chapter.suitable_tile_sizes):
            given = question.given
            least = math.sqrt(given["least_ns"] / given["cell"])
            # The larger root of t^2 = P (2t - 1).
            tiles = given["parallelism"] + math.sqrt(
                given["parallelism"] ** 2 - given["parallelism"]
            )
            for choice in question.choices:
                side = int(choice.text.replace(",", ""))
                self.assertEqual(least <= side <= given["n"] / tiles, choice.right)

    def test_halos_from_the_edges_of_a_part(self) -> None:
        for question in variants(chapter.strips_or_squares):
            given = question.given
            side = math.sqrt(given["n"] ** 2 / given["p"])
            strips, squares = (
                sum(
                    given["latency"] * 1e-6 + 8 * edge / (given["bandwidth"] * 1e9)
                    for edge in edges
                )
                for edges in ([given["n"]] * 2, [side] * 4)
            )
            self.assert_value(question, strips / squares)

    def test_the_register_tile_from_the_cycles_of_its_loads_and_its_fmas(self) -> None:
        for question in variants(chapter.register_tile_rate):
            given = question.given
            products = [
                (("a", i), ("b", j))
                for i in range(given["tile"][0])
                for j in range(given["tile"][1])
            ]
            computing = len(products) / given["fmas"]
            loading = len({operand for pair in products for operand in pair}) / given["loads"]
            self.assert_value(question, 100 * computing / max(computing, loading))
