"""Random choices that are the same on every version of Python.

Python promises a repeatable sequence only from Random.random(), and not from choice, sample or
shuffle. So these are built on that one method. A stream is seeded with a name, which is hashed with
SHA-512, so streams with different names are independent.
"""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class UnsuitableDraw(Exception):
    """The numbers that were drawn do not make a good question."""


def require(condition: bool) -> None:
    """Unless the condition holds, the template is called again, and draws other numbers."""
    if not condition:
        raise UnsuitableDraw


class Draw:
    def __init__(self, name: str) -> None:
        self._stream = random.Random()
        self._stream.seed(name, version=2)

    def integer(self, low: int, high: int, step: int = 1) -> int:
        """One of low, low + step, ..., up to and including high."""
        return self.choice(range(low, high + 1, step))

    def choice(self, items: Sequence[T]) -> T:
        return items[int(self._stream.random() * len(items))]

    def sample(self, items: Sequence[T], size: int) -> list[T]:
        """Items from different positions, in a random order."""
        require(size <= len(items))
        rest = list(items)
        return [rest.pop(self.integer(0, len(rest) - 1)) for _ in range(size)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.sample(items, len(items))

    def flip(self) -> bool:
        return self.choice([False, True])
