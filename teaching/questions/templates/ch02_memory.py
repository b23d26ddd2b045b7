"""Chapter 2: caches, dependency chains, Little's law and the roofline model."""

import math
from collections.abc import Sequence
from fractions import Fraction

from bank import (
    Code,
    Draw,
    Question,
    Table,
    count,
    multiple,
    num,
    numeric,
    plural,
    require,
    template,
)
from templates.quantities import DECIMAL_GB


def hits_of(lines: Sequence[int], sets: int, ways: int, *, lru: bool = True) -> list[bool]:
    """Without LRU, the line that arrived first is evicted."""
    cache: list[list[int]] = [[] for _ in range(sets)]
    hits = []
    for line in lines:
        held = cache[line % sets]
        hits.append(line in held)
        if hits[-1] and lru:
            held.remove(line)
        if line not in held:
            held.append(line)
        del held[:-ways]
    return hits


@template("Sets and ways", points=3)
def cache_misses(draw: Draw) -> Question:
    sets, line_bytes = draw.choice([2, 4]), draw.choice([16, 32, 64])
    crowded = draw.integer(0, sets - 1)
    used = [crowded + sets * tag for tag in draw.sample(range(4), 3)]
    other_tags = draw.sample(range(4), draw.integer(1, 4))
    used += [(crowded + 1) % sets + sets * tag for tag in other_tags]
    lines = [draw.choice(used) for _ in range(draw.integer(10, 14))]
    addresses = [line * line_bytes + draw.integer(0, line_bytes - 4, 4) for line in lines]
    require(max(addresses) < 1000)
    hits = hits_of(lines, sets, 2)
    steps: list[list[str | int]] = [
        ["Line", *lines],
        ["Set", *(line % sets for line in lines)],
        ["Result", *("hit" if hit else "miss" for hit in hits)],
    ]
    return count(
        [
            f"A cache has {sets} sets of 2 ways, lines of {line_bytes} bytes and LRU replacement. "
            "It starts empty and does not prefetch. A program reads one byte at each of these "
            "decimal addresses, from left to right. How many of the reads miss?",
            Code(", ".join(map(str, addresses))),
        ],
        hits.count(False),
        [
            f"The line is the address divided by {line_bytes} and rounded down, and the set is the "
            f"line modulo {sets}. A hit makes its line the most recently used one of the set.",
            Table(["Address", *map(str, addresses)], steps),
        ],
        given={"addresses": addresses, "sets": sets, "ways": 2, "line_bytes": line_bytes},
        mistakes=[hits_of(lines, sets, 2, lru=False).count(False), len(set(lines))],
    )


@template("Conflict misses", points=3)
def misses_by_columns(draw: Draw) -> Question:
    ways = draw.choice([8, 12])
    row_lines = draw.choice([16, 32, 64, 128]) + draw.choice([0, 0, 1, 2])
    rows, columns = draw.choice([64, 128, 192]), draw.choice([16, 32, 48])
    sets_used = 64 // math.gcd(64, row_lines)
    per_set = rows // sets_used
    misses = rows * columns // (16 if per_set <= ways else 1)
    code = Code(f"""
        for (int column = 0; column < {columns}; ++column) {{
          for (int row = 0; row < {rows}; ++row) {{
            total += matrix[row * {row_lines * 16} + column];
          }}
        }}
    """)
    consequence = (
        "They all stay in the cache, so each line misses once and then serves 16 columns: "
        f"${rows} * {columns} / 16"
        if per_set <= ways
        else f"Each is evicted before its next use, so every read misses: ${rows} * {columns}"
    )
    return count(
        [
            f"A cache has 64 sets of {ways} ways, lines of 64 bytes and exact LRU replacement. It "
            "starts empty and does not prefetch. `matrix` is an array of 4-byte `int`s that starts "
            "at the beginning of a line, and the other variables are in registers. How many misses "
            "does this code cause, if it runs as written?",
            code,
        ],
        misses,
        f"The stride is {row_lines} lines, so one column uses $64 / gcd(64, {row_lines}) = "
        f"{sets_used}$ of the sets, with {plural(per_set, 'line')} for the {ways} ways of each. "
        f"{consequence} = {num(misses)}$.",
        given={"ways": ways, "stride": row_lines * 16, "rows": rows, "columns": columns},
    )


@template("Multiple accumulators", points=2)
def accumulator_cycles(draw: Draw) -> Question:
    latency, units = draw.integer(3, 5), draw.integer(2, 3)
    chains = draw.choice([2, 3, 4, 6, 8, 12, 16])
    n = 4800 * draw.integer(1, 5)
    rate = min(Fraction(chains, latency), Fraction(units))
    return numeric(
        f"A floating-point addition has a latency of {latency} cycles, and a core can start "
        f"{units} additions in each cycle. A scalar loop sums {num(n)} doubles with {chains} "
        "accumulators, which all stay in registers. Only the additions limit its speed. How long "
        "does the loop take? Ignore the final sum of the accumulators.",
        n / rate,
        f"Each chain completes one addition in {latency} cycles, and by Little's law "
        f"{latency * units} chains fill the pipelines. The rate is $min({chains} / {latency}, "
        f"{units})$ additions per cycle, so the loop takes {num(n / rate)} cycles.",
        given={"latency": latency, "units": units, "chains": chains, "n": n},
        decimals=0,
        unit="cycles",
    )


@template("Dependency chains", points=2)
def lines_in_flight(draw: Draw) -> Question:
    latency, lists = draw.integer(70, 130, 5), draw.choice([2, 4, 6, 8, 20, 24, 32])
    most = draw.choice([10, 12, 16])
    in_flight = min(lists, most)
    bandwidth = Fraction(64 * in_flight, latency)
    return numeric(
        f"A loop follows {lists} independent linked lists, and advances each by one node in every "
        "iteration. Each node fills one cache line of 64 bytes, and is loaded from DRAM with a "
        f"latency of {latency} ns. The core can have at most {most} cache misses in flight, and "
        "prefetching does not help. What is the highest rate at which the loop can read from DRAM? "
        f"{DECIMAL_GB}",
        bandwidth,
        f"Each list is one dependency chain, so $min({lists}, {most}) = {in_flight}$ lines are in "
        f"flight. By Little's law, the rate is ${in_flight} * 64 / {latency} = "
        f"{num(bandwidth, 2)}$ bytes per ns, which is the same number in GB/s.",
        given={"latency": latency, "lists": lists, "most": most},
        decimals=2,
        unit="GB/s",
    )


@template("The roofline model", points=3)
def roofline_bound(draw: Draw) -> Question:
    name, size = draw.choice([("float", 4), ("double", 8)])
    fmas, inputs = draw.choice([1, 2, 4, 6, 10, 16, 24, 40]), draw.integer(1, 3)
    peak, bandwidth = draw.integer(160, 480, 32) // size, draw.integer(12, 40, 2)
    traffic = size * (inputs + 2)
    intensity = Fraction(2 * fmas, traffic)
    bound = min(Fraction(peak), intensity * bandwidth)
    return numeric(
        f"For each index, a kernel reads one `{name}` ({size} bytes) from each of "
        f"{plural(inputs, 'input array')}, performs {plural(fmas, 'FMA')}, and stores one "
        f"`{name}` in a separate output array. All arrays are far larger than the caches, which "
        "use write-back and write-allocate. The core has a peak of "
        f"{peak} GFLOP/s and a DRAM bandwidth of {bandwidth} GB/s, for reads and writes together. "
        f"What upper bound on the kernel's speed does the roofline model give? {DECIMAL_GB}",
        bound,
        f"An FMA counts as 2 FLOPs. With write-allocate the output is transferred twice, so an "
        f"index moves $({inputs} + 2) * {size} = {traffic}$ bytes, and $I = {2 * fmas} / "
        f"{traffic}$. The bound is $min({peak}, I * {bandwidth}) = {num(bound, 2)}$ GFLOP/s, and "
        f"the kernel is {'memory' if bound < peak else 'compute'}-bound.",
        given={"size": size, "fmas": fmas, "inputs": inputs, "peak": peak, "bandwidth": bandwidth},
        decimals=2,
        unit="GFLOP/s",
    )


@template("Applying the model", points=3)
def roofline_changes(draw: Draw) -> Question:
    peak, bandwidth = draw.choice([40, 50, 80, 100]), draw.choice([10, 20, 25, 40])
    compute, memory = (Fraction(one, 10) for one in draw.sample(range(2, 21, 2), 2))
    cores = draw.choice([2, 4])
    changes = {
        f"Using {cores} cores, which have {cores} times the peak and share the same bandwidth": (
            cores,
            1,
        ),
        "Doubling the bandwidth": (1, 2),
        "Performing a third as many FLOPs on the same data": (3, 1),
        "Tiling, which transfers a quarter as many bytes for the same FLOPs": (1, 4),
        "Doubling both the peak and the bandwidth": (2, 2),
    }
    times = {text: max(compute / a, memory / b) for text, (a, b) in changes.items()}
    target = max(compute, memory) * draw.choice([35, 45, 55, 65, 80]) / 100
    require(all(abs(time - target) > target / 50 for time in times.values()))
    flops, traffic = compute * peak, memory * bandwidth
    return multiple(
        f"A kernel performs {num(flops)} GFLOP and transfers {num(traffic)} GB to and from DRAM. "
        f"It runs on one core with a peak of {peak} GFLOP/s and a bandwidth of {bandwidth} GB/s, "
        "and always reaches the bound of the roofline model. Which of these changes, each on its "
        f"own, bring its time below {num(target)} s?",
        {text: time < target for text, time in times.items()},
        [
            f"The time is the longer of {num(compute)} s for the FLOPs and {num(memory)} s for the "
            "bytes. Reducing one of them helps only until the other is longer.",
            Table(["Change", "Time (s)"], [[text, num(time, 3)] for text, time in times.items()]),
        ],
        given={"machine": (peak, bandwidth, cores), "kernel": (flops, traffic), "target": target},
    )
