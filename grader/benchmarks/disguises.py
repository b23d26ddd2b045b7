"""Synthetic disguises of a copied answer, for similarity.py.

They edit the text with regular expressions, and share no code with the grader. The results are not
compiled: reordering and editing may change what an answer does.
"""

import random
import re
from collections.abc import Callable

Disguise = Callable[[str, random.Random], str]

COMMENT_OR_STRING = re.compile(r'"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/', re.DOTALL)
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'|\d[\w.\']*|\w+|[-+*/%&|^<>=!:.]+|\S')
DECLARATION = re.compile(r"\b(\w+)[>*&]* (\w+)(?= =|[;,)(\[{]| :)")
NOT_A_TYPE = {"return", "else", "new", "delete", "throw", "case", "co_await", "co_return", "using"}
NOT_A_NAME = {"const", "override", "noexcept", "int", "long", "char", "operator", "main", "final"}
STATEMENT_LINE = re.compile(r" +[^ #}].*;")
DEAD_LINES = [
    "int {v} = {n};",
    "[[maybe_unused]] const double {v} = {n}.5 * {n};",
    "volatile long {v} = 0; {v} += {n}; (void){v};",
    "if (false) {{ int {v} = {n}; while ({v} > 0) --{v}; }}",
    "int {v} = 0; for (int k{n} = 0; k{n} < {n}; ++k{n}) {v} ^= k{n};",
]
LIVE_LINES = [
    "std::vector<int> {v}({n}); {v}.push_back({n});",
    'if (std::getenv("DEBUG{n}")) std::fprintf(stderr, "step %d\\n", {n});',
    "const auto {v} = std::chrono::steady_clock::now(); assert({v}.time_since_epoch().count());",
    "std::string {v} = std::to_string({n}); {v}.append({n}, 'x');",
]


def without_comments(source: str) -> str:
    return COMMENT_OR_STRING.sub(lambda found: found[0] if found[0][0] == '"' else "", source)


def new_name(generator: random.Random) -> str:
    return "".join(generator.choices("abcdefghijklmnopqrstuvwxyz", k=7))


def declared_names(source: str) -> list[str]:
    """Without the functions that are not indented, which the tests may call."""
    code = re.sub(r"^\s*#.*", "", without_comments(source), flags=re.MULTILINE)
    names = {name for before, name in DECLARATION.findall(code) if before not in NOT_A_TYPE}
    functions = set(re.findall(r"(\w+)\([^;{]*\)[ a-z]*\{", code))
    return sorted(names - NOT_A_NAME - functions)


def rename_these(source: str, names: list[str], generator: random.Random) -> str:
    for name in names:
        # Not in std::size, values.size(), threadIdx.x or an #include.
        use = rf"(?<!::)(?<!Idx\.)(?<!Dim\.)(?<!include <)(?:(?<![.>])\b{name}\b|\b{name}\b(?!\())"
        source = re.sub(use, new_name(generator), source)
    return source


def rename_one(source: str, generator: random.Random) -> str:
    names = declared_names(source)
    return rename_these(source, generator.sample(names, min(1, len(names))), generator)


def rename_all(source: str, generator: random.Random) -> str:
    return rename_these(source, declared_names(source), generator)


def rename_functions(source: str, generator: random.Random) -> str:
    """And types, macros and variables. Even the names that the tests call are changed."""
    code = without_comments(source)
    functions = set(re.findall(r"[\w>*&] (\w+)\([^;{]*\)[ a-z]*\{", code))
    others = set(re.findall(r"\b(?:struct|class|using|typename|define) (\w+)[ >(]", code))
    for name in sorted((functions | others) - NOT_A_NAME - {"namespace", "alignas"}):
        if not name.startswith("__") and f"std::{name}" not in code:
            source = re.sub(rf"\b{name}\b(?!\.h)", new_name(generator), source)
    return rename_all(source, generator)


def reformat(source: str, generator: random.Random) -> str:
    pieces = []
    for line in without_comments(source).replace("\\\n", " ").splitlines():
        if line.lstrip().startswith("#"):
            pieces.append(f"\n{line}\n")
            continue
        for token in TOKEN.findall(line):
            gap = generator.choice([" "] * 12 + ["\n", "\n\t", " /* checked */ "])
            pieces.append(token + gap)
    return "".join(pieces)


def is_whole_statement(lines: list[str], index: int) -> bool:
    before = lines[index - 1].rstrip()
    return bool(STATEMENT_LINE.fullmatch(lines[index].rstrip())) and (
        not before or (before[-1] in ";{}" and before.count("(") <= before.count(")"))
    )


def reorder(source: str, generator: random.Random) -> str:
    """Shuffles each run of one-line statements, and then the definitions."""
    lines = without_comments(source).splitlines()
    run: list[int] = []
    for index, is_whole in enumerate([is_whole_statement(lines, i) for i in range(len(lines))]):
        if is_whole:
            run.append(index)
            continue
        shuffled = generator.sample([lines[i] for i in run], len(run))
        for place, line in zip(run, shuffled, strict=True):
            lines[place] = line
        run = []
    parts = re.split(r"(?<=\n\})\n|(?<=\n\};)\n", "\n".join(lines))
    movable = [i for i, part in enumerate(parts) if not re.search(r"namespace|#\s*(if|en)", part)]
    shuffled = generator.sample([parts[i] for i in movable], len(movable))
    for place, part in zip(movable, shuffled, strict=True):
        parts[place] = part
    return "\n".join(parts)


def added_line(templates: list[str], generator: random.Random) -> str:
    return "  " + generator.choice(templates).format(
        v=new_name(generator), n=generator.randrange(2, 99)
    )


def add_lines(source: str, templates: list[str], generator: random.Random) -> str:
    lines = without_comments(source).splitlines()
    return "\n".join(
        f"{added_line(templates, generator)}\n{line}" if is_whole_statement(lines, i) else line
        for i, line in enumerate(lines)
    )


def add_dead_lines(source: str, generator: random.Random) -> str:
    return add_lines(source, DEAD_LINES, generator)


def add_live_lines(source: str, generator: random.Random) -> str:
    return add_lines(source, LIVE_LINES, generator)


def pad(source: str, generator: random.Random) -> str:
    """Adds 20 functions of 15 lines that nothing calls."""
    for _ in range(20):
        body = "\n".join(added_line(DEAD_LINES + LIVE_LINES, generator) for _ in range(15))
        source += f"\nstatic void {new_name(generator)}() {{\n{body}\n}}\n"
    return source


def all_of_those(source: str, generator: random.Random) -> str:
    for step in (rename_all, reorder, add_dead_lines, add_live_lines, pad, reformat):
        source = step(source, generator)
    return source


def rewrite(source: str, generator: random.Random) -> str:
    """Changes statements themselves, which the comparison does not promise to see through."""
    for pattern, replacement in [
        (r"\+\+(\w+)\)", r"\1 += 1)"),
        (r"; (\w+) < (\w+);", r"; \2 > \1;"),
        (r"(?m)^( +)([\w\[\].]+) \+= ", r"\1\2 = \2 + "),
        (r"const [\w:]+ (\w+) =", r"auto \1 ="),
        (r"(?<=[(\[])(\w+) \* (\w+) \+ (\w+)(?=[)\]])", r"\3 + \2 * \1"),
    ]:
        source = re.sub(pattern, replacement, source)
    return rename_all(source, generator)


DISGUISES: dict[str, Disguise] = {
    "one-name": rename_one,
    "variables": rename_all,
    "all-names": rename_functions,
    "layout": reformat,
    "order": reorder,
    "dead-lines": add_dead_lines,
    "live-lines": add_live_lines,
    "padding": pad,
    "all-of-those": all_of_those,
    "rewritten": rewrite,
}
