"""Groups unparsed records, such as pages and mails, into tasks."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from orepipe.miners.errors import OrepipeError

# Large enough that handing a batch to a worker costs little beside parsing it.
BATCH_BYTES = 512 << 10
BATCH_RECORDS = 256


class Unparsed(Protocol):
    @property
    def content(self) -> bytes | str: ...


Record = TypeVar("Record", bound=Unparsed)


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    try:
        for record in records:
            batch.append(record)
            size += len(record.content)
            if size >= BATCH_BYTES or len(batch) == BATCH_RECORDS:
                yield batch
                batch, size = [], 0
    except OrepipeError:
        yield batch  # the records before a bad one are not lost
        raise
    if batch:
        yield batch
