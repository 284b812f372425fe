"""mail-links, and the pipeline to a diagram, beside merely parsing the mail with `mailbox`."""

import itertools
import re
import sys
from pathlib import Path

from benchmarks.harness import OREPIPE, SCRIPTS, Bench, Missing, count_lines, ratio, table

_OWN_HEADERS = b"Message-ID: <%(n)d@copy>\nFrom: %(n)d@copy\n"


def against_mailbox(bench: Bench) -> None:
    archive, checkout = bench.data("mail/r-devel"), bench.program("r-source")
    if checkout is None:
        raise Missing("put a checkout of R's source in the peers folder, as r-source")
    # Each with how often a mail counts in it: the archive holds most mails three times.
    archives = {
        "r-devel": (archive, 1),
        "each mail with its own id and sender": (
            _renumbered(archive, bench.scratch("mail-1"), 1),
            3,
        ),
        "ten times that": (_renumbered(archive, bench.scratch("mail-10"), 10), 30),
    }

    def rows():
        links = {}
        for name, (folder, times) in archives.items():
            pruning = f"--min-attributes {6 * times} --min-introduced {2 * times}"
            command = f"'{OREPIPE}' mail-links --source '{checkout}/src' '{folder}'"
            alone = bench.time("mail-links", f"{command} --to evidence")
            links[name] = count_lines(alone.output)
            drawn = bench.time("diagram", f"{command} | '{OREPIPE}' fca-lattice {pruning} --to svg")
            peer = bench.time("mailbox", [sys.executable, SCRIPTS / "mailbox_parse.py", folder])
            mails = int(peer.output.read_text())
            yield name, mails, links[name], alone, drawn, peer, ratio(peer, drawn)
        _, once, tenfold = links.values()
        bench.agree("links in ten copies", tenfold, 10 * once)

    header = ["Mail", "Distinct ids", "Links", "mail-links", "To SVG", "`mailbox`", "Speed to SVG"]
    table(header, rows())


def _renumbered(archive: Path, folder: Path, copies: int) -> Path:
    """Copies in which every mail has its own Message-ID and sender, so none is a repeat."""
    folder.mkdir(exist_ok=True)
    numbers = itertools.count()
    for file in sorted(archive.iterdir()):
        (folder / file.name).write_bytes(
            re.sub(
                rb"(\nFrom .* \d{4}\n)(?=From:)",
                lambda separator: separator[1] + _OWN_HEADERS % {b"n": next(numbers)},
                file.read_bytes() * copies,
            )
        )
    return folder


CASES = [against_mailbox]
