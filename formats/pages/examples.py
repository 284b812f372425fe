"""Example values for pages: lines of `{"id": "0001.htm", "fields": {"title": ["Game Over"]}}`."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import fold

Fields = Mapping[str, Sequence[str]]
MAX_NESTING = 8


@dataclass(frozen=True)
class Example:
    """A page's `fields`, or for a list page its `records`. White space is folded.

    A field has a list of texts, numbers or objects, or else one object.
    """

    id: str
    line: int
    fields: Mapping[str, Any]
    records: Sequence[Mapping[str, Any]] | None = None


class Examples:
    """An example's id is the page's id, or its path from the folder of the examples file."""

    def __init__(self, source: Source) -> None:
        self.file = source.name
        if source.name.lower().endswith((".csv", ".tsv")):
            raise source.error("examples are JSONL", 'write {"id": PAGE, "fields": {...}} for each')
        self.all = list(jsonl.read(source, _parse))
        if not self.all:
            raise source.error("there are no examples in it")
        self._by_id: dict[str, Example] = {}
        for example in self.all:
            if self._by_id.setdefault(example.id, example) is not example:
                cause = f"a second example for {example.id}"
                source.reject(cause, "merge the two", example.line)
        self.all = list(self._by_id.values())
        # Where both readings of an id name a page, the one beside the examples file wins.
        self._by_path = {
            os.path.realpath(os.path.join(folder, example.id)): example
            for folder in ("", os.path.dirname(source.path))
            for example in self.all
        }

    def of(self, page_id: str) -> Example | None:
        return self._by_id.get(page_id) or self._by_path.get(os.path.realpath(page_id))

    @cached_property
    def filled_fields(self) -> list[str]:
        """The fields that have a value in some example."""
        return list({name: 0 for each in self.all for name in each.fields if each.fields[name]})

    def values_on(self, page_id: str) -> Fields:
        """The page's values of each of the `filled_fields`."""
        example = self.of(page_id)
        if example is None:
            raise DataError(f"it has no example in {self.file}")
        return {name: _texts(name, example.fields.get(name, [])) for name in self.filled_fields}

    def check_all_matched(self, lines_matched: set[int]) -> None:
        for error in self.unmatched(lines_matched):
            raise error

    def unmatched(self, lines_matched: set[int]) -> Iterator[DataError]:
        for example in self.all:
            if example.line not in lines_matched:
                yield DataError(
                    f"the example {example.id} matches no page",
                    "give the page's id, or its path from the examples file's folder",
                    file=self.file,
                    line=example.line,
                )


def _parse(value: Any, line: int) -> Example:
    if not isinstance(value, dict) or not ("fields" in value or "records" in value):
        raise wrong_kind(value, "fields")
    if "id" not in value:
        raise DataError('the example has no "id"', "give the path of its page")
    page_id = jsonl.as_text(value["id"], "the id")
    if "\0" in page_id:
        raise DataError("the id holds a NUL character")
    records = value.get("records")
    if records is not None and not isinstance(records, list):
        raise DataError(f'"records" is {jsonl.brief(records)}', "it must be a list of objects")
    return Example(
        page_id,
        line,
        _fields(value.get("fields", {})),
        None if records is None else [_fields(record) for record in records],
    )


def _fields(value: Any, depth: int = 0) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise DataError(f"the fields are {jsonl.brief(value)}", 'write {"name": ["value"]}')
    if depth > MAX_NESTING:
        raise DataError(f"the example's objects are nested more than {MAX_NESTING} deep")
    fields: dict[str, Any] = {}
    for name, given in value.items():
        values = given if isinstance(given, list) else [] if given is None else [given]
        if values and all(isinstance(each, dict) for each in values):
            objects = [_fields(each, depth + 1) for each in values]
            fields[name] = objects if isinstance(given, list) else objects[0]
        else:
            texts = zip(values, _texts(name, values), strict=True)
            fields[name] = [e if type(e) in (int, float) else text for e, text in texts if text]
    return fields


def _texts(name: str, values: Any) -> list[str]:
    values = values if isinstance(values, list) else [values]
    return [fold(jsonl.as_text(each, f"a value of {name}")) for each in values]
