"""Learns the rules of each field from the example sheets of one template."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import log
from statistics import fmean

from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers.cuts import apply_cut, squeezed
from orepipe.miners.wrappers.grouping import ALIKE, Choice, cut_alike, groups_of, read_alike
from orepipe.miners.wrappers.kinds import KINDS, OF_ROWS
from orepipe.miners.wrappers.model import TEXT_NODE, Cut, Field, Markup, Rule
from orepipe.miners.wrappers.reading import (
    is_last_child,
    is_only_child,
    text_at,
    twins_after,
    values_at,
)
from orepipe.miners.wrappers.scoring import FieldReader, Sight
from orepipe.miners.wrappers.sheets import Place, Sheet
from orepipe.miners.wrappers.spans import learn_cut
from orepipe.miners.wrappers.weighing import Weighing

# Groups of places whose merit is this close to the best are tried on the other sheets.
CLOSE_MERIT = 0.5
MAX_TRIED_GROUPS = 4
MAX_TRIAL_SHEETS = 12
# Of a field's values on one sheet, this many after the first shape its rules.
MAX_FURTHER = 30

Spot = tuple[Sheet, int, str, int]


def learn_fields(sheets: Sequence[Sheet]) -> dict[str, Field]:
    names = dict.fromkeys(name for sheet in sheets for name in sheet.fields)
    places = {
        sheet: {name: sheet.places(name, values) for name, values in sheet.fields.items() if values}
        for sheet in sheets
    }
    fields = {}
    taken: set[Spot] = set()
    for name in names:
        choices = {}
        for sheet, by_name in places.items():
            if name in by_name:
                others = [_likeliest_nodes(by_name[other]) for other in by_name if other != name]
                later = [sheet.places(name, [value]) for value in sheet.fields[name][1:4]]
                choices[sheet] = [
                    Choice(each, others, _company(each, later), _spot(each) in taken)
                    for each in by_name[name]
                ]
        if choices:
            learner = _FieldLearner(name, [sheet for sheet in sheets if name in sheet.fields])
            fields[name] = learner.learn(choices)
            taken.update(map(_spot, learner.firsts))
    return fields


def _company(place: Place, later: Sequence[Sequence[Place]]) -> float:
    """The share of the later values that follow it on a like path. The nearer, the more."""
    size = len(place.sheet.tree)
    shares = [
        max(
            (
                1 - log(o.node - place.node) / log(size) / 2
                for o in others
                if o.node > place.node and o.path == place.path
            ),
            default=0.0,
        )
        for others in later
    ]
    return fmean(shares) if shares else 0.0


def _spot(place: Place) -> Spot:
    return place.sheet, place.node, place.source, place.span.start


def _likeliest_nodes(places: Sequence[Place]) -> list[int]:
    in_text = [place for place in places if not place.source.startswith("@")] or places
    return [place.node for place in [each for each in in_text if each.span.is_whole] or in_text]


class _FieldLearner:
    def __init__(self, name: str, sheets: Sequence[Sheet]) -> None:
        self.firsts: list[Place] = []
        self._name = name
        self._sheets = sheets
        self._wanted = {sheet: [*map(squeezed, sheet.fields[name])] for sheet in sheets}

    def learn(self, choices: dict[Sheet, list[Choice]]) -> Field:
        field = Field([], [], round(len(choices) / len(self._sheets), 3))
        while choices:
            rule, places = self._best_rule(choices)
            field.first.append(rule)
            self.firsts += places
            covered = {place.sheet for place in places}
            choices = {sheet: each for sheet, each in choices.items() if sheet not in covered}
        if len(field.first) > 1:
            for rule in field.first:
                rule.trust = self._trust(rule)
        field.further = self._further_rules(self.firsts)
        return field

    def _best_rule(self, choices: dict[Sheet, list[Choice]]) -> tuple[Rule, list[Place]]:
        groups = groups_of(choices)
        if not groups:
            sheet, (choice, *_) = next(iter(choices.items()))
            raise DataError(
                f"nothing sets {choice.place.span.values[0]!r}, a value of {self._name}, apart "
                f"from the rest of {choice.place.span.text[:80]!r} on the page {sheet.tree.id}",
                "give whole words",
                file=sheet.tree.id,
            )
        trials = [sheet for sheet in self._sheets[0].kin if self._name not in sheet.fields]
        close = [group for group in groups if group[0] > groups[0][0] - CLOSE_MERIT]
        tried = [
            (merit, self._first_rule(places), places) for merit, places in close[:MAX_TRIED_GROUPS]
        ]
        if len(tried) > 1:
            del trials[MAX_TRIAL_SHEETS:]
            tried.sort(key=lambda t: -t[0] - 2 * self._trust(t[1]) - _promise(t[1], trials))
        return tried[0][1:]

    def _first_rule(self, places: Sequence[Place]) -> Rule:
        cut = learn_cut([place.span for place in places]) or Cut()
        is_value = partial(self._is_further_value, places[0].source, cut)
        rule = Weighing(places, self._sheets, is_value).rule_for_one()
        rule = replace(rule, cut=cut, markup=_markup(places), holds=_holds(places))
        rule.twins = all(
            squeezed(value) in self._wanted[place.sheet]
            for place in places
            for twin in twins_after(place.sheet.survey, place.node)
            for value in values_at(place.sheet.survey, twin, rule)
        )
        return rule

    def _is_further_value(self, source: str, cut: Cut, sheet: Sheet, node: int) -> bool | None:
        """None for a node that gives the first value, or nothing at all."""
        values = apply_cut(cut, text_at(sheet.survey, node, source))
        if not values or [squeezed(values[0])] == self._wanted[sheet][:1]:
            return None
        return squeezed(values[0]) in self._wanted[sheet]

    def _trust(self, rule: Rule) -> float:
        """Lower for a rule that is wrong on other examples, and a little for a rare one."""
        right = wrong = 0.0
        reader = FieldReader({"": Field([rule])})
        for sheet in self._sheets:
            values, score, _ = reader.read(Sight(sheet.survey))
            if values[""] and squeezed(values[""][0]) in self._wanted[sheet]:
                right += 1
            else:
                wrong += score
        return round((right + 1) / (right + 1.2 + wrong), 3)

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
            # With the first values among them, no clue is special to a second or a last value.
            heads = [each for each in map(Choice, firsts) if _belongs(each, group)]
            places = read_alike(cut_alike(group + heads))
            cut = learn_cut([place.span for place in places]) or Cut()
            is_value = partial(self._is_harmless, places[0].source, cut)
            most = max(map(len, self._wanted.values()))
            rule = Weighing(
                places, self._sheets, is_value, OF_ROWS if heads else KINDS
            ).rule_for_many(most)
            rules.append(replace(rule, cut=cut))
        return rules

    def _is_harmless(self, source: str, cut: Cut, sheet: Sheet, node: int) -> bool | None:
        return False if self._is_further_value(source, cut, sheet, node) is False else None

    def _further_choices(self, first: Place) -> list[Choice]:
        """For each later value, its place that is most like the first value's, and nearest."""
        sheet, head = first.sheet, Choice(first)
        values = sheet.fields[self._name][len(first.span.values) :]
        choices = []
        while values:
            options = [Choice(place, [[first.node]]) for place in sheet.places(self._name, values)]
            choices.append(max(options, key=lambda each: 2 * head.likeness(each) + each.appeal))
            values = values[len(choices[-1].place.span.values) :]
            if len(choices) == MAX_FURTHER:
                break
        return choices


def _belongs(choice: Choice, group: Sequence[Choice]) -> bool:
    if choice.place.tag != group[0].place.tag or max(map(choice.likeness, group)) < ALIKE:
        return False
    return len(cut_alike([*group, choice])) > len(group)


def _promise(rule: Rule, trials: Sequence[Sheet]) -> float:
    """A good rule finds a value on the sheets that are not examples, and not always the same."""
    if not trials:
        return 0.0
    reader = FieldReader({"": Field([rule])})
    readings = [reader.read(Sight(sheet.survey)) for sheet in trials]
    is_varied = len({values[""][0] for values, _, _ in readings if values[""]}) > 1
    return fmean(reading.score for reading in readings) + 0.3 * is_varied


def _holds(places: Sequence[Place]) -> str:
    values = [place.span.values[0] for place in places]
    if all(4 * sum(map(str.isdigit, value)) >= len(value) for value in values):
        return "digit"
    return "letter or digit" if all(any(map(str.isalnum, each)) for each in values) else "anything"


def _markup(places: Sequence[Place]) -> Markup | None:
    """Words that end their element in each example may be broken by markup on another page."""
    words = fmean(sum(map(str.isalpha, place.span.text.split())) for place in places)
    if words < 1.5 or places[0].source != TEXT_NODE:
        return None
    if not all(is_last_child(place.sheet.survey, place.node) for place in places):
        return None
    is_whole = all(is_only_child(place.sheet.survey, place.node) for place in places)
    return Markup(places[0].tag, is_whole, is_prose=words >= 7)
