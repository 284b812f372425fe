"""How far the evidence links a mail to a file (Dinh et al., 2009).

Confidence is the bias plus, for each kind of evidence that the file has, that kind's weight divided
by the number of files that have it in the same mail. Fractions keep a confidence of exactly 0 out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError

# Only enough to keep the weights finite when they can separate the labels perfectly.
_PENALTY = 1e-4
_TOLERANCE = 1e-9
_DECIMALS = 4


@dataclass(frozen=True)
class Model:
    """The defaults were fitted to the Namazu project's list by the method's authors.

    >>> quarters = Model([Fraction(1, 4)] * 4, Fraction(-1, 4))
    >>> quarters.confidence((1, 0, 3, 2))
    Fraction(5, 24)
    """

    weights: Sequence[Fraction] = tuple(map(Fraction, ("0.141", "0.459", "0.373", "0.027")))
    bias: Fraction = Fraction("-0.033")
    _known: dict[tuple[int, ...], Fraction] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        checks.fields(self, weights=partial(_per_kind, rule=checks.number), bias=checks.number)

    def confidence(self, rivals: tuple[int, ...]) -> Fraction:
        if rivals not in self._known:
            shares = zip(self.weights, rivals, strict=True)
            terms = (weight / files for weight, files in shares if files)
            self._known[rivals] = sum(terms, self.bias)
        return self._known[rivals]


def fit_model(examples: Iterable[tuple[tuple[int, ...], bool]]) -> Model:
    """Logistic regression on each pair's `rivals`, and whether it is a true link.

    Only the sign of a confidence counts, so the weights are scaled to sum to 1, as the defaults do.
    """
    import numpy as np

    from orepipe.miners.core import logistic

    examples = list(checks.each(examples, "examples", "pairs of rivals and a boolean", _example))
    if len({is_link for _, is_link in examples}) < 2:
        raise DataError(
            "fitting needs both right and wrong links among the labels that have evidence",
            "label more of what --to evidence --candidates shows",
        )
    shares = np.array([[files and 1 / files for files in rivals] + [1] for rivals, _ in examples])
    answers = np.array([is_link for _, is_link in examples])
    prior = np.zeros(shares.shape[1])
    terms = logistic.fit(shares, answers, prior, penalty=_PENALTY, tolerance=_TOLERANCE)
    scale = np.abs(terms[:-1]).sum() or 1
    *weights, bias = (round(Fraction(term / scale), _DECIMALS) for term in terms)
    return Model(tuple(weights), bias)


def _example(value: Any, name: str) -> tuple[tuple[int, ...], bool]:
    match value:
        case (rivals, is_link):
            return _per_kind(rivals, f"{name}[0]", checks.COUNT), checks.flag(is_link, f"{name}[1]")
    raise checks.wrong(name, "a link's rivals with True or False", value)


def _per_kind(values: Any, name: str, rule: checks.Rule) -> tuple[Any, ...]:
    numbers = tuple(rule(each, name) for each in checks.collection(values, name, "four numbers"))
    if len(numbers) != 4:
        raise checks.wrong(name, "four numbers, for subject, prose, code and quote", values)
    return numbers
