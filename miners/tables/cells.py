"""Cells as numbers, marks and lists, in the ways that people and spreadsheets write them."""

from __future__ import annotations

import re
from functools import cache
from unicodedata import normalize

from orepipe.miners.tables.reading import LATEST_RULES
from orepipe.miners.tables.scales import MISSING
from orepipe.miners.tables.table import Value, quoted

TICKS = frozenset((*"✓✔✅☑", "✔\ufe0f", "☑\ufe0f"))
YES = frozenset(("x", "1", "true", "yes", "1.0", "1,0", "×", *TICKS))
NO = frozenset(("0", "false", "no", "0.0", "0,0", *".-–—✗✘❌☐", *map(str.lower, MISSING)))
MARKS = YES | NO
# Among numbers, these too are gaps: a spreadsheet's errors, and the dash that accountants write.
UNKNOWN = MISSING.union(
    "? - . .. – — n.a. #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL! #ERROR! #NV #WERT! $-".split()
)

# What spreadsheets write before or after the name of a group, in their commonest languages.
MEANS = frozenset("average mean mittelwert moyenne".split())
TOTALS = MEANS.union(
    "total totals subtotal sub-total sum count summe gesamt gesamtsumme gesamtergebnis ergebnis "
    "zwischensumme insgesamt totaal eindtotaal totale totales sous-total somme suma soma summa "
    "razem итого всего 合計 総計 小計 集計 合计 总计".split()
)

# These count in a column of flags, but do not make one: they may as well be codes.
_OTHER_MARKS = {
    **dict.fromkeys(("y", "t", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "○"), True),
    **dict.fromkeys(("n", "f", "falsch", "nein", "faux", "non", "falso", "?"), False),
}
_UNIT = (
    r"(?:[$€£¥₹₩₽₺₪%円]|[A-Z]{1,2}\$|kr\.?|zł|Kč"
    "|EUR|USD|GBP|CHF|JPY|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|CZK)"
)
# Accountants put a negative amount in brackets.
_AMOUNT = re.compile(
    rf"([(+-]?) ?(?:{_UNIT} *)?([(+-]?)([\d.,][\d.,'’ ]*+(?:[eE][+-]?\d+)?)(\)?) *{_UNIT}?(\)?)"
)
# Ledgers put the minus last. After a decimal mark, as on a price tag, a dash stands for no cents.
DASH_AFTER = re.compile(rf"(?<=\d)(?:([.,])[-–—]{{1,2}}|[-−])(?= *+{_UNIT}? *+$)")
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_WITHOUT_GROUPS = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}
LIST_SEPARATORS = ",;|\n"
# As Python, NumPy, JSON and databases write a list or a set into a cell.
_BRACKETS = r"(?s)(?:frozenset\()?[\[{]([^\[{].*|)[\]}]\)?|\((['\"].*)\)|(?:frozen)?set\(()\)"
_MEMBER = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?[\d.]++"""
_MEMBERS = rf"(?:(?:{_MEMBER}),?\s*)*+"
# A comma within round brackets separates no members.
_WITH_ASIDES = r"(?:\(\w[^()]*+\)|[^,])++"
_ISO_TIME = r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d*[1-9])?0*)?)?(Z|\+00:?00)?)?"


@cache
def _number_pattern(mark: str) -> re.Pattern[str]:
    group = "[,'’ ]" if mark == "." else "[.'’ ]"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" * (mark == ".")
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+{lakhs})"
    return re.compile(rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)? *")


def readings(value: Value) -> tuple[float | None, float | None]:
    """The number with a decimal point, and with a decimal comma. None is no number.

    >>> readings("1,5"), readings("1,500"), readings("($2,000.50)"), readings("tea")
    ((None, 1.5), (1500.0, 1.5), (-2000.5, None), (None, None))
    >>> readings("214.00-"), readings("1.200,- €"), readings("3-4")
    ((-214.0, None), (None, 1200.0), (None, None))
    """
    if not isinstance(value, str):
        return value, value
    if value.isdecimal():
        return float(value), float(value)
    text = normalize("NFKC", value).replace("−", "-").strip()
    match = _AMOUNT.fullmatch(text)
    if not match and (dash := DASH_AFTER.search(text)):
        before, after = text[: dash.start()], text[dash.end() :]
        match = _AMOUNT.fullmatch(f"{before}{dash[1]}00{after}" if dash[1] else f"-{before}{after}")
    if not match:
        infinite = float(text) if text.lower() in ("inf", "-inf") else None
        return infinite, infinite
    sign = _SIGNS.get(match[1] + match[2] + match[4] + match[5])
    if not sign:
        return None, None
    return _number(match[3], ".", sign), _number(match[3], ",", sign)


def _number(text: str, mark: str, sign: int) -> float | None:
    if not _number_pattern(mark).fullmatch(text):
        return None
    return sign * float(text.translate(_WITHOUT_GROUPS[mark]))


def is_number(value: Value) -> bool:
    return readings(value) != (None, None)


def not_a_number(value: Value, column: str) -> tuple[str, str]:
    return (
        f"{quoted([value])} under {quoted([column])} is text, and its `scale` is for numbers",
        "mend the cell, or choose the scale nominal",
    )


def is_code(value: Value) -> bool:
    """Whether it starts with a zero that a number would not have, as 007 does."""
    return isinstance(value, str) and value[:1] == "0" and value[1:2].isdecimal()


def listed(
    cell: str, separator: str, gaps: frozenset[str] = MISSING, begun_in: int = LATEST_RULES
) -> list[str]:
    """
    >>> listed("tea; NA; jam", ";"), listed("{'tea', 'a, b'}", ","), listed("$1,099", ",")
    (['tea', 'jam'], ['tea', 'a, b'], ['$1,099'])
    >>> listed("tea (green, black), jam :(, bun :)", ",")
    ['tea (green, black)', 'jam :(', 'bun :)']
    """
    if separator == "," and begun_in >= 3:
        if (inner := bracketed(cell)) is None:
            if "," in cell and readings(cell)[0] is not None and re.search(r"[^\d,]|,0", cell):
                return [cell]
        elif re.fullmatch(_MEMBERS, cell := inner):
            members = (
                re.sub(r"\\([\\'\"])", r"\1", it[1:-1]) if it[0] in "'\"" else it
                for it in re.findall(_MEMBER, cell)
            )
            return [each for each in members if each not in gaps]
    has_asides = separator == "," and "(" in cell and begun_in >= 6
    parts = re.findall(_WITH_ASIDES, cell) if has_asides else cell.split(separator)
    return [each for each in map(str.strip, parts) if each not in gaps]


def bracketed(cell: str) -> str | None:
    """What stands within the brackets of a list. `[new] tea [large]` is none."""
    if cell[-1:] not in ")]}" or not (match := re.fullmatch(_BRACKETS, cell)):
        return None
    inner = match[match.lastindex or 0]
    return inner if re.fullmatch(_MEMBERS, inner) or not re.search(r"[][{}'\"]", inner) else None


def is_mark(value: Value) -> bool:
    return value.lower() in MARKS if isinstance(value, str) else value in (0, 1)


def truth(value: Value) -> bool | None:
    """Whether a flag is set: by a mark, or by a quantity above 0. None is neither."""
    if isinstance(value, str):
        if (word := value.lower()) in MARKS:
            return word in YES
        if word in _OTHER_MARKS:
            return _OTHER_MARKS[word]
    return next((number > 0 for number in readings(value) if number is not None), None)


def meaning(text: str) -> str | None:
    """Of a truth value or a time, which each program spells in its own way.

    >>> meaning("TRUE"), meaning("2026-01-31") == meaning("2026-01-31T00:00:00.000"), meaning("tea")
    ('true', True, None)
    """
    if time := text[4:5] == "-" and re.fullmatch(_ISO_TIME, text):
        return " ".join(time.groups("00")[:-1]) + "Z" * bool(time[6])
    return word if (word := text.lower()) in ("true", "false") else None
