"""Moodle XML, with a category for each template, from which a quiz draws a random question."""

import re
from collections.abc import Sequence
from fractions import Fraction
from html import unescape
from xml.etree.ElementTree import Element

from bank.catalogue import chapter_title
from bank.markup import inline_html
from bank.online import Pool, digits, node, question_html, solution_html, xml_file
from bank.question import Choice, Question
from bank.template import Template


def html_field(tag: str, html: str, **attributes: str) -> Element:
    # Moodle's filters would turn the (n) of `f(n)` into an emoticon. They skip <pre> and nolink.
    unfiltered = re.sub(r"(?<!<pre>)<code>[^<]*</code>", r'<span class="nolink">\g<0></span>', html)
    return node(tag, node("text", unfiltered), format="html", **attributes)


def category(title: str, template: Template) -> Element:
    chapter = f"{template.chapter:02} {chapter_title(template.chapter)}"
    # A slash in a name is doubled. Moodle removes the spaces, which keep it apart from a separator.
    # It also removes what looks like a tag.
    replacements = str.maketrans({"/": "//", "<": "⟨", ">": "⟩"})
    path = " / ".join(name.translate(replacements) for name in ["top", title, chapter, template.id])
    return node("question", node("category", node("text", path)), type="category")


def percent_for(choice: Choice, question: Question) -> Fraction:
    """With several right choices, marking all choices earns nothing."""
    if question.kind == "single":
        return Fraction(100 if choice.right else 0)
    alike = sum(other.right == choice.right for other in question.choices)
    return Fraction(100 if choice.right else -100, alike)


def answer_fields(question: Question) -> list[Element]:
    if question.kind == "numeric":
        value = node("text", digits(question.value))
        return [
            node("answer", value, node("tolerance", digits(question.tolerance)), fraction="100")
        ]
    return [
        node("single", "true" if question.kind == "single" else "false"),
        node("shuffleanswers", "true"),
        node("answernumbering", "ABCD"),
        node("showstandardinstruction", "0"),
        *(
            html_field(
                "answer", inline_html(one.text), fraction=digits(percent_for(one, question), 5)
            )
            for one in question.choices
        ),
    ]


def moodle_question(template: Template, variant: int, question: Question) -> Element:
    return node(
        "question",
        node("name", node("text", f"{template.id} {variant:03}")),
        html_field("questiontext", question_html(question)),
        html_field("generalfeedback", solution_html(template, question)),
        node("defaultgrade", str(template.points)),
        *answer_fields(question),
        type="numerical" if question.kind == "numeric" else "multichoice",
    )


def as_cdata(xml: str) -> str:
    """Outside CDATA, Moodle's parser drops a space between two entities, as in `</i> <i>`."""
    return re.sub(r"(?<=<text>)[^<]*&[^<]*", lambda text: f"<![CDATA[{unescape(text[0])}]]>", xml)


def moodle_xml(title: str, pools: Sequence[Pool]) -> bytes:
    quiz = node("quiz")
    for pool in pools:
        quiz.append(category(title, pool.template))
        for variant, question in enumerate(pool.questions, 1):
            quiz.append(moodle_question(pool.template, variant, question))
    return as_cdata(xml_file(quiz).decode()).encode()
