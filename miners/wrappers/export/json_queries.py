"""Spells out a wrapper's JSON path, which passes through arrays unasked, as strict JSONPath."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from orepipe.miners.wrappers.model import ANY_KEY, JsonPath
from orepipe.miners.wrappers.scripts.json_path import plain_text
from orepipe.miners.wrappers.scripts.page_json import PageJson, objects_in

MAX_QUERIES = 256
# A key, a position, or a key with the text that it must have.
Step = str | int | tuple[str, ...]


class JsonQuery(NamedTuple):
    """As RFC 9535 reads it. With a `type`, it starts at the objects below the root that have it."""

    script: str
    type: str
    has_types: bool  # whether `@type` is an array
    steps: tuple[Step, ...]
    is_html: bool = False  # whether the strings hold tags or entities

    def __str__(self) -> str:
        test = f"[?@=={self.type!r}]" if self.has_types else f"=={self.type!r}"
        start = f"$..[?@['@type']{test}]" if self.type else "$"
        return start + "".join(map(_spelt, self.steps))

    def values(self, page: PageJson) -> list[str]:
        nodes = page.documents(self.script)
        if self.type:
            below = (each for root in nodes for each in objects_in(root) if each is not root)
            nodes = [each for each in below if self._has_type(each.get("@type"))]
        for step in self.steps:
            nodes = [member for node in nodes for member in _members(node, step)]
        texts = [node if isinstance(node, str) else str(node).lower() for node in nodes]
        return [*map(plain_text, texts)] if self.is_html else texts

    def _has_type(self, own: Any) -> bool:
        return isinstance(own, list) and self.type in own if self.has_types else own == self.type


def json_queries(path: JsonPath) -> Iterator[JsonQuery]:
    """With and without an array at each step."""
    starts = [("", False), *([(path.type, False), (path.type, True)] if path.type else [])]
    ends = (ANY_KEY, 0) if path.position is None else (path.position,)
    ways: list[Any] = [
        [(), (ANY_KEY,)],
        *([(key,), (key, ANY_KEY), *((key, end) for end in ends)] for key in path.keys),
    ]
    if path.where:
        ways[-2] = [(*path.keys[-2:-1], path.where)]
    for *parts, (kind, has_types) in islice(product(*ways, starts), MAX_QUERIES):
        yield JsonQuery(
            path.script, kind, has_types, tuple(step for part in parts for step in part)
        )


def _members(node: Any, step: Step) -> list[Any]:
    if step == ANY_KEY:
        return (
            list(node.values())
            if isinstance(node, dict)
            else node
            if isinstance(node, list)
            else []
        )
    if isinstance(step, tuple):
        objects = (each for each in _members(node, ANY_KEY) if isinstance(each, dict))
        return [each for each in objects if each.get(step[0]) == step[1]]
    if isinstance(step, int):
        return [node[step]] if isinstance(node, list) and -len(node) <= step < len(node) else []
    return [node[step]] if isinstance(node, dict) and step in node else []


def _spelt(step: Step) -> str:
    if step == ANY_KEY:
        return "[*]"
    if isinstance(step, tuple):
        return "[?@[{!r}]=={!r}]".format(*step)
    return f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{step!r}]"
