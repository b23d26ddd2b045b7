"""What a deck takes from its lesson: listings, figures, predictions and the exercises.

A comment in the deck, such as `<!-- listing: FILE -->`, is replaced by the lesson's own Markdown
before pandoc reads the deck. A listing that is written out is compared with its file instead.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from document import DeckError

LISTING = re.compile(r"^<!-- listing: (\S+) -->\n```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PREDICTION = re.compile(r"^\*\*Predict\.\*\* .*?(?=\n\n)", re.MULTILINE | re.DOTALL)
FIGURE = re.compile(r"!\[([^\]]*)\]\(([^)]+)\)")
LINK = re.compile(r"(`[^`]*`)|\[([^\]]*)\]\([^)]*\)")  # A code span is skipped.
COMMENT = re.compile(
    r"^<!-- (\w+)(?:: ([^\n]*?))? -->$(?:\n```(\w+)\n(.*?)^```$)?", re.MULTILINE | re.DOTALL
)
REMARK = r"(?: +//.*$)?"
ELISION = re.compile(r"^ *(?:// )?\.\.\.\n", re.MULTILINE)


@dataclass(frozen=True)
class Lesson:
    folder: Path
    text: str  # Of all its pages.


def read_lesson(folder: Path) -> Lesson:
    pages = sorted(folder.glob("*.md"), key=lambda page: (page.name != "README.md", page.name))
    return Lesson(folder, "\n\n".join(page.read_text("utf-8") for page in pages) + "\n\n")


def without_links(text: str) -> str:
    return LINK.sub(lambda found: found[1] or found[2], text)


def one_line(text: str) -> str:
    return " ".join(without_links(text).split())


def predictions_of(lesson: Lesson) -> list[str]:
    return [one_line(text) for text in PREDICTION.findall(lesson.text)]


def questions_in(prediction: str) -> list[str]:
    """The sentences that a deck must repeat. It may shorten those that only give the context."""
    sentences = re.split(r"(?<=[.?]) (?=[A-Z`$])", prediction.removeprefix("**Predict.** "))
    return [sentence for sentence in sentences if sentence.endswith("?")] or sentences


def file_of(lesson: Lesson, name: str) -> Path:
    path = (lesson.folder / name).resolve()
    if not path.is_file():
        raise DeckError(f"there is no file {name} in chapters/{lesson.folder.name}")
    return path


def machine_of(output: Path) -> str:
    """Recorded output names its machine in its first line."""
    first = output.read_text("utf-8").partition("\n")[0]
    return first[2:] if output.suffix == ".txt" and first.startswith("# ") else ""


def machines_of_plot(figure: Path) -> list[str]:
    script = figure.with_suffix(".gnuplot")
    names = re.findall(r"[\w-]+\.txt", script.read_text("utf-8")) if script.is_file() else []
    return [machine_of(data) for name in names if (data := figure.with_name(name)).is_file()]


def description_of(lesson: Lesson, name: str) -> str:
    """The alternative text of a figure, which this lesson or another one must show."""
    figure = file_of(lesson, name)
    for page in [*lesson.folder.glob("*.md"), *lesson.folder.parent.glob("**/*.md")]:
        for description, link in FIGURE.findall(page.read_text("utf-8")):
            if (page.parent / link).resolve() == figure:
                return one_line(description)
    raise DeckError(f"no lesson shows the figure {name}: use the lesson's own file")


def words_of(code: str) -> list[str]:
    return code.replace("\\\n", "\n").split()


def check_listing(code: str, file: Path) -> None:
    """A listing is whole, consecutive lines of its file, except where a line `...` skips some.

    To allow larger type, a line can be broken at a space, and can omit the comment at its end.
    """
    source, position = file.read_text("utf-8").replace("\\\n", "\n"), 0
    for words in filter(None, map(words_of, ELISION.split(code))):
        pattern = r"^[ \t]*" + rf"{REMARK}\s+".join(map(re.escape, words)) + rf"{REMARK}[ \t]*$"
        found = re.compile(pattern, re.MULTILINE).search(source, position)
        if not found:
            known = " ".join(source.split())
            lines = [" ".join(words_of(line + "\n")) for line in ELISION.sub("", code).splitlines()]
            wrong = [f"it has no line `{line}`" for line in lines if line not in known]
            cause = wrong[0] if wrong else "show whole lines, and mark skipped ones with `...`"
            raise DeckError(f"the listing does not match {file.name}: {cause}")
        position = found.end()


def only_match(candidates: list[str], wanted: str, what: str) -> str:
    found = list(dict.fromkeys(text for text in candidates if wanted in text))
    if len(found) == 1:
        return found[0]
    if wanted:
        what += f" with `{wanted}`"
    advice = ": name words that only one of them contains" if found else ""
    raise DeckError(f"the lesson has {len(found) or 'no'} {what}{advice}")


def source_note(text: str) -> str:
    return f"\n\n```source\n{text}\n```\n" if text else ""


def listing(lesson: Lesson, argument: str, language: str | None, code: str | None) -> str:
    name, _, wanted = argument.partition(" with ")
    file = file_of(lesson, name)
    if code is None:
        shown = {text: kind for path, kind, text in LISTING.findall(lesson.text) if path == name}
        code = only_match(list(shown), wanted, f"listings of {name}")
        language = shown[code]
    check_listing(code, file)
    machine = machine_of(file)
    code = code.removeprefix(f"# {machine}\n")
    return f"```{{.{language} .checked}}\n{code}```{source_note(machine or file.name)}"


def exercises(lesson: Lesson) -> str:
    table = re.search(r"^## Exercises\n.*?^(\|.*?)\n\n", lesson.text, re.MULTILINE | re.DOTALL)
    if not table:
        raise DeckError("the lesson has no table of exercises")
    return without_links(table[1]).replace("Core or optional", "Kind")


def expand(lesson: Lesson, markdown: str) -> str:
    def replace(comment: re.Match[str]) -> str:
        verb, argument = comment[1], comment[2] or ""
        if verb == "listing":
            return listing(lesson, argument, comment[3], comment[4])
        if verb == "predict":
            text = only_match(predictions_of(lesson), argument, "predictions")
        elif verb == "measured":
            machine = machine_of(file_of(lesson, argument)) if argument.endswith(".txt") else None
            if machine == "":
                raise DeckError(f"the first line of {argument} names no machine: write its name")
            text = source_note(machine or argument)
        elif verb == "exercises":
            text = exercises(lesson)
        else:
            raise DeckError(f"`{verb}` is not listing, predict, measured or exercises")
        return text + "\n" + "".join(comment[0].partition("\n")[1:])

    return COMMENT.sub(replace, markdown)
