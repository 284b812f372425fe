"""The lines of text on a node, and the legend and the caption that explain them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from orepipe.formats.diagram.text import shortened
from orepipe.miners.concepts.diagram import Diagram, DiagramNode

MAX_LINES = 6
MAX_INTENT_LINES = 20
MAX_TOPICS = 2
# With more objects than this, most cards would be lists of them that end in "+ 40 more".
MANY_OBJECTS = 50

INK = "#1f2933"
LINE_INK = "#8794a1"
# The ink and the paper of each kind of band on a card, in the order of a label's fields.
BANDS = {
    "attribute": ("#14508c", "#dcebfa"),
    "inherited": ("#3e4c59", "#f4f6f9"),
    "object": (INK, "#fdf1d6"),
}


class Label(NamedTuple):
    attributes: list[str]
    inherited: list[str]
    objects: list[str]

    def bands(self) -> list[tuple[str, list[str]]]:
        return [(kind, lines) for kind, lines in zip(BANDS, self, strict=True) if lines]


class Hint(NamedTuple):
    """A row of the legend: a sample of a kind of band, or a count with none."""

    sample: str
    band: str | None
    meaning: str


class Labelling:
    """The words of a diagram. `style` is "reduced" or "intents", or None to suit the data."""

    def __init__(self, diagram: Diagram, style: str | None = None) -> None:
        context, titles = diagram.context, diagram.context.titles
        self.diagram = diagram
        self.objects = [titles.get(name) or name for name in context.objects]
        self.attributes = [titles.get(name) or name for name in context.attributes]
        self.are_objects_named = any(name != str(at) for at, name in enumerate(context.objects, 1))
        is_listable = self.are_objects_named and len(context.objects) <= MANY_OBJECTS
        # A map of many files is read by their names, but a long table by its attributes.
        is_map = is_listable or (self.are_objects_named and not context.origins)
        if style is None and diagram.pruning.is_prunia and is_map:
            style = "prunia"
        self.style = style or ("reduced" if is_listable else "intents")
        self._titled = {at for at, name in enumerate(context.attributes) if titles.get(name)}

    def label(self, node: DiagramNode) -> Label:
        if self.style == "prunia":
            counts = f"({len(node.own_attributes)}/{len(node.intent)})"
            names = _lines(self.objects, node.lowest or node.extent, suffix=f" {counts}")
            return Label(self._topics(node), [], names or [counts])
        if self.style == "reduced":
            return Label(
                _lines(self.attributes, node.highest), [], _lines(self.objects, node.own_objects)
            )
        if node.intent and not node.extent:
            return Label([], ["all attributes"], [])
        inherited = sorted(set(node.intent).difference(node.highest))
        highest = _lines(self.attributes, node.highest, MAX_INTENT_LINES)
        return Label(highest, _lines(self.attributes, inherited, MAX_INTENT_LINES), [])

    def legend(self) -> list[Hint]:
        if self.style == "prunia":
            topics = Hint(
                "subject", "attribute", "the commonest subjects of the mails that only it has"
            )
            return [
                *([topics] if self._titled else []),
                Hint("name", "object", "objects that are on no card below; if none is left, all"),
                Hint(
                    "(3/8)",
                    "object",
                    "own/all: 8 attributes in common, 3 of them on no other object",
                ),
                Hint("7", None, "how many objects there are on the card and below it"),
            ]
        if self.style == "intents":
            return [
                Hint("attribute", "attribute", "no card above has it"),
                Hint("attribute", "inherited", "a card above has it too"),
                Hint("7", None, "number of objects that have all the attributes on the card"),
            ]
        rare = ", unless its concept is pruned" if self.caption() else ""
        return [
            Hint("attribute", "attribute", "every concept below has it too"),
            Hint("object", "object", f"written once{rare}; every concept above holds it too"),
            Hint("7", None, "number of objects; a bare circle has only the names that it inherits"),
        ]

    def caption(self) -> str:
        """How the lattice was pruned. It is empty for a whole one."""
        conditions = " and ".join(self._conditions())
        return conditions and f"Pruned: only concepts with {conditions} are drawn."

    def _conditions(self) -> Iterator[str]:
        pruning = self.diagram.pruning
        yield from (shortened(self.attributes[at]) for at in pruning.required)
        for least, noun in (
            (pruning.min_count, "object"),
            (pruning.min_attributes, "attribute"),
            (pruning.min_introduced, "own attribute"),
        ):
            if least:
                yield f"at least {least:,} {noun}{'s' * (least > 1)}"
        if pruning.aoc:
            yield "an object or an attribute of their own"
        if pruning.min_stability:
            yield f"a stability of at least {float(pruning.min_stability):g}"

    def _topics(self, node: DiagramNode) -> list[str]:
        titles = [self.attributes[at] for at in node.own_attributes if at in self._titled]
        threads = Counter(title.rpartition("Re: ")[2] for title in titles)
        return [shortened(title) for title, _ in threads.most_common(MAX_TOPICS)]


def _lines(
    names: Sequence[str], chosen: Sequence[int], most: int = MAX_LINES, suffix: str = ""
) -> list[str]:
    shown = chosen if len(chosen) <= most else chosen[: most // 2]
    lines = [shortened(names[number]) + suffix for number in shown]
    return lines if shown is chosen else [*lines, f"+ {len(chosen) - len(shown):,} more"]
