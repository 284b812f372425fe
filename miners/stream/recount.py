"""A second pass that turns a summary's bounds into exact counts.

Counting the candidates is not enough, since one may stand for a subset that is more frequent than
it is. So those that may be frequent are merged with the rows once more, from counts of zero and
with nothing new let in, which splits off every subset that has a count of its own.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import added, filled, places_between
from orepipe.miners.parallel.tasks import Runner, grouped
from orepipe.miners.stream.cover import cover
from orepipe.miners.stream.item_bounds import ItemBounds
from orepipe.miners.stream.merge import Merge, too_many
from orepipe.miners.stream.patterns import Patterns
from orepipe.miners.stream.settings import BLOCK_SIZE
from orepipe.miners.stream.summary import Summary


def exact_representatives(
    summary: Summary, batches: Iterable[Transactions], runner: Runner, most: int
) -> Patterns:
    """`batches` are the summary's rows again. They are not read if it is exact already."""
    if not summary.merged:
        return summary.representatives(runner, most)
    candidates = summary.candidates(runner, most)
    frequent = _at_zero(candidates.reaching(summary.least))
    others = candidates.select(places_between(candidates.reach, 0, summary.least - 1))
    other_counts = filled("q", len(others))
    for block in map(Transactions.concat, grouped(batches, len, BLOCK_SIZE)):
        merge = Merge(frequent, 0, ItemBounds({}, 0), block, len(block), runner)
        out_of_reach = len(block) + 1
        sets = merge.closed_sets(filled("i", len(frequent), out_of_reach), out_of_reach, most)
        if sets is None:
            raise too_many(most)
        frequent = merge.bounded(sets, Fraction(0))
        other_counts = added(other_counts, merge.counts(others.items))
    counts = frequent.lower + other_counts
    exact = Patterns(candidates.names, Ragged.concat([frequent.items, others.items]), *[counts] * 3)
    return cover(exact.without_duplicates(runner), summary.least, summary.settings.delta, runner)


def _at_zero(patterns: Patterns) -> Patterns:
    return Patterns(patterns.names, patterns.items, *[filled("q", len(patterns))] * 3)
