"""Cells that an older stream read otherwise. It knows its rows by their items, so those stay."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from orepipe.miners.tables.cells import DASH_AFTER, TICKS
from orepipe.miners.tables.scales import MISSING
from orepipe.miners.tables.table import Value
from orepipe.miners.tables.units import units_apart

_MARKS_SINCE_3 = TICKS.union("–—✗✘❌☐") - {"✓", "✔"}
# Such as `(5)`, `5 EUR`, `1,00,000` and `#REF!`.
_NUMBER_SINCE_3 = r"(?i)(?!-?inf$).*(?:[^-+−–—?$€£¥%\d.,'’\se]|\.\.|\$-$|,\d\d,)"
_UNITS_SINCE_5 = frozenset("byte kb mb gb tb".split())


def words(values: Sequence[Value], begun_in: int, unit: str = "") -> set[Value]:
    """Those that gave an item of their own, even among numbers in that `unit`."""
    texts = [it for it in values if isinstance(it, str)] if begun_in < 5 else []
    found: set[Value] = {it for it in texts if DASH_AFTER.search(normalize("NFKC", it))}
    found.update(it for it in texts if unit and _UNITS_SINCE_5 & units_apart(it, unit))
    if begun_in < 3:
        found.update(it for it in texts if re.match(_NUMBER_SINCE_3, normalize("NFKC", it)))
    return found - MISSING


def refused_flags(values: Sequence[Value], begun_in: int) -> set[Value]:
    """The state has none of the rows that hold one of these under a flag."""
    return words(values, max(begun_in, 3)).union(_MARKS_SINCE_3 if begun_in < 3 else ())
