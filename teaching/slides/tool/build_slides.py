"""Builds lecture slides: NAME.pptx, NAME.pdf and NAME-notes.pdf for each chapter."""

import argparse
import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from subprocess import CalledProcessError

from deck import read_deck
from document import TOOL, DeckError, run_pandoc
from lesson import read_lesson
from powerpoint import write_powerpoint
from printing import print_deck
from reference import write_reference

OLDEST_PANDOC = (2, 17)


def missing_tools() -> list[str]:
    packages = {
        "pandoc": "pandoc",
        "rsvg-convert": "librsvg2-bin (librsvg in conda-forge and Homebrew)",
        "pdftoppm": "poppler-utils (poppler in conda-forge and Homebrew)",
        os.environ.get("CHROMIUM", "chromium"): "chromium, or set CHROMIUM to Chrome's program",
    }
    problems = [
        f"The slides need the program {program}: install {package}."
        for program, package in packages.items()
        if not shutil.which(program)
    ]
    if not problems:
        version = tuple(map(int, re.findall(r"\d+", run_pandoc("", "--version"))[:2]))
        if version < OLDEST_PANDOC:
            problems.append("The slides need pandoc 2.17 or later: conda-forge has it.")
    return problems


def select_chapters(root: Path, wanted: list[str]) -> list[str]:
    """A chapter is named by its number, its folder or its deck's file."""
    folders = [folder.name for folder in root.glob("chapters/[0-9][0-9]-*")]
    decks = [deck.stem for deck in root.glob("teaching/slides/[0-9][0-9]-*.md")]
    names = sorted({*folders, *decks})
    selected = []
    for word in wanted:
        found = [name for name in names if Path(word).stem.zfill(2) in (name, name[:2], name[3:])]
        if not found:
            raise DeckError(f"There is no chapter {word}. The chapters are: {', '.join(names)}.")
        selected += found
    return list(dict.fromkeys(selected)) or names


def build_deck(root: Path, reference: Path, name: str) -> tuple[bool, str]:
    """Says whether it worked, and what to print. A failed build leaves the old files in place."""
    source, folder = Path("teaching/slides", f"{name}.md"), root / "chapters" / name
    files = [f"{name}.pptx", f"{name}.pdf", f"{name}-notes.pdf"]
    try:
        if not (root / source).is_file():
            raise DeckError("this chapter has no deck")
        if not folder.is_dir():
            raise DeckError(f"there is no folder chapters/{name}: name a deck as its chapter")
        deck = read_deck(root / source, read_lesson(folder))
        with tempfile.TemporaryDirectory(dir=reference.parent) as scratch:
            powerpoint, slides, notes = (Path(scratch, file) for file in files)
            layouts = print_deck(deck, Path(scratch), slides, notes)
            write_powerpoint(deck, layouts, reference, powerpoint)
            for file in files:
                Path(scratch, file).replace(root / "build/slides" / file)
    except UnicodeDecodeError:
        return False, f"{source}: save the file as UTF-8"
    except (DeckError, OSError, CalledProcessError) as error:
        return False, "\n".join(f"{source}: {line}" for line in str(error).splitlines())
    return True, f"Wrote build/slides/{name}.pptx, .pdf and -notes.pdf: {len(deck.slides)} slides."


def build(root: Path, wanted: list[str]) -> bool:
    names = select_chapters(root, wanted)
    (root / "build/slides").mkdir(parents=True, exist_ok=True)
    all_built = True
    with tempfile.TemporaryDirectory(dir=root / "build/slides") as scratch:
        reference = Path(scratch, "reference.pptx")
        write_reference(reference)
        with ProcessPoolExecutor(min(len(names), os.cpu_count() or 1, 8)) as pool:
            for built, message in pool.map(partial(build_deck, root, reference), names):
                print(message, file=sys.stdout if built else sys.stderr, flush=True)
                all_built &= built
    return all_built


def main() -> None:
    parser = argparse.ArgumentParser(prog="teaching/slides/build", description=__doc__)
    parser.add_argument("chapters", nargs="*", metavar="CHAPTER", help="such as 4 or 04-threads")
    arguments = parser.parse_args()
    if problems := missing_tools():
        sys.exit("\n".join(problems))
    try:
        sys.exit(0 if build(TOOL.parents[2], arguments.chapters) else 1)
    except DeckError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
