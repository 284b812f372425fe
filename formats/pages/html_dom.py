"""HTML, parsed as a browser with scripts off parses it."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from orepipe.formats.pages.decoding import is_utf8, page_text
from orepipe.formats.pages.lexbor_parse import parse_html
from orepipe.formats.pages.lexbor_walk import packed_page
from orepipe.formats.pages.reader import Page
from orepipe.miners.core.errors import LimitError, OrepipeError
from orepipe.miners.trees.packed import SCRIPTS, PackedTree
from orepipe.miners.trees.tree import CODE_TAGS, TEXT

# As in the MIME Sniffing Standard, only the start of a file tells text from binary data.
_SNIFFED = 1445


class HtmlDom:
    def __init__(self, page: Page, texts: bool, attrs: bool) -> None:
        self._parser, packed = _parsed(page, texts=texts, attrs=attrs)
        self.tree = packed.unpacked(texts, attrs)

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
    """Given `attributes`, it lacks the values of others, and scripts unless SCRIPTS is one."""
    names = None if attributes is None else list(attributes)
    skipped = ["style"] if names is None or SCRIPTS in names else CODE_TAGS
    return _parsed(page, skipped=skipped, only=names)[1]


def _parsed(page: Page, **wanted: Any) -> tuple[LexborHTMLParser, PackedTree]:
    try:
        parser = parse_html(_markup(page))
        return parser, packed_page(parser, page.id, **wanted)
    except LimitError as error:  # one page past a limit is a bad record, which can be skipped
        raise page.error(error.cause, error.fix) from None


def _markup(page: Page) -> bytes:
    markup: Any = page.content
    if isinstance(markup, bytes):
        is_plain = page.syntax != "xhtml" and markup.find(0, 0, 4 * _SNIFFED + 3) < 0
        if is_plain and is_utf8(markup, page.charset):
            # Decoding would take a fifth of a large page's time. Bad bytes are replaced later.
            return markup.removeprefix(BOM_UTF8)
        markup = page_text(markup, page.charset)
        if (nul := markup.find("\0", 0, _SNIFFED)) >= 0 and not markup.lstrip().startswith("<"):
            line = markup.count("\n", 0, nul) + 1
            raise page.error("this is binary data, not HTML", "check the file's name", line)
    if page.syntax == "xhtml":
        from orepipe.formats.pages.xhtml import as_html

        markup = as_html(markup)
    return markup.encode()
