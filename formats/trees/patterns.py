"""Batches of frequent subtrees as JSONL, as string encodings, as drawings, or as sets per tree."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import orjson

from orepipe.formats.output.columns import Column, NameTable
from orepipe.formats.output.render import render
from orepipe.formats.output.terminal import printable
from orepipe.formats.trees.tokens import STROKES, drawn, encoded
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import count_up
from orepipe.miners.trees.forest import Embeddings, PatternBatch
from orepipe.miners.trees.groups import Group

_PLAIN_LABEL = re.compile(r'(?!-1?$)[^\s"\x00-\x1f]+')


class Written(NamedTuple):
    text: bytes | bytearray
    patterns: int


def _token(label: str) -> str:
    """Quoted where it would otherwise not be one token."""
    return label if _PLAIN_LABEL.fullmatch(label) else orjson.dumps(label).decode()


class JsonlWriter:
    """Given the forest's `ids`, it adds where each pattern lies."""

    end = b"\n"

    def __init__(self, group: Group, ids: Sequence[str] | None = None) -> None:
        self._names = NameTable.json(group.reduced.names)
        self._mark_keys = [orjson.dumps(name) + b":" for name in group.reduced.mark_names]
        self._locate = None if ids is None else group.locator()
        self._ids = None if ids is None else NameTable.json(ids[tree] for tree in group.trees)

    def __call__(self, batch: PatternBatch) -> Written:
        layout: list[bytes | Column] = [
            b'{"labels":[',
            Column.lists(batch.labels, self._names),
            b'],"parents":[',
            Column(batch.parents, batch.labels.offsets),
        ]
        for index, key in enumerate(self._mark_keys):
            nodes = batch.marks[index :: len(self._mark_keys)]
            layout += [(b"," if index else b'],"marks":{') + key, Column(nodes)]
        closer = b"}" if self._mark_keys else b"]"
        layout += [closer + b',"support":', Column(batch.supports)]
        if self._locate:
            layout += [b',"trees":[', self._places(self._locate(batch)), b"]"]
        return Written(render(len(batch), [*layout, b"}\n"]), len(batch))

    def _places(self, found: Embeddings) -> Column:
        ids = Column(found.members.values, names=self._ids)
        layout = b'{"id":', ids, b',"nodes":[', Column.lists(found.nodes), b"]}\n"
        places = NameTable.of(bytes(render(len(found.nodes), layout)).split(b"\n"))
        return Column(count_up(len(found.nodes)), found.members.offsets, places)


class ZakiWriter:
    """`td @name -1 br -1 - 17`: the string encoding, a dash and the support."""

    end = b"\n"

    def __init__(self, group: Group) -> None:
        self._step_up = len(group.reduced.names)
        self._names = NameTable.of(map(self._spelt, [*map(_token, group.reduced.names), "-1"]))

    def _spelt(self, token: str) -> bytes:
        return token.encode()

    def _tokens(self, batch: PatternBatch) -> Column:
        return Column.lists(encoded(batch.labels, batch.parents, self._step_up), self._names, b" ")

    def __call__(self, batch: PatternBatch) -> Written:
        layout = self._tokens(batch), b" - ", Column(batch.supports), b"\n"
        return Written(render(len(batch), layout), len(batch))


class DrawingWriter:
    end = b"\n\n"

    def __init__(self, group: Group) -> None:
        labels = (printable(_token(name)) for name in group.reduced.names)
        self._names = NameTable.of(each.encode() for each in (*labels, *STROKES))
        self._first_stroke = len(group.reduced.names)

    def __call__(self, batch: PatternBatch) -> Written:
        below = drawn(batch.labels, batch.parents, self._first_stroke)
        roots = Column(array("i", map(batch.labels.values.__getitem__, batch.labels.offsets[:-1])))
        layout = (
            roots._replace(names=self._names),
            *(b"  (support ", Column(batch.supports), b")"),
            *(Column.lists(below, self._names, b""), b"\n\n"),
        )
        return Written(render(len(batch), layout), len(batch))


class Items(NamedTuple):
    """String encodings as JSON strings, and the distinct trees that hold each."""

    names: list[bytes]
    trees: Ragged


class ItemWriter(ZakiWriter):
    def _spelt(self, token: str) -> bytes:
        return orjson.dumps(token)[1:-1]

    def items(self, batch: PatternBatch) -> Items:
        text = bytes(render(len(batch), (b'"', self._tokens(batch), b'"\n')))
        return Items(text.split(b"\n")[:-1], batch.trees)


def set_line(id: str, items: bytes) -> bytes:
    return b'{"id":%b,"items":[%b]}\n' % (orjson.dumps(id), items)


class HeldPatterns:
    """For each distinct tree of one group, the patterns that it holds."""

    def __init__(self, batches: Iterable[Items], distinct_trees: int) -> None:
        from orepipe.miners.core.reshape import transposed

        names: list[bytes] = []
        holders = Ragged.from_rows(())
        for batch in batches:
            names += batch.names
            holders.extend(batch.trees)
        self._names = NameTable.of(names)
        self._held = transposed(holders, distinct_trees)
        self.items = lru_cache(256)(self._rendered)  # a few shapes often make up most trees

    def _rendered(self, distinct_tree: int) -> bytes:
        offsets = self._held.offsets[distinct_tree : distinct_tree + 2]
        return bytes(render(1, [Column(self._held.values, offsets, self._names)]))
