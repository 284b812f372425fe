"""What wrappers are fitted on: examples to learn from, and the pages to try the result on."""

from pathlib import Path
from typing import NamedTuple

from benchmarks import recipes, redesigns
from benchmarks.manuals import TASKS
from benchmarks.suites.wrappers import CHANGES, sites_of
from orepipe.miners.trees.tree import fold

DELETIONS = {"emptied": redesigns.Emptied, "removed": redesigns.Removed, "cards": redesigns.Carded}
ITEM_STEP = 13  # so that the many items of four lists do not outweigh the other sites


class Test(NamedTuple):
    """Only the `fields` that are named are scored. `deleted` has the values that the page lost."""

    kind: str
    markup: bytes
    fields: dict
    deleted: list | None = None


class Trial(NamedTuple):
    site: str
    examples: list[tuple[bytes, dict]]
    tests: list[Test]


def deletions(kind, markup, fields, change):
    for name, values in fields.items():
        changed = change(markup, set(values))
        # A value that markup breaks is not deleted, and so its field is not gone.
        if values and {fold(changed.tree.texts[node]) for node in changed.values} == set(values):
            changed = bytes(changed)
            yield Test(kind, changed, {name: []}, values)
            # The other fields are still there, though their neighbours are not.
            rest = {other: own for other, own in fields.items() if {*own}.isdisjoint(values)}
            if kind.startswith("SWDE") and change is not redesigns.Carded:
                yield Test("SWDE beside a gap", changed, rest)


def error_page(kind, markup, fields):
    values = [value for each in fields.values() for value in each]
    page = redesigns.ErrorPage(markup, set(values))
    if page.values:
        yield Test(f"{kind}, error page", bytes(page), {name: [] for name in fields}, values)


def recipe_trials(bench, examples):
    """Each of a site's first pages is the example once."""
    for site in recipes.recipe_sites(bench.data("recipes")):
        if site.is_held_out:
            continue
        pages = [(path.read_bytes(), fields) for path, fields in site.truth.items()]
        for example in pages[:examples]:
            tests = []
            for markup, fields in (each for each in pages if each is not example):
                bare = recipes.without_scripts(markup)
                fields = {name: fields[name] for name in fields if name in example[1]}
                tests += Test("recipes", markup, fields), Test("no scripts", bare, fields)
                tests += error_page("recipes", bare, fields)
                # No page lacks its title, which many places repeat in other words.
                optional = {name: fields[name] for name in fields if name != "title"}
                for kind, change in DELETIONS.items():
                    tests += deletions(f"recipes, {kind}", bare, optional, change)
            yield Trial(site.name, [example], tests)


def swde_trials(bench):
    sites = sites_of(bench)
    for site in sites:
        pages = [(path.read_bytes(), site.truth[path]) for path in site.pages[:10]]
        tests = [Test("SWDE", *page) for page in pages[3:]]
        tests += error_page("SWDE", *pages[3])
        # Amazon is among the sites twice.
        others = (each for each in sites if not each.name.endswith(site.name.partition("-")[2]))
        nothing = {name: [] for name in pages[0][1]}
        tests += (Test("other site", e.pages[3].read_bytes(), nothing) for e in [*others][::4])
        for number, (markup, fields) in enumerate(pages[3:8]):
            values = {value for each in fields.values() for value in each}
            changed = [*CHANGES.values()][number](markup, values)
            tests.append(Test("changed", bytes(changed), fields))
            for kind, change in DELETIONS.items() if number % 2 == 0 else ():
                tests += deletions(f"SWDE, {kind}", markup, fields, change)
        for examples in pages[:3], pages[:1], pages[1:2]:
            yield Trial(site.name, examples, tests)


def manual_trials(bench):
    docs = (bench.program("debian-docs") or Path("/")) / "usr/share/doc"
    for task in (each for each in TASKS if not each.items):
        paths = sorted(docs.glob(task.pages))
        every = [(path.read_bytes(), own) for path in paths for own in task.truth(path)]
        pages = every[::6]
        tests = [Test("manuals", *page) for page in pages[3:]]
        # Neighbours have more in common by chance than pages from all over the site.
        for examples in pages[:3], every[:3], pages[:1], pages[1:2]:
            yield Trial(task.name, examples, tests)


def list_trials(bench):
    """A few records of one page are the examples. `fields` of a test are its records."""
    docs = (bench.program("debian-docs") or Path("/")) / "usr/share/doc"
    for task in (each for each in TASKS if each.items):
        pages = [(path.read_bytes(), task.truth(path)) for path in sorted(docs.glob(task.pages))]
        markup, records = next(page for page in pages if len(page[1]) >= 3)
        tests = [Test("list items", page, own) for page, own in pages if own[3:]]
        for examples in records[:3], records[:1], records[1:2]:
            yield Trial(task.name, [(markup, examples)], tests)
