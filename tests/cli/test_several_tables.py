"""Tables that come as several files, or that are compared with others."""

import pandas as pd
import polars as pl
import pytest

from orepipe.formats.sets.reader import read_sets
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.itemsets import frequent_itemsets
from tests.support import jsonl, orepipe

SINGLES = "--kind", "all", "--max-size", 1, "--min-count", 1


def tickets(start, stop):
    tags = ["web", "db", "web;db", "db;auth;web", "auth", "auth;db"]
    rows = [(f"c{at % 7}", at * 37 % 101 + at // 4, tags[at % 6]) for at in range(start, stop)]
    return pd.DataFrame(rows, columns=["customer", "hours", "tags"])


def written(folder, **frames):
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    return [folder / f"{name}.csv" for name in frames]


def supports(*arguments, key="support"):
    return {", ".join(each["items"]): each[key] for each in orepipe(*arguments).records}


@pytest.mark.parametrize("options", [[], ["--scale", "hours=bins:4"], ["--scale", "bins:2"]])
@pytest.mark.parametrize("rows", [7, 90])
def test_counted_ranges_keep_their_cuts_in_another_month(tmp_path, options, rows):
    april = tickets(200, 200 + rows)
    (table,) = written(tmp_path, april=april)
    (tmp_path / "sets.csv").write_text("hours<70\n70<=hours<110.5\nhours>=130,customer=c3\n")
    command = "itemsets", table, "--from", "table", "--count", tmp_path / "sets.csv"
    assert list(supports(*command, *options).values()) == [
        sum(april.hours < 70),
        sum((april.hours >= 70) & (april.hours < 110.5)),
        sum((april.hours >= 130) & (april.customer == "c3")),
    ]


def test_counted_ranges_and_values_in_python():
    april = tickets(200, 290)

    def counts(*items):
        return [it.support for it in frequent_itemsets(april, count=[[it] for it in items])]

    assert counts("hours>=80", "hours>=120") == [sum(april.hours >= 80), sum(april.hours >= 120)]
    assert counts(f"hours={april.hours[0]}") == [sum(april.hours == april.hours[0])]
    with pytest.raises(ArgumentError, match="overlap"):
        counts("60<=hours<90", "70<=hours<100")


def test_rules_are_not_counted_as_sets(tmp_path):
    (table,) = written(tmp_path, a=tickets(0, 90))
    orepipe("rules", table, "--from", "table", "-o", rules := tmp_path / "rules.csv")
    assert (
        "rules, not sets"
        in orepipe("itemsets", table, "--from", "table", "--count", rules, status=1).stderr
    )


def test_both_sides_of_a_comparison_choose_the_scales(tmp_path):
    frames = {"now": tickets(0, 4), "before": tickets(4, 200)}
    now, before = written(tmp_path, **frames)
    compared = "itemsets", now, "--against", before, "--from", "table", *SINGLES
    sides = supports(*compared), supports(*compared, key="support_before")
    together = supports("itemsets", now, before, "--from", "table", *SINGLES)
    assert {item: sides[0][item] + sides[1][item] for item in sides[0]} == together
    assert (sides[0]["tags=web"], sides[1]["customer=c0"]) == (3, 28)
    found = frequent_itemsets(
        frames["now"], against=frames["before"], kind="all", max_size=1, min_count=1
    )
    assert {each.items[0]: each.support for each in found} == sides[0]


@pytest.mark.parametrize("command", [["itemsets"], ["fca-lattice", "--min-support", "30%"]])
def test_an_empty_file_changes_nothing(tmp_path, command):
    first, last = written(tmp_path, a=tickets(0, 2), c=tickets(2, 200))
    (empty := tmp_path / "b.csv").touch()
    command = *command, "--from", "table"
    assert orepipe(*command, first, empty, last).records == orepipe(*command, first, last).records


def test_a_stream_chooses_its_scales_from_more_than_a_short_first_file(tmp_path):
    table = tickets(0, 400)
    table.loc[3:149, "hours"] = None
    *parts, whole = written(tmp_path, a=table[:150], b=table[150:], whole=table)
    command = "streamcompress", "--columns", "hours", "--min-support", "5%"
    found = supports(*command, *parts)
    assert found == supports(*command, whole)
    assert len(found) == 3


@pytest.mark.parametrize(("name", "start"), [("respondent", 1), ("customer_id", 1000)])
def test_ids_that_both_files_have_are_still_ids(tmp_path, name, start):
    def snapshot(rows):
        cells = [(start + at, "ab"[at % 2], "xyz"[at % 3]) for at in range(rows)]
        return pd.DataFrame(cells, columns=[name, "product", "region"])

    now, before = written(tmp_path, now=snapshot(300), before=snapshot(200))
    items = {"product=a", "product=b", "region=x", "region=y", "region=z"}
    assert set(supports("itemsets", now, "--against", before, *SINGLES)) == items
    found = supports("streamcompress", before, now, "--min-support", "25%")
    assert set(found) == items


@pytest.mark.parametrize(
    ("header", "row"), [("name,2fa,os", "ann,app,mac"), ("land,2023,2024", "FR,7,9")]
)
def test_another_table_keeps_a_header_with_digits(tmp_path, header, row):
    (first,) = written(tmp_path, a=tickets(0, 30))
    (second := tmp_path / "b.csv").write_text("\n".join([header, *[row] * 30]))
    found = supports("itemsets", first, second, "--from", "table", *SINGLES)
    assert found[f"{header.split(',')[1]}={row.split(',')[1]}"] == 30


def test_a_column_need_not_be_in_every_file(tmp_path):
    old, new = tickets(0, 50), tickets(50, 100)
    *files, whole = written(tmp_path, a=old, b=new.assign(channel="mail"), whole=tickets(0, 100))
    command = "itemsets", "--from", "table"
    assert supports(*command, *files, "--ignore", "channel") == supports(*command, whole)
    assert supports(*command, *files, "--columns", "channel") == {"channel=mail": 50}
    said = orepipe(*command, *files, "--ignore", "chanel", status=1).stderr
    assert 'no column is named "chanel"' in said


def test_a_basket_may_straddle_the_parts_of_a_file(tmp_path):
    (first := tmp_path / "a.csv").write_text("order,product\n1,tea\n1,jam\n2,tea\n")
    (second := tmp_path / "b.csv").write_text("2,jam\n3,tea\n")
    command = "itemsets", first, second, "--id-key", "order", "--items-key", "product"
    assert orepipe(*command).records == [
        {"items": ["tea"], "support": 3, "rows": 3},
        {"items": ["jam", "tea"], "support": 2, "rows": 3},
    ]
    second.write_text("2,jam\n,tea\n")
    assert 'b.csv:2: the row has no "order"' in orepipe(*command, status=1).stderr


def test_rotated_files_are_named_if_left_out_and_read_if_named(tmp_path):
    (live,) = written(tmp_path, log=tickets(0, 30))
    tickets(30, 80).to_csv(rotated := tmp_path / "log.csv.1", index=False)
    run = orepipe("itemsets", tmp_path, "--columns", "tags")
    assert (run.records[0]["rows"], "log.csv.1 are left out" in run.stderr) == (30, True)
    assert orepipe("itemsets", live, rotated, "--columns", "tags").records[0]["rows"] == 80


def test_one_table_in_two_formats_has_no_changes(tmp_path):
    months = pd.period_range("2026-01", periods=3, freq="M").tolist()
    table = pd.DataFrame({"month": [*months, None] * 9, "legs": [*range(6)] * 6, "fur": "no"})
    (text,) = written(tmp_path, a=table)
    table.to_parquet(binary := tmp_path / "a.parquet")
    run = orepipe("itemsets", binary, "--against", text, "--from", "table", *SINGLES)
    assert all(each["support"] == each["support_before"] for each in run.records)
    assert {"month=2026-02", "legs=5"} <= {each["items"][0] for each in run.records}
    assert not run.stderr


def visits():
    days = pd.to_datetime(["2026-01-05", "2026-01-06", "2026-01-06"] * 10)
    opened = pd.to_datetime(["2026-01-05 00:00", "2026-01-05 09:30"] * 15)
    return pd.DataFrame({"member": [True, False, False] * 10, "day": days, "opened": opened})


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl"])
def test_truth_values_and_times_are_alike_in_all_formats(tmp_path, name):
    visits().to_parquet(binary := tmp_path / "a.parquet")
    visits().to_csv(tmp_path / "a.csv", index=False)
    visits().to_excel(tmp_path / "a.xlsx", index=False)
    visits().to_json(tmp_path / "a.jsonl", orient="records", lines=True, date_format="iso")
    run = orepipe("itemsets", binary, "--against", tmp_path / name, "--from", "table", *SINGLES)
    pairs = {each["items"][0]: (each["support"], each["support_before"]) for each in run.records}
    assert sorted(pairs.values()) == [(10, 10), (10, 10), (15, 15), (15, 15), (20, 20), (20, 20)]
    assert (pairs["member=True"], run.stderr) == ((10, 10), "")


def test_counted_items_may_spell_a_truth_value_or_a_time_otherwise(tmp_path):
    (table,) = written(tmp_path, a=visits())
    (sets := tmp_path / "sets.jsonl").write_text('["member=false", "day=2026-01-06T00:00"]\n')
    assert list(supports("itemsets", table, "--from", "table", "--count", sets).values()) == [20]


def test_times_that_differ_stay_apart():
    times = ["10:00:00.1", "10:00:00.100", "10:00:00.01", "10:00:00", "10:00:00Z", "10:00+01:00"]
    table = pd.DataFrame({"at": [f"2026-01-05 {each}" for each in times] * 2, "fur": "no"})
    found = frequent_itemsets(table, columns="at", kind="all", min_count=1)
    assert sorted(each.support for each in found) == [2, 2, 2, 2, 4]


def test_columns_match_in_any_case_in_frames_jsonl_and_counted_sets(tmp_path):
    lower, upper = tickets(0, 90), tickets(0, 90).rename(columns=str.upper)
    for frames in ((lower, upper), (pl.from_pandas(lower), pl.from_pandas(upper))):
        changes = list(frequent_itemsets(frames[0], against=frames[1], max_size=1, kind="all"))
        assert [it.support for it in changes] == [it.support_before for it in changes] != []
    for name, frame in (("a", lower), ("b", upper)):
        frame.to_json(tmp_path / f"{name}.jsonl", orient="records", lines=True)
    compared = "itemsets", tmp_path / "a.jsonl", "--against", tmp_path / "b.jsonl", *SINGLES
    singles = supports(*compared, "--from", "table")
    assert singles == supports(*compared, "--from", "table", key="support_before")
    (sets := tmp_path / "sets.jsonl").write_bytes(jsonl([item] for item in singles))
    (table,) = written(tmp_path, upper=upper)
    assert supports("itemsets", table, "--from", "table", "--count", sets) == singles


def test_a_renamed_column_is_pointed_out(tmp_path):
    renamed = tickets(0, 90).rename(columns={"customer": "client"})
    now, before = written(tmp_path, now=tickets(0, 90), before=renamed)
    run = orepipe("itemsets", now, "--against", before, "--from", "table")
    assert 'only one side has "customer", and only the other has "client"' in run.stderr


def test_percentages_are_not_compared_with_fractions():
    shown = pd.DataFrame({"off": [f"{at}%" for at in range(40)], "fur": "no"})
    with pytest.raises(ArgumentError, match='`against`: "off" holds fractions'):
        frequent_itemsets(shown, against=shown.assign(off=[at / 100 for at in range(40)]))
    [change] = frequent_itemsets(shown, against=shown.assign(off=range(40)), top=1)
    assert change.support == change.support_before
    assert list(frequent_itemsets(shown, against=shown.assign(off=[1, 2] * 20), top=1))


def test_tables_that_were_binned_apart_are_not_compared(tmp_path):
    paths = written(tmp_path, now=tickets(0, 90), before=tickets(90, 200))
    now, before = (read_sets(path, layout="table") for path in paths)
    for other in (before, tickets(90, 200)):
        with pytest.raises(ArgumentError, match='"hours" has other bins'):
            frequent_itemsets(now, against=other)
    now, before = (read_sets(path, scale="hours=cuts:50") for path in paths)
    assert len(list(frequent_itemsets(now, against=before, top=3))) == 3


def test_counted_items_that_match_exactly_keep_their_counts():
    table = pd.DataFrame({"vip": [True, False, False] * 10, "Age": range(30), "Age >= 65": "?"})
    sets = [["Age<10"], ["Age >= 65=?"], ["vip=True"], ["vip=true"]]
    found = frequent_itemsets(table, count=sets, layout="table")
    assert [each.support for each in found] == [10, 30, 10, 0]
    marks = pd.DataFrame({"us": [True, True, False], "eu": False})
    assert [each.support for each in frequent_itemsets(marks, count=[["us"], ["US"]])] == [2, 0]
