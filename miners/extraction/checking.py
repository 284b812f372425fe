"""Spends the checks of an entailment model where they matter most, and learns from each batch."""

import numpy as np

from orepipe.miners.extraction import answers, soft
from orepipe.miners.extraction.claims import Checker
from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.mentions import Form
from orepipe.miners.extraction.network import Signals, fitted, probability
from orepipe.miners.extraction.occurrences import Floats, Integers, Occurrences, best_by
from orepipe.miners.extraction.scoring import Judged

BATCHES = 5
# Without seeds, so many of the records that the model is surest of stand in for them.
STAND_INS = 8
# The weight of an answer as an example. It is a chance, and so less noisy than a yes or a no.
TRUST = 2
# The model says yes too readily. At these log odds, an occurrence is half confirmed.
# It is compared with the confirmed ones, and with so many imagined ones that are like none.
# `benchmarks/fit_checks.py` compares other values of both.
CONFIRMED, DOUBT = 3, 3


class Checks:
    """Reading more documents only adds occurrences, so their numbers last from round to round."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self.answers: dict[int, float] = {}

    def applied(
        self, found: Occurrences, contexts: Contexts, prior: Floats, judged: Judged, allowed: int
    ) -> Floats:
        """The log odds after up to `allowed` checks in all. `judged` records are not checked."""
        size = max(1, -(-(allowed - len(self.answers)) // BATCHES))
        while True:
            odds = prior
            if self.answers:
                odds = Verdicts(found, contexts, prior, judged, self.answers).log_odds()
            room = min(size, allowed - len(self.answers))
            if not (batch := self._most_promising(found, odds, judged)[:room].tolist()):
                return odds
            self.answers.update(zip(batch, self._checker.log_odds(found, batch), strict=True))

    def _most_promising(self, found: Occurrences, odds: Floats, judged: Judged) -> Integers:
        """Once a record's best occurrence is refuted, its next one has a turn."""
        best = best_by(found.records, odds - odds.min())
        best = best[~(judged.right | judged.wrong)[best] & ~np.isin(best, list(self.answers))]
        return best[np.argsort(-odds[best], kind="stable")]


class Verdicts:
    """What the model's answers say of the occurrences that it `checked`, and of all others."""

    def __init__(
        self,
        found: Occurrences,
        contexts: Contexts,
        prior: Floats,
        judged: Judged,
        given: dict[int, float],
    ) -> None:
        self.checked = checked = np.array(list(given))
        said = np.array(list(given.values()))
        if not judged.right.any():
            surest = np.argsort(-said, kind="stable")[:STAND_INS]
            seeds = np.isin(found.records, found.records[checked[surest[said[surest] > 0]]])
            prior = soft.log_odds(found, contexts, seeds, seeds)
        self._contexts, self._prior = contexts, prior
        # One yes may be a slip, or may stretch the claim. The other yeses show its usual sense.
        confirmed = np.zeros(len(found))
        confirmed[checked] = probability(said - CONFIRMED) * ~judged.wrong[checked]
        confirmed /= np.bincount(found.records, confirmed).clip(1)[found.records]
        views = contexts.views.values()
        self._likeness = np.sum([view.likeness(confirmed, DOUBT) for view in views], axis=0)
        # The model is told whom a pronoun means, and so cannot see that this is wrong.
        is_guess = (found.column("form") != Form.NAMED) & (found.column("named_start") > 0)
        self.of_checked: Signals = {
            "our odds": prior[checked].clip(-6, 4),
            "the model's odds": said.clip(-7, 7),
            "like the confirmed": self._likeness[checked],
            "implies a later subject": is_guess[checked].any(axis=1),
        }

    def of_unchecked(self, joined: Floats) -> Signals:
        """`joined` are the log odds of the checked occurrences."""
        outcomes = probability(joined)
        odds = answers.corrected(self._contexts, self._prior, self.checked, outcomes, TRUST)
        return {"corrected odds": odds.clip(max=soft.SUREST), "like the confirmed": self._likeness}

    def log_odds(self) -> Floats:
        joined = fitted()["checked"].log_odds(self.of_checked)
        odds = fitted()["unchecked"].log_odds(self.of_unchecked(joined))
        odds[self.checked] = joined
        return odds
