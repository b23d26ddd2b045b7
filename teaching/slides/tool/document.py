"""Runs pandoc, and reads and makes the nodes of its syntax tree."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]

TOOL = Path(__file__).resolve().parent
# Text is never HTML or TeX, so that `vector<int>` outside a code span is not lost.
MARKDOWN = "markdown-implicit_figures-raw_tex-citations-auto_identifiers-subscript-superscript"


class DeckError(Exception):
    """Something that the author of a deck must fix."""


def run_pandoc(text: str, *options: str) -> str:
    process = subprocess.run(
        ["pandoc", *options], input=text, capture_output=True, encoding="utf-8", check=False
    )
    if process.returncode != 0:
        raise DeckError(f"pandoc failed: {process.stderr.strip()}")
    return process.stdout


def parse(markdown: str) -> Node:
    options = [f"--from={MARKDOWN}-raw_html", f"--lua-filter={TOOL / 'typography.lua'}"]
    tree: Node = json.loads(run_pandoc(markdown, *options, "--to=json"))
    return tree


def write(tree: Node, *options: str) -> str:
    return run_pandoc(json.dumps(tree), "--from=json", *options)


def find_all(tree: object, *kinds: str) -> Iterator[Node]:
    if isinstance(tree, dict):
        if tree.get("t") in kinds:
            yield tree
        yield from find_all(tree.get("c"), *kinds)
    elif isinstance(tree, list):
        for child in tree:
            yield from find_all(child, *kinds)


def text_of(tree: object) -> str:
    pieces = []
    for node in find_all(tree, "Str", "Code", "CodeBlock", "Math", "Space", "SoftBreak", "Para"):
        if node["t"] == "Str":
            pieces.append(node["c"])
        elif node["t"] in ("Code", "CodeBlock", "Math"):
            pieces.append(node["c"][1])
        else:
            pieces.append(" ")
    return "".join(pieces).strip()


def classes_of(block: Node) -> list[str]:
    return list(block["c"][0][1]) if block["t"] in ("Div", "CodeBlock") else []


def words(text: str) -> list[Node]:
    return [{"t": "Str", "c": text}]


def paragraph(text: str) -> Node:
    return {"t": "Para", "c": words(text)}


def heading(level: int, inlines: list[Node]) -> Node:
    return {"t": "Header", "c": [level, ["", [], []], inlines]}


def div(classes: str, blocks: list[Node]) -> Node:
    return {"t": "Div", "c": [["", classes.split(), []], blocks]}
