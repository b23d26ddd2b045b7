"""Templates, and questions with their answers, as plain text for a terminal."""

from bank.catalogue import reference
from bank.markup import Table, plural, table_text, to_text
from bank.question import Question, letter
from bank.template import Template


def preview(template: Template, variant: int, question: Question, *, answer: bool) -> str:
    choices = [f"  {letter(at)}. {one.text}" for at, one in enumerate(question.choices)]
    parts = [
        f"== {template.id}, variant {variant}, {plural(template.points, 'point')}",
        to_text(question.text),
        "\n".join(choices),
    ]
    if answer:
        parts += [f"Answer: {question.answer()}", to_text(question.solution), reference(template)]
    return "\n\n".join(filter(None, parts)) + "\n"


def table_of_templates(templates: list[Template]) -> str:
    rows = [[one.id, one.question("").kind, str(one.points), one.section] for one in templates]
    return table_text(Table(["Template", "Kind", "Points", "Section of the lesson"], rows))
