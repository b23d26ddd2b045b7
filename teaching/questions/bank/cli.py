"""The command `export`."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from bank.canvas import canvas_zip
from bank.folder import write_export
from bank.markup import plural
from bank.moodle import moodle_xml
from bank.online import Pool
from bank.options import PROGRAM, VARIANTS, parse_options
from bank.paper import Exam, exam_html, key_html
from bank.preview import preview, table_of_templates
from bank.question import letter
from bank.selection import UsageError, select
from bank.template import Template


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
    if any(name.startswith("exam-") for name in written):
        print("Give students only the files exam-*. The others contain the answers or the seed.")
    else:
        print("Give students none of these files. They contain the answers or the seed.")
    if options.variants != VARIANTS and not {"moodle", "canvas"} & set(options.formats):
        print("--variants is only for Moodle and Canvas. For a printed exam, use --versions.")
    if len(options.seed) < 12:
        print("Students could guess so short a seed. For an exam, leave out --seed.")


def print_preview(options: argparse.Namespace, templates: list[Template]) -> None:
    print(f"Seed {options.seed}\n")
    for template in templates:
        for at, one in enumerate(template.variants(options.seed, options.variants), 1):
            print(preview(template, at, one, answer=not options.no_answers))
    if options.no_answers:
        print(f"To see the answers, replace --no-answers with --seed {options.seed}.")


def main(arguments: Sequence[str]) -> int:
    options = parse_options(arguments)
    try:
        lists = options.chapters, options.templates, options.without
        templates = select(*lists, options.questions, options.seed)
        if options.list:
            print(table_of_templates(templates))
            if options.questions:
                print(f"\nTo choose the same templates again, add --seed {options.seed}.")
        elif options.preview:
            print_preview(options, templates)
        else:
            export(options, templates)
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"error: {error.filename or options.out}: {error.strerror}", file=sys.stderr)
        return 2
    return 0
