"""Every row of a growing, rotated log is counted once."""

import gzip
import os
import random
import re
import shutil
import subprocess
from itertools import count, product

import pytest

from orepipe.formats.stream import log_file
from orepipe.formats.stream.resume import resume
from orepipe.miners.core.errors import ArgumentError, DataError, OrepipeError
from orepipe.miners.stream import Stream, Window
from tests.miners.stream.oracle import check_promises
from tests.support import jsonl, orepipe

LOGROTATE = shutil.which("logrotate", path=f"{os.defpath}:/usr/sbin:/sbin")
BEAT = [["heartbeat"]]


class Site:
    """A folder of logs, with all the rows that were ever written to it."""

    def __init__(self, folder, name="ev.jsonl", seed=0):
        self.state, self.folder = folder / "state", folder / "logs"
        self.folder.mkdir(parents=True)
        self.log, self.rows, self.notes = self.folder / name, [], []
        self.rng, self.clock = random.Random(seed), count(1_700_000_000)

    def fresh(self, size):
        return [self.rng.sample("abcdefgh", self.rng.randint(1, 4)) for _ in range(size)]

    def append(self, rows, path=None):
        rows = self.fresh(rows) if isinstance(rows, int) else rows
        self.rows += rows
        self.put(path or self.log, jsonl(rows), "ab")

    def put(self, path, data, mode="wb"):
        """Steps follow each other faster than the system's clock ticks, so they get our own."""
        with open(self.folder / path, mode) as file:
            file.write(data)
        os.utime(self.folder / path, (now := next(self.clock), now))

    def run(self, *paths, stream=None, **options):
        self.notes = []
        stream = stream or Stream("0.2", "0.2", block_size=30, jobs=1)
        with resume(self.state, stream, note=self.notes.append) as saved:
            for rows in saved.new_rows(*paths or [self.folder], **options):
                stream.update(rows)
        return stream

    def check(self, quietly=True):
        stream = self.run()
        assert stream.seen == len(self.rows)
        assert not (quietly and self.notes)
        return stream


@pytest.fixture(autouse=True)
def no_wait_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture(params=["with generations", "without"])
def site(request, tmp_path, monkeypatch):
    if request.param == "without":
        monkeypatch.setattr(log_file, "_generation", lambda path: 0)
    return Site(tmp_path)


@pytest.mark.parametrize("name", ["ev-20270102.jsonl.gz", "ev.jsonl.1.gz", "ev.jsonl-20270102.gz"])
@pytest.mark.parametrize("truncates", [False, True])
def test_rows_written_just_before_a_rotation(site, name, truncates):
    site.append(100)
    site.check()
    site.append(50)
    site.put(name, gzip.compress(site.log.read_bytes()))
    site.put(site.log, b"") if truncates else site.log.unlink()
    site.append(10)
    site.check()
    site.check()


@pytest.mark.parametrize("name", ["ev.jsonl.1", "ev.jsonl.gz", "ev.jsonl.1.gz"])
@pytest.mark.parametrize("is_known", [False, True])
def test_a_half_made_copy(site, name, is_known):
    site.append(400)
    if is_known:
        site.check()
    site.append(300)
    data = (gzip.compress if name.endswith("gz") else bytes)(site.log.read_bytes())
    for size in (0, 5, len(data) // 2, len(data) - 3, len(data)):
        site.put(name, data[:size])
        site.check(quietly=name != "ev.jsonl.1.gz" and size == len(data) // 2)
    site.put(site.log, b"")
    site.append(7)
    site.check()


def test_a_damaged_old_file_is_not_passed_over_in_silence(site):
    site.put("ev.jsonl.1.gz", gzip.compress(jsonl(site.fresh(99)))[:-20])
    site.append(9)
    site.check(quietly=False)
    assert "ev.jsonl.1.gz: is not written to its end" in site.notes[0]


def test_a_compressed_file_that_was_first_seen_empty(site):
    site.append(3, "ev.jsonl.1")
    site.put("ev.jsonl.1.gz", b"")
    site.check()
    old = site.folder / "ev.jsonl.1"
    site.put("ev.jsonl.1.gz", gzip.compress(old.read_bytes()))
    old.unlink()
    (site.folder / "ev.jsonl.1.gz").rename(site.folder / "ev.jsonl.2.gz")
    site.check()


def test_rows_that_copytruncate_drops_do_not_make_its_copy_new(site):
    site.append(100)
    site.put("ev.jsonl.1", site.log.read_bytes())
    site.append(3)
    site.check()
    site.put(site.log, b"")
    site.append(5)
    site.check()
    site.check()


@pytest.mark.parametrize("size", [12, 100, 1000])
@pytest.mark.parametrize("edit", ["mend", "delete the first", "delete the last"])
def test_an_edit_of_counted_rows_is_refused(site, size, edit):
    rows = site.fresh(size)
    site.put(site.log, jsonl(rows[:2]) + b"{bad\n" + jsonl(rows[3:]))
    site.run(skip_bad=True)
    counted = rows[:2] + rows[3:]
    edited = {"mend": rows, "delete the first": counted[1:], "delete the last": counted[:-1]}
    site.put(site.log, jsonl(edited[edit]))
    with pytest.raises(DataError, match="no longer the ones that the state has counted"):
        site.run()


def test_the_last_basket_of_a_long_table_grows(tmp_path):
    site = Site(tmp_path, "sales.csv")
    site.put(site.log, b"id,item\n" + b"".join(b"%d,tea\n%d,x%d\n" % (n, n, n) for n in range(11)))
    assert site.run(format="long").seen == 11
    site.put(site.log, b"10,jam\n", "ab")
    assert site.run(format="long").seen == 11
    site.put(site.log, b"10,bun\n11,tea\n", "ab")
    waiting = site.run(format="long").summary.waiting_rows()
    assert list(map(set, waiting.sets()))[10:] == [{"tea", "x10", "jam", "bun"}, {"tea"}]


@pytest.mark.parametrize("way", ["rename", "copy", "compress"])
@pytest.mark.parametrize("runs_daily", [False, True])
def test_days_with_equal_rows(site, way, runs_daily):
    rows = site.fresh(40)
    for day in (1, 2, 3):
        site.append(rows)
        if runs_daily:
            site.check()
        old, data = f"ev-2027010{day}.jsonl", site.log.read_bytes()
        if way == "rename":
            site.log.rename(site.folder / old)
        elif way == "copy":
            site.put(old, data)
            site.put(site.log, b"")
        else:
            site.put(f"{old}.gz", gzip.compress(data))
            site.log.unlink()
    site.append(rows)
    site.check()


@pytest.mark.parametrize("names", [["job1", "job2", "job3"], ["j.1", "j.2"], ["ax", "by", "cz"]])
def test_a_spool_of_equal_files(site, names):
    rows = site.fresh(30)
    for name in names:
        site.append(rows, f"{name}.jsonl")
        site.check(quietly=False)
        (site.folder / f"{name}.jsonl").unlink()


@pytest.mark.parametrize("sees_old_files", [False, True])
def test_every_day_starts_with_heartbeats(site, sees_old_files):
    for day in (1, 2, 3):
        site.append(BEAT * 25 + site.fresh(3 * day))
        site.check(quietly=sees_old_files)
        site.log.rename((site.folder if sees_old_files else site.folder.parent) / f"ev.jsonl-{day}")


def test_a_rotation_out_of_sight_is_reported_once(site):
    site.append(50)
    site.check()
    site.log.unlink()
    site.append(5)
    site.check(quietly=False)
    assert "name the old file too" in site.notes[0]
    site.check()


def test_the_hole_that_copytruncate_leaves(site):
    site.append(50)
    site.check()
    site.put("ev.jsonl.1", data := site.log.read_bytes())
    site.put(site.log, bytes(len(data)))
    for _ in range(2):
        site.append(9)
        site.check()


def test_a_file_of_any_name_goes_on_from_the_rows_that_it_starts_with(site):
    site.append(50)
    site.check()
    site.put("export.jsonl", site.log.read_bytes())
    site.append(20, "export.jsonl")
    site.check(quietly=False)
    site.check()


def test_a_rotation_in_the_middle_of_a_run(site):
    site.append(30, "a.jsonl")
    site.append(50)
    stream = Stream("0.2", "0.2", block_size=30)
    with resume(site.state, stream) as saved:
        for number, rows in enumerate(saved.new_rows(site.folder)):
            stream.update(rows)
            if number == 0:
                site.log.rename(site.folder / "ev.jsonl.1")
                site.append(8)
    assert stream.seen == 88
    site.check()


def test_rows_that_are_handed_out_must_be_counted(site):
    site.append(5)
    refused = pytest.raises(OrepipeError, match="give every batch to `update`")
    with refused, resume(site.state, Stream("0.2")) as saved:
        list(saved.new_rows(site.folder))
    site.check()


def test_a_stream_can_be_resumed_again_unless_it_has_other_rows(site):
    site.append(5)
    stream = site.run(stream=site.run())
    stream.update([["tea"]])
    with pytest.raises(ArgumentError, match="has rows that the state lacks"):
        site.run(stream=stream)


def test_the_output_and_the_state_are_never_read(tmp_path):
    site = Site(tmp_path)
    own = ["--state", site.folder / "state.json", "-o", site.folder / "patterns.jsonl"]
    for _ in range(2):
        site.append(20)
        assert not orepipe("streamcompress", site.folder, "--min-support", "0.1", *own).stderr
    assert '"seen":40}' in (site.folder / "patterns.jsonl").read_text()


@pytest.mark.parametrize("is_numbered", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_random_histories_never_miscount_in_silence(site, seed, is_numbered):
    """Odd seeds have few kinds of rows and equal days, where a run may be left to guess."""
    rng = site.rng = random.Random(seed)
    is_dull, day = seed % 2, site.fresh(9)
    old, has_guessed = [], False

    def run():
        nonlocal has_guessed
        seen = site.run().seen
        has_guessed |= bool(site.notes)
        assert seen == len(site.rows) or (is_dull and has_guessed), site.notes

    def copy(source, name, packs):
        data = (gzip.compress if packs else bytes)(source.read_bytes())
        for size in (rng.randrange(len(data) + 1), len(data)):
            site.put(name, data[:size])
            if rng.random() < 0.3:
                run()
        return site.folder / name

    site.append(day)
    for turn in range(30):
        step = rng.choice(["append", "append", "run", "rename", "copy", "compress", "delete"])
        name = "ev.jsonl.1" if is_numbered else f"ev.jsonl-{20270100 + turn}"
        if is_numbered and step in ("rename", "copy"):
            for at, each in enumerate(old):
                raised = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), each.name)
                old[at] = each.rename(each.with_name(raised))
        if step == "append":
            site.append(rng.choice([day, BEAT * 3]) if is_dull else rng.choice([6, 20, 300]))
        elif step == "run":
            run()
        elif step == "rename":
            old.append(site.log.rename(site.folder / name))
            site.put(site.log, b"")
        elif step == "copy":
            packs = rng.random() < 0.5
            old.append(copy(site.log, name + ".gz" * packs, packs))
            site.put(site.log, b"")
        elif step == "compress" and (plain := [each for each in old if each.suffix != ".gz"]):
            old[old.index(plain[0])] = copy(plain[0], f"{plain[0].name}.gz", True)
            plain[0].unlink()
        elif step == "delete" and old:
            run()
            old.pop(0).unlink()
    run()


def rotate(site, settings, day, during=None):
    """Calls `during` at each moment that logrotate has a script for, and within compression."""
    base = site.folder.parent
    pause = "echo >&9; read line <&8"
    packer = base / "pack"
    packer.write_text(
        f"#!/bin/bash\ngzip >{base}/whole; head -c 60 {base}/whole; {pause}\n"
        f"tail -c +61 {base}/whole; {pause}\n"
    )
    packer.chmod(0o755)
    lines = ["rotate 2", *settings, f"dateformat -2027010{day}"]
    if during:
        lines += [f"compresscmd {packer}", "compressext .gz"]
        lines += [f"{hook}\n{pause}\nendscript" for hook in ("prerotate", "postrotate")]
    (base / "conf").write_text(f"{site.log} {{\n" + "\n".join(lines) + "\n}\n")
    (base / "conf").chmod(0o644)
    command = f"exec {LOGROTATE} -f -s {base}/status {base}/conf 8<&0 9>&1 >&2"
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(["bash", "-c", command], bufsize=0, **pipes) as process:
        for _ in process.stdout:
            during()
            process.stdin.write(b"\n")
    assert process.returncode == 0


SETTINGS = [
    [each for each in chosen if each]
    for chosen in product(
        ["create", "copytruncate"],
        ["", "compress"],
        ["", "delaycompress"],
        ["", "dateext"],
        ["", "extension .jsonl"],
        ["", "olddir old"],
    )
]


@pytest.mark.skipif(not LOGROTATE, reason="needs logrotate")
@pytest.mark.parametrize("settings", SETTINGS, ids=" ".join)
def test_logrotate(tmp_path, settings):
    site = Site(tmp_path, seed=str(settings))
    (site.folder / "old").mkdir()
    for day in (1, 2, 3, 4):
        site.append(BEAT * 25 + site.fresh(20))
        site.check()
        site.append(15)
        # A run within the rotation must not be what makes the next one right.
        rotate(site, settings, day, site.check if site.rng.random() < 0.6 else None)
        site.append(site.rng.choice([0, 4]))
        stream = site.check()
    check_promises(site.rows, stream.patterns(), "0.2", "0.2")


@pytest.mark.skipif(not LOGROTATE, reason="needs logrotate")
@pytest.mark.parametrize("settings", [["create"], ["copytruncate", "compress", "dateext"]], ids=str)
def test_the_cron_line_under_logrotate(tmp_path, settings):
    site, output = Site(tmp_path), tmp_path / "patterns.jsonl"
    line = ["streamcompress", site.folder, "--min-support", "0.01", "--state", site.state]
    for day in (1, 2, 3, 4):
        site.append(50)
        rotate(site, settings, day)
        site.append(10)
        assert not orepipe(*line, "-o", output).stderr
        assert f'"seen":{60 * day}}}' in output.read_text()


@pytest.mark.skipif(not LOGROTATE, reason="needs logrotate")
@pytest.mark.parametrize("way", ["create", "copytruncate"])
def test_a_window_keeps_its_order_under_logrotate(tmp_path, way):
    site = Site(tmp_path)
    for day in (1, 2, 3, 4):
        site.append(30)
        rotate(site, [way, "compress", "delaycompress"], day)
        site.append(10)
        if day != 2:
            window = site.run(stream=Window(70, min_count=2))
            assert list(map(set, window.rows().sets())) == list(map(set, site.rows[-70:]))
