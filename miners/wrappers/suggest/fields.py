"""Turns slots into named fields, and ranks them by how likely a person is to want them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, takewhile
from math import log2
from statistics import fmean, median

from orepipe.miners.wrappers.learn.matching import letters
from orepipe.miners.wrappers.suggest import tuned
from orepipe.miners.wrappers.suggest.slots import Part, Slot
from orepipe.miners.wrappers.suggest.units import HEADINGS, STRUCK, Layout

LONGEST_NAME = 4  # in words
NAMING_PARTS = 5
LONGEST_VALUE = 2000
MAX_VALUES = 100
RARE = 0.1  # a field of no more of the pages or records is not offered
_REMARK = re.compile(r" \([^()]*\)$")
_SETS_OFF = re.compile(r".*[:：]|[^\w&+]+")  # a label's end, or a mark that joins no words
_FULL_STOPS = (".", "。")
_TAG_NAMES = {
    "h1": "title",
    "title": "page_title",
    "time": "date",
    "address": "address",
    **dict.fromkeys(HEADINGS[1:], "heading"),
}
# Words of classes that say how a thing looks, and not what it is.
_LOOKS = frozenset(
    "align alt block body bold border bottom box btn cell center clear clearfix col column "
    "container content div even first flex font full grid has hidden inline inner is item js large "
    "card evenrow oddrow semibold "
    "last left lg list literal main md medium module odd outer panel relative right row sm small "
    "span std str style table text top txt val value white wp wrap wrapper xl xs".split()
)


@dataclass
class Field:
    """`values` has those of each part that has any. `traits` are named as in `tuned.PROMISE`."""

    name: str
    values: dict[int, list[str]]
    traits: dict[str, float] = field(default_factory=dict)
    is_only_json: bool = False  # whether some of its values are not in the pages' text

    @cached_property
    def facts(self) -> frozenset[tuple[int, tuple[str, ...]]]:
        """Each part with its values, however they are spelt."""
        return frozenset((part, tuple(map(_spelling, own))) for part, own in self.values.items())

    def promise(self) -> float:
        merit = sum(tuned.PROMISE.get(name, 0) * value for name, value in self.traits.items())
        return (1 + merit) * self.traits["coverage"] ** 0.5


def _spelling(value: str) -> str:
    return value if value.startswith(("/", "http")) else letters(value)


def field_name(text: str) -> str:
    """
    >>> field_name("ISBN-13:"), field_name("datePublished"), field_name("価格")
    ('isbn_13', 'date_published', '価格')
    """
    return "_".join(_words(text)[:LONGEST_NAME])


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def slot_fields(slots: Iterable[Slot], parts: Sequence[Part]) -> Iterator[Field]:
    titles = [_first_text(part.page, "title") for part in parts]
    centres = [_centre(part, title) for part, title in zip(parts, titles, strict=True)]
    for slot in slots:
        values = {part: [unit.text for unit in units] for part, units in slot.values.items()}
        places = [(parts[part], centres[part], units[0]) for part, units in slot.values.items()]
        distance = median(
            abs(bisect_left(part.units, (unit.node,)) - centre) for part, centre, unit in places
        )
        tags = [name.partition(".")[0] for name in slot.path]
        traits = {
            "labelled": 1.0 if slot.label else 0.5 * bool(slot.hint),
            "heading": float("h1" in tags),
            "nearness": 1 / (1 + log2(1 + distance / 8)),
            "links": float("a" in tags[:2] and not slot.label),
            "list": slot.is_list * min(1, median(map(len, values.values())) / 5),
            "column": all(
                e.root and e.page.blocks[unit.node] in e.page.columns for e, _, unit in places
            ),
            "frame": fmean(part.page.is_frame[unit.node] for part, _, unit in places),
        }
        name = field_name(slot.label) or _usual_name(
            [_names_at(part.page, unit.node, slot.hint) for part, _, unit in places[:NAMING_PARTS]]
        )
        if not set(tags).isdisjoint(STRUCK):
            name = f"former_{name or 'text'}"
        forms = [values]
        if (trimmed := _trimmed(values)) and trimmed != values:
            forms = [trimmed] if tags[0] == "title" else [trimmed, values]
        for form in forms:
            found = [titles[part].find(letters(own[0])) for part, own in form.items()]
            is_title = set(found) == {0} and not (slot.label or slot.is_list or tags[0] == "title")
            shown = fmean(at >= 0 for at in found)
            yield Field("title" if is_title else name, form, traits | {"in title": shown})


def _trimmed(values: dict[int, list[str]]) -> dict[int, list[str]] | None:
    """Without the template's words at either end, and without a remark that all end in.

    Sentences stay whole.

    >>> _trimmed({0: ["Buy: The Ash (old) | Shop"], 1: ["Buy: The Elm (new) | Shop"]})
    {0: ['The Ash'], 1: ['The Elm']}
    """
    rows = [own[0].split() for own in values.values()]
    different = len(set(map(tuple, rows)))
    sentences = fmean(own[0].endswith(_FULL_STOPS) for own in values.values())
    if different < 2 or sentences > 0.5 or any(len(own) > 1 for own in values.values()):
        return None
    start, end = (_template_words(shared_words(rows, step), different) for step in (1, -1))
    texts = [" ".join(row[start : len(row) - end]).strip(" -–—|") for row in rows]
    if all(map(_REMARK.search, texts)):
        texts = [_REMARK.sub("", text) for text in texts]
    # A number needs its unit.
    has_numbers = any(text[:1].isdigit() or text[-1:].isdigit() for text in texts)
    is_cut = any(text.count("(") != text.count(")") for text in texts)
    if not all(map(letters, texts)) or (end and has_numbers) or is_cut:
        return None
    return {part: [text] for part, text in zip(values, texts, strict=True)}


def shared_words(rows: list[list[str]], step: int) -> list[str]:
    """Those that all rows start with, or for the step -1 those that they end in, the last first."""
    columns = zip(*(row[::step] for row in rows), strict=False)
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]


def _template_words(shared: list[str], different: int) -> int:
    """How many are the template's. A few values share a word by chance, and many an area code."""
    if different >= tuned.MANY_VALUES:
        words = (at for at, word in enumerate(shared, 1) if not any(map(str.isdigit, word)))
        return max(words, default=0)
    return max((at for at, word in enumerate(shared, 1) if _SETS_OFF.fullmatch(word)), default=0)


def usable(fields: Iterable[Field], parts: int) -> list[Field]:
    """Those worth offering, with the traits that come from comparing them."""
    kept = [each for each in fields if _is_usable(each, parts)]
    stated = Counter(fact for each in kept for fact in each.facts)
    for each in kept:
        each.traits["coverage"] = len(each.facts) / parts
        each.traits["stated twice"] = fmean(stated[fact] > 1 for fact in each.facts)
    return kept


def ranked(fields: Iterable[Field], most: int | None = None) -> list[Field]:
    """The most promising first, each with a name of its own. Equal values are offered once."""
    chosen: dict[frozenset[object], list[Field]] = {}
    for each in sorted(fields, key=Field.promise, reverse=True):
        if each.facts in chosen:
            chosen[each.facts].append(each)
        elif len(chosen) != most and not any(each.facts < facts for facts in chosen):
            chosen[each.facts] = [each]
    named: dict[str, Field] = {}
    for alike in chosen.values():
        name = max(alike, key=_naming).name or "text"
        names = (f"{name}_{number}" if number > 1 else name for number in count(1))
        own = next(each for each in names if each not in named)
        named[own] = replace(alike[0], name=own)
    return list(named.values())


def _naming(field: Field) -> tuple[bool, bool]:
    return bool(field.name), field.traits.get("labelled", 0) == 1 or field.name == "title"


def _is_usable(field: Field, parts: int) -> bool:
    """A text that never varies is the template's, unless a label or a column makes it data."""
    values = field.values.values()
    if any(len(own) > MAX_VALUES or max(map(len, own)) > LONGEST_VALUE for own in values):
        return False
    if len(values) <= RARE * parts:
        return False
    if field.traits.get("labelled") == 1 or field.traits.get("column"):
        return True
    if parts == 1:
        return len(field.values[0]) > 2 or bool(field.traits.get("heading"))
    return len({tuple(own) for own in values}) > 1


def _first_text(page: Layout, tag: str) -> str:
    labels, parents = page.tree.labels, page.tree.parents
    return next((letters(t) for node, t in page.texts.items() if labels[parents[node]] == tag), "")


def _centre(part: Part, title: str) -> int:
    """The unit at which the part's own content starts: what the page's title says, or a heading."""
    if part.root:
        return 0

    def merit(at: int) -> tuple[bool, bool, int]:
        unit = part.units[at]
        is_heading = any(name.partition(".")[0] == "h1" for name in unit.path)
        is_title = unit.path[0] != "title" and (own := letters(unit.text)) in title
        return is_title and is_heading, is_title or is_heading, len(own) if is_title else 0

    return max(range(len(part.units)), key=merit, default=0)


def _usual_name(names: Sequence[list[str]]) -> str:
    """The first that most parts offer. An id such as `installing-on-windows` is one page's own."""
    offered = Counter(name for own in names for name in set(own))
    return next((name for own in names for name in own if 2 * offered[name] > len(names)), "")


def _names_at(page: Layout, node: int, hint: str) -> list[str]:
    """From what the nearest elements call themselves, or from the template's text before it."""
    tree = page.tree
    nodes = [node]
    while len(nodes) < 5 and nodes[-1] > 0:
        nodes.append(tree.parents[nodes[-1]])
    tags = [tree.labels[each] for each in nodes]
    hint = field_name(hint) if len(hint.split()) < LONGEST_NAME and hint[:1].isalpha() else ""
    own = [
        *(field_name(page.attrs[each].get("itemprop", "")) for each in nodes[:3]),
        "title" * ("h1" in tags),
        field_name(page.columns.get(page.blocks[node], "")),
        hint,
        *(_class_name(page, each) for each in nodes[:3]),
        *(_TAG_NAMES.get(tag, "") for tag in tags[:3]),
        *(_class_name(page, each) for each in nodes[3:]),
    ]
    return list(filter(None, own))


def _class_name(page: Layout, node: int) -> str:
    attrs = page.attrs[node]
    for name in (*attrs.get("class", "").split(), attrs.get("id", "")):
        words = [w for w in _words(name) if w.isalpha() and len(w) > 2 and w not in _LOOKS]
        if words and ":" not in name and not re.search(r"\d", name):
            return "_".join(words[-2:])
    return ""
