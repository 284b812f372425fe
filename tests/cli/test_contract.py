"""The behaviour that every subcommand shares."""

import bz2
import gzip
import json
import lzma
import os
import pty
import signal
import subprocess
from contextlib import contextmanager
from functools import partial

import click
import pytest

from orepipe.formats.io.compression import through_codec
from tests.cli.contract import COMMANDS, Subject
from tests.support import ROOT, orepipe, shell

STOPS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


def handle_signals(action):
    for stop in STOPS:
        signal.signal(stop, action)


@pytest.fixture(scope="module", params=COMMANDS)
def subject(request, tmp_path_factory):
    return Subject(request.param, tmp_path_factory.mktemp("contract"))


@pytest.fixture
def jsonl_subject(subject):
    if subject.contract.format != "jsonl":
        pytest.skip("reads no JSONL")
    return subject


def test_writes_jsonl_and_nothing_on_stderr(subject):
    outcome = subject.run("-", stdin=subject.input)
    assert outcome.stdout == subject.expected
    records = outcome.records if subject.contract.writes_lines else [json.loads(outcome.stdout)]
    assert all(isinstance(record, dict) for record in records)
    assert outcome.stderr == ""


def test_reads_plain_and_compressed_files(subject):
    paths = [subject.file(subject.input)]
    for suffix, codec in {".gz": gzip, ".bz2": bz2, ".xz": lzma}.items():
        paths.append(subject.file(codec.compress(subject.input), suffix))
    paths.append(subject.file(b"", ".zst"))
    with paths[-1].open("wb") as file, through_codec(file, ".zst", "wb") as packed:
        packed.write(subject.input)
    for path in paths:
        assert subject.run(path).stdout == subject.expected


def test_refuses_a_truncated_archive(subject):
    path = subject.file(gzip.compress(subject.input)[:-12], ".gz")
    assert f"{path}: cannot be unpacked" in subject.run(path, status=1).stderr


def test_names_a_missing_file(subject):
    assert "nowhere.jsonl" in subject.run("nowhere.jsonl", status=1).stderr


def test_empty_input(subject):
    outcome = subject.run(status=subject.contract.empty_status)
    assert len(outcome.records) == subject.contract.empty_results


def test_output_depends_on_neither_jobs_nor_hash_seed_nor_locale(subject):
    for jobs, locale in (("1", "C"), ("3", "C.UTF-8")):
        env = {"PYTHONHASHSEED": jobs, "LC_ALL": locale, "PYTHONUTF8": "0"}
        assert subject.run("-j", jobs, stdin=subject.input, env=env).stdout == subject.expected


def test_output_file_appears_whole_or_not_at_all(subject, tmp_path):
    target = tmp_path / "out.jsonl"
    assert subject.run("-o", target, stdin=subject.input).stdout == b""
    assert target.read_bytes() == subject.expected
    target.write_text("old")
    subject.run("-o", target, "-", "nowhere.jsonl", stdin=subject.input, status=1)
    assert target.read_text() == "old"
    assert os.listdir(tmp_path) == ["out.jsonl"]


def test_a_full_disk_is_one_message(subject):
    outcome = subject.run("-o", "/dev/full", stdin=subject.input, status=1)
    assert outcome.stderr == "orepipe: No space left on device\n"


def test_a_closed_pipe_ends_the_run_silently(subject):
    reader, writer = os.pipe()
    os.close(reader)
    process = subject.start(stdin=subprocess.PIPE, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert process.communicate(subject.input)[1] == b""
    assert process.returncode == 141


@contextmanager
def reading_a_pipe(subject, folder, **options):
    """Yields a run that has opened its output, and the pipe for which it is waiting."""
    os.mkfifo(folder / "pipe")
    arguments = folder / "pipe", "-o", folder / "out"
    process = subject.start(*arguments, stderr=subprocess.PIPE, **options)
    with process, open(folder / "pipe", "wb") as pipe:
        yield process, pipe


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_dies_by_a_signal_and_leaves_no_file(subject, tmp_path, stop):
    heed = partial(handle_signals, signal.SIG_DFL)
    with reading_a_pipe(subject, tmp_path, preexec_fn=heed) as (process, _):
        process.send_signal(stop)
        assert process.wait(60) == -stop
        assert process.stderr.read() == b""
    assert os.listdir(tmp_path) == ["pipe"]


def test_an_ignored_signal_stays_ignored(subject, tmp_path):
    ignore = partial(handle_signals, signal.SIG_IGN)
    with reading_a_pipe(subject, tmp_path, preexec_fn=ignore) as (process, pipe):
        for stop in STOPS:
            process.send_signal(stop)
        pipe.write(subject.input)
    assert process.returncode == 0
    assert (tmp_path / "out").read_bytes() == subject.expected


def test_a_closed_stream_is_one_message(subject):
    for number, name in enumerate(["stdin", "stdout"]):
        outcome = subject.run(preexec_fn=partial(os.close, number), status=1)
        assert name in outcome.stderr
        assert outcome.stderr.count("\n") == 1


def test_needs_no_stream_that_it_does_not_use(subject, tmp_path):
    target = tmp_path / "out"
    subject.run(subject.file(subject.input), "-o", target, preexec_fn=partial(os.closerange, 0, 3))
    assert target.read_bytes() == subject.expected


def test_the_output_is_never_an_input(subject, tmp_path):
    path = subject.file(subject.input)
    (tmp_path / "link").symlink_to(path)
    assert "is the same file as the input" in subject.refusal(path, "-o", tmp_path / "link")
    assert path.read_bytes() == subject.input


def test_the_output_is_no_file_that_an_option_names(subject, tmp_path):
    target = tmp_path / "kept"
    target.write_text("old")
    for option in subject.command.params:
        if (
            isinstance(option.type, click.Path)
            and option.type.file_okay
            and option.name != "output"
        ):
            flag = option.opts[0]
            value = f"NAME={target}" if "=" in (option.metavar or "") else target
            refusal = subject.refusal(flag, value, "-o", target, instead_of=flag)
            assert "is the same file as" in refusal
            assert flag in refusal
    assert target.read_text() == "old"


def test_an_output_in_an_input_folder_is_not_read_and_replaces_no_input(subject, tmp_path):
    source = tmp_path / f"a{subject.contract.extension}"
    source.write_bytes(subject.input)
    folder = [tmp_path, "--from", subject.contract.format]
    assert "one of the input files" in subject.refusal(*folder, "-o", source, instead_of="--from")
    assert source.read_bytes() == subject.input
    target = tmp_path / f"b{subject.contract.extension}"
    target.write_bytes(subject.expected)
    orepipe(*subject.without("--from"), *folder, "-o", target)
    assert target.read_bytes() == subject.expected


def test_an_extension_is_obeyed_or_refused(subject, tmp_path):
    assert "its formats (--to) are json" in subject.refusal("-o", tmp_path / "out.docx")
    assert os.listdir(tmp_path) == []


def test_an_option_cannot_be_given_twice(subject):
    assert "--jobs can be given only once" in subject.refusal("-j1", "--jobs=2")


@pytest.mark.parametrize("quiet", [False, True])
def test_a_terminal_gets_a_summary_unless_quiet(subject, quiet):
    screen, terminal = pty.openpty()
    flags = ["--quiet"] if quiet else []
    process = subject.start(*flags, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal)
    assert process.communicate(subject.input)[0] == subject.expected
    os.write(terminal, b"<end>")
    shown = b""
    while not shown.endswith(b"<end>"):
        shown += os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert shown == b"<end>" if quiet else f"orepipe {subject.name}: ".encode() in shown


def test_a_usage_error_exits_2(subject):
    assert "--jobs" in subject.run("--jobs", "0", status=2).stderr


def test_help_ends_with_an_example_that_runs(subject):
    example = orepipe(subject.name, "--help").text.rpartition("Example:")[2]
    assert f"orepipe {subject.name}" in example
    assert shell(example).stdout


def test_has_a_page_in_the_manual(subject):
    page = (ROOT / "docs" / f"{subject.name}.md").read_text()
    shared = (ROOT / "docs" / "commands.md").read_text()
    for option in subject.command.params:
        name = max(option.opts, key=len)
        assert not name.startswith("--") or name in page or name in shared


SPELLINGS = {
    "utf-8 mark": lambda data: b"\xef\xbb\xbf" + data,
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
    "no final newline": lambda data: data.rstrip(b"\n"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_jsonl_as_people_save_it(jsonl_subject, spelling):
    respelt = SPELLINGS[spelling](jsonl_subject.input)
    assert jsonl_subject.run(stdin=respelt).stdout == jsonl_subject.expected


def test_json_that_is_not_in_lines(jsonl_subject):
    records = [json.loads(line) for line in jsonl_subject.input.splitlines()]
    for text in (json.dumps(records), json.dumps(records, indent=2)):
        assert jsonl_subject.run(stdin=text).stdout == jsonl_subject.expected


@pytest.mark.parametrize("bad", [b'{"id":"x","', b'{"id":NaN}', b'["\\ud800"]', b"\x00\xff\x01"])
def test_a_bad_line_is_named_or_skipped(jsonl_subject, bad):
    first, rest = jsonl_subject.input.split(b"\n", 1)
    path = jsonl_subject.file(b"\n".join([first, bad, rest]))
    assert f"{path}:2: " in jsonl_subject.run(path, status=1).stderr
    outcome = jsonl_subject.run(path, "--skip-bad")
    assert outcome.stdout == jsonl_subject.expected
    assert f"{path}:2: " in outcome.stderr
    assert "1 skipped" in outcome.stderr


def test_the_wrong_kind_of_record_is_named(jsonl_subject):
    outcome = jsonl_subject.run(stdin=[{"intent": ["a"], "support": 1}], status=1)
    assert "but got a concept" in outcome.stderr
