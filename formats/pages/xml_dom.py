"""XML. Labels are local names; a query may use the prefixes that the root declares."""

from typing import Any

from lxml import etree

from orepipe.formats.io.safe_xml import attributes_of, parse_xml
from orepipe.formats.pages.reader import Page
from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.trees.tree import TEXT, Tree


class XmlDom:
    def __init__(self, page: Page, texts: bool, attrs: bool) -> None:
        assert isinstance(page.content, bytes)
        try:
            self._root = parse_xml(page.content, page.file, page.charset)
        except DataError as error:
            raise page.error(error.cause, error.fix, error.line) from None
        # An element is its own key. Text is keyed by the element that it starts or follows.
        self._index: dict[Any, int] = {None: -1}
        labels: list[str] = []
        parents: list[int] = []
        strings: list[str | None] = []
        attributes: list[dict[str, str] | None] = []

        def add(key: Any, label: str, parent: Any, text: str | None, own: Any = None) -> None:
            self._index[key] = len(labels)
            labels.append(label)
            parents.append(self._index[parent])
            strings.append(text)
            attributes.append(own or None)

        for event, node in etree.iterwalk(self._root, ("start", "end") if texts else ("start",)):
            if event == "start":
                label = node.tag.rpartition("}")[2]
                add(node, label, node.getparent(), None, attrs and attributes_of(node))
                if texts and node.text:
                    add((node, False), TEXT, node, node.text)
            elif node.tail:
                add((node, True), TEXT, node.getparent(), node.tail)
        self.tree = Tree(
            labels, parents, page.id, {}, strings if texts else None, attributes if attrs else None
        )

    def find(self, query: str) -> list[int]:
        self._drop_default_namespace()
        prefixes = {prefix: uri for prefix, uri in self._root.nsmap.items() if prefix}
        try:
            matches = self._root.getroottree().xpath(query, namespaces=prefixes)
        except etree.XPathError as error:
            raise OrepipeError(f"{query!r} is not XPath ({error})", "CSS is for HTML") from None
        if not isinstance(matches, list):
            raise OrepipeError(f"{query!r} gives a value", "it must select nodes")
        keys = map(_key, matches)
        return sorted({self._index[key] for key in keys if key is not None and key in self._index})

    def _drop_default_namespace(self) -> None:
        """XPath 1.0 has no way to name it, and `//entry` should find what is written `<entry>`."""
        for element in self._root.iter():
            if element.prefix is None:
                element.tag = element.tag.rpartition("}")[2]


def _key(match: Any) -> Any:
    if not isinstance(match, str):
        return match
    result: Any = match
    return result.getparent() if result.is_attribute else (result.getparent(), result.is_tail)
