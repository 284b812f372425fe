"""Changes that a site might make to its pages, aimed at the places of the wanted values."""

import zlib
from functools import cached_property
from html import escape

from orepipe.formats.pages import dom
from orepipe.formats.pages.reader import Page
from orepipe.miners.trees.marking import common_ancestor
from orepipe.miners.trees.tree import fold

VOID = set("area base br col embed hr img input link meta param source track wbr".split())
RAW = {"script", "style", "iframe", "noframes", "noembed", "xmp"}
# A div around one of these would be invalid, so it goes inside.
BOUND = {"td", "th", "li", "dd", "dt", "caption", "body"}
OTHER_LETTERS = str.maketrans("aeiou0123456789", "eioua1234567892")
BANNER = '<div class="promo"><h2>Winter sale</h2><p>Save <b>20%</b> until Friday</p></div>'


class Redesign:
    """Writes a page again. A subclass changes how."""

    def __init__(self, markup, values):
        self.tree = tree = dom.parse(Page("", markup, ""), texts=True, attrs=True).tree
        self.ends = tree.ends()
        body = tree.labels.index("body")
        self.values = [
            node for node in range(body, len(tree)) if fold(tree.texts[node] or "") in values
        ]
        self.holders = {tree.parents[node] for node in self.values}

    def __bytes__(self):
        # The byte-order mark overrules the encoding that the page declares.
        return ("<!DOCTYPE html>" + self.node(0)).encode("utf-8-sig")

    def node(self, node):
        tree = self.tree
        if tree.texts[node] is not None:
            is_raw = tree.labels[tree.parents[node]] in RAW
            return tree.texts[node] if is_raw else escape(tree.texts[node], quote=False)
        inner, child = [], node + 1
        while child < self.ends[node]:
            inner.append(self.node(child))
            child = self.ends[child]
        return self.element(node, tree.labels[node], dict(tree.attrs[node] or {}), "".join(inner))

    def element(self, node, tag, attributes, inner):
        written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        return f"<{tag}{written}>" + ("" if tag in VOID else f"{inner}</{tag}>")


class WrappingDiv(Redesign):
    """A div around the body's content, and one around each value."""

    def element(self, node, tag, attributes, inner):
        if tag == "body" or (node in self.holders and tag in BOUND):
            return super().element(node, tag, attributes, f'<div class="frame">{inner}</div>')
        written = super().element(node, tag, attributes, inner)
        return f'<div class="frame">{written}</div>' if node in self.holders else written


class InsertedSibling(Redesign):
    """A banner at the top, and right before each value's element another with the same tag."""

    def element(self, node, tag, attributes, inner):
        if tag == "body":
            return super().element(node, tag, attributes, BANNER + inner)
        sibling = f'<{tag} class="notice">New this week</{tag}>' if node in self.holders else ""
        return sibling + super().element(node, tag, attributes, inner)


class RenamedClasses(Redesign):
    """Every class gets another name."""

    renamed = ("class",)

    def element(self, node, tag, attributes, inner):
        for name in attributes.keys() & self.renamed:
            codes = (zlib.crc32(word.encode()) for word in attributes[name].split())
            attributes[name] = " ".join(f"css-{code:x}" for code in codes)
        return super().element(node, tag, attributes, inner)


class RenamedClassesAndIds(RenamedClasses):
    renamed = ("class", "id")


class AllAtOnce(WrappingDiv, InsertedSibling, RenamedClasses):
    pass


class RenamedOwnClass(RenamedClasses):
    """Only the values' elements get other classes."""

    def element(self, node, tag, attributes, inner):
        writer = super() if node in self.holders else super(RenamedClasses, self)
        return writer.element(node, tag, attributes, inner)


class Replaced(Redesign):
    """In each value's place is an element of another class, with another text of the same form."""

    def node(self, node):
        if node not in self.holders:
            return super().node(node)
        own = (self.tree.texts[each] for each in self.values if self.tree.parents[each] == node)
        text = escape(next(own).translate(OTHER_LETTERS))
        return self.element(node, self.tree.labels[node], {"class": "notice"}, text)


class PushedOn(Replaced):
    """The value's own element follows that one."""

    def node(self, node):
        return super().node(node) + (Redesign.node(self, node) if node in self.holders else "")


class Moved(Replaced):
    """The value's own element is now in a box, after the element that held it."""

    def node(self, node):
        own = [each for each in sorted(self.holders) if self.tree.parents[each] == node]
        box = "".join(Redesign.node(self, each) for each in own)
        return super().node(node) + (box and f'<div class="box">{box}</div>')


class Swapped(Redesign):
    """The first value's element changes places with the nearest that holds one of the `others`."""

    def __init__(self, markup, values, others):
        super().__init__(markup, values | others)
        texts, parents = self.tree.texts, self.tree.parents
        own = [each for each in self.values if fold(texts[each]) in values]
        pairs = (
            (one, other)
            for one in own[:1]
            for other in sorted({*self.values} - {*own}, key=lambda each: abs(each - one))
            if common_ancestor(self.tree, [one, other]) not in (parents[one], parents[other])
        )
        self.values = next(pairs, ())
        moved = [*map(self.moved, self.values)]
        self.partners = dict(zip(moved, reversed(moved), strict=True))

    def moved(self, value):
        return self.tree.parents[value]

    def node(self, node):
        return super().node(self.partners.get(node, node))


class SwappedTexts(Swapped):
    """Only the two texts change places."""

    def moved(self, value):
        return value


class Emptied(Redesign):
    """The values are gone, and their elements stay."""

    def node(self, node):
        return "" if node in self.values else super().node(node)


class Removed(Emptied):
    """The values are gone with every element that held nothing else."""

    def element(self, node, tag, attributes, inner):
        held_a_value = any(node < value < self.ends[node] for value in self.values)
        is_gone = held_a_value and not inner.strip()
        return "" if is_gone else super().element(node, tag, attributes, inner)


class Carded(Removed):
    """One or three cards of related items also follow, each with an element like the value's."""

    def element(self, node, tag, attributes, inner):
        if tag == "body" and self.values:
            holder = self.tree.parents[self.values[0]]
            own = "div" if self.tree.labels[holder] in BOUND else self.tree.labels[holder]
            text = escape(self.tree.texts[self.values[0]].translate(OTHER_LETTERS))
            like = super(Removed, self).element(holder, own, self.tree.attrs[holder] or {}, text)
            card = f'<div class="card"><a href="/next">Another one</a>{like}</div>'
            cards = card * (1 + len(text) % 2 * 2)
            inner += f'<div class="related"><h2>You may also like</h2>{cards}</div>'
        return super().element(node, tag, attributes, inner)


class ErrorPage(Redesign):
    """Of the part that holds the values, only the first heading is left, with another text."""

    @cached_property
    def main(self):
        top = common_ancestor(self.tree, self.values)
        return range(top, self.ends[top])

    @cached_property
    def heading(self):
        headings = (node for node in self.main if self.tree.labels[node] in ("h1", "h2"))
        return next(headings, self.tree.parents[self.values[0]])

    def node(self, node):
        label = self.tree.labels[node]
        if node == self.heading or label == "title":
            return self.element(node, label, self.tree.attrs[node] or {}, "Page not found")
        is_gone = node in self.main and not node < self.heading < self.ends[node]
        return "" if is_gone or label == "meta" else super().node(node)
