"""What a run makes of an entailment model's answers, which are given here."""

import numpy as np

from benchmarks.relations import index_of, occurrences
from orepipe.miners.extraction.checking import Verdicts
from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.scoring import Judged
from orepipe.miners.text.document import Document

FIRMS = "Ax Bo Cy Du El Fa Gi Ho".split()
PLACES = "Oslo Lima Rome Paris Cairo Boston Madrid Dublin".split()


def verdicts(texts, answers, rejected=()):
    """Each text has one occurrence. The first is a seed's, and all have the same odds."""
    index = index_of(Document(str(number), text) for number, text in enumerate(texts))
    found = occurrences(index, (), ("ORG", "LOC"))
    assert found.documents.tolist() == list(range(len(texts)))
    contexts = Contexts(found, np.full(len(found), 1 / len(found)))
    judged = Judged(found.documents == 0, np.isin(found.documents, rejected))
    return Verdicts(found, contexts, np.zeros(len(found)), judged, answers)


def worded(*wordings):
    return [f"{a} Corp {it} {b}." for a, it, b in zip(FIRMS, wordings, PLACES, strict=False)]


def test_a_yes_counts_more_if_it_is_worded_like_the_other_yeses():
    texts = worded(*["is based in"] * 5, "was fined by a court of", "is based in", "sells to")
    odds = verdicts(texts, dict.fromkeys(range(1, 6), 5.0)).log_odds()
    assert odds[1:5].min() > odds[5] > 0
    assert odds[6] > odds[7]


def test_a_record_that_the_user_rejected_vouches_for_no_other():
    texts, answers = worded("sells to", *["is based in"] * 3, "left"), {1: 5.0, 2: 5.0, 3: 5.0}
    assert verdicts(texts, answers).of_checked["like the confirmed"][0] > 0
    assert verdicts(texts, answers, [1, 2, 3]).of_checked["like the confirmed"][0] == 0


def test_only_a_subject_that_is_named_after_the_first_sentence_is_doubted():
    texts = [
        "Ax Corp is based in Oslo.",
        "Bo Corp grew. It is based in Lima.",
        "Cy Corp grew. Du Corp shrank. It is based in Rome.",
    ]
    signals = verdicts(texts, {1: 5.0, 2: 5.0}).of_checked
    assert signals["implies a later subject"].tolist() == [False, True]
