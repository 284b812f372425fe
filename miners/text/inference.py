"""Runs a pretrained network quickly on a CPU."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from orepipe.miners.core.extras import import_extra

# Enough to keep the processor busy. A larger batch only has more padding.
BATCH_TOKENS = 512

Result = TypeVar("Result")


def for_cpu(network: Any) -> Any:
    # Where the processor multiplies 16-bit numbers itself, that is four times as fast. Elsewhere
    # half precision, in which some models are saved, is slow.
    has_bf16 = getattr(import_extra("torch", "models").cpu, "_is_avx512_bf16_supported", bool)()
    return (network.bfloat16() if has_bf16 else network.float()).eval()


def in_batches(
    work: Callable[[list[int]], Result], lengths: Sequence[int], threads: int
) -> Iterator[tuple[list[int], Result]]:
    """Gives `work` the numbers of texts that have about as many tokens as each other.

    A batch for each thread is faster than all threads on each batch.
    """
    batches: list[list[int]] = []
    for text in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[text] > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(text)
    torch = import_extra("torch", "models")
    before, pool = torch.get_num_threads(), ThreadPoolExecutor(threads)
    torch.set_num_threads(1)
    try:
        yield from zip(batches, pool.map(torch.inference_mode()(work), batches), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(before)
