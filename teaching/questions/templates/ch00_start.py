"""Chapter 0: spans, lambdas, RAII and iterators."""

import math
from collections.abc import Sequence
from fractions import Fraction

from bank import Code, Draw, Question, count, listed, multiple, num, require, single, template


def braces(values: Sequence[int | Fraction]) -> str:
    return "{" + ", ".join(num(value) for value in values) + "}"


@template("Spans", points=1)
def part_of_a_span(draw: Draw) -> Question:
    values = draw.sample(range(1, 20), 10)
    start, size, skip = draw.integer(1, 3), draw.integer(5, 7), draw.integer(1, 2)
    part = values[start + skip : start + size]
    code = Code(f"""
        std::vector<int> values = {braces(values)};
        const std::span<int> all(values);
        const std::span<int> middle = all.subspan({start}, {size});  // An offset and a count.
        const std::span<int> part = middle.subspan({skip});
        std::cout << std::accumulate(part.begin(), part.end(), 0);
    """)
    return count(
        ["What does this code print?", code],
        sum(part),
        f"`middle` has {size} elements and starts at index {start}. `part` omits the first {skip} "
        f"of them, so it refers to {listed(part)}, whose sum is {sum(part)}.",
        given={},
        mistakes=[sum(values[start + skip : size]), sum(values[skip:])],
    )


@template("Spans", points=2)
def copy_or_view(draw: Draw) -> Question:
    values = [draw.integer(1, 9) for _ in range(6)]
    copied, viewed, again = draw.sample(range(2, 10), 3)
    first = draw.integer(2, 4)
    calls = [
        f"add_to_vector(values, {copied});",
        f"add_to_span(std::span(values).first({first}), {viewed});",
        f"add_to_span(other, {again});",
    ]
    shares = draw.flip()
    other = "std::span<int>" if shares else "std::vector<int>"
    total = sum(values) + first * viewed + (6 * again if shares else 0)
    lines = [
        "const auto add_to_vector = [](std::vector<int> items, int amount) {",
        "  for (int& item : items) { item += amount; }",
        "};",
        "const auto add_to_span = [](std::span<int> items, int amount) {",
        "  for (int& item : items) { item += amount; }",
        "};",
        f"std::vector<int> values = {braces(values)};",
        f"{other} other = values;",
        *draw.shuffled(calls),
        "std::cout << std::accumulate(values.begin(), values.end(), 0);",
    ]
    effect = (
        f"`other` is a view of `values`, so the call with it adds $6 * {again}$."
        if shares
        else "`other` is a copy, so the call with it does not change `values`."
    )
    return count(
        ["What does this code print?", Code("\n".join(lines))],
        total,
        f"The sum starts at {sum(values)}. `add_to_vector` changes only its own copy. The call "
        f"with `first` adds ${first} * {viewed}$. {effect} The result is {total}.",
        given={},
    )


@template("Lambdas", points=2)
def lambda_captures(draw: Draw) -> Question:
    digits = draw.sample(range(1, 10), 6)
    old, new = dict(zip("abc", digits, strict=False)), dict(zip("abc", digits[3:], strict=True))
    by_reference = sorted(draw.sample("abc", draw.integer(1, 2)))
    by_copy = [name for name in "abc" if name not in by_reference]
    references = [f"&{name}" for name in by_reference]
    captures = draw.choice([["&", *by_copy], ["=", *references], [*by_copy, *references]])
    a, b, c = (new[name] if name in by_reference else old[name] for name in "abc")
    code = Code(f"""
        int a = {old["a"]};
        int b = {old["b"]};
        int c = {old["c"]};
        const auto number = [{", ".join(captures)}] {{ return 100 * a + 10 * b + c; }};
        a = {new["a"]};
        b = {new["b"]};
        c = {new["c"]};
        std::cout << number();
    """)
    return count(
        ["What does this code print?", code],
        100 * a + 10 * b + c,
        f"The lambda captures {listed(f'`{name}`' for name in by_copy)} by copy, when it is "
        f"created. It captures {listed(f'`{name}`' for name in by_reference)} by reference, and "
        f"sees later assignments. It therefore computes with {a}, {b} and {c}.",
        given={},
    )


@template("Lambdas", points=2)
def captures_of_a_thread(draw: Draw) -> Question:
    is_span = draw.flip()
    threads = draw.choice([4, 8, 16])
    lists = ["&", "=", "&, rank", "&, first", "&, rank, first", "=, &results", "=, &rank"]
    lists += ["rank, first, &results", "rank, first, results", "&rank, first, &results"]
    truth, reasons = {}, []
    for captures in draw.sample(lists, 5):
        items = captures.split(", ")
        shared = [
            name
            for name in ["rank", "first", "results"]
            if f"&{name}" in items or ("&" in items and name not in items)
        ]
        dangling = [f"`{name}`" for name in shared if name != "results"]
        lost = "results" not in shared and not is_span
        truth[f"`[{captures}]`"] = not dangling and not lost
        if dangling:
            reasons.append(f"`[{captures}]` captures {listed(dangling)} by reference.")
        elif lost:
            reasons.append(f"`[{captures}]` copies the vector, so the results are lost.")
    code = Code(f"""
        void fill({"std::span<long>" if is_span else "std::vector<long>&"} results) {{
          std::vector<std::jthread> team;
          for (int rank = 0; rank < {threads}; ++rank) {{
            int first = rank * {draw.choice([100, 250, 1000])};
            team.emplace_back(CAPTURES() mutable {{ results[rank] = sum_from(first); }});
          }}
        }}
    """)
    return multiple(
        [
            f"This function must store one result for each thread in the caller's {threads} "
            "elements. `sum_from` uses only its argument. (`mutable` lets a lambda change its own "
            "copies.)",
            code,
            "With which capture lists instead of `CAPTURES` is the function correct?",
        ],
        truth,
        "A thread may run after the loop has changed `rank` and destroyed `first`, so both must be "
        "copied. `results` outlives the threads, so a reference to it is safe."
        + (" So is a copy, because a span is only a view. " if is_span else " ")
        + " ".join(reasons),
        given={"is_span": is_span},
    )


@template("RAII", points=2)
def join_at_end_of_scope(draw: Draw) -> Question:
    early, inner, inside, after = (draw.integer(1, 9) * 10 for _ in range(4))
    long = draw.integer(6, 20) * 10
    block_end = early + max(inner, inside)
    total = max(long, block_end + after)
    code = Code(f"""
        {{
          const std::jthread first([] {{ work({long}); }});
          work({early});
          {{
            const std::jthread second([] {{ work({inner}); }});
            work({inside});
          }}
          work({after});
        }}
    """)
    return count(
        [
            "The call `work(t)` computes for `t` ms. Every thread has its own core, and starting "
            "or joining a thread takes no time. How long does this block take?",
            code,
        ],
        total,
        f"The inner block starts at {early} ms. Its closing brace joins `second`, at "
        f"${early} + max({inner}, {inside}) = {block_end}$ ms. The last call ends at "
        f"{block_end + after} ms. The outer brace joins `first`, so the block takes "
        f"$max({long}, {block_end + after}) = {total}$ ms.",
        given={},
        unit="ms",
        mistakes=[early + inside + after],
    )


@template("Iterators", points=1)
def accumulate_a_range(draw: Draw) -> Question:
    values = [Fraction(draw.integer(3, 39), 4) for _ in range(7)]
    first = draw.integer(1, 2)
    last = first + draw.integer(3, 4)
    initial = draw.choice(["0", "0.0"])
    ranges = [values[first:last], values[first : last + 1]]
    exact = [num(sum(one)) for one in ranges]
    truncated = [num(sum(map(math.floor, one))) for one in ranges]
    results = truncated + exact if initial == "0" else exact + truncated
    require(len(set(results)) == 4)
    code = Code(f"""
        const std::vector<double> values = {braces(values)};
        std::cout << std::accumulate(values.begin() + {first}, values.begin() + {last}, {initial});
    """)
    kind = "an `int`, so each addition is truncated" if initial == "0" else "a `double`"
    return single(
        ["What does this code print?", code],
        results[0],
        results[1:],
        f"The range is half-open, so it holds {listed(num(one) for one in ranges[0])}. The sum has "
        f"the type of the initial value, which is {kind}. The result is {results[0]}.",
        given={},
    )
