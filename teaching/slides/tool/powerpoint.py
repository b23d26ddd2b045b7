"""Writes a deck as a PowerPoint file.

Pandoc starts a new slide after a table or a figure, and cannot position or size anything. It is
therefore given each box as a slide of its own, after a slide with the title and the notes. The
boxes are then moved onto that slide, to the places that they have in the PDF.
"""

import io
import subprocess
from pathlib import Path

from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.oxml.ns import qn
from pptx.util import Pt

from deck import Box, Deck, Slide
from document import DeckError, Node, classes_of, div, heading, text_of, words, write
from printing import Layout, Place, figure_of
from reference import INDENT, Element, body_levels, fill, move, replace_child, set_frame, xml
from theme import highlighting_theme

CODE_FONT = "Consolas"
FIGURE_PIXELS = 1800
MARKS = {
    "predict": MSO_THEME_COLOR.ACCENT_2,
    "answer": MSO_THEME_COLOR.ACCENT_3,
    "discuss": MSO_THEME_COLOR.ACCENT_4,
}
BACKGROUNDS = {
    "question": MSO_THEME_COLOR.ACCENT_6,
    "code": MSO_THEME_COLOR.BACKGROUND_2,
    "command": MSO_THEME_COLOR.TEXT_1,
}
ALTERNATE_CONTENT = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"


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


def set_type(element: Element, size: float, gap: float) -> None:
    """The lines have an exact height, so that they need the same space in every font."""
    for index, paragraph in enumerate(element.iter(qn("a:p"))):
        properties = paragraph.get_or_add_pPr()
        properties.line_spacing = Pt(size * 1.2)
        properties.space_before = Pt(gap if index else 0)
        if properties.find(qn("a:buNone")) is not None:
            properties.set("marL", "0")
        if properties.find(qn("a:buAutoNum")) is not None:
            properties.set("marL", str(Pt(INDENT * (properties.lvl + 1))))
            properties.set("indent", str(-Pt(INDENT)))
        for run in [*paragraph.r_lst, *paragraph.findall(qn("a:br"))]:
            run.get_or_add_rPr().set("sz", str(round(size * 100)))
        paragraph.get_or_add_endParaRPr().set("sz", str(round(size * 100)))


def shrink_code_spans(element: Element, size: float) -> None:
    for font in element.iter(qn("a:latin")):
        if font.get("typeface") == CODE_FONT:
            font.getparent().set("sz", str(round(size * 90)))


def content_of(source: Element) -> Element:
    """The text or the table that pandoc made of a box."""
    title = source.shapes.title._element
    found = source.element.xpath(".//p:graphicFrame") or source.element.xpath(".//p:sp")
    return next(element for element in found if element is not title)


def format_code(shape: Element, box: Box, size: float) -> None:
    set_frame(shape, "t", 12, 10)
    shape.text_frame.margin_right = 0
    lines = shape.text_frame.paragraphs[0]
    if not classes_of(box.blocks[0]):
        # Pandoc leaves the line ends of plain text inside one run, where they are not valid.
        lines.text = box.blocks[0]["c"][1]
        for run in lines.runs:
            run.font.name = CODE_FONT
            if box.kind == "command":
                run.font.color.theme_color = MSO_THEME_COLOR.BACKGROUND_1
    set_type(shape._element, size, 0)


def add_text(page: Element, source: Element, box: Box, place: Place, is_body: bool) -> None:
    shape = page.shapes.add_textbox(0, 0, 0, 0)
    shape.name = box.kind.capitalize()
    shape._element.replace(shape._element.txBody, content_of(source).txBody)
    for link in shape._element.iter(qn("a:hlinkClick")):
        old = source.part.rels[link.rId]
        link.rId = page.part.relate_to(old.target_ref, old.reltype, is_external=True)
    move(shape, place.x, place.y, place.width, place.height)
    if is_body:
        shape._element.xpath(".//p:nvPr")[0].append(xml('<p:ph idx="1"/>'))
        del shape._element.xpath(".//p:cNvSpPr")[0].attrib["txBox"]
    else:
        replace_child(shape._element.txBody, f"<a:lstStyle>{body_levels()}</a:lstStyle>")
    if box.kind in BACKGROUNDS:
        shape.fill.solid()
        shape.fill.fore_color.theme_color = BACKGROUNDS[box.kind]
    if box.kind in ("code", "command"):
        format_code(shape, box, place.size)
    else:
        set_frame(shape, "t", *((12, 6) if box.kind == "question" else (0, 0)))
        set_type(shape._element, place.size, place.size * 0.6)
        shrink_code_spans(shape._element, place.size)


def adopt(page: Element, element: Element) -> None:
    identifier = max(map(int, page.element.xpath(".//p:cNvPr/@id"))) + 1
    next(element.iter(qn("p:cNvPr"))).set("id", str(identifier))
    for placeholder in list(element.iter(qn("p:ph"))):
        placeholder.getparent().remove(placeholder)
    page.shapes._spTree.append(element)


def add_formula(page: Element, source: Element, box: Box, place: Place) -> None:
    shape = content_of(source)
    wrapper = next(shape.iterancestors(ALTERNATE_CONTENT), None)
    if wrapper is None or shape.find(".//{*}oMath") is None:
        raise DeckError(f"pandoc cannot make an equation of `{text_of(box.blocks)}`")
    shape.x, shape.y, shape.cx, shape.cy = map(Pt, (place.x, place.y, place.width, place.height))
    shape.spPr.append(xml('<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'))
    replace_child(shape.txBody, '<a:bodyPr wrap="none" tIns="0" bIns="0" anchor="ctr"/>')
    size = f'<a:lvl1pPr><a:defRPr sz="{round(place.size * 100)}"/></a:lvl1pPr>'
    replace_child(shape.txBody, f"<a:lstStyle>{size}</a:lstStyle>")
    adopt(page, wrapper)


def add_table(page: Element, source: Element, place: Place) -> None:
    adopt(page, content_of(source))
    shape = page.shapes[-1]
    for column, width in zip(shape.table.columns, place.columns, strict=True):
        column.width = Pt(width)
    has_header = shape.table.first_row
    for index, (row, height) in enumerate(zip(shape.table.rows, place.rows, strict=True)):
        row.height = Pt(height)
        is_header = has_header and index == 0
        colour = "tx2" if is_header else "bg2" if index % 2 == has_header else "bg1"
        for cell in row.cells:
            set_type(cell._tc, place.size, 0)
            shrink_code_spans(cell._tc, place.size)
            cell.margin_left, cell.margin_right = Pt(10), Pt(6)
            cell.margin_top = cell.margin_bottom = Pt(place.size / 2 - 3)
            cell._tc.tcPr.append(xml(fill(colour)))
            for run in cell.text_frame.paragraphs[0].runs if is_header else []:
                run.font.bold, run.font.color.theme_color = True, MSO_THEME_COLOR.BACKGROUND_1
    move(shape, place.x, place.y, place.width, place.height)


def add_figure(page: Element, box: Box, place: Place) -> None:
    figure = figure_of(box)
    if figure.suffix == ".svg":
        command = ["rsvg-convert", f"--width={FIGURE_PIXELS}", str(figure)]
        image = subprocess.run(command, capture_output=True, check=True).stdout
    else:
        image = figure.read_bytes()
    picture = page.shapes.add_picture(io.BytesIO(image), 0, 0)
    move(picture, place.x, place.y, place.width, place.height)
    picture._element.xpath(".//p:cNvPr")[0].set("descr", text_of(box.blocks))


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
            add_formula(page, next(remaining), box, place)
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
