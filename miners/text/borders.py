"""Mends the borders of entities that another tagger found. No new name is looked for.

Statistical taggers often stop short of "Inc", split a long name, or take two dates for one.
"""

import re
from collections.abc import Iterator, Sequence

from orepipe.miners.text.document import Entity
from orepipe.miners.text.function_words import ENGLISH
from orepipe.miners.text.rules import cues

_NAMES = frozenset(("PER", "ORG", "LOC"))
_MONTH = f"(?:{'|'.join(sorted(month.title() for month in cues.MONTHS))})"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = re.compile(rf"\b(?:(?:{_DAY} )?{_MONTH} |{_MONTH} {_DAY}(?: ?,)? )?[12]\d{{3}}\b")
_LONGEST_DATE = len("September 22nd , 2000")
_DASH = re.compile(r" ?[-–—] ?")
_LOOSE_END = re.compile(r"(?:\s(?:of|and|on)|[\s,;:–—-]|\s?\([^()]*)$")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s$|(?<=s)['’]$")
_NOT_NOUNS = "|".join([*sorted(ENGLISH), "will", "said", "says", "[a-z]+ed"])
_POSSESSED = re.compile(rf' (?!(?:{_NOT_NOUNS})\b)[\w"“]')
_LEGAL_FORM = re.compile(
    r"(?:,? (?:(?:Inc|INC|Ltd|LTD|Corp|Pvt|Pty)\b\.?|(?:LLC|LLP|GmbH|plc|PLC|Incorporated)\b"
    r"|(?:L\.L\.[CP]|L\.P|N\.[AV]|P\.[AC]|S\.A(?:\.S)?|S\.p\.A|B\.V)\.(?! ?[A-Z])))+"
)
_INITIALS = re.compile(r"(?:[A-Z]\.)+")
_JUNIOR = re.compile(r",? [JS]r\b\.?")
# A biography opens with a full name, which may hold a nickname, and dates in brackets.
_OPENING = re.compile(
    r"""(?:(?:[^\s()]++|\(["“]?\w++["”]?\)) ){2,9}?(?=\([^)]{0,200}(?:\bborn\b|\d{4}))"""
)
_NO_NAMES = ENGLISH | cues.ROLES | cues.TITLE_MODIFIERS | cues.ADJECTIVES | cues.OTHER_HEADS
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
    for entity in _with_full_name(text, sorted(entities)):
        last = joined[-1] if joined else None
        if (
            last
            and last.type == entity.type == "PER"
            and _WITHIN_PERSON.fullmatch(text, last.end, entity.start)
            and not _ENDS_PERSON.search(text[last.start : last.end])
        ):
            joined[-1] = last._replace(end=entity.end)
        elif not (last and _is_legal_form(text, last, entity)):
            joined.append(entity)
    return sorted({each for entity in joined for each in _mended(text, *entity)})


def _is_legal_form(text: str, firm: Entity, entity: Entity) -> bool:
    form = _NAMES.issuperset((firm.type, entity.type)) and _LEGAL_FORM.match(text, firm.end)
    return bool(form and firm.end < entity.start and entity.end <= form.end())


def _with_full_name(text: str, entities: list[Entity]) -> list[Entity]:
    """Taggers cut a long name into pieces, and take some of them for places or firms."""
    if not (opening := _OPENING.match(text)):
        return entities
    end = opening.end() - 1
    pieces = [each for each in entities if each.start < end]
    words = [word.strip("\"“”'()") for word in opening[0].split()]
    if (
        any(each.type == "PER" for each in pieces)
        and all(each.end <= end for each in pieces)
        and all(map(_is_part_of_name, words))
    ):
        return [Entity(0, end, "PER"), *entities[len(pieces) :]]
    return entities


def _is_part_of_name(word: str) -> bool:
    if word in cues.PARTICLES or _INITIALS.fullmatch(word):
        return True
    is_plain = word[:1].isupper() and word.replace("-", "").isalpha()
    return is_plain and word.lower() not in _NO_NAMES


def _mended(text: str, start: int, end: int, type: str) -> Iterator[Entity]:
    if type == "DATE":
        near = _DATE.finditer(text, max(0, start - _LONGEST_DATE), end + _LONGEST_DATE)
        dates = [each.span() for each in near if each.start() < end and each.end() > start]
        is_range = len(dates) == 2 and _DASH.fullmatch(text, dates[0][1], dates[1][0])
        if is_range or (len(dates) == 1 and dates[0][0] <= start and dates[0][1] >= end):
            yield from (Entity(*span, type) for span in dates)
            return
    if type in _NAMES or type == "DATE":
        name = _LOOSE_END.sub("", text[start:end])
        # The possessive may be part of a firm's name, if that is one word or possesses nothing.
        if type != "ORG" or (" " in name and _POSSESSED.match(text, end)):
            name = _POSSESSIVE.sub("", name)
        end = start + len(name) if name else end
        if type in _NAMES and (suffix := _LEGAL_FORM.match(text, end)):
            end, type = suffix.end(), "ORG"
        elif type == "PER" and (suffix := _JUNIOR.match(text, end)):
            end = suffix.end()
    yield Entity(start, end, type)
