"""How `streamcompress` reads the times of rows and of orders."""

from datetime import datetime, timedelta

import pandas as pd
import pytest

from orepipe.formats.sets.reader import read_stream
from orepipe.miners.tables.reading import Reading
from tests.cli.test_stream_tables import COMMAND
from tests.formats.reading import saved as saved_file
from tests.support import orepipe


@pytest.mark.parametrize(("begun_in", "apart"), [(3, 86_400), (2, 70)])
def test_a_date_in_one_number(tmp_path, begun_in, apart):
    source = saved_file(tmp_path, "a.csv", "day,x\n20270131,a\n20270201,b\n", "table")
    [rows] = read_stream(source, Reading(time_key="day", begun_in=begun_in))
    assert rows.times[1] - rows.times[0] == apart


def test_a_spreadsheets_day_numbers_are_not_taken_for_seconds():
    command = *COMMAND, "--from", "table", "--window", "1d", "--time-key", "day"
    said = orepipe(*command, stdin="day,x\n46388.5,a\n46390,b\n", status=1).stderr
    assert 'the time "46388.5" could be a spreadsheet\'s day' in said
    assert len(orepipe(*command, stdin="day,x\n0,a\n46390,b\n").records) == 2


def hours(form, days):
    times = (datetime(2026, 3, 1) + timedelta(hours=at) for at in range(24 * days))
    return "at;day\n" + "".join(f"{form.format(time)};d{time.day}\n" for time in times)


LAST_DAY = *COMMAND, "--from", "table", "--window", "1d", "--time-key", "at", "--emit", "all"


@pytest.mark.parametrize(
    ("form", "days", "options"),
    [
        ("{:%d.%m.%Y %H:%M}", 3, []),
        ("{:%d-%b-%Y %H:%M}", 3, []),
        ("{:%B %d, %Y %H:%M}", 3, []),
        ("{:%d/%m/%Y %H:%M:%S}", 14, []),
        ("{0.month}/{0.day}/{0.year} {0:%I:%M %p}", 14, []),
        ("{:%m-%d-%Y %H:%M}", 3, ["--date-order", "mdy"]),
    ],
)
def test_dates_may_end_in_the_year(form, days, options):
    [found] = orepipe(*LAST_DAY, *options, stdin=hours(form, days)).records
    assert (found["items"], found["support"]) == ([f"day=d{days}"], 24)


def test_the_order_of_a_date_is_never_guessed():
    run = orepipe(*LAST_DAY, "--skip-bad", stdin=hours("{:%d/%m/%Y %H:%M}", 12), status=1)
    assert '"01/03/2026 00:00" could have the day or the month first' in run.stderr


def test_a_state_keeps_the_order_of_a_date(tmp_path):
    (log := tmp_path / "a.csv").write_text(hours("{:%m/%d/%Y %H:%M}", 14))
    orepipe(*LAST_DAY, log, "--state", state := tmp_path / "state")
    later = "at;day\n04/01/2026 09:00;april\n04/01/2026 10:00;april\n"
    [found] = orepipe(*LAST_DAY, "--state", state, stdin=later).records
    assert (found["items"], found["support"]) == (["day=april"], 2)


@pytest.mark.parametrize("form", ["{:%Y%m}", "{:%Y%m%d%H}"])
def test_months_and_hours_are_not_taken_for_seconds(form):
    assert "a month or an hour" in orepipe(*LAST_DAY, stdin=hours(form, 40), status=1).stderr


def test_each_kind_of_date_has_its_own_order():
    times = "NA", "12/13/2026", "12/14/2026 9:00", "12/14/2026 9:30", "12.12.2026", "11.12.2026"
    log = "at,k\n" + "".join(f"{time},a\n" for time in times)
    window = "--from", "table", "--window", "7d", "--time-key", "at", "--skip-bad"
    assert [each["support"] for each in orepipe(*COMMAND, *window, stdin=log).records] == [5]


def test_a_year_of_two_digits_needs_the_order():
    log = hours("{:%m/%d/%y %H:%M}", 14)
    assert "give --date-order dmy or" in orepipe(*LAST_DAY, stdin=log, status=1).stderr
    assert orepipe(*LAST_DAY, "--date-order", "mdy", stdin=log).records[0]["items"] == ["day=d14"]


ORDERS = *COMMAND, "--window", "7d", "--time-key", "at", "--id-key", "o", "--items-key", "p"


def test_an_order_may_have_its_time_only_on_its_first_line():
    lines = "o,at,p\n1,2026-03-01,tea\n1,,jam\n2,2026-03-09,tea\n2,,bun\n"
    run = orepipe(*ORDERS, "--from", "long", stdin=lines)
    assert ([each["items"] for each in run.records], run.stderr) == ([["bun", "tea"]], "")


def test_a_basket_whose_lines_are_days_apart_is_pointed_out():
    lines = "o,at,p\nann,2026-01-01,tea\nbob,2026-03-09,jam\nann,2026-03-09,bun\n"
    assert '"o" are days apart' in orepipe(*ORDERS, "--from", "long", stdin=lines).stderr
    run = orepipe(*ORDERS, "--from", "long", "--id-key", "at", stdin=lines)
    assert (sorted(each["items"] for each in run.records), run.stderr) == ([["bun"], ["jam"]], "")


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_the_last_order_of_a_rewritten_table_may_gain_a_line(tmp_path, name):
    lines = pd.DataFrame({"o": [at // 2 for at in range(500)], "at": "2026-03-01"})
    lines["p"] = [f"p{at * at % 13}" if at < 499 else "last" for at in range(500)]
    save = pd.DataFrame.to_excel if name.endswith("xlsx") else pd.DataFrame.to_parquet
    for rows in (499, 500):
        save(lines[:rows], tmp_path / name, index=False)
        found = orepipe(*ORDERS, tmp_path / name, "--state", tmp_path / "state").records
    assert found == orepipe(*ORDERS, tmp_path / name).records
    assert found[0]["seen"] == 250


def test_timed_lines_of_orders_get_the_question_and_their_events_do_not():
    def rows(step):
        lines = (f"{at // 3},{10**9 + at // step},w{at % 7},{at % 2}\n" for at in range(300))
        return "Invoice No,at,what,n\n" + "".join(lines)

    command = *COMMAND, "--from", "csv", "--window", "1d", "--time-key", "at"
    assert "--from long" in orepipe(*command, stdin=rows(3), status=1).stderr
    assert orepipe(*command, stdin=rows(1)).records[0]["rows"] == 300
