"""Chapter 5: litmus tests and the happens-before relation."""

import itertools
from dataclasses import replace

from bank import Bullets, Code, Draw, Question, Table, multiple, require, template
from templates.interleaving import (
    ACQUIRING,
    RELEASING,
    Access,
    Outcome,
    allowed_in_cpp,
    closure,
    sequentially_consistent,
)

STORE_ORDERS = ["relaxed", "release", "seq_cst"]
ORDER_NAMES = ["m1", "m2", "m3", "m4"]
LOAD_ORDERS = ["relaxed", "acquire", "seq_cst"]


def outcome_text(outcome: Outcome) -> str:
    return "`" + " && ".join(f"r{at} == {value}" for at, value in enumerate(outcome, 1)) + "`"


def threads_table(listings: list[list[str]]) -> Table:
    header = [f"Thread {number}" for number in range(1, len(listings) + 1)]
    return Table(header, [[Code("\n".join(lines)) for lines in listings]])


@template("Sequential consistency", points=3)
def litmus_outcomes(draw: Draw) -> Question:
    stores = [
        Access(name, value) for name, value in zip(draw.shuffled("xyx"), [1, 2, 3], strict=True)
    ]
    loads = [Access(name, register="r") for name in draw.shuffled("xy")]
    numbers = itertools.count(1)
    accesses = [
        replace(one, register=f"r{next(numbers)}") if one.register else one
        for one in draw.shuffled(stores + loads)
    ]
    program = [accesses[:3], accesses[3:]]
    # A load of a variable that the other thread never writes would be trivial.
    for mine, other in itertools.permutations(program):
        written = {one.variable for one in other if not one.register}
        require(all(one.variable in written for one in mine if one.register))
    outcomes = sequentially_consistent(program)
    # Each value of a distractor is possible alone. Only the combination is not.
    combinations = sorted(itertools.product(*map(set, zip(*outcomes, strict=True))))
    shown = draw.sample(combinations, min(5, len(combinations)))
    examples = [
        f"{outcome_text(one)} follows from `{' '.join(step.statement() for step in outcomes[one])}`"
        for one in sorted(shown)
        if one in outcomes
    ]
    return multiple(
        [
            "`x` and `y` are `std::atomic<int>` variables that start at 0, and all accesses use "
            "the default memory order. `r1` and `r2` are ordinary variables. Which conditions can "
            "be true after both threads have been joined?",
            threads_table([[access.statement() for access in thread] for thread in program]),
        ],
        {outcome_text(one): one in outcomes for one in shown},
        [
            "The default order is sequentially consistent, so an outcome is possible exactly if "
            "one of the 10 interleavings gives it. These give the right choices:",
            Bullets(examples),
        ],
        given={"program": program},
    )


@template("A litmus test with two flags", points=3)
def litmus_orders(draw: Draw) -> Question:
    x, y = draw.shuffled("xy")
    first, second = draw.sample(range(1, 10), 2)
    passes_message = draw.flip()
    if passes_message:
        accesses = [Access(x, first), Access(y, second), Access(y, 0, "r1"), Access(x, 0, "r2")]
        outcome = (second, 0)
        solution = (
            "If `m2` is `release` or `seq_cst`, and `m3` is `acquire` or `seq_cst`, the load that "
            f"reads {second} synchronizes with the store to `{y}`. The store to `{x}` then happens "
            f"before the load of `{x}`, which must return {first}. Otherwise nothing orders these "
            "two accesses, and the outcome is allowed, whatever `m1` and `m4` are."
        )
    else:
        accesses = [Access(x, first), Access(y, 0, "r1"), Access(y, second), Access(x, 0, "r2")]
        outcome = (0, 0)
        solution = (
            "When both loads return 0, neither has read the other thread's store, so release and "
            "acquire synchronize nothing. The outcome is forbidden only if all four operations are "
            "`seq_cst`, because their single order must begin with one of the stores."
        )
    menus = [LOAD_ORDERS if one.register else STORE_ORDERS for one in accesses]
    candidates = [tuple(menu[level] for menu in menus) for level in draw.sample(range(3), 2)]
    candidates += [tuple(draw.choice(menu) for menu in menus) for _ in range(3)]
    require(len(set(candidates)) == 5)
    truth = {}
    for orders in candidates:
        chosen = [replace(one, order=order) for one, order in zip(accesses, orders, strict=True)]
        text = ", ".join(
            f"`{name} = {order}`" for name, order in zip(ORDER_NAMES, orders, strict=True)
        )
        truth[text] = outcome in allowed_in_cpp([chosen[:2], chosen[2:]])
    lines = [
        f"{one.register} = {one.variable}.load({name});"
        if one.register
        else f"{one.variable}.store({one.value}, {name});"
        for name, one in zip(ORDER_NAMES, accesses, strict=True)
    ]
    return multiple(
        [
            f"`{x}` and `{y}` are `std::atomic<int>` variables that start at 0, and `m1` to `m4` "
            "are memory orders. With which orders does the C++ memory model **allow** the outcome "
            f"{outcome_text(outcome)}?",
            threads_table([lines[:2], lines[2:]]),
        ],
        truth,
        solution,
        given={"passes_message": passes_message},
    )


@template("Acquire and release", points=3)
def safe_reads(draw: Draw) -> Question:
    stores = [draw.choice([*STORE_ORDERS, "release"]) for _ in range(2)]
    loads = [draw.choice([*LOAD_ORDERS, "acquire"]) for _ in range(2)]
    signal = [f"{flag}.store(true, {order});" for flag, order in zip("fg", stores, strict=True)]
    wait = [f"while (!{flag}.load({order})) {{}}" for flag, order in zip("fg", loads, strict=True)]
    writes = [f"{name} = 1;" for name in draw.shuffled("abcd")]
    threads = [
        [writes[0], signal[0], writes[1]],
        [wait[0], "// Point P", *draw.shuffled([writes[2], writes[3], signal[1]])],
        [wait[1], "// Point Q"],
    ]
    edges = {pair for thread in threads for pair in itertools.pairwise(thread)}
    reasons = []
    for flag, store, load, source, target in zip("fg", stores, loads, signal, wait, strict=True):
        synchronizes = store in RELEASING and load in ACQUIRING
        edges |= {(source, target)} if synchronizes else set()
        verb = "synchronizes" if synchronizes else "does not synchronize"
        reasons.append(f"The `{store}` store to `{flag}` {verb} with the `{load}` load.")
    lines = [line for thread in threads for line in thread]
    happens_before = closure({(lines.index(a), lines.index(b)) for a, b in edges})
    reads = [(write, "P") for write in writes[:2]] + [(write, "Q") for write in writes]
    return multiple(
        [
            "`f` and `g` are `std::atomic<bool>` variables that start as false, and `a` to `d` are "
            "ordinary `int` variables. The memory orders are written without the prefix "
            "`std::memory_order_`. Which reads could be added **without** causing a data race?",
            threads_table(threads),
        ],
        {
            f"A read of `{write[0]}` at point {point}": (
                (lines.index(write), lines.index(f"// Point {point}")) in happens_before
            )
            for write, point in reads
        },
        f"{' '.join(reasons)} A read is safe only if a chain of program order and of such "
        "synchronization leads from the write to it. A write that comes after its thread's store "
        "to the flag has no such chain.",
        given={"threads": threads},
    )
