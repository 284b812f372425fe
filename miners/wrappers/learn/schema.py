"""What the examples, and the user's options, say of each field as a whole."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError, DataError
from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers.apply.extraction import Extractor
from orepipe.miners.wrappers.learn.examples import Example, Wanted, is_nested, listed
from orepipe.miners.wrappers.model import TYPES, FieldSpec, Wrapper

Schema = dict[str, FieldSpec]


def schema_of(examples: Sequence[Example], css: Any, types: Any) -> Schema:
    records = [record for example in examples for record in example.records or ()]
    schema = _inferred([each for one in examples for each in (one.fields, *(one.records or ()))])
    for name, selector in checks.mapping(
        {} if css is None else css, "css", "fields to selectors"
    ).items():
        from orepipe.miners.wrappers.apply.pins import xpath_of

        name, specs = checks.string(name, "css"), dict(walked(schema))
        spec = specs.get(name) or _new_field(name, schema, specs)
        if spec.fields:
            raise ArgumentError(
                f"`css` cannot pin {name}, which has objects; pin one of its fields"
            )
        spec.css = checks.string(selector, "css")
        spec.per_item = any(name in record for record in records)
        try:
            xpath_of(spec.css)
        except DataError as error:
            raise ArgumentError(f"`css` for {name}: {error.cause}") from None
    specs = {name: spec for name, spec in walked(schema) if not spec.fields}
    for name, kind in checks.mapping(
        {} if types is None else types, "field_types", "fields to types"
    ).items():
        if name not in specs:
            from difflib import get_close_matches

            nearest = ", ".join(get_close_matches(str(name), specs) or specs)
            raise ArgumentError(
                f"`field_types` names {name!r}, which is no field; there is {nearest}"
            )
        if kind not in TYPES:
            raise checks.wrong("field_types", f"one of {' '.join(TYPES)}", kind)
        specs[name].type = kind
    return schema


def walked(schema: Schema, prefix: str = "") -> Iterator[tuple[str, FieldSpec]]:
    for name, spec in schema.items():
        yield prefix + name, spec
        yield from walked(spec.fields, f"{prefix}{name}.")


def required_in(records: Sequence[Wanted], prefix: str = "") -> Iterator[str]:
    """The fields that each of the records has."""
    for name in (*records[0].texts, *records[0].objects) if records else ():
        if all(record.has(name) for record in records):
            yield prefix + name
    for name in dict.fromkeys(name for record in records for name in record.objects):
        objects = [each for record in records for each in record.objects.get(name, ())]
        yield from required_in(objects, f"{prefix}{name}.")


def settle_pins(wrapper: Wrapper, examples: Sequence[Example], pages: Sequence[Tree]) -> None:
    """For a pinned field that no example has, the pages show what it is like."""
    given = {name for each in examples for one in each.wanted for name, _ in one.leaves()}
    pins = {name: spec for name, spec in walked(wrapper.schema) if spec.css}
    for name, spec in pins.items():
        choices = [True, False] if wrapper.has_lists and name not in given else [spec.per_item]
        for spec.per_item in choices:
            extractor = Extractor(wrapper)
            found = [values_of(name, _records(extractor, page)) for page in pages]
            if any(values for on_page in found for values in on_page):
                break
        else:
            raise DataError(f"the selector {spec.css!r} finds no value of {name} on any page")
        if name not in given:
            spec.many = any(len(values) > 1 for on_page in found for values in on_page)
            if all(values for on_page in found for values in on_page):
                for template in wrapper.templates:
                    template.required.append(name)


def settle_notations(wrapper: Wrapper, examples: Sequence[Example], others: Sequence[Tree]) -> None:
    """A notation is kept if the values from each of a field's sources allow that one alone.

    A field whose values leave it open takes the notation of the others.
    """
    specs = {name: spec for name, spec in walked(wrapper.schema) if spec.type in ("number", "date")}
    evidence: dict[str, list[set[str]]] = {name: [] for name in specs}
    for extractor in map(Extractor, _by_source(wrapper) if specs else ()):
        pages = [(each.page, [each.fields, *(each.records or ())]) for each in examples]
        read = [(_records(extractor, page), given) for page, given in pages]
        read += [(_records(extractor, page), []) for page in others]
        for name, spec in specs.items():
            if allowed := [each for both in read for each in _allowed(name, spec.type, *both)]:
                evidence[name].append(set.intersection(*allowed))
    allows = {name: set().union(*own) if all(own) else set() for name, own in evidence.items()}
    # A site shows all its numbers in one way, but JSON and attributes have ways of their own.
    shown = specs.keys() - _stated(wrapper)
    usual = {each for name in shown if len(allows[name]) == 1 for each in allows[name]}
    for name, spec in specs.items():
        if len(allows[name]) > 1 and name in shown:
            allows[name] &= usual
        if len(allows[name]) == 1:
            spec.type += f":{allows[name].pop()}"


def _stated(wrapper: Wrapper) -> set[str]:
    return {
        name
        for template in wrapper.templates
        for name, field in (template.fields | template.item_fields).items()
        for each in field.sources
        if each.json or any(rule.source[0] == "@" for rule in each.first + each.further)
    }


def values_of(name: str, records: Iterable[Mapping[str, Any]]) -> list[list[Any]]:
    """For each record or object that could have it, the values of a field such as `comments.by`."""
    found = []
    for record in records:
        for key, values in record.items():
            if key == name:
                found.append(listed(values))
            elif name.startswith(f"{key}.") and is_nested(listed(values)):
                found += values_of(name[len(key) + 1 :], listed(values))
    return found


def _allowed(name: str, kind: str, read: Sequence[Any], given: Sequence[Any]) -> Iterator[set[str]]:
    """For each value, the notations that can read it, or that read it as the example's number."""
    from orepipe.miners.wrappers.apply.typed import readings

    numbers = {each for own in values_of(name, given) for each in own if not isinstance(each, str)}
    for values in values_of(name, read):
        for found in filter(None, (readings(text, kind) for text in values)):
            yield {notation for notation in found if found[notation] in numbers} or set(found)


def _by_source(wrapper: Wrapper) -> Iterator[Wrapper]:
    """Wrappers that read each field from its first source only, from its second, and so on."""
    fields = (field for each in wrapper.templates for field in each.fields.values())
    for at in range(max((len(field.sources) for field in fields), default=1)):
        templates = [replace(each, fields=dict(each.fields)) for each in wrapper.templates]
        for template in templates:
            for name, field in template.fields.items():
                template.fields[name] = replace(field.sources[: at + 1][-1], fallbacks=[])
        yield replace(wrapper, templates=templates)


def _records(extractor: Extractor, page: Tree) -> list[Mapping[str, Any]]:
    return [record.fields for record in extractor.extract(page).records]


def _new_field(name: str, schema: Schema, specs: Schema) -> FieldSpec:
    outer, _, own = name.rpartition(".")
    if outer in specs and specs[outer].fields:
        return specs[outer].fields.setdefault(own, FieldSpec())
    return schema.setdefault(name, FieldSpec())


def _inferred(records: Sequence[Mapping[str, Any]]) -> Schema:
    schema = {}
    for name in dict.fromkeys(name for record in records for name in record):
        given = [record[name] for record in records if name in record]
        values = [value for each in given for value in listed(each)]
        objects = [each for each in values if isinstance(each, Mapping)]
        if objects and len(objects) < len(values):
            raise DataError(f"the examples give both objects and plain values for {name}")
        if objects:
            # A list may show only its first object, so it stays a list.
            is_list = any(isinstance(each, list) and each for each in given)
            schema[name] = FieldSpec(many=is_list, fields=_inferred(objects))
        else:
            kind = "text" if all(isinstance(each, str) for each in values) else "number"
            schema[name] = FieldSpec(kind, many=any(len(listed(each)) > 1 for each in given))
    return schema
