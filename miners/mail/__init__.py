"""Links between the mails of a developers' list and the files of their source tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from orepipe.miners.core import checks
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
    keep_repeats: bool = False,
    exclude: str | Iterable[str] = (),
) -> Iterator[Link]:
    """The links whose confidence is above 0, or with `candidates` every pair that has evidence.

    `files` maps each path, written with `/`, to its text. Mails with one id count once, and so
    does a recurring automatic post, unless `keep_repeats`. A mail is left out if one of the
    regular expressions in `exclude` is found in its subject or its sender.
    """
    from orepipe.miners.mail.evidence import SourceIndex
    from orepipe.miners.mail.linking import exclusions, find_pairs
    from orepipe.miners.parallel.tasks import Runner

    checks.flags(candidates=candidates, keep_repeats=keep_repeats)
    model = Model() if model is None else checks.instance(model, "model", Model)
    mails = checks.each(mails, "mails", "Mail values", _checked)
    files = checks.mapping(files, "files", "paths to their texts")
    texts = (checks.instance(text, f"files[{path!r}]", str) for path, text in files.items())
    paths = [path.as_posix() if hasattr(path, "as_posix") else path for path in files]
    index = SourceIndex(
        checks.texts(paths, "files"), (text.encode(errors="replace") for text in texts)
    )
    found = find_pairs(
        index,
        _distinct(mails),
        lambda mail: (mail, []),
        Runner(1),
        keep_repeats,
        exclusions(exclude),
    )
    links = (
        Link(pair.file, pair.mail, model.confidence(pair.candidate.rivals), pair.candidate.rivals)
        for batch in found
        for pair in batch.pairs
    )
    return (link for link in links if candidates or link.confidence > 0)


def _checked(value: Any, name: str) -> Mail:
    mail = checks.instance(value, name, Mail)
    if not checks.text(mail.id, f"{name}.id").strip():
        raise checks.wrong(f"{name}.id", "a text that tells this mail from the others", mail.id)
    return mail._replace(
        subject=checks.string(mail.subject, f"{name}.subject"),
        body=checks.string(mail.body, f"{name}.body"),
        sender=checks.string(mail.sender, f"{name}.sender"),
        attachments=list(
            checks.each(mail.attachments, f"{name}.attachments", "texts", checks.string)
        ),
    )


def _distinct(mails: Iterable[Mail]) -> Iterator[list[Mail]]:
    seen = set()
    for mail in mails:
        if mail.id not in seen:
            seen.add(mail.id)
            yield [mail]
