"""Chapter 17: what the C++ memory model allows in litmus tests."""

from itertools import product

from bank import Bullets, Code, Draw, Question, Table, listed, multiple, require, template

# The two accesses of each thread, and the outcome in question.
LITMUS_TESTS = {
    "message passing": (
        [
            "x.store(1, relaxed);",
            "y.store(1, relaxed);",
            "a = y.load(relaxed);",
            "b = x.load(relaxed);",
        ],
        "`a == 1 && b == 0`",
    ),
    "store buffering": (
        [
            "x.store(1, relaxed);",
            "a = y.load(relaxed);",
            "y.store(1, relaxed);",
            "b = x.load(relaxed);",
        ],
        "`a == 0 && b == 0`",
    ),
}
ATOMICS = "The atomic variables `x` and `y` start at 0, and two threads run at the same time."


def two_threads(first: list[str], second: list[str]) -> Table:
    return Table(["Thread 1", "Thread 2"], [[Code("\n".join(first)), Code("\n".join(second))]])


@template("The C++ memory model and memory orders", points=3)
def release_sequence(draw: Draw) -> Question:
    first, second = sorted(draw.sample(range(1, 10), 2))
    updates = [f"fetch_add({second - first}", f"exchange({second}", *[f"store({second}"] * 3]
    reasons: dict[str, str] = {}
    truth: dict[str, bool] = {}
    while len(truth) < 5:
        load, update = draw.choice(["relaxed", "acquire"]), draw.choice(updates)
        order = draw.choice(["relaxed", "relaxed", "release", "seq_cst"])
        choice = f"`{load}`, and `flag.{update}, {order})`"
        continues = not update.startswith("store")
        truth[choice] = continues or "relaxed" not in (load, order)
        if continues:
            reasons[choice] = "the read-modify-write operation continues the release sequence."
        elif truth[choice]:
            reasons[choice] = "thread 2 acquires from thread 1, and releases to thread 3."
        else:
            missing = "acquire" if load == "relaxed" else "release"
            reasons[choice] = f"the store ends the sequence, and thread 2 does not {missing}."
    return multiple(
        [
            "`data` is an ordinary `int`, and `flag` is an atomic `int` that starts at 0. Three "
            "threads run at the same time.",
            Code(
                f"""
                // Thread 1
                data = 42;
                flag.store({first}, release);

                // Thread 2
                while (flag.load(ORDER) != {first}) {{}}
                UPDATE;

                // Thread 3
                while (flag.load(acquire) != {second}) {{}}
                std::cout << data;
                """
            ),
            "Each choice gives `ORDER` and `UPDATE`. With which of them does the program have "
            "**no** data race?",
        ],
        truth,
        [
            "The write of `data` must happen before its read. Thread 3 must therefore read a value "
            "of thread 1's release sequence, or synchronize with thread 1 through thread 2.",
            Bullets([f"With {choice}, {reason}" for choice, reason in reasons.items()]),
        ],
        given={"values": (first, second)},
    )


@template("Fences", points=3)
def sufficient_fences(draw: Draw) -> Question:
    pattern = draw.choice(list(LITMUS_TESTS))
    lines, outcome = LITMUS_TESTS[pattern]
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
