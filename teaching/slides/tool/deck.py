"""Reads a deck into slides, and checks it against its lesson."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from document import DeckError, Node, classes_of, find_all, paragraph, parse, text_of, words
from lesson import (
    Lesson,
    description_of,
    expand,
    file_of,
    machines_of_plot,
    one_line,
    predictions_of,
    questions_in,
)

LABELS = {"predict": "Predict", "answer": "Answer", "discuss": "Discuss in pairs"}


@dataclass
class Box:
    """A rectangle on a slide."""

    kind: str  # text, question, code, command, table, formula or figure
    blocks: list[Node]


Column = list[Box]
Row = list[Column]


@dataclass
class Slide:
    title: list[Node]
    kind: str  # "lecture" for a title slide, a key of LABELS, or "plain".
    label: str
    rows: list[Row] = field(default_factory=list)
    notes: list[Node] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)

    def boxes(self) -> list[Box]:
        return [box for row in self.rows for column in row for box in column]

    def footer(self) -> str:
        return "  ·  ".join(dict.fromkeys(filter(None, self.sources)))


@dataclass
class Deck:
    name: str
    slides: list[Slide]
    tree: Node

    def with_blocks(self, blocks: list[Node]) -> Node:
        return {**self.tree, "meta": {}, "blocks": blocks}

    def place(self, index: int) -> str:
        return f'slide {index + 1}, "{text_of(self.slides[index].title)}"'


def kind_of(block: Node) -> str:
    if block["t"] == "CodeBlock":
        classes = classes_of(block)
        if "checked" not in classes and not {"sh", "sketch"} & set(classes):
            raise DeckError("code needs a <!-- listing: FILE --> before it, or the type sketch")
        return "command" if "sh" in classes else "code"
    if block["t"] == "Table":
        return "table"
    if block["t"] == "Div":
        raise DeckError(f"`::: {' '.join(classes_of(block))}` is unknown or misplaced")
    if block["t"] == "Para" and text_of(block).startswith("Predict."):
        return "question"
    if block["t"] == "Para" and len(block["c"]) == 1:
        only = block["c"][0]
        if only["t"] == "Image":
            return "figure"
        if only["t"] == "Math" and only["c"][0]["t"] == "DisplayMath":
            return "formula"
    return "text"


def read_column(blocks: list[Node], slide: Slide, lesson: Lesson) -> Column:
    boxes: Column = []
    for block in blocks:
        if classes_of(block) == ["source"]:
            slide.sources.append(block["c"][1])
            continue
        kind = kind_of(block)
        if kind == "figure":
            image = block["c"][0]["c"]
            image[1] = words(description_of(lesson, image[2][0]))
            figure = file_of(lesson, image[2][0])
            image[2][0] = str(figure)
            slide.sources += machines_of_plot(figure)
        elif kind in ("code", "command"):
            block["c"][0][1] = ["cpp"] if "cpp" in classes_of(block) else []
        elif kind != "formula":
            for node in find_all(block, "Math", "Image", "CodeBlock"):
                raise DeckError(f"`{text_of(node)}` must be a paragraph of its own, with $$ or ```")
        if kind == "table":
            for column in block["c"][2]:
                column[1] = {"t": "ColWidthDefault"}
        if kind == "text" and boxes and boxes[-1].kind == "text":
            boxes[-1].blocks.append(block)
        else:
            boxes.append(Box(kind, [block]))
    return boxes


def fill_slide(slide: Slide, blocks: list[Node], lesson: Lesson) -> None:
    rows: list[list[list[Node]]] = []
    previous = "left"
    for block in blocks:
        name = "".join(classes_of(block)) if block["t"] == "Div" else ""
        if name == "notes":
            if slide.notes:
                raise DeckError("it has notes twice: start the next slide with `###` and a space")
            slide.notes = block["c"][1]
            continue
        if name == "left":
            rows.append([block["c"][1]])
        elif name == "right" and rows and previous == "left":
            rows[-1].append(block["c"][1])
        elif previous:
            rows.append([[block]])
        else:
            rows[-1][0].append(block)
        previous = name
    for row in rows:
        columns = [boxes for part in row if (boxes := read_column(part, slide, lesson))]
        slide.rows += [columns] if columns else []
    if any(box.kind == "question" for box in slide.boxes()):
        slide.kind = "predict"
    slide.label = LABELS.get(slide.kind, slide.label)
    if not text_of(slide.notes):
        raise DeckError("it has no notes: add them between `::: notes` and `:::`")
    if ":::" in text_of(list(find_all(blocks, "Str"))):
        raise DeckError("a `:::` is not closed, or needs an empty line before it")
    if "<!" in text_of(list(find_all(blocks, "Str"))):
        raise DeckError("write a comment as `<!-- listing: FILE -->`, on a line of its own")
    for node in find_all([slide.notes, slide.title], "Math"):
        raise DeckError(f"write `{text_of(node)}` more simply in a title or in notes")


def expand_by_slide(markdown: str, lesson: Lesson, problems: list[str]) -> str:
    parts, line = [], 1
    for part in re.split(r"^(?=### )", markdown, flags=re.MULTILINE):
        try:
            parts.append(expand(lesson, part))
        except DeckError as error:
            problems.append(f'line {line}, "{part.splitlines()[0].lstrip("# ")}": {error}')
        line += part.count("\n")
    return "".join(parts)


def split_at_headings(blocks: list[Node]) -> list[tuple[Node, list[Node]]]:
    if not blocks or blocks[0]["t"] != "Header" or blocks[0]["c"][0] != 1:
        raise DeckError("a deck starts with its title, such as `# 1. Speed-up and scaling`")
    parts: list[tuple[Node, list[Node]]] = []
    for block in blocks:
        if block["t"] == "Header" and block["c"][0] <= 3:
            parts.append((block, []))
        else:
            parts[-1][1].append(block)
    return parts


def read_slides(deck: Deck, lesson: Lesson, problems: list[str]) -> None:
    """A section has no slide. It labels its slides, and its duration goes into the notes."""
    section, timing = "", ""
    lecture_notes: list[Node] = []
    for header, blocks in split_at_headings(deck.tree["blocks"]):
        level, (_, classes, attributes), title = header["c"]
        if level == 2:
            section, minutes = text_of(title), dict(attributes).get("minutes", "")
            if blocks or not minutes.isdigit():
                problems.append(f"write `## {section} {{minutes=N}}`, and then a `###` slide")
            timing = f"{section}: about {minutes} minutes."
            lecture_notes.append(paragraph(timing))
            continue
        slide = Slide(title, "lecture" if level == 1 else "".join(classes) or "plain", section)
        deck.slides.append(slide)
        try:
            if set(classes) - {"answer", "discuss"} or len(classes) > 1:
                raise DeckError("a slide can be marked {.answer} or {.discuss}")
            fill_slide(slide, blocks, lesson)
        except DeckError as error:
            problems.append(f"{deck.place(len(deck.slides) - 1)}: {error}")
        if level == 1:
            slide.label, lecture_notes = "Forkjoin: a hands-on course in parallel C++", slide.notes
        elif timing:
            slide.notes.insert(0, {"t": "Para", "c": [{"t": "Strong", "c": words(timing)}]})
            timing = ""


def check_predictions(deck: Deck, markdown: str, lesson: Lesson) -> list[str]:
    shown = re.sub(r"^::: notes$.*?^:::$", "", markdown, flags=re.MULTILINE | re.DOTALL)
    asked = [one_line(part) for part in shown.split("\n### ") if "**Predict.**" in part]
    problems = [
        f"no slide asks the lesson's prediction: {' '.join(questions)}"
        for questions in map(questions_in, predictions_of(lesson))
        if not any(all(question in slide for question in questions) for slide in asked)
    ]
    kinds = [slide.kind for slide in deck.slides] + [""]
    for index, kind in enumerate(kinds):
        if kind == "predict" and kinds[index + 1] != "answer":
            problems.append(f"{deck.place(index)}: the next slide must be marked {{.answer}}")
    return problems


def check_examples(markdown: str, lesson: Lesson) -> list[str]:
    files = lesson.folder.parent.glob("*/*.c*")
    known = {file.stem.replace("_", "-") for file in files}
    named = set(re.findall(r"forkjoin\s+run\s+([a-z][a-z0-9-]*)", markdown))
    return [f"`./forkjoin run {name}` names no example" for name in sorted(named - known)]


def read_deck(file: Path, lesson: Lesson) -> Deck:
    problems: list[str] = []
    text = "".join(line.rstrip() + "\n" for line in file.read_text("utf-8-sig").splitlines())
    markdown = expand_by_slide(text, lesson, problems)
    deck = Deck(file.stem, [], parse(markdown))
    if not problems:
        read_slides(deck, lesson, problems)
        problems += check_predictions(deck, markdown, lesson) + check_examples(markdown, lesson)
    if problems:
        raise DeckError("\n".join(problems))
    return deck
