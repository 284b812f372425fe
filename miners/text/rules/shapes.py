"""Gives each English token one letter, so that regular expressions can match runs of tokens.

C a word with a capital    L a legal form (Inc)       T a title (Dr, Chairman)
M a month                  W a weekday                D a whole date (2020-01-31, 1990s)
y a year                   d 1 to 31, or 1st to 31st  n another number
w a number in words        m a magnitude (million)    u a unit (dollars, %)
$ a currency sign          c century                  e an era (BC)
o of, for or on            t the                      a and
p a particle (van, de)     s a possessive             I a capital A or I
The marks & - , ( ) stand for themselves, and x for anything else.
"""

import re
from functools import lru_cache
from unicodedata import category

from orepipe.miners.text import function_words
from orepipe.miners.text.rules import cues

_NUMERALS = re.compile(
    r"""(?P<y>1\d{3}|20\d\d)
      | (?P<d>(?:0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?)
      | (?P<D>\d{1,2}([/.])\d{1,2}\4\d\d(?:\d\d)?|\d{4}/\d\d?/\d\d?|\d{3}0s)
      | (?P<n>\d[\d.,/]*(?:st|nd|rd|th|k|m|bn)?)""",
    re.VERBOSE,
)
_CODE = re.compile(r"\d{4}")
_SMALL_WORDS = {
    **dict.fromkeys(cues.PARTICLES, "p"),
    **dict.fromkeys(cues.NUMBER_WORDS, "w"),
    **dict.fromkeys(cues.MAGNITUDES, "m"),
    **dict.fromkeys(cues.UNITS, "u"),
    **dict.fromkeys(("of", "for", "on", "upon"), "o"),
    **dict.fromkeys(("'s", "’s", "'S", "’S"), "s"),
    **dict.fromkeys(("BC", "BCE", "AD", "CE", "B.C.", "A.D."), "e"),
    **{mark: mark for mark in "&-,()"},
    "A": "I",
    "I": "I",
    "the": "t",
    "and": "a",
    "century": "c",
    "plc": "L",
    "US": "C",
    "AS": "L",
    "WHO": "C",
}


@lru_cache(maxsize=1 << 17)
def shape(spelling: str) -> str:
    """
    >>> "".join(map(shape, "In May 1990 , Dr. Ito of eBay Inc paid $ 3 million".split()))
    'xMy,TCoCLx$dm'
    """
    if spelling in _SMALL_WORDS:
        return _SMALL_WORDS[spelling]
    if numeral := _NUMERALS.fullmatch(spelling):
        return numeral.lastgroup or "n"
    if _CODE.search(spelling):
        return "x"
    if category(spelling[0]) == "Sc":
        return "$"
    word = spelling.lower()
    if word == spelling or word.partition("'")[0].partition("’")[0] in function_words.ENGLISH:
        return "x"
    for letter, words in (("M", cues.MONTHS), ("W", cues.WEEKDAYS)):
        if word in words:
            return letter
    for letter, words in (("L", cues.LEGAL_FORMS), ("T", cues.TITLES)):
        if word.rstrip(".") in words:
            return letter
    return "C"
