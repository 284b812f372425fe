"""HTML, parsed as a browser with scripts off parses it."""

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
        root = self._parser.root
        assert root is not None and root.parent is not None
        self._index = index = {root.parent.mem_id: -1}
        labels: list[str] = []
        parents: list[int] = []
        nodes = []
        for node in root.traverse(include_text=texts):
            tag = node.tag
            if tag == "-text":
                tag = TEXT
            elif node.is_element_node:
                index[node.mem_id] = len(labels)
            else:
                continue
            labels.append(tag)  # type: ignore[arg-type]
            parents.append(index[node.parent.mem_id])  # type: ignore[union-attr]
            nodes.append(node)
        self.tree = Tree(labels, parents, page.id)
        if texts:
            self.tree.texts = [node.text_content for node in nodes]
        if attrs:
            self.tree.attrs = [_filled(node.attributes) for node in nodes]

    def find(self, query: str) -> list[int]:
        try:
            matches = self._parser.css(query)
        except SelectolaxError:
            raise OrepipeError(f"{query!r} is not a CSS selector", "XPath is for XML") from None
        return sorted({self._index[node.mem_id] for node in matches if node.mem_id in self._index})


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
