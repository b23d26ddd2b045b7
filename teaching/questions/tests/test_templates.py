"""What must hold for every template. QUESTION_CHAPTERS, such as "3 4", limits the chapters."""

import os
import re
import unittest
from html import unescape
from itertools import product

from bank.catalogue import HERE, headings_of, lesson_folders, templates_of
from bank.markup import Code, to_html, to_text
from bank.template import Template
from tests.variants import variants

CHAPTERS = [int(one) for one in os.environ.get("QUESTION_CHAPTERS", "").split()] or lesson_folders()


def templates() -> list[Template]:
    return [one for chapter in CHAPTERS for one in templates_of(chapter)]


def length(choice: str, _: list[str]) -> list[float]:
    return [len(choice)]


def numbers(choice: str, _: list[str]) -> list[float]:
    return [float(one) for one in re.findall(r"\d+(?:\.\d+)?", choice)]


def likeness(choice: str, choices: list[str]) -> list[float]:
    """Distractors that each change one part of the answer make it the most typical choice."""
    pairs = (
        zip(choice.split(), other.split(), strict=False) for other in choices if other != choice
    )
    return [sum(a == b for words in pairs for a, b in words)]


class TemplateTest(unittest.TestCase):
    def test_every_chapter_has_five_templates(self) -> None:
        self.assertEqual([one for one in CHAPTERS if len(templates_of(one)) < 5], [])

    def test_ids_sections_and_points(self) -> None:
        self.assertEqual(len({one.id for one in templates()}), len(templates()))
        for template in templates():
            with self.subTest(template.id):
                self.assertIn(template.section, headings_of(template.chapter))
                self.assertIn(template.points, range(1, 5))

    def test_a_test_of_its_chapter_uses_every_template(self) -> None:
        for template in templates():
            files = HERE.glob(f"tests/test_ch{template.chapter:02}_*.py")
            tests = "".join(file.read_text("utf-8") for file in files)
            self.assertTrue(re.search(rf"\b{template.make.__name__}\b", tests), template.id)

    def test_variants_differ_in_their_text_and_their_answer(self) -> None:
        for template in templates():
            with self.subTest(template.id):
                self.assertEqual(len(template.variants("1", 30)), 30)
                questions = variants(template)
                self.assertEqual(len({one.kind for one in questions}), 1)
                answers = [(one.value, sorted(one.right_choices())) for one in questions]
                most_common = max(map(answers.count, answers))
                self.assertLessEqual(most_common, len(answers) * 0.45, "One guess is too good.")

    def test_the_form_of_the_choices_does_not_reveal_the_answer(self) -> None:
        for template in templates():
            questions = variants(template)
            if questions[0].kind != "single":
                continue
            for score, pick in product([length, numbers, likeness], [min, max]):
                with self.subTest(template.id, guess=f"{pick.__name__} {score.__name__}"):
                    wins = 0.0
                    for question in questions:
                        texts = [choice.text for choice in question.choices]
                        scores = [score(text, texts) for text in texts]
                        right = scores[texts.index(question.right_choices()[0])]
                        wins += (right == pick(scores)) / scores.count(right)
                    self.assertLessEqual(wins, len(questions) * 0.6)

    def test_a_computation_with_gigabytes_defines_them(self) -> None:
        # Moodle and Canvas show a question without the notes on top of the printed exam.
        for template in templates():
            question = variants(template)[0]
            text = to_text(question.text)
            if question.kind == "numeric" and "GB/s" in text:
                self.assertRegex(text, r"1\sGB\s=\s\$10\^9\$", template.id)

    def test_choices_are_distinct_and_some_but_not_all_are_right(self) -> None:
        for template in templates():
            with self.subTest(template.id):
                for question in variants(template):
                    if question.kind == "numeric":
                        self.assertLess(abs(question.value), 10**12, "Choose a larger unit.")
                        continue
                    texts = [choice.text for choice in question.choices]
                    self.assertEqual(len(set(texts)), len(texts))
                    self.assertIn(len(texts), range(3, 9))
                    most = 1 if question.kind == "single" else len(texts) - 1
                    self.assertIn(len(question.right_choices()), range(1, most + 1))

    def test_the_text_is_finished_and_fits_on_the_page(self) -> None:
        # Markup that was not closed, a forgotten f before a string, or a value that has no format.
        unfinished = re.compile(r"[`$]|\*\*|\{[a-z_]+[}(\[]|\bNone\b|Fraction\(|\.\d{9,}|\\[a-z]")
        for template in templates():
            with self.subTest(template.id):
                for question in variants(template):
                    choices = [choice.text for choice in question.choices]
                    blocks = [*question.text, *choices, *question.solution]
                    prose = re.sub(r"<code>.*?</code>", "", to_html(blocks), flags=re.DOTALL)
                    self.assertNotRegex(unescape(prose), unfinished)
                    self.assertTrue(to_text(question.solution))
                    for code in (block for block in blocks if isinstance(block, Code)):
                        self.assertLessEqual(max(map(len, code.text().split("\n"))), 90)
