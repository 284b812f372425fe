"""CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Iterable

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
# A spreadsheet may split at a semicolon or a tab too, depending on the locale.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def defused(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe.

    >>> defused("=1+1"), defused("-5")
    ("'=1+1", '-5')
    """
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = defused(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def row(values: Iterable[str | float | None], separator: str = ",") -> bytes:
    return (separator.join(map(cell, values)) + "\n").encode()
