"""Training: makes a rule from places of one sort.

A feature starts with its type's prior, scaled by its own prior, by how many of the places have it
and by how rare it is. It then gains by each hard negative that lacks it: another node of an example
that scores well. The scores that a node needs lie between the negatives' and the places'.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import compress
from math import exp
from statistics import fmean

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.linear_scorer import LinearScorer, Shortlist
from orepipe.miners.wrappers.apply.reading import is_former
from orepipe.miners.wrappers.features.feature_types import (
    APPROACH,
    FEATURE_TYPES,
    LOOKS,
    NAMING,
    OF_PROSE,
    TYPE_NUMBERS,
    FeatureType,
    key_of,
    spelt,
    type_of,
    word_in,
)
from orepipe.miners.wrappers.features.pattern_matcher import PatternMatcher
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place
from orepipe.miners.wrappers.learn.matching import letters
from orepipe.miners.wrappers.learn.patterns import has_text, shared_pattern
from orepipe.miners.wrappers.learn.priors import Priors
from orepipe.miners.wrappers.model import PATTERN, TEXT_NODE, Rule

Weights = dict[int, float]
# The features of each of several nodes.
Samples = Sequence[set[int]]

NEGATIVES_PER_PAGE = 12
ROUNDS = 3
MAX_PENALTIES = 8
# Stands for the pattern among the keys of features. No word is 0.
_PATTERN = 0
_FIRST = key_of("position 1: 1")
_STRUCK_OUT = ("inside tag: del", "inside tag: s", "inside tag: strike")
_LABELLING = ("follows", "under heading", "in column", "first word")
_TELLING = ("follows", "in column", "attribute 1", "holds")


class RuleTrainer:
    """`is_value(page, node)` is None for a node that does no harm, such as a copy of the value."""

    def __init__(
        self,
        places: Sequence[Place],
        pages: Sequence[ExamplePage],
        is_value: Callable[[ExamplePage, int], bool | None],
        types: Collection[FeatureType] = frozenset(FEATURE_TYPES),
    ) -> None:
        self._places = places
        self._pages = pages
        self._is_value = is_value
        self._types = types
        self._source = places[0].source
        self._spellings = places[0].page.spellings
        self._priors = Priors(places, pages)
        self._per_page = Counter(place.page for place in places)
        self._marked: dict[ExamplePage, set[int]] = defaultdict(set)
        self._holding = Counter(
            feature for place in places for feature in place.features if type_of(feature) in types
        )

    def rule_for_many(self, most: int) -> Rule:
        """For nodes of which a page has any number, and an example at `most` so many."""
        base = self._base_weights(least_share=tuned.NEARLY_ALL)
        negatives, _ = self._hard_negatives(base, most)
        weights = self._sharpened(base, negatives)
        weights |= self._penalties(weights, negatives)
        least = min(_scores(weights, self._positives()))
        best_negative = max(_scores(weights, negatives), default=0.0)
        needed = min((best_negative + least) / 2, least - tuned.MANY_SLACK)
        return Rule(self._source, self._spelt(weights), round(needed, 3))

    def rule_for_one(self) -> Rule:
        """For the one best node of a page."""
        base, pattern = self._base_weights(), None
        if self._opens_prose(base):  # its words, its markup and its neighbours are chance
            self._types = OF_PROSE
            base = {key: each for key, each in base.items() if type_of(key) in OF_PROSE}
        elif pattern := shared_pattern(self._places, self._constant):
            matcher = PatternMatcher([pattern])
            for page in self._pages:
                self._marked[page] = set(matcher.marked(page.index)[0])
            base[_PATTERN] = tuned.PATTERN_PRIOR * self._rarity(_PATTERN)
        negatives, mistakes = self._hard_negatives(base, 1)
        weights = self._sharpened(base, negatives)
        names = self._names(weights, mistakes, pattern is not None and has_text(pattern))
        names = (unit := self._unit(weights)) or self._heading(weights) or names
        if labels := self._caption(names, mistakes):
            weights = self._normalised(weights | {labels[0]: max(weights.values())})
            names = {key: weights[key] for key in labels}
        weights |= self._penalties(weights, mistakes)
        least = min(_scores(weights, self._positives()))
        # Other numbers have one of a unit's names too.
        named_score = tuned.NAMED_SCORE + tuned.UNNAMED_MARGIN * bool(unit)
        return Rule(
            self._source,
            self._spelt(weights)
            | (self._further_off(names) if names else self._other_cells())
            | self._struck_out(),
            self._unnamed_score(weights, names, mistakes, least),
            list(self._spelt(names)),
            round(min(named_score, tuned.PLACE_SHARE * least), 3) if names else 0.0,
            pattern if _PATTERN in weights else None,
            skips=all(self._stands_out(place, weights) for place in self._places),
            shuns_former=not any(is_former(each.page.index, each.node) for each in self._places),
        )

    def _opens_prose(self, base: Weights) -> bool:
        """Whether the places are first paragraphs with no label, which their place tells apart."""
        is_first = self._holding[_FIRST] == len(self._places)
        is_prose = any(place.span.is_sentence for place in self._places)
        if not (is_first and is_prose) or any(map(self._is_label, base)):
            return False
        weights = {key: each for key, each in base.items() if type_of(key) in OF_PROSE}
        least = min(_scores(weights, self._positives()))
        return all(each < least for each in _scores(weights, self._hard_negatives(weights, 1)[1]))

    def _base_weights(self, least_share: float = 0.0) -> Weights:
        by_type: dict[str, Weights] = defaultdict(dict)
        for feature, holders in sorted(self._holding.items()):
            name, share = type_of(feature).name, holders / len(self._places)
            if share >= least_share and name in tuned.TYPE_PRIORS:
                weight = tuned.TYPE_PRIORS[name] * share**2 * self._priors.of(feature)
                by_type[name][feature] = weight * self._rarity(feature)
        weights: Weights = {}
        for group in by_type.values():
            # Ten classes on one element are not ten pieces of evidence.
            scale = min(1.0, tuned.TYPE_CAP * max(group.values()) / (sum(group.values()) or 1))
            weights |= {feature: weight * scale for feature, weight in group.items() if weight}
        return weights

    def _rarity(self, feature: int) -> float:
        if feature == _FIRST:  # many nodes are first, but only one among like siblings
            return tuned.RARITY_BASE + 1.0
        least = tuned.LOOKS_RARITY if feature and type_of(feature) in LOOKS else 0.0
        rarity = fmean(
            page.rarity(self._holders(page, feature) / own, self._source)
            for page, own in self._per_page.items()
        )
        return tuned.RARITY_BASE + max(least, rarity)

    def _holders(self, page: ExamplePage, feature: int) -> int:
        if feature == _PATTERN:
            return len(self._marked[page])
        return page.frequencies(self._source).get(feature, 0)

    def _hard_negatives(self, weights: Weights, own_nodes: int) -> tuple[list[set[int]], Samples]:
        """All of them, and the mistakes among them. A further value need only rank lower."""
        own = {(place.page, place.node) for place in self._places}
        scorer = LinearScorer([{key: each for key, each in weights.items() if key}], [0.0])
        negatives: list[set[int]] = []
        mistakes = []
        for page in self._pages:
            shortlist = Shortlist(0.0, NEGATIVES_PER_PAGE * (3 + own_nodes))
            scorer.fill([shortlist], page.index, self._source != TEXT_NODE)
            enough = len(negatives) + NEGATIVES_PER_PAGE
            for node in (each["node"] for each in shortlist.best if len(negatives) < enough):
                is_value = None if (page, node) in own else self._is_value(page, node)
                if is_value is not None:
                    negatives.append(self._features(page, node))
                    mistakes += [] if is_value else negatives[-1:]
        return negatives, mistakes

    def _sharpened(self, base: Weights, negatives: Samples) -> Weights:
        weights = self._normalised(base)
        gains = dict.fromkeys(base, 0.0)
        priors = {k: min(1.0, self._priors.of(k) / tuned.CONSTANT) if k else 1.0 for k in base}
        for _ in range(ROUNDS if negatives else 0):
            threats = [exp(score / tuned.TEMPERATURE) for score in _scores(weights, negatives)]
            step = tuned.GAIN / ROUNDS / sum(threats)
            for negative, threat in zip(negatives, threats, strict=True):
                for feature in gains.keys() - negative:
                    gains[feature] += step * threat
            weights = self._normalised({k: base[k] * (1 + gains[k] * priors[k]) for k in base})
        kept = {feature: each for feature, each in weights.items() if each >= tuned.LEAST_WEIGHT}
        return self._normalised(kept or weights)

    def _normalised(self, weights: Weights) -> Weights:
        """So that the places score 1 on average."""
        total = fmean(_scores(weights, self._positives()))
        return {feature: weight / total for feature, weight in weights.items()}

    def _names(self, weights: Weights, negatives: Samples, pattern_names: bool) -> Weights:
        """Constant features that no negative has, if each place has one."""
        taken = set().union(*negatives)
        names = {
            key: weight
            for key, weight in weights.items()
            if key not in taken and (self._can_name(key) if key else pattern_names)
        }
        names = {k: w for k, w in names.items() if k and self._priors.goes_with_value(k)} or names
        return names if all(names.keys() & place.features for place in self._places) else {}

    def _caption(self, names: Weights, negatives: Samples) -> list[int]:
        """The text of a link such as "Next" is the label of its address.

        Other pages or a class like `.next` show that it is no data. Where nothing does, the
        link's own names are kept to stand in for it.
        """
        shared = [key for key, holders in self._holding.items() if holders == len(self._places)]
        caption = next((key for key in shared if type_of(key).name == "text"), None)
        if not (caption and self._source.startswith("@")) or any(caption in e for e in negatives):
            return []
        text = letters(self._spellings[word_in(caption)])
        near = [key for key in shared if type_of(key).name in ("attribute 1", "attribute 2")]
        prior = self._priors.of_phrase(word_in(caption))
        if any(e.page.is_in_a_value(text) or text in letters(e.span.text) for e in self._places):
            return [caption] if prior >= tuned.CONSTANT else []
        spellings = (self._spellings[word_in(key)] for key in near)
        classes = (each for each in spellings if each.startswith((".", "#", "rel=")))
        if prior >= tuned.CONSTANT or any(text in letters(each) for each in classes):
            return [caption]
        own = [key for key in near if key in names]
        return [caption, *own] if own and prior >= tuned.UNCONFIRMED_PRIOR else []

    def _heading(self, weights: Weights) -> Weights:
        """A label that is a heading must be one, since prose may say "See also" too."""
        shared = [key for key, holders in self._holding.items() if holders == len(self._places)]
        labels = [key for key in shared if type_of(key).name == "follows" and self._is_label(key)]
        headings = (word_in(key) + TYPE_NUMBERS["under heading"] for key in labels)
        return {key: weights[key] for key in headings if key in shared and key in weights}

    def _unit(self, weights: Weights) -> Weights:
        """If different numbers led the same words, as in "3 in stock", a text needs either end."""
        spans = [place.span for place in self._places]
        is_cut = all(e.values[0][-1].isdigit() and e.text[e.end :][-1:].isalpha() for e in spans)
        if not is_cut or any(e.start for e in spans) or len({e.values for e in spans}) == 1:
            return {}
        shared = (key for key in weights if self._holding[key] == len(spans))
        ends = [key for key in shared if type_of(key).name in ("form starts", "last word")]
        return {key: weights[key] for key in ends if len(ends) == 2}

    def _can_name(self, feature: int) -> bool:
        return type_of(feature) in NAMING and self._priors.of(feature) >= tuned.CONSTANT

    def _penalties(self, weights: Weights, negatives: Samples) -> Weights:
        """Against a node speak the names of the hardest negatives, and being a nearby label."""
        penalties = {
            word_in(feature) + TYPE_NUMBERS["text"]: tuned.LABEL_PENALTY
            for feature in weights
            if feature and type_of(feature).name in ("follows", "precedes")
        }
        for negative in sorted(negatives, key=lambda each: -_score(weights, each)):
            if _score(weights, negative) < tuned.PENALISED_SCORE or len(penalties) >= MAX_PENALTIES:
                break
            for feature in sorted(negative - {_PATTERN}):
                is_telling = type_of(feature).name in _TELLING and type_of(feature) in self._types
                if is_telling and self._priors.of(feature) >= tuned.LABEL:
                    penalties[feature] = tuned.PENALTY
        return {key: each for key, each in penalties.items() if key not in self._holding}

    def _struck_out(self) -> dict[str, float]:
        """Such as the old price beside the new one, unless the examples are struck out too."""
        is_struck = any(key_of(each) in self._holding for each in _STRUCK_OUT)
        return {} if is_struck else dict.fromkeys(_STRUCK_OUT, -1.0)

    def _further_off(self, names: Weights) -> dict[str, float]:
        """If a label stands without its value, the next text is further from it."""
        if not any(feature and type_of(feature).name == "follows" for feature in names):
            return {}
        distances = (word_in(key) for key in self._holding if type_of(key).name == "distance")
        usual = max(int(self._spellings[word]) for word in distances)
        return {f"distance: {usual + more}": tuned.DISTANCE_PENALTY for more in (1, 2, 3)}

    def _other_cells(self) -> dict[str, float]:
        """If a row has the usual number of cells, an empty one is not made up for by the next."""
        for feature, holders in self._holding.items():
            if type_of(feature).name == "cell" and holders == len(self._places):
                own, cells = map(int, self._spellings[word_in(feature)].split(" of "))
                near = range(max(1, own - MAX_PENALTIES), min(cells, own + MAX_PENALTIES) + 1)
                others = {"1 of 1", *(f"{at} of {cells}" for at in near)} - {f"{own} of {cells}"}
                return {f"cell: {other}": tuned.CELL_PENALTY for other in sorted(others)}
        return {}

    def _unnamed_score(
        self, weights: Weights, names: Weights, negatives: Samples, least: float
    ) -> float | None:
        """None where the value has a label: another label means another field."""
        best_negative = max(_scores(weights, negatives), default=0.0)
        if not names:
            # The value must pass without what the examples have by chance, such as a note above.
            lasting = {k: w for k, w in weights.items() if not k or w < 0 or self._lasts(k)}
            sure = tuned.PLACE_SHARE * min(_scores(lasting, self._positives()))
            needed = max(tuned.NAMED_SCORE, min(sure, best_negative + tuned.UNNAMED_MARGIN))
            return round(min(needed, tuned.PLACE_SHARE * least), 3)
        if any(
            k and (self._is_label(k) or type_of(k).name in ("text", "last word")) for k in names
        ):
            return None
        rest = max(tuned.FLOOR, 1 - sum(names.values()))
        return round(max(tuned.NAME_MISSING_LEAST, best_negative / rest + tuned.UNNAMED_MARGIN), 3)

    def _stands_out(self, place: Place, weights: Weights) -> bool:
        """Whether the next text, if it stood in the value's place, would clearly not be taken."""
        types = {type_of(key).name for key in place.features}
        if "in column" in types or ("cell" in types and place.page.is_item):
            return False  # the next cell is another column
        following = place.page.index.text_after(place.node)
        if following is None or self._source != TEXT_NODE:
            return self._source == TEXT_NODE
        own = self._features(place.page, place.node)
        approach = {feature for feature in place.features if type_of(feature) in APPROACH}
        moved = self._features(place.page, following) | approach
        return _score(weights, moved) < _score(weights, own)

    def _lasts(self, feature: int) -> bool:
        """A single example cannot show that anything is there by chance."""
        places, is_constant = len(self._places), self._priors.of(feature) >= tuned.CONSTANT
        return places == 1 or (is_constant and self._holding[feature] == places)

    def _is_label(self, feature: int) -> bool:
        return type_of(feature).name in _LABELLING and self._priors.of(feature) >= tuned.LABEL

    def _constant(self, phrase: int) -> str | None:
        is_constant = self._priors.of_phrase(phrase) >= tuned.CONSTANT
        return self._spellings[phrase] if is_constant else None

    def _features(self, page: ExamplePage, node: int) -> set[int]:
        return page.extractor.features(node) | ({_PATTERN} if node in self._marked[page] else set())

    def _positives(self) -> Samples:
        return [
            each.features | {_PATTERN} if each.node in self._marked[each.page] else each.features
            for each in self._places
        ]

    def _spelt(self, weights: Weights) -> dict[str, float]:
        features = {
            spelt(feature, self._spellings) if feature else PATTERN: round(weight, 3)
            for feature, weight in weights.items()
        }
        return dict(sorted(features.items(), key=lambda item: (-item[1], item[0])))


def _scores(weights: Weights, samples: Samples) -> list[float]:
    return [_score(weights, features) for features in samples]


def _score(weights: Weights, features: set[int]) -> float:
    return sum(compress(weights.values(), map(features.__contains__, weights)))
