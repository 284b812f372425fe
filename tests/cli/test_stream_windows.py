"""`streamcompress --window`, and `Window`."""

import json
import random
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from itertools import combinations

import pytest

from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.itemsets import Change, frequent_itemsets
from orepipe.miners.itemsets.query import ItemsetQuery
from orepipe.miners.stream import Stream, Window, changes, recent
from tests.cli.test_streamcompress import ROWS, patterns, slow_pipe
from tests.miners.stream.oracle import check_promises, drifting
from tests.support import jsonl, orepipe


def supports(rows):
    subsets = (combinations(sorted(row), size + 1) for row in rows for size in range(len(row)))
    return Counter(items for each in subsets for items in each)


def timed(rows, rng):
    """About a row a minute, out of order and with ties."""
    return [{"t": 60 * (at + rng.randint(0, 30)), "items": row} for at, row in enumerate(rows)]


def between(records, span, ago):
    start, end = span * (ago + 1), span * ago
    newest = max(each["t"] for each in records)
    return [each["items"] for each in records if newest - start < each["t"] <= newest - end]


def windowed(*arguments, **options):
    return orepipe("streamcompress", "--window", *arguments, **options)


@pytest.mark.parametrize("seed", range(30))
def test_windows_and_changes_equal_brute_force(seed, monkeypatch):
    monkeypatch.setattr(recent, "_SLACK", 5)
    monkeypatch.setattr(recent, "_SMALL_PART", 8)
    monkeypatch.setattr(recent, "_LARGEST_PART", 16)
    rng = random.Random(seed)
    records, size = timed(drifting(rng, 150), rng), rng.randint(1, 60)
    by_time = seed % 2
    span = {"window": timedelta(minutes=size), "time_key": "t"} if by_time else {"window": size}
    window, seen = Window(**span, min_support="0.2", delta="0.2", jobs=1), 0
    window.summary = replace(window.summary, spare=5)
    while seen < len(records):
        window.update(records[seen : seen + rng.randint(1, 40)])
        seen = window.seen
        if by_time:
            now, before = (between(records[:seen], 60 * size, ago) for ago in (0, 1))
        else:
            rows = [each["items"] for each in records[:seen]]
            now, before = rows[-size:], rows[-2 * size : -size]
        check_promises(now, window.patterns(), "0.2", "0.2", exact=True)
        new, old = supports(now), supports(before)
        assert dict(frequent_itemsets(window.rows(), min_count=1)) == new
        frequent = [s for s in new | old if 5 * new[s] >= len(now) or 5 * old[s] >= len(before)]
        wanted = [(s, new[s], len(now), old[s], len(before)) for s in frequent if before]
        found = list(window.changes("all"))
        assert sorted(found) == sorted(wanted)
        shifts = [abs(Fraction(a, n) - Fraction(b, m)) for _, a, n, b, m in found]
        assert shifts == sorted(shifts, reverse=True)


@pytest.mark.parametrize("seed", range(30))
def test_the_changes_of_windows_that_share_a_search_equal_brute_force(seed):
    rng = random.Random(seed)
    rows, size = drifting(rng, 500), rng.choice([5, 20, 64, 150])
    first = rng.randint(size + 1, 2 * size + 20)
    stops = [first, *sorted(rng.sample(range(first + 1, first + size), 4))]
    window, states = Window(size, "0.15"), []
    for stop in stops:
        window.update(rows[window.seen : stop])
        states.append(window.summary)
    query = ItemsetQuery(Threshold.of("0.15", None))
    assert changes.can_share(states[0], states[-1], query)
    for stop, answer in zip(stops, changes.shared_changes(states, query), strict=True):
        now, before = rows[:stop][-size:], rows[:stop][-2 * size : -size]
        new, old = supports(now), supports(before)
        frequent = [s for s in new | old if max(new[s] / size, old[s] / len(before)) >= 0.15]
        wanted = [
            (s, new[s], size, old[s], len(before))
            for s in frequent
            if not any(set(s) < set(t) and (new[s], old[s]) == (new[t], old[t]) for t in frequent)
        ]
        wanted.sort(key=lambda it: (-abs(it[1] * it[4] - it[3] * it[2]), -it[1], it[0]))
        assert list(answer.results(Change, None, 0)) == wanted


@pytest.mark.parametrize("most_sets", [3, 1000])
def test_changes_are_the_same_whether_or_not_windows_share_a_search(most_sets):
    program = (
        f"from orepipe.miners.stream import changes; changes.MOST_SHARED_SETS = {most_sets};"
        "from orepipe.cli.main import main; main()"
    )
    options = "40 --min-count 4 --changes --block-size 3 --every 1 --jobs".split()
    command = [sys.executable, "-c", program, "streamcompress", "--window", *options, "2"]
    shared = subprocess.run(command, input=jsonl(ROWS), capture_output=True, check=True).stdout
    assert shared.decode() == windowed(*options, 1, stdin=ROWS).text != ""


def test_only_the_rows_of_two_windows_are_kept():
    window = Window(100, "10%")
    window.update([["a", str(number)] for number in range(100_000)])
    assert len(window.summary.numbers) < 25_000
    assert sum(len(part.rows) for part in window.summary.parts) < 25_000


@pytest.mark.parametrize("emit", ["", "closed", "maximal", "all", "rules"])
def test_each_snapshot_is_a_run_over_its_window(emit, tmp_path):
    options = ["--min-count", 4, *(["--emit", emit] if emit else [])]
    every = [50, *options, "--block-size", 40, "--every", 2, "--state", tmp_path / "state"]
    records = windowed(*every, stdin=ROWS[:80]).records + windowed(*every, stdin=ROWS[80:]).records
    assert {each["seen"] for each in records} == {80, 160, 200}
    for seen in (80, 200):
        alone = orepipe("streamcompress", *options, stdin=ROWS[seen - 50 : seen]).records
        wanted = [each | {"seen": seen, "rows": 50} for each in alone]
        assert [each for each in records if each["seen"] == seen] == wanted


def test_csv_has_one_header():
    options = [1, "--min-count", 1, "--emit", "all", "--block-size", 1, "--every", 1, "--to", "csv"]
    lines = windowed(*options, stdin=[["a"], ["b"]]).text.splitlines()
    assert lines == ["items,support,seen,rows", '"a",1,1,1', '"b",1,2,1']


def test_changes_finds_a_shift_and_counts_what_was_under_the_threshold():
    start = datetime(2027, 1, 1, tzinfo=UTC)
    rng, records = random.Random(1), []
    for minute in range(2 * 1440):
        is_planted = minute % (4 if minute >= 1440 else 40) == 0
        items = rng.sample("abcdef", 2) + ["eu", "error"] * is_planted
        records.append({"at": (start + timedelta(minutes=minute)).isoformat(), "items": items})
    found = windowed("24h", "--time-key", "at", "--changes", "--min-support", "5%", stdin=records)
    assert found.records[0] == {
        "items": ["error", "eu"],
        "support": 360,
        "rows": 1440,
        "support_before": 36,
        "rows_before": 1440,
        "seen": 2880,
    }


@pytest.mark.parametrize(
    ("record", "cause"), [({"items": ["a"]}, 'no "t"'), ({"t": "noon", "items": ["a"]}, '"noon"')]
)
def test_a_row_without_a_time_is_refused(record, cause):
    options, rows = ["1h", "--time-key", "t", "--min-count", 1], [{"t": 5, "items": ["b"]}, record]
    message = windowed(*options, stdin=rows, status=1).stderr
    assert "<stdin>:2: " in message
    assert cause in message
    assert windowed(*options, "--skip-bad", stdin=rows).records[0]["rows"] == 1


def test_a_window_of_time_needs_its_key():
    with pytest.raises(ArgumentError, match="needs `time_key`"):
        Window("24h", "5%")


def test_kill_9_leaves_a_whole_window(tmp_path):
    options = ["--window", 50, "--state", tmp_path / "state"]
    with slow_pipe(*options, "--every", 2) as process:
        process.stdin.write(jsonl(ROWS[:70]))
        assert json.loads(process.stdout.readline())["seen"] == 60
        process.send_signal(signal.SIGKILL)
    rest = ["--min-support", "0.3", "--delta", "0.2", "--skip-rows", 60]
    records = orepipe("streamcompress", *options, *rest, stdin=ROWS[:90]).records
    check_promises(ROWS[40:90], patterns(records), "0.3", "0.2", exact=True)


def test_another_window_is_refused(tmp_path):
    options = ["streamcompress", "--min-support", "0.2", "--state", tmp_path / "state"]
    orepipe(*options, "--window", 50, stdin=ROWS)
    for other in ([], ["--window", 60]):
        assert "was made with --window 50;" in orepipe(*options, *other, status=1).stderr


def test_the_bins_of_a_table_stay_between_runs(tmp_path):
    log = tmp_path / "log.csv"
    options = ["1h", log, "--time-key", "t", "--from", "table", "--min-count", 1, "--state"]
    log.write_text("t,ms\n" + "".join(f"{at},{at}\n" for at in range(300)))
    first = windowed(*options, tmp_path / "state").records
    with log.open("a") as file:
        file.write("".join(f"{at},{at}\n" for at in range(900, 960)))
    second = windowed(*options, tmp_path / "state").records
    assert sorted(each["items"] for each in first) == sorted(each["items"] for each in second)
    assert [each["support"] for each in second] == [160, 100, 100]


def test_a_stream_takes_the_options_for_tables():
    stream = Stream("50%", scale="ms=cuts:100")
    stream.update([{"ms": 5}, {"ms": 7}, {"ms": 500}])
    assert stream.patterns() == [(("ms<100",), 2, 2, False)]


def test_changes_need_no_threshold(tmp_path):
    (before := tmp_path / "before.jsonl").write_bytes(jsonl(ROWS[-100:-50]))
    for top in ([], ["--top", 3], ["--top", 3, "--min-count", 9]):
        wanted = orepipe("itemsets", "--against", before, *top, stdin=ROWS[-50:]).records
        found = windowed(50, "--changes", *top, stdin=ROWS).records
        assert found == [each | {"seen": len(ROWS)} for each in wanted] != []
    window = Window(50)
    window.update(ROWS)
    assert [list(it.items) for it in window.changes(top=3)] == [it["items"] for it in wanted]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("--top 4", "itemsets --top 4"),
        ("--top 4 --delta 0 --min-count 3", "itemsets --top 4"),
        ("--emit all", "itemsets --kind all"),
        ("--emit rules --top 4", "rules --top 4"),
    ],
)
def test_top_means_what_it_does_elsewhere(ours, theirs):
    def keys(outcome):
        return [[each.get(key) for key in ("items", "if", "support")] for each in outcome.records]

    wanted = keys(orepipe(*theirs.split(), stdin=ROWS[-60:]))
    assert keys(windowed(60, *ours.split(), stdin=ROWS)) == wanted != []
    assert keys(orepipe("streamcompress", *ours.split(), stdin=ROWS[-60:])) == wanted


def test_a_table_for_each_snapshot():
    options = ["--min-count", 2, "--every", 1, "--block-size", 2, "--to", "table", "--top", 1]
    text = windowed(3, *options, stdin=[["a"], ["a", "b"], ["b"], ["b"]]).stdout
    header = " support  support max     share  items\n"
    assert text.decode() == (
        f"After 2 rows:\n{header}       2            2   100.00%  a\n\n"
        f"After 4 rows:\n{header}       3            3   100.00%  b\n"
    )


def test_snapshots_that_are_mined_at_once_come_in_order_and_before_an_error():
    options = [30, "--min-count", 3, "--every", 1, "--block-size", 7]
    rows = jsonl(ROWS) + b"{\n"
    one, four = (windowed(*options, "-j", jobs, stdin=rows, status=1).records for jobs in (1, 4))
    assert one == four
    assert one[-1]["seen"] == len(ROWS) // 7 * 7


@pytest.mark.parametrize("kind", ["closed", "all", "maximal"])
def test_the_top_changes_are_the_first_of_all(kind):
    rng = random.Random(5)
    for _ in range(40):
        shares = [[rng.random() ** 2 for _ in range(9)] for _ in range(2)]
        window = Window(120, min_count=rng.choice([None, 20]))
        for side, size in zip(shares, (rng.randint(1, 120), 120), strict=True):
            rows = [[at for at, it in enumerate(side) if rng.random() < it] for _ in range(size)]
            window.update([*row, 9] if 0 in row else row for row in rows)
        top = rng.randint(1, 6)
        assert list(window.changes(kind, top)) == list(window.changes(kind, 0))[:top]
