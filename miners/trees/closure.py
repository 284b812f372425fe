# cython: language_level=3, infer_types=True
"""What a search for closed or maximal patterns asks about each prefix."""

from typing import Any

import cython
from cython.cimports.orepipe.miners.trees.insertions import Inserter
from cython.cimports.orepipe.miners.trees.projection import Projection
from cython.cimports.orepipe.miners.trees.pruning import Pruner
from cython.cimports.orepipe.miners.trees.rigid import RigidHolders


class Closure:
    """Follows a projection: every extension has to be loaded before it is entered."""

    def __init__(self: Any, projection: Projection) -> None:
        self.projection = projection
        self.inserter = Inserter(projection.reduced)
        self.rigid = RigidHolders(projection, self.inserter.plain)
        self.pruner = Pruner(self.inserter, self.rigid)

    def load(self: Any, index: cython.int, labels: Any, parents: Any) -> cython.int:
        """Take the prefix whose last part is extension `index`."""
        self.support, self.proposed_for = self.projection.extension(index).support, 0
        self.inserter.load(labels.data(), parents.data(), labels.size())
        return self.rigid.extend(index, labels.size() - 1, parents.back())

    def is_hopeless(self: Any, holders: Any) -> cython.int:
        """Whether it is proved that no pattern which starts with the prefix is closed."""
        if holders.size() == 1:
            return self.pruner.strays_from(holders[0])
        self.propose(holders, self.support, False)
        return self.pruner.is_shadowed(holders)

    def is_outdone(self: Any, holders: Any, needed: cython.int) -> cython.int:
        """Whether the prefix, just entered, has a super-pattern with the `needed` support."""
        for index in range(self.projection.extension_count()):
            if self.projection.extension(index).support >= needed:
                return True
        is_all_rigid: cython.bint = self.rigid.weight == self.support
        if self.proposed_for != needed:
            self.propose(holders, needed, is_all_rigid)
        if is_all_rigid:
            return not self.inserter.candidates.empty()
        return self.inserter.confirm(holders, needed)

    def propose(
        self: Any, holders: Any, needed: cython.int, one_will_do: cython.bint
    ) -> cython.int:
        """As `Inserter.propose`, but from the rigid holders alone if they leave few candidates."""
        self.proposed_for = needed
        slack: cython.int = self.support - needed
        if self.rigid.weight > slack:
            self.rigid.propose(slack, one_will_do, self.inserter.candidates)
            if self.rigid.weight == self.support or (
                self.inserter.candidates.size() < self.rigid.trees.size()
            ):
                return 0
        return self.inserter.propose(holders, needed)

    def work(self: Any) -> cython.longlong:
        return self.inserter.plain.work + self.inserter.grown.work + self.rigid.work
