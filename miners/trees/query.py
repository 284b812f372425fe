"""What to search for."""

from __future__ import annotations

from dataclasses import dataclass

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError


@dataclass(frozen=True)
class Query:
    """Sizes count unmarked nodes. `with_trees` asks for the trees that hold each pattern."""

    min_size: int = 0
    max_size: int | None = None
    closed: bool = False
    maximal: bool = False
    induced: bool = False
    by_root: bool = False
    min_group: int = 2
    greedy: int | None = None
    with_trees: bool = False

    def __post_init__(self) -> None:
        checks.fields(
            self,
            min_size=checks.COUNT,
            max_size=checks.optional(checks.COUNT),
            min_group=checks.POSITIVE_COUNT,
            greedy=checks.optional(checks.POSITIVE_COUNT),
        )
        checks.flags(
            closed=self.closed, maximal=self.maximal, induced=self.induced, by_root=self.by_root
        )
        if self.max_size is not None and self.min_size > self.max_size:
            raise ArgumentError("`min_size` is above `max_size`")
