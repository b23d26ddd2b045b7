"""Tests of the installer of nvcc, on small wheels in a folder. Nothing uses the network."""

import hashlib
import os
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "toolchain/fetch_nvcc"
sys.path.insert(0, str(SOURCES))
import fetch


class Fetching(unittest.TestCase):
    def setUp(self) -> None:
        try:
            fetch.find_pip()
        except fetch.Failure as error:
            self.skipTest(str(error))
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.toolkit = self.folder / "home/cuda"
        self.compiler = self.make_wheel("compiler", ["bin/nvcc"])
        self.library = self.make_wheel("library", ["include/blas.h", "lib/libblas.so"])
        self.headers = fetch.digest_of([("include/blas.h", b"text")])

    def make_wheel(self, name: str, files: list[str]) -> str:
        wheel = self.folder / f"{name}-1-py3-none-any.whl"
        with zipfile.ZipFile(wheel, "w") as archive:
            for file in files:
                archive.writestr(fetch.WHEEL_ROOT + file, "text")
            archive.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
            archive.writestr(
                f"{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n"
            )
        return hashlib.sha256(wheel.read_bytes()).hexdigest()

    def fetch(self, times: int = 1) -> str:
        wheels = self.folder / "wheels.txt"
        wheels.write_text(
            f"compiler==1 wheel:{self.compiler}\n"
            f"library==1 wheel:{self.library} headers:{self.headers}\n"
        )
        environment = dict(os.environ, PIP_NO_INDEX="1", PIP_FIND_LINKS=str(self.folder))
        command = [sys.executable, "-B", SOURCES / "fetch.py", "toolkit", self.toolkit, wheels]
        runs = [
            subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
            for _ in range(times)
        ]
        return "".join(run.communicate()[1] for run in runs)

    def files(self) -> list[str]:
        return sorted(
            str(file.relative_to(self.toolkit))
            for file in self.toolkit.rglob("*")
            if file.is_file()
        )

    def test_two_runs_download_once_and_remove_leftovers(self) -> None:
        self.toolkit.mkdir(parents=True)
        (self.toolkit / "leftover").touch()
        messages = self.fetch(times=2)
        self.assertEqual(self.files(), ["bin/nvcc", "include/blas.h", "ready"], messages)
        self.assertEqual(messages.count("Downloading NVIDIA's compiler"), 1)
        self.assertTrue(os.access(self.toolkit / "bin/nvcc", os.X_OK))

    def test_wrong_hash_leaves_nothing(self) -> None:
        self.compiler = "0" * 64
        self.assertIn("pip failed", self.fetch())
        self.assertFalse(self.toolkit.exists())

    def test_wrong_headers_leave_nothing(self) -> None:
        self.headers = "0" * 64
        self.assertIn("pinned digest", self.fetch())
        self.assertFalse(self.toolkit.exists())


if __name__ == "__main__":
    unittest.main()
