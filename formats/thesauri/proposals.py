"""Proposed labels and their evaluation, as JSONL, CSV, TSV or a table to read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from orepipe.formats.csv import csv_output
from orepipe.formats.json import jsonl
from orepipe.miners.thesaurus.evaluation import Evaluation
from orepipe.miners.thesaurus.problem import Proposal

_COLUMNS = ("id", "label", "score", "neighbours", "because", "exact")
_HEADINGS = ("Method", "Precision", "Recall", "F1", "Top tenth", "Nowhere", "Expected")


def proposal_lines(
    proposals: Iterable[tuple[str, Proposal]], to: str, several: bool
) -> Iterator[bytes]:
    """With `several` thesauri, each line names its own."""
    if to != "jsonl":
        yield _row([*_COLUMNS, "thesaurus"] if several else _COLUMNS, to)
    for name, proposal in proposals:
        named = {"thesaurus": name} if several else {}
        if to == "jsonl":
            yield jsonl.line(_record(proposal) | named)
        else:
            yield b"".join(_row([*cells, *named.values()], to) for cells in _rows(proposal))


def evaluation_lines(
    evaluations: Iterable[tuple[str, Evaluation]], to: str, several: bool
) -> Iterator[bytes]:
    if to == "table":
        yield _table(evaluations, several).encode()
        return
    if to != "jsonl":
        yield _row([*Evaluation._fields, "thesaurus"] if several else Evaluation._fields, to)
    for name, evaluation in evaluations:
        record = evaluation._asdict() | ({"thesaurus": name} if several else {})
        if to == "jsonl":
            yield jsonl.line({key: value for key, value in record.items() if value is not None})
        else:
            yield _row(record.values(), to)


def _record(proposal: Proposal) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": proposal.word,
        "labels": proposal.labels,
        "scores": proposal.scores,
        "neighbours": proposal.neighbours,
        "because": proposal.because,
    }
    if proposal.spelling:
        record["spelling"] = proposal.spelling
    if not proposal.exact:
        record["exact"] = False
    return record


def _rows(proposal: Proposal) -> Iterator[Sequence[Any]]:
    """One row per label."""
    near = " | ".join(proposal.neighbours)
    because = " | ".join([*proposal.because, *proposal.spelling])
    for label, score in zip(proposal.labels, proposal.scores, strict=True):
        yield proposal.word, label, score, near, because, str(proposal.exact).lower()


def _row(values: Iterable[Any], to: str) -> bytes:
    return csv_output.row(values, "\t" if to == "tsv" else ",")


def _table(evaluations: Iterable[tuple[str, Evaluation]], several: bool) -> str:
    lines: dict[str, list[str]] = {}
    for name, each in evaluations:
        heading = [name] * several + [_aligned(_HEADINGS)]
        shares = each.precision, each.recall, each.f1, each.top_tenth, each.nowhere, each.expected
        figures = ("-" if share is None else f"{share:.3f}" for share in shares)
        method = f"{each.k}-NN" if each.k else each.method
        lines.setdefault(name, heading).append(_aligned([method, *figures]))
    return "\n".join("\n".join(table) + "\n" for table in lines.values())


def _aligned(cells: Sequence[str]) -> str:
    return cells[0].ljust(8) + "".join(cell.rjust(11) for cell in cells[1:])
