"""Chapter 22's answers, by simulating the messages and by laying out the buffers."""

import math

from templates import ch22_scale as chapter
from tests.simulations import pipeline_end
from tests.variants import AnswerTest, variants


def microseconds(size: float, network: tuple[int, int]) -> float:
    latency, bandwidth = network
    return latency + 1e6 * size / (bandwidth * 1e9)


def doubling_rounds(p: int) -> int:
    """In each round, every rank that has the data passes them to another."""
    return 0 if p <= 1 else 1 + doubling_rounds(math.ceil(p / 2))


def summa_microseconds(n: int, root: int, rate: int, network: tuple[int, int]) -> float:
    broadcast = doubling_rounds(root) * microseconds(8 * n * n / root**2, network)
    return 2 * root * broadcast + 1e6 * 2 * n**3 / root**2 / (rate * 1e9)


def ring_steps(p: int) -> int:
    """Passes one chunk along the ring, until every GPU has all its contributions."""
    have, steps = [{gpu} for gpu in range(p)], 0
    while any(len(one) < p for one in have):
        have[(steps + 1) % p] |= have[steps % p]
        steps += 1
    return steps


class ScaleTest(AnswerTest):
    def test_the_displacement_by_filling_the_buffer(self) -> None:
        for question in variants(chapter.receive_displacement):
            given = question.given
            buffer = [
                rank
                for rank, row in enumerate(given["sent"])
                for _ in range(row[given["receiver"]])
            ]
            self.assert_value(question, buffer.index(given["sender"]))

    def test_all_to_all_message_by_message(self) -> None:
        for question in variants(chapter.all_to_all_time):
            p, own = question.given["p"], question.given["bytes"] / question.given["p"]
            messages = [microseconds(own / p, question.given["network"]) for _ in range(1, p)]
            self.assert_value(question, math.fsum(messages))

    def test_summa_as_the_lesson_estimates_it(self) -> None:
        self.assertEqual(round(summa_microseconds(512, 16, 8, (2, 1))), 1436)
        for question in variants(chapter.summa_time):
            self.assert_value(question, summa_microseconds(**question.given) / 1000)

    def test_the_offset_by_walking_through_the_file(self) -> None:
        for question in variants(chapter.file_offset)[:60]:
            given = question.given
            (down, across), (rows, columns) = given["grid"], given["block"]
            rank, element = given["wanted"]
            owners = []
            for row in range(down * rows):
                for part in range(across):
                    owners += [row // rows * across + part] * columns
            view = [index for index, owner in enumerate(owners) if owner == rank]
            self.assert_value(question, given["header"] + 8 * view[element])

    def test_the_chain_is_a_pipeline_of_links(self) -> None:
        self.assertEqual(pipeline_end([1 / 8] * 3, 8), 1.25)  # The lesson's chain in 8 pieces.
        for question in variants(chapter.chain_broadcast_time):
            given = question.given
            copy = microseconds(given["bytes"] / given["pieces"], given["link"])
            self.assert_value(question, pipeline_end([copy] * (given["p"] - 1), given["pieces"]))

    def test_the_ring_overtakes_the_butterfly_at_the_break_even_size(self) -> None:
        for question in variants(chapter.ring_break_even):
            p, link = question.given["p"], question.given["link"]
            for change in (-0.0051, 0.0051):
                size = (float(question.value) + change) * 1e6
                ring = ring_steps(p) * microseconds(size / p, link)
                self.assertEqual(ring < doubling_rounds(p) * microseconds(size, link), change > 0)
