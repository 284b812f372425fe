"""Tells a burst from a trend, by whether a block's new patterns are still there after it.

A burst can be frequent when its block is merged, and rare soon after. Its many subsets would be
tracked for nothing, while its rows are cheap to keep until more rows have come.
"""

from __future__ import annotations

from array import array
from fractions import Fraction
from itertools import repeat

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked
from orepipe.miners.core.row_index import RowIndex
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import relabelled
from orepipe.miners.stream.ceilings import Choice

# About this many of the patterns are looked for in the later rows.
PROBES = 256
# A pattern has faded if its share of the later rows is below this part of σ.
FADED = Fraction(1, 4)


def has_faded(choice: Choice, later: Transactions, sigma: Fraction) -> bool:
    """Whether most of the chosen patterns are rare in the `later` rows."""
    names, stride = choice.merge.tracked.names, len(choice.found) // PROBES + 1
    probes = Ragged.concat(
        picked(sets, array("i", range(0, len(sets), stride)))
        for sets in (choice.found.sets.items, choice.found.with_newcomers.items)
    )
    number = {name: place for place, name in enumerate(names)}
    rows = relabelled(later.rows, array("i", map(number.get, later.names, repeat(-1))))
    counts = RowIndex(rows, len(names)).supports(probes)
    return 2 * sum(count < FADED * sigma * len(later) for count in counts) > len(counts)
