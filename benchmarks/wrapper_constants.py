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

# The first scale of a type shows what is lost without it.
SCALES, TYPE_SCALES = (0.7, 1.4), (0.001, 0.5, 2.0)
LEAST_GAIN = 3.0  # in fields that are read right
POOL_SIZE = 12
# The constants bear on markup alone, and the other kinds of test would tell little more.
KINDS = ("no scripts", "recipes, removed", "SWDE", "SWDE, removed", "changed", "manuals")


class Scorer:
    """Parses the pages of a trial once, and learns from them again under any constants."""

    def __init__(self, trial, index_of):
        change = recipes.without_scripts if trial.tests[0].kind == "recipes" else bytes
        self.fold = fold_of(trial.site)
        self._pages = example_pages([(change(markup), own) for markup, own in trial.examples])
        view = view_of(self._pages)
        self._tests = [(view(index_of(e.markup)), e) for e in trial.tests if e.kind in KINDS]

    def f1s(self, *changes):
        """Of each field of each test page."""
        old = {name: _table(name)[name] for change in changes for name in change}
        for change in changes:
            _assign(change)
        for page in self._pages:
            vars(page).pop("labels", None)  # which the constants bear on
        reader = FieldReader(learn_fields(self._pages))
        _assign(old)
        read = [(reader.read(view).values, test) for view, test in self._tests]
        return [
            rightness(test.kind, wanted, test.deleted, values.get(name, []))[0]
            for values, test in read
            for name, wanted in test.fields.items()
        ]

    def gains(self, changes):
        """Most changes alter nothing on one site, so they are tried in pools first (Dorfman)."""
        usual, gains, pools = self.f1s(), np.zeros(len(changes)), len(changes) // POOL_SIZE + 1

        def search(pool):
            if (found := self.f1s(*(changes[at] for at in pool))) == usual:
                return
            if len(pool) == 1:
                gains[pool[0]] = sum(found) - sum(usual)
            else:
                search(pool[::2])
                search(pool[1::2])

        for start in range(pools):
            search(range(start, len(changes), pools))
        return gains


def _table(name):
    return tuned.TYPE_PRIORS if name.islower() else vars(tuned)


def _assign(change):
    for name, value in change.items():
        _table(name)[name] = value


def _changes():
    """Two for each constant, and three for the priors of each family of feature types."""
    for name, old in vars(tuned).items():
        if isinstance(old, float):
            yield from ({name: _scaled(old, scale)} for scale in SCALES)
    for word in dict.fromkeys(name.split()[0] for name in tuned.TYPE_PRIORS):
        own = {name: old for name, old in tuned.TYPE_PRIORS.items() if name.split()[0] == word}
        yield from ({name: _scaled(own[name], scale) for name in own} for scale in TYPE_SCALES)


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
    index_of = cache(lambda markup: PageIndex(html_page(markup)))
    scorers, changes = [Scorer(trial, index_of) for trial in trials], [*_changes()]
    gc.freeze()
    gc.set_threshold(200_000)

    def by_fold(gain_of):
        gains = np.array([gain_of(each) for each in scorers])
        return np.array([gains[[e.fold == at for e in scorers]].sum(0) for at in range(FOLDS)])

    def least(gains):
        return (gains.sum(0) - gains).min(0)

    gains = by_fold(lambda scorer: scorer.gains(changes))
    promised = least(gains)
    print("The gain of each change, and its least gain when one fold is left out:")
    for change, total, each in zip(changes, gains.sum(0), promised, strict=True):
        print(f"  {change}: {total:+.1f}, {each:+.1f}")
    best = by_fold(lambda scorer: sum(scorer.f1s()))
    # One change may make another needless, so each is tried again after the better ones.
    for at in (at for at in np.argsort(-promised) if promised[at] >= LEAST_GAIN):
        found = by_fold(lambda scorer, at=at: sum(scorer.f1s(changes[at])))
        print(changes[at], "gains by fold:", (found - best).round(1), flush=True)
        if least(found - best) >= LEAST_GAIN:
            best = found
            _assign(changes[at])
    path = Path(tuned.__file__)
    path.write_text(_written(path.read_text()))
