"""Chapter 10's answers, from the lesson's recorded output and from simulating the messages."""

import itertools
import math

from bank.catalogue import lesson_folders
from templates import ch10_collectives as chapter
from tests.variants import AnswerTest, variants


def recorded(row: str) -> list[list[int]]:
    """Each rank's buffer in a row of the output of the example who-gets-what."""
    lines = (lesson_folders()[10] / "figures/who-gets-what.txt").read_text("utf-8").splitlines()
    [cells] = [line.split("|")[1:] for line in lines if line.startswith(f"{row} ")]
    return [list(map(int, cell.split())) for cell in cells]


def numbers_in(choices: list[str]) -> list[int]:
    [choice] = choices
    return list(map(int, choice.strip("`").split()))


def allreduce_rounds(name: str, p: int) -> list[list[tuple[int, int, list[int]]]]:
    """The messages of each round: the source, the destination, and which of the p pieces."""
    ranks, distances = range(p), [2**bit for bit in range(p.bit_length() - 1)]
    whole = list(ranks)
    if "ring" in name:
        return [[(r, (r + 1) % p, [(r - step) % p]) for r in ranks] for step in range(2 * p - 2)]
    if "butterfly" in name:
        return [[(r, r ^ d, whole) for r in ranks] for d in distances]
    up = [[(r + d, r, whole) for r in range(0, p, 2 * d)] for d in distances]
    return up + [[(b, a, pieces) for a, b, pieces in messages] for messages in reversed(up)]


class CollectivesTest(AnswerTest):
    def test_the_collectives_agree_with_the_recorded_run(self) -> None:
        for name, rank in itertools.product(["Scatter", "Alltoall"], range(4)):
            self.assertEqual(
                chapter.received(recorded("list"), rank, 0)[name], recorded(name)[rank]
            )
        mine = [[one] * 4 for [one] in recorded("mine")]
        for name, rank in itertools.product(["Allgather", "Allreduce", "Scan"], range(4)):
            expected = recorded(name)[rank]
            self.assertEqual(chapter.received(mine, rank, 0)[name][: len(expected)], expected)

    def test_collective_result_from_the_transposed_lists(self) -> None:
        for question in variants(chapter.collective_result):
            lists, rank, root, name = question.given.values()
            columns = [list(column) for column in zip(*lists, strict=True)]
            totals = [list(itertools.accumulate(column)) for column in columns[:2]]
            expected = {
                "Scatter": [columns[rank][root]],
                "Allgather": columns[0],
                "Alltoall": columns[rank],
                "Allreduce": [total[-1] for total in totals],
                "Scan": [total[rank] for total in totals],
            }
            self.assertEqual(numbers_in(question.right_choices()), expected[name])

    def test_butterfly_rounds_by_exchanging_sums(self) -> None:
        for question in variants(chapter.butterfly_rounds):
            sums, rank, rounds = question.given.values()
            for bit in range(rounds):
                sums = [sums[one] + sums[one ^ 2**bit] for one in range(16)]
            self.assert_value(question, sums[rank])

    def test_allreduce_time_of_messages_that_really_reduce(self) -> None:
        for question in variants(chapter.allreduce_time)[:30]:
            p, (latency, bandwidth), size, name = question.given.values()
            # One bit for each rank whose values a piece contains.
            contains, seconds = [[1 << rank] * p for rank in range(p)], 0.0
            for messages in allreduce_rounds(name, p):
                sent = [(b, at, contains[a][at]) for a, b, pieces in messages for at in pieces]
                for destination, at, bits in sent:
                    contains[destination][at] |= bits
                seconds += latency * 1e-6 + len(messages[0][2]) * size / p / (bandwidth * 1e9)
            self.assertEqual(contains, [[2**p - 1] * p] * p)
            self.assert_value(question, seconds * 1e6)

    def test_vector_datatype_is_a_part_of_a_matrix(self) -> None:
        for question in variants(chapter.vector_datatype):
            (rows, columns, width), start = question.given.values()
            inside = [
                i for i in range(start, start + rows * width) if (i - start) % width < columns
            ]
            self.assertEqual(numbers_in(question.right_choices()), inside)

    def test_halo_time_from_the_lessons_table(self) -> None:
        for question in variants(chapter.halo_time):
            p, n, (latency, bandwidth), tiles = question.given.values()
            neighbours, cells = (4, 4 * n / math.sqrt(p)) if tiles else (2, 2 * n)
            self.assert_value(question, neighbours * latency + 1e6 * cells * 8 / (bandwidth * 1e9))

    def test_odd_even_sort_as_in_the_lesson(self) -> None:
        states = chapter.odd_even_phases([[8, 6], [3, 7], [5, 4], [1, 2]], 4)
        self.assertEqual(states[2], [[3, 6], [1, 2], [7, 8], [4, 5]])
        self.assertEqual(states[4], [[1, 2], [3, 4], [5, 6], [7, 8]])
        for question in variants(chapter.odd_even_sort):
            blocks, rank, last = question.given.values()
            keys = [key for block in blocks for key in block]
            for phase in range(last + 1):
                for start in [3] if phase % 2 else [0, 6]:
                    keys[start : start + 6] = sorted(keys[start : start + 6])
            self.assertEqual(numbers_in(question.right_choices()), keys[3 * rank : 3 * rank + 3])
