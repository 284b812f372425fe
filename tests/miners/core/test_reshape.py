import random

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import equal_rows, transposed


def test_equal_rows_are_grouped_in_order():
    for draw in map(random.Random, range(200)):
        width, height = draw.randint(0, 5), draw.randint(0, 20)
        rows = [draw.sample(range(width), draw.randint(0, width)) for _ in range(height)]
        keys = [[column not in row for column in range(width)] for row in rows]
        expected = [
            [at for at in range(height) if keys[at] == list(key)]
            for key in sorted(set(map(tuple, keys)))
        ]
        groups = equal_rows(transposed(Ragged.from_rows(rows), width), height)
        assert list(map(sorted, groups)) == expected
