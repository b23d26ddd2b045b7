"""Chapter 18's answers, from serial versions of the algorithms."""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from templates import ch18_irregular as chapter
from tests.variants import AnswerTest, variants


def sources(offsets: Sequence[int]) -> list[int]:
    """The vertex of each edge."""
    return [v for v, (first, end) in enumerate(pairwise(offsets)) for _ in range(first, end)]


class IrregularTest(AnswerTest):
    def test_imbalance_by_giving_each_edge_to_its_thread(self) -> None:
        for question in variants(chapter.imbalance_bound):
            edges = sources(question.given["offsets"])
            work = Counter(v * question.given["p"] // 12 for v in edges)
            self.assert_value(question, len(edges) / max(work.values()))

    def test_a_vertex_belongs_to_the_thread_of_its_first_edge(self) -> None:
        for question in variants(chapter.partition_by_work):
            offsets = question.given["offsets"]
            work = Counter(
                offsets[v] * question.given["p"] // offsets[-1] for v in sources(offsets)
            )
            self.assert_value(question, max(work.values()))

    def test_merge_path_by_merging(self) -> None:
        for question in variants(chapter.merge_path_crossing):
            tagged = ([(key, name) for key in question.given[name]] for name in "ab")
            names = [name for _, name in heapq.merge(*tagged)]
            self.assert_value(question, names[: question.given["k"]].count("a"))

    def test_the_scatter_is_a_stable_sort_by_one_digit(self) -> None:
        for question in variants(chapter.radix_scatter_position):
            output = sorted(question.given["keys"], key=lambda key: str(key)[-1])
            self.assert_value(question, output.index(question.given["key"]))

    def test_bottom_up_with_the_loop_of_the_lesson(self) -> None:
        for question in variants(chapter.bottom_up_edges):
            lists, source = question.given["lists"], question.given["source"]
            distances = {source: 0} | dict.fromkeys(lists[source], 1)
            examined = 0
            for v, neighbours in enumerate(lists):
                for w in [] if v in distances else neighbours:
                    examined += 1
                    if distances.get(w) == 1:
                        distances[v] = 2
                        break
            self.assert_value(question, examined)

    def test_radix_traffic_kernel_by_kernel(self) -> None:
        for question in variants(chapter.radix_sort_traffic):
            given = question.given
            key_bits, digit_bits = given["bits"]
            moved = []
            for shift in range(0, key_bits, digit_bits):
                if shift == 0 or not given["onesweep"]:
                    moved.append(key_bits)
                moved += [key_bits, key_bits]
            seconds = given["keys"] * sum(moved) / 8 / (given["bandwidth"] * 1e9)
            self.assert_value(question, 1e3 * seconds)
