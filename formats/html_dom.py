# cython: language_level=3
"""HTML, parsed as a browser with scripts off parses it."""

from typing import Any

import cython
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.arrays import long_array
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
        self.tree, self._addresses = _flattened(self._parser.root, texts, attrs)
        self.tree.id = page.id

    def find(self, query: str) -> list[int]:
        try:
            matches = {node.mem_id for node in self._parser.css(query)}
        except SelectolaxError:
            raise OrepipeError(f"{query!r} is not a CSS selector", "XPath is for XML") from None
        return [index for index, address in enumerate(self._addresses) if address in matches]


def _flattened(root: Any, with_texts: cython.bint, with_attrs: cython.bint) -> tuple[Tree, Any]:
    """With each node's address. No node object is kept, so the next can reuse its memory."""
    labels: list[str] = []
    parents: list[int] = []
    texts: list[str | None] = []
    attrs: list[dict[str, str] | None] = []
    addresses = cython.declare(vector[cython.longlong])
    # The path from the document to the last node: each one's address and index.
    path = cython.declare(vector[pair[cython.longlong, cython.int]])
    path.push_back((root.parent.mem_id, -1))
    for node in root.traverse(include_text=with_texts):
        text: str | None = node.text_content if with_texts else None
        tag: str | None = node.tag if text is None else TEXT
        # What is neither text nor an element has a tag such as "-comment", or none.
        if tag is None or tag[0] == "-":
            continue
        parent: cython.longlong = node.parent.mem_id
        while path.back().first != parent:
            path.pop_back()
        parents.append(path.back().second)
        addresses.push_back(node.mem_id if text is None else 0)
        if text is None:
            path.push_back(pair[cython.longlong, cython.int](addresses.back(), len(labels)))
        labels.append(tag)
        texts.append(text)
        attrs.append(_filled(node.attributes) if with_attrs and text is None else None)
    tree = Tree(
        labels, parents, "", {}, texts if with_texts else None, attrs if with_attrs else None
    )
    return tree, long_array(addresses)


@cython.cfunc
def _filled(attributes: dict[str, Any]) -> dict[str, str] | None:
    for name, value in attributes.items():
        if value is None:
            attributes[name] = ""
    return attributes or None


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
