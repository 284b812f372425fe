"""A path to values in a page's JSON. It allows for the ways in which sites vary one document.

An array and a single value are alike, an object may be given by its `@id`, a plain value may stand
where an object is expected, and the members of a list may be gathered in groups.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import unescape
from typing import Any

from orepipe.miners.trees.tree import fold
from orepipe.miners.wrappers.scripts.page_json import MAX_DEPTH, PageJson, objects_in

ANY_KEY = "*"
_BLOCK_TAG = re.compile(r"</?(?:br|p|li|div|h\d|td|tr)\b[^<>]*+>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
# Without its semicolon, `&copy=1` is part of an address.
_ENTITY = re.compile(r"&(?:amp;)*+#?\w++;|&amp;")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class JsonPath:
    """From the first object of the `@type` `type`, or else from the root, along `keys`.

    >>> from orepipe.formats.wrappers.page_input import html_page
    >>> page = html_page('<script>shop = {"tags": [{"name": "a"}, {"name": "b &amp; c"}]}</script>')
    >>> path = JsonPath("shop", ("tags", "name"))
    >>> str(path), path.values(PageJson(page))
    ('$.tags.name', ['a', 'b & c'])
    """

    script: str
    keys: tuple[str, ...]
    type: str = ""
    position: int | None = None  # of the one value that is wanted, from 0, or from -1 for the last
    headings: bool = False  # whether a group's own texts come before its members
    lines: bool = False  # whether each line of a text is a value

    def __str__(self) -> str:
        start = f"$..[?@['@type']=={self.type!r}]" if self.type else "$"
        steps = (f".{key}" if re.fullmatch(r"\*|[^\W\d]\w*", key) else f"[{key!r}]" for key in self.keys)
        return start + "".join(steps) + ("" if self.position is None else f"[{self.position}]")

    def values(self, page: PageJson) -> list[str]:
        roots = page.documents(self.script)
        if self.type:
            starts: Iterable[list[Any]] = (
                [each] for each in objects_in(roots) if self.type in members(each.get("@type"))
            )
        else:
            starts = [members(roots)]
        values = next(filter(None, (self._values_from(page, nodes) for nodes in starts)), [])
        return values if self.position is None else values[self.position :][:1]

    def _values_from(self, page: PageJson, nodes: list[Any]) -> list[str]:
        for key in self.keys[:-1]:
            # Many references to one object must not multiply at each step.
            objects = {id(each): each for each in nodes if isinstance(each, dict)}.values()
            nodes = [member for each in objects for member in self._members(page, each, key)]
        texts = self._leaves(page, nodes, 0)
        if self.lines:
            texts = (line for text in texts for line in _BLOCK_TAG.sub("\n", text).splitlines())
        return list(filter(None, map(plain_text, texts)))

    def _members(self, page: PageJson, node: dict[str, Any], key: str) -> list[Any]:
        if key == ANY_KEY:
            return members(list(node.values()))
        return members((node if key in node else page.resolved(self.script, node)).get(key))

    def _leaves(self, page: PageJson, nodes: list[Any], depth: int) -> Iterator[str]:
        for node in nodes:
            if isinstance(node, str):
                yield node
            elif own := _texts(self._members(page, node, self.keys[-1])):
                yield from own
            elif self.position is None and depth < MAX_DEPTH:
                inner = [each for each in members(list(node.values())) if isinstance(each, dict)]
                if grouped := list(self._leaves(page, inner, depth + 1)):
                    if self.headings:
                        yield from _texts(node[key] for key in node if not key.startswith("@"))
                    yield from grouped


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
        text = _ENTITY.sub(lambda found: unescape(re.sub("^&(amp;)+", "&", found[0])), text)
    if "<" in text:
        text = _TAG.sub("", _BLOCK_TAG.sub(" ", text))
    return fold(text if text.isascii() else _SURROGATE.sub("\ufffd", text))


def _texts(values: Iterable[Any]) -> list[str]:
    return [each for each in values if isinstance(each, str)]
