"""The fields that pages state outside their text: in JSON, in `meta` tags, in links and images."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from orepipe.miners.trees.packed import packed
from orepipe.miners.trees.tree import Tree, fold
from orepipe.miners.wrappers.learn.json_paths import JsonIndex
from orepipe.miners.wrappers.learn.matching import letters
from orepipe.miners.wrappers.model import ANY_KEY, LINKED_DATA
from orepipe.miners.wrappers.scripts.page_json import PageJson
from orepipe.miners.wrappers.suggest.fields import Field, field_name
from orepipe.miners.wrappers.suggest.slots import Part

MAX_KEYS = 8
# Under another key, these only say which part of its object is the value.
_PLAIN_KEYS = ("name", "text", "value", "@value", "url", "content", ANY_KEY)

Values = dict[int, list[str]]


def json_of(page: Tree) -> JsonIndex:
    return JsonIndex(PageJson(packed(page)))


def page_fields(parts: Sequence[Part]) -> Iterator[Field]:
    shown = ["".join(map(letters, part.page.texts.values())) for part in parts]
    found: dict[tuple[str, str, tuple[str, ...]], Values] = defaultdict(lambda: defaultdict(list))
    sizes: dict[str, int] = defaultdict(int)
    for number, (page, *_) in enumerate(parts):
        for leaf, _ in json_of(page.tree).leaves:
            start = leaf.starts[0]
            keys = leaf.keys[start.depth :]
            if leaf.text and len(keys) <= MAX_KEYS and keys[-1] not in ("@type", "@id", "@context"):
                found[leaf.script, start.type, keys][number].append(leaf.text)
                sizes[start.type] += leaf.script == LINKED_DATA
        for tag, attrs in zip(page.tree.labels, page.attrs, strict=True):
            name = attrs.get("property") or attrs.get("name") or attrs.get("itemprop")
            if tag == "meta" and name and (content := fold(attrs.get("content", ""))):
                found["", "og" * name.startswith("og:"), (name.removeprefix("og:"),)][
                    number
                ].append(content)
    # The largest object of JSON-LD is what the page is about.
    subject = max(sizes, key=sizes.__getitem__, default="")
    for (script, type, keys), values in found.items():
        is_own = script == LINKED_DATA and type == subject
        is_shown = fmean(letters(own[0]) in shown[part] for part, own in values.items())
        traits = {
            "labelled": float(is_own and len(keys) < 3 and (is_shown == 1 or len(parts) == 1)),
            "heading": float(is_own and len(keys) < 3),
            "declared": float(not script and type == "og"),
            "nearness": is_own / len(keys),
            "hidden": (1 - is_shown) * (1 if script in ("", LINKED_DATA) else 2),
        }
        if len(parts) == 1 and (is_shown or not script):
            traits["heading"] = traits["heading"] or is_shown / 2
        name, is_only_json = _key_name(keys), bool(script) and is_shown < 1
        # As in [8, "8 servings"], a list may only spell one value in several ways.
        fullest = {part: max(own, key=len) for part, own in values.items()}
        if all(each in fullest[part] for part, own in values.items() for each in own):
            values = {part: [each] for part, each in fullest.items()}
        yield Field(name, dict(values), traits, is_only_json)


def item_fields(items: Sequence[Part], ends: Sequence[int]) -> Iterator[Field]:
    """The first link and the first image of each item."""
    for name, tag, attributes in (("link", "a", ["href"]), ("image", "img", ["data-src", "src"])):
        values: Values = {}
        for number, ((page, _, root), end) in enumerate(zip(items, ends, strict=True)):
            own = (
                fold(page.attrs[node].get(attribute, ""))
                for node in range(root, end)
                if page.tree.labels[node] == tag
                for attribute in attributes
            )
            if value := next(
                (e for e in own if e and not e.startswith(("data:", "javascript:"))), ""
            ):
                values[number] = [value]
        if values:
            yield Field(name, values)


def _key_name(keys: tuple[str, ...]) -> str:
    """
    >>> _key_name(("author", "name")), _key_name(("offers", "price")), _key_name(("name",))
    ('author', 'price', 'name')
    """
    if len(keys) > 1 and keys[-1] in _PLAIN_KEYS:
        return _key_name(keys[:-1]) + "_url" * (keys[-1] == "url" and keys[-2] != "image")
    return field_name(keys[-1])
