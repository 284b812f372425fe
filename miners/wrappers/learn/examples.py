"""Examples: pages with the values that are wanted from them, and the faults that they can have."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.packed import PackedTree
from orepipe.miners.trees.tree import Tree, fold
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Fields

MAX_NESTING = 8


@dataclass(frozen=True)
class Example:
    """A page with its `fields`, or a list page with the `records` of its first few items.

    A field has a text, a number or an object with fields of its own, or a list of one of those.
    A field that is left out is unknown on this page, and one with no values is absent from it.
    """

    page: Tree
    fields: Mapping[str, Any] = field(default_factory=dict)
    records: Sequence[Mapping[str, Any]] | None = None

    def __post_init__(self) -> None:
        records = checks.optional(
            lambda given, name: list(checks.each(given, name, "records", _checked))
        )
        checks.fields(self, page=checked_page, fields=_checked, records=records)

    @property
    def wanted(self) -> list["Wanted"]:
        """The page's fields, and then its records."""
        return [Wanted.of(each) for each in (self.fields, *(self.records or ()))]


class Wanted(NamedTuple):
    """One record of an example, with white space folded. Numbers are among the `texts`."""

    texts: dict[str, list[str]]
    objects: dict[str, list["Wanted"]]

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Wanted":
        wanted = cls({}, {})
        for name, given in fields.items():
            if is_nested(values := listed(given)):
                wanted.objects[name] = [each for each in map(cls.of, values) if each.leaves()]
            else:
                wanted.texts[name] = [text for each in values if (text := fold(str(each)))]
        return wanted

    def leaves(self, prefix: str = "") -> list[tuple[str, str]]:
        """Every text, with a name such as `comments.by`."""
        own = [(prefix + name, text) for name, texts in self.texts.items() for text in texts]
        for name, objects in self.objects.items():
            own += [leaf for each in objects for leaf in each.leaves(f"{prefix}{name}.")]
        return own

    def as_fields(self) -> Fields:
        fields: dict[str, list[str]] = {name: [] for name in self.texts}
        for name, text in self.leaves():
            fields.setdefault(name, []).append(text)
        return fields

    def has(self, name: str) -> bool:
        return bool(self.texts.get(name) or self.objects.get(name))

    def only(self, names: Collection[str]) -> "Wanted":
        texts = {name: each for name, each in self.texts.items() if name in names}
        return Wanted(texts, {name: each for name, each in self.objects.items() if name in names})

    def without(self, names: Collection[str]) -> "Wanted":
        return self.only({*self.texts, *self.objects} - {*names})


def without_bad_values(
    example: Example, pinned: Collection[str], on_bad: Callable[[Example, DataError], object]
) -> Example:
    """A field with a value that is not on the page becomes unknown, as the rest would mislead."""
    page = ExamplePage(PageIndex(example.page), {}, {})
    fields, *records = example.wanted
    leaves = (leaf for each in (fields.without(pinned), *records) for leaf in each.leaves())
    bad = set()
    for name, value in dict.fromkeys(leaves):
        try:
            if value in fields.texts.get(name, ()):
                page.check(name, value)
            else:  # only a page's own fields are read from its scripts
                page.places(name, [value])
        except DataError as error:
            on_bad(example, error)
            bad.add((name, value))

    def kept(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
        sound: dict[str, Any] = {}
        for name, given in fields.items():
            if is_nested(values := listed(given)):
                sound[name] = [kept(each, f"{prefix}{name}.") for each in values]
            elif not any((prefix + name, fold(str(each))) in bad for each in values):
                sound[name] = given
        return sound

    return Example(
        example.page, kept(example.fields), example.records and [*map(kept, example.records)]
    )


def listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def is_nested(values: Sequence[Any]) -> bool:
    return bool(values) and isinstance(values[0], Mapping)


def checked_page(value: Any, name: str) -> Any:
    if not isinstance(value, Tree | PackedTree):
        raise checks.wrong(name, "a tree, as html_tree gives", value)
    return value


def _checked(value: Any, name: str, depth: int = 0) -> dict[str, Any]:
    """As in a file of examples, None is no value."""
    if depth > MAX_NESTING:
        raise DataError(f"an example's objects are nested more than {MAX_NESTING} deep")
    fields: dict[str, Any] = {}
    for key, given in checks.mapping(value, name, "names to values").items():
        where = f"{name}[{key!r}]"
        is_one = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
        values = (
            []
            if given is None
            else [given]
            if is_one
            else checks.collection(given, where, "values")
        )
        values = list(values)
        if is_nested(values):
            values = [_checked(each, where, depth + 1) for each in values]
        else:
            values = [
                each if checks.is_number(each) else checks.text(each, where) for each in values
            ]
        fields[checks.text(key, name)] = values[0] if is_one and values else values
    return fields
