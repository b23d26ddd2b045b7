"""Chapter 10: collective operations and their algorithms, datatypes, halos and sorting."""

import math
from collections.abc import Sequence
from fractions import Fraction

from bank import Code, Draw, Question, Table, count, listed, num, numeric, require, single, template
from templates.quantities import DECIMAL_GB
from templates.scheduling import indexed_table


def spaced(values: Sequence[int]) -> str:
    return " ".join(map(str, values))


def received(lists: list[list[int]], rank: int, root: int) -> dict[str, list[int]]:
    """What each collective writes on a rank. Reductions have a count of 2, and the others of 1."""
    return {
        "Scatter": [lists[root][rank]],
        "Allgather": [one[0] for one in lists],
        "Alltoall": [one[rank] for one in lists],
        "Allreduce": [sum(one[at] for one in lists) for at in (0, 1)],
        "Scan": [sum(one[at] for one in lists[: rank + 1]) for at in (0, 1)],
    }


@template("Collective operations", points=2)
def collective_result(draw: Draw) -> Question:
    numbers = draw.sample(range(1, 30), 16)
    lists = [numbers[start : start + 4] for start in range(0, 16, 4)]
    rank = draw.integer(1, 2)
    root = draw.choice([other for other in range(4) if other != rank])
    results = received(lists, rank, root)
    name = draw.choice(list(results))
    before = [sum(one[at] for one in lists[:rank]) for at in (0, 1)]
    sums = [results["Allreduce"], results["Scan"], before, [sum(sum(one[:2]) for one in lists)]]
    parts = [results["Allgather"], results["Alltoall"], lists[root], [one[root] for one in lists]]
    single_parts = [results["Scatter"], [lists[rank][root]], [lists[root][0]], lists[root]]
    arguments, rivals, reason = {
        "Scatter": (f"1, MPI_INT, out, 1, MPI_INT, {root}", single_parts, "the root's part for it"),
        "Allgather": ("1, MPI_INT, out, 1, MPI_INT", parts, "the first element of every rank"),
        "Alltoall": ("1, MPI_INT, out, 1, MPI_INT", parts, "every rank's part for it"),
        "Allreduce": ("out, 2, MPI_INT, MPI_SUM", sums, "the element-wise sums of all ranks"),
        "Scan": ("out, 2, MPI_INT, MPI_SUM", sums, f"the element-wise sums of ranks 0 to {rank}"),
    }[name]
    require(len({spaced(one) for one in rivals}) == 4)
    return single(
        [
            "Each of four ranks has an array `in`, and all of them make the call below. What does "
            f"the call write to `out` on rank {rank}?",
            Table(["Rank", *"0123"], [["`in`", *(f"`{spaced(one)}`" for one in lists)]]),
            Code(f"MPI_{name}(in, {arguments}, MPI_COMM_WORLD);"),
        ],
        f"`{spaced(results[name])}`",
        [f"`{spaced(one)}`" for one in rivals if one != results[name]],
        f"With `MPI_{name}`, rank {rank} receives {reason}: `{spaced(results[name])}`.",
        given={"lists": lists, "rank": rank, "root": root, "name": name},
    )


@template("Tree, butterfly and ring algorithms", points=2)
def butterfly_rounds(draw: Draw) -> Question:
    values = [draw.integer(1, 20) for _ in range(16)]
    rank, rounds = draw.integer(1, 15), draw.integer(2, 3)
    first = rank - rank % 2**rounds
    group = values[first : first + 2**rounds]
    return count(
        [
            "A butterfly computes the sum of these values on 16 ranks. In the first round, "
            "partners differ in the lowest bit of their rank, in the second round in the next "
            f"bit, and so on. Which partial sum does rank {rank} have after {rounds} rounds?",
            indexed_table("Rank", "Value", values),
        ],
        sum(group),
        f"Its partners are the ranks {listed(rank ^ 2**bit for bit in range(rounds))}. Each sends "
        f"the sum that it has so far, so rank {rank} has the sum of ranks {first} to "
        f"{first + len(group) - 1}, which is {sum(group)}.",
        given={"values": values, "rank": rank, "rounds": rounds},
        mistakes=[values[rank] + sum(values[rank ^ 2**bit] for bit in range(rounds))],
    )


@template("Tree, butterfly and ring algorithms", points=3)
def allreduce_time(draw: Draw) -> Question:
    levels = draw.integer(3, 7)
    p, latency, bandwidth = 2**levels, draw.integer(1, 5), draw.choice([2, 4, 5, 10, 20])
    size = 128_000 * draw.choice([1, 2, 5, 10, 25])
    algorithms = {
        "a butterfly, in which partners exchange the whole array": (levels, size),
        "a reduce-scatter and then an allgather, each on a ring": (2 * (p - 1), size // p),
        "a reduction and then a broadcast, each on a binomial tree": (2 * levels, size),
    }
    name = draw.choice(list(algorithms))
    rounds, message = algorithms[name]
    each = latency + Fraction(message, 1000 * bandwidth)
    return numeric(
        f"An allreduce of an array of {num(size)} bytes on {p} ranks uses {name}. Messages "
        f"follow the Hockney model, with a latency of {latency} µs and a bandwidth of {bandwidth} "
        "GB/s. In one communication round, each rank can send one message and receive one. Ignore "
        f"the time of the additions. How long does the allreduce take? {DECIMAL_GB}",
        rounds * each,
        f"There are {rounds} rounds, with messages of $m = {num(message)}$ bytes. A round takes "
        f"$alpha + beta m = {latency} + {num(each - latency)}$ µs, so the total is "
        f"{num(rounds * each, 1)} µs.",
        given={"p": p, "link": (latency, bandwidth), "size": size, "name": name},
        decimals=1,
        unit="µs",
        mistakes=[rounds * (each - latency), (rounds + 2) * each],
    )


@template("Derived datatypes", points=2)
def vector_datatype(draw: Draw) -> Question:
    blocks, length = draw.sample([2, 3, 4], 2)
    stride, start = length + draw.integer(2, 7), draw.integer(1, 9)

    def selected(blocks: int, length: int, stride: int) -> str:
        indices = [start + block * stride + at for block in range(blocks) for at in range(length)]
        return f"`{spaced(indices)}`"

    code = Code(f"""
        MPI_Datatype type = MPI_DATATYPE_NULL;
        MPI_Type_vector({blocks}, {length}, {stride}, MPI_INT, &type);
        MPI_Type_commit(&type);
        MPI_Send(&a[{start}], 1, type, 1, 0, MPI_COMM_WORLD);
    """)
    right = selected(blocks, length, stride)
    return single(
        [
            "The first arguments of `MPI_Type_vector` are the count, the block length and the "
            "stride. On rank 0, `a` holds 100 `int`s, with `a[i] == i`. Rank 1 receives this "
            f"message as {blocks * length} elements of type `MPI_INT`. What does it receive?",
            code,
        ],
        right,
        [
            selected(length, blocks, stride),
            selected(blocks, length, stride + length),
            selected(length, blocks, stride + blocks),
        ],
        f"The datatype has {blocks} blocks of {length} elements. The stride is the distance "
        f"between their starts, and the first starts at index {start}. That gives {right}.",
        given={"arguments": (blocks, length, stride), "start": start},
    )


@template("Two-dimensional decompositions", points=3)
def halo_time(draw: Draw) -> Question:
    p, n = draw.choice([16, 64, 256]), draw.choice([512, 1024, 2048, 4096, 8192])
    latency, bandwidth = draw.integer(1, 6), draw.choice([1, 2, 4, 8])
    tiles = draw.flip()
    messages, cells = (4, n // math.isqrt(p)) if tiles else (2, n)
    time = messages * (latency + Fraction(8 * cells, 1000 * bandwidth))
    return numeric(
        f"A grid of {num(n)} × {num(n)} doubles (8 bytes each) is divided into {p} equal "
        f"{'square tiles' if tiles else 'strips of whole rows'}, one for each rank. A cell needs "
        "the cells directly above, below, left and right of it. A halo exchange makes one shift "
        "for each direction in which ranks have neighbours, one after another. A shift takes as "
        f"long as one message, with a latency of {latency} µs and a bandwidth of {bandwidth} GB/s. "
        f"How long does one halo exchange take? {DECIMAL_GB}",
        time,
        f"There are {messages} shifts, with messages of {num(cells)} cells. They take ${messages} "
        f"* ({latency} + {num(8 * cells)} / {num(1000 * bandwidth)}) = {num(time, 2)}$ µs.",
        given={"p": p, "n": n, "link": (latency, bandwidth), "tiles": tiles},
        decimals=1,
        unit="µs",
        mistakes=[time - messages * latency, time - (messages - 1) * latency],
    )


def odd_even_phases(blocks: list[list[int]], phases: int) -> list[list[list[int]]]:
    """The blocks after the local sort, and after each phase."""
    states = [[sorted(block) for block in blocks]]
    for phase in range(phases):
        state = list(states[-1])
        for low in range(phase % 2, len(state) - 1, 2):
            merged = sorted(state[low] + state[low + 1])
            state[low : low + 2] = merged[: len(state[low])], merged[len(state[low]) :]
        states.append(state)
    return states


@template("Sorting across ranks", points=3)
def odd_even_sort(draw: Draw) -> Question:
    keys = draw.sample(range(1, 50), 12)
    blocks = [keys[start : start + 3] for start in range(0, 12, 3)]
    rank, phase = draw.integer(1, 2), draw.integer(1, 2)
    states = odd_even_phases(blocks, 4)
    partner = rank + 1 if rank % 2 == phase % 2 else rank - 1
    wrong = [states[phase][rank], states[phase + 1][partner], states[4][rank]]
    steps = ["The local sort", *(f"Phase {number}" for number in range(phase + 1))]
    rows = [[step, *map(spaced, state)] for step, state in zip(steps, states, strict=False)]
    return single(
        [
            "Four ranks run odd-even transposition sort on these keys. After the local sort, "
            "phase 0 pairs rank 0 with rank 1, and rank 2 with rank 3. Which keys does rank "
            f"{rank} hold after phase {phase}?",
            Table(["Rank", *"0123"], [["Keys", *(f"`{spaced(block)}`" for block in blocks)]]),
        ],
        f"`{spaced(states[phase + 1][rank])}`",
        [f"`{spaced(block)}`" for block in wrong],
        [
            "In each merge-split, the lower rank keeps the smaller half of the keys.",
            Table(["After", "Rank 0", "Rank 1", "Rank 2", "Rank 3"], rows),
        ],
        given={"blocks": blocks, "rank": rank, "phase": phase},
    )
