"""wrapper-suggest: its fields after learning and applying with no editing, and its grouping."""

import json
import subprocess
from collections import Counter, defaultdict
from itertools import cycle, islice
from math import comb
from pathlib import Path
from statistics import fmean, median

from benchmarks.harness import OREPIPE, Bench, Missing, read_records, table
from benchmarks.manuals import PACKAGES, TASKS
from benchmarks.recipes import f1, recipe_sites
from benchmarks.suites.wrappers import sites_of

PAGES = 10


def orepipe(*arguments) -> list[dict]:
    done = subprocess.run([OREPIPE, *arguments], check=True, stdout=subprocess.PIPE)
    return list(map(json.loads, done.stdout.splitlines()))


def unedited(bench: Bench, pages: list[Path]) -> list[dict]:
    examples, wrapper = bench.scratch("suggested.jsonl"), bench.scratch("wrapper.json")
    if subprocess.run([OREPIPE, "wrapper-suggest", *pages, "-o", examples]).returncode:
        return []  # the pages share no template, which scores 0
    learning = [OREPIPE, "wrapper-learn", "--examples", examples, *pages, "-o", wrapper]
    subprocess.run(learning, check=True, stderr=subprocess.DEVNULL)
    return orepipe("wrapper-apply", "--wrapper", wrapper, *pages)


def best_scores(truth: dict, found: dict, most: int | None) -> dict[str, float]:
    """For each true field, the F1 of the suggested field that is most like it."""
    suggested = {name for fields in found.values() for name in fields}

    def score(name: str, other: str) -> float:
        pairs = [
            (found.get(page, {}).get(other, [])[:most], fields[name][:most])
            for page, fields in truth.items()
            if name in fields
        ]
        return fmean(f1(*pair) for pair in pairs if any(pair))

    names = {name for fields in truth.values() for name in fields if fields[name]}
    return {name: max((score(name, each) for each in suggested), default=0) for name in names}


def swde_truths(bench: Bench) -> list[dict]:
    return [dict(islice(site.truth.items(), PAGES)) for site in sites_of(bench)]


def manual_truths(bench: Bench) -> list[tuple[str, dict]]:
    docs = (bench.program("debian-docs") or Path("/")) / "usr/share/doc"
    found = []
    for task in (each for each in TASKS if each.items):
        truths = ((page, task.truth(page)) for page in sorted(docs.glob(task.pages)))
        found.append((task.name, dict(islice((each for each in truths if each[1]), PAGES))))
    if not all(truth for _, truth in found):
        raise Missing(f"install Debian's {PACKAGES}")
    return found


def fields(bench: Bench) -> None:
    def row(name: str, truths: list[dict], most: int | None):
        scores, counts = [], []
        for truth in truths:
            found = {Path(each["id"]): each["fields"] for each in unedited(bench, list(truth))}
            scores += best_scores(truth, found, most).values()
            counts.append(len({name for fields in found.values() for name in fields}))
        return name, len(truths), f"{fmean(scores):.3f}", median(counts)

    recipes = recipe_sites(bench.data("recipes"))
    cases = [
        ("SWDE, first values", swde_truths(bench), 1),
        ("Recipes, held out", [each.truth for each in recipes if each.is_held_out], None),
    ]
    table(["Pages", "Sites", "Mean F1", "Median fields"], (row(*case) for case in cases))


def records(bench: Bench) -> None:
    def row(name: str, truth: dict):
        found = defaultdict(list)
        for each in unedited(bench, list(truth)):
            found[Path(each["id"])].append(each["fields"])

        def column(pages: dict, name: str) -> list[str]:
            """A value counts only if it is the first of a record."""
            return [
                f"{page} {value}"
                for page, own in pages.items()
                for fields in own
                for value in fields.get(name, [])[:1]
            ]

        true, suggested = (
            {name for own in pages.values() for each in own for name in each}
            for pages in (truth, found)
        )
        scores = [max(f1(column(found, b), column(truth, a)) for b in suggested) for a in true]
        counts = (sum(map(len, pages.values())) for pages in (truth, found))
        return name, *counts, f"{fmean(scores):.3f}", len(suggested)

    rows = (row(*case) for case in manual_truths(bench))
    table(["Task", "Records", "Found", "Mean F1", "Fields"], rows)


def pairwise_f1(sites: list, templates: list) -> float:
    def pairs(groups) -> int:
        return sum(comb(size, 2) for size in Counter(groups).values())

    return 2 * pairs(zip(sites, templates, strict=True)) / (pairs(sites) + pairs(templates))


def grouping(bench: Bench) -> None:
    swde = [page for truth in swde_truths(bench) for page in truth]
    many = bench.scratch("pages")
    many.mkdir(exist_ok=True)
    every = [page for site in sites_of(bench) for page in site.pages]
    for number, page in enumerate(islice(cycle(every), 10_000)):
        (many / f"{number}.html").unlink(missing_ok=True)
        (many / f"{number}.html").symlink_to(page.resolve())

    def row(name: str, pages: list[Path]):
        run = bench.time("groups", [OREPIPE, "wrapper-suggest", "--to", "groups", *pages])
        lines = read_records(run.output)
        sites = [Path(line["id"]).resolve().parent for line in lines]
        return name, len(lines), f"{pairwise_f1(sites, [e['template'] for e in lines]):.3f}", run

    sites = recipe_sites(bench.data("recipes"))
    held_out = [page for site in sites if site.is_held_out for page in site.truth]
    cases = {
        "SWDE": swde,
        "Recipes, held out": held_out,
        "SWDE and all recipes": swde + [page for site in sites for page in site.truth],
        "SWDE, repeated": [many],
    }
    table(["Pages", "Number", "Pairwise F1", "Time"], (row(*case) for case in cases.items()))


CASES = [fields, records, grouping]
