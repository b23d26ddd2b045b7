"""The options of the command `export`."""

import argparse
import re
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path

from bank.markup import listed
from bank.selection import words_of

PROGRAM = "teaching/questions/export"
FORMATS = ["moodle", "canvas", "html", "pdf"]
TITLE = "Parallel C++"
VARIANTS = 20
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


def parse_folder(text: str) -> Path:
    # An unset variable of the shell must not put the key into the current folder.
    if not text:
        raise argparse.ArgumentTypeError("the name of the folder is empty")
    return Path(text)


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
    action.add_argument("--out", type=parse_folder, metavar="FOLDER", help="write the files here")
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
    add("--title", type=parse_title, default=TITLE, help=f"the exam's title (default: {TITLE})")
    sizes = ["a4", "letter"]
    add("--paper", type=str.lower, choices=sizes, default="a4", help="paper size (default: a4)")
    add("--no-answers", action="store_true", help="with --preview, print only the questions")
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
    if options.no_answers and not options.preview:
        parser.error("argument --no-answers: it needs --preview. The files exam-* have no answers.")
    options.formats = options.formats or FORMATS
    options.variants = options.variants or (1 if options.preview else VARIANTS)
    options.versions = options.versions or 2
    options.seed = options.seed or secrets.token_hex(8)
    return options
