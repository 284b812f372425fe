"""Each unknown word's best label among its 40 cosine neighbours by tf-idf: FEATURES THESAURUS."""

import json
import sys
from collections import Counter

from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.neighbors import NearestNeighbors

ids = []


def rows():
    with open(sys.argv[1]) as lines:
        for record in map(json.loads, lines):
            ids.append(record["id"])
            yield record["items"]


with open(sys.argv[2]) as entries:
    thesaurus = {each["id"]: each["labels"] for each in map(json.loads, entries)}
vectors = TfidfTransformer(sublinear_tf=True).fit_transform(DictVectorizer().fit_transform(rows()))
known = [row for row, word in enumerate(ids) if word in thesaurus]
unknown = [row for row, word in enumerate(ids) if word not in thesaurus]
index = NearestNeighbors(n_neighbors=40, metric="cosine", n_jobs=-1).fit(vectors[known])
for row, distances, nearest in zip(unknown, *index.kneighbors(vectors[unknown]), strict=True):
    votes = Counter()
    for distance, neighbour in zip(distances.tolist(), nearest.tolist(), strict=True):
        for label in thesaurus[ids[known[neighbour]]]:
            votes[label] += 1 - distance
    print(json.dumps({"id": ids[row], "labels": [votes.most_common(1)[0][0]]}))
