import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whose import InputError
from whose.adapters.logs import read_log
from whose.ontology.values import Sighting

HEADER = "time,person,item,category,relation,place,confidence,sensor\n"
ROW = "2026-03-02T07:15:00Z,ann,cup-1,cup,holds,living room,0.85,cam\n"
SIGHTING = Sighting(1772435700_000, "ann", "cup-1", "cup", "holds", "living room", 0.85, "cam")
OBJECT = json.dumps(dict(zip(HEADER.strip().split(","), ROW.strip().split(","), strict=True))) + "\n"


def read(content):
    return list(read_log(io.BytesIO(content.encode() if isinstance(content, str) else content)))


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
        OBJECT,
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


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*nowhere\.csv \(No such file"):
        list(read_log(tmp_path / "nowhere.csv"))


@given(st.lists(st.text("abcé李 ,;\"'|\\", min_size=1, max_size=8).filter(str.strip)), st.sampled_from(",;\t|"))
def test_any_name_survives_any_separator(names, separator):
    file = io.StringIO()
    rows = [["time", "person", "item"], *(["2026-03-02", name, name] for name in names)]
    csv.writer(file, delimiter=separator).writerows(rows)
    assert [sighting.item for sighting in read(file.getvalue())] == [" ".join(name.split()) for name in names]
