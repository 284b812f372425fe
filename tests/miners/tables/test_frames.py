import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from orepipe.miners.concepts import concepts
from orepipe.miners.core.errors import ArgumentError, LimitError
from orepipe.miners.core.rows import as_transactions, with_ids
from orepipe.miners.itemsets import frequent_itemsets
from orepipe.miners.tables.reading import Reading

each_library = pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])


def sets(frame, **options):
    return list(map(sorted, as_transactions(frame, "rows", Reading.of(**options)).sets()))


def listed(frame):
    return pa.table(frame).to_pylist()


@each_library
def test_a_long_frame_is_grouped_by_all_its_ids(make):
    rng = random.Random(1)
    rows = [(rng.randrange(9), rng.choice("xy"), rng.choice([*"abcd", None])) for _ in range(300)]
    baskets = {}
    for who, day, item in rows:
        baskets.setdefault((who, day), set()).update([item] if item else [])
    frame = make(dict(zip(("who", "day", "item"), map(list, zip(*rows)), strict=True)))  # noqa: B905
    assert sets(frame, id_key=["who", "day"], items_key="item") == [*map(sorted, baskets.values())]


@each_library
def test_tables_marks_and_lists(make):
    mixed = make({"legs": [4.0, None, 4.0], "coat": ["fur", "NA", None], "wet": [True] * 3})
    assert sets(mixed) == [["coat=fur", "legs=4", "wet=True"], ["wet=True"], ["legs=4", "wet=True"]]
    assert sets(make({"a": [True, False], "b": [True, True]})) == [["a", "b"], ["b"]]
    assert sets(make({"a": [1, 0], "b": [1, 1]})) == [["a", "b"], ["b"]]
    assert sets(make({"tags": [["a", "b"], None, ["b"]]}), items_key="tags") == [
        ["a", "b"],
        [],
        ["b"],
    ]
    assert sets(make({"items": [["a", "b"], ["b"]]})) == [["a", "b"], ["b"]]
    measured = make({"kg": np.float32([0.3, 0.1]), "ill": [1, 0]})
    assert sets(measured) == [["ill=1", "kg=0.3"], ["ill=0", "kg=0.1"]]
    assert sets(make({"a": []})) == []
    with pytest.raises(ArgumentError, match="`id_key` and `items_key`"):
        sets(make({"order": [1, 1, 2], "item": ["a", "b", "a"]}))


def test_categories_that_no_row_has_are_no_attributes():
    frame = pd.DataFrame({"k": pd.Categorical(["b", None, "b"], ["a", "b"])}, index=[*"xyz"])
    assert as_transactions(pa.table(frame).select(["k"]), "rows").names == ["k=b"]
    found = with_ids(frame, "rows")
    assert (found.names, found.ids) == (["k=b"], ["x", "y", "z"])


@pytest.mark.parametrize("make", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_matrices(make):
    matrix = make(np.array([[True, False, True], [False, False, False]]))
    assert sets(matrix) == [["0", "2"], []]
    assert sets(matrix, ignore=0) == [["2"], []]


@each_library
def test_results_come_in_the_kind_of_frame_that_went_in(make):
    frame = make({"a": [True, True], "b": [True, False]})
    found = frequent_itemsets(frame, min_count=1).to_frame()
    assert type(found) is type(frame)
    expected = frequent_itemsets(frame, min_count=1)
    assert [(tuple(it["items"]), it["support"]) for it in listed(found)] == list(expected)
    empty = frequent_itemsets(frame, min_count=9).to_frame()
    assert (len(empty), pa.table(empty).column_names[:2]) == (0, ["items", "support"])


def test_a_frame_holds_the_results_still_to_come():
    rows = [["a", "b"], ["b", "c"]]
    found = concepts(rows, stability=True)
    next(found)
    assert [it["id"] for it in listed(found.to_frame())] == [1, 2, 3]
    with pytest.raises(LimitError):
        frequent_itemsets(rows, min_count=1, limit=2).to_frame()


@pytest.mark.parametrize("seed", range(12))
def test_the_sets_of_a_long_frame_are_the_same_whether_or_not_its_ids_come_in_runs(seed):
    rng = random.Random(seed)
    lines = [(rng.randrange(8), rng.choice(["a", "b", "c", "", None])) for _ in range(30)]
    for each in lines, sorted(lines, key=lambda line: line[0]):
        frame = pd.DataFrame(each, columns=["order", "item"])
        wanted = {order: {it for at, it in each if at == order and it} for order, _ in each}
        assert sets(frame, id_key="order", items_key="item") == [*map(sorted, wanted.values())]
