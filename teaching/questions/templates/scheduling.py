"""Dynamic scheduling of independent pieces of work, which several chapters ask about."""

from collections.abc import Sequence

from bank import Table


def dynamic_shares(costs: Sequence[int], workers: int) -> list[list[int]]:
    """The costs that each worker gets, if the first one that is free takes the next piece."""
    shares: list[list[int]] = [[] for _ in range(workers)]
    for cost in costs:
        min(shares, key=sum).append(cost)
    return shares


def finishing_time(shares: Sequence[Sequence[int]]) -> int:
    return max(map(sum, shares))


def share_table(worker: str, shares: Sequence[Sequence[int]], first: int = 0) -> Table:
    rows = [
        [str(number), " + ".join(map(str, share)), str(sum(share))]
        for number, share in enumerate(shares, first)
    ]
    return Table([worker, "Times of its work (ms)", "Total (ms)"], rows)


def indexed_table(index: str, name: str, values: Sequence[int]) -> Table:
    return Table([index, *map(str, range(len(values)))], [[name, *values]])
