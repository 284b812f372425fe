# cython: language_level=3, infer_types=True
"""Where a pattern's prefix lies in one tree, and how that changes as the prefix grows.

Zaki's scope lists (KDD 2002) hold every embedding, so they explode on repeated labels. Layers take
depth × nodes at most. A pattern has *parts*, and a tree has *nodes*, numbered in preorder.

An *occurrence* is the prefix in one tree. It has a *layer* for each part on the rightmost path,
since only those can gain children. The invariant: a layer lists, in order, the part's *images*, the
nodes at which the part fits with all that is below it. Each has the soonest node at which the
part's children can end, `next_from`, and a further child fits just if it lies from there to `end`.

An occurrence also lists its *options*: the nodes that a frequent extension could add, deepest
extension first, and in preorder within a depth. Whatever extends a longer prefix also extends this
one, so `follow` only has to filter the options after the chosen one. What passes is an *offer*.
`projection.py` counts the offers of all trees, and makes options of the frequent ones.

Take the tree a(b(b) c), with the nodes 0 to 3, and embedded patterns:

    prefix   layers, as node: next_from..end         options, as node: label at depth
    a        a = {0: 1..4}                           1: b at 1, 2: b at 1, 3: c at 1
    a(b)     a = {0: 3..4}, b = {1: 2..3, 2: 3..3}   2: b at 2, 3: c at 1

In an induced pattern, a part's child must map to a child of its image. So node 2 is no option of
`a`, and is first offered when node 1 has become an image. `layers.pxd` describes the arrays.
"""

from typing import Any

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.orepipe.miners.core.arrays import ints
from cython.cimports.orepipe.miners.trees.layers import (
    Extension,
    Image,
    Layer,
    Occurrence,
    Offer,
    Option,
)
from cython.cimports.orepipe.miners.trees.nodes import nodes_of

from orepipe.miners.trees.forest import Reduced

NOWHERE = cython.declare(cython.int, INT_MAX)


class Layers:
    """The layers and options of every occurrence of the prefix, and of its own prefixes."""

    def __init__(self: Any, reduced: Reduced) -> None:
        self.nodes = nodes_of(reduced)
        self.roots = ints(reduced.roots.values)
        self.root_trees = ints(reduced.root_trees)
        self.next_from_at.assign(reduced.largest_tree, NOWHERE)

    def start_from(self: Any, first: cython.int, last: cython.int) -> cython.int:
        """Make the layer and offers of a one-part prefix at `roots[first:last]`, in one tree."""
        tree: cython.int = self.root_trees[first]
        size: cython.size_t = self.nodes.offsets[tree + 1] - self.nodes.offsets[tree]
        self.make_room(size, last - first, 1)
        first_image: cython.int = self.top.images
        for at in range(first, last):
            self.add_image(self.roots[at], self.roots[at] + 1, self.roots[at] + 1)
        layer: cython.int = self.close_layer(first_image)
        if self.nodes.induced:
            self.offer_children(layer)
        else:
            for at in range(first, last):
                for node in range(self.roots[at] + 1, self.nodes.ends[self.roots[at]]):
                    self.offer(node, self.child_key(node))
        return layer

    def follow(
        self: Any,
        old: Occurrence,
        option: cython.int,
        extensions: cython.pointer[Extension],
        depth: cython.int,
    ) -> cython.int:
        """Make the layers and the offers of an occurrence with one of its `extensions` added.

        `option` is the occurrence's first for that extension, and `depth` that of its last part.
        Returns the layer of the new part, which means nothing if no offer was made.
        """
        options: cython.pointer[Option] = self.options.data()
        chosen: cython.int = options[option].extension
        remaining: cython.size_t = old.last_option - option
        most_children: cython.size_t = remaining
        if self.nodes.induced:
            most_children = self.nodes.offsets[old.tree + 1] - self.nodes.offsets[old.tree]
        elif remaining == 1:
            return 0
        self.make_room(remaining + most_children, remaining, extensions[chosen].depth + 1)

        first_image: cython.int = self.top.images
        last: cython.int = option  # will end the options that are as deep as the chosen one
        first_shallower: cython.int = extensions[chosen].first_shallower
        while last < old.last_option and options[last].extension < first_shallower:
            node: cython.int = options[last].node
            if options[last].extension == chosen and node <= old.next_mark:
                self.add_image(node, node + 1, node + 1)
            last += 1
        newest: cython.int = self.close_layer(first_image)
        is_leaf: cython.bint = self.images[first_image].next_from == self.images[first_image].end
        if self.nodes.induced:
            self.offer_children(newest)
        elif not is_leaf or self.top.images > first_image + 1:
            self.offer_embedded(newest, option + 1, last, True)

        if remaining == 1:
            return newest
        parent: cython.int = old.layer
        for _ in range(depth + 1 - extensions[chosen].depth):
            parent = self.layers[parent].parent
        self.climb(old, option, last, extensions, parent, newest)
        return newest

    def climb(
        self: Any,
        old: Occurrence,
        first: cython.int,
        last: cython.int,
        extensions: cython.pointer[Extension],
        layer: cython.int,
        newest: cython.int,
    ) -> cython.int:
        """Fold the new part into copies of `layer` and those above, and offer what fits each.

        `options[first:last]` are the chosen one and those after it that attach to `layer` too. A
        *fold* keeps the images that hold an image of the layer below as their last child.
        """
        depth: cython.int = extensions[self.options[first].extension].depth
        below: cython.int = newest
        first += 1
        # Layers above the last option are never looked at again, so they are not made.
        while first < old.last_option:
            before: Layer = self.layers[layer]
            image_count: cython.int = before.last - before.first
            self.work += image_count
            first_image: cython.int = self.top.images
            if self.images.size() < cython.cast(cython.size_t, first_image) + image_count:
                self.grow(0, image_count, 0)
            if self.nodes.induced:
                self.fold_induced(before, self.layers[below], below == newest, old.tree)
                folded: cython.int = self.close_layer(first_image)
                self.offer_induced(folded, first, last, old.tree)
            else:
                self.fold_embedded(before, self.layers[below], below == newest)
                folded = self.close_layer(first_image)
                self.offer_embedded(folded, first, last, False)
            self.layers[below].parent = folded
            if self.top.images - first_image == image_count:
                # No image fell away, so nothing changes further up.
                self.layers[folded].parent = before.parent
                for at in range(last, old.last_option):
                    self.offer(self.options[at].node, self.old_key(at))
                break
            below, layer, first = folded, before.parent, last
            depth -= 1
            while (
                last < old.last_option and extensions[self.options[last].extension].depth == depth
            ):
                last += 1
        return 0

    # Embedded patterns: a part's child maps to any node inside its image.

    def fold_embedded(
        self: Any, old: Layer, below: Layer, is_new_child: cython.bint
    ) -> cython.void:
        images: cython.pointer[Image] = self.images.data()
        child: cython.int = below.first
        # A run of images of `below`, each inside the one before. The innermost ends soonest.
        outermost: cython.int = -1
        innermost: cython.int = -1
        for at in range(old.first, old.last):
            start: cython.int = images[at].next_from if is_new_child else images[at].open_from
            while child > below.first and images[child - 1].node >= start:
                child -= 1
            while child < below.last and images[child].node < start:
                child += 1
            if child == below.last or images[child].node >= images[at].end:
                continue
            if child < outermost or child > innermost:
                outermost = innermost = child
                while (
                    innermost + 1 < below.last
                    and images[innermost + 1].node < images[innermost].end
                ):
                    innermost += 1
            self.add_image(images[at].node, start, images[innermost].end)

    def offer_embedded(
        self: Any, layer: cython.int, first: cython.int, last: cython.int, as_children: cython.bint
    ) -> cython.void:
        """Offer those of `options[first:last]` that fit as a further child of some image.

        One pass is enough, since what fits in a nested image also fits in the outer one.
        """
        image: cython.pointer[Image] = self.images.data() + self.layers[layer].first
        stop: cython.pointer[Image] = self.images.data() + self.layers[layer].last
        options: cython.pointer[Option] = self.options.data()
        out: cython.pointer[Offer] = self.offers.data() + self.offer_count
        while image < stop and first < last:
            next_from: cython.int = image.next_from
            end: cython.int = image.end
            while first < last and options[first].node < end:
                node: cython.int = options[first].node
                out.key = self.child_key(node) if as_children else self.old_key(first)
                out.node = node
                out += node >= next_from  # keeps the offer, with no branch to mispredict
                first += 1
            image += 1
        self.offer_count = out - self.offers.data()

    # Induced patterns: a part's child maps to a child of its image.

    def fold_induced(
        self: Any, old: Layer, below: Layer, is_new_child: cython.bint, tree: cython.int
    ) -> cython.void:
        images: cython.pointer[Image] = self.images.data()
        root: cython.int = self.nodes.offsets[tree]
        # Backwards, so that the first child of each node is the one that counts.
        for at in range(below.last - 1, below.first - 1, -1):
            self.next_from_at[self.nodes.parents[images[at].node] - root] = images[at].end
        for at in range(old.first, old.last):
            node: cython.int = images[at].node
            if self.next_from_at[node - root] != NOWHERE:
                start: cython.int = images[at].next_from if is_new_child else images[at].open_from
                self.add_image(node, start, self.next_from_at[node - root])
                self.next_from_at[node - root] = NOWHERE

    def offer_induced(
        self: Any, layer: cython.int, first: cython.int, last: cython.int, tree: cython.int
    ) -> cython.void:
        """Offer those of `options[first:last]` that fit as a further child of their parent."""
        images: cython.pointer[Image] = self.images.data()
        own: Layer = self.layers[layer]
        root: cython.int = self.nodes.offsets[tree]
        for at in range(own.first, own.last):
            self.next_from_at[images[at].node - root] = images[at].next_from
        for at in range(first, last):
            node: cython.int = self.options[at].node
            if node >= self.next_from_at[self.nodes.parents[node] - root]:
                self.offer(node, self.old_key(at))
        for at in range(own.first, own.last):
            self.next_from_at[images[at].node - root] = NOWHERE

    def offer_children(self: Any, layer: cython.int) -> cython.void:
        for at in range(self.layers[layer].first, self.layers[layer].last):
            child: cython.int = self.images[at].node + 1
            while child < self.images[at].end:
                is_cut_off: cython.bint = self.nodes.parents[child] < 0  # its parent was rare
                if not is_cut_off:
                    self.offer(child, self.child_key(child))
                child = self.nodes.ends[child]

    # The stacks. Offers with equal keys make the same extension, and keys sort deepest first.

    def child_key(self: Any, node: cython.int) -> cython.int:
        """For a node as a child of the newest part."""
        return self.nodes.labels[node]

    def old_key(self: Any, option: cython.int) -> cython.int:
        """For an option that attaches where it did before."""
        return self.nodes.label_count + self.options[option].extension

    def offer(self: Any, node: cython.int, key: cython.int) -> cython.void:
        self.offers[self.offer_count] = Offer(node, key)
        self.offer_count += 1

    def add_image(
        self: Any, node: cython.int, open_from: cython.int, next_from: cython.int
    ) -> cython.void:
        self.images[self.top.images] = Image(node, self.nodes.ends[node], open_from, next_from)
        self.top.images += 1

    def close_layer(self: Any, first: cython.int) -> cython.int:
        """The images from `first` on become a layer."""
        self.layers[self.top.layers] = Layer(first, self.top.images, -1)
        self.top.layers += 1
        return self.top.layers - 1

    def make_room(
        self: Any, offers: cython.size_t, images: cython.size_t, layers: cython.size_t
    ) -> cython.int:
        """The check alone is small enough for the compiler to inline."""
        if (
            self.offers.size() > self.offer_count + offers
            and self.images.size() >= self.top.images + images
            and self.layers.size() >= self.top.layers + layers
        ):
            return 0
        return self.grow(offers, images, layers)

    def grow(
        self: Any, offers: cython.size_t, images: cython.size_t, layers: cython.size_t
    ) -> cython.int:
        if self.offers.size() <= self.offer_count + offers:
            self.offers.resize(doubled(self.offer_count + offers))
        if self.images.size() < self.top.images + images:
            self.images.resize(doubled(self.top.images + images))
        if self.layers.size() < self.top.layers + layers:
            self.layers.resize(doubled(self.top.layers + layers))
        return 0


def doubled(size: cython.size_t) -> cython.int:
    """A stack's next capacity, which has to fit the `int`s that point into it."""
    if size >= INT_MAX // 2:
        with cython.gil:
            raise MemoryError
    return 2 * size + 1
