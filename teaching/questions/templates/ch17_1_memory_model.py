"""Chapter 17: what the C++ memory model allows in litmus tests."""

from itertools import product

from bank import Code, Draw, Question, Table, listed, multiple, require, template

# The two accesses of each thread, the outcome in question, and the name of the pattern.
LITMUS_TESTS = {
    "message passing": (
        ["x.store(1, {});", "y.store(1, {});", "a = y.load({});", "b = x.load({});"],
        "`a == 1 && b == 0`",
    ),
    "store buffering": (
        ["x.store(1, {});", "a = y.load({});", "y.store(1, {});", "b = x.load({});"],
        "`a == 0 && b == 0`",
    ),
}
ATOMICS = "The atomic variables `x` and `y` start at 0, and two threads run at the same time."


def two_threads(first: list[str], second: list[str]) -> Table:
    return Table(["Thread 1", "Thread 2"], [[Code("\n".join(first)), Code("\n".join(second))]])


@template("Choosing a memory order", points=3)
def sufficient_orders(draw: Draw) -> Question:
    pattern = draw.choice(list(LITMUS_TESTS))
    accesses, outcome = LITMUS_TESTS[pattern]
    if pattern == "message passing":
        stores, loads = ["relaxed", "release"], ["relaxed", "acquire"]
        options = list(product(stores, [*stores, "seq_cst"], [*loads, "seq_cst"], loads))
        sufficient = [one for one in options if "relaxed" not in one[1:3]]
        reason = (
            "The store to `x` must happen before the load of `x`. For that, the store to the flag "
            "`y` must synchronize with the load of `y`. So `m2` must be `release` or `seq_cst`, "
            "and `m3` must be `acquire` or `seq_cst`. A release on the store to `x` orders only "
            "earlier accesses, and an acquire on the load of `x` only later ones."
        )
    else:
        stores, loads = ["relaxed", "release", "seq_cst"], ["relaxed", "acquire", "seq_cst"]
        options = [one for one in product(stores, loads, stores, loads) if one.count("relaxed") < 2]
        sufficient = [("seq_cst",) * 4]
        reason = (
            "Release and acquire do not order a store with a later load. All four accesses must be "
            "in the single total order of `seq_cst` operations. Whichever store is first in that "
            "order is then seen by the other thread's load."
        )
    forbidding = draw.sample(sufficient, draw.integer(1, min(3, len(sufficient))))
    allowing = draw.sample([one for one in options if one not in sufficient], 5 - len(forbidding))
    # With only one sufficient choice for store buffering, the question is asked in both senses.
    asks_forbidden = draw.flip()
    lines = [access.format(f"m{number}") for number, access in enumerate(accesses, start=1)]
    return multiple(
        [
            ATOMICS,
            two_threads(lines[:2], lines[2:]),
            "Each choice gives the memory orders `m1`, `m2`, `m3` and `m4`. With which of them "
            f"does the C++ memory model **{'forbid' if asks_forbidden else 'allow'}** the outcome "
            f"{outcome}?",
        ],
        {
            ", ".join(f"`{order}`" for order in orders): (orders in sufficient) == asks_forbidden
            for orders in [*forbidding, *allowing]
        },
        f"This is the {pattern} test. {reason} With anything weaker, the outcome is allowed.",
        given={"lines": lines, "outcome": outcome, "asks_forbidden": asks_forbidden},
    )


@template("Fences", points=3)
def sufficient_fences(draw: Draw) -> Question:
    pattern = draw.choice(list(LITMUS_TESTS))
    accesses, outcome = LITMUS_TESTS[pattern]
    orders = ["release", "acquire", "acq_rel", "seq_cst"]
    pairs = list(product(orders, repeat=2))
    if pattern == "message passing":
        strong = [(one, two) for one, two in pairs if one != "acquire" and two != "release"]
        reason = (
            "Thread 1 needs a release fence between its stores, at 2, and thread 2 needs an "
            "acquire fence between its loads, at 5. A fence with `acq_rel` or `seq_cst` is both."
        )
    else:
        strong = [("seq_cst", "seq_cst")]
        reason = (
            "Each thread needs a `seq_cst` fence between its store and its load, at 2 and at 5. "
            "Weaker fences do not order a store with a later load."
        )
    misplaced = [(1, 5), (3, 5), (2, 4), (2, 6), (3, 4), (1, 6)]
    fences = [
        *((pair, (2, 5)) for pair in [draw.choice(strong), *draw.sample(pairs, 3)]),
        *((draw.choice(strong), places) for places in draw.sample(misplaced, 2)),
    ]
    asks_forbidden = draw.flip()
    truth = {
        f"`{pair[0]}` at {places[0]}, and `{pair[1]}` at {places[1]}": asks_forbidden
        == (pair in strong and places == (2, 5))
        for pair, places in fences
    }
    lines = [access.format("relaxed") for access in accesses]
    return multiple(
        [
            f"{ATOMICS} The comments number six positions.",
            two_threads(
                ["// 1", lines[0], "// 2", lines[1], "// 3"],
                ["// 4", lines[2], "// 5", lines[3], "// 6"],
            ),
            "Each choice adds one `std::atomic_thread_fence` to each thread, with the given memory "
            "order. With which of them does the C++ memory model "
            f"**{'forbid' if asks_forbidden else 'allow'}** the outcome {outcome}?",
        ],
        truth,
        f"This is the {pattern} test. {reason} With any other fences, the outcome is allowed.",
        given={"lines": lines, "outcome": outcome, "asks_forbidden": asks_forbidden},
    )


@template("The C++ memory model and memory orders", points=3)
def coherent_loads(draw: Draw) -> Question:
    # The values of x in its modification order.
    values = [0, *draw.sample(range(1, 10), 3)]
    published = draw.integer(1, 2)
    store, load = draw.choice(
        [("release", "acquire")] * 3 + [("release", "relaxed"), ("relaxed", "acquire")]
    )
    writer = [f"x.store({value}, relaxed);" for value in values[1:]]
    writer.insert(published, f"y.store(1, {store});")
    reader = [f"f = y.load({load});", "a = x.load(relaxed);", "b = x.load(relaxed);"]
    synchronizes = "relaxed" not in (store, load)
    oldest = published if synchronizes else 0
    outcomes = draw.sample(list(product(range(len(values)), repeat=2)), 5)
    require(any(a < published and a <= b for a, b in outcomes))
    return multiple(
        [
            ATOMICS,
            two_threads(writer, reader),
            "In one execution, `f` is 1. Which values of `a` and `b` does the C++ memory model "
            "allow in that execution?",
        ],
        {f"`a` = {values[a]} and `b` = {values[b]}": oldest <= a <= b for a, b in outcomes},
        f"The modification order of `x` is {listed(values)}. "
        + (
            "The release store synchronizes with the acquire load, so the store of "
            f"{values[published]} happens before both loads of `x`, and neither can return an "
            "earlier value. "
            if synchronizes
            else "One access to `y` is relaxed, so the threads do not synchronize, and `a` may be "
            "any of these values. "
        )
        + "By coherence, `b` is either the same as `a`, or later in the modification order.",
        given={"threads": (writer, reader)},
    )
