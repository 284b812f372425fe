"""The lines of text on a node, the room that they need, and the legend that explains them."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from orepipe.formats.output.terminal import printable
from orepipe.miners.concepts.diagram import Diagram, DiagramNode

MAX_LINES = 6
MAX_NAME_WIDTH = 420
FONT_SIZE = 13
FONTS = "Helvetica, Arial, sans-serif"

INK = "#1f2933"
ATTRIBUTE_INK = "#14508c"
ATTRIBUTE_PAPER = "#dcebfa"
OBJECT_PAPER = "#fdf1d6"
LINE_INK = "#8794a1"

# XML has no way to write the last two.
_BREAKS = re.compile("[\t\n\ufffe\uffff]")


class Label(NamedTuple):
    attributes: list[str]
    objects: list[str]


class Hint(NamedTuple):
    """A row of the legend: a sample on its kind of paper, or a count with none."""

    sample: str
    paper: str | None
    meaning: str


def label_of(diagram: Diagram, node: DiagramNode) -> Label:
    if diagram.pruning.is_prunia:
        counts = f"({len(node.own_attributes)}/{len(node.intent)})"
        names = _lines(diagram.objects, node.lowest or node.extent, f" {counts}")
        return Label([], names or [counts])
    return Label(
        _lines(diagram.attributes, node.own_attributes), _lines(diagram.objects, node.own_objects)
    )


def legend_of(diagram: Diagram) -> list[Hint]:
    if diagram.pruning.is_prunia:
        return [
            Hint("name", OBJECT_PAPER, "objects that no lower card has, or failing those, all"),
            Hint(
                "(3/8)",
                OBJECT_PAPER,
                "own/all: 8 attributes in common, 3 of them on no other object",
            ),
            Hint("7", None, "how many objects there are on the card and below it"),
        ]
    rare = ", unless its concept is pruned" if diagram.pruning.min_count else ""
    return [
        Hint("attribute", ATTRIBUTE_PAPER, "written once; every concept below has it too"),
        Hint("object", OBJECT_PAPER, f"written once{rare}; every concept above holds it too"),
        Hint("7", None, "number of objects; a bare circle has only the names that it inherits"),
    ]


def one_line(name: str) -> str:
    r"""A name with its control characters as escapes.

    >>> print(one_line("a\nb\x00"))
    a\u000ab\u0000
    """
    return _BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", printable(name))


def text_width(text: str) -> float:
    """A generous estimate. Measuring a font would make the bytes differ between machines."""
    return FONT_SIZE * sum(map(_advance, text))


def _advance(character: str) -> float:
    if character.isascii():
        if character in " !'(),-./:;I[]fijlrt|":
            return 0.36
        return 0.95 if character in "%@MWmw" else 0.74 if character.isupper() else 0.6
    if combining(character):
        return 0
    return 1.05 if east_asian_width(character) in "WF" else 0.8


def _lines(names: Sequence[str], chosen: Sequence[int], suffix: str = "") -> list[str]:
    shown = chosen if len(chosen) <= MAX_LINES else chosen[: MAX_LINES // 2]
    lines = [_shortened(one_line(names[number])) + suffix for number in shown]
    return lines if shown is chosen else [*lines, f"+ {len(chosen) - len(shown):,} more"]


def _shortened(name: str) -> str:
    """Both ends are kept, since paths differ at the end and sentences at the start."""
    if text_width(name[:MAX_NAME_WIDTH]) <= MAX_NAME_WIDTH:
        return name
    half = MAX_NAME_WIDTH // FONT_SIZE
    while text_width(short := f"{name[:half]}…{name[-half:]}") > MAX_NAME_WIDTH:
        half -= 1
    return short
