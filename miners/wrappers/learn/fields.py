"""Learns the rules of each field from the example pages of one template."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.cuts import apply_cut
from orepipe.miners.wrappers.apply.reading import as_shown, text_at, twins_after, values_at
from orepipe.miners.wrappers.features.feature_types import FEATURE_TYPES, OF_ROWS
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place
from orepipe.miners.wrappers.learn.grouping import (
    MAX_CHOICES,
    Choice,
    cut_alike,
    groups_of,
    read_alike,
)
from orepipe.miners.wrappers.learn.matching import amounts, letters, match_key
from orepipe.miners.wrappers.learn.sources import (
    Source,
    best_of,
    json_sources,
    listed_sources,
    meaning_of,
    node_source,
    tried,
)
from orepipe.miners.wrappers.learn.spans import learn_cut
from orepipe.miners.wrappers.learn.training import RuleTrainer
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE, Cut, Field, Markup, Rule

MAX_SOURCES = 5
# Of a field's values on one page, this many after the first shape its rules.
MAX_FURTHER = 30

Spot = tuple[ExamplePage, int, str, int]


def learn_fields(pages: Sequence[ExamplePage]) -> dict[str, Field]:
    return {
        name: replace(best_of(sources, only_value(name, pages)), presence=_presence(name, pages))
        for name, sources in field_sources(pages).items()
    }


def field_sources(pages: Sequence[ExamplePage]) -> dict[str, list[Source]]:
    """For each field that has a value, the ways to read it that the examples bear out."""
    places = {
        page: {name: page.places_if_any(values) for name, values in page.fields.items() if values}
        for page in pages
    }
    by_name: dict[str, list[Source]] = {}
    taken: set[Spot] = set()
    for name in dict.fromkeys(name for page in pages for name in places[page]):
        own = [page for page in pages if name in page.fields]
        sources = list(json_sources(name, own))
        later = {other for page in own for other in page.fields} - {name, *by_name}
        has_twin = any(all(p.fields.get(other) == p.fields[name] for p in own) for other in later)
        refusal = None
        learner = _NodeLearner(name, own)
        try:
            choices = {
                page: _choices(name, page, places[page], taken, has_twin)
                for page in own
                if page.fields[name]
            }
            sources += learner.sources(_under_label(name, choices))
        except DataError as error:
            refusal = error
            for page in own:
                for value in page.fields[name]:
                    page.check(name, value)
        sources += listed_sources(name, own)
        if refusal and not sources:
            raise refusal
        taken.update(map(_spot, learner.firsts))
        by_name[name] = tried(sources, name, own)
    return by_name


def only_value(name: str, pages: Sequence[ExamplePage]) -> str:
    """The field's first value, if it is the same in all the examples that have one."""
    values = {value for page in pages for value in page.fields.get(name, ())[:1]}
    return values.pop() if len(values) == 1 else ""


def _presence(name: str, pages: Sequence[ExamplePage]) -> float:
    return round(fmean(bool(page.fields[name]) for page in pages if name in page.fields), 3)


def _choices(
    name: str,
    page: ExamplePage,
    places: Mapping[str, Sequence[Place]],
    taken: set[Spot],
    has_twin: bool,
) -> list[Choice]:
    """Equal values in like places, as in two cells of a row, go to one field each.

    In an item, fields that have the same values in all the examples take them in order.
    """
    others = [_likeliest_nodes(each) for other, each in places.items() if each and other != name]
    alike: dict[Hashable, list[Place]] = defaultdict(list)
    for each in places[name] or page.places(name, page.fields[name]):
        alike[page.paths[each.node], each.source, each.span.text].append(each)
    choices = []
    for own in alike.values():
        free = [each for each in own if _spot(each) not in taken]
        is_in_order = has_twin and page.is_item
        choices += [Choice(e, others, not free) for e in (free or own)[: is_in_order or None]]
    return sorted(choices, key=lambda each: (each.place.source[0] == "@", each.place.node))


def _under_label(
    name: str, choices: dict[ExamplePage, list[Choice]]
) -> dict[ExamplePage, list[Choice]]:
    """A short value or a frequent number is sought under its field's name, if each page has it so.

    Their other places are mostly chance, whereas those of a frequent name are copies.
    """
    is_common = any(
        page.is_short(name) or (len(own) > MAX_CHOICES and amounts(page.fields[name][0]))
        for page, own in choices.items()
    )
    if not is_common or any(len(page.fields[name]) > 1 for page in choices):
        return choices
    labelled = {p: [e for e in own if e.place.is_labelled(name)] for p, own in choices.items()}
    groups = groups_of(labelled) if all(labelled.values()) else []
    if not any(len(group) == len(choices) for _, group in groups):
        return choices
    return {
        page: [each for each in own if each in labelled[page] or meaning_of(each.place)]
        for page, own in choices.items()
    }


def _spot(place: Place) -> Spot:
    return place.page, place.node, place.source, place.span.start


def _likeliest_nodes(places: Sequence[Place]) -> list[int]:
    in_text = [place for place in places if not place.source.startswith("@")] or places
    return [place.node for place in [each for each in in_text if each.span.is_whole] or in_text]


class _NodeLearner:
    """Learns rules for the one best node of a page, and for the values that go with it."""

    def __init__(self, name: str, pages: Sequence[ExamplePage]) -> None:
        self.firsts: list[Place] = []
        self._name = name
        self._pages = pages
        self._wanted = {page: [*map(match_key, page.fields[name])] for page in pages}

    def sources(self, choices: dict[ExamplePage, list[Choice]]) -> list[Source]:
        groups = groups_of(choices)
        field, left = Field([]), choices
        best: list[Choice] = []
        while left:
            group = self._best(left, groups_of(left) if best else groups)
            field.first.append(self._trained(read_alike(group)))
            field.first[-1].trust = tuned.SURE if best else 1.0  # or rounding would settle a tie
            best = best or group
            self.firsts += read_alike(group)
            covered = {place.page for place in self.firsts}
            left = {page: each for page, each in left.items() if page not in covered}
        field.further = self._further_rules(self.firsts)
        sources = [node_source(field, read_alike(best), 0.0)]
        # An item of a list has few places, and the ranking was fitted on whole pages.
        if field.further or self._pages[0].is_item:
            return sources
        whole = [
            (merit, group)
            for merit, group in groups
            if len(group) == len(choices) and not any(each.is_taken for each in group)
        ]
        for at, (merit, group) in enumerate(whole):
            places, shortfall = read_alike(group), groups[0][0] - merit
            if group is not best and learn_cut([place.span for place in places]) != Cut():
                continue  # a cut is easily wrong, and only the best places are worth the risk
            meaning = meaning_of(places[0])
            if at < MAX_SOURCES and group is not best and not (meaning and places[0].tag == "meta"):
                field = Field([self._trained(places)])
                sources.append(node_source(field, places, shortfall))
            if meaning:
                cut = learn_cut([place.span for place in places]) or Cut()
                source = places[0].source if places[0].source != TEXT_NODE else ELEMENT
                rule = Rule(source, {meaning: 1.0}, None, [meaning], tuned.NAMED_SCORE, cut=cut)
                if places[0].tag == "meta":  # its name is all that counts
                    sources = [
                        each
                        for each in sources
                        if not (each.place and each.place.element == places[0].element)
                        or each.sort == "meaning"
                    ]
                if all(each.field.first != [rule] for each in sources):
                    sources.append(node_source(Field([rule]), places, shortfall))
        return sources

    def _best(
        self, choices: dict[ExamplePage, list[Choice]], groups: Sequence[tuple[float, list[Choice]]]
    ) -> list[Choice]:
        if not groups:
            page, (choice, *_) = next(iter(choices.items()))
            raise DataError(
                f"nothing sets {choice.place.span.values[0]!r}, a value of {self._name}, apart "
                f"from the rest of {choice.place.span.text[:80]!r} on the page {page.tree.id}",
                "give whole words",
                file=page.tree.id,
            )
        return groups[0][1]

    def _trained(self, places: Sequence[Place]) -> Rule:
        cut = learn_cut([place.span for place in places]) or Cut()
        is_value = partial(self._is_further_value, places[0].source, cut)
        rule = RuleTrainer(places, self._pages, is_value).rule_for_one()
        rule = replace(rule, cut=cut, markup=_markup(places), holds=_holds(places))
        mark, *other_marks = set(map(_anchor_mark, places))
        if mark is not None and not (other_marks or cut.before):
            is_first = all(place.node == place.element + 1 for place in places)
            rule.markup = Markup(places[0].tag, is_first, is_prose=True)
            rule.cut = replace(cut, before=mark, before_count=-1) if mark else cut
        rule.twins = all(
            match_key(value) in self._wanted[place.page]
            for place in places
            for twin in twins_after(place.page.index, place.node)
            for value in values_at(place.page.index, twin, rule)
        )
        return rule

    def _is_further_value(self, source: str, cut: Cut, page: ExamplePage, node: int) -> bool | None:
        """None for a node that gives the first value, or nothing at all."""
        values = apply_cut(cut, text_at(page.index, node, source))
        if not values or [match_key(values[0])] == self._wanted[page][:1]:
            return None
        return match_key(values[0]) in self._wanted[page]

    def _further_rules(self, firsts: Sequence[Place]) -> list[Rule]:
        groups: list[list[Choice]] = []
        for first in firsts:
            for choice in self._further_choices(first):
                for group in groups:
                    if _belongs(choice, group):
                        group.append(choice)
                        break
                else:
                    groups += [[choice]] if cut_alike([choice]) else []
        rules = []
        for group in groups:
            # With the first values among them, no feature is special to a second or a last value.
            heads = [each for each in map(Choice, firsts) if _belongs(each, group)]
            places = read_alike(cut_alike(group + heads))
            cut = learn_cut([place.span for place in places]) or Cut()
            is_value = partial(self._is_harmless, places[0].source, cut)
            most = max(map(len, self._wanted.values()))
            trainer = RuleTrainer(
                places, self._pages, is_value, OF_ROWS if heads else FEATURE_TYPES
            )
            rules.append(replace(trainer.rule_for_many(most), cut=cut))
        return rules

    def _is_harmless(self, source: str, cut: Cut, page: ExamplePage, node: int) -> bool | None:
        return False if self._is_further_value(source, cut, page, node) is False else None

    def _further_choices(self, first: Place) -> list[Choice]:
        """For each later value, its place that is most like the first value's, and nearest."""
        page, head = first.page, Choice(first)
        values = page.fields[self._name][len(first.span.values) :]
        choices: list[Choice] = []
        while values and len(choices) < MAX_FURTHER:
            options = [Choice(place, [[first.node]]) for place in page.places(self._name, values)]
            choices.append(max(options, key=lambda c: head.similarity(c) + c.appeal))
            values = values[len(choices[-1].place.span.values) :]
        return choices


def _belongs(choice: Choice, group: Sequence[Choice]) -> bool:
    is_alike = max(map(choice.similarity, group)) >= tuned.ALIKE
    has_its_tag = choice.place.tag == group[0].place.tag
    return is_alike and has_its_tag and len(cut_alike([*group, choice])) > len(group)


def _holds(places: Sequence[Place]) -> str:
    values = [place.span.values[0] for place in places]
    if all(sum(map(str.isdigit, value)) >= tuned.DIGIT_SHARE * len(value) for value in values):
        return "digit"
    return "letter or digit" if all(any(map(str.isalnum, each)) for each in values) else "anything"


def _markup(places: Sequence[Place]) -> Markup | None:
    """Words that end their element in each example may be broken by markup on another page."""
    words = fmean(sum(map(str.isalpha, place.span.text.split())) for place in places)
    is_whole = all(place.page.index.is_only_child(place.node) for place in places)
    if places[0].source != TEXT_NODE or (words < tuned.MARKUP_WORDS and not is_whole):
        return None
    if not all(place.page.index.is_last_child(place.node) for place in places):
        return None
    is_prose = words >= tuned.PROSE_WORDS or all(place.span.is_sentence for place in places)
    is_prose |= is_whole and words >= tuned.MARKUP_WORDS and places[0].tag in ("td", "dd")
    return Markup(places[0].tag, is_whole, is_prose)


def _anchor_mark(place: Place) -> str | None:
    """The text of the link that ends its heading, such as `#` or nothing. None if it has words."""
    index = place.page.index
    rest = range(place.node + 1, index.end_of(place.element))
    if place.tag != place.heading or "a" not in map(index.packed.label, rest):
        return None
    mark = as_shown("".join(map(index.packed.text, rest)))
    return None if place.source != TEXT_NODE or letters(mark) else mark
