"""Chapter 6's answers, from simulations that advance by one millisecond at a time."""

import heapq
from collections.abc import Iterator

from bank.question import Question
from templates import ch06_tasks as chapter
from tests.programs import VIRTUAL_TIME, code_of, outputs_of
from tests.search import ticks_to_finish
from tests.variants import AnswerTest, variants


def time_of_graph(question: Question, workers: int) -> int:
    times, needs = question.given.values()
    indices = [[list(times).index(one) for one in before] for before in needs.values()]
    return ticks_to_finish(list(times.values()), indices, workers)


class TasksTest(AnswerTest):
    def test_time_with_futures_on_virtual_threads(self) -> None:
        questions = variants(chapter.time_with_futures)[:40]
        codes = [
            code_of(one).replace("std::async(std::launch::async,", "VirtualThread(")
            for one in questions
        ]
        outputs = outputs_of([f"now = 0; {one} std::cout << now;" for one in codes], VIRTUAL_TIME)
        for question, output in zip(questions, outputs, strict=True):
            self.assert_value(question, int(output))

    def test_pipeline_throughput_by_passing_items_through_the_stages(self) -> None:
        for question in variants(chapter.pipeline_throughput)[:40]:
            ready = [0] * 2400
            for time, threads in zip(*question.given.values(), strict=True):
                free = [0] * threads
                for item, arrival in enumerate(ready):
                    ready[item] = max(arrival, free[0]) + time
                    heapq.heapreplace(free, ready[item])
            measured = 1200 * 1000 / (ready[2399] - ready[1199])
            self.assertAlmostEqual(question.value, measured, delta=measured / 200)

    def test_the_lessons_diamond(self) -> None:
        needs = {"a": [], "b": ["a"], "c": ["a"], "d": ["b", "c"]}
        graph = chapter.Graph({"a": 10, "b": 40, "c": 30, "d": 10}, needs)
        self.assertEqual(graph.critical_path(), ["a", "b", "d"])

    def test_graph_parallelism_is_the_speedup_with_a_worker_for_each_task(self) -> None:
        for question in variants(chapter.graph_parallelism):
            self.assert_value(question, time_of_graph(question, 1) / time_of_graph(question, 8))

    def test_greedy_schedule(self) -> None:
        for question in variants(chapter.greedy_schedule):
            self.assert_value(question, time_of_graph(question, 2))

    def test_greedy_bounds_from_the_workers_time(self) -> None:
        for question in variants(chapter.greedy_bounds):
            p, work, span = question.given.values()
            for choice in question.choices:
                time = int(choice.text.split()[0])
                idle = p * time - work
                self.assertEqual(choice.right, time >= span and 0 <= idle <= p * span)
                # The tighter bound, for which one worker is always busy, gives the same answer.
                self.assertEqual(choice.right, time >= span and 0 <= idle <= (p - 1) * span)

    def test_event_loop_time_with_generators(self) -> None:
        def job(before: int, wait: int, after: int, blocks: bool) -> Iterator[tuple[int, int]]:
            """Yields the time for which it holds the thread, and the time until it is due."""
            yield (before + wait + after, 0) if blocks else (before, wait)
            if not blocks:
                yield after, 0

        for question in variants(chapter.event_loop_time):
            times, blocking = question.given.values()
            jobs = {name: job(a, b, c, name == blocking) for name, (a, b, c) in times.items()}
            queue, now = [(0, name) for name in jobs], 0
            while queue:
                due, name = heapq.heappop(queue)
                if step := next(jobs[name], None):
                    now = max(now, due) + step[0]
                    heapq.heappush(queue, (now + step[1], name))
            self.assert_value(question, now)
