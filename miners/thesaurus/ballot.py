# cython: language_level=3
"""Counts every channel's votes for a word, and describes its most promising labels in numbers.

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
from cython.cimports.orepipe.miners.arrays import double_array, doubles, ints
from cython.cimports.orepipe.miners.thesaurus.sparse import Builder, View, view_of

from orepipe.miners.thesaurus.channel import Channel
from orepipe.miners.thesaurus.matrix import Matrix

MOST_CANDIDATES = cython.declare(cython.size_t, 16)
ROUNDING = cython.declare(cython.double, 1e-9)

Voter: Any = cython.struct(
    cues=View,
    profiles=View,
    sizes=cython.p_int,
    doubt=cython.double,
    pooled=cython.bint,
    # Over all labels, for the word in hand.
    total=cython.double,
    peak=cython.double,
)


class Ballots(NamedTuple):
    """`candidates` has a row of labels per word, weighted 1 if the word has the label, else 0.

    Each has a row of `inputs`: 1; the logarithms of the label's share of the thesaurus and of the
    word's number of features; then per channel the square roots of the label's votes, of its
    share of the votes, and of the most votes that any label got.
    """

    candidates: Matrix
    inputs: array[float]


@cython.final
@cython.cclass
class BallotBox:
    voters: vector[Voter]
    masses: View
    label_sizes: vector[cython.int]
    telling_below: cython.int
    # These four are zero or empty between words.
    own: vector[cython.double]
    votes: vector[cython.double]  # [label × channels + channel]
    is_voted: vector[cython.char]
    voted: vector[pair[cython.double, cython.int]]  # (-sum of shares, label)
    inputs: vector[cython.double]
    candidates: Builder

    def __init__(self, channels: Sequence[Channel], masses: Matrix) -> None:
        voter = cython.declare(Voter)
        for channel in channels:
            voter.cues, voter.profiles = view_of(channel.cues), view_of(channel.profiles.labels)
            voter.sizes = ints(channel.profiles.sizes)
            voter.doubt, voter.pooled = channel.doubt, channel.pooled
            self.voters.push_back(voter)
        self.masses = view_of(masses)
        self.own.resize(masses.width)
        self.is_voted.resize(masses.width)
        self.votes.resize(masses.width * len(channels))
        self.candidates = Builder()
        self.survey()

    @cython.cfunc
    def survey(self) -> cython.int:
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
    def poll(self, word: cython.int) -> cython.int:
        at: cython.longlong
        channel: cython.size_t
        place: cython.size_t
        is_known: cython.bint = self.masses.offsets[word] < self.masses.offsets[word + 1]
        if self.has_evidence(word, is_known):
            for at in range(self.masses.offsets[word], self.masses.offsets[word + 1]):
                self.own[self.masses.columns[at]] = self.masses.weights[at]
            for channel in range(self.voters.size()):
                self.count(word, channel, is_known and self.voters[channel].pooled)
            self.rank()
            for place in range(min(self.voted.size(), MOST_CANDIDATES)):
                self.describe(word, self.voted[place].second)
            self.clear(word)
        return self.candidates.end_row()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_evidence(self, word: cython.int, is_known: cython.int) -> cython.bint:
        features: cython.pointer[Voter] = self.voters.data()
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
        voter: Voter = self.voters[channel]
        votes: cython.p_double = self.votes.data() + channel
        channels: cython.size_t = self.voters.size()
        newcomer = cython.declare(pair[cython.double, cython.int])
        voter.total = voter.peak = 0
        at: cython.longlong
        entry: cython.longlong
        for at in range(voter.cues.offsets[word], voter.cues.offsets[word + 1]):
            cue: cython.int = voter.cues.columns[at]
            weight: cython.double = voter.cues.weights[at] / (
                voter.sizes[cue] - is_in + voter.doubt
            )
            for entry in range(voter.profiles.offsets[cue], voter.profiles.offsets[cue + 1]):
                label: cython.int = voter.profiles.columns[entry]
                mass: cython.double = voter.profiles.weights[entry] - is_in * self.own[label]
                if mass > ROUNDING:
                    if not self.is_voted[label]:
                        self.is_voted[label] = True
                        newcomer.first, newcomer.second = 0, label
                        self.voted.push_back(newcomer)
                    votes[label * channels] += weight * mass
                    voter.total += weight * mass
                    voter.peak = max(voter.peak, votes[label * channels])
        self.voters[channel] = voter
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def share(self, label: cython.int, channel: cython.size_t) -> cython.double:
        votes: cython.double = self.votes[label * self.voters.size() + channel]
        return votes / (self.voters[channel].total + ROUNDING)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def rank(self) -> cython.int:
        at: cython.size_t
        channel: cython.size_t
        for at in range(self.voted.size()):
            for channel in range(self.voters.size()):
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
        ends: cython.p_longlong = self.voters[0].cues.offsets
        self.candidates.add(label, is_right)
        self.inputs.push_back(1)
        self.inputs.push_back(log(others / self.telling_below))
        self.inputs.push_back(log(ends[word + 1] - ends[word]))
        channel: cython.size_t
        for channel in range(self.voters.size()):
            self.inputs.push_back(sqrt(self.votes[label * self.voters.size() + channel]))
            self.inputs.push_back(sqrt(self.share(label, channel)))
            self.inputs.push_back(sqrt(self.voters[channel].peak))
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
            for channel in range(self.voters.size()):
                self.votes[entry.second * self.voters.size() + channel] = 0
        self.voted.clear()
        return 0


def ballots(channels: Sequence[Channel], masses: Matrix, words: Sequence[int]) -> Ballots:
    """The first channel is the features: a word that they tell nothing of has no candidates."""
    box: BallotBox = BallotBox(channels, masses)
    polled = cython.declare(vector[cython.int], words)
    word: cython.int
    with cython.nogil:
        for word in polled:
            box.poll(word)
    return Ballots(box.candidates.matrix(masses.width), double_array(box.inputs))


def elected(candidates: Matrix, chances: Any) -> Matrix:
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
