"""The paper's record extraction module: from occurrences, seeds and answers to a table."""

from collections.abc import Callable, Mapping, Set

import numpy as np

from orepipe.miners.extraction import answers, dipre, soft, topics
from orepipe.miners.extraction.bags import BagMaker
from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.network import probability
from orepipe.miners.extraction.occurrences import Floats, Mask, Occurrences, best_by
from orepipe.miners.extraction.records import Pair, Pattern
from orepipe.miners.extraction.scoring import Judged, Scores
from orepipe.miners.extraction.settings import Settings
from orepipe.miners.extraction.table import Table

# A rejected record whose topic factor is below this was rejected for its topic.
OFF_TOPIC = 0.5
# A few rejections draw a rough border, so doubt of the topic counts more (`extraction.feedback`).
TOPIC_POWER = 3

# Takes log odds and the judged records, and gives the log odds after an entailment model's checks.
Check = Callable[[Occurrences, Contexts, Floats, Judged], Floats]


def tabulate(
    found: Occurrences,
    population: Floats,
    seeds: Set[Pair],
    verdicts: Mapping[Pair, bool],
    bags: BagMaker,
    settings: Settings,
    check: Check | None = None,
) -> tuple[Table, list[Pattern]]:
    """Pairs are keys. `population` is the share of all occurrences that each stands for."""
    is_seed = found.stating(seeds)
    wrong = found.stating({pair for pair, ok in verdicts.items() if not ok})
    right = (is_seed | found.stating({pair for pair, ok in verdicts.items() if ok})) & ~wrong
    judged, cutoff = Judged(right, wrong), settings.min_confidence
    if not len(found):
        return Table(found, np.zeros(0), judged, is_seed, cutoff), []
    usual_cutoff = None
    if settings.method == "dipre":
        cutoff, usual_cutoff = cutoff or 0, 0  # its confidences are a ranking, not probabilities
        score = _dipre_scorer(found, right)
    else:
        score = _soft_scorer(found, Contexts(found, population), judged, is_seed, check)

    confidences, patterns = score(np.zeros_like(wrong))
    table = Table(found, confidences, judged, is_seed, cutoff)
    if not wrong.any():
        return table, patterns

    # The user's cut chooses among the records, and must not change their confidences.
    usual = (
        table
        if cutoff == usual_cutoff
        else Table(found, confidences, judged, is_seed, usual_cutoff)
    )
    on_topic = topics.on_topic(found, judged, confidences * usual.covers(), bags)
    # A rejection that the topic does not explain is the fault of the patterns.
    if (blamed := wrong & (on_topic >= OFF_TOPIC)).any():
        confidences, patterns = score(blamed)
    # Rejections only take away: as the best records sink, the rest must not rise above the cut.
    confidences = confidences * on_topic**TOPIC_POWER * table.covers()
    mistakes = len(np.unique(found.records[blamed]))
    return Table(found, confidences, judged, is_seed, cutoff, mistakes), patterns


def _dipre_scorer(found: Occurrences, right: Mask) -> Callable[[Mask], Scores]:
    return lambda blamed: dipre.score(found, Judged(right, blamed))


def _soft_scorer(
    found: Occurrences, contexts: Contexts, judged: Judged, seeds: Mask, check: Check | None
) -> Callable[[Mask], Scores]:
    """The scores, given the rejected records whose wording is to blame."""
    prior = soft.log_odds(found, contexts, judged.right, seeds & judged.right)
    if check:
        prior = check(found, contexts, prior, judged)
    elif not judged.right.any():  # the layout alone cannot make a pair likely
        prior = soft.tempered(prior) - soft.SUREST
    best = best_by(found.records, prior - prior.min())

    def score(blamed: Mask) -> Scores:
        odds = prior
        if (judged.right & ~seeds | blamed).any():
            answered = best[(judged.right | blamed)[best]]
            # Seeds were picked for being right, so they only hold their wording where it is.
            outcomes = np.where(seeds & judged.right, probability(prior), judged.right)[answered]
            odds = answers.no_higher(answers.corrected(contexts, prior, answered, outcomes), prior)
        beliefs = probability(odds)
        return Scores(beliefs, soft.best_patterns(contexts, beliefs))

    return score
