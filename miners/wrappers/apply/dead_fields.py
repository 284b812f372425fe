"""Notices a field that a site no longer shows, or shows where the wrapper does not find it.

Other text may then be read in its place. On one page that looks like a renamed class, and one value
on all pages may be one author's books. Both signs together show that the field is stuck.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

# A field is dead if more than half of so many pages lack it.
LEAST_PAGES = 5
# Fewer pages must all lack it, and hold as many records as that majority would. A field is stuck
# if as many records, and no others, have one stand-in.
LEAST_RECORDS = LEAST_PAGES // 2 + 1

# For each field that every example had: whether the page lacks it, and in how many records.
Gaps = Mapping[str, tuple[bool, int]]
# For each of those that has a value: the one text that elements unlike the examples' gave, if any,
# and in how many records.
StandIns = Mapping[str, tuple[str, int]]


class DeadField(NamedTuple):
    name: str
    lacking: int
    pages: int

    def __str__(self) -> str:
        pages = f"{self.lacking:,} of {self.pages:,} pages" if self.pages > 1 else "the page"
        field = f"the field {self.name}, which every example of its template had"
        return f"{field}, is missing from {pages}"


class StuckField(NamedTuple):
    name: str
    text: str
    pages: int
    records: int

    def __str__(self) -> str:
        pages = f"all {self.pages:,} pages" if self.pages > 1 else "the page"
        text = repr(self.text[:60] + "..." * (len(self.text) > 60))
        where = "in an element of another class than in the examples"
        return f"the field {self.name} is {text} on {pages}, {where}"


class FieldWatch:
    """Give it each page's `gaps` and `stand_ins`, and then ask for the `dead` and the `stuck`."""

    def __init__(self) -> None:
        self._pages: Counter[str] = Counter()
        self._lacking: Counter[str] = Counter()
        self._records: Counter[str] = Counter()
        self._stuck: dict[str, StuckField] = {}  # with no text, once a page has shown otherwise

    def add(self, gaps: Gaps, stand_ins: StandIns | None = None) -> None:
        for name, (text, records) in (stand_ins or {}).items():
            seen = self._stuck.get(name, StuckField(name, text, 0, 0))
            shared = text if text == seen.text else ""
            self._stuck[name] = StuckField(name, shared, seen.pages + 1, seen.records + records)
        for name, (is_lacking, records) in gaps.items():
            self._pages[name] += 1
            if is_lacking:
                self._lacking[name] += 1
                self._records[name] += records

    def dead(self) -> list[DeadField]:
        return [
            DeadField(name, lacking, pages)
            for name, pages in self._pages.items()
            if 2 * (lacking := self._lacking[name]) > pages >= LEAST_PAGES
            or (lacking == pages and self._records[name] >= LEAST_RECORDS)
        ]

    def stuck(self) -> list[StuckField]:
        return [it for it in self._stuck.values() if it.text and it.records >= LEAST_RECORDS]


def gaps_in(records: Sequence[Mapping[str, Any]], required: Iterable[str]) -> Gaps:
    """`comments.by` names a field of the objects of `comments`, and counts where there are any."""
    gaps = {}
    for name in required:
        if records and records[0].get(name):
            gaps[name] = False, len(records)
            continue
        holders, key = records, name
        while holders and key not in holders[0] and "." in key:
            outer = next((each for each in holders[0] if key.startswith(f"{each}.")), key)
            holders = [inner for each in holders for inner in _listed(each.get(outer))]
            key = key[len(outer) + 1 :]
        if holders or key == name:
            gaps[name] = not any(_listed(each.get(key)) for each in holders), max(1, len(holders))
    return gaps


def _listed(value: Any) -> list[Any]:
    """A flat record has one value or None in place of a list."""
    return value if isinstance(value, list) else [] if value is None else [value]
