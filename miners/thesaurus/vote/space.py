"""Evidence from the words' pretrained vectors: nearest neighbours, and two ridge regressions.

A ridge regression gives, without being fitted again, what it would predict for a word that it had
not been shown: (prediction - h × truth) / (1 - h), where h is the word's leverage. So here too a
known word looks just as it would if it were unknown.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from scipy.sparse import csr_array

from orepipe.miners.core.logistic import Floats
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.vote.channel import Channel, neighbour_channel
from orepipe.miners.thesaurus.vote.dense import Ints, entries_of, matrix_of
from orepipe.miners.thesaurus.vote.profiles import label_masses

Vectors = NDArray[np.float32]

NEIGHBOURS = 40
# Kernel ridge compares each word with at most so many known words (the Nyström method), and knows
# at most so many labels, the commonest. That keeps its time linear in the number of words.
LANDMARKS = 2000
RIDGE_LABELS = 2000
KERNEL_SHARPNESS = 1.5
KERNEL_PENALTY = 0.5
BEST_LABELS = 24
LINEAR_PENALTY = 15
CELLS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Space:
    """`vectors` are centred and of unit length. Dot products of `whitened` are the hat matrix of
    a linear ridge regression on all the words."""

    vectors: Vectors
    whitened: Vectors

    @classmethod
    def of(cls, embeddings: Vectors) -> Space:
        # The extra word at the origin keeps a handful of words from being pushed apart.
        vectors = embeddings - embeddings.sum(axis=0) / np.float32(len(embeddings) + 1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        scatter = vectors.T @ vectors + LINEAR_PENALTY * np.eye(vectors.shape[1])
        return cls(vectors, vectors @ _whitener(scatter))

    def channels(self, masses: Matrix, wanted: Sequence[int]) -> list[Channel]:
        """What the nearest known words, and kernel ridge, say of the wanted words."""
        known, words = np.unique(entries_of(masses)[0]), np.unique(wanted).astype(np.intc)
        candidates = self.vectors[known]

        def similarities(block: Ints) -> Vectors:
            cosines = self.vectors[block] @ candidates.T
            cosines[_places(block, known)] = 0
            return np.square(cosines.clip(0))

        near = _largest(similarities, words, known, NEIGHBOURS, len(masses), len(masses))
        # To vote for labels directly, each is the one neighbour that has just that label.
        labels = label_masses(
            Ragged(array("i", range(masses.width)), array("q", range(masses.width + 1))),
            masses.width,
        )
        predicted = self._kernel_ridge(masses, known, words)
        return [neighbour_channel(near, masses), neighbour_channel(predicted, labels, power=1)]

    def _kernel_ridge(self, masses: Matrix, known: Ints, words: Ints) -> Matrix:
        truths = _sparse(masses)
        sizes = np.bincount(truths.indices, minlength=masses.width)
        labels = np.argsort(-sizes, kind="stable")[:RIDGE_LABELS]
        labels = labels[sizes[labels] > 0]
        truths, is_lone = truths[:, labels], sizes[labels] == 1
        count = min(len(known), LANDMARKS)
        landmarks = self.vectors[known[np.arange(count) * len(known) // count]]

        def kernel(vectors: Vectors) -> Vectors:
            return np.exp(np.float32(KERNEL_SHARPNESS) * (vectors @ landmarks.T - 1))

        scatter = KERNEL_PENALTY * (kernel(landmarks) + 1e-3 * np.eye(count))
        sums = np.zeros((len(labels), count))
        for block in _blocks(known, count):
            inputs = kernel(self.vectors[block]).astype(float)
            scatter += inputs.T @ inputs
            sums += truths[block].T @ inputs
        whitener = _whitener(scatter)
        weights = (sums @ whitener).T.astype(np.float32)

        def predictions(block: Ints) -> Vectors:
            inputs, own = kernel(self.vectors[block]) @ whitener, truths[block].toarray()
            leverages = (np.square(inputs).sum(axis=1) * own.any(axis=1))[:, None]
            predicted = (inputs @ weights - leverages * own) / (1 - leverages)
            # Rounding must not let a word speak for a label that no other word has.
            return np.where(is_lone & (own > 0), 0, predicted)

        return _largest(predictions, words, labels, BEST_LABELS, len(masses), masses.width)

    def label_weights(self, members: Matrix) -> Vectors:
        """For each label, the linear regression that tells its words from all the others."""
        return _sparse(members) @ self.whitened

    def closeness(self, weights: Vectors, words: Ints, labels: Ints, owns: Floats) -> Floats:
        """That regression's prediction for each word under each label, less the word's own mass."""
        inputs = self.whitened[words]
        leverages = np.square(inputs).sum(axis=1)
        return ((inputs * weights[labels]).sum(axis=1) - leverages * owns) / (1 - leverages)


def _whitener(scatter: Floats) -> Vectors:
    """W, such that W Wᵀ is the inverse of `scatter`."""
    root = np.linalg.cholesky(scatter)
    return solve_triangular(root, np.eye(len(root)), lower=True).T.astype(np.float32)


def _sparse(matrix: Matrix) -> csr_array:
    parts = np.asarray(matrix.weights, np.float32), matrix.rows.values, matrix.rows.offsets
    return csr_array(parts, shape=(len(matrix), matrix.width))


def _places(words: Ints, known: Ints) -> tuple[Ints, Ints]:
    """Where the same word stands in both."""
    return np.intersect1d(words, known, assume_unique=True, return_indices=True)[1:]


def _blocks(words: Ints, width: int) -> Iterator[Ints]:
    step = 1 + CELLS_AT_ONCE // max(width, LANDMARKS)
    return (words[at : at + step] for at in range(0, len(words), step))


def _largest(
    score: Callable[[Ints], Vectors], words: Ints, columns: Ints, k: int, height: int, width: int
) -> Matrix:
    """For each of the ascending words, the k columns with the largest positive scores."""
    k, parts = min(k, len(columns)), []
    for block in _blocks(words, len(columns)):
        scores = score(block)
        best = np.argpartition(scores, -k, axis=1)[:, -k:]
        values = np.take_along_axis(scores, best, axis=1)
        rows, places = np.nonzero(values > 0)
        parts.append((block[rows], columns[best[rows, places]], values[rows, places]))
    rows, found, weights = map(np.concatenate, zip(*parts, strict=True))
    return matrix_of(rows, found, weights, height, width)
