"""Sorts the documents that were read into D1, D2 and D3 (Zhang et al., section 5.2).

The paper's formulas (1) and (2) ask for more than one record. Its own example puts a document with
one record in each class, so one is enough here.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass
class Training:
    d1: list[int] = field(default_factory=list)  # records, on the topic
    d2: list[int] = field(default_factory=list)  # records, off the topic
    d3: list[int] = field(default_factory=list)  # no records
    # Confident records that nobody has judged: these show what yields records, but not the topic.
    presumed: list[int] = field(default_factory=list)


def classify(
    read: Iterable[int],
    verdicts: Mapping[int, list[bool | None]],
    tau1: float | Fraction,
    tau2: float | Fraction,
) -> Training:
    """`verdicts` has one entry for each record of a document: right, wrong or not judged.

    >>> classify([1, 2, 3], {1: [True, None], 2: [False]}, 0.6, 0.2)
    Training(d1=[1], d2=[2], d3=[3], presumed=[])
    """
    training = Training()
    for document in read:
        judged = [verdict for verdict in verdicts.get(document, ()) if verdict is not None]
        if not judged:
            (training.presumed if verdicts.get(document) else training.d3).append(document)
        elif (share := Fraction(sum(judged), len(judged))) > tau1:
            training.d1.append(document)
        elif share < tau2:
            training.d2.append(document)
    return training
