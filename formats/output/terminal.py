"""Users' text made safe to show on a terminal."""

import re

# Control characters but for tab and line feed, and those that reorder a line.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    r"""The escapes are JSON's, so a line of JSON keeps its meaning.

    >>> print(printable("\x1b[31mred"))
    \u001b[31mred
    """
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", text)
