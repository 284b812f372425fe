# cython: language_level=3
"""Reads the fields of a page or an item, each from the likeliest of its sources."""

import re
from collections.abc import Mapping, Sequence
from math import exp
from typing import NamedTuple

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.ranking import PageView, Ranking, RuleRanker, best_nodes
from orepipe.miners.wrappers.apply.reading import (
    follows_a_gap,
    line_around,
    twins_after,
    without_labels,
)
from orepipe.miners.wrappers.apply.thresholds import Candidates, Hit
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.model import CONFIRMED, DISPUTED, HOLDS, VERDICTS, Field, Rule, Values

_NOT_LETTERS = re.compile(r"[\W_]+")


class Reading(NamedTuple):
    values: Values
    # The fields' mean score, where a missing field counts as often as the examples have it.
    score: float
    total: float


class Found(NamedTuple):
    """What one source of a field gives on a page."""

    values: list[str]
    score: float
    field: Field  # the field itself, or one of its fallbacks
    places: Sequence[tuple[int, Rule]] = ()  # the nodes that were read; none for JSON
    runner_up: tuple[float, int, Rule] | None = None  # only from `locate`
    signs: Mapping[str, float] = {}  # what its odds weigh


class FieldReader:
    """A fallback is read only while nothing has been found, or only something doubtful."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._fields = fields
        self._witnesses = {id(each): _witness_of(each) for each in fields.values()}
        self._ranker = _ranker_of([*fields.values(), *filter(None, self._witnesses.values())])
        self._fallback_rankers: dict[int, RuleRanker] = {}

    def read(self, view: PageView) -> Reading:
        ranking = self._ranker.rank(view)
        values: Values = {}
        scores = counted = 0.0
        for name, field in self._fields.items():
            found = self._best(field, view, ranking)
            values[name] = found.values
            scores += found.score
            counted += 1.0 if found.values else field.presence
        return Reading(values, scores / counted if counted else 0.0, scores)

    def locate(self, view: PageView) -> dict[str, Found]:
        """What `read` reads, with where it stands and the best node that was not taken."""
        ranking = self._ranker.rank(view)
        return {
            name: _with_runner_up(self._best(field, view, ranking), view.index)
            for name, field in self._fields.items()
        }

    def _best(self, field: Field, view: PageView, ranking: Ranking) -> Found:
        found = _read_source(field, view, ranking)
        if found.values and (witness := self._witnesses[id(field)]):
            seen = _read_source(witness, view, ranking).values
            found = found._replace(signs={**found.signs, **verdict(found.values, seen)})
        best = _calibrated(found)
        for other in field.fallbacks:
            if is_sure(best):
                break
            if id(other) not in self._fallback_rankers:
                self._fallback_rankers[id(other)] = _ranker_of([other])
            ranking = self._fallback_rankers[id(other)].rank(view)
            found = _calibrated(_read_source(other, view, ranking))
            best = found if found.score > best.score else best
        return best


def _ranker_of(fields: Sequence[Field]) -> RuleRanker:
    return RuleRanker(
        [rule for field in fields for rule in field.first],
        [rule for field in fields for rule in field.further],
        tuned.LEAST_SCALE,
    )


def _witness_of(field: Field) -> Field | None:
    is_checked = field.odds and not field.odds.weights.keys().isdisjoint(VERDICTS)
    return next((each for each in field.fallbacks if is_checked and not each.json), None)


def verdict(values: Sequence[str], seen: Sequence[str]) -> dict[str, float]:
    """What a second source says of the values. It may spell them otherwise."""
    own, other = (
        [_NOT_LETTERS.sub("", value.lower()) for value in each] for each in (values, seen)
    )
    return {CONFIRMED if own == other else DISPUTED: 1.0} if seen else {}


def is_sure(found: Found) -> bool:
    """Whether it stands nearly as the examples did."""
    return found.signs.get("score", 0.0) >= tuned.UNDOUBTED


def _calibrated(found: Found) -> Found:
    if not (found.values and (odds := found.field.odds)):
        return found
    shown = witnessed = 0.0
    for name, size in found.signs.items():
        if name in VERDICTS:
            witnessed += odds.weights.get(name, 0.0)
        else:
            shown += odds.weights.get(name, 0.0) * size
    if odds.least is not None and shown < odds.least:
        return Found([], 0.0, found.field)
    chance = 1 / (1 + exp(min(40.0, -odds.base - shown - witnessed)))
    return Found(found.values, chance, found.field, found.places, None, found.signs)


def _with_runner_up(found: Found, index: PageIndex) -> Found:
    """The best node that was not taken, whether it would pass or not."""
    taken = {node for node, _ in found.places}
    others = (
        (min(1.0, score), node, rule)
        for rule in (*found.field.first, *found.field.further)
        for score, node in best_nodes(rule, index, len(taken) + 1)
        if node not in taken
    )
    return found._replace(runner_up=max(others, key=lambda each: each[0], default=None))


def _read_source(field: Field, view: PageView, ranking: Ranking) -> Found:
    places: list[tuple[int, Rule]] = []
    values: list[str] = []
    score = 0.0
    signs: dict[str, float] = {}
    further: dict[int, Rule] = {}
    if field.json:
        values, score = view.json_values(field.json, field.labels), 1.0
    elif first := _first_value(field.first, view, ranking):
        hit, rule, values = first
        places, score = [(hit.node, rule)], min(1.0, hit.score)
        if field.odds and score < tuned.SURE:
            signs = ranking[id(rule)].differences(hit.node)
            # Where the site has renamed its classes, their lack says nothing.
            signs["class"] = view.styled * signs.get("class", 0.0)
            signs["gap"] = follows_a_gap(view.index, hit.node)
            signs["content"] = not any(map(HOLDS[rule.holds], values[0]))
        if rule.twins:
            further = dict.fromkeys(twins_after(view.index, hit.node), rule)
    if field.further:
        scale = (
            max(score, tuned.LEAST_SCALE) if places else tuned.WITHOUT_FIRST if field.first else 1.0
        )
        hits = []
        for rule in field.further:
            own = ranking[id(rule)].hits(scale)
            own = own if field.first else _like_the_best(ranking[id(rule)], own)
            hits += [(hit, rule) for hit in own]
        if not field.first:
            hits = _apart(view.index, hits)
        if hits and not places:
            scores = [hit.score for hit, _ in hits]
            score = min(1.0, max(scores) if field.first else sum(scores) / len(scores))
        further |= {hit.node: rule for hit, rule in hits if not places or hit.node != places[0][0]}
    if further:
        places, values = _with_further(view, places, values, further)
    if not field.labels and not field.json:
        values = without_labels(values)
    if field.distinct:
        values = list(dict.fromkeys(values))
    signs["score"] = score
    return Found(values, score, field, places, None, signs) if values else Found([], 0.0, field)


def _like_the_best(candidates: Candidates, hits: list[Hit]) -> list[Hit]:
    """A list's items are alike. One far below the best, or with none of its classes, is none."""

    def is_bare(hit: Hit) -> bool:
        return candidates.differences(hit.node).get("class") == 1

    best = hits[0].score if hits else 0.0
    hits = [hit for hit in hits if hit.score >= tuned.UNDOUBTED * best]
    if not hits or all(hit.score == best for hit in hits) or is_bare(hits[0]):
        return hits
    return [hit for hit in hits if hit.score == best or not is_bare(hit)]


def _apart(index: PageIndex, hits: list[tuple[Hit, Rule]]) -> list[tuple[Hit, Rule]]:
    """Of hits whose texts overlap, the outer one, unless an inner one scores more."""
    kept: list[tuple[Hit, Rule]] = []
    end = 0
    for hit, rule in sorted(hits, key=lambda each: each[0].node):
        if hit.node < end and (rule.lines or hit.score <= kept[len(kept) - 1][0].score):
            continue
        if hit.node < end:
            kept.pop()
        kept.append((hit, rule))
        end = line_around(index, hit.node).stop if rule.lines else index.end_of(hit.node)
    return kept


def _with_further(
    view: PageView, places: list[tuple[int, Rule]], values: list[str], further: dict[int, Rule]
) -> tuple[list[tuple[int, Rule]], list[str]]:
    """An equal value is another item if it stands on the same path of tags, and else a copy."""
    first_nodes = dict.fromkeys(values, places[0][0]) if places else {}
    for node in sorted(further):
        own = view.values(node, further[node])
        own = [
            each
            for each in own
            if _on_one_path(view.index, first_nodes.setdefault(each, node), node)
        ]
        if own:
            places.append((node, further[node]))
            values += own
    return places, values


def _on_one_path(index: PageIndex, one: int, other: int) -> bool:
    tree = index.packed
    while one != other and min(one, other) > 0 and tree.label(one) == tree.label(other):
        one, other = tree.parent(one), tree.parent(other)
    return one == other


def _first_value(
    rules: Sequence[Rule], view: PageView, ranking: Ranking
) -> tuple[Hit, Rule, list[str]] | None:
    """Each rule offers its best node that holds a value, and the most trusted offer is taken."""
    best = None
    for rule in rules:
        for hit in ranking[id(rule)].hits(1.0):
            if best and hit.score * rule.trust <= best[0].score * best[1].trust:
                break
            values = view.values(hit.node, rule)
            if values and (hit.is_named or any(map(HOLDS[rule.holds], values[0]))):
                best = hit, rule, values
                break
    return best
