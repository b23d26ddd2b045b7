"""Chapter 16: profiles, dependency chains, mispredictions, MESI, first touch and the TLB."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from bank import Code, Draw, Question, Table, count, listed, num, numeric, require, single, template
from templates.quantities import ceil_div

REQUESTS = ["BusRd", "BusRdX", "BusUpgr"]


@template("The profiling cycle", points=2)
def best_optimisation(draw: Draw) -> Question:
    names = draw.sample(["parse", "assemble", "solve", "smooth", "update", "write_output"], 3)
    samples = sorted((draw.integer(1000, 9000, 100) for _ in names), reverse=True)
    tenths = [draw.choice([12, 15, 20, 30]), *draw.sample([20, 30, 40, 50, 100], 2)]
    factors = [Fraction(one, 10) for one in tenths]
    other = draw.integer(300, 900, 100)
    total = sum(samples) + other
    saved = [n - n / factor for n, factor in zip(samples, factors, strict=True)]
    speedup = total / (total - max(saved))
    rows = [[f"`{a}`", num(n), num(f)] for a, n, f in zip(names, samples, factors, strict=True)]
    return numeric(
        [
            "A sampling profiler gives the following counts for a serial program, and the time of "
            "a function is proportional to its samples. No sample is counted twice. The last "
            "column says how many times as fast you could make each function.",
            Table(["Function", "Samples", "Factor"], [*rows, ["All others", num(other), "1"]]),
            "You have time to optimise only one function. What is the highest speed-up of the "
            "whole program that you can get?",
        ],
        speedup,
        "A function with $n$ samples that becomes $k$ times as fast saves $n - n / k$ samples. The "
        f"three changes save {listed(num(one, 0) for one in saved)} of the {num(total)} samples, "
        f"so `{names[saved.index(max(saved))]}` is the best choice. The speed-up is ${num(total)} "
        f"/ {num(total - max(saved), 0)} = {num(speedup, 2)}$.",
        given={"samples": samples, "factors": factors, "other": other},
        decimals=2,
        mistakes=[total / (total - one) for one in sorted(saved)[:-1]],
    )


@template("Step 2: multiple accumulators", points=2)
def accumulator_rate(draw: Draw) -> Question:
    clock, latency = Fraction(draw.integer(20, 40, 2), 10), draw.integer(4, 6)
    units, bits = draw.choice([1, 2, 2]), draw.choice([256, 512])
    element, width = draw.choice([("float", 32), ("double", 64)])
    chains, lanes = draw.choice([2, 3, 4, 6, 12, 16]), bits // width
    per_cycle = min(Fraction(chains, latency), Fraction(units))
    rate = per_cycle * lanes * 2 * clock
    return numeric(
        f"A core runs at {num(clock)} GHz. In each cycle, it can start {units} vector "
        f"{'FMA' if units == 1 else 'FMAs'} of {bits} bits, with a latency of {latency} cycles. A "
        f"long loop has {chains} independent vector accumulators of `{element}` ({width} bits "
        "each), and updates each with one FMA in every iteration. Nothing else limits the loop. An "
        "FMA counts as two operations in each lane. What rate does the loop reach?",
        rate,
        f"Each accumulator can start one FMA every {latency} cycles, so the chains allow "
        f"${chains} / {latency} = {num(Fraction(chains, latency), 3)}$ FMAs per cycle, and the "
        f"core allows {units}. The smaller number decides. With {lanes} lanes, the rate is "
        f"${num(per_cycle, 3)} * {lanes} * 2 * {num(clock)} = {num(rate, 1)}$ GFLOP/s.",
        given={"core": (clock, units, latency), "chains": chains, "lanes": lanes},
        decimals=1,
        unit="GFLOP/s",
    )


@template("Branch prediction and branchless code", points=2)
def branchless_break_even(draw: Draw) -> Question:
    predicted = Fraction(draw.integer(25, 60, 5), 100)
    random = predicted + Fraction(draw.integer(20, 45), 10)
    branchless = predicted + Fraction(draw.integer(15, 90, 5), 100)
    penalty = 2 * (random - predicted)
    percent = 100 * (branchless - predicted) / penalty
    return numeric(
        f"A loop has one branch that depends on its data. An iteration takes {num(predicted)} ns "
        f"if the branch is always predicted correctly. It takes {num(random)} ns on average for "
        "random data, for which half of the predictions are wrong. Every misprediction costs the "
        f"same time. A branchless version takes {num(branchless)} ns for any data. At what "
        "percentage of mispredicted branches are the two versions equally fast?",
        percent,
        f"One misprediction costs $({num(random)} - {num(predicted)}) / 0.5 = {num(penalty)}$ ns. "
        f"The branchless version takes {num(branchless - predicted)} ns more than a correctly "
        f"predicted iteration. The times are equal at a rate of ${num(branchless - predicted)} / "
        f"{num(penalty)}$, or {num(percent, 1)}%.",
        given={"predicted": predicted, "random": random, "branchless": branchless},
        decimals=1,
        unit="per cent",
    )


def coherence_trace(
    accesses: Sequence[tuple[int, str]], *, alone: str = "E", snooped: str = "MES"
) -> list[tuple[str, str]]:
    """The request for each access, and the three caches' states after it, under MESI.

    The options describe misconceptions: `alone` is the state of the only reader, and `snooped`
    holds the states that another core's read changes to Shared.
    """
    states, trace = ["I"] * 3, []
    for core, action in accesses:
        request = "none"
        if action == "writes":
            request = {"I": "BusRdX", "S": "BusUpgr"}.get(states[core], "none")
            states = ["I"] * 3
            states[core] = "M"
        elif states[core] == "I":
            request, is_first = "BusRd", set(states) == {"I"}
            states = ["S" if state in snooped else state for state in states]
            states[core] = alone if is_first else "S"
        trace.append((request, " ".join(states)))
    return trace


def request_counts(requests: Sequence[str]) -> str:
    counts = Counter(requests)
    return listed(f"{counts[request]} {request}" for request in REQUESTS)


@template("Cache coherence and MESI", points=3)
def mesi_requests(draw: Draw) -> Question:
    first = draw.integer(0, 2)
    accesses = [(first, "reads"), (first if draw.flip() else (first + 1) % 3, "writes")]
    accesses += [(draw.integer(0, 2), draw.choice(["reads", "reads", "writes"])) for _ in range(6)]
    trace = coherence_trace(accesses)
    requests = [request for request, _ in trace]
    mistaken = [
        [request for request, _ in coherence_trace(accesses, alone="S")],
        [request for request, _ in coherence_trace(accesses, snooped="ES")],
        [request.replace("BusUpgr", "BusRdX") for request in requests],
        [request.replace("BusRdX", "BusUpgr") for request in requests],
        ["BusRd" if action == "reads" else "BusRdX" for _, action in accesses],
    ]
    right = request_counts(requests)
    wrong = list(dict.fromkeys(one for one in map(request_counts, mistaken) if one != right))
    require(len(wrong) >= 3)
    steps = [f"core {core} {action}" for core, action in accesses]
    return single(
        "Three cores have private caches, which use the MESI protocol on a bus with the requests "
        "BusRd, BusRdX and BusUpgr. A core never fetches a line of which it has a valid copy. A "
        "cache line starts in no cache, and is never evicted. The cores access it in this order: "
        f"{', '.join(steps)}. Which requests are sent on the bus in total?",
        right,
        wrong[:4],
        [
            f"The requests in this table add up to {right}.",
            Table(
                ["Access", "Request", "States in the cores 0, 1 and 2"],
                [[step.capitalize(), *after] for step, after in zip(steps, trace, strict=True)],
            ),
        ],
        given={"accesses": accesses},
    )


@template("NUMA and first touch", points=3)
def remote_pages(draw: Draw) -> Question:
    nodes, pages = draw.choice([2, 3, 4]), draw.integer(1200, 9600, 240)
    share = pages // nodes
    threads = nodes * draw.choice([2, 4])
    written = draw.integer(share // 2, pages - share // 2) // 10 * 10
    main_node = draw.integer(0, nodes - 1)
    start, end = main_node * share, (main_node + 1) * share
    local = max(0, min(written, end) - start)
    require(written > local)
    return count(
        [
            f"A machine has {nodes} NUMA nodes, and places pages by first touch. The array `a` has "
            f"just been allocated, starts at the start of a page, and has not been touched. A page "
            f"holds 512 of its elements. There are {threads} pinned threads, {threads // nodes} on "
            "each node, with the lowest-numbered threads on node 0, the next on node 1, and so on. "
            f"The first loop runs on one thread on node {main_node}.",
            Code(
                f"""
                for (long i = 0; i < {written} * 512; i += 512) {{
                  a[i] = 0;
                }}
                // Later, on all {threads} threads:
                #pragma omp parallel for schedule(static)
                for (long i = 0; i < {pages} * 512; ++i) {{
                  a[i] = i;
                }}
                """
            ),
            "Pages never move. How many of the pages are remote for the thread that writes them in "
            "the second loop?",
        ],
        written - local,
        f"One write places a whole page, so the first loop places the first {num(written)} pages "
        f"on node {main_node}. The second loop places each of the others on its own thread's node. "
        f"In that loop, the threads of node {main_node} write the pages {num(start)} to "
        f"{num(end - 1)}, which include {num(local)} of the first {num(written)}. The other "
        f"{num(written - local)} are remote.",
        given={"nodes": nodes, "threads": threads, "pages": (written, pages), "first": main_node},
    )


@template("TLBs and huge pages", points=2)
def pages_of_a_column(draw: Draw) -> Question:
    rows = draw.integer(2000, 9000, 500)
    columns = draw.choice([50, 100, 200, 300, 400, 1000, 1500, 2000, 3000, 5000])
    name, page = draw.choice([("4 KiB", 4096), ("2 MiB", 2**21)])
    stride = 8 * columns
    last = (rows - 1) * stride
    pages = min(rows, last // page + 1)
    # Counting the pages of the whole matrix must give the same number.
    require(pages >= 5 and pages == min(rows, ceil_div(rows * stride, page)))
    return count(
        f"A row-major matrix has {num(rows)} rows of {num(columns)} doubles (8 bytes each), and "
        f"starts at the start of a page. A page has {name}, or {num(page)} bytes. A loop reads the "
        "first column of the matrix again and again. How many TLB entries are needed to hold the "
        "translations of all these reads at once?",
        pages,
        f"Each page that is read needs one entry, and the reads are {num(stride)} bytes apart. "
        + (
            f"That is more than a page, so each of the {num(rows)} reads is on a different page."
            if stride > page
            else f"That is less than a page, so they skip no page. The last read is at byte "
            f"{num(last)}, which is on page {num(pages - 1)}, counting from 0. So {num(pages)} "
            "entries are needed."
        ),
        given={"rows": rows, "columns": columns, "page": page},
    )
