"""Which pictures are kept, whom they follow, and that they can be erased."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whose
from whose.knowledge.page.front import Page
from whose.knowledge.sight.registry import Registry
from whose.ontology import times
from whose.ontology.snaps import Snap
from whose.store import pictures, unnamed

from support import all_bytes, at, fresh, run_json, use

JPEG = b"\xff\xd8\xff"


def snap(of, person, item, label, day=0, **details):
    time = None if day is None else times.milliseconds(at(days=day))
    return Snap(
        of, person, item, JPEG + f"<{label}>".encode() * 2000, time, **{"is_personal": of == "person"} | details
    )


def offer(kb, *snaps, made=None):
    Registry(kb._link).offer_pictures(list(snaps), made or times.now() + 1)


def shown(kb):
    """The labels of the pictures of each, the best first."""
    page = Page(kb)
    overview = page.overview()
    return {
        each.id: [page.personal_picture(it.number).read()[4:].partition(b">")[0].decode() for it in each.pictures]
        for each in (*overview.people, *overview.things)
        if each.pictures
    }


def on_disk(tmp_path, *labels):
    files = all_bytes(tmp_path / "home")
    return [label for label in labels if f"<{label}>".encode() in files]


def furnish(kb):
    use(kb, "ann", "cup-1", [0, 2])
    use(kb, "bob", "cup-1", [1])
    use(kb, "bob", "cup-2", [3])
    offer(
        kb,
        snap("item", "ann", "cup-1", "cup with ann", 0, worth=2),
        snap("item", "bob", "cup-1", "cup with bob", 1, worth=1),
        snap("item", "bob", "cup-2", "other cup", 3),
        snap("person", "ann", "cup-1", "ann", 0),
        snap("person", "bob", "", "bob", None),
    )
    return kb


@pytest.fixture
def home(kb):
    return furnish(kb)


AT_FIRST = {"ann": ["ann"], "bob": ["bob"], "cup-1": ["cup with ann", "cup with bob"], "cup-2": ["other cup"]}
CORRECTIONS = {
    "merge": (lambda kb: kb.merge("cup-2", "cup-1"), {"cup-1": [*AT_FIRST["cup-1"], "other cup"], "cup-2": None}),
    "merge people": (lambda kb: kb.merge("bob", "ann"), {"ann": ["ann", "bob"], "bob": None}),
    "split": (lambda kb: kb.split("cup-1", "mug", person="bob"), {"cup-1": ["cup with ann"], "mug": ["cup with bob"]}),
    "not me": (lambda kb: kb.withdraw("ann", "cup-1", at=at()), {"ann": None}),
    "it was him": (lambda kb: kb.reassign("ann", at=at(), to_person="bob"), {"ann": None, "bob": ["bob", "ann"]}),
}


@pytest.mark.parametrize("name", CORRECTIONS)
def test_they_follow_a_correction_and_its_undoing(home, name):
    correct, changes = CORRECTIONS[name]
    correct(home)
    assert shown(home) == {subject: labels for subject, labels in (AT_FIRST | changes).items() if labels}
    home.undo()
    assert shown(home) == AT_FIRST


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(0, 50)), min_size=1, max_size=12))
def test_the_best_few_are_kept_and_at_most_one_with_each_person(offers):
    with fresh() as kb:
        for person in "abcdef":
            kb.observe(person, "cup-1", time=at())
        offer(kb, *(snap("item", person, "cup-1", f"{person} {worth}", worth=worth) for person, worth in offers))
        kept = [label.split() for label in shown(kb)["cup-1"]]
    best = {person: max(worth for who, worth in offers if who == person) for person, _ in offers}
    assert [int(worth) for _, worth in kept] == sorted(best.values(), reverse=True)[: pictures.MOST_KEPT]
    assert all(int(worth) == best[person] for person, worth in kept)


def test_forgetting_somebody_erases_all_that_they_are_in(home, tmp_path):
    home.reassign("ann", at=at(), to_person="bob")
    assert on_disk(tmp_path, "ann", "bob") == ["ann", "bob"]
    home.forget("bob")
    assert (shown(home), on_disk(tmp_path, "ann", "bob", "cup with ann", "cup with bob", "other cup")) == ({}, [])


def test_forgetting_an_item_erases_those_of_what_was_merged_into_it(home, tmp_path):
    home.merge("cup-2", "cup-1")
    home.forget("cup-1")
    assert (shown(home), on_disk(tmp_path, "cup with ann", "other cup")) == ({"bob": ["bob"]}, [])


def test_a_late_camera_brings_none_back(home):
    seen_at = times.now()
    home.forget("cup-2")
    use(home, "ann", "cup-2", [5])
    offer(home, snap("item", "ann", "cup-2", "the forgotten cup"), made=seen_at)
    offer(home, snap("person", "nobody", "", "a stranger"))
    assert not {"cup-2", "nobody"} & shown(home).keys()


def test_those_of_the_unnamed_go_when_they_expire(home, tmp_path, monkeypatch):
    offer(home, snap("person", Registry(home._link).make_up("person", "person"), "", "stranger"))
    assert shown(home)["person-1"] == ["stranger"]
    home.close()
    monkeypatch.setattr(unnamed, "now", lambda: times.now() + 31 * times.DAY)
    with whose.KnowledgeBase(tmp_path / "home") as later:
        assert (shown(later), on_disk(tmp_path, "stranger")) == (AT_FIRST, [])


def test_none_may_show_somebody_who_opted_out(home, tmp_path):
    use(home, "person-1", "hat-1", [0])
    doubtful = snap("person", "person-1", "", "who", is_by_face=True), snap("item", "person-1", "hat-1", "hat")
    offer(home, *doubtful)
    home.backup(tmp_path / "before.zip")
    home.opt_out("bob")
    left = {"ann": ["ann"], "cup-1": ["cup with ann"]}
    assert (shown(home), on_disk(tmp_path, "bob", "cup with bob", "who", "hat")) == (left, [])
    home.restore(tmp_path / "before.zip")
    assert (shown(home), on_disk(tmp_path, "bob", "cup with bob", "who", "hat")) == (left, [])

    offer(home, *doubtful, snap("person", "ann", "", "from behind"), snap("person", "ann", "", "face", is_by_face=True))
    assert shown(home) == left | {"ann": ["ann", "face"]}


def test_none_is_taken_where_or_while_the_cameras_may_not_look(home):
    home.keep_private("bedroom")
    offer(home, snap("person", "ann", "", "in bed", place="bedroom"))
    home.pause()
    offer(home, snap("person", "ann", "", "paused"))
    assert shown(home) == AT_FIRST


def test_a_backup_holds_them_and_they_are_the_users_alone(home, tmp_path):
    home.backup(tmp_path / "backup.zip")
    with fresh() as other:
        other.restore(tmp_path / "backup.zip")
        assert shown(other) == AT_FIRST
    holders = [file for file in (tmp_path / "home").iterdir() if file.is_file() and b"<ann>" in file.read_bytes()]
    assert {file.stat().st_mode & 0o077 for file in holders} == {0}


def test_turning_them_off_erases_them_and_outlasts_a_restore(home, tmp_path):
    home.backup(tmp_path / "backup.zip")
    with whose.Service(home):
        assert run_json("--db", tmp_path / "home", "keep-pictures", "off") == {"keep_pictures": False}
    offer(home, snap("person", "ann", "", "new"))
    assert (shown(home), on_disk(tmp_path, "ann", "other cup", "new")) == ({}, [])
    home.restore(tmp_path / "backup.zip")
    assert (home.keep_pictures, shown(home), on_disk(tmp_path, "ann")) == (False, {}, [])
    home.keep_pictures = True
    offer(home, snap("person", "ann", "", "new"))
    assert shown(home) == {"ann": ["new"]}


@pytest.mark.parametrize("data", [b"<svg/>", JPEG + bytes(100_000)], ids=["not a JPEG", "too large"])
def test_only_a_small_jpeg_is_taken(home, data):
    with pytest.raises(whose.InputError, match="is a JPEG of at most"):
        offer(home, Snap("person", "ann", "", data))
