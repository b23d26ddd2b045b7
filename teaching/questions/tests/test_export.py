"""The command, and the files that it writes."""

import contextlib
import io
import itertools
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
import zipfile
from fractions import Fraction
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from bank import Code, Draw, Question, multiple, numeric, single
from bank.canvas import canvas_zip
from bank.catalogue import HERE, templates_of
from bank.cli import main
from bank.moodle import moodle_xml
from bank.online import Pool
from bank.paper import Exam, exam_html, key_html
from bank.selection import select
from bank.template import Template
from tests.test_markup import shown_text

CODE = "if (a < b && c) kernel<<<1, 32>>>(x[y[0]]>0);"
TITLE = "Exam 1/2 <b>&amp; more"
TRUTH = {f"`{CODE}`": True, "two": True, "three": True, "a < b": False, "five": False}
QUESTIONS = [
    numeric([CODE, Code(CODE)], Fraction("1234.56"), "Because.", given={}, decimals=1, unit="µs"),
    single(CODE, f"`{CODE}`", ["a < b", "c"], "Because.", given={}),
    multiple(CODE, TRUTH, "Because.", given={}),
]


def never_called(_: Draw) -> Question:
    raise AssertionError


POOLS = [
    Pool(Template(f"01-{one.kind}", 1, "Overhead", 3, never_called), [one, one])
    for one in QUESTIONS
]


def holds(condition: ElementTree.Element, response: set[str]) -> bool:
    """Evaluates a condition of QTI."""
    parts, text = [holds(child, response) for child in condition], condition.text or ""
    match condition.tag.partition("}")[2]:
        case "varequal":
            return text in response
        case "vargte":
            return all(Fraction(one) >= Fraction(text) for one in response)
        case "varlte":
            return all(Fraction(one) <= Fraction(text) for one in response)
        case "not":
            return not parts[0]
        case "or":
            return any(parts)
    return all(parts)


class FormatTest(unittest.TestCase):
    def test_moodle_has_a_category_for_each_template_and_the_right_scores(self) -> None:
        quiz = ElementTree.fromstring(moodle_xml(TITLE, POOLS))
        self.assertEqual(
            [one.get("type") for one in quiz][:4],
            ["category", "numerical", "numerical", "category"],
        )
        path = "top / Exam 1//2 ⟨b⟩&amp; more / 01 Speed-up and scaling / 01-numeric"
        self.assertEqual(quiz.findtext("question/category/text"), path)
        self.assertEqual(quiz[1].findtext("answer/text"), "1234.6")
        self.assertEqual(quiz[1].findtext("answer/tolerance"), "12.3")
        self.assertEqual(shown_text(quiz[1].findtext("questiontext/text", "")).count(CODE), 2)
        for question, is_single, fractions in [
            (quiz[4], "true", ["100", "0", "0"]),
            (quiz[7], "false", ["33.33333"] * 3 + ["-50"] * 2),
        ]:
            self.assertEqual(question.findtext("single"), is_single)
            self.assertEqual([one.get("fraction") for one in question.iter("answer")], fractions)
            self.assertEqual(shown_text(question.findtext("answer/text", "")), CODE)

    def test_moodle_gets_html_as_cdata_and_keeps_its_filters_out_of_code(self) -> None:
        xml = moodle_xml(TITLE, POOLS).decode()
        self.assertIn('<text><![CDATA[<span class="nolink"><code>if (a &lt; b &amp;&amp; c)', xml)
        self.assertIn("<pre><code>if (a &lt; b", xml)

    def test_canvas_draws_one_of_each_group_and_accepts_only_the_right_responses(self) -> None:
        with zipfile.ZipFile(io.BytesIO(canvas_zip(TITLE, POOLS))) as archive:
            [file] = ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}file")
            [quiz] = ElementTree.fromstring(archive.read(file.get("href", "")))
        self.assertEqual(quiz.get("title"), TITLE)
        self.assertEqual([one.text for one in quiz.findall(".//{*}selection_number")], ["1"] * 3)
        items = quiz.findall("{*}section/{*}section/{*}item")
        self.assertEqual(len({one.get("ident") for one in items}), 6)
        conditions = [one.findall(".//{*}conditionvar")[-1] for one in items]
        for typed, right in [
            ("1222.2", False),
            ("1222.3", True),
            ("1246.9", True),
            ("1247", False),
        ]:
            self.assertEqual(holds(conditions[0], {typed}), right, typed)
        for index, sizes in [(2, [1]), (4, [0, 1, 2, 3, 4, 5])]:
            labels = items[index].findall(".//{*}response_label")
            self.assertEqual(shown_text(labels[0].findtext(".//{*}mattext", "")), CODE)
            idents = [label.get("ident", "") for label in labels]
            responses = [set(one) for size in sizes for one in itertools.combinations(idents, size)]
            accepted = [one for one in responses if holds(conditions[index], one)]
            self.assertEqual(accepted, [set(idents[: index - 1])])

    def test_only_the_key_has_answers_templates_and_the_seed(self) -> None:
        exam = Exam(TITLE, "A", "a4", [(pool.template, pool.questions[0]) for pool in POOLS])
        paper, key = exam_html(exam).decode(), key_html(exam, "hidden42").decode()
        for secret in ["hidden42", "1,234.6", "Because", "01-numeric", "Overhead", ' marked"']:
            self.assertIn(secret, key)
            self.assertNotIn(secret, paper)
        for page in (paper, key):
            sections = page[page.index("<section>") : page.rindex("</html>")]
            self.assertEqual(shown_text(sections).count(CODE), 6)
            self.assertNotIn(TITLE, page)


class SelectionTest(unittest.TestCase):
    def test_questions_are_spread_evenly_and_named_templates_are_kept(self) -> None:
        for seed in range(30):
            chosen = select(["1-3"], ["01-efficiency"], ["02-cache-misses"], 8, str(seed))
            chapters = [one.chapter for one in chosen]
            self.assertEqual(sorted(map(chapters.count, [1, 2, 3])), [2, 3, 3])
            self.assertEqual(chosen[0].id, "01-efficiency")
            self.assertNotIn("02-cache-misses", [one.id for one in chosen])

    def test_chapters_may_be_written_in_several_ways(self) -> None:
        for words in [["1-2"], ["02", "1"], ["01-speedup", "02-memory"], ["1–2", "2"]]:
            self.assertEqual(select(words, [], [], None, "1"), templates_of(1) + templates_of(2))


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.out = Path(temporary.name, "an exam")

    def run_main(self, *arguments: str) -> tuple[object, str]:
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            try:
                return main(arguments), output.getvalue()
            except SystemExit as end:
                return end.code, output.getvalue()

    def export(self, options: str = "") -> tuple[object, str]:
        formats = "" if "--formats" in options else "--formats moodle,canvas,html"
        return self.run_main(f"--out={self.out}", *f"--chapters 1 {formats} {options}".split())

    def files(self) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in self.out.iterdir()}

    def test_the_seed_is_random_and_the_recorded_command_repeats_the_export(self) -> None:
        code, output = self.export("--questions 3")
        [seed] = re.findall(r"seed ([0-9a-f]{16})\n", output)
        first = self.files()
        with_seed = sorted(name for name, content in first.items() if seed.encode() in content)
        self.assertEqual((code, with_seed), (0, ["commands.txt", "key-A.html", "key-B.html"]))
        self.assertNotEqual(
            first["exam-A.html"].split(b"<section>")[1], first["exam-B.html"].split(b"<section>")[1]
        )
        self.assertEqual(self.run_main(*shlex.split(first["commands.txt"].decode())[1:])[0], 0)
        self.assertEqual(self.files(), first)

    def test_a_different_exam_is_replaced_only_with_force(self) -> None:
        self.export("--versions 3")
        (self.out / "notes.txt").write_text("Mine.")
        first = self.files()
        code, output = self.export()
        self.assertEqual((code, self.files()), (2, first))
        self.assertIn("--force", output)
        self.assertEqual(self.export("--force")[0], 0)
        self.assertEqual(first.keys() - self.files().keys(), {"exam-C.html", "key-C.html"})
        self.assertNotEqual(self.files()["exam-A.html"], first["exam-A.html"])

    def test_more_versions_leave_the_earlier_ones_unchanged(self) -> None:
        self.export("--seed 7 --versions 1")
        self.assertEqual(self.export("--seed 7 --versions 3")[0], 0)
        self.assertIn("key-C.html", self.files())

    def test_bad_options_are_named_and_nothing_is_written(self) -> None:
        for options, expected in {
            "--chapters 23": "'23' is not a chapter",
            "--chapters 5-2": "'5-2' is not a chapter",
            "--templates 01-amdal-speedup": "Did you mean 01-amdahl-speedup?",
            "--templates 01-efficiency --without 01-efficiency": "in both",
            "--questions 7": "has only 6 templates",
            "--versions 27": "from 1 to 26",
            "--variants 2.5": "from 1 to 200",
            "--seed a/b": "'a/b' is not",
            "--templates amdahl": "Did you mean 01-amdahl-speedup?",
            "--out=": "the name of the folder is empty",
            "--no-answers": "it needs --preview",
            "--formats docx": "'docx' is not one of",
        }.items():
            code, output = self.export(options)
            self.assertEqual((code, self.out.exists()), (2, False), options)
            self.assertIn(expected, output)

    def test_without_chromium_the_old_export_is_kept(self) -> None:
        self.export()
        first = self.files()
        with mock.patch.dict(os.environ, CHROMIUM=str(self.out / "absent")):
            code, output = self.export("--formats pdf --force")
        self.assertEqual((code, self.files()), (2, first))
        self.assertIn("Install chromium", output)

    def test_the_pdf_has_the_exam_and_numbers_its_pages(self) -> None:
        self.assertEqual(self.export("--formats pdf --versions 1 --title a<b&&c")[0], 0)
        text = subprocess.check_output(
            ["pdftotext", self.out / "exam-A.pdf", "-"], encoding="utf-8"
        )
        for expected in ["a<b&&c", "Name:", "Question 6", "Version A, page 1 of"]:
            self.assertIn(expected, text)

    def test_a_preview_without_answers_says_how_to_see_them(self) -> None:
        options = ["--preview", "--templates=01-efficiency"]
        asked = self.run_main(*options, "--no-answers")[1]
        question, _, seed = asked.partition("To see the answers, replace --no-answers with ")
        self.assertNotIn("Answer:", question)
        answered = self.run_main(*options, *seed.strip(".\n").split())[1]
        self.assertIn(f"{question}Answer: ", answered)

    def test_the_questions_do_not_depend_on_the_order_of_sets_or_on_the_selection(self) -> None:
        options = ["--preview", "--seed=3", "--variants=3"]
        outputs = [
            subprocess.check_output(
                [sys.executable, HERE / "export", *options],
                env={**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONUTF8": "1"},
                encoding="utf-8",
            )
            for hash_seed in ("1", "2")
        ]
        self.assertEqual(outputs[0], outputs[1])
        alone = self.run_main(*options, "--templates=04-msi-communication")[1]
        self.assertIn(alone.removeprefix("Seed 3\n\n"), outputs[0])
