import random
from array import array
from bisect import bisect
from collections import Counter
from itertools import pairwise

import pytest

from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.rows import as_transactions, in_batches
from orepipe.miners.tables.cells import readings
from orepipe.miners.tables.numbers import Numbers, tallied
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.scales import equal_count_cuts


def scaled(values, how):
    rows = [{"v": value} for value in values]
    return list(map(set, as_transactions(rows, "rows", Reading.of(scale={"v": how})).sets()))


def by_definition(kind, cuts, value):
    if value is None:
        return set()
    if kind == "nominal":
        return {f"v={value}"}
    if kind == "flag":
        return {"v"} if value > 0 else set()
    at_least = {f"v>={cut}" for cut in cuts if value >= cut}
    below = {f"v<{cut}" for cut in cuts if value < cut}
    if kind != "cuts":
        return at_least if kind == "ordinal" else at_least | below
    between = {f"{low}<=v<{high}" for low, high in pairwise(cuts) if low <= value < high}
    return between | (at_least | below) & {f"v<{cuts[0]}", f"v>={cuts[-1]}"}


@pytest.mark.parametrize("kind", ["nominal", "flag", "cuts", "ordinal", "interordinal"])
def test_scales_equal_their_definitions(kind):
    rng = random.Random(1)
    numbers = [-3, -0.5, 0, 1, 2.25, 7, 40]
    for _ in range(50):
        cuts = sorted(rng.sample(numbers, rng.randint(1, 4)))
        values = rng.choices([*numbers, None], k=rng.randint(1, 30))
        how = kind if kind in ("nominal", "flag") else f"{kind}:{','.join(map(str, cuts))}"
        expected = [by_definition(kind, cuts, value) for value in values]
        assert scaled(values, how) == expected
        gap = "N/A" if kind == "nominal" else "NA"
        assert scaled([gap if it is None else str(it) for it in values], how) == expected


def test_each_cut_is_as_near_to_its_quantile_as_ties_allow():
    rng = random.Random(2)
    for _ in range(300):
        values, bins = [0, 1, *rng.choices(range(12), k=rng.randrange(40))], rng.randint(2, 6)
        below = {cut: sum(it < cut for it in values) for cut in sorted(set(values))[1:]}
        expected = {
            min((abs(below[cut] * bins - len(values) * step), cut) for cut in below)[1]
            for step in range(1, bins)
        }
        tally = tallied(array("d", values), array("q", [1]) * len(values))
        cuts = equal_count_cuts(*tally, bins)
        if max(map(values.count, values)) * bins <= len(values):
            assert cuts == tuple(sorted(expected))
        else:
            assert len(set(cuts)) == len(expected)
            assert unevenness(values, cuts) <= unevenness(values, sorted(expected))


def unevenness(values, cuts):
    return sum(size**2 for size in Counter(bisect(cuts, it) for it in values).values())


def test_the_other_bins_share_what_a_common_value_leaves():
    assert equal_count_cuts(range(41), range(60, 101), 3) == (1, 21)


def test_plain_numbers_are_read_as_all_others():
    rng = random.Random(3)
    for _ in range(5000):
        text = "".join(rng.choices("00123.,-", k=rng.randint(1, 7)))
        point, comma = readings(text)
        found = [Numbers([text]).under(mark)[0] for mark in ".,"]
        wanted = [comma if point is None else point, point if comma is None else comma]
        assert [it if it == it else None for it in found] == wanted, text


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("($1,200.50)", -1200.5),
        ("$ (7.25)", -7.25),
        ("-€3", -3),
        ("CHF 1'200.50", 1200.5),
        ("₹1,00,000.50", 100_000.5),
        ("12.5 %", 12.5),
        ("5 EUR", 5),
        ("(5", None),
        ("1-2", None),
        ("5 apples", None),
    ],
)
def test_amounts(text, number):
    assert readings(text)[0] == number


def test_bins_stay_between_batches_and_runs():
    first, second = Reading.of(layout="table"), Reading.of(layout="table")
    list(in_batches([{"ms": ms} for ms in range(30)], "rows", 7, first))
    second.fitted.update(first.fitted)
    (later,) = in_batches([{"ms": 5}, {"ms": 900}, {"ms": "timeout"}], "rows", 7, second)
    assert list(later.sets()) == [["ms<10"], ["ms>=20"], ["ms=timeout"]]
    other = Reading.of(scale="ms=bins:4")
    other.fitted.update(first.fitted)
    with pytest.raises(ArgumentError, match="earlier rows"):
        as_transactions([{"ms": 1}], "rows", other)


@pytest.mark.parametrize(
    ("values", "how", "items"),
    [
        (["1.24 kg", "0.5kg", "?"], "cuts:1", ["v>=1 kg", "v<1 kg"]),
        (
            ["1,5 KG", "1100 g", "1099g", "1 lb"],
            "cuts:1.1 kg",
            ["v>=1.1 kg"] * 2 + ["v<1.1 kg"] * 2,
        ),
        (["1 year", "30 years", "3 years", "2"], "ordinal:2", ["v>=2 years"] * 3),
        (["-3 °C", "20°C"], "bins:2", ["v<20 °C", "v>=20 °C"]),
        (["900ms", "800ms", "2s", "1 min"], "bins:2", ["v<2000 ms"] * 2 + ["v>=2000 ms"] * 2),
        (["1010 KB", "2 KB", "1 MB", "3 GB"], "bins:2", ["v<1024 KB"] * 2 + ["v>=1024 KB"] * 2),
        (["214.00-", "3-", "5.–", "0.50"], "cuts:0,1", ["v<0", "v<0", "v>=1", "0<=v<1"]),
        (
            ["10 s", "0.1 min", "1 min", "0.1min", "2 min"],
            "bins:2",
            ["v>=0.1666 min", *["v<0.1666 min", "v>=0.1666 min"] * 2],
        ),
        (["5 EUR", "7 EUR"], "cuts:6", ["v<6", "v>=6"]),
        ([5, 7], "cuts:6kg", ["v<6 kg", "v>=6 kg"]),
    ],
)
def test_numbers_with_units(values, how, items):
    assert [item for row in scaled(values, how) for item in row] == items


@pytest.mark.parametrize(
    ("values", "how", "message"),
    [
        (["1 kg", "2 kg", "500 g"], "cuts:1", "are in kg and in g"),
        (["1 kg", "2 kg", "3 m"], "cuts:1", '"3 m" under "v" is text'),
        (["1 KB", "2 KB", "3 kg"], "bins:2", '"3 kg" under "v" is text'),
    ],
)
def test_units_that_leave_a_doubt_are_refused(values, how, message):
    with pytest.raises(ArgumentError, match=message):
        scaled(values, how)


@pytest.mark.parametrize(
    ("form", "other"),
    [
        ("{}am", "1am"),
        ("{}th", "4th"),
        ("{} Main", "1 Main"),
        ("{}B", "1B"),
        ("19{}0s", "2000s"),
        ("{}m", "2h"),
        ("{}M", "1B"),
        ("{} min", "1h 5m"),
    ],
)
def test_labels_and_units_that_do_not_convert_are_not_binned_unasked(form, other):
    values = {*map(form.format, range(10 if form.startswith("19") else 20)), other}
    rows = [{"k": "a", "v": value} for value in values] * 2
    names = set(as_transactions(rows, "rows", Reading.of(layout="table")).names)
    assert names == {"k=a", *(f"v={value}" for value in values)}


def test_measures_with_units_are_binned_unasked_and_codes_are_not():
    rows = [{"w": f"{at % 12} kg", "seat": f"{at % 12}{'ABC'[at % 3]}"} for at in range(24)]
    names = set(as_transactions(rows, "rows", Reading.of(layout="table")).names)
    assert {"w<4 kg", "4 kg<=w<8 kg", "w>=8 kg", "seat=1B"} < names
