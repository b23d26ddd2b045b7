"""Chapter 2's answers, from simulations of caches and pipelines, and from times."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

from templates import ch02_memory as chapter
from tests.variants import AnswerTest, variants


def misses_of(addresses: Iterable[int], sets: int, ways: int, line_bytes: int) -> int:
    """Keeps the time of each line's last use."""
    last_use: dict[int, dict[int, int]] = defaultdict(dict)
    misses = 0
    for time, address in enumerate(addresses):
        tag, index = divmod(address // line_bytes, sets)
        held = last_use[index]
        misses += tag not in held
        held[tag] = time
        if len(held) > ways:
            del held[min(held, key=held.__getitem__)]
    return misses


def cycles_of(operations: int, chains: int, latency: int, units: int) -> int:
    """In each cycle, starts the operations that have been ready for the longest time."""
    ready, cycle = [0] * chains, 0
    while operations > 0:
        for _ in range(units):
            if ready[0] <= cycle:
                heapq.heapreplace(ready, cycle + latency)
                operations -= 1
        cycle += 1
    return cycle


class MemoryTest(AnswerTest):
    def test_the_lessons_example_of_lru(self) -> None:
        hits = chapter.hits_of([0, 1, 0, 2, 0, 1], sets=1, ways=2)
        self.assertEqual(hits, [False, False, True, False, True, False])

    def test_cache_misses(self) -> None:
        for question in variants(chapter.cache_misses):
            self.assert_value(question, misses_of(**question.given))

    def test_misses_by_columns(self) -> None:
        for question in variants(chapter.misses_by_columns)[:60]:
            ways, stride, rows, columns = question.given.values()
            indices = (row * stride + column for column in range(columns) for row in range(rows))
            self.assert_value(question, misses_of((4 * at for at in indices), 64, ways, 64))

    def test_accumulator_cycles(self) -> None:
        self.assertAlmostEqual(cycles_of(2000, chains=4, latency=4, units=2), 2000, delta=4)
        for question in variants(chapter.accumulator_cycles)[:40]:
            latency, units, chains, n = question.given.values()
            self.assertAlmostEqual(question.value, cycles_of(n, chains, latency, units), delta=8)

    def test_lines_in_flight(self) -> None:
        for question in variants(chapter.lines_in_flight)[:40]:
            latency, lists, most = question.given.values()
            # A load starts when its list's previous node has arrived and a slot is free.
            arrivals, slots = [0] * lists, [0] * most
            for load in range(240 * lists):
                arrivals[load % lists] = max(arrivals[load % lists], slots[0]) + latency
                heapq.heapreplace(slots, arrivals[load % lists])
            self.assert_value(question, 64 * 240 * lists / max(arrivals))

    def test_roofline_bound_from_the_longer_time(self) -> None:
        for question in variants(chapter.roofline_bound):
            size, fmas, inputs, peak, bandwidth = question.given.values()
            loaded, written_back = size * (inputs + 1), size
            time = max(2 * fmas / peak, (loaded + written_back) / bandwidth)
            self.assert_value(question, 2 * fmas / time)

    def test_roofline_changes_from_the_arithmetic_intensity(self) -> None:
        for question in variants(chapter.roofline_changes):
            for choice in question.choices:
                (peak, bandwidth, cores), (flops, traffic), target = question.given.values()
                peak *= cores if "cores" in choice.text else 2 if "both" in choice.text else 1
                bandwidth *= 2 if "Doubling" in choice.text else 1
                flops /= 3 if "a third" in choice.text else 1
                traffic /= 4 if "a quarter" in choice.text else 1
                rate = min(peak, flops / traffic * bandwidth)
                self.assertEqual(choice.right, flops / rate < target, choice.text)
