"""Words with their counted contexts, as sets with weights."""

from array import array
from collections.abc import Iterable

import orjson

from orepipe.formats.output.columns import Column, NameTable
from orepipe.formats.output.render import render
from orepipe.miners.text.features.counting import WordBatch

_ENDINGS = NameTable.of([b",", b"}}\n"])


def context_names(names: Iterable[str]) -> NameTable:
    """Escaped but not quoted, since several make up one key."""
    return NameTable.of(orjson.dumps(name)[1:-1] for name in names)


def set_lines(batch: WordBatch, names: NameTable) -> bytearray:
    """Each context is a rendered row. A word's first opens the record, and its last closes it."""
    rows = len(batch.counts)
    openings = [b'"', *(b'{"id":%b,"items":{"' % orjson.dumps(word) for word in batch.words)]
    opening, ending = array("i", [0]) * rows, array("i", [0]) * rows
    for number in range(len(batch.words)):
        opening[batch.offsets[number]] = number + 1
        ending[batch.offsets[number + 1] - 1] = 1
    layout: list[bytes | Column] = [
        Column(opening, names=NameTable.of(openings)),
        Column.lists(batch.contexts, names, b" "),
        b'":',
        Column(batch.counts),
        Column(ending, names=_ENDINGS),
    ]
    return render(rows, layout)
