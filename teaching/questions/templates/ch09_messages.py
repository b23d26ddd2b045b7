"""Chapter 9: message costs, topologies, message order, safety and the manager-worker pattern."""

import itertools
import math
from dataclasses import dataclass
from fractions import Fraction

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
from templates.interleaving import interleavings
from templates.quantities import DECIMAL_GB, DECIMAL_UNITS
from templates.scheduling import dynamic_shares, finishing_time, indexed_table, share_table


@template("The Hockney model", points=2)
def aggregation_speedup(draw: Draw) -> Question:
    latency, bandwidth = Fraction(draw.integer(2, 16), 2), draw.choice([1, 2, 5, 10, 25])
    doubles, batch = draw.choice([10, 25, 50, 100, 250]), draw.choice([4, 10, 20, 50, 100])
    messages = batch * draw.integer(10, 50, 10)
    transfer = Fraction(8 * doubles, 1000 * bandwidth)
    before, after = latency + transfer, latency + batch * transfer
    speedup = batch * before / after
    return numeric(
        f"A link follows the Hockney model, with a latency of {num(latency)} µs and a bandwidth of "
        f"{bandwidth} GB/s. A rank sends {num(messages)} messages of {doubles} doubles (8 bytes "
        f"each), one after another and with no overlap. You combine every {batch} messages into "
        f"one, at no cost. What is the speed-up of the communication? {DECIMAL_GB}",
        speedup,
        f"The link transfers {num(1000 * bandwidth)} bytes per µs. A short message takes $alpha + "
        f"beta m = {num(latency)} + {num(transfer)}$ µs, and a combined one takes "
        f"${num(latency)} + {num(batch * transfer)}$ µs. The speed-up is ${batch} * {num(before)} "
        f"/ {num(after)} = {num(speedup, 2)}$.",
        given={"link": (latency, bandwidth), "doubles": doubles, "batch": batch, "n": messages},
        decimals=2,
        mistakes=[batch],
    )


@template("The cost of a message", points=3)
def ping_pong_fit(draw: Draw) -> Question:
    latency, per_kilobyte = (
        Fraction(draw.integer(8, 60), 10),
        Fraction(draw.choice([4, 5, 8, 10, 20, 40]), 100),
    )
    short, long = draw.choice([5, 10, 20]), draw.choice([100, 200, 500])
    wanted = draw.choice([1, 2, 40, 50])
    trips = [2 * (latency + per_kilobyte * size) for size in (short, long)]
    time = latency + per_kilobyte * wanted
    return numeric(
        f"In a ping-pong benchmark, a round trip takes {num(trips[0])} µs with messages of "
        f"{num(1000 * short)} bytes, and {num(trips[1])} µs with messages of {num(1000 * long)} "
        "bytes. Assume that the Hockney model holds exactly. How long does one message of "
        f"{num(1000 * wanted)} bytes take?",
        time,
        f"One message takes half of a round trip: {num(trips[0] / 2)} µs and {num(trips[1] / 2)} "
        f"µs. The slope $beta$ is {num(per_kilobyte)} µs per 1,000 bytes, so $alpha = "
        f"{num(trips[0] / 2)} - {short} * {num(per_kilobyte)} = {num(latency)}$ µs. The time is "
        f"${num(latency)} + {wanted} * {num(per_kilobyte)} = {num(time)}$ µs.",
        given={"sizes": (short, long), "trips": trips, "wanted": wanted},
        decimals=2,
        unit="µs",
        mistakes=[trips[0] / 2 * wanted / short, trips[0] / 2 + per_kilobyte * wanted],
    )


def bisection_width(network: str, p: int) -> int:
    side = math.isqrt(p)
    return {"ring": 2, "square mesh": side, "square torus": 2 * side, "hypercube": p // 2}[network]


@template("Network topologies", points=2)
def bisection_time(draw: Draw) -> Question:
    network = draw.choice(["ring", "square mesh", "square torus", "hypercube"])
    p, link = draw.choice([64, 256, 1024]), draw.choice([5, 10, 25, 50])
    megabytes = draw.integer(100, 900, 100)
    width = bisection_width(network, p)
    time = Fraction(p // 2 * megabytes, width * link)
    return numeric(
        f"The {num(p)} nodes of a {network} have links that carry {link} GB/s in each direction. "
        f"Every node in one half of the machine sends {megabytes} MB to a partner in the other "
        "half. For the worst choice of halves, what lower bound on the time does the bisection "
        f"bandwidth give? {DECIMAL_UNITS}",
        time,
        f"The bisection width is {width}, so the bisection bandwidth is {num(width * link)} GB/s. "
        f"The ${p // 2} * {megabytes}$ MB that cross it take at least {num(time, 1)} ms.",
        given={"network": network, "p": p, "link": link, "megabytes": megabytes},
        decimals=1,
        unit="ms",
    )


@template("Message order", points=3)
def possible_receives(draw: Draw) -> Question:
    values = draw.sample(range(1, 10), 4)
    sends = [[(value, draw.integer(0, 1)) for value in pair] for pair in (values[:2], values[2:])]
    wanted = draw.integer(0, 1)
    outcomes: set[tuple[int, ...]] = set()
    for messages in sends:
        for first in [value for value, tag in messages if tag == wanted][:1]:
            rest = [[value for value, _ in one if value != first] for one in sends]
            outcomes |= {(first, *order) for order in interleavings(*rest)}
    require(bool(outcomes))
    others = [order for order in itertools.permutations(values) if order not in outcomes]
    possible = draw.sample(sorted(outcomes), draw.integer(1, 3))
    shown = possible + draw.sample(others, 5 - len(possible))
    listings = [
        Code("\n".join(f"send {value} with tag {tag}" for value, tag in one)) for one in sends
    ]
    receives = Code("\n".join([f"receive with tag {wanted}", *["receive with MPI_ANY_TAG"] * 3]))
    firsts = sorted({order[0] for order in outcomes})
    return multiple(
        [
            "Ranks 1 and 2 each send two numbers to rank 0 with `MPI_Bsend`, which has enough "
            "buffer space. Rank 0 calls `MPI_Recv` four times, always with `MPI_ANY_SOURCE`. In "
            "which orders can it receive the numbers?",
            Table(["Rank 0", "Rank 1", "Rank 2"], [[receives, *listings]]),
        ],
        {", ".join(map(str, order)): order in outcomes for order in shown},
        f"The first receive gets a sender's earliest message with tag {wanted}, which is "
        f"{' or '.join(map(str, firsts))}. After that, messages are non-overtaking: the remaining "
        "messages of one sender keep their order, and those of different senders may be "
        "interleaved in any way.",
        given={"sends": sends, "wanted": wanted},
    )


@dataclass(frozen=True)
class Call:
    sends: bool
    source: int
    destination: int
    tag: int

    def text(self) -> str:
        if self.sends:
            return f"MPI_Send to {self.destination}, tag {self.tag}"
        return f"MPI_Recv from {self.source}, tag {self.tag}"


def stuck_calls(ranks: list[list[Call]], *, buffered: bool) -> dict[int, Call]:
    """The call in which each rank waits for ever. Every message has its own tag."""
    queues = [list(calls) for calls in ranks]
    started: set[Call] = set()
    for _ in range(sum(map(len, ranks))):
        started |= {queue[0] for queue in queues if queue}
        for queue in filter(None, queues):
            call = queue[0]
            partner = Call(not call.sends, call.source, call.destination, call.tag)
            if partner in started or (call.sends and buffered):
                queue.pop(0)
    return {rank: queue[0] for rank, queue in enumerate(queues) if queue}


@template("Deadlock and safe programs", points=3)
def safe_program(draw: Draw) -> Question:
    verdicts = [
        "It is safe: it completes whether or not messages are buffered.",
        "It is unsafe: it completes if all messages are buffered, and deadlocks if none is.",
        "It deadlocks even if all messages are buffered.",
    ]
    wanted = draw.integer(0, 2)
    routes = draw.sample(list(itertools.permutations(range(3), 2)), 4)
    calls = [
        Call(sends, *route, tag) for tag, route in enumerate(routes) for sends in (True, False)
    ]
    # The verdict is drawn first, so that all three are equally common.
    for _ in range(30):
        ranks = [
            draw.shuffled(
                [one for one in calls if rank == (one.source if one.sends else one.destination)]
            )
            for rank in range(3)
        ]
        stuck = [stuck_calls(ranks, buffered=buffered) for buffered in (False, True)]
        if sum(map(bool, stuck)) == wanted:
            break
    require(sum(map(bool, stuck)) == wanted)
    reasons = []
    for case, calls_of in zip(["Without buffering", "With buffering"], stuck, strict=True):
        waits = [f"rank {rank} waits in `{call.text()}`" for rank, call in calls_of.items()]
        reasons.append(f"{case}, {listed(waits or ['every call completes'])}.")
    listings = [Code("\n".join(call.text() for call in rank)) for rank in ranks]
    return single(
        [
            "Three ranks make these blocking calls in one communicator, from top to bottom. Which "
            "statement about the program is true?",
            Table(["Rank 0", "Rank 1", "Rank 2"], [listings]),
        ],
        verdicts.pop(wanted),
        verdicts,
        f"A send that is not buffered waits until its receive has started. {' '.join(reasons)}",
        given={"ranks": [[(call.sends, call.tag) for call in rank] for rank in ranks]},
    )


@template("The manager-worker pattern", points=2)
def manager_worker_time(draw: Draw) -> Question:
    ranks, trip = draw.integer(4, 5), draw.integer(1, 3)
    times = [draw.choice([3, 4, 5, 6, 8, 10, 12, 20, 25]) for _ in range(draw.integer(8, 10))]
    longest_first = draw.flip()
    order = sorted(times, reverse=True) if longest_first else times
    costs = [time + trip for time in order]
    shares = dynamic_shares(costs, ranks - 1)
    return count(
        [
            f"A manager-worker program runs on {ranks} ranks, one of which is the manager and runs "
            "no tasks. It assigns these tasks one at a time, "
            f"{'longest first' if longest_first else 'in the order of their numbers'}. Sending a "
            f"task and returning its result take {trip} ms together, during which the worker does "
            "not compute. The manager never delays a worker. When does it have all the results?",
            indexed_table("Task", "Time (ms)", times),
        ],
        finishing_time(shares),
        [
            f"Each task occupies one of the {ranks - 1} workers for its own time plus {trip} ms, "
            "and goes to the worker that is free first. The slowest worker determines the time.",
            share_table("Worker", shares, first=1),
        ],
        given={"ranks": ranks, "trip": trip, "times": times, "longest_first": longest_first},
        unit="ms",
        mistakes=[finishing_time(dynamic_shares(costs, ranks))],
    )
