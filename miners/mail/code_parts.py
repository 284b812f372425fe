"""Tells the code in a mail from its prose: patches and fenced blocks whole, the rest by line."""

import re
from bisect import bisect_right
from collections.abc import Iterator

_QUOTES = rb"(?:[ \t]*+(?:[A-Za-z]{0,20}+>|\|))*+"
_BLOCK_START = re.compile(
    rb"\n(" + _QUOTES + rb"[ \t]*+)(?:@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@"
    rb"|(?:\*\*\*|---) \d+(?:,\d+)? (\*\*\*\*|----)|\d+(?:,\d+)?([acd])\d+(?:,\d+)?$|(```))",
    re.MULTILINE,
)
_QUOTED = re.compile(_QUOTES + rb"\s*")
_CODE_START = re.compile(
    rb"[+\-!<]?\s*(?:\#\s*(?:include|define|if|ifdef|ifndef|line|pragma)\b|/\*|//"
    rb"|(?:diff|patch) +-|(?:Index|RCS file|Only in \S+): |(?:\*\*\*|---|\+\+\+) \S+(?:\t|  |$)"
    rb"|File \"[^\"]*\", line \d"
    rb"|[$%] |\#\d+ +\w|\S+:\d+:|\S+ +\| +\d+ [+-]*$|g?make(?:\[\d+\])?: "
    rb"|(?:\S*/)?(?:g?cc|[gc]\+\+|clang|[fg]77|ld|ar|cp|mv|rm|sed|install) +-)"
)
_CODE_END = re.compile(rb"(?:[;{}\\]|\*/|\) at \S+:\d+)\s*(?://.*)?\Z")
_CODE_SIGNS = re.compile(rb"""<-|[=!<>+]=|&&|\|\||\$[({]|\w\(["'\w]| = | -[A-Za-z]""")
_WORD = re.compile(rb"""[("'`]?[A-Za-z][a-z']*[)"'`.,:;!?]*""")
_STRING = re.compile(rb'"[^"]*"')
_PIECE = 1000


class CodeParts:
    r"""
    >>> body = b'I changed x.h, see below.\n> #include "x.h"\n'
    >>> [CodeParts(body).holds(position) for position in (10, 38)]
    [False, True]
    """

    def __init__(self, body: bytes) -> None:
        self._body = body
        self._bounds = list(_block_bounds(body))
        self._verdicts: dict[int, bool] = {}

    def line_start(self, position: int) -> int:
        """An endless line is judged piece by piece."""
        earliest = max(0, (position // _PIECE - 1) * _PIECE)
        return self._body.rfind(b"\n", earliest, position) + 1 or earliest

    def holds(self, position: int) -> bool:
        if bisect_right(self._bounds, position) % 2:
            return True
        start = self.line_start(position)
        if start not in self._verdicts:
            line = self._body[start : start + 2 * _PIECE].partition(b"\n")[0]
            self._verdicts[start] = _is_code(_QUOTED.sub(b"", line, count=1).strip())
        return self._verdicts[start]


def _is_code(line: bytes) -> bool:
    if _CODE_START.match(line):
        return True
    if not (_CODE_SIGNS.search(line) or _CODE_END.search(line)):
        return False
    unquoted = _STRING.sub(b'""', line)
    pieces = unquoted.split()
    # Japanese and Chinese have no spaces, so each of their letters counts as a word.
    foreign = (len(unquoted) - len(unquoted.decode(errors="ignore"))) // 2
    words = sum(map(bool, map(_WORD.fullmatch, pieces))) + foreign
    return words < 4 or 2 * words <= len(pieces)


def _block_bounds(body: bytes) -> Iterator[int]:
    """The start and the end of each hunk of a patch, and of each fenced block."""
    position = 0
    # Searching for a line feed is several times as fast as trying ^ at every byte.
    shifted = b"\n" + body
    while header := _BLOCK_START.search(shifted, position):
        header_end = header.end() - 1
        prefix, old, new, context, normal, fence = header.groups()
        lines = _lines_after(body, header_end, prefix)
        if fence:
            position = next((end for end, text in lines if b"```" in text), header_end)
        elif context or normal:
            marks = (b"  ", b" \t", b"! ", b"+ ", b"- ") if context else (b"<", b">", b"---")
            position = _run_end(lines, marks, header_end)
        else:
            position = _hunk_end(lines, int(old or 1), int(new or 1), header_end)
        yield from (header.start(), position)


def _lines_after(body: bytes, position: int, prefix: bytes) -> Iterator[tuple[int, bytes]]:
    """Each later line that is quoted alike: its end, and its text after the prefix."""
    start = body.find(b"\n", position) + 1
    while 0 < start < len(body) and body.startswith(prefix.rstrip(), start):
        end = body.find(b"\n", start) + 1 or len(body)
        yield end, body[start:end][len(prefix) :].rstrip(b"\n")
        start = end


def _run_end(lines: Iterator[tuple[int, bytes]], marks: tuple[bytes, ...], end: int) -> int:
    for line_end, text in lines:
        if not text.startswith(marks):
            break
        end = line_end
    return end


def _hunk_end(lines: Iterator[tuple[int, bytes]], old: int, new: int, end: int) -> int:
    """A unified hunk says how many lines it has. Mailers strip the space from an empty one."""
    for line_end, text in lines:
        if max(old, new) <= 0 or text[:1] not in b" \t+-\\":
            break
        old -= not text.startswith((b"+", b"\\"))
        new -= not text.startswith((b"-", b"\\"))
        end = line_end
    return end
