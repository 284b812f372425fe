"""Tree records: `{"id", "labels", "parents"}` in preorder, and `marks`, `texts` or `attrs`."""

from collections.abc import Iterable
from itertools import chain
from types import NoneType
from typing import Any

from orepipe.formats.json.jsonl import as_text, brief, id_of
from orepipe.formats.json.kinds import wrong_kind
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree


def tree_record(tree: Tree) -> dict[str, Any]:
    record: dict[str, Any] = {"id": tree.id, "labels": tree.labels, "parents": tree.parents}
    if tree.marks:
        record["marks"] = tree.marks
    if tree.texts is not None:
        record["texts"] = tree.texts
    if tree.attrs is not None:
        record["attrs"] = tree.attrs
    return record


def parse_tree(value: Any, line: int, id_key: str = "id") -> Tree:
    if not isinstance(value, dict) or "labels" not in value or "parents" not in value:
        raise wrong_kind(value, "tree")
    labels = _list(value, "labels")
    if not _are_all(labels, str):
        labels = [as_text(label, "a label") for label in labels]
    tree = Tree(
        labels,
        _list(value, "parents", len(labels)),
        id_of(value, id_key, line),
        {} if value.get("marks") is None else value["marks"],
    )
    tree.check()
    if value.get("texts") is not None:
        tree.texts = _list(value, "texts", len(labels))
        if not _are_all(tree.texts, str, NoneType):
            raise DataError('"texts" must hold a string or null for each node')
    if value.get("attrs") is not None:
        tree.attrs = attrs = _list(value, "attrs", len(labels))
        values = chain.from_iterable(map(dict.values, filter(None, attrs)))
        if not (_are_all(attrs, dict, NoneType) and _are_all(values, str)):
            raise DataError('"attrs" must hold an object of strings, or null, for each node')
    return tree


def _list(record: dict[str, Any], key: str, nodes: int | None = None) -> list[Any]:
    value = record[key]
    if not isinstance(value, list):
        raise DataError(f'"{key}" is {brief(value)}', "it must be a list")
    if nodes is not None and len(value) != nodes:
        raise DataError(
            f'the lengths of "labels" ({nodes}) and "{key}" ({len(value)}) differ',
            "give one entry for each node",
        )
    return value


def _are_all(values: Iterable[Any], *kinds: type) -> bool:
    return set(map(type, values)).issubset(kinds)
