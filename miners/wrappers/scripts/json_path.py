"""A path to values in a page's JSON. It allows for the ways in which sites vary one document.

An array and a single value are alike, an object may be given by its `@id`, a plain value may stand
where an object is expected, and the members of a list may be gathered in groups.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from orepipe.miners.wrappers.apply.cuts import apply_cut
from orepipe.miners.wrappers.apply.reading import as_shown, is_label
from orepipe.miners.wrappers.model import ANY_KEY, JsonPath
from orepipe.miners.wrappers.scripts.page_json import MAX_DEPTH, PageJson, objects_in

# References to one object could otherwise multiply at each step.
MAX_VALUES = 1_000_000
_BLOCK_TAG = re.compile(r"</?(?:br|p|li|div|h\d|td|tr)\b[^<>]*+>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
# Without its semicolon, `&copy=1` is part of an address.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")
_SURROGATE = re.compile("[\ud800-\udfff]")


class JsonReader:
    """
    >>> from orepipe.formats.wrappers.page_input import html_page
    >>> page = html_page('<script>shop = {"tags": [{"name": "a"}, {"name": "b &amp; c"}]}</script>')
    >>> JsonReader(JsonPath("shop", ("tags", "name")), PageJson(page)).values()
    ['a', 'b & c']
    """

    def __init__(self, path: JsonPath, page: PageJson) -> None:
        self._path = path
        self._page = page

    def values(self, labels: bool = True) -> list[str]:
        """Without `labels`, a plain member such as "Extras:" is left out."""
        self._labels = labels
        path, roots = self._path, self._page.documents(self._path.script)
        starts: Iterable[list[Any]] = [members(roots)]
        if path.type:
            starts = ([each] for each in objects_in(roots) if path.type in types_of(each))
        texts = next(filter(None, map(self._texts_from, starts)), [])
        if path.position is not None:
            texts = texts[path.position :][:1]
        return [value for text in texts for value in apply_cut(path.cut, text)]

    def _texts_from(self, nodes: list[Any]) -> list[str]:
        *steps, _ = self._path.keys
        for key in steps:
            nodes = list(
                islice(chain.from_iterable(self._members(n, key) for n in nodes), MAX_VALUES)
            )
        if self._path.where:
            key, text = self._path.where
            nodes = [each for each in nodes if isinstance(each, dict) and each.get(key) == text]
        texts: Iterable[str] = islice(self._leaves(nodes, 0), MAX_VALUES)
        if self._path.lines:
            texts = (line for text in texts for line in lines_of(text))
        return list(filter(None, map(plain_text, texts)))

    def _members(self, node: Any, key: str) -> list[Any]:
        if not isinstance(node, dict):
            return []
        if key == ANY_KEY:
            return members(list(node.values()))
        return members(
            (node if key in node else self._page.resolved(self._path.script, node)).get(key)
        )

    def _leaves(self, nodes: list[Any], depth: int) -> Iterator[str]:
        # Only a list that was reached by a key has members that may be groups.
        has_groups = self._path.position is None and len(self._path.keys) > 1 and depth < MAX_DEPTH
        for node in nodes:
            if isinstance(node, str):
                yield from [node] if node is nodes[-1] else self._unlabelled([node])
            elif own := _texts(self._members(node, self._path.keys[-1])):
                is_list = len(self._path.keys) == 1
                yield from [*self._unlabelled(own[:-1]), own[-1]] if is_list else own
            elif has_groups:
                inner = [each for each in members(list(node.values())) if isinstance(each, dict)]
                if grouped := list(self._leaves(inner, depth + 1)):
                    if self._path.headings:
                        yield from _texts(node[key] for key in node if not key.startswith("@"))[:1]
                    yield from grouped

    def _unlabelled(self, texts: list[str]) -> list[str]:
        return [each for each in texts if self._labels or not is_label(each.strip())]


def types_of(node: dict[str, Any]) -> list[str]:
    return _texts(members(node.get("@type")))


def lines_of(text: str) -> list[str]:
    return _BLOCK_TAG.sub("\n", text).splitlines()


def members(value: Any, depth: int = 0) -> list[Any]:
    """The objects and texts that a value is or, through arrays, holds."""
    if isinstance(value, list):
        return [each for part in value if depth < MAX_DEPTH for each in members(part, depth + 1)]
    if isinstance(value, bool):
        return [str(value).lower()]
    return [value] if isinstance(value, dict | str) else []


def plain_text(text: str) -> str:
    """Sites put HTML into JSON strings, often escaped twice.

    >>> plain_text("<p>Salt &amp;amp; <b>pep</b>per</p><p>?a&copy=1</p>")
    'Salt & pepper ?a&copy=1'
    """
    if "&" in text:
        from html import unescape

        text = _ENTITY.sub(lambda found: unescape("&" + found[1]), text)
    if "<" in text:
        text = _TAG.sub("", _BLOCK_TAG.sub(" ", text))
    return as_shown(text if text.isascii() else _SURROGATE.sub("\ufffd", text))


def _texts(values: Iterable[Any]) -> list[str]:
    return [each for each in values if isinstance(each, str)]
