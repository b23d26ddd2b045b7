#!/usr/bin/env python3
"""Times right answers to the GPU exercises against their references, on a real GPU.

    cmake --preset default && cmake --build build/default
    grader/benchmarks/gpu_speeds.py build/default > speeds.tsv
    grader/benchmarks/gpu_speeds.py build/default grader/tests/speeds/saxpy/*.cu
    grader/benchmarks/gpu_speeds.py build/default --known softmax conv2d > known.tsv
    grader/benchmarks/gpu_speeds.py build/default --link-only --arch sm_90

An answer lies in a folder that is named for its exercise, or below one. --known adds the stub, the
steps, the alternatives and the too-slow mistakes of exercises: their ratios check a pass mark, and
ladder.py can use their times. With neither, it takes all in grader/tests/speeds.
Each row is printed as soon as it is known. A row whose last column names a failure has no ratio,
and makes the exit status 1. --link-only needs no GPU.

The programs are built with the grader's flags, and a time is the grader's statistic: the median of
the fastest of each three calls. Unlike the grader, this starts each answer only once.

Most of a program's life is set-up, so several set up at once, each pinned to a core. A wrapper
around forkjoin::time_calls holds each before its first call and after its last. They are released
one at a time, while all others are blocked, so nothing else runs during a timing. A GPU in
exclusive mode needs --batch 1.
"""

import argparse
import contextlib
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# These follow toolchain/flags.cpp, toolchain/nvcc.cpp and backends/gpu/models.cpp.
HARNESS_FLAGS = "-std=c++20 -Wall -Wextra -pthread -g1 -O2"
NVCC_FLAGS = """--extended-lambda --expt-relaxed-constexpr -lineinfo -std=c++20
    -D_GLIBCXX_USE_TBB_PAR_BACKEND=0 -O3"""
HOPPER_TARGET = "-gencode=arch=compute_90a,code=sm_90a"
HOST_FLAGS = """-Wall -Wextra -pthread -g1 -march=native -falign-functions=64 -falign-loops=32
    -Wno-unused-parameter"""
WRAPPED = """main pthread_exit thrd_exit thrd_create thrd_join thrd_detach call_once mtx_init
    mtx_destroy mtx_lock mtx_trylock mtx_timedlock mtx_unlock cnd_init cnd_destroy cnd_signal
    cnd_broadcast cnd_wait cnd_timedwait cudaMalloc cudaMallocAsync cudaMallocManaged cudaMallocHost
    cudaStreamCreateWithFlags cudaStreamCreateWithPriority cudaStreamDestroy"""
CUDA_LIBRARIES = ("cublas", "cusolver", "cusparse", "curand")
LIBRARIES = ("harness_benchmark", "harness_cuda_device", "harness_core")

CALLS_PER_SAMPLE = 3  # As in timing/comparison.cpp.
KEY_BYTES = 16  # These two are from the format of the result channel.
TAG_LENGTH = 16
CHANNEL_BYTES = 1 << 16
REFERENCE_RUNS = 2  # An error in the reference's time would be in every ratio of its exercise.

TIME_CALLS = "_ZN8forkjoin10time_callsERN9benchmark5StateERKNS_9TimedCallE"
# Standard input is a socket. The program sends a byte when it stops, and waits for one.
GATE = f"""
#include <unistd.h>
static void wait_at_gate() {{
  char byte = 0;
  if (write(0, &byte, 1) != 1 || read(0, &byte, 1) != 1) _exit(1);
}}
extern "C" void __real_{TIME_CALLS}(void* state, const void* timed);
extern "C" void __wrap_{TIME_CALLS}(void* state, const void* timed) {{
  wait_at_gate();
  __real_{TIME_CALLS}(state, timed);
  wait_at_gate();
}}
"""


class ProgramError(Exception):
    """A program could not be built or timed."""


@dataclass(frozen=True)
class Exercise:
    folder: Path
    reference: Path
    model: str
    needs_hopper: bool
    pass_mark: str


def load_exercise(name: str) -> Exercise:
    folder = next(ROOT.glob(f"exercises/*/{name}"), None)
    manifest = (folder / "exercise.yaml").read_text() if folder else ""
    model = re.search(r"^model: (cuda|thrust|cuda-libraries)$", manifest, re.MULTILINE)
    pass_mark = re.search(r"pass_mark: ([\d.]+)", manifest)
    if not (folder and model and pass_mark):
        sys.exit(
            f"{name} is not a timed CUDA or Thrust exercise; name each folder for its exercise"
        )
    (reference,) = (ROOT / "solutions" / folder.parent.name / name).glob("*.cu")
    needs_hopper = bool(re.search(r"^compute_capability:.*9\.0a", manifest, re.MULTILINE))
    return Exercise(folder, reference, model[1], needs_hopper, pass_mark[1])


def folder_of(answer: Path) -> Path:
    is_below = answer.parent.name in ("steps", "alternatives", "mistakes")
    return answer.parents[1] if is_below else answer.parent


def known_answers(exercise: Exercise) -> list[Path]:
    """Those whose speed matters. A stub whose results are wrong is left out."""
    solution = exercise.reference.parent
    stub_is_wrong = "stub: wrong-answer" in (exercise.folder / "exercise.yaml").read_text()
    page = (solution / "README.md").read_text()
    return [
        *([] if stub_is_wrong else [exercise.folder / exercise.reference.name]),
        *sorted(solution.glob("steps/*.cu")),
        *sorted(solution.glob("alternatives/*.cu")),
        *(
            mistake
            for mistake in sorted(solution.glob("mistakes/*.cu"))
            if re.search(r"^// expect.*too-slow", mistake.read_text(), re.MULTILINE)
            or f"<!-- step: mistakes/{mistake.name}" in page
        ),
    ]


def run_tool(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stderr, file=sys.stderr)
        lines = result.stderr.splitlines() or [f"exit status {result.returncode}"]
        first = next((line for line in lines if "error" in line or "undefined" in line), lines[0])
        raise ProgramError(f"{Path(command[0]).name}: {first}")
    return result.stdout


class Builder:
    """Compiles and links with the tools that the build folder's toolchain.txt names."""

    def __init__(self, build: Path, architecture: str | None, work: Path) -> None:
        self.description = build.resolve() / "bin" / "toolchain.txt"
        if not self.description.exists():
            sys.exit(f"{build} has no bin/toolchain.txt; run `cmake --preset default` first")
        lines = self.description.read_text().splitlines()
        self.tools = dict(line.split("=", 1) for line in lines if "=" in line)
        self.libraries = [self.built_file(key) for key in LIBRARIES]
        self.architecture = architecture or run_tool(self.built_file("gpu_probe")).split()[-1]
        self.work = work
        self.gate = work / "gate.o"
        (work / "gate.cpp").write_text(GATE)
        run_tool(self.tools["compiler"], "-O2", "-c", work / "gate.cpp", "-o", self.gate)

    def built_file(self, key: str) -> Path:
        path = self.description.parent / self.tools.get(key, "")
        if not path.is_file():
            sys.exit(f"{key} is missing; build the grader, with the CUDA Toolkit installed")
        return path

    def listed(self, key: str) -> list[str]:
        return [entry for entry in self.tools[key].split(";") if entry]

    def compile_benchmark(self, exercise: Exercise) -> Path:
        output = self.work / f"{exercise.folder.name}.o"
        run_tool(
            self.tools["compiler"],
            *HARNESS_FLAGS.split(),
            f"-I{self.description.parent / self.tools['harness_headers']}",
            *(f"-isystem{folder}" for folder in self.listed("include_folders")),
            f"-I{exercise.folder}",
            *("-c", exercise.folder / "bench.cpp", "-o", output),
        )
        return output

    def build_program(self, exercise: Exercise, source: Path, benchmark: Future[Path]) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.work))
        compiler = self.tools["compiler"]
        target = HOPPER_TARGET if exercise.needs_hopper else f"-arch={self.architecture}"
        run_tool(
            *(self.tools["nvcc"], "-ccbin", compiler, target),
            *NVCC_FLAGS.split(),
            *(f"-Xcompiler={flag}" for flag in HOST_FLAGS.split()),
            f"-I{exercise.folder}",
            *("-c", source, "-o", folder / "answer.o"),
        )
        wrapped = f"{TIME_CALLS} {WRAPPED}"
        shared = self.listed("benchmark_libraries")
        if exercise.model == "cuda-libraries":
            toolkit = Path(self.tools["cuda_runtime"]).parent
            shared += [str(toolkit / f"lib{name}.so") for name in CUDA_LIBRARIES]
        run_tool(
            *(compiler, "-o", folder / "program", "-Wl,--start-group"),
            *(folder / "answer.o", benchmark.result(), self.gate),
            *self.libraries,
            *shared,
            *(f"-Wl,-rpath,{Path(library).parent}" for library in shared),
            *("-pthread", self.tools["cuda_runtime"], "-ldl", "-lrt"),
            *(f"-Wl,--wrap={function}" for function in wrapped.split()),
            "-Wl,--end-group",
        )
        return folder / "program"


def samples_in(channel: bytes) -> list[float]:
    """The fastest of each three calls. The answers are trusted, so no tag is verified."""
    lines = channel[KEY_BYTES:].rstrip(b"\0").decode(errors="replace").splitlines()
    records = [line[TAG_LENGTH:].split("\t") for line in lines]
    for record in records:
        if record[0] == "fault":
            raise ProgramError(": ".join(record[1:3]))
    calls = [float(record[1]) for record in records if record[0] == "call"]
    starts = range(0, len(calls) - CALLS_PER_SAMPLE + 1, CALLS_PER_SAMPLE)
    return [min(calls[start : start + CALLS_PER_SAMPLE]) for start in starts] or sorted(calls)[:1]


class Run:
    """One process of a timed program. It starts to set up at once, and is killed with `stack`."""

    def __init__(self, program: Path, core: int, stack: contextlib.ExitStack) -> None:
        prefix = program.parent / f"results-{core}-"
        # The harness unlinks the file, so it is kept open.
        self.channel = os.open(f"{prefix}0", os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0o600)
        stack.callback(os.close, self.channel)
        os.truncate(self.channel, CHANNEL_BYTES)
        self.gate, other_end = socket.socketpair()
        stack.enter_context(self.gate)
        settings = {"CHANNEL": str(prefix), "SEED": "1", "TIMED_CORES": "1"}
        with other_end:
            self.process = subprocess.Popen(
                ["taskset", "-c", str(core), program],
                stdin=other_end.fileno(),
                stdout=sys.stderr,
                env=os.environ | {f"FORKJOIN_{name}": value for name, value in settings.items()},
            )
        stack.enter_context(self.process)
        stack.callback(self.process.kill)
        self.failure = ""

    def wait_for_gate(self, seconds: float) -> None:
        self.gate.settimeout(max(seconds, 0.01))
        try:
            if not self.gate.recv(1):
                self.failure = f"exit status {self.process.wait()}"
        except OSError as error:
            self.failure = str(error)
            self.process.kill()
            self.process.wait()

    def measure(self, seconds: float) -> list[float]:
        if not self.failure:
            with contextlib.suppress(BrokenPipeError):
                self.gate.send(b"\0")
            self.wait_for_gate(seconds)
        samples = samples_in(os.pread(self.channel, CHANNEL_BYTES, 0))
        if self.failure or not samples:
            raise ProgramError(self.failure or "no time was reported")
        return samples


def measure_all(
    programs: Sequence[Future[Path]], cores: Sequence[int], limit: float
) -> Iterator[list[float] | BaseException]:
    """Yields each program's samples or its failure, in order. Batches have a core for each."""
    for first in range(0, len(programs), len(cores)):
        with contextlib.ExitStack() as stack:
            runs = [
                program.exception() or Run(program.result(), core, stack)
                for program, core in zip(programs[first:], cores, strict=False)
            ]
            deadline = time.monotonic() + limit + 2 * len(runs)  # CUDA starts them in turn.
            for run in runs:
                if isinstance(run, Run):
                    run.wait_for_gate(deadline - time.monotonic())
            for run in runs:
                try:
                    yield run.measure(limit) if isinstance(run, Run) else run
                except ProgramError as error:
                    yield error


def print_row(*fields: str | float) -> None:
    texts = (f"{field:.5g}" if isinstance(field, float) else field for field in fields)
    print("\t".join(" ".join(text.split()) for text in texts), flush=True)


def report_exercise(
    exercise: Exercise, answers: Sequence[Path], results: Iterator[list[float] | BaseException]
) -> bool:
    """Prints a row for each answer, and says whether all were timed. The reference runs first."""
    reference_runs = [next(results) for _ in range(REFERENCE_RUNS)]
    samples = [sample for run in reference_runs if isinstance(run, list) for sample in run]
    reference = statistics.median(samples) if samples else None
    all_timed = reference is not None
    for answer, result in zip(answers, results, strict=True):
        name = str(answer.relative_to(folder_of(answer).parent))
        if not isinstance(result, list):
            all_timed = False
            print_row(name, "", reference or "", "", exercise.pass_mark, str(result))
        elif reference is None:
            failure = f"the reference failed: {reference_runs[0]}"
            print_row(name, statistics.median(result), "", "", exercise.pass_mark, failure)
        else:
            seconds = statistics.median(result)
            print_row(name, seconds, reference, reference / seconds, exercise.pass_mark, "")
    return all_timed


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("build", type=Path, help="the grader's build folder")
    parser.add_argument("answers", type=Path, nargs="*", help="default: all in grader/tests/speeds")
    parser.add_argument("--known", nargs="+", default=[], metavar="ID", help="their known answers")
    parser.add_argument("--link-only", action="store_true", help="compile and link, but do not run")
    parser.add_argument("--arch", help="such as sm_90; default: that of this machine's GPU")
    parser.add_argument("--jobs", type=int, help="compilers at once; default: one for each core")
    parser.add_argument("--batch", type=int, default=14, help="programs that set up at once")
    parser.add_argument("--limit", type=float, default=20, help="seconds for set-up, and for calls")
    return parser.parse_intermixed_args()


def main() -> int:
    options = parse_arguments()
    answers = {exercise: known_answers(exercise) for exercise in map(load_exercise, options.known)}
    by_default = [] if answers else sorted(ROOT.glob("grader/tests/speeds/*/*.cu"))
    for file in options.answers or by_default:
        answer = file.resolve()
        answers.setdefault(load_exercise(folder_of(answer).name), []).append(answer)
    # The last cores first, as in the grader: core 0 tends to serve the interrupts.
    cores = sorted(os.sched_getaffinity(0), reverse=True)

    with tempfile.TemporaryDirectory(prefix="gpu-speeds-") as work:
        started = time.monotonic()
        builder = Builder(options.build, options.arch, Path(work))
        # Leaving the pool waits for every compiler, so none runs during a timing.
        with ThreadPoolExecutor(options.jobs or len(cores)) as pool:
            benchmarks = {each: pool.submit(builder.compile_benchmark, each) for each in answers}
            programs = {
                source: pool.submit(builder.build_program, exercise, source, benchmarks[exercise])
                for exercise in sorted(answers, key=lambda each: each.model != "thrust")
                for source in [exercise.reference, *answers[exercise]]
            }
        unbuilt = [source for source, program in programs.items() if program.exception()]
        for source in unbuilt:
            print(f"{source}: {programs[source].exception()}", file=sys.stderr)
        built = f"{len(programs) - len(unbuilt)} of {len(programs)}"
        print(f"built {built} programs in {time.monotonic() - started:.0f} s", file=sys.stderr)
        if options.link_only:
            return 1 if unbuilt else 0

        print_row("answer", "seconds", "reference_seconds", "ratio", "pass_mark", "failure")
        all_timed = True
        for exercise, files in answers.items():
            queue = [programs[source] for source in [exercise.reference] * REFERENCE_RUNS + files]
            results = measure_all(queue, cores[: max(options.batch, 1)], options.limit)
            all_timed &= report_exercise(exercise, files, results)
        return 0 if all_timed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ProgramError as failure:
        sys.exit(f"{failure}\nWithout a GPU, use --link-only --arch sm_90.")
