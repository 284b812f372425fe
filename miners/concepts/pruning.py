"""Which concepts to keep."""

from dataclasses import dataclass
from fractions import Fraction

from orepipe.miners.core import checks
from orepipe.miners.core.errors import LimitError

ADVICE = "keep fewer with --min-support, --with, --aoc or --min-introduced"


@dataclass(frozen=True)
class Pruning:
    """A concept is kept if it passes all of these. The defaults keep every concept.

    `required` has the numbers of the attributes that every intent must hold.
    """

    min_count: int = 0
    min_attributes: int = 0
    min_introduced: int = 0
    aoc: bool = False
    min_stability: Fraction = Fraction(0)
    required: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        checks.fields(self, min_attributes=checks.COUNT, min_introduced=checks.COUNT)
        checks.fields(self, min_stability=checks.SHARE)
        checks.flags(aoc=self.aoc)

    @property
    def keeps_introducers(self) -> bool:
        """Whether only concepts that own something are left, so that no lattice is needed."""
        return self.aoc or self.min_introduced > 0

    @property
    def leaves_gaps(self) -> bool:
        """Whether a concept may be dropped from between two that are kept."""
        return self.keeps_introducers or self.min_stability > 0

    @property
    def is_prunia(self) -> bool:
        return self.min_attributes > 0 or self.min_introduced > 0


def too_many(limit: int, advice: str) -> LimitError:
    return LimitError(f"more than {limit:,} concepts", f"{advice}, or raise --limit")
