# cython: language_level=3
"""HTML, parsed as a browser with scripts off parses it."""

from typing import Any

import cython
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from w3lib.encoding import html_to_unicode

from orepipe.formats.html_nesting import MAX_DEPTH, is_too_deep
from orepipe.formats.pages import Page
from orepipe.miners.errors import OrepipeError
from orepipe.miners.trees.tree import TEXT, Tree

# As in the MIME Sniffing Standard, only the start of a file tells text from binary data.
_SNIFFED = 1445


class HtmlDom:
    def __init__(self, page: Page, texts: bool, attrs: bool) -> None:
        self._parser = LexborHTMLParser(_markup(page))
        self._nodes, labels, parents = _flattened(self._parser.root, texts)
        self.tree = Tree(labels, parents, page.id)
        if texts:
            self.tree.texts = [node.text_content for node in self._nodes]
        if attrs:
            self.tree.attrs = [
                None if label is TEXT else _filled(node.attributes)
                for node, label in zip(self._nodes, labels, strict=True)
            ]

    def find(self, query: str) -> list[int]:
        try:
            matches = {node.mem_id for node in self._parser.css(query)}
        except SelectolaxError:
            raise OrepipeError(f"{query!r} is not a CSS selector", "XPath is for XML") from None
        return [index for index, node in enumerate(self._nodes) if node.mem_id in matches]


def _flattened(root: Any, texts: bool) -> tuple[list[Any], list[str], list[int]]:
    nodes: list[Any] = []
    labels: list[str] = []
    parents: list[int] = []
    # The path from the document to the last node: each one's address and index.
    path = cython.declare(vector[pair[cython.size_t, cython.int]])
    path.push_back((root.parent.mem_id, -1))
    for node in root.traverse(include_text=texts):
        tag: str | None = node.tag
        # What is not an element has a tag such as "-comment", or none.
        if tag is None or (tag[0] == "-" and tag != "-text"):
            continue
        parent: cython.size_t = node.parent.mem_id
        while path.back().first != parent:
            path.pop_back()
        parents.append(path.back().second)
        if tag[0] == "-":
            tag = TEXT
        else:
            path.push_back(pair[cython.size_t, cython.int](node.mem_id, len(labels)))
        labels.append(tag)
        nodes.append(node)
    return nodes, labels, parents


def _filled(attributes: dict[str, str | None]) -> dict[str, str] | None:
    if None in attributes.values():
        return {name: value or "" for name, value in attributes.items()}
    return attributes or None  # type: ignore[return-value]


def _markup(page: Page) -> bytes:
    markup = page.content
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
