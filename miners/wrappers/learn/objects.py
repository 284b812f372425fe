"""Learns the fields of one record, and the objects within it."""

from collections.abc import Mapping, Sequence

from orepipe.miners.wrappers.learn.example_page import ExamplePage
from orepipe.miners.wrappers.learn.examples import Wanted
from orepipe.miners.wrappers.learn.fields import learn_fields
from orepipe.miners.wrappers.learn.schema import Schema
from orepipe.miners.wrappers.model import Field, Listing

Records = Mapping[ExamplePage, Sequence[Wanted]]


def learn_record(
    wanted: Mapping[ExamplePage, Wanted], schema: Schema
) -> tuple[dict[str, Field], dict[str, Listing]]:
    """From pages or items with one record each: its plain fields, and those that have objects."""
    for page, record in wanted.items():
        page.fields = {
            n: v for n, v in record.texts.items() if not (schema[n].css or schema[n].fields)
        }
    fields = learn_fields(list(wanted))
    objects = {}
    for name, spec in schema.items():
        if any(record.objects.get(name) for record in wanted.values()):
            from orepipe.miners.wrappers.learn.listings import learn_listing

            known = (page for page, each in wanted.items() if name in {*each.texts, *each.objects})
            given = {page: wanted[page].objects.get(name, []) for page in known}
            objects[name] = (learn_listing if spec.many else _one_object)(given, spec.fields)
    return fields, objects


def _one_object(given: Records, schema: Schema) -> Listing:
    absent = Wanted({name: [] for name in schema}, {})
    fields, objects = learn_record(
        {page: [*each, absent][0] for page, each in given.items()}, schema
    )
    return Listing(item_fields=fields, item_objects=objects)
