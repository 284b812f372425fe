# cython: language_level=3, infer_types=True
"""Where the current prefix lies in each tree, and how it can grow: a stack with one level a node.

Zaki's scope lists (KDD 2002) hold every embedding, so they explode on repeated labels. Here an
*occurrence* (the prefix in one tree) has one *layer* for each part on the rightmost path: the
nodes that the part can map to, each with the soonest end of its children. That takes depth × nodes
at most.

An occurrence also lists its *options*: the nodes that a frequent extension could add, deepest
attachment first. Whatever extends a longer prefix also extends this one, so a new level only
filters the options that follow the chosen one. In an induced pattern the new node's children are
the one exception.
"""

from typing import Any

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.orepipe.miners.arrays import ints
from cython.cimports.orepipe.miners.trees.nodes import nodes_of
from cython.cimports.orepipe.miners.trees.projection import (
    SUPPORTS,
    WAY_TO_MARKS,
    Extension,
    Image,
    Layer,
    Lead,
    Level,
    Occurrence,
    Option,
    Tally,
    Wanted,
)

from orepipe.miners.trees.forest import Reduced


class Projection:
    """Starts at the empty prefix, whose extensions are the labels.

    Options are tallied by key: a child of the newest part by its label, any other by the number
    of labels plus the index of the extension that it was an option for.
    """

    def __init__(self: Any, reduced: Reduced) -> None:
        self.reduced = reduced
        self.nodes = nodes_of(reduced)
        self.roots = ints(reduced.roots.values)
        self.root_trees = ints(reduced.root_trees)
        self.free_at.assign(reduced.largest_tree, INT_MAX)
        offsets, supports = reduced.roots.offsets, reduced.root_supports
        for label in range(self.nodes.label_count):
            first, last = offsets[label], offsets[label + 1]
            self.extensions.push_back(Extension(0, label, supports[label], first, last, 0))
        self.levels.push_back(Level(self.top, -1))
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
            elif trees.empty() or trees.back() != self.root_trees[at]:
                trees.push_back(self.root_trees[at])
        return 0

    def enter(self: Any, index: cython.int, wanted: Wanted) -> cython.int:
        """Add an extension to the prefix, and find the frequent extensions of the result."""
        below: Level = self.levels.back()
        chosen: Extension = self.extension(index)
        key_count: cython.size_t = self.nodes.label_count + self.extension_count()
        if self.tallies.size() < key_count:
            self.tallies.resize(key_count, Tally(0, 0, 0, 0))
            self.keys.resize(key_count + 1)
        self.levels.push_back(Level(self.top, chosen.depth))
        self.key_count = self.heaviest = self.counted = 0
        siblings: cython.pointer[Extension] = self.extensions.data() + below.bottom.extensions
        unread: cython.int = chosen.support
        at: cython.int = chosen.first
        while at < chosen.last and unread + self.heaviest >= self.nodes.min_count:
            first_option: cython.int = self.top.options
            if chosen.depth:
                occurrence: Occurrence = self.occurrences[self.leads[at].occurrence]
                tree: cython.int = occurrence.tree
                layer: cython.int = self.follow(self.leads[at], index, siblings, below.depth)
                at += 1
            else:
                tree = self.root_trees[at]
                first: cython.int = at
                while at < chosen.last and self.root_trees[at] == tree:
                    at += 1
                layer = self.start_from(first, at)
            unread -= self.nodes.weights[tree]
            if self.top.options > first_option:
                cap: cython.int = self.nodes.next_mark[self.images[self.layers[layer].first].node]
                self.count(first_option, tree, cap, layer, wanted)
        self.work += 8 * (at - chosen.first)
        return self.settle(below.bottom.extensions, wanted)

    def leave(self: Any) -> cython.void:
        self.top = self.levels.back().bottom
        self.levels.pop_back()

    def make_room(
        self: Any, tree: cython.int, options: cython.int, depth: cython.int
    ) -> cython.int:
        """Enough for one occurrence that is made from this many options."""
        if self.nodes.induced:
            options += self.nodes.offsets[tree + 1] - self.nodes.offsets[tree]
        if self.options.size() <= cython.cast(cython.size_t, self.top.options) + 2 * options:
            self.options.resize(2 * (cython.cast(cython.size_t, self.top.options) + 2 * options))
        if self.images.size() <= cython.cast(cython.size_t, self.top.images) + options:
            self.images.resize(2 * (cython.cast(cython.size_t, self.top.images) + options))
        if self.layers.size() <= cython.cast(cython.size_t, self.top.layers) + depth:
            self.layers.resize(2 * (cython.cast(cython.size_t, self.top.layers) + depth) + 1)
        if self.occurrences.size() == cython.cast(cython.size_t, self.top.occurrences):
            self.occurrences.resize(2 * self.occurrences.size() + 1)
        return 0

    def start_from(self: Any, first: cython.int, last: cython.int) -> cython.int:
        """Make the layer and the options of a one-node prefix from its roots in one tree."""
        tree: cython.int = self.root_trees[first]
        self.make_room(tree, self.nodes.offsets[tree + 1] - self.nodes.offsets[tree], 0)
        first_image: cython.int = self.top.images
        for at in range(first, last):
            root: cython.int = self.roots[at]
            self.add_image(root, root + 1, root + 1)
            if not self.nodes.induced:
                for node in range(root + 1, self.nodes.ends[root]):
                    self.offer(node, self.nodes.labels[node])
        layer: cython.int = self.close_layer(first_image)
        if self.nodes.induced:
            self.offer_children(layer)
        return layer

    def follow(
        self: Any,
        lead: Lead,
        index: cython.int,
        siblings: cython.pointer[Extension],
        depth: cython.int,
    ) -> cython.int:
        """Make an occurrence's layers and options for the longer prefix. Returns the new layer."""
        old: Occurrence = self.occurrences[lead.occurrence]
        first: cython.int = lead.option + 1
        if first == old.last_option and not self.nodes.induced:
            return 0
        self.make_room(old.tree, old.last_option - lead.option, siblings[index].depth)
        options: cython.pointer[Option] = self.options.data()
        base: cython.int = self.nodes.offsets[old.tree]
        first_image: cython.int = self.top.images
        last: cython.int = lead.option
        while last < old.last_option and options[last].extension < siblings[index].depth_end:
            if options[last].extension == index and options[last].node <= old.cap:
                self.add_image(options[last].node, options[last].node + 1, options[last].node + 1)
            last += 1
        newest: cython.int = self.close_layer(first_image)
        if self.nodes.induced:
            self.offer_children(newest)
        elif (
            self.top.images > first_image + 1
            or self.images[first_image].free < self.images[first_image].end
        ):
            self.offer_within(newest, first, last, True, base)

        layer: cython.int = old.layer
        for _ in range(depth + 1 - siblings[index].depth):
            layer = self.layers[layer].up
        below: cython.int = newest
        depth = siblings[index].depth
        # Layers above the last option are never looked at again, so they are not made.
        while first < old.last_option:
            folded: cython.int = self.fold(layer, below, below == newest, base)
            self.offer_within(folded, first, last, False, base)
            kept: Layer = self.layers[folded]
            if kept.last - kept.first == self.layers[layer].last - self.layers[layer].first:
                # No image fell away, so nothing changes further up.
                self.layers[folded].up = self.layers[layer].up
                for at in range(last, old.last_option):
                    self.offer(options[at].node, self.nodes.label_count + options[at].extension)
                break
            below, layer, first = folded, self.layers[layer].up, last
            depth -= 1
            while last < old.last_option and siblings[options[last].extension].depth == depth:
                last += 1
        return newest

    def add_image(self: Any, node: cython.int, start: cython.int, free: cython.int) -> cython.void:
        image: cython.pointer[Image] = self.images.data() + self.top.images
        image.node, image.end, image.start, image.free = node, self.nodes.ends[node], start, free
        self.top.images += 1

    def close_layer(self: Any, first: cython.int) -> cython.int:
        layer: cython.pointer[Layer] = self.layers.data() + self.top.layers
        layer.first, layer.last = first, self.top.images
        self.top.layers += 1
        return self.top.layers - 1

    def fold(
        self: Any, layer: cython.int, below: cython.int, finishing: cython.bint, base: cython.int
    ) -> cython.int:
        """A copy of a layer, with only the images that hold one of `below` as their open child.

        With `finishing`, `below` is a new child, which follows the one that was open.
        """
        old: Layer = self.layers[layer]
        inner: Layer = self.layers[below]
        first: cython.int = self.top.images
        if self.images.size() <= cython.cast(cython.size_t, first) + old.last - old.first:
            self.images.resize(2 * (cython.cast(cython.size_t, first) + old.last - old.first))
        images: cython.pointer[Image] = self.images.data()
        if self.nodes.induced:
            for at in range(inner.last - 1, inner.first - 1, -1):
                self.free_at[self.nodes.parents[images[at].node] - base] = images[at].end
        child: cython.int = inner.first
        for at in range(old.first, old.last):
            start: cython.int = images[at].free if finishing else images[at].start
            free: cython.int = INT_MAX
            if self.nodes.induced:
                free = self.free_at[images[at].node - base]
                self.free_at[images[at].node - base] = INT_MAX
            else:
                while child > inner.first and images[child - 1].node >= start:
                    child -= 1
                while child < inner.last and images[child].node < start:
                    child += 1
                # Of nested images, the innermost ends soonest.
                nested: cython.int = child
                while nested < inner.last and images[nested].node < min(free, images[at].end):
                    free = images[nested].end
                    nested += 1
            if free != INT_MAX:
                self.add_image(images[at].node, start, free)
        self.work += old.last - old.first
        folded: cython.int = self.close_layer(first)
        self.layers[below].up = folded
        return folded

    def offer(self: Any, node: cython.int, key: cython.int) -> cython.void:
        option: cython.pointer[Option] = self.options.data() + self.top.options
        option.node, option.extension = node, key
        self.top.options += 1

    def offer_within(
        self: Any,
        layer: cython.int,
        first: cython.int,
        last: cython.int,
        by_label: cython.bint,
        base: cython.int,
    ) -> cython.void:
        """Pass on those of `options[first:last]` that can be a further child of some image."""
        image: cython.pointer[Image] = self.images.data() + self.layers[layer].first
        stop: cython.pointer[Image] = self.images.data() + self.layers[layer].last
        options: cython.pointer[Option] = self.options.data()
        label_count: cython.int = self.nodes.label_count
        if self.nodes.induced:
            for at in range(stop - image):
                self.free_at[image[at].node - base] = image[at].free
            for at in range(first, last):
                if self.free_at[self.nodes.parents[options[at].node] - base] <= options[at].node:
                    self.offer(options[at].node, label_count + options[at].extension)
            for at in range(stop - image):
                self.free_at[image[at].node - base] = INT_MAX
            return
        # The room in a nested image is part of the room in the outer one.
        out: cython.pointer[Option] = options + self.top.options
        while image < stop and first < last:
            free: cython.int = image.free
            end: cython.int = image.end
            while first < last and options[first].node < end:
                option: Option = options[first]
                out.node = option.node
                out.extension = (
                    self.nodes.labels[option.node] if by_label else label_count + option.extension
                )
                out += option.node >= free
                first += 1
            image += 1
        self.top.options = out - options

    def offer_children(self: Any, layer: cython.int) -> cython.void:
        for at in range(self.layers[layer].first, self.layers[layer].last):
            child: cython.int = self.images[at].node + 1
            while child < self.images[at].end:
                if self.nodes.parents[child] >= 0:
                    self.offer(child, self.nodes.labels[child])
                child = self.nodes.ends[child]

    def count(
        self: Any,
        first: cython.int,
        tree: cython.int,
        cap: cython.int,
        layer: cython.int,
        wanted: Wanted,
    ) -> cython.void:
        """Tally the options from `first` on, which are those of one new occurrence."""
        options: cython.pointer[Option] = self.options.data()
        last: cython.int = self.top.options
        self.work += last - first
        if wanted == WAY_TO_MARKS:
            last = first
            for at in range(first, self.top.options):
                node: cython.int = options[at].node
                if self.nodes.labels[node] >= self.nodes.plain_labels or (
                    self.nodes.induced and self.nodes.next_mark[node] < self.nodes.ends[node]
                ):
                    options[last] = options[at]
                    last += 1
        self.counted += 1
        counted: cython.int = self.counted
        weight: cython.int = self.nodes.weights[tree]
        heaviest: cython.int = self.heaviest
        key: cython.p_int = self.keys.data() + self.key_count
        tallies: cython.pointer[Tally] = self.tallies.data()
        for at in range(first, last):
            tally: cython.pointer[Tally] = tallies + options[at].extension
            if tally.occurrence != counted:
                key[0] = options[at].extension
                key += tally.occurrence == 0
                tally.occurrence = counted
                tally.occurrences += 1
                tally.weight += weight
                heaviest = max(heaviest, tally.weight)
        self.heaviest, self.key_count = heaviest, key - self.keys.data()
        if wanted == SUPPORTS:
            self.top = self.levels.back().bottom
            return
        self.top.options = last
        occurrence: cython.pointer[Occurrence] = self.occurrences.data() + self.top.occurrences
        occurrence.tree, occurrence.cap, occurrence.layer = tree, cap, layer
        occurrence.last_option = last
        self.top.occurrences += 1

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
                    self.leads.resize(2 * cython.cast(cython.size_t, self.top.leads))
                self.lead_to_options()
        for at in range(self.key_count):
            self.tallies[self.keys[at]] = Tally(0, 0, 0, 0)
        return 0

    def lead_to_options(self: Any) -> cython.void:
        """Drop the options of rare keys, and give each extension its leads and its support."""
        level: Level = self.levels.back()
        found: cython.pointer[Extension] = self.extensions.data() + level.bottom.extensions
        depth_end: cython.int = self.extension_count()
        for index in range(depth_end - 1, -1, -1):
            found[index].depth_end = depth_end
            if index and found[index - 1].depth != found[index].depth:
                depth_end = index
        options: cython.pointer[Option] = self.options.data()
        tallies: cython.pointer[Tally] = self.tallies.data()
        leads: cython.pointer[Lead] = self.leads.data()
        first: cython.int = level.bottom.options
        kept: cython.int = first
        for number in range(level.bottom.occurrences, self.top.occurrences):
            occurrence: Occurrence = self.occurrences[number]
            weight: cython.int = self.nodes.weights[occurrence.tree]
            for at in range(first, occurrence.last_option):
                option: Option = options[at]
                tally: cython.pointer[Tally] = tallies + option.extension
                if tally.extension < 0:
                    continue
                options[kept].node, options[kept].extension = option.node, tally.extension
                if tally.occurrence != -1 - number and option.node <= occurrence.cap:
                    tally.occurrence = -1 - number
                    extension: cython.pointer[Extension] = found + tally.extension
                    leads[extension.last].occurrence, leads[extension.last].option = number, kept
                    extension.last += 1
                    extension.support += weight
                kept += 1
            first = occurrence.last_option
            self.occurrences[number].last_option = kept
        self.top.options = kept
