"""Ranks the sources of a field: the places in markup, meta tags and JSON that give its values.

Each has traits, and a logistic regression turns them into the odds that it is right on a new page.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, log
from statistics import fmean

from orepipe.miners.wrappers import fitted, tuned
from orepipe.miners.wrappers.apply.field_reader import FieldReader
from orepipe.miners.wrappers.apply.reading import is_label
from orepipe.miners.wrappers.features.feature_types import key_of
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place
from orepipe.miners.wrappers.learn.grouping import Choice
from orepipe.miners.wrappers.learn.lists import list_sources
from orepipe.miners.wrappers.learn.matching import letters, same_in_any_order, same_values
from orepipe.miners.wrappers.model import ELEMENT, VERDICTS, Cut, Field, JsonPath, Odds, Rule
from orepipe.miners.wrappers.scripts.page_json import LINKED_DATA

MAX_NAMED = 2
# The attributes by which HTML, microdata and RDFa say what an element means.
MEANINGS = ("itemprop", "property", "name", "rel")

Traits = dict[str, float]


@dataclass
class Source:
    field: Field
    kind: str  # "json", "node" or "list"
    traits: Traits
    element: int = -1  # that it reads on its first example, if it reads one

    @property
    def sort(self) -> str:
        return "meaning" if self.traits.get("node: meaning") else self.kind

    def standing(self, is_fallback: bool) -> Traits:
        """What is known of it before it meets a page."""
        return self.traits | {f"{self.kind}: fallback": is_fallback}

    def shown(self, signs: Mapping[str, float]) -> Traits:
        return {f"{self.kind} shows: {name}": size for name, size in signs.items()}

    def with_odds(self, is_fallback: bool, has_witness: bool = False) -> Field:
        prefix = f"{self.kind} shows: "
        own = {n.removeprefix(prefix): w for n, w in fitted.ODDS.items() if n.startswith(prefix)}
        weights = {name: each for name, each in own.items() if has_witness or name not in VERDICTS}
        base = round(weighed(self.standing(is_fallback), fitted.ODDS), 2)
        return replace(
            self.field,
            odds=Odds(base, weights, fitted.LEAST_EVIDENCE if self.field.first else None),
        )


def weighed(traits: Traits, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0.0) * size for name, size in traits.items())


def best_of(sources: Sequence[Source], presence: float) -> Field:
    first, *others = chosen = [sources[at] for at in ranked(sources, fitted.RANKING)]
    field = first.with_odds(False, witness_of(chosen) is not None)
    return replace(field, presence=presence, fallbacks=[each.with_odds(True) for each in others])


def ranked(sources: Sequence[Source], weights: Mapping[str, float]) -> list[int]:
    """The best of each sort. Of those known only by their place, a second would read strays."""
    room = {"json": MAX_NAMED, "meaning": MAX_NAMED, "list": 1, "node": 1}
    kept = []
    for at in sorted(range(len(sources)), key=lambda at: -weighed(sources[at].traits, weights)):
        kept += [at] * (room[sources[at].sort] > 0)
        room[sources[at].sort] -= 1
        if sources[at].sort == "node":
            room["list"] = 0  # where the first value is missing, so is the list
    return kept


def witness_of(chosen: Sequence[Source]) -> Source | None:
    """Markup that is read too, to check JSON or what a single example has taught."""
    first, *others = chosen
    is_doubtful = first.field.json or not first.traits["examples"]
    witness = next((each for each in others if is_doubtful and not each.field.json), None)
    return None if witness and witness.element == first.element >= 0 else witness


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
                    "json: linked data": path.script == LINKED_DATA,
                    "json: company": log(1 + company),
                    "json: field's name": _echoes(name, " ".join(path.keys)),
                    "json: later position": bool(path.position),
                    "json: list": len(page.fields[name]) > 1,
                    "json: letters": log(1 + min(30, len(letters("".join(page.fields[name]))))),
                    "json: cut": path.cut != Cut(),
                }
                yield Source(Field([], json=path), "json", traits)


def listed_sources(
    name: str, pages: Sequence[ExamplePage], firsts: Sequence[Place]
) -> Iterator[Source]:
    """`firsts` are the places that look most like those that the first values were copied from."""
    if max(len(page.fields[name]) for page in pages) > 1:
        for field, places in list_sources(name, pages):
            traits = {
                "list": 1.0,
                "list: rules": log(len(field.further)),
                "list: li": fmean(place.tag in ("li", "tr", "p") for place in places),
                "list: class": fmean(bool(_attribute(place, "class")) for place in places),
                "list: attribute": any(rule.source.startswith("@") for rule in field.further),
                "list: cut": any(rule.cut != Cut() for rule in field.further),
                "list: letters": fmean(log(1 + min(100, len(e.span.values[0]))) for e in places),
                "list: link": fmean(place.tag == "a" for place in places),
                "list: field's name": _is_called(name, field.further[0]),
                "list: best": any(_is_within(first, place) for first in firsts for place in places),
                "list: values": log(len(places)),
            }
            yield Source(field, "list", traits)


def meaning_of(place: Place) -> str | None:
    """The feature that says what the place's element means, such as `property=og:image`."""
    own = (f"{name}={text}" for name in MEANINGS if (text := _attribute(place, name)))
    features = (f"attribute 1: {each}" for each in own)
    # Of several `og:image`, the first is preferred. Elsewhere a name must be the only one.
    counts, most = place.page.frequencies(ELEMENT), inf if place.tag == "meta" else 1
    return next((each for each in features if 0 < counts.get(key_of(each), 0) <= most), None)


def node_source(name: str, field: Field, choices: Sequence[Choice], shortfall: float) -> Source:
    """`shortfall` is how much less merit its places have than the best ones."""
    rule, place = field.first[0], choices[0].place
    traits = {
        "node": 1.0,
        "node: shortfall": shortfall,
        "node: best": shortfall == 0,
        "node: appeal": fmean(each.appeal for each in choices),
        "node: field's name": _is_called(name, rule),
        "node: heading": any(tag in tuned.HEADING_APPEAL for tag in place.path[:2]),
        "node: link": place.tag == "a" and not rule.source.startswith("@"),
        "node: names": bool(rule.names),
        "node: meaning": len(rule.clues) == 1,
        "node: meta": place.tag == "meta",
        "node: attribute": rule.source.startswith("@"),
        "node: cut": rule.cut != Cut(),
        "node: h1": "h1" in place.path[:2],
        "node: further": bool(field.further),
        "node: further prose": bool(field.further) * log(1 + min(100, len(place.span.values[0]))),
    }
    return Source(field, "node", traits, place.element)


def tried(sources: Sequence[Source], name: str, pages: Sequence[ExamplePage]) -> list[Source]:
    """Those that misread the fewest examples, with what the examples and other pages show."""
    wanted = {page: page.fields[name] for page in pages}
    misread = []
    for source in sources:
        source.field.labels = any(is_label(e) for values in wanted.values() for e in values)
        found = _readings(source.field, wanted)
        distinct = {page: list(dict.fromkeys(values)) for page, values in found.items()}
        if _right(distinct, wanted) > _right(found, wanted):
            source.field.distinct, found = True, distinct
        wrong = [page for page in pages if not same_in_any_order(found[page], wanted[page])]
        misread.append((sum(bool(found[page]) for page in wrong), len(wrong)))
        source.traits |= {
            "examples": log(len({tuple(each) for each in wanted.values() if each})),
            "misread": len(wrong) / len(pages),
            "spelling": fmean(found[page] != list(wanted[page]) for page in pages),
            "order": fmean(not same_values(found[page], wanted[page]) for page in pages),
        }
    fewest = min(misread, key=lambda each: each[1], default=(0, 0))
    return [each for each, own in zip(sources, misread, strict=True) if own[0] <= fewest[0]]


def _readings(field: Field, pages: Iterable[ExamplePage]) -> dict[ExamplePage, list[str]]:
    reader = FieldReader({"": field})
    return {page: reader.read(page.view).values[""] for page in pages}


def _right(
    found: Mapping[ExamplePage, list[str]], wanted: Mapping[ExamplePage, Sequence[str]]
) -> int:
    return sum(same_in_any_order(found[page], wanted[page]) for page in wanted)


def _is_within(inner: Place, outer: Place) -> bool:
    is_covered = outer.node <= inner.node < outer.page.index.end_of(outer.node)
    return inner.page is outer.page and is_covered


def _echoes(name: str, words: str) -> bool:
    """Whether the site calls it what the user does, as in `price` and `class=unit-price`."""
    return any(
        letters(word).removesuffix("s") in letters(words)
        for word in re.findall(r"[^\W\d_]{3,}", name)
    )


def _is_called(name: str, rule: Rule) -> bool:
    near = ("attribute 1", "attribute 2", "follows", "led by 1", "under heading", "in column")
    clues = (clue.partition(": ") for clue, weight in rule.clues.items() if weight > 0)
    return _echoes(name, " ".join(word for own, _, word in clues if own in near))


def _attribute(place: Place, name: str) -> str:
    return place.page.index.packed.attribute(place.element, name)
