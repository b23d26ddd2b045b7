"""Finds the templates, and the chapters and sections of the lessons that they belong to."""

import importlib
import re
from functools import cache
from pathlib import Path

from bank.template import Template

HERE = Path(__file__).resolve().parents[1]
ROOT = HERE.parents[1]


@cache
def lesson_folders() -> dict[int, Path]:
    lessons = sorted(ROOT.glob("chapters/[0-9][0-9]-*/README.md"))
    return {int(lesson.parent.name[:2]): lesson.parent for lesson in lessons}


@cache
def templates_of(chapter: int) -> list[Template]:
    """In the order in which they are defined."""
    files = sorted(HERE.glob(f"templates/ch{chapter:02}_*.py"))
    modules = [importlib.import_module(f"templates.{file.stem}") for file in files]
    return [one for module in modules for one in vars(module).values() if isinstance(one, Template)]


def all_templates() -> list[Template]:
    return [one for chapter in lesson_folders() for one in templates_of(chapter)]


@cache
def headings_of(chapter: int) -> list[str]:
    """Of all the lesson's pages. The first is the chapter's title."""
    pages = sorted(lesson_folders()[chapter].glob("*.md"), key=lambda p: (p.stem != "README", p))
    text = "\n".join(page.read_text("utf-8") for page in pages)
    prose = re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL)
    return re.findall(r"^#+ (.+)$", prose, flags=re.MULTILINE)


def chapter_title(chapter: int) -> str:
    """Without its number."""
    return headings_of(chapter)[0].partition(". ")[2].replace("`", "")


def reference(template: Template) -> str:
    title = chapter_title(template.chapter)
    return f"Lesson: chapter {template.chapter} ({title}), section “{template.section}”."
