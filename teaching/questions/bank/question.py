"""A question whose numbers have been drawn, and the four functions that make one."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from bank.draw import require
from bank.markup import Block, Number, num, plural, rounded

Text = str | Sequence[Block]
Given = Mapping[str, Any]


@dataclass(frozen=True)
class Choice:
    text: str
    right: bool


@dataclass(frozen=True)
class Question:
    """A numeric question accepts `value` plus or minus `tolerance`. The others have choices.

    `given` holds the numbers that were drawn. It is for the tests, and is not exported.
    """

    kind: Literal["numeric", "single", "multiple"]
    text: tuple[Block, ...]
    solution: tuple[Block, ...]
    given: Given = field(compare=False)
    choices: tuple[Choice, ...] = ()
    value: Fraction = Fraction(0)
    tolerance: Fraction = Fraction(0)
    unit: str = ""
    decimals: int = 0

    def accepts(self, answer: Number) -> bool:
        return abs(Fraction(str(answer)) - self.value) <= self.tolerance

    def right_choices(self) -> list[str]:
        return [choice.text for choice in self.choices if choice.right]

    def answer(self) -> str:
        """As a key shows it: a number with the accepted range, or the right choices' letters."""
        if self.kind != "numeric":
            return ", ".join(letter(at) for at, one in enumerate(self.choices) if one.right)
        shown = f"{num(self.value)} {self.unit}".strip()
        low, high = self.value - self.tolerance, self.value + self.tolerance
        return f"{shown} (accept {num(low)} to {num(high)})" if self.tolerance else shown


def letter(index: int) -> str:
    return chr(ord("A") + index)


def blocks_of(text: Text, *more: str) -> tuple[Block, ...]:
    return (text, *more) if isinstance(text, str) else (*text, *more)


def numeric(
    text: Text,
    value: Number,
    solution: Text,
    *,
    given: Given,
    decimals: int,
    unit: str = "",
    mistakes: Iterable[Number] = (),
) -> Question:
    """A rounded answer. It may be off by 1%, or by one in the last place if that is more.

    The numbers are drawn again if one of the `mistakes`, which are the results of wrong methods,
    would be accepted, or if the answer is so small that the last place is more than 5% of it.
    """
    if not 0 <= decimals <= 4:
        raise ValueError("Canvas keeps at most 4 decimal places. Choose a smaller unit.")
    shown, last_place = rounded(value, decimals), Fraction(1, 10**decimals)
    require(abs(shown) >= 20 * last_place)
    tolerance = last_place * max(1, math.floor(abs(shown) / 100 / last_place))
    places = plural(decimals, "decimal place") if decimals else "a whole number"
    how = f"Give the answer{f' in {unit},' if unit else ''} rounded to {places}."
    asked, worked = blocks_of(text, how), blocks_of(solution)
    question = Question("numeric", asked, worked, given, (), shown, tolerance, unit, decimals)
    require(not any(question.accepts(rounded(one, decimals)) for one in mistakes))
    return question


def count(
    text: Text,
    value: int,
    solution: Text,
    *,
    given: Given,
    unit: str = "",
    mistakes: Iterable[Number] = (),
) -> Question:
    """An exact whole number. The numbers are drawn again if it is among the `mistakes`."""
    how = f"Give the exact answer{f' in {unit},' if unit else ''} as a whole number."
    require(value not in mistakes)
    asked, worked = blocks_of(text, how), blocks_of(solution)
    return Question("numeric", asked, worked, given, value=Fraction(value), unit=unit)


def single(
    text: Text, right: str, wrong: Iterable[str], solution: Text, *, given: Given
) -> Question:
    """One right choice. The numbers are drawn again if a distractor equals it.

    Equal distractors are merged, and at least two must remain.
    """
    distractors = list(dict.fromkeys(wrong))
    require(right not in distractors and len(distractors) >= 2)
    choices = (Choice(right, True), *(Choice(one, False) for one in distractors))
    return Question("single", blocks_of(text, "Choose one."), blocks_of(solution), given, choices)


def multiple(text: Text, truth: Mapping[str, bool], solution: Text, *, given: Given) -> Question:
    """Choices that are each right or wrong. The numbers are drawn again unless both kinds occur."""
    require(len(truth) >= 3 and any(truth.values()) and not all(truth.values()))
    choices = tuple(Choice(one, right) for one, right in truth.items())
    asked = blocks_of(text, "Choose all that apply.")
    return Question("multiple", asked, blocks_of(solution), given, choices)
