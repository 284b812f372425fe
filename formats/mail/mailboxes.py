"""Mails, still undecoded, from mbox (RFC 4155), pipermail text, Maildir and single files."""

import re
from collections.abc import Callable, Iterator
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from orepipe.formats.io.source import MAX_RECORD_BYTES, MIB, Source
from orepipe.formats.mail.mbox import split_mails
from orepipe.miners.core.errors import DataError

_HEADER = re.compile(rb">?From |[!-9;-~]+:")
_MAIL_HEADER = re.compile(rb"\n(?:from|to|date|subject|received):", re.IGNORECASE)
_MESSAGE_ID = re.compile(
    rb"\nmessage-id:[ \t]*(?:(<[!-;=?A-~][!-;=?-~]*>)|(.*(?:\n[ \t].*)*))", re.I
)
_DATE = re.compile(rb"\ndate:(.*)", re.IGNORECASE)
_COMMENT = re.compile(rb"(?<![^\s>)(])\((?:[^()\\]|\\.)*\)")
_BRACKETED = re.compile(rb"<[^<>]*>")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_LONGEST_ID = 998
# Lists add a footer to each copy of a mail, so only the start of the body is compared.
_OPENING_BYTES = 200


class RawMail(NamedTuple):
    id: str
    content: bytes
    file: str
    line: int

    def fault(self, cause: str, outcome: str) -> DataError:
        return DataError(f"mail {self.id}: {cause}", outcome, file=self.file, line=self.line)


class Mailboxes:
    """Remembers the Message-IDs that have been read. What is no mail goes to `skip`."""

    def __init__(
        self, skip: Callable[[DataError], None], warn: Callable[[DataError], None]
    ) -> None:
        self._skip, self._warn = skip, warn
        self._seen: dict[str, tuple[bytes, int]] = {}

    def distinct_mails(self, source: Source) -> Iterator[RawMail]:
        """Those that are new. A source in which nothing is a mail is refused."""
        seen, name, has_mail = self._seen, source.name, False
        faults = []
        for line, content, headers, commit in split_mails(source):
            written = _message_id(headers) or commit
            if len(content) > MAX_RECORD_BYTES:
                cause = f"the mail is larger than the limit of {MAX_RECORD_BYTES // MIB} MiB"
                faults.append(source.error(cause, "remove its attachments", line))
            elif not _HEADER.match(content) or not (written or _MAIL_HEADER.search(headers)):
                faults.append(source.error("this is not a mail: it has no headers", "", line))
            else:
                has_mail = True
                id, cause = written or _made_id(content), "" if written else "it has no Message-ID"
                if id in seen and _is_another(content, headers, *seen[id]):
                    cause = f"another mail has its Message-ID, {id}"
                    id = _made_id(id.encode() + _date(headers))
                if id not in seen:
                    seen[id] = _date(headers), _opening(content, headers)
                    mail = RawMail(id, content, name, line)
                    if cause:
                        self._warn(mail.fault(cause, "this one is made from its content"))
                    yield mail
        if faults and not has_mail and source.format == "mbox":
            fix = "give mbox, pipermail text, Maildir, JSONL documents or plain git log"
            source.reject(faults[0].cause, fix, faults[0].line)
        else:
            for fault in faults:
                self._skip(fault)


def _message_id(headers: bytes) -> str:
    """Without comments and folding. It is empty if there is none, or only `<>`.

    The email package's parsers cut an id short where it breaks the grammar, as real ones often do.
    """
    found = _MESSAGE_ID.search(headers)
    if not found or found[1]:
        return found[1].decode() if found else ""
    value, comments = _FOLD.sub(b"", found[2][:_LONGEST_ID]), 1
    while comments:
        value, comments = _COMMENT.subn(b"", value)
    id = bracketed[0] if (bracketed := _BRACKETED.search(value)) else value.strip()
    return id.decode(errors="backslashreplace") if id.strip(b"<@> \t") else ""


def _opening(content: bytes, headers: bytes) -> int:
    start = len(headers) - 1
    return hash(
        content[start : start + _OPENING_BYTES].translate(None, b" \t\r\n")[: _OPENING_BYTES // 2]
    )


def _date(headers: bytes) -> bytes:
    return found[1] if (found := _DATE.search(headers)) else b""


def _is_another(content: bytes, headers: bytes, first_date: bytes, first_opening: int) -> bool:
    """Some programs reuse an id. Copies of one mail agree in their time or in their text."""
    if headers.find(first_date) >= 0 or _opening(content, headers) == first_opening:
        return False
    one, other = _time(_date(headers)), _time(first_date)
    return None not in (one, other) and one != other


def _time(date: bytes) -> float | None:
    try:
        return parsedate_to_datetime(date.decode("latin-1")).timestamp()
    except (ValueError, OverflowError):
        return None


def _made_id(content: bytes) -> str:
    from hashlib import sha256

    digest = sha256(content.replace(b"\r\n", b"\n").rstrip()).hexdigest()
    return f"<{digest[:24]}@orepipe.invalid>"
