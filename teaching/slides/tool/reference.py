"""Makes the reference document, whose master slide and theme style every PowerPoint file."""

import io
import re
import subprocess
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from theme import COLOURS

Element = Any  # Of lxml or python-pptx, which has few type annotations.

INDENT = 32
THEME_COLOURS = {
    "dk1": "ink",
    "dk2": "lecture",
    "lt2": "panel",
    "accent1": "plain",
    "accent2": "predict",
    "accent3": "answer",
    "accent4": "discuss",
    "accent5": "muted",
    "accent6": "question",
    "hlink": "plain",
}


def xml(text: str) -> Element:
    return parse_xml(re.sub(r"^<[\w:]+", rf"\g<0> {nsdecls('a', 'p', 'r')}", text))


def fill(colour: str) -> str:
    return f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>'


def move(shape: Element, x: float, y: float, width: float, height: float) -> None:
    shape.left, shape.top, shape.width, shape.height = Pt(x), Pt(y), Pt(width), Pt(height)


def replace_child(parent: Element, text: str) -> None:
    new = xml(text)
    parent.replace(parent.find(new.tag), new)


def body_levels() -> str:
    return "".join(
        f'<a:lvl{level}pPr marL="{Pt(INDENT * level)}" indent="{-Pt(INDENT)}" algn="l">'
        '<a:spcBef><a:spcPts val="1200"/></a:spcBef><a:buFont typeface="Arial"/>'
        f'<a:buChar char="•"/><a:defRPr sz="2400">{fill("tx1")}<a:latin typeface="+mn-lt"/>'
        f"</a:defRPr></a:lvl{level}pPr>"
        for level in range(1, 6)
    )


def set_frame(shape: Element, anchor: str, x_inset: float = 0, y_inset: float = 0) -> None:
    x, y = Pt(x_inset), Pt(y_inset)
    replace_child(
        shape._element.txBody,
        f'<a:bodyPr wrap="square" lIns="{x}" tIns="{y}" rIns="{x}" bIns="{y}" anchor="{anchor}">'
        "<a:noAutofit/></a:bodyPr>",
    )


def set_style(shape: Element, size: int, colour: str, align: str = "l", bold: bool = False) -> None:
    replace_child(
        shape._element.txBody,
        f'<a:lstStyle><a:lvl1pPr marL="0" indent="0" algn="{align}"><a:buNone/>'
        f'<a:defRPr sz="{size * 100}" b="{int(bold)}">{fill(colour)}</a:defRPr>'
        "</a:lvl1pPr></a:lstStyle>",
    )


def style_theme(master: Element) -> None:
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme = part.blob.decode("utf-8")
    for slot, name in THEME_COLOURS.items():
        colour = f'<a:{slot}><a:srgbClr val="{COLOURS[name]}"/></a:{slot}>'
        theme = re.sub(f"<a:{slot}>.*?</a:{slot}>", colour, theme, count=1, flags=re.DOTALL)
    part._blob = re.sub(r"<a:latin [^>]*/>", '<a:latin typeface="Arial"/>', theme).encode("utf-8")


def style_master(master: Element) -> None:
    title, body, date, footer, number = master.placeholders
    move(title, 40, 40, 880, 44)
    move(body, 40, 100, 880, 402)
    move(date, 760, 20, 160, 20)
    move(footer, 40, 510, 830, 20)
    move(number, 870, 510, 50, 20)
    for shape in master.placeholders:
        set_frame(shape, "t" if shape == body else "ctr")
    for shape, align in ((date, "r"), (footer, "l"), (number, "r")):
        set_style(shape, 14, "accent5", align)
    styles = master.element.xpath("p:txStyles")[0]
    replace_child(
        styles,
        f'<p:titleStyle><a:lvl1pPr algn="l"><a:buNone/><a:defRPr sz="3000" b="1">{fill("tx2")}'
        '<a:latin typeface="+mj-lt"/></a:defRPr></a:lvl1pPr></p:titleStyle>',
    )
    replace_child(styles, f"<p:bodyStyle>{body_levels()}</p:bodyStyle>")


def style_lecture_layout(layout: Element) -> None:
    background = f"<p:bg><p:bgPr>{fill('tx2')}<a:effectLst/></p:bgPr></p:bg>"
    layout.element.cSld.insert(0, xml(background))
    title, body, *_ = layout.placeholders
    move(title, 40, 190, 880, 70)
    move(body, 40, 280, 880, 200)
    set_frame(title, "ctr")
    set_frame(body, "t")
    set_style(title, 44, "bg1", bold=True)
    set_style(body, 24, "bg1")


def write_reference(file: Path) -> None:
    command = ["pandoc", "--print-default-data-file=reference.pptx"]
    default = subprocess.run(command, capture_output=True, check=True).stdout
    presentation: Element = Presentation(io.BytesIO(default))
    scale = Pt(960) / presentation.slide_width
    presentation.slide_width, presentation.slide_height = Pt(960), Pt(540)
    for layout in presentation.slide_layouts:
        for value in layout.element.xpath(".//p:sp//a:xfrm/*"):
            for name, length in value.items():
                value.set(name, str(round(int(length) * scale)))
    style_theme(presentation.slide_master)
    style_master(presentation.slide_master)
    style_lecture_layout(presentation.slide_layouts.get_by_name("Section Header"))
    presentation.save(str(file))
