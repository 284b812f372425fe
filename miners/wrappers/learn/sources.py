"""Ranks the sources of a field: the places in markup, meta tags and JSON that give its values.

Each has traits, and a logistic regression turns them into the odds that it is right on a new page.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, log
from statistics import fmean
from typing import Any

from orepipe.miners.wrappers import fitted, tuned
from orepipe.miners.wrappers.apply.choosing import MOVED, UNLIKE, Found
from orepipe.miners.wrappers.apply.field_reader import FieldReader
from orepipe.miners.wrappers.apply.reading import follows_a_gap, is_label
from orepipe.miners.wrappers.features.feature_types import key_of
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place
from orepipe.miners.wrappers.learn.lists import list_sources
from orepipe.miners.wrappers.learn.matching import letters, match_key, same_in_any_order
from orepipe.miners.wrappers.learn.priors import is_layout
from orepipe.miners.wrappers.model import (
    CONFIRMED,
    ELEMENT,
    VERDICTS,
    Cut,
    Field,
    JsonPath,
    Odds,
)

MAX_NAMED = 2
_LONGEST_NUMBER = 4  # in words, with its label and its unit
# The attributes by which HTML, microdata and RDFa say what an element means.
MEANINGS = ("itemprop", "property", "name", "rel")

Traits = dict[str, float]
Model = Any  # what `fitted` holds


@dataclass
class Source:
    field: Field
    # "json", "list", "meaning" or "node"; "texts" for several nodes that are no links, and "crowd"
    # for a node that can hardly be told from others
    sort: str
    traits: Traits
    place: Place | None = None  # of its first value, if it is a node
    usual_signs: tuple[str, ...] = ()  # those that its examples show too
    is_guess: bool = False  # whether other places would explain the examples as well

    @property
    def kind(self) -> str:
        return self.sort if self.sort in ("json", "list") else "node"

    def standing(self, is_fallback: bool) -> Traits:
        """What is known of it before it meets a page."""
        return self.traits | {f"{self.kind}: fallback": is_fallback}

    def shown(self, signs: Mapping[str, float]) -> Traits:
        return {f"{self._subject(name)} shows: {name}": size for name, size in signs.items()}

    def _subject(self, sign: str) -> str:
        return "another" if sign in VERDICTS else self.kind

    def with_odds(self, is_fallback: bool, is_checked: bool, model: Model) -> Field:
        def signs(weights: Traits, unweighed: Sequence[str]) -> Traits:
            pairs = ((*name.partition(" shows: "), weight) for name, weight in weights.items())
            own = {name: w for who, _, name, w in pairs if name and who == self._subject(name)}
            return {n: w for n, w in own.items() if n not in (*self.usual_signs, *unweighed)}

        standing = self.standing(is_fallback)
        evidence = {} if self.field.json else signs(model.EVIDENCE, () if is_checked else VERDICTS)
        least = round(model.LEAST_EVIDENCE - weighed(standing, model.EVIDENCE), 2)
        harmless = {name: 0.0 for name in (UNLIKE, MOVED) if name in self.usual_signs}
        odds = Odds(
            round(weighed(standing, model.ODDS), 2),
            signs(model.ODDS, () if is_checked else VERDICTS) | harmless,
            least if evidence else None,
            evidence,
        )
        if self.is_guess:  # at best an even chance, which another source cannot raise
            odds.weights.pop(CONFIRMED, None)
            odds = replace(odds, base=min(odds.base, -odds.most))
        return replace(self.field, odds=odds)


def weighed(traits: Traits, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0.0) * size for name, size in traits.items())


def best_of(sources: Sequence[Source], example: str, model: Model = fitted) -> Field:
    """`example` is the field's value, if all the examples have the same."""
    first, *others = [sources[at] for at in ranked(sources, model.RANKING)]
    example = example if others else ""
    witness = next((each for each in others if not each.field.json), None)
    # Markup is read too, to check JSON or what a single value has taught.
    is_checked = bool(example or (first.field.json and witness))
    fallbacks = [each.with_odds(True, bool(example), model) for each in others]
    return replace(first.with_odds(False, is_checked, model), example=example, fallbacks=fallbacks)


def ranked(sources: Sequence[Source], weights: Mapping[str, float]) -> list[int]:
    """The best of each sort. Of those known only by their place, a second would read strays."""
    room = {"json": MAX_NAMED, "meaning": MAX_NAMED, "list": 1, "node": 1}
    # A list reads its items whole. Node by node, markup would break them into pieces.
    room["texts"] = all(each.sort != "list" for each in sources)
    # Such as the author's name above a reply among the comments.
    room["crowd"] = all(each.sort not in ("meaning", "node") for each in sources)
    kept = []
    for at in sorted(range(len(sources)), key=lambda at: -weighed(sources[at].traits, weights)):
        kept += [at] * (room[sources[at].sort] > 0)
        room[sources[at].sort] -= 1
    return kept


def json_sources(name: str, pages: Sequence[ExamplePage]) -> Iterator[Source]:
    seen: set[JsonPath] = set()
    for page in [each for each in pages if each.fields[name]][:3]:
        others = [page.json_paths(other) for other in page.fields if other != name]
        for path, start in page.json_paths(name).items():
            if path not in seen:
                seen.add(path)
                company = sum(start in paths.values() for paths in others)
                traits = {
                    "json": 1.0,
                    "json: company": log(1 + company),
                    "json: list": len(page.fields[name]) > 1,
                    "json: keys": len(path.keys),
                    "json: cut": path.cut != Cut(),
                }
                yield Source(Field([], json=path), "json", traits)


def listed_sources(name: str, pages: Sequence[ExamplePage]) -> Iterator[Source]:
    if max(len(page.fields[name]) for page in pages) > 1:
        for field, places in list_sources(name, pages):
            traits = {
                "list": 1.0,
                "list: class": fmean(bool(_attribute(place, "class")) for place in places),
                "list: cut": any(rule.cut != Cut() for rule in field.further),
                "list: spread": _spread([e for e in places if e.page is places[0].page]),
            }
            yield Source(field, "list", traits)


def _spread(items: Sequence[Place]) -> float:
    """The log of the texts from the first item to the last, over those within the items."""
    page, nodes = items[0].page, sorted(each.node for each in items)

    def texts(first: int, last: int) -> int:
        return max(1, page.texts_before(page.index.end_of(last)) - page.texts_before(first))

    return max(0.0, log(texts(nodes[0], nodes[-1]) / sum(map(texts, nodes, nodes))))


def meaning_of(place: Place) -> str | None:
    """The feature that says what the place's element means, such as `property=og:image`."""
    own = (f"{name}={text}" for name in MEANINGS if (text := _attribute(place, name)))
    features = [f"attribute 1: {each}" for each in own] + ["tag 1: h1"] * (place.tag == "h1")
    # Of several `og:image`, the first is preferred. Elsewhere a name must be the only one.
    counts, most = place.page.frequencies(ELEMENT), inf if place.tag == "meta" else 1
    return next((each for each in features if 0 < counts.get(key_of(each), 0) <= most), None)


def node_source(field: Field, places: Sequence[Place], shortfall: float) -> Source:
    """`shortfall` is how much less merit its places have than the best ones."""
    rule, place = field.first[0], places[0]
    traits = {
        "node": 1.0,
        "node: shortfall": shortfall,
        "node: link": place.tag == "a" and not rule.source.startswith("@"),
        "node: names": not all(is_layout(name.partition(": ")[2]) for name in rule.names),
        "node: labelled": rule.score is None and len(rule.clues) > 1,
        "node: meaning": len(rule.clues) == 1,
        "node: meta": place.tag == "meta",
        "node: attribute": rule.source.startswith("@"),
        "node: further prose": bool(field.further) * log(1 + min(100, len(place.span.values[0]))),
    }
    usual: tuple[str, ...] = ()
    if any(follows_a_gap(each.page.index, each.node) for each in places):
        usual += "gap", "displaced"
    first, *rest = place.span.text.split()
    is_number = rule.holds == "digit" and len(rest) < _LONGEST_NUMBER
    if not (is_number or any(map(str.isdigit, first[:8]))):
        usual += "form", "stranger"  # words come in any form
    if not place.heading:
        usual += ("title",)  # that the page's title has other values too is chance
    if traits["node: labelled"]:
        usual += ("container",)  # what has the value's label is no stray from elsewhere
    sort = "meaning" if traits["node: meaning"] else "node"
    if (rule.score or 0) >= tuned.CROWDED:
        sort = "crowd"
    if field.further and place.tag != "a":
        sort = "texts"
    return Source(field, sort, traits, place, usual)


def tried(sources: Sequence[Source], name: str, pages: Sequence[ExamplePage]) -> list[Source]:
    """Those that misread the fewest examples, with what the examples and other pages show."""
    wanted = {page: page.fields[name] for page in pages}
    misread, nearly = [], []
    headings = {each.place.heading for each in sources if each.place} - {""}
    for source in sources:
        source.field.labels = any(is_label(e) for values in wanted.values() for e in values)
        reader = FieldReader({name: source.field})
        located: dict[ExamplePage, dict[str, Found]] = {page: {} for page in pages}
        found = {page: reader.read(page.view, located[page]).values[name] for page in pages}
        shown = [located[page][name].signs for page in pages if wanted[page]]
        source.usual_signs += tuple(e for e in (UNLIKE, MOVED) if any(s.get(e) for s in shown))
        if pages[0].is_item:  # it often has empty cells
            source.usual_signs += "deserted", "gap"
        distinct = {page: list(dict.fromkeys(values)) for page, values in found.items()}
        if _right(distinct, wanted) > _right(found, wanted):
            source.field.distinct, found = True, distinct
        wrong = [page for page in pages if not same_in_any_order(found[page], wanted[page])]
        misread.append((sum(bool(found[page]) for page in wrong), len(wrong)))
        if source.sort == "list" and all(_is_nearly(found[page], wanted[page]) for page in pages):
            nearly.append(source)
        source.is_guess = _is_guess(source, name, pages)
        is_h1 = source.place is not None and source.place.heading == "h1"
        source.traits |= {
            # Where a lesser heading has the value too, the `h1` is the page's own headline.
            "node: outer heading": is_h1 and len(headings) > 1,
            "examples": log(len({tuple(each) for each in wanted.values() if each})),
            "spelling": fmean(
                [*map(e.as_typed, found[e])] != [*map(e.as_typed, wanted[e])] for e in pages
            ),
        }
    fewest = min(misread, key=lambda each: each[1], default=(0, 0))
    kept = [each for each, own in zip(sources, misread, strict=True) if own[0] <= fewest[0]]
    # Read node by node, sentences fit only the example. A list that nearly fits is better.
    return kept + nearly * all(each.sort != "list" for each in kept)


def _is_guess(source: Source, name: str, pages: Sequence[ExamplePage]) -> bool:
    """Whether short values stand in several sorts of place, and nothing speaks for this one."""
    wanted = {page: page.fields[name] for page in pages if page.fields[name]}
    values = {tuple(each) for each in wanted.values()}
    is_short = all(page.is_short(name) for page in wanted)
    if not (is_short and (place := source.place)) or source.sort == "meaning":
        return False
    rule, *other_rules = source.field.first
    is_named = any(letters(name) in letters(each.partition(": ")[2]) for each in rule.names)
    # Different values are unlikely to stand in one sort of place by chance, if it is a rare one.
    is_borne_out = len(values) > 1 and not other_rules and (rule.names or place.page.is_item)
    if place.is_labelled(name) or is_named or is_borne_out:
        return False
    return all(
        len({page.paths[e.node] for e in page.places_if_any(own) if e.source[0] != "@"}) > 1
        for page, own in wanted.items()
    )


def _is_nearly(found: Sequence[str], wanted: Sequence[str]) -> bool:
    """Whether they are sentences, most are in both, and no more are found than wanted."""
    shared = len({*map(match_key, found)} & {*map(match_key, wanted)})
    is_prose = sum(len(each.split()) for each in wanted) >= tuned.PROSE_WORDS * len(wanted)
    return is_prose and tuned.NEARLY_ALL * len(wanted) <= shared <= len(found) <= len(wanted)


def _right(
    found: Mapping[ExamplePage, list[str]], wanted: Mapping[ExamplePage, Sequence[str]]
) -> int:
    return sum(same_in_any_order(found[page], wanted[page]) for page in wanted)


def _attribute(place: Place, name: str) -> str:
    return place.page.index.packed.attribute(place.element, name)
