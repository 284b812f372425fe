import random
from array import array

from orepipe.miners.concepts.descent import Matrix
from orepipe.miners.concepts.measures import supports
from orepipe.miners.ragged import Ragged


def test_supports_where_attributes_skip_superblocks():
    draw, height = random.Random(0), 9 * 4096
    columns = []
    for _ in range(30):
        superblocks = draw.sample(range(9), draw.randint(0, 9))
        spots = [0, 1, 63, 64, 700, 4032, 4095]
        columns.append({4096 * at + row for at in superblocks for row in draw.sample(spots, 4)})
    sets = [draw.sample(range(30), draw.randint(1, 4)) for _ in range(600)]
    matrix = Matrix(Ragged.from_rows(map(sorted, columns)), height)
    expected = [len(set.intersection(*(columns[at] for at in each))) for each in sets]
    assert supports(matrix, Ragged.from_rows(sets)) == array("q", expected)
