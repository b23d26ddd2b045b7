"""Puts one box on a PowerPoint slide: text, code, a table, an equation or a figure."""

import copy
import io
import subprocess

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.oxml.ns import qn
from pptx.util import Pt

from deck import Box
from document import DeckError, classes_of, text_of
from printing import Layout, Place, figure_of, picture_of
from reference import INDENT, Element, body_levels, fill, move, replace_child, set_frame, xml

CODE_FONT = "Consolas"
FIGURE_PIXELS = 1800
BACKGROUNDS = {
    "question": MSO_THEME_COLOR.ACCENT_6,
    "code": MSO_THEME_COLOR.BACKGROUND_2,
    "command": MSO_THEME_COLOR.TEXT_1,
}
COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"


def content_of(source: Element) -> Element:
    """The text or the table that pandoc made of a box."""
    title = source.shapes.title._element
    found = source.element.xpath(".//p:graphicFrame") or source.element.xpath(".//p:sp")
    return next(element for element in found if element is not title)


def adopt(page: Element, element: Element) -> None:
    identifier = max(map(int, page.element.xpath(".//p:cNvPr/@id"))) + 1
    next(element.iter(qn("p:cNvPr"))).set("id", str(identifier))
    for placeholder in list(element.iter(qn("p:ph"))):
        placeholder.getparent().remove(placeholder)
    page.shapes._spTree.append(element)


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
        placeholder = page.slide_layout.placeholders.get(idx=1).element.ph
        shape._element.xpath(".//p:nvPr")[0].append(copy.copy(placeholder))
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


def add_picture(page: Element, image: bytes, box: Box, place: Place) -> Element:
    picture = page.shapes.add_picture(io.BytesIO(image), 0, 0)
    move(picture, place.x, place.y, place.width, place.height)
    picture._element.xpath(".//p:cNvPr")[0].set("descr", text_of(box.blocks))
    return picture._element


def add_figure(page: Element, box: Box, place: Place) -> None:
    figure = figure_of(box)
    if figure.suffix == ".svg":
        command = ["rsvg-convert", f"--width={FIGURE_PIXELS}", str(figure)]
        image = subprocess.run(command, capture_output=True, check=True).stdout
    else:
        image = figure.read_bytes()
    add_picture(page, image, box, place)


def add_formula(page: Element, source: Element, box: Box, place: Place, layout: Layout) -> None:
    """A viewer that does not know PowerPoint's equations shows a picture, taken from the PDF."""
    shape = content_of(source)
    wrapper = next(shape.iterancestors(f"{COMPATIBILITY}AlternateContent"), None)
    if wrapper is None or shape.find(".//{*}oMath") is None:
        raise DeckError(f"pandoc cannot make an equation of `{text_of(box.blocks)}`")
    shape.x, shape.y, shape.cx, shape.cy = map(Pt, (place.x, place.y, place.width, place.height))
    shape.spPr.append(xml('<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'))
    replace_child(shape.txBody, '<a:bodyPr wrap="none" tIns="0" bIns="0" anchor="ctr"/>')
    size = f'<a:lvl1pPr><a:defRPr sz="{round(place.size * 100)}"/></a:lvl1pPr>'
    replace_child(shape.txBody, f"<a:lstStyle>{size}</a:lstStyle>")
    adopt(page, wrapper)
    wrapper.append(wrapper.makeelement(f"{COMPATIBILITY}Fallback"))
    wrapper[-1].append(add_picture(page, picture_of(layout, place), box, place))
