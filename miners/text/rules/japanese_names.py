"""Tags Japanese: dates and amounts by their form, and names by Sudachi's classes of proper noun.

A name is a run of nouns. Its last word says what it is if it can, as 大学 and 県 do.
"""

import re
from collections.abc import Iterator, Sequence

from orepipe.miners.text.document import Entity
from orepipe.miners.text.japanese import Morpheme
from orepipe.miners.text.tokens import Tokens

_NUMBER = r"(?:\d[\d,.]{0,20}|[〇一二三四五六七八九十百千]{1,8})"
_ERA = "(?:紀元前|西暦|明治|大正|昭和|平成|令和)"
_UNIT = "(?:円|ドル|ユーロ|[%％]|パーセント)"
_AMOUNT = re.compile(
    rf"""(?P<DATE>(?:{_ERA}?{_NUMBER}|{_ERA}元)(?:年[代度]?(?![間後前])|世紀)
              (?:閏?{_NUMBER}月(?:{_NUMBER}日)?)?|{_NUMBER}月(?:{_NUMBER}日)?)
      | (?P<NUM>(?:{_NUMBER}[万億兆]){{0,3}}{_NUMBER}[万億兆]?{_UNIT})""",
    re.VERBOSE,
)
_ORGANISATION = re.compile(
    """.(?:会社|[^神]社|大学院?|学校|高校|学[園院]|銀行|証券|保険|工業|産業|電[機器力鉄気]|鉄道|航空|自動車
    |製作所|研究所|事務所|裁判所|商[事会店]|物産|建設|製薬|書[店房]|出版|新聞|放送|テレビ|グループ
    |ホールディングス|[協学議教]会|委員会|連[盟合]|組合|財団|機[構関]|[党省庁局軍隊団]|内閣|政府|幕府
    |議院|病院|中学|交通|内閣府|クラブ|チーム|レコード|スタジオ)$|^(?:株式|有限|合同)会社.""",
    re.VERBOSE,
)
_PLACE = re.compile(
    """.(?:[都道府県市区町村郡州国島山川湖湾海港駅城寺橋峠岳]|地[方区域]|半島|山脈|海峡|空港|公園|神[社宮]
    |街道|[術物書]館)$""",
    re.VERBOSE,
)
_OTHER = re.compile(".(?:賞|戦争|事件|条約|大会|選手権|祭|法|語|時代|シリーズ)$")
_TITLE = re.compile("『([^『』]{1,60})』")
_BIRTH = re.compile("[でに]生まれ|生まれ|出身|に(?:位置|本社)")
_HEAD_OFFICE = re.compile("[のは]、?(?:本社|社長|創業者)|[はが][^。]{1,15}に本社|を(?:設立|買収)")
_SUBJECT = tuple("(（はが")
_FOREIGN_NAME = re.compile("[ァ-ヺーA-Z.]+(?:[・=＝][ァ-ヺーA-Z.]+)+")
_HONORIFICS = tuple("氏 さん 様 君 ちゃん 先生 教授 博士 社長 会長 首相 大統領 監督 選手".split())

# P a person, L a place, O another proper noun, U a word in katakana or Latin letters, n another
# noun or a suffix, . a dot between foreign words.
_NOUN_RUN = re.compile(r"[PLOUn](?:\.?[PLOUn]){0,11}")
_NAME = re.compile(r"P(?:[PU]|\.[PULO])*|L|O")
_FOREIGN_WORD = re.compile("[ァ-ヺーA-Za-zＡ-Ｚａ-ｚ]+")


def japanese_entities(text: str, tokens: Tokens) -> list[Entity]:
    entities: list[Entity] = []
    for first, last in tokens.sentences:
        entities += _in_sentence(text, tokens.morphemes[first:last])
    return entities


def _in_sentence(text: str, morphemes: Sequence[Morpheme]) -> list[Entity]:
    found = [*_titles(text, morphemes[0].start, morphemes[-1].end)]
    found += _amounts(text, morphemes, taken={at for each in found for at in range(*each[:2])})
    taken = {at for each in found for at in range(each.start, each.end)}
    classes = "".join(
        "x" if each.start in taken or each.end - 1 in taken else _class(text, each)
        for each in morphemes
    )
    for run in _NOUN_RUN.finditer(classes):
        found += _names(text, morphemes[run.start() : run.end()], run[0])
    return sorted(found)


def _titles(text: str, start: int, end: int) -> Iterator[Entity]:
    for title in _TITLE.finditer(text, start, end):
        yield Entity(*title.span(1), "MISC")


def _amounts(text: str, morphemes: Sequence[Morpheme], taken: set[int]) -> Iterator[Entity]:
    ending_at = {each.end: each for each in morphemes}
    free = morphemes[0].start
    for amount in _AMOUNT.finditer(text, free, morphemes[-1].end):
        start, end = amount.span()
        if start in taken or not (start in ending_at or text[start - 1 : start] < "々"):
            continue
        # An old era's name is a proper noun of two characters before a year of one or two digits.
        era = ending_at.get(start)
        if era and era.start == start - 2 >= free and era.part_of_speech[1] == "固有名詞":
            start -= 2 if "年" in amount[0][:3] else 0
        free = end
        yield Entity(start, end, amount.lastgroup or "")


def _class(text: str, morpheme: Morpheme) -> str:
    major, minor, kind = morpheme.part_of_speech[:3]
    spelling = text[morpheme.start : morpheme.end]
    if minor == "固有名詞":
        return {"人名": "P", "地名": "L"}.get(kind, "O")
    if spelling in ("・", "=", "＝"):
        return "."
    if major == "名詞" and _FOREIGN_WORD.fullmatch(spelling):
        return "U"
    is_noun = major == "名詞" and minor != "数詞" and kind != "副詞可能"
    return "n" if is_noun or (major == "接尾辞" and minor == "名詞的") else "x"


def _names(text: str, run: Sequence[Morpheme], classes: str) -> Iterator[Entity]:
    """The longest name at the start of the run, and then those in the rest of it."""
    first = 0
    while first < len(run):
        last, type = _longest_name(text, run, classes, first)
        if type:
            yield Entity(run[first].start, run[last - 1].end, type)
        first = last


def _longest_name(text: str, run: Sequence[Morpheme], classes: str, first: int) -> tuple[int, str]:
    if classes[first] != ".":
        for last in range(len(run), first, -1):
            if type := _type(text, run[first].start, run[last - 1].end, classes[first:last]):
                return last, type
    if name := _NAME.match(classes, first):
        return name.end(), {"P": "PER", "L": "LOC", "O": "ORG"}[classes[first]]
    return first + 1, ""


def _type(text: str, start: int, end: int, classes: str) -> str | None:
    """What the ending or the form of exactly these nouns makes of them."""
    name = text[start:end]
    if classes[0] == "n":
        is_specific = len(classes) > 1 and len(name) > 3 and "P" not in classes
        if name.endswith("会社") and not name.endswith("株式会社"):
            return None  # a kind of company, such as 運送会社
        return "ORG" if is_specific and _ORGANISATION.search(name) else None
    if _ORGANISATION.search(name) and "L." not in classes and "P" not in classes[1:]:
        return "ORG"
    if _OTHER.search(name) and classes[-1] == "n":
        return "MISC"
    if _PLACE.search(name) and "L" not in classes[1:] and classes[-1] != "P":
        return "LOC"
    if _FOREIGN_NAME.fullmatch(name) and "LL" not in classes and set(classes) != {"L", "."}:
        if "P" in classes or text.startswith(_HONORIFICS, end):
            return "PER"
        if _BIRTH.match(text, end):
            return "LOC"
        return "PER" if "O" not in classes and text.startswith(_SUBJECT, end) else "ORG"
    if classes in ("U", "UU", "P") and _HEAD_OFFICE.match(text, end):
        return "ORG"
    if classes == "U" and text.startswith(_HONORIFICS, end):
        return "PER"
    return "LOC" if classes == "U" and _BIRTH.match(text, end) else None
