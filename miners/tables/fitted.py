"""What was decided for each column, as text that a state can store, and in words for the user."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from orepipe.miners.tables.scales import NAME, SPLIT_AT, WITH_NA, Scale

# What `Reading.fitted` says of a column that has no scale. Only a scale and "name" bind.
ROLES = {
    "name": "names the rows",
    "id": "the id",
    "items": "the items",
    "time": "the time",
    "dmy": "the time, with the day first",
    "mdy": "the time, with the month first",
    "unused": "left out",
}

# A column that has had only few numbers in few rows. The number of rows and the numbers follow.
SO_FAR = "nominal so far: "
# In place of that number of rows, for a column that came after the first rows.
LATE = "late"


def has_cuts(how: str) -> bool:
    return ":" in how and not how.startswith(SPLIT_AT)


def stored(scale: Scale) -> str:
    """
    >>> stored(Scale("cuts", (2.0, 3.5), 3)), restored("cuts:2,3.5 from bins:3").cuts
    ('cuts:2,3.5 from bins:3', (2.0, 3.5))
    """
    return str(scale._replace(bins=0)) + f" from bins:{scale.bins}" * bool(scale.bins)


@lru_cache
def restored(text: str) -> Scale:
    how, _, bins = ("nominal" if text.startswith(SO_FAR) else text).partition(" from bins:")
    if how in (NAME.kind, WITH_NA.kind):
        return Scale(how)
    return Scale.of(how, "scale")._replace(bins=int(bins or 0))


def summary(fitted: Mapping[str, str]) -> list[str]:
    """One line for each thing that was done, with the columns that it was done to.

    >>> summary({"who": "name", "sex": "nominal", "age": "cuts:18", "deck": "nominal"})
    ['who: names the rows', 'sex, deck: nominal', 'age: age<18, age>=18']
    """
    groups: dict[str, list[str]] = {}
    seen = Counter[str]()
    for name, how in fitted.items():
        seen[how] += 1
        if how == "name" and (seen[how] > 1 or "id" in fitted.values()):
            done = "left out, since nearly all values differ"
        elif how in ROLES:
            done = ROLES[how]
        else:
            scale = restored(how)
            done = _some(scale.items(name)[0]) if scale.cuts else scale.kind
        groups.setdefault(done, []).append(name or "1")
    return [f"{_some(names)}: {done}" for done, names in groups.items()]


def _some(names: list[str], most: int = 30) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
