import csv
import gzip
import io
import json
import re
import tracemalloc
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whose import InputError
from whose.adapters.logs.reading import read_log
from whose.ontology.names import name_key
from whose.ontology.space import Location
from whose.ontology.times import milliseconds
from whose.ontology.values import Sighting

HEADER = "time,person,item,category,relation,place,confidence,sensor\n"
ROW = "2026-03-02T07:15:00Z,ann,cup-1,cup,holds,living room,0.85,cam\n"
SIGHTING = Sighting(1772435700_000, "ann", "cup-1", "cup", "holds", "living room", 0.85, "cam")
OBJECT = json.dumps(dict(zip(HEADER.strip().split(","), ROW.strip().split(","), strict=True))) + "\n"


def read(content, **options):
    return list(read_log(io.BytesIO(content.encode() if isinstance(content, str) else content), **options))


def log_of(times):
    return "time;person;item\n" + "".join(f"{time};ann;{row}\n" for row, time in enumerate(times))


def moments(times, **options):
    """What a log with these times is read as, in the order of its rows."""
    return [sighting.time for sighting in sorted(read(log_of(times), **options), key=lambda each: int(each.item))]


def autumn(clocks):
    return [f"2026-10-25 {clock}" for clock in clocks.split()]


@pytest.mark.parametrize(
    "content",
    [
        HEADER + ROW,
        "\ufeff" + HEADER + ROW,
        (HEADER + ROW).replace("\n", "\r\n"),
        (HEADER + ROW).replace("\n", "\r"),
        (HEADER + ROW).replace(",", ";").replace("0.85", "0,85"),
        (HEADER + ROW).replace(",", "\t"),
        (HEADER + ROW).replace(",", " , "),
        (HEADER + ROW).replace("\n", ",,\n"),
        HEADER.upper() + ROW.replace("holds", "Holds").replace("0.85", "85%"),
        'Sightings, "March"\n\n' + HEADER + ",,,,,,,\n" + ROW + "\n\n",
        HEADER + "\ufeff" + HEADER + ROW.strip(),
        HEADER.replace("time", "Timestamp").replace("place", "room") + ROW,
        "sep=;\n" + (HEADER + ROW).replace(",", ";"),
        "# " + HEADER + "# written by a robot\n" + ROW,
        "," + HEADER + "0," + ROW,
        "time,person,item\n" + HEADER + ROW,
        "Date/Time,Person Name,item_id,Category,Relation,Room,Confidence (%),cameraId\n" + ROW.replace("0.85", "85"),
        "%time,field." + HEADER[5:].replace(",", ",field.") + "1772435700000000000" + ROW[20:],
        HEADER.replace("person", "\u200bperson\xa0") + ROW.replace("ann", "a\xadnn\u200b").replace(" ", "\xa0"),
        OBJECT,
        OBJECT.replace('"ann"', '{"name": "ann"}').replace('"cam"', '"cam", "box": [1, 2]'),
        "# from the kitchen camera\n\n" + OBJECT.replace('"time"', '"Time"').replace('"0.85"', "0.85"),
    ],
)
def test_a_file_as_people_save_it(content):
    assert read(content) == [SIGHTING]


def test_a_compressed_file(tmp_path):
    (path := tmp_path / "log.csv.gz").write_bytes(gzip.compress((HEADER + ROW).encode()))
    assert list(read_log(path)) == [SIGHTING]


@pytest.mark.parametrize("content", [HEADER + ROW.replace("0.85", "N/A"), OBJECT.replace('"0.85"', "NaN")])
def test_a_mark_for_nothing_is_nothing(content):
    assert read(content)[0].confidence is None


def test_a_column_that_is_left_out_is_named(caplog):
    assert read(HEADER.replace("place", "palce") + ROW)[0].place == ""
    assert "left out palce" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + ROW + ROW.replace("ann", ""), "line 3: the person is empty"),
        ("Title\n\n" + HEADER + ROW.replace("holds", "eats"), "line 4: the relation is 'eats'"),
        (HEADER + ROW.replace("0.85", "85"), "line 2: the confidence is '85'"),
        (HEADER + ROW.replace("0.85", "0,85"), "line 2: the row has 9 cells"),
        (HEADER + ROW[:28], "line 2: the row has 3 cells"),
        (HEADER + ROW.replace("2026-03-02T", "soon "), "line 2: .* is not a time"),
        (HEADER + ROW.replace("ann", '"ann') + ROW * 3, "line 2: a quote is not closed"),
        ((HEADER + ROW + ROW.replace("ann", "zoë")).encode("latin-1"), "line 3: this is not UTF-8"),
        (HEADER + ROW.replace("ann", "a" * 201), "line 2: the person has 201 characters"),
        (HEADER + "x" * 200_000, "line 2: the line has over"),
        (HEADER.replace("item", "what") + ROW, "no column called item"),
        (HEADER.replace("sensor", "Person") + ROW, "'person' is given twice"),
        (OBJECT + "{oops\n", "line 2: this is not JSON"),
        (OBJECT + "[" * 50_000, "line 2: this is not JSON"),
        (OBJECT.strip() + OBJECT, "line 1: this is not JSON"),
        (OBJECT.replace('"0.85"', "true"), "line 1: the confidence is True"),
        (OBJECT.replace('"2026-03-02T07:15:00Z"', "null"), "line 1: the time is empty"),
        (OBJECT.replace('"2026-03-02T07:15:00Z"', "1.77244e+12"), "line 1: .* lost its last digits"),
        (HEADER + ROW.replace("ann", "\u200b"), "line 2: the person is empty"),
        ("date,time,person,item\n2026-03-02,,ann,cup", "line 2: the time is empty"),
        ("date,time,person,item\n,07:15,ann,cup", "line 2: .* needs a date"),
        ("Time (Berlin),person,item\n2026-03-02 07:15,ann,cup", "line 2: the zone 'berlin' is unknown"),
        (OBJECT + "7\n", "line 2: this is not a JSON object"),
        (OBJECT.replace('"item"', '"what"'), "line 1: there is no 'item'"),
        (OBJECT.replace('"ann"', '["ann"]'), "line 1: the person is"),
        (f"[{OBJECT}]", "one object a line"),
        ((HEADER + ROW).encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else None,
)
def test_a_bad_row_is_named_by_line_and_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


START, HOUR = 1772435700_000, 3_600_000
LYING = Sighting(START, "", "cup-1", place="hall", location=Location("desk", (1.5, -2, 0.8), (0, 1)))
LUNCH = Sighting(START, "ann", "", activity="lunch", end=START + HOUR)


@pytest.mark.parametrize(
    ("content", "sighting"),
    [
        ("time,item,place,surface,x,y,z,camera_x,camera_y\nT,cup-1,hall,desk,1.5,-2,0.8,0,1", LYING),
        ("Time;Object;Room;Furniture;X (m);Y (m);Z (m);Seen from\nT;cup-1;hall;desk;1,5;-2;0,8;0 1", LYING),
        ('time,person,item,room,surface,position,seen_from\nT,NA,cup-1,hall,desk,"(1.5, -2, .8)","0,1"', LYING),
        (
            '{"time": "T", "person": null, "item": "cup-1", "place": "hall",'
            ' "location": {"surface": "desk", "position": [1.5, -2, 0.8], "seen_from": {"x": 0, "y": 1}}}',
            LYING,
        ),
        ("time,item,place,x,y,file name\nT,cup-1,hall,320,240,a.jpg", LYING._replace(location=None)),
        ('{"time": "T", "item": "cup-1", "place": null, "position": null}', Sighting(START, "", "cup-1")),
        ("time,item,place,x,y,z\nT,cup-1,hall,NA,nan,-", LYING._replace(location=None)),
        ("time,room\nT,hall", Sighting(START, "ann", "", place="hall")),
        ("start,end,activity\nT,2026-03-02T08:15Z,lunch", LUNCH),
        ("Date,Start time,End time,Person,Activity\n2026-03-02,7:15,8:15 AM,ann,lunch", LUNCH),
        ("start,End (CET),activity\nT,2026-03-02 09:15,lunch", LUNCH),
        ("start,end,activity\n2026-03-02T08:15+01:00,09:15,lunch", LUNCH),
        ("start,end,activity\nT,06:15,lunch", LUNCH._replace(end=START + 23 * HOUR)),
        ("start,end,activity\nT,24:00,lunch", LUNCH._replace(end=START + 1005 * 60_000)),
        ("start,end,activity\n2026-03-02T07:15:03Z,7:15,lunch", LUNCH._replace(time=START + 3000, end=START + 3000)),
        ("time,end,activity\nT,-,lunch", LUNCH._replace(end=None)),
        ("time,person,item,end\nT,bob,cup-1,soon", Sighting(START, "bob", "cup-1")),
    ],
)
def test_one_seen_alone_an_activity_and_a_location(content, sighting):
    content = re.sub(r'(?<=[\n"])T(?=[,;"])', "2026-03-02T07:15Z", content)
    assert read(content, person="ann") == [sighting]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        *(
            (f"time,{title},item,place\nT,ann,cup,hall", f"no column called person; rename '{title}'")
            for title in ("persn", "Who", "name", "user_id", "heldBy", "Resident name", "Full name")
        ),
        ("time,person,itme,place\nT,ann,cup,hall", "no column called item; rename 'itme'"),
        ('{"time": "T", "holder": "ann", "item": "cup", "place": "hall"}', "no 'person'; rename 'holder'"),
        ("time,item\nT,cup", "no column called person"),
        ("time,person,item\nT,,cup", "line 2: the person is empty"),
        ("time,person,item,place\nT,,,hall", "line 2: .* both empty"),
        ("time,person,item,category,place\nT,ann,,cup,hall", "line 2: the item is empty"),
        ("start,end,activity\nT,T,lunch", "line 2: .* --person"),
        ("start,end,person,activity\nT,2026-03-01 08:00,ann,lunch", "line 2: the end is before the start"),
        ("time,item,x,y,z\nT,cup,1,,3", "line 2: the position is"),
        ('{"time": "T", "item": "cup", "position": [[1], {}, 3]}', "line 1: the position is"),
        ('{"time": "T", "person": "ann", "activity": ["a"]}', "line 1: the activity is a list"),
    ],
)
def test_a_mistake_is_not_taken_for_one_seen_alone(content, message):
    with pytest.raises(InputError, match=message):
        read(content.replace("T", "2026-03-02T07:15Z"))


@pytest.mark.parametrize(
    ("content", "warnings"),
    [
        ("time,person,item,place\nT,ann,cup,hall\nT,,cup,hall", ["seen alone: 1, from line 3"]),
        ("time,person,item,place,relation\nT,ann,cup,hall,\nT,,cup,hall,", ["seen alone: 1, from line 3"]),
        ("time,person,item,place,relation,end\nT,ann,cup,hall,holds,NA\nT,,cup,hall,,T", []),
        ("start,end,person,item\nT,,ann,cup\nT,T,ann,hat", ["left out the ends of holds"]),
    ],
)
def test_what_may_be_a_mistake_is_pointed_out(caplog, content, warnings):
    assert len(read(content.replace("T", "1772435700"))) == 2
    assert all(warning in message for warning, message in zip(warnings, caplog.messages, strict=True))


@pytest.mark.parametrize("way", [1, -1], ids=["oldest first", "newest first"])
def test_moves_at_one_time_are_in_the_order_of_the_log(way):
    rows = ["1772435699,cup,c", *(f"1772435700,{row}" for row in ("cup,b", "cup,B", "hat,a", "cup,a", "cup,b"))]
    moves = sorted((each.time - START, each.place) for each in read("\n".join(["time,item,place", *rows[::way]])))
    assert moves == [(-1000, "c"), (0, "B"), (0, "a"), (0, "b"), (1, "a"), (2, "b")]


@pytest.mark.parametrize(
    ("start", "end", "hours"),
    [("2026-10-24 23:00", "07:00", 9), ("2026-10-25 01:30", "02:30", 1), ("12/12/2026 23:00", "13/12/2026 01:00", 2)],
)
def test_an_end_on_another_day_or_clock(start, end, hours):
    (slept,) = read(f"start,end,activity\n{start},{end},sleep", zone="Europe/Berlin", person="ann")
    assert slept.end - slept.time == hours * HOUR


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*nowhere\.csv \(No such file"):
        list(read_log(tmp_path / "nowhere.csv"))


@given(st.lists(st.text("abcé李 ,;\"'|\\", min_size=1, max_size=8).filter(str.strip)), st.sampled_from(",;\t|"))
def test_any_name_survives_any_separator(names, separator):
    file = io.StringIO()
    rows = [["time", "person", "item"], *(["2026-03-02", name, name] for name in names)]
    csv.writer(file, delimiter=separator).writerows(rows)
    assert [sighting.item for sighting in read(file.getvalue())] == [" ".join(name.split()) for name in names]


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("\u202aZoe\u0308\u202c", "Zoë"),
        ("Ann\u200d", "Ann"),
        ("Mary\u202fAnn", "Mary Ann"),
        ("علی\u200cرضا", "علی\u200cرضا"),  # noqa: RUF001
        ("👨\u200d🔧", "👨\u200d🔧"),
    ],
)
def test_invisible_characters_go_unless_they_are_part_of_the_spelling(written, kept):
    assert read(HEADER + ROW.replace("ann", written))[0].person == kept


def test_spellings_of_a_name_have_the_key_that_stores_hold():
    spellings = ["Zoë", "zoe\u0308 ", "\xa0ZOË", "Zo\u200bë"]
    sightings = read(HEADER + "".join(ROW.replace("ann", spelling) for spelling in spellings))
    assert [name_key(sighting.person) for sighting in sightings] == ["zoë"] * 4


@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        ("Date,Time", "22/07/2026,9:15 AM"),
        ("time,date", "09:15:00,2026-07-22 00:00:00"),
        ("date,time", "2026-07-22,2026-07-22T07:15Z"),
        ("Date", "2026-07-22 09:15"),
        ("Date (dd/mm/yyyy),Time (hh:mm)", "22/07/2026,09:15"),
        ("Time (UTC)", "2026-07-22 07:15"),
        ("timestamp_utc", "2026-07-22 07:15"),
        ("Time (CET)", "2026-07-22 09:15"),
        ("Time [GMT-4]", "2026-07-22 03:15"),
        ("time,Time Zone", "2026-07-22 16:15,Asia/Tokyo"),
        ("time,tz", "2026-07-22T07:15Z,Asia/Tokyo"),
        ("time,tz", "1784704500,Asia/Tokyo"),
        ("time,tz", "2026-07-22 09:15,NA"),
        ("time_ms", "1784704500000"),
        ("Time (s),timestamp", "12.5,1784704500"),
        ("header.stamp.sec,header.stamp.nanosec", "1784704500,999"),
    ],
)
def test_the_columns_that_a_time_comes_in(titles, cells):
    (sighting,) = read(f"{titles},person,item\n{cells},ann,cup\n", zone="Europe/Berlin")
    assert sighting.time == milliseconds("2026-07-22T07:15Z")


@pytest.mark.parametrize(
    "stamp",
    [
        '"time": 1784704500.05',
        '"time": {"secs": 1784704500, "nsecs": 50000000}',
        '"header": {"stamp": {"sec": 1784704500, "nanosec": 50000000}, "frame_id": "map"}',
    ],
)
def test_a_ros_stamp(stamp):
    assert read(f'{{{stamp}, "person": "ann", "item": 7}}') == [Sighting(1784704500_050, "ann", "7")]


def test_a_writer_of_every_digit_may_leave_off_zeros():
    assert moments(["1.772435701E9", "1.7724358E9"]) == [1772435701_000, 1772435800_000]


@pytest.mark.parametrize(
    ("written", "dates", "meant"),
    [
        ("02/03/2026 13/03/2026 04/03/2026", None, "03-02 03-13 03-04"),
        ("02/03/2026 2026-05-06 03/03/2026 03/13/2026", None, "02-03 05-06 03-03 03-13"),
        ("3/2/26 3/13/26", None, "03-02 03-13"),
        ("03/03/2026", None, "03-03"),
        ("02.03.2026", "day-first", "03-02"),
        ("22/03/26", "day-first", "03-22"),
        ("02/03/2026 2026/04/05", "month-first", "02-03 04-05"),
    ],
)
def test_the_order_of_day_and_month_comes_from_the_log_or_the_caller(written, dates, meant):
    assert moments(written.split(), dates=dates) == [milliseconds(f"2026-{day}") for day in meant.split()]


@given(
    st.lists(st.datetimes(datetime(2000, 1, 1), datetime(2060, 1, 1)), max_size=8),  # noqa: DTZ001
    st.sampled_from(["%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %H.%M.%S", "%m-%d-%y %H:%M:%S"]),
)
def test_a_log_that_settles_its_dates_reads_like_a_clean_one(times, style):
    times = [*times, datetime(2026, 3, 13)]  # noqa: DTZ001
    assert read(log_of(f"{time:{style}}" for time in times)) == read(log_of(f"{time:%F %T}" for time in times))


def test_rows_that_wait_for_a_later_date_do_not_fill_memory():
    def peak(rows):
        log = io.BytesIO(("time,person,item\n" + f"02/03/2026,ann,{'x' * 200}\n" * rows + "13/03/2026,a,b").encode())
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_log(log)) == rows + 1
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(5_000) * 1.5 > peak(15_000)


@pytest.mark.parametrize(
    ("zone", "utc"),
    [("Europe/Berlin", "10"), ("america/new york", "16"), ("CET", "10"), ("-03:00", "15"), ("GMT+1", "11")],
)
def test_the_zone_is_that_of_the_times_that_name_none(time_zone, zone, utc):
    time_zone("Asia/Tokyo")
    assert (
        moments(["2026-07-01 12:00", f"2026-07-01T{utc}:00Z"], zone=zone) == [milliseconds(f"2026-07-01 {utc}:00Z")] * 2
    )


@pytest.mark.parametrize(
    ("clocks", "offsets"),
    [
        ("01:50 02:20 02:50 02:10 02:40 03:10", "222111"),
        ("03:10 02:40 02:10 02:50 02:20 01:50", "111222"),
        ("02:50 02:10 03:00", "211"),
        ("02:20:05 02:20:01 02:50 02:10:09 02:10:02", "22211"),
    ],
)
def test_the_order_of_the_rows_settles_the_repeated_hour(time_zone, clocks, offsets):
    time_zone("Europe/Berlin")
    meant = [milliseconds(f"{time}+0{offset}:00") for time, offset in zip(autumn(clocks), offsets, strict=True)]
    assert moments(autumn(clocks)) == meant


@given(
    st.sampled_from([("Europe/Berlin", 10, 25, 1), ("America/New_York", 11, 1, 6), ("America/Santiago", 4, 5, 3)]),
    st.lists(st.integers(-7200, 7200), max_size=12),
    st.booleans(),
)
def test_a_log_in_time_order_is_read_rightly_or_not_at_all(change, seconds, newest_first):
    zone, *when = change
    back = datetime(2026, *when, tzinfo=timezone.utc)
    times = sorted((back + timedelta(seconds=each) for each in [-9000, *seconds, 9000]), reverse=newest_first)
    written = [f"{time.astimezone(ZoneInfo(zone)):%d/%m/%Y %H:%M:%S}" for time in times]
    before, after = [each for each in seconds if -3600 <= each < 0], [each for each in seconds if 0 <= each < 3600]
    clock_steps_back = before and after and max(before) + 3600 - min(after) > 60
    if clock_steps_back or not before + after:
        assert moments(written, zone=zone, dates="day-first") == list(map(milliseconds, times))
    else:
        with pytest.raises(InputError, match="came twice"):
            moments(written, zone=zone, dates="day-first")


def test_one_log_may_have_to_settle_both_its_dates_and_its_hour():
    written = ["01/11/2026 00:50", "01/11/2026 01:40", "01/11/2026 01:10", "13/11/2026 00:00"]
    meant = ["2026-11-01T04:50Z", "2026-11-01T05:40Z", "2026-11-01T06:10Z", "2026-11-13T05:00Z"]
    assert moments(written, zone="America/New_York") == list(map(milliseconds, meant))


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        (["03/03/2026", "02/03/2026", "04/03/2026"], {}, "line 3: .*two ways.*--dates"),
        (["22/03/26"], {}, "line 2: .*full year.*--dates"),
        (["02/03/2026", "13/03/2026", "03/14/2026"], {}, "line 4: .*cannot be day-first, but '13/03/2026' above is"),
        (["13/03/2026"], {"dates": "month-first"}, "line 2: .*cannot be month-first"),
        (["02/03/2026", "soon", "13/03/2026"], {}, "line 3: 'soon' is not a time"),
        (["02/03/2026", "02/03/1926", "13/03/2026"], {}, "line 3: .*not between"),
        (["2026-03-29 02:30"], {}, "line 2: .*never came.*--zone"),
        (["2026-03-02 07:15 CST"], {}, "line 2: .*stands for several.*--zone"),
        (autumn("01:50 02:10 02:40 03:10"), {}, "line 3: .*came twice.*order of the rows"),
        (autumn("01:50 02:30:05 02:30:01 03:10"), {}, "line 3: .*came twice"),
        (autumn("01:50 02:50 02:10 02:40 02:20 03:10"), {}, "line 3: .*came twice"),
        (autumn("05:00 01:00 02:50 02:10 03:10"), {}, "line 4: .*came twice"),
        ([], {"zone": "Europe/Atlantis"}, "'Europe/Atlantis' is unknown"),
        ([], {"zone": "IST"}, "'IST' is unknown"),
        ([], {"dates": "dmy"}, "give day-first or month-first"),
    ],
)
def test_what_the_log_leaves_open_gets_a_message(time_zone, times, options, message):
    time_zone("Europe/Berlin")
    with pytest.raises(InputError, match=message):
        moments(times, **options)
