"""Chapter 19's answers, from the definitions of the operations."""

import math
import re
from itertools import product

from templates import ch19_ml_kernels as chapter
from tests.variants import AnswerTest, variants


def serial_height(heights: list[int]) -> int:
    """The height of the tree of additions that adds these partial sums one after another."""
    total = heights[0]
    for height in heights[1:]:
        total = max(total, height) + 1
    return total


class MlKernelsTest(AnswerTest):
    def test_the_linear_layer_on_the_roofline(self) -> None:
        for question in variants(chapter.linear_layer_time):
            given = question.given
            peak, bandwidth = given["gpu"]
            flops = 2 * given["weights"] * given["tokens"]
            intensity = flops / (given["weights"] * given["size"])
            self.assert_value(question, 1e6 * flops / min(peak * 1e12, intensity * bandwidth * 1e9))

    def test_the_halo_is_the_union_of_the_filter_windows(self) -> None:
        for question in variants(chapter.halo_loads):
            tile, size = question.given["tile"], question.given["size"]
            spans = [
                {at + i - size // 2 for at in range(side) for i in range(size)} for side in tile
            ]
            self.assert_value(question, len(list(product(*spans))) / math.prod(tile))

    def test_merged_summaries_give_the_sum_over_the_whole_row(self) -> None:
        for question in variants(chapter.online_softmax):
            row = [score for part in question.given["parts"] for score in part]
            exact = sum(math.exp(score - max(row)) for score in row)
            # The question rounds three sums, and the key rounds their merged value.
            self.assertAlmostEqual(float(question.value), exact, delta=4 * 0.005)

    def test_h_is_the_height_of_the_tree_of_additions(self) -> None:
        for question in variants(chapter.additions_in_error_bound):
            given = question.given
            level = [serial_height([0] * given["each"])] * given["threads"]
            while len(level) > 1:
                level = [max(pair) + 1 for pair in zip(level[::2], level[1::2], strict=True)]
            self.assert_value(question, serial_height(level * given["blocks"]))

    def test_the_shape_from_the_tensors_in_which_each_index_appears(self) -> None:
        for question in variants(chapter.contraction_shape):
            a, b, result = map(set, re.findall(r"\w+", question.given["einsum"]))
            kinds = [a & b & result, (a & result) - b, (b & result) - a, (a & b) - result]
            shape = [math.prod(question.given["sizes"][one] for one in kind) for kind in kinds]
            [right] = question.right_choices()
            self.assertEqual([int(one) for one in re.findall(r"\d+", right)], shape)

    def test_the_token_rate_from_the_two_arrays(self) -> None:
        for question in variants(chapter.quantised_token_rate):
            given = question.given
            codes, scales = (
                given["weights"] * given["bits"] / 8,
                given["weights"] / given["group"] * 2,
            )
            self.assert_value(question, given["bandwidth"] * 1e9 / (codes + scales))

    def test_attention_kernel_by_kernel_and_block_by_block(self) -> None:
        for question in variants(chapter.attention_traffic):
            n, d, tile = (question.given[name] for name in ("n", "d", "tile"))
            sizes = dict.fromkeys("QKVO", n * d) | dict.fromkeys("SP", n * n)
            separate = sum(sizes[matrix] for kernel in ("QKS", "SP", "PVO") for matrix in kernel)
            fused = sum(tile * d + sizes["K"] + sizes["V"] + tile * d for _ in range(0, n, tile))
            self.assert_value(question, separate / fused)
