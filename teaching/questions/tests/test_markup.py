"""Text stays text, numbers are rounded as people do it, and random streams never change."""

import unittest
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from xml.etree import ElementTree

from bank import Block, Bullets, Code, Draw, Table, count, multiple, num, numeric, single
from bank.draw import UnsuitableDraw
from bank.markup import inline_html, to_html
from bank.template import Template

PIECES = ["<", ">", "&", "&&", "<<<1, 32>>>", "</p>", "<b>", "&lt;", "]]>", '"', " ", "a", "µ", "_"]


def shown_text(html: str) -> str:
    """Fails unless the tags are balanced."""
    return "".join(ElementTree.fromstring(f"<div>{html}</div>").itertext())


class MarkupTest(unittest.TestCase):
    def test_any_text_is_shown_as_it_was_written(self) -> None:
        for seed in range(500):
            draw = Draw(str(seed))
            text = "x" + "".join(draw.choice(PIECES) for _ in range(8)) + "x"
            code = text + " $a$ **p **q"
            blocks: list[Block] = [
                text,
                f"`{code}`",
                Code(code),
                Bullets([text]),
                Table([text], [[Code(code)]]),
            ]
            self.assertEqual(shown_text(to_html(blocks)), text + code + code + text + text + code)

    def test_any_mixture_of_markup_gives_balanced_tags_and_keeps_its_words(self) -> None:
        for seed in range(2000):
            draw = Draw(str(seed))
            text = "".join(draw.choice([*PIECES, *"`$${}^7", "**"]) for _ in range(12))
            self.assertEqual(shown_text(inline_html(text)).count("7"), text.count("7"), text)

    def test_formulas(self) -> None:
        self.assertEqual(
            inline_html("$T_p <= alpha * 2^{k + 1} < log_2 n$"),
            "<i>T</i><sub><i>p</i></sub> ≤ \N{GREEK SMALL LETTER ALPHA} × 2<sup><i>k</i> + 1</sup> "
            "&lt; log<sub>2</sub> <i>n</i>",
        )

    def test_numbers_agree_with_the_module_decimal(self) -> None:
        draw = Draw("numbers")
        for _ in range(2000):
            thousandths, decimals = draw.integer(-(10**8), 10**8, 5), draw.integer(0, 4)
            exact = Decimal(thousandths) / 1000
            expected = exact.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP).normalize()
            self.assertEqual(num(Fraction(thousandths, 1000), decimals), f"{expected:,f}")
        self.assertEqual(
            [num(0), num(100, 0), num(-0.001, 2), num(2.675, 2)], ["0", "100", "0", "2.68"]
        )


class QuestionTest(unittest.TestCase):
    def test_the_tolerance_is_one_per_cent_or_the_last_place(self) -> None:
        for value, answer in [
            (0.416, "0.42 (accept 0.41 to 0.43)"),
            (8.28, "8.28 (accept 8.2 to 8.36)"),
        ]:
            self.assertEqual(numeric("", value, "", given={}, decimals=2).answer(), answer)

    def test_unsuitable_numbers_are_drawn_again(self) -> None:
        self.assertRaises(UnsuitableDraw, numeric, "", 5, "", given={}, decimals=2, mistakes=[5.04])
        self.assertRaises(UnsuitableDraw, numeric, "", 0.1, "", given={}, decimals=2)
        self.assertRaises(UnsuitableDraw, count, "", 5, "", given={}, mistakes=[5])
        self.assertRaises(UnsuitableDraw, single, "", "a", "abc", "", given={})
        self.assertRaises(UnsuitableDraw, multiple, "", dict.fromkeys("abc", True), "", given={})

    def test_the_stream_of_a_seed_is_fixed(self) -> None:
        """Instructors repeat old exams from their seeds."""
        draw = Draw("forkjoin")
        self.assertEqual([draw.integer(0, 999) for _ in range(4)], [408, 311, 529, 525])
        self.assertEqual("".join(draw.shuffled("abcdef")), "ceadfb")

    def test_variants_differ_and_end_when_there_are_no_more(self) -> None:
        template = Template("few", 1, "", 1, lambda d: count(str(d.integer(1, 5)), 1, "", given={}))
        self.assertEqual(
            sorted(str(one.text[0]) for one in template.variants("1", 9)), list("12345")
        )
        self.assertEqual(template.variants("1", 2), template.variants("1", 9)[:2])
