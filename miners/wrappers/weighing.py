"""Makes a rule from places of one sort.

A clue starts with its kind's prior, scaled by how many of the places have it, how far it can be
believed and how rare it is. It then gains by each close rival that lacks it: another node of an
example that scores well. The scores that a node needs lie between the rivals' and the places'.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import exp
from statistics import fmean

from orepipe.miners.wrappers.beliefs import CONSTANT, LABEL, Beliefs
from orepipe.miners.wrappers.clues import kind_of, spelt, word_in
from orepipe.miners.wrappers.kinds import APPROACH, KINDS, LOOKS, NUMBERS, Kind
from orepipe.miners.wrappers.model import PATTERN, TEXT_NODE, Rule
from orepipe.miners.wrappers.pattern_matcher import PatternMatcher
from orepipe.miners.wrappers.patterns import has_text, shared_pattern
from orepipe.miners.wrappers.sheets import Place, Sheet
from orepipe.miners.wrappers.tally import Shortlist, Tally

Weights = dict[int, float]

RIVALS_PER_SHEET = 12
ROUNDS = 3
# A rival that scores this much less than another counts e times less.
TEMPERATURE = 0.08
GAIN = 3.0
PATTERN_PRIOR = 2.0
LEAST_WEIGHT = 0.004
PENALTY = -0.15
CLEARLY = 0.1
NEARLY_ALL = 0.75
NAMED_SCORE = 0.35
MAX_PENALTIES = 8
# Stands for the pattern among the keys of clues. No word is 0.
_PATTERN = 0
_TELLING = ("follows", "in column", "attribute 1", "holds")


@dataclass(frozen=True)
class _Rival:
    clues: set[int]
    # A further value of the same field must rank below the first, but is no mistake.
    is_value: bool


class Weighing:
    """`is_value(sheet, node)` is None for a node that does no harm, such as a copy of the value."""

    def __init__(
        self,
        places: Sequence[Place],
        sheets: Sequence[Sheet],
        is_value: Callable[[Sheet, int], bool | None],
        kinds: Collection[Kind] = frozenset(KINDS),
    ) -> None:
        self._places = places
        self._sheets = sheets
        self._is_value = is_value
        self._kinds = kinds
        self._source = places[0].source
        self._beliefs = Beliefs(places)
        self._per_sheet = Counter(place.sheet for place in places)
        self._marked: dict[Sheet, set[int]] = defaultdict(set)
        self._holding = Counter(
            clue for place in places for clue in place.clues if kind_of(clue) in kinds
        )

    def rule_for_many(self, most: int) -> Rule:
        """For nodes of which a page has any number, and an example at `most` so many."""
        base = self._base_weights(least_share=NEARLY_ALL)
        rivals = self._rivals(base, most)
        # All that pass are taken, so those that the sharper weights favour matter too.
        rivals += self._rivals(self._sharpened(base, rivals), most)
        weights = self._sharpened(base, rivals)
        weights |= self._penalties(weights, rivals)
        least = min(_score(weights, clues) for clues in self._own_clues())
        best_rival = max((_score(weights, rival.clues) for rival in rivals), default=0.0)
        needed = min(
            max(0.5, min((best_rival + least) / 2, best_rival + 0.2)), max(0.3, least - 0.02)
        )
        return Rule(self._source, self._spelt(weights), round(needed, 3))

    def rule_for_one(self) -> Rule:
        """For the one best node of a page."""
        pattern = shared_pattern(self._places, self._constant)
        base = self._base_weights()
        if pattern:
            matcher = PatternMatcher([pattern])
            for sheet in self._sheets:
                self._marked[sheet] = set(matcher.marked(sheet.survey)[0])
            base[_PATTERN] = PATTERN_PRIOR * self._rarity(_PATTERN)
        rivals = self._rivals(base, 1)
        weights = self._sharpened(base, rivals)
        rivals = [rival for rival in rivals if not rival.is_value]
        names = self._names(weights, rivals, pattern is not None and has_text(pattern))
        weights |= self._penalties(weights, rivals)
        least = min(_score(weights, clues) for clues in self._own_clues())
        return Rule(
            self._source,
            self._spelt(weights) | (self._further_off(names) if names else self._other_cells()),
            self._unnamed_score(weights, names, rivals, least),
            list(self._spelt(names)),
            round(min(NAMED_SCORE, 0.8 * least), 3) if names else 0.0,
            pattern if _PATTERN in weights else None,
            skips=all(self._stands_out(place, weights) for place in self._places),
        )

    def _base_weights(self, least_share: float = 0.0) -> Weights:
        by_kind: dict[str, Weights] = defaultdict(dict)
        for clue, holders in sorted(self._holding.items()):
            kind, share = kind_of(clue), holders / len(self._places)
            if share >= least_share:
                belief = self._beliefs.of(clue)
                by_kind[kind.name][clue] = kind.prior * share**2 * belief * self._rarity(clue)
        weights: Weights = {}
        for group in by_kind.values():
            # Ten classes on one element are not ten pieces of evidence.
            scale = min(1.0, 1.5 * max(group.values()) / (sum(group.values()) or 1))
            weights |= {clue: weight * scale for clue, weight in group.items() if weight}
        return weights

    def _rarity(self, clue: int) -> float:
        least = 0.5 if clue and kind_of(clue) in LOOKS else 0.0
        rarity = fmean(
            sheet.rarity(self._holders(sheet, clue) / own, self._source)
            for sheet, own in self._per_sheet.items()
        )
        return 0.1 + max(least, rarity)

    def _holders(self, sheet: Sheet, clue: int) -> int:
        if clue == _PATTERN:
            return len(self._marked[sheet])
        return sheet.frequencies(self._source).get(clue, 0)

    def _rivals(self, weights: Weights, own_nodes: int) -> list[_Rival]:
        own = {(place.sheet, place.node) for place in self._places}
        limit = RIVALS_PER_SHEET * (3 + own_nodes)
        tally = Tally([{clue: each for clue, each in weights.items() if clue}], [0.0])
        rivals = []
        for sheet in self._sheets:
            found = 0
            best = Shortlist(0.0, limit)
            tally.fill([best], sheet.survey, self._source != TEXT_NODE)
            for _, node in best:
                is_value = None if (sheet, node) in own else self._is_value(sheet, node)
                if is_value is not None:
                    rivals.append(_Rival(self._clues(sheet, node), is_value))
                    if (found := found + 1) == RIVALS_PER_SHEET:
                        break
        return rivals

    def _sharpened(self, base: Weights, rivals: Sequence[_Rival]) -> Weights:
        weights = self._normalised(base)
        gains = dict.fromkeys(base, 0.0)
        beliefs = {
            clue: min(1.0, self._beliefs.of(clue) / CONSTANT) if clue else 1.0 for clue in base
        }
        for _ in range(ROUNDS if rivals else 0):
            threats = [exp(_score(weights, rival.clues) / TEMPERATURE) for rival in rivals]
            step = GAIN / ROUNDS / sum(threats)
            for rival, threat in zip(rivals, threats, strict=True):
                for clue in gains.keys() - rival.clues:
                    gains[clue] += step * threat
            weights = self._normalised(
                {clue: base[clue] * (1 + gains[clue] * beliefs[clue]) for clue in base}
            )
        return self._normalised({c: w for c, w in weights.items() if w >= LEAST_WEIGHT} or weights)

    def _normalised(self, weights: Weights) -> Weights:
        """So that the places score 1 on average."""
        total = fmean(_score(weights, clues) for clues in self._own_clues())
        return {clue: weight / total for clue, weight in weights.items()}

    def _names(self, weights: Weights, rivals: Sequence[_Rival], pattern_names: bool) -> Weights:
        """Believable clues that no rival has, if each place has one."""
        taken = set().union(*(rival.clues for rival in rivals))
        names = {
            clue: weight
            for clue, weight in weights.items()
            if clue not in taken
            and (
                kind_of(clue).naming and self._beliefs.of(clue) >= CONSTANT
                if clue
                else pattern_names
            )
        }
        is_enough = all(names.keys() & place.clues for place in self._places)
        return names if is_enough else {}

    def _penalties(self, weights: Weights, rivals: Sequence[_Rival]) -> Weights:
        """Against a node speak the names of the closest rivals, and being a nearby label."""
        against = [
            word_in(clue) + NUMBERS["text"]
            for clue in weights
            if clue and kind_of(clue).name in ("follows", "precedes")
            if self._beliefs.of(clue) >= CONSTANT
        ]
        penalties = dict.fromkeys(against, 3 * PENALTY)
        for rival in sorted(rivals, key=lambda rival: -_score(weights, rival.clues)):
            if _score(weights, rival.clues) < 0.2 or len(penalties) >= MAX_PENALTIES:
                break
            for clue in sorted(rival.clues - {_PATTERN}):
                is_telling = kind_of(clue).name in _TELLING and kind_of(clue) in self._kinds
                if is_telling and self._beliefs.of(clue) >= LABEL:
                    penalties[clue] = PENALTY
        return {clue: each for clue, each in penalties.items() if clue not in self._holding}

    def _further_off(self, names: Weights) -> dict[str, float]:
        """If a label stands without its value, the next text is further from it."""
        if not any(clue and kind_of(clue).name == "follows" for clue in names):
            return {}
        spellings = self._places[0].sheet.spellings
        distances = (word_in(clue) for clue in self._holding if kind_of(clue).name == "distance")
        usual = max(int(spellings[word]) for word in distances)
        return {f"distance: {usual + more}": 2 * PENALTY for more in (1, 2, 3)}

    def _other_cells(self) -> dict[str, float]:
        """If a row has the usual number of cells, an empty one is not made up for by the next."""
        for clue, holders in self._holding.items():
            if kind_of(clue).name == "cell" and holders == len(self._places):
                own, _, cells = self._places[0].sheet.spellings[word_in(clue)].split()
                near = range(
                    max(1, int(own) - MAX_PENALTIES), min(int(cells), int(own) + MAX_PENALTIES) + 1
                )
                others = {f"{other} of {cells}" for other in near} | {"1 of 1"}
                return {
                    f"cell: {other}": 4 * PENALTY
                    for other in sorted(others - {f"{own} of {cells}"})
                }
        return {}

    def _unnamed_score(
        self, weights: Weights, names: Weights, rivals: Sequence[_Rival], least: float
    ) -> float | None:
        """None where the value has a label: another label means another field."""
        best_rival = max((_score(weights, rival.clues) for rival in rivals), default=0.0)
        if not names:
            return round(min(max(0.45, best_rival + 0.1), 0.7, 0.9 * least), 3)
        if any(clue and self._is_label(clue) for clue in names):
            return None
        return round(max(0.7, best_rival / max(0.1, 1 - sum(names.values())) + 0.1), 3)

    def _stands_out(self, place: Place, weights: Weights) -> bool:
        """Whether the next text, if it stood in the value's place, would clearly not be taken."""
        following = place.sheet.survey.text_after(place.node)
        if following is None or self._source != TEXT_NODE:
            return self._source == TEXT_NODE
        own = self._clues(place.sheet, place.node)
        approach = {clue for clue in place.clues if kind_of(clue) in APPROACH}
        moved = self._clues(place.sheet, following) | approach
        return _score(weights, moved) < _score(weights, own) - CLEARLY

    def _is_label(self, clue: int) -> bool:
        kind = kind_of(clue)
        is_adjacent = kind.name in ("follows", "in column", "first word")
        return is_adjacent and self._beliefs.of(clue) >= LABEL

    def _constant(self, phrase: int) -> str | None:
        is_constant = self._beliefs.of_phrase(phrase) >= CONSTANT
        return self._places[0].sheet.spellings[phrase] if is_constant else None

    def _clues(self, sheet: Sheet, node: int) -> set[int]:
        return sheet.collector.clues(node) | ({_PATTERN} if node in self._marked[sheet] else set())

    def _own_clues(self) -> list[set[int]]:
        return [
            place.clues | {_PATTERN} if place.node in self._marked[place.sheet] else place.clues
            for place in self._places
        ]

    def _spelt(self, weights: Weights) -> dict[str, float]:
        spellings = self._places[0].sheet.spellings
        clues = {
            spelt(clue, spellings) if clue else PATTERN: round(weight, 3)
            for clue, weight in weights.items()
        }
        return dict(sorted(clues.items(), key=lambda item: (-item[1], item[0])))


def _score(weights: Weights, clues: set[int]) -> float:
    return sum(weight for clue, weight in weights.items() if clue in clues)
