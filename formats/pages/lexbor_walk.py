# cython: language_level=3, infer_types=True
"""Packs a page that selectolax has parsed, without the Python object that it makes for each node.

The nodes are read through lexbor's public C functions, which selectolax's module holds. Those
ending in `_noi` are what lexbor offers to bindings, so the layout of its structures is not assumed.
"""

from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.orepipe.formats.pages.lexbor_parse import Step, symbol
from cython.cimports.orepipe.formats.pages.lexbor_walk import Kind, Spelling
from cython.cimports.orepipe.miners.core.hashing import MIXER
from cython.cimports.orepipe.miners.trees.packed import PackedTree, TextRange

from orepipe.formats.pages.lexbor_parse import MAX_DEPTH, TOO_DEEP
from orepipe.miners.core.errors import LimitError

# As the DOM Standard numbers them.
ELEMENT_NODE = cython.declare(cython.int, 1)
TEXT_NODE = cython.declare(cython.int, 3)
USUAL_BYTES_PER_NODE = cython.declare(cython.int, 32)
# The parser copies an unclosed element with its attributes, so these can dwarf the page.
BASE_ATTRIBUTE_BYTES = cython.declare(cython.size_t, 4 << 20)
ATTRIBUTE_BYTES_PER_BYTE = cython.declare(cython.size_t, 16)


first_child = cython.declare(Step, cython.cast(Step, symbol(b"lxb_dom_node_first_child_noi")))
next_sibling = cython.declare(Step, cython.cast(Step, symbol(b"lxb_dom_node_next_noi")))
parent_of = cython.declare(Step, cython.cast(Step, symbol(b"lxb_dom_node_parent_noi")))
kind_of = cython.declare(Kind, cython.cast(Kind, symbol(b"lxb_dom_node_type_noi")))
text_of = cython.declare(Spelling, cython.cast(Spelling, symbol(b"lxb_dom_node_text_content")))
tag_of = cython.declare(Spelling, cython.cast(Spelling, symbol(b"lxb_dom_element_qualified_name")))
first_attribute = cython.declare(
    Step, cython.cast(Step, symbol(b"lxb_dom_element_first_attribute_noi"))
)
next_attribute = cython.declare(
    Step, cython.cast(Step, symbol(b"lxb_dom_element_next_attribute_noi"))
)
name_of = cython.declare(Spelling, cython.cast(Spelling, symbol(b"lxb_dom_attr_qualified_name")))
value_of = cython.declare(Spelling, cython.cast(Spelling, symbol(b"lxb_dom_attr_value_noi")))


@cython.final
@cython.cclass
class _Walk:
    tree: PackedTree
    texts: cython.bint
    attrs: cython.bint
    # The names below these numbers are those of code, and of the attributes that are read.
    end_of_code: cython.int
    end_of_read: cython.int
    attribute_bytes_left: cython.Py_ssize_t
    # lexbor keeps each name once, so its address stands for it in this cache of their numbers.
    names: cython.p_const_uchar[256]
    numbers: cython.int[256]

    @cython.cfunc
    @cython.exceptval(-1)
    def add_all(self, parser: Any) -> cython.int:
        size: cython.size_t = len(parser.raw_html)
        self.tree.nodes.reserve(size // USUAL_BYTES_PER_NODE)
        self.tree.attributes.reserve(size // USUAL_BYTES_PER_NODE if self.attrs else 0)
        self.tree.letters.reserve(size if self.texts or self.attrs else 0)
        node = cython.cast(cython.p_void, cython.cast(cython.size_t, parser.root.mem_id))
        self.attribute_bytes_left = BASE_ATTRIBUTE_BYTES + ATTRIBUTE_BYTES_PER_BYTE * size
        levels_left: cython.int = MAX_DEPTH
        parent: cython.int = -1
        while True:
            kind: cython.int = kind_of(node)
            if kind == ELEMENT_NODE:
                if not levels_left:
                    raise LimitError(TOO_DEEP)
                element: cython.int = self.tree.add_element(self.number_of(tag_of, node), parent)
                if self.attrs:
                    self.add_attributes(node)
                if child := first_child(node):
                    node, parent = child, element
                    levels_left -= 1
                    continue
            elif kind == TEXT_NODE and self.texts:
                self.add_text(node, parent)
            following = next_sibling(node)
            while parent >= 0 and not following:
                node, parent = parent_of(node), self.tree.nodes[parent].parent
                levels_left += 1
                following = next_sibling(node)
            if parent < 0:
                return 0
            node = following

    @cython.cfunc
    @cython.exceptval(-1)
    def add_attributes(self, element: cython.p_void) -> cython.int:
        size: cython.size_t = 0
        attribute: cython.p_void = first_attribute(element)
        while attribute:
            name: cython.int = self.number_of(name_of, attribute)
            value = value_of(attribute, cython.address(size))
            spelt: TextRange = self.tree.name_spans[name]
            self.attribute_bytes_left -= size + (spelt.end - spelt.start)
            if self.attribute_bytes_left < 0:
                raise LimitError(
                    f"its attributes outgrow the limit of {BASE_ATTRIBUTE_BYTES >> 20} MiB"
                    f" plus {ATTRIBUTE_BYTES_PER_BYTE} times its size",
                    "look for an unclosed tag such as <a> or <font>",
                )
            if name < self.end_of_read:
                self.tree.add_attribute(name, self.tree.keep_utf8(value, size))
            else:
                self.tree.add_attribute(name, TextRange(0, 0))
            attribute = next_attribute(attribute)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def add_text(self, node: cython.p_void, parent: cython.int) -> cython.int:
        if self.tree.nodes[parent].label < self.end_of_code:
            return self.tree.add_text(TextRange(0, 0), parent)
        size: cython.size_t = 0
        text = text_of(node, cython.address(size))  # a copy, which is freed with the page
        if not text:
            raise MemoryError
        return self.tree.add_text(self.tree.keep_utf8(text, size), parent)

    @cython.cfunc
    @cython.exceptval(-1)
    def number_of(self, spelling: Spelling, owner: cython.p_void) -> cython.int:
        size: cython.size_t = 0
        name = spelling(owner, cython.address(size))
        slot: cython.size_t = cython.cast(cython.size_t, name) * MIXER >> 56
        if self.names[slot] != name:
            self.names[slot] = name
            self.numbers[slot] = self.tree.number_of(name[:size].decode("utf-8", "replace"))
        return self.numbers[slot]


def packed_page(
    parser: Any,
    id: Any,
    texts: cython.bint = True,
    attrs: cython.bint = True,
    skipped: Iterable[str] = (),
    only: Iterable[str] | None = None,
) -> PackedTree:
    """The elements from `html` down, with their `texts` and `attrs` if asked for.

    The texts of the elements with `skipped` tags are empty. Attributes that are not among
    `only`, if that is given, may be empty too.
    """
    walk: _Walk = _Walk()
    walk.tree, walk.texts, walk.attrs = PackedTree(id), texts, attrs
    for name in skipped:
        walk.end_of_code = walk.tree.number_of(name) + 1
    for name in only or ():
        walk.tree.number_of(name)
    walk.end_of_read = INT_MAX if only is None else len(walk.tree.names)
    walk.add_all(parser)
    return walk.tree
