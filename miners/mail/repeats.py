"""Counts a recurring automatic post, such as a weekly list of open bugs, once for each file.

A series is the mails, other than replies, that have one sender and one subject apart from dates
and numbers. A mail is a repeat if earlier ones of its series hold most of its lines. A repeat keeps
only the files that are new to the series.
"""

import re
from array import array
from collections.abc import Iterable
from email.utils import parseaddr
from functools import lru_cache
from typing import NamedTuple

from orepipe.miners.mail.line_index import checksums
from orepipe.miners.mail.message import Mail

# A repeat has a few lines and no new one, or more old lines than a form and a footer would give.
MIN_LINES = 3
MIN_OLD_LINES = 20

_LONGEST_SENDER = 200  # the parser recurses into comments
# The usual forms, for which the slow parser is not needed.
_WORDS, _ADDRESS = r"[\w-]+(?: [\w-]+)*", r"[\w+-]+(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)*"
_PLAIN_SENDER = re.compile(
    rf"(?P<before>{_WORDS}) <{_ADDRESS}>|(?P<address>{_ADDRESS})(?: \((?P<after>{_WORDS})\))?"
)
_TAGS = re.compile(r"^(?:\s*\[[^]\d]*\])+")
_REPLY = re.compile(r"\s*(?:re|aw|sv)\s*:")
# The 2 of "PATCH v2" stays: a new version of a patch is a new mail.
_NUMBER_OR_WORD = re.compile(r"v\d+|(\d+(?:st|nd|rd|th)?)|[a-z]+")
_DATE_WORDS = frozenset(
    name[:length].encode()
    for name in "january february march april may june july august september october november"
    " december monday tuesday wednesday thursday friday saturday sunday".split()
    for length in (3, None)
)


class Post(NamedTuple):
    """A mail's series, and a checksum of each of its distinct lines."""

    series: tuple[str, str]
    lines: "array[int]"


def post_of(mail: Mail) -> Post | None:
    """None for a mail that can be in no series."""
    subject = _TAGS.sub("", mail.subject.lower())
    if not mail.sender or mail.is_reply or _REPLY.match(subject):
        return None
    text = "\n".join((mail.body, *mail.attachments))
    topic = " ".join(_NUMBER_OR_WORD.sub(_masked, subject).split())
    series = _name(mail.sender[:_LONGEST_SENDER]), topic
    return Post(series, checksums(text.encode(errors="replace"), _undated))


@lru_cache(maxsize=1024)
def _name(sender: str) -> str:
    """An address may change over the years while the name stays."""
    if plain := _PLAIN_SENDER.fullmatch(sender):
        return plain["before"] or plain["after"] or plain["address"]
    name, address = parseaddr(sender)
    return name or address or sender


def _masked(word: re.Match[str]) -> str:
    return "0" if word[1] or word[0].encode() in _DATE_WORDS else word[0]


@lru_cache(maxsize=1024)
def _undated(line: bytes) -> bytes:
    return b"".join([word for word in line.lower().split() if word.strip(b",.") not in _DATE_WORDS])


class Repeats:
    """Remembers the lines and the files of each series."""

    def __init__(self) -> None:
        self._series: dict[tuple[str, str], tuple[Iterable[int], frozenset[int]]] = {}

    def add(self, post: Post, files: Iterable[int]) -> frozenset[int]:
        """The files for which this post has been counted already."""
        lines, counted = self._series.get(post.series, (None, frozenset()))
        if lines is None:  # most series have one mail, whose array is far smaller than a set
            self._series[post.series] = post.lines, frozenset(files)
            return counted
        known = lines if isinstance(lines, set) else set(lines)
        old, size = len(known.intersection(post.lines)), len(post.lines)
        known.update(post.lines)
        self._series[post.series] = known, counted.union(files)
        is_repeat = old == size >= MIN_LINES or old >= max(MIN_OLD_LINES, size / 2)
        return counted if is_repeat else frozenset()
