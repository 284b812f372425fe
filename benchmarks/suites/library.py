"""The Python functions on each kind of data and for each kind of result, to show one that lags."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import converted, generated
from benchmarks.harness import Bench, table
from benchmarks.suites.formats import SURVEY
from orepipe.formats.sets.reader import read_sets
from orepipe.formats.source import Source
from orepipe.miners.concepts import concepts
from orepipe.miners.itemsets import association_rules, frequent_itemsets
from orepipe.miners.stream import Stream, Window

TIMES = 1, 10


def _streamed(kind: Callable, data: object, **options: object) -> list:
    stream = kind(min_support="5%", **options)
    stream.update(data)
    return stream.patterns()


CALLS = {
    "`frequent_itemsets`": lambda data, **it: list(frequent_itemsets(data, **it)),
    "`association_rules`": lambda data, **it: list(association_rules(data, **it)),
    "`concepts`": lambda data, **it: list(concepts(data, "15%", **it)),
    "`Stream`": partial(_streamed, Stream),
    "`Window`": partial(_streamed, partial(Window, 20_000)),
}


def _cell(calls: Iterator[Callable]) -> str:
    """In milliseconds, as the best of three calls, which leaves out the imports."""

    def once(call: Callable) -> float:
        started = time.perf_counter()
        call()
        return time.perf_counter() - started

    return " / ".join(f"{1000 * min(once(call) for _ in range(3)):,.0f}" for call in calls)


def _kinds(bench: Bench, times: int) -> dict[str, tuple[object, dict]]:
    import pandas
    import polars
    import pyarrow
    from scipy.sparse import csr_array

    frame = pandas.read_csv(generated.written(bench, generated.SURVEY, times))
    marks = pandas.get_dummies(frame, prefix_sep="=")
    lists = [list(map("{}={}".format, frame, row)) for row in frame.to_numpy().tolist()]
    long = pandas.Series(lists, name="item").explode().reset_index()
    return {
        "Lists of items": (lists, {}),
        "Dictionaries of cells": (frame.to_dict("records"), {"layout": "table"}),
        "pandas table": (frame, {}),
        "pandas, long": (long, {"id_key": "index", "items_key": "item"}),
        "pandas, booleans": (marks, {}),
        "Polars table": (polars.from_pandas(frame), {}),
        "Arrow table": (pyarrow.table(frame), {}),
        "NumPy, booleans": (marks.to_numpy(), {}),
        "SciPy, sparse": (csr_array(marks.to_numpy()), {}),
    }


def data(bench: Bench) -> None:
    sizes = [_kinds(bench, times) for times in TIMES]

    def cell(kind: str, call: Callable) -> str:
        return _cell(partial(call, size[kind][0], **size[kind][1]) for size in sizes)

    rows = ((kind, *(cell(kind, call) for call in CALLS.values())) for kind in sizes[0])
    table(("Data", *CALLS), rows)


def files(bench: Bench) -> None:
    def calls(name: str, extension: str, convert: converted.Convert) -> Iterator[Callable]:
        for times in TIMES:
            path = bench.scratch(f"{times}-library{extension}")
            convert(generated.written(bench, SURVEY, times).read_text().splitlines(), path)
            yield partial(read_sets, Source(path, name))

    cells = (f"{format[0]} {_cell(calls(*format))}" for format in converted.SETS)
    table(("Call", "Milliseconds"), [("`read_sets`", "<br>".join(cells))])


def results(bench: Bench) -> None:
    sizes = [_kinds(bench, times) for times in TIMES]
    miners = {
        "frequent_itemsets": partial(frequent_itemsets, min_support="0.01%"),
        "association_rules": partial(association_rules, min_support="0.3%", min_confidence=0),
        "concepts": partial(concepts, min_support="0.01%"),
    }
    as_frames = {
        f"{kind} frame": (f"{kind} table", lambda found: found.to_frame())
        for kind in ("pandas", "Polars", "Arrow")
    }
    taken = {"tuples": ("pandas table", list), **as_frames}
    drawn = {
        to: ("pandas table", lambda found, to=to: found.draw(to))
        for to in ("dot", "svg", "png", "pdf", "html")
    }

    def row(name: str, mine: Callable, ways: dict) -> tuple[str, str]:
        def call(take: Callable, frame: object) -> object:
            return take(mine(frame))

        cells = (
            f"{way} {_cell(partial(call, take, size[kind][0]) for size in sizes)}"
            for way, (kind, take) in ways.items()
        )
        return name, "<br>".join(cells)

    rows = [row(f"`{name}`", mine, taken) for name, mine in miners.items()]
    rows.append(row("`draw`", partial(concepts, min_support="15%"), drawn))
    table(("Call", "Milliseconds"), rows)


CASES = [data, files, results]
