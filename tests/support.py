"""Runs the installed command as a real process."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
FIXTURES = ROOT / "tests" / "fixtures"
BIN = Path(sys.executable).parent
OREPIPE = str(BIN / "orepipe")
ENVIRONMENT = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


@dataclass
class Outcome:
    status: int
    stdout: bytes
    stderr: str

    @property
    def text(self):
        return self.stdout.decode()

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def orepipe(*arguments, stdin=b"", status=0, cwd=ROOT, env=None, **options):
    """`stdin` is bytes, text or a list of records. `status=None` accepts any."""
    if not isinstance(stdin, bytes):
        stdin = stdin.encode() if isinstance(stdin, str) else jsonl(stdin)
    return _run([OREPIPE, *map(str, arguments)], stdin, status, cwd, env, **options)


def shell(script, status=0, cwd=ROOT, env=None):
    return _run(["bash", "-eo", "pipefail", "-c", script], b"", status, cwd, env)


def _run(command, stdin, status, cwd, env, **options):
    done = subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env={**ENVIRONMENT, **(env or {})},
        timeout=300,
        **options,
    )
    outcome = Outcome(done.returncode, done.stdout, done.stderr.decode())
    assert "Traceback" not in outcome.stderr, outcome.stderr
    assert "internal error" not in outcome.stderr, outcome.stderr
    assert status in (None, outcome.status), (outcome.status, outcome.stderr)
    return outcome
