"""A linear SVM, turned into queries as in QProber (Gravano, Ipeirotis and Sahami, TOIS 2003).

A query is a smallest set of heavy words that carries an otherwise average document across the
hyperplane.
"""

import warnings
from itertools import combinations

import numpy as np

from orepipe.miners.extraction.bags import Bags
from orepipe.miners.extraction.learners import Query
from orepipe.miners.extraction.occurrences import Floats, Mask

CANDIDATE_WORDS = 20
LONGEST_QUERY = 3
QUERIES = 20
COST = 0.05
# The hyperplane, and two steps towards the others' margin: with few documents it is too strict.
LEVELS = 0, -0.5, -0.8


def learn(bags: Bags, relevant: Mask) -> list[Query]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    matrix = bags.matrix.copy()
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm = LinearSVC(C=COST, class_weight="balanced", random_state=0)
        svm.fit(matrix, relevant)
    weights = svm.coef_[0]
    words = [w for w in np.argsort(-weights, kind="stable")[:CANDIDATE_WORDS] if weights[w] > 0]
    holds = dict(zip(words, matrix[:, words].toarray().T > 0, strict=True))
    others = np.delete(weights * matrix.mean(axis=0), words).sum() + svm.intercept_[0]
    queries = {}
    for level in LEVELS:
        for chosen in _smallest_sets(words, weights, level - others):
            covered = np.all([holds[word] for word in chosen], axis=0)
            # As in QProber, a rule must also hold up on the training documents.
            if (lift := covered[relevant].mean() - covered[~relevant].mean()) > 0:
                queries[chosen] = Query(tuple(bags.words[word] for word in chosen), float(lift))
    return sorted(queries.values(), key=lambda query: -query.weight)[:QUERIES]


def _smallest_sets(words: list[int], weights: Floats, needed: float) -> list[tuple[int, ...]]:
    found: list[tuple[int, ...]] = []
    for size in range(1, LONGEST_QUERY + 1):
        for chosen in combinations(words, size):
            enough = weights[list(chosen)].sum() > needed
            if enough and not any(set(known).issubset(chosen) for known in found):
                found.append(chosen)
    return found
