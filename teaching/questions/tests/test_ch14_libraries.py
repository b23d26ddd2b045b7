"""Chapter 14's answers, by simulating the streams and by numerical linear algebra."""

import re
from collections.abc import Sequence

from templates import ch14_libraries as chapter
from tests.simulations import eliminate, pipeline_end
from tests.variants import AnswerTest, variants


def start_times(lines: Sequence[str], slow: str) -> dict[str, int]:
    """When each kernel starts, if one takes 100 units of time and the others take 1."""
    clocks, starts, event = {"s1": 0, "s2": 0, "s3": 0}, {}, 0
    for line in lines:
        [stream] = re.findall(r"\bs\d", line)
        if "Record" in line:
            event = clocks[stream]
        elif "Wait" in line:
            clocks[stream] = max(clocks[stream], event)
        else:
            starts[line[:2]] = clocks[stream]
            clocks[stream] += 100 if line[:2] == slow else 1
    return starts


def is_product(arguments: str, m: int, n: int, k: int) -> bool:
    """Whether a column-major GEMM makes one element of a row-major C from the right terms."""
    rows, columns, depth, _, first, lda, second, ldb, _, _, ldc = arguments.strip("`").split(", ")
    i, j = m - 2, n - 3
    wanted = [{("a", i * k + p), ("b", p * n + j)} for p in range(k)]
    column, row = divmod(i * n + j, int(ldc))
    terms = [
        {(first, row + p * int(lda)), (second, p + column * int(ldb))} for p in range(int(depth))
    ]
    return row < int(rows) and column < int(columns) and terms == wanted


class LibrariesTest(AnswerTest):
    def test_kernels_may_overlap_if_one_can_start_while_the_other_is_slow(self) -> None:
        for question in variants(chapter.concurrent_kernels):
            for choice in question.choices:
                first, second = re.findall(r"k\d", choice.text)
                starts = start_times(question.given["lines"], slow=first)
                self.assertEqual(starts[second] < starts[first] + 100, choice.right)

    def test_the_pipeline_by_scheduling_every_chunk(self) -> None:
        self.assertEqual(pipeline_end([4, 1, 4], 10), 45)  # A question of the lesson.
        for question in variants(chapter.pipeline_time):
            given = question.given
            totals = [
                given["data"] / given["pcie"],
                given["kernel"],
                given["result"] / given["pcie"],
            ]
            stages = [total / given["chunks"] for total in totals]
            self.assert_value(question, pipeline_end(stages, given["chunks"]))

    def test_only_the_right_arguments_compute_the_product(self) -> None:
        for question in variants(chapter.row_major_gemm):
            for choice in question.choices:
                self.assertEqual(is_product(choice.text, *question.given["shape"]), choice.right)

    def test_the_starts_divide_the_values_into_the_rows(self) -> None:
        for question in variants(chapter.csr_starts):
            rows = [[value for value in row if value] for row in question.given["matrix"]]
            values = [value for row in rows for value in row]
            for choice in question.choices:
                starts = [int(one) for one in choice.text.split(", ")]
                read = [values[starts[r] : starts[r + 1]] for r in range(len(starts) - 1)]
                self.assertEqual(read == rows, choice.right)

    def test_spmv_from_the_sizes_of_the_five_arrays(self) -> None:
        for question in variants(chapter.spmv_time):
            rows, size = question.given["rows"], question.given["size"]
            entries = rows * question.given["entries"]
            total = entries * size + entries * 4 + rows * 4 + 2 * rows * size
            self.assert_value(question, 1e6 * total / (question.given["bandwidth"] * 1e9))

    def test_fill_in_by_factorising_a_matrix(self) -> None:
        for question in variants(chapter.fill_in):
            neighbours = question.given["neighbours"]
            original = sum(map(len, neighbours.values())) // 2
            self.assert_value(question, len(eliminate(neighbours, range(1, 8))) - original)
