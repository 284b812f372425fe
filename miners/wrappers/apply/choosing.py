# cython: language_level=3
"""Chooses among the sources of a field, by the odds that each has read it right."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import exp
from typing import NamedTuple

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.model import (
    CONFIRMED,
    DISPUTED,
    LINKED_DATA,
    STALE,
    VERDICTS,
    Field,
    Rule,
)

# Signs that another value has taken a field's place: the element has neither the examples' class
# nor their label, their class is on another element, or the text is no such number as theirs.
UNLIKE, MOVED, MISSHAPEN = SUSPICIONS = "unlike", "moved", "misshapen"
# An element that was replaced looks just like one that was renamed, so neither is the likelier.
EVEN_CHANCE = 0.5
# Nor can a page show which of two like texts in a row was inserted.
TIED = "tied"
_NOT_LETTERS = re.compile(r"[\W_]+")


class Found(NamedTuple):
    """What one source of a field gives on a page."""

    values: list[str]
    score: float
    field: Field  # the field itself, or one of its fallbacks
    places: Sequence[tuple[int, Rule]] = ()  # the nodes that were read; none for JSON
    signs: Mapping[str, float] = {}  # what its odds weigh

    @property
    def is_suspect(self) -> bool:
        signs = self.signs
        unlike, moved, misshapen = signs.get(UNLIKE), signs.get(MOVED), signs.get(MISSHAPEN)
        # In a field with further values, which sort of item comes first differs from page to page.
        if not (unlike or moved or misshapen) or self.field.further:
            return False
        # The odds list the first two if an example showed them too. They weigh the form only where
        # the examples were numbers, and not words with a digit.
        weights = self.field.odds.weights if self.field.odds else {}
        is_elsewhere = (unlike and UNLIKE not in weights) or (moved and MOVED not in weights)
        return bool(is_elsewhere or (misshapen and "form" in weights))


def witness_of(field: Field) -> Field | None:
    """The fallback that is read on every page, to check the field."""
    is_checked = field.odds and not field.odds.weights.keys().isdisjoint(VERDICTS)
    in_markup = [each for each in field.fallbacks if not each.json]
    # JSON-LD alone is worth parsing for this, and only where a single value has taught the field.
    linked = [each for each in field.fallbacks if each.json and each.json.script == LINKED_DATA]
    witnesses = in_markup + linked * bool(field.example)
    return witnesses[0] if is_checked and witnesses else None


def deserted(found: Found, gone: float) -> Found:
    """Where the share `gone` of a page's other fields is large, it may be an error page."""
    if not (gone and found.values):
        return found
    return Found(*found[:4], {**found.signs, "deserted": gone**2})


def readings(own: Found, witness: Field | None, read: Callable[[Field], Found]) -> list[Found]:
    """A field's `own`, and those of the fallbacks that are needed. Each score becomes a chance."""
    field = own.field
    example = _key([field.example]) if field.example else ""
    if seen := own.values and witness and read(witness):
        own = _compared(own, [seen], example)
    # Its place may only have happened to agree with the one example, as the site's name can.
    has_arbiter = own.signs.get(DISPUTED) and any(each.json for each in field.fallbacks)
    if example and (has_arbiter or _key(own.values) == example):
        found = [own, *[seen if seen and e is witness else read(e) for e in field.fallbacks]]
        return _exclusive([_calibrated(_compared(each, found, example)) for each in found])
    found = [best := _calibrated(own)]
    for other in field.fallbacks:
        if best.signs.get("score", 0.0) >= tuned.UNDOUBTED and not best.is_suspect:
            break
        found.append(each := _calibrated(read(other)))
        best = each if each.score > best.score else best
    return found


def _compared(found: Found, others: Sequence[Found], example: str) -> Found:
    """With what the other sources say of its values. They may spell them otherwise."""
    own = _key(found.values)
    seen = [_key(each.values) for each in others if each.values and each is not found]
    is_disputed = any(each != own and each != example for each in seen)
    verdicts = {
        CONFIRMED: own in seen,
        DISPUTED: is_disputed,
        STALE: is_disputed and own == example,
    }
    return Found(found.values, found.score, found.field, found.places, {**found.signs, **verdicts})


def _exclusive(found: list[Found]) -> list[Found]:
    """Values that differ cannot both be right, so their odds share one chance."""
    odds = [each.score / max(1e-9, 1 - each.score) for each in found]
    by_value = {
        key: own for own, key in sorted(zip(odds, (_key(e.values) for e in found), strict=True))
    }
    total = 1 + sum(by_value.values())
    return [Found(e[0], own / total, *e[2:]) for e, own in zip(found, odds, strict=True)]


def _key(values: Sequence[str]) -> str:
    return " ".join(map(_letters, values)) + " "


@lru_cache(maxsize=64)
def _letters(value: str) -> str:
    return _NOT_LETTERS.sub("", value.lower())


def _calibrated(found: Found) -> Found:
    if not (found.values and (odds := found.field.odds)):
        return _capped(found, found.score) if found.places else found
    evidence, log_odds, weights, own = 0.0, odds.base, odds.weights, odds.evidence
    for name, size in found.signs.items():
        if size:
            log_odds += weights.get(name, 0.0) * size
            # Version 2 has no weights of its own for the evidence.
            if own or name not in VERDICTS:
                evidence += (own or weights).get(name, 0.0) * size
    if odds.least is not None and evidence < odds.least:
        return Found([], 0.0, found.field)
    return _capped(found, 1 / (1 + exp(min(40.0, -log_odds))))


def _capped(found: Found, chance: float) -> Found:
    if chance > EVEN_CHANCE and found.is_suspect:
        chance = EVEN_CHANCE
    return Found(found.values, chance, found.field, found.places, found.signs)
