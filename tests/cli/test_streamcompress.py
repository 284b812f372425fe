import json
import random
import signal
import subprocess
from contextlib import contextmanager

import pytest

from orepipe.miners.stream import Stream
from tests.cli.contract import Contract
from tests.miners.stream.oracle import check_promises, drifting
from tests.support import ENVIRONMENT, OREPIPE, SAMPLES, jsonl, orepipe

ORDERS = SAMPLES / "orders.jsonl"
CONTRACT = Contract(["--min-support", "10%", "--block-size", "150"], ORDERS.read_bytes())

ROWS = drifting(random.Random(3), 200)
OPTIONS = ["--min-support", "0.2", "--delta", "0.2", "--block-size", "30"]


def summarise(*arguments, **options):
    usual = zip(OPTIONS[::2], OPTIONS[1::2], strict=True)
    kept = [word for pair in usual if pair[0] not in arguments for word in pair]
    return orepipe("streamcompress", *kept, *arguments, **options)


def patterns(records):
    return [
        (tuple(each["items"]), each["support"], each["support_max"], "below_threshold" in each)
        for each in records
    ]


def expected(rows):
    stream = Stream("0.2", "0.2", block_size=30)
    stream.update(rows)
    return stream.patterns()


@contextmanager
def slow_pipe(*arguments):
    command = [OREPIPE, "streamcompress", *OPTIONS, *map(str, arguments)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=ENVIRONMENT, bufsize=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def snapshot_of(process, rows):
    """Reads the snapshot that the rows should give, while the process waits for more."""
    wanted = expected(rows)
    records = [json.loads(process.stdout.readline()) for _ in wanted]
    assert patterns(records) == wanted
    assert {each["seen"] for each in records} == {len(rows)}


def test_keeps_the_promises_and_agrees_with_the_library():
    records = summarise(stdin=ROWS).records
    check_promises(ROWS, patterns(records), "0.2", "0.2")
    assert patterns(records) == expected(ROWS)
    assert any(each["support"] < each["support_max"] for each in records)


def test_a_representative_below_the_threshold_says_so():
    rows = [["a", "b"]] * 4 + [["a"], ["b"]] + [[]] * 4
    outcome = orepipe("streamcompress", "--min-count", 5, "--delta", "20%", stdin=rows)
    assert outcome.records == [
        {"items": ["a", "b"], "support": 4, "support_max": 4, "seen": 10, "below_threshold": True}
    ]


def test_every_writes_snapshots_and_the_last_one_once():
    records = summarise("--every", 2, stdin=ROWS).records
    for seen in (60, 120, 180, 200):
        assert patterns(each for each in records if each["seen"] == seen) == expected(ROWS[:seen])
    assert patterns(summarise("--every", 2, stdin=ROWS[:60]).records) == expected(ROWS[:60])


def test_csv_has_one_header_and_fimi_the_sure_support():
    options = ["streamcompress", "--min-support", "1", "--block-size", 1, "--every", 1, "--to"]
    assert orepipe(*options, "csv", stdin=[["b", "a"]] * 2).text.splitlines() == [
        "items,support,support_max,seen,below_threshold",
        '"a, b",1,1,1,false',
        '"a, b",2,2,2,false',
    ]
    assert orepipe(*options, "fimi", stdin=[["b", "a"]] * 2).text == "a b (1)\na b (2)\n"


def test_a_slow_pipe_is_answered_without_more_input():
    with slow_pipe("--every", 1) as process:
        process.stdin.write(jsonl(ROWS[:37]))
        snapshot_of(process, ROWS[:30])
        for _ in range(2):
            process.send_signal(signal.SIGUSR1)
            snapshot_of(process, ROWS[:37])
        process.stdin.write(jsonl(ROWS[37:60]))
        snapshot_of(process, ROWS[:60])


def test_the_limit_is_for_each_snapshot():
    most = max(len(expected(ROWS[:seen])) for seen in (90, 180, 200))
    summarise("--every", 3, "--limit", most, stdin=ROWS)
    outcome = summarise("--limit", 2, stdin=ROWS, status=1)
    assert len(outcome.records) == 2
    assert "more than 2 patterns; raise --delta" in outcome.stderr


def test_exact_reads_files_twice(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(jsonl(ROWS[:70]) + b"{bad\n")
    (tmp_path / "b.jsonl").write_bytes(jsonl(ROWS[70:]))
    outcome = summarise(tmp_path, "--exact", "--budget", 0, "--skip-rows", 9, "--skip-bad")
    check_promises(ROWS[9:], patterns(outcome.records), "0.2", "0.2", exact=True)
    assert outcome.stderr.count("a.jsonl:71") == 1


def test_skip_rows_passes_over_the_first_rows():
    assert patterns(summarise("--skip-rows", 45, stdin=ROWS).records) == expected(ROWS[45:])
    assert summarise("--skip-rows", 999, stdin=ROWS).records == []


@pytest.mark.parametrize("block_size", [1, 100_000])
def test_long_rows_do_not_blow_up(block_size):
    rng = random.Random(1)
    rows = [["a", str(rng.randrange(500))] for _ in range(20_000)]
    for at in range(30):
        rows[at * 600] = [str(item) for item in rng.sample(range(70), 60)]
    options = ["streamcompress", "--min-support", "2%", "--block-size", block_size]
    assert [each["items"] for each in orepipe(*options, stdin=rows).records] == [["a"]]
    assert len(orepipe(*options, stdin=[list(range(28))]).records) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give either --min-support"),
        ("--min-support 5", "did you mean 5% or --min-count 5?"),
        ("--min-count 5 --state s", "--min-count needs the whole input"),
        ("--min-count 5 --every 1", "cannot go with --every; use --min-support"),
        ("--min-support 5% --emit all --state s", "--emit needs the whole input"),
        ("--min-support 5% --exact --every 1", "--exact needs the whole input"),
        ("--min-support 5% --exact", "needs files and not a pipe"),
        ("--min-support 5% --delta 1", "--delta must be at least 0 and below 1"),
        ("--min-support 5% --emit all --delta 0.1", "takes no --delta"),
        ("--min-support 5% --min-confidence 0.5", "is only for --emit rules"),
        ("--min-support 5% --state s -o s", "is the same file as"),
        ("--min-support 5% --state /dev/null", "--state needs a file of its own"),
        ("--min-count 5 --budget 9", "--budget does not go with --min-count"),
        ("--min-count 5 --block-size 9", "--block-size has no effect with --min-count"),
        ("--min-count 5 --changes", "--changes needs --window"),
        ("--min-count 5 --window 24h", "--window 24h needs --time-key"),
        ("--min-count 5 --window 9 --time-key t", "--time-key needs a --window of time"),
        ("--min-count 5 --window 2w", "a number of rows, or a time such as"),
        ("--min-count 5 --window 0", "--window must be"),
        ("--min-count 5 --window 9 --changes --emit rules", "does not go with --emit rules"),
    ],
)
def test_options_that_do_not_go_together(arguments, message, tmp_path):
    assert message in orepipe("streamcompress", *arguments.split(), status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())
