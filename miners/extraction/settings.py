"""The choices of one run."""

from dataclasses import dataclass
from fractions import Fraction

from orepipe.miners.text.entity_types import entity_type
from orepipe.miners.text.tagging import Tagger
from orepipe.miners.threshold import exact_share

METHODS = ("soft", "dipre")
LEARNERS = ("okapi", "slipper", "rocchio", "svm", "random")


@dataclass(frozen=True)
class Settings:
    """Each field is the option of `bootstrap-extract` with that name, and has its default."""

    types: tuple[str, str] | None = None
    tagger: str = "auto"
    method: str = "soft"
    min_confidence: float | Fraction | None = None
    ask: int = 0
    max_docs: int | str | None = None
    rounds: int = 6
    select: str = "okapi"
    tau1: float | Fraction = 0.6
    tau2: float | Fraction = 0.2

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"`method` must be one of {', '.join(METHODS)}")
        if self.select not in LEARNERS:
            raise ValueError(f"`select` must be one of {', '.join(LEARNERS)}")
        if self.types is not None and (len(self.types) != 2 or not all(map(str.strip, self.types))):
            raise ValueError("`types` must be two entity types, such as ORG,LOC")
        if not 0 <= exact_share(self.tau2) <= exact_share(self.tau1) < 1:
            raise ValueError("`tau2` must be at most `tau1`, and that must be below 1")
        if self.rounds < 1:
            raise ValueError("`rounds` must be at least 1")
        self.documents_allowed(1)
        Tagger(self.tagger)

    @property
    def entity_types(self) -> tuple[str, str] | None:
        return self.types and (entity_type(self.types[0]), entity_type(self.types[1]))

    def documents_allowed(self, total: int) -> int:
        """
        >>> Settings(max_docs="10%").documents_allowed(1005)
        100
        """
        limit = "100%" if self.max_docs is None else str(self.max_docs).strip()
        if limit.isdecimal() and int(limit) > 0:
            return min(total, int(limit))
        if limit.endswith("%") and limit[:-1].strip().replace(".", "", 1).isdecimal():
            share = exact_share(limit)
            if 0 < share <= 1:
                return min(total, max(1, int(share * total)))
        raise ValueError("`max_docs` must be a count such as 500, or a share such as 10%")
