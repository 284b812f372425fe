"""Scores whole wrappers on a trial's pages, for the many changes that a fit of constants tries."""

from collections import Counter
from contextlib import contextmanager
from functools import cache

import numpy as np

from benchmarks import recipes
from benchmarks.wrapper_odds import rightness
from benchmarks.wrapper_trials import ITEM_STEP
from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers import Example, Extractor, learn_wrapper, tuned

POOL_SIZE = 12
# Scripts are read without these constants, and the other kind tells little more than "SWDE".
_LEFT_OUT = ("recipes", "SWDE beside a gap")
_parsed = cache(html_page)


def table_of(name):
    return tuned.TYPE_PRIORS if name.islower() else vars(tuned)


@contextmanager
def changed(*changes):
    """Each change has new values for some constants."""
    old = {name: table_of(name)[name] for change in changes for name in change}
    for name, value in (each for change in changes for each in change.items()):
        table_of(name)[name] = value
    yield
    for name, value in old.items():
        table_of(name)[name] = value


class Scorer:
    """`kinds` has the kind of test for each of the `f1s`."""

    def __init__(self, trial):
        self.site = trial.site
        # The constants bear on markup alone.
        change = recipes.without_scripts if trial.tests[0].kind == "recipes" else bytes
        self._examples = [
            Example(_parsed(change(markup)), **{"records" if type(own) is list else "fields": own})
            for markup, own in trial.examples
        ]
        self._tests = [test for test in trial.tests if test.kind not in _LEFT_OUT]
        self.kinds = [test.kind for test in self._tests for _ in _f1s(test, [])]

    def f1s(self, *changes):
        """Of each field of each test page."""
        with changed(*changes):
            try:
                extract = Extractor(learn_wrapper(self._examples)).extract
            except DataError:
                return [f1 for test in self._tests for f1 in _f1s(test, [])]
            read = ((test, extract(_parsed(test.markup)).records) for test in self._tests)
            return [f1 for test, own in read for f1 in _f1s(test, [each.fields for each in own])]

    def gains(self, changes):
        """For each change, in each F1. Most alter none, so they are tried in pools (Dorfman)."""
        usual, pools = self.f1s(), len(changes) // POOL_SIZE + 1
        gains = np.zeros((len(changes), len(usual)))

        def search(pool, is_known_to_alter=False):
            """The F1s under all the pool's changes, unless they were not needed."""
            found = None
            if len(pool) == 1 or not is_known_to_alter:
                found = self.f1s(*(changes[at] for at in pool))
            if len(pool) == 1:
                gains[pool[0]] = np.subtract(found, usual)
            elif found != usual:
                search(pool[1::2], search(pool[::2]) == usual)
            return found

        for start in range(pools):
            search(range(start, len(changes), pools))
        return gains


def _f1s(test, records):
    if type(test.fields) is dict:
        found = records[0] if records else {}
        return [
            rightness(test.kind, wanted, test.deleted, found.get(name, []))[0]
            for name, wanted in test.fields.items()
        ]
    # An item is known by its first field, so a value with the wrong item is wrong.
    key, f1s = next(iter(test.fields[0])), []
    for name in test.fields[0]:
        found, wanted = (
            Counter((*each[key][:1], value) for each in own for value in each.get(name, ()))
            for own in (records, test.fields)
        )
        if total := found.total() + wanted.total():
            f1s.append(2 * (found & wanted).total() / total)
        else:
            f1s.append(1.0)
    return f1s * -(-len(test.fields) // ITEM_STEP)
