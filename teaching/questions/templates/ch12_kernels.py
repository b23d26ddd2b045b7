"""Chapter 12: grids, blocks and warps, the fusion of kernels, and effective bandwidth."""

from fractions import Fraction

from bank import (
    Bullets,
    Code,
    Draw,
    Question,
    count,
    multiple,
    num,
    numeric,
    plural,
    require,
    single,
    template,
)
from templates.gpu_model import DEVICE_BANDWIDTHS, SM_COUNTS, WARP
from templates.quantities import DECIMAL_GB, TYPE_BYTES, ceil_div


@template("Two and three dimensions", points=2)
def surplus_threads(draw: Draw) -> Question:
    block_x, block_y = draw.choice([(16, 16), (32, 8), (32, 4), (16, 8), (32, 16), (64, 4)])
    width, height = draw.integer(200, 1990, 10), draw.integer(150, 1190, 10)
    require(width % block_x != 0 and height % block_y != 0)
    grid_x, grid_y = ceil_div(width, block_x), ceil_div(height, block_y)
    threads, pixels = grid_x * block_x * grid_y * block_y, width * height
    return count(
        f"A kernel has one thread for each pixel of an image that is {num(width)} pixels wide and "
        f"{num(height)} pixels high. Its blocks are `dim3({block_x}, {block_y})`, where `x` is the "
        "column and `y` is the row. It is launched with the smallest two-dimensional grid that "
        "covers the image. How many threads fail the bounds check?",
        threads - pixels,
        f"Rounding up in each dimension gives {grid_x} × {grid_y} blocks, which have "
        f"${num(grid_x * block_x)} * {num(grid_y * block_y)} = {num(threads)}$ threads. The image "
        f"has {num(pixels)} pixels, so {num(threads - pixels)} threads have none.",
        given={"block": (block_x, block_y), "image": (width, height)},
        mistakes=[-pixels % (block_x * block_y)],
    )


@template("Warps and SIMT", points=1)
def warps_in_grid(draw: Draw) -> Question:
    block = draw.choice([40, 48, 50, 80, 100, 120, 144, 150, 200, 250, 300, 400, 500])
    n = draw.integer(2000, 50_000, 100)
    require(n % block != 0)
    blocks, warps = ceil_div(n, block), ceil_div(block, WARP)
    return count(
        [
            f"A kernel is launched as follows, with `n` equal to {num(n)}. A warp has 32 lanes. "
            "How many warps does the grid have, including those whose threads have no element?",
            Code(f"kernel<<<(n + {block - 1}) / {block}, {block}>>>(data, n);"),
        ],
        blocks * warps,
        f"The grid has {num(blocks)} blocks. A warp cannot contain threads of two blocks, so each "
        f"block has {block} / 32 warps, rounded up to {warps}. The total is "
        f"${num(blocks)} * {warps} = {num(blocks * warps)}$.",
        given={"n": n, "block": block},
        mistakes=[ceil_div(n, WARP), ceil_div(blocks * block, WARP)],
    )


@template("Scheduling of thread blocks", points=2)
def time_in_waves(draw: Draw) -> Question:
    sms, capacity = draw.choice(SM_COUNTS), draw.choice([1024, 1536, 2048])
    threads = draw.choice([128, 192, 256, 384, 512, 640, 768])
    blocks, duration = draw.integer(500, 6000, 50), draw.integer(20, 200, 10)
    resident = capacity // threads
    waves = ceil_div(blocks, sms * resident)
    require(2 <= waves <= 12 and blocks % (sms * resident) != 0)
    return count(
        f"A GPU has {sms} SMs, each of which holds up to {num(capacity)} threads. No other "
        f"resource limits the resident blocks. A kernel is launched with {num(blocks)} blocks of "
        f"{threads} threads. Each block takes {duration} µs, however many blocks share its SM, and "
        "a waiting block starts as soon as an SM has room for it. How long does the kernel take, "
        "without the launch overhead?",
        waves * duration,
        f"An SM holds only whole blocks, so it holds {resident}, and the GPU holds "
        f"{num(sms * resident)}. The grid needs ${num(blocks)} / {num(sms * resident)} = "
        f"{num(Fraction(blocks, sms * resident), 3)}$ waves, rounded up to {waves}, because the "
        f"last wave takes as long as a full one. The time is ${waves} * {duration} = "
        f"{num(waves * duration)}$ µs.",
        given={"sms": sms, "capacity": capacity, "grid": (blocks, threads), "duration": duration},
        unit="µs",
        mistakes=[ceil_div(blocks, sms) * duration],
    )


@template("Grid-stride loops", points=2)
def grid_stride_owner(draw: Draw) -> Question:
    blocks, threads = draw.integer(3, 24), draw.choice([64, 128, 256, 512])
    total = blocks * threads
    n = draw.integer(5 * total, 9 * total) // 100 * 100
    element = draw.integer(total, n - 1)
    first = element % total
    block, thread = divmod(first, threads)
    # The results of a block distribution, and of consecutive elements in different blocks.
    other_block, other_thread = draw.choice(
        [divmod(element // ceil_div(n, total), threads), (first % blocks, first // blocks)]
    )
    right, *wrong = (
        f"Thread {t} of block {b}" for t in (thread, other_thread) for b in (block, other_block)
    )
    return single(
        [
            f"This loop is the body of a kernel that is launched with `<<<{blocks}, {threads}>>>`, "
            f"and `n` is {num(n)}. Which thread writes `out[{element}]`? Threads and blocks are "
            "named by their `threadIdx.x` and `blockIdx.x`.",
            Code(
                """
                const int stride = gridDim.x * blockDim.x;
                for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
                  out[i] = 2 * in[i];
                }
                """
            ),
        ],
        right,
        wrong,
        f"The grid has {num(total)} threads, so the element belongs to the thread with the global "
        f"index {element} mod {total} = {first}. Since ${first} = {block} * {threads} + {thread}$, "
        f"this is thread {thread} of block {block}.",
        given={"grid": (blocks, threads), "n": n, "element": element},
    )


@template("Launch overhead and kernel fusion", points=3)
def fusable_kernels(draw: Draw) -> Question:
    def element(array: str, offset: int) -> str:
        return f"{array}[i {'+' if offset > 0 else '-'} 1]" if offset else f"{array}[i]"

    side = draw.choice([-1, 0, 1])
    first = f"b[i] = {element('a', side)} * c[i];"
    reasons: dict[str, str] = {}
    while len(reasons) < 5:
        target, source = draw.choice("acd"), draw.choice("abc")
        offset = draw.choice([-1, 0, 1]) if source != target else 0
        second = f"`{target}[i] += {element(source, offset)};`"
        if source == "b" and offset:
            reasons[second] = f"{second} reads an element of `b` that another thread writes."
        elif target == "a" and side:
            reasons[second] = f"{second} writes an element of `a` that another thread reads."
        else:
            reasons[second] = ""
    return multiple(
        [
            "Two kernels run one after the other in the default stream, with the same grid of many "
            "blocks. In both, `i` is the global thread index. The arrays do not overlap, and all "
            "indices are within their bounds. The body of the first kernel is:",
            Code(first),
            "Each choice is a body for the second kernel. For which of them can the two kernels be "
            "fused, by writing the second statement directly after the first in one kernel?",
        ],
        {second: not reason for second, reason in reasons.items()},
        [
            "The boundary between the kernels is necessary if one thread accesses an element "
            "before it, a different thread accesses that element after it, and at least one of "
            "them writes. That happens only in these cases.",
            Bullets([reason for reason in reasons.values() if reason]),
        ],
        given={"first": first},
    )


@template("Effective bandwidth", points=2)
def effective_bandwidth(draw: Draw) -> Question:
    statement, reads = draw.choice(
        [
            ("y[i] = 2 * x[i];", 1),
            ("y[i] += 2 * x[i];", 2),
            ("z[i] = x[i] * x[i] + y[i];", 2),
            ("z[i] += x[i] * y[i];", 3),
            ("x[i] *= x[i];", 1),
            ("w[i] += x[i] * y[i] + z[i];", 4),
        ]
    )
    element = draw.choice(list(TYPE_BYTES))
    millions, copy = draw.integer(50, 400, 10), draw.choice(DEVICE_BANDWIDTHS)
    megabytes = millions * TYPE_BYTES[element] * (reads + 1)
    time = Fraction(num(Fraction(megabytes * 100, copy * draw.integer(35, 92)), 2))
    percent = 100 * megabytes / time / copy
    return numeric(
        f"A kernel executes `{statement}` for each of {millions} million indices, on arrays of "
        f"`{element}` ({TYPE_BYTES[element]} bytes each). It takes {num(time)} ms. A copy within "
        f"device memory reaches {num(copy)} GB/s on this GPU, counting its reads and its writes. "
        f"What percentage of that is the kernel's effective bandwidth? {DECIMAL_GB}",
        percent,
        f"For each index, the kernel reads {plural(reads, 'element')} and writes one, so it "
        f"moves {num(megabytes)} MB in total. Its effective bandwidth is ${num(megabytes)} / "
        f"{num(time)} = {num(megabytes / time, 0)}$ GB/s, which is {num(percent, 1)}% of the "
        "copy's.",
        given={
            "statement": statement,
            "array_bytes": millions * 10**6 * TYPE_BYTES[element],
            "time": time,
            "copy": copy,
        },
        decimals=1,
        unit="per cent",
        mistakes=[percent * reads / (reads + 1)],
    )
