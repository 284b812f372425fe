"""Unicode's normal forms, in time that follows the length of the text.

CPython puts combining marks in order by insertion, which is quadratic in the length of a run and
holds off signals meanwhile. So long runs are handed to it in order already.
"""

import re
import unicodedata
from collections.abc import Collection
from itertools import groupby
from typing import Literal

# Among more words than these, two that differ only in case may well be meant.
FEW_WORDS = 1000
# Unicode's stream-safe format (UAX #15) takes this many marks in a row to be more than text needs.
_LONG_RUN = 30
# `re` has no class for marks. This has them all, with the two letters that decompose into marks.
_MARKS = rf"(?:[^\x00-\u02ff\w]|[\uff9e\uff9f]){{{_LONG_RUN},}}"


def normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """The same result as that of `unicodedata.normalize`."""

    def in_order(run: re.Match[str]) -> str:
        parts = (unicodedata.normalize("NFKD" if "K" in form else "NFD", each) for each in run[0])
        stretches = groupby("".join(parts), lambda each: unicodedata.combining(each) > 0)
        return "".join("".join(sorted(each, key=unicodedata.combining)) for _, each in stretches)

    if len(text) >= _LONG_RUN and not unicodedata.is_normalized("NFKD", text):
        text = re.sub(_MARKS, in_order, text)
    return unicodedata.normalize(form, text)


def two_spellings(words: Collection[str]) -> tuple[str, str] | None:
    """Two that differ only in case, Unicode form or the spaces around them, if the words are few.

    >>> two_spellings(["Tea", "jam", "tea"])
    ('Tea', 'tea')
    """
    firsts: dict[str, str] = {}
    for word in words if len(words) <= FEW_WORDS else ():
        if (first := firsts.setdefault(normalize("NFKC", word).casefold().strip(), word)) != word:
            return first, word
    return None
