"""Chapter 6: futures, pipelines, task graphs and coroutines."""

from dataclasses import dataclass
from fractions import Fraction

from bank import (
    Code,
    Draw,
    Question,
    Table,
    count,
    listed,
    multiple,
    num,
    numeric,
    require,
    template,
)


@template("Futures", points=2)
def time_with_futures(draw: Draw) -> Question:
    steps = draw.shuffled(["a", "a", "b", "b", "work", "work", "discarded"])
    require(steps[-1] != "work" or steps[-2] != "work")
    ends: dict[str, int] = {}
    clock, lines, story = 0, [], []
    for step in steps:
        time = draw.integer(1, 9) * 10
        call = f"std::async(std::launch::async, work, {time});"
        if step in ends:
            clock = max(clock, ends[step])
            lines.append(f"{step}.get();")
        elif step in ("a", "b"):
            ends[step] = clock + time + 50
            lines.append(f"auto {step} = std::async(std::launch::async, work, {time + 50});")
        else:
            clock += time
            lines.append(f"work({time});" if step == "work" else call)
        story.append(clock)
    return count(
        [
            "The call `work(t)` computes for `t` ms. Every thread has its own core, and starting "
            "a thread takes no time. How long do these statements take?",
            Code("\n".join(lines)),
        ],
        clock,
        "The future that is not stored is destroyed at once, and its destructor waits for the "
        f"task. The task of `a` ends at {ends['a']} ms, and that of `b` at {ends['b']} ms. The "
        f"statements therefore end at {listed(story)} ms.",
        given={},
        unit="ms",
    )


@template("Back-pressure", points=2)
def pipeline_throughput(draw: Draw) -> Question:
    times = draw.sample(range(2, 25), 4)
    threads = [draw.integer(1, 4) for _ in times]
    rates = [Fraction(1000 * team, time) for team, time in zip(threads, times, strict=True)]
    return numeric(
        [
            "The stages of a pipeline are connected by bounded channels with a capacity of "
            f"{draw.choice([16, 32, 64])}. Each thread has its own core and processes one item at "
            "a time. Input is always available, and channel operations take no time. What is the "
            "throughput of the pipeline in a long run?",
            Table(
                ["Stage", "1", "2", "3", "4"],
                [["Time per item (ms)", *times], ["Threads", *threads]],
            ),
        ],
        min(rates),
        f"The stages can process {listed(num(rate, 1) for rate in rates)} items per second. "
        f"Back-pressure slows the pipeline to the lowest of these rates, {num(min(rates), 1)}. "
        "The capacity does not change that.",
        given={"times": times, "threads": threads},
        decimals=1,
        unit="items per second",
        mistakes=[Fraction(1000, max(times)), rates[times.index(max(times))], rates[-1]],
    )


@dataclass(frozen=True)
class Graph:
    """Tasks depend only on tasks with an earlier letter."""

    times: dict[str, int]
    needs: dict[str, list[str]]

    def table(self) -> Table:
        needs = [", ".join(self.needs[task]) or "none" for task in self.times]
        rows: list[list[str | int]] = [["Time (ms)", *self.times.values()], ["Depends on", *needs]]
        return Table(["Task", *self.times], rows)

    def length(self, path: list[str]) -> int:
        return sum(self.times[task] for task in path)

    def critical_path(self) -> list[str]:
        longest: dict[str, list[str]] = {}
        for task, needs in self.needs.items():
            longest[task] = [
                *max((longest[one] for one in needs), key=self.length, default=[]),
                task,
            ]
        return max(longest.values(), key=self.length)


def draw_graph(draw: Draw) -> Graph:
    tasks = "ABCDEFGH"
    needs = {
        task: sorted(draw.sample(tasks[:index], draw.integer(1, 2))) if index >= 3 else []
        for index, task in enumerate(tasks)
    }
    return Graph({task: draw.integer(1, 12) for task in tasks}, needs)


@template("Work and span", points=2)
def graph_parallelism(draw: Draw) -> Question:
    graph = draw_graph(draw)
    path = graph.critical_path()
    work, span = sum(graph.times.values()), graph.length(path)
    require(len(path) >= 3)
    return numeric(
        [
            "What is the highest speed-up that any number of workers can reach on this task "
            "graph? Ignore the cost of scheduling.",
            graph.table(),
        ],
        Fraction(work, span),
        f"The work is $W = {work}$ ms. A critical path is {', '.join(path)}, so the span is "
        f"$D = {span}$ ms. The parallelism is $W / D = {num(Fraction(work, span), 2)}$.",
        given={"times": graph.times, "needs": graph.needs},
        decimals=2,
        mistakes=[Fraction(len(graph.times), len(path))],
    )


@template("Greedy scheduling", points=3)
def greedy_schedule(draw: Draw) -> Question:
    graph = draw_graph(draw)
    ends: dict[str, int] = {}
    clock = 0
    while len(ends) < len(graph.times):
        for task, needs in graph.needs.items():
            ready = task not in ends and all(one in ends and ends[one] <= clock for one in needs)
            if ready and sum(end > clock for end in ends.values()) < 2:
                ends[task] = clock + graph.times[task]
        clock = min(end for end in ends.values() if end > clock)
    starts = [end - graph.times[task] for task, end in ends.items()]
    return count(
        [
            "Two workers execute this task graph. Whenever a worker is free and tasks are ready, "
            "it starts the ready task that is first in the alphabet, and runs it to its end. If "
            "two tasks end at the same time, both count as finished before any task starts. "
            "Scheduling takes no time. When does the last task end?",
            graph.table(),
        ],
        max(ends.values()),
        [Table(["Task", *ends], [["Start (ms)", *starts], ["End (ms)", *ends.values()]])],
        given={"times": graph.times, "needs": graph.needs},
        unit="ms",
        mistakes=[graph.length(graph.critical_path()), Fraction(sum(graph.times.values()), 2)],
    )


@template("Greedy scheduling", points=2)
def greedy_bounds(draw: Draw) -> Question:
    p = draw.choice([4, 8, 16, 32])
    share, span = draw.sample(range(40, 401, 20), 2)
    low, high = max(share, span), share + span
    # Other books give the tighter bound (W - D) / p + D. No choice lies between the two.
    tighter = high - Fraction(span, p)
    times = [min(share, span), low - 10, low + 10, tighter // 10 * 10, high + 20, high + low // 2]
    times += [(share + span) // 2, 2 * low]
    times = [time for time in times if not tighter < time <= high]
    return multiple(
        f"A task graph has the work $W = {num(p * share)}$ ms and the span $D = {span}$ ms. A "
        f"greedy scheduler runs it on {p} workers, and scheduling takes no time. Which of these "
        "running times lie within the bounds that hold for every greedy schedule?",
        {f"{time} ms": low <= time <= high for time in draw.sample(sorted(set(times)), 5)},
        f"With $W / p = {share}$ ms, the bounds $max(W / p, D) <= T_p <= W / p + D$ are {low} ms "
        f"and {high} ms.",
        given={"p": p, "work": p * share, "span": span},
    )


@template("Coroutines and cooperative scheduling", points=3)
def event_loop_time(draw: Draw) -> Question:
    jobs = {name: (draw.integer(1, 9), draw.integer(5, 30), draw.integer(1, 9)) for name in "ABC"}
    blocking = draw.choice("ABC")
    due: dict[str, int] = {}
    clock, story = 0, []
    for name, (before, wait, after) in jobs.items():
        start = clock
        clock += before + (wait + after if name == blocking else 0)
        due |= {} if name == blocking else {name: clock + wait}
        story.append(f"{name} holds the thread from {start} to {clock} ms.")
    require(len(set(due.values())) == 2)
    for name in sorted(due, key=lambda one: due[one]):
        start = max(clock, due[name])
        clock = start + jobs[name][2]
        story.append(f"{name} is due at {due[name]} ms, and runs from {start} to {clock} ms.")
    header = ["Coroutine", "Computes (ms)", "Then waits (ms)", "Then computes (ms)"]
    return count(
        [
            "An event loop runs three coroutines on one thread. It starts them in the order A, B, "
            "C, each as soon as the thread is free. Afterwards, it always resumes the coroutine "
            f"whose wait ends first. {blocking} waits with `std::this_thread::sleep_for`, and the "
            "others wait with `co_await` on a timer. Switching takes no time. When have all three "
            "finished?",
            Table(header, [[name, *times] for name, times in jobs.items()]),
        ],
        clock,
        f"`sleep_for` blocks the thread, and with it every coroutine. {' '.join(story)}",
        given={"jobs": jobs, "blocking": blocking},
        unit="ms",
        mistakes=[max(map(sum, jobs.values()))],
    )
