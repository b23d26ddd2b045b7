"""General methods with which the tests check the templates' special ones."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

State = TypeVar("State", bound=Hashable)


def reachable(start: State, successors: Callable[[State], Iterable[State]]) -> set[State]:
    seen, pending = {start}, [start]
    while pending:
        new = set(successors(pending.pop())) - seen
        seen |= new
        pending += new
    return seen


def advanced(counters: tuple[int, ...], thread: int) -> tuple[int, ...]:
    return tuple(one + (index == thread) for index, one in enumerate(counters))


def ticks_to_finish(times: Sequence[int], needs: Sequence[Iterable[int]], workers: int) -> int:
    """Simulates a greedy scheduler tick by tick. It starts the ready task of the lowest index."""
    left = list(times)
    running: list[int] = []
    ticks = 0
    while any(left):
        for task, before in enumerate(needs):
            ready = left[task] and task not in running and not any(left[one] for one in before)
            if ready and len(running) < workers:
                running.append(task)
        for task in running:
            left[task] -= 1
        running = [task for task in running if left[task]]
        ticks += 1
    return ticks
