"""Fits the odds that a source of a field is right, and writes `miners/wrappers/fitted.py`.

python -m benchmarks.fit_wrappers DATA [PEERS]

Every source that the learner finds on an example is tried on the site's other pages. A trait stays
only if leaving it out raises the loss on sites that were not fitted on.
"""

import sys
import zlib
from collections import defaultdict
from dataclasses import replace
from itertools import permutations
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import recipes, redesigns
from benchmarks.harness import Bench
from benchmarks.manuals import TASKS
from benchmarks.suites.wrappers import CHANGES, sites_of
from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.core import logistic
from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers import fitted, tuned
from orepipe.miners.wrappers.apply.field_reader import FieldReader, verdict
from orepipe.miners.wrappers.apply.ranking import PageView
from orepipe.miners.wrappers.features.extractor import SPELLINGS
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.features.word_hashes import word_of
from orepipe.miners.wrappers.learn.example_page import ExamplePage
from orepipe.miners.wrappers.learn.fields import field_sources
from orepipe.miners.wrappers.learn.sources import Source, ranked, weighed, witness_of
from orepipe.miners.wrappers.learn.template_clustering import cluster_by_template, template_of
from orepipe.miners.wrappers.model import Odds

FOLDS = 5
PENALTIES = (1.0, 3.0, 10.0, 30.0, 100.0)
# These can only speak for a source, or only against it, whatever a few sites suggest.
GAINS = (
    "score",
    "confirmed",
    "examples",
    "name",
    "above",
    "company",
    "nearness",
    "appeal",
    "best",
    "names",
    "label",
    "letters",
    "linked data",
)
COSTS = (
    "fallback",
    "prose",
    "misread",
    "spelling",
    "order",
    "shortfall",
    "cut",
    "rules",
    "keys",
    "position",
)
TOLERANCE = 0.001
CUTOFFS = np.arange(-4, 0.1, 0.25)


class Reading(NamedTuple):
    signs: dict
    f1: float
    is_right: bool
    values: list


class Case(NamedTuple):
    """A field of a test page, and what each of its sources read there, or None."""

    site: str
    kind: str
    sources: list[Source]
    readings: list[Reading | None]
    is_absent: bool


def cases_of(site, examples, others, tests):
    """`tests` are (kind, index, fields, the one field whose value was deleted or None)."""
    spellings = dict(SPELLINGS)

    def pages(given):
        return [ExamplePage(PageIndex(page, spellings), spellings, own) for page, own in given]

    cluster = cluster_by_template(pages(examples), pages((page, {}) for page in others))[0]
    try:
        by_name = field_sources([page for page in cluster if page.is_example])
    except DataError:
        return
    classes = [*map(word_of, template_of(cluster).attributes)]
    readers = {
        name: [FieldReader({name: replace(each.field, odds=Odds(0.0))}) for each in sources]
        for name, sources in by_name.items()
    }
    for kind, index, fields, deleted in tests:
        view = PageView(
            index, index.count_landmarks([], classes)[1] / len(classes) if classes else 1
        )
        for name in sorted(readers.keys() & ([deleted] if deleted else fields)):
            wanted, readings = fields[name], []
            for reader in readers[name]:
                values, signs = attrgetter("values", "signs")(reader.locate(view)[name])
                own = Reading(
                    signs, recipes.f1(values, wanted), _is_right(kind, values, wanted), values
                )
                readings.append(own if values else None)
            yield Case(site, kind, by_name[name], readings, bool(deleted) or not wanted)


def _is_right(kind, found, wanted):
    if kind.startswith("recipes"):
        return recipes.letters(found) == recipes.letters(wanted)
    return set(found) <= set(wanted) if kind == "deleted" else set(found) == set(wanted)


def recipe_cases(bench):
    for site in recipes.recipe_sites(bench.data("recipes")):
        if not site.is_held_out:
            pages = [(html_page(path.read_bytes()), own) for path, own in site.truth.items()]
            for example in pages[:2]:
                tests = [
                    ("recipes", PageIndex(e[0]), e[1], None) for e in pages if e is not example
                ]
                for case in cases_of(site.name, [example], [], tests):
                    yield from (case, _without_json(case))


def _without_json(case):
    kept = [at for at, each in enumerate(case.sources) if each.kind != "json"]
    sources, readings = ([column[at] for at in kept] for column in (case.sources, case.readings))
    return case._replace(kind=f"{case.kind}, no scripts", sources=sources, readings=readings)


def _gaps(markup, fields, change):
    for name, values in fields.items():
        if name not in recipes.LISTS and (gap := change(markup, set(values))).values:
            yield "deleted", PageIndex(html_page(bytes(gap))), fields, name


def swde_cases(bench):
    for site in sites_of(bench):
        pages = [(html_page(path.read_bytes()), site.truth[path]) for path in site.pages[:10]]
        tests = [("swde", PageIndex(page), fields, None) for page, fields in pages[3:]]
        for number, path in enumerate(site.pages[3:8]):
            markup, fields = path.read_bytes(), site.truth[path]
            values = {value for each in fields.values() for value in each}
            changed = [*CHANGES.values()][number](markup, values)
            tests.append(("changed", PageIndex(html_page(bytes(changed))), fields, None))
            tests += _gaps(markup, fields, (redesigns.Emptied, redesigns.Removed)[number % 2])
        others = [page for page, _ in pages[3:]]
        for examples, unlabelled in (pages[:3], []), (pages[:1], []), (pages[1:2], others):
            yield from cases_of(site.name, examples, unlabelled, tests)


def manual_cases(bench):
    docs = (bench.program("debian-docs") or Path("/")) / "usr/share/doc"
    for task in (each for each in TASKS if not each.items):
        paths = sorted(docs.glob(task.pages))[::8]
        pages = [(html_page(path.read_bytes()), task.truth(path)[0]) for path in paths]
        tests = [("manuals", PageIndex(page), fields, None) for page, fields in pages[3:]]
        for examples in pages[:3], pages[:1]:
            yield from cases_of(task.name, examples, [], tests)


class Regression:
    """Its rows are (site, traits, outcome). A trait's weight keeps to its sign in SIGNS."""

    def __init__(self, rows):
        self.names = sorted({name for _, traits, _ in rows for name in traits})
        self.signs = np.array([-1.0 if is_cost(name) else 1.0 for name in self.names])
        self.floors = np.array(
            [0.0 if is_cost(n) or n.endswith(GAINS) else -np.inf for n in self.names]
        )
        inputs = [[traits.get(name, 0.0) for name in self.names] for _, traits, _ in rows]
        self.inputs = np.array(inputs, float) * self.signs
        self.outcomes = np.array([outcome for *_, outcome in rows], float)
        self.folds = np.array([fold_of(site) for site, *_ in rows])

    def weights(self, penalty, without_fold=None):
        rows, prior = self.folds != without_fold, np.zeros(len(self.names))
        weights = logistic.fit(
            self.inputs[rows], self.outcomes[rows], prior, self.floors, penalty=penalty
        )
        named = zip(self.names, (weights * self.signs).round(2).tolist(), strict=True)
        return {name: weight for name, weight in named if weight}

    def best(self, merit):
        """The weights for each fold, then for all, under the penalty of most merit."""
        tried = {each: [self.weights(each, fold) for fold in range(FOLDS)] for each in PENALTIES}
        penalty = max(tried, key=lambda each: merit(tried[each]))
        return tried[penalty], self.weights(penalty)


def is_cost(name):
    return name.endswith(COSTS) or ("shows" in name and not name.endswith(GAINS))


def fold_of(site):
    return zlib.crc32(site.encode()) % FOLDS


def ranking_rows(cases):
    """Of two sources of one field, the one that is right on a new page should rank higher."""
    for case in (each for each in cases if not each.is_absent):
        rights = [bool(each and each.is_right) for each in case.readings]
        for better, worse in permutations(range(len(rights)), 2):
            if rights[better] and not rights[worse]:
                one, other = case.sources[better].traits, case.sources[worse].traits
                yield case.site, {n: one.get(n, 0) - other.get(n, 0) for n in one | other}, True


def consulted(case, ranking):
    """The traits and readings of the sources that a wrapper would read on the page."""
    order = ranked(case.sources, ranking)
    witness = order and witness_of([case.sources[at] for at in order])
    seen = next((case.readings[at] for at in order if case.sources[at] is witness), None)
    for rank, at in enumerate(order):
        if reading := case.readings[at]:
            source = case.sources[at]
            signs = reading.signs | (
                verdict(reading.values, seen.values) if seen and not rank else {}
            )
            yield source, source.standing(rank > 0) | source.shown(signs), reading
            if signs["score"] >= tuned.UNDOUBTED:
                return


def outcome(read, is_absent, odds, cutoff):
    """The score, F1 and rightness of a field. Where its value is absent, nothing is right."""
    found = [
        (1 / (1 + np.exp(-weighed(traits, odds))), reading.f1, reading.is_right)
        for source, traits, reading in read
        if not source.field.first or weighed(source.shown(reading.signs), odds) >= cutoff
    ]
    return max(found, key=itemgetter(0), default=(0.0, is_absent, is_absent))


def fit(cases):
    def read_with(rankings):
        return [(case, list(consulted(case, rankings[fold_of(case.site)]))) for case in cases]

    def first_f1(rankings):
        """Each kind of test counts alike."""
        by_kind = defaultdict(list)
        for case, own in read_with(rankings):
            by_kind[case.kind] += [] if case.is_absent else [own[0][2].f1 if own else 0.0]
        return sum(np.mean(each) for each in by_kind.values() if each)

    rankings, ranking = Regression(list(ranking_rows(cases))).best(first_f1)
    read = read_with(rankings)
    rows = [(case.site, traits, each.is_right) for case, own in read for _, traits, each in own]

    def likelihood(by_fold):
        margins = (
            (2 * right - 1) * weighed(traits, by_fold[fold_of(site)])
            for site, traits, right in rows
        )
        return -np.logaddexp(0, -np.fromiter(margins, float)).sum()

    by_fold, odds = Regression(rows).best(likelihood)

    def outcomes(cutoff):
        own = [outcome(e, case.is_absent, by_fold[fold_of(case.site)], cutoff) for case, e in read]
        return np.array(own, float).T

    # The strictest cutoff that costs next to nothing on the pages that do have the value.
    present = np.array([not case.is_absent for case in cases])
    kept = {each: outcomes(each)[1][present].mean() for each in CUTOFFS}
    cutoff = max(each for each in CUTOFFS if kept[each] >= max(kept.values()) - TOLERANCE)
    scores, f1s, rights = outcomes(cutoff)
    print("Cross-validated by site:")
    for kind in dict.fromkeys(case.kind for case in cases):
        own = np.array([case.kind == kind for case in cases])
        sure = rights[own & (scores >= 0.9)]
        print(
            f"  {kind}: {own.sum()} fields, F1 {f1s[own].mean():.3f};"
            f" {len(sure)} score 0.9 or more, and {sure.sum():.0f} of those are right"
        )
    return ranking, odds, cutoff


def write(ranking, odds, cutoff):
    def table(weights):
        return "{\n" + "".join(f'    "{n}": {w:.2f},\n' for n, w in weights.items()) + "}\n"

    Path(fitted.__file__).write_text(
        '"""Written by `python -m benchmarks.fit_wrappers`."""\n\n'
        "# For each unit of a trait: how much a source is preferred to the others of its field,\n"
        f"RANKING = {table(ranking)}"
        "# and the log odds that what it reads is right.\n"
        f"ODDS = {table(odds)}"
        "# A node is left out if what its page shows adds less than this to those.\n"
        f"LEAST_EVIDENCE = {cutoff:.2f}\n"
    )


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None, 1)
    write(*fit([*recipe_cases(bench), *swde_cases(bench), *manual_cases(bench)]))
