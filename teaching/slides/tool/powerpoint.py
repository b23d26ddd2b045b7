"""Writes a deck as a PowerPoint file.

Pandoc starts a new slide after a table or a figure, and cannot position or size anything. It is
therefore given each box as a slide of its own, after a slide with the title and the notes. The
boxes are then moved onto that slide, to the places that they have in the PDF.
"""

from pathlib import Path

from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.oxml.ns import qn
from pptx.util import Pt

from deck import Deck, Slide
from document import DeckError, Node, div, heading, text_of, words, write
from printing import Layout
from reference import Element, set_frame, xml
from shapes import CODE_FONT, add_figure, add_formula, add_table, add_text, shrink_code_spans
from theme import highlighting_theme

MARKS = {
    "predict": MSO_THEME_COLOR.ACCENT_2,
    "answer": MSO_THEME_COLOR.ACCENT_3,
    "discuss": MSO_THEME_COLOR.ACCENT_4,
}


def blocks_for_pandoc(deck: Deck) -> list[Node]:
    blocks = []
    for index, slide in enumerate(deck.slides):
        level = 1 if slide.kind == "lecture" else 2
        blocks += [heading(level, slide.title), div("notes", slide.notes)]
        for box in slide.boxes():
            if box.kind != "figure":
                blocks += [heading(2, words(f"box of {index}")), *box.blocks]
    return blocks


def title_of(page: Element) -> str:
    return str(page.shapes.title.text) if page.shapes.title is not None else ""


def add_label(page: Element, slide: Slide) -> None:
    is_lecture = slide.kind == "lecture"
    shape = page.shapes.add_textbox(Pt(40), Pt(160 if is_lecture else 20), Pt(700), Pt(20))
    shape.name, shape.text = "Label", slide.label
    set_frame(shape, "ctr")
    colour = MSO_THEME_COLOR.BACKGROUND_1 if is_lecture else MSO_THEME_COLOR.ACCENT_1
    for run in shape.text_frame.paragraphs[0].runs:
        run.font.size, run.font.bold = Pt(20 if is_lecture else 15), True
        run.font.color.theme_color = MARKS.get(slide.kind, colour)
    if slide.kind in MARKS:
        bar = page.shapes.add_shape(MSO_SHAPE.RECTANGLE, 0, 0, Pt(14), Pt(540))
        bar._element.remove(bar._element.find(qn("p:style")))
        bar.fill.solid()
        bar.fill.fore_color.theme_color = MARKS[slide.kind]


def add_footer(page: Element, text: str, number: int) -> None:
    if text:
        shape = page.shapes.add_textbox(Pt(40), Pt(510), Pt(830), Pt(20))
        shape.name, shape.text = "Source", text
        set_frame(shape, "ctr")
        font = shape.text_frame.paragraphs[0].runs[0].font
        font.size, font.color.theme_color = Pt(14), MSO_THEME_COLOR.ACCENT_5
    for placeholder in page.slide_layout.placeholders:
        if placeholder._element.ph.get("type") == "sldNum":
            page.shapes.clone_placeholder(placeholder)
            field = next(placeholder._element.iter(qn("a:fld"))).get("id")
            page.shapes[-1].text_frame.paragraphs[0]._p.append(
                xml(f'<a:fld id="{field}" type="slidenum"><a:t>{number}</a:t></a:fld>')
            )


def assemble(page: Element, sources: list[Element], slide: Slide, layout: Layout) -> None:
    title = page.shapes.title
    for shape in page.element.xpath(".//p:sp"):
        if shape is not title._element:
            shape.getparent().remove(shape)
    for run in title.text_frame.paragraphs[0].runs:
        run.font.size = Pt(layout.title_size)
    shrink_code_spans(title._element, layout.title_size)
    add_label(page, slide)
    body = next((box for box in slide.boxes() if box.kind == "text"), None)
    remaining = iter(sources)
    for box, place in zip(slide.boxes(), layout.places, strict=True):
        if box.kind == "figure":
            add_figure(page, box, place)
        elif box.kind == "table":
            add_table(page, next(remaining), place)
        elif box.kind == "formula":
            add_formula(page, next(remaining), box, place, layout)
        else:
            add_text(page, next(remaining), box, place, box is body)


def write_powerpoint(deck: Deck, layouts: list[Layout], reference: Path, file: Path) -> None:
    theme = file.with_suffix(".theme")
    theme.write_text(highlighting_theme(), "utf-8")
    options = [f"--reference-doc={reference}", f"--highlight-style={theme}", "--slide-level=2"]
    options += [f"--metadata=monofont:{CODE_FONT}", "--to=pptx", f"--output={file}"]
    write(deck.with_blocks(blocks_for_pandoc(deck)), *options)
    presentation: Element = Presentation(str(file))
    entries = presentation.element.sldIdLst
    pages = list(zip(presentation.slides, list(entries), strict=True))
    for index, (slide, layout) in enumerate(zip(deck.slides, layouts, strict=True)):
        count = sum(box.kind != "figure" for box in slide.boxes())
        (page, _), sources, pages = pages[0], pages[1 : count + 1], pages[count + 1 :]
        is_whole = all(title_of(source) == f"box of {index}" for source, _ in sources)
        if not is_whole or (pages and not title_of(pages[0][0])):
            raise DeckError(f"{deck.place(index)}: pandoc splits it over two slides")
        assemble(page, [source for source, _ in sources], slide, layout)
        if slide.kind != "lecture":
            add_footer(page, slide.footer(), index + 1)
        for _, entry in sources:
            entries.remove(entry)
            presentation.part.drop_rel(entry.rId)
    presentation.core_properties.title = text_of(deck.slides[0].title)
    presentation.save(str(file))
