"""Chapter 19: linear layers, halos, the online softmax, contractions and attention."""

import math
from fractions import Fraction

from bank import Draw, Question, Table, count, listed, num, numeric, require, single, template
from templates.gpu_model import DEVICE_BANDWIDTHS
from templates.quantities import DECIMAL_GB, commas, sum_of

ELL = "\N{SCRIPT SMALL L}"


@template("Arithmetic intensity", points=2)
def linear_layer_time(draw: Draw) -> Question:
    inputs, outputs = draw.sample([4096, 5120, 8192, 11008, 14336], 2)
    tokens = draw.choice([2, 4, 8, 16, 32, 64, 128, 256, 512])
    name, size, peak = draw.choice(
        [("FP32", 4, draw.integer(20, 60, 10)), ("FP16", 2, draw.integer(100, 600, 100))]
    )
    bandwidth, weights = draw.choice(DEVICE_BANDWIDTHS), inputs * outputs
    memory = Fraction(weights * size, 1000 * bandwidth)
    arithmetic = Fraction(2 * weights * tokens, 10**6 * peak)
    time = max(memory, arithmetic)
    return numeric(
        f"A linear layer has {num(inputs)} × {num(outputs)} weights in {name} ({size} bytes each), "
        f"and processes a batch of {tokens} tokens. It reads each weight from DRAM once. Ignore "
        f"all other traffic. The GPU has a bandwidth of {num(bandwidth)} GB/s and a peak "
        f"of {peak} TFLOP/s, where a multiply-add counts as two FLOPs. What is the shortest time "
        "that the roofline model allows? Use 1 GB = $10^9$ bytes and 1 TFLOP = $10^{12}$ FLOPs.",
        time,
        f"Reading the weights takes {num(memory, 1)} µs. Each weight takes part in {tokens} "
        f"multiply-adds, so the arithmetic takes {num(arithmetic, 1)} µs. The two overlap, so the "
        f"longer one decides: the layer is {'memory' if time == memory else 'compute'}-bound, and "
        f"takes {num(time, 1)} µs.",
        given={"weights": weights, "size": size, "tokens": tokens, "gpu": (peak, bandwidth)},
        decimals=1,
        unit="µs",
        mistakes=[memory + arithmetic, min(memory, arithmetic)],
    )


@template("Tiles with a halo", points=1)
def halo_loads(draw: Draw) -> Question:
    width, height = draw.choice([8, 16, 32, 64, 128]), draw.choice([4, 8, 16, 32])
    size = draw.choice([3, 5, 7, 9, 11])
    wide, high = width + size - 1, height + size - 1
    ratio = Fraction(wide * high, width * height)
    return numeric(
        f"A block computes a tile of {width} × {height} outputs of a convolution with a filter of "
        f"{size} × {size} weights, far from the edges of the image. It first copies every pixel "
        "that it needs to shared memory, once. How many pixels does it load from global memory "
        "for each output?",
        ratio,
        f"The halo is as wide as the filter's radius, {size // 2}, and lies on all four sides. The "
        f"block loads ${wide} * {high} = {num(wide * high)}$ pixels for {num(width * height)} "
        f"outputs, which is {num(ratio, 2)} for each.",
        given={"tile": (width, height), "size": size},
        decimals=2,
        mistakes=[Fraction((width + size // 2) * (height + size // 2), width * height)],
    )


@template("Softmax", points=2)
def online_softmax(draw: Draw) -> Question:
    base = draw.integer(90, 400)
    parts = [[base + draw.integer(-4, 4) / 2 for _ in range(draw.integer(3, 6))] for _ in range(3)]
    maxima = [max(part) for part in parts]
    require(len(set(maxima)) == 3)
    sums = [round(sum(math.exp(x - max(part)) for x in part), 2) for part in parts]
    m = max(maxima)
    terms = [total * math.exp(own - m) for own, total in zip(maxima, sums, strict=True)]
    worked = [f"{num(total)} e^{{{num(own - m)}}}" for own, total in zip(maxima, sums, strict=True)]
    return numeric(
        [
            "In an online softmax, three threads have each summarised a part of one row of scores. "
            f"A summary consists of the part's maximum $m$, and the sum {ELL} of $e^{{x - m}}$ "
            "over the part's scores $x$.",
            Table(["Thread", "0", "1", "2"], [["$m$", *map(num, maxima)], [ELL, *map(num, sums)]]),
            f"The three summaries are merged. What is {ELL} in the summary of the whole row?",
        ],
        sum(terms),
        f"The maximum of the row is {num(m)}. Each sum is rescaled to it, by the exponential of "
        f"the difference of the maxima: ${sum_of(worked)} = {num(sum(terms), 2)}$.",
        given={"parts": parts},
        decimals=2,
        mistakes=[sum(sums), sums[maxima.index(m)]],
    )


@template("Rounding error", points=2)
def additions_in_error_bound(draw: Draw) -> Question:
    threads, each = draw.choice([64, 128, 256, 512, 1024]), draw.choice([8, 16, 24, 32, 48, 64])
    blocks = draw.choice([10, 20, 40, 50, 100, 132])
    terms = [each - 1, threads.bit_length() - 1, blocks - 1]
    return count(
        f"A kernel with {blocks} blocks of {num(threads)} threads sums "
        f"{num(blocks * threads * each)} floats. Each thread adds its {each} terms in a serial "
        "loop. Each block combines its threads' sums in a balanced tree, and the blocks' sums are "
        "then added one after another. Adding a number to an initial 0 is exact, and does not "
        "count. To first order, the error is at most $h u$ times the sum of the terms' magnitudes, "
        "where $u$ is the unit roundoff. What is $h$ for this order of summation?",
        sum(terms),
        "$h$ is the largest number of additions in which one term takes part. A serial sum of $n$ "
        "terms contributes $n - 1$, and a balanced tree $log_2 n$. The three levels give "
        f"$h = {sum_of(terms)} = {sum(terms)}$.",
        given={"blocks": blocks, "threads": threads, "each": each},
    )


@template("Tensor contractions", points=3)
def contraction_shape(draw: Draw) -> Question:
    letters = draw.sample("ijklmnpq", 6)
    sizes = dict(zip(letters, draw.sample([2, 3, 4, 5, 7, 8, 10, 16], 6), strict=True))
    batch, row, column, depth, alone, extra = letters
    kinds = {"batch": [batch], "rows": [row], "columns": [column], "depth": [depth]}
    kinds[draw.choice(["rows", "columns", "depth"])].append(extra)
    a = [batch, *kinds["rows"], *kinds["depth"]]
    b = [batch, *kinds["columns"], *kinds["depth"]]
    draw.choice([a, b]).append(alone)
    result = [batch, *kinds["rows"], *kinds["columns"]]
    first, second, third = ("".join(draw.shuffled(indices)) for indices in (a, b, result))
    einsum = f"{first},{second}->{third}"
    batches, m, n, k = (math.prod(sizes[one] for one in kind) for kind in kinds.values())
    # The choices combine a mistake in K with an independent one in the other sizes.
    other_k = draw.choice([k * sizes[alone], k * batches, sizes[alone]])
    other_shape = draw.choice([(1, m * batches, n * batches), (batches, n, m)])
    right, *wrong = (
        f"A batch of {times}, with $M = {rows}$, $N = {columns}$ and $K = {terms}$"
        for times, rows, columns in [(batches, m, n), other_shape]
        for terms in (k, other_k)
    )

    def named(kind: str) -> str:
        return listed(f"`{one}`" for one in kinds[kind])

    return single(
        f"A tensor contraction has the einsum string `{einsum}`, and the sizes "
        f"{commas(f'`{one}` = {sizes[one]}' for one in sorted(sizes))}. Every index that can be "
        "summed within one operand is summed first. What remains is a batch of multiplications of "
        "an $M * K$ matrix from the first operand by a $K * N$ matrix from the second. What is its "
        "shape?",
        right,
        wrong,
        f"`{alone}` appears in only one operand and not in the result, so it is summed first. "
        f"`{batch}` appears in all three tensors, and is the batch index. The first operand and "
        f"the result share {named('rows')}, so $M = {m}$. The second operand and the result share "
        f"{named('columns')}, so $N = {n}$. Only the operands share {named('depth')}, so "
        f"$K = {k}$.",
        given={"einsum": einsum, "sizes": sizes},
    )


@template("Scales and groups", points=2)
def quantised_token_rate(draw: Draw) -> Question:
    billions, bits = draw.choice([3, 7, 8, 13, 30, 70]), draw.choice([2, 3, 4, 4, 8])
    group, bandwidth = draw.choice([16, 32, 64, 128]), draw.choice(DEVICE_BANDWIDTHS)
    per_weight = bits + Fraction(16, group)
    gigabytes = billions * per_weight / 8
    rate = bandwidth / gigabytes
    return numeric(
        f"A language model has ${billions} * 10^9$ weights, which are quantised to codes of {bits} "
        f"bits and packed without gaps. Each group of {group} weights also has one FP16 scale. For "
        "each token that it generates, the model reads all codes and scales from DRAM once, at "
        f"{num(bandwidth)} GB/s. Nothing else takes time. How many tokens does it generate in one "
        f"second? {DECIMAL_GB}",
        rate,
        f"With its share of the scale, a weight takes ${bits} + 16 / {group} = {num(per_weight)}$ "
        f"bits. The model has {num(gigabytes)} GB, so the rate is ${num(bandwidth)} / "
        f"{num(gigabytes)} = {num(rate, 1)}$ tokens per second.",
        given={"weights": billions * 10**9, "bits": bits, "group": group, "bandwidth": bandwidth},
        decimals=1,
        mistakes=[Fraction(8 * bandwidth, billions * bits)],
    )


@template("FlashAttention", points=3)
def attention_traffic(draw: Draw) -> Question:
    n, d = draw.choice([1024, 2048, 4096, 8192, 16384]), draw.choice([32, 64, 96, 128])
    tile = draw.choice([64, 128, 256])
    separate = 4 * n * d + 4 * n * n
    fused = 2 * n * d + 2 * n * d * (n // tile)
    ratio = Fraction(separate, fused)
    require(ratio > Fraction(3, 2))
    return numeric(
        [
            f"One head of attention has $n = {num(n)}$ tokens and $d = {d}$, with no mask. All "
            "elements have the same size, and no cache saves any traffic.",
            "The unfused method has three kernels: the multiplication $Q K^T$, the softmax and the "
            "multiplication by $V$. Each reads every element of its inputs from DRAM once, and "
            f"writes its output once. FlashAttention has a block for every {tile} queries. "
            "Each block reads its own queries once, reads all the keys and values once, and writes "
            "its results once. How many times as many bytes does the unfused method move?",
        ],
        ratio,
        "The three kernels read $Q$, $K$ and $V$ and write the result, which is $4 n d$ elements. "
        "They also write and read an $n * n$ matrix twice, so they move $4 n d + 4 n^2 = "
        f"{num(separate)}$ elements. FlashAttention has {n // tile} blocks, and moves $2 n d + "
        f"{n // tile} * 2 n d = {num(fused)}$ elements. The ratio is {num(ratio, 2)}.",
        given={"n": n, "d": d, "tile": tile},
        decimals=2,
    )
