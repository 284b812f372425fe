"""The rows around a spreadsheet's data."""

import pytest

from orepipe.formats.io import source as source_module
from tests.formats.reading import refusal, sets_of

HEADER = "boat,hull,berth,crew,metres\n"
ROWS = [f"b{at},{'oak' if at % 3 else 'elm'},{'NS'[at % 2]},2,{at}.5\n" for at in range(12)]
BODY = "".join(ROWS)
LINES = "order,item,n\n" + "".join(f"{at // 2 + 1},{'abc'[at % 3]},2\n" for at in range(8))
KEYS = {"id_key": "order", "items_key": "item"}


@pytest.mark.parametrize(
    "content",
    [
        HEADER + BODY + "Total,,,24,72\n",
        HEADER + BODY + ",,GRAND TOTAL:,,72\nAverage,,,2,6\n",
        HEADER + BODY + ",,,24,72\n",
        HEADER + BODY + "Alle,,,24,72\n",
        HEADER + BODY + "Total,any,any,24,72\n",
        HEADER + "合計,,,24,72\n" + BODY,
        HEADER + "".join(ROWS[:4]) + "North Total,,,8,8\n" + "".join(ROWS[4:]),
        HEADER + BODY + ",,,,\nSource: the harbour,,,,\n* In summer, mostly\nAll is rounded,,,,\n",
        HEADER + BODY + "\nThe figures may still change.,,,,\n",
        HEADER + "".join(ROWS[:4]) + HEADER + "".join(ROWS[4:]),
        HEADER + ",,,,m\n" + BODY,
        HEADER + "text,text,text,people,length\n" + BODY,
        HEADER + "----,----,-----,----,------\n" + BODY,
        "boat,Kind,,Size,\n,hull,berth,crew,metres\n" + BODY,
        "Report:,Boats,May\n" + HEADER + BODY,
    ],
)
def test_margins_are_no_rows(tmp_path, content):
    assert sets_of(tmp_path, "a.csv", content) == sets_of(tmp_path, "a.csv", HEADER + BODY)


@pytest.mark.parametrize(
    "foot", ["Total,,16", ",Summe,16", ",,16", "Total,8,16", "Printed in May,,"]
)
def test_margins_are_no_baskets(tmp_path, foot):
    found = sets_of(tmp_path, "a.csv", LINES + foot, **KEYS)
    assert found == [["a", "b"], ["c", "a"], ["b", "c"], ["a", "b"]]


@pytest.mark.parametrize("size", [50, 700, 1 << 20])
def test_a_pivot_table_in_batches_of_any_size(tmp_path, monkeypatch, size):
    monkeypatch.setattr(source_module, "READ_SIZE", size)
    body = "".join(f"shop {at},1,{at % 2},{1 + at % 2}\n" for at in range(600))
    found = sets_of(tmp_path, "a.csv", f"Row Labels,a,b,Grand Total\n{body}Grand Total,600,300,900")
    assert found == [["a"], ["a", "b"]] * 300


@pytest.mark.parametrize(
    "content",
    [
        "firm,staff,sites\nBP,70,3\nEni,30,4\nShell,90,3\nTotal,80,4\n",
        "boat,hull,metres\nAda,elm,unknown\nBee,oak,3\nCod,oak,4\nDab,oak,4\n",
        "item,n\nsoap,1\nTotal Care,1\ntea,1\nTotal Care,1\n",
        "film,a,b\nUp,X,\nOwl,,\nRed Fox,,X\nAlien: Two,,\n",
        "n,m\n1,5\n1,6\n1,2\n3,13\n",
    ],
)
def test_rows_that_only_resemble_margins_are_kept(tmp_path, content):
    assert len(sets_of(tmp_path, "a.csv", content, "table")) == 4


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (
            "firm,n\nBP,7\nEni,3\nTotal,8\n",
            ':4: the row that starts "Total" may be a row of totals',
        ),
        (HEADER + BODY + "\nConfidential,,,,\n", ':15: the row that starts "Confidential" may be'),
    ],
)
def test_an_unclear_row_gets_a_message(tmp_path, content, said):
    assert said in refusal(tmp_path, "a.csv", content, "table")
