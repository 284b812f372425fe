"""Many trees at once, from JSONL or Zaki's format. Chunks of lines are read in parallel."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from orepipe.formats.io.discovery import JSONL_EXTENSIONS, Formats
from orepipe.formats.io.source import Chunk, Source
from orepipe.formats.json import jsonl
from orepipe.formats.trees.builder import TreeBuilder
from orepipe.formats.trees.records import parse_tree
from orepipe.miners.core.errors import DataError
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.trees.forest import Forest

TREE_FORMATS = Formats({"jsonl": JSONL_EXTENSIONS, "zaki": (".zaki",)})


class _Job(NamedTuple):
    source: Source
    id_key: str
    ids: bool


def read_forest(
    sources: Iterable[Source],
    runner: Runner,
    *,
    mark_labels: Sequence[str] = (),
    id_key: str = "id",
    ids: bool = False,
    marks: bool = True,
) -> tuple[Forest, array[int]]:
    """The trees, and which of them have every mark. Without `marks`, theirs are ignored."""
    origins: list[tuple[Source, array[int]]] = []

    def parts() -> Iterator[Forest]:
        for source in sources:
            job = _Job(replace(source, skip=None), id_key, ids)
            chunks = source.chunks() if source.format == "zaki" else jsonl.chunks(source)
            for part, lines, errors in runner.map(_read_chunk, job, chunks):
                for error in errors:
                    source.reject(error.cause, error.fix, error.line)
                origins.append((source, lines))
                yield part

    forest = Forest.joined(parts()).with_marks_on(mark_labels)
    forest = forest if marks else replace(forest, marks={})
    firsts = list(accumulate((len(lines) for _, lines in origins), initial=0))

    def reject(tree: int, cause: str) -> None:
        part = bisect_right(firsts, tree) - 1
        source, lines = origins[part]
        fix = "give every tree the same marks, or use --skip-bad"
        source.reject(cause, fix, lines[tree - firsts[part]])

    return forest, forest.fully_marked(reject)


def _read_chunk(job: _Job, chunk: Chunk) -> tuple[Forest, array[int], list[DataError]]:
    builder = TreeBuilder(job.ids)
    if job.source.format == "zaki":
        from orepipe.formats.trees.zaki import scan_zaki

        errors = scan_zaki(builder, chunk)
    else:
        errors = _scan_jsonl(builder, job, chunk)
    return *builder.take(), errors


def _scan_jsonl(builder: TreeBuilder, job: _Job, chunk: Chunk) -> list[DataError]:
    from orepipe.formats.trees.scan import TreeScanner

    scanner = TreeScanner(builder, job.id_key.encode(errors="surrogateescape"))
    errors: list[DataError] = []
    for tree, line in jsonl.parse_lines(
        replace(job.source, skip=errors.append),
        jsonl.unusual_lines(chunk, scanner.scan),
        lambda value, line: (parse_tree(value, line, job.id_key), line),
    ):
        builder.add(tree, line)
    return errors
