"""The colours that the PDF and the PowerPoint file share."""

import json

COLOURS = {
    "ink": "1B2430",
    "muted": "56616F",
    "panel": "F1F4F8",
    "question": "FDEEE0",
    "lecture": "14365C",
    "plain": "0B62A4",
    "predict": "B34700",
    "answer": "00704F",
    "discuss": "8A3A86",
}
# The tokens of pandoc's syntax highlighting: the name in a theme, the class in HTML, the colour.
TOKENS = [
    ("Keyword", "kw", "8A3A86"),
    ("ControlFlow", "cf", "8A3A86"),
    ("Attribute", "at", "8A3A86"),
    ("DataType", "dt", "0B62A4"),
    ("Preprocessor", "pp", "B34700"),
    ("DecVal", "dv", "A12A2A"),
    ("BaseN", "bn", "A12A2A"),
    ("Float", "fl", "A12A2A"),
    ("String", "st", "A12A2A"),
    ("Char", "ch", "A12A2A"),
    ("Comment", "co", "00704F"),
]


def colours_as_css() -> str:
    variables = "".join(f"--{name}: #{colour};" for name, colour in COLOURS.items())
    tokens = "".join(f"pre .{name} {{ color: #{colour}; }}" for _, name, colour in TOKENS)
    return f":root {{ {variables} }} {tokens}"


def highlighting_theme() -> str:
    styles = {name: {"text-color": f"#{colour}"} for name, _, colour in TOKENS}
    return json.dumps({"text-styles": styles})
