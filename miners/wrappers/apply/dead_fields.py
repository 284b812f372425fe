"""Notices a field that a site no longer shows, or shows where the wrapper does not find it.

Other text may then be read in its place. On one page that looks like a renamed class, and one value
on all pages may be one author's books. Both signs together show that the field is stuck.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

# A field is dead if more than half of so many pages lack it, and stuck if they have one stand-in.
LEAST_PAGES = 5
# Fewer pages must all lack it, and hold as many records as that majority would.
LEAST_RECORDS = LEAST_PAGES // 2 + 1

# For each field that every example had: whether the page lacks it, and in how many records.
Gaps = Mapping[str, tuple[bool, int]]
# For each field of the template: the one text that elements unlike the examples' gave, if any, and
# in how many records.
StandIns = Mapping[str, tuple[str, int]]
# A text that most pages have is among the first so many different ones.
MAX_STAND_INS = 100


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
    alike: int
    pages: int

    def __str__(self) -> str:
        pages = f"{self.alike:,} of {self.pages:,} pages" if self.pages > 1 else "the page"
        text = repr(self.text[:60] + "..." * (len(self.text) > 60))
        where = "in an element of another class than in the examples"
        return f"the field {self.name} is {text} on {pages}, {where}"


class FieldWatch:
    """Give it each page's `gaps` and `stand_ins`, and then ask for the `dead` and the `stuck`."""

    def __init__(self) -> None:
        self._pages: Counter[str] = Counter()
        self._lacking: Counter[str] = Counter()
        self._records: Counter[str] = Counter()
        self._read: Counter[str] = Counter()
        self._stand_ins: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)

    def add(self, gaps: Gaps, stand_ins: StandIns | None = None) -> None:
        for name, (text, records) in (stand_ins or {}).items():
            self._read[name] += 1
            if text and (text in (seen := self._stand_ins[name]) or len(seen) < MAX_STAND_INS):
                pages, earlier = seen.get(text, (0, 0))
                seen[text] = pages + 1, earlier + records
        for name, (is_lacking, records) in gaps.items():
            self._pages[name] += 1
            if is_lacking:
                self._lacking[name] += 1
                self._records[name] += records

    def dead(self) -> list[DeadField]:
        return [
            DeadField(name, lacking, pages)
            for name, pages in self._pages.items()
            if _is_most(lacking := self._lacking[name], pages, self._records[name])
        ]

    def stuck(self) -> list[StuckField]:
        return [
            StuckField(name, text, alike, self._read[name])
            for name, seen in self._stand_ins.items()
            for text, (alike, records) in seen.items()
            if _is_most(alike, self._read[name], records)
        ]


def _is_most(some: int, pages: int, records: int) -> bool:
    return 2 * some > pages >= LEAST_PAGES or (some == pages and records >= LEAST_RECORDS)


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
