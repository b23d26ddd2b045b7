"""The outcomes of small programs of atomic loads and stores, under two memory models.

Under sequential consistency, every interleaving is executed. Under the C++ memory model, a
candidate execution says which store each load reads. It is allowed if it is coherent, which means
that no access is ordered against happens-before, and if its seq_cst operations have a single total
order. This model has neither fences nor read-modify-write operations, and at most one store to each
variable, so the modification order is the initial value and then that store.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
Relation = set[tuple[int, int]]
RELEASING, ACQUIRING = ("release", "seq_cst"), ("acquire", "seq_cst")


@dataclass(frozen=True)
class Access:
    """A load into `register`, or else a store of `value`. Variables start at 0."""

    variable: str
    value: int = 0
    register: str = ""
    order: str = "seq_cst"

    def statement(self) -> str:
        if self.register:
            return f"{self.register} = {self.variable};"
        return f"{self.variable} = {self.value};"


Program = Sequence[Sequence[Access]]
# The loaded values, in the order of the registers' names.
Outcome = tuple[int, ...]


def interleavings(first: Sequence[T], second: Sequence[T]) -> Iterator[list[T]]:
    if not first or not second:
        yield [*first, *second]
        return
    yield from ([first[0], *rest] for rest in interleavings(first[1:], second))
    yield from ([second[0], *rest] for rest in interleavings(first, second[1:]))


def sequentially_consistent(program: Program) -> dict[Outcome, list[Access]]:
    """The outcomes of two threads, each with an interleaving that gives it."""
    outcomes: dict[Outcome, list[Access]] = {}
    for order in interleavings(*program):
        memory: dict[str, int] = {}
        registers = {}
        for access in order:
            if access.register:
                registers[access.register] = memory.get(access.variable, 0)
            else:
                memory[access.variable] = access.value
        outcomes.setdefault(tuple(registers[name] for name in sorted(registers)), order)
    return outcomes


def closure(relation: Relation) -> Relation:
    """The transitive closure."""
    while more := {(a, d) for a, b in relation for c, d in relation if b == c} - relation:
        relation = relation | more
    return relation


def followed_by(first: Relation, second: Relation) -> Relation:
    return {(a, d) for a, b in first for c, d in second if b == c}


def is_allowed(events: Sequence[Access], sequenced: Relation, read_store: dict[int, bool]) -> bool:
    """`read_store` says for each load whether it reads the store or the initial value."""
    store_to = {one.variable: at for at, one in enumerate(events) if not one.register}
    pairs = {load: store_to[events[load].variable] for load in read_store}
    reads_from = {(store, load) for load, store in pairs.items() if read_store[load]}
    reads_before = {(load, store) for load, store in pairs.items() if not read_store[load]}
    synchronizes = {
        (store, load)
        for store, load in reads_from
        if events[store].order in RELEASING and events[load].order in ACQUIRING
    }
    happens_before = closure(sequenced | synchronizes)
    coherence = closure(reads_from | reads_before)
    if any(a == b or (b, a) in coherence for a, b in happens_before):
        return False
    strongly_before = sequenced | followed_by(followed_by(sequenced, happens_before), sequenced)
    total = {
        (a, b)
        for a, b in strongly_before | coherence
        if events[a].order == events[b].order == "seq_cst"
    }
    return all(a != b for a, b in closure(total))


def allowed_in_cpp(program: Program) -> set[Outcome]:
    events = [access for thread in program for access in thread]
    thread_of = [number for number, thread in enumerate(program) for _ in thread]
    ordered = itertools.combinations(range(len(events)), 2)
    sequenced = {(a, b) for a, b in ordered if thread_of[a] == thread_of[b]}
    stored = {one.variable: one.value for one in events if not one.register}
    loads = [at for _, at in sorted((one.register, at) for at, one in enumerate(events))]
    loads = [at for at in loads if events[at].register]
    outcomes = set()
    for reads in itertools.product([False, True], repeat=len(loads)):
        read_store = dict(zip(loads, reads, strict=True))
        if is_allowed(events, sequenced, read_store):
            outcomes.add(tuple(stored[events[at].variable] * read_store[at] for at in loads))
    return outcomes
