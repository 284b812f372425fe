"""Cells as numbers, marks and times, in the ways that people and spreadsheets write them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from math import inf, isfinite
from unicodedata import normalize

from orepipe.miners.tables.table import MISSING, Value, quoted

YES = frozenset(("x", "1", "true", "yes", "1.0", "1,0", "×", "✓", "✔"))
NO = frozenset(("0", "false", "no", "0.0", "0,0", ".", "-", *map(str.lower, MISSING)))
MARKS = YES | NO
# Among numbers, these too are gaps.
UNKNOWN = frozenset(("?", "-", ".", "–", "—", *MISSING))

# These count in a column of flags, but do not make one: they may as well be codes.
_OTHER_MARKS = {
    **dict.fromkeys(("y", "t", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "○"), True),
    **dict.fromkeys(("n", "f", "falsch", "nein", "faux", "non", "falso", "?"), False),
}
_UNIT = "$€£¥￥% \xa0\u202f"
# Later than this, a number of seconds would be past the year 5000, so its unit is a smaller one.
_LAST_SECOND = 1e11


@cache
def _number_pattern(mark: str) -> re.Pattern[str]:
    group = "[,'’ \xa0\u202f]" if mark == "." else "[.'’ \xa0\u202f]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)


def readings(value: Value) -> tuple[float | None, float | None]:
    """The number with a decimal point, and with a decimal comma. None is no number.

    >>> readings("1,5"), readings("1,500"), readings("$2,000.50"), readings("tea")
    ((None, 1.5), (1500.0, 1.5), (2000.5, None), (None, None))
    """
    if not isinstance(value, str):
        return value, value
    whole, point, fraction = value.partition(".")
    if whole.isdecimal() and (not point or (fraction.isdecimal() and len(fraction) != 3)):
        number = float(value)  # the usual case, at a fifth of the cost
        return number, None if point else number
    text = normalize("NFKC", value).replace("−", "-").strip(_UNIT)
    if text[:1] == "-":
        text = "-" + text[1:].lstrip(_UNIT)
    if text.lower() in ("inf", "-inf"):
        return (-inf, -inf) if text[0] == "-" else (inf, inf)
    return _number(text, "."), _number(text, ",")


def _number(text: str, mark: str) -> float | None:
    if not _number_pattern(mark).fullmatch(text):
        return None
    return float(re.sub(rf"[^\d{mark}eE+-]", "", text).replace(",", "."))


def not_a_number(value: Value, column: str) -> tuple[str, str]:
    return (
        f"{quoted([value])} under {quoted([column])} is text, and its `scale` is for numbers",
        "mend the cell, or choose the scale nominal",
    )


def decimal_mark(pairs: Iterable[tuple[float | None, float | None]]) -> str | None:
    """The one that some of these readings need, unless others need the other."""
    marks = {".,"[point is None] for point, comma in pairs if (point is None) != (comma is None)}
    return marks.pop() if len(marks) == 1 else None


def is_code(value: Value) -> bool:
    """Whether it starts with a zero that a number would not have, as 007 does."""
    return isinstance(value, str) and value[:1] == "0" and value[1:2].isdecimal()


def is_mark(value: Value) -> bool:
    return value.lower() in MARKS if isinstance(value, str) else value in (0, 1)


def truth(value: Value) -> bool | None:
    """Whether a flag is set: by a mark, or by a quantity above 0. None is neither."""
    if isinstance(value, str):
        if (word := value.lower()) in MARKS:
            return word in YES
        if word in _OTHER_MARKS:
            return _OTHER_MARKS[word]
    return next((number > 0 for number in readings(value) if number is not None), None)


def seconds(value: Value) -> float | None:
    """Since 1970, from ISO 8601 (UTC unless it says otherwise), or from s, ms, µs or ns.

    >>> seconds("1970-01-01T01:00:30+01:00"), seconds(1_700_000_000_500), seconds("1/2/2024")
    (30.0, 1700000000.5, None)
    """
    from datetime import UTC, datetime

    try:
        number = float(value)
    except OverflowError:
        return None
    except ValueError:
        try:
            time = datetime.fromisoformat(str(value).upper().removesuffix(" UTC"))
        except ValueError:
            return None
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    units = (unit for unit in (1, 1e3, 1e6, 1e9) if abs(number) < _LAST_SECOND * unit)
    return next((number / unit for unit in units), None) if isfinite(number) else None
