"""Wrappers from one example page of each recipe site, on the sites fitted on and on the others."""

from itertools import permutations
from statistics import fmean

from benchmarks import recipes
from benchmarks.harness import Bench, table
from benchmarks.wrapper_odds import rightness
from benchmarks.wrapper_trials import DELETIONS, deletions
from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers import Example, Extractor, learn_wrapper

SURE = 0.9
SETTINGS = {
    "Pages as they are": (bytes, dict),
    "Every script removed": (recipes.without_scripts, dict),
    "Examples in lower case, without punctuation": (bytes, recipes.retyped),
}


def outcomes(site, change, typed):
    """For each field of each other page, and whether the examples were refused."""
    (example, given), *others = site.truth.items()
    try:
        wrapper = learn_wrapper([Example(html_page(change(example.read_bytes())), typed(given))])
    except DataError:
        wrapper = None
    found = []
    for path, wanted in others:
        page = html_page(change(path.read_bytes()))
        record = wrapper and Extractor(wrapper, explain=True).extract(page).records[0]
        for name in sorted(wanted.keys() & given.keys()):
            values = record.fields[name] if record else []
            score = record.explain[name]["score"] if values else 0.0
            found.append(recipes.Outcome(name, wanted[name], values, score))
    return found, wrapper is None


def accuracy(bench: Bench) -> None:
    sites = recipes.recipe_sites(bench.data("recipes"))

    def row(name, results):
        found = [each for own, _ in results for each in own]
        sure = [each.is_right for each in found if each.score >= SURE]
        refused = sum(is_refused for _, is_refused in results)
        scored = f"{len(sure) / len(found):.0%}", f"{fmean(sure or [0]):.1%}"
        return name, *recipes.summary(found), f"{refused} of {len(results)}", *scored

    def rows():
        for setting, changes in SETTINGS.items():
            results = [(site.is_held_out, outcomes(site, *changes)) for site in sites]
            for name, kept in {
                "fitted on": [False],
                "held out": [True],
                "all": [False, True],
            }.items():
                yield setting, *row(name, [own for is_out, own in results if is_out in kept])

    header = ["F1", "Lists wholly right", "Sites refused", "Fields scored 0.9+", "Right of those"]
    table(["Input", "Sites", *header], rows())


def missing_values(bench: Bench) -> None:
    """On the held-out sites, without scripts, since those would still hold the value."""
    misread = {kind: [] for kind in DELETIONS}
    for site in (each for each in recipes.recipe_sites(bench.data("recipes")) if each.is_held_out):
        pages = [(recipes.without_scripts(p.read_bytes()), own) for p, own in site.truth.items()]
        for (example, given), (markup, fields) in permutations(pages, 2):
            extractor = Extractor(learn_wrapper([Example(html_page(example), given)]))
            optional = {name: fields[name] for name in fields.keys() & given.keys() - {"title"}}
            for kind, change in DELETIONS.items():
                for test in deletions(kind, markup, optional, change):
                    (name,) = test.fields
                    found = extractor.extract(html_page(test.markup)).records[0].fields[name]
                    misread[kind].append(not rightness(kind, [], test.deleted, found)[1])
    rows = ((kind, len(own), f"{fmean(own):.1%}") for kind, own in misread.items())
    table(["The value is", "Cases", "Other text is read"], rows)


CASES = [accuracy, missing_values]
