"""`--cluster` on a real scheduler and two real workers, all on loopback."""

import socket
import subprocess
from contextlib import contextmanager

import pytest
from distributed import Client

from tests.cli.contract import COMMANDS, Subject
from tests.cli.test_treemine import ENDLESS
from tests.support import BIN, ENVIRONMENT, OREPIPE, jsonl, orepipe

pytestmark = pytest.mark.xdist_group("cluster")

# Learning a wrapper from a few pages is one task.
LOCAL_ONLY = {"wrapper-learn"}


@contextmanager
def running_cluster(folder, workers=2):
    """Yields a client, and the processes of the scheduler and the workers."""
    address_file = folder / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", address_file]
    ports = ["--dashboard-address", "127.0.0.1:0"]
    commands = [["scheduler", "--port", "0"]]
    commands += workers * [["worker", "--nthreads", "1", "--no-nanny"]]
    processes = [
        subprocess.Popen(
            [BIN / "dask", *command, *shared, *ports], cwd=folder, stderr=subprocess.DEVNULL
        )
        for command in commands
    ]
    try:
        with Client(scheduler_file=str(address_file), timeout=60, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
            yield client, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as (client, _):
        yield client


def tasks_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("name", COMMANDS)
def test_gives_the_same_bytes_as_a_local_run(name, client, tmp_path):
    subject = Subject(name, tmp_path)
    before = tasks_run(client)
    outcome = subject.run("--cluster", client.scheduler.address, stdin=subject.input)
    assert (outcome.stdout, outcome.stderr) == (subject.expected, "")
    assert tasks_run(client) > before or name in LOCAL_ONLY


def test_a_workers_error_is_the_same_message(client):
    arguments = "dom2trees", "--select", "//bad"
    page = [{"html": "<p>"}]
    remote = orepipe(*arguments, "--cluster", client.scheduler.address, stdin=page, status=1)
    assert remote.stderr == orepipe(*arguments, stdin=page, status=1).stderr


def test_a_worker_killed_half_way_changes_nothing(tmp_path):
    trees = tmp_path / "trees.jsonl"
    trees.write_bytes(jsonl(ENDLESS))
    arguments = ["treemine", trees, "--min-count", "1", "--max-size", "5", "--to", "zaki"]
    expected = orepipe(*arguments).stdout
    with running_cluster(tmp_path) as (client, processes):
        command = [OREPIPE, *arguments, "--cluster", client.scheduler.address]
        with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE) as process:
            first_part = process.stdout.read(len(expected) // 3)
            processes[1].kill()
            assert first_part + process.stdout.read() == expected
        assert process.returncode == 0


@pytest.mark.parametrize(
    ("victim", "message"), [(0, "lost the Dask scheduler at {};"), (1, "{} has no workers left;")]
)
def test_the_death_of_the_scheduler_or_the_last_worker_is_a_message(tmp_path, victim, message):
    (tmp_path / "trees.jsonl").write_bytes(jsonl(ENDLESS))
    with running_cluster(tmp_path, workers=1) as (client, processes):
        address = client.scheduler.address
        client.close()
        command = [OREPIPE, "treemine", "trees.jsonl", "--min-count", "1", "--cluster", address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=ENVIRONMENT, cwd=tmp_path, **pipes) as process:
            process.stdout.readline()
            processes[victim].kill()
            try:
                stderr = process.communicate(timeout=60)[1]
            finally:
                process.kill()
    assert (process.returncode, stderr.count("\n")) == (1, 1), stderr
    assert message.format(address) in stderr


@pytest.mark.parametrize("has", ["no orepipe", "orepipe 0.0.1"])
def test_a_worker_without_this_version_is_named(client, tmp_path, has):
    if has == "no orepipe":
        spoil = "import sys; sys.kept = dict(sys.modules); sys.modules['orepipe.miners'] = None"
        mend = "import sys; del sys.modules['orepipe.miners']; sys.modules.update(sys.kept)"
    else:
        (tmp_path / "orepipe-0.0.1.dist-info").mkdir()
        (tmp_path / "orepipe-0.0.1.dist-info/METADATA").write_text("Name: orepipe\nVersion: 0.0.1")
        spoil = f"import sys; sys.path.insert(0, {str(tmp_path)!r})"
        mend = "import sys; del sys.path[0]"
    worker = min(client.nthreads())
    client.run(exec, spoil, {}, workers=[worker])
    try:
        stderr = orepipe("dom2trees", "--cluster", client.scheduler.address, status=1).stderr
    finally:
        client.run(exec, mend, {}, workers=[worker])
    assert stderr.startswith(f"orepipe: the worker at {worker} has {has}; install orepipe ")


def test_a_scheduler_that_is_not_there_gets_a_message():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        stderr = orepipe("dom2trees", "--cluster", address, status=1).stderr
    assert stderr.startswith(f"orepipe: cannot reach a Dask scheduler at {address}")
    assert stderr.count("\n") == 1
