"""Exports that hold the last weeks, or have their newest rows first, count each row once."""

import random
import shutil
from collections import Counter
from itertools import product

import pandas as pd
import pytest

from orepipe.formats.stream import state
from orepipe.miners.core.errors import DataError
from orepipe.miners.stream import Window
from tests.formats.test_logs import BEAT, Site
from tests.support import FIXTURES, jsonl, orepipe

START = 1_800_000_000


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def dated(rows, first=0):
    return [{"at": START + 60 * at, "items": row} for at, row in enumerate(rows, first)]


def counted(site):
    rows = site.run(stream=Window(10**6, min_count=1)).rows()
    return Counter(map(frozenset, rows.sets()))


def once(records):
    return Counter(frozenset(each["items"]) for each in records)


@pytest.mark.parametrize("seed", range(30))
def test_each_row_counts_once(tmp_path, seed):
    site, rng = Site(tmp_path, seed=seed), random.Random(seed)
    order, keeps = rng.choice([1, -1]), rng.choice(["all files", "the last file", "the name"])
    rows, start, stop = dated(site.fresh(9000)), 0, 0
    for day in range(5):
        start = rng.randint(start, max(start, stop - 20))
        stop += rng.choice([40, 300, 1500, 0] if day > 1 else [40, 1500])
        if keeps == "the last file":
            (site.folder / f"export-{day - 1}.jsonl").unlink(missing_ok=True)
        name = "export.jsonl" if keeps == "the name" else f"export-{day}.jsonl"
        site.put(name, jsonl(rows[start:stop][::order]))
        if keeps != "all files" or day == 4 or rng.random() < 0.5:
            assert counted(site) == once(rows[:stop])


def test_an_export_may_fill_the_gap_between_two(site):
    rows = dated(site.fresh(900))
    for name, start, stop in ("a", 0, 300), ("b", 600, 900), ("c", 250, 650):
        site.put(f"{name}.jsonl", jsonl(rows[start:stop]))
    assert counted(site) == once(rows)
    assert site.notes == []


def test_a_whole_export_on_a_day_without_sales(site):
    rows = dated(site.fresh(500))
    for day, stop in enumerate((300, 400, 400, 500)):
        site.put(f"export-{day}.jsonl", jsonl(rows[:stop]))
        assert site.run().seen == stop


def test_each_of_many_shops_has_its_own_export(site):
    shops = [dated(site.fresh(120), 1000 * shop) for shop in range(40)]
    for start in 0, 20:
        for shop, rows in enumerate(shops):
            site.put(f"shop{shop}.jsonl", jsonl(rows[start : start + 100]))
        assert site.run().seen == 40 * (start + 100)


def test_a_run_that_stops_half_way_still_knows_the_repeats(site):
    command = "streamcompress", site.folder, "--state", site.state, "--window", 9999
    lines = jsonl(dated(site.fresh(900))).splitlines(keepends=True)
    site.put("a.jsonl", b"".join(lines[300:]))
    site.put("b.jsonl", b"".join([*lines[:200], b"{bad\n", *lines[200:]]))
    assert orepipe(*command, "--top", 1, "--block-size", 50, "--every", 1, status=1).records
    assert 600 < state.load(str(site.state))[0].seen <= 800
    assert orepipe(*command, "--top", 1, "--skip-bad").records[0]["seen"] == 900


@pytest.mark.parametrize(("order", "kind"), [(1, "csv"), (-1, "csv"), (1, "xlsx")])
def test_a_window_of_time_over_exports_of_orders(site, order, kind):
    baskets = site.fresh(700)
    options = "--id-key o --items-key p --time-key at --window 5h --min-count 20".split()
    save = pd.DataFrame.to_excel if kind == "xlsx" else pd.DataFrame.to_csv

    def mined(name, start, stop, *more):
        numbers, path = range(start, stop)[::order], site.folder / f"{name}.{kind}"
        lines = [(at, START + 60 * at, item) for at in numbers for item in baskets[at]]
        save(pd.DataFrame(lines, columns=["o", "at", "p"]), path, index=False)
        return orepipe("streamcompress", path, *options, *more).records

    for start, stop in (0, 400), (100, 500), (200, 700):
        found = mined("export", start, stop, "--state", site.state)
        assert found[0]["seen"] == stop
    assert found == mined("all", 0, 700)


def test_an_earlier_export_that_is_written_again_keeps_its_last_row(site):
    lines = [f"{START + at},p{at * at % 1009},{at % 2}\n" for at in range(900)]
    command = "streamcompress", site.folder, "--from", "table", "--min-support", 0.3
    for name, start in ("a", 0), ("b", 100), ("c", 200), ("b", 100):
        site.put(f"{name}.csv", "".join(["at,p,n\n", *lines[start : start + 700]]).encode())
        seen = orepipe(*command, "--state", site.state).records[0]["seen"]
    assert seen == 900


def test_an_exports_limit_may_cut_its_oldest_basket(site):
    rows = dated(site.fresh(500))
    site.put("export.jsonl", jsonl(rows[:400]))
    site.run()
    site.put("export.jsonl", jsonl([rows[10] | {"items": ["cut"]}, *rows[11:]]))
    assert site.run().seen == 500


@pytest.mark.parametrize("place", [300, 597])
def test_an_export_that_has_lost_a_counted_row_is_no_plain_overlap(site, place):
    rows = dated(site.fresh(900))
    site.put("a.jsonl", jsonl(rows[:600]))
    site.run()
    site.put("b.jsonl", later := jsonl(rows[100:place] + rows[place + 1 :]))
    assert site.run().seen == 600 + 799
    assert "a.jsonl, which so count twice" in site.notes[0]
    site.put("a.jsonl", later)
    with pytest.raises(DataError, match="no longer the ones"):
        site.run(site.folder / "a.jsonl")


def test_an_export_with_its_newest_rows_first_may_be_met_half_written(site):
    rows = dated(site.fresh(800))[::-1]
    site.put("a.jsonl", jsonl(rows[100:]))
    for part in rows[:300], rows[300:700]:
        site.put("b.jsonl", jsonl(part), "ab")
        assert site.run().seen == 800


def test_an_edit_between_the_sampled_rows_of_a_log_is_still_refused(site):
    rows = dated(site.fresh(2000))
    site.put("a.jsonl", jsonl(rows[:1500]))
    site.run()
    rows[701]["items"] = ["returned"]
    site.put("a.jsonl", jsonl(rows))
    with pytest.raises(DataError, match="no longer the ones"):
        site.run()


@pytest.mark.parametrize(("period", "size"), [(10, 72), (100, 140), (1000, 600), (200, 200)])
def test_rounds_of_checks_are_no_overlap(site, period, size):
    rows = dated([f"host{at % period}"] for at in range(6 * size))
    for hour in range(6):
        site.put(f"hour-{hour}.jsonl", jsonl(rows[hour * size :][:size]))
    assert counted(site) == once(rows)


@pytest.mark.parametrize("seed", range(12))
def test_nor_are_checks_whose_lines_recur_on_other_hosts_or_within_a_minute(site, seed):
    rng, rows = random.Random(seed), []
    services, rounds_per_stamp, hosts = rng.choice([8, 40]), rng.choice([1, 2, 30]), seed % 3 + 1
    for host, part in product(range(hosts), range(3)):
        records = [
            {"at": START + turn // rounds_per_stamp, "items": [f"s{at}", rng.random() > 0.01]}
            for turn, at in product(range(25 * part, 25 * part + 25), range(services))
        ]
        site.put(f"web{host}-{part}.jsonl", jsonl(records))
        rows += records
    assert site.run().seen == len(rows)


def test_nor_is_one_check_that_fails_on_both_sides_of_a_rotation(site):
    def rounds(*failures):
        checks = product(failures, range(8))
        return [{"day": "2027-01-31", "items": [f"s{at}", at != down]} for down, at in checks]

    site.put("a.jsonl", jsonl(rounds(*[None] * 20, 2, None)))
    site.put("b.jsonl", jsonl(rounds(None, 2, *[None] * 20)))
    assert site.run().seen == 2 * 22 * 8


@pytest.mark.parametrize("size", [1, 30])
@pytest.mark.parametrize("names", [("a/ev.jsonl.1", "b/ev.jsonl"), ("ev.jsonl.1", "ev.jsonl")])
def test_heartbeats_of_other_dates_are_no_copy(site, names, size):
    for name, rows, first in zip(names, (size, 50), (0, 1000), strict=True):
        (site.folder / name).parent.mkdir(exist_ok=True)
        site.put(name, jsonl(dated(BEAT * rows, first)))
    assert (site.run().seen, site.notes) == (size + 50, [])


def test_without_dates_an_overlap_is_only_pointed_out(site):
    rows = site.fresh(400)
    site.put("a.jsonl", jsonl(rows[:300]))
    site.put("b.jsonl", jsonl(rows[100:]))
    assert site.run().seen == 600
    assert "a.jsonl, which so count twice" in site.notes[0]


def test_a_saved_state_knows_an_export_that_is_gone(site):
    """The fixture has counted the first 300 of these rows."""
    shutil.copy(FIXTURES / "exports-v8.state", site.state)
    rows = dated([f"p{at * at % 1009}"] for at in range(400))
    site.put("export.jsonl", jsonl(rows[100:]))
    assert counted(site) == once(rows)
