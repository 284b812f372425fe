# cython: language_level=3, infer_types=True
"""Packs a page that selectolax has parsed, without the Python object that it makes for each node.

The nodes are read through lexbor's public C functions, which selectolax's module holds. Those
ending in `_noi` are what lexbor offers to bindings, so the layout of its structures is not assumed.
"""

import os
from typing import Any

import cython
from cython.cimports.orepipe.formats.pages.lexbor_walk import Kind, Spelling, Step
from cython.cimports.orepipe.miners.trees.packed import PackedTree
from cython.cimports.posix.dlfcn import RTLD_NOW, dlopen, dlsym
from selectolax import lexbor

# As the DOM Standard numbers them.
ELEMENT_NODE = cython.declare(cython.int, 1)
TEXT_NODE = cython.declare(cython.int, 3)
USUAL_BYTES_PER_NODE = 32
MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


@cython.cfunc
def _function(name: bytes) -> cython.p_void:
    library: cython.p_void = dlopen(os.fsencode(lexbor.__file__), RTLD_NOW)
    function: cython.p_void = dlsym(library, name) if library else cython.NULL
    if not function:
        raise ImportError(f"this build of selectolax hides {name.decode()}; install its own wheel")
    return function


first_child = cython.declare(Step, cython.cast(Step, _function(b"lxb_dom_node_first_child_noi")))
next_sibling = cython.declare(Step, cython.cast(Step, _function(b"lxb_dom_node_next_noi")))
parent_of = cython.declare(Step, cython.cast(Step, _function(b"lxb_dom_node_parent_noi")))
kind_of = cython.declare(Kind, cython.cast(Kind, _function(b"lxb_dom_node_type_noi")))
text_of = cython.declare(Spelling, cython.cast(Spelling, _function(b"lxb_dom_node_text_content")))
tag_of = cython.declare(
    Spelling, cython.cast(Spelling, _function(b"lxb_dom_element_qualified_name"))
)
first_attribute = cython.declare(
    Step, cython.cast(Step, _function(b"lxb_dom_element_first_attribute_noi"))
)
next_attribute = cython.declare(
    Step, cython.cast(Step, _function(b"lxb_dom_element_next_attribute_noi"))
)
name_of = cython.declare(Spelling, cython.cast(Spelling, _function(b"lxb_dom_attr_qualified_name")))
value_of = cython.declare(Spelling, cython.cast(Spelling, _function(b"lxb_dom_attr_value_noi")))


@cython.final
@cython.cclass
class _Walk:
    tree: PackedTree
    # lexbor keeps each name once, so its address stands for it in this cache of their numbers.
    names: cython.p_const_uchar[256]
    numbers: cython.int[256]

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

    @cython.cfunc
    @cython.exceptval(-1)
    def add_attributes(self, element: cython.p_void) -> cython.int:
        size: cython.size_t = 0
        attribute: cython.p_void = first_attribute(element)
        while attribute:
            name: cython.int = self.number_of(name_of, attribute)
            value = value_of(attribute, cython.address(size))
            self.tree.add_attribute(name, self.tree.keep_utf8(value, size))
            attribute = next_attribute(attribute)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def add_text(self, node: cython.p_void, parent: cython.int) -> cython.int:
        size: cython.size_t = 0
        text = text_of(node, cython.address(size))  # a copy, which is freed with the page
        if not text:
            raise MemoryError
        return self.tree.add_text(self.tree.keep_utf8(text, size), parent)


def packed_page(parser: Any, id: str, texts: cython.bint, attrs: cython.bint) -> PackedTree:
    """The elements from `html` down, with their `texts` and `attrs` if asked for."""
    tree: PackedTree = PackedTree(id)
    walk: _Walk = _Walk()
    walk.tree = tree
    if texts or attrs:
        tree.letters.reserve(len(parser.raw_html))
    tree.nodes.reserve(len(parser.raw_html) // USUAL_BYTES_PER_NODE)
    tree.attributes.reserve(len(parser.raw_html) // USUAL_BYTES_PER_NODE if attrs else 0)
    node: cython.p_void = cython.cast(cython.p_void, cython.cast(cython.size_t, parser.root.mem_id))
    parent: cython.int = -1
    while True:
        kind: cython.int = kind_of(node)
        if kind == ELEMENT_NODE:
            element: cython.int = tree.add_element(walk.number_of(tag_of, node), parent)
            if attrs:
                walk.add_attributes(node)
            if first_child(node):
                node, parent = first_child(node), element
                continue
        elif kind == TEXT_NODE and texts:
            walk.add_text(node, parent)
        while parent >= 0 and not next_sibling(node):
            node, parent = parent_of(node), tree.nodes[parent].parent
        if parent < 0:
            return tree
        node = next_sibling(node)
