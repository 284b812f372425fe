import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from orepipe.formats.pages.lexbor_walk import packed_page
from orepipe.formats.wrappers.page_input import html_tree
from orepipe.miners.trees import Tree

PIECES = (
    "<div>|</div>|<p class='a é' hidden>|<B ID=x id=y>|</b>|<table>|<tr>|<td>|</table>|<br>|text| |"
    "漢字😀|&amp;&#0;&#xD800;|\0|<!-- c -->|<?pi x?>|<script>a<b</script>|<style>p{}</style>|"
    "<svg viewBox='0 1' xlink:href=''>|<foreignObject>|</svg>|<![CDATA[x]]>|<template>|</template>|"
    "<textarea>\n</textarea>|<pre>\n|<é-x ü=ö>|<a href=/t title=T>|</a>|</html>|<html lang=en>"
).split("|")


def by_nodes(parser):
    """The same tree, from selectolax's Python objects."""
    tree = Tree([], [], "page", {}, [], [])

    def add(node, parent):
        if node.is_element_node or node.is_text_node:
            index = len(tree)
            tree.labels.append("#text" if node.is_text_node else node.tag)
            tree.parents.append(parent)
            tree.texts.append(node.text_content)
            tree.attrs.append({key: each or "" for key, each in node.attributes.items()} or None)
            child = node.first_child
            while child is not None:
                add(child, index)
                child = child.next

    add(parser.root, -1)
    return tree


def test_the_walk_agrees_with_selectolax():
    rng = random.Random(0)
    for _ in range(400):
        parser = LexborHTMLParser("".join(rng.choices(PIECES, k=rng.randrange(40))))
        whole = by_nodes(parser)
        assert packed_page(parser, "page").unpacked() == whole
        elements = whole.restricted(node for node, text in enumerate(whole.texts) if text is None)
        bare = packed_page(parser, "page", texts=False, attrs=False).unpacked(False, False)
        assert bare == Tree(elements.labels, elements.parents, "page")


def test_more_names_than_the_cache_holds():
    parser = LexborHTMLParser("".join(f"<t{n} a{n}=v></t{n}>" for n in range(2000)) * 2)
    assert packed_page(parser, "page").unpacked() == by_nodes(parser)


@pytest.mark.parametrize("only, title", [(["title"], "T"), ([], "")])
def test_code_and_unwanted_attributes_are_left_empty(only, title):
    parser = LexborHTMLParser("<a title=T>x<script>y</script><style>z</style>")
    tree = packed_page(parser, "page", skipped=("script", "style"), only=only).unpacked()
    assert tree.texts[3:] == [None, "x", None, "", None, ""]
    assert tree.attrs[3] == {"title": title}


@pytest.mark.parametrize("start", [b"\xef\xbb\xbf", b"<meta charset=utf-8>"])
def test_bad_utf8_is_read_as_if_it_had_been_decoded_first(start):
    rng = random.Random(0)
    pieces = [each.encode() for each in PIECES if each != "\0"]
    pieces += [b"\xff", b"\xe6\xbc ", b"\xed\xa0\x80", b"<a\xc3 b\xe6='\xf0\x9f'>"] * 4
    for _ in range(200):
        markup = start + b"".join(rng.choices(pieces, k=rng.randrange(30)))
        assert html_tree(markup) == html_tree(markup.decode("utf-8-sig", "replace"))
