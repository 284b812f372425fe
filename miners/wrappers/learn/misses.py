"""Where a wrapper reads its examples otherwise than they were written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.wrappers.apply.extraction import Extractor
from orepipe.miners.wrappers.learn.examples import Example, Wanted
from orepipe.miners.wrappers.learn.matching import same, same_in_any_order
from orepipe.miners.wrappers.model import Wrapper

if TYPE_CHECKING:
    from orepipe.miners.wrappers.apply.typed import Doubt

# Of a long value, so many characters are shown on each side of the first that differs.
SHOWN = 30
_Difference = tuple[str, Sequence[str], Sequence[Any]]


class Miss(NamedTuple):
    """A field that the wrapper does not read as the example has it."""

    example: Example
    field: str
    wanted: Sequence[str]
    found: Sequence[str]

    def __str__(self) -> str:
        """With the first value that differs."""
        pairs = enumerate(zip_longest(self.found, self.wanted, fillvalue=""), 1)
        number, (found, wanted) = next(
            ((at, two) for at, two in pairs if not same(str(two[0]), two[1])), (1, ("", ""))
        )
        texts = [str(found), wanted]
        letters = enumerate(zip_longest(*map(str.lower, texts)))
        start = max(0, next((at for at, (one, other) in letters if one != other), 0) - SHOWN)
        found, wanted = (_shown(text, start) for text in texts)
        is_list = max(len(self.found), len(self.wanted)) > 1
        what = f"value {number} of {self.field}" if is_list else self.field
        page = self.example.page.id
        return f"on {page} the wrapper reads {found} for {what}, where the example has {wanted}"


def misses(wrapper: Wrapper, examples: Iterable[Example]) -> Iterator[Miss]:
    """Where the wrapper reads the examples otherwise. Each record is held to its closest item."""
    return _misses(Extractor(wrapper), checks.instances(examples, "examples", Example))


def _misses(extractor: Extractor, examples: Iterable[Example]) -> Iterator[Miss]:
    for example in examples:
        found = [record.fields for record in extractor.extract(example.page).records]
        fields, *records = example.wanted
        for each in (*_unmatched([fields], found, ""), *_unmatched(records, found, "")):
            yield Miss(example, *each)


def doubts(wrapper: Wrapper, examples: Iterable[Example]) -> list["Doubt"]:
    """For each field, the first value on the examples' pages that is not of the field's type."""
    if all(it.type == "text" and not it.fields for it in wrapper.schema.values()):
        return []
    extractor, found = Extractor(wrapper), dict[str, "Doubt"]()
    for example in examples:
        for record in extractor.extract(example.page).records:
            extractor.flat(record, lambda doubt: found.setdefault(doubt.field, doubt))
    return list(found.values())


def guesses(wrapper: Wrapper) -> list[str]:
    """The fields whose first source has at best an even chance, whatever a page shows."""
    groups = [template.fields for template in wrapper.templates]
    groups += [each.item_fields for template in wrapper.templates for each in template.listings]
    odds = ((name, field.odds) for fields in groups for name, field in fields.items())
    return list(dict.fromkeys(name for name, own in odds if own and own.base + own.most <= 0))


def _unmatched(
    records: Sequence[Wanted], found: Sequence[Mapping[str, Any]], prefix: str
) -> Iterator[_Difference]:
    # Records mostly come in the page's order, and then need no search.
    for wanted, likeliest in zip(records, cycle(found or [{}])):
        if _differing(wanted, likeliest, prefix):
            yield from min((_differing(wanted, each, prefix) for each in found or [{}]), key=len)


def _differing(wanted: Wanted, found: Mapping[str, Any], prefix: str) -> list[_Difference]:
    differences: list[_Difference] = []
    for name, texts in wanted.texts.items():
        own = found.get(name, [])
        if len(own) != len(texts) or not same_in_any_order(own, texts):
            differences.append((prefix + name, texts, own))
    for name, objects in wanted.objects.items():
        differences += _unmatched(objects, found.get(name, []), f"{prefix}{name}.")
    return differences


def _shown(text: str, start: int) -> str:
    end = start + 2 * SHOWN
    return (
        repr("..." * (start > 0) + text[start:end] + "..." * (len(text) > end))
        if text
        else "nothing"
    )
