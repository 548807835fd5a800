"""People whom a camera made up: their looks, who they turn out to be, and forgetting those who stop coming."""

import time
from datetime import timedelta

import numpy as np
import pytest

import whose
from whose.knowledge.access import upkeep
from whose.knowledge.sight.registry import checksum
from whose.ontology import times
from whose.store import galleries, unnamed

from support import at, column, everything, run, traces
from web import TOKEN

PEOPLE = "SELECT ?name { [] a whose:Person ; rdfs:label ?name }"
ROWS = np.random.default_rng(0).random((3, 1, 16), np.float32)


class Clock:
    def __init__(self):
        self.wall, self.steady = times.now(), 0.0

    def wait(self, days):
        self.wall += round(days * times.DAY)
        self.steady += days * times.DAY / times.SECOND


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(unnamed, "now", lambda: clock.wall)
    monkeypatch.setattr(unnamed, "monotonic", lambda: clock.steady)
    return clock


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "home"


def stranger(kb, item="bag-1"):
    kb.observe(person := kb._registry.make_up("person", "person"), item, time=at())
    return person


def looks(kb, album, **learned):
    """Gives the whole album afterwards."""
    exchange = kb._registry.exchange_looks
    known = {each: checksum(rows) for each, rows in exchange(album, "m", {}, {}).changed.items()}
    given = {each.replace("_", "-"): galleries.as_bytes(np.array(rows)) for each, rows in learned.items()}
    assert exchange(album, "m", known, given).took_all
    return {each: galleries.from_bytes(rows).tolist() for each, rows in exchange(album, "m", {}, {}).changed.items()}


def people_after_a_round(kb):
    kb._link.owner.forget_strangers()
    return sorted(kb._registry.roll().names["person"].values())


def test_outfits_follow_merges_and_are_only_for_the_day(kb):
    kb.observe("ann", "cup-1")
    stranger(kb)
    looks(kb, "outfits", ann=ROWS[0], person_1=ROWS[1])
    kb.merge("person-1", "ann")
    assert looks(kb, "outfits") == {"ann": ROWS[:2, 0].tolist()}
    kb.undo()
    assert looks(kb, "outfits") == {"ann": ROWS[0].tolist(), "person-1": ROWS[1].tolist()}
    looks(kb, "faces", ann=ROWS[0], person_1=ROWS[1])
    kb.merge("person-1", "ann")
    assert looks(kb, "outfits", ann=ROWS[2]) == {"ann": ROWS[2].tolist()}
    assert looks(kb, "outfits", ann=[]) == looks(kb, "faces", ann=np.zeros((0, 16))) == {}


def test_those_who_stop_coming_are_erased_for_good(kb, folder, clock, caplog, tmp_path):
    kb.observe("ann", "cup-1")
    assert [stranger(kb) for _ in range(3)] == kb._registry.roll().unnamed
    looks(kb, "faces", person_1=ROWS[0])
    looks(kb, "outfits", person_2=ROWS[1], ann=ROWS[2])
    kb.mark("person-2", "visitor")
    kb.backup(tmp_path / "backup.zip")
    clock.wait(29)
    kb._registry.meet(["person-3", "ann", "nobody"])
    assert len(people_after_a_round(kb)) == 4
    kb.close()
    clock.wait(2)
    with whose.KnowledgeBase(folder) as later:
        for _ in range(2):
            assert column(later, PEOPLE) == ["ann", "person-3"]
            assert traces(later, folder, ["person-1", "person-2"]) == []
            assert (looks(later, "faces"), list(looks(later, "outfits"))) == ({}, ["ann"])
            later.restore(tmp_path / "backup.zip")
        assert stranger(later) == "person-4"
    assert caplog.messages == ["Forgot person-1 and person-2: never named, and not met for a long time."]


def test_nobody_else_is_forgotten(kb, clock):
    kb.observe("person-1", "cup-1")
    kb.observe("bob", "cup-1")
    renamed, merged, host, resident, carer, owner, former_owner, kin, seen, seen_twice = (
        stranger(kb) for _ in range(10)
    )
    kb.rename(renamed, "gus")
    kb.merge(merged, "gus")
    kb.merge("bob", host)
    kb.mark(resident, "resident")
    kb.mark(carer, "carer")
    kb.state("bag-1", former_owner, since=at())
    kb.state("bag-1", [owner, "gus"])
    assert kb.ask(f"{kin} is my sister", speaker="gus").status == "noted"
    clock.wait(20)
    kb.observe(seen, "bag-1", time=at(days=-300))
    kb.observe(seen_twice, "bag-1", time=at())
    clock.wait(20)
    assert people_after_a_round(kb) == sorted(["person-1", "gus", host, resident, carer, owner, kin, seen])
    kb.undo(1)
    assert merged in people_after_a_round(kb)


def test_a_meeting_is_written_once_a_day(kb, clock):
    person = stranger(kb)
    with kb._turn() as home:
        before = home.store.graph.revision
    for _ in range(20):
        clock.wait(0.125)
        kb._registry.meet([person])
    assert home.store.graph.revision == before + 2


@pytest.mark.parametrize(("behind", "is_set_while_open"), [(None, False), (None, True), (90, True)])
def test_setting_the_clock_wipes_nobody(kb, folder, clock, behind, is_set_while_open):
    true_time = clock.wall
    clock.wall = true_time - behind * times.DAY if behind else 5000
    stranger(kb)
    if not is_set_while_open:
        kb.close()
    clock.wall = true_time
    kb.close()
    with whose.KnowledgeBase(folder) as later:
        clock.wait(29)
        assert people_after_a_round(later) == ["person-1"]
        clock.wait(2)
        assert people_after_a_round(later) == []


def test_a_service_forgets_with_no_call(folder, clock, monkeypatch, caplog):
    monkeypatch.setattr(upkeep, "BETWEEN_ROUNDS", 0.05)
    with (
        whose.KnowledgeBase(folder, create=True) as kb,
        whose.Service(kb, token=TOKEN) as service,
        whose.KnowledgeBase(service.url, token=TOKEN) as robot,
    ):
        robot.observe("ann", "cup-1")
        robot._registry.meet([stranger(robot), stranger(robot)])
        robot._registry.note_look_alikes("cup-1", ["bag-1"])
        assert robot._registry.recognise_as("person-2", "ann")
        assert robot._registry.roll() == kb._registry.roll()
        assert robot.owner("cup-1").look_alikes == ("bag-1",)
        assert robot.keep_unnamed == timedelta(days=30)
        robot.keep_unnamed = None
        clock.wait(3)
        assert (robot.keep_unnamed, people_after_a_round(kb)) == (None, ["ann", "person-1"])
        robot.keep_unnamed = timedelta(days=2)
        while "Forgot person-1" not in caplog.text:
            time.sleep(0.02)
        assert robot._registry.roll().unnamed == []


def test_any_command_forgets_and_one_sets_the_time(kb, folder, clock):
    clock.wait(-40)
    stranger(kb)
    for length in ("1h", "soon"):
        with pytest.raises(whose.InputError, match=length):
            kb.keep_unnamed = length
    kb.close()
    done = run("--db", folder, "keep-unnamed", "Forever")
    assert (done.stdout, done.stderr[:16]) == ("Unnamed people are kept for ever.\n", "Forgot person-1:")


def test_a_home_from_before_starts_their_time_when_it_is_opened(kb, folder, clock):
    kb.observe("person-1", "cup-1")
    for name in ("person-2", "person-3"):
        kb._registry.introduce("person", name)
    looks(kb, "faces", person_1=ROWS[0], person_2=ROWS[1])
    looks(kb, "outfits", person_3=ROWS[2])
    with kb._turn() as home:
        home.store.settings.set("people-made-up", None)
    kb.close()
    clock.wait(100)
    with whose.KnowledgeBase(folder) as later:
        assert later._registry.roll().unnamed == ["person-2"]
        clock.wait(31)
        assert people_after_a_round(later) == ["person-1", "person-3"]


def test_the_robots_own_conclusion_is_undone_only_by_number_and_then_for_good(kb, folder):
    kb.observe("ann", "cup-1", time=at())
    person, recognise_as = stranger(kb), kb._registry.recognise_as
    looks(kb, "outfits", person_1=ROWS[0])
    kb.state("cup-1", "ann")
    kb.ask("cup-1 is blue", speaker="ann")
    assert [recognise_as(person, "ann") for _ in range(2)] == [True, True]
    assert (kb.owner("bag-1").owner, kb._registry.roll().unnamed) == ("ann", [])
    assert "taken that back" in kb.ask("undo that", speaker="ann").say
    assert kb.undo().say == "cup-1 is Ann's."
    (conclusion,) = kb.statements()
    assert conclusion.say == "I concluded from their clothes that person-1 is Ann."
    with pytest.raises(whose.InputError, match="no statement"):
        kb.undo()
    for meant_for_the_stranger in (kb.forget, lambda name: kb.rename(name, "gus"), lambda name: kb.mark(name, "carer")):
        with pytest.raises(whose.InputError, match="whose undo 3"):
            meant_for_the_stranger(person)
    kb.close()
    with whose.KnowledgeBase(folder) as later:
        later.undo(conclusion.number)
    with whose.KnowledgeBase(folder) as later:
        assert not later._registry.recognise_as(person, "ann")
        assert (later.owner("bag-1").owner, later.statements()) == (person, [])


def test_only_a_faceless_stranger_of_whom_nothing_was_said_is_taken_for_another(kb):
    kb.observe("person-1", "cup-1")
    kb.observe("ann", "cup-1")
    with_a_face, renamed, denied, free = (stranger(kb) for _ in range(4))
    looks(kb, "faces", **{with_a_face: ROWS[0]})
    kb.rename(renamed, "gus")
    kb.deny("cup-1", denied)
    before = everything(kb)
    pairs = [(each, "ann") for each in ("person-1", with_a_face, renamed, denied, "nobody")]
    assert not any(kb._registry.recognise_as(*pair) for pair in [*pairs, (free, free), (free, "nobody")])
    assert everything(kb) == before
