"""Chapter 9's answers, from brute force and from simulations."""

import graphlib
import itertools
import statistics

from templates import ch09_messages as chapter
from tests.search import ticks_to_finish
from tests.variants import AnswerTest, variants


def links_of(network: str) -> list[tuple[int, int]]:
    """Of 16 nodes."""

    def linked(a: int, b: int) -> bool:
        rows, columns = abs(a // 4 - b // 4), abs(a % 4 - b % 4)
        return {
            "ring": b - a in (1, 15),
            "square mesh": rows + columns == 1,
            "square torus": min(rows, 4 - rows) + min(columns, 4 - columns) == 1,
            "hypercube": (a ^ b).bit_count() == 1,
        }[network]

    return [pair for pair in itertools.combinations(range(16), 2) if linked(*pair)]


def completes(ranks: list[list[tuple[bool, int]]], *, buffered: bool) -> bool:
    """Without buffering, a send and its receive are one event. A deadlock is a cycle of events."""
    events: graphlib.TopologicalSorter[tuple[bool, int]] = graphlib.TopologicalSorter()
    for calls in ranks:
        for before, after in itertools.pairwise((sends and buffered, tag) for sends, tag in calls):
            events.add(after, before)
    for tag in range(4 if buffered else 0):
        events.add((False, tag), (True, tag))
    try:
        events.prepare()
    except graphlib.CycleError:
        return False
    return True


class MessagesTest(AnswerTest):
    def test_aggregation_speedup_in_seconds(self) -> None:
        for question in variants(chapter.aggregation_speedup):
            (latency, bandwidth), doubles, batch, n = question.given.values()
            transfer = n * doubles * 8 / (bandwidth * 1e9)
            before, after = (one * latency * 1e-6 + transfer for one in (n, n // batch))
            self.assert_value(question, before / after)

    def test_ping_pong_fit_by_regression(self) -> None:
        for question in variants(chapter.ping_pong_fit):
            sizes, trips, wanted = question.given.values()
            slope, intercept = statistics.linear_regression(sizes, list(map(float, trips)))
            self.assert_value(question, (intercept + slope * wanted) / 2)

    def test_bisection_widths_by_trying_every_cut(self) -> None:
        halves = [{0, *others} for others in itertools.combinations(range(1, 16), 7)]
        in_the_lesson = {"ring": 2, "square mesh": 32, "square torus": 64, "hypercube": 512}
        for network, width in in_the_lesson.items():
            links = links_of(network)
            least = min(sum((a in half) != (b in half) for a, b in links) for half in halves)
            self.assertEqual(chapter.bisection_width(network, 16), least)
            self.assertEqual(chapter.bisection_width(network, 1024), width)

    def test_bisection_time_from_the_load_of_one_link(self) -> None:
        for question in variants(chapter.bisection_time):
            network, p, link, megabytes = question.given.values()
            messages = p / 2 / chapter.bisection_width(network, p)
            self.assert_value(question, 1000 * messages * megabytes * 1e6 / (link * 1e9))

    def test_possible_receives_by_the_rule_against_overtaking(self) -> None:
        for question in variants(chapter.possible_receives):
            for choice in question.choices:
                queues = [list(one) for one in question.given["sends"]]
                for at, value in enumerate(map(int, choice.text.split(", "))):
                    tags = [0, 1] if at else [question.given["wanted"]]
                    for queue in queues:
                        matching = [message for message in queue if message[1] in tags]
                        if matching and matching[0][0] == value:
                            queue.remove(matching[0])
                self.assertEqual(choice.right, not any(queues), choice.text)

    def test_safe_program_by_finding_cycles(self) -> None:
        for question in variants(chapter.safe_program):
            ranks, [right] = question.given["ranks"], question.right_choices()
            self.assertEqual("is safe" in right, completes(ranks, buffered=False))
            self.assertEqual("even if" in right, not completes(ranks, buffered=True))

    def test_manager_worker_time(self) -> None:
        for question in variants(chapter.manager_worker_time):
            ranks, trip, times, longest_first = question.given.values()
            costs = [time + trip for time in (sorted(times)[::-1] if longest_first else times)]
            self.assert_value(question, ticks_to_finish(costs, [[]] * len(costs), ranks - 1))
