"""`streamcompress --state`."""

import gzip
import os
import resource
import shutil
import signal
import time

import pytest

from orepipe.formats.stream import state as stream_state
from orepipe.formats.stream.resume import resume
from orepipe.miners.core.errors import DataError
from orepipe.miners.stream import Stream
from tests.cli.test_streamcompress import (
    ROWS,
    expected,
    patterns,
    slow_pipe,
    snapshot_of,
    summarise,
)
from tests.miners.stream.oracle import check_promises
from tests.support import FIXTURES, jsonl, orepipe


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.jsonl"


@pytest.fixture
def counts(state):
    """Runs the cron line, which must quietly give the results of these rows."""

    def check(rows, *arguments):
        outcome = summarise("--state", state, *arguments)
        assert outcome.stderr == ""
        assert {each["seen"] for each in outcome.records} == {len(rows)}
        assert patterns(outcome.records) == expected(rows)

    return check


def saved_rows(state):
    return stream_state.load(str(state))[0].seen


@pytest.mark.parametrize(
    "options", [[], ["--budget", 0], ["--delta", 0, "--block-size", 999]], ids=str
)
def test_two_halves_end_as_the_whole_does(state, options):
    summarise("--state", state, *options, stdin=ROWS[:77])
    second = summarise("--state", state, *options, stdin=ROWS[77:])
    assert second.stdout == summarise(*options, stdin=ROWS).stdout


def test_a_rerun_or_a_grown_log_counts_no_row_twice(counts, log):
    for size in (5, 100, 200):
        log.write_bytes(jsonl(ROWS[:size]))
        counts(ROWS[:size], log)
    counts(ROWS, log, log)
    os.utime(log, (1, 1))
    counts(ROWS, log)


@pytest.mark.parametrize("compressed", [False, True])
def test_a_rotated_log_is_followed(counts, log, compressed):
    log.write_bytes(jsonl(ROWS[:50]))
    counts(ROWS[:50], log)
    log.write_bytes(jsonl(ROWS[:80]))
    old = log.with_name("log.jsonl.1.gz" if compressed else "yesterday")
    if compressed:
        old.write_bytes(gzip.compress(log.read_bytes()))
    else:
        log.rename(old)
    log.write_bytes(jsonl(ROWS[80:]))
    for _ in range(2):
        counts(ROWS, old, log)


def test_a_log_file_beside_the_rows_is_not_read(counts, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    (folder / "rows.jsonl").write_bytes(jsonl(ROWS))
    (folder / "cron.log").write_text("started")
    counts(ROWS, folder, "--from", "jsonl")


def test_a_folder_yields_its_log_files_once_their_format_is_named(counts, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    (folder / "app.log.1.gz").write_bytes(gzip.compress(jsonl(ROWS[:50])))
    (folder / "app.log").write_bytes(jsonl(ROWS[50:]))
    (folder / "notes.txt").write_text("no rows")
    assert "their format with --from" in summarise(folder, status=1).stderr
    for _ in range(2):
        counts(ROWS, folder, "--from", "jsonl")
    refusal = orepipe("itemsets", folder, "--from", "jsonl", status=1).stderr
    assert refusal.endswith("name the files themselves\n")


def test_a_second_file_with_the_same_rows_counts_too(counts, tmp_path):
    for day in (1, 2):
        (path := tmp_path / f"log.{day}.jsonl").write_bytes(jsonl(ROWS[:40]))
        counts(ROWS[:40] * day, path)


def test_a_file_whose_counted_rows_changed_is_refused(state, log):
    log.write_bytes(jsonl(ROWS[:100]))
    summarise("--state", state, log)
    log.write_bytes(jsonl(ROWS[:50] + ROWS[51:]))
    assert "first 100 rows are no longer" in summarise("--state", state, log, status=1).stderr
    assert saved_rows(state) == 100


def test_a_half_written_line_is_read_again(counts, tmp_path):
    log = tmp_path / "log.dat"
    log.write_text("tea jam\ntea ja")
    counts([["tea", "jam"], ["tea", "ja"]], log)
    log.write_text("tea jam\ntea jam bun\nbun")
    rows = [["tea", "jam"], ["tea", "jam", "bun"], ["bun"]]
    counts(rows, log)
    counts(rows, log)
    (other := tmp_path / "other.dat").write_text("tea\n")
    counts([*rows, ["tea"]], other)
    counts([*rows, ["tea"]], other, log)
    log.write_text("tea jam\ntea jam bun\nbun tea\njam\n")
    counts([*rows, ["tea"], ["jam"]], log)


def test_a_log_of_half_a_line_is_followed_through_rotation(counts, tmp_path):
    log, old = tmp_path / "log.dat", tmp_path / "log.1.dat"
    log.write_text("tea")
    counts([["tea"]], log)
    log.write_text("tea jam\n")
    log.rename(old)
    log.write_text("tea bun\n")
    counts([["tea", "jam"], ["tea", "bun"]], old, log)


def test_a_line_that_grows_into_half_a_character_counts_once(counts, state, tmp_path):
    log = tmp_path / "log.dat"
    for text in (b"tea\ncaf", b"tea\ncaf\xc3"):
        log.write_bytes(text)
        summarise("--state", state, log)
    log.write_bytes("tea\ncafé\n".encode())
    counts([["tea"], ["café"]], log)


def test_half_a_line_of_json_waits_for_the_next_run(counts, state, log):
    log.write_bytes(jsonl(ROWS[:10])[:-2])
    assert "log.jsonl:10: the last line is not finished" in summarise("--state", state, log).stderr
    log.write_bytes(jsonl(ROWS[:20]))
    counts(ROWS[:20], log)


def test_a_bad_line_leaves_the_last_snapshot(counts, state, log):
    log.write_bytes(jsonl(ROWS[:70]) + b"{bad\n" + jsonl(ROWS[70:]))
    message = summarise("--state", state, "--every", 1, log, status=1).stderr
    assert "log.jsonl:71: " in message
    assert f"{state} holds 60 rows of this run" in message
    log.write_bytes(jsonl(ROWS))
    counts(ROWS, log)


def test_a_skipped_line_is_reported_once(counts, state, log):
    log.write_bytes(b"{bad\n" + jsonl(ROWS[:70]))
    assert "log.jsonl:1: " in summarise("--state", state, "--skip-bad", log).stderr
    log.write_bytes(b"{bad\n" + jsonl(ROWS))
    counts(ROWS, log, "--skip-bad")


def test_a_failed_pipe_goes_on_with_skip_rows(state):
    broken = jsonl(ROWS[:70]) + b"{bad\n"
    failure = summarise("--state", state, "--every", 1, stdin=broken, status=1)
    assert "give --skip-rows 60" in failure.stderr
    outcome = summarise("--state", state, "--skip-rows", 60, stdin=ROWS)
    assert patterns(outcome.records) == expected(ROWS)


def test_sigterm_saves_every_row_and_a_second_run_is_locked_out(state):
    with slow_pipe("--state", state, "--every", 1) as process:
        process.stdin.write(jsonl(ROWS[:37]))
        snapshot_of(process, ROWS[:30])
        assert "locked by another run" in summarise("--state", state, status=1).stderr
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
        assert b"holds 37 rows" in process.stderr.read()
    assert patterns(summarise("--state", state, stdin=ROWS[37:]).records) == expected(ROWS)


def test_kill_9_leaves_a_whole_snapshot(state):
    rows = ROWS * 5
    for delay in (0, 0.003, 0.02):
        with slow_pipe("--state", state, "--every", 1) as process:
            process.stdin.write(jsonl(rows[saved_rows(state) if state.exists() else 0 :][:300]))
            process.stdout.readline()
            time.sleep(delay)
            process.send_signal(signal.SIGKILL)
        assert saved_rows(state) % 30 == 0
    (state.parent / ".state.0123abcd.tmp").write_text("a draft")
    outcome = summarise("--state", state, "--skip-rows", saved_rows(state), stdin=rows)
    assert patterns(outcome.records) == expected(rows)
    assert sorted(os.listdir(state.parent)) == ["state", "state.lock"]


def test_a_full_disk_leaves_the_old_state(state):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    summarise("--state", state, stdin=ROWS[:50])
    before = state.read_bytes()
    outcome = summarise("--state", state, stdin=ROWS[50:], status=1, preexec_fn=no_room)
    assert f"{state}: cannot be written" in outcome.stderr
    assert "holds 0 rows of this run, and 50 in all" in outcome.stderr
    assert state.read_bytes() == before
    assert sorted(os.listdir(state.parent)) == ["state", "state.lock"]


def test_other_settings_are_refused(state):
    summarise("--state", state, stdin=ROWS)
    changes = ["--min-support", "0.3", "--delta", 0, "--block-size", 7, "--budget", 5]
    assert (
        "made with --min-support 0.2 and --delta 0.2 and --block-size 30 and --budget 2000000"
        in summarise("--state", state, *changes, status=1).stderr
    )
    summarise("--state", state, "--min-support", "20%")


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("", "--ignore b", "no --ignore"),
        ("--window 9", "--window 9 --ignore b", "no --ignore"),
        ("--columns a,b", "--columns a", "--columns a --columns b"),
        ("--scale t=cuts:2", "--split ;", "--scale t=cuts:2 and no --split"),
        ("--id-key t", "--decimal ,", "--id-key t and no --decimal"),
        ("--window 9s --time-key t", "--window 9s --time-key b", "--time-key t"),
        ("--from table", "--from baskets", "--from table for "),
    ],
)
def test_another_way_to_read_rows_is_refused(state, tmp_path, first, second, message):
    log = tmp_path / "log.csv"
    log.write_text("a,b,t\n" + "x,5,1\n" * 3)
    command = ["streamcompress", log, "--min-support", 0.5, "--state", state, "--from", "table"]
    if "--from" in first:
        del command[-2:]
    orepipe(*command, *first.split())
    before = state.read_bytes()
    for rows in (3, 4):
        if rows == 4:
            log.write_text(log.read_text() + "x,5,2\n")
        assert f"made with {message}" in orepipe(*command, *second.split(), status=1).stderr
    assert state.read_bytes() == before
    assert {each["seen"] for each in orepipe(*command, *first.split()).records} == {4}


def test_python_and_the_command_share_the_way_to_read_rows(state, log):
    log.write_bytes(jsonl([{"a": "oak", "b": "y", "c": "z"}] * 3))
    orepipe("streamcompress", log, "--min-support", 0.5, "--state", state, "--ignore", "c,b")
    with pytest.raises(DataError, match="made with --ignore b --ignore c"):
        resume(state, Stream(0.5, ignore="b")).__enter__()
    log.write_bytes(jsonl([{"a": "oak", "b": "y", "c": "z"}] * 4))
    with resume(state, stream := Stream(0.5, ignore=["b", "c"])) as saved:
        with pytest.raises(DataError, match="made with --from jsonl for "):
            list(saved.new_rows(log, format="fimi"))
        for rows in saved.new_rows(log):
            stream.update(rows)
    assert stream.patterns() == [(("a=oak",), 4, 4, False)]


def test_a_state_of_version_1_adopts_the_options_of_its_next_run(state, log):
    shutil.copy(FIXTURES / "stream-v1.state", state)
    log.write_bytes(jsonl({"goods": row} for row in ROWS))
    assert summarise("--state", state, log, "--items-key", "goods").records[0]["seen"] == 200
    assert "made with --items-key goods" in summarise("--state", state, log, status=1).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "not a state file"), (b"orepipe stream state 9\n", "from a later release")],
)
def test_a_foreign_file_is_never_overwritten(state, content, message):
    state.write_bytes(content)
    assert message in summarise("--state", state, stdin=ROWS, status=1).stderr
    assert state.read_bytes() == content


@pytest.mark.parametrize("name", ["stream-v1", "stream-v2", "window-v2", "stream-v3", "window-v3"])
def test_any_damage_is_noticed(state, name):
    whole = (FIXTURES / f"{name}.state").read_bytes()
    for at in range(0, len(whole), 23):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]):
            state.write_bytes(damaged)
            with pytest.raises(DataError):
                stream_state.load(str(state))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_opens_a_state_of_each_version(state, log, version):
    """The fixture has counted the first 100 rows, from a `log.jsonl` that is no longer there."""
    shutil.copy(FIXTURES / f"stream-v{version}.state", state)
    log.write_bytes(jsonl(ROWS))
    records = summarise("--state", state, log).records
    assert {each["seen"] for each in records} == {200}
    check_promises(ROWS, patterns(records), "0.2", "0.2")


def test_a_state_of_version_1_follows_its_log_through_a_rotation(state, log):
    shutil.copy(FIXTURES / "stream-v1.state", state)
    log.with_name("log.jsonl.1.gz").write_bytes(gzip.compress(jsonl(ROWS[:150])))
    log.write_bytes(jsonl(ROWS[150:]))
    for _ in range(2):
        outcome = summarise("--state", state, log.parent)
        assert ({each["seen"] for each in outcome.records}, outcome.stderr) == ({200}, "")


@pytest.mark.parametrize("version", [2, 3])
def test_opens_a_window_of_each_version(state, log, version):
    """The fixture is as the others, and row n has the time n."""
    shutil.copy(FIXTURES / f"window-v{version}.state", state)
    log.write_bytes(jsonl({"t": at, "items": row} for at, row in enumerate(ROWS[:110])))
    options = ["streamcompress", log, "--min-count", 5, "--window", "40s", "--time-key", "t"]
    records = orepipe(*options, "--changes", "--state", state).records
    assert records == orepipe(*options, "--changes").records != []
