"""The kinds of record that pass between the tools, for telling a user of a wrong pipe."""

from typing import Any, NamedTuple

from orepipe.formats.json.jsonl import brief
from orepipe.miners.core.errors import DataError


class Kind(NamedTuple):
    noun: str
    keys: tuple[str, ...]
    makers: str


# The first whose keys a record has names it.
KINDS = {
    "tree": Kind("a tree", ("labels", "parents"), "dom2trees makes trees from pages"),
    "concept": Kind("a concept", ("intent",), "fca-lattice makes concepts"),
    "rule": Kind("a rule", ("if", "then"), "streamcompress --emit rules makes rules"),
    "set": Kind(
        "a set",
        ("items",),
        "treemine --per-tree, word-features and mail-links make sets, "
        "and --items-key names another key",
    ),
    "page": Kind(
        "a page",
        ("html",),
        "give HTML files, or name the format with --from html or json",
    ),
    "document": Kind(
        "a document",
        ("text",),
        "dom2trees --to docs makes documents from pages, and --text-key names another key",
    ),
    "fields": Kind("a page's fields", ("fields",), "wrapper-apply writes lines of that shape"),
    "pair": Kind("an extracted pair", ("record",), "bootstrap-extract writes lines of that shape"),
    "entry": Kind("a thesaurus entry", ("labels",), "thesaurus-extend writes lines of that shape"),
}


def wrong_kind(value: Any, wanted: str) -> DataError:
    """
    >>> print(wrong_kind({"items": []}, "tree"))
    expected a tree, with "labels" and "parents", but got a set; dom2trees makes trees from pages
    """
    kind = KINDS[wanted]
    expected = f"expected {kind.noun}, with {' and '.join(map(brief, kind.keys))}"
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        return DataError(
            f"{expected}, but got an array of records", "write one per line with jq -c '.[]'"
        )
    return DataError(f"{expected}, but got {_describe(value)}", kind.makers)


def kind_of(record: dict[str, Any]) -> Kind | None:
    return next((kind for kind in KINDS.values() if all(map(record.__contains__, kind.keys))), None)


def _describe(value: Any) -> str:
    if not isinstance(value, dict):
        return brief(value)
    kind = kind_of(value)
    return kind.noun if kind else f"an object with the keys {brief(list(value))}"
