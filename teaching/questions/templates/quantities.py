"""Rounding, units and lists of numbers, which several chapters share.

The units are chosen so that no conversion is needed: MB divided by GB/s is ms, kB divided by GB/s
is µs, and bytes divided by GB/s is ns.
"""

from collections.abc import Iterable

DECIMAL_GB = "Use 1 GB = $10^9$ bytes."
DECIMAL_UNITS = "Use 1 MB = $10^6$ bytes and 1 GB = $10^9$ bytes."
TYPE_BYTES = {"float": 4, "double": 8}


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def commas(items: Iterable[object]) -> str:
    """1, 2, 3."""
    return ", ".join(map(str, items))


def sum_of(terms: Iterable[object]) -> str:
    """1 + 2 + 3."""
    return " + ".join(map(str, terms))
