"""Suggested fields, as lines of an examples file or as a table to read."""

from collections.abc import Sequence
from typing import Any

from orepipe.formats.output.terminal import printable
from orepipe.miners.wrappers.suggest.suggestion import Fields, Suggestion

VALUE_WIDTH, SAMPLES = 32, 3


def example_record(suggestion: Suggestion) -> dict[str, Any]:
    return {key: value for key, value in suggestion._asdict().items() if value is not None}


def field_table(suggestions: Sequence[Suggestion], pages: int) -> str:
    """Each field of one template, with its values on the example pages or in the first records."""
    first = suggestions[0]
    lines = [f"Template {first.template}: {pages:,} page{'s' * (pages > 1)}, such as {first.id}"]
    if first.records:
        lines += [
            "Each record has:",
            *_rows([r for each in suggestions for r in each.records or ()]),
        ]
        lines += ["Each page has:"] * any(each.fields for each in suggestions)
    lines += _rows([each.fields for each in suggestions])
    return printable("\n".join(lines)) + "\n\n"


def _rows(examples: Sequence[Fields]) -> list[str]:
    names = dict.fromkeys(name for each in examples for name in each)
    width = max(map(len, names), default=0)
    return [
        f"  {name:{width}}  "
        + " | ".join([_cell(e[name]) for e in examples if name in e][:SAMPLES])
        for name in names
    ]


def _cell(values: list[str]) -> str:
    more = f" (+{len(values) - 1})" * (len(values) > 1)
    room = VALUE_WIDTH - len(more)
    return (values[0] if len(values[0]) <= room else values[0][: room - 1] + "…") + more
