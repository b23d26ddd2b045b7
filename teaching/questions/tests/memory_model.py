"""The outcomes that the C++20 memory model allows for loads, stores and fences.

The model is axiomatic. An execution chooses the store that each load reads from, and is allowed if
it is coherent and its seq_cst operations can be put in one total order ([intro.races] and
[atomics.order] in the standard). Each variable must have only one writing thread, so that its
modification order is that thread's program order, and no release sequence has a second member.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from templates.interleaving import Relation, closure

RELEASING = ("release", "acq_rel", "seq_cst")
ACQUIRING = ("acquire", "acq_rel", "seq_cst")


class Event(NamedTuple):
    thread: int
    kind: str
    order: str
    variable: str = ""
    operand: str = ""  # The value of a store, or the variable that receives that of a load.


def parse(thread: int, line: str) -> Event:
    if store := re.fullmatch(r"(\w)\.store\((\d+), (\w+)\);", line):
        return Event(thread, "store", store[3], store[1], store[2])
    if load := re.fullmatch(r"(\w) = (\w)\.load\((\w+)\);", line):
        return Event(thread, "load", load[3], load[2], load[1])
    [order] = re.findall(r"^fence\((\w+)\);$", line)
    return Event(thread, "fence", order)


def is_allowed(events: Sequence[Event], reads_from: dict[int, int]) -> bool:
    """`reads_from` gives each load's store, or -1 for the initial value."""
    everything = range(len(events))
    sequenced = {
        (a, b) for b in everything for a in range(b) if events[a].thread == events[b].thread
    }
    fences = [at for at in everything if events[at].kind == "fence"]

    def with_fences(access: int, before: bool, order: Relation, orders: Iterable[str]) -> list[int]:
        """The access, and the fences on one side of it, as far as they have one of the orders."""
        near = [f for f in fences if ((f, access) if before else (access, f)) in order]
        return [at for at in [access, *near] if events[at].order in orders]

    synchronizes = {
        (release, acquire)
        for load, store in reads_from.items()
        if store >= 0
        for release in with_fences(store, True, sequenced, RELEASING)
        for acquire in with_fences(load, False, sequenced, ACQUIRING)
    }
    happens_before = closure(sequenced | synchronizes)
    # A load lies directly after its store in the coherence order of its variable.
    position = {at: 2 * at for at in everything if events[at].kind == "store"}
    position |= {load: 2 * store + 1 for load, store in reads_from.items()}
    coherence = {
        (a, b)
        for a, b in product(position, repeat=2)
        if events[a].variable == events[b].variable and position[a] < position[b]
    }
    if any((b, a) in happens_before for a, b in coherence):
        return False
    total = {(a, b) for a, b in happens_before if events[a].order == events[b].order == "seq_cst"}
    for a, b in coherence:
        earlier = with_fences(a, True, happens_before, ["seq_cst"])
        total.update(product(earlier, with_fences(b, False, happens_before, ["seq_cst"])))
    return all(a != b for a, b in closure(total))


@cache
def outcomes(*threads: tuple[str, ...]) -> list[dict[str, int]]:
    """The values that the loads may return, if all variables start at 0."""
    events = [parse(thread, line) for thread, lines in enumerate(threads) for line in lines]
    sources = {
        load: [
            -1,
            *(
                at
                for at, e in enumerate(events)
                if (e.kind, e.variable) == ("store", event.variable)
            ),
        ]
        for load, event in enumerate(events)
        if event.kind == "load"
    }
    executions = (dict(zip(sources, stores, strict=True)) for stores in product(*sources.values()))
    return [
        {
            events[load].operand: int(events[at].operand) if at >= 0 else 0
            for load, at in one.items()
        }
        for one in executions
        if is_allowed(events, one)
    ]
