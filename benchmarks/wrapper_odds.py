"""Fits the ranking of a field's sources, and the odds that what one reads is right.

Every source that the learner finds on an example is tried on the site's other pages.
"""

import zlib
from collections import Counter
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks import recipes
from benchmarks.wrapper_trials import ITEM_STEP
from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.wrappers import Example, Extractor, learn_wrapper
from orepipe.miners.wrappers.apply.choosing import (
    SUSPICIONS,
    TIED,
    Found,
    deserted,
    readings,
    witness_of,
)
from orepipe.miners.wrappers.apply.field_reader import FieldReader
from orepipe.miners.wrappers.apply.ranking import PageView
from orepipe.miners.wrappers.features.extractor import SPELLINGS
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.features.word_hashes import word_of
from orepipe.miners.wrappers.learn.example_page import ExamplePage
from orepipe.miners.wrappers.learn.examples import Wanted
from orepipe.miners.wrappers.learn.fields import field_sources, only_value
from orepipe.miners.wrappers.learn.listings import item_pages
from orepipe.miners.wrappers.learn.records import find_items
from orepipe.miners.wrappers.learn.sources import Source, best_of, ranked
from orepipe.miners.wrappers.learn.template_clustering import cluster_by_template, template_of
from orepipe.miners.wrappers.model import Odds

# These make a reader note all the signs on a page, and leave nothing out.
EVERY_SIGN = Odds(0.0)


class Case(NamedTuple):
    """A field of a test page, and what each of its sources reads there."""

    site: str
    kind: str
    name: str
    example: str
    sources: list[Source]
    found: list[Found]
    wanted: list[str]
    deleted: list[str] | None

    def rightness(self, found):
        return rightness(self.kind, self.wanted, self.deleted, found.values)


def example_pages(examples):
    spellings = dict(SPELLINGS)
    pages = [ExamplePage(PageIndex(html_page(m), spellings), spellings, own) for m, own in examples]
    return cluster_by_template(pages, [])[0]


def view_of(cluster):
    """A function from a page's index to the page as a wrapper of these examples sees it."""
    classes = [*map(word_of, template_of(cluster).attributes)]
    return lambda index: PageView(
        index, index.count_landmarks([], classes)[1] / len(classes) if classes else 1.0
    )


def cases_of(trial):
    cluster = example_pages(trial.examples)
    viewed = view_of(cluster)
    own = (test for test in trial.tests if test.kind != "other site")  # refused before it is read
    tests = ((test, viewed(PageIndex(html_page(test.markup)))) for test in own)
    return _cases(trial.site, cluster, tests)


def item_cases(trial):
    """The items of list pages, each known by its first field. `fields` are lists of records."""
    [(markup, records)] = trial.examples
    spellings = dict(SPELLINGS)
    page = ExamplePage(PageIndex(html_page(markup), spellings), spellings, {}, records)
    wanted = [Wanted(record, {}) for record in records]
    items = [item for item, _ in item_pages(page, find_items(page, records), wanted)]
    for item in items:
        item.cluster = items
    extractor = Extractor(learn_wrapper([Example(html_page(markup), records=records)]))
    key = next(iter(records[0]))

    def tests():
        for test in trial.tests:
            truth = {tuple(record[key]): record for record in test.fields[3::ITEM_STEP]}
            for item in extractor.read(html_page(test.markup), False).items or ():
                if record := truth.get(tuple(item.reading.values[key])):
                    fields = {name: record[name] for name in record if name != key}
                    yield test._replace(fields=fields), item.scope

    return _cases(trial.site, items[: len(records)], tests())


def _cases(site, cluster, tests):
    by_name = field_sources(cluster)
    readers = {
        name: [FieldReader({name: replace(each.field, odds=EVERY_SIGN)}) for each in sources]
        for name, sources in by_name.items()
    }
    for source in (each for sources in by_name.values() for each in sources):
        source.place = None  # so that its page can be freed
    for test, view in tests:
        is_bare = test.kind.startswith(("no scripts", "recipes, "))
        kept = {
            name: [at for at, each in enumerate(sources) if not (is_bare and each.kind == "json")]
            for name, sources in by_name.items()
        }
        # Which source comes first is not yet fitted, so the peers are the first in the markup.
        firsts = {
            name: _raw(readers[name][at], view, name)
            for name, sources in by_name.items()
            for at in [at for at, each in enumerate(sources) if each.kind != "json"][:1]
        }
        for name in sorted(readers.keys() & test.fields.keys()):
            peers = [each for other, each in firsts.items() if other != name]
            gone = sum(not each.values for each in peers) / (len(peers) + 1)
            found = [deserted(_raw(readers[name][at], view, name), gone) for at in kept[name]]
            yield Case(
                site,
                f"{test.kind}; {len(cluster)}",
                name,
                only_value(name, cluster),
                [by_name[name][at] for at in kept[name]],
                [each._replace(places=(), field=None) for each in found],
                test.fields[name],
                test.deleted,
            )


def _raw(reader, view, name):
    """With the score of its node in place of a chance."""
    reader.read(view, located := {})
    return located[name]._replace(score=located[name].signs.get("score", 0.0))


def rightness(kind, wanted, deleted, values):
    """F1, and whether the values are wholly right. After a deletion, any other text is wrong."""
    if deleted:
        is_right = set(recipes.letters(values[:1])) <= set(recipes.letters(deleted))
        return float(is_right), is_right
    if kind.startswith(("recipes", "no scripts")):
        found, wanted = recipes.letters(values), recipes.letters(wanted)
    else:
        found, wanted = sorted(set(values)), sorted(set(wanted))
    return recipes.f1(found, wanted), found == wanted


FOLDS = 5
# A few sites cannot choose among these: the best one changes with any small change to the learner.
PENALTIES = (0.125, 0.25, 0.5, 1.0, 2.0)
CUTOFFS = np.arange(-4, 13) / 20
# These can only speak for a source, or only against it, whatever a few sites suggest.
GAINS = "score confirmed examples company names labelled"
COSTS = "fallback prose spelling shortfall cut keys spread"
# Of what is known before a page is met, these bear on whether a node is the value at all.
OF_EVIDENCE = ("node", "list", "fallback", "labelled", "meaning", "attribute")


class Model(NamedTuple):
    """As in `miners/wrappers/fitted.py`."""

    RANKING: dict
    ODDS: dict
    EVIDENCE: dict
    LEAST_EVIDENCE: float


def fold_of(site):
    return zlib.crc32(site.encode()) % FOLDS


def regression(choices, shares=1.0):
    """Weights without each fold, and then with all. Each is the mean over the penalties.

    A choice is a site and its options, each with its traits and whether it is right. The loss is
    the log of the chance that a right one is chosen, as in a conditional logit, times its share.
    """
    rows = [(at, *option) for at, (_, options) in enumerate(choices) for option in options]
    names = sorted({name for _, traits, _ in rows for name in traits})
    inputs = np.array([[traits.get(name, 0.0) for name in names] for _, traits, _ in rows], float)
    groups, rights = (np.array([row[column] for row in rows]) for column in (0, 2))
    folds = np.array([fold_of(site) for site, _ in choices])

    def loss(weights, counted, penalty):
        odds, counted = np.exp(inputs @ weights), counted * shares
        every, right = np.bincount(groups, odds), np.bincount(groups, odds * rights)
        slopes = odds * (1 / every[groups] - rights / right[groups]) * counted[groups]
        total = np.log(every / right) @ counted + penalty / 2 * weights @ weights
        return total, slopes @ inputs + penalty * weights

    def fitted(penalty, fold):
        start, bounds = np.zeros(len(names)), list(map(_bounds, names))
        given = folds != fold, penalty
        return minimize(loss, start, given, jac=True, bounds=bounds, tol=1e-12).x

    means = (np.mean([fitted(e, fold) for e in PENALTIES], 0) for fold in (*range(FOLDS), None))
    by_fold = (each.round(2).tolist() for each in means)
    return [{n: w for n, w in zip(names, each, strict=True) if w} for each in by_fold]


def _bounds(name):
    word = name.rpartition(" ")[2]
    if word in ("label", "hollow"):  # these are never the value, though few pages show that
        return -10, -6
    if word in GAINS.split():
        return 0, 10
    return (-10, 0) if word in COSTS.split() or "shows" in name else (-10, 10)


def _logistic(rows):
    """A row has a case, its traits, and yes or no.

    A field's test pages are nearly copies, so n of them count as the root of n. Otherwise a few
    fields with many pages would decide the weights. Yes and no keep their totals.
    """
    groups = [(case.site, case.name, is_so) for case, _, is_so in rows]
    sizes, answers = Counter(groups), np.array([is_so for *_, is_so in rows])
    shares = np.array([sizes[each] ** -0.5 for each in groups])
    shares /= np.where(answers, shares[answers].mean(), shares[~answers].mean())
    choices = [(case.site, [(traits, is_so), ({}, not is_so)]) for case, traits, is_so in rows]
    return regression(choices, shares)


def consulted(case, model):
    """The sources that a wrapper would read, each with whether it is a fallback and its reading."""
    if not case.sources:
        return []
    field = best_of(case.sources, case.example, model)
    at = dict(zip(map(id, field.sources), ranked(case.sources, model.RANKING), strict=True))

    def read(source):
        return case.found[at[id(source)]]._replace(field=source)

    found = readings(read(field), witness_of(field), read)
    return [(case.sources[at[id(each.field)]], each.field is not field, each) for each in found]


def fit(cases):
    """For each cutoff: a model without each fold, then one with all."""
    choices = []
    for case in (each for each in cases if each.wanted):
        # A source that reads nothing does no harm, as the next one is then read.
        pairs = zip(case.sources, case.found, strict=True)
        options = [(s.traits, case.rightness(each)[1]) for s, each in pairs if each.values]
        choices += [(case.site, options)] * (len({is_right for _, is_right in options}) > 1)
    rankings = regression(choices)
    checked = {"another shows: confirmed": 0.0}
    rights, values = [], []
    for case in cases:
        model = Model(rankings[fold_of(case.site)], checked, {}, 0.0)
        best = 0.0
        for source, is_fallback, found in (e for e in consulted(case, model) if e[2].values):
            f1, is_right = case.rightness(found)
            standing = source.standing(is_fallback)
            unweighed = (*source.usual_signs, *SUSPICIONS, TIED)
            signs = {n: size for n, size in found.signs.items() if n not in unweighed}
            # Right values on pages with a deletion are many, and unlike those of real pages.
            if "beside a gap" not in case.kind and not (is_right and case.deleted):
                rights.append((case, standing | source.shown(signs), is_right))
            # To leave out a right value costs nothing where an earlier source has read it.
            if source.kind != "json" and (f1 > best or not case.wanted):
                known = {n: x for n, x in standing.items() if n.split(": ")[-1] in OF_EVIDENCE}
                signs.pop("deserted", None)  # a real page may have few of its fields too
                signs.pop("class", None)  # the score tells all that this does
                values.append((case, known | source.shown(signs), f1 > 0))
            best = max(best, f1)
    by_fold = list(zip(rankings, _logistic(rights), _logistic(values), strict=True))
    return [[Model(*each, cutoff) for each in by_fold] for cutoff in CUTOFFS]


def outcomes(cases, models):
    """The score, F1 and rightness of each case, under the model fitted without its site."""
    for case in cases:
        found = [each for *_, each in consulted(case, models[fold_of(case.site)])]
        best = max(found, key=attrgetter("score"), default=Found([], 0.0, None))
        yield best.score, *case.rightness(best)
