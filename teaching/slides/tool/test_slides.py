"""Builds a small deck for a small lesson, and then breaks it in each way that the build checks."""

import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from pptx import Presentation

from build_slides import build_deck, select_chapters
from document import TOOL, DeckError
from lesson import check_listing, one_line
from reference import Element, write_reference

SOURCE = "int twice(int x) {\n  const int y = 2 * x;\n  return y;\n}\n"
FIGURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 100"><circle r="50"/></svg>'
LESSON = f"""# 1. Doubling

<!-- listing: twice.cpp -->
```cpp
{SOURCE}```

**Predict.** The input is a [float](../glossary.md#float). How long
does it take?

<!-- listing: figures/twice.txt -->
```text
# Test machine, 2 cores
twice 3 ns
once  2 ns
```

![A quarter of a disc](figures/disc.svg)
"""
DECK = r"""# 1. Doubling

::: notes
Welcome.
:::

## Introduction {minutes=5}

### The question

<!-- listing: twice.cpp -->

<!-- predict: How long -->

::: notes
Run `./forkjoin run twice`.
:::

### The result {.answer}

<!-- listing: figures/twice.txt -->

::: notes
Explain the result.
:::

### Everything else

Text with $T_p$ and vector<int>.

$$S = \frac{a}{b}$$

| Name | Value |
|---|---|
| Cell | 7 |

![](figures/disc.svg)

::: notes
Last words.
:::
"""


class Course(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="slides with spaces ")
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve()
        self.output = self.root / "build/slides"
        self.output.mkdir(parents=True)
        self.write("chapters/01-twice/README.md", LESSON)
        self.write("chapters/01-twice/twice.cpp", SOURCE)
        self.write("chapters/01-twice/figures/disc.svg", FIGURE)
        output = "# Test machine, 2 cores\ntwice 3 ns\nonce  2 ns\n"
        self.write("chapters/01-twice/figures/twice.txt", output)
        write_reference(self.output / "reference.pptx")

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def build(self, deck: str, name: str = "01-twice") -> tuple[bool, str]:
        self.write("teaching/slides/01-twice.md", deck)
        return build_deck(self.root, self.output / "reference.pptx", name)

    def assert_refused(self, deck: str, message: str) -> None:
        built, said = self.build(deck)
        self.assertFalse(built)
        self.assertIn(message, said)
        self.assertEqual(list(self.output.glob("01-*")), [])

    def text_of_pdf(self, name: str) -> str:
        command = ["pdftotext", str(self.output / name), "-"]
        return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


class Output(Course):
    def test_a_deck_saved_on_windows_gives_all_three_files(self) -> None:
        built, said = self.build("\ufeff" + DECK.replace("\n", " \r\n"))
        self.assertTrue(built, said)
        presentation: Element = Presentation(str(self.output / "01-twice.pptx"))
        self.assertEqual(presentation.slide_width * 9, presentation.slide_height * 16)
        slides = list(presentation.slides)
        titles = ["1. Doubling", "The question", "The result", "Everything else"]
        self.assertEqual([slide.shapes.title.text for slide in slides], titles)
        notes = [slide.notes_slide.notes_text_frame.text for slide in slides]
        self.assertRegex(notes[0], r"Welcome\.\s+Introduction: about 5 minutes\.")
        self.assertEqual(notes[3], "Last words.")

        question, result, rest = ({shape.name: shape for shape in s.shapes} for s in slides[1:])
        self.assertEqual(question["Code"].text.replace("\v", "\n"), SOURCE.strip())
        self.assertTrue(question["Code"].element.xpath(".//a:rPr//a:srgbClr"))
        self.assertIn("is a float. How long does it take?", question["Question"].text)
        self.assertEqual(result["Code"].text, "twice 3 ns\vonce  2 ns")
        self.assertEqual(result["Source"].text, "Test machine, 2 cores")
        self.assertEqual(rest["Text"].text, "Text with Tp and vector<int>.")
        last = slides[3].element
        self.assertIsNotNone(last.find(".//{*}Choice//{*}oMath"))
        self.assertIsNotNone(last.find(".//{*}Fallback/{*}pic"))
        self.assertIn("Cell", last.xpath(".//a:tbl//a:t/text()"))
        self.assertIn("A quarter of a disc", last.xpath(".//p:pic//@descr"))

        for_students = self.text_of_pdf("01-twice.pdf")
        self.assertEqual(for_students.count("\f"), len(titles))
        self.assertIn("twice 3 ns", for_students)
        self.assertNotIn("Last words.", for_students)
        self.assertIn("Last words.", self.text_of_pdf("01-twice-notes.pdf"))


class Checks(Course):
    def test_a_chapter_without_a_deck(self) -> None:
        self.write("chapters/02-thrice/README.md", LESSON)
        self.assertIn("02-thrice", select_chapters(self.root, []))
        refusal = (False, "teaching/slides/02-thrice.md: this chapter has no deck")
        self.assertEqual(self.build(DECK, "02-thrice"), refusal)

    def test_a_slide_without_notes(self) -> None:
        self.assert_refused(DECK.replace("Last words.", ""), '"Everything else": it has no notes')

    def test_a_heading_that_markdown_does_not_recognise(self) -> None:
        self.assert_refused(DECK.replace("### Every", "###\u00a0Every"), "it has notes twice")

    def test_a_source_file_that_changed(self) -> None:
        self.write("chapters/01-twice/twice.cpp", SOURCE.replace("2 * x", "x + x"))
        self.assert_refused(DECK, "does not match twice.cpp: it has no line `const int y = 2 * x;`")

    def test_an_excerpt_with_an_invented_time(self) -> None:
        deck = DECK.replace("twice.txt -->", "twice.txt -->\n```text\ntwice 1 ns\n```")
        self.assert_refused(deck, "does not match twice.txt")

    def test_code_that_names_no_file(self) -> None:
        deck = DECK.replace("<!-- listing: twice.cpp -->", "```cpp\nint x;\n```")
        self.assert_refused(deck, "code needs a <!-- listing: FILE -->")

    def test_a_copied_or_missing_figure(self) -> None:
        deck = DECK.replace("disc.svg", "copy.svg")
        self.assert_refused(deck, "there is no file figures/copy.svg")
        self.write("chapters/01-twice/figures/copy.svg", FIGURE)
        self.assert_refused(deck, "no lesson shows the figure figures/copy.svg")

    def test_a_missing_or_reworded_prediction(self) -> None:
        for text in ("", "**Predict.** Is it fast?"):
            deck = DECK.replace("<!-- predict: How long -->", text)
            self.assert_refused(deck, "the lesson's prediction: How long does it take?")

    def test_a_prediction_without_its_answer(self) -> None:
        self.assert_refused(DECK.replace(" {.answer}", ""), "next slide must be marked {.answer}")

    def test_an_unknown_example(self) -> None:
        self.assert_refused(DECK.replace("run twice", "run thrice"), "thrice` names no example")

    def test_a_misspelt_comment(self) -> None:
        self.assert_refused(DECK.replace("listing: twice", "listng: twice"), "`listng` is not")
        self.assert_refused(DECK.replace("listing: twice", "listing twice"), "write a comment as")

    def test_overflow_of_each_kind(self) -> None:
        deck = DECK.replace("Text with", "- A point\n" * 12 + "\nText with")
        deck = deck.replace("<!-- listing: twice.cpp -->", f"```sketch\n{'x' * 130}\n```")
        built, said = self.build(deck.replace("The result", "A long title " * 9))
        self.assertFalse(built)
        self.assertRegex(said, r"slide 2, .* too wide")
        self.assertRegex(said, r"slide 3, .* the title overflows")
        self.assertRegex(said, r"slide 4, .* too high")

    def test_a_slide_that_pandoc_splits(self) -> None:
        deck = DECK.replace("Text with", "Above\n\n* * *\n\nText with").replace("$$", "")
        self.assert_refused(deck, 'slide 4, "Everything else": pandoc splits it')

    def test_chapters_are_named_in_several_ways(self) -> None:
        for word in ("1", "01", "twice", "01-twice", "teaching/slides/01-twice.md"):
            self.assertEqual(select_chapters(self.root, [word]), ["01-twice"])
        with self.assertRaisesRegex(DeckError, "There is no chapter 7"):
            select_chapters(self.root, ["7"])

    def test_a_missing_program_names_its_package(self) -> None:
        process = subprocess.run(
            [sys.executable, TOOL / "build_slides.py"],
            env={**os.environ, "PATH": str(self.root)},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(process.returncode, 1)
        self.assertIn("rsvg-convert: install librsvg2-bin", process.stderr)

    def test_an_excerpt_matches_only_if_every_gap_is_marked(self) -> None:
        generator = random.Random(22)
        lines = [f"line {number};" for number in range(12)]
        self.write("lines.cpp", "\n".join(f"{line}  // A remark." for line in lines))
        file = self.root / "lines.cpp"
        for _ in range(200):
            first, second, third, fourth = sorted(generator.sample(range(len(lines) + 1), 4))
            indent = " " * generator.randrange(5)
            above, below = (
                "".join(f"{indent}{line}\n" for line in part)
                for part in (lines[first:second], lines[third:fourth])
            )
            check_listing(f"{above}{indent}...\n{below}", file)
            check_listing(above.replace("line ", "line \\\n    "), file)
            for wrong in (above + below, f"{below}...\n{above}", above.replace(";", "", 1)):
                with self.assertRaises(DeckError):
                    check_listing(wrong, file)

    def test_links_are_removed_from_a_question_but_code_is_not(self) -> None:
        text = "Do [banks](../13-memory/2.md#banks) or [rows](#rows)\nslow `f[i](x)`?"
        self.assertEqual(one_line(text), "Do banks or rows slow `f[i](x)`?")
