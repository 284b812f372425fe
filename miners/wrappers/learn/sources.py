"""Ranks the sources of a field: the places in markup, meta tags and JSON that give its values.

Each has traits, and a logistic regression turns them into the odds that it is right on a new page.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log
from statistics import fmean

from orepipe.miners.wrappers import fitted
from orepipe.miners.wrappers.apply.field_reader import FieldReader, Found, best_chance
from orepipe.miners.wrappers.features.feature_types import key_of
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place
from orepipe.miners.wrappers.learn.grouping import Choice
from orepipe.miners.wrappers.learn.lists import list_sources
from orepipe.miners.wrappers.learn.matching import letters, same_in_any_order, same_values
from orepipe.miners.wrappers.model import Cut, Field, JsonPath, Odds
from orepipe.miners.wrappers.scripts.page_json import LINKED_DATA

MAX_FALLBACKS = 3
# The attributes by which HTML, microdata and RDFa say what an element means.
MEANINGS = ("itemprop", "property", "name", "rel")

Traits = dict[str, float]


@dataclass
class Source:
    field: Field
    kind: str  # "json", "node" or "list"
    traits: Traits

    @property
    def odds(self) -> Odds:
        weights = fitted.WEIGHTS
        base = sum(weights.get(name, 0.0) * value for name, value in self.traits.items())
        prefix = f"{self.kind} shows: "
        own = {name.removeprefix(prefix): w for name, w in weights.items() if name.startswith(prefix)}
        return Odds(round(base, 2), own, fitted.LEAST_CHANCE)

    def shown(self, found: Found) -> Traits:
        """The traits that only a page can show."""
        signs = {} if self.field.json else found.signs
        return {f"{self.kind} shows: {name}": size for name, size in signs.items()}


def best_of(sources: Sequence[Source], presence: float) -> Field:
    fields = [replace(each.field, odds=each.odds) for each in sources]
    first, *others = sorted(fields, key=best_chance, reverse=True)
    return replace(first, presence=presence, fallbacks=others[:MAX_FALLBACKS])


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
                    "json: keys": log(len(path.keys)),
                    "json: later position": bool(path.position),
                    "json: list": len(page.fields[name]) > 1,
                    "json: letters": log(1 + min(30, len(letters("".join(page.fields[name]))))),
                    "json: cut": path.cut != Cut(),
                }
                yield Source(Field([], json=path), "json", traits)


def listed_sources(name: str, pages: Sequence[ExamplePage]) -> Iterator[Source]:
    if max(len(page.fields[name]) for page in pages) > 1:
        for field, places in list_sources(name, pages):
            traits = {
                "list": 1.0,
                "list: rules": log(len(field.further)),
                "list: li": fmean(place.tag in ("li", "tr", "p") for place in places),
                "list: class": fmean(bool(_attribute(place, "class")) for place in places),
                "list: lines": any(rule.lines for rule in field.further),
                "list: cut": any(rule.cut != Cut() for rule in field.further),
                "list: threshold": max(rule.score or 0 for rule in field.further),
                "list: values": log(len(places)),
            }
            yield Source(field, "list", traits)


def meaning_of(place: Place) -> str | None:
    """The feature that says what the place's element means, such as `property=og:image`."""
    own = (f"{name}={text}" for name in MEANINGS if (text := _attribute(place, name)))
    features = (f"attribute 1: {each}" for each in own)
    return next((each for each in features if key_of(each) in place.features), None)


def node_source(field: Field, choices: Sequence[Choice], shortfall: float) -> Source:
    """`shortfall` is how much less merit its places have than the best ones."""
    rule, place = field.first[0], choices[0].place
    traits = {
        "node": 1.0,
        "node: shortfall": shortfall,
        "node: best": shortfall == 0,
        "node: appeal": fmean(each.appeal for each in choices),
        "node: nearness": fmean(each.nearness for each in choices),
        "node: names": bool(rule.names),
        "node: label": rule.score is None and len(rule.clues) > 1,
        "node: meaning": len(rule.clues) == 1,
        "node: meta": place.tag == "meta",
        "node: attribute": rule.source.startswith("@"),
        "node: cut": rule.cut != Cut(),
        "node: h1": "h1" in place.path[:2],
        "node: further": bool(field.further),
        "node: rules": log(len(field.first)),
    }
    return Source(field, "node", traits)


def tried(sources: Sequence[Source], name: str, pages: Sequence[ExamplePage]) -> list[Source]:
    """Those that misread the fewest examples, with what the examples and other pages show."""
    wanted = {page: page.fields[name] for page in pages}
    misread = []
    for source in sources:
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


def _attribute(place: Place, name: str) -> str:
    return place.page.index.packed.attribute(place.element, name)
