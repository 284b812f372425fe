# cython: language_level=3
"""HTML, parsed as a browser with scripts off parses it."""

from functools import cached_property
from typing import Any

import cython
from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from w3lib.encoding import html_to_unicode

from orepipe.formats.pages.html_nesting import MAX_DEPTH, is_too_deep
from orepipe.formats.pages.reader import Page
from orepipe.miners.errors import OrepipeError
from orepipe.miners.trees.tree import TEXT, Tree

# As in the MIME Sniffing Standard, only the start of a file tells text from binary data.
_SNIFFED = 1445


class HtmlDom:
    def __init__(self, page: Page, texts: bool, attrs: bool) -> None:
        self._parser = LexborHTMLParser(_markup(page))
        self.tree = _flattened(self._parser.root, texts, attrs)
        self.tree.id = page.id

    def find(self, query: str) -> list[int]:
        try:
            matches = self._parser.css(query)
        except SelectolaxError:
            raise OrepipeError(f"{query!r} is not a CSS selector", "XPath is for XML") from None
        return sorted({self._index[node.mem_id] for node in matches if node.mem_id in self._index})

    @cached_property
    def _index(self) -> dict[int, int]:
        root: Any = self._parser.root
        addresses = [node.mem_id for node in root.traverse() if node.is_element_node]
        elements = [index for index, label in enumerate(self.tree.labels) if label is not TEXT]
        return dict(zip(addresses, elements, strict=True))


def _flattened(root: Any, with_texts: cython.bint, with_attrs: cython.bint) -> Tree:
    """Each step makes a Python object, so the walk asks no node for its parent."""
    labels: list[str] = []
    parents: list[int] = []
    texts: list[str | None] = []
    attrs: list[dict[str, str] | None] = []
    text_label, node = TEXT, root
    parent: Any = -1  # one object for all of an element's children
    # For each open element, the node that follows it.
    waiting: list[Any] = []
    while node is not None or waiting:
        if node is None:
            node, parent = waiting.pop(), parents[parent]
            continue
        tag: str | None = node.tag
        # What is not an element has a tag such as "-comment", or none.
        if tag is not None and tag[0] != "-":
            if with_texts:
                texts.append(None)
            if with_attrs:
                attrs.append(_filled(node.attributes))
            parents.append(parent)
            parent = len(labels)
            labels.append(tag)
            waiting.append(node.next if waiting else None)
            node = node.first_child
            continue
        if with_texts and tag == "-text":
            texts.append(node.text_content)
            if with_attrs:
                attrs.append(None)
            parents.append(parent)
            labels.append(text_label)
        node = node.next
    return Tree(
        labels, parents, "", {}, texts if with_texts else None, attrs if with_attrs else None
    )


@cython.cfunc
def _filled(attributes: dict[str, Any]) -> dict[str, str] | None:
    for name, value in attributes.items():
        if value is None:
            attributes[name] = ""
    return attributes or None


def _markup(page: Page) -> bytes:
    markup: Any = page.content
    if isinstance(markup, bytes):
        header = page.charset and f"text/html; charset={page.charset}"
        markup = html_to_unicode(header, markup)[1]
        if (nul := markup.find("\0", 0, _SNIFFED)) >= 0 and not markup.lstrip().startswith("<"):
            line = markup.count("\n", 0, nul) + 1
            raise page.error("this is binary data, not HTML", "check the file's name", line)
    encoded = markup.encode()
    if is_too_deep(encoded):
        raise page.error(f"elements nest deeper than the limit of {MAX_DEPTH:,}")
    return encoded
