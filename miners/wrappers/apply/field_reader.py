# cython: language_level=3
"""Reads the fields of a page or an item, each from the likeliest of its sources."""

from collections.abc import Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.choosing import (
    EVEN_CHANCE,
    MISSHAPEN,
    MOVED,
    TIED,
    UNLIKE,
    Found,
    deserted,
    readings,
    witness_of,
)
from orepipe.miners.wrappers.apply.ranking import PageView, Ranking, RuleRanker
from orepipe.miners.wrappers.apply.reading import (
    follows_a_gap,
    headings_amid,
    is_former,
    is_label,
    line_around,
    raised_mark,
    twins_after,
    without_labels,
)
from orepipe.miners.wrappers.apply.thresholds import NO_CLASS, Candidates, Hit
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.model import ELEMENT, HOLDS, Field, Rule, Values

_SEPARATORS = "|,;/·• "  # what is left of a row of values that are gone
_SCORE = attrgetter("score")
_WHOLE_ELEMENT = Rule(ELEMENT, {}, 0.0)


class Reading(NamedTuple):
    values: Values
    # The fields' mean score, where a missing field counts as often as the examples have it.
    score: float
    total: float
    # The fields that were read from an element with neither the examples' class nor their label.
    unlike: Sequence[str] = ()
    is_suspect: bool = False  # whether another value may have taken the place of a required field


class FieldReader:
    """Fields and their witnesses are ranked in one pass, and other sources only when read."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._fields = [(name, field, witness_of(field)) for name, field in fields.items()]
        usual = [source for _, *sources in self._fields for source in sources if source]
        self._ranker = _ranker_of(usual)
        self._own_rankers: dict[int, RuleRanker | None] = dict.fromkeys(map(id, usual))

    def read(self, view: PageView, located: dict[str, Found] | None = None) -> Reading:
        """`located` is given each field's reading, with the places where it stands."""
        ranking = self._ranker.rank(view)
        firsts = [_read_source(field, view, ranking) for _, field, _ in self._fields]
        values: Values = {}
        unlike, is_suspect = [], False
        scores = counted = total = 0.0
        gaps = [0.0 if each.values else each.field.presence / len(firsts) for each in firsts]
        gone = sum(gaps)
        for (name, field, witness), first, gap in zip(self._fields, firsts, gaps, strict=True):
            read = partial(self._read_source, view, ranking, gone - gap)
            best = max(readings(deserted(first, gone), witness, read), key=_SCORE)
            values[name] = best.values
            if best.signs.get(UNLIKE):
                unlike.append(name)
            is_suspect |= field.presence == 1 and (best.is_suspect or TIED in best.signs)
            scores += best.score
            if TIED in best.signs:  # after the sum, or a template that overlooks the tie would win
                best = best._replace(score=min(best.score, EVEN_CHANCE))
            # What has passed on its evidence is no stray text, however low its chance.
            has_passed = best.values and best.field.odds and best.field.odds.evidence
            total += best.signs["score"] if has_passed else best.score
            counted += 1.0 if best.values else field.presence
            if located is not None:
                located[name] = best
        return Reading(values, scores / counted if counted else 0.0, total, unlike, is_suspect)

    def _read_source(self, view: PageView, ranking: Ranking, gone: float, source: Field) -> Found:
        if id(source) not in self._own_rankers:
            self._own_rankers[id(source)] = _ranker_of([source])
        ranker = self._own_rankers[id(source)]
        found = _read_source(source, view, ranker.rank(view) if ranker else ranking)
        return deserted(found, gone)


def _ranker_of(fields: Sequence[Field]) -> RuleRanker:
    return RuleRanker(
        [rule for field in fields for rule in field.first],
        [rule for field in fields for rule in field.further],
        tuned.LEAST_SCALE,
    )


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
            signs = _signs(ranking[id(rule)], hit.node, view, rule, values[0])
        if score < 1:
            signs[UNLIKE] = _is_unlike(ranking[id(rule)], hit.node, view, rule, signs)
            signs[MOVED] = ranking[id(rule)].is_own_class_elsewhere(hit.node)
        if rule.twins:
            further = dict.fromkeys(twins_after(view.index, hit.node), rule)
    if field.first and field.further:
        scale = max(score, tuned.LEAST_SCALE) if places else tuned.WITHOUT_FIRST
        more = [(hit, rule) for rule in field.further for hit in ranking[id(rule)].hits(scale)]
        if more and not places:
            score = min(1.0, max([hit.score for hit, _ in more]))
        further |= {hit.node: rule for hit, rule in more if not places or hit.node != places[0][0]}
    elif field.further and (more := _items(field, view, ranking)):
        score = min(1.0, sum([hit.score for hit, _ in more]) / len(more))
        further = {hit.node: rule for hit, rule in more}
        hit, rule = max(more, key=lambda each: each[0].score * each[1].trust)
        if hit.score < tuned.SURE:
            signs = _differences(ranking[id(rule)], hit.node, view)
            signs[UNLIKE] = _is_unlike(ranking[id(rule)], hit.node, view, rule, signs)
        # The items may be there, but empty. What is left is then their headings or a remark.
        label = view.index.packed.label
        alike = [each for each in more if label(each[0].node) == label(hit.node)]
        signs["hollow"] = not any(view.values(each.node, rule) for each, rule in alike)
        if field.headings:
            further |= dict.fromkeys(headings_amid(view.index, list(further)), _WHOLE_ELEMENT)
    if further:
        places, values = _with_further(view, places, values, further)
    if not (field.labels or field.json):
        headings = [view.values(node, rule) for node, rule in places if rule is _WHOLE_ELEMENT]
        values = without_labels(values, [each for own in headings for each in own])
    if field.distinct:
        values = list(dict.fromkeys(values))
    if len(values) == 1 and not field.labels and is_label(values[0]):
        signs["label"] = 1.0
    signs["score"] = score
    return Found(values, score, field, places, signs) if values else Found([], 0.0, field)


def _signs(
    candidates: Candidates, node: int, view: PageView, rule: Rule, value: str
) -> dict[str, float]:
    """What speaks against a node that is not quite like the examples."""
    signs = _differences(candidates, node, view)
    if rule.skips and "position" in signs and _follows_its_like(candidates, node, view, rule):
        signs[TIED] = 1.0
    if raised_mark(view.index.packed, node):
        signs.pop("form", None)  # cents are only the end of the value
    signs["gap"] = follows_a_gap(view.index, node)
    signs["displaced"] = signs["gap"] and any(map(signs.get, ("position", "tag", "class")))
    signs["content"] = not any(map(HOLDS[rule.holds], value))
    signs["hollow"] = signs["content"] and not value.strip(_SEPARATORS)
    signs[MISSHAPEN] = rule.holds == "digit" and (signs["content"] or signs.get("form") == 1)
    looks = max(signs.get("form", 0.0), signs["content"])
    moved = max(signs.pop("before", 0), signs.pop("position", 0), signs.get("container", 0))
    signs["stranger"] = looks * moved
    return signs


def _follows_its_like(candidates: Candidates, node: int, view: PageView, rule: Rule) -> bool:
    """Whether the text before it passes too, and looks no less like the examples."""
    for hit in candidates.hits(1.0):
        if view.index.text_after(hit.node) == node and not candidates.is_unlike(hit.node):
            own, other = candidates.differences(node), candidates.differences(hit.node)
            looks = ["tag", "class", "container", *["form"] * (rule.holds == "digit")]
            is_like = all(other.get(each, 0) <= own.get(each, 0) for each in looks)
            return is_like and view.values(hit.node, rule) not in ([], view.values(node, rule))
    return False


def _is_unlike(
    candidates: Candidates, node: int, view: PageView, rule: Rule, signs: Mapping[str, float]
) -> bool:
    """Whether it has nothing left that said what the examples were, rather than only where."""
    # The site has renamed its classes, or a plain value in a new tag has mostly just been wrapped.
    if 2 * view.styled <= 1 or (signs.get("tag") and NO_CLASS in rule.clues):
        return False
    return candidates.is_unlike(node)


def _differences(candidates: Candidates, node: int, view: PageView) -> dict[str, float]:
    signs = candidates.differences(node)
    # Where the site has renamed its classes, their lack says nothing.
    signs["class"] = view.styled * signs.get("class", 0.0)
    return signs


def _items(field: Field, view: PageView, ranking: Ranking) -> list[tuple[Hit, Rule]]:
    hits = []
    for rule in field.further:
        own = ranking[id(rule)].hits(tuned.UNDOUBTED if rule.is_relative else 1.0)
        if rule.is_relative and own:
            # The fewer classes are left to tell the items by, the more alike they must be.
            best, share = min(1.0, own[0].score), 1 - (1 - (rule.score or 0)) * view.styled
            own = [hit for hit in own if hit.score >= best * share and best >= tuned.UNDOUBTED]
        hits += [(hit, rule) for hit in _like_the_best(ranking[id(rule)], own)]
    return _apart(view.index, hits)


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


def _near(hits: list[Hit]) -> list[Hit]:
    return [each for each in hits if each.score >= tuned.UNDOUBTED * hits[0].score]


def _first_value(
    rules: Sequence[Rule], view: PageView, ranking: Ranking
) -> tuple[Hit, Rule, list[str]] | None:
    """Each rule offers its best node that holds a value, and the most trusted offer is taken."""
    best = None
    for rule in rules:
        candidates = ranking[id(rule)]
        hits = candidates.hits(1.0)
        if len(hits) > 1 and rule.shuns_former and is_former(view.index, hits[0].node):
            hits = [each for each in _near(hits) if not is_former(view.index, each.node)] or hits
        if len(hits) > 1 and hits[0].score < 1 and candidates.is_unlike(hits[0].node):
            hits = [each for each in _near(hits) if candidates.has_own_class(each.node)] or hits
        for hit in hits:
            if best and hit.score * rule.trust <= best[0].score * best[1].trust:
                break
            values = view.values(hit.node, rule)
            if values and (hit.is_named or any(map(HOLDS[rule.holds], values[0]))):
                best = hit, rule, values
                break
    return best
