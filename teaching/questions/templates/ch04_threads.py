"""Chapter 4: work distribution, races, cache coherence and false sharing."""

from dataclasses import dataclass
from fractions import Fraction

from bank import (
    Bullets,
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
    template,
)
from templates.interleaving import interleavings
from templates.scheduling import finishing_time, indexed_table, share_table


@template("Work distribution and load balance", points=2)
def distribution_speedup(draw: Draw) -> Question:
    threads = draw.integer(3, 4)
    n = draw.choice([10, 11, 13, 14])
    costs = sorted((draw.integer(1, 20) for _ in range(n)), reverse=draw.flip())
    blocks = [costs[n * rank // threads : n * (rank + 1) // threads] for rank in range(threads)]
    cyclic = [costs[rank::threads] for rank in range(threads)]
    shares, other = (blocks, cyclic) if draw.flip() else (cyclic, blocks)
    name = (
        "a block distribution, in which a thread starts at iteration `n * rank / threads`"
        if shares is blocks
        else "a cyclic distribution"
    )
    speedup = Fraction(sum(costs), finishing_time(shares))
    return numeric(
        [
            f"The {n} independent iterations of a loop take these times.",
            indexed_table("Iteration", "Time (ms)", costs),
            f"The loop runs on {threads} threads with {name}. Each thread has its own core, and "
            "there is no other overhead. What is the speed-up over one thread?",
        ],
        speedup,
        [
            share_table("Rank", shares),
            "The loop ends with its slowest thread, so the speed-up is "
            f"${sum(costs)} / {finishing_time(shares)} = {num(speedup, 2)}$.",
        ],
        given={"threads": threads, "costs": costs, "block": shares is blocks},
        decimals=2,
        mistakes=[threads, Fraction(sum(costs), finishing_time(other))],
    )


@template("Work distribution and load balance", points=1)
def forgotten_iterations(draw: Draw) -> Question:
    threads, n = draw.choice([6, 8, 12, 16, 24]), draw.integer(100, 2000)
    size, rest = divmod(n, threads)
    require(rest >= 2)
    rounds_up = draw.flip()
    chunk = "(n + threads - 1) / threads" if rounds_up else "n / threads"
    code = Code(f"""
        const int size = {chunk};
        for (int i = rank * size; i < (rank + 1) * size; ++i) {{
          process(i);
        }}
    """)
    calls = (size + rounds_up) * threads
    fault = "calls go beyond the end" if rounds_up else "elements at the end are never processed"
    return count(
        [
            f"Each of {threads} threads runs this code with its own `rank`, from 0 to "
            f"{threads - 1}. The code should process the elements 0 to `n - 1`, where `n` is "
            f"{num(n)}, but it has a bug. How many calls of `process` are made in total?",
            code,
        ],
        calls,
        f"Integer division gives a `size` of {size + rounds_up}, so there are ${threads} * "
        f"{size + rounds_up} = {num(calls)}$ calls, and {abs(calls - n)} {fault}. The bounds "
        "`n * rank / threads` cover every element exactly once.",
        given={"threads": threads, "n": n},
    )


@dataclass(frozen=True)
class Update:
    """`x = x * factor + term`, as a load and a store or as one atomic operation."""

    factor: int
    term: int
    indivisible: bool

    def statement(self) -> str:
        if self.indivisible:
            return f"x += {self.term};"
        return f"x = x + {self.term};" if self.term else f"x = x * {self.factor};"


def final_values(initial: int, threads: list[list[Update]]) -> dict[int, str]:
    """Each possible value, with an interleaving that gives it."""
    steps = [
        [
            (name, action, update)
            for update in thread
            for action in (["adds"] if update.indivisible else ["loads", "stores"])
        ]
        for name, thread in zip("AB", threads, strict=True)
    ]
    finals: dict[int, str] = {}
    for order in interleavings(*steps):
        x, loaded, story = initial, {}, []
        for name, action, update in order:
            if action != "stores":
                loaded[name] = x
            if action != "loads":
                x = loaded[name] * update.factor + update.term
            story.append(f"{name} {action} {update.term if action == 'adds' else x}")
        finals.setdefault(x, ", ".join(story))
    return finals


@template("Data races and race conditions", points=3)
def possible_final_values(draw: Draw) -> Question:
    initial, terms = draw.integer(1, 5), draw.sample(range(1, 10), 2)
    product = Update(draw.integer(2, 3), 0, False)
    updates = draw.shuffled([Update(1, terms[0], False), Update(1, terms[1], draw.flip()), product])
    threads = [updates[:2], updates[2:]]
    finals = final_values(initial, threads)
    # Distractors come from reordering a thread's statements, and from losing any update at will.
    plausible = set(final_values(initial, [updates[1::-1], updates[2:]]))
    plausible |= {initial * update.factor + update.term for update in updates}
    impossible = draw.sample(sorted(plausible - set(finals)), draw.integer(1, 3))
    possible = sorted(draw.sample(sorted(finals), 5 - len(impossible)))
    listings = [Code("\n".join(update.statement() for update in thread)) for thread in threads]
    return multiple(
        [
            f"`x` is a `std::atomic<int>` with the initial value {initial}. Two threads run this "
            "code at the same time. Which values can `x` have after both have been joined?",
            Table(["Thread A", "Thread B"], [listings]),
        ],
        {str(value): value in finals for value in possible + impossible},
        [
            "An assignment such as `x = x + 1` is a load and then a store, and the other thread "
            "can run between them. Only `+=` is indivisible. All interleavings together give the "
            f"values {listed(sorted(finals))}. For example:",
            Bullets([f"**{value}**: {finals[value]}." for value in possible]),
        ],
        given={"initial": initial, "threads": [[one.statement() for one in t] for t in threads]},
    )


@template("Data races and race conditions", points=3)
def variables_with_races(draw: Draw) -> Question:
    # Each case has the accesses of the main thread and of the helper, and whether they race.
    cases = [
        ("write", "read", True, "one thread writes it while the other reads it"),
        ("read", "write", True, "one thread writes it while the other reads it"),
        ("write", "write", True, "both threads write it"),
        ("write m1", "write m2", True, "the threads hold different mutexes"),
        ("read", "write m1", True, "the read holds no mutex"),
        ("write m2", "read", True, "the read holds no mutex"),
        ("read", "read", False, "no thread writes it"),
        ("write m1", "write m1", False, "both threads hold the same mutex"),
        ("read m2", "write m2", False, "both threads hold the same mutex"),
        ("write before", "read", False, "the write comes before the start of the helper"),
        ("read after", "write", False, "the read comes after the join"),
    ]
    drawn = dict(zip("abcde", draw.sample(cases, 5), strict=True))
    parts: dict[str, list[str]] = {"before": [], "helper": [], "main": [], "after": []}
    for name, (in_main, in_helper, _, _) in drawn.items():
        for part, access in [("main", in_main), ("helper", in_helper)]:
            kind, _, detail = access.partition(" ")
            line = f"{name} += 1;" if kind == "write" else f"use({name});"
            if detail.startswith("m"):
                line = f"{{ std::scoped_lock lock({detail}); {line} }}"
            parts[detail if detail in parts else part].append(line)
    lines = [
        *parts["before"],
        "std::jthread helper([&] {",
        *(f"  {line}" for line in draw.shuffled(parts["helper"])),
        "});",
        *draw.shuffled(parts["main"]),
        "helper.join();",
        *parts["after"],
    ]
    return multiple(
        [
            "`a` to `e` are ordinary `int` variables, and `m1` and `m2` are mutexes. `use` takes "
            "its argument by value and does not synchronize. On which variables can this code "
            "have a data race?",
            Code("\n".join(lines)),
        ],
        {f"`{name}`": case[2] for name, case in drawn.items()},
        [
            Bullets(
                [
                    f"`{name}` has {'a' if races else 'no'} data race, because {reason}."
                    for name, (_, _, races, reason) in drawn.items()
                ]
            )
        ],
        given={},
    )


@template("Cache coherence", points=2)
def msi_communication(draw: Draw) -> Question:
    accesses = [
        (draw.choice([0, 0, 1, 1, 2]), draw.choice("RRW")) for _ in range(draw.integer(9, 12))
    ]
    states = ["I", "I", "I"]
    history, needed = [], []
    for core, kind in accesses:
        needed.append(states[core] == "I" or (kind, states[core]) == ("W", "S"))
        if kind == "W":
            states = ["M" if other == core else "I" for other in range(3)]
        elif needed[-1]:
            states = ["S" if other == core or states[other] != "I" else "I" for other in range(3)]
        history.append("".join(states))
    require(5 <= sum(needed) <= len(accesses) - 2)
    names = [f"{kind}{core}" for core, kind in accesses]
    return count(
        [
            "Three cores keep their caches coherent with the MSI protocol. They access one cache "
            "line, which no cache holds at first and which is never evicted. R0 means that core 0 "
            "reads, and W0 means that it writes. A read of a line that another core has modified "
            "leaves both copies shared. How many of these accesses need communication with "
            "memory or with other caches?",
            Code(", ".join(names)),
        ],
        sum(needed),
        [
            "A read needs communication if the core's copy is invalid (I). A write needs it "
            "unless the copy is already modified (M), even if no other core shares (S) the line. "
            "The table gives the states of cores 0 to 2 after each access.",
            Table(
                ["Access", *names],
                [["States", *history], ["Needed", *("yes" if one else "no" for one in needed)]],
            ),
        ],
        given={"accesses": accesses},
    )


@template("False sharing", points=2)
def falsely_shared_counters(draw: Draw) -> Question:
    threads, size = draw.integer(5, 12), draw.choice([40, 48, 56])
    offset = draw.integer(8, size - 16, 8)
    lines = [(rank * size + offset) // 64 for rank in range(threads)]
    affected = [rank for rank, line in enumerate(lines) if lines.count(line) > 1]
    require(0 < len(affected) < threads)
    code = Code(f"""
        struct Slot {{
          char before[{offset}];
          std::atomic<std::int64_t> counter;
          char after[{size - offset - 8}];
        }};
        alignas(64) std::array<Slot, {threads}> slots;
    """)
    return count(
        [
            f"A `Slot` has {size} bytes, and a cache line has 64. Each of {threads} threads has "
            "its own core, and repeatedly increments `slots[rank].counter`. Nothing else is "
            "accessed. How many of the threads suffer from false sharing?",
            code,
        ],
        len(affected),
        f"The counter of rank $r$ starts at byte ${size} r + {offset}$. Dividing by 64 gives the "
        f"lines {listed(lines)}. The ranks {listed(affected)} share their line with another "
        "thread. `alignas(64)` would have to be on the struct to give each counter its own line.",
        given={},
    )
