# cython: language_level=3
"""Candidate features: counts each channel's votes for a word, and describes its likeliest labels.

A known word's own labels are taken out of all that it is shown, so it looks just as it would if
it were unknown. That is what lets the known words serve as training examples.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import cython
from cython.cimports.libc.math import log, sqrt
from cython.cimports.libcpp.algorithm import partial_sort, sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import double_array, doubles, ints
from cython.cimports.orepipe.miners.thesaurus.sparse import Builder, View, view_of

from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.vote.channel import Channel

MOST_CANDIDATES = cython.declare(cython.size_t, 16)
ROUNDING = cython.declare(cython.double, 1e-9)

ChannelView: Any = cython.struct(
    cues=View,
    profiles=View,
    sizes=cython.p_int,
    smoothing=cython.double,
    pooled=cython.bint,
    # Over all labels, for the word in hand.
    total=cython.double,
    peak=cython.double,
)


class CandidateFeatures(NamedTuple):
    """`candidates` has a row of labels per word, weighted 1 if the word has the label, else 0.

    Each has a row of `inputs`: 1; the logarithms of the label's share of the thesaurus and of the
    word's number of features; then per channel the square roots of the label's votes, of its
    share of the votes, and of the most votes that any label got.
    """

    candidates: Matrix
    inputs: array[float]


@cython.final
@cython.cclass
class VoteCounter:
    views: vector[ChannelView]
    masses: View
    label_sizes: vector[cython.int]
    telling_below: cython.int
    has_vectors: cython.bint
    # These four are zero or empty between words.
    own: vector[cython.double]
    votes: vector[cython.double]  # [label × channels + channel]
    is_voted: vector[cython.char]
    voted: vector[pair[cython.double, cython.int]]  # (-sum of shares, label)
    inputs: vector[cython.double]
    candidates: Builder

    def __init__(self, channels: Sequence[Channel], masses: Matrix, has_vectors: bool) -> None:
        self.has_vectors = has_vectors
        view = cython.declare(ChannelView)
        for channel in channels:
            view.cues, view.profiles = view_of(channel.cues), view_of(channel.profiles.labels)
            view.sizes = ints(channel.profiles.sizes)
            view.smoothing, view.pooled = channel.smoothing, channel.pooled
            self.views.push_back(view)
        self.masses = view_of(masses)
        self.own.resize(masses.width)
        self.is_voted.resize(masses.width)
        self.votes.resize(masses.width * len(channels))
        self.candidates = Builder()
        self.count_labels()

    @cython.cfunc
    def count_labels(self) -> cython.int:
        """A feature that all known words have tells nothing, unless they all share a label too."""
        self.label_sizes.resize(self.masses.width)
        known: cython.int = 0
        commonest: cython.int = 0
        at: cython.longlong
        for at in range(self.masses.height):
            known += self.masses.offsets[at] < self.masses.offsets[at + 1]
        for at in range(self.masses.offsets[self.masses.height]):
            self.label_sizes[self.masses.columns[at]] += 1
            commonest = max(commonest, self.label_sizes[self.masses.columns[at]])
        self.telling_below = known + (commonest == known)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_word(self, word: cython.int) -> cython.int:
        at: cython.longlong
        channel: cython.size_t
        place: cython.size_t
        is_known: cython.bint = self.masses.offsets[word] < self.masses.offsets[word + 1]
        if self.has_vectors or self.has_evidence(word, is_known):
            for at in range(self.masses.offsets[word], self.masses.offsets[word + 1]):
                self.own[self.masses.columns[at]] = self.masses.weights[at]
            for channel in range(self.views.size()):
                self.count(word, channel, is_known and self.views[channel].pooled)
            self.rank()
            for place in range(min(self.voted.size(), MOST_CANDIDATES)):
                self.describe(word, self.voted[place].second)
            self.clear(word)
        return self.candidates.end_row()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_evidence(self, word: cython.int, is_known: cython.int) -> cython.bint:
        features: cython.pointer[ChannelView] = self.views.data()
        at: cython.longlong
        for at in range(features.cues.offsets[word], features.cues.offsets[word + 1]):
            if is_known < features.sizes[features.cues.columns[at]] < self.telling_below:
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def count(self, word: cython.int, channel: cython.size_t, is_in: cython.int) -> cython.int:
        """`is_in` is 1 if the word is part of its own cues' profiles."""
        view: ChannelView = self.views[channel]
        votes: cython.p_double = self.votes.data() + channel
        channels: cython.size_t = self.views.size()
        newcomer = cython.declare(pair[cython.double, cython.int])
        view.total = view.peak = 0
        at: cython.longlong
        entry: cython.longlong
        for at in range(view.cues.offsets[word], view.cues.offsets[word + 1]):
            cue: cython.int = view.cues.columns[at]
            weight: cython.double = view.cues.weights[at] / (
                view.sizes[cue] - is_in + view.smoothing
            )
            for entry in range(view.profiles.offsets[cue], view.profiles.offsets[cue + 1]):
                label: cython.int = view.profiles.columns[entry]
                mass: cython.double = view.profiles.weights[entry] - is_in * self.own[label]
                if mass > ROUNDING:
                    if not self.is_voted[label]:
                        self.is_voted[label] = True
                        newcomer.first, newcomer.second = 0, label
                        self.voted.push_back(newcomer)
                    votes[label * channels] += weight * mass
                    view.total += weight * mass
                    view.peak = max(view.peak, votes[label * channels])
        self.views[channel] = view
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def share(self, label: cython.int, channel: cython.size_t) -> cython.double:
        votes: cython.double = self.votes[label * self.views.size() + channel]
        return votes / (self.views[channel].total + ROUNDING)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def rank(self) -> cython.int:
        at: cython.size_t
        channel: cython.size_t
        for at in range(self.voted.size()):
            for channel in range(self.views.size()):
                self.voted[at].first -= self.share(self.voted[at].second, channel)
        kept: cython.size_t = min(self.voted.size(), MOST_CANDIDATES)
        partial_sort(self.voted.begin(), self.voted.begin() + kept, self.voted.end())
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def describe(self, word: cython.int, label: cython.int) -> cython.int:
        is_right: cython.int = self.own[label] > 0
        others: cython.double = self.label_sizes[label] - is_right
        ends: cython.p_longlong = self.views[0].cues.offsets
        self.candidates.add(label, is_right)
        self.inputs.push_back(1)
        self.inputs.push_back(log(others / self.telling_below))
        self.inputs.push_back(log(max(ends[word + 1] - ends[word], 1)))
        channel: cython.size_t
        for channel in range(self.views.size()):
            self.inputs.push_back(sqrt(self.votes[label * self.views.size() + channel]))
            self.inputs.push_back(sqrt(self.share(label, channel)))
            self.inputs.push_back(sqrt(self.views[channel].peak))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def clear(self, word: cython.int) -> cython.int:
        at: cython.longlong
        channel: cython.size_t
        for at in range(self.masses.offsets[word], self.masses.offsets[word + 1]):
            self.own[self.masses.columns[at]] = 0
        for entry in self.voted:
            self.is_voted[entry.second] = False
            for channel in range(self.views.size()):
                self.votes[entry.second * self.views.size() + channel] = 0
        self.voted.clear()
        return 0


def candidate_features(
    channels: Sequence[Channel], masses: Matrix, words: Sequence[int], has_vectors: bool
) -> CandidateFeatures:
    """The first channel is the features: without vectors, a word that they tell nothing of has no
    candidates."""
    counter: VoteCounter = VoteCounter(channels, masses, has_vectors)
    listed = cython.declare(vector[cython.int], words)
    word: cython.int
    with cython.nogil:
        for word in listed:
            counter.add_word(word)
    return CandidateFeatures(counter.candidates.matrix(masses.width), double_array(counter.inputs))


def best_labels(candidates: Matrix, chances: Any) -> Matrix:
    """Each word's likeliest labels with their chances: as many as give the best expected F1."""
    rows: View = view_of(candidates)
    chance: cython.p_double = doubles(chances)
    result: Builder = Builder()
    ranked = cython.declare(vector[pair[cython.double, cython.int]])
    entry = cython.declare(pair[cython.double, cython.int])
    row: cython.int
    at: cython.longlong
    with cython.nogil:
        for row in range(rows.height):
            ranked.clear()
            sizes: cython.double = 0  # of the true set, as expected, and of the chosen one
            hits: cython.double = 0
            for at in range(rows.offsets[row], rows.offsets[row + 1]):
                entry.first, entry.second = -chance[at], rows.columns[at]
                ranked.push_back(entry)
                sizes += chance[at]
            sort(ranked.begin(), ranked.end())
            for entry in ranked:
                if -entry.first * sizes <= hits:
                    break
                result.add(entry.second, -entry.first)
                hits -= entry.first
                sizes += 1
            result.end_row()
    return result.matrix(rows.width)
