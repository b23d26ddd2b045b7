"""Chapter 20: 16-bit accumulators, fragments, swizzling and software pipelines."""

import math
from fractions import Fraction

from bank import Draw, Question, count, listed, num, numeric, require, single, template
from templates.gpu_model import BANK_RULE, wavefronts


@template("Half precision", points=2)
def stalled_accumulator(draw: Draw) -> Question:
    name, bits = draw.choice([("FP16", 10), ("BF16", 7)])
    term = Fraction(draw.choice([5, 6, 7]), 4) * Fraction(2) ** draw.integer(-2, 3)
    additions = draw.choice([5000, 8000, 10_000, 20_000])
    spacing = Fraction(2) ** (math.floor(math.log2(term)) + 2)
    result = int(spacing * 2**bits)
    require(result < 65_504)
    return count(
        f"{name} has {bits} fraction bits, so its numbers between $2^e$ and $2^{{e + 1}}$ are "
        f"$2^{{e - {bits}}}$ apart. A loop starts with a sum of 0, and adds the term {num(term)} "
        f"to it {num(additions)} times. The term is exact in {name}, and each addition is rounded "
        f"to the nearest {name} number. What is the final sum?",
        result,
        "The sum stops growing when the term is less than half of the distance to the next number. "
        f"Just below {num(result)}, the numbers are {num(spacing / 2)} apart, so each addition "
        f"still advances the sum to the next number. From {num(result)} on, they are "
        f"{num(spacing)} apart, and each addition rounds back to the same sum. The exact sum would "
        f"be {num(term * additions)}.",
        given={"bits": bits, "term": term, "additions": additions},
    )


@template("WMMA", points=2)
def fragment_loads(draw: Draw) -> Question:
    rows, columns = draw.choice([16, 32, 48, 64]), draw.choice([32, 48, 64, 96, 128])
    down, across = draw.choice([(2, 2), (2, 4), (4, 2)])
    k = draw.choice([256, 512, 1024, 2048, 4096])
    require(rows * columns <= 4096)
    each = rows // 16 + columns // 16
    loads = down * across * (k // 16) * each
    return count(
        f"A block computes a tile of {down * rows} × {across * columns} elements of $C = A B$, "
        f"where each element is a sum of {num(k)} products. Each of its warps holds the "
        f"accumulators for {rows} × {columns} elements, and uses WMMA fragments with "
        "$M = N = K = 16$. A warp loads each fragment of $A$ and $B$ that it needs exactly once. "
        "How many times do the block's warps call `load_matrix_sync` in total?",
        loads,
        f"A warp has {rows // 16} × {columns // 16} accumulator fragments. For each 16 values of "
        f"$k$, it loads ${rows // 16} + {columns // 16} = {each}$ fragments, and uses each for a "
        f"whole row or column of accumulators. There are {down * across} warps and {k // 16} such "
        f"steps, so the total is ${down * across} * {k // 16} * {each} = {num(loads)}$.",
        given={"block": (down * rows, across * columns), "warp": (rows, columns), "k": k},
        mistakes=[down * across * (k // 16) * 2 * (rows // 16) * (columns // 16)],
    )


@template("`mma.sync` and `ldmatrix`", points=2)
def accumulator_layout(draw: Draw) -> Question:
    row, column = draw.integer(1, 15), draw.integer(1, 7)

    def place(lane: int, register: int) -> str:
        return f"Lane {lane}, register `c{register}`"

    lane, register = row % 8 * 4 + column // 2, row // 8 * 2 + column % 2
    return single(
        "The accumulator of `mma.m16n8k16` has 16 rows and 8 columns, which are numbered from 0. "
        "It consists of two 8 × 8 matrices with the same layout. Each lane holds two elements of "
        "the upper one in `c0` and `c1`, and two of the lower one in `c2` and `c3`. Within each "
        "matrix, the lanes 0 to 31 take pairs of adjacent elements in row-major order. Where is "
        f"the element in row {row} and column {column}?",
        place(lane, register),
        [
            place(*divmod(row * 8 + column, 4)),  # Four consecutive elements in each lane.
            place(column * 4 + row % 8 // 2, row // 8 * 2 + row % 2),  # The layout of B.
            place((row * 8 + column) % 32, row // 4),  # Consecutive elements in consecutive lanes.
        ],
        f"Row {row} is row {row % 8} of the {'lower' if row >= 8 else 'upper'} matrix, and the "
        f"lanes {row % 8 * 4} to {row % 8 * 4 + 3} share it. Column {column} is the "
        f"{'second' if column % 2 else 'first'} element of pair {column // 2}, counting from 0. "
        f"The element is in lane {lane}, in `c{register}`.",
        given={"row": row, "column": column},
    )


@template("Swizzling", points=3)
def ldmatrix_conflicts(draw: Draw) -> Question:
    chunks = draw.choice([2, 4, 8, 16])
    padding, divisor, period = draw.choice(
        [(draw.choice([0, 1, 2, 4]), 1, 1), (0, draw.choice([1, 1, 2, 4]), draw.choice([2, 4, 8]))]
    )
    require(period <= chunks and padding < chunks and divisor * period <= 8)
    chunk, stride = draw.integer(0, chunks - 1), chunks + padding
    places = [row * stride + (chunk ^ (row // divisor % period)) for row in range(8)]
    ways = wavefronts(4 * place + word for place in places for word in range(4))
    key = f"row % {period}" if divisor == 1 else f"row / {divisor} % {period}"
    position = f"row * {stride} + " + ("chunk" if period == 1 else f"(chunk ^ ({key}))")
    return count(
        f"A tile in shared memory has {8 * chunks} FP16 elements in each row, in chunks of 16 "
        f"bytes. Each chunk is stored at byte `16 * ({position})`. {BANK_RULE} "
        f"For one 8 × 8 matrix, `ldmatrix` reads the chunk with `chunk` = {chunk} from each of the "
        "rows 0 to 7. How many wavefronts does that need? Without a bank conflict, it needs 1.",
        ways,
        "A chunk covers 4 banks, so there are 8 groups of banks, and the chunk at position $q$ is "
        f"in group $q$ mod 8. The eight chunks are at the positions {listed(places)}, in the "
        f"groups {listed(place % 8 for place in places)}. The most chunks in one group, and "
        f"therefore the number of wavefronts, is {ways}.",
        given={"position": position, "chunk": chunk},
    )


@template("Software pipelining", points=3)
def pipeline_shared_memory(draw: Draw) -> Question:
    rows, columns = draw.choice([(64, 64), (64, 128), (128, 128), (128, 256)])
    depth, rate = draw.choice([16, 32, 64]), draw.choice([2000, 2500, 3000, 4000, 4500])
    latency = draw.integer(400, 900, 50)
    compute = Fraction(2 * rows * columns * depth, rate)
    ahead = latency / compute
    require(Fraction(1, 10) <= ahead % 1 <= Fraction(9, 10) and 1 < ahead < 6)
    stages, stage = math.ceil(ahead) + 1, (rows + columns) * depth * 2 // 1024
    return count(
        [
            f"A block computes {rows} × {columns} elements of a matrix multiplication, in K tiles "
            f"of depth {depth}. One stage of its software pipeline holds the FP16 (2-byte) tiles "
            f"of $A$ and $B$ for one K tile. The block computes at {num(rate)} FLOPs per ns, where "
            "a multiply-add counts as two FLOPs.",
            "At the start of each iteration, the block starts an asynchronous copy into the stage "
            "that the previous iteration has read. It then computes on one K tile. A copy is "
            f"complete {latency} ns after its start, and copies do not delay each other. The "
            "pipeline has the fewest stages with which the block never waits in the steady state. "
            "How much shared memory do they take? Use 1 KiB = 1,024 bytes.",
        ],
        stages * stage,
        f"An iteration takes $2 * {rows} * {columns} * {depth} / {num(rate)} = {num(compute, 1)}$ "
        f"ns, so a copy takes {num(ahead, 2)} iterations, and must start {stages - 1} iterations "
        f"ahead. With the stage that is being read, that makes {stages} stages. Each has $({rows} "
        f"+ {columns}) * {depth} * 2$ bytes, or {stage} KiB, so the total is {stages * stage} KiB.",
        given={"tile": (rows, columns, depth), "rate": rate, "latency": latency},
        unit="KiB",
    )


@template("Experiment: the throughput of tensor cores", points=2)
def operand_bandwidth(draw: Draw) -> Question:
    rows, columns = draw.choice([32, 64, 96, 128, 192]), draw.choice([64, 128, 256])
    rate = draw.integer(150, 900, 50)
    intensity = Fraction(rows * columns, rows + columns)
    bandwidth = rate / intensity
    return numeric(
        f"Each block of a matrix multiplication computes a tile of {rows} × {columns} elements of "
        "$C$. It loads each FP16 (2-byte) element of $A$ and $B$ that it needs from the L2 cache "
        "once, and shares no loads with other blocks. Ignore the stores of $C$. What bandwidth "
        f"must the L2 cache deliver to sustain {rate} TFLOP/s, where a multiply-add counts as two "
        "FLOPs? Use 1 TB = $10^{12}$ bytes and 1 TFLOP = $10^{12}$ FLOPs.",
        bandwidth,
        f"For each value of $k$, a block executes $2 * {rows} * {columns}$ FLOPs and loads $2 * "
        f"({rows} + {columns})$ bytes, which is {num(intensity, 2)} FLOPs per byte. It needs "
        f"${rate} / {num(intensity, 2)} = {num(bandwidth, 2)}$ TB/s.",
        given={"tile": (rows, columns), "rate": rate},
        decimals=2,
        unit="TB/s",
    )
