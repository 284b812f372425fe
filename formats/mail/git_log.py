"""The commits that `git log` prints, as mails."""

import io
import re
from collections.abc import Iterator
from functools import partial

from orepipe.formats.io.source import MAX_RECORD_BYTES, Source
from orepipe.formats.mail.mbox import PADDING
from orepipe.miners.mail.message import Mail

# Git indents a message, and puts a mark before each line of a patch, so neither can match.
COMMIT = re.compile(rb"commit ([0-9a-f]{7,64})(?=\s|$)")
_AUTHOR = re.compile(r"^Author: *(.*)", re.MULTILINE)
_MESSAGE = re.compile(r"\n\n((?:    .*\n|\n(?=    ))*)")
_INDENT = re.compile(r"^    ", re.MULTILINE)
# A file of the top folder, as --name-only, --name-status, --numstat and --stat list it.
_TOP_FILE = re.compile(r"^((?:\S+\t)*| )(?=[^\s/]+(?: +\| .*)?$)", re.MULTILINE)


def commit_mails(source: Source) -> Iterator[tuple[int, Mail]]:
    """Each with its line. The files and the patch below a message are its attachment."""
    for line, id, content in _commits(source):
        # Git prints the files of a patch in whatever encodings they have.
        text = content.decode(source.encoding or "utf-8", "replace").replace("\r\n", "\n") + "\n\n"
        message = _MESSAGE.search(text)
        assert message
        subject, _, body = _INDENT.sub("", message[1]).partition("\n")
        listing, diff, patch = text[message.end() :].partition("diff --git ")
        # With a patch's "b/" before it, a name cannot be taken for a namesake in another folder.
        changes = _TOP_FILE.sub(r"\1b/", listing) + diff + patch
        author = _AUTHOR.search(text, 0, message.start())
        # A commit answers the one before it, and so is never counted as a recurring post.
        yield line, Mail(id, subject, body, [changes], author[1] if author else "", is_reply=True)


def _commits(source: Source) -> Iterator[tuple[int, str, bytes]]:
    """A patch is cut off at the limit for a record."""
    start, id, content = 0, "", bytearray()
    with source.open() as stream:
        reader = io.BufferedReader(stream)  # type: ignore[type-var]
        for number, line in enumerate(iter(partial(reader.readline, MAX_RECORD_BYTES), b""), 1):
            if found := COMMIT.match(line if id else line.lstrip(PADDING)):
                if id:
                    yield start, id, bytes(content)
                start, id, content = number, found[1].decode(), bytearray()
            elif not id and line.strip(PADDING):
                fix = "give the output of git log, without --oneline, --graph or --format"
                raise source.error('expected a line "commit HASH"', fix, number)
            if len(content) < MAX_RECORD_BYTES:
                content += line
    if id:
        yield start, id, bytes(content)
