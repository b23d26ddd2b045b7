"""Chapter 13's answers, by executing the printed expressions in every lane."""

from templates import ch13_1_accesses as accesses
from templates import ch13_2_cooperation as cooperation
from templates import gpu_model
from tests.simulations import evaluate, lane_values, serve_banks
from tests.variants import AnswerTest, variants


class AccessesTest(AnswerTest):
    def test_the_model_gives_the_values_of_the_lesson(self) -> None:
        for stride, start, sectors in [(4, 0, 4), (4, 4, 5), (0, 0, 1), (12, 0, 12), (400, 0, 32)]:
            self.assertEqual(gpu_model.sectors(start + k * stride for k in range(32)), sectors)
        for stride, wavefronts in [(0, 1), (2, 2), (32, 32), (33, 1), (48, 16)]:
            self.assertEqual(gpu_model.wavefronts(k * stride for k in range(32)), wavefronts)

    def test_a_warp_issues_each_path_of_its_lanes(self) -> None:
        for question in variants(accesses.divergent_instructions):
            given = question.given
            taken = lane_values(given["condition"], (given["threads"], 1))
            paths = {(thread // 32, "f" if one else "g") for thread, one in enumerate(taken)}
            self.assert_value(question, sum(given[path] for _, path in paths))

    def test_sectors_from_every_byte_that_is_read(self) -> None:
        for question in variants(accesses.strided_sectors) + variants(accesses.matrix_sectors):
            given = question.given
            size = {"float": 4, "double": 8}[given["element"]]
            indices = lane_values(given["index"], given.get("block", (32, 1)))[:32]
            touched = {byte >> 5 for i in indices for byte in range(i * size, (i + 1) * size)}
            self.assert_value(question, len(touched))

    def test_each_element_is_loaded_once_by_each_block_that_needs_it(self) -> None:
        for question in variants(accesses.tiled_loads):
            (m, n, k), side = question.given["shape"], question.given["side"]
            self.assert_value(question, m * k * n / side + k * n * m / side)

    def test_bank_conflicts_by_serving_the_lanes(self) -> None:
        for question in variants(accesses.bank_conflict):
            words = lane_values(question.given["index"])
            self.assertLess(max(words), 2048)
            self.assert_value(question, serve_banks(words))

    def test_padding_by_serving_every_warp(self) -> None:
        for question in variants(accesses.padding_without_conflicts)[:60]:
            for choice in question.choices:
                width = choice.text.split()[-1]
                words = lane_values(f"threadIdx.x * {width} + threadIdx.y", question.given["block"])
                most = max(serve_banks(words[at : at + 32]) for at in range(0, len(words), 32))
                self.assertEqual(most == 1, choice.right)


def run_tree(tree: tuple[str, str, str], n: int) -> tuple[int, dict[str, int]]:
    """The sum of 0 to n - 1 that the printed loop computes, and the cost of its stores."""
    loop, index, condition = tree
    start, test, step = loop.removeprefix("int d = ").split("; ")
    sums, costs = list(range(n)), {"requests": 0, "wavefronts": 0}
    d = evaluate(start, n=n)
    while evaluate(test, d=d, n=n):
        for first in range(0, n, 32):
            lanes = [(t, evaluate(index, t=t, d=d)) for t in range(first, first + 32)]
            stored = [i for t, i in lanes if evaluate(condition, t=t, i=i, d=d, n=n)]
            for i in stored:
                sums[i] += sums[i + d]
            costs["requests"] += bool(stored)
            costs["wavefronts"] += serve_banks(stored)
        d = evaluate(step.replace("=", ""), d=d)
    return sums[0], costs


class CooperationTest(AnswerTest):
    def test_tree_reductions_by_running_them(self) -> None:
        questions = variants(cooperation.tree_reduction_cost)
        runs = {key: run_tree(*key) for key in {(q.given["tree"], q.given["n"]) for q in questions}}
        for question in questions:
            given = question.given
            total, costs = runs[given["tree"], given["n"]]
            self.assertEqual(total, sum(range(given["n"])))
            self.assert_value(question, given["blocks"] * costs[given["unit"]])

    def test_tree_reductions_have_the_costs_of_the_lesson(self) -> None:
        costs = [tuple(run_tree(tree, 256)[1].values()) for tree in cooperation.TREES.values()]
        self.assertEqual(costs, [(47, 47), (12, 47), (12, 12)])

    def test_shuffles_on_a_whole_warp(self) -> None:
        for question in variants(cooperation.shuffle_result):
            given = question.given
            values = list(range(given["start"], given["start"] + 32))
            for d in given["distances"]:
                received = {
                    "up": values[:d] + values[:-d],
                    "down": values[d:] + values[-d:],
                    "xor": [values[k - d if k & d else k + d] for k in range(32)],
                }[given["kind"]]
                values = [own + other for own, other in zip(values, received, strict=True)]
            self.assert_value(question, values[given["lane"]])

    def test_atomics_from_the_grid(self) -> None:
        for question in variants(cooperation.contended_atomics):
            given = question.given
            blocks = given["n"] / given["each"] / given["block"]
            in_block = len(range(0, given["block"], 32)) if given["level"] == "warp" else 1
            self.assert_value(question, blocks * in_block * float(given["cost"]) * 1e-3)

    def test_a_published_prefix_is_the_sum_of_all_tiles_so_far(self) -> None:
        for question in variants(cooperation.look_back_offset):
            self.assert_value(question, sum(question.given["sums"]))

    def test_bandwidth_from_the_loads_that_complete_in_a_second(self) -> None:
        for question in variants(cooperation.bandwidth_in_flight):
            given = question.given
            in_thread = given["loads"] / (given["latency"] * 1e-9)
            self.assert_value(question, given["threads"] * in_thread * given["size"] / 1e9)

    def test_occupancy_by_placing_warps_in_the_partitions_of_an_sm(self) -> None:
        for question in variants(cooperation.occupancy):
            warp_slots, block_slots, capacity = cooperation.SMS[question.given["capability"]]
            threads, registers, shared = question.given["block"]
            partitions, warps = [16_384] * 4, 0
            for _ in range(block_slots):
                capacity -= shared + 1
                for _ in range(0, threads, 32):
                    partitions[partitions.index(max(partitions))] -= 32 * registers
                if min(*partitions, capacity) < 0 or warps + threads // 32 > warp_slots:
                    break
                warps += threads // 32
            self.assert_value(question, 100 * warps / warp_slots)
