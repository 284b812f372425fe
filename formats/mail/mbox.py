"""Cuts an mbox (RFC 4155) or pipermail text into its mails."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from orepipe.formats.io.source import MAX_RECORD_BYTES, READ_SIZE, Source

# Pipermail leaves a body's "From " unescaped, so a separator needs a time or a header after it.
SEPARATOR = re.compile(
    rb"\nFrom (?:[^\n]{0,500} \d\d?:\d\d[^\n]{0,30} \d{4}[^\n]{0,40}\n(?=>?[!-9;-~]{1,80}:)"
    rb"|\S{1,200} +\w{3} \w{3} +\d\d? \d\d:\d\d:\d\d \d{4}\r?\n"
    rb"|-? *+\r?\n(?=[!-9;-~]{1,80}:)"
    rb"|[^\n]{0,500}\n(?=(?i:from|to|date|subject|message-id|received|return-path|delivered-to"
    rb"|x-[\w-]{1,80}):))"
)
PADDING = b"\xef\xbb\xbf \t\r\n"
_LOOKAHEAD = 1000
# git format-patch starts each commit with this fixed date.
_COMMIT = re.compile(rb"\nFrom ([0-9a-f]{40,64}) Mon Sep 17 00:00:00 2001")
_HEADERS_END = re.compile(rb"\n\r?\n")
_CONTENT_LENGTH = re.compile(rb"\ncontent-length:[ \t]*(\d{1,9})\s", re.IGNORECASE)
# Writers differ in whether a length takes in the line ends before the next separator.
_LENGTH_SLACK = 4


class _Piece(NamedTuple):
    """A separator and what follows it, up to the next one, which starts at the offset `end`."""

    line: int
    separator: bytes
    text: bytes
    end: int


def split_mails(source: Source) -> Iterator[tuple[int, bytes, bytes, str]]:
    """The line at which each mail starts, the mail without its separator, and its headers.

    Last comes the hash, if the mail is a commit that git has written. Each header has a line feed
    before it. A source in another format than mbox is one mail.
    """
    if source.format != "mbox":
        if content := _whole(source).lstrip(PADDING):
            yield 1, content, _headers(content), ""
        return
    pieces = _Pieces(source)
    while piece := pieces.take():
        if not (content := piece.text.lstrip(PADDING)):
            continue
        headers = _headers(content)
        # mboxcl2 escapes no "From ". A length is believed if a separator or the end follows it.
        if length := _CONTENT_LENGTH.search(headers):
            end = piece.end - len(content) + len(headers) - 1 + int(length[1])
            content += b"".join(each.separator + each.text for each in pieces.up_to(end, piece))
        commit = _COMMIT.match(piece.separator)
        yield piece.line, content, headers, commit[1].decode() if commit else ""


def _headers(content: bytes) -> bytes:
    blank = _HEADERS_END.search(content)
    return b"\n" + content[: blank.end() if blank else None]


def _whole(source: Source) -> bytes:
    """A file that is too large is cut off a little past the limit."""
    content = bytearray()
    with source.open() as stream:
        while len(content) <= MAX_RECORD_BYTES + READ_SIZE and (more := stream.read(1 << 16)):
            content += more
    return bytes(content if content.find(b"\n") >= 0 else content.replace(b"\r", b"\n"))


class _Pieces:
    """The pieces of a source, with a look ahead."""

    def __init__(self, source: Source) -> None:
        self._unread = _pieces(source)
        self._ahead: deque[_Piece] = deque()
        self._ends: set[int] = set()

    def take(self) -> _Piece | None:
        if not self._ahead:
            return next(self._unread, None)
        self._ends.discard(self._ahead[0].end)
        return self._ahead.popleft()

    def up_to(self, end: int, last: _Piece) -> Iterator[_Piece]:
        """Takes the pieces after `last` if one of them ends at about `end`."""
        if not _LENGTH_SLACK < end - last.end <= MAX_RECORD_BYTES:
            return
        near = range(end - _LENGTH_SLACK, end + _LENGTH_SLACK + 1)
        while (not self._ahead or self._ahead[-1].end < near[0]) and (
            piece := next(self._unread, None)
        ):
            self._ahead.append(piece)
            self._ends.add(piece.end)
        if not self._ends.isdisjoint(near):
            while last.end not in near and (taken := self.take()):
                yield (last := taken)


def _pieces(source: Source) -> Iterator[_Piece]:
    """The text of one that is too large is cut off a little past the limit."""
    line, start_line, offset, size = 0, 1, 0, 0
    separator = b""
    parts: list[bytes] = []
    for text, following in _cut(source):
        if size <= MAX_RECORD_BYTES:
            parts.append(text)
            size += len(text)
        line += text.count(b"\n")
        offset += len(text)
        if following is None:
            continue
        # A commit is a mail in a file of patches, and elsewhere a part of the mail that pastes it.
        if _COMMIT.match(following) and not _COMMIT.match(separator) and any(map(_is_text, parts)):
            parts.append(following)
            size += len(following)
        else:
            yield _Piece(start_line, separator, b"".join(parts), offset)
            separator, parts, size, start_line = following, [], 0, line + 1
        line += 2
        offset += len(following)


def _is_text(part: bytes) -> bool:
    return bool(part.lstrip(PADDING))


def _cut(source: Source) -> Iterator[tuple[bytes, bytes | None]]:
    """A line feed and then all of the file, in runs, each with the separator that follows it.

    A separator has a line feed at either end. An empty one ends the file.
    """
    pending = b"\n"
    with source.open() as stream:
        block = stream.read(READ_SIZE).removeprefix(b"\xef\xbb\xbf")
        ends_lines_in_cr = b"\n" not in block and b"\r" in block[:-1]
        while True:
            pending += block.replace(b"\r", b"\n") if ends_lines_in_cr else block
            settled = len(pending) - (_LOOKAHEAD if block else 0)
            position = 0
            for separator in SEPARATOR.finditer(pending):
                if separator.start() >= settled:
                    break
                yield pending[position : separator.start()], separator[0]
                position = separator.end()
            settled = max(position, settled)
            yield pending[position:settled], None if block else b""
            if not block:
                break
            pending, block = pending[settled:], stream.read(READ_SIZE)
