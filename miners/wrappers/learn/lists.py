"""Learns a field of many values as a list: every node of one sort, read whole, in page order."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.reading import (
    headings_amid,
    is_label,
    line_around,
    text_at,
    text_of_line,
)
from orepipe.miners.wrappers.features.feature_types import OF_LISTS
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place
from orepipe.miners.wrappers.learn.matching import letters
from orepipe.miners.wrappers.learn.spans import ValueSpan, find_span, learn_cut
from orepipe.miners.wrappers.learn.training import RuleTrainer
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE, Cut, Field, Rule

MAX_LISTS = 5
# Of a field's values on one page, this many shape its rules.
MAX_VALUES = 60

# For each value of a page, the nodes that may be its item.
_Options = list[list[Place]]


def list_sources(name: str, pages: Sequence[ExamplePage]) -> Iterator[tuple[Field, list[Place]]]:
    """One for each sort of node that most of the values stand in, with the places it is made of."""
    options = {
        page: [_items(page, value) for value in page.fields[name][:MAX_VALUES]] for page in pages
    }
    covered: dict[tuple[str, int], int] = defaultdict(int)
    for of_value in (each for of_page in options.values() for each in of_page):
        for sort in dict.fromkeys(map(_sort, of_value)):
            covered[sort] += 1
    most = max(covered.values(), default=0)
    if most <= sum(bool(each) for each in options.values()):
        return  # no two values of a page stand alike
    in_text = max((n for (source, _), n in covered.items() if source[0] != "@"), default=0)
    # A link's title may say what its text does, but people copy what they see.
    covered = {sort: n for sort, n in covered.items() if sort[0][0] != "@" or n > in_text}
    seen = set()
    for sort in sorted(covered, key=lambda sort: -covered[sort])[:MAX_LISTS]:
        places = [place for each in options.values() for place in _aligned(each, sort)]
        if 2 * covered[sort] > most and tuple(places) not in seen:
            seen.add(tuple(places))
            groups: dict[tuple[str, ...], list[Place]] = defaultdict(list)
            for place in places:
                groups[
                    place.source, place.tag, place.outer_tag * (place.source != TEXT_NODE)
                ].append(place)
            rules = [_rule(group, places, options, name) for group in groups.values()]
            sizes = [*map(len, groups.values())]
            rules[sizes.index(max(sizes))].is_relative = True
            # Where headings score as well as the items, the list is judged by its items.
            rules = [e if e.is_relative else replace(e, trust=tuned.SURE) for e in rules]
            yield Field([], rules, headings=_takes_headings(places)), places


def _takes_headings(places: Sequence[Place]) -> bool:
    """Subheadings are part of a running text, unless the examples leave some out."""
    for page in dict.fromkeys(place.page for place in places):
        nodes = sorted(place.node for place in places if place.page is page)
        if headings_amid(page.index, nodes):
            return False
    return fmean(len(place.span.text.split()) for place in places) >= tuned.SENTENCE_WORDS


def _items(page: ExamplePage, value: str) -> list[Place]:
    """Attributes, lines, and elements from the outermost inwards."""
    index = page.index
    items: dict[tuple[int, str], ValueSpan | None] = {}
    for place in page.places_if_any([value]):
        if place.source.startswith("@"):
            items[place.node, place.source] = place.span
            continue
        room = len(letters(place.span.values[0])) + tuned.OTHER_LETTERS
        first = next(
            (
                e
                for e in range(place.node, index.end_of(place.node))
                if index.phrase_of(e) and index.packed.text(e)
            ),
            place.node,
        )
        line = text_of_line(index, line_around(index, first))
        element = place.element
        if len(letters(line)) <= room and letters(line) != letters(
            text_at(index, element, ELEMENT)
        ):
            items[first, TEXT_NODE] = find_span(line, [value])
        while element > 0 and len(letters(text := text_at(index, element, ELEMENT))) <= room:
            items[element, ELEMENT] = find_span(text, [value])
            element = page.tree.parents[element]
    return [Place(page, *key, span) for key, span in sorted(items.items()) if span]


def _sort(place: Place) -> tuple[str, int]:
    return place.source, place.page.paths[place.node]


def _aligned(options: _Options, sort: tuple[str, int]) -> list[Place]:
    """The values' items of this sort, in order. Any other value takes its item nearest to those."""
    chosen: dict[int, Place] = {}
    last = -1
    for at, items in enumerate(options):
        if item := next((e for e in items if _sort(e) == sort and e.node > last), None):
            chosen[at], last = item, item.node
    anchors = dict(chosen)
    for at, items in enumerate(options):
        items = [each for each in items if each not in chosen.values()]
        if items and at not in chosen:
            near = anchors[min(anchors, key=lambda other: abs(other - at))].node if anchors else 0
            chosen[at] = min(
                items, key=lambda e: (not e.span.is_whole, e.source != sort[0], abs(e.node - near))
            )
    return [chosen[at] for at in sorted(chosen)]


def _rule(
    group: Sequence[Place],
    every: Sequence[Place],
    options: Mapping[ExamplePage, _Options],
    name: str,
) -> Rule:
    source = group[0].source
    inside = {
        (place.page, node)
        for place in every
        for node in (
            line_around(place.page.index, place.node) if place.source == TEXT_NODE else [place.node]
        )
    }

    later = {letters(value) for page in options for value in page.fields[name][MAX_VALUES:]}

    def is_value(page: ExamplePage, node: int) -> bool | None:
        if (page, node) in inside:
            return None
        text = text_at(page.index, node, source)
        is_left_out = is_label(text) and not any(map(is_label, page.fields[name]))
        return None if not text or is_left_out or letters(text) in later else False

    most = max(len(page.fields[name]) for page in options)
    rule = RuleTrainer(group, list(options), is_value, OF_LISTS).rule_for_many(most)
    cut = learn_cut([place.span for place in group]) or Cut()
    return replace(rule, cut=cut, lines=source == TEXT_NODE)
