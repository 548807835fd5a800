from datetime import datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whose import InputError
from whose.ontology.times import MINUTE, duration, milliseconds, to_datetime
from whose.store import rdf

MOMENT = datetime(2026, 3, 22, 7, 15, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-22T07:15:00Z",
        "2026-03-22 07:15",
        "2026-03-22T08:15:00+01:00",
        "2026-03-22T08:15:00+0100",
        "2026-03-22 08:15:00 GMT+1",
        "2026/03/22 07:15",
        "22/03/2026 07:15",
        "3/22/2026 7:15 AM",
        "22 March 2026 07:15",
        "2026-03-22_07-15-00",
        "2026-03-22 07-15",
        "202603220715",
        "1774163700",
        "1774163700000",
        "1774163700000000000",
        1774163700.0,
        MOMENT,
    ],
)
def test_spellings_of_one_moment(written):
    assert to_datetime(milliseconds(written)) == MOMENT


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("02/03/2026 07:15", "two ways"),
        ("07:15", "full year"),
        ("22/03/26 07:15", "full year"),
        ("2026-03-22 07:15 XYZ", "zone"),
        ("2026-02-30T07:15", "not a time"),
        ("0001-01-01T00:00", "between 1970"),
        ("46083.3", "not a time"),
        (12, "not a time"),
        (float("nan"), "not a time"),
    ],
)
def test_a_doubtful_time_is_never_guessed(written, cause):
    with pytest.raises(InputError, match=cause):
        milliseconds(written)


def test_a_time_without_a_zone_is_local(time_zone):
    time_zone("Europe/Berlin")
    assert milliseconds("2026-01-10T08:00") == milliseconds("2026-01-10T07:00Z")
    assert milliseconds("2026-07-10T08:00") == milliseconds("2026-07-10T06:00Z")


@given(st.integers(0, 7 * 10**12))
def test_a_time_survives_being_written(moment):
    assert milliseconds(to_datetime(moment).isoformat()) == moment


@given(st.text("0123456789-/:.,T Z+apmMar", max_size=30))
def test_any_text_is_a_time_or_a_clear_error(text):
    try:
        moment = milliseconds(text)
    except InputError:
        return
    assert 1970 <= to_datetime(moment).year < 2200


def test_fractions_of_a_second_as_the_store_returns_them():
    assert rdf.read_date_time("1970-01-01T00:00:01.5Z") == 1500


@pytest.mark.parametrize(("written", "minutes"), [("30m", 30), ("1.5 hours", 90), ("1d", 1440), ("45 mins", 45)])
def test_durations(written, minutes):
    assert duration(written) == minutes * MINUTE
