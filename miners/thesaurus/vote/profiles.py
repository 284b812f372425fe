# cython: language_level=3
"""Sums the labels over each cue's extent, and finds the cues that speak for given labels."""

from array import array
from collections.abc import Sequence

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.libcpp.algorithm import nth_element, partial_sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import double_array, int_array, ints, longs
from cython.cimports.orepipe.miners.thesaurus.sparse import Builder, View, view_of

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.vote.channel import Channel, Profiles

LONGEST_PROFILE = cython.declare(cython.size_t, 100)


def label_masses(labels: Ragged, width: int) -> Matrix:
    """A word with n labels gives 1/√n to each: its cues may belong to any one of its senses."""
    offsets: cython.p_longlong = longs(labels.offsets)
    masses = cython.declare(vector[cython.double])
    word: cython.int
    for word in range(len(labels)):
        masses.resize(offsets[word + 1], 1 / sqrt(offsets[word + 1] - offsets[word]))
    return Matrix(labels, double_array(masses), width)


def profiles_of(holders: Matrix, masses: Matrix) -> Profiles:
    extents: View = view_of(holders)
    labels: View = view_of(masses)
    result: Builder = Builder()
    sums = cython.declare(vector[cython.double])
    seen = cython.declare(vector[pair[cython.int, cython.int]])  # (label, its first holder)
    witnesses = cython.declare(vector[cython.int])
    sizes = cython.declare(vector[cython.int])
    sighting = cython.declare(pair[cython.int, cython.int])
    sums.resize(labels.width)
    sizes.resize(extents.height)
    cue: cython.int
    at: cython.longlong
    entry: cython.longlong
    with cython.nogil:
        for cue in range(extents.height):
            seen.clear()
            for at in range(extents.offsets[cue], extents.offsets[cue + 1]):
                word: cython.int = extents.columns[at]
                sizes[cue] += labels.offsets[word] < labels.offsets[word + 1]
                for entry in range(labels.offsets[word], labels.offsets[word + 1]):
                    if sums[labels.columns[entry]] == 0:
                        sighting.first, sighting.second = labels.columns[entry], word
                        seen.push_back(sighting)
                    sums[labels.columns[entry]] += labels.weights[entry]
            cut: cython.double = discount(cython.address(seen), sums.data())
            for sighting in seen:
                if sums[sighting.first] > cut:
                    result.add(sighting.first, sums[sighting.first] - cut)
                    witnesses.push_back(sighting.second)
                sums[sighting.first] = 0
            result.end_row()
    return Profiles(result.matrix(labels.width), int_array(witnesses), int_array(sizes))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def discount(
    seen: cython.pointer[vector[pair[cython.int, cython.int]]], sums: cython.p_double
) -> cython.double:
    """What to take off every label so that few are left.

    Plain truncation would leak: a known word could lift its own label over the edge.
    """
    if seen.size() <= LONGEST_PROFILE:
        return 0
    negated = cython.declare(vector[cython.double])
    for sighting in seen[0]:
        negated.push_back(-sums[sighting.first])
    nth_element(negated.begin(), negated.begin() + LONGEST_PROFILE, negated.end())
    return -negated[LONGEST_PROFILE]


def reasons(
    channel: Channel, words: Sequence[int], chosen: Matrix, count: cython.size_t
) -> tuple[Matrix, Ragged]:
    """For each word, the cues that vote most for its chosen labels, and a witness of each."""
    cues: View = view_of(channel.cues)
    profiles: View = view_of(channel.profiles.labels)
    labels: View = view_of(chosen)
    witness_of: cython.p_int = ints(channel.profiles.witnesses)
    sizes: cython.p_int = ints(channel.profiles.sizes)
    smoothing: cython.double = channel.smoothing
    targets = array("i", words)
    target: cython.p_int = ints(targets)
    result: Builder = Builder()
    witnesses = cython.declare(vector[cython.int])
    scores = cython.declare(vector[cython.double])
    ranked = cython.declare(vector[pair[cython.double, pair[cython.int, cython.int]]])
    reason = cython.declare(pair[cython.double, pair[cython.int, cython.int]])
    scores.resize(labels.width)
    row: cython.int
    at: cython.longlong
    with cython.nogil:
        for row in range(labels.height):
            for at in range(labels.offsets[row], labels.offsets[row + 1]):
                scores[labels.columns[at]] = (
                    labels.weights[at] / labels.weights[labels.offsets[row]]
                )
            ranked.clear()
            for at in range(cues.offsets[target[row]], cues.offsets[target[row] + 1]):
                cue: cython.int = cues.columns[at]
                best: cython.longlong = best_entry(cython.address(profiles), cue, scores.data())
                if best >= 0:
                    mass: cython.double = profiles.weights[best] * scores[profiles.columns[best]]
                    reason.first = -cues.weights[at] * mass / (sizes[cue] + smoothing)
                    reason.second.first, reason.second.second = cue, witness_of[best]
                    ranked.push_back(reason)
            kept: cython.size_t = min(count, ranked.size())
            partial_sort(ranked.begin(), ranked.begin() + kept, ranked.end())
            ranked.resize(kept)
            for reason in ranked:
                result.add(reason.second.first, -reason.first)
                witnesses.push_back(reason.second.second)
            result.end_row()
            for at in range(labels.offsets[row], labels.offsets[row + 1]):
                scores[labels.columns[at]] = 0
    strongest = result.matrix(cues.width)
    return strongest, Ragged(int_array(witnesses), strongest.rows.offsets)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def best_entry(
    profiles: cython.pointer[View], cue: cython.int, scores: cython.p_double
) -> cython.longlong:
    """The entry of the cue's profile with the most mass × score, or -1 if all have none."""
    best: cython.longlong = -1
    most: cython.double = 0
    entry: cython.longlong
    for entry in range(profiles.offsets[cue], profiles.offsets[cue + 1]):
        if profiles.weights[entry] * scores[profiles.columns[entry]] > most:
            best, most = entry, profiles.weights[entry] * scores[profiles.columns[entry]]
    return best
