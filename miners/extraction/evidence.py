"""The signals by which `soft.py` scores an occurrence. They hold for any relation and language."""

import numpy as np

from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.mentions import Form
from orepipe.miners.extraction.network import Signals, log_odds
from orepipe.miners.extraction.occurrences import (
    Floats,
    Integers,
    Mask,
    Occurrences,
    distinct_by,
    group_sizes,
    largest_by,
)

# Many examples are scaled down to this weight in all, which is the range that the model knows.
EXAMPLE_WEIGHT = 8
# Counts of documents and of records stop here, so that a large corpus stays in that range too.
FAMOUS = 100
# Scores that spread less than this are noise, as where all names look alike.
FAINT = 0.2

_SIDES = (0, "first"), (1, "second")


class Evidence:
    """Each signal has a value for every occurrence. `right` marks the examples' records."""

    def __init__(self, found: Occurrences, contexts: Contexts, right: Mask) -> None:
        self._found = found
        self._contexts = contexts
        self._right = right
        self._population = contexts.population
        unsaid = (found.column("form") == Form.UNSAID).any(axis=1)
        # A sentence that many documents copy is no further evidence.
        wordings = distinct_by(found.records, contexts.patterns)
        self.layout: Signals = {
            **contexts.layout,
            "unsaid": unsaid,
            "another subject": unsaid & contexts.layout["substance follows"],
            "leads": found.column("start")[:, 0] == 0,
            "repeated": np.log(wordings.clip(max=4)),
            "rivals in sentence": np.log(group_sizes(found.pairs[:, 1])),
        }

    def examples(self, prior: Floats) -> Floats:
        """`prior` says which of a seed's occurrences is likely to be the one that states it."""
        examples = self._right * self._shares((prior / (1 - prior)) ** 2)
        return examples / max(1, examples.sum() / EXAMPLE_WEIGHT)

    def from_examples(self, examples: Floats) -> Signals:
        found, contexts = self._found, self._contexts
        # How often a document has each name tells its subject from a name in passing.
        prominence = np.log(np.bincount(found.mentions["name"]).clip(1, 8))[found.column("name")]
        # In a relation such as citizenship, a few well-known names recur on one side.
        fame = np.log(distinct_by(found.sides, found.documents[:, None]).clip(max=FAMOUS))
        shared = "leads", "opens sentence", "entities between", "later type between", "in one list"
        traits = {
            **{name: self.layout[name] for name in shared},
            "unsaid": self.layout["unsaid"],
            **contexts.years,
            "order": found.reversed,
            "gap": np.log(found.last - found.first) / 2,
            **{f"prominence of the {side}": prominence[:, at] / 2 for at, side in _SIDES},
            **{f"fame of the {side}": fame[:, at] / 2 for at, side in _SIDES},
        }
        own = np.bincount(found.records, examples)[found.records]
        for at, side in _SIDES:
            of_name = np.bincount(found.sides[:, at], examples)[found.sides[:, at]]
            traits[f"a seed's {side}"] = np.minimum(of_name - own, 1)
        of_seeds = self._others_in(contexts.patterns, examples)
        # A pattern so common that some seed should have it, though none does.
        unused = np.log1p(20 * self._others_in(contexts.patterns, self._population))
        heads = self._others_in(contexts.heads, examples) * (contexts.heads > 1)
        return {
            **self.layout,
            **self._likeness("seeds", examples, examples, doubt=1),
            **{f"{name} like seeds": self._leaning(t, examples) for name, t in traits.items()},
            "head of seeds": heads / (examples.sum() + 1),
            "pattern of seeds": np.log1p(of_seeds),
            "pattern without seeds": unused / (1 + 5 * of_seeds),
            "has a twin": found.twins != np.arange(len(found)),
            **self._lone_heads(examples),
        }

    def _lone_heads(self, examples: Floats) -> Signals:
        """No likeness speaks against a head word that no other pair has. Yet "said it has sued" is
        not "said it has bought", the less so the more the examples agree in their own words."""
        found, words = self._found, self._contexts.heads >> 1
        pairs = np.minimum(found.records, found.records[found.twins])
        is_lone = (words > 0) & (distinct_by(words, pairs) == 1)
        agrees = (words > 0) & (distinct_by(words, pairs, examples > 0) > 1)
        return {
            "lone head": is_lone,
            "lone head, where seeds agree": is_lone * (examples @ agrees / examples.sum()),
        }

    def from_beliefs(self, own: Floats, examples: Floats) -> Signals:
        """`own` is what the pass before made of each occurrence."""
        found, contexts, records = self._found, self._contexts, self._found.records
        beliefs = np.where(self._right, 1, own)
        in_record = largest_by(records, beliefs)[records]
        confident = in_record**3 * self._shares(np.sqrt(own / (1 - own + 1e-9))) * ~self._right
        # How sure an occurrence's record would be without it.
        runner_up = largest_by(records, beliefs * (beliefs < in_record))[records]
        confirmation = np.where(self._right | (beliefs < in_record), in_record, runner_up) ** 2
        stated = largest_by(records, own)[records]
        excess = beliefs - self._mean(beliefs)
        signals = {
            **self._likeness("records", confident, examples, doubt=3),
            "odds": log_odds(own),
            "stated elsewhere": np.where(
                own < stated, stated, largest_by(records, own * (own < stated))[records]
            ),
            "pattern believed": self._mean_of_others(contexts.patterns, excess),
            "pattern confirmed": self._mean_of_others(contexts.patterns, confirmation),
            "head believed": self._mean_of_others(contexts.heads, excess),
            "document believed": self._mean_of_others(found.documents, excess),
            "better the other way round": np.maximum(log_odds(own[found.twins]) - log_odds(own), 0),
        }
        for at, side in _SIDES:
            names, partners = found.sides[:, at], found.sides[:, 1 - at]
            opposite = np.bincount(partners, confident + examples, names.max() + 1)[names]
            signals[f"{side} believed"] = self._mean_of_others(names, excess)
            signals[f"{side} contradicted"] = largest_by(names, beliefs)[names] - in_record
            signals[f"{side} on the other side"] = np.log1p(opposite.clip(max=FAMOUS))
            for scope, rivals in ("mention", found.pairs), ("document", found.column("name")):
                best = largest_by(rivals[:, at], own)[rivals[:, at]]
                signals[f"{side} outdone in its {scope}"] = log_odds(best) - signals["odds"]
            # A person has one birthplace, but a film has many actors.
            others = np.bincount(names, own)[names] - np.bincount(records, own)[records]
            signals[f"partners of the {side}"] = partnered = np.log1p(others.clip(0, 6))
            signals[f"partners of the {side} like seeds"] = self._leaning(partnered, examples)
        return signals

    def _likeness(self, whom: str, weights: Floats, examples: Floats, doubt: float) -> Signals:
        """In each view, the likeness to the weighted occurrences; and that again, as far as the
        view can be trusted, which is how far the other examples stand out in it."""
        signals = {}
        for name, view in {**self._contexts.views, "topic": self._contexts.topics}.items():
            values = view.likeness(weights, doubt)
            standard = values / (np.sqrt(self._mean(values**2)) + FAINT)
            trust = self._of_other_examples(standard, examples).clip(0, 2)
            signals[f"{name} like {whom}"] = values
            signals[f"{name} like {whom}, trusted"] = standard.clip(-3, 5) * trust
        return signals

    def _leaning(self, trait: Floats | Mask, examples: Floats) -> Floats:
        """Above 0 where a trait departs from its mean in the way that the other examples' do."""
        departure = trait - self._mean(trait)
        return departure * self._of_other_examples(departure, examples)

    def _of_other_examples(self, values: Floats, examples: Floats) -> Floats:
        """The examples' mean without each occurrence's own record, drawn a little towards 0."""
        parts, records = examples * values, self._found.records
        return (parts.sum() - np.bincount(records, parts)[records]) / (examples.sum() + 1)

    def _shares(self, merits: Floats) -> Floats:
        """Divides a weight of 1 among each record's occurrences."""
        records, merits = self._found.records, merits + 1e-12
        return merits / np.bincount(records, merits)[records]

    def _others_in(self, groups: Integers, values: Floats) -> Floats:
        """The sum over the other occurrences of the same group."""
        return np.bincount(groups, values)[groups] - values

    def _mean_of_others(self, groups: Integers, values: Floats) -> Floats:
        return self._others_in(groups, values) / (group_sizes(groups) + 3)

    def _mean(self, values: Floats | Mask) -> float:
        return float(values @ self._population)
