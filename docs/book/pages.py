"""MkDocs hook: puts the repository's pages in the site, and makes pages of linked source files."""

import html
import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from contents import (
    ROOT,
    chapters,
    lessons_of,
    manifest_of,
    manual_pages,
    name_of,
    solution_of,
    tasks_of,
    teaching_pages,
    title_of,
)

PICTURES = {".svg", ".png", ".jpg", ".gif"}
LANGUAGES = {".hpp": "cpp", ".h": "cpp", ".cu": "cuda", ".sbatch": "bash", ".txt": "text"}
UNSEARCHED = "---\nsearch:\n  exclude: true\n---\n"

# Code comes first, so that nothing inside it is taken for a link.
LINK = re.compile(
    r"(?:<!-- listing: (?P<listing>\S+) -->\n(?P<opening> *```\w+)(?P<rest>.*?```))"
    r"|````.*?````|```.*?```|`[^`]*`|\]\((?P<target>[^)#:\s]+)(?P<anchor>#[^)\s]*)?\)",
    re.DOTALL,
)

Entry = str | dict[str, "str | list[Entry]"]


def is_page(path: Path) -> bool:
    """A slide deck is in pandoc's Markdown, so the site shows it as a source file."""
    return path.suffix == ".md" and not path.match("teaching/slides/[0-9]*")


def address_of(path: Path) -> str:
    """Where MkDocs is told that a file or folder is. Web hosts drop names that start with a dot."""
    name = re.sub(r"(^|/)\.(?=\w)", r"\1dot-", name_of(path))
    if path.is_dir():
        return posixpath.normpath(f"{name}/README.md")
    return name if is_page(path) or path.suffix in PICTURES else f"{name}.md"


def entry(id: str, title: str, page: Path) -> Entry:
    return {f"<code>{id}</code> {html.escape(title, quote=False)}": name_of(page)}


def navigation() -> list[Entry]:
    course: list[Entry] = []
    solutions: list[Entry] = []
    for chapter, title in chapters().items():
        lessons, tasks = lessons_of(chapter), tasks_of(chapter)
        pages = [entry(chapter, "Lesson", page) for page in lessons[:1]]
        pages += [name_of(page) for page in lessons[1:]]
        pages += [entry(task.parent.name, title_of(task), task) for task in tasks]
        course.append({title: pages})
        if tasks:
            answers = [entry(task.parent.name, title_of(task), solution_of(task)) for task in tasks]
            solutions.append({title: answers})
    manual: list[Entry] = [name_of(page) for page in manual_pages()]
    return [
        {"Overview": "README.md"},
        "chapters/README.md",
        *course,
        "chapters/glossary.md",
        {"Manual": manual},
        {"Teaching": [name_of(page) for page in teaching_pages()]},
        {"Solutions": solutions},
    ]


def with_pass_mark(text: str, task: Path) -> str:
    """Only the manifest has the value, so that an instructor changes it in one place."""
    mark = manifest_of(task).get("speed", {}).get("pass_mark")
    value = f" ({mark} times the speed of the reference)" if mark else ""
    return re.sub(
        r"\[pass\s+mark\]\(exercise\.yaml\)(\s+for\s+speed)?", rf"\g<0>{value}", text, count=1
    )


def markdown_of(path: Path) -> str:
    if path.is_dir():
        names = sorted(entry.name for entry in path.iterdir())
        return f"{UNSEARCHED}# {name_of(path)}\n\n" + "".join(f"- [`{n}`]({n})\n" for n in names)
    text = path.read_text(encoding="utf-8")
    if path.name == "README.md" and path.with_name("exercise.yaml").exists():
        return with_pass_mark(text, path)
    if is_page(path):
        # A search should not give an answer away.
        has_answers = path.is_relative_to(ROOT / "solutions") or path.name == "key.md"
        return UNSEARCHED + text if has_answers else text
    owner = next(folder for folder in path.parents if (folder / "README.md").exists())
    back = posixpath.relpath(owner / "README.md", path.parent)
    language = LANGUAGES.get(path.suffix, path.suffix[1:] or "text")
    return (
        f"{UNSEARCHED}# `{path.name}`\n\n"
        f"`{name_of(path)}` belongs to [{title_of(owner / 'README.md')}]({back}).\n\n"
        f'````{language} linenums="1"\n{text}````\n'
    )


def relink(page: Path, waiting: list[Path]) -> str:
    """The page with its links pointed at the book's pages. Adds their targets to `waiting`."""
    folder = page if page.is_dir() else page.parent

    def follow(link: str) -> str:
        target = (folder / link).resolve()
        if not target.exists() or not target.is_relative_to(ROOT):
            return link  # MkDocs reports it.
        if (target / "README.md").exists():
            target /= "README.md"
        waiting.append(target)
        return posixpath.relpath(address_of(target), posixpath.dirname(address_of(page)) or ".")

    def replace(match: re.Match[str]) -> str:
        if match["target"]:
            return f"]({follow(match['target'])}{match['anchor'] or ''})"
        if match["listing"]:
            if match["opening"].endswith("text"):
                caption = "Output"
            else:
                caption = f"[{Path(match['listing']).name}]({follow(match['listing'])})"
            return f"{caption}\n{{.listing}}\n\n{match['opening']}{match['rest']}"
        return match[0]

    return LINK.sub(replace, markdown_of(page))


def on_config(config: MkDocsConfig) -> None:
    config.nav = navigation()


def on_files(files: Files, config: MkDocsConfig) -> Files:
    patterns = ["README.md", "docs/*.md", "chapters/**/*.md"]
    patterns += ["exercises/*/*/README.md", "solutions/*/*/README.md"]
    waiting = [page for pattern in patterns for page in ROOT.glob(pattern)]
    waiting += teaching_pages()
    while waiting:
        path = waiting.pop()
        if files.get_file_from_path(address_of(path)) is None:
            content = path.read_bytes() if path.suffix in PICTURES else relink(path, waiting)
            files.append(File.generated(config, address_of(path), content=content))
    return files
