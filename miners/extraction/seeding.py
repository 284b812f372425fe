"""The start of a run: finds the seeds' documents by search, and from them the entity types."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain, zip_longest
from typing import Any

from orepipe.miners.core.errors import DataError
from orepipe.miners.extraction.anchors import UNTAGGED
from orepipe.miners.extraction.reading import Sighting
from orepipe.miners.extraction.records import Pair
from orepipe.miners.extraction.repository import Repository, all_of
from orepipe.miners.text.entity_types import TYPES, entity_type

# Names that share more documents than this are mostly near each other by chance.
DOCUMENTS_PER_PAIR = 20
# Even with given types, a tagger that misses this share of the seeds' names will find no others.
MOSTLY = 0.75


def search(index: Repository, pairs: Iterable[Pair]) -> dict[Pair, list[int]]:
    """The documents that hold both names of each pair, best first."""
    found = {}
    for pair in pairs:
        scores = index.search(query) if (query := all_of(pair)) else {}
        found[pair] = [document for _, document in sorted((-s, d) for d, s in scores.items())]
    return found


def by_document(found: Mapping[Pair, list[int]]) -> dict[int, list[Pair]]:
    pairs_in: dict[int, list[Pair]] = {}
    for pair, documents in found.items():
        for document in documents:
            pairs_in.setdefault(document, []).append(pair)
    return pairs_in


def first_documents(found: Mapping[Pair, list[int]]) -> list[int]:
    """Each pair's best document, then each pair's second best, and so on."""
    turns = zip_longest(*(documents[:DOCUMENTS_PER_PAIR] for documents in found.values()))
    return [each for each in dict.fromkeys(chain.from_iterable(turns)) if each is not None]


def absent(found: Mapping[Pair, list[int]], sightings: Mapping[int, Sighting]) -> list[Pair]:
    """The index ignores accents and punctuation, so a match counts unless reading it refutes it."""

    def holds(document: int, pair: Pair) -> bool:
        return document not in sightings or all(
            side in sightings[document].names for side in enumerate(pair)
        )

    return [pair for pair, documents in found.items() if not any(holds(d, pair) for d in documents)]


def is_heading(first: Pair, others: Sequence[Pair], sightings: Sequence[Sighting]) -> bool:
    """Whether a first row names the types, or is no entity on either side while the others are."""
    usual = [_usual_type(side, others, sightings) for side in (0, 1)]
    named = [entity_type(name.lower().removesuffix("s")) for name in first]
    own = [_shares(side, [first], sightings).keys() for side in (0, 1)]
    return all(usual) and (named == usual or all(each == {UNTAGGED} for each in own))


def entity_types(
    seeds: Sequence[Pair], sightings: Sequence[Sighting], given: Pair | None, listed_types: Set[str]
) -> Pair:
    """Those that are given, if they can be right; or else those that most seeds have."""
    left, right = (_usual_type(side, seeds, sightings) for side in (0, 1))
    for side in (0, 1):
        shares = _shares(side, seeds, sightings)
        if shares[UNTAGGED] > (MOSTLY if given else 0.5) * shares.total() or not (given or shares):
            names = ", ".join(dict.fromkeys(seed[side] for seed in seeds[:10]))
            raise DataError(
                f"the tagger finds no entities at the names of the seeds ({names})",
                "list such names with --terms TYPE=FILE, describe them with --pattern TYPE=REGEX, "
                'or give the documents their "entities"',
            )
    if given is None:
        assert left and right
        return left, right
    known = sorted({*TYPES, *listed_types, *(type for each in sightings for type in each.types)})
    if unknown := [type for type in given if type not in known]:
        raise DataError(
            f"no entity in the documents read first has the type {unknown[0]}",
            f"choose --types from {', '.join(known)}, or list its names with --terms",
        )
    if left != right and (right, left) == given:
        raise DataError(
            f"the seeds are {left},{right}, which is the other way round",
            "swap --types, or the seeds' columns",
        )
    return given


def _usual_type(side: int, seeds: Sequence[Pair], sightings: Sequence[Sighting]) -> str | None:
    shares = _shares(side, seeds, sightings)
    return max(sorted(shares.keys() - {UNTAGGED}), key=shares.__getitem__, default=None)


def _shares(side: int, seeds: Sequence[Pair], sightings: Sequence[Sighting]) -> Any:
    """A `Counter` of types, among which each of the seeds' names on this side divides one vote."""
    by_name: dict[str, Counter[str]] = {seed[side]: Counter() for seed in seeds}
    for sighting in sightings:
        for (its_side, name), votes in sighting.names.items():
            if its_side == side and name in by_name:
                by_name[name].update(votes)
    shares: Any = Counter()
    for votes in by_name.values():
        shares.update({type: count / votes.total() for type, count in votes.items()})
    return shares
