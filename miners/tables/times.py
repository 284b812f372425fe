"""Cells as times, in the ways that logs and spreadsheets write them."""

from __future__ import annotations

import re
from array import array
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from math import isfinite
from typing import Any

from orepipe.miners.tables.cells import readings
from orepipe.miners.tables.gather import grouped, value_counts
from orepipe.miners.tables.scales import MISSING, spelt
from orepipe.miners.tables.table import Column, Origin, Value, quoted

SHORT_YEARS = "yy"
_FIRST_TIMES = 20
# Later than this, a number of seconds would be past the year 5000, so its unit is a smaller one.
_LAST_SECOND = 1e11
# 20270131 or 20270131090000. As an epoch number, it would lie in the 1970s or after the year 2600.
_COMPACT_TIME = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(\d{4}|\d{6})?(?:\.0)?")
# As web servers write it. strptime is several times as slow, and depends on the locale.
_LOGGED_TIME = re.compile(r"\[?(\d\d?)/(\w+)/(\d{4}):([\d:]{8}) +([-+Z][\d:]*)\]?")
_MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
# 202701 or 2027013109. Unlike the longer forms, these are also likely numbers of seconds.
_MONTH_OR_HOUR = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d(?:[01]\d|2[0-3]))?")
# 31.01.2027, 31-Jan-2027 or 1/31/2027 9:00 PM, as a spreadsheet saves it.
_YEAR_LAST = re.compile(
    rf"(\d\d?)([./ -])(\d\d?|{'|'.join(_MONTHS)})\2(\d{{4}}|\d\d)"
    r"(?:[ ,]+(\d\d?)(:[\d:.]+)\s?([AP]M)?)?",
    re.IGNORECASE,
)
_MONTH_FIRST = re.compile(rf"^({'|'.join(_MONTHS)})[a-z]* (\d\d?), ", re.IGNORECASE)


def leave_order_open(values: Sequence[Value]) -> bool:
    """Whether more of the first times are like 1/2/2027 than do not end in the year."""
    first = [it for it in values[:_FIRST_TIMES] if it not in MISSING]
    return len(_open_dates(first)) > sum(not may_end_in_year(it) for it in first)


def date_order(values: Sequence[Value], origin: Origin) -> str:
    """Of such dates. A number over 12 is a day.

    >>> date_order(["1/2/2027", "1/13/2027"], Origin(""))
    'mdy'
    """
    dates = _open_dates(values)
    shown = {order for order, day in (("dmy", 1), ("mdy", 3)) for it in dates if int(it[day]) > 12}
    if len(shown) != 1:
        cause = f"dates such as {quoted([dates[0][0]])} could have the day or the month first"
        raise origin.error(cause, "give `date_order` dmy or `date_order` mdy")
    return shown.pop()


def _open_dates(values: Sequence[Value]) -> list[re.Match[str]]:
    dates = map(_YEAR_LAST.fullmatch, map(str, values))
    return [it for it in dates if it and it[2] in "/-" and it[3].isdecimal() and it[4][2:]]


def may_end_in_year(value: Value) -> bool:
    return bool(_YEAR_LAST.fullmatch(str(value)))


def with_first_times(clock: Column, keys: list[Any]) -> Column:
    """Shops write an order's time only on its first line. `keys` tie the lines together."""
    if sum(value_counts(clock, rows := len(clock.codes))) == rows:
        return clock
    owners, firsts = grouped(b"\1" * rows, keys)
    cells = zip(clock.codes, owners, strict=True)
    return clock._replace(
        codes=array("i", (it if it >= 0 else clock.codes[firsts[owner]] for it, owner in cells))
    )


def is_spread_over_days(clock: Column, times: Sequence[float | None], keys: list[Any]) -> bool:
    """Whether some line of a basket is a day or more from its first."""
    every = b"\1" * len(clock.codes)
    owners, firsts = grouped(every, keys)
    known = [*times, None]
    starts = grouped(every, [*keys, clock.codes])[1]
    pairs = ((known[clock.codes[it]], known[clock.codes[firsts[owners[it]]]]) for it in starts)
    return any(time and first and abs(time - first) >= 86_400 for time, first in pairs)


def refuse_unclear_numbers(values: Sequence[Value], origin: Origin) -> None:
    """A stream's first times, if all of them could be seconds since 1970 or something else."""
    if all(map(_is_day_number, values)):
        raise origin.error(
            f"the time {quoted(values[:1])} could be a spreadsheet's day, or seconds",
            "format the column as dates and save it again; if they are seconds, add 86400",
        )
    if all(_MONTH_OR_HOUR.fullmatch(spelt(it)) for it in values):
        raise origin.error(
            f"the time {quoted(values[:1])} could be a month or an hour, or seconds",
            "write it as 2027-01-31T09:00",
        )


def _is_day_number(value: Value) -> bool:
    """Whether it could be a date from 2000 to 2049, as a spreadsheet counts days."""
    return isinstance(value, str) and any(36_526 <= (it or 0) < 54_789 for it in readings(value))


def spelt_out(value: Value, orders: Mapping[str, str]) -> Value:
    """In ISO 8601, a time that is one number, or whose date ends in the year.

    `orders` has the order of day and month for each sign between them. A year of two digits could
    as well be the day, so it needs the key SHORT_YEARS.

    >>> spelt_out(20270131, {}), spelt_out("20270131090000", {}), spelt_out(1_700_000_000, {})
    ('2027-01-31T00', '2027-01-31T090000', 1700000000)
    >>> spelt_out("1/2/2027 12:05 am", {"/": "mdy"}), spelt_out("1-Feb-2027", {".": "dmy"})
    ('2027-01-02T00:05', '2027-02-01T00')
    """
    text, date = str(value), None
    if orders and not text[:4].isdecimal():
        date = _YEAR_LAST.fullmatch(_MONTH_FIRST.sub(r"\2 \1 ", text))
    if date and (date[2] in orders or date[3].isalpha()) and (date[4][2:] or SHORT_YEARS in orders):
        day, month = date.group(1, 3)
        if month.isalpha():
            month = str(_MONTHS.index(month.upper()) + 1)
        elif orders[date[2]] == "mdy":
            day, month = month, day
        hour = int(date[5] or 0)
        if date[7]:
            hour = hour % 12 + 12 * (date[7].upper() == "PM")
        # As in POSIX, 69 is the first year of the last century.
        year = date[4] if date[4][2:] else ("19" if date[4] >= "69" else "20") + date[4]
        return f"{year}-{month:0>2}-{day:0>2}T{hour:02}{date[6] or ''}"
    compact = _COMPACT_TIME.fullmatch(text)
    return "{}-{}-{}T{}".format(*compact.groups("00")) if compact else value


def seconds(value: Value) -> float | None:
    """Since 1970, from ISO 8601 (UTC unless it says otherwise), or from s, ms, µs or ns.

    >>> seconds("1970-01-01T01:00:30+01:00"), seconds(1_700_000_000_500), seconds("1/2/2024")
    (30.0, 1700000000.5, None)
    >>> seconds("01/Jan/1970:00:00:43 +0000"), seconds("1970/01/01 00:01:00")
    (43.0, 60.0)
    """
    try:
        number = float(value)
    except OverflowError:
        return None
    except ValueError:
        text = str(value).upper().removesuffix(" UTC")
        try:
            if logged := _LOGGED_TIME.fullmatch(text):
                day, month, year, clock, zone = logged.groups()
                text = f"{year}-{_MONTHS.index(month) + 1:02}-{day:0>2}T{clock}{zone}"
            time = datetime.fromisoformat(text.replace("/", "-"))
        except ValueError:
            return None
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    units = (unit for unit in (1, 1e3, 1e6, 1e9) if abs(number) < _LAST_SECOND * unit)
    return next((number / unit for unit in units), None) if isfinite(number) else None
