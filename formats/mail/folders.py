"""Which files of a folder hold mail."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import groupby

from orepipe.formats.io.compression import split_compression
from orepipe.formats.io.discovery import JSONL_EXTENSIONS, Formats, extension, inode, walk
from orepipe.formats.io.source import Source
from orepipe.formats.mail.mbox import PADDING, SEPARATOR
from orepipe.miners.core.errors import DataError

_MAILBOXES = {"mbox": (".mbox", ".mbx", ".txt"), "maildir": (".eml",)}
_EXTENSIONS = sum(_MAILBOXES.values(), ())
_MAILDIR_PARTS = ("cur", "new")
# Sympa, MH, mlmmj, ezmlm and Cyrus keep each mail in a numbered file.
_NUMBERED = re.compile(r"[0-9]+\.?")
_HEADERS = re.compile(rb"(?:[!-9;-~]++:.*\n(?:[ \t].*\n)*+)*+")
_SENDER = re.compile(rb"^(?:from|received|return-path):", re.IGNORECASE | re.MULTILINE)
_START_BYTES = 16 << 10


class MailFormats(Formats):
    """A Maildir's files have no extension, and its sub-folders are hidden.

    A folder that holds mail gives nothing else, since labels and logs often lie beside it.
    """

    def find(
        self, path: str, named: str | None = None, *, without: Collection[str] = ()
    ) -> Iterator[tuple[str, str]]:
        if path == "-" or not os.path.isdir(path):
            yield path, named or self.of(path)
            return
        if named and named not in _MAILBOXES:
            yield from super().find(path, named, without=without)
            return
        hidden = (os.path.join(path, name) for name in sorted(os.listdir(path)) if name[0] == ".")
        folders = [path, *filter(_is_maildir, hidden)]
        files = [file for folder in folders for file in walk(folder)]
        if own := set(map(inode, without)) - {None}:
            files = [file for file in files if inode(file) not in own]
        by_folder = groupby(files, lambda file: file.rpartition(os.sep)[0])
        mailboxes = [each for group in by_folder for each in self._in_folder(*group)]
        if mailboxes or _is_maildir(path):
            yield from mailboxes
        else:
            yield from super().find(path, named, without=without)

    def _in_folder(self, folder: str, files: Iterable[str]) -> Iterator[tuple[str, str]]:
        above, name = os.path.split(os.path.abspath(folder))
        for file in () if name == "tmp" and _is_maildir(above) else files:
            if file.endswith(os.sep + "mbox") or extension(file) in _EXTENSIONS:
                yield file, self.of(file)
            elif format := "maildir" if name in _MAILDIR_PARTS else _by_content(file):
                yield file, format


MAIL_FORMATS = MailFormats(
    {**_MAILBOXES, "jsonl": JSONL_EXTENSIONS, "git-log": (".gitlog",)},
    other_files="mbox",
    piped="mbox",
)


def _by_content(file: str) -> str | None:
    """Mail programs and archives name their files freely: Inbox, 2021-03, msg.17."""
    start = b""
    if os.path.isfile(file):
        with suppress(DataError), Source(file).open() as stream:
            start = stream.read(_START_BYTES).lstrip(PADDING)
    if SEPARATOR.match(b"\n" + start):
        return "mbox"
    # A numbered file that is damaged is to be reported, not passed over.
    is_numbered = _NUMBERED.fullmatch(split_compression(os.path.basename(file))[0])
    headers = _HEADERS.match(start)[0]  # type: ignore[index]
    return "maildir" if is_numbered or _SENDER.search(headers) else None


def _is_maildir(folder: str) -> bool:
    return any(os.path.isdir(os.path.join(folder, part)) for part in _MAILDIR_PARTS)
