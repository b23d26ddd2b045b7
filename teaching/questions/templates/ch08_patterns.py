"""Chapter 8: reductions, work and span, scans, stencils and floating-point sums."""

import itertools
from collections.abc import Sequence
from fractions import Fraction

from bank import (
    Bullets,
    Code,
    Draw,
    Question,
    Table,
    count,
    listed,
    multiple,
    num,
    require,
    single,
    template,
)
from templates.scheduling import indexed_table


@template("Associativity", points=3)
def reducible_operations(draw: Draw) -> Question:
    k = draw.integer(2, 9)
    both = "associative and commutative"
    ordered, neither = "associative but not commutative", "not associative"
    operations = [
        (f"a + b + {k}", both),
        (f"{k} * a * b", both),
        ("a + b + a * b", both),
        ("std::min(a, b)", both),
        ("a != 0 ? a : b", ordered),
        (f"b > {k} ? b : a", ordered),
        ("b", ordered),
        (f"a * b + {k}", neither),
        (f"{k} * (a + b)", neither),
        (f"{k} * a + b", neither),
        ("std::abs(a - b)", neither),
        (f"std::max(a, b) + {k}", neither),
    ]
    reorders = draw.flip()
    how = (
        "`std::reduce` may regroup and reorder the elements."
        if reorders
        else "Each thread reduces one non-empty block from left to right, starting with its first "
        "element. The results of the blocks are then combined from left to right."
    )
    drawn = draw.sample(operations, 5)
    require(any(kind == ordered for _, kind in drawn))
    return multiple(
        f"A sequence of integers is reduced with an operation on `a` and `b`, where `a` is the "
        f"left operand. {how} Nothing overflows. For which operations is the result always the "
        "same as that of the serial loop from left to right?",
        {f"`{text}`": kind == both or (kind == ordered and not reorders) for text, kind in drawn},
        [
            "Reordering needs associativity and commutativity."
            if reorders
            else "The order is kept, so associativity is necessary and sufficient.",
            Bullets([f"`{text}` is {kind}." for text, kind in drawn]),
        ],
        given={"reorders": reorders},
    )


@template("Work and span", points=3)
def recursive_sum_bound(draw: Draw) -> Question:
    levels, leaf = draw.integer(4, 12), draw.choice([16, 32, 64, 128, 256])
    n, p = leaf * 2**levels, draw.choice([4, 8, 16, 32, 64])
    combine = draw.choice([5, 10, 20, 50])
    work, span = n + combine * (2**levels - 1), leaf + combine * levels
    bound = work // p + span
    require(p <= 2**levels)
    return count(
        f"A function reduces {num(n)} elements. If it gets more than {leaf} elements, it reduces "
        f"the two halves in parallel, and then takes {combine} steps to combine their results. "
        "Otherwise it runs a serial loop that takes one step per element. Nothing else takes "
        "time. The greedy scheduling theorem bounds the number of steps by $W / p + D$, for the "
        f"work $W$ and the span $D$. What is this bound for {p} processors, rounded down?",
        bound,
        f"The recursion has {levels} levels of splits, and {num(2**levels - 1)} splits in total. "
        f"So $W = {num(n)} + {combine} * {num(2**levels - 1)} = {num(work)}$, and $D = {leaf} + "
        f"{combine} * {levels} = {span}$. The bound is $W / {p} + D = "
        f"{num(Fraction(work, p) + span, 2)}$.",
        given={"n": n, "leaf": leaf, "combine": combine, "p": p},
    )


@template("Scans", points=2)
def compaction_positions(draw: Draw) -> Question:
    values = draw.sample(range(1, 40), 8)
    limit = draw.integer(12, 28)
    flags = [int(value > limit) for value in values]
    require(3 <= sum(flags) <= 5)
    inclusive = list(itertools.accumulate(flags))
    opposite = list(itertools.accumulate(1 - flag for flag in flags))
    scans = [[0, *inclusive[:-1]], inclusive, [0, *opposite[:-1]], opposite]
    require(len({tuple(itertools.compress(scan, flags)) for scan in scans[:3]}) == 3)
    choices = [f"`{' '.join(map(str, scan))}`" for scan in scans]
    return single(
        [
            f"A stream compaction keeps the values that are greater than {limit}. It maps the "
            "values to flags and scans the flags. Each value that is kept is then stored with "
            "`output[scan[i]] = values[i]`, and the output starts at index 0. What must `scan` "
            "contain?",
            indexed_table("`i`", "`values[i]`", values),
        ],
        choices[0],
        choices[1:],
        f"The flags are `{' '.join(map(str, flags))}`. A value's position is the number of kept "
        f"values before it, which is the exclusive scan of the flags: {choices[0]}.",
        given={"values": values, "limit": limit},
    )


def doubling_pass(sums: Sequence[int], distance: int) -> list[int]:
    return [one + (sums[i - distance] if i >= distance else 0) for i, one in enumerate(sums)]


@template("The Hillis-Steele scan", points=2)
def hillis_steele_passes(draw: Draw) -> Question:
    values = [draw.integer(1, 9) for _ in range(12)]
    passes = draw.integer(2, 3)
    index = draw.integer(2**passes, 11)
    sums, rows = values, []
    for step in range(passes):
        sums = doubling_pass(sums, 2**step)
        rows.append([f"After distance {2**step}", *map(str, sums)])
    return count(
        [
            "The Hillis-Steele scan computes the inclusive sums of these values, with double "
            f"buffering. What is the element at index {index} after {passes} passes?",
            indexed_table("Index", "Value", values),
        ],
        sums[index],
        [
            "In each pass, an element adds the element at the current distance to its left.",
            Table(["Index", *map(str, range(12))], rows),
        ],
        given={"values": values, "passes": passes, "index": index},
        mistakes=[sum(values[index - passes : index + 1])],
    )


@template("Stencils", points=2)
def stencil_in_place(draw: Draw) -> Question:
    cells = [draw.integer(0, 9) for _ in range(6)]
    results = {}
    for name, order in [("forwards", [1, 2, 3, 4]), ("backwards", [4, 3, 2, 1]), ("copy", [])]:
        new = list(cells)
        source = new if order else cells
        for i in order or [1, 2, 3, 4]:
            new[i] = source[i - 1] + source[i + 1]
        results[name] = f"`{' '.join(map(str, new))}`"
    require(len(set(results.values())) == 3)
    way = draw.choice(list(results))
    backwards = way == "backwards" or (way == "copy" and draw.flip())
    loop = "int i = 4; i >= 1; --i" if backwards else "int i = 1; i <= 4; ++i"
    code = Code(f"""
        std::vector<int> cells = {{{", ".join(map(str, cells))}}};
        const std::vector<int>{"" if way == "copy" else "&"} old = cells;
        for ({loop}) {{
          cells[i] = old[i - 1] + old[i + 1];
        }}
    """)
    reason = (
        "`old` is a copy, so this is double buffering, and every cell is computed from the "
        "original values. The iterations are independent."
        if way == "copy"
        else "`old` is a reference, so the update is in place. An iteration reads the cell that "
        "the previous one wrote. This is a loop-carried dependence."
    )
    verdicts = ["would have a data race", "would be correct"]
    rival = draw.choice([name for name in results if name != way])
    choices = [
        f"{results[name]}, and the parallel loop {verdict}."
        for name in (way, rival)
        for verdict in verdicts
    ]
    right = choices.pop(1 if way == "copy" else 0)
    return single(
        [
            "What does `cells` contain after this serial stencil loop, and what would happen "
            "under `#pragma omp parallel for`?",
            code,
        ],
        right,
        choices,
        f"{reason} The result is {results[way]}.",
        given={},
    )


def three_digits(value: int) -> int:
    """Rounded to three significant decimal digits, with halves rounded up."""
    unit: int = 10 ** max(0, len(str(value)) - 3)
    return (2 * value + unit) // (2 * unit) * unit


def running_sums(values: Sequence[int]) -> list[int]:
    return list(itertools.accumulate(values, lambda total, value: three_digits(total + value)))


@template("Reproducible floating-point sums", points=3)
def rounded_reduction(draw: Draw) -> Question:
    threads = draw.choice([2, 4])
    values = [draw.choice([2, 3, 4, 4, 6, 7, 12, 14, 23]) for _ in range(8)]
    values[draw.integer(0, 1)] = draw.integer(1000, 8000, 10)
    size = 8 // threads
    partial = [running_sums(values[start : start + size])[-1] for start in range(0, 8, size)]
    total = running_sums(partial)[-1]
    serial = running_sums(values)[-1]
    return count(
        [
            "A simplified floating-point type rounds the result of every addition to 3 significant "
            f"decimal digits, with halves rounded up. Each of {threads} threads adds a block of "
            f"{size} consecutive values from left to right. The partial sums are then added from "
            "left to right, in the same type. What is the result?",
            indexed_table("Index", "Value", values),
        ],
        total,
        f"The partial sums are {listed(partial)}. Adding them gives "
        f"{listed(running_sums(partial)[1:])}. The serial loop gives {serial}, and the exact sum "
        f"is {sum(values)}, so the result depends on the number of threads.",
        given={"values": values, "threads": threads},
        mistakes=[serial, sum(values), three_digits(sum(values))],
    )
