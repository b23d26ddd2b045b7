"""Lays a deck out in Chromium, and prints it: once as slides, and once with the notes."""

import html
import json
import re
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from chromium import run_chromium

from deck import Box, Deck, Slide
from document import TOOL, DeckError, Node, div, text_of, write
from theme import colours_as_css

PRINT_OPTIONS = ["--no-pdf-header-footer", "--generate-pdf-document-outline"]


@dataclass(frozen=True)
class Place:
    """Where a box is, and the size of its type, in points."""

    x: float
    y: float
    width: float
    height: float
    size: float
    columns: list[float]
    rows: list[float]


@dataclass(frozen=True)
class Layout:
    pdf: Path
    page: int
    title_size: float
    places: list[Place]


def figure_of(box: Box) -> Path:
    return Path(box.blocks[0]["c"][0]["c"][2][0])


def width_of(figure: Path) -> float:
    data = figure.read_bytes()
    if figure.suffix == ".png":
        return float(struct.unpack(">I", data[16:20])[0])
    view = re.search(rb'viewBox="\S+ \S+ (\S+) ', data)
    if not view:
        raise DeckError(f"the figure {figure.name} has no viewBox")
    return float(view[1])


def raw(text: str) -> Node:
    return {"t": "RawBlock", "c": ["html", text]}


def box_block(box: Box) -> Node:
    if box.kind != "figure":
        return div(f"box {box.kind}", box.blocks)
    figure, description = figure_of(box), html.escape(text_of(box.blocks))
    return raw(
        f'<div class="box figure" data-width="{width_of(figure)}">'
        f'<img src="{figure.as_uri()}" alt="{description}"></div>'
    )


def page_block(slide: Slide, number: int) -> Node:
    rows = [
        div("row", [div("column", [box_block(box) for box in column]) for column in row])
        for row in slide.rows
    ]
    parts = [
        raw(f'<div class="label">{html.escape(slide.label)}</div><h1 class="title">'),
        {"t": "Plain", "c": slide.title},
        raw("</h1>"),
        div("content", rows),
        raw(f'<div class="source">{html.escape(slide.footer())}</div>'),
        raw(f'<div class="number">{number}</div>'),
    ]
    frame = div("frame", [div(f"slide {slide.kind}", parts)])
    return div("page", [frame, div("spoken", [raw(f"<p><b>{number}</b></p>"), *slide.notes])])


def page_html(deck: Deck) -> str:
    pages = [page_block(slide, number) for number, slide in enumerate(deck.slides, 1)]
    body = write(deck.with_blocks(pages), "--to=html", "--mathml", "--wrap=none")
    style = colours_as_css() + (TOOL / "slides.css").read_text("utf-8")
    title = html.escape(text_of(deck.slides[0].title))
    return (
        f'<!doctype html><html lang="en-GB"><meta charset="utf-8"><title>{title}</title>'
        f'<style>{style}</style><body class="slides">{body}'
        '<script id="layout" type="application/json"></script>'
        f"<script>{(TOOL / 'fit.js').read_text('utf-8')}</script></body></html>"
    )


def print_deck(deck: Deck, scratch: Path, slides_pdf: Path, notes_pdf: Path) -> list[Layout]:
    page, text = scratch / "deck.html", page_html(deck)
    page.write_text(text, "utf-8")
    dom = run_chromium(page, "--dump-dom", f"--print-to-pdf={slides_pdf}", *PRINT_OPTIONS)
    found = re.search(r'<script id="layout" type="application/json">(.+?)</script>', dom)
    if not found:
        raise OSError("Chromium did not lay the slides out: it must be version 112 or later")
    records = json.loads(found[1])
    problems = [
        f"{deck.place(index)}: {problem}"
        for index, record in enumerate(records)
        for problem in record["problems"]
    ]
    if problems:
        raise DeckError("\n".join(problems))
    page.write_text(text.replace('<body class="slides">', '<body class="script">'), "utf-8")
    run_chromium(page, f"--print-to-pdf={notes_pdf}", *PRINT_OPTIONS)
    return [
        Layout(slides_pdf, number, record["title_size"], [Place(**box) for box in record["boxes"]])
        for number, record in enumerate(records, 1)
    ]


def picture_of(layout: Layout, place: Place) -> bytes:
    """A part of a printed slide, as a PNG image with three pixels for each point."""
    area = {"-x": place.x, "-y": place.y, "-W": place.width, "-H": place.height}
    command = ["pdftoppm", "-png", "-r", str(3 * 96), "-f", str(layout.page), "-singlefile"]
    for option, points in area.items():
        command += [option, str(round(3 * points))]
    return subprocess.run([*command, layout.pdf], capture_output=True, check=True).stdout
