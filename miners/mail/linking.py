"""Pairs each mail with the files for which it has evidence."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from orepipe.miners.core.errors import DataError
from orepipe.miners.mail.evidence import Candidate, SourceIndex
from orepipe.miners.mail.message import Mail
from orepipe.miners.mail.repeats import Post, Repeats, post_of
from orepipe.miners.parallel.tasks import Runner

Raw = TypeVar("Raw")
Decode = Callable[[Raw], tuple[Mail, list[DataError]]]


class Pair(NamedTuple):
    """A mail and a file, with some evidence between them."""

    file: str
    mail: str
    subject: str
    candidate: Candidate


class Findings(NamedTuple):
    """Of a batch of mails. `repeats` counts those that repeat an automatic post."""

    mails: int
    repeats: int
    pairs: list[Pair]
    faults: list[DataError]


def find_pairs(
    index: SourceIndex,
    batches: Iterable[list[Raw]],
    decode: Decode[Raw],
    runner: Runner,
    keep_repeats: bool = False,
) -> Iterator[Findings]:
    """The workers call `decode`, since that takes longer than the search for evidence."""
    repeats = Repeats()
    for mails, posts, faults in runner.map(_search, (index, decode), batches, holds_gil=True):
        kept, repeated = [], 0
        for post, pairs in posts:
            files = [pair.candidate.file for pair in pairs]
            counted = repeats.add(post, files) if post and not keep_repeats else frozenset()
            repeated += bool(counted)
            kept += [pair for pair in pairs if pair.candidate.file not in counted]
        yield Findings(mails, repeated, kept, faults)


def _search(
    job: tuple[SourceIndex, Decode[Raw]], batch: list[Raw]
) -> tuple[int, list[tuple[Post | None, list[Pair]]], list[DataError]]:
    index, decode = job
    posts, faults = [], []
    for raw in batch:
        mail, damage = decode(raw)
        faults += damage
        if found := index.candidates(mail):
            pairs = [Pair(index.paths[each.file], mail.id, mail.subject, each) for each in found]
            posts.append((post_of(mail), pairs))
    return len(batch), posts, faults
