"""The choices of one run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.text.entity_types import entity_type
from orepipe.miners.text.tagging import Tagger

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
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    patterns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    claim: str | None = None
    model: str = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
    max_checks: int = 500

    def __post_init__(self) -> None:
        checks.fields(
            self,
            types=checks.optional(_two_types),
            method=partial(checks.choice, choices=METHODS),
            min_confidence=checks.optional(checks.SHARE),
            ask=checks.COUNT,
            rounds=checks.ROUNDS,
            select=partial(checks.choice, choices=LEARNERS),
            tau1=checks.SHARE,
            tau2=checks.SHARE,
            terms=_by_type,
            patterns=_patterns,
            claim=checks.optional(_claim),
            model=checks.string,
            max_checks=checks.POSITIVE_COUNT,
        )
        if self.claim and self.method != "soft":
            raise ArgumentError("`claim` needs the `method` soft")
        if not self.tau2 <= self.tau1 < 1:
            raise ArgumentError("`tau2` must be at most `tau1`, and that must be below 1")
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
        limit = "100%" if self.max_docs is None else str(self.max_docs).strip().removesuffix(".0")
        if limit.isdecimal() and int(limit) > 0:
            return min(total, int(limit))
        if limit.endswith("%") and limit[:-1].strip().replace(".", "", 1).isdecimal():
            share = checks.exact_share(limit)
            if 0 < share <= 1:
                return min(total, max(1, int(share * total)))
        raise ArgumentError("`max_docs` must be a count such as 500, or a share such as 10%")


def _two_types(value: Any, name: str) -> tuple[str, str]:
    match value.split(",") if isinstance(value, str) else checks.texts(value, name):
        case [left, right] if left.strip() and right.strip():
            return left, right
    raise checks.wrong(name, "two entity types, such as ORG,LOC", value)


def _by_type(value: Any, name: str) -> dict[str, list[str]]:
    given = checks.mapping(value, name, "entity types to lists")
    return {checks.string(type, name): checks.texts(each, name) for type, each in given.items()}


def _patterns(value: Any, name: str) -> dict[str, list[str]]:
    patterns = _by_type(value, name)
    for pattern in (each for listed in patterns.values() for each in listed):
        try:
            re.compile(pattern)
        except (re.error, OverflowError) as error:
            raise ArgumentError(
                f"the pattern {pattern!r} is no regular expression: {error}"
            ) from None
    return patterns


def _claim(value: Any, name: str) -> str:
    if "{1}" in checks.string(value, name) and "{2}" in value:
        return value
    raise checks.wrong(name, 'a sentence with both {1} and {2}, such as "{1} acquired {2}."', value)
