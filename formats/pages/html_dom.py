"""HTML, parsed as a browser with scripts off parses it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError
from w3lib.encoding import html_to_unicode

from orepipe.formats.pages.html_nesting import MAX_DEPTH, is_too_deep
from orepipe.formats.pages.lexbor_walk import packed_page
from orepipe.formats.pages.reader import Page
from orepipe.miners.errors import OrepipeError
from orepipe.miners.trees.packed import PackedTree
from orepipe.miners.trees.tree import TEXT

# As in the MIME Sniffing Standard, only the start of a file tells text from binary data.
_SNIFFED = 1445


class HtmlDom:
    def __init__(self, page: Page, texts: bool, attrs: bool) -> None:
        self._parser = _parsed(page)
        self.tree = packed_page(self._parser, page.id, texts, attrs).unpacked(texts, attrs)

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


def packed_html(page: Page, attributes: Iterable[str] | None = None) -> PackedTree:
    """Without the text of scripts and styles, or the values of other `attributes` than these."""
    return packed_page(_parsed(page), page.id, code=False, only=attributes)


def _parsed(page: Page) -> LexborHTMLParser:
    # With events, each <option> has lexbor look at all the others in its list.
    return LexborHTMLParser(_markup(page), options=LexborDocumentOptions.WO_EVENTS)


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
