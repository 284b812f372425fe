# cython: language_level=3, infer_types=True
"""Sums a page up in hashes, so that its template can be told without a second look at it."""

from typing import NamedTuple

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.hashing import MIXER, Key, KeyTable
from cython.cimports.orepipe.miners.trees.packed import TEXT_LABEL, PackedTree, TextRange

from orepipe.miners.trees.tree import CODE_TAGS


class Signature(NamedTuple):
    """`labels` are the page's pairs of a tag and a class.

    For each path of three elements that leads to text, `texts` has a hash of all the texts there.
    `weights` has the square root of their length, so that no one text decides.
    """

    labels: frozenset[int]
    texts: dict[int, int]
    weights: dict[int, float]


def signature_of(page: PackedTree) -> Signature:
    """The page needs its `class` attributes."""
    class_name: cython.int = page.number_of("class")
    script, style = cython.declare(cython.int), cython.declare(cython.int)
    script, style = map(page.number_of, CODE_TAGS)
    letters: cython.pointer[cython.Py_UCS4] = page.letters.data()
    labels: KeyTable = KeyTable()
    paths: KeyTable = KeyTable()
    own = cython.declare(vector[Key])  # of each element: its tag with its first class
    texts = cython.declare(vector[Key])
    sizes = cython.declare(vector[cython.int])
    own.resize(page.nodes.size())
    for number in range(page.nodes.size()):
        node = page.nodes[number]
        if node.label != TEXT_LABEL:
            tag: Key = hashed(letters, page.name_spans[node.label])
            own[number] = tag
            for at in range(node.first_attribute, node.end_attribute):
                if page.attributes[at].name == class_name:
                    own[number] = add_classes(labels, tag, letters, page.attributes[at].value)
            labels.add(mixed(own[max(node.parent, 0)], own[number]))
            continue
        size: cython.int = 0
        for at in range(node.text.start, node.text.end):
            size += letters[at] > 32
        above: cython.int = node.parent
        if size and page.nodes[above].label != script and page.nodes[above].label != style:
            path: Key = 0
            for _ in range(3):
                path, above = mixed(path, own[above]), max(page.nodes[above].parent, 0)
            place: cython.size_t = paths.add(path)
            texts.resize(paths.keys.size())
            sizes.resize(paths.keys.size())
            texts[place] = mixed(texts[place], hashed(letters, node.text))
            sizes[place] += size
    keys: list[int] = paths.keys
    weights = [sqrt(sizes[place]) for place in range(sizes.size())]
    return Signature(
        frozenset(labels.keys),
        dict(zip(keys, texts, strict=True)),
        dict(zip(keys, weights, strict=True)),
    )


@cython.cfunc
def add_classes(
    labels: KeyTable, tag: Key, letters: cython.pointer[cython.Py_UCS4], value: TextRange
) -> Key:
    """Returns the label with the first class. A class with a digit, such as `post-7`, is data."""
    first: Key = tag
    label: Key = tag
    has_digit: cython.bint = False
    for at in range(value.start, value.end + 1):
        if at < value.end and letters[at] > 32:
            label = mixed(label, letters[at])
            has_digit |= "0" <= letters[at] <= "9"
            continue
        if label != tag and not has_digit:
            labels.add(label)
            first = label if first == tag else first
        label, has_digit = tag, False
    return first


@cython.cfunc
@cython.exceptval(check=False)
def hashed(letters: cython.pointer[cython.Py_UCS4], text: TextRange) -> Key:
    key: Key = 0
    for at in range(text.start, text.end):
        if letters[at] > 32:
            key = mixed(key, letters[at])
    return key


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def mixed(key: Key, value: Key) -> Key:
    key = (key + value + 1) * MIXER
    return key ^ key >> 32
