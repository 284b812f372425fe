"""Mails, still undecoded, from mbox (RFC 4155), pipermail text, Maildir and single files."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from orepipe.formats.source import MAX_RECORD_BYTES, MIB, READ_SIZE, Source
from orepipe.miners.errors import DataError

# Pipermail leaves a body's "From " unescaped, so a separator needs a time or a header after it.
_SEPARATOR = re.compile(
    rb"\nFrom (?:[^\n]{0,500} \d\d?:\d\d[^\n]{0,30} \d{4}[^\n]{0,40}\n(?=>?[!-9;-~]{1,80}:)"
    rb"|\S{1,200} +\w{3} \w{3} +\d\d? \d\d:\d\d:\d\d \d{4}\r?\n"
    rb"|[^\n]{0,500}\n(?=(?i:from|to|date|subject|message-id|received|return-path):))"
)
_LOOKAHEAD = 1000
_HEADER = re.compile(rb">?From |[!-9;-~]+:")
_HEADERS_END = re.compile(rb"\n\r?\n")
_MESSAGE_ID = re.compile(rb"\nmessage-id:[ \t]*(?:\r?\n[ \t]+)?(<[^<>\n]+>|\S+)", re.IGNORECASE)
_MAIL_HEADER = re.compile(rb"\n(?:from|to|date|subject|received):", re.IGNORECASE)
_PADDING = b"\xef\xbb\xbf \t\r\n"


class RawMail(NamedTuple):
    id: str
    content: bytes
    file: str
    line: int

    def fault(self, cause: str, outcome: str) -> DataError:
        return DataError(f"mail {self.id}: {cause}", outcome, file=self.file, line=self.line)


def distinct_mails(
    sources: Iterable[Source], skip: Callable[[DataError], None], warn: Callable[[DataError], None]
) -> Iterator[RawMail]:
    """The first mail with each Message-ID. What is no mail goes to `skip`.

    A source in which nothing is a mail is refused.
    """
    seen: set[str] = set()
    for source in sources:
        has_mail = False
        faults = []
        for line, content in _pieces(source):
            end = _HEADERS_END.search(content)
            headers = b"\n" + content[: end.start() if end else None]
            written = _MESSAGE_ID.search(headers)
            if len(content) > MAX_RECORD_BYTES:
                cause = f"the mail is larger than the limit of {MAX_RECORD_BYTES // MIB} MiB"
                faults.append(source.error(cause, "remove its attachments", line))
            elif not _HEADER.match(content) or not (written or _MAIL_HEADER.search(headers)):
                faults.append(source.error("this is not a mail: it has no headers", "", line))
            else:
                has_mail = True
                id = written[1].decode(errors="backslashreplace") if written else _made_id(content)
                if id not in seen:
                    seen.add(id)
                    mail = RawMail(id, content, source.name, line)
                    if not written:
                        warn(
                            mail.fault("it has no Message-ID", "this one is made from its content")
                        )
                    yield mail
        if faults and not has_mail and source.format == "mbox":
            source.reject(faults[0].cause, "give mbox, pipermail text or Maildir", faults[0].line)
        else:
            for fault in faults:
                skip(fault)


def _made_id(content: bytes) -> str:
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n").rstrip()).hexdigest()
    return f"<{digest[:24]}@orepipe.invalid>"


def _pieces(source: Source) -> Iterator[tuple[int, bytes]]:
    """The line at which each mail starts, and the mail without its separator."""
    line = start_line = 0
    parts: list[bytes] = []
    size = 0
    for text, is_separator in _cut(source):
        if is_separator:
            if content := b"".join(parts).lstrip(_PADDING):
                yield max(1, start_line), content
            parts, size, start_line = [], 0, line + 1
        elif size <= MAX_RECORD_BYTES:
            parts.append(text)
            size += len(text)
        line += text.count(b"\n")


def _cut(source: Source) -> Iterator[tuple[bytes, bool]]:
    """A line feed and then all of the file, in pieces. A last, empty separator ends it."""
    pending = b"\n"
    with source.open() as stream:
        block = stream.read(READ_SIZE).removeprefix(b"\xef\xbb\xbf")
        ends_lines_in_cr = b"\n" not in block and b"\r" in block[:-1]
        while True:
            pending += block.replace(b"\r", b"\n") if ends_lines_in_cr else block
            settled = len(pending) - (_LOOKAHEAD if block else 0)
            position = 0
            for separator in _SEPARATOR.finditer(pending) if source.format == "mbox" else ():
                if separator.start() >= settled:
                    break
                yield pending[position : separator.start()], False
                yield separator[0], True
                position = separator.end()
            settled = max(position, settled)
            yield pending[position:settled], False
            if not block:
                break
            pending, block = pending[settled:], stream.read(READ_SIZE)
    yield b"", True
