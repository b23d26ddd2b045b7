"""Chooses the templates of an exam."""

import difflib
import re
from collections.abc import Sequence

from bank.catalogue import all_templates, lesson_folders, templates_of
from bank.draw import Draw
from bank.markup import plural
from bank.template import Template


class UsageError(Exception):
    """Its text tells the user what is wrong, and what to do."""


def words_of(arguments: Sequence[str]) -> list[str]:
    """A list may be separated by commas or by spaces."""
    return list(dict.fromkeys(" ".join(arguments).lower().replace(",", " ").split()))


def parse_chapters(words: Sequence[str]) -> list[int]:
    known = lesson_folders()
    by_folder = {folder.name: number for number, folder in known.items()}
    chapters: set[int] = set()
    for word in words:
        numbers = re.fullmatch(r"([0-9]{1,2})(?:[-–]([0-9]{1,2}))?", str(by_folder.get(word, word)))
        span = range(int(numbers[1]), int(numbers[2] or numbers[1]) + 1) if numbers else range(0)
        if not span or any(chapter not in known for chapter in span):
            raise UsageError(
                f"--chapters: '{word}' is not a chapter or a range of chapters. They are "
                f"{min(known)} to {max(known)}. Write, for example, --chapters 1-5,7."
            )
        chapters.update(span)
    return sorted(chapters)


def find_templates(option: str, ids: Sequence[str]) -> list[Template]:
    known = {template.id: template for template in all_templates()} if ids else {}
    for wanted in ids:
        if wanted not in known:
            containing = [one for one in known if wanted in one]
            similar = containing or difflib.get_close_matches(wanted, known, n=1)
            advice = f"Did you mean {similar[0]}?" if similar else "--list shows them."
            raise UsageError(f"{option}: there is no template '{wanted}'. {advice}")
    return [known[wanted] for wanted in ids]


def spread(named: list[Template], others: list[Template], total: int, seed: str) -> list[Template]:
    """Adds random templates to the named ones, each from a chapter that has the fewest so far."""
    ticket = {one.id: Draw(f"{one.id}/{seed}/selection").integer(0, 10**9) for one in others}
    chosen, rest = list(named), sorted(others, key=lambda one: ticket[one.id])
    while len(chosen) < total:
        chosen.append(min(rest, key=lambda one: sum(t.chapter == one.chapter for t in chosen)))
        rest.remove(chosen[-1])
    return chosen


def select(
    chapters: list[str], templates: list[str], without: list[str], questions: int | None, seed: str
) -> list[Template]:
    """Templates that are named alone keep their order. Otherwise the order is the book's."""
    named = find_templates("--templates", templates)
    unwanted = find_templates("--without", without)
    if both := [one.id for one in named if one in unwanted]:
        raise UsageError(f"{both[0]} is in both --templates and --without. Remove it from one.")
    numbers = parse_chapters(chapters) if chapters or named else list(lesson_folders())
    others = [t for one in numbers for t in templates_of(one) if t not in [*named, *unwanted]]
    available = len(named) + len(others)
    if available == 0:
        raise UsageError("No template is left. Add chapters, or exclude fewer templates.")
    if questions is not None and questions > available:
        raise UsageError(
            f"--questions {questions}: the selection has only {plural(available, 'template')}. "
            "Ask for fewer questions, or add chapters."
        )
    if questions is not None and questions < len(named):
        raise UsageError(
            f"--questions {questions}: --templates names {len(named)} templates, and all are used. "
            "Ask for more questions, or name fewer templates."
        )
    chosen = spread(named, others, questions or available, seed)
    if not others:
        return chosen
    return sorted(chosen, key=lambda one: (one.chapter, templates_of(one.chapter).index(one)))
