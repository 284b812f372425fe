# cython: language_level=3, infer_types=True
"""Where a prefix lies in one tree, and how that changes as the prefix grows.

Zaki's scope lists (KDD 2002) hold every embedding, so they explode on repeated labels. Here an
*occurrence* (the prefix in one tree) has one *layer* for each part on the rightmost path: the
nodes that the part can map to, each with the soonest end of its children. That takes depth × nodes
at most.

An occurrence also lists its *options*: the nodes that a frequent extension could add, deepest
attachment first. Whatever extends a longer prefix also extends this one, so growing only filters
the options that follow the chosen one. In an induced pattern the new node's children are the one
exception.
"""

from typing import Any

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.orepipe.miners.arrays import ints
from cython.cimports.orepipe.miners.trees.layers import Extension, Image, Layer, Occurrence, Option
from cython.cimports.orepipe.miners.trees.nodes import nodes_of

from orepipe.miners.trees.forest import Reduced


class Layers:
    """Stacks of images, layers and options.

    A new option has a key in place of its extension: a child of the newest part has its label, and
    any other the number of labels plus the extension that it was an option for.
    """

    def __init__(self: Any, reduced: Reduced) -> None:
        self.nodes = nodes_of(reduced)
        self.roots = ints(reduced.roots.values)
        self.root_trees = ints(reduced.root_trees)
        self.free_at.assign(reduced.largest_tree, INT_MAX)

    def make_room(
        self: Any, tree: cython.int, more: cython.size_t, depth: cython.size_t
    ) -> cython.int:
        """Enough for one occurrence that is made from `more` options."""
        if self.nodes.induced:
            more += self.nodes.offsets[tree + 1] - self.nodes.offsets[tree]
        if self.options.size() <= self.top.options + 2 * more:
            self.options.resize(doubled(self.top.options + 2 * more))
        if self.images.size() <= self.top.images + more:
            self.images.resize(doubled(self.top.images + more))
        if self.layers.size() <= self.top.layers + depth:
            self.layers.resize(doubled(self.top.layers + depth))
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
        old: Occurrence,
        option: cython.int,
        siblings: cython.pointer[Extension],
        depth: cython.int,
    ) -> cython.int:
        """Make the layers and options for the prefix with one option's extension added.

        `option` is the occurrence's first for that extension, and `depth` that of its deepest
        layer. Returns the new deepest layer.
        """
        index: cython.int = self.options[option].extension
        first: cython.int = option + 1
        if first == old.last_option and not self.nodes.induced:
            return 0
        self.make_room(old.tree, old.last_option - option, siblings[index].depth)
        options: cython.pointer[Option] = self.options.data()
        base: cython.int = self.nodes.offsets[old.tree]
        first_image: cython.int = self.top.images
        last: cython.int = option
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
            self.images.resize(doubled(first + old.last - old.first))
        images: cython.pointer[Image] = self.images.data()
        if self.nodes.induced:
            for at in range(inner.last - 1, inner.first - 1, -1):
                self.free_at[self.nodes.parents[images[at].node] - base] = images[at].end
        child: cython.int = inner.first
        outermost: cython.int = -1
        innermost: cython.int = -1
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
                if child < inner.last and images[child].node < images[at].end:
                    # Of a run of nested images, the innermost ends soonest.
                    if not outermost <= child <= innermost:
                        outermost = innermost = child
                        while (
                            innermost + 1 < inner.last
                            and images[innermost + 1].node < images[innermost].end
                        ):
                            innermost += 1
                    free = images[innermost].end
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


def doubled(size: cython.size_t) -> cython.int:
    if size >= INT_MAX // 2:
        with cython.gil:
            raise MemoryError
    return 2 * size + 1
