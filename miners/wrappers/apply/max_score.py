"""MaxScore pruning: chooses the feature types by which most nodes can be ruled out cheaply."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from orepipe.miners.wrappers.features.feature_types import (
    TYPE_NUMBERS,
    FeatureGroup,
    FeatureType,
    type_of,
)

# The other types may make up this much of a rule's floor. With more, fewer nodes are ruled out.
NON_ESSENTIAL_SHARE = 0.8


def essential_types(
    rules: Sequence[Mapping[int, float]], floors: Sequence[float]
) -> tuple[int, int, list[float]]:
    """The rules' types and the essential ones, as bits, and the most that the rest add to each."""
    gains: dict[FeatureType, list[float]] = defaultdict(lambda: [0.0] * len(rules))
    for column, rule in enumerate(rules):
        for feature, weight in rule.items():
            gains[type_of(feature)][column] += max(0.0, weight)
    known = essential = sum(1 << TYPE_NUMBERS[each.name] for each in gains)
    bounds = [0.0] * len(rules)
    for each in sorted(gains, key=lambda each: max(gains[each]) / _cost(each)):
        raised = [sum(pair) for pair in zip(bounds, gains[each], strict=True)]
        if all(up < NON_ESSENTIAL_SHARE * floor for up, floor in zip(raised, floors, strict=True)):
            bounds = raised
            essential -= 1 << TYPE_NUMBERS[each.name]
    return known, essential, bounds


def _cost(feature_type: FeatureType) -> int:
    """Some types read the node's text, or look at many nodes."""
    reads_text = feature_type.group in (FeatureGroup.CONTENT, FeatureGroup.FORM)
    is_costly = reads_text or feature_type.name.startswith(("inside", "holds"))
    return 30 if is_costly else 6 if feature_type.name.startswith("led by") else 1
