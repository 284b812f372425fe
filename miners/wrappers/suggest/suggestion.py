"""From some pages of one template to examples that `learn_wrapper` takes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers.suggest.fields import Field, ranked, slot_fields, usable
from orepipe.miners.wrappers.suggest.records import Item, find_records
from orepipe.miners.wrappers.suggest.slots import Part, SlotFinder, list_slots
from orepipe.miners.wrappers.suggest.stated import item_fields, json_of, page_fields
from orepipe.miners.wrappers.suggest.units import Layout, units_of

EXAMPLE_PAGES, EXAMPLE_RECORDS = 3, 5
MAX_ITEMS = 300  # more would tell nothing new of a list's fields

Fields = dict[str, list[str]]


class Suggestion(NamedTuple):
    """A page's suggested `fields`, the most promising first, and its first `records` if any."""

    id: str
    template: int
    fields: Fields
    records: list[Fields] | None = None


def suggest_for(trees: Sequence[Tree], template: int, max_fields: int) -> list[Suggestion]:
    """The pages that show the most of the fields. None, if no field is found."""
    items, columns, candidates = candidates_of(trees)
    columns = columns[: max_fields // 2 or 1]
    fields = ranked(candidates, max_fields - len(columns))
    names = {each.name for each in columns}
    fields = [replace(e, name=f"page_{e.name}") if e.name in names else e for e in fields]
    listed = {item.page_number for item in items} if columns else range(len(trees))
    suggestions = []
    for number in _showing_most(fields, sorted(listed), EXAMPLE_PAGES):
        own = [at for at, item in enumerate(items) if item.page_number == number]
        records = [_values(columns, at) for at in _first_records(columns, own)] if columns else None
        # The learner refuses values that no one path in the JSON leads to.
        stated = json_of(trees[number])
        own_fields = [
            each
            for each in fields
            if not each.is_only_json
            or (number in each.values and stated.paths(each.values[number]))
        ]
        values = _values(own_fields, number)
        suggestions.append(Suggestion(trees[number].id, template, values, records))
    return [each for each in suggestions if each.fields or each.records]


def candidates_of(trees: Sequence[Tree]) -> tuple[list[Item], list[Field], list[Field]]:
    """The pages' records, the ranked fields of those, and all that could be a field of a page."""
    pages = list(map(Layout, trees))
    parts = [Part(page, units) for page, units in zip(pages, units_of(pages), strict=True)]
    items = find_records(parts, SlotFinder(parts).constants)
    columns = _record_fields(items[:MAX_ITEMS]) if items else []
    if columns:
        parts = [_without(part, number, items) for number, part in enumerate(parts)]
    found = slot_fields(chain(SlotFinder(parts).slots(), list_slots(parts)), parts)
    return items[:MAX_ITEMS], columns, usable(chain(found, page_fields(parts)), len(parts))


def _record_fields(items: Sequence[Item]) -> list[Field]:
    parts = [item.part for item in items]
    found = slot_fields(SlotFinder(parts).slots(), parts)
    fields = chain(found, item_fields(parts, [item.end for item in items]))
    return ranked(usable(fields, len(parts)))


def _without(part: Part, number: int, items: Sequence[Item]) -> Part:
    taken = {unit.node for item in items if item.page_number == number for unit in item.part.units}
    return part._replace(units=[unit for unit in part.units if unit.node not in taken])


def _showing_most(fields: Sequence[Field], parts: Sequence[int], count: int) -> list[int]:
    """Each next one adds the most values that the others lack, and so differs from them."""
    chosen: list[int] = []

    def gain(part: int) -> float:
        others = ([each.values.get(other) for other in chosen] for each in fields)
        return sum(
            1 / (1 + sum(map(bool, seen))) ** 2
            for each, seen in zip(fields, others, strict=True)
            if part in each.values and each.values[part] not in seen
        )

    for _ in parts[:count]:
        chosen.append(max((part for part in parts if part not in chosen), key=gain))
    return sorted(chosen)


def _first_records(fields: Sequence[Field], items: Sequence[int]) -> list[int]:
    """The first few, and the first to have each field."""
    firsts = {next((at for at in items if at in each.values), items[0]) for each in fields}
    return sorted(firsts.union(items[:EXAMPLE_RECORDS]))


def _values(fields: Sequence[Field], part: int) -> Fields:
    return {each.name: each.values[part] for each in fields if part in each.values}
