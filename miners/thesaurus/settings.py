"""The choices that a user has."""

from dataclasses import dataclass
from functools import partial

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError

METHODS = ("vote", "concept", "knn")
DEFAULT_K = 5
DEFAULT_SEARCH_LIMIT = 500_000_000


@dataclass(frozen=True)
class Settings:
    """`k` is for knn, and `search_limit` is the steps that concept may spend on one word.

    `explain` caps the neighbours and features shown; None leaves that to the method.
    """

    method: str = METHODS[0]
    k: int = DEFAULT_K
    search_limit: int = DEFAULT_SEARCH_LIMIT
    explain: int | None = None

    def __post_init__(self) -> None:
        checks.fields(
            self,
            method=partial(checks.choice, choices=METHODS),
            k=checks.POSITIVE_COUNT,
            search_limit=checks.SEARCH_LIMIT,
            explain=checks.optional(checks.COUNT),
        )
        if self.k != DEFAULT_K and self.method != "knn":
            raise ArgumentError("`k` is for the `method` knn")


def compared(method: str | None = None, k: int | None = None) -> list[Settings]:
    """The rows of the table in Ikeda et al., and vote; or those of one method, or of one k."""
    knn = [Settings("knn", each) for each in ([k] if k else [1, 5, 10])]
    rows = [Settings("concept"), *knn, Settings("vote")]
    return [row for row in rows if method in (None, row.method)]
