"""How fast wrappers are learned and applied, through each interface and beside other programs."""

import json
import subprocess
import sys
from itertools import cycle, islice
from statistics import fmean, median

from warcio import WARCWriter

from benchmarks.harness import (
    OREPIPE,
    SCRIPTS,
    Bench,
    count_lines,
    ratio,
    read_records,
    table,
)
from benchmarks.suites.wrappers import Site, Tool, field_f1, sites_of

WITH_SELECTORS = ("book-booksamillion", "job-dice")
LIBRARY = """
import sys
from pathlib import Path
from orepipe.formats.wrappers import wrapper_file
from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.wrappers import Extractor

extractor = Extractor(wrapper_file.loads(Path(sys.argv[1]).read_bytes()))
for path in sys.argv[2:]:
    page = html_page(Path(path).read_bytes(), attributes=extractor.attributes)
    print(extractor.extract(page).records[0].fields)
"""


def learning_time(bench: Bench) -> None:
    def row(name, tool, with_others):
        seconds = []
        for site in sites_of(bench):
            examples = site.examples(bench, site.pages[:3])
            command = tool.learning(examples, site.pages if with_others else site.pages[:3])
            seconds.append(bench.time("wrapper-learn", command).seconds)
        return name, f"{median(seconds):.2f} s", f"{max(seconds):.2f} s"

    rows = (
        row("Three examples", Tool(bench), False),
        row("Three examples among all the site's pages", Tool(bench), True),
    )
    table(["Input", "Median site", "Slowest site"], rows)


def applying_time(bench: Bench) -> None:
    ours, peer = Tool(bench), Tool(bench, True)

    def row(site, count):
        for tool in (ours, peer):
            site.teach(bench, tool)
        pages = list(islice(cycle(site.pages), count))
        timings = [
            bench.time("wrapper-apply", ours.applying(pages)),
            bench.time("autoscraper", peer.applying(pages)),
        ]
        same = bench.agree("pages read", *(count_lines(each.output) for each in timings))
        size = f"{fmean(page.stat().st_size for page in site.pages) / 1000:.0f} kB"
        return site.name, size, count, *timings, ratio(*reversed(timings)), same

    sites = sites_of(bench)
    largest = max(sites, key=lambda site: len(site.pages))
    inputs = [(largest, count) for count in (10, 500, 10_000)]
    for site in sites:
        if site is not largest:
            inputs += [(site, 500), (site, 5000)] if is_light(site) else [(site, 500)]
    header = ["Site", "A page", "Pages", "orepipe", "autoscraper", "Speed", "Page count"]
    table(header, (row(*each) for each in inputs))


def beside_selectors(bench: Bench) -> None:
    script = [bench.python_with("frostwork", "frostwork==0.2.2"), SCRIPTS / "frostwork_fields.py"]
    tool = Tool(bench)

    def row(site):
        site.teach(bench, tool)
        pages = list(islice(cycle(site.pages), 2000))
        timings = [
            bench.time("wrapper-apply", tool.applying(pages)),
            bench.time("wrapper-apply-1", tool.applying(["-j1", *pages])),
            bench.time("frostwork", [*script, site.name, *pages]),
        ]
        truths = [site.truth[page] for page in pages]
        scores = (f"{field_f1(read_records(each.output), truths):.3f}" for each in timings[1:])
        return site.name, *timings, *scores

    header = ["2,000 pages of", "orepipe", "`-j 1`", "frostwork", "F1: orepipe", "F1: frostwork"]
    table(header, (row(site) for site in sites_of(bench) if site.name in WITH_SELECTORS))


def is_light(site: Site) -> bool:
    """Whether its pages have so few tags that start-up is about half of a run over 500."""
    return fmean(page.read_bytes().count(b"<") for page in site.pages) < 700


def interfaces(bench: Bench) -> None:
    site = max(sites_of(bench), key=lambda site: len(site.pages))
    tool = Tool(bench)
    site.teach(bench, tool)
    pages = list(islice(cycle(site.pages), 5000))
    lines, archive, trees = map(bench.scratch, ("pages.jsonl", "pages.warc.gz", "trees.jsonl"))
    with lines.open("w") as out:
        for page in pages:
            print(json.dumps({"html": page.read_text("utf-8-sig", "replace")}), file=out)
    with archive.open("wb") as out:
        writer = WARCWriter(out)
        for page in pages:
            with page.open("rb") as content:
                writer.write_record(
                    writer.create_warc_record(
                        page.as_uri(), "resource", content, warc_content_type="text/html"
                    )
                )
    with trees.open("wb") as out:
        subprocess.run([OREPIPE, "dom2trees", "--text", "--attrs", *pages], stdout=out, check=True)

    def rows():
        for name, command in (
            ("Files", tool.applying(pages)),
            ("Files, `--to csv`", tool.applying(["--to", "csv", *pages])),
            ("Files, `--explain`", tool.applying(["--explain", *pages])),
            ("Files, `-j 1`", tool.applying(["-j1", *pages])),
            (
                "JSONL pages through a pipe",
                f"cat {lines} | " + " ".join(map(str, tool.applying([]))),
            ),
            ("WARC, gzipped", tool.applying([archive])),
            ("Trees", tool.applying([trees])),
            ("Python, one core", [sys.executable, "-c", LIBRARY, tool.model, *pages]),
        ):
            timing = bench.time("wrapper-apply", command)
            records = count_lines(timing.output) - ("csv" in name)
            same = bench.agree("pages read", records, len(pages))
            yield name, timing, round(len(pages) / timing.seconds), same

    table(["Input", "5,000 pages", "Pages a second", "Page count"], rows())


CASES = [learning_time, applying_time, beside_selectors, interfaces]
