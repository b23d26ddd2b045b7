"""Chapter 7's answers, from g++'s OpenMP runtime and from simulations."""

import math
import re

from templates import ch07_openmp as chapter
from tests.programs import code_of, outputs_of
from tests.search import ticks_to_finish
from tests.variants import AnswerTest, variants

# g++ compiles a guided loop to these calls, each of which returns one chunk.
PRELUDE = """
#include <omp.h>
extern "C" bool GOMP_loop_guided_start(long, long, long, long, long*, long*);
extern "C" bool GOMP_loop_guided_next(long*, long*);
extern "C" void GOMP_loop_end();
int count_chunks(int threads, int least, int n) {
  int chunks = 0;
#pragma omp parallel num_threads(threads) reduction(+ : chunks)
  {
    long first = 0, last = 0;
    bool more = GOMP_loop_guided_start(0, n, 1, least, &first, &last);
    for (; more; more = GOMP_loop_guided_next(&first, &last)) { ++chunks; }
    GOMP_loop_end();
  }
  return chunks;
}
std::array<double, 8> loads;
void work(int time) { loads[omp_get_thread_num()] += time; }
double speedup() {
  return std::reduce(loads.begin(), loads.end()) / *std::max_element(loads.begin(), loads.end());
}
"""


def index_at(expression: str, i: int) -> int:
    terms = expression.replace("i", str(i)).split("+")
    return sum(math.prod(map(int, term.split("*"))) for term in terms)


class OpenMpTest(AnswerTest):
    def test_the_runtime_confirms_the_answers(self) -> None:
        printing = variants(chapter.statement_executions)[:20] + variants(chapter.data_sharing)[:20]
        static, guided = variants(chapter.static_schedule)[:20], variants(chapter.guided_chunks)
        snippets = [code_of(one) for one in printing]
        snippets += [f"loads = {{}};\n{code_of(one)}\nstd::cout << speedup();" for one in static]
        snippets += [f"std::cout << count_chunks{tuple(one.given.values())};" for one in guided]
        outputs = outputs_of(snippets, PRELUDE)
        for question, output in zip(printing + static + guided, outputs, strict=True):
            if question.kind == "numeric":
                self.assert_value(question, float(output))
            else:
                self.assert_right(question, f"`{output}`")

    def test_independent_iterations_share_no_element(self) -> None:
        for question in variants(chapter.independent_iterations)[:30]:
            for choice in question.choices:
                indices = re.findall(r"a\[(.*?)\]", choice.text)
                # Each iteration writes, so two that access the same element conflict, unless both
                # only read it. No body reads one element in two iterations.
                used = [{index_at(one, i) for one in indices} for i in range(question.given["n"])]
                disjoint = len(set().union(*used)) == sum(map(len, used))
                self.assertEqual(choice.right, disjoint, choice.text)

    def test_dynamic_schedule(self) -> None:
        for question in variants(chapter.dynamic_schedule):
            threads, chunk, costs = question.given.values()
            chunks = [0] * math.ceil(len(costs) / chunk)
            for i, cost in enumerate(costs):
                chunks[i // chunk] += cost
            self.assert_value(question, ticks_to_finish(chunks, [[]] * len(chunks), threads))

    def test_task_dependences_from_every_pair_of_tasks(self) -> None:
        for question in variants(chapter.task_dependences):
            tasks = re.findall(r"task (.*)\n *work\((\d)0\)", code_of(question))
            uses = [
                {name: kind for kind, name in re.findall(r"(\w+) : (\w)", one)} for one, _ in tasks
            ]
            needs = [
                [
                    earlier
                    for earlier, other in enumerate(uses[:index])
                    if any(
                        name in other and {kind, other[name]} != {"in"}
                        for name, kind in mine.items()
                    )
                ]
                for index, mine in enumerate(uses)
            ]
            self.assert_value(question, 10 * ticks_to_finish([int(t) for _, t in tasks], needs, 6))
