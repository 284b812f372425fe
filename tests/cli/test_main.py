import signal
import subprocess

import pytest

from orepipe.cli.group import orepipe as group
from tests.cli.contract import COMMANDS
from tests.support import OREPIPE, orepipe


def test_the_help_lists_every_subcommand_under_a_job():
    text = " ".join(orepipe("--help").text.split())
    assert "Extract data from web pages:" in text
    for name in COMMANDS:
        assert f" {name} {group.get_command(None, name).short_help}" in text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("lattice", "fca-lattice"), ("wrapper_learn", "wrapper-learn"), ("TreeMiner", "treemine")],
)
def test_a_near_miss_suggests_the_subcommand(typed, meant):
    assert f"Did you mean {meant}?" in orepipe(typed, status=2).stderr


def test_repeated_signals_give_no_traceback():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([OREPIPE, "dom2trees", "--skip-bad", "-j1"], **pipes) as process:
        process.stdin.write(b"bad\n")
        process.stdin.flush()
        assert b"skipped" in process.stderr.readline()
        while process.poll() is None:
            process.send_signal(signal.SIGTERM)
        assert (process.returncode, process.stderr.read()) == (-signal.SIGTERM, b"")
