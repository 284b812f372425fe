"""A name as one line of a drawing, and the room that it needs."""

import re
from unicodedata import combining, east_asian_width

from orepipe.formats.output.terminal import printable

MAX_NAME_WIDTH = 420
FONT_SIZE = 13
FONTS = "Helvetica, Arial, sans-serif"

# XML has no way to write the last two.
_BREAKS = re.compile("[\t\n\ufffe\uffff]")


def one_line(name: str) -> str:
    r"""A name with its control characters as escapes.

    >>> print(one_line("a\nb\x00"))
    a\u000ab\u0000
    """
    if name.isprintable():  # a table may have a million names
        return name
    return _BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", printable(name))


def text_width(text: str) -> float:
    """A generous estimate. Measuring a font would make the bytes differ between machines."""
    return FONT_SIZE * sum(map(_advance, text))


def _advance(character: str) -> float:
    if character.isascii():
        if character in " !'(),-./:;I[]fijlrt|":
            return 0.36
        return 0.95 if character in "%@MWmw" else 0.74 if character.isupper() else 0.6
    if combining(character):
        return 0
    return 1.05 if east_asian_width(character) in "WF" else 0.8


def shortened(name: str) -> str:
    """Both ends are kept, since paths differ at the end and sentences at the start."""
    name = one_line(name)
    if text_width(name[:MAX_NAME_WIDTH]) <= MAX_NAME_WIDTH:
        return name
    half = MAX_NAME_WIDTH // FONT_SIZE
    while text_width(short := f"{name[:half]}…{name[-half:]}") > MAX_NAME_WIDTH:
        half -= 1
    return short
