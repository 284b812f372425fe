"""Formal concept analysis straight from the definitions, for contexts of a few attributes."""

import random
from fractions import Fraction
from itertools import combinations

from orepipe.miners.concepts.context import Context
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.transactions import Transactions


def subsets(members):
    members = sorted(members)
    return (
        frozenset(each) for size in range(len(members) + 1) for each in combinations(members, size)
    )


class Table:
    def __init__(self, rows, width):
        self.rows = [frozenset(row) for row in rows]
        self.attributes = frozenset(range(width))

    @classmethod
    def random(cls, seed, heights=(0, 1, 2, 4, 7, 10, 70, 150)):
        """With empty, full and equal rows and columns."""
        draw = random.Random(seed)
        width, height = draw.randint(0, 7), draw.choice(heights)
        chances = [draw.choice((0, 0.1, 0.3, 0.5, 0.5, 0.7, 0.9, 1)) for _ in range(width)]
        rows = [{at for at in range(width) if draw.random() < chances[at]} for _ in range(height)]
        if width and draw.random() < 0.4:
            rows, width = [row | {width} if 0 in row else row for row in rows], width + 1
        return cls(rows, width)

    def context(self, transpose=False):
        names = [f"m{at:03}" for at in sorted(self.attributes)]
        rows = Ragged.from_rows(sorted(row, reverse=True) for row in self.rows)
        return Context.of(Transactions(names, rows), transpose)

    def extent(self, attributes):
        return [at for at, row in enumerate(self.rows) if attributes <= row]

    def intent(self, objects):
        return self.attributes.intersection(*(self.rows[at] for at in objects))

    def closure(self, attributes):
        return self.intent(self.extent(attributes))

    def intents(self):
        found = {self.attributes}
        for row in self.rows:
            found |= {row & intent for intent in found}
        return found

    def own_objects(self, intent):
        return [at for at, row in enumerate(self.rows) if row == intent]

    def own_attributes(self, intent):
        return [at for at in sorted(intent) if self.closure({at}) == intent]

    def kept(self, pruning):
        return {
            intent
            for intent in self.intents()
            if len(self.extent(intent)) >= pruning.min_count
            and len(intent) >= pruning.min_attributes
            and len(self.own_attributes(intent)) >= pruning.min_introduced
            and intent.issuperset(pruning.required)
            and (
                not pruning.min_stability
                or self.stability_bounds(intent)[0] >= pruning.min_stability
            )
            and (not pruning.aoc or self.own_objects(intent) or self.own_attributes(intent))
        }

    def stability(self, intent):
        parts = list(subsets(self.extent(intent)))
        return Fraction(sum(self.intent(part) == intent for part in parts), len(parts))

    def stability_bounds(self, intent):
        below = {self.closure(intent | {at}) for at in self.attributes - intent}
        covers = [each for each in below if not any(other < each for other in below)]
        size = len(self.extent(intent))
        chances = [Fraction(1, 2 ** (size - len(self.extent(cover)))) for cover in covers]
        return max(0, 1 - sum(chances)), 1 - max(chances, default=0)

    def pseudo_intents(self):
        """Each with its closure."""
        found = {}
        for each in subsets(self.attributes):
            closure = self.closure(each)
            if each != closure and all(found[other] <= each for other in found if other < each):
                found[each] = closure
        return found


def upper_covers(intent, family):
    above = [other for other in family if other < intent]
    return {other for other in above if not any(other < between for between in above)}
