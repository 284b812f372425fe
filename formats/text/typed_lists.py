"""Lists and small tables as people type or paste them: under a title, in a fence, with bullets."""

import re
from collections.abc import Iterator

from orepipe.formats.io.source import Chunk, Source

_FENCE = re.compile(r"(```+|~~~+)[\w -]*[,;\t]*")
_RULE = re.compile(r"[|: ]*[-=*_]{3}[-=*_|: ]*")
_HEADING = re.compile(r"#+ (?!.*\S[,;\t|]\S).*|[^,;\t|]*[:：]|(?i:list of) [^,;\t|]*")
_PLAIN_HEADING = re.compile(r"#+ [^,;\t|]*")
_BULLET = re.compile(r"[-*+•–] +(\[[ xX]\] +)?|[•・]\s*")
_TABLE_ROW = re.compile(r"\|.+\|")
_NUMBER = re.compile(r"\d+[.)]\s+")
_EMPHASIS = re.compile(r"(?<![^\s,;|])(\*\*|`)(.{1,200}?)\1(?![^\s,;|])")


class TypedList(Source):
    """The same file with its markup blanked, so that each entry keeps its line number.

    `on_left_out` is told of each line that is passed over though it is no plain markup.
    """

    @classmethod
    def of(cls, source: Source) -> "TypedList":
        return cls(**vars(source))

    def chunks(self, pauses: bool = False) -> Iterator[Chunk]:
        read = {number: line for chunk in super().chunks() for number, line in chunk.lines()}
        if lines := [read.get(at + 1, b"").decode() for at in range(max(read, default=0))]:
            entries = _entries(lines)
            for number, (line, entry) in enumerate(zip(lines, entries, strict=True), 1):
                text = "" if entry else line.strip()
                is_markup = not text or any(
                    r.fullmatch(text) for r in (_FENCE, _RULE, _PLAIN_HEADING)
                )
                if self.on_left_out and not is_markup:
                    cause = f"{text[:60]!r} is taken for a title or a remark, not an entry"
                    self.on_left_out(self.error(cause, line=number))
            yield Chunk("".join(f"{entry}\n" for entry in entries).encode(), 1)


def line_cells(source: Source) -> list[list[str]]:
    """Each line of a list as one cell, and each row of a Markdown table as its cells."""
    lines = (line.decode().strip() for _, line in TypedList.of(source).lines())
    return [
        [cell.strip() for cell in line[1:-1].split("|")] if _TABLE_ROW.fullmatch(line) else [line]
        for line in lines
        if line
    ]


def _entries(lines: list[str]) -> list[str]:
    """
    >>> _entries(["Here it is", "```", "# Signs", "- dry cough", "- **rash**", "```", "Enjoy"])
    ['', '', '', 'dry cough', 'rash', '', '']
    """
    texts = [line.strip() for line in lines]
    fences = [at for at, text in enumerate(texts) if _FENCE.fullmatch(text)]
    # An odd quote belongs to a cell that spans lines.
    spanning = {at for at, text in enumerate(texts) if text.count('"') % 2}
    kept = {at: text for at, text in enumerate(texts) if text}
    if len(fences) > 1:
        blocks = zip(fences[::2], [*fences[1::2], len(lines)], strict=False)
        kept = {at: kept[at] for start, end in blocks for at in range(start, end) if at in kept}
    for at, text in list(kept.items()):
        if at not in spanning and any(r.fullmatch(text) for r in (_FENCE, _RULE, _HEADING)):
            del kept[at]
            # A rule under a line that stands alone underlines a title.
            if text[0] in "=-" and "|" not in text and not any(texts[max(at - 2, 0) : at - 1]):
                kept.pop(at - 1, None)
    if _has_title(kept):
        del kept[min(kept)]
    marks = {at: _BULLET.match(text) or _NUMBER.match(text) for at, text in kept.items()}
    bulleted = [at for at, mark in marks.items() if mark]
    # Among few numbered lines, "1. FC Köln" is a name.
    is_list = 2 * len(bulleted) > len(kept)
    longest = max((len(kept[at].split()) for at in bulleted), default=0)
    entries = [""] * len(lines)
    for at, mark in marks.items():
        if mark and (is_list or mark.re is _BULLET):
            entries[at] = _EMPHASIS.sub(r"\2", kept[at][mark.end() :])
        elif not (is_list and not bulleted[0] < at < bulleted[-1] and _is_prose(kept[at], longest)):
            entries[at] = _EMPHASIS.sub(r"\2", lines[at])
    return entries


def _is_prose(text: str, longest: int) -> bool:
    """A sentence of three words or more, or more words than the longest entry and its bullet."""
    words = len(text.split())
    return text[0].isupper() and (words > longest or (words > 2 and text[-1] in ".!?"))


def _has_title(kept: dict[int, str]) -> bool:
    """Whether only the first line is set off, and is too long to be an entry like the others."""
    if len(kept) < 3:
        return False
    (top, title), (start, _), *_ = kept.items()
    others = list(kept.values())[1:]
    is_set_off = start > top + 1 and max(kept) - start < len(others)
    is_longest = len(title.split()) > max(len(text.split()) for text in others) + 1
    is_capital = title[0].isupper() and not any(text[0].isupper() for text in others)
    is_row = any(all(each in text for text in kept.values()) for each in ",;\t|")
    return is_set_off and not is_row and (is_longest or (is_capital and title.count(" ") > 2))
