"""Takes out the marks of Markdown that run into a file's name."""

import re
from collections.abc import Iterator

# Only those that may stand within a path. Code and quoted patterns have many others.
_ESCAPE = re.compile(rb"\\(?=_|[()\[\]+.-][\w/\\])")
# Each starts with its underscore and looks back from there, which is far quicker to search for.
_CLOSER = re.compile(rb"_(?<=[^\s_\\]_)_{0,2}+(?!\.?\w)")
_OPENER = re.compile(rb"_(?<![\w\\]_)_*+(?=\.{0,2}+[^\s_])")
_LONGEST_EMPHASIS = 400


def may_hide_names(text: bytes, tails: list[tuple[int, int]]) -> bool:
    """Whether the text has an escape, or a mark in the word that holds one of these tails."""
    for start, end in tails:
        word = text[max(0, start - _LONGEST_EMPHASIS) : end].rpartition(b" ")[2]
        if word.find(b"_") >= 0 or word.find(b"~~") >= 0:
            return True
    return text.find(b"\\") >= 0 and bool(_ESCAPE.search(text))


def unmarked(text: bytes) -> tuple[bytes, list[int]]:
    r"""Emphasis becomes spaces, and escapes go. The list has the places where they went.

    >>> unmarked(rb"_see my\_file.py_")
    (b' see my_file.py ', [7])
    """
    plain = bytearray(text.replace(b"~~", b"  "))
    for start, size in _emphasis_marks(text):
        plain[start : start + size] = b" " * size
    gaps = [each.start() - count for count, each in enumerate(_ESCAPE.finditer(plain))]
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
