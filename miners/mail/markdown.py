"""Takes out the marks of Markdown that run into a file's name."""

import re
from collections.abc import Iterator

_ESCAPE = re.compile(rb"\\(?=[_()\[\]+.-])")
# Each starts with its underscore and looks back from there, which is far quicker to search for.
_CLOSER = re.compile(rb"_(?<=[^\s_\\]_)_{0,2}+(?!\.?\w)")
_OPENER = re.compile(rb"_(?<![\w\\]_)_*+(?=\.{0,2}+[^\s_])")
_LONGEST_EMPHASIS = 400


def unmarked(text: bytes) -> tuple[bytes, list[int]]:
    r"""Emphasis becomes spaces, and escapes go. The list has the places where they went.

    >>> unmarked(rb"_see my\_file.py_")
    (b' see my_file.py ', [7])
    """
    plain = bytearray(text.replace(b"~~", b"  ") if b"~" in text else text)
    for start, size in _emphasis_marks(text):
        plain[start : start + size] = b" " * size
    escapes = _ESCAPE.finditer(plain) if b"\\" in text else ()
    gaps = [each.start() - count for count, each in enumerate(escapes)]
    return _ESCAPE.sub(b"", plain) if gaps else bytes(plain), gaps


def _emphasis_marks(text: bytes) -> Iterator[tuple[int, int]]:
    """The start and size of each. An opener may run on into a name, as in `___init__.py_`."""
    done = 0
    for closer in _CLOSER.finditer(text):
        end, size = closer.start(), len(closer[0])
        start = max(done, end - _LONGEST_EMPHASIS)
        start = max(start, text.rfind(b"\n\n", start, end))
        openers = [each for each in _OPENER.finditer(text, start, end) if len(each[0]) >= size]
        if openers:
            yield min(reversed(openers), key=lambda each: len(each[0]) > size).start(), size
            yield end, size
        done = closer.end()
