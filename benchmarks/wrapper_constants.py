"""Fits the constants that a wrapper's rules are learned with, by trying other values of each."""

import gc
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

SCALES, TYPE_SCALES = (0.7, 1.4), (0.5, 2.0)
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


def _knobs():
    """Each constant, and the priors of each family of feature types, with other values to try."""
    for name, old in [*vars(tuned).items()]:
        if isinstance(old, float):
            yield name, [{name: _scaled(old, scale)} for scale in SCALES]
    for word in dict.fromkeys(name.split()[0] for name in tuned.TYPE_PRIORS):
        priors = tuned.TYPE_PRIORS
        own = [name for name in priors if name.split()[0] == word]
        changes = ({name: _scaled(priors[name], scale) for name in own} for scale in TYPE_SCALES)
        yield word, [{"TYPE_PRIORS": priors | each} for each in changes]


def _scaled(value, scale):
    return float(f"{value * scale:.2g}")


def _written(text):
    """The module's text with the values that it has now."""

    def assignment(found):
        return f"{found[1]} = " + ", ".join(str(vars(tuned)[n]) for n in found[1].split(", "))

    text = re.sub(r"^([A-Z_, ]+) = -?\d\S*\.\d+(, \S+\d)*(?=  #|$)", assignment, text, flags=re.M)
    return re.sub(r'"([\w ]+)": [\d.]+', lambda e: f'"{e[1]}": {tuned.TYPE_PRIORS[e[1]]}', text)


def fit(trials):
    """One pass over the constants. A new value must gain whichever fold of sites is left out."""
    scorer, path = Scorer(trials), Path(tuned.__file__)
    best, unseen = scorer.by_fold(), 0.0
    gc.freeze()
    print(f"F1 at the start: {best.sum():.4f}")
    for name, changes in _knobs():
        old = {key: vars(tuned)[key] for key in changes[0]}
        gains = [np.zeros(FOLDS)]
        for change in changes:
            vars(tuned).update(change)
            gains.append(scorer.by_fold() - best)
        gains = np.array(gains)
        # By value and fold: the gain on the other folds, which is all that the fold's choice sees.
        seen = gains.sum(1, keepdims=True) - gains
        seen[0] = LEAST_GAIN
        unseen += gains[seen.argmax(0), range(FOLDS)].sum()
        chosen = seen.min(1).argmax()
        vars(tuned).update([old, *changes][chosen])
        best += gains[chosen]
        print(name, gains[1:].sum(1).round(4), "changed" * bool(chosen), flush=True)
        path.write_text(_written(path.read_text()))
    print(f"F1 at the end: {best.sum():.4f}. Gain on sites that were left out: {unseen:+.4f}")
