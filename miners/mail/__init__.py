"""Links between the mails of a developers' list and the files of their source tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from orepipe.miners.mail.confidence import Model, fit_model
from orepipe.miners.mail.message import Mail

__all__ = ["Link", "Mail", "Model", "find_links", "fit_model"]


class Link(NamedTuple):
    """`rivals` counts, for subject, prose, code and quote, the mail's files with that evidence.

    It is 0 for a kind that this file lacks.
    """

    file: str
    mail: str
    confidence: Fraction
    rivals: tuple[int, ...]


def find_links(
    mails: Iterable[Mail],
    files: Mapping[str, str],
    model: Model | None = None,
    *,
    candidates: bool = False,
) -> Iterator[Link]:
    """The links whose confidence is above 0, or with `candidates` every pair that has evidence.

    `files` maps each path, written with `/`, to its text. Mails with one id count once.
    """
    from orepipe.miners.mail.evidence import SourceIndex

    model = model or Model()
    index = SourceIndex(list(files), (text.encode(errors="replace") for text in files.values()))
    seen = set()
    for mail in mails:
        if mail.id not in seen:
            seen.add(mail.id)
            for file, rivals, _ in index.candidates(mail):
                if (confidence := model.confidence(rivals)) > 0 or candidates:
                    yield Link(index.paths[file], mail.id, confidence, rivals)
