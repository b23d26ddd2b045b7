"""The book's pages and their order, which come from the repository's folders."""

from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]


def name_of(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()


def title_of(page: Path) -> str:
    return page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ").replace("`", "")


def manifest_of(task: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = yaml.safe_load(task.with_name("exercise.yaml").read_text("utf-8"))
    return manifest


def lessons_of(chapter: str) -> list[Path]:
    """README.md, and then any further pages."""
    pages = (ROOT / "chapters" / chapter).glob("*.md")
    return sorted(pages, key=lambda page: (page.name != "README.md", page))


def tasks_of(chapter: str) -> list[Path]:
    manifests = (ROOT / "exercises" / chapter).glob("*/exercise.yaml")
    tasks = [manifest.with_name("README.md") for manifest in manifests]
    return sorted(tasks, key=lambda task: (manifest_of(task)["order"], task))


def solution_of(task: Path) -> Path:
    return ROOT / "solutions" / task.relative_to(ROOT / "exercises")


def chapters() -> dict[str, str]:
    """The title of each, by its id. A chapter may have exercises and no lesson."""
    folders = [*ROOT.glob("chapters/[0-9][0-9]-*/"), *ROOT.glob("exercises/[0-9][0-9]-*/")]
    ids = sorted(
        {folder.name for folder in folders if lessons_of(folder.name) or tasks_of(folder.name)}
    )
    return {id: title_of(lessons_of(id)[0]) if lessons_of(id) else id for id in ids}


def manual_pages() -> list[Path]:
    """In the order of the README's closing table, and then those that it leaves out."""
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    pages = sorted((ROOT / "docs").glob("*.md"))
    return sorted(pages, key=lambda page: text.rfind(f"({name_of(page)})") % len(text))


def teaching_pages() -> list[Path]:
    """The index, the plans, and the manuals of the slides and of the question bank."""
    folder = ROOT / "teaching"
    pages = [*folder.glob("plans/**/*.md"), *folder.glob("*/README.md"), folder / "README.md"]
    return sorted(set(pages), key=lambda page: (page.parent, page.name != "README.md", page))
