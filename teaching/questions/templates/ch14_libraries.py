"""Chapter 14: streams and events, column-major order, CSR and fill-in."""

from fractions import Fraction
from itertools import accumulate, combinations

from bank import (
    Code,
    Draw,
    Question,
    Table,
    count,
    listed,
    multiple,
    num,
    numeric,
    require,
    single,
    template,
)
from templates.gpu_model import DEVICE_BANDWIDTHS, PCIE_BANDWIDTHS
from templates.quantities import DECIMAL_GB, DECIMAL_UNITS, TYPE_BYTES, commas, sum_of


@template("Events", points=3)
def concurrent_kernels(draw: Draw) -> Question:
    names = [f"k{number}" for number in range(1, 7)]
    streams = [draw.integer(1, 3) for _ in names]
    recorded, waiting = sorted(draw.sample(range(len(names)), 2))
    require(len(set(streams)) == 3 and streams[recorded] != streams[waiting])
    lines = []
    # For each kernel, the kernels that must have finished before it starts.
    before: list[set[int]] = []
    for kernel, stream in enumerate(streams):
        direct = [other for other in range(kernel) if streams[other] == stream]
        if kernel == waiting:
            lines.append(f"cudaStreamWaitEvent(s{stream}, event);")
            direct.append(recorded)
        lines.append(f"{names[kernel]}<<<1, 256, 0, s{stream}>>>();")
        if kernel == recorded:
            lines.append(f"cudaEventRecord(event, s{stream});")
        before.append(set(direct).union(*(before[other] for other in direct)))
    across = [(a, b) for a, b in combinations(range(len(names)), 2) if streams[a] != streams[b]]
    pairs = draw.sample(across, 5)
    earlier = [names[one] for one in range(recorded + 1) if streams[one] == streams[recorded]]
    later = [names[one] for one in range(waiting, len(names)) if streams[one] == streams[waiting]]
    return multiple(
        [
            "The streams `s1`, `s2` and `s3` come from `cudaStreamCreate`, and the GPU has room "
            "for all the kernels at once. The host executes this code.",
            Code("\n".join(lines)),
            "Which pairs of kernels may run at the same time?",
        ],
        {f"`{names[a]}` and `{names[b]}`": a not in before[b] for a, b in pairs},
        "Kernels in different streams may overlap unless an event orders them. The event completes "
        f"after the earlier work of `s{streams[recorded]}` ({commas(earlier)}). The wait delays "
        f"all the later work of `s{streams[waiting]}` ({commas(later)}). Only a pair with one "
        "kernel from each of these two groups is ordered by the event.",
        given={"lines": lines},
    )


@template("Overlapping transfers and kernels", points=3)
def pipeline_time(draw: Draw) -> Question:
    chunks, pcie = draw.choice([4, 5, 8, 10, 16, 20]), draw.choice(PCIE_BANDWIDTHS)
    data, result = draw.sample(range(400, 4001, 200), 2)
    kernel = draw.integer(20, 200, 10)
    stages = [
        Fraction(data, pcie * chunks),
        Fraction(kernel, chunks),
        Fraction(result, pcie * chunks),
    ]
    time = sum(stages) + (chunks - 1) * max(stages)
    return numeric(
        f"A program copies {num(data)} MB from pinned memory to a GPU, processes them, and copies "
        f"{num(result)} MB of results back. The kernels take {kernel} ms in total. PCIe transfers "
        f"{pcie} GB/s in each direction at the same time. The work is divided into {chunks} equal, "
        "independent chunks, each in its own stream. At any time, the GPU can run one copy in each "
        "direction and one kernel. It takes the chunks in order, and starts each operation as "
        f"early as possible. Ignore all fixed overheads. What is the total time? {DECIMAL_UNITS}",
        time,
        f"The three stages of one chunk take {listed(num(stage, 3) for stage in stages)} ms. The "
        "first chunk passes through all three, and after that the slowest stage determines the "
        f"rate: $T = {num(sum(stages), 3)} + {chunks - 1} * {num(max(stages), 3)} = "
        f"{num(time, 1)}$ ms.",
        given={"chunks": chunks, "pcie": pcie, "data": data, "result": result, "kernel": kernel},
        decimals=1,
        unit="ms",
        mistakes=[chunks * max(stages), chunks * sum(stages), (chunks + 2) * max(stages)],
    )


@template("Column-major order", points=3)
def row_major_gemm(draw: Draw) -> Question:
    m, n, k = draw.sample(range(20, 200, 10), 3)

    def call(sizes: tuple[int, int, int], first: str, second: str, ld: tuple[int, int, int]) -> str:
        return f"`{commas(sizes)}, &one, {first}, {ld[0]}, {second}, {ld[1]}, &zero, c, {ld[2]}`"

    return single(
        [
            f"The device arrays `a` and `b` hold a matrix $A$ with {m} rows and {k} columns, and a "
            f"matrix $B$ with {k} rows and {n} columns. Both are in **row-major** order, without "
            "padding. The array `c` must receive $C = A B$ in the same order. The floats `one` and "
            "`zero` are 1 and 0.",
            Code("cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, ...);"),
            "The remaining arguments are the sizes $M$, $N$ and $K$ of the multiplication as "
            "cuBLAS sees it, $alpha$, the first operand, the second operand, $beta$ and the "
            "result. Each matrix is followed by its leading dimension. Which arguments are right?",
        ],
        call((n, m, k), "b", "a", (n, k, n)),
        [
            call((m, n, k), "a", "b", (m, k, m)),  # As for column-major matrices.
            call((m, n, k), "a", "b", (k, n, n)),  # As if cuBLAS used row-major order.
            call((m, n, k), "b", "a", (n, k, n)),  # The sizes are not exchanged.
            call((n, m, k), "b", "a", (k, m, m)),  # The numbers of rows as leading dimensions.
        ],
        "cuBLAS uses column-major order, so it sees each array as the transpose of its matrix. Let "
        f"it compute $C^T = B^T A^T$, which has {n} rows and {m} columns, with sums of {k} "
        "products. So `b` comes first. Each leading dimension is the length of a row of the "
        f"row-major matrix: {n} for `b`, {k} for `a` and {n} for `c`.",
        given={"shape": (m, n, k)},
    )


@template("Sparse matrices", points=1)
def csr_starts(draw: Draw) -> Question:
    size = 5
    lengths = draw.shuffled([0, *(draw.integer(1, 3) for _ in range(size - 1))])
    patterns = [draw.sample(range(size), length) for length in lengths]
    matrix = [[draw.integer(1, 9) if c in row else 0 for c in range(size)] for row in patterns]
    starts = list(accumulate(lengths, initial=0))
    by_column = [sum(column in row for row in patterns) for column in range(size)]
    # Half of the choices count by columns, and half lack the first or the last offset.
    part = draw.choice([slice(1, None), slice(-1)])
    right, *wrong = (
        commas(offsets[shown])
        for offsets in (starts, list(accumulate(by_column, initial=0)))
        for shown in (slice(None), part)
    )
    return single(
        [
            "This matrix is stored in CSR format, with indices that start at 0. What does the "
            "array `starts`, the row offsets, hold?",
            Code("\n".join("  ".join(map(str, row)) for row in matrix)),
        ],
        right,
        wrong,
        f"The rows have {listed(lengths)} entries. `starts` holds the position at which each row "
        f"begins, followed by the number of entries: {right}. The empty row begins at the "
        "position at which it ends.",
        given={"matrix": matrix},
    )


@template("SpMV with cuSPARSE", points=2)
def spmv_time(draw: Draw) -> Question:
    millions, entries = draw.integer(2, 40), draw.choice([3, 5, 7, 9, 15, 27])
    element, bandwidth = draw.choice(list(TYPE_BYTES)), draw.choice(DEVICE_BANDWIDTHS)
    size = TYPE_BYTES[element]
    parts = [entries * size, entries * 4, 4, size, size]
    time = Fraction(1000 * millions * sum(parts), bandwidth)
    return numeric(
        f"A square matrix in CSR format has {millions} million rows, with {entries} entries in "
        f"each. Its values, and the vectors $x$ and $y$, have the type `{element}` ({size} bytes). "
        "Its column indices and row offsets have 4 bytes each. An SpMV computes $y = A x$. It "
        "reads the three arrays of the matrix and $x$ from DRAM exactly once, and writes $y$ once. "
        f"How long does that take at {num(bandwidth)} GB/s? {DECIMAL_GB}",
        time,
        "For each row, the values, the column indices, the row offset, $x$ and $y$ take "
        f"${sum_of(parts)} = {sum(parts)}$ bytes. The total is {num(millions * sum(parts))} MB, "
        f"which takes {num(time, 0)} µs.",
        given={"rows": millions * 10**6, "entries": entries, "size": size, "bandwidth": bandwidth},
        decimals=0,
        unit="µs",
        mistakes=[time * (sum(parts) - left_out) / sum(parts) for left_out in parts[1:]],
    )


@template("Sparse factorisation and fill-in", points=3)
def fill_in(draw: Draw) -> Question:
    unknowns = range(1, 8)
    original = sorted(draw.sample(list(combinations(unknowns, 2)), draw.integer(7, 9)))
    neighbours = {u: sorted(a + b - u for a, b in original if u in (a, b)) for u in unknowns}
    require(all(neighbours.values()))
    edges, steps = set(original), []
    for unknown in unknowns:
        remaining = [other for other in unknowns if (unknown, other) in edges]
        new = [pair for pair in combinations(remaining, 2) if pair not in edges]
        edges.update(new)
        if new:
            steps.append(f"Eliminating {unknown} adds {listed(f'({b}, {a})' for a, b in new)}.")
    require(len(steps) >= 2)
    return count(
        [
            "A sparse symmetric positive definite matrix has 7 unknowns. The table gives the "
            "neighbours of each unknown, to which an entry of the matrix couples it.",
            Table(
                ["Unknown", *map(str, unknowns)],
                [["Neighbours", *map(commas, neighbours.values())]],
            ),
            "A Cholesky factorisation eliminates the unknowns in the order 1 to 7, and no entry "
            "becomes 0 by cancellation. How many entries of fill-in does the factor $L$ have? "
            "Count only the entries below the diagonal.",
        ],
        len(edges) - len(original),
        "Eliminating an unknown makes all its remaining neighbours into neighbours of each other, "
        f"including those that it gained by earlier fill-in. {' '.join(steps)} That is "
        f"{len(edges) - len(original)} entries.",
        given={"neighbours": neighbours},
    )
