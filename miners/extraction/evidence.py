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
    group_sizes,
    largest_by,
)

# Many examples are scaled down to this weight in all, which is the range that the model knows.
EXAMPLE_WEIGHT = 8


class Evidence:
    """Each signal has a value for every occurrence. `right` marks the examples' records."""

    def __init__(self, found: Occurrences, contexts: Contexts, right: Mask) -> None:
        self._found = found
        self._contexts = contexts
        self._right = right
        self._population = contexts.population
        self._pattern_sizes = group_sizes(contexts.patterns)
        self._gaps = np.log(found.last - found.first)
        # How often a document has each name tells its subject from a name in passing.
        counts = np.bincount(found.mentions["name"])[found.column("name")]
        self._prominence = np.log(np.minimum(counts, 8)).T
        self.layout: Signals = {
            "words between": np.log1p(contexts.words_between),
            "telling words between": np.log1p(contexts.telling_between),
            "entities between": np.log1p(contexts.entities_between),
            "breaks between": np.log1p(contexts.breaks_between),
            "unsaid": (found.column("form") == Form.UNSAID).any(axis=1),
            "opens sentence": contexts.opens_sentence,
            "in one list": contexts.lists[:, 0] == contexts.lists[:, 1],
            "repeated": np.log(np.minimum(group_sizes(found.records), 4)),
            "rivals in sentence": np.log(group_sizes(found.pairs[:, 1])),
            "partners in sentence": np.log(group_sizes(found.pairs[:, 0])),
        }

    def examples(self, prior: Floats) -> Floats:
        """`prior` says which of a seed's occurrences is likely to be the one that states it."""
        examples = self._right * self._shares((prior / (1 - prior)) ** 2)
        return examples / max(1, examples.sum() / EXAMPLE_WEIGHT)

    def from_examples(self, prior: Floats) -> Signals:
        found, contexts, examples = self._found, self._contexts, self.examples(prior)
        # Another partner for a seed's first side is probably a near miss.
        misses = self._contradiction(self._right * 1.0, 0) * prior / self._mean(prior)
        likeness = {
            "near": contexts.near.cosine(examples),
            "middle": contexts.middle.likeness(examples),
            "words": contexts.words.likeness(examples),
            "sentence": contexts.sentence.cosine(examples),
            "roles": contexts.roles.likeness(examples),
            "names": contexts.names.likeness(examples),
        }
        traits = {
            "leads": found.column("start")[:, 0] == 0,
            "order": found.reversed,
            "gap": self._gaps / 2,
            "first's prominence": self._prominence[0] / 2,
            "second's prominence": self._prominence[1] / 2,
            "opening": contexts.opens_sentence,
        }
        # A pattern so common that some seed should have it, though none does.
        unused = np.log1p(20 * self._others_in(contexts.patterns, self._population))
        unused /= 1 + 5 * self._others_in(contexts.patterns, examples)
        wording = 5 * likeness["near"] + likeness["middle"] + likeness["words"]
        heads = self._others_in(contexts.heads, examples) * (contexts.heads > 1)
        return {
            **self.layout,
            **{f"{view} like seeds": values for view, values in likeness.items()},
            **{
                f"{name} like seeds": self._leaning(each, examples) for name, each in traits.items()
            },
            "head of seeds": heads / (examples.sum() + 1),
            "pattern of seeds": np.log1p(self._others_in(contexts.patterns, examples)),
            "roles the other way round": likeness["roles"][found.twins] - likeness["roles"],
            "near like misses": contexts.near.likeness(misses, doubt=3),
            "middle like misses": contexts.middle.likeness(misses, doubt=3),
            "common middle": contexts.middle.commonness(examples),
            "pattern without seeds": unused,
            "has a twin": found.twins != np.arange(len(found)),
            "seeds share heads": np.full(len(found), _typical(np.minimum(heads, 1), examples)),
            "seeds share wording": np.full(len(found), _typical(wording, examples)),
        }

    def from_beliefs(self, own: Floats) -> Signals:
        """`own` is what the pass before made of each occurrence."""
        found, contexts, records = self._found, self._contexts, self._found.records
        beliefs = np.where(self._right, 1, own)
        in_record = largest_by(records, beliefs)[records]
        confident = in_record**3 * self._shares(np.sqrt(own / (1 - own + 1e-9))) * ~self._right
        # A sure record in a wording that is not yet believed is how new patterns are found.
        news = np.maximum(in_record - own, 0) * in_record**2
        # How sure an occurrence's record would be without it.
        runner_up = largest_by(records, beliefs * (beliefs < in_record))[records]
        confirmation = np.where(self._right | (beliefs < in_record), in_record, runner_up) ** 2
        voices, excess = self._pattern_sizes + 3, beliefs - self._mean(beliefs)
        lists = np.unique(contexts.lists @ [1 << 32, 1], return_inverse=True)[1]
        return {
            "words like records": contexts.words.likeness(confident, doubt=3),
            "sentence like records": contexts.sentence.likeness(confident, doubt=3),
            "names like records": contexts.names.likeness(confident, doubt=3),
            "near like records": contexts.near.likeness(confident, doubt=3),
            "near like news": contexts.near.likeness(news, doubt=3),
            "pattern believed": self._others_in(contexts.patterns, excess) / voices,
            "pattern confirmed": self._others_in(contexts.patterns, confirmation) / voices,
            "head believed": self._mean_of_others(contexts.heads, excess),
            "document believed": self._mean_of_others(found.documents, excess),
            "first believed": self._mean_of_others(found.sides[:, 0], excess),
            "second believed": self._mean_of_others(found.sides[:, 1], excess),
            "first contradicted": self._contradiction(beliefs, 0),
            "second contradicted": self._contradiction(beliefs, 1),
            "better the other way round": np.maximum(log_odds(own[found.twins]) - log_odds(own), 0),
            "better partner": _outdone(found.pairs[:, 0], own),
            "better rival": _outdone(found.pairs[:, 1], own),
            "better in its list": _outdone(lists, own),
        }

    def _leaning(self, trait: Floats | Mask, examples: Floats) -> Floats:
        """Above 0 where a trait departs from its mean in the way that the other examples' do."""
        departure = trait - self._mean(trait)
        parts, records = examples * departure, self._found.records
        return (
            departure * (parts.sum() - np.bincount(records, parts)[records]) / (examples.sum() + 1)
        )

    def _shares(self, merits: Floats) -> Floats:
        """Divides a weight of 1 among each record's occurrences."""
        records, merits = self._found.records, merits + 1e-12
        return merits / np.bincount(records, merits)[records]

    def _others_in(self, groups: Integers, values: Floats) -> Floats:
        """The sum over the other occurrences of the same group."""
        return np.bincount(groups, values)[groups] - values

    def _mean_of_others(self, groups: Integers, values: Floats) -> Floats:
        return self._others_in(groups, values) / (group_sizes(groups) + 3)

    def _contradiction(self, beliefs: Floats, side: int) -> Floats:
        """How much surer the best record with the same name on this side is."""
        records, names = self._found.records, self._found.sides[:, side]
        return largest_by(names, beliefs)[names] - largest_by(records, beliefs)[records]

    def _mean(self, values: Floats | Mask) -> float:
        return float(values @ self._population)


def _typical(values: Floats, examples: Floats) -> float:
    return float(examples @ values / max(examples.sum(), 1e-9))


def _outdone(groups: Integers, beliefs: Floats) -> Floats:
    """By what log odds the best of each occurrence's group is surer."""
    return log_odds(largest_by(groups, beliefs)[groups]) - log_odds(beliefs)
