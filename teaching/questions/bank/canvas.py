"""A QTI 1.2 package for Canvas: one quiz, with a group for each template that draws one variant.

Canvas recognises a question by the metadata `question_type` and by the form of its conditions, so
both are as in Canvas's own exports. It replaces an earlier import that has the same identifier, so
identifiers are hashes of the content, and two different exams never share one.
"""

import hashlib
import io
import zipfile
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from bank.markup import inline_html
from bank.online import Pool, digits, node, question_html, solution_html, xml_file
from bank.question import Question
from bank.template import Template

QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
CONTENT_PACKAGE = "http://www.imsglobal.org/xsd/imscp_v1p1"
RESPONSE = "response1"
QUESTION_TYPES = {
    "numeric": "numerical_question",
    "single": "multiple_choice_question",
    "multiple": "multiple_answers_question",
}


def material(html: str) -> Element:
    return node("material", node("mattext", html, texttype="text/html"))


def metadata(**fields: str) -> Element:
    entries = [
        node("qtimetadatafield", node("fieldlabel", label), node("fieldentry", entry))
        for label, entry in fields.items()
    ]
    return node("itemmetadata", node("qtimetadata", *entries))


def choice_ident(index: int) -> str:
    return str(1001 + index)


def response(question: Question) -> Element:
    if question.kind == "numeric":
        blank = node("render_fib", node("response_label", ident="answer1"), fibtype="Decimal")
        return node("response_str", blank, ident=RESPONSE, rcardinality="Single")
    labels = [
        node("response_label", material(inline_html(choice.text)), ident=choice_ident(index))
        for index, choice in enumerate(question.choices)
    ]
    cardinality = "Single" if question.kind == "single" else "Multiple"
    choices = node("render_choice", *labels)
    return node("response_lid", choices, ident=RESPONSE, rcardinality=cardinality)


def right_condition(question: Question) -> Element:
    if question.kind == "numeric":
        low = node("vargte", digits(question.value - question.tolerance), respident=RESPONSE)
        high = node("varlte", digits(question.value + question.tolerance), respident=RESPONSE)
        exact = node("varequal", digits(question.value), respident=RESPONSE)
        return node("or", exact, node("and", low, high))
    tests = []
    for index, choice in enumerate(question.choices):
        marked = node("varequal", choice_ident(index), respident=RESPONSE)
        if choice.right and question.kind == "single":
            return marked
        tests.append(marked if choice.right else node("not", marked))
    return node("and", *tests)


def scoring(question: Question) -> Element:
    score = node("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    always = node(
        "respcondition",
        node("conditionvar", node("other")),
        node("displayfeedback", feedbacktype="Response", linkrefid="general_fb"),
        **{"continue": "Yes"},
    )
    if_right = node(
        "respcondition",
        node("conditionvar", right_condition(question)),
        node("setvar", "100", action="Set", varname="SCORE"),
        **{"continue": "No"},
    )
    return node("resprocessing", node("outcomes", score), always, if_right)


def item(ident: str, template: Template, variant: int, question: Question) -> Element:
    solution = node("flow_mat", material(solution_html(template, question)))
    return node(
        "item",
        metadata(question_type=QUESTION_TYPES[question.kind], points_possible=str(template.points)),
        node("presentation", material(question_html(question)), response(question)),
        scoring(question),
        node("itemfeedback", solution, ident="general_fb"),
        ident=f"{ident}_{variant}",
        title=f"{template.id} {variant:03}",
    )


def group(ident: str, pool: Pool) -> Element:
    points = node("selection_extension", node("points_per_item", str(pool.template.points)))
    selection = node("selection", node("selection_number", "1"), points)
    items = [item(ident, pool.template, at, one) for at, one in enumerate(pool.questions, 1)]
    ordering = node("selection_ordering", selection)
    return node("section", ordering, *items, ident=ident, title=pool.template.id)


def quiz(ident: str, title: str, pools: Sequence[Pool]) -> bytes:
    groups = [group(f"{ident}_{index}", pool) for index, pool in enumerate(pools, 1)]
    section = node("section", *groups, ident="root_section")
    assessment = node("assessment", section, ident=ident, title=title)
    return xml_file(node("questestinterop", assessment, xmlns=QTI))


def manifest(ident: str, path: str) -> bytes:
    file = node("file", href=path)
    resource = node("resource", file, identifier=ident, type="imsqti_xmlv1p2")
    parts = [node("organizations"), node("resources", resource)]
    return xml_file(node("manifest", *parts, identifier=f"{ident}_package", xmlns=CONTENT_PACKAGE))


def canvas_zip(title: str, pools: Sequence[Pool]) -> bytes:
    ident = "forkjoin" + hashlib.sha256(quiz("", title, pools)).hexdigest()[:16]
    path = f"{ident}/{ident}.xml"
    files = {"imsmanifest.xml": manifest(ident, path), path: quiz(ident, title, pools)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # A fixed date, so that the same questions give the same file.
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
