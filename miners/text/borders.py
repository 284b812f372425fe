"""Mends the borders of entities that another tagger found. No new name is looked for.

Statistical taggers often stop short of "Inc", split a long name, or take two dates for one.
"""

import re
from collections.abc import Iterator, Sequence

from orepipe.miners.text.document import Entity
from orepipe.miners.text.function_words import ENGLISH
from orepipe.miners.text.rules import cues

_MONTH = f"(?:{'|'.join(sorted(month.title() for month in cues.MONTHS))})"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = re.compile(rf"\b(?:(?:{_DAY} )?{_MONTH} |{_MONTH} {_DAY}(?: ?,)? )?[12]\d{{3}}\b")
_LONGEST_DATE = len("September 22nd , 2000")
_DASH = re.compile(r" ?[-–—] ?")
_LOOSE_END = re.compile(r"(?:\s(?:of|and|on)|[\s,;:–—-]|\s?\([^()]*)$")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s$|(?<=s)['’]$")
_NOT_NOUNS = "|".join([*sorted(ENGLISH), "will", "said", "says", "[a-z]+ed"])
_POSSESSED = re.compile(rf' (?!(?:{_NOT_NOUNS})\b)[\w"“]')
_SUFFIXES = {
    "ORG": re.compile(r",? (?:(?:Inc|Ltd|Corp)\b\.?|(?:LLC|LLP|GmbH|plc)\b)"),
    "PER": re.compile(r",? [JS]r\b\.?"),
}
_WITHIN_PERSON = re.compile(r' | ["“(]| ["“(][A-Z][\w.]*["”)] ')
# A possessive, or a full stop that may end the sentence.
_ENDS_PERSON = re.compile(r"['’]s?$|\w\w[. ]*\w?\.$")


def mended(text: str, entities: Sequence[Entity]) -> list[Entity]:
    """
    >>> text = "Ada Bo Ek's Quill, Inc. (9 May 1901 - 1950)"
    >>> spans = (0, 3, "PER"), (4, 11, "PER"), (12, 17, "ORG"), (27, 42, "DATE")
    >>> [text[start:end] for start, end, _ in mended(text, [Entity(*each) for each in spans])]
    ['Ada Bo Ek', 'Quill, Inc.', '9 May 1901', '1950']
    >>> [mended(f"Old Joe's {it}", [Entity(0, 9, "ORG")])[0].end for it in ("opened", "owner")]
    [9, 7]
    """
    joined: list[Entity] = []
    for entity in sorted(entities):
        last = joined[-1] if joined else None
        if (
            last
            and last.type == entity.type == "PER"
            and _WITHIN_PERSON.fullmatch(text, last.end, entity.start)
            and not _ENDS_PERSON.search(text[last.start : last.end])
        ):
            joined[-1] = last._replace(end=entity.end)
        else:
            joined.append(entity)
    return sorted({each for entity in joined for each in _mended(text, *entity)})


def _mended(text: str, start: int, end: int, type: str) -> Iterator[Entity]:
    if type == "DATE":
        near = _DATE.finditer(text, max(0, start - _LONGEST_DATE), end + _LONGEST_DATE)
        dates = [each.span() for each in near if each.start() < end and each.end() > start]
        is_range = len(dates) == 2 and _DASH.fullmatch(text, dates[0][1], dates[1][0])
        if is_range or (len(dates) == 1 and dates[0][0] <= start and dates[0][1] >= end):
            yield from (Entity(*span, type) for span in dates)
            return
    if type in ("PER", "ORG", "LOC", "DATE"):
        name = _LOOSE_END.sub("", text[start:end])
        # The possessive may be part of a firm's name, if that is one word or possesses nothing.
        if type != "ORG" or (" " in name and _POSSESSED.match(text, end)):
            name = _POSSESSIVE.sub("", name)
        end = start + len(name) if name else end
        if type in _SUFFIXES and (suffix := _SUFFIXES[type].match(text, end)):
            end = suffix.end()
    yield Entity(start, end, type)
