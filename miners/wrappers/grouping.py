"""Chooses among the places where a value stands, so that the examples' choices are alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log
from statistics import fmean

from orepipe.miners.trees.marking import common_ancestor
from orepipe.miners.wrappers.clues import kind_of, word_in
from orepipe.miners.wrappers.kinds import Family
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE
from orepipe.miners.wrappers.sheets import COLONS, Place, Sheet
from orepipe.miners.wrappers.spans import Span, learn_cut

# Places that are less alike than this get rules of their own.
ALIKE = 0.3
MAX_CHOICES = 16
SEED_SHEETS = 3
_WORDED = (Family.CONTEXT, Family.ATTRIBUTE)
_HEADINGS = {"h1": 0.3, "h2": 0.2, "h3": 0.15, "h4": 0.1}


@dataclass(frozen=True, eq=False)
class Choice:
    """A place, and the nodes where the sheet's other fields may stand."""

    place: Place
    others: Sequence[Sequence[int]] = ()
    company: float = 0.0  # the share of the field's next values that stand in like places
    is_taken: bool = False  # by another field with the same value

    @cached_property
    def profile(self) -> dict[int, float]:
        """Its clues but for the value's own words, weighed by prior and rarity."""
        sheet, source = self.place.sheet, self.place.source
        frequencies = sheet.frequencies(source)
        return {
            clue: kind_of(clue).prior * sheet.rarity(frequencies[clue], source)
            for clue in sorted(self.place.clues)
            if kind_of(clue).family is not Family.CONTENT
            and not (kind_of(clue).family in _WORDED and sheet.is_its_own(word_in(clue)))
        }

    @cached_property
    def appeal(self) -> float:
        """How much it looks like the place that a person would copy from."""
        place, sheet, span = self.place, self.place.sheet, self.place.span
        appeal = 0.3 * (len(span.values) > 1) - 0.1 * place.node / len(sheet.tree)
        appeal += 0.8 * self.company - 0.25 * self.is_taken
        if not span.is_whole:
            appeal -= 0.6 if _is_bare_part(span) or sheet.is_value(span.text) else 0.1
            appeal -= 0.1 * log(len(span.text) / (span.end - span.start))
        if place.source not in (TEXT_NODE, ELEMENT):
            appeal -= 0.9
        by_kind = {kind_of(clue).name: clue for clue in sorted(place.clues)}
        label = sheet.labels.get(word_in(by_kind.get("follows", 0)), 0.0)
        heading = max(_HEADINGS.get(tag, 0.0) for tag in place.path[:2])
        # One of many like nodes, with no label to tell it from them, is a menu entry or prose.
        own = [
            weight / kind_of(clue).prior
            for clue, weight in self.profile.items()
            if kind_of(clue).name in ("tag 1", "attribute 1", "attribute 2")
            and not sheet.spellings[word_in(clue)].startswith(("href=", "title="))
            and not sheet.echoes_a_value(sheet.spellings[word_in(clue)])
        ]
        return appeal + 0.3 * max(label, *own) + heading + 0.3 * self._nearness()

    def _nearness(self) -> float:
        """Near 1 if it shares a small subtree with the sheet's other fields."""
        sheet, node = self.place.sheet, self.place.node
        sizes = []
        for nodes in self.others:
            nearest = min(nodes, key=lambda other: abs(other - node))
            ancestor = common_ancestor(sheet.tree, [node, nearest])
            sizes.append(sheet.survey.end_of(ancestor) - ancestor)
        return 1 - fmean(map(log, sizes)) / log(len(sheet.tree) + 1) if sizes else 0.0

    def likeness(self, other: "Choice") -> float:
        sources = {self.place.source, other.place.source}
        if len(sources) > 1 and sources != {TEXT_NODE, ELEMENT}:
            return 0.0
        theirs = other.profile
        shared = sum(weight + theirs[c] for c, weight in self.profile.items() if c in theirs)
        return shared / ((sum(self.profile.values()) + sum(theirs.values())) or 1)


def groups_of(choices: Mapping[Sheet, Sequence[Choice]]) -> list[tuple[float, list[Place]]]:
    """Ways to take like places from as many sheets as possible, best first, with their merit."""
    shortlists = [
        sorted(each, key=lambda choice: -choice.appeal)[:MAX_CHOICES] for each in choices.values()
    ]
    groups: dict[frozenset[Choice], tuple[float, list[Place]]] = {}
    for index, seeds in enumerate(shortlists[:SEED_SHEETS]):
        for seed in seeds:
            matches = [
                max(shortlist, key=lambda other: seed.likeness(other) + 0.3 * other.appeal)
                for shortlist in shortlists[:index] + shortlists[index + 1 :]
            ]
            group = cut_alike([seed, *(each for each in matches if seed.likeness(each) >= ALIKE)])
            if group and frozenset(group) not in groups:
                likeness = fmean([seed.likeness(each) for each in group[1:]] or [ALIKE])
                coverage = len(group) / len(shortlists)
                appeals = [each.appeal for each in group]
                merit = 2 * coverage + likeness + (fmean(appeals) + min(appeals)) / 2
                merit += 0.45 * _have_one_frame([each.place.span for each in group])
                groups[frozenset(group)] = merit, read_alike(group)
    return sorted(groups.values(), key=lambda group: -group[0])


def cut_alike(choices: Sequence[Choice]) -> list[Choice]:
    """The first, and those after it whose values the same cut can give."""
    if _have_one_cut(choices):
        return list(choices)
    kept: list[Choice] = []
    for choice in choices:
        if _have_one_cut([*kept, choice]):
            kept.append(choice)
        elif not kept:
            break
    return kept


def read_alike(choices: Sequence[Choice]) -> list[Place]:
    """If markup breaks one of the values, all are read from their elements."""
    places = [choice.place for choice in choices]
    if len({place.source for place in places}) > 1:
        return [place.as_element() for place in places]
    return places


def _have_one_frame(spans: Sequence[Span]) -> bool:
    """Whether different values stand amid the same words, which then are as good as a label."""
    frames = {(span.text[: span.start], span.text[span.end :]) for span in spans}
    is_varied = len({span.values for span in spans}) > 1
    return is_varied and len(frames) == 1 and _is_bare_part(spans[0])


def _is_bare_part(span: Span) -> bool:
    return not span.is_whole and not span.text[: span.start].rstrip().endswith(COLONS)


def _have_one_cut(choices: Sequence[Choice]) -> bool:
    places = read_alike(choices)
    is_one_source = len({place.source for place in places}) == 1
    return is_one_source and learn_cut([place.span for place in places]) is not None
