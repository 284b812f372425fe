"""From example pages to a wrapper."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.packed import PackedTree
from orepipe.miners.trees.tree import Tree, fold
from orepipe.miners.wrappers.apply.extraction import Extractor
from orepipe.miners.wrappers.features.extractor import SPELLINGS
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Fields
from orepipe.miners.wrappers.learn.fields import learn_fields
from orepipe.miners.wrappers.learn.listings import learn_items
from orepipe.miners.wrappers.learn.matching import same_in_any_order
from orepipe.miners.wrappers.learn.template_clustering import cluster_by_template, template_of
from orepipe.miners.wrappers.model import Template, Wrapper

# Further pages without examples would tell little more about the template.
MAX_OTHER_PAGES = 20
# Of many examples, each round adds so many of those that the wrapper still gets wrong.
EXAMPLES_PER_ROUND = 12
MAX_ROUNDS = 5
MAX_RECORDS = 20


@dataclass(frozen=True)
class Example:
    """A page with its `fields`, or a list page with the `records` of its first few items.

    A field that is left out is unknown on this page, and one with no values is absent from it.
    """

    page: Tree
    fields: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    records: Sequence[Mapping[str, str | Sequence[str]]] | None = None

    def __post_init__(self) -> None:
        records = checks.optional(
            lambda given, name: list(checks.each(given, name, "records", _fields))
        )
        checks.fields(self, page=_page, fields=_fields, records=records)


class Miss(NamedTuple):
    """A field that the wrapper does not read as the example has it."""

    example: Example
    field: str
    wanted: Sequence[str]
    found: Sequence[str]


def learn_wrapper(examples: Sequence[Example], other_pages: Iterable[Tree] = ()) -> Wrapper:
    """`other_pages` help to tell the template from the data."""
    examples = list(checks.instances(examples, "examples", Example))
    pages = islice(checks.collection(other_pages, "other_pages", "trees"), MAX_OTHER_PAGES)
    others = list(checks.each(pages, "other_pages", "trees", _page))
    if not any(values for each in examples for fields in _all(each) for values in fields.values()):
        raise DataError("no example has a value", "copy the wanted values from a page or two")
    names = {name: None for each in examples for fields in _all(each) for name in fields}
    used: dict[int, Example] = {}
    wrong = {id(example): example for example in examples}
    for _ in range(MAX_ROUNDS):
        step = -(-len(wrong) // EXAMPLES_PER_ROUND)
        used |= dict(islice(wrong.items(), 0, None, step))
        wrapper = Wrapper(list(names), list(_templates(list(used.values()), others)))
        unused = [example for example in examples if id(example) not in used]
        wrong = {id(miss.example): miss.example for miss in misses(wrapper, unused)}
        if not wrong:
            break
    for example in wrong.values():
        _check_values(example)
    return wrapper


def misses(wrapper: Wrapper, examples: Iterable[Example]) -> Iterator[Miss]:
    """Where the wrapper reads the examples otherwise. Each record is held to its closest item."""
    return _misses(Extractor(wrapper), checks.instances(examples, "examples", Example))


def _misses(extractor: Extractor, examples: Iterable[Example]) -> Iterator[Miss]:
    for example in examples:
        found = [record.fields for record in extractor.extract(example.page).records] or [{}]
        fields, *records = _all(example)
        # Records mostly come in the page's order, and then need no search.
        for wanted, likeliest in [(fields, found[0]), *zip(records, cycle(found))]:
            if _differing(wanted, likeliest):
                closest = min((_differing(wanted, each) for each in found), key=len)
                yield from (Miss(example, name, wanted[name], closest[name]) for name in closest)


def _page(value: Any, name: str) -> Any:
    if not isinstance(value, Tree | PackedTree):
        raise checks.wrong(name, "a tree, as html_tree gives", value)
    return value


def _fields(value: Any, name: str) -> dict[str, str | list[str]]:
    """As in a file of examples, a number is its text, and None is no value."""
    fields: dict[str, str | list[str]] = {}
    for key, given in checks.mapping(value, name, "names to values").items():
        values = [] if given is None else checks.texts(given, f"{name}[{key!r}]")
        fields[checks.text(key, name)] = given if isinstance(given, str) else values
    return fields


def _differing(wanted: Fields, found: Fields) -> Fields:
    return {
        name: found.get(name, [])
        for name, values in wanted.items()
        if not same_in_any_order(found.get(name, []), values)
    }


def _templates(examples: Sequence[Example], other_pages: Sequence[Tree]) -> Iterator[Template]:
    spellings = dict(SPELLINGS)
    for is_list in (False, True):
        records = {}
        for example in examples:
            if (example.records is not None) == is_list:
                fields, *given = _all(example)
                page = ExamplePage(PageIndex(example.page, spellings), spellings, fields, given)
                records[page] = _telling(given)
        if not records:
            continue
        others = [ExamplePage(PageIndex(page, spellings), spellings, {}) for page in other_pages]
        for cluster in cluster_by_template(list(records), others):
            own = {page: records[page] for page in cluster if page in records}
            template = template_of(cluster)
            template.fields = learn_fields(list(own))
            template.items, template.item_fields = learn_items(own)
            yield template


def _telling(records: Sequence[Fields]) -> list[Fields]:
    """The first few, and each later one that is the first to have a field."""
    kept: list[Fields] = []
    seen: set[str] = set()
    for record in records:
        names = {name for name, values in record.items() if values}
        if names and (len(kept) < MAX_RECORDS or not names <= seen):
            kept.append(record)
            seen |= names
    return kept


def _check_values(example: Example) -> None:
    page = ExamplePage(PageIndex(example.page), {}, {})
    for fields in _all(example):
        for name, values in fields.items():
            for value in values:
                page.check(name, value)


def _all(example: Example) -> list[Fields]:
    """The page's fields and then its records, with white space folded."""
    return [
        {name: _folded(values) for name, values in fields.items()}
        for fields in (example.fields, *(example.records or ()))
    ]


def _folded(values: str | Sequence[str]) -> list[str]:
    folded = map(fold, [values] if isinstance(values, str) else values)
    return list(filter(None, folded))
