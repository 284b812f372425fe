"""Finds data and peers, times whole processes, and prints Markdown tables."""

import json
import lzma
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tarfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
SCRIPTS = HERE / "peers"
WORK = HERE.parent / "build" / "bench"
OREPIPE = Path(sys.executable).parent / "orepipe"
# A program is not run again once its runs have taken this long.
REPEAT_SECONDS = 8

Command = Sequence[object] | str  # a string is run by bash


class Missing(Exception):
    """A case needs something that is not on this machine."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    output: Path
    finished: bool = True

    def __str__(self) -> str:
        if not self.finished:
            return f"over {self.seconds:.0f} s"
        return f"{self.seconds:.{3 if self.seconds < 1 else 2}f} s, {self.megabytes:.0f} MB"


class Bench:
    def __init__(self, data: Path | None, peers: Path | None, runs: int) -> None:
        self._data = data
        self._peers = peers
        self._runs = runs
        self.disagreements: list[str] = []
        WORK.mkdir(parents=True, exist_ok=True)

    def data(self, name: str) -> Path:
        """An entry of the data folder, unpacked from `name.xz` or `name.tar.xz` if need be."""
        if self._data is None:
            raise Missing("name the data folder with DATA=")
        plain, unpacked = self._data.resolve() / name, WORK / "data" / name
        if plain.exists() or unpacked.exists():
            return plain if plain.exists() else unpacked
        unpacked.parent.mkdir(parents=True, exist_ok=True)
        if (packed := Path(f"{plain}.xz")).exists():
            unpacked.write_bytes(lzma.decompress(packed.read_bytes()))
        elif (archive := Path(f"{plain}.tar.xz")).exists():
            with tarfile.open(archive) as tar:
                tar.extractall(unpacked.parent, filter="data")
        else:
            raise Missing(f"{name} is not in {self._data}")
        return unpacked

    def scratch(self, name: str) -> Path:
        return WORK / name

    def program(self, name: str) -> Path | None:
        """A peer that the user has put in the peers folder."""
        path = self._peers and self._peers.resolve() / name
        return path if path and path.exists() else None

    def python_with(self, name: str, *requirements: str) -> Path:
        """The Python of an environment that holds a peer from PyPI, installed on first use."""
        folder = WORK / "environments" / name
        if not (folder / "ready").exists():
            shutil.rmtree(folder, ignore_errors=True)
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            install = [folder / "bin" / "pip", "install", "--quiet", *requirements]
            if subprocess.run(install, stdout=sys.stderr).returncode:
                raise Missing(f"{name} did not install")
            (folder / "ready").touch()
        return folder / "bin" / "python"

    def time(
        self, name: str, command: Command, *, timeout: float = 600, ok: Sequence[int] = (0,)
    ) -> Timing:
        """The median wall time and the largest process's peak memory. Stdout goes to a file."""
        if isinstance(command, str):
            command = ["bash", "-o", "pipefail", "-c", command]
        output, report = WORK / f"{name}.out", WORK / "report"
        launch = [sys.executable, "-S", HERE / "launch.py", report, *map(str, command)]
        seconds: list[float] = []
        peak = 0
        while len(seconds) < self._runs and sum(seconds) < REPEAT_SECONDS:
            with output.open("wb") as out, (WORK / f"{name}.err").open("wb") as err:
                process = subprocess.Popen(
                    launch,
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                    process_group=0,
                    cwd=WORK,
                )
                try:
                    process.wait(timeout)
                except subprocess.TimeoutExpired:
                    return Timing(timeout, 0, output, finished=False)
                finally:
                    if process.returncode is None:
                        os.killpg(process.pid, signal.SIGKILL)
                        process.wait()
            taken, kibibytes, status = report.read_text().split()
            if int(status) not in ok:
                raise RuntimeError(f"{name} exited with {status}: see {err.name}")
            seconds.append(float(taken))
            peak = max(peak, int(kibibytes))
        return Timing(statistics.median(seconds), peak * 1024 / 1e6, output)

    def agree(self, what: str, ours: object, theirs: object) -> str:
        """A table cell. A disagreement makes the whole run fail at its end."""
        if ours != theirs:
            self.disagreements.append(what)
        return "same" if ours == theirs else "DIFFERENT"


def ratio(peer: Timing, ours: Timing) -> str:
    return f"{'' if peer.finished else 'over '}{peer.seconds / ours.seconds:.1f}x"


def count_lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(1 for _ in file)


def read_records(path: Path) -> list:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_records(path: Path, records: Iterable[object]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as soon as it is there."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        cells = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
    print()
