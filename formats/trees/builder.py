# cython: language_level=3, infer_types=True
"""Collects trees into a `Forest`. A scanner appends a tree's nodes, then commits or rolls back."""

from __future__ import annotations

from array import array
from typing import Any

import cython
from cython.cimports.orepipe.formats.json.scan import Text
from cython.cimports.orepipe.formats.trees.builder import Mark
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.trees.forest import Forest, check_mark_count
from orepipe.miners.trees.tree import Tree


class TreeBuilder:
    def __init__(self: Any, keeps_ids: bool) -> None:
        self.names = Vocabulary()
        self.mark_names = Vocabulary()
        self.id_names = Vocabulary()
        self.keeps_ids = keeps_ids
        self.offsets.push_back(0)

    def add(self: Any, tree: Tree, line: cython.longlong) -> None:
        for label, parent in zip(tree.labels, tree.parents, strict=True):
            self.labels.push_back(self.names.add(label))
            self.parents.push_back(parent)
        for name, node in tree.marks.items():
            self.marks.push_back(Mark(self.lines.size(), self.mark_names.add(name), node))
        id: bytes = tree.id.encode()
        self.commit(line, Text(id, len(id)))

    def take(self: Any) -> tuple[Forest, array[int]]:
        """The trees, and the line of each."""
        check_mark_count(len(self.mark_names))
        mark_names, id_names = self.mark_names.names(), self.id_names.names()
        marks: dict[str, array[int]] = {}
        for mark in self.marks:
            if mark_names[mark.name] not in marks:
                marks[mark_names[mark.name]] = array("i", [-1]) * self.lines.size()
            marks[mark_names[mark.name]][mark.tree] = mark.node
        ids = [
            id_names[self.ids[tree]] if self.ids[tree] >= 0 else str(self.lines[tree])
            for tree in range(self.ids.size())
        ]
        labels = Ragged(int_array(self.labels), long_array(self.offsets))
        forest = Forest(self.names.names(), labels, int_array(self.parents), marks, ids)
        return forest, long_array(self.lines)

    def commit(self: Any, line: cython.longlong, id: Text) -> cython.int:
        self.offsets.push_back(self.labels.size())
        self.lines.push_back(line)
        if self.keeps_ids:
            self.ids.push_back(self.id_names.intern(id.start, id.size) if id.start else -1)
        return 0

    def roll_back(self: Any) -> cython.int:
        self.labels.resize(self.offsets.back())
        self.parents.resize(self.offsets.back())
        tree: cython.int = self.lines.size()
        while not self.marks.empty() and self.marks.back().tree == tree:
            self.marks.pop_back()
        return 0
