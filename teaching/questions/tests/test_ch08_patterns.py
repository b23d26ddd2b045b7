"""Chapter 8's answers, from brute force, from the compiler and from the module decimal."""

import decimal
import re
from functools import reduce

from templates import ch08_patterns as chapter
from tests.programs import code_of, outputs_of
from tests.variants import AnswerTest, variants

# Prints two digits: whether the operation is associative, and whether it is commutative.
PROPERTIES = """
void print_properties(long (*f)(long, long)) {
  bool associative = true, commutative = true;
  for (long a = -3; a < 13; ++a) for (long b = -3; b < 13; ++b) for (long c = -3; c < 13; ++c) {
    associative &= f(f(a, b), c) == f(a, f(b, c));
    commutative &= f(a, b) == f(b, a);
  }
  std::cout << associative << commutative;
}
"""


def work_and_span(n: int, leaf: int, combine: int) -> tuple[int, int]:
    if n <= leaf:
        return n, n
    work, span = work_and_span(n // 2, leaf, combine)
    return work + work + combine, span + combine


class PatternsTest(AnswerTest):
    def test_reducible_operations_on_all_small_operands(self) -> None:
        questions = variants(chapter.reducible_operations)
        texts = sorted({choice.text for one in questions for choice in one.choices})
        calls = [
            f"print_properties([](long a, long b) {{ return {one[1:-1]}; }});" for one in texts
        ]
        found = dict(zip(texts, outputs_of(calls, PROPERTIES), strict=True))
        for question in questions:
            enough = ["11"] if question.given["reorders"] else ["10", "11"]
            for choice in question.choices:
                self.assertEqual(choice.right, found[choice.text] in enough, choice.text)

    def test_recursive_sum_bound_by_recursion(self) -> None:
        for question in variants(chapter.recursive_sum_bound):
            *recursion, p = question.given.values()
            work, span = work_and_span(*recursion)
            self.assert_value(question, int(work / p + span))

    def test_only_the_right_scan_compacts_the_values(self) -> None:
        for question in variants(chapter.compaction_positions):
            values, limit = question.given.values()
            kept = [value for value in values if value > limit]
            for choice in question.choices:
                scan = map(int, choice.text.strip("`").split())
                output = {at: one for at, one in zip(scan, values, strict=True) if one > limit}
                self.assertEqual(choice.right, output == dict(enumerate(kept)))

    def test_a_hillis_steele_pass_doubles_the_window(self) -> None:
        self.assertEqual(
            chapter.doubling_pass([3, 4, 5, 5, 6, 14, 11, 8], 2), [3, 4, 8, 9, 11, 19, 17, 22]
        )
        for question in variants(chapter.hillis_steele_passes):
            values, passes, index = question.given.values()
            self.assert_value(question, sum(values[: index + 1][-(2**passes) :]))

    def test_stencil_in_place_forwards_and_backwards(self) -> None:
        questions = variants(chapter.stencil_in_place)[:20]
        printing = "for (int cell : cells) { std::cout << cell << ' '; }"
        snippets = [code_of(one) + printing for one in questions]
        reverse = {
            "i = 1; i <= 4; ++i": "i = 4; i >= 1; --i",
            "i = 4; i >= 1; --i": "i = 1; i <= 4; ++i",
        }
        snippets += [
            re.sub(r"i = \d; .*?i(?=\))", lambda loop: reverse[loop[0]], one) for one in snippets
        ]
        outputs = outputs_of(snippets)
        for question, output, reversed_output in zip(
            questions, outputs, outputs[20:], strict=False
        ):
            [right] = question.right_choices()
            self.assertIn(f"`{output}`", right)
            self.assertEqual("data race" in right, output != reversed_output)

    def test_rounded_reduction_with_decimal_arithmetic(self) -> None:
        context = decimal.Context(prec=3, rounding=decimal.ROUND_HALF_UP)
        for question in variants(chapter.rounded_reduction):
            values, p = question.given.values()
            blocks = [values[8 * rank // p : 8 * (rank + 1) // p] for rank in range(p)]
            total = reduce(context.add, [reduce(context.add, block) for block in blocks])
            self.assert_value(question, int(total))
