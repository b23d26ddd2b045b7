"""Chapter 7: constructs, data-sharing attributes, dependences, schedules and tasks in OpenMP."""

import math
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
    numeric,
    require,
    single,
    template,
)
from templates.scheduling import dynamic_shares, finishing_time, indexed_table, share_table

FULL_TEAM = "The runtime provides all the threads that `num_threads` requests."


@template("Work-sharing constructs", points=2)
def statement_executions(draw: Draw) -> Question:
    threads = draw.integer(3, 8)
    constructs = [
        ("for", 1, "The loop under `for` is divided among the threads"),
        ("single", 1, "One thread executes the loop under `single`"),
        ("parallel for", threads, "Every thread runs the whole nested `parallel for`"),
        ("", threads, "Every thread runs the whole loop without a directive"),
    ]
    lines = ["std::atomic<int> calls = 0;", f"#pragma omp parallel num_threads({threads})", "{"]
    total, reasons = 0, []
    for directive, repeats, reason in draw.sample(constructs, 3):
        n = draw.integer(5, 40, 5)
        lines += [f"#pragma omp {directive}"] if directive else []
        lines.append(f"  for (int i = 0; i < {n}; ++i) {{ ++calls; }}")
        total += repeats * n
        reasons.append(f"{reason}, which adds {repeats * n}.")
    return count(
        [
            f"What does this code print? {FULL_TEAM}",
            Code("\n".join([*lines, "}", "std::cout << calls;"])),
        ],
        total,
        f"{' '.join(reasons)} The total is {total}.",
        given={},
    )


@template("Data-sharing attributes", points=3)
def data_sharing(draw: Draw) -> Question:
    threads, share = draw.integer(2, 4), draw.integer(2, 4)
    n, step = threads * share, draw.integer(2, 5)
    copied, kept, total = draw.sample(range(10, 60, 10), 3)
    a, b, c = names = draw.shuffled("abc")
    right = [copied, kept + share * step, total + n * step]
    wrong = [
        [copied + n * step, copied + share * step],
        [kept + n * step, kept + step],
        [n * step, total * (threads + 1) + n * step],
    ]
    # Two values vary independently, so that the right choice is not the most typical one.
    first, second = draw.sample(range(3), 2)
    errors = {at: draw.choice(wrong[at]) for at in (first, second)}
    printed = []
    for changed in [(), (first,), (second,), (first, second)]:
        values = {names[at]: errors[at] if at in changed else right[at] for at in range(3)}
        printed.append(f"`{values['a']} {values['b']} {values['c']}`")
    initial = {a: copied, b: kept, c: total}
    code = Code(f"""
        int a = {initial["a"]};
        int b = {initial["b"]};
        int c = {initial["c"]};
        #pragma omp parallel for num_threads({threads}) schedule(static, {share}) \\
            firstprivate({", ".join(sorted([a, b]))}) lastprivate({b}) reduction(+ : {c})
        for (int i = 0; i < {n}; ++i) {{
          a += {step};
          b += {step};
          c += {step};
        }}
        std::cout << a << ' ' << b << ' ' << c;
    """)
    return single(
        [f"What does this code print? {FULL_TEAM}", code],
        printed[0],
        printed[1:],
        f"The threads change only their copies of `{a}`, so it stays {copied}. Each copy of `{b}` "
        f"starts at {kept}, and the thread with the last iteration executes {share} iterations, so "
        f"`{b}` becomes {right[1]}. The copies of `{c}` start at 0 and are added to the original, "
        f"which gives ${total} + {n} * {step} = {right[2]}$.",
        given={},
    )


def index_text(factor: int, offset: int) -> str:
    return ("i" if factor == 1 else f"{factor} * i") + (f" + {offset}" if offset else "")


@template("Loop-carried dependences", points=3)
def independent_iterations(draw: Draw) -> Question:
    n, k = draw.integer(100, 900, 100), draw.integer(1, 9)
    # A factor and an offset for the index that is written, and for the one that is read.
    shapes = [(1, 0, 1, k), (1, k, 1, 0), (1, k, 1, k), (1, 0, 1, n), (1, 0, 1, n - k)]
    shapes += [(1, n + k, 1, 0), (2, 0, 2, 2 * k + 1), (2, 0, 2, 2 * k), (2, 0, 1, 0)]
    shapes += [(3, 1, 3, 3 * k + 2), (3, 1, 3, 3 * k + 1)]
    truth, reasons = {}, []
    for factor, offset, read_factor, read_offset in draw.sample(shapes, 5):
        body = f"`a[{index_text(factor, offset)}] = a[{index_text(read_factor, read_offset)}] + 1;`"
        reason = ""
        for reader in range(n):
            writer, rest = divmod(read_factor * reader + read_offset - offset, factor)
            if rest == 0 and 0 <= writer < n and writer != reader:
                shared = f"`a[{factor * writer + offset}]`"
                reason = f"iteration {writer} writes {shared}, and iteration {reader} reads it."
                break
        truth[body] = not reason
        reasons.append(f"In {body} {reason or 'no iteration reads what another writes.'}")
    return multiple(
        f"The loop `for (int i = 0; i < {n}; ++i)` is put under `#pragma omp parallel for`. The "
        "array `a` is shared, and is long enough for all indices. With which bodies is the loop "
        "correct for every schedule and number of threads?",
        truth,
        ["The loop is correct if it has no loop-carried dependence.", Bullets(reasons)],
        given={"n": n},
    )


@template("Schedules", points=2)
def static_schedule(draw: Draw) -> Question:
    threads, chunk = draw.integer(3, 4), draw.integer(2, 5)
    n = draw.integer(chunk * threads + 2, 26)
    rising = draw.flip()
    costs = [i + 1 if rising else n - i for i in range(n)]
    shares = [
        [cost for i, cost in enumerate(costs) if i // chunk % threads == rank]
        for rank in range(threads)
    ]
    speedup = Fraction(sum(costs), finishing_time(shares))
    code = Code(f"""
        #pragma omp parallel for num_threads({threads}) schedule(static, {chunk})
        for (int i = 0; i < {n}; ++i) {{
          work({"i + 1" if rising else f"{n} - i"});
        }}
    """)
    return numeric(
        [
            f"The call `work(t)` computes for `t` ms. Each of the {threads} threads has its own "
            "core, and OpenMP has no overhead. What is the speed-up of this loop over one thread?",
            code,
        ],
        speedup,
        [
            f"Chunks of {chunk} iterations are assigned round-robin.",
            share_table("Thread", shares),
            f"The speed-up is ${sum(costs)} / {finishing_time(shares)} = {num(speedup, 2)}$.",
        ],
        given={},
        decimals=2,
        mistakes=[threads],
    )


@template("Schedules", points=2)
def dynamic_schedule(draw: Draw) -> Question:
    threads, chunk = draw.integer(2, 3), draw.integer(2, 3)
    costs = [draw.choice([1, 2, 3, 4, 5, 6, 9, 12, 15]) for _ in range(draw.integer(13, 15))]
    chunks = [sum(costs[start : start + chunk]) for start in range(0, len(costs), chunk)]
    shares = dynamic_shares(chunks, threads)
    round_robin = [chunks[rank::threads] for rank in range(threads)]
    return count(
        [
            f"A loop with `schedule(dynamic, {chunk})` runs on {threads} threads, which start "
            "together, each on its own core. Chunks are assigned in the order of their iterations, "
            "and OpenMP has no overhead. How long does the loop take?",
            indexed_table("Iteration", "Time (ms)", costs),
        ],
        finishing_time(shares),
        [
            f"The chunks take {listed(chunks)} ms, and each goes to the thread that is free first. "
            "The loop ends with the slowest thread.",
            share_table("Thread", shares),
        ],
        given={"threads": threads, "chunk": chunk, "costs": costs},
        unit="ms",
        mistakes=[finishing_time(round_robin), finishing_time(dynamic_shares(costs, threads))],
    )


@template("Schedules", points=2)
def guided_chunks(draw: Draw) -> Question:
    threads, least, n = draw.integer(2, 4), draw.integer(3, 12), draw.integer(60, 300, 10)
    sizes: list[int] = []
    while rest := n - sum(sizes):
        sizes.append(min(rest, max(least, math.ceil(Fraction(rest, threads)))))
    require(len(sizes) <= 12)
    return count(
        f"A loop of {n} iterations runs on {threads} threads with `schedule(guided, {least})`. As "
        "with g++, a chunk's size is the number of unassigned iterations divided by the number of "
        "threads and rounded up, unless the clause demands a larger chunk. The last chunk may be "
        "smaller. How many chunks are assigned in total?",
        len(sizes),
        f"No chunk but the last has fewer than {least} iterations. The sizes are {listed(sizes)}.",
        given={"threads": threads, "least": least, "n": n},
    )


@template("Dependences between tasks", points=3)
def task_dependences(draw: Draw) -> Question:
    written, read = dict.fromkeys("xyz", 0), dict.fromkeys("xyz", 0)
    lines = ["#pragma omp parallel num_threads(6)", "#pragma omp single", "{"]
    starts, ends, waits_for_reader = [], [], False
    for _ in range(6):
        time = draw.integer(1, 9) * 10
        names = sorted(draw.sample("xyz", draw.integer(1, 2)))
        kinds = {name: draw.choice(["in", "in", "out", "inout"]) for name in names}
        after_writers = max(written[name] for name in names)
        start = max([after_writers, *(read[name] for name in names if kinds[name] != "in")])
        waits_for_reader |= start > after_writers
        for name in names:
            last = read if kinds[name] == "in" else written
            last[name] = max(last[name], start + time)
        clauses = " ".join(f"depend({kind} : {name})" for name, kind in kinds.items())
        lines += [f"#pragma omp task {clauses}", f"  work({time});"]
        starts.append(start)
        ends.append(start + time)
    require(waits_for_reader and max(ends) < sum(ends) - sum(starts))
    return count(
        [
            "The call `work(t)` computes for `t` ms. Each of the 6 threads has its own core, every "
            "task starts as soon as its dependences allow, and OpenMP has no overhead. How long "
            "does this region take?",
            Code("\n".join([*lines, "}"])),
        ],
        max(ends),
        [
            "A task with `in` waits for the earlier tasks that write the variable. A task with "
            "`out` or `inout` also waits for those that read it.",
            Table(["Task", *"123456"], [["Start (ms)", *starts], ["End (ms)", *ends]]),
        ],
        given={},
        unit="ms",
    )
