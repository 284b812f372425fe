"""dom2trees beside a plain lxml script."""

import sys

from benchmarks.harness import OREPIPE, SCRIPTS, Bench, count_lines, ratio, table


def against_lxml(bench: Bench) -> None:
    pages = bench.data("pages")
    tenfold = bench.scratch("pages-tenfold")
    for copy in range(10):
        for page in pages.glob("*/*.htm"):
            link = tenfold / str(copy) / page.relative_to(pages)
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.exists():
                link.symlink_to(page)

    def rows():
        for folder in (pages, tenfold):
            ours = bench.time("dom2trees", [OREPIPE, "dom2trees", folder])
            peer = bench.time("lxml", [sys.executable, SCRIPTS / "lxml_trees.py", folder])
            # The trees differ where lxml departs from the HTML standard, so pages are counted.
            written = count_lines(ours.output)
            same = bench.agree("pages written", written, count_lines(peer.output))
            yield written, ours, peer, ratio(peer, ours), same

    table(["Pages", "orepipe", "lxml.html", "Speed", "Page count"], rows())


CASES = [against_lxml]
