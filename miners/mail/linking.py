"""Pairs each mail with the files for which it has evidence."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.mail.evidence import Candidate, SourceIndex
from orepipe.miners.mail.message import Mail
from orepipe.miners.mail.repeats import Post, Repeats, post_of
from orepipe.miners.parallel.tasks import Runner

TITLE_LENGTH = 100

Raw = TypeVar("Raw")
Decode = Callable[[Raw], tuple[Mail, list[DataError]]]


class Pair(NamedTuple):
    """A mail and a file, with evidence between them. The title is a subject or a first line."""

    file: str
    mail: str
    title: str
    candidate: Candidate


class Findings(NamedTuple):
    """Of a batch of mails. `repeats` counts those that repeat an automatic post."""

    mails: int
    repeats: int
    excluded: int
    pairs: list[Pair]
    faults: list[DataError]


def exclusions(patterns: Any) -> list[re.Pattern[str]]:
    """One regular expression or several. Letter case does not count, unless one comes compiled."""
    several = [patterns] if isinstance(patterns, str | re.Pattern) else patterns
    return list(checks.each(several, "exclude", "regular expressions", _compiled))


def _compiled(pattern: Any, name: str) -> re.Pattern[str]:
    if isinstance(pattern, re.Pattern):
        return pattern
    try:
        return re.compile(checks.string(pattern, name), re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise checks.wrong("exclude", "a regular expression", pattern, str(error)) from None


def find_pairs(
    index: SourceIndex,
    batches: Iterable[list[Raw]],
    decode: Decode[Raw],
    runner: Runner,
    keep_repeats: bool = False,
    exclude: Sequence[re.Pattern[str]] = (),
) -> Iterator[Findings]:
    """The workers call `decode`, since that takes longer than the search for evidence."""
    repeats = Repeats()
    job = index, decode, exclude
    for mails, excluded, posts, faults in runner.map(_search, job, batches, holds_gil=True):
        kept, repeated = [], 0
        for post, pairs in posts:
            files = [pair.candidate.file for pair in pairs]
            counted = repeats.add(post, files) if post and not keep_repeats else frozenset()
            repeated += bool(counted)
            kept += [pair for pair in pairs if pair.candidate.file not in counted]
        yield Findings(mails, repeated, excluded, kept, faults)


def _search(
    job: tuple[SourceIndex, Decode[Raw], Sequence[re.Pattern[str]]], batch: list[Raw]
) -> tuple[int, int, list[tuple[Post | None, list[Pair]]], list[DataError]]:
    index, decode, exclude = job
    excluded, posts, faults = 0, [], []
    for raw in batch:
        mail, damage = decode(raw)
        if any(each.search(mail.subject) or each.search(mail.sender) for each in exclude):
            excluded += 1
            continue
        faults += damage
        if found := index.candidates(mail):
            title = mail.subject or mail.body.lstrip()[:TITLE_LENGTH].partition("\n")[0].rstrip()
            pairs = [Pair(index.paths[each.file], mail.id, title, each) for each in found]
            posts.append((post_of(mail), pairs))
    return len(batch), excluded, posts, faults
