"""Sections 13.1 and 13.2: divergence, sectors, tiling and bank conflicts."""

import math

from bank import Code, Draw, Question, count, listed, multiple, num, plural, require, template
from templates.gpu_model import (
    BANK_RULE,
    BANKS,
    SECTOR_RULE,
    WARP,
    first_warp,
    sectors,
    wavefronts,
)
from templates.quantities import TYPE_BYTES


def index_text(variable: str, stride: int, offset: int = 0) -> str:
    product = variable if stride == 1 else f"{variable} * {stride}"
    return f"{product} + {offset}" if offset else product


@template("Warps and divergence", points=2)
def divergent_instructions(draw: Draw) -> Question:
    threads = draw.choice([128, 192, 256])
    limit, group = draw.integer(20, threads - 20), draw.choice([16, 48, 64, 80, 96])
    period = draw.choice([48, 64, 96, 128])
    lanes = range(threads)
    condition, taken = draw.choice(
        [
            (f"threadIdx.x < {limit}", [t < limit for t in lanes]),
            (f"threadIdx.x / {group} % 2 == 0", [t // group % 2 == 0 for t in lanes]),
            (f"threadIdx.x % {period} < 8", [t % period < 8 for t in lanes]),
        ]
    )
    f, g = draw.sample(range(10, 100, 10), 2)
    warps = [taken[first : first + WARP] for first in range(0, threads, WARP)]
    with_f = [number for number, warp in enumerate(warps) if any(warp)]
    with_g = [number for number, warp in enumerate(warps) if not all(warp)]
    total = len(with_f) * f + len(with_g) * g
    return count(
        [
            f"One block of {threads} threads executes this code, in warps of 32 threads.",
            Code(f"if ({condition}) {{\n  f();\n}} else {{\n  g();\n}}"),
            f"`f` has {f} instructions and `g` has {g}, and neither contains a branch. An "
            "instruction is issued once for all the lanes of a warp that execute it. How many "
            "instructions of `f` and `g` are issued for the whole block?",
        ],
        total,
        "A warp executes each path that at least one of its lanes takes. Number the warps from 0. "
        f"Then `f` is executed by {plural(len(with_f), 'warp')} ({listed(with_f)}), and `g` by "
        f"{plural(len(with_g), 'warp')} ({listed(with_g)}). The total is ${len(with_f)} * {f} + "
        f"{len(with_g)} * {g} = {num(total)}$.",
        given={"threads": threads, "condition": condition, "f": f, "g": g},
    )


@template("Coalescing", points=2)
def strided_sectors(draw: Draw) -> Question:
    element = draw.choice(["float", "float", "double"])
    size = TYPE_BYTES[element]
    stride, offset = draw.choice([1, 1, 2, 2, 3, 4, 5, 6, 10, 16]), draw.integer(0, 15)
    addresses = [(lane * stride + offset) * size for lane in range(WARP)]
    index, touched = index_text("threadIdx.x", stride, offset), sectors(addresses)
    first, last = addresses[0], addresses[-1] + size - 1
    return count(
        f"The array `a` of `{element}` ({size} bytes each) is in global memory, and starts at a "
        f"multiple of 256 bytes. {SECTOR_RULE} The first warp of a one-dimensional block loads "
        f"`a[{index}]`. How many sectors does this request touch?",
        touched,
        f"The addresses of consecutive lanes are {stride * size} bytes apart. "
        + (
            "That is at least the size of a sector, so each of the 32 lanes touches its own sector."
            if stride * size >= 32
            else f"The lanes read from byte {first} to byte {last} of the array, and skip no "
            f"sector. They touch the {touched} sectors from {first // 32} to {last // 32}."
        ),
        given={"element": element, "index": index},
    )


@template("Recognising an access that is not coalesced", points=3)
def matrix_sectors(draw: Draw) -> Question:
    width = draw.choice([4, 8, 16, 32])
    height = draw.choice([128, 256]) // width
    columns, offset = draw.choice([256, 512, 1024, 2048]), draw.choice([0, 0, 1, 2, 6])
    element, by_rows = draw.choice(list(TYPE_BYTES)), draw.flip()
    size = TYPE_BYTES[element]
    cells = [(y, x) if by_rows else (x, y) for x, y in first_warp(width)]
    row, column = ("threadIdx.y", "threadIdx.x") if by_rows else ("threadIdx.x", "threadIdx.y")
    index = f"{row} * {columns} + {index_text(column, 1, offset)}"
    touched = sectors((r * columns + c + offset) * size for r, c in cells)
    rows = len({r for r, _ in cells})
    return count(
        f"A block has the shape `dim3({width}, {height})`. The array `a` of `{element}` ({size} "
        f"bytes each) is in global memory, and starts at a multiple of 256 bytes. {SECTOR_RULE} "
        f"Each thread loads `a[{index}]`. How many sectors does the request of the block's first "
        "warp touch?",
        touched,
        f"`threadIdx.x` varies fastest, so the warp has {width} values of `threadIdx.x` and "
        f"{WARP // width} of `threadIdx.y`. Regard `a` as a matrix with {num(columns)} columns, "
        f"each of whose rows starts at the start of a sector. The warp reads the bytes "
        f"{offset * size} to {(offset + WARP // rows) * size - 1} of {plural(rows, 'row')}. That "
        f"is {plural(touched // rows, 'sector')} for each row, and {touched} in total.",
        given={"element": element, "index": index, "block": (width, height)},
    )


@template("Tiled matrix multiplication", points=2)
def tiled_loads(draw: Draw) -> Question:
    side = draw.choice([8, 16, 32])
    m, n, k = draw.sample(range(64, 513, 32), 3)
    blocks, iterations = (m // side) * (n // side), k // side
    loads = blocks * iterations * 2 * side**2
    return count(
        f"A kernel computes $C = A B$, where $A$ has {m} rows and {k} columns, and $B$ has {k} "
        f"rows and {n} columns. Each block has {side} × {side} threads, and computes one tile of "
        f"$C$ of that size. In each iteration, it copies one tile of $A$ and one tile of $B$, both "
        "of that size too, from global to shared memory. How many elements does the whole grid "
        "load from global memory? Count a load even if a cache serves it.",
        loads,
        f"There are ${m // side} * {n // side} = {num(blocks)}$ blocks. Each executes ${k} / "
        f"{side} = {iterations}$ iterations, and loads $2 * {side}^2 = {num(2 * side**2)}$ "
        f"elements in each. The total is {num(loads)}, which is $1 / {side}$ of the $2 M N K$ "
        "loads of the direct kernel.",
        given={"shape": (m, n, k), "side": side},
    )


@template("Bank conflicts", points=2)
def bank_conflict(draw: Draw) -> Question:
    stride, offset = draw.choice([*range(2, 66, 2), 3, 17, 33, 16, 32, 48, 64]), draw.integer(0, 3)
    variable, words = draw.choice(
        [
            *[("threadIdx.x", 32)] * 3,
            ("(threadIdx.x / 2)", 16),
            ("(threadIdx.x / 4)", 8),
            ("(threadIdx.x % 16)", 16),
            ("(threadIdx.x % 8)", 8),
        ]
    )
    index = index_text(variable, stride, offset)
    ways = wavefronts(word * stride + offset for word in range(words))
    # Most strides have no conflict, so keep only half of those.
    require(ways > 1 or draw.flip())
    divisor = math.gcd(stride, BANKS)
    return count(
        f"A kernel declares `__shared__ float s[2048]`. {BANK_RULE} The first warp of a "
        f"one-dimensional block, which has 32 lanes, loads `s[{index}]`. How many wavefronts does "
        "this request need? A request without a bank conflict needs 1.",
        ways,
        f"The lanes read {words} different words, with a stride of {stride}. "
        + ("Lanes that read the same word do not conflict. " if words < WARP else "")
        + f"The greatest common divisor of the stride and 32 is {divisor}, so the words are "
        f"distributed round-robin over {plural(BANKS // divisor, 'bank')}. The most words in one "
        f"bank, and therefore the number of wavefronts, is {ways}.",
        given={"index": index},
    )


@template("Transposing through shared memory", points=3)
def padding_without_conflicts(draw: Draw) -> Question:
    side = draw.choice([16, 32, 32])
    height = draw.choice([4, 8, 16])
    widths = sorted([side, *draw.sample(range(side + 1, side + 13), 4)])
    ways = {width: wavefronts(x * width + y for x, y in first_warp(side)) for width in widths}
    require(sum(one == 1 for one in ways.values()) <= 3)
    return multiple(
        f"A block has the shape `dim3({side}, {height})`, and a warp has 32 threads. The kernel "
        f"declares `__shared__ float tile[{side}][W]`, and each thread loads "
        f"`tile[threadIdx.x][threadIdx.y]`. {BANK_RULE} For which values of `W` does this load "
        "have no bank conflict?",
        {f"`W` = {width}": one == 1 for width, one in ways.items()},
        (
            "A warp reads one column, whose 32 words are `W` apart. They are in different banks "
            "exactly if `W` is odd."
            if side == WARP
            else "A warp has two values of `threadIdx.y`, so it reads 16 pairs of adjacent words, "
            "and the pairs are `W` apart. They cover all 32 banks only if the pairs start in the "
            "16 even banks, which needs a `W` that is even but not a multiple of 4."
        )
        + f" The widths {listed(widths)} need {listed(ways.values())} wavefronts.",
        given={"block": (side, height), "widths": widths},
    )
