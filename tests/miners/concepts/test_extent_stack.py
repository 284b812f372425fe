import random

from orepipe.miners.concepts.covers import fingerprints
from orepipe.miners.concepts.matrix import Matrix
from orepipe.miners.core.ragged import Ragged


def test_extents_where_attributes_skip_superblocks():
    draw, height = random.Random(0), 9 * 4096
    columns = []
    for _ in range(30):
        superblocks = draw.sample(range(9), draw.randint(0, 9))
        spots = [0, 1, 63, 64, 700, 4032, 4095]
        columns.append({4096 * at + row for at in superblocks for row in draw.sample(spots, 4)})
    sets = [draw.sample(range(30), draw.randint(1, 4)) for _ in range(600)]
    matrix = Matrix(Ragged.from_rows(map(sorted, columns)), height)
    extents = [frozenset(set.intersection(*(columns[at] for at in each))) for each in sets]
    found = fingerprints((matrix, 0), Ragged.from_rows(sets))[::2]
    assert len(set(zip(extents, found, strict=True))) == len(set(extents)) == len(set(found)) > 100
