"""Groups unparsed records, such as pages and mails, into tasks."""

from collections.abc import Iterable, Iterator, Sized
from typing import Protocol, TypeVar

from orepipe.miners.parallel.tasks import grouped

# Large enough that handing a batch to a worker costs little beside parsing it.
BATCH_BYTES = 1 << 20
BATCH_RECORDS = 256


class Unparsed(Protocol):
    @property
    def content(self) -> Sized: ...


Record = TypeVar("Record", bound=Unparsed)


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    return grouped(records, lambda record: len(record.content), BATCH_BYTES, BATCH_RECORDS)
