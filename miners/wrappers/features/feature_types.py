"""A feature is a type and a word: `follows: isbn` in a wrapper file, and their sum as a key.

The types' names are stored in wrappers. A level counts elements upwards from the value.
"""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from orepipe.miners.wrappers.features.word_hashes import TYPE_BITS, word_of


class FeatureGroup(Enum):
    STRUCTURE = "tags and positions"
    ATTRIBUTE = "classes, ids and other attributes"
    CONTEXT = "text near the value"
    CONTENT = "words of the value"
    FORM = "what the value looks like"


class FeatureType(NamedTuple):
    name: str
    group: FeatureGroup


def _types(group: FeatureGroup, *names: str) -> list[FeatureType]:
    return [FeatureType(name, group) for name in names]


def _starting(*prefixes: str) -> frozenset[FeatureType]:
    return frozenset(each for each in FEATURE_TYPES if each.name.startswith(prefixes))


# The feature extractor tests for runs of these, so their order matters. There is room for 64.
FEATURE_TYPES = (
    *_types(FeatureGroup.STRUCTURE, *(f"tag {level}" for level in range(1, 6))),
    *_types(FeatureGroup.STRUCTURE, *(f"position {level}" for level in range(1, 6))),
    *_types(FeatureGroup.ATTRIBUTE, "attribute 1", "attribute 2", "attribute 3"),
    *_types(FeatureGroup.CONTEXT, "led by 1", "led by 2", "led by 3"),
    *_types(FeatureGroup.STRUCTURE, "inside tag"),
    *_types(FeatureGroup.ATTRIBUTE, "inside"),
    *_types(FeatureGroup.STRUCTURE, "has a class", "holds tag"),
    *_types(FeatureGroup.ATTRIBUTE, "holds"),
    *_types(FeatureGroup.STRUCTURE, "cell", "depth", "text position", "beside tag"),
    *_types(FeatureGroup.ATTRIBUTE, "beside"),
    *_types(FeatureGroup.CONTEXT, "follows"),
    *_types(FeatureGroup.STRUCTURE, "distance"),
    *_types(FeatureGroup.CONTEXT, "soon after", "precedes", "under heading", "in column"),
    *_types(FeatureGroup.CONTENT, "text", "first word", "last word"),
    *_types(FeatureGroup.FORM, "form", "form starts", "length up to", "in page title"),
)
TYPE_NUMBERS = {each.name: number for number, each in enumerate(FEATURE_TYPES)}

# These can say what a value is, as a label does, rather than only where.
NAMING = _starting("attribute", "led by", "inside", "follows", "in column", "first word")
NAMING -= _starting("inside tag")
# A node that is inserted right before a value takes these over from it.
APPROACH = _starting("position", "text position", "led by", "beside", "follows", "soon after")
APPROACH |= _starting("under heading", "in column", "cell", "distance")
# What the items of a list have in common, the first and the last among them.
OF_ITEMS = _starting("tag", "attribute", "inside", "holds", "depth", "led by")
# What the values in a row of values have in common.
OF_ROWS = frozenset(FEATURE_TYPES) - _starting("follows", "distance", "soon after", "precedes")
OF_ROWS -= _starting("position 1", "text position")
# What the items of a list of values have in common, whatever they say and however many they are.
OF_LISTS = _starting(
    "tag", "attribute", "inside", "has a class", "depth", "under heading", "led by"
)
# Where a paragraph is, whatever it says and whatever stands around it.
OF_PROSE = _starting("tag", "attribute", "inside", "has a class", "depth", "position", "text pos")
# What a node looks like counts even where many others look the same.
LOOKS = _starting("tag 1", "has a class", "form")
# A node may have a value's label and still be unlike it in one of these.
_ASPECT_TYPES = {
    "tag": ["tag 1"],
    "class": ["attribute 1"],
    "form": ["form", "form starts"],
    "title": ["in page title"],
    "container": ["inside"],
    "position": ["position 1", "text position"],
    "before": ["follows"],
}
ASPECTS = tuple(_ASPECT_TYPES)
ASPECT_OF = {name: at for at, names in enumerate(_ASPECT_TYPES.values()) for name in names}


def key_of(feature: str) -> int:
    name, _, word = feature.partition(": ")
    return word_of(word) + TYPE_NUMBERS[name]


def spelt(key: int, spellings: Mapping[int, str]) -> str:
    return f"{type_of(key).name}: {spellings[word_in(key)]}"


def type_of(key: int) -> FeatureType:
    return FEATURE_TYPES[key % (1 << TYPE_BITS)]


def word_in(key: int) -> int:
    return key >> TYPE_BITS << TYPE_BITS
