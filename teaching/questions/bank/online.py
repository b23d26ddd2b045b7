"""What the exports for Moodle and Canvas have in common."""

from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from bank.catalogue import reference
from bank.markup import Number, num, to_html
from bank.question import Question
from bank.template import Template

# A platform may read "1,234" as 1.234, depending on the student's language.
HOW_TO_TYPE = "Type only the number, with no unit and no separator between thousands."


@dataclass(frozen=True)
class Pool:
    """The variants of one template, of which a student gets one."""

    template: Template
    questions: list[Question]


def question_html(question: Question) -> str:
    notes = [HOW_TO_TYPE] if question.kind == "numeric" else []
    return to_html([*question.text, *notes])


def solution_html(template: Template, question: Question) -> str:
    return to_html([*question.solution, reference(template)])


def digits(value: Number, decimals: int = 4) -> str:
    return num(value, decimals).replace(",", "")


def node(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    """An XML element that contains either other elements or one text."""
    element = Element(tag, attributes)
    for part in content:
        if isinstance(part, str):
            element.text = part
        else:
            element.append(part)
    return element


def xml_file(root: Element) -> bytes:
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
