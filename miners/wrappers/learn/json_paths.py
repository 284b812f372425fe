"""Finds the paths in a page's JSON that lead to an example's values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.reading import LONGEST_LABEL, is_label
from orepipe.miners.wrappers.learn.matching import letters, same_values, search_keys
from orepipe.miners.wrappers.learn.spans import find_span, learn_cut
from orepipe.miners.wrappers.model import ANY_KEY, JsonPath
from orepipe.miners.wrappers.scripts.json_path import JsonReader, members, plain_text, types_of
from orepipe.miners.wrappers.scripts.page_json import MAX_DEPTH, PageJson

MAX_LEAVES = 200_000
MAX_HOLDERS = 20
# A key with such a number in it, as in "Post:1041", is data.
_DATA_KEY = re.compile(r"\d{3}|^\d+$|[:/(].*\d")
# The usual keys of a pair in a list, as in [{"name": "Colour", "value": "red"}].
_VALUE_KEY = re.compile(r"val(ues?)?", re.IGNORECASE)
_NAME_KEY = re.compile(r".*(name|key|label|title)", re.IGNORECASE)
LINK = re.compile(r"(https?:)?//|\.?\.?/[^\s/]")


class Start(NamedTuple):
    """An object that a path can start from, and how many keys lead to it."""

    type: str
    depth: int
    identity: int


class Leaf(NamedTuple):
    script: str
    keys: tuple[str, ...]
    starts: tuple[Start, ...]
    text: str
    listed: tuple[bool, ...]  # for each key, whether it holds an array
    where: tuple[str, ...] = ()  # the key and the text of its name, if it is the value of a pair


class JsonIndex:
    def __init__(self, page: PageJson) -> None:
        self._page = page

    def holding(self, value: str) -> list[Leaf]:
        """The shortest texts that hold the value in whole words."""
        keys = search_keys(value)
        leaves = [leaf for leaf, own in self.leaves if any(key in own for key in keys)]
        leaves.sort(key=lambda leaf: len(leaf.text))
        spans = ((leaf, find_span(leaf.text, [value])) for leaf in leaves[: 10 * MAX_HOLDERS])
        return [*islice((leaf for leaf, at in spans if at and not at.splits_a_word), MAX_HOLDERS)]

    def paths(self, values: Sequence[str], is_exact: bool = False) -> dict[JsonPath, Start]:
        """Those that give the values, and no others. `is_exact` allows no other spelling."""
        found: dict[JsonPath, Start] = {}
        # The first value of a list may be the heading of a group.
        for leaf in (leaf for value in dict.fromkeys(values[:2]) for leaf in self.holding(value)):
            if is_exact and not any(value in leaf.text for value in values[:2]):
                continue
            for start in leaf.starts:
                whole = JsonPath(leaf.script, leaf.keys[start.depth :], start.type)
                forms = self._forms(
                    replace(whole, is_link=bool(LINK.match(values[0]))), leaf, values
                )
                if path := next(
                    (
                        e
                        for e in forms
                        if same_values(self._values(e, any(map(is_label, values))), values)
                    ),
                    None,
                ):
                    found.setdefault(path, start)
        return found

    def _forms(self, path: JsonPath, leaf: Leaf, values: Sequence[str]) -> Iterator[JsonPath]:
        """The most general first."""
        if leaf.where:
            yield (named := replace(path, where=leaf.where))
            if (span := find_span(leaf.text, values)) and (cut := learn_cut([span])):
                yield replace(named, cut=cut)
        # A list may have had only one member, which is a text or else an object with a sentence.
        is_prose = len(path.keys) > 1 and len(values[0].split()) >= tuned.PROSE_WORDS
        if len(values) > 1 or (not path.is_link and any(leaf.listed[-1 - is_prose :])):
            for depth in range(1, max(2, len(path.keys))):
                keys = (*path.keys[:-1][:depth], path.keys[-1])
                yield from (replace(path, keys=keys, headings=each) for each in (True, False))
        if len(values) > 1:
            yield replace(path, lines=True)
        span, texts = find_span(leaf.text, values), self._values(path)
        if span and leaf.text in texts and (cut := learn_cut([span])):
            at = texts.index(leaf.text)
            yield replace(path, cut=cut, position=-1 if 0 < at == len(texts) - 1 else at)

    def _values(self, path: JsonPath, labels: bool = True) -> list[str]:
        return JsonReader(path, self._page).values(labels)

    @cached_property
    def leaves(self) -> list[tuple[Leaf, str]]:
        leaves = (
            leaf
            for name in self._page.names()
            for root in members(self._page.documents(name))
            if isinstance(root, dict)
            for leaf in self._walk(Leaf(name, (), (Start("", 0, id(root)),), "", ()), root, True)
        )
        return [(leaf, letters(leaf.text)) for leaf in islice(leaves, MAX_LEAVES)]

    def _walk(self, above: Leaf, node: dict[str, Any], follows: bool) -> Iterator[Leaf]:
        """One reference on a path is followed."""
        starts = above.starts
        if (types := types_of(node)) and follows:
            starts = (
                *(each for each in starts if each.type),
                Start(types[0], len(above.keys), id(node)),
            )
        if follows and len(whole := self._page.resolved(above.script, node)) > len(node):
            node, follows = whole, False
        for key, value in node.items() if len(above.keys) < MAX_DEPTH else ():
            keys = (*above.keys, ANY_KEY if _DATA_KEY.search(key) else key)
            is_pair = any(above.listed[-1:]) and _VALUE_KEY.fullmatch(key)
            listed, where = (*above.listed, isinstance(value, list)), is_pair and _name_in(node)
            for member in members(value):
                leaf = Leaf(above.script, keys, starts, "", listed, where or ())
                if isinstance(member, dict):
                    yield from self._walk(leaf, member, follows)
                else:
                    yield leaf._replace(text=plain_text(member))


def _name_in(pair: dict[str, Any]) -> tuple[str, ...]:
    for key, text in pair.items():
        if _NAME_KEY.fullmatch(key) and isinstance(text, str) and 0 < len(text) <= LONGEST_LABEL:
            return key, text
    return ()
