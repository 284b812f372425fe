"""The choices that a user has."""

from dataclasses import dataclass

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
        if self.method not in METHODS:
            raise ValueError(f"the method is one of {', '.join(METHODS)}, not {self.method!r}")
        if self.k < 1 or self.search_limit < 1 or (self.explain or 0) < 0:
            raise ValueError("k and search_limit must be 1 or more, and explain 0 or more")


def compared(method: str | None = None, k: int | None = None) -> list[Settings]:
    """The rows of the table in Ikeda et al., and vote; or those of one method, or of one k."""
    knn = [Settings("knn", each) for each in ([k] if k else [1, 5, 10])]
    rows = [Settings("concept"), *knn, Settings("vote")]
    return [row for row in rows if method in (None, row.method)]
