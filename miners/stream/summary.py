"""The summary of a stream of sets, kept block by block.

S. Fukuda, K. Iwanuma and Y. Yamamoto, "Semi-Online Stream Mining Which Compresses Frequent Item
Set Instantly". Their estimate of a covered set's support is replaced by bounds. Over the rows that
have been merged, with σn as `threshold.rows_needed`:

1. ceiling < σn, and each non-empty set X has sup(X) ≤ ceiling or a tracked P ⊇ X with
   sup(X) ≤ reach(P).
2. lower(P) ≤ sup(P) ≤ upper(P), and upper(P) ≥ (1 - δ) reach(P).
3. Until the budget forces compression, reach(P) - lower(P) ≤ ceiling.
4. No item is in more rows than `item_bounds` gives for it, and likewise with `pair_bounds`.

A summary depends only on its settings and the sequence of rows, not on how they were handed in.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import ceil, floor, isqrt

from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import places_between
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream.bursts import has_faded
from orepipe.miners.stream.ceilings import CeilingSearch, Choice, shares_from
from orepipe.miners.stream.cover import cover
from orepipe.miners.stream.item_bounds import ItemBounds
from orepipe.miners.stream.merge import too_many
from orepipe.miners.stream.pair_bounds import PairBounds
from orepipe.miners.stream.patterns import Patterns, used_names
from orepipe.miners.stream.settings import Settings

# A block explodes if it brings more new patterns than these allow. The first has nothing to
# be compared with, and may bring many.
SOME_NEW, NEW_PER_ROW, MANY_NEW = 5000, 4, 250_000
# It then waits for more rows, until it has this many. So does one with a burst of over SOME_NEW.
MOST_WAITING = 1_000_000
# A block smaller than this is gathered with the next ones, to pay for a pass over the patterns.
SMALL_BLOCK = 256
PATTERNS_PER_GATHERED_ROW, PAST_ROWS_PER_GATHERED_ROW, MOST_GATHERED = 16, 64, 100_000
# Room for the bounds of single items: this many, and this many for each item that is tracked.
LISTED_ITEMS, LISTED_PER_TRACKED_ITEM = 20_000, 4


@dataclass(frozen=True)
class Summary:
    """`waiting` holds the rows that are not merged yet, and `put_off` how many of them exploded."""

    settings: Settings
    tracked: Patterns = field(default_factory=Patterns)
    ceiling: int = 0
    merged: int = 0
    waiting: tuple[Transactions, ...] = ()
    seen: int = 0
    put_off: int = 0
    compressed: bool = False
    item_bounds: ItemBounds = field(default_factory=lambda: ItemBounds({}, 0))
    pair_bounds: PairBounds = field(default_factory=PairBounds)

    @classmethod
    def of_one_block(cls, settings: Settings, rows: Transactions) -> Summary:
        """It is exact as long as it is not settled."""
        return cls(settings, waiting=(rows,), seen=len(rows))

    @property
    def least(self) -> int:
        """The support that makes a set frequent among the rows seen."""
        return self.settings.threshold.rows_needed(self.seen)

    def with_rows(self, rows: Transactions) -> Summary:
        """The rows only wait: call `settled` next."""
        parts = (*self.waiting, rows)
        if len(parts) > 1 and len(parts[-2]) + len(rows) <= SMALL_BLOCK:
            parts = (*parts[:-2], Transactions.concat(parts[-2:]))
        return replace(self, waiting=parts, seen=self.seen + len(rows))

    def waiting_rows(self) -> Transactions:
        return self.waiting[0] if len(self.waiting) == 1 else Transactions.concat(self.waiting)

    def settled(self, runner: Runner, most: int) -> Summary:
        """Merge each block that over half a block has followed.

        So a lone block stays exact, and a snapshot has enough rows to tell a burst from a trend.
        """
        summary = self
        while summary.seen - summary.merged > summary._due() * 3 // 2:
            summary = summary._after_block(runner, most)
        return summary

    def representatives(self, runner: Runner, most: int) -> Patterns:
        return cover(self.candidates(runner, most), self.least, self.settings.delta, runner)

    def candidates(self, runner: Runner, most: int) -> Patterns:
        """The patterns over all rows seen, as far below σ as a representative may be."""
        shares = shares_from(1 - self.settings.delta)
        ceilings = [max(self.ceiling, ceil(share * self.least) - 1) for share in shares]
        search, choice = self._ceiling_search(self.waiting_rows(), runner), None
        if self.ceiling and not self.compressed:
            modest = min(most, MANY_NEW + 2 * len(self.tracked))
            choice = search.choose(ceilings, MANY_NEW, modest)
            if not choice or len(choice.found) > SOME_NEW + 2 * len(self.tracked):
                cap = len(choice.found) // 2 if choice else modest
                choice = search.within_cliques(self.pair_bounds, max(ceilings), cap) or choice
        choice = choice or search.choose(ceilings, MANY_NEW, most)
        if choice is None:
            raise too_many(most)
        return self._bounded(choice, runner)

    def _due(self) -> int:
        """The number of rows that the next merge takes."""
        size = self.settings.block_size
        rows = max(size, 2 * self.put_off)
        if size < SMALL_BLOCK:
            for_patterns = len(self.tracked) // PATTERNS_PER_GATHERED_ROW
            for_the_past = min(MOST_GATHERED, self.merged // PAST_ROWS_PER_GATHERED_ROW)
            rows = max(rows, for_patterns, for_the_past)
        return -(-rows // size) * size

    def _after_block(self, runner: Runner, most: int) -> Summary:
        size, waiting, settings = self._due(), self.waiting_rows(), self.settings
        rows = self.merged + size
        if not self.merged and len(self.waiting) == 1:
            waiting = Transactions.concat([waiting])  # joins the columns that share a name
        block = waiting.slice(0, size)
        if size < len(block.names):  # each step of a merge goes through all names
            block = Transactions(*used_names(block.names, block.rows))
        search = self._ceiling_search(block, runner)
        new = (SOME_NEW if self.merged else MANY_NEW) + NEW_PER_ROW * size
        ceilings = self._ceilings_at(rows)
        is_burst = partial(self._is_burst, waiting)
        choice = search.choose(ceilings, new, is_final=is_burst)
        if size < MOST_WAITING and (choice is None or is_burst(choice)):
            return replace(self, waiting=(waiting,), put_off=size)
        highest = settings.threshold.rows_needed(rows) - 1
        choice = choice or search.choose([*ceilings, highest], new, most)
        if choice is None:
            raise too_many(most)
        ceiling, tracked = choice.ceiling, self._bounded(choice, runner)
        compresses = settings.delta > 0 and len(tracked) > settings.budget
        if compresses:
            tracked = cover(tracked, ceiling + 1, settings.delta, runner)
        rest = waiting.slice(size)
        # Or every name ever seen would be carried. Not for each small block of a long batch.
        if len(rest) <= 2 * size or len(rest.names) > len(rest.rows.values):
            rest = Transactions(*used_names(rest.names, rest.rows))
        room = LISTED_ITEMS + LISTED_PER_TRACKED_ITEM * len(self.tracked.names)
        item_bounds = self.item_bounds.after(block, room)
        return replace(
            self,
            tracked=tracked.without_unused_names(),
            ceiling=ceiling,
            item_bounds=item_bounds,
            pair_bounds=self.pair_bounds.after(block, self.item_bounds, item_bounds),
            merged=rows,
            waiting=(rest,),
            put_off=0,
            compressed=self.compressed or compresses,
        )

    def _is_burst(self, waiting: Transactions, choice: Choice) -> bool:
        """The latest rows judge, since a burst may run on past the end of its block."""
        if len(choice.found) <= SOME_NEW + 2 * len(self.tracked):
            return False
        size, sigma = self._due(), self.settings.threshold.share or Fraction(0)
        return has_faded(choice, waiting.slice(size * 5 // 4, size * 3 // 2), sigma)

    def _ceilings_at(self, rows: int) -> list[int]:
        """The choices for the next ceiling. Each adds a share of σ for each of the new rows.

        A pattern that dips under the ceiling in one block loses its exact count. So the lowest
        share is below 1 - δ by one standard deviation of a block's count, from a tenth to a half.
        """
        threshold = self.settings.threshold
        highest = threshold.rows_needed(rows) - 1
        sigma, kept = threshold.share or 0, 1 - self.settings.delta
        deviation = isqrt(floor(kept * sigma * (rows - self.merged)))
        margin = Fraction(1, min(max(deviation, 2), 10))
        rates = (share * sigma for share in shares_from((1 - margin) * kept))
        rises = (floor(rate * rows) - floor(rate * self.merged) for rate in rates)
        return [min(highest, self.ceiling + rise) for rise in accumulate(rises, max)]

    def _ceiling_search(self, block: Transactions, runner: Runner) -> CeilingSearch:
        needed = self.settings.threshold.rows_needed(self.merged)
        frequent = len(places_between(self.tracked.reach, needed))
        return CeilingSearch(self.tracked, self.ceiling, self.item_bounds, frequent, block, runner)

    def _bounded(self, choice: Choice, runner: Runner) -> Patterns:
        patterns = choice.merge.bounded(choice.found.sets, self.settings.delta)
        patterns = patterns.reaching(choice.ceiling + 1)
        if choice.found.with_newcomers:
            patterns = Patterns.concat(patterns.names, [patterns, choice.found.with_newcomers])
        # Only the overlaps of representatives can be closed and yet say nothing new.
        return patterns.without_duplicates(runner) if self.compressed else patterns
