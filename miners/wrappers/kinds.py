"""The kinds of clue to a value's place. A clue is a kind and a word, as in `follows: isbn`.

The names are part of the wrapper file. A level counts elements upwards from the value.
"""

from enum import Enum
from typing import NamedTuple


class Family(Enum):
    STRUCTURE = "tags and positions"
    ATTRIBUTE = "classes, ids and other attributes"
    CONTEXT = "text near the value"
    CONTENT = "words of the value"
    FORM = "what the value looks like"


class Kind(NamedTuple):
    name: str
    family: Family
    # The weight of such a clue before the examples have spoken.
    prior: float
    # Whether it can say what a value is, as a label does, rather than only where.
    naming: bool = False


def _levels(name: str, family: Family, *priors: float, naming: bool = False) -> list[Kind]:
    return [Kind(f"{name} {level}", family, each, naming) for level, each in enumerate(priors, 1)]


KINDS = (
    *_levels("tag", Family.STRUCTURE, 2.0, 0.6, 0.4, 0.3, 0.2),
    *_levels("position", Family.STRUCTURE, 0.4, 0.4, 0.3, 0.2, 0.2),
    *_levels("attribute", Family.ATTRIBUTE, 2.0, 1.0, 0.5, naming=True),
    *_levels("led by", Family.CONTEXT, 1.5, 0.8, 0.4, naming=True),
    Kind("inside tag", Family.STRUCTURE, 0.5),
    Kind("inside", Family.ATTRIBUTE, 1.0, naming=True),
    Kind("has a class", Family.STRUCTURE, 0.8),
    Kind("holds tag", Family.STRUCTURE, 0.6),
    Kind("holds", Family.ATTRIBUTE, 0.6),
    Kind("cell", Family.STRUCTURE, 0.6),
    Kind("depth", Family.STRUCTURE, 0.3),
    Kind("text position", Family.STRUCTURE, 0.6),
    Kind("beside tag", Family.STRUCTURE, 0.4),
    Kind("beside", Family.ATTRIBUTE, 0.6),
    Kind("follows", Family.CONTEXT, 3.0, naming=True),
    Kind("distance", Family.STRUCTURE, 0.3),
    Kind("soon after", Family.CONTEXT, 0.8),
    Kind("precedes", Family.CONTEXT, 0.8),
    Kind("under heading", Family.CONTEXT, 0.8),
    Kind("in column", Family.CONTEXT, 3.0, naming=True),
    Kind("text", Family.CONTENT, 0.5),
    Kind("first word", Family.CONTENT, 2.0, naming=True),
    Kind("last word", Family.CONTENT, 0.8),
    Kind("form", Family.FORM, 1.2),
    Kind("form starts", Family.FORM, 1.0),
    Kind("length up to", Family.FORM, 0.3),
    Kind("in page title", Family.FORM, 1.0),
)
NUMBERS = {kind.name: number for number, kind in enumerate(KINDS)}

# A node that is inserted right before a value takes these clues over from it.
APPROACH = frozenset(
    kind
    for kind in KINDS
    if kind.name.startswith(("position", "text position", "led by", "beside", "follows", "soon"))
    or kind.name in ("under heading", "in column", "cell", "distance")
)
# What the items of a list have in common, the first and the last among them.
OF_ITEMS = frozenset(
    kind
    for kind in KINDS
    if kind.name.startswith(("tag", "attribute", "inside", "holds", "depth", "led by"))
)
# What the values in a row of values have in common.
OF_ROWS = frozenset(KINDS) - {
    KINDS[NUMBERS[name]]
    for name in ("follows", "distance", "soon after", "precedes", "position 1", "text position")
}
# What a node looks like counts even where many others look the same.
LOOKS = frozenset(KINDS[NUMBERS[name]] for name in ("tag 1", "has a class", "form", "form starts"))
