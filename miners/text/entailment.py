"""Asks a natural language inference model whether a text supports a claim."""

from collections.abc import Iterator, Sequence

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.text.inference import in_batches
from orepipe.miners.text.models import Model

_LONGEST = 256  # tokens


class Entailment:
    """Loads the model."""

    def __init__(self, model: Model, threads: int) -> None:
        labels = {label.lower(): int(at) for at, label in model.config().id2label.items()}
        self._label = next((at for label, at in labels.items() if label.startswith("entail")), -1)
        if self._label < 0 or len(labels) < 2:
            raise OrepipeError(
                f"the model {model.name!r} does not judge entailment",
                'choose a model for natural language inference, with the label "entailment"',
            )
        self._tokenizer, self._classifier = model.tokenizer(), model.classifier()
        self._threads = threads

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> Iterator[dict[tuple[str, str], float]]:
        """Batch by batch, the log odds that each text entails its claim."""
        pairs = sorted(pairs)
        encoded = [self._tokenizer(*pair, truncation=True, max_length=_LONGEST) for pair in pairs]

        def judge(batch: list[int]) -> list[float]:
            inputs = self._tokenizer.pad([encoded[at] for at in batch], return_tensors="pt")
            logits = self._classifier(**inputs).logits.float()
            entailed = logits[:, self._label].clone()
            logits[:, self._label] = -float("inf")
            return (entailed - logits.logsumexp(dim=1)).tolist()

        lengths = [len(each["input_ids"]) for each in encoded]
        for batch, odds in in_batches(judge, lengths, self._threads):
            yield {pairs[at]: each for at, each in zip(batch, odds, strict=True)}
