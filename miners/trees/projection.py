# cython: language_level=3, infer_types=True
"""The frequent extensions of the current prefix: a stack with one level for each of its nodes.

A level has the prefix's occurrences (see `layers`), and its extensions, deepest first. Each
extension has one *lead* for every occurrence with an option for it.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.orepipe.miners.trees.layers import (
    Extension,
    Layers,
    Occurrence,
    Offer,
    Option,
    doubled,
)
from cython.cimports.orepipe.miners.trees.projection import (
    SUPPORTS,
    WAY_TO_MARKS,
    Lead,
    Level,
    Tally,
    Wanted,
)

from orepipe.miners.trees.forest import Reduced


class Projection:
    """Starts at the empty prefix, whose extensions are the labels."""

    def __init__(self: Any, reduced: Reduced) -> None:
        self.reduced = reduced
        self.store = Layers(reduced)
        self.nodes = self.store.nodes
        offsets, supports = reduced.roots.offsets, reduced.root_supports
        for label in range(self.nodes.label_count):
            first, last = offsets[label], offsets[label + 1]
            self.extensions.push_back(Extension(0, label, supports[label], first, last, 0))
        self.levels.push_back(Level(self.top, self.store.top, -1))
        self.top.extensions = self.nodes.label_count

    def extension_count(self: Any) -> cython.int:
        return self.top.extensions - self.levels.back().bottom.extensions

    def extension(self: Any, index: cython.int) -> Extension:
        return self.extensions[self.levels.back().bottom.extensions + index]

    def holders(self: Any, index: cython.int, trees: Any) -> cython.int:
        chosen: Extension = self.extension(index)
        trees.clear()
        for at in range(chosen.first, chosen.last):
            if chosen.depth:
                trees.push_back(self.occurrences[self.leads[at].occurrence].tree)
            elif trees.empty() or trees.back() != self.store.root_trees[at]:
                trees.push_back(self.store.root_trees[at])
        return 0

    def enter(self: Any, index: cython.int, wanted: Wanted) -> cython.int:
        """Add an extension to the prefix, and find the frequent extensions of the result."""
        below: Level = self.levels.back()
        chosen: Extension = self.extension(index)
        key_count: cython.size_t = self.nodes.label_count + self.extension_count()
        if self.tallies.size() < key_count:
            self.tallies.resize(key_count, Tally(0, 0, 0, 0, 0))
            self.keys.resize(key_count + 1)
        self.levels.push_back(Level(self.top, self.store.top, chosen.depth))
        self.key_count = self.heaviest = self.counted = self.store.offer_count = 0
        siblings: cython.pointer[Extension] = self.extensions.data() + below.bottom.extensions
        unread: cython.int = chosen.support
        at: cython.int = chosen.first
        while at < chosen.last and unread + self.heaviest >= self.nodes.min_count:
            first_offer: cython.int = self.store.offer_count
            if chosen.depth:
                occurrence: Occurrence = self.occurrences[self.leads[at].occurrence]
                tree: cython.int = occurrence.tree
                layer: cython.int = self.store.follow(
                    occurrence, self.leads[at].option, siblings, below.depth
                )
                at += 1
            else:
                tree = self.store.root_trees[at]
                first: cython.int = at
                while at < chosen.last and self.store.root_trees[at] == tree:
                    at += 1
                layer = self.store.start_from(first, at)
            unread -= self.nodes.weights[tree]
            if self.store.offer_count > first_offer:
                self.count(first_offer, tree, wanted)
                if wanted == SUPPORTS:
                    self.store.top, self.store.offer_count = self.levels.back().stored, 0
                else:
                    self.keep(tree, layer)
        self.store.work += 8 * (at - chosen.first)
        return self.settle(below.bottom.extensions, wanted)

    def leave(self: Any) -> cython.void:
        self.top, self.store.top = self.levels.back().bottom, self.levels.back().stored
        self.levels.pop_back()

    def count(self: Any, first: cython.int, tree: cython.int, wanted: Wanted) -> cython.void:
        """Tally the offers from `first` on, which are those of one new occurrence."""
        offers: cython.pointer[Offer] = self.store.offers.data()
        last: cython.int = self.store.offer_count
        self.store.work += last - first
        if wanted == WAY_TO_MARKS:
            last = first
            for at in range(first, self.store.offer_count):
                node: cython.int = offers[at].node
                if self.nodes.labels[node] >= self.nodes.plain_labels or (
                    self.nodes.induced and self.nodes.next_mark[node] < self.nodes.ends[node]
                ):
                    offers[last] = offers[at]
                    last += 1
        self.counted += 1
        counted: cython.int = self.counted
        weight: cython.int = self.nodes.weights[tree]
        heaviest: cython.int = self.heaviest
        key: cython.p_int = self.keys.data() + self.key_count
        tallies: cython.pointer[Tally] = self.tallies.data()
        for at in range(first, last):
            tally: cython.pointer[Tally] = tallies + offers[at].key
            if tally.last_counted != counted:
                key[0] = offers[at].key
                key += tally.last_counted == 0
                tally.last_counted = counted
                tally.occurrences += 1
                tally.weight += weight
                heaviest = max(heaviest, tally.weight)
        self.heaviest, self.key_count = heaviest, key - self.keys.data()
        self.store.offer_count = last

    def keep(self: Any, tree: cython.int, layer: cython.int) -> cython.int:
        if self.occurrences.size() == cython.cast(cython.size_t, self.top.occurrences):
            self.occurrences.resize(doubled(self.top.occurrences))
        newest: cython.int = self.store.images[self.store.layers[layer].first].node
        self.occurrences[self.top.occurrences] = Occurrence(
            tree, self.nodes.next_mark[newest], layer, self.store.offer_count, 0
        )
        self.top.occurrences += 1
        return 0

    def settle(self: Any, siblings: cython.int, wanted: Wanted) -> cython.int:
        """Turn the frequent keys into the level's extensions."""
        level: Level = self.levels.back()
        self.extensions.resize(self.top.extensions)
        if self.heaviest >= self.nodes.min_count:
            sort(self.keys.begin(), self.keys.begin() + self.key_count)
            for at in range(self.key_count):
                key: cython.int = self.keys[at]
                tally: cython.pointer[Tally] = self.tallies.data() + key
                tally.extension = -1
                if tally.weight < self.nodes.min_count:
                    continue
                tally.extension = self.extension_count()
                found: Extension = Extension(level.depth + 1, key, 0, 0, 0, 0)
                if key >= self.nodes.label_count:
                    found = self.extensions[siblings + key - self.nodes.label_count]
                found.support = tally.weight if wanted == SUPPORTS else 0
                found.first = found.last = self.top.leads
                self.extensions.push_back(found)
                self.top.extensions += 1
                self.top.leads += tally.occurrences
            if wanted != SUPPORTS:
                if self.leads.size() < cython.cast(cython.size_t, self.top.leads):
                    self.leads.resize(doubled(self.top.leads))
                self.make_options()
        for at in range(self.key_count):
            self.tallies[self.keys[at]] = Tally(0, 0, 0, 0, 0)
        return 0

    def make_options(self: Any) -> cython.int:
        """Turn the offers of frequent keys into options. Give each extension leads and support."""
        level: Level = self.levels.back()
        found: cython.pointer[Extension] = self.extensions.data() + level.bottom.extensions
        first_shallower: cython.int = self.extension_count()
        for index in range(first_shallower - 1, -1, -1):
            found[index].first_shallower = first_shallower
            if index > 0 and found[index - 1].depth != found[index].depth:
                first_shallower = index
        kept: cython.int = self.store.top.options
        most: cython.size_t = cython.cast(cython.size_t, kept) + self.store.offer_count
        if self.store.options.size() < most:
            self.store.options.resize(doubled(most))
        offers: cython.pointer[Offer] = self.store.offers.data()
        options: cython.pointer[Option] = self.store.options.data()
        tallies: cython.pointer[Tally] = self.tallies.data()
        leads: cython.pointer[Lead] = self.leads.data()
        first: cython.int = 0
        for number in range(level.bottom.occurrences, self.top.occurrences):
            occurrence: Occurrence = self.occurrences[number]
            weight: cython.int = self.nodes.weights[occurrence.tree]
            for at in range(first, occurrence.last_offer):
                offer: Offer = offers[at]
                tally: cython.pointer[Tally] = tallies + offer.key
                if tally.extension < 0:
                    continue
                options[kept] = Option(offer.node, tally.extension)
                if tally.last_led != number + 1 and offer.node <= occurrence.next_mark:
                    tally.last_led = number + 1
                    extension: cython.pointer[Extension] = found + tally.extension
                    leads[extension.last] = Lead(number, kept)
                    extension.last += 1
                    extension.support += weight
                kept += 1
            first = occurrence.last_offer
            self.occurrences[number].last_option = kept
        self.store.top.options = kept
        return 0
