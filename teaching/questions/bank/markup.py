"""The text of a question, as plain text and as HTML.

A text is a sequence of blocks: paragraphs, code, lists and tables. Outside code blocks, `...` is
code, $...$ is a formula and **...** is bold. Formulas become italics, subscripts and superscripts,
which need no filter or script in Moodle or Canvas. Every other character is escaped.
"""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape

Number = int | float | Fraction


@dataclass(frozen=True)
class Code:
    """A listing. The indentation that all its lines share is removed."""

    source: str

    def text(self) -> str:
        return textwrap.dedent(self.source).strip("\n").rstrip()


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str | int | Code]]


Block = str | Code | Bullets | Table

SPAN = re.compile(r"`([^`]+)`|\$([^$]+)\$|\*\*(.+?)\*\*", re.DOTALL)
FORMULA_TOKEN = re.compile(r"([_^])(?:\{([^{}]*)\}|([A-Za-z0-9]+))|[A-Za-z]+|[<>!~]=|->|.", re.S)
SYMBOLS = {
    "alpha": "\N{GREEK SMALL LETTER ALPHA}",
    "beta": "β",
    "gamma": "\N{GREEK SMALL LETTER GAMMA}",
    "sigma": "\N{GREEK SMALL LETTER SIGMA}",
    "pi": "π",
    "sqrt": "√",
    "*": "×",
    "-": "\N{MINUS SIGN}",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "~=": "≈",
    "->": "→",
}
# Styles are inline, because a question cannot bring a style sheet into Moodle or Canvas.
CELL_STYLE = "border: 1px solid #999; padding: 2px 8px; text-align: left; vertical-align: top"


def rounded(value: Number, decimals: int) -> Fraction:
    """Halves are rounded away from zero, as people do it."""
    exact = Fraction(str(value))
    units = math.floor(abs(exact) * 10**decimals + Fraction(1, 2))
    return Fraction(units if exact >= 0 else -units, 10**decimals)


def num(value: Number, decimals: int = 4) -> str:
    """With commas between thousands, and at most so many decimals: 1,234.5."""
    shown = rounded(value, decimals)
    whole, rest = divmod(int(abs(shown) * 10**decimals), 10**decimals)
    digits = f"{whole:,}.{rest:0{decimals}d}".rstrip("0").rstrip(".")
    return f"-{digits}" if shown < 0 else digits


def plural(number: int, noun: str, nouns: str = "") -> str:
    """1 thread, 2 threads."""
    return f"{num(number)} {noun if number == 1 else nouns or noun + 's'}"


def listed(items: Iterable[object]) -> str:
    """1, 2 and 3."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def formula_html(formula: str) -> str:
    def token_html(token: re.Match[str]) -> str:
        if token[1]:
            tag = "sub" if token[1] == "_" else "sup"
            return f"<{tag}>{formula_html(token[2] or token[3] or '')}</{tag}>"
        if token[0] in SYMBOLS:
            return SYMBOLS[token[0]]
        if len(token[0]) == 1 and token[0].isalpha():
            return f"<i>{token[0]}</i>"
        return escape(token[0], quote=False)

    return FORMULA_TOKEN.sub(token_html, formula)


def inline_html(text: str) -> str:
    parts, end = [], 0
    for span in SPAN.finditer(text):
        parts.append(escape(text[end : span.start()], quote=False))
        if span[1]:
            parts.append(f"<code>{escape(span[1], quote=False)}</code>")
        elif span[2]:
            parts.append(formula_html(span[2]))
        else:
            parts.append(f"<strong>{inline_html(span[3])}</strong>")
        end = span.end()
    return "".join(parts) + escape(text[end:], quote=False)


def row_html(tag: str, cells: Sequence[str | int | Code]) -> str:
    inner = [block_html(one) if isinstance(one, Code) else inline_html(str(one)) for one in cells]
    return "<tr>" + "".join(f'<{tag} style="{CELL_STYLE}">{one}</{tag}>' for one in inner) + "</tr>"


def block_html(block: Block) -> str:
    if isinstance(block, Code):
        return f"<pre><code>{escape(block.text(), quote=False)}</code></pre>"
    if isinstance(block, Bullets):
        return "<ul>" + "".join(f"<li>{inline_html(item)}</li>" for item in block.items) + "</ul>"
    if isinstance(block, Table):
        head = row_html("th", block.header)
        body = "".join(row_html("td", row) for row in block.rows)
        return (
            '<table style="border-collapse: collapse; margin-bottom: 0.6em">'
            f"<thead>{head}</thead><tbody>{body}</tbody></table>"
        )
    return f"<p>{inline_html(block)}</p>"


def to_html(blocks: Iterable[Block]) -> str:
    return "".join(map(block_html, blocks))


def table_text(table: Table) -> str:
    rows = [
        [(cell.text() if isinstance(cell, Code) else str(cell)).split("\n") for cell in row]
        for row in [table.header, *table.rows]
    ]
    widths = [max(len(line) for cell in col for line in cell) for col in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        for index in range(max(map(len, row))):
            cells = [cell[index] if index < len(cell) else "" for cell in row]
            lines.append(" | ".join(map(str.ljust, cells, widths)).rstrip())
    return "\n".join(lines)


def block_text(block: Block) -> str:
    if isinstance(block, Code):
        return textwrap.indent(block.text(), "    ")
    if isinstance(block, Bullets):
        return "\n".join(
            textwrap.fill(f"- {item}", 100, subsequent_indent="  ") for item in block.items
        )
    if isinstance(block, Table):
        return textwrap.indent(table_text(block), "    ")
    return textwrap.fill(block, 100, break_on_hyphens=False)


def to_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(block_text, blocks))
