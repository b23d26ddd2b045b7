"""Chapter 1's answers, from the times of runs instead of from the laws."""

import itertools
import math
from fractions import Fraction

from templates import ch01_speedup as chapter
from tests.variants import AnswerTest, variants


class SpeedupTest(AnswerTest):
    def test_the_laws_give_the_values_of_the_lesson(self) -> None:
        self.assertEqual(chapter.amdahl(Fraction(1, 10), 16), Fraction("6.4"))
        self.assertEqual(chapter.gustafson(Fraction(1, 10), 16), Fraction("14.5"))
        self.assertAlmostEqual(float(chapter.karp_flatt(Fraction("6.31"), 16)), 0.102, places=3)

    def test_efficiency_is_the_useful_share_of_the_core_seconds(self) -> None:
        for question in variants(chapter.efficiency):
            given = question.given
            self.assert_value(question, given["best"] / (given["p"] * given["parallel"]))
            self.assertLess(question.value, 1)

    def test_amdahl_speedup_is_the_ratio_of_the_times(self) -> None:
        for question in variants(chapter.amdahl_speedup):
            total, serial, p = (question.given[name] for name in ("total", "serial", "p"))
            self.assert_value(question, total / (serial + (total - serial) / p))

    def test_cores_for_speedup_by_trying_every_number(self) -> None:
        for question in variants(chapter.cores_for_speedup):
            serial, target = question.given["percent"], question.given["target"]
            enough = (p for p in itertools.count(1) if serial + (100 - serial) / p <= 100 / target)
            self.assert_value(question, next(enough))

    def test_karp_flatt_by_fitting_a_serial_fraction(self) -> None:
        for question in variants(chapter.karp_flatt_diagnosis):
            fits = [
                min(range(100), key=lambda serial: abs(serial + (100 - serial) / p - 100 / s))
                for p, s in zip(question.given["cores"], question.given["speedups"], strict=True)
            ]
            [right] = question.right_choices()
            self.assertIn(f"= {fits[-1] / 100}$", right)
            self.assertEqual("serial code alone" in right, len(set(fits)) == 1)

    def test_scaled_speedup_counts_the_work_of_every_core(self) -> None:
        for question in variants(chapter.scaled_speedup):
            total, serial, p = (question.given[name] for name in ("total", "serial", "p"))
            self.assert_value(question, (total + (p - 1) * (total - serial)) / total)

    def test_isoefficiency_is_the_first_size_that_is_efficient_enough(self) -> None:
        for question in variants(chapter.isoefficiency):
            p, cost, percent = (question.given[name] for name in ("p", "cost", "percent"))
            for n, enough in [(question.value, True), (question.value - 1, False)]:
                speedup = n / (n / p + cost * int(math.log2(p)))
                self.assertEqual(100 * speedup / p >= percent, enough)
