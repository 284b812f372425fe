"""The start of a run: finds the seeds' documents by search, and from them the entity types."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, zip_longest

from orepipe.miners.core.errors import DataError
from orepipe.miners.extraction.reading import Sighting
from orepipe.miners.extraction.records import Pair, listed
from orepipe.miners.extraction.repository import Repository, all_of
from orepipe.miners.text.entity_types import TYPES

# Names that share more documents than this are mostly near each other by chance.
DOCUMENTS_PER_PAIR = 20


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


def entity_types(seeds: Sequence[Pair], sightings: Sequence[Sighting], given: Pair | None) -> Pair:
    """Those that are given, if they can be right; or else those that most seeds have."""
    left, right = (_usual_type(side, sightings) for side in (0, 1))
    if given is None:
        if left is None or right is None:
            raise DataError(
                f"the tagger finds no entities at the names of the seeds {listed(seeds)}",
                'name their types, as in --types ORG,LOC, or give the documents their "entities"',
            )
        return left, right
    known = sorted({*TYPES, *(type for each in sightings for type in each.types)})
    if unknown := [type for type in given if type not in known]:
        raise DataError(
            f"no entity in the seeds' documents has the type {unknown[0]}",
            f"choose --types from {', '.join(known)}",
        )
    if left != right and (right, left) == given:
        raise DataError(
            f"the seeds are {left},{right}, which is the other way round",
            "swap --types, or the seeds' columns",
        )
    return given


def _usual_type(side: int, sightings: Sequence[Sighting]) -> str | None:
    by_name: dict[str, Counter[str]] = {}
    for sighting in sightings:
        for (its_side, name), votes in sighting.names.items():
            if its_side == side:
                by_name.setdefault(name, Counter()).update(votes)
    shares: dict[str, float] = {}
    for votes in by_name.values():
        for type, count in votes.items():
            shares[type] = shares.get(type, 0) + count / votes.total()
    return max(sorted(shares), key=shares.__getitem__, default=None)
