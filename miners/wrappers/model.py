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
ANY_KEY = "*"
LINKED_DATA = "application/ld+json"
# Among the weights of a field's odds: other sources read the same, or otherwise, or they read
# otherwise where this one still reads the example's value.
CONFIRMED, DISPUTED, STALE = VERDICTS = "confirmed", "disputed", "stale"
HOLDS: dict[str, Callable[[str], bool]] = {
    "digit": str.isdigit,
    "letter or digit": str.isalnum,
    "anything": bool,
}
# After the colon stands a number's decimal mark, or the order of a date's parts.
TYPES = (
    "text",
    "url",
    "number",
    "number:.",
    "number:,",
    "date",
    "date:dmy",
    "date:mdy",
    "date:ymd",
)
MAX_PATTERN_NODES = 200
MAX_COUNT = 1_000_000

Values = dict[str, list[str]]


def _require(is_so: bool, otherwise: str) -> None:
    if not is_so:
        raise DataError(otherwise)


class _Part:
    """What `dataclass` would compile for each class anew, at a twentieth of a short run's time."""

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in vars(self).items())})"


@dataclass(frozen=True, repr=False, eq=False)
class Cut(_Part):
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


@dataclass(frozen=True, repr=False, eq=False)
class Markup(_Part):
    """A text runs on through inline elements to the end of the element with this tag."""

    within: str
    from_start: bool = False
    is_prose: bool = False  # then line breaks and spans are inline too


@dataclass(repr=False, eq=False)
class Rule(_Part):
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
    lines: bool = False  # whether a text node stands for its line, from one break to the next
    shuns_former: bool = False  # whether a node that is styled as a former value gives way
    is_relative: bool = False  # whether `score` is a share of what the best item of a list scores
    joins: bool = False  # whether starts in a row, as in `dt dt dd`, are of one item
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


@dataclass(frozen=True, repr=False, eq=False)
class JsonPath(_Part):
    """In a `script`: from the first object of the `@type` `type`, or the root, along `keys`.

    >>> print(JsonPath("application/ld+json", ("offers", "price"), "Product", 0))
    $..[?@['@type']=='Product'].offers.price[0]
    """

    script: str
    keys: tuple[str, ...]
    type: str = ""
    position: int | None = None  # of the one value that is wanted, from 0, or from -1 for the last
    cut: Cut = Cut()
    headings: bool = False  # whether a group's own text comes before its members
    lines: bool = False  # whether each line of a text is a value
    is_link: bool = False  # whether a base URL applies
    where: tuple[str, ...] = ()  # a key and the text that it has beside the last key

    def __post_init__(self) -> None:
        _require(bool(self.script and self.keys), "it lacks a script or keys")
        _require(len(self.where) in (0, 2), "its where is not a key and a text")

    def __str__(self) -> str:
        start = f"$..[?@['@type']=={self.type!r}]" if self.type else "$"
        steps = [f".{k}" if k.isidentifier() or k == ANY_KEY else f"[{k!r}]" for k in self.keys]
        if self.where:
            steps.insert(-1, "[?@[{!r}]=={!r}]".format(*self.where))
        return start + "".join(steps) + ("" if self.position is None else f"[{self.position}]")


@dataclass(frozen=True, repr=False, eq=False)
class Odds(_Part):
    """The log odds that a reading is right: `base`, plus `weights` for the signs on the page."""

    base: float
    weights: dict[str, float] = field(default_factory=dict)
    least: float | None = None  # a node whose `evidence` adds up to less than this is left out
    evidence: dict[str, float] = field(default_factory=dict)  # that it is the value at all

    @property
    def most(self) -> float:
        """What the signs add at best."""
        return round(sum(max(0.0, each) for each in self.weights.values()), 2)


@dataclass(repr=False, eq=False)
class Field(_Part):
    """The best node under the `first` rules, then every node that passes a `further` rule.

    With `json`, it is read from a script. `fallbacks` are other places of the same value.
    """

    first: list[Rule]
    further: list[Rule] = field(default_factory=list)
    presence: float = 1.0  # the share of the examples that have the field
    json: JsonPath | None = None
    distinct: bool = False  # whether equal values are given once
    labels: bool = True  # whether a label amid a list, such as "Extras:", is a value
    headings: bool = False  # whether the headings of groups within a list are values
    example: str = ""  # its value, if all the examples had the same
    odds: Odds | None = None  # without them, the score is that of the node
    fallbacks: list["Field"] = field(default_factory=list)

    @property
    def sources(self) -> list["Field"]:
        return [self, *self.fallbacks]

    def __post_init__(self) -> None:
        _require(0 <= self.presence <= 1, "its presence is not a share")


@dataclass(frozen=True, repr=False, eq=False)
class Layout(_Part):
    """How a page's tables are rearranged, so that each record has a row of its own."""

    spans: bool = False  # a cell with a rowspan is repeated in the rows that it covers
    transposed: bool = False  # columns become rows
    width: int = 0  # a row is split into rows of so many cells
    lead: int = 0  # cells before the first record: repeated in split rows, left out of columns
    row: str = "tr"  # the tag of the rows to split, and for other tags a space and their class

    def __post_init__(self) -> None:
        is_in_range = 0 <= self.width <= MAX_COUNT and 0 <= self.lead <= MAX_COUNT
        _require(is_in_range, "a number of cells is out of range")


@dataclass(kw_only=True, repr=False, eq=False)
class Listing(_Part):
    """Records within a page or an item. With no rules for `items`, the whole is the one record."""

    layout: Layout = Layout()
    items: list[Rule] = field(default_factory=list)
    item_fields: dict[str, Field] = field(default_factory=dict)
    item_objects: dict[str, "Listing"] = field(default_factory=dict)
    groups: dict[str, "Groups"] = field(default_factory=dict)

    @property
    def listings(self) -> list["Listing"]:
        """Itself and all those within it."""
        inner = (*self.item_objects.values(), *self.groups.values())
        return [self, *(listing for each in inner for listing in each.listings)]


@dataclass(repr=False, eq=False)
class Groups(Listing):
    """The headings that hold a value which several records share.

    A heading holds for the records within its ancestor `reach` levels up, until the next heading.
    """

    reach: int = 0
    is_below: bool = False  # whether it stands after its records
    is_inline: bool = False  # whether it is the first of its records too

    def __post_init__(self) -> None:
        _require(0 <= self.reach <= MAX_COUNT, "its reach is out of range")


@dataclass(repr=False, eq=False)
class Template(Listing):
    """Pages that share these texts, classes and ids. Those with rules for `items` are lists."""

    texts: list[str]
    attributes: list[str]
    example_classes: list[list[str]] = field(default_factory=list)  # if they choose the template
    required: list[str] = field(default_factory=list)  # the fields that every example had
    fields: dict[str, Field] = field(default_factory=dict)
    objects: dict[str, Listing] = field(default_factory=dict)

    @property
    def listings(self) -> list[Listing]:
        inner = (listing for each in self.objects.values() for listing in each.listings)
        return [*super().listings, *inner]

    @property
    def all_fields(self) -> list[Field]:
        inner = (field for each in self.listings for field in each.item_fields.values())
        return [*self.fields.values(), *inner]

    @property
    def rules(self) -> list[Rule]:
        items = (rule for each in self.listings for rule in each.items)
        sources = (source for each in self.all_fields for source in each.sources)
        return [*items, *(rule for each in sources for rule in (*each.first, *each.further))]

    @property
    def names(self) -> set[str]:
        return {*self.fields, *self.objects, *self.item_fields, *self.item_objects, *self.groups}


@dataclass(repr=False, eq=False)
class FieldSpec(_Part):
    """What a field is like in every template. With `fields`, its values are objects."""

    type: str = "text"
    many: bool = False
    css: str = ""  # a selector that is used in place of rules
    per_item: bool = False  # whether each item of a list page has its own matches of that
    fields: dict[str, "FieldSpec"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _require(self.type in TYPES, f"{self.type!r} is not one of {', '.join(TYPES)}")


@dataclass(repr=False, eq=False)
class Wrapper(_Part):
    """A site's templates, and the fields that they share."""

    field_names: list[str]
    templates: list[Template]
    schema: dict[str, FieldSpec] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _require(bool(self.templates), "it has no template")
        for name in sorted((self._learned_names() | set(self.schema)) - set(self.field_names)):
            raise DataError(f"{name!r} is not among its field_names")
        self.schema = {name: self.schema.get(name, FieldSpec()) for name in self.field_names}

    @property
    def has_lists(self) -> bool:
        return any(template.items for template in self.templates)

    @property
    def unlearned_names(self) -> list[str]:
        """The fields that had no value in any example."""
        learned = self._learned_names() | {name for name, each in self.schema.items() if each.css}
        return [name for name in self.field_names if name not in learned]

    def _learned_names(self) -> set[str]:
        return {name for each in self.templates for name in each.names}
