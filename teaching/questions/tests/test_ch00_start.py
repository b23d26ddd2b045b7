"""Chapter 0's answers, from compiling and running the questions' code."""

from templates import ch00_start as chapter
from tests.programs import VIRTUAL_TIME, code_of, outputs_of
from tests.variants import AnswerTest, variants

# Prints 1 if the lambda has its own loop variables, and writes to the caller's elements.
CAPTURE_PROBE = """
std::vector<long> caller(1);
%s results = caller;
int rank = 0;
int first = 0;
auto addresses = %s() mutable { return std::array<void*, 3>{&rank, &first, results.data()}; };
const auto seen = addresses();
std::cout << (seen[0] != &rank && seen[1] != &first && seen[2] == caller.data());
"""


class StartTest(AnswerTest):
    def test_the_code_prints_the_answer(self) -> None:
        printing = [chapter.part_of_a_span, chapter.copy_or_view, chapter.lambda_captures]
        questions = [
            q for one in [*printing, chapter.accumulate_a_range] for q in variants(one)[:20]
        ]
        for question, output in zip(
            questions, outputs_of(list(map(code_of, questions))), strict=True
        ):
            if question.kind == "numeric":
                self.assert_value(question, int(output))
            else:
                self.assert_right(question, output)

    def test_a_capture_list_is_right_if_the_lambda_sees_the_right_addresses(self) -> None:
        truth = {
            (question.given["is_span"], choice.text.strip("`"), choice.right)
            for question in variants(chapter.captures_of_a_thread)
            for choice in question.choices
        }
        probes = [
            CAPTURE_PROBE % ("std::span<long>" if is_span else "std::vector<long>&", captures)
            for is_span, captures, _ in sorted(truth)
        ]
        self.assertEqual(outputs_of(probes), [str(int(right)) for _, _, right in sorted(truth)])

    def test_the_time_of_a_block_on_virtual_threads(self) -> None:
        questions = variants(chapter.join_at_end_of_scope)[:30]
        blocks = [code_of(one).replace("std::jthread", "VirtualThread") for one in questions]
        outputs = outputs_of([f"now = 0; {one} std::cout << now;" for one in blocks], VIRTUAL_TIME)
        for question, output in zip(questions, outputs, strict=True):
            self.assert_value(question, int(output))
