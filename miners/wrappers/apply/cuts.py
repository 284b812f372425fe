"""Values that are only part of a text: `978…` out of `ISBN: 978…`."""

import re
from functools import lru_cache

from orepipe.miners.wrappers.model import Cut

# Thousands may be set off by a space or an apostrophe too. A dash after a word is no sign.
NUMBER = r"(?:\d{1,3}(?:[ '’]\d{3}(?!\d)){1,6}|\d+)(?:[.,]\d+)*"
SIGN = r"(?:(?<![\w+−-])[+−-])?"


def apply_cut(cut: Cut, text: str) -> list[str]:
    """A text that lacks `after` has no value, but one that lacks `before` runs to its end.

    >>> apply_cut(Cut(after="Tags:", before="(", split=(",",)), "Tags: a, b (2)")
    ['a', 'b']
    """
    if cut.after:
        if (at := _find(text, cut.after, cut.after_count)) < 0:
            return []
        text = text[at + len(cut.after) :].lstrip()
    if cut.before and (at := _find(text, cut.before, cut.before_count)) >= 0:
        text = text[:at]
    if cut.number:
        match = _number_pattern(cut.number).search(text)
        text = match[0] if match else ""
    parts = _separator_pattern(cut.split).split(text) if cut.split else [text]
    return list(filter(None, map(squeezed if cut.without_spaces else str.strip, parts)))


def squeezed(value: str) -> str:
    """Where markup breaks a value, the page and the user may space it differently."""
    return value.replace(" ", "")


def _find(text: str, delimiter: str, count: int) -> int:
    if count > 0:
        parts = text.split(delimiter, count)
        return len(text) - len(parts[-1]) - len(delimiter) if len(parts) > count else -1
    parts = text.rsplit(delimiter, -count)
    return len(parts[0]) if len(parts) > -count else -1


@lru_cache(maxsize=256)
def _separator_pattern(separators: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, separators)))


@lru_cache(maxsize=256)
def _number_pattern(shape: str) -> re.Pattern[str]:
    # Possessive, and never from the middle of a number, so that matching takes linear time.
    first, *rest = map(re.escape, shape.split("9"))
    start = rf"{SIGN}{first}{SIGN if first else ''}(?<!\d)(?<!\d[.,])"
    return re.compile(f"(?>{NUMBER})".join([start, *rest]))
