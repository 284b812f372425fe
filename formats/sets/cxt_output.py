"""Writes a context in Burmeister's format, which ConExp, fcaR and `concepts` read."""

from collections.abc import Iterator, Sequence

from orepipe.formats.diagram.text import one_line
from orepipe.miners.concepts.context import Context


def cxt_names(context: Context) -> list[str]:
    """The objects, then the attributes. Other programs need each on one line, and once only."""
    taken: dict[str, int] = {}
    attributes = list(_distinct(context.attributes, taken))
    return [*_distinct(context.objects, taken), *attributes]


def cxt_lines(context: Context, names: Sequence[str]) -> Iterator[bytes]:
    yield f"B\n\n{len(context.rows)}\n{len(context.columns)}\n\n".encode()
    yield "".join(f"{name}\n" for name in names).encode()
    blank, cross = b"." * len(context.columns) + b"\n", ord("X")
    for row in context.rows:
        marks = bytearray(blank)
        for attribute in row:
            marks[attribute] = cross
        yield bytes(marks)


def _distinct(names: Sequence[str], taken: dict[str, int]) -> Iterator[str]:
    """`taken` has the last number that was put after each name."""
    for name in names:
        spelt = first = " ".join(one_line(name).strip().splitlines()) or "(no name)"
        while spelt in taken:
            taken[first] += 1
            spelt = f"{first} ({taken[first]})"
        taken[spelt] = 1
        yield spelt
