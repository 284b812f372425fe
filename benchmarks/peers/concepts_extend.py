"""The concept method over a lattice from the `concepts` package: FEATURES THESAURUS."""

import json
import sys
from fractions import Fraction
from functools import cache
from itertools import combinations
from pathlib import Path

import concepts


def read(path, key):
    return {
        each["id"]: set(each[key]) for each in map(json.loads, Path(path).read_text().splitlines())
    }


features, thesaurus = read(sys.argv[1], "items"), read(sys.argv[2], "labels")
names = sorted(set().union(*features.values()))
table = [[name in row for name in names] for row in features.values()]
lattice = concepts.Context(list(features), names, table).lattice


@cache
def rank(concept):
    known = [thesaurus[word] for word in concept.extent if word in thesaurus]
    if not known or not concept.intent:
        return -1, 0
    pairs = [Fraction(len(a & b), len(a | b)) for a, b in combinations(known, 2)] or [Fraction(1)]
    return sum(pairs) / len(pairs), len(concept.extent)


for word in features:
    if word not in thesaurus:
        candidates = [each for each in lattice[word,].upset() if rank(each)[0] >= 0]
        best = max(map(rank, candidates), default=None)
        near = {other for each in candidates if rank(each) == best for other in each.extent}
        labels = {label for other in near for label in thesaurus.get(other, ())}
        print(json.dumps({"id": word, "labels": sorted(labels)}))
