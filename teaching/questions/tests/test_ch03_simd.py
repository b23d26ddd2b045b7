"""Chapter 3's answers, from executing the loops lane by lane."""

import re

from templates import ch03_simd as chapter
from tests.variants import AnswerTest, variants


def run_loop(body: str, lanes: int) -> list[int]:
    offsets = re.findall(r"a\[i([^]]*)\]", body)
    written, read = (int(one.replace(" ", "") or 0) for one in offsets)
    a = [index * index for index in range(150)]
    for start in range(40, 104, lanes):
        loaded = [a[i + read] + 1000 * i for i in range(start, start + lanes)]
        a[start + written : start + written + lanes] = loaded
    return a


class SimdTest(AnswerTest):
    def test_iterations_with_tail(self) -> None:
        for question in variants(chapter.iterations_with_tail):
            bits, size, left = question.given.values()
            iterations = 0
            while left:
                left -= bits // 8 // size if left * size * 8 >= bits else 1
                iterations += 1
            self.assert_value(question, iterations)

    def test_safe_to_vectorise(self) -> None:
        for question in variants(chapter.safe_to_vectorise):
            for choice in question.choices:
                same = run_loop(choice.text, question.given["lanes"]) == run_loop(choice.text, 1)
                self.assertEqual(choice.right, same, choice.text)

    def test_layout_traffic_by_counting_lines(self) -> None:
        for question in variants(chapter.layout_traffic):
            fields, used, millions, bandwidth = question.given.values()
            reads = [(particle, field) for particle in range(64) for field in range(used)]
            structs = {(particle * fields + field) // 16 for particle, field in reads}
            arrays = {(field, particle // 16) for particle, field in reads}
            # 64 particles, and lines of 64 bytes.
            self.assert_value(question, (len(structs) - len(arrays)) * millions / bandwidth)

    def test_mask_or_branch_by_adding_cycles(self) -> None:
        for question in variants(chapter.mask_or_branch):
            lanes, percent, (slow, fast, penalty) = question.given.values()
            conditions = [index % 100 < percent for index in range(400)]
            scalar = sum(slow + penalty if true else fast for true in conditions)
            self.assert_value(question, scalar / sum(slow + fast for _ in conditions[::lanes]))

    def test_argmax_of_lanes(self) -> None:
        for question in variants(chapter.argmax_of_lanes):
            values, from_left, strict = question.given.values()
            lanes = [(-1, -1)] * 4
            for index, value in enumerate(values):
                if value > lanes[index % 4][0] or (value == lanes[index % 4][0] and not strict):
                    lanes[index % 4] = (value, index)
            best = (-1, -1)
            for lane in lanes if from_left else reversed(lanes):
                best = lane if lane[0] > best[0] else best
            self.assert_value(question, best[1])

    def test_divergence_speedup_with_a_mask_of_active_lanes(self) -> None:
        for question in variants(chapter.divergence_speedup):
            lanes, needs, is_sorted = question.given.values()
            waiting = sorted(needs, reverse=True) if is_sorted else needs
            iterations = 0
            while waiting:
                active, waiting = waiting[:lanes], waiting[lanes:]
                while active:
                    active = [left - 1 for left in active if left > 1]
                    iterations += 1
            self.assert_value(question, sum(needs) / iterations)
