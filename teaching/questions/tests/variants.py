"""The variants that the tests share, and checks of their answers."""

import unittest
from functools import cache

from bank.markup import Number, to_text
from bank.question import Question
from bank.template import Template


@cache
def variants(template: Template) -> list[Question]:
    """The questions of 200 seeds."""
    return [template.question(f"test/{seed}") for seed in range(200)]


class AnswerTest(unittest.TestCase):
    def assert_value(self, question: Question, expected: Number) -> None:
        """The key is `expected`, rounded as the question asks, and accepts it unrounded too."""
        self.assertEqual(question.kind, "numeric")
        error = abs(float(question.value) - float(expected))
        rounding = 0.5 / 10**question.decimals if question.tolerance else 0
        self.assertLessEqual(error, rounding + 1e-9, to_text(question.text))
        self.assertTrue(question.accepts(round(float(expected), 9)), to_text(question.text))

    def assert_right(self, question: Question, *expected: str) -> None:
        """Exactly these choices are right."""
        self.assertCountEqual(question.right_choices(), expected, to_text(question.text))
