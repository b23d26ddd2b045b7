"""Downloads NVIDIA's compiler, or a g++ for it, into a folder. It needs no root.

    fetch.py toolkit FOLDER [WHEELS]    the wheels of wheels.txt, with pip
    fetch.py g++ FOLDER                 conda-forge's g++, with micromamba, mamba or conda

FOLDER is complete once it has the file `ready`. A lock beside it keeps a second run waiting, and
each run first removes what an interrupted one left.

The libraries' wheels have 830 MB, of which only the headers are needed. A wheel is a zip file, so
those are read with range requests from the address that pip finds. If that fails for any reason,
pip downloads the whole wheel. Either way, the headers must have the pinned digest.
"""

import contextlib
import errno
import fcntl
import hashlib
import io
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from remote_file import RemoteFile

WHEEL_ROOT = "nvidia/cu13/"
HOST_COMPILER = "gxx=14.3"
UNUSED = ("lib/libnvvm.so",)  # 63 MB, and nvcc has its own copy in cicc.
WHEELS = Path(__file__).with_name("wheels.txt")


# Annotations are quoted where the Python 3.6 of older clusters could not evaluate them.
class Wheel(NamedTuple):
    requirement: str
    hashes: "list[str]"
    headers_digest: str  # Empty if all of it is needed.


class Member(NamedTuple):
    name: str
    content: bytes


class Failure(Exception):
    pass


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(command: "list[str]") -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def run_or_fail(name: str, command: "list[str]") -> None:
    done = run(command)
    if done.returncode != 0:
        raise Failure(f"{name} failed:\n" + "\n".join(done.stdout.strip().splitlines()[-8:]))


def read_wheels(file: Path) -> "list[Wheel]":
    wheels = []
    for line in file.read_text().replace("\\\n", " ").splitlines():
        if line.strip() and not line.startswith("#"):
            hashes = re.findall(r"wheel:(\w+)", line)
            headers = re.search(r"headers:(\w+)", line)
            wheels.append(Wheel(line.split()[0], hashes, headers.group(1) if headers else ""))
    return wheels


def find_pip() -> "list[str]":
    for command in ([sys.executable, "-m", "pip"], ["pip3"], ["pip"]):
        if shutil.which(command[0]) and run(command + ["--version"]).returncode == 0:
            return command + [
                "--disable-pip-version-check",
                "--no-input",
                "--no-cache-dir",
                "--retries",
                "2",
            ]
    raise Failure("pip is not installed: install python3-pip")


def download(pip: "list[str]", wheels: "list[Wheel]", folder: Path) -> "list[Path]":
    """pip checks each wheel's hash."""
    folder.mkdir()
    requirements = folder / "requirements.txt"
    requirements.write_text(
        "".join(
            " ".join([wheel.requirement] + [f"--hash=sha256:{one}" for one in wheel.hashes]) + "\n"
            for wheel in wheels
        )
    )
    run_or_fail(
        "pip",
        pip
        + [
            "download",
            "--quiet",
            "--no-deps",
            "--only-binary",
            ":all:",
            "--require-hashes",
            "-r",
            str(requirements),
            "--dest",
            str(folder),
        ],
    )
    return sorted(folder.glob("*.whl"))


def read_members(file: "Path | IO[bytes]", folder: str = "") -> "Iterator[Member]":
    """Yields the name and content of each file below `folder` of the toolkit."""
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            name = member.filename[len(WHEEL_ROOT) :]
            is_wanted = member.filename.startswith(WHEEL_ROOT + folder) and not member.is_dir()
            if is_wanted and not name.startswith(UNUSED):
                yield Member(name, archive.read(member))


def digest_of(members: "list[Member]") -> str:
    lines = (f"{hashlib.sha256(content).hexdigest()} {name}\n" for name, content in sorted(members))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def read_headers_remotely(pip: "list[str]", wheel: Wheel) -> "list[Member]":
    # pip has no command that prints an address without downloading, but its log names each one.
    name, version = wheel.requirement.split("==")
    log = run(pip + ["index", "versions", "-vv", name]).stdout
    url = re.search(rf"Found link (https?://[^\s#]+-{re.escape(version)}-[^\s#]+\.whl)", log)
    if not url:
        raise Failure("pip names no address")
    configured = re.findall(r"\.cert='(.+)'", run(pip + ["config", "list"]).stdout)
    certificates = os.environ.get("PIP_CERT") or next(iter(configured), None)
    file = io.BufferedReader(RemoteFile(url.group(1), certificates), 1 << 18)
    return list(read_members(file, "include/"))


def read_headers(pip: "list[str]", wheel: Wheel, scratch: Path) -> "list[Member]":
    with contextlib.suppress(Exception):  # Whatever it was, pip may do better, or explain it.
        headers = read_headers_remotely(pip, wheel)
        if digest_of(headers) == wheel.headers_digest:
            return headers
    say(f"  The headers of {wheel.requirement} cannot be had alone; downloading all of it ...")
    folder = scratch / "library"
    headers = list(read_members(download(pip, [wheel], folder)[0], "include/"))
    shutil.rmtree(folder)
    if digest_of(headers) != wheel.headers_digest:
        raise Failure(f"the headers of {wheel.requirement} do not have the pinned digest")
    return headers


def unpack(members: "Iterable[Member]", toolkit: Path) -> None:
    for name, content in members:
        file = toolkit / name
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if file.parent.name == "bin":
            file.chmod(0o755)


def fit_to_glibc(toolkit: Path) -> None:
    """glibc 2.42 declares rsqrt and rsqrtf as noexcept, and CUDA 13.0 declares them without."""
    header = toolkit / "include/crt/math_functions.h"
    if header.exists():
        header.write_bytes(
            re.sub(
                rb"(?m)^(extern .* rsqrtf?\((?:double|float) x\));$",
                rb"#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 42\n\1 noexcept;\n#else\n\1;\n#endif",
                header.read_bytes(),
            )
        )


def fetch_toolkit(folder: Path, scratch: Path, wheels_file: "str | Path" = WHEELS) -> None:
    pip = find_pip()
    wheels = read_wheels(Path(wheels_file))
    say("Downloading NVIDIA's compiler ...")
    whole = [wheel for wheel in wheels if not wheel.headers_digest]
    for file in download(pip, whole, scratch / "wheels"):
        unpack(read_members(file), folder)
        with zipfile.ZipFile(file) as archive:
            licences = [name for name in archive.namelist() if name.endswith("/License.txt")]
            unpack(
                [
                    Member("License.txt", archive.read(name))
                    for name in licences
                    if name.startswith("nvidia_cuda_nvcc")
                ],
                folder,
            )
    say("Downloading the headers of NVIDIA's libraries ...")
    for wheel in wheels:
        if wheel.headers_digest:
            unpack(read_headers(pip, wheel, scratch), folder)
    fit_to_glibc(folder)


def fetch_host_compiler(folder: Path, scratch: Path) -> None:
    names = (
        os.environ.get("MAMBA_EXE"),
        os.environ.get("CONDA_EXE"),
        "micromamba",
        "mamba",
        "conda",
    )
    conda = next((name for name in names if name and shutil.which(name)), None)
    if not conda:
        raise Failure(
            "nvcc accepts no g++ on this machine: install one of g++-12 to g++-15, "
            "or micromamba, with which Forkjoin gets one"
        )
    say("Downloading a g++ that nvcc accepts ...")
    os.environ["CONDA_PKGS_DIRS"] = str(scratch / "packages")
    run_or_fail(
        Path(conda).name,
        [
            conda,
            "create",
            "--yes",
            "--quiet",
            "--prefix",
            str(folder),
            "--override-channels",
            "--channel",
            "conda-forge",
            HOST_COMPILER,
        ],
    )


def wait_for(lock: "IO[str]") -> None:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        say("Waiting for another command that is downloading it ...")
        fcntl.flock(lock, fcntl.LOCK_EX)
    except OSError as error:
        if error.errno not in (errno.ENOSYS, errno.ENOLCK):  # Some clusters have no locks.
            raise


def install(fetch: "Callable[..., None]", folder: Path, arguments: "list[str]") -> None:
    os.umask(0o022)  # When root grades, the compiler runs as `nobody`.
    folder.parent.mkdir(parents=True, exist_ok=True)
    ready = folder / "ready"
    scratch = folder.with_name(folder.name + ".scratch")
    with folder.with_name(folder.name + ".lock").open("a") as lock:
        wait_for(lock)
        if ready.exists():
            return
        for leftover in (folder, scratch):
            shutil.rmtree(leftover, ignore_errors=True)
        try:
            scratch.mkdir()
            os.environ["TMPDIR"] = str(scratch)
            fetch(folder, scratch, *arguments)
            ready.touch()
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            if not ready.exists():
                shutil.rmtree(folder, ignore_errors=True)


def main() -> None:
    fetchers: dict[str, Callable[..., None]] = {
        "toolkit": fetch_toolkit,
        "g++": fetch_host_compiler,
    }
    if len(sys.argv) < 3 or sys.argv[1] not in fetchers:
        sys.exit(__doc__)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        install(fetchers[sys.argv[1]], Path(sys.argv[2]).absolute(), sys.argv[3:])
    except (Failure, OSError) as error:
        sys.exit(f"forkjoin: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
