"""Simulations that the tests of chapters 13 to 22 share."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from types import CodeType, SimpleNamespace
from typing import Any


@cache
def compiled(expression: str) -> CodeType:
    return compile(expression.replace("/", "//"), "<question>", "eval")


def evaluate(expression: str, **variables: object) -> Any:
    """The value of a C++ expression on non-negative integers, as a question prints it."""
    return eval(compiled(expression), {"__builtins__": {}}, variables)


def lane_values(expression: str, block: tuple[int, int] = (32, 1)) -> list[int]:
    """The value of an expression in each thread of a block, in the order of the warps."""
    threads = (SimpleNamespace(x=x, y=y) for y in range(block[1]) for x in range(block[0]))
    return [evaluate(expression, threadIdx=thread) for thread in threads]


def serve_banks(words: Iterable[int]) -> int:
    """Each of the 32 banks broadcasts one word in a step, until every lane has its word."""
    waiting, steps = list(words), 0
    while waiting:
        served = {word % 32: word for word in waiting}
        waiting = [word for word in waiting if served[word % 32] != word]
        steps += 1
    return steps


def pipeline_end(stage_times: Sequence[float], items: int) -> float:
    """Each stage takes the items in order, when it is free and the stage before it is done."""
    free = [0.0] * len(stage_times)
    for _ in range(items):
        ready = 0.0
        for stage, time in enumerate(stage_times):
            ready = free[stage] = max(ready, free[stage]) + time
    return free[-1]


def eliminate(
    neighbours: Mapping[int, Iterable[int]], order: Sequence[int]
) -> set[tuple[int, int]]:
    """The non-zeros below the diagonal of a numerical Cholesky factor, by position in the order."""
    matrix = [[20.0 if u == v else -float(v in neighbours[u]) for v in order] for u in order]
    size = len(order)
    for pivot in range(size):
        for row in range(pivot + 1, size):
            factor = matrix[row][pivot] / matrix[pivot][pivot]
            for column in range(pivot + 1, size):
                matrix[row][column] -= factor * matrix[pivot][column]
    return {(row, column) for row in range(size) for column in range(row) if matrix[row][column]}
