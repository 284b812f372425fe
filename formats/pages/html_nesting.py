"""Estimates how deeply HTML nests before it is parsed, since parsing takes depth² time."""

import re
from collections import Counter

MAX_DEPTH = 25_000

_TAG = re.compile(rb"<(/?)([a-z][^\s/<>]*)")
# These hold nothing, or end where the next of their kind begins.
_NEVER_NESTED = frozenset(
    b"area base br col embed hr img input link meta param source track wbr "
    b"a p li dd dt tr td th option path use".split()
)
# When one of these begins, what the previous one left open is closed.
_ROWS = frozenset((b"tr", b"td", b"th"))


def is_too_deep(markup: bytes) -> bool:
    """
    >>> is_too_deep(b"<div>" * 30_000), is_too_deep(b"<li><div></div>" * 30_000)
    (True, False)
    """
    if len(markup) <= 3 * MAX_DEPTH or markup.count(b"<") <= MAX_DEPTH:
        return False
    open_tags: list[bytes] = []
    open_count: Counter[bytes] = Counter()
    for closes, name in _TAG.findall(markup.lower()):
        if name in _ROWS and open_count[b"table"]:
            while open_tags[-1] != b"table":
                open_count[open_tags.pop()] -= 1
        elif name in _NEVER_NESTED:
            continue
        elif not closes:
            open_tags.append(name)
            open_count[name] += 1
            if len(open_tags) > MAX_DEPTH:
                return True
        elif remaining := open_count[name]:
            while open_count[name] == remaining:
                open_count[open_tags.pop()] -= 1
    return False
