"""Itemsets straight from their definitions, and random rows to try them on."""

from random import Random


def random_rows(seed, rows, items, density):
    """Items differ in frequency, and some always follow another, which makes closures."""
    random = Random(seed)
    chances = [density ** random.uniform(0.7, 1.3) for _ in range(items)]
    follows = {item: random.randrange(items) for item in range(items) if random.random() < 0.2}
    drawn = [[i for i in range(items) if random.random() < chances[i]] for _ in range(rows)]
    full = [list({*row, *(follows.get(item, item) for item in row)}) for row in drawn]
    return [random.sample(row, len(row)) for row in full]


def frequent(rows, min_count):
    """Each frequent set, the empty one too, with its rows as the bits of an integer."""
    columns = {}
    for number, row in enumerate(rows):
        for item in row:
            columns[item] = columns.get(item, 0) | 1 << number
    found = {(): (1 << len(rows)) - 1} if len(rows) >= min_count else {}
    for item, column in sorted(columns.items()):
        for items, extent in list(found.items()):
            if (extent & column).bit_count() >= min_count:
                found[(*items, item)] = extent & column
    return found


def supports(rows, min_count, goal):
    found = frequent(rows, min_count)
    left = dict(found)
    for items, extent in found.items():
        for at in range(len(items)):
            subset = items[:at] + items[at + 1 :]
            if goal == "maximal" or (goal == "closed" and found[subset] == extent):
                left.pop(subset, None)
    return {items: extent.bit_count() for items, extent in left.items() if items}
