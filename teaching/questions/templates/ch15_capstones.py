"""Chapter 15: lower bounds, the size of tasks, and the surface-to-volume ratio."""

from fractions import Fraction

from bank import Draw, Question, Table, multiple, num, numeric, require, template
from templates.gpu_model import DEVICE_BANDWIDTHS
from templates.quantities import DECIMAL_GB


@template("Serial speed first", points=2)
def speedup_against_best_serial(draw: Draw) -> Question:
    setup, p = draw.integer(2, 12), draw.choice([8, 16, 32, 64])
    factor = draw.choice([4, 5, 8, 10, 20])
    fast = draw.integer(20, 90, 5)
    loop = fast * factor
    parallel = setup + Fraction(loop, p)
    speedup = (setup + fast) / parallel
    return numeric(
        f"On one core, program A spends {setup} s in a serial phase and {num(loop)} s in a loop "
        "that can be divided evenly among any number of cores, at no extra cost. Program B, the "
        "best serial program for the problem, has the same serial phase, but a better algorithm "
        f"makes its loop {factor} times as fast. What is the speed-up of program A on {p} cores, "
        "with the baseline that gives a fair comparison?",
        speedup,
        f"The baseline is the best serial program, which takes ${setup} + {num(loop)} / {factor} = "
        f"{setup + fast}$ s. On {p} cores, A takes ${setup} + {num(loop)} / {p} = "
        f"{num(parallel, 2)}$ s. The speed-up is {num(speedup, 2)}.",
        given={"setup": setup, "loop": loop, "factor": factor, "p": p},
        decimals=2,
        mistakes=[(setup + loop) / parallel, Fraction(p, factor)],
    )


@template("A lower bound on the time", points=3)
def lower_bound(draw: Draw) -> Question:
    side, steps = draw.choice([300, 500, 1000, 1500, 2000, 4000]), draw.integer(1000, 9000, 1000)
    operations = draw.choice([6, 10, 18, 50, 98, 162, 242, 450])
    peak, bandwidth = draw.choice([10, 20, 40, 60]), draw.choice(DEVICE_BANDWIDTHS)
    launch = draw.integer(3, 8)
    bounds = {
        "arithmetic": Fraction(steps * side**2 * operations, peak * 10**9),
        "memory bandwidth": Fraction(steps * side**2 * 8, bandwidth * 10**6),
        "launch overhead": Fraction(steps * launch, 1000),
    }
    smallest, second, largest = sorted(bounds.values())
    require(smallest >= Fraction(1, 10) and largest > second * Fraction(5, 4))
    limit = max(bounds, key=lambda name: bounds[name])
    return numeric(
        f"A GPU has a peak of {peak} TFLOP/s and a memory bandwidth of {num(bandwidth)} GB/s, and "
        f"can launch one kernel every {launch} µs. A stencil runs for {num(steps)} steps on "
        f"{num(side)} × {num(side)} cells, with one launch for each step. In a step, each cell "
        f"needs {operations} floating-point operations and 8 bytes of memory traffic. Arithmetic, "
        "memory traffic and launches can overlap. What is the highest lower bound on the time that "
        "follows from these figures? Use 1 GB = $10^9$ bytes and 1 TFLOP = $10^{12}$ operations.",
        largest,
        f"The arithmetic takes at least {num(bounds['arithmetic'], 2)} ms, the memory traffic "
        f"{num(bounds['memory bandwidth'], 2)} ms, and the launches "
        f"{num(bounds['launch overhead'], 2)} ms. They can overlap, so their sum is not a lower "
        f"bound. The largest of the three is the limit, and the bottleneck is the {limit}.",
        given={"stencil": (side, steps, operations), "gpu": (peak, bandwidth, launch)},
        decimals=1,
        unit="ms",
        mistakes=[smallest + second + largest],
    )


@template("Agglomeration", points=2)
def wavefront_parallelism(draw: Draw) -> Question:
    side = draw.choice([64, 100, 128, 200, 256, 500])
    down, across = draw.sample(range(8, 61), 2)
    work, span = down * across, down + across - 1
    return numeric(
        f"The table of an edit distance has {num(down * side)} × {num(across * side)} cells to "
        f"compute. It is divided into square tiles of side {side}, and each tile is one task. A "
        "tile can start when the tile above it and the tile to its left are complete. All tiles "
        "take the same time, and tasks have no overhead. What is the highest possible speed-up, "
        "with any number of cores?",
        Fraction(work, span),
        f"There are {down} × {across} tiles, so the work is $W = {num(work)}$ tiles. The longest "
        f"chain has one tile on each anti-diagonal, so the span is $D = {down} + {across} - 1 = "
        f"{span}$ tiles. The speed-up is at most $W / D = {num(Fraction(work, span), 2)}$.",
        given={"cells": (down * side, across * side), "side": side},
        decimals=2,
        mistakes=[min(down, across), Fraction(work, span + 1)],
    )


@template("Choosing the tile size", points=3)
def suitable_tile_sizes(draw: Draw) -> Question:
    n, p = draw.choice([8192, 16384, 32768, 65536]), draw.choice([4, 6, 8, 12, 16, 24])
    cell, task = draw.integer(1, 4), draw.integer(1, 3)
    ratio, slack = draw.choice([10, 20, 50]), draw.choice([2, 3, 4])
    sides = [64, 128, 256, 512, 1024, 2048]
    times = [Fraction(cell * side**2, 1000) for side in sides]
    parallelism = [Fraction((n // side) ** 2, 2 * (n // side) - 1) for side in sides]
    require(times[0] < ratio * task and parallelism[-1] < slack * p)
    # Neither condition may depend on whether the span is taken as 2t - 1 or as 2t.
    require(all(abs(one - slack * p) > 1 for one in parallelism))
    return multiple(
        f"A wavefront computes a table of {num(n)} × {num(n)} cells, each of which takes {cell} "
        "ns. A square tile is one task, and depends on the tile above it and the tile to its left. "
        f"A task has an overhead of {task} µs. The cells of a tile should take at least {ratio} "
        "times as long as this overhead. Also, the parallelism $W / D$, counted in tiles, should "
        f"be at least {slack} times the number of cores. Which sides of a tile meet both "
        f"conditions on {p} cores?",
        {
            num(side): time >= ratio * task and one >= slack * p
            for side, time, one in zip(sides, times, parallelism, strict=True)
        },
        [
            f"A tile must take at least {ratio * task} µs. With $t$ tiles along each side, "
            f"$W / D = t^2 / (2 t - 1)$, which must be at least {slack * p}.",
            Table(
                ["Side", *map(num, sides)],
                [
                    ["Time (µs)", *(num(time, 1) for time in times)],
                    ["$W / D$", *(num(one, 1) for one in parallelism)],
                ],
            ),
        ],
        given={"n": n, "cell": cell, "least_ns": 1000 * ratio * task, "parallelism": slack * p},
    )


@template("Heat diffusion with MPI and OpenMP", points=3)
def strips_or_squares(draw: Draw) -> Question:
    root = draw.choice([4, 5, 8, 10, 16])
    n = root**2 * draw.choice([16, 32, 50, 64, 100])
    latency, bandwidth = draw.choice([1, 2, 5, 10, 20]), draw.choice([1, 2, 5, 10, 25])
    strips = 2 * (latency + Fraction(8 * n, 1000 * bandwidth))
    squares = 4 * (latency + Fraction(8 * n // root, 1000 * bandwidth))
    return numeric(
        f"A plate of {num(n)} × {num(n)} cells, of 8 bytes each, is divided equally among "
        f"{root**2} ranks, either into strips of whole rows or into squares. In a halo exchange, a "
        "rank sends one message with one row or column of its cells to each rank with which it "
        f"shares an edge. It sends its messages one after another, and each takes {latency} µs "
        f"plus the time for its bytes at {bandwidth} GB/s. For an inner rank, which has the most "
        f"neighbours, what is the time with strips divided by the time with squares? {DECIMAL_GB}",
        strips / squares,
        f"A strip sends 2 messages of {num(8 * n)} bytes, which take {num(strips, 3)} µs. A square "
        f"has the side {num(n // root)}, and sends 4 messages of {num(8 * n // root)} bytes, which "
        f"take {num(squares, 3)} µs. The ratio is {num(strips / squares, 2)}.",
        given={"n": n, "p": root**2, "latency": latency, "bandwidth": bandwidth},
        decimals=2,
        mistakes=[Fraction(root, 2), Fraction(1, 2)],
    )


@template("Matrix multiplication", points=2)
def register_tile_rate(draw: Draw) -> Question:
    r, s = draw.integer(1, 8), draw.choice([2, 3, 4, 6, 8, 12, 16])
    fmas, loads = draw.choice([(128, 32), (64, 16), (64, 32), (128, 16)])
    per_load = Fraction(r * s, r + s)
    percent = 100 * loads * per_load / fmas
    require(percent < 95)
    return numeric(
        f"In a matrix multiplication, each thread keeps a register tile of {r} × {s} elements of "
        "$C$. For each value of $k$, it loads from shared memory, once each, the elements of $A$ "
        f"and $B$ that its tile needs. In one cycle, an SM can execute {fmas} FMAs and, at the "
        f"same time, load {loads} elements from shared memory. No two threads share a load. What "
        "is the highest percentage of the peak rate of FMAs that the kernel can reach?",
        percent,
        f"For each $k$, a thread loads ${r} + {s} = {r + s}$ elements for ${r} * {s} = {r * s}$ "
        f"FMAs. The loads therefore allow ${loads} * {r * s} / {r + s} = "
        f"{num(loads * per_load, 2)}$ FMAs per cycle, which is {num(percent, 1)}% of {fmas}.",
        given={"tile": (r, s), "fmas": fmas, "loads": loads},
        decimals=1,
        unit="per cent",
    )
