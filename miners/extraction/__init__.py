"""From a few example pairs to a table of records, reading only the documents that matter.

Nothing heavy is imported until `extract` is called.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

from orepipe.miners.extraction.records import Extraction, Pair, Record
from orepipe.miners.extraction.settings import Settings
from orepipe.miners.text.document import Document

__all__ = ["Document", "Extraction", "Record", "extract"]


def extract(
    documents: Iterable[str | Document],
    seeds: Iterable[Sequence[str]],
    *,
    feedback: Mapping[Pair, bool] | None = None,
    judge: Callable[[Record], bool | None] | None = None,
    jobs: int | None = 1,
    **settings: Any,
) -> Extraction:
    """New pairs like the seeds, best first. A plain text's id is its number from 1.

    `settings` are the command's options, as in `Settings`. Each round, `judge` is asked about
    `ask` records. `jobs=None` uses every core.

    >>> texts = [f"{a} is based in {b}." for a, b in [("Ax Corp", "Oslo"), ("Bo Inc", "Lima")]]
    >>> extract(texts, [("Ax Corp", "Oslo")]).records[0].record
    ('Bo Inc', 'Lima')
    """
    from orepipe.formats.extraction.index import Index
    from orepipe.miners.extraction.loop import Loop, User
    from orepipe.miners.tasks import Runner

    chosen = Settings(**settings)
    if bool(chosen.ask) != bool(judge):
        raise ValueError("give both ask and judge, or neither")
    pairs = [(left, right) for left, right in seeds]
    with closing(Index()) as index:
        index.update(
            Document(str(number), each) if isinstance(each, str) else each
            for number, each in enumerate(documents, 1)
        )
        user = User(judge, warn=warnings.warn)
        return Loop(index, pairs, feedback or {}, chosen, Runner(jobs), user).run()
