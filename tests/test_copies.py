import csv
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

import whose
from whose.adapters import spreadsheets
from whose.store import galleries

from support import at, column, daily_life, diary, everything, fresh, run, run_json, traces

FACES = {"ann": np.full((1, 8), 0.25, np.float32), "zebedee": np.full((1, 8), 0.5, np.float32)}
PEOPLE = "SELECT ?name { [] a whose:Person ; rdfs:label ?name }"


@pytest.fixture
def home(kb, tmp_path):
    kb.ingest(diary({**daily_life(10), "cup-1": "A|AB|" * 5}))
    kb.observe("Zebedee", "cup-1", place="quarantine", sensor="door", confidence=0.5, time=at(days=4, hours=6))
    galleries.write(galleries.gallery_file(tmp_path / "home", "faces", "model"), FACES, str)
    kb.define("thermos", words=["flask"])
    kb.state("keys-1", "cy")
    kb.withdraw("bob", "cup-1")
    kb.rename("dev", "Dév")
    kb.ask("take my phone", speaker="ann")
    kb.ask("take the cup", speaker="zebedee")
    return kb


def answers(kb):
    reply = kb.ask("bring me my cup", speaker="ann", at=at(days=99))
    return everything(kb), kb.owners(), kb.why("cup-1"), kb.statements(), kb.categories(), reply


@pytest.mark.parametrize(("name", "form"), [("home.ttl", "turtle"), ("home.NQ", "nquads"), ("home.jsonld", "json-ld")])
def test_rdflib_reads_an_export(home, tmp_path, name, form):
    home.export(tmp_path / name)
    read = rdflib.Dataset().parse(tmp_path / name, format=form)
    in_default = column(home, "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")[0]
    assert len(list(getattr(read, "quads", lambda: read)())) == (
        in_default if form == "turtle" else len(everything(home))
    )
    assert (tmp_path / name).stat().st_mode & 0o077 == 0


def test_a_csv_is_safe_in_a_spreadsheet_and_can_be_ingested(home, tmp_path, time_zone):
    time_zone("Asia/Kolkata")
    for name in ("=cmd|' /C calc'!A0", "+1", "-1", "@SUM(A1)", "'=1", "'tis", 'a,"b";=1'):
        home.observe(name, name, place=name, sensor=name, time=at(days=5, milliseconds=5))
    for name, form in (("log.csv", None), ("owners.csv", "owners-csv")):
        home.export(tmp_path / name, form)
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            cells = {cell for row in csv.reader(file) for cell in row}
        assert {"'@SUM(A1)", "Dév", "'tis"} < cells
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    with fresh() as other:
        other.ingest(tmp_path / "log.csv")
        other.export(again := io.BytesIO(), "csv")
    assert sorted(again.getvalue().splitlines()) == sorted((tmp_path / "log.csv").read_bytes().splitlines())


@given(st.text("'=+-@a ", min_size=1))
def test_the_guard_comes_off_again(name):
    spreadsheets.write_owners([whose.Ownership(name, "cup", None, False, 0, False)], file := io.BytesIO())
    cell = list(csv.reader(io.StringIO(file.getvalue().decode())))[1][0]
    assert (cell[0] not in "=+-@", spreadsheets.unguarded(cell)) == (True, name)


def test_a_restore_gives_the_same_answers_here_and_elsewhere(home, tmp_path):
    expected, history = answers(home), home.history()
    home.backup(tmp_path / "backup.zip")
    home.observe("gus", "hat-9")
    home.merge("bob", "ann")
    galleries.write(galleries.gallery_file(tmp_path / "home", "things", "later"), FACES, str)
    with whose.KnowledgeBase(tmp_path / "other", create=True) as other:
        for kb, folder in ((home, "home"), (other, "other")):
            kb.restore(tmp_path / "backup.zip")
            assert (kb.history(), answers(kb)) == (history, expected)
            assert [file.name for file in (tmp_path / folder).glob("*-*.npz")] == ["faces-model.npz"]


def test_a_backup_beside_a_writer_is_of_one_moment(home, tmp_path):
    def write():
        for hour in range(40):
            home.ingest(diary({"hat-1": "A", "hat-2": "B"}, first_day=20 + hour))

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while not column(home, "SELECT ?it { ?it rdfs:label 'hat-1' }"):
            assert not writing.done()
        home.backup(tmp_path / "backup.zip")
        writing.result()
    home.restore(tmp_path / "backup.zip")
    counts = home.cypher("MATCH (e:Episode)-[:item]->(i:Item {category: 'hat'}) RETURN i.name, count(e)").rows
    assert counts[0][1] == counts[1][1]


def test_the_forgotten_stay_forgotten(home, tmp_path):
    home.backup(tmp_path / "backup.zip")
    home.rename("zebedee", "Zed")
    home.forget("zed")
    expected = answers(home)
    for _ in range(2):
        home.restore(tmp_path / "backup.zip")
        assert traces(home, tmp_path / "home", ["zebedee", "quarantine"]) == []
        assert list(galleries.read(tmp_path / "home/faces-model.npz", str)) == ["ann"]
        assert answers(home) == expected


def test_somebody_who_came_back_before_the_backup_stays(home, tmp_path):
    home.forget("zebedee")
    home.observe("zebedee", "cup-1")
    home.backup(tmp_path / "backup.zip")
    home.restore(tmp_path / "backup.zip")
    assert "zebedee" in column(home, PEOPLE)


def test_a_wrong_merge_in_the_backup_does_not_take_the_other_person_along(home, tmp_path):
    home.merge("zebedee", "ann")
    home.backup(tmp_path / "backup.zip")
    home.undo()
    home.forget("zebedee")
    expected = home.owners()
    home.restore(tmp_path / "backup.zip")
    assert (home.owners(), traces(home, tmp_path / "home", ["zebedee"])) == (expected, [])


def test_only_the_forgotten_are_forgotten_again(home, tmp_path):
    home.observe("person-1", "hat-9")
    home.rename("person-1", "Gus")
    home.rename("ann", "mum")
    home.backup(tmp_path / "backup.zip")
    everybody = column(home, PEOPLE)
    home.rename("mum", "Annie")
    home.observe("mum", "hat-9")
    home.forget("mum")
    with fresh() as new:
        new.observe("person-1", "bag-1")
        new.forget("person-1")
        for kb in (home, new):
            kb.restore(tmp_path / "backup.zip")
            assert column(kb, PEOPLE) == everybody


def test_what_they_said_under_a_later_name_stays_forgotten(home, tmp_path):
    home.observe("person-1", "bag-1")
    for speaker, text in (("Maria Paz", "bring me my pills"), ("ann", "is Maria Paz's bag here?"), ("zoe", "hello")):
        home.ask(text, speaker=speaker)
    home.backup(tmp_path / "backup.zip")
    home.rename("person-1", "Maria Paz")
    for name in ("maria paz", "Zoe"):
        home.forget(name)
    assert len(left := home.history()) == 2
    home.restore(tmp_path / "backup.zip")
    assert (home.history(), traces(home, tmp_path / "home", ["maria", "hello"])) == (left, [])


def test_no_other_file_is_harmed(home, tmp_path):
    (tmp_path / "home.ttl.draft").write_text("mine")
    home.export(tmp_path / "home.ttl")
    assert (tmp_path / "home.ttl.draft").read_text() == "mine"
    with pytest.raises(whose.InputError, match="somewhere else"):
        home.export(tmp_path / "home/whose.json")


def rewritten(backup, name, content):
    with zipfile.ZipFile(io.BytesIO(backup)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for member, its in ({each: old.read(each) for each in old.namelist()} | {name: content}).items():
            new.writestr(member, its)
    return file.getvalue()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda backup: b"", "not a whole backup"),
        (lambda backup: backup[: len(backup) // 2], "not a whole backup"),
        (lambda backup: backup[:500] + bytes(50) + backup[550:], "not a whole backup"),
        (lambda backup: rewritten(backup, "graph.nt", "<a> <b"), "not a whole backup"),
        (lambda backup: rewritten(backup, "whose-backup.json", '{"format": 99}'), "upgrade"),
    ],
    ids=["empty", "cut off", "garbled", "no RDF", "newer"],
)
def test_a_bad_backup_changes_nothing(home, tmp_path, spoil, cause):
    before = everything(home)
    home.backup(backup := io.BytesIO())
    (tmp_path / "bad.zip").write_bytes(spoil(backup.getvalue()))
    with pytest.raises(whose.InputError, match=cause):
        home.restore(tmp_path / "bad.zip")
    assert everything(home) == before


def test_a_backup_puts_no_other_file_anywhere(home, tmp_path):
    home.backup(backup := io.BytesIO())
    (tmp_path / "odd.zip").write_bytes(rewritten(rewritten(backup.getvalue(), "../../../x", ""), "tokens.json", "{}"))
    home.restore(tmp_path / "odd.zip")
    assert [*tmp_path.rglob("x"), *tmp_path.rglob("tokens.json")] == []


def test_the_commands_work_while_it_is_served(home, tmp_path):
    db, backup = ("--db", tmp_path / "home"), str(tmp_path / "backup.zip")
    expected = home.owners()
    with whose.Service(home):
        assert run_json(*db, "backup", backup) == {"file": backup}
        home.state("cup-1", "bob")
        assert run_json(*db, "restore", backup) == {"restored": backup}
        assert len(rdflib.Graph().parse(data=run(*db, "export").stdout)) > 1000
        assert "end it in .ttl" in run(*db, "export", tmp_path / "home.txt").stderr
        assert "cannot write" in run(*db, "backup", tmp_path / "no/such.zip").stderr
    assert home.owners() == expected
