"""The four kinds of evidence that a mail is about a source file.

Dinh et al., "Discovering the Structures of Open Source Programs from Their Developer Mailing
Lists", 2009, as presented in A. Yamamoto's slides on formal concept analysis.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from orepipe.miners.mail.code_parts import CodeParts
from orepipe.miners.mail.line_index import bloom_filter, find_lines, index_lines
from orepipe.miners.mail.message import Mail
from orepipe.miners.mail.names import Checkout, Mention, Names

KINDS = ("subject", "prose", "code", "quote")
SUBJECT, PROSE, CODE, QUOTE = range(len(KINDS))

# The visible characters that a mail must share with a file, over all lines, to be quoting it.
MIN_QUOTE_SIZE = 20

_IMPORT = re.compile(rb"\W*(?:\w+>\W*)*(?:include\s*[<\"]|import\s|from\s\S+\simport\s)")
_EXCERPT_REACH = 100
_SIZE = itemgetter(1)


class Candidate(NamedTuple):
    """A file with evidence in a mail.

    For each kind of evidence, `rivals` is the number of files that have it in this mail, or 0 if
    this one has not, and `excerpts` is a line that shows it.
    """

    file: int
    rivals: tuple[int, ...]
    excerpts: tuple[str, ...]


class SourceIndex:
    """The names and the lines of a source tree. `texts` runs parallel to `paths`."""

    def __init__(
        self,
        paths: Sequence[str],
        texts: Iterable[bytes],
        checkout: Callable[[], Checkout | None] = lambda: None,
    ) -> None:
        self.paths = paths
        self._fingerprints, self._holders = index_lines(texts)
        self._flags = bloom_filter(self._fingerprints)
        self._names = Names(paths, checkout())  # last, since git may still be reading the history

    def candidates(self, mail: Mail) -> list[Candidate]:
        """In the order of the files."""
        subject, body = _encoded(mail.subject) + b"\n", _encoded(mail.body) + b"\n"
        text = b"".join((subject, body, _encoded("\n".join(mail.attachments))))
        lines = find_lines(self._fingerprints, self._flags, text)
        names = self._names.find(text)
        quoted = self._quoted(text, lines) if sum(map(_SIZE, lines)) >= MIN_QUOTE_SIZE else {}
        if not quoted and not names:
            return []
        places: list[dict[int, int]] = [{}, {}, {}, quoted]
        if mentions := _settled(names, places[QUOTE]):
            code = CodeParts(text)
            source_lines = {start for start, *_ in lines}
            for file, start in mentions:
                if start < len(subject):
                    kind = SUBJECT
                elif start >= len(subject) + len(body) or code.line_start(start) in source_lines:
                    kind = CODE
                else:
                    kind = CODE if code.holds(start) else PROSE
                places[kind].setdefault(file, start)
        return [
            Candidate(
                file,
                tuple(len(found) if file in found else 0 for found in places),
                tuple(_excerpt(text, found[file]) if file in found else "" for found in places),
            )
            for file in sorted(set().union(*places))
        ]

    def _quoted(self, text: bytes, lines: list[tuple[int, int, int, int]]) -> dict[int, int]:
        """Each quoted file, with the place of one of its lines.

        A line that several files hold counts for those that the mail quotes most.
        """
        distinct = {
            first: (start, size, self._holders[first:last])
            for start, size, first, last in lines
            if not _IMPORT.match(text, start, start + _EXCERPT_REACH)
        }
        shared: defaultdict[int, int] = defaultdict(int)
        for _, size, holders in distinct.values():
            for file in holders:
                shared[file] += size
        credited: defaultdict[int, int] = defaultdict(int)
        places: dict[int, int] = {}
        for start, size, holders in distinct.values():
            most = max(map(shared.__getitem__, holders))
            for file in holders:
                if shared[file] == most:
                    credited[file] += size
                    places.setdefault(file, start)
        return {file: start for file, start in places.items() if credited[file] >= MIN_QUOTE_SIZE}


def _settled(mentions: list[Mention], quoted: Iterable[int]) -> list[tuple[int, int]]:
    """Each mention's file and place. A doubtful one needs just one file named surely or quoted."""
    named = {mention.files[0] for mention in mentions if mention.is_sure}
    settled = []
    for start, files, is_sure in mentions:
        meant = (
            set(files) if is_sure else named.intersection(files) or set(files).intersection(quoted)
        )
        if len(meant) == 1:
            settled.append((meant.pop(), start))
    return settled


def _encoded(text: str) -> bytes:
    return (text.replace("\r\n", "\n") if "\r" in text else text).encode(errors="replace")


def _excerpt(text: bytes, position: int) -> str:
    before = text[max(0, position - _EXCERPT_REACH) : position].rpartition(b"\n")[2]
    after = text[position : position + _EXCERPT_REACH].partition(b"\n")[0]
    return " ".join((before + after).decode(errors="ignore").split())
