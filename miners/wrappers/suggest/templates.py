"""Sorts pages by template as they arrive, and compares each with only a few others.

Two pages have one template if they are built from much the same labels, and if the texts that
differ between them stand in the same places. A site's list pages and detail pages share their
frame, so only the second test tells them apart.
"""

from collections import Counter, defaultdict
from heapq import heappop, heappush, nlargest
from operator import itemgetter
from random import Random
from typing import Generic, TypeVar

from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers.suggest import tuned
from orepipe.miners.wrappers.suggest.signature import Signature

Page = TypeVar("Page")

SAMPLE_PAGES = 20
# A page is found by its smallest hashes, which similar pages mostly share (Broder, 1997).
SKETCH_SIZE = 24
# A hash that so many exemplars have says nothing. Of the others, this many best are compared.
COMMON_HASH, MAX_COMPARISONS = 40, 6


class Templates(Generic[Page]):
    """A page that is unlike the exemplars so far, or barely like them, becomes one itself.

    A sample of each template's pages is kept, in whatever form the caller has them. The first
    pages would not do: a crawl's neighbours share a category or an author, which then seems to be
    the template's. So each page draws a lot, and the highest lots stay.
    """

    def __init__(self) -> None:
        self._exemplars: list[Signature] = []
        self._by_hash: dict[int, list[int]] = {}
        self._merged_with: list[int] = []  # for each exemplar, an earlier one or itself
        self._pages: list[int] = []  # for each page, an exemplar of its template
        self._kept: dict[int, list[tuple[float, int, Page]]] = defaultdict(list)  # by exemplar
        self._lot = Random(0).random

    def add(self, page: Page, signature: Signature) -> None:
        exemplar = self._exemplar_of(signature)
        heappush(self._kept[exemplar], (self._lot(), len(self._pages), page))
        if len(self._kept[exemplar]) > SAMPLE_PAGES:
            heappop(self._kept[exemplar])
        self._pages.append(exemplar)

    def numbers(self) -> list[int]:
        """Each page's template, from 1 in order of first sight."""
        numbers: dict[int, int] = {}
        return [numbers.setdefault(self._first_of(each), len(numbers) + 1) for each in self._pages]

    def samples(self) -> dict[int, list[Page]]:
        numbers = self.numbers()
        if len(numbers) > 1 and numbers[-1] == len(numbers):
            raise DataError(
                f"no two of these {len(numbers):,} pages share a template",
                "give several pages of one kind from one site, or a single page",
            )
        merged: dict[int, list[tuple[float, int, Page]]] = defaultdict(list)
        for kept in self._kept.values():
            merged[numbers[kept[0][1]]] += kept
        return {
            number: [page for *_, page in sorted(nlargest(SAMPLE_PAGES, kept), key=itemgetter(1))]
            for number, kept in merged.items()
        }

    def _exemplar_of(self, page: Signature) -> int:
        """An exemplar of the page's template. Later pages can still merge templates."""
        sketch = sorted(page.labels)[:SKETCH_SIZE]
        holders = (self._by_hash.get(each, ()) for each in sketch)
        hits = Counter(each for some in holders for each in some[:COMMON_HASH])
        alike: list[int] = []
        for exemplar, _ in hits.most_common(MAX_COMPARISONS):
            if (found := similarity(page, self._exemplars[exemplar])) >= tuned.TYPICAL:
                return self._merged([exemplar, *alike])
            alike += [exemplar] * (found >= 1)
        new = len(self._exemplars)
        self._exemplars.append(page)
        self._merged_with.append(new)
        for each in sketch:
            self._by_hash.setdefault(each, []).append(new)
        return self._merged([new, *alike])

    def _first_of(self, exemplar: int) -> int:
        """The same for all the exemplars of a template."""
        while self._merged_with[exemplar] != exemplar:
            exemplar = self._merged_with[exemplar]
        return exemplar

    def _merged(self, exemplars: list[int]) -> int:
        firsts = list(map(self._first_of, exemplars))
        for each in (*firsts, *exemplars):
            self._merged_with[each] = min(firsts)
        return min(firsts)


def similarity(one: Signature, other: Signature) -> float:
    """1 or more for pages of one template."""
    shared = len(one.labels & other.labels)
    labels = shared / (len(one.labels) + len(other.labels) - shared) / tuned.SAME_LABELS
    if labels < 1:
        return labels
    common = one.texts.keys() & other.texts.keys()
    varying = [path for path in common if one.texts[path] != other.texts[path]]
    places = max(_share(page, varying, page.texts.keys() - common) for page in (one, other))
    return min(labels, places / tuned.SAME_PLACES)


def _share(page: Signature, shared: list[int], own: set[int]) -> float:
    """Of the page's data, how much stands where the other page has data too."""
    inside, outside = (sum(map(page.weights.__getitem__, paths)) for paths in (shared, own))
    return inside / (inside + outside) if outside else 1.0
