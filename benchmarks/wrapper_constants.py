"""Fits the constants that a wrapper's rules are learned with, by trying other values of each."""

import re
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import recipes
from benchmarks.wrapper_odds import FOLDS, example_pages, fold_of, rightness, view_of
from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.field_reader import FieldReader
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.learn.fields import learn_fields

SCALES = (0.7, 1.4)
LEAST_GAIN = 0.0005
# The constants bear on markup alone, and the other kinds of test would tell little more.
KINDS = ("no scripts", "recipes, removed", "SWDE", "SWDE, removed", "changed", "manuals")


class Scorer:
    """Parses the pages of the trials once, and learns from them again under any constants."""

    def __init__(self, trials):
        index_of = cache(lambda markup: PageIndex(html_page(markup)))
        self._trials = []
        for trial in trials:
            is_bare = trial.tests[0].kind == "recipes"
            change = recipes.without_scripts if is_bare else bytes
            pages = example_pages([(change(markup), own) for markup, own in trial.examples])
            view = view_of(pages)
            tests = [(view(index_of(e.markup)), e) for e in trial.tests if e.kind in KINDS]
            self._trials.append((fold_of(trial.site), pages, tests))

    def by_fold(self):
        """Each fold's part of the mean F1 over the fields of all test pages."""
        sums, count = np.zeros(FOLDS), 0
        for fold, pages, tests in self._trials:
            for page in pages:
                vars(page).pop("labels", None)  # which the constants bear on
            reader = FieldReader(learn_fields(pages))
            for view, test in tests:
                values = reader.read(view).values
                for name in test.fields.keys() & values.keys():
                    sums[fold] += rightness(
                        test.kind, test.fields[name], test.deleted, values[name]
                    )[0]
                    count += 1
        return sums / count


def fit(trials):
    """One pass over the constants. A new value must gain whichever fold of sites is left out."""
    scorer, path = Scorer(trials), Path(tuned.__file__)
    text, best = path.read_text(), scorer.by_fold()
    unseen = np.zeros(FOLDS)
    print(f"F1 at the start: {best.sum():.4f}")
    for name, old in re.findall(r"^(\w+) = (-?\d+\.\d+)", text, re.MULTILINE):
        tried = {float(old): best}
        for value in (float(f"{float(old) * scale:.2g}") for scale in SCALES):
            setattr(tuned, name, value)
            tried[value] = scorer.by_fold()
        # For each fold, what the other folds would have chosen.
        gains = {value: (own - best).sum() - (own - best) for value, own in tried.items()}
        for fold in range(FOLDS):
            value = max(gains, key=lambda value: gains[value][fold])
            unseen[fold] += (tried[value] - best)[fold] * (gains[value][fold] > LEAST_GAIN)
        value = max(gains, key=lambda value: gains[value].min())
        value = value if gains[value].min() > LEAST_GAIN else float(old)
        print(
            name,
            value,
            *(f"{v}: {(own - best).sum():+.4f}" for v, own in tried.items()),
            flush=True,
        )
        setattr(tuned, name, value)
        best, text = tried[value], text.replace(f"\n{name} = {old}", f"\n{name} = {value}")
    print(f"F1 at the end: {best.sum():.4f}. Gain on sites that were left out: {unseen.sum():+.4f}")
    path.write_text(text)
