"""Fits the odds that a source of a field is right, and writes `miners/wrappers/fitted.py`.

python -m benchmarks.fit_wrappers DATA [PEERS]

Every source that the learner finds on an example is tried on the site's other pages. A trait stays
only if leaving it out raises the loss on sites that were not fitted on.
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks import recipes, redesigns
from benchmarks.harness import Bench
from benchmarks.manuals import TASKS
from benchmarks.suites.wrappers import CHANGES, sites_of
from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.core import logistic
from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers import fitted
from orepipe.miners.wrappers.apply.field_reader import FieldReader
from orepipe.miners.wrappers.apply.ranking import PageView
from orepipe.miners.wrappers.features.extractor import SPELLINGS
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.features.word_hashes import word_of
from orepipe.miners.wrappers.learn.example_page import ExamplePage
from orepipe.miners.wrappers.learn.fields import field_sources
from orepipe.miners.wrappers.learn.template_clustering import cluster_by_template, template_of
from orepipe.miners.wrappers.model import Odds

FOLDS = 5
PENALTIES = (0.1, 0.3, 1.0, 3.0)
CUTOFFS = np.arange(0, 0.75, 0.05)


@dataclass
class Case:
    """A field of a test page, and what each source that found something read there."""

    site: str
    kind: str
    traits: list[dict]
    rights: list[bool]
    f1s: list[float]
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
        name: [(each, FieldReader({name: replace(each.field, odds=Odds(0.0))})) for each in sources]
        for name, sources in by_name.items()
    }
    for kind, index, fields, deleted in tests:
        view = PageView(
            index, index.count_landmarks([], classes)[1] / len(classes) if classes else 1
        )
        for name in sorted(readers.keys() & ([deleted] if deleted else fields)):
            case = Case(site, kind, [], [], [], bool(deleted) or not fields[name])
            for source, reader in readers[name]:
                if (found := reader.locate(view)[name]).values:
                    case.traits.append(source.traits | source.shown(found))
                    case.rights.append(_is_right(kind, found.values, fields[name]))
                    case.f1s.append(recipes.f1(found.values, fields[name]))
            yield case


def _is_right(kind, found, wanted):
    if kind.startswith("recipes"):
        return recipes.letters(found) == recipes.letters(wanted)
    return set(found) <= set(wanted) if kind == "deleted" else set(found) == set(wanted)


def recipe_cases(bench):
    for site in recipes.recipe_sites(bench.data("recipes")):
        for kind, change in {
            "recipes": bytes,
            "recipes, no scripts": recipes.without_scripts,
        }.items():
            if not site.is_held_out:
                pages = [(html_page(change(p.read_bytes())), own) for p, own in site.truth.items()]
                for example in pages[:2]:
                    tests = [(kind, PageIndex(e[0]), e[1], None) for e in pages if e is not example]
                    yield from cases_of(site.name, [example], [], tests)


def swde_cases(bench):
    for site in sites_of(bench):
        pages = [(html_page(path.read_bytes()), site.truth[path]) for path in site.pages[:10]]
        tests = [("swde", PageIndex(page), fields, None) for page, fields in pages[3:]]
        for number, path in enumerate(site.pages[3:8]):
            markup, fields = path.read_bytes(), site.truth[path]
            values = {value for each in fields.values() for value in each}
            changed = [*CHANGES.values()][number](markup, values)
            tests.append(("changed", PageIndex(html_page(bytes(changed))), fields, None))
            for name in fields if number < 2 else ():
                gap = (redesigns.Emptied, redesigns.Removed)[number](markup, set(fields[name]))
                if gap.values:
                    tests.append(("deleted", PageIndex(html_page(bytes(gap))), fields, name))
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


class Sample:
    def __init__(self, cases):
        self.cases = cases
        rows = [(case, traits) for case in cases for traits in case.traits]
        self.names = sorted({name for _, traits in rows for name in traits})
        self.inputs = np.array([[each.get(n, 0.0) for n in self.names] for _, each in rows], float)
        self.rights = np.array([each for case in cases for each in case.rights], float)
        sites = sorted({case.site for case in cases})
        self.folds = np.array([sites.index(case.site) % FOLDS for case, _ in rows])
        self.case_of = np.repeat(range(len(cases)), [len(case.rights) for case in cases])
        self.pairs = np.array(
            [
                (right, wrong)
                for own in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(self.case_of)) + 1)
                for right in own[self.rights[own] == 1]
                for wrong in own[self.rights[own] == 0]
            ]
        )

    def fitted(self, names, penalty, without_fold=None):
        """Each reading is right or not, and of two on one page, the right one should win."""
        inputs, rows = self._columns(names), self.folds != without_fold
        right, wrong = self.pairs[rows[self.pairs[:, 0]]].T
        return logistic.fit(
            np.vstack([inputs[rows], inputs[right] - inputs[wrong]]),
            np.append(self.rights[rows], np.ones(len(right))),
            np.zeros(len(names)),
            penalty=penalty,
        )

    def chances(self, names, penalty):
        """Each from weights that were fitted without its site."""
        chances = np.zeros(len(self.rights))
        for fold in range(FOLDS):
            own = self.folds == fold
            weights = self.fitted(names, penalty, fold)
            chances[own] = logistic.chances(self._columns(names)[own], weights)
        return chances

    def loss(self, names, penalty):
        chances = self.chances(names, penalty)
        right, wrong = (chances / (1 - chances))[self.pairs.T]
        likelihoods = np.where(self.rights, chances, 1 - chances), right / (right + wrong)
        return -np.log(np.concatenate(likelihoods)).mean()

    def outcomes(self, chances, cutoff):
        """For each case: its score, its F1 and whether it is right. Nothing is right for a gap."""
        ends = np.cumsum([len(case.rights) for case in self.cases])
        for case, own in zip(self.cases, np.split(chances, ends[:-1]), strict=True):
            if len(own) and own.max() >= cutoff:
                yield case, own.max(), case.f1s[own.argmax()], case.rights[own.argmax()]
            else:
                yield case, 0.0, float(case.is_absent), case.is_absent

    def _columns(self, names):
        return self.inputs[:, [self.names.index(name) for name in names]]


def fit(cases):
    sample = Sample(cases)
    names = sample.names
    penalty = min(PENALTIES, key=lambda each: sample.loss(names, each))
    loss = sample.loss(names, penalty)
    for name in sample.names:
        fewer = [each for each in names if each != name]
        if (lower := sample.loss(fewer, penalty)) <= loss:
            names, loss = fewer, lower
            print("Makes no difference:", name)
    chances = sample.chances(names, penalty)
    cutoff = max(
        CUTOFFS, key=lambda each: fmean(f1 for _, _, f1, _ in sample.outcomes(chances, each))
    )
    outcomes = list(sample.outcomes(chances, cutoff))
    print(f"Cross-validated by site, with loss {loss:.4f}:")
    for kind in dict.fromkeys(case.kind for case in cases):
        _, scores, f1s, rights = map(
            np.array, zip(*(e for e in outcomes if e[0].kind == kind), strict=True)
        )
        sure = rights[scores >= 0.9]
        print(
            f"  {kind}: {len(f1s)} fields, F1 {f1s.mean():.3f}, {rights.mean():.1%} right;"
            f" {len(sure)} score 0.9 or more, and {sure.sum()} of those are right"
        )
    return dict(zip(names, sample.fitted(names, penalty), strict=True)), cutoff


def write(weights, cutoff):
    lines = "".join(f'    "{name}": {weight:.2f},\n' for name, weight in weights.items())
    Path(fitted.__file__).write_text(
        '"""Written by `python -m benchmarks.fit_wrappers`."""\n\n'
        "# The log odds that a source is right on a new page, for each unit of a trait.\n"
        f"WEIGHTS = {{\n{lines}}}\n"
        "# A reading that is less likely to be right is left out.\n"
        f"LEAST_CHANCE = {cutoff:.2f}\n"
    )


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None, 1)
    write(*fit([*recipe_cases(bench), *swde_cases(bench), *manual_cases(bench)]))
