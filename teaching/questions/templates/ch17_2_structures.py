"""Chapter 17: CAS, linearizability, the ABA problem and work stealing."""

from collections.abc import Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from bank import Code, Draw, Question, Table, listed, multiple, require, single, template
from templates.interleaving import interleavings
from templates.quantities import commas

# The code of each method of updating `x`, and its effect.
UPDATES = {
    "store": (
        "int old = x.load();\nx.store(EXPRESSION);",
        "A store can overwrite any updates that the other thread has made since the load.",
    ),
    "attempt": (
        "int old = x.load();\nx.compare_exchange_strong(old, EXPRESSION);",
        "The CAS is not repeated. It overwrites nothing, but its own update is lost if `x` has "
        "changed since the load.",
    ),
    "loop": (
        "int old = x.load();\nwhile (!x.compare_exchange_weak(old, EXPRESSION)) {\n}",
        "A failed CAS reloads `old` and is repeated, so each update takes effect exactly once, at "
        "its successful CAS.",
    ),
}


def final_values(method: str, start: int, updates: Sequence[tuple[int, int]]) -> dict[int, str]:
    """Each possible value, with the updates that it includes. An update is a factor and a term."""
    steps = [(update, is_load) for update in range(3) for is_load in (True, False)]
    found = {}
    for order in interleavings(steps[:4], steps[4:]):
        x, seen = (start, ""), {}
        for update, is_load in order:
            if is_load or method == "loop":
                seen[update] = x
            if not is_load and (method == "store" or seen[update][0] == x[0]):
                (old, included), (factor, term) = seen[update], updates[update]
                x = (factor * old + term, included + "PQR"[update])
        found[x[0]] = x[1]
    return found


@template("Progress guarantees", points=3)
def cas_interleavings(draw: Draw) -> Question:
    method, start = draw.choice(list(UPDATES)), draw.integer(1, 5)
    updates = [(1, term) for term in draw.sample(range(1, 10), 2)]
    updates.insert(draw.integer(1, 2), (draw.integer(2, 5), 0))
    expressions = [f"old + {term}" if term else f"old * {factor}" for factor, term in updates]
    possible = final_values(method, start, updates)
    # The distractors are the results of the other methods, and of Q alone.
    candidates = {value for one in UPDATES for value in final_values(one, start, updates)}
    candidates.add(updates[1][0] * start + updates[1][1])
    offered = draw.sample(sorted(candidates), 6)
    code, reason = UPDATES[method]
    return multiple(
        [
            f"The `std::atomic<int> x` starts at {start}. An update executes this code, with its "
            "own expression.",
            Code(code),
            f"Thread 1 makes the update P, with `{expressions[0]}`, and then Q, with "
            f"`{expressions[1]}`. At the same time, thread 2 makes the update R, with "
            f"`{expressions[2]}`. Which values can `x` have after both threads have finished?",
        ],
        {str(value): value in possible for value in offered},
        [
            f"{reason} The interleavings give only these values.",
            Table(
                ["Value", *map(str, sorted(possible))],
                [["Updates that it includes", *(commas(possible[x]) for x in sorted(possible))]],
            ),
        ],
        given={"code": code, "start": start, "expressions": expressions},
    )


class Call(NamedTuple):
    start: int
    end: int
    pushed: int  # 0 for a pop.


def linearizations(calls: Sequence[Call]) -> list[tuple[Call, ...]]:
    """The orders in which no call comes before one that had returned before it started."""
    return [
        order
        for order in permutations(calls)
        if all(later.end > call.start for at, call in enumerate(order) for later in order[at:])
    ]


def popped_values(order: Sequence[Call], is_stack: bool) -> dict[Call, str]:
    held: list[int] = []
    results = {}
    for call in order:
        if call.pushed:
            held.append(call.pushed)
        else:
            results[call] = str(held.pop(-1 if is_stack else 0)) if held else "empty"
    return results


@template("Linearizability", points=3)
def linearizable_results(draw: Draw) -> Question:
    is_stack = draw.flip()
    times = draw.shuffled(range(1, 9))
    spans = sorted(sorted(times[at : at + 2]) for at in range(0, 8, 2))
    pushed = [1, 2, 0, 0] if draw.flip() else [1, 0, 2, 0]
    calls = [Call(start, end, value) for (start, end), value in zip(spans, pushed, strict=True)]
    first, second = (call for call in calls if not call.pushed)
    names = {first: "P", second: "Q"} | {c: f"push({c.pushed})" for c in calls if c.pushed}
    witnesses = {}
    for order in linearizations(calls):
        results = popped_values(order, is_stack)
        witnesses[results[first], results[second]] = commas(names[call] for call in order)
    require(2 <= len(witnesses) <= 4)
    candidates = [*permutations(["1", "2", "empty"], 2), ("empty", "empty")]
    return multiple(
        [
            f"A linearizable {'stack (last' if is_stack else 'queue (first'} in, first out) starts "
            "empty. Four threads make one call each, at the following times. P and Q are calls of "
            '`pop`, which removes and returns one element, or returns "empty" if there is none.',
            Table(
                ["Call", *(names[call] for call in calls)],
                [
                    ["Starts at", *(str(call.start) for call in calls)],
                    ["Returns at", *(str(call.end) for call in calls)],
                ],
            ),
            "Which results are possible?",
        ],
        {f"P: {p}, and Q: {q}": (p, q) in witnesses for p, q in candidates},
        [
            "Calls that overlap may take effect in either order, but a call that returns before "
            "another starts must take effect first. Trying all such orders gives only these "
            "results.",
            Table(
                ["P", "Q", "An order that gives them"],
                [[*results, order] for results, order in sorted(witnesses.items())],
            ),
        ],
        given={"calls": calls, "is_stack": is_stack},
    )


@template("The ABA problem", points=3)
def aba_outcome(draw: Draw) -> Question:
    nodes = draw.sample("STUVWXYZ", 5)
    pops = draw.integer(2, 4)
    pushes = draw.sample(nodes[:pops], draw.integer(1, 2))
    require(nodes[0] in pushes and nodes[1] not in pushes)
    has_tag = draw.choice([False, False, True])
    meanwhile = [*reversed(pushes), *nodes[pops:]]
    successor = dict(pairwise(nodes))
    successor.update(pairwise(meanwhile))
    stale = [nodes[1]]
    while stale[-1] in successor:
        stale.append(successor[stale[-1]])

    def outcome(result: str, stack: Sequence[str]) -> str:
        return f"It returns {result}, and the stack holds {commas(stack)}."

    succeeds = not has_tag and meanwhile[0] == nodes[0]
    corrupted, retried = outcome(nodes[0], stale), outcome(meanwhile[0], meanwhile[1:])
    right = corrupted if succeeds else retried
    wrong = [
        corrupted,
        retried,
        outcome(nodes[0], meanwhile),
        outcome(nodes[0], [nodes[1], *nodes[pops:]]),
    ]
    wrong.append(outcome(meanwhile[1], meanwhile[2:] or ["nothing"]))
    return single(
        [
            f"A Treiber stack holds the nodes {commas(nodes)}, from the top down. "
            + (
                "Its head includes a version counter, which every push and pop increments. "
                if has_tag
                else "Its head has no version counter. "
            )
            + "No node is freed, and `pop` does not change the `next` of the node that it removes.",
            f"Thread 0 calls `pop`. It reads the head, {nodes[0]}, and its successor, {nodes[1]}, "
            f"and is suspended just before its CAS. Thread 1 then pops {pops} nodes, and pushes "
            f"{' and then '.join(pushes)} again. Now thread 0 continues alone until its call "
            "returns. A CAS never fails spuriously. What is the result of thread 0's call?",
        ],
        right,
        [one for one in dict.fromkeys(wrong) if one != right][:3],
        f"After the calls of thread 1, the stack holds {commas(meanwhile)}. "
        + (
            f"The head is {nodes[0]} again, so the CAS succeeds, and sets the head to the stale "
            f"successor {nodes[1]}, which had been removed. Following `next` from there gives "
            f"{commas(stale)}. This is the ABA problem."
            if succeeds
            else f"The {'version counter' if has_tag else 'head'} differs from the one that thread "
            f"0 read, so the CAS fails. Thread 0 tries again, and correctly pops {meanwhile[0]}."
        ),
        given={"nodes": nodes, "pops": pops, "pushes": pushes, "has_tag": has_tag},
    )


@template("Work stealing", points=1)
def stolen_tasks(draw: Draw) -> Question:
    actions = ["push"] * 3 + draw.shuffled(["push"] * 3 + ["pop"] * 2 + ["steal"] * 2) + ["steal"]

    def run(owner_end: int, thief_end: int) -> str:
        tasks, deque = iter("UVWXYZ"), list[str]()
        taken: dict[str, list[str]] = {"pop": [], "steal": []}
        for action in actions:
            if action == "push":
                deque.append(next(tasks))
            else:
                require(bool(deque))
                taken[action].append(deque.pop(owner_end if action == "pop" else thief_end))
        return f"The owner gets {listed(taken['pop'])}. Thieves get {listed(taken['steal'])}."

    names = iter("UVWXYZ")
    calls = [f"{action}({next(names) if action == 'push' else ''})" for action in actions]
    right = run(-1, 0)
    return single(
        [
            "The work-stealing deque of one worker starts empty. Its owner calls `push` and `pop`, "
            "and thieves call `steal`. These calls happen one after another.",
            Code(f"{'; '.join(calls[:6])};\n{'; '.join(calls[6:])};"),
            "Which tasks does each side get, in the order in which it gets them?",
        ],
        right,
        [run(0, -1), run(0, 0), run(-1, -1)],
        "The owner pushes and pops at the bottom, so it gets the newest task in the deque. A thief "
        f"steals from the top, so it gets the oldest. {right}",
        given={"calls": calls},
    )
