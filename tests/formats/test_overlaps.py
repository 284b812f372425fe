"""Exports that hold the last weeks, or have their newest rows first, count each row once."""

import random
from collections import Counter

import pytest

from orepipe.formats.stream import state
from orepipe.miners.core.errors import DataError
from orepipe.miners.stream import Window
from tests.formats.test_logs import BEAT, Site
from tests.support import jsonl, orepipe

ROUTINE = [[f"step{step}"] for step in range(100)]


def counted(site):
    rows = site.run(stream=Window(10**6, min_count=1)).rows()
    return Counter(map(frozenset, rows.sets()))


def once(rows):
    return Counter(map(frozenset, rows))


@pytest.mark.parametrize("seed", range(24))
def test_each_row_counts_once(tmp_path, seed):
    site, rng = Site(tmp_path, seed=seed), random.Random(seed)
    order, keeps = rng.choice([1, -1]), rng.choice(["all files", "the last file", "the name"])
    rows, start, stop = site.fresh(9000), 0, 0
    for day in range(5):
        start = rng.randint(start, max(start, stop - 30))
        stop += rng.choice([40, 300, 1500])
        if keeps == "the last file":
            (site.folder / f"export-{day - 1}.jsonl").unlink(missing_ok=True)
        name = "export.jsonl" if keeps == "the name" else f"export-{day}.jsonl"
        site.put(name, jsonl(rows[start:stop][::order]))
        if keeps != "all files" or day == 4 or rng.random() < 0.5:
            assert counted(site) == once(rows[:stop])


def test_an_export_may_fill_the_gap_between_two(tmp_path):
    site = Site(tmp_path)
    rows = site.fresh(900)
    for name, start, stop in ("a", 0, 300), ("b", 600, 900), ("c", 250, 650):
        site.put(f"{name}.jsonl", jsonl(rows[start:stop]))
    assert counted(site) == once(rows)
    assert [each.partition(": ")[2][:20] for each in site.notes] == [
        "its rows 351 to 400 ",
        "its rows 1 to 50 wer",
    ]


def test_a_run_that_stops_half_way_still_knows_the_repeats(tmp_path):
    log, saved = tmp_path / "b.jsonl", tmp_path / "state"
    command = "streamcompress", tmp_path, "--state", saved, "--window", 9999, "--min-count", 1
    lines = jsonl(Site(tmp_path).fresh(900)).splitlines(keepends=True)
    (tmp_path / "a.jsonl").write_bytes(b"".join(lines[300:]))
    log.write_bytes(b"".join([*lines[:200], b"{bad\n", *lines[200:]]))
    assert orepipe(*command, "--block-size", 50, "--every", 1, status=1).records
    assert 600 < state.load(str(saved))[0].seen <= 800
    assert orepipe(*command, "--skip-bad").records[0]["seen"] == 900


@pytest.mark.parametrize("order", [1, -1])
def test_a_window_of_time_over_exports_of_orders(tmp_path, order):
    rng = random.Random(1)
    baskets = [rng.sample("abcdefgh", rng.randint(1, 4)) for _ in range(700)]
    options = "--id-key o --items-key p --time-key at --window 5h --min-count 20".split()

    def export(name, start, stop):
        numbers = range(start, stop)[::order]
        lines = [f"{at},{10**9 + 60 * at},{item}\n" for at in numbers for item in baskets[at]]
        (tmp_path / name).write_text("o,at,p\n" + "".join(lines))
        return tmp_path / name

    for start, stop in (0, 400), (100, 500), (100, 500), (200, 700):
        run = orepipe(
            "streamcompress", export("e.csv", start, stop), *options, "--state", tmp_path / "s"
        )
        assert (
            run.records == orepipe("streamcompress", export("all.csv", 0, stop), *options).records
        )
        assert run.records[0]["seen"] == stop


@pytest.mark.parametrize("name", ["a.jsonl", "b.jsonl"])
def test_an_export_in_which_counted_rows_have_changed_is_refused(tmp_path, name):
    site = Site(tmp_path)
    rows = site.fresh(900)
    site.put("a.jsonl", jsonl(rows[:600]))
    site.run()
    rows[597] = ["returned"]
    site.put(name, jsonl(rows[100:]))
    with pytest.raises(DataError, match=r"no longer the ones|some have changed since"):
        site.run()
    assert state.load(str(site.state))[0].seen == 600


@pytest.mark.parametrize("fill", [lambda site, size: BEAT * size, Site.fresh])
def test_two_days_that_end_with_one_routine_are_no_overlap(tmp_path, fill):
    site = Site(tmp_path)
    for day, size in enumerate((3000, 1000)):
        site.append([[f"day{day}"], *fill(site, size), *ROUTINE], f"day-{day}.jsonl")
    site.check(quietly=False)
    assert "count again" in site.notes[0]


@pytest.mark.parametrize("period", [10, 40, 100])
@pytest.mark.parametrize("rounds", [1, 2, 9])
def test_rounds_of_checks_that_midnight_cuts_are_no_overlap(tmp_path, period, rounds):
    site, cut = Site(tmp_path), period // 3
    site.append(ROUTINE[:period] * 30 + ROUTINE[:cut], "day-1.jsonl")
    site.append(ROUTINE[cut:period] + ROUTINE[:period] * (rounds - 1), "day-2.jsonl")
    site.check(quietly=False)
