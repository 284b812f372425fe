"""A thesaurus as CSV or TSV: a word and one of its labels on each row.

Rows of proposals, which have more columns, can be appended with or without their header.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from orepipe.formats.csv.csv_input import filled_width, read_rows
from orepipe.formats.csv.csv_output import defused
from orepipe.formats.io.source import Source
from orepipe.formats.text.typed_lists import TypedList
from orepipe.miners.core.normal_forms import normalize

_WORD_HEADING = re.compile(r"id|(key)?words?|terms?|lemmas?|entry|headword|単語|語|見出し語?", re.I)
_LABEL_HEADING = re.compile(
    r"(labels?|category|categories|class|classes|groups?|types?|topics?|concepts?|synsets?"
    r"|ラベル|分類|分類番号)[ _]?\d*",
    re.I,
)
_LIST_HEADINGS = {"labels", "categories", "classes", "concepts", "synsets"}
_SCORE = re.compile(r"0([.,]\d+)?|1([.,]0*)?")
_MOST_TITLE_ROWS = 10


class _Layout(NamedTuple):
    """`labels` maps a column to whether its cells are lists. `width` is that of the header."""

    word: int
    labels: dict[int, bool]
    width: int


_PROPOSAL_HEADER = ["id", "label", "score"]
_PROPOSALS = _Layout(0, {1: False}, 7)


def read_table(source: Source) -> Iterator[tuple[str, list[str]]]:
    """Tables are typed by hand, so `Bird` and `bird.` take the label's commonest spelling."""
    rows = list(_entries(source))
    alone = {label for _, labels, _ in rows for label in labels}
    entries = [(word, _split(labels, alone, listed)) for word, labels, listed in rows]
    counts = Counter(label for _, labels in entries for label in labels)
    usual: dict[str, str] = {}
    spellings = {
        label: usual.setdefault(normalize("NFKC", label).casefold().removesuffix("."), label)
        for label, _ in counts.most_common()
    }
    return ((word, [spellings[label] for label in labels]) for word, labels in entries)


def _split(labels: list[str], alone: set[str], are_listed: bool) -> list[str]:
    """A cell holds several labels if they also stand alone: all of them, or in a list just one."""
    found: list[str] = []
    for label in labels:
        parts = [part for each in re.split("[,;|]", label) if (part := each.strip())]
        is_several = (any if are_listed else all)(part in alone for part in parts)
        found += parts if parts and is_several else [label]
    return found


def _entries(source: Source) -> Iterator[tuple[str, list[str], bool]]:
    """Each word and its labels, and whether these come from lists."""
    rows = read_rows(TypedList.of(source))
    top = list(islice(rows, _MOST_TITLE_ROWS))
    own, start = _find_table([cells for _, cells in top])
    if start and top[start - 1][1][:3] == _PROPOSAL_HEADER:
        start = 0  # what stands above appended proposals is no title
    for line, cells in chain(top[start:], rows):
        if cells[:3] == _PROPOSAL_HEADER:
            continue
        layout = _PROPOSALS if _is_proposal(cells, own) else own
        _check(source, line, cells, layout)
        cells += [""] * (layout.width - len(cells))
        labels = (
            _restored(label.strip())
            for column, is_list in layout.labels.items()
            for label in (re.split("[;|]", cells[column]) if is_list else [cells[column]])
        )
        yield _restored(cells[layout.word]), list(filter(None, labels)), any(layout.labels.values())


def _find_table(top: list[list[str]]) -> tuple[_Layout, int]:
    """The layout, and the row after the header. With no header, a title is rows of one cell."""
    wide = [at for at, cells in enumerate(top) if sum(map(bool, cells)) > 1]
    for at in wide:
        # Below a row of two cells, only the plainest header is one: "term,class" may be an entry.
        is_plain = "label" in map(str.lower, top[at]) and "score" not in top[at]
        if (at == wide[0] or is_plain) and (layout := _header(top[at])):
            return layout, at + 1
    if not wide:
        return _Layout(0, {1: False}, 2), 0
    indent = next(column for column, cell in enumerate(top[wide[0]]) if cell)
    return _Layout(indent, {indent + 1: False}, indent + 2), wide[0]


def _header(cells: list[str]) -> _Layout | None:
    words = [at for at, cell in enumerate(cells) if _WORD_HEADING.fullmatch(cell)]
    labels = {
        at: cell.lower() in _LIST_HEADINGS
        for at, cell in enumerate(cells)
        if _LABEL_HEADING.fullmatch(cell)
    }
    if not words or not labels:
        return None
    # Beside a column of words, "id" is a serial number.
    return _Layout(min(words, key=lambda at: cells[at].lower() == "id"), labels, len(cells))


def _is_proposal(cells: list[str], own: _Layout) -> bool:
    """Whether the row was appended from --to csv, whatever the columns of the rest."""
    if filled_width(cells) in (6, 7) and cells[5].lower() in ("true", "false"):
        return not cells[2] or bool(_SCORE.fullmatch(cells[2]))
    return own.width == 2 < len(cells) and bool(_SCORE.fullmatch(cells[2]))


def _check(source: Source, line: int, cells: list[str], layout: _Layout) -> None:
    width = filled_width(cells)
    if len(cells) == 1 and re.search(r"[,;\t]", cells[0]):
        raise source.error(
            "the row has another separator than other rows",
            "use one throughout: --to csv writes commas, and --to tsv tabs",
            line,
        )
    if width > layout.width:
        raise source.error(
            f"the row has {width} cells",
            "give a word and one label on each row, or name the columns word and label in a header",
            line,
        )
    if len(cells) <= layout.word or not cells[layout.word]:
        raise source.error("the row has no word", "repeat the word for each of its labels", line)


def _restored(cell: str) -> str:
    """Undo what keeps a spreadsheet from running a cell such as -ness."""
    return cell[1:] if cell.startswith("'") and defused(cell[1:]) == cell else cell
