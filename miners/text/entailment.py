"""Asks a natural language inference model whether a text supports a claim."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.core.extras import import_extra
from orepipe.miners.text.models import Model

_BATCH = 20
_LONGEST = 256  # tokens


class Entailment:
    """Loads the model. On a CPU, a batch for each thread is faster than all threads on each."""

    def __init__(self, model: Model, threads: int) -> None:
        labels = {label.lower(): int(at) for at, label in model.config().id2label.items()}
        self._label = next((at for label, at in labels.items() if label.startswith("entail")), -1)
        if self._label < 0 or len(labels) < 2:
            raise OrepipeError(
                f"the model {model.name!r} does not judge entailment",
                'choose a model for natural language inference, with the label "entailment"',
            )
        self._torch = import_extra("torch", "models")
        self._tokenizer, self._classifier = model.tokenizer(), model.classifier()
        self._threads = threads
        # Where the processor multiplies 16-bit numbers itself, that is four times as fast.
        if getattr(self._torch.cpu, "_is_avx512_bf16_supported", bool)():
            self._classifier = self._classifier.bfloat16()

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> Iterator[dict[tuple[str, str], float]]:
        """Batch by batch, the log odds that each text entails its claim."""
        ordered = sorted(pairs, key=lambda pair: (len(pair[0]) + len(pair[1]), pair))
        batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
        before, pool = self._torch.get_num_threads(), ThreadPoolExecutor(self._threads)
        self._torch.set_num_threads(1)
        try:
            answers = pool.map(self._judge, map(self._encoded, batches))
            for batch, odds in zip(batches, answers, strict=True):
                yield dict(zip(batch, odds, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
            self._torch.set_num_threads(before)

    def _encoded(self, batch: list[tuple[str, str]]) -> Any:
        texts, claims = map(list, zip(*batch, strict=True))
        return self._tokenizer(
            texts, claims, padding=True, truncation=True, max_length=_LONGEST, return_tensors="pt"
        )

    def _judge(self, inputs: Any) -> list[float]:
        with self._torch.inference_mode():
            logits = self._classifier(**inputs).logits.float().clone()
            entailed = logits[:, self._label].clone()
            logits[:, self._label] = -self._torch.inf
            return (entailed - logits.logsumexp(dim=1)).tolist()
