"""What a wrapper is made of. docs/wrapper-learn.md describes each part as the file has it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers.features.feature_types import TYPE_NUMBERS

# What a rule reads. Any other source is an attribute, such as "@href".
TEXT_NODE = "text"
ELEMENT = "element"
# Among a rule's features: the node is an image of the mark of the rule's pattern.
PATTERN = "pattern"
MARK = "value"
HOLDS: dict[str, Callable[[str], bool]] = {
    "digit": str.isdigit,
    "letter or digit": str.isalnum,
    "anything": bool,
}
MAX_PATTERN_NODES = 200
MAX_COUNT = 1_000_000

Values = dict[str, list[str]]


def _require(is_so: bool, otherwise: str) -> None:
    if not is_so:
        raise DataError(otherwise)


@dataclass(frozen=True)
class Cut:
    """The part of a text that is the value. By default, all of it."""

    after: str = ""
    after_count: int = 1  # which occurrence of `after`: from 1, or from -1 for the last
    before: str = ""
    before_count: int = 1
    number: str = ""  # the shape of a number within what remains, such as "$9" or "9-9"
    split: tuple[str, ...] = ()
    without_spaces: bool = False

    def __post_init__(self) -> None:
        counts = self.after_count, self.before_count
        _require(all(0 < abs(each) <= MAX_COUNT for each in counts), "a count is out of range")
        _require("" not in self.split, "a separator is empty")


@dataclass(frozen=True)
class Markup:
    """A text runs on through inline elements to the end of the element with this tag."""

    within: str
    from_start: bool = False
    is_prose: bool = False  # then line breaks and spans are inline too


@dataclass
class Rule:
    """One sort of place. `clues` has its features' weights, and the examples score about 1.

    With one of the `names`, a node needs `named_score`. Without, it needs `score` on the other
    features, and is refused if that is None.
    """

    source: str
    clues: dict[str, float]
    score: float | None
    names: list[str] = field(default_factory=list)
    named_score: float = 0.0
    pattern: Tree | None = None
    cut: Cut = Cut()
    trust: float = 1.0  # how its best node ranks against those of the field's other rules
    markup: Markup | None = None
    holds: str = "anything"  # what a value must have in it, unless its node has a name
    twins: bool = False  # whether like siblings that follow are further values
    skips: bool = False  # whether the next text may be the value, pushed on by an inserted one
    siblings: int = 1  # the most sibling nodes that an item spreads over

    def __post_init__(self) -> None:
        is_attribute = self.source.startswith("@")
        _require(is_attribute or self.source in (TEXT_NODE, ELEMENT), "its source is unknown")
        for feature, weight in self.clues.items():
            feature_type, _, word = feature.partition(": ")
            _require(
                feature == PATTERN or (feature_type in TYPE_NUMBERS and word != ""),
                f"{feature!r} is no clue",
            )
            _require(abs(weight) <= 100, f"the weight of {feature!r} is out of range")
        _require(self.clues.keys() >= set(self.names), "a name is not among its clues")
        _require(self.score is not None or bool(self.names), "it has neither names nor a score")
        _require(self.holds in HOLDS, f"it cannot hold {self.holds!r}")
        _require(0 < self.siblings <= MAX_COUNT, "its number of siblings is out of range")
        if self.pattern is not None:
            _require(MARK in self.pattern.marks, f"its pattern lacks the mark {MARK}")
            _require(len(self.pattern) <= MAX_PATTERN_NODES, "its pattern is too large")


@dataclass
class Field:
    """The best node under the `first` rules, then every node that passes a `further` rule."""

    first: list[Rule]
    further: list[Rule] = field(default_factory=list)
    presence: float = 1.0  # the share of the examples that have the field

    def __post_init__(self) -> None:
        _require(0 <= self.presence <= 1, "its presence is not a share")


@dataclass
class Template:
    """Pages that share these texts, classes and ids. Those with rules for `items` are lists."""

    texts: list[str]
    attributes: list[str]
    fields: dict[str, Field] = field(default_factory=dict)
    items: list[Rule] = field(default_factory=list)
    item_fields: dict[str, Field] = field(default_factory=dict)

    @property
    def rules(self) -> list[Rule]:
        fields = (*self.fields.values(), *self.item_fields.values())
        return [*self.items, *(rule for each in fields for rule in (*each.first, *each.further))]


@dataclass
class Wrapper:
    field_names: list[str]
    templates: list[Template]

    def __post_init__(self) -> None:
        _require(bool(self.templates), "it has no template")
        for name in sorted(self._learned_names() - set(self.field_names)):
            raise DataError(f"{name!r} is not among its field_names")

    @property
    def has_lists(self) -> bool:
        return any(template.items for template in self.templates)

    @property
    def unlearned_names(self) -> list[str]:
        """The fields that had no value in any example."""
        learned = self._learned_names()
        return [name for name in self.field_names if name not in learned]

    def _learned_names(self) -> set[str]:
        return {name for each in self.templates for name in (*each.fields, *each.item_fields)}
