"""Sections 13.3 to 13.5: reductions, shuffles, atomics, scans, occupancy and Little's law."""

from fractions import Fraction

from bank import Code, Draw, Question, Table, count, listed, num, numeric, require, template
from templates.gpu_model import BANK_RULE, SM_COUNTS, WARP, wavefronts
from templates.quantities import DECIMAL_GB, ceil_div, sum_of

# The loop over the levels, the thread's element i, and the condition for taking part.
TREES = {
    "interleaved": ("int d = 1; d < n; d *= 2", "t", "t % (2 * d) == 0"),
    "strided": ("int d = 1; d < n; d *= 2", "2 * d * t", "i < n"),
    "sequential": ("int d = n / 2; d > 0; d /= 2", "t", "t < d"),
}


def tree_requests(tree: str, n: int) -> list[list[list[int]]]:
    """For each level, and each warp with an active lane, the words that the warp stores."""
    distances = [2**level for level in range(n.bit_length() - 1)]
    levels = []
    for d in reversed(distances) if tree == "sequential" else distances:
        words = list(range(d) if tree == "sequential" else range(0, n, 2 * d))
        lanes = max(1, WARP // (2 * d)) if tree == "interleaved" else WARP
        levels.append([words[first : first + lanes] for first in range(0, len(words), lanes)])
    return levels


@template("Tree reduction in a block", points=3)
def tree_reduction_cost(draw: Draw) -> Question:
    tree, n = draw.choice(list(TREES)), draw.choice([64, 128, 256, 512, 1024])
    blocks, in_wavefronts = draw.integer(2, 12), draw.flip()
    loop, index, condition = TREES[tree]
    costs = [
        sum(map(wavefronts, level)) if in_wavefronts else len(level)
        for level in tree_requests(tree, n)
    ]
    unit = "wavefronts" if in_wavefronts else "requests"
    remark = {
        "interleaved": "The active threads are spread over the block, and have no bank conflicts.",
        "strided": "The active threads are consecutive, but their stride causes bank conflicts.",
        "sequential": "The active threads are consecutive, and have no bank conflicts.",
    }[tree]
    return count(
        [
            f"Each of {blocks} blocks has `n` = {n} threads, and reduces its own shared array "
            "`int sums[n]` with this loop, in which `t` is `threadIdx.x`.",
            Code(
                f"""
                for ({loop}) {{
                  __syncthreads();
                  const int i = {index};
                  if ({condition}) {{
                    sums[i] += sums[i + d];
                  }}
                }}
                """
            ),
            "A warp of 32 threads makes one request for a store if at least one of its lanes "
            "executes the store. "
            + (f"{BANK_RULE} A request without a conflict needs 1 wavefront. " * in_wavefronts)
            + f"How many {unit} do the loop's **stores** need, in all the blocks together?",
        ],
        blocks * sum(costs),
        f"{remark} The levels of one block need ${sum_of(costs)} = {sum(costs)}$ {unit}, so "
        f"{blocks} blocks need {num(blocks * sum(costs))}.",
        given={"n": n, "blocks": blocks, "unit": unit, "tree": TREES[tree]},
    )


@template("Warp shuffles", points=2)
def shuffle_result(draw: Draw) -> Question:
    kind, lane = draw.choice(["up", "down", "xor"]), draw.integer(0, WARP - 1)
    near, far = draw.sample([1, 2, 4, 8, 16], 2)
    start = draw.integer(1, 9)

    def source(of: int, distance: int) -> int:
        other = {"up": of - distance, "down": of + distance, "xor": of ^ distance}[kind]
        return other if 0 <= other < WARP else of

    def after_first(of: int) -> int:
        return of + start + source(of, near) + start

    def first_step(of: int) -> str:
        terms = f"{of + start} + {source(of, near) + start}"
        return (
            f"lane {of} reads lane {source(of, near)}, and then has ${terms} = {after_first(of)}$"
        )

    partner = source(lane, far)
    result = after_first(lane) + after_first(partner)
    lanes = list(dict.fromkeys([lane, partner]))
    return count(
        [
            f"All 32 lanes of a warp execute this code, in which `lane` is from 0 to 31. What is "
            f"`value` in lane {lane} afterwards?",
            Code(
                f"""
                int value = lane + {start};
                value += __shfl_{kind}_sync(0xFFFFFFFF, value, {near});
                value += __shfl_{kind}_sync(0xFFFFFFFF, value, {far});
                """
            ),
        ],
        result,
        ("A lane whose source is outside the warp reads its own value. " * (kind != "xor"))
        + f"In the first shuffle, {'; '.join(map(first_step, lanes))}. In the second, lane {lane} "
        f"reads lane {partner}, so it ends with ${after_first(lane)} + {after_first(partner)} = "
        f"{result}$.",
        given={"kind": kind, "lane": lane, "distances": (near, far), "start": start},
    )


@template("Reducing a whole array", points=2)
def contended_atomics(draw: Draw) -> Question:
    power, each = draw.integer(24, 29), draw.choice([2, 4, 8, 16])
    block, cost = draw.choice([128, 256, 512]), Fraction(draw.integer(3, 8), 2)
    level = draw.choice(["warp", "block"])
    group = WARP if level == "warp" else block
    atomics = 2**power // (each * group)
    time = Fraction(atomics * cost, 1000)
    return numeric(
        f"A kernel sums $2^{{{power}}}$ floats, with blocks of {block} threads and warps of 32. "
        f"Each thread first adds {each} elements in a register. Each {level} then combines the "
        "sums of its threads, and adds its result to the total with one `atomicAdd`. Atomic "
        f"operations on one address are serialised, and each takes {num(cost)} ns. What lower "
        "bound do they give for the kernel's time?",
        time,
        f"One atomic addition covers ${each} * {group} = {num(each * group)}$ elements, so there "
        f"are $2^{{{power}}} / {num(each * group)} = {num(atomics)}$ of them. At {num(cost)} ns "
        f"each, they take {num(time, 1)} µs.",
        given={"n": 2**power, "each": each, "block": block, "level": level, "cost": cost},
        decimals=1,
        unit="µs",
    )


@template("A single pass with decoupled look-back", points=2)
def look_back_offset(draw: Draw) -> Question:
    first, tiles = draw.integer(4, 40), 6
    earlier = draw.integer(100, 900)
    sums = [draw.integer(3, 40) for _ in range(tiles)]
    oldest, nearest = sorted(draw.sample(range(tiles - 1), 2))
    published = [
        earlier + sum(sums[: tile + 1]) if tile in (oldest, nearest) else sums[tile]
        for tile in range(tiles)
    ]
    rows = [
        [first + tile, "Prefix ready" if tile in (oldest, nearest) else "Tile sum ready", value]
        for tile, value in enumerate(published)
    ]
    terms = published[nearest:][::-1]
    own = draw.integer(3, 40)
    return count(
        [
            "A single-pass scan uses decoupled look-back. Some of its tiles have published these "
            "statuses and values.",
            Table(["Tile", "Status", "Value"], [[str(cell) for cell in row] for row in rows]),
            f"The elements of tile {first + tiles} have the sum {own}. Its block now looks back, "
            'and then changes its status to "prefix ready". Which value does it publish with that '
            "status?",
        ],
        sum(terms) + own,
        "The block adds the values of the earlier tiles, starting with the nearest, until it has "
        f"added a prefix. That is the prefix of tile {first + nearest}, so its offset is "
        f"${sum_of(terms)} = {sum(terms)}$. A prefix includes the tile's own sum, so the block "
        f"publishes ${sum(terms)} + {own} = {sum(terms) + own}$.",
        given={"sums": [earlier, *sums, own]},
    )


@template("How many bytes must be in flight", points=2)
def bandwidth_in_flight(draw: Draw) -> Question:
    sms, warps = draw.choice(SM_COUNTS), draw.choice([4, 8, 12, 16, 24, 32])
    element, size = draw.choice([("float", 4), ("double", 8), ("float4", 16)])
    loads, latency = draw.choice([1, 2, 4]), draw.integer(350, 700, 50)
    peak = draw.choice([1500, 2000, 3000, 4000])
    in_flight = sms * warps * WARP * loads * size
    rate = Fraction(in_flight, latency)
    require(rate < peak * Fraction(4, 5))
    return numeric(
        f"A kernel only reads from DRAM, with coalesced loads. Each of the GPU's {sms} SMs has "
        f"{warps} resident warps of 32 threads. Each thread always has {loads} "
        f"{'load' if loads == 1 else 'independent loads'} of a `{element}` ({size} bytes) in "
        f"flight. A load has a latency of {latency} ns, and the DRAM can deliver up to {num(peak)} "
        f"GB/s. What bandwidth does the kernel reach? {DECIMAL_GB}",
        rate,
        f"There are ${sms} * {warps} * 32 * {loads} * {size} = {num(in_flight)}$ bytes in flight. "
        f"By Little's law, the bandwidth is ${num(in_flight)} / {latency} = {num(rate, 0)}$ bytes "
        "per ns, or GB/s. This is less than the DRAM's limit, so the latency determines it.",
        given={"threads": sms * warps * WARP, "loads": loads, "size": size, "latency": latency},
        decimals=0,
        unit="GB/s",
    )


# The warp slots, the block slots and the KiB of shared memory of one SM, by compute capability.
SMS = {"8.0": (64, 32, 164), "8.6": (48, 16, 100), "8.9": (48, 24, 100), "9.0": (64, 32, 228)}
REGISTERS = 65_536


@template("What limits occupancy", points=3)
def occupancy(draw: Draw) -> Question:
    capability = draw.choice(list(SMS))
    warp_slots, block_slots, capacity = SMS[capability]
    threads = draw.choice([32, 64, 96, 128, 192, 256, 320, 384, 512, 640, 768, 1024])
    registers = draw.choice([24, 32, 32, 40, 48, 56, 64, 72, 80, 96, 128])
    shared = draw.choice([1, 2, 4, 8, 12, 16, 20, 24, 32, 40, 48])
    warps = ceil_div(threads, WARP)
    limits = {
        "warp slots": warp_slots // warps,
        "block slots": block_slots,
        "registers": REGISTERS // (threads * registers),
        "shared memory": capacity // (shared + 1),
    }
    # A real SM divides its registers among four partitions. Keep the cases in which that changes
    # nothing, so that the lesson's rule and the exact rule of the exercise give the same answer.
    require(limits["registers"] == 4 * (REGISTERS // 4 // (WARP * registers)) // warps)
    blocks = min(limits.values())
    percent = Fraction(100 * blocks * warps, warp_slots)
    require(blocks > 0)
    return numeric(
        f"An SM has {warp_slots} warp slots, {block_slots} block slots, {num(REGISTERS)} registers "
        f"and {capacity} KiB of shared memory. A kernel has blocks of {num(threads)} threads, in "
        f"warps of 32. It uses {registers} registers per thread and {shared} KiB of shared memory "
        "per block, and CUDA reserves another 1 KiB for each block. Ignore the units in which "
        "registers and shared memory are allocated. What is the theoretical occupancy?",
        percent,
        f"A block takes {warps} of the warp slots, one block slot, {num(threads * registers)} "
        f"registers and {shared + 1} KiB. Rounded down, the limits on the number of blocks are "
        f"{listed(f'{limit} ({name})' for name, limit in limits.items())}. The smallest is "
        f"{blocks}, so the occupancy is ${blocks} * {warps} / {warp_slots}$, or "
        f"{num(percent, 1)}%.",
        given={"capability": capability, "block": (threads, registers, shared)},
        decimals=1,
        unit="per cent",
    )
