"""One version of a printed exam and its key, each as a page of HTML that needs no other file."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from bank.markup import Table, block_html, inline_html, plural, to_html
from bank.online import solution_html
from bank.question import Question, letter
from bank.template import Template

UNITS = (
    "A rate of 1 GB/s is $10^9$ bytes per second, and 1 GFLOP/s is $10^9$ floating-point "
    "operations per second. 1 KiB is $2^10$ bytes, and 1 MiB is $2^20$ bytes."
)
PARTIAL_CREDIT = (
    "Where you are asked to choose all that apply, the right choices share the points, and the "
    "wrong choices share a deduction of the same size. No question gives less than 0 points."
)


@dataclass(frozen=True)
class Exam:
    title: str
    version: str
    paper_size: str
    questions: Sequence[tuple[Template, Question]]

    def points(self) -> int:
        return sum(template.points for template, _ in self.questions)


def page(exam: Exam, heading: str, footer: str, body: str) -> bytes:
    style = Path(__file__).with_name("paper.css").read_text("utf-8")
    numbers = f'"{footer}, page " counter(page) " of " counter(pages)'
    size = plural(len(exam.questions), "question") + ", " + plural(exam.points(), "point")
    return (
        '<!doctype html>\n<html lang="en-GB">\n<meta charset="utf-8">\n'
        f"<title>{escape(heading)}, version {exam.version}</title>\n<style>\n{style}"
        f"@page {{ size: {exam.paper_size}; @bottom-center {{ content: {numbers}; }} }}\n</style>\n"
        f"<header><h1>{escape(heading)}</h1><p>Version {exam.version}: {size}</p></header>\n"
        f"{body}\n</html>\n"
    ).encode()


def question_section(number: int, template: Template, question: Question, *, key: bool) -> str:
    rows = [
        f'<li><span class="box {question.kind}{" marked" if key and choice.right else ""}"></span>'
        f"<b>{letter(index)}</b><span>{inline_html(choice.text)}</span></li>"
        for index, choice in enumerate(question.choices)
    ]
    parts = [to_html(question.text), f'<ol class="choices">{"".join(rows)}</ol>' if rows else ""]
    if key:
        answer = f"<p><b>Answer: {escape(question.answer())}</b></p>"
        parts.append(f'<div class="solution">{answer}{solution_html(template, question)}</div>')
    else:
        parts.append(f'<div style="height: {6 + 12 * template.points}mm"></div>')
        if question.kind == "numeric":
            parts.append(f'<p class="answer">Answer: <span></span> {escape(question.unit)}</p>')
    heading = f"<h2>Question {number} <span>{plural(template.points, 'point')}</span></h2>"
    return f"<section>{heading}{''.join(parts)}</section>"


def sections(exam: Exam, *, key: bool) -> str:
    numbered = enumerate(exam.questions, 1)
    return "\n".join(question_section(number, *entry, key=key) for number, entry in numbered)


def rules(exam: Exam) -> list[str]:
    several = any(question.kind == "multiple" for _, question in exam.questions)
    return [PARTIAL_CREDIT] if several else []


def exam_html(exam: Exam) -> bytes:
    name = '<p class="name">Name: <span></span> Student number: <span></span></p>'
    how = "Use the space below each question for your work. Round only your final answer. "
    notes = to_html([how + UNITS, *rules(exam)])
    body = f'{name}<div class="notes">{notes}</div>\n{sections(exam, key=False)}'
    return page(exam, exam.title, f"Version {exam.version}", body)


def key_html(exam: Exam, seed: str) -> bytes:
    rows = [
        [str(number), question.answer(), str(template.points), f"`{template.id}`"]
        for number, (template, question) in enumerate(exam.questions, 1)
    ]
    secret = f"The seed is `{seed}`. Anyone who knows it can generate this key."
    notes = to_html([secret, *rules(exam)])
    summary = block_html(Table(["Question", "Answer", "Points", "Template"], rows))
    body = f'<div class="notes">{notes}</div>{summary}\n{sections(exam, key=True)}'
    return page(exam, f"Key: {exam.title}", f"Key to version {exam.version}", body)
