"""The command `export`."""

import argparse
import re
import secrets
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from bank.canvas import canvas_zip
from bank.folder import write_export
from bank.markup import listed, plural
from bank.moodle import moodle_xml
from bank.online import Pool
from bank.paper import Exam, exam_html, key_html
from bank.preview import preview, table_of_templates
from bank.question import letter
from bank.selection import UsageError, select, words_of
from bank.template import Template

PROGRAM = "teaching/questions/export"
FORMATS = ["moodle", "canvas", "html", "pdf"]
EXAMPLES = f"""examples:
  {PROGRAM} --list
  {PROGRAM} --preview --chapters 4
  {PROGRAM} --chapters 1-8 --questions 12 --title Midterm --out ../midterm"""


def number_up_to(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to {most}")
        return int(text)

    return parse


def parse_seed(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not 1 to 64 letters, digits, - and _")
    return text


def parse_title(text: str) -> str:
    title = " ".join(text.split())
    if not 1 <= len(title) <= 100 or not title.isprintable():
        raise argparse.ArgumentTypeError(f"{text!r} is not 1 to 100 printable characters")
    return title


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        usage="%(prog)s (--out FOLDER | --preview | --list) [options]",
        description="Writes questions for Moodle and Canvas, and a printable exam with its key.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--out", type=Path, metavar="FOLDER", help="write the files here")
    action.add_argument("--preview", action="store_true", help="print questions and answers")
    action.add_argument("--list", action="store_true", help="list the templates")
    for option, meaning in {
        "--chapters": "use the templates of these chapters, such as 1-5,7 (default: all)",
        "--templates": "use these templates, alone or in addition to --chapters",
        "--without": "do not use these templates",
        "--formats": f"some of {', '.join(FORMATS)} (default: all)",
    }.items():
        parser.add_argument(option, nargs="+", action="extend", metavar="LIST", help=meaning)
    for option, most, meaning in [
        ("--questions", 1000, "choose N of the templates, evenly over the chapters (default: all)"),
        ("--variants", 200, "variants of each, for Moodle and Canvas (default: 20; preview: 1)"),
        ("--versions", 26, "versions of the printed exam (default: 2)"),
    ]:
        parser.add_argument(option, type=number_up_to(most), metavar="N", help=meaning)
    add = parser.add_argument
    add("--seed", type=parse_seed, help="repeat an earlier export (default: a random seed)")
    add("--title", type=parse_title, default="Parallel C++", help="(default: %(default)s)")
    add("--paper", type=str.lower, choices=["a4", "letter"], default="a4", help="(default: a4)")
    add("--force", action="store_true", help="replace a different export in the folder")
    return parser


def parse_options(arguments: Sequence[str]) -> argparse.Namespace:
    parser = make_parser()
    options = parser.parse_args(arguments)
    for name in ["chapters", "templates", "without", "formats"]:
        given = getattr(options, name)
        setattr(options, name, words_of(given or []))
        if given and not getattr(options, name):
            parser.error(f"argument --{name}: the list is empty")
    if unknown := [name for name in options.formats if name not in FORMATS]:
        parser.error(f"argument --formats: '{unknown[0]}' is not one of {listed(FORMATS)}")
    options.formats = options.formats or FORMATS
    options.variants = options.variants or (1 if options.preview else 20)
    options.versions = options.versions or 2
    return options


def online_files(options: argparse.Namespace, templates: list[Template]) -> dict[str, bytes]:
    writers = {"moodle.xml": moodle_xml, "canvas.zip": canvas_zip}
    names = [name for name in writers if Path(name).stem in options.formats]
    if not names:
        return {}
    pools = [Pool(one, one.variants(options.seed, options.variants)) for one in templates]
    for pool in pools:
        if len(pool.questions) < options.variants:
            print(f"{pool.template.id} has only {len(pool.questions)} different variants.")
    return {name: writers[name](options.title, pools) for name in names}


def paper_files(options: argparse.Namespace, templates: list[Template]) -> dict[str, bytes]:
    if not {"html", "pdf"} & set(options.formats):
        return {}
    drawn = [(one, one.variants(f"{options.seed}/paper", options.versions)) for one in templates]
    files = {}
    for index in range(options.versions):
        questions = [(one, variants[index % len(variants)]) for one, variants in drawn]
        exam = Exam(options.title, letter(index), options.paper, questions)
        files[f"exam-{exam.version}.html"] = exam_html(exam)
        files[f"key-{exam.version}.html"] = key_html(exam, options.seed)
    return files


def repeating_command(options: argparse.Namespace, templates: list[Template]) -> str:
    """It names the templates, so that it gives the same exam when the bank has more of them."""
    names = ["seed", "title", "variants", "versions", "paper"]
    words = [f"--{name}={getattr(options, name)}" for name in names]
    words += [f"--formats={','.join(options.formats)}", f"--out={options.out}"]
    return shlex.join([PROGRAM, *words, f"--templates={','.join(one.id for one in templates)}"])


def export(options: argparse.Namespace, templates: list[Template]) -> None:
    files = online_files(options, templates) | paper_files(options, templates)
    command = repeating_command(options, templates)
    pdf = "pdf" in options.formats
    written = write_export(options.out, files, command, pdf=pdf, force=options.force)
    points = plural(sum(one.points for one in templates), "point")
    print(f"{options.title}: {plural(len(templates), 'question')}, {points}, seed {options.seed}\n")
    print("".join(f"  {options.out / name}\n" for name in written))
    print("Give students only the files exam-*. The others contain the answers or the seed.")
    if len(options.seed) < 12:
        print("Students could guess so short a seed. For an exam, leave out --seed.")


def main(arguments: Sequence[str]) -> int:
    options = parse_options(arguments)
    options.seed = options.seed or secrets.token_hex(8)
    try:
        lists = options.chapters, options.templates, options.without
        templates = select(*lists, options.questions, options.seed)
        if options.list:
            print(table_of_templates(templates))
        elif options.preview:
            print(f"Seed {options.seed}\n")
            for template in templates:
                for at, one in enumerate(template.variants(options.seed, options.variants), 1):
                    print(preview(template, at, one))
        else:
            export(options, templates)
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"error: {error.filename or options.out}: {error.strerror}", file=sys.stderr)
        return 2
    return 0
