"""Chapter 22: all-to-all exchanges, SUMMA, file views and collectives between GPUs."""

import math
from fractions import Fraction

from bank import Draw, Question, Table, count, num, numeric, require, template
from templates.quantities import DECIMAL_GB, DECIMAL_UNITS, sum_of


def message_cost(latency: int, bandwidth: int) -> str:
    return f"takes {latency} µs plus the time for its bytes at {bandwidth} GB/s"


@template("Sample sort and all-to-all exchange", points=2)
def receive_displacement(draw: Draw) -> Question:
    p = 4
    sent = [[draw.integer(2, 30) for _ in range(p)] for _ in range(p)]
    receiver, sender = draw.integer(0, p - 1), draw.integer(2, p - 1)
    earlier = [sent[rank][receiver] for rank in range(sender)]
    return count(
        [
            "In a sample sort, four ranks exchange their keys with `MPI_Alltoallv`. Each row of "
            "the table holds the send counts of one rank.",
            Table(
                ["", *(f"To rank {rank}" for rank in range(p))],
                [[f"From rank {rank}", *map(str, row)] for rank, row in enumerate(sent)],
            ),
            "Each rank stores the parts that it receives in the order of their senders, without "
            f"gaps, from index 0 on. What is `receive_displacements[{sender}]` on rank {receiver}?",
        ],
        sum(earlier),
        f"The receive counts of rank {receiver} are the column “To rank {receiver}”, and the "
        f"displacements are their exclusive prefix sums. The part from rank {sender} starts at "
        f"${sum_of(earlier)} = {sum(earlier)}$.",
        given={"sent": sent, "receiver": receiver, "sender": sender},
        mistakes=[sum(sent[receiver][:sender]), sum(sent[sender][:receiver])],
    )


@template("The cost of an all-to-all exchange", points=2)
def all_to_all_time(draw: Draw) -> Question:
    p, megabytes = draw.choice([8, 16, 32, 64]), draw.choice([50, 100, 400, 1000, 4000])
    latency, bandwidth = draw.choice([1, 2, 3, 5]), draw.choice([1, 5, 10, 25])
    part = Fraction(megabytes * 10**6, p**2)
    message = latency + part / (1000 * bandwidth)
    time = (p - 1) * message
    return numeric(
        f"In an all-to-all exchange, {p} ranks together hold {num(megabytes)} MB. Each rank has "
        f"the same amount, and divides it into {p} equal parts, of which it keeps one. It sends "
        "the others directly to their destinations, one after another, while it receives. A "
        f"message {message_cost(latency, bandwidth)}, and messages of different ranks do not delay "
        f"each other. How long does the exchange take? {DECIMAL_UNITS}",
        time,
        f"A part has $n / p^2 = {num(part, 1)}$ bytes, so a message takes {num(message, 3)} µs. "
        f"The ranks work in parallel, and each sends {p - 1} messages in {num(time, 0)} µs.",
        given={"p": p, "bytes": megabytes * 10**6, "network": (latency, bandwidth)},
        decimals=0,
        unit="µs",
        mistakes=[time - (p - 2) * latency, time + message],
    )


@template("Process grids", points=3)
def summa_time(draw: Draw) -> Question:
    rounds, side = draw.integer(2, 5), draw.choice([50, 100, 200, 250, 400, 500])
    root = 2**rounds
    latency, bandwidth = draw.choice([1, 2, 5, 10]), draw.choice([1, 2, 5, 10])
    rate = draw.choice([8, 10, 20, 40, 50])
    message = latency + Fraction(8 * side**2, 1000 * bandwidth)
    multiplication = Fraction(2 * side**3, 1000 * rate)
    time = root * (2 * rounds * message + multiplication) / 1000
    return numeric(
        f"SUMMA multiplies two matrices of {num(root * side)} × {num(root * side)} doubles (8 "
        f"bytes each) on a grid of {root} × {root} ranks. In each step, a block of $A$ is "
        "broadcast in each grid row, then a block of $B$ is broadcast in each grid column, and "
        "then every rank multiplies the two. These three parts do not overlap. A broadcast uses a "
        f"binomial tree, and a message {message_cost(latency, bandwidth)}. A rank computes at "
        f"{rate} GFLOP/s, where a multiply-add counts as two FLOPs. How long does the whole "
        f"multiplication take? {DECIMAL_GB}",
        time,
        f"A block has {side} × {side} doubles, so a message takes {num(message, 1)} µs. A "
        f"broadcast to {root} ranks has {rounds} communication rounds. Multiplying two blocks "
        f"takes $2 * {side}^3$ FLOPs, or {num(multiplication, 1)} µs. The {root} steps take "
        f"${root} * (2 * {rounds} * {num(message, 1)} + {num(multiplication, 1)})$ µs, which is "
        f"{num(time, 2)} ms.",
        given={"n": root * side, "root": root, "rate": rate, "network": (latency, bandwidth)},
        decimals=2,
        unit="ms",
        mistakes=[
            root * (2 * message + multiplication) / 1000,
            time - Fraction(root * 2 * rounds * latency, 1000),
        ],
    )


@template("Parallel I/O", points=2)
def file_offset(draw: Draw) -> Question:
    down, across = draw.integer(2, 4), draw.integer(2, 4)
    rows, columns = draw.sample([10, 20, 25, 40, 50], 2)
    header, rank = draw.choice([16, 32, 64, 128]), draw.integer(1, down * across - 1)
    element = draw.integer(columns + 1, rows * columns - 1)
    grid_row, grid_column = divmod(rank, across)
    local_row, local_column = divmod(element, columns)
    row, column = grid_row * rows + local_row, grid_column * columns + local_column
    offset = header + 8 * (row * across * columns + column)
    return count(
        f"A checkpoint file has a header of {header} bytes, followed by a matrix of {down * rows} "
        f"rows and {across * columns} columns of doubles (8 bytes each), in row-major order. The "
        f"ranks form a grid of {down} rows and {across} columns, and are numbered row by row. Each "
        "owns the corresponding block of the matrix, stores it in a row-major buffer, and writes "
        "it through a file view that selects that block. At which byte of the file does the "
        f"element with index {element} in the buffer of rank {rank} start? Everything is numbered "
        "from 0.",
        offset,
        f"A block has {rows} rows and {columns} columns. Rank {rank} is in grid row {grid_row} and "
        f"grid column {grid_column}, and the element is in row {local_row} and column "
        f"{local_column} of its block. In the matrix, that is row {row} and column {column}. Its "
        f"offset is ${header} + 8 * ({row} * {across * columns} + {column}) = {num(offset)}$.",
        given={
            "grid": (down, across),
            "block": (rows, columns),
            "header": header,
            "wanted": (rank, element),
        },
        mistakes=[header + 8 * (rank * rows * columns + element)],
    )


@template("Several GPUs", points=2)
def chain_broadcast_time(draw: Draw) -> Question:
    p, pieces = draw.choice([3, 4, 6, 8]), draw.choice([4, 5, 8, 10, 16, 20])
    megabytes, latency = draw.integer(20, 400, 20), draw.integer(4, 12)
    bandwidth = draw.choice([25, 50, 100, 200, 400])
    copy = latency + Fraction(1000 * megabytes, pieces * bandwidth)
    time = (p - 2 + pieces) * copy
    return numeric(
        f"There are {p} GPUs. The first broadcasts {megabytes} MB to the others along a chain, in "
        f"{pieces} equal pieces. A GPU forwards a piece as soon as it has received all of it and "
        "has finished sending the previous piece. It can send and receive at the same time. A "
        f"copy {message_cost(latency, bandwidth)}. When does the last GPU have all the data? "
        f"{DECIMAL_UNITS}",
        time,
        f"The copy of one piece takes {num(copy, 2)} µs. The first piece needs {p - 1} copies to "
        f"reach the last GPU, and the other {pieces - 1} follow it at intervals of one copy. The "
        f"time is ${p - 2 + pieces} * {num(copy, 2)} = {num(time, 0)}$ µs.",
        given={"p": p, "pieces": pieces, "bytes": megabytes * 10**6, "link": (latency, bandwidth)},
        decimals=0,
        unit="µs",
        mistakes=[time + copy, time - copy, (p - 2 + pieces) * (copy - latency)],
    )


@template("Ring allreduce", points=3)
def ring_break_even(draw: Draw) -> Question:
    p, latency = draw.choice([4, 8, 16, 32, 64]), draw.integer(2, 10)
    bandwidth = draw.choice([25, 50, 100, 200, 300, 400])
    rounds, steps = int(math.log2(p)), 2 * (p - 1)
    saved = rounds - Fraction(steps, p)
    megabytes = Fraction((steps - rounds) * latency * bandwidth, 1000) / saved
    require(megabytes >= Fraction(1, 2))
    return numeric(
        f"Each of {p} GPUs has an array of $m$ bytes, and needs the sum of all the arrays. In one "
        "step, every GPU can send one message and receive one, and a message "
        f"{message_cost(latency, bandwidth)}. Additions take no time. A butterfly exchanges the "
        "whole array in each of its steps. A ring allreduce consists of a reduce-scatter and an "
        f"allgather. For which $m$ do the two algorithms take the same time? {DECIMAL_UNITS}",
        megabytes,
        f"The butterfly takes ${rounds} (alpha + beta m)$, and the ring takes ${steps} (alpha + "
        f"beta m / {p})$. They are equal if $beta m = {steps - rounds} alpha / {num(saved, 5)} = "
        f"{num((steps - rounds) * latency / saved, 2)}$ µs. At {bandwidth} GB/s, that is "
        f"{num(megabytes, 2)} MB. The ring is faster for larger arrays.",
        given={"p": p, "link": (latency, bandwidth)},
        decimals=2,
        unit="MB",
    )
