"""Sorts pages by template, and finds the landmarks of each."""

from collections.abc import Sequence

from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers.model import Template
from orepipe.miners.wrappers.sheets import Sheet

MAX_LANDMARKS = 40
# Pages are of one template if either has this share of the other's landmarks, or if they
# have this much of their tag paths in common.
SAME_LANDMARKS = 0.4
SAME_PATHS = 0.6
# A landmark is on every example of its template, and on this share of all its pages.
COMMON = 0.7


def families_of(examples: Sequence[Sheet], others: Sequence[Sheet]) -> list[list[Sheet]]:
    """Each is the `kin` of its sheets. Other pages that are like no example are left out."""
    families: list[tuple[_Likeness, list[Sheet]]] = []
    for sheet in (*examples, *others):
        own = _Likeness(sheet)
        likeness, family = max(
            ((own.to(first), family) for first, family in families),
            key=lambda each: each[0],
            default=(0.0, []),
        )
        if likeness >= 1:
            sheet.kin = family
            family.append(sheet)
        elif sheet in examples:
            families.append((own, sheet.kin))
    return [family for _, family in families]


def template_of(family: Sequence[Sheet]) -> Template:
    """Its landmarks, as yet without rules."""
    texts, names = (sorted(map(family[0].spellings.__getitem__, w)) for w in _landmarks(family))
    return Template(texts, names)


class _Likeness:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._words = {word for words in _landmarks([sheet]) for word in words}
        self._paths = {
            path
            for path, label in zip(sheet.paths, sheet.tree.labels, strict=True)
            if label != TEXT
        }

    def to(self, other: "_Likeness") -> float:
        """1 or more for pages of one template."""
        landmarks = max(_share(self._words, other._sheet), _share(other._words, self._sheet))
        paths = len(self._paths & other._paths) / len(self._paths | other._paths)
        return max(landmarks / SAME_LANDMARKS, paths / SAME_PATHS)


def _share(words: set[int], sheet: Sheet) -> float:
    return len(words & sheet.words.keys()) / len(words) if words else 0.0


def _landmarks(family: Sequence[Sheet]) -> tuple[list[int], list[int]]:
    first = family[0]
    phrases = [
        word
        for word in first.survey.phrase_words()
        if not first.is_in_a_value(first.spellings[word])
        and any(map(str.isalpha, first.spellings[word]))
    ]
    names = [
        word
        for word in first.survey.attribute_words()
        if first.spellings[word].startswith((".", "#"))
    ]
    return _common(phrases, family), _common(names, family)


def _common(words: Sequence[int], family: Sequence[Sheet]) -> list[int]:
    shared = [
        word
        for word in dict.fromkeys(words)
        if all(word in sheet.words for sheet in family if sheet.is_example)
        and sum(word in sheet.words for sheet in family) >= COMMON * len(family)
    ]
    if len(shared) <= MAX_LANDMARKS:
        return shared
    if len(family) > 1:
        return [shared[index * len(shared) // MAX_LANDMARKS] for index in range(MAX_LANDMARKS)]
    # One page cannot tell template from data, but its header and footer are mostly template.
    return shared[: MAX_LANDMARKS // 2] + shared[-MAX_LANDMARKS // 2 :]
