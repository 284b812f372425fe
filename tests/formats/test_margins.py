"""The rows around a spreadsheet's data."""

import random

import pytest

from orepipe.formats.io import source as source_module
from tests.formats.reading import refusal, sets_of
from tests.support import orepipe

HEADER = "boat,hull,berth,crew,metres\n"
ROWS = [f"b{at},{'oak' if at % 3 else 'elm'},{'NS'[at % 2]},2,{at}.5\n" for at in range(12)]
BODY = "".join(ROWS)
OBJECTS = ",".join(f'"{{""ImportId"":""Q{at}""}}"' for at in range(5)) + "\n"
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
        HEADER + BODY + "合計,,,24,72\n",
        HEADER + "".join(ROWS[:4]) + "North Total,,,8,8\n" + "".join(ROWS[4:]),
        HEADER + BODY + ",,,,\nSource: the harbour,,,,\n* In summer, mostly\nAll is rounded,,,,\n",
        HEADER + BODY + "\nThe figures may still change.,,,,\n",
        HEADER + "".join(ROWS[:4]) + HEADER + "".join(ROWS[4:]),
        HEADER + "".join(ROWS[:4]) + ",,,,\n2026,,,,\n\nSouth quay\n" + HEADER + "".join(ROWS[4:]),
        "North\n" + HEADER + "".join(ROWS[:4]) + "South\n" + HEADER + "".join(ROWS[4:]),
        HEADER + BODY + "(blank),,,,\nGrand Total,,,24,72\n",
        HEADER + "Name?,Wood?,Where?,How many?,How long?\n" + OBJECTS + BODY,
        HEADER + "Boat,Which wood?,Where is it?,Crew,Length in all\n" + BODY,
        HEADER + "---,:-:,:--,--:,-\n" + BODY + "----------\n",
        HEADER + ",,,,m\n" + BODY,
        HEADER + ",,,-,-\n" + BODY,
        HEADER + "name,wood,side,(people),(m)\n" + BODY,
        HEADER + "----,----,-----,----,------\n" + BODY,
        "boat,Kind,,Size,\n,hull,berth,crew,metres\n" + BODY,
        "Report:,Boats,May\n" + HEADER + BODY,
        "```csv\n" + HEADER + BODY + "```\n",
    ],
)
def test_margins_are_no_rows(tmp_path, content):
    assert sets_of(tmp_path, "a.csv", content) == sets_of(tmp_path, "a.csv", HEADER + BODY)


def test_a_date_above_a_narrow_table_is_no_header(tmp_path):
    content = "Sales\nPrinted,2026-01-01\n\n" + LINES
    assert sets_of(tmp_path, "a.csv", content, **KEYS) == sets_of(tmp_path, "a.csv", LINES, **KEYS)


@pytest.mark.parametrize(
    "foot", ["Total,,16", ",Summe,16", ",,16", "Total,8,16", "\nPrinted in May,,"]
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
        "item,order,n\nsoap,1,1\ntea,1,1\nTotal Care,2,2\njam,3,1\n",
        "fn,user,ms\nmax,ann,1\nmin,bo,2\ncount,,3\nmax,ann,1\n",
        "firm,a,b,c\nBP,1,0,0\nEni,0,1,0\nTotal,1,1,0\nShell,1,1,1\n",
        "film,year,genre\n12 Monkeys,1995,sf\n21 Grams,2003,drama\n300,2006,war\nThe Fly,,\n",
        "who,town,n\nAnn,Ely,1\nBo,Rye,1\nCy,Ely,1\nDi,,3\n",
        "well,lead,zinc\nA,<0.1,<0.5\nB,2,3\nC,4,5\nD,6,7\n",
        "who,size,town\nAnn,L,Bath\nBo,36,Ely\nCy,38,Rye\nDi,40,Ely\n",
        "who,a,b\nAnn,yes,no\nBo,1,0\nCy,0,1\nDi,1,1\n",
        "order,item\nC379,POST\n1,101\n1,102\n2,101\n",
        "a,b,c\n-,-,-\nX,,X\n,X,\nX,X,\n",
        "Name:,Age:,\nAnn,3,\nBo,4,\nCy,4,\nDi,5,\n",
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
        (HEADER + "合計,,,24,72\n" + BODY, ':2: the row that starts "合計" may be a row of totals'),
        (HEADER + "Ann,a,b,unknown,refused\n" + BODY, "may be a second row of the header"),
        ("film,a,b\nUp,X,\nOwl,X,X\nFox,,X\nOnce upon a Time: Two,,\n", "may be a note"),
        (HEADER + BODY + "\nConfidential,,,,\n", ':15: the row that starts "Confidential" may be'),
    ],
)
def test_an_unclear_row_gets_a_message(tmp_path, content, said):
    assert said in refusal(tmp_path, "a.csv", content, "table")
    rows = len(list(filter(None, content.splitlines()))) - 1
    assert len(sets_of(tmp_path, "a.csv", content, "table", all_rows=True)) == rows


def test_average_may_be_an_answer(tmp_path):
    rng = random.Random(0)
    for _ in range(100):
        rows = (f"{rng.choice(['Good', 'Average'])},{rng.randint(1, 3)}\n" for _ in range(20))
        assert len(sets_of(tmp_path, "a.csv", "rating,n\n" + "".join(rows), "table")) == 20


def test_the_end_of_a_batch_is_not_the_foot(tmp_path, monkeypatch):
    content = HEADER + BODY + "Note: the old boat,,,,\n" + BODY
    for size in range(len(HEADER + BODY) - 10, len(HEADER + BODY) + 40):
        monkeypatch.setattr(source_module, "READ_SIZE", size)
        assert len(sets_of(tmp_path, "a.csv", content, "table")) == 25


@pytest.mark.parametrize(
    ("first", "others"), [("a,b,c,d", "a,,c,\n,b,,d\n"), ("a,b,c,", ",,,d\n,,,d\n")]
)
def test_ticked_options_that_repeat_their_columns_name_are_data(tmp_path, first, others):
    content = f"id,a,b,c,d\n0,{first}\n" + "".join(f"1,{row}\n" for row in others.split() * 4)
    assert len(sets_of(tmp_path, "a.csv", content, "table")) == 9


def test_a_pivot_table_may_start_with_its_blank_row(tmp_path):
    content = "Order,,jam,tea,Grand Total\n,0,,,0\n7,,1,1,2\n8,,,1,1\n9,,1,1,2\nGrand Total,0,2,3,5"
    assert sets_of(tmp_path, "a.csv", content) == [["jam", "tea"], ["tea"], ["jam", "tea"]]


def test_a_title_may_end_a_batch(tmp_path, monkeypatch):
    content = HEADER + BODY + "\nSouth quay,,,,\nIn May,,,,\n" + HEADER + BODY
    for size in range(len(HEADER + BODY) - 10, len(HEADER + BODY) + 60):
        monkeypatch.setattr(source_module, "READ_SIZE", size)
        assert len(sets_of(tmp_path, "a.csv", content, "table")) == 24


def test_a_sparse_row_above_a_repeated_header_is_no_title(tmp_path):
    block = "bird,fly,swim\nkiwi,,\nduck,X,X\nhen,,\n"
    content = "Birds\n" + block + block.replace("i,", "o,").replace("duck", "tern")
    assert sets_of(tmp_path, "a.csv", content, "cross") == [[], ["fly", "swim"], []] * 2


def test_a_row_that_is_left_out_is_named_on_stderr(tmp_path):
    (path := tmp_path / "a.csv").write_text(LINES + "Total,,16\n")
    command = "itemsets", path, "--id-key", "order", "--items-key", "item", "--quiet"
    outcome = orepipe(*command)
    assert outcome.records[0]["rows"] == 4
    assert 'a.csv:10: the row that starts "Total" is taken for a row of totals' in outcome.stderr
    outcome = orepipe(*command, "--all-rows")
    assert (outcome.records[0]["rows"], outcome.stderr) == (5, "")


def test_a_row_longer_than_the_header_below_a_row_of_dashes(tmp_path):
    assert "the row has 3 cells" in refusal(tmp_path, "a.csv", "a,b\n,-\n1,1,y\n2,2,y\n", "table")


def test_a_subtotal_may_follow_the_id_of_its_group(tmp_path):
    lines = "6,bun,1\n7,tea,2\n7,Subtotal,2\n7,post,9\n8,tea,1\n8,jam,4\n8,Subtotal,5\n"
    keys = {"id_key": "order", "items_key": "item"}
    found = sets_of(tmp_path, "a.csv", "order,item,n\n" + lines, **keys)
    assert found == [["bun"], ["tea", "post"], ["tea", "jam"]]
    cases = "order,item,n\n7,partial,52\n8,Subtotal,61\n9,Subtotal,48\n"
    assert sets_of(tmp_path, "b.csv", cases, **keys) == [["partial"], ["Subtotal"], ["Subtotal"]]
