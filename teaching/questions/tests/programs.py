"""Compiles and runs the C++ code of questions, so that the compiler confirms their answers."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bank.markup import Code
from bank.question import Question

HEADERS = ["algorithm", "array", "atomic", "cstdint", "iostream", "numeric", "span", "vector"]

# Threads and futures that run at once and keep their own clocks. Joining one sets the caller's
# clock to the later of the two. C++ itself decides when their destructors run.
VIRTUAL_TIME = """
int now = 0;
void work(int time) { now += time; }
struct VirtualThread {
  int end = 0;
  template <typename Function, typename... Arguments>
  explicit VirtualThread(Function function, Arguments... arguments) {
    const int start = now;
    function(arguments...);
    end = now;
    now = start;
  }
  void get() const { now = std::max(now, end); }
  ~VirtualThread() { get(); }
};
"""


def code_of(question: Question) -> str:
    return "\n".join(block.text() for block in question.text if isinstance(block, Code))


def outputs_of(snippets: Sequence[str], prelude: str = "") -> list[str]:
    """Runs each snippet as the body of a function, and returns the line that each prints."""
    source = [*(f"#include <{header}>" for header in HEADERS), prelude]
    source += [f"void snippet{at}() {{\n{one}\n}}" for at, one in enumerate(snippets)]
    calls = "".join(f"snippet{at}(); std::cout << '\\n';" for at in range(len(snippets)))
    with tempfile.TemporaryDirectory() as folder:
        file, program = Path(folder, "snippets.cpp"), Path(folder, "snippets")
        file.write_text("\n".join([*source, f"int main() {{ {calls} }}"]), "utf-8")
        subprocess.run(["g++", "-std=c++20", "-fopenmp", str(file), "-o", str(program)], check=True)
        # An empty environment has no OMP_ settings.
        output = subprocess.check_output([program], env={}, encoding="utf-8")
    return [line.strip() for line in output.splitlines()]
