"""Upper bounds on the supports of single items, in bounded memory.

This is the Space-Saving summary of Metwally, Agrawal and El Abbadi, taken a block at a time: an
item that is not listed starts from the highest bound that was ever dropped.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import repeat

from orepipe.miners.core.reshape import item_counts
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import added, places_between, ranking, take
from orepipe.miners.stream.patterns import Patterns


@dataclass(frozen=True)
class ItemBounds:
    """No item is in more rows than `listed` gives for it, or than `others` if it is not listed.

    >>> bounds = ItemBounds({}, 0).after(Transactions.from_sets(["ab", "ac", "a"]), room=1)
    >>> bounds.listed, list(bounds.of("abz"))
    ({'a': 3}, [3, 1, 1])
    """

    listed: Mapping[str, int]
    others: int

    @classmethod
    def implied_by(cls, tracked: Patterns, ceiling: int) -> ItemBounds:
        """What a summary's patterns alone say about the items."""
        listed: dict[str, int] = {}
        for place in ranking(tracked.reach, descending=False):
            names = map(tracked.names.__getitem__, tracked.items[place])
            listed.update(dict.fromkeys(names, max(ceiling, tracked.reach[place])))
        return cls(listed, ceiling)

    def of(self, names: Iterable[str]) -> array[int]:
        return array("q", map(self.listed.get, names, repeat(self.others)))

    def after(self, block: Transactions, room: int) -> ItemBounds:
        """With the block's rows counted too. At most twice `room` items are listed."""
        counts = item_counts(block.rows, len(block.names))
        present = places_between(counts, 1)
        bounds = take(added(self.of(block.names), counts), present)
        listed, others = dict(self.listed), self.others
        if len(bounds) + len(listed) > 2 * room:
            both = bounds + array("q", listed.values())
            others = both[ranking(both)[room]]
            listed = {name: bound for name, bound in listed.items() if bound > others}
        kept = places_between(bounds, others + 1)
        names = map(block.names.__getitem__, take(present, kept))
        listed.update(zip(names, take(bounds, kept), strict=True))
        return ItemBounds(listed, others)
