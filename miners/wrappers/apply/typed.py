"""From a page's text to a number or a date. A text that can be read in two ways is not guessed.

A notation is a number's decimal mark, or the order of a date's parts. `readings` gives what a text
means under each notation that allows it.
"""

import re
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from orepipe.miners.wrappers.apply.reading import CURRENCY_SIGN
from orepipe.miners.wrappers.model import FieldSpec

NOTATIONS = {"number": (".", ","), "date": ("dmy", "mdy", "ymd")}
# A longer text is prose, and the date parser would take long over it.
LONGEST_DATE = 80

_ONE_NUMBER = re.compile(r"(\D*?)((?:(?<![\w.])[.,])?\d+(?:[.,'’ ]\d+)*+)(\D*)")
# The sign stands before the number or its currency. A dash after a word or before a space is none.
_NEGATIVE = re.compile(
    rf"(?:^|[\s(:]|{CURRENCY_SIGN})[-−–](?:[A-Z]{{0,3}}{CURRENCY_SIGN} ?|[A-Z]{{3}} ?)?$|^[-−] "
)
# These change the amount, as in 1.2k, 3 million, 2½ and 99¢.
_SCALE = re.compile(
    r"(?:[kKMB]|m(?=$|\W)| ?(?i:bn|mn|mio|mrd|tsd|thousand|lakh|crore|[mb]illi\w+|trillion))\b"
    r"| ?[万億亿千¼-¾⅐-⅞¢]"
)
_RANGE_OF_DAYS = re.compile(r"(?<![\d:])\d\d?(\.|st|nd|rd|th)? ?([-–—&]|to|bis) ?\d\d?(?![\d:])")
_NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{1,4})([./-]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:])\.?")


class Doubt(NamedTuple):
    """A value that has no one reading as its field's type. `types` would settle it."""

    field: str
    text: str
    type: str
    types: tuple[str, ...]

    def __str__(self) -> str:
        if self.types:
            types = " or ".join(self.types)
            return f"{self.text!r} can be read in several ways; learn it with the type {types}"
        return f"{self.text[:60]!r} is not one {self.type}"


def warn(doubt: Doubt) -> None:
    warnings.warn(f"{doubt.field} is left empty: {doubt}", stacklevel=2)


def flattened(
    values: Mapping[str, Any],
    schema: Mapping[str, FieldSpec],
    on_doubt: Callable[[Doubt], object],
    prefix: str = "",
) -> dict[str, Any]:
    flat = {}
    for name, spec in schema.items():
        own = values[name] if spec.many else values[name][:1]
        if spec.fields:
            own = [flattened(each, spec.fields, on_doubt, f"{prefix}{name}.") for each in own]
        elif spec.type not in ("text", "url"):
            own = [_typed(text, prefix + name, spec.type, on_doubt) for text in own]
        flat[name] = own if spec.many else own[0] if own else None
    return flat


def _typed(text: str, name: str, type: str, on_doubt: Callable[[Doubt], object]) -> Any:
    kind, _, notation = type.partition(":")
    found = readings(text, kind)
    if len({*found.values()}) == 1:
        return next(iter(found.values()))
    if notation not in found:
        on_doubt(Doubt(name, text, kind, tuple(f"{kind}:{each}" for each in found)))
    return found.get(notation)


@lru_cache(maxsize=4096)
def readings(text: str, kind: str) -> Mapping[str, Any]:
    """
    >>> readings("1.150 €", "number"), readings("-$1,150.50", "number")
    ({'.': 1.15, ',': 1150}, {'.': -1150.5})
    >>> readings("2/1/2027", "date")
    {'dmy': '2027-01-02', 'mdy': '2027-02-01'}
    """
    return _numbers(text) if kind == "number" else _dates(text)


def _numbers(text: str) -> dict[str, int | float]:
    if not (match := _ONE_NUMBER.fullmatch(text)):
        return {}
    before, digits, after = match.groups()
    has_currency = re.search(CURRENCY_SIGN, text)
    is_scaled = _SCALE.match(after) and (has_currency or after[0] != "m")  # else they are metres
    # In accounts, ($5) is a debt. Amid other text it may only be a remark.
    is_bracketed = has_currency and before.startswith("(") and after.endswith(")")
    if is_scaled or (is_bracketed and re.search(r"[^\W\d]{4}|[-−+]", text)):
        return {}
    sign = -1 if is_bracketed or _NEGATIVE.search(before[-9:]) else 1
    found: dict[str, int | float] = {}
    for point, group in (".,", ",."):
        whole = rf"\d*|(?!0)\d{{1,3}}([{group} '’])(?:\d\d\d?\1)*\d{{3}}"
        if re.fullmatch(rf"(?:{whole})(?:[{point}]\d+)?", digits):
            amount = Decimal(re.sub(f"[{group} '’]", "", digits).replace(point, "."))
            if amount < 2**63:  # JSON readers do not keep a larger one
                found[point] = sign * (float(amount) if amount % 1 else int(amount))
    # No one writes these currencies with a decimal comma and three places.
    if len(found) == 2 and "," in digits and re.search(r"(?<!R)[$£¥₹]$", before[-2:]):
        del found[","]
    return found


def _dates(text: str) -> dict[str, str]:
    if len(text) > LONGEST_DATE:
        return {}
    if re.fullmatch(r"[^\W\d_]+\.?,? \d{4}", text):  # a month, whose name is read beside a day
        month, _, day = (_date(f"15 {text}") or "").rpartition("-")
        return dict.fromkeys(NOTATIONS["date"], month) if day == "15" else {}
    if not (match := _NUMERIC_DATE.search(text)):
        # Without a whole year, `12 Jan 11` has two readings.
        is_one_day = re.search(r"\d{4}", text) and not _RANGE_OF_DAYS.search(text)
        found = _date(text) if is_one_day else None
        return dict.fromkeys(NOTATIONS["date"], found) if found else {}
    parts, dates = (match[1], match[3], match[4]), {}
    for order in NOTATIONS["date"]:
        year, month, day = (parts[order.index(letter)] for letter in "ymd")
        with suppress(ValueError):
            written = datetime.strptime(f"{year} {month} {day}", f"%{'yY'[len(year) > 2]} %m %d")
            if found := _date(f"{text[: match.start()]}{written.date()}{text[match.end() :]}"):
                dates[order] = found
    # With the year first, the order is no evidence of how other dates are written.
    is_plain = len(parts[0]) == 4 and dates
    return dict.fromkeys(NOTATIONS["date"], dates["ymd"]) if is_plain else dates


def _date(text: str) -> str | None:
    """In ISO 8601, with the time if the text has one."""
    for kind in (date, datetime):
        with suppress(ValueError):
            return kind.fromisoformat(text).isoformat()
    from dateparser.date import DateDataParser

    settings: Any = {
        "STRICT_PARSING": True,
        "PARSERS": ["absolute-time"],
        "RETURN_TIME_AS_PERIOD": True,
        **({"DATE_ORDER": "YMD"} if re.search(r"\d{4}-\d\d-\d\d", text) else {}),
    }
    # Digits alone would be read in the order of whichever language is tried first.
    if "DATE_ORDER" not in settings and not re.search(r"[^\W\d_]", text):
        return None
    with suppress(ValueError, OverflowError):
        parsed = DateDataParser(settings=settings).get_date_data(text)
        if moment := parsed.date_obj:
            return (moment if parsed.period == "time" else moment.date()).isoformat()
    return None
