"""A template is a function that draws numbers and returns a question.

Each variant has a random stream of its own, named by the seed, the template's id and a counter. So
neither another template nor the number of variants that are asked for changes a variant.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bank.draw import Draw, UnsuitableDraw
from bank.markup import to_text
from bank.question import Question

Make = Callable[[Draw], Question]

MOST_DRAWS = 2000
# After so many known variants in a row, a template is taken to have no more.
MOST_REPEATS = 300


@dataclass(frozen=True)
class Template:
    id: str
    chapter: int
    section: str
    points: int
    make: Make

    def question(self, stream: str) -> Question:
        draw = Draw(f"{self.id}/{stream}")
        for _ in range(MOST_DRAWS):
            try:
                question = self.make(draw)
            except UnsuitableDraw:
                continue
            return replace(question, choices=tuple(draw.shuffled(question.choices)))
        raise RuntimeError(f"The template {self.id} rejected {MOST_DRAWS} draws in a row.")

    def variants(self, seed: str, wanted: int) -> list[Question]:
        """Different questions: fewer than wanted only if the template has no more."""
        found: dict[str, Question] = {}
        counter = repeats = 0
        while len(found) < wanted and repeats < MOST_REPEATS:
            question = self.question(f"{seed}/{counter}")
            wording = to_text([*question.text, *sorted(one.text for one in question.choices)])
            repeats = repeats + 1 if wording in found else 0
            found.setdefault(wording, question)
            counter += 1
        return list(found.values())


def template(section: str, points: int) -> Callable[[Make], Template]:
    """Makes `amdahl_speedup` in templates/ch01_speedup.py the template `01-amdahl-speedup`.

    `section` is a heading of the chapter's lesson, and `points` is from 1 to 4.
    """

    def register(make: Make) -> Template:
        chapter = int(make.__module__.rpartition(".")[2][2:4])
        name = make.__name__.replace("_", "-")
        return Template(f"{chapter:02}-{name}", chapter, section, points, make)

    return register
