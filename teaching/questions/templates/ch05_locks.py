"""Chapter 5: deadlock, semaphores, barriers and compare-and-swap."""

import itertools

from bank import (
    Code,
    Draw,
    Question,
    Table,
    count,
    listed,
    multiple,
    plural,
    require,
    single,
    template,
)


def path_between(start: str, end: str, pairs: list[tuple[str, str]]) -> list[str]:
    """A path in a graph without cycles, or an empty list."""
    if start == end:
        return [end]
    paths = (path_between(second, end, pairs) for first, second in pairs if first == start)
    return next(([start, *path] for path in paths if path), [])


@template("Deadlock", points=3)
def lock_order(draw: Draw) -> Question:
    pairs = draw.sample(list(itertools.combinations(draw.shuffled("ABCDE"), 2)), 4)
    others = [pair for pair in itertools.permutations("ABCDE", 2) if pair not in pairs]
    cycles = {(a, b): path_between(b, a, pairs) for a, b in draw.sample(others, 5)}
    require(any(len(cycle) > 2 for cycle in cycles.values()))
    shown = [f"${' -> '.join([a, *cycle])}$" for (a, _), cycle in cycles.items() if cycle]
    return multiple(
        [
            "Four threads each lock one mutex, then lock a second, and then unlock both.",
            Table(
                ["Thread", "1", "2", "3", "4"], [["Locks", *(f"{a}, then {b}" for a, b in pairs)]]
            ),
            "A fifth thread is added, which does the same with two of these mutexes. With which "
            "of these orders can the program deadlock?",
        ],
        {f"{a}, then {b}": bool(cycle) for (a, b), cycle in cycles.items()},
        "Draw an arrow from each thread's first mutex to its second. A deadlock is possible "
        "exactly if the arrows form a cycle, because each thread on it can hold its first mutex "
        f"and wait for its second. The right choices close a cycle: {listed(shown)}. With each of "
        "the others, a global lock order still exists.",
        given={"pairs": pairs},
    )


@template("Semaphores", points=1)
def semaphore_permits(draw: Draw) -> Question:
    permits = draw.integer(1, 4)
    calls = "".join(draw.choice("AAARR") for _ in range(draw.integer(8, 11)))
    balance = permits + calls.count("R") - calls.count("A")
    # Four consecutive balances, of which the right one may be any.
    lowest = balance - draw.integer(0, 3)

    def state(of: int) -> str:
        return f"The count is {max(of, 0)}, with {plural(max(-of, 0), 'blocked thread')}."

    return single(
        [
            f"A `std::counting_semaphore` starts with a count of {permits}. Different threads call "
            "`acquire` (A) and `release` (R) in this order. No thread makes more than one call. "
            "What is the state when every thread that can continue has done so?",
            Code(", ".join(calls)),
        ],
        state(balance),
        [state(other) for other in range(lowest, lowest + 4) if other != balance],
        f"The semaphore remembers every release, so there are ${permits} + {calls.count('R')}$ "
        f"permits for {plural(calls.count('A'), 'call')} of `acquire`. A call without a permit "
        f"blocks, and the count is never negative. {state(balance)}",
        given={"permits": permits, "calls": calls},
    )


@template("Barriers", points=2)
def time_at_barriers(draw: Draw) -> Question:
    threads, steps = draw.integer(3, 4), draw.integer(3, 4)
    times = [[draw.integer(2, 15) for _ in range(steps)] for _ in range(threads)]
    slowest = [max(step) for step in zip(*times, strict=True)]
    work = sum(map(sum, times))
    waiting = threads * sum(slowest) - work
    header = ["Thread", *(f"Step {step} (ms)" for step in range(1, steps + 1))]
    return count(
        [
            f"A team of {threads} threads starts together, each on its own core. They compute "
            "for these times, with a barrier after every step, including the last. A barrier takes "
            "no time. What is the sum, over all threads, of the time spent waiting at barriers?",
            Table(header, [[rank, *row] for rank, row in enumerate(times)]),
        ],
        waiting,
        f"Each step takes as long as its slowest thread, so the run takes "
        f"${' + '.join(map(str, slowest))} = {sum(slowest)}$ ms. The threads compute for {work} ms "
        f"in total, and wait for ${threads} * {sum(slowest)} - {work} = {waiting}$ ms.",
        given={"times": times},
        unit="ms",
        mistakes=[threads * max(map(sum, times)) - work],
    )


@template("Atomic operations", points=3)
def cas_loop_result(draw: Draw) -> Question:
    initial = x = draw.integer(1, 5)
    terms = dict(zip("ABC", draw.sample(range(1, 10), 3), strict=True))
    seen: dict[str, int] = {}
    running, order, rows = list("ABC"), [], []
    while running:
        thread = draw.choice(running)
        if thread not in seen:
            action = f"loads {x}"
        elif seen[thread] != x:
            action = f"expects {seen[thread]}, fails, and receives {x}"
        else:
            x = 2 * x + terms[thread]
            action = f"succeeds, and stores {x}"
            running.remove(thread)
        seen[thread] = x
        order.append(thread)
        rows.append(f"{thread} {action}.")
    require(len(order) >= 8)
    code = Code("""
        int seen = x.load();
        while (!x.compare_exchange_strong(seen, 2 * seen + k)) {
        }
    """)
    values = listed(f"{term} in thread {thread}" for thread, term in terms.items())
    return count(
        [
            f"`x` is a `std::atomic<int>` with the initial value {initial}. Three threads run this "
            f"CAS loop, where `k` is {values}.",
            code,
            "One step of a thread is its `load` or one call of `compare_exchange_strong`. The "
            f"steps happen in the order {', '.join(order)}. What is the final value of `x`?",
        ],
        x,
        f"A call that fails copies the current value into `seen`. {' '.join(rows)}",
        given={"initial": initial, "terms": terms, "order": order},
    )
