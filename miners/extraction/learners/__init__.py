"""The query learners. Each turns relevant and other documents into weighted conjunctions."""

from typing import NamedTuple


class Query(NamedTuple):
    """Matches the documents that hold all its terms."""

    terms: tuple[str, ...]
    weight: float
