"""From a few example pairs to a table of records, reading only the documents that matter.

Nothing heavy is imported until `extract` is called.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError, DataError
from orepipe.miners.extraction.records import Extraction, Pair, Record, name_key
from orepipe.miners.extraction.settings import Settings
from orepipe.miners.text.document import Document, as_documents

__all__ = ["Document", "Extraction", "Record", "extract"]


def extract(
    documents: Iterable[str | Document],
    seeds: Iterable[Sequence[str]] = (),
    *,
    feedback: Mapping[Pair | str, bool] | None = None,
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
    from orepipe.miners.parallel.tasks import Runner

    for name in settings.keys() - Settings.__dataclass_fields__:
        raise ArgumentError(f"`{name}` is not one of {', '.join(Settings.__dataclass_fields__)}")
    chosen, runner = Settings(**settings), Runner(jobs)
    if bool(chosen.ask) != (judge is not None):
        raise ArgumentError("give both `ask` and `judge`, or neither")
    if judge is not None and not callable(judge):
        raise checks.wrong("judge", "a function", judge)
    pairs = list(dict.fromkeys(checks.each(seeds, "seeds", "pairs of names", _pair)))
    if not pairs and not (chosen.claim and chosen.types):
        raise DataError("there are no seeds", 'give pairs such as ("Microsoft", "Redmond")')
    given = checks.mapping({} if feedback is None else feedback, "feedback", "pairs to booleans")
    answers = {_judged(pair): checks.flag(ok, f"feedback[{pair!r}]") for pair, ok in given.items()}
    answer = checks.optional(checks.flag)
    user = User(judge and (lambda record: answer(judge(record), "judge(record)")), warnings.warn)
    with closing(Index()) as index:
        index.update(as_documents(documents, "documents"))
        return Loop(index, pairs, answers, chosen, runner, user).run()


def _judged(key: Any) -> Pair | str:
    return key if isinstance(key, str) and name_key(key) else _pair(key, "feedback key")


def _pair(value: Any, name: str) -> Pair:
    if isinstance(value, Mapping | Record):
        value = value.record if isinstance(value, Record) else value.get("record", value)
    # A set has no order, so it does not say which name is which.
    if not isinstance(value, Mapping | set | frozenset):
        match [side.strip() for side in checks.texts(value, name)]:
            case [left, right] if name_key(left) and name_key(right):
                return left, right
    raise checks.wrong(name, "a pair of names", value)
