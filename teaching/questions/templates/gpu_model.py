"""The cost of one request of a warp, and the sizes and rates of typical GPUs."""

from collections import Counter
from collections.abc import Iterable

WARP = 32
SECTOR_BYTES = 32
BANKS = 32

SM_COUNTS = [40, 58, 72, 80, 108, 114, 128, 132]
# In GB/s.
DEVICE_BANDWIDTHS = [500, 800, 1000, 1500, 2000, 2500, 3000, 4000]
PCIE_BANDWIDTHS = [10, 12, 16, 20, 25, 50]

SECTOR_RULE = "A sector is an aligned piece of 32 bytes, and a warp has 32 threads."
BANK_RULE = "Shared memory has 32 banks, and word $w$, of 4 bytes, is in bank $w$ mod 32."


def sectors(addresses: Iterable[int]) -> int:
    """For aligned elements of up to 32 bytes, each of which lies within one sector."""
    return len({address // SECTOR_BYTES for address in addresses})


def wavefronts(words: Iterable[int]) -> int:
    """The most different words in one bank. Lanes that use the same word share one access."""
    return max(Counter(word % BANKS for word in set(words)).values())


def first_warp(block_width: int) -> list[tuple[int, int]]:
    """The values of threadIdx.x and threadIdx.y in each lane."""
    return [(lane % block_width, lane // block_width) for lane in range(WARP)]
