"""What a summary of a stream is made with. It cannot change once rows have been merged."""

import sys
from dataclasses import dataclass
from fractions import Fraction

from orepipe.miners.core.threshold import Threshold

DELTA = Fraction(1, 10)
BLOCK_SIZE = 100_000
ONE_BLOCK = 2**62  # the block size that no input fills
BUDGET = 2_000_000
# Unless a higher limit is asked for, a summary holds at most this many closed sets at a time.
MOST_CANDIDATES = 20_000_000


def most_candidates(limit: int) -> int:
    """The closed sets that may be held under a limit on the results, where 0 is no limit."""
    return max(limit, MOST_CANDIDATES) if limit else sys.maxsize


@dataclass(frozen=True)
class Settings:
    threshold: Threshold
    delta: Fraction = DELTA
    block_size: int = BLOCK_SIZE
    budget: int = BUDGET

    @property
    def is_one_block(self) -> bool:
        return self.block_size == ONE_BLOCK
