"""Chapter 18: load imbalance, merge path, radix sort and breadth-first search."""

from bisect import bisect_left
from fractions import Fraction
from itertools import accumulate, combinations

from bank import Code, Draw, Question, Table, count, listed, num, numeric, require, template
from templates.gpu_model import DEVICE_BANDWIDTHS
from templates.quantities import DECIMAL_GB, ceil_div, commas, sum_of


def power_law_offsets(draw: Draw) -> list[int]:
    """Of 12 vertices, of which a few early ones are hubs."""
    hubs = draw.sample(range(6), 2)
    degrees = [draw.integer(12, 40) if v in hubs else draw.integer(1, 9) for v in range(12)]
    return list(accumulate(degrees, initial=0))


@template("Load imbalance", points=2)
def imbalance_bound(draw: Draw) -> Question:
    offsets, p = power_law_offsets(draw), draw.choice([2, 3, 4, 6])
    each = 12 // p
    work = [offsets[first + each] - offsets[first] for first in range(0, 12, each)]
    speedup = Fraction(offsets[-1], max(work))
    return numeric(
        [
            "A sparse matrix with 12 rows is stored in CSR format, with these row offsets.",
            Code(commas(offsets)),
            f"A loop over the rows gives each of {p} threads one block of {each} consecutive rows. "
            "The time for a row is proportional to its number of entries, and there are no other "
            "costs. What is the speed-up over one thread?",
        ],
        speedup,
        f"The differences of the offsets give the threads {listed(work)} entries. The loop ends "
        f"with its slowest thread, so the speed-up is ${offsets[-1]} / {max(work)} = "
        f"{num(speedup, 2)}$. This is $p$ divided by the imbalance of {num(p / speedup, 2)}.",
        given={"offsets": offsets, "p": p},
        decimals=2,
        mistakes=[p / speedup, p],
    )


@template("Load imbalance", points=2)
def partition_by_work(draw: Draw) -> Question:
    offsets, p = power_law_offsets(draw), draw.choice([3, 4])
    edges = offsets[-1]
    require(edges % p == 0)
    targets = [edges * rank // p for rank in range(p + 1)]
    firsts = [bisect_left(offsets, target) for target in targets]
    work = [offsets[firsts[rank + 1]] - offsets[firsts[rank]] for rank in range(p)]
    return count(
        [
            "A directed graph with 12 vertices is stored in CSR format, with these `offsets`.",
            Code(commas(offsets)),
            f"A loop over the vertices is partitioned by work among {p} threads, which are "
            f"numbered from 0. Thread $t$ starts at the first vertex $v$ whose offset is at least "
            f"${edges} t / {p}$, and stops before the vertex at which the next thread starts. The "
            "last thread continues to the end. How many edges does the busiest thread process?",
        ],
        max(work),
        f"Searching the offsets for {listed(targets[:-1])} gives the first vertices "
        f"{listed(firsts[:-1])}. The threads have {listed(work)} edges, and the most is "
        f"{max(work)}. This is more than the mean of {edges // p}, because no vertex is split.",
        given={"offsets": offsets, "p": p},
        mistakes=[edges // p],
    )


@template("Merge path", points=2)
def merge_path_crossing(draw: Draw) -> Question:
    a, b = (
        sorted(draw.integer(1, 14) for _ in range(size)) for size in draw.sample(range(6, 10), 2)
    )
    k = draw.integer(4, len(a) + len(b) - 3)

    def crossing(a_first: bool) -> int:
        for i in range(max(0, k - len(b)), min(k, len(a))):
            if a[i] > b[k - i - 1] or (a[i] == b[k - i - 1] and not a_first):
                return i
        return min(k, len(a))

    i = crossing(a_first=True)
    require(0 < i < min(k, len(a)) and k - i < len(b))
    return count(
        [
            "Two sorted arrays are merged stably, so an element of `a` comes before an equal "
            "element of `b`.",
            Code(f"a: {commas(a)}\nb: {commas(b)}"),
            f"A thread writes the output from index {k} on, where indices start at 0. It searches "
            f"for the point at which the merge path crosses the diagonal $i + j = {k}$. What is "
            "$i$, the number of elements of `a` that come before this thread's part?",
        ],
        i,
        f"The crossing is at the smallest $i$ for which `a[i] > b[j - 1]`. For $i = {i - 1}$, we "
        f"compare {a[i - 1]} with {b[k - i]}, so $i$ must be larger. For $i = {i}$, we compare "
        f"{a[i]} with {b[k - i - 1]}, so the crossing is at $i = {i}$ and $j = {k - i}$.",
        given={"a": a, "b": b, "k": k},
        mistakes=[crossing(a_first=False), Fraction(k, 2)],
    )


@template("Radix sort", points=3)
def radix_scatter_position(draw: Draw) -> Question:
    keys = [10 * tens + draw.integer(0, 3) for tens in draw.sample(range(1, 100), 12)]
    at = draw.integer(4, 11)
    thread, digit = at // 4, keys[at] % 10
    digits = [key % 10 for key in keys]
    terms = [
        sum(one < digit for one in digits),
        digits[: 4 * thread].count(digit),
        digits[4 * thread : at].count(digit),
    ]
    require(all(terms[:2]))
    return count(
        [
            "Three threads perform the first pass of an LSD radix sort with decimal digits. The "
            "pass is stable, and sorts in ascending order. Each thread has one block of the input.",
            Table(
                ["Thread 0", "Thread 1", "Thread 2"],
                [[commas(keys[first : first + 4]) for first in (0, 4, 8)]],
            ),
            f"To which index of the output does the scatter write the key {keys[at]}? Indices "
            "start at 0.",
        ],
        sum(terms),
        f"The first pass uses the last digit, which is {digit}. Count the keys with a smaller "
        "digit, the keys with the same digit in earlier threads, and the earlier keys with the "
        f"same digit in thread {thread}. The scan provides the sum of the first two counts. The "
        f"index is ${sum_of(terms)} = {sum(terms)}$.",
        given={"keys": keys, "key": keys[at]},
        mistakes=[sorted(keys).index(keys[at]), at],
    )


@template("Direction-optimising BFS", points=3)
def bottom_up_edges(draw: Draw) -> Question:
    vertices = range(9)
    edges = draw.sample(list(combinations(vertices, 2)), 14)
    lists = [sorted(a + b - v for a, b in edges if v in (a, b)) for v in vertices]
    source = draw.choice(vertices)
    frontier = lists[source]
    require(all(lists) and len(frontier) in (2, 3))
    unvisited = [v for v in vertices if v != source and v not in frontier]
    examined = [
        next((at for at, w in enumerate(lists[v], start=1) if w in frontier), len(lists[v]))
        for v in unvisited
    ]
    return count(
        [
            "An undirected graph has these lists of neighbours.",
            Code("\n".join(f"{v}: {commas(lists[v])}" for v in vertices)),
            f"A breadth-first search from vertex {source} has found all the vertices at distance "
            "1, which are now its frontier. The next step is bottom-up. Each list is searched in "
            "the order shown, and no further than necessary. How many entries of the lists does "
            "this step examine?",
        ],
        sum(examined),
        f"The frontier is {listed(frontier)}, and the unvisited vertices are {listed(unvisited)}. "
        "Each of those stops at its first neighbour in the frontier, or examines its whole list if "
        f"there is none. They examine ${sum_of(examined)} = {sum(examined)}$ entries.",
        given={"lists": lists, "source": source},
        mistakes=[sum(len(lists[v]) for v in group) for group in (frontier, unvisited)],
    )


@template("Radix sort on a GPU", points=2)
def radix_sort_traffic(draw: Draw) -> Question:
    millions, bandwidth = draw.integer(50, 500, 25), draw.choice(DEVICE_BANDWIDTHS)
    key_bits, digit_bits = draw.choice([32, 64]), draw.choice([4, 5, 6, 7, 8])
    onesweep = draw.flip()
    passes = ceil_div(key_bits, digit_bits)
    transfers = 2 * passes + 1 if onesweep else 3 * passes
    megabytes = millions * key_bits // 8
    time = Fraction(transfers * megabytes, bandwidth)
    method = (
        "One kernel first computes the histograms of all the digits. Each pass is then one kernel "
        "that scatters the keys, as in Onesweep."
        if onesweep
        else "Each pass has one kernel for the histograms, and another that scatters the keys."
    )
    return numeric(
        f"A GPU sorts {millions} million keys of {key_bits} bits with an LSD radix sort, whose "
        f"digits have at most {digit_bits} bits. {method} Each of these kernels reads every key "
        "from DRAM once, and all accesses are coalesced. Ignore the traffic for the counts and "
        f"their scans. What is the shortest possible time at {num(bandwidth)} GB/s? {DECIMAL_GB}",
        time,
        f"The sort needs {passes} passes. A histogram reads the array, and a scatter reads and "
        f"writes it, so the array of {num(megabytes)} MB is transferred "
        f"${f'1 + 2 * {passes}' if onesweep else f'3 * {passes}'} = {transfers}$ times. That takes "
        f"${transfers} * {num(megabytes)} / {num(bandwidth)} = {num(time, 2)}$ ms.",
        given={
            "keys": millions * 10**6,
            "bits": (key_bits, digit_bits),
            "onesweep": onesweep,
            "bandwidth": bandwidth,
        },
        decimals=2,
        unit="ms",
    )
