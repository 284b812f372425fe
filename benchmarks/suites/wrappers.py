"""How often wrappers are right: on SWDE beside autoscraper, on changed pages, and on manuals."""

import json
import subprocess
from itertools import islice, product
from pathlib import Path
from statistics import fmean

from benchmarks import recipes, redesigns
from benchmarks.harness import (
    OREPIPE,
    SCRIPTS,
    Bench,
    Missing,
    read_records,
    table,
    write_records,
)
from benchmarks.manuals import PACKAGES, TASKS
from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.wrappers import Example, Extractor, learn_wrapper

PEER = SCRIPTS / "autoscraper_fields.py"
CHANGES = {
    "A wrapping `div`": redesigns.WrappingDiv,
    "An inserted sibling": redesigns.InsertedSibling,
    "Renamed classes": redesigns.RenamedClasses,
    "Renamed classes and ids": redesigns.RenamedClassesAndIds,
    "The first three at once": redesigns.AllAtOnce,
}
SWAPS = {
    "Its class is renamed": redesigns.RenamedOwnClass,
    "A like text is put before it": redesigns.PushedOn,
    "A like text takes its place, and it moves": redesigns.Moved,
    "A like text takes its place, and it is gone": redesigns.Replaced,
    "Two fields' elements are swapped": redesigns.Swapped,
    "Two fields' texts are swapped": redesigns.SwappedTexts,
}


class Site:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        lines = read_records(folder / "truth.jsonl")
        self.truth = {folder / line["id"]: line["fields"] for line in lines}
        self.pages = list(self.truth)

    def examples(self, bench: Bench, pages) -> Path:
        return write_examples(bench, ({"id": str(p), "fields": self.truth[p]} for p in pages))

    def teach(self, bench: Bench, tool) -> None:
        given = self.pages[:3]
        tool.learn(self.examples(bench, given), given)


class Tool:
    """orepipe, or autoscraper through its script."""

    def __init__(self, bench: Bench, is_peer: bool = False) -> None:
        self.model = bench.scratch("autoscraper.json" if is_peer else "wrapper.json")
        self.python = is_peer and bench.python_with(
            "autoscraper", "autoscraper==1.1.14", "beautifulsoup4==4.12.3"
        )

    def learning(self, examples, pages):
        if self.python:
            return [self.python, PEER, "learn", examples, self.model]
        return [OREPIPE, "wrapper-learn", "--examples", examples, "-o", self.model, *pages]

    def applying(self, pages):
        if self.python:
            return [self.python, PEER, "apply", self.model, *pages]
        return [OREPIPE, "wrapper-apply", "--wrapper", self.model, *pages]

    def learn(self, examples, pages):
        subprocess.run(self.learning(examples, pages), check=True, capture_output=True)

    def apply(self, pages):
        lines = subprocess.run(self.applying(pages), check=True, capture_output=True).stdout
        return [json.loads(line) for line in lines.splitlines()]


def sites_of(bench: Bench) -> list[Site]:
    return [Site(each.parent) for each in sorted(bench.data("pages").glob("*/truth.jsonl"))]


def write_examples(bench: Bench, examples) -> Path:
    return write_records(bench.scratch("examples.jsonl"), examples)


def f1(found: set, wanted: set) -> float:
    return 2 * len(found & wanted) / (len(found) + len(wanted))


def field_f1(records, truths, most=None) -> float:
    """Over the (page, field, value) triples of one site, with `most` values of each field."""

    def triples(pages):
        return {
            (number, name, value)
            for number, fields in enumerate(pages)
            for name, values in fields.items()
            for value in values[:most]
        }

    return f1(triples(record["fields"] for record in records), triples(truths))


def accuracy(bench: Bench) -> None:
    sites = sites_of(bench)

    def scores(tool, chosen, with_others):
        by_site = []
        for site in sites:
            given = site.pages[chosen]
            rest = [page for page in site.pages if page not in given]
            tool.learn(site.examples(bench, given), site.pages if with_others else given)
            found, truths = tool.apply(rest), [site.truth[page] for page in rest]
            by_site.append((field_f1(found, truths, 1), field_f1(found, truths)))
        return [f"{fmean(column):.3f}" for column in zip(*by_site, strict=True)]

    def rows():
        for name, chosen, with_others, with_peer in (
            ("Pages 1 to 3", slice(3), False, True),
            ("Pages 1 to 3, with the other pages as input", slice(3), True, False),
            ("Pages 4 to 6", slice(3, 6), False, False),
            ("Pages 8 to 10", slice(7, 10), False, False),
            ("Page 1", slice(1), False, True),
            ("Page 9", slice(8, 9), False, False),
        ):
            theirs = scores(Tool(bench, True), chosen, False) if with_peer else ["", ""]
            yield name, *scores(Tool(bench), chosen, with_others), *theirs

    header = ["First value", "All values"]
    table(["Examples", *header, *(f"autoscraper: {each.lower()}" for each in header)], rows())


def changed_pages(bench: Bench) -> None:
    sites = sites_of(bench)
    folder = bench.scratch("changed-pages")
    folder.mkdir(exist_ok=True)
    scores = {name: ([], []) for name in CHANGES}
    foreign = ([], [])
    for site in sites:
        tested = site.pages[3:10]
        changed = []
        for change in CHANGES.values():
            for page in tested:
                values = {value for each in site.truth[page].values() for value in each}
                changed.append(folder / f"{change.__name__}-{page.name}")
                changed[-1].write_bytes(bytes(change(page.read_bytes(), values)))
        # Amazon is among the sites twice, with books and with cameras.
        brand = site.name.partition("-")[2]
        others = [other.pages[3] for other in sites if not other.name.endswith(brand)]
        for column, tool in enumerate((Tool(bench), Tool(bench, True))):
            site.teach(bench, tool)
            found = tool.apply(changed + others)
            for name in CHANGES:
                own, found = found[: len(tested)], found[len(tested) :]
                scores[name][column].append(field_f1(own, map(site.truth.get, tested), 1))
            foreign[column].extend(found)
    rows = [(name, *(f"{fmean(each):.3f}" for each in both)) for name, both in scores.items()]
    table(["Change to the test pages", "orepipe", "autoscraper"], rows)
    with_values = (sum(any(each["fields"].values()) for each in found) for found in foreign)
    surest = max(each["confidence"] for each in foreign[0])
    header = ["Pages of other sites", "With a value", "autoscraper", "Highest confidence"]
    table(header, [(len(foreign[0]), *with_values, surest)])


def swapped_values(bench: Bench) -> None:
    """Each field with one value is changed alone. Scripts would still hold it, and are removed."""

    def outcomes(examples, pages):
        wrapper = learn_wrapper([Example(html_page(markup), own) for markup, own in examples])
        extract = Extractor(wrapper, explain=True).extract
        for (markup, fields), (title, change) in product(pages, SWAPS.items()):
            single = {
                n: own for n, own in fields.items() if len(own) == 1 and examples[0][1].get(n)
            }
            for name, wanted in single.items():
                others = {value for (value,) in single.values()} - {*wanted}
                changed = change(
                    markup, {*wanted}, *[others] * issubclass(change, redesigns.Swapped)
                )
                if changed.values:
                    (record,) = extract(html_page(bytes(changed))).records
                    found, score = record.fields[name], record.explain[name]["score"]
                    is_right = recipes.letters(found) == recipes.letters(wanted)
                    is_wrong = bool(found) and not is_right
                    sure = score >= 0.9, record.confidence >= 0.9
                    yield title, is_right, is_wrong, *(is_wrong and each for each in sure)

    def pages_of(site, change):
        return [(change(path.read_bytes()), own) for path, own in islice(site.truth.items(), 5)]

    held_out = (each for each in recipes.recipe_sites(bench.data("recipes")) if each.is_held_out)
    for name, sites, given in (
        ("SWDE", (pages_of(site, bytes) for site in sites_of(bench)), 3),
        ("Held-out recipes", (pages_of(site, recipes.without_scripts) for site in held_out), 1),
    ):
        found = [each for pages in sites for each in outcomes(pages[:given], pages[given:])]
        groups = ((title, [own for kind, *own in found if kind == title]) for title in SWAPS)
        rows = ((t, len(own), *map(sum, zip(*own, strict=True))) for t, own in groups)
        table(
            [name, "Cases", "Right", "Wrong", "Wrong and scored 0.9+", "Wrong in a record of 0.9+"],
            rows,
        )


def missing_values(bench: Bench) -> None:
    folder = bench.scratch("changed-pages")
    folder.mkdir(exist_ok=True)

    def row(name, change):
        cases, filled = 0, [0, 0]
        for site in sites_of(bench):
            gaps = {}
            for page in site.pages[3:10]:
                for field, values in site.truth[page].items():
                    if (changed := change(page.read_bytes(), set(values))).values:
                        path = folder / f"gap-{len(gaps)}.html"
                        path.write_bytes(bytes(changed))
                        gaps[path] = field, values
            cases += len(gaps)
            for column, tool in enumerate((Tool(bench), Tool(bench, True))):
                site.teach(bench, tool)
                for record, (field, values) in zip(tool.apply(gaps), gaps.values(), strict=True):
                    first = record["fields"].get(field, [])[:1]
                    filled[column] += any(each and each not in values for each in first)
        return name, cases, *(f"{each / cases:.1%}" for each in filled)

    changes = {"Its text": redesigns.Emptied, "Its elements too": redesigns.Removed}
    header = ["Deleted of a field", "Cases", "Other text is read", "autoscraper"]
    table(header, (row(*each) for each in changes.items()))


def manuals(bench: Bench) -> None:
    docs = (bench.program("debian-docs") or Path("/")) / "usr/share/doc"
    tool = Tool(bench)

    def score(task, truth, given):
        if task.items:
            page = next(page for page, records in truth.items() if len(records) >= 3)
            examples = [{"id": str(page), "records": truth[page][:given]}]
        else:
            examples = [{"id": str(page), "fields": truth[page][0]} for page in truth][:given]
        tool.learn(write_examples(bench, examples), [each["id"] for each in examples])
        found = [(Path(each["id"]), each["fields"]) for each in tool.apply(truth)]
        wanted = [(page, fields) for page, records in truth.items() for fields in records]
        return f"{f1(facts(task, found), facts(task, wanted)):.3f}"

    def facts(task, records):
        """An item is known by its first field, so a value with the wrong item is wrong."""
        key = next(iter(task.fields))
        return {
            (page, *(fields[key][:1] if task.items else ()), name, value)
            for page, fields in records
            for name, values in fields.items()
            for value in values
        }

    def rows():
        for task in TASKS:
            truth = {page: task.truth(page) for page in sorted(docs.glob(task.pages))}
            truth = {page: records for page, records in truth.items() if records}
            if not truth:
                raise Missing(f"install Debian's {PACKAGES}")
            records = sum(map(len, truth.values()))
            yield task.name, len(truth), records, score(task, truth, 3), score(task, truth, 1)

    table(["Task", "Pages", "Records", "Three examples", "One example"], rows())


CASES = [accuracy, changed_pages, swapped_values, missing_values, manuals]
