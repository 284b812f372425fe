"""Which concepts to keep."""

from dataclasses import dataclass

from orepipe.miners.core import checks
from orepipe.miners.core.errors import LimitError

ADVICE = "keep fewer with --min-support, --aoc or --min-introduced"


@dataclass(frozen=True)
class Pruning:
    """A concept is kept if it passes all of these. The defaults keep every concept."""

    min_count: int = 0
    min_attributes: int = 0
    min_introduced: int = 0
    aoc: bool = False

    def __post_init__(self) -> None:
        checks.fields(self, min_attributes=checks.COUNT, min_introduced=checks.COUNT)
        checks.flags(aoc=self.aoc)

    @property
    def keeps_introducers(self) -> bool:
        """Whether only concepts that own something are left, so that no lattice is needed."""
        return self.aoc or self.min_introduced > 0

    @property
    def is_prunia(self) -> bool:
        return self.min_attributes > 0 or self.min_introduced > 0


def too_many(limit: int, advice: str) -> LimitError:
    return LimitError(f"more than {limit:,} concepts", f"{advice}, or raise --limit")
