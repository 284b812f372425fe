"""Everything that `mail-links` reads: mailboxes, document records and `git log`."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

from orepipe.formats.io.source import READ_SIZE, Source
from orepipe.formats.mail.documents import document_mails
from orepipe.formats.mail.git_log import COMMIT, commit_mails, with_plain_paths
from orepipe.formats.mail.mailboxes import Mailboxes, RawMail
from orepipe.formats.mail.mbox import PADDING
from orepipe.formats.mail.mime import decode_mail
from orepipe.miners.core.errors import ArgumentError, DataError
from orepipe.miners.mail.message import Mail

_JSON = re.compile(r'(?:\[\s*)?\{\s*"')
_TELLING_BYTES = 80


class PlainMail(NamedTuple):
    """One that needs no decoding. `content` gives a batch its size."""

    mail: Mail
    content: str


def read_mails(
    sources: Iterable[Source],
    skip: Callable[[DataError], None],
    warn: Callable[[DataError], None],
    id_key: str | None = None,
    text_key: str | None = None,
) -> Iterator[RawMail | PlainMail]:
    """Each mail, document or commit once."""
    mailboxes = Mailboxes(skip, warn)
    seen: dict[str, int] = {}
    formats = set()
    for source in _recognised(sources):
        formats.add(source.format)
        if source.format not in ("jsonl", "git-log"):
            yield from mailboxes.distinct_mails(source)
            continue
        is_log = source.format == "git-log"
        for line, mail in (
            commit_mails(source) if is_log else document_mails(source, id_key, text_key)
        ):
            id, text = mail.id or str(line), hash((mail.subject, mail.body))
            if seen.get(id, text) != text:
                id = f"{source.name}:{line}"
                if mail.id:
                    cause = f"another record has the id {mail.id}"
                    warn(source.error(cause, f"this one is called {id}", line))
            if id not in seen:
                seen[id] = text
                yield PlainMail(mail._replace(id=id), "".join((mail.body, *mail.attachments)))
    if (id_key or text_key) and formats and "jsonl" not in formats:
        raise ArgumentError(f"`{'id_key' if id_key else 'text_key'}` is only for JSONL documents")


def decoded(raw: RawMail | PlainMail, encoding: str | None) -> tuple[Mail, list[DataError]]:
    mail, faults = (raw.mail, []) if isinstance(raw, PlainMail) else decode_mail(raw, encoding)
    return with_plain_paths(mail), faults


def _recognised(sources: Iterable[Source]) -> Iterator[Source]:
    """A pipe counts as an mbox, as does a file whose name says nothing, until its start is seen."""
    for source in sources:
        if source.format != "mbox":
            yield source
            continue
        with source.open() as stream:
            start = b""
            while len(start) < _TELLING_BYTES and (more := stream.read(READ_SIZE)):
                start += more
            text = start.lstrip(PADDING)[:_TELLING_BYTES].decode("latin-1")
            if source.encoding_of(start) == "utf-16":  # as PowerShell saves a command's output
                text = start[:_TELLING_BYTES].decode("utf-16", "replace")
            format = "git-log" if COMMIT.match(text) else "jsonl" if _JSON.match(text) else "mbox"
            yield _Begun(
                source.path, format, source.encoding, source.skip, stream=_Rewound(start, stream)
            )


@dataclass(frozen=True)
class _Begun(Source):
    """A source that is open already, since a pipe cannot be opened twice."""

    stream: Any = None

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        yield self.stream


class _Rewound(io.RawIOBase):
    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto(buffer)  # type: ignore[attr-defined]
