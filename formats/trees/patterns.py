"""Batches of frequent subtrees as JSONL, as string encodings, as drawings, or as sets per tree."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import orjson

from orepipe.formats.output.columns import Column, NameTable
from orepipe.formats.output.render import render
from orepipe.formats.output.terminal import printable
from orepipe.formats.trees.zaki import encoded
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.trees.forest import PatternBatch, Reduced
from orepipe.miners.trees.mining import patterns_of
from orepipe.miners.trees.tree import Tree

_PLAIN_LABEL = re.compile(r'(?!-1?$)[^\s"\x00-\x1f]+')


class Written(NamedTuple):
    text: bytes | bytearray
    patterns: int


def _token(label: str) -> str:
    """Quoted where it would otherwise not be one token."""
    return label if _PLAIN_LABEL.fullmatch(label) else orjson.dumps(label).decode()


class JsonlWriter:
    end = b"\n"

    def __init__(self, reduced: Reduced) -> None:
        self._names = NameTable.json(reduced.names)
        self._mark_keys = [orjson.dumps(name) + b":" for name in reduced.mark_names]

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
        layout += [closer + b',"support":', Column(batch.supports), b"}\n"]
        return Written(render(len(batch), layout), len(batch))


class ZakiWriter:
    """`td @name -1 br -1 - 17`: the string encoding, a dash and the support."""

    end = b"\n"

    def __init__(self, reduced: Reduced) -> None:
        self._step_up = len(reduced.names)
        self._names = NameTable.of(map(self._spelt, [*map(_token, reduced.names), "-1"]))

    def _spelt(self, token: str) -> bytes:
        return token.encode()

    def _tokens(self, batch: PatternBatch) -> Column:
        return Column.lists(encoded(batch.labels, batch.parents, self._step_up), self._names, b" ")

    def __call__(self, batch: PatternBatch) -> Written:
        layout = self._tokens(batch), b" - ", Column(batch.supports), b"\n"
        return Written(render(len(batch), layout), len(batch))


class DrawingWriter:
    end = b"\n\n"

    def __init__(self, reduced: Reduced) -> None:
        self._reduced = reduced

    def __call__(self, batch: PatternBatch) -> Written:
        drawings = (drawing(*pattern) + "\n\n" for pattern in patterns_of(self._reduced, batch))
        return Written(printable("".join(drawings)).encode(), len(batch))


def drawing(tree: Tree, support: int) -> str:
    """
    >>> print(drawing(Tree(["td", "b", "@name", "br"], [-1, 0, 1, 0]), 4))
    td  (support 4)
    ├── b
    │   └── @name
    └── br
    """
    last_child = {parent: node for node, parent in enumerate(tree.parents)}
    lines, indents = [f"{_token(tree.labels[0])}  (support {support})"], [""]
    for node, parent in enumerate(tree.parents[1:], 1):
        branch, below = ("└── ", "    ") if last_child[parent] == node else ("├── ", "│   ")
        lines.append(indents[parent] + branch + _token(tree.labels[node]))
        indents.append(indents[parent] + below)
    return "\n".join(lines)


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
        self._items = lru_cache(256)(self._rendered)  # a few shapes often make up most trees

    def set_line(self, id: str, distinct_tree: int) -> bytes:
        return b'{"id":%b,"items":[%b]}\n' % (orjson.dumps(id), self._items(distinct_tree))

    def _rendered(self, distinct_tree: int) -> bytes:
        offsets = self._held.offsets[distinct_tree : distinct_tree + 2]
        return bytes(render(1, [Column(self._held.values, offsets, self._names)]))
