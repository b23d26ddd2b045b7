"""Writes an export into a folder, and keeps a different exam that is already there.

All files are first made in a temporary folder inside it, so a failure leaves the old export whole.
"""

import re
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

from bank.catalogue import ROOT
from bank.markup import listed
from bank.selection import UsageError

sys.path.append(str(ROOT / "docs/book"))
from chromium import run_chromium

RECORD = "commands.txt"
EXPORTED = re.compile(r"moodle\.xml|canvas\.zip|(exam|key)-[A-Z]\.(html|pdf)|commands\.txt")


def unpacked(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def would_change(file: Path, content: bytes) -> bool:
    if not file.exists():
        # A PDF cannot be compared without the page from which it was printed.
        return file.suffix == ".html" and file.with_suffix(".pdf").exists()
    if zipfile.is_zipfile(file) and file.suffix == ".zip":
        # Two versions of zlib may compress the same files differently.
        return unpacked(file.read_bytes()) != unpacked(content)
    return file.read_bytes() != content


def print_pdf(page: Path) -> None:
    pdf = page.with_suffix(".pdf")
    try:
        run_chromium(page, f"--print-to-pdf={pdf.resolve()}", "--no-pdf-header-footer")
        pdf.stat()
    except OSError as error:
        raise UsageError(
            "Chromium could not make the PDF, so nothing was written. Install chromium, or set "
            "CHROMIUM to the program. Or add --formats moodle,canvas,html, and print from a "
            f"browser.\n{error}"
        ) from error


def write_export(
    folder: Path, files: Mapping[str, bytes], command: str, *, pdf: bool, force: bool
) -> list[str]:
    """Returns the names of the files. `force` removes all files of earlier exports."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"--out: {folder} is a file. Name a folder.")
    record = folder / RECORD
    commands = record.read_text("utf-8").splitlines() if record.exists() and not force else []
    changed = [name for name in files if not force and would_change(folder / name, files[name])]
    if changed:
        origin = f" The command that made it, with its seed, is in {record}." if commands else ""
        raise UsageError(
            f"{folder} holds a different export: {listed(changed)} would change.{origin} Nothing "
            "was written. Choose another folder, or add --force to replace it."
        )
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix="unfinished-") as temporary:
        staging = Path(temporary)
        for name, content in files.items():
            (staging / name).write_bytes(content)
            if pdf and name.endswith(".html"):
                print_pdf(staging / name)
        lines = dict.fromkeys([*commands, command])
        (staging / RECORD).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        written = sorted(file.name for file in staging.iterdir())
        for name in written:
            (staging / name).replace(folder / name)
    for file in folder.iterdir():
        if force and EXPORTED.fullmatch(file.name) and file.name not in written:
            file.unlink()
    return written
