"""A hundred kills, each in the middle of a call, beside a twin of the home that is never killed.

The work, and how far into it the kill comes, are seeded. How long a call takes is measured, so the speed of the
machine does not matter.
"""

import random
from collections import Counter
from functools import partial
from operator import methodcaller as call
from typing import NamedTuple

from crash_victims import ingest_one_batch, program_on

import whose
from whose.store.derived.backlog import EVERYTHING
from whose.store.record import telling
from whose.store.record.spool import BATCH

from support import at, fresh

DIRECT_KILLS = {
    "observe": 8,
    "small_ingest": 10,
    "large_ingest": 6,
    "rest_of_an_ingest": 4,
    "learning": 12,
    "state": 5,
    "withdraw": 5,
    "reassign": 5,
    "merge": 5,
    "undo": 5,
    "forget": 8,
    "restore": 7,
}
KILLS_OF_A_SERVICE = {"observe": 4, "small_ingest": 4, "large_ingest": 4, "learning": 4, "reassign": 4}
HOMES = 10
PEOPLE, ITEMS = ["ann", "bob", "cy"], ["cup-1", "cup-2", "hat-1", "keys-1"]
LEARN = call("owners")


class Work:
    """Each kind gives some calls, of which the last is the one to be killed in."""

    def __init__(self, chance, folder):
        self._chance, self._folder = chance, folder
        self._hours = 0
        self.lasting = []
        """The calls that add sightings which are not forgotten or restored away."""

    def moving_in(self):
        return [self._seen(person, item) for person in PEOPLE for item in ITEMS]

    def observe(self):
        return [self._seen(*self._pair()), self._seen(*self._pair())]

    def small_ingest(self):
        return [self._seen(*self._pair()), call("ingest", self._log(episodes=20, length=10))]

    def large_ingest(self):
        return [self._seen(*self._pair()), call("ingest", self._large_log())]

    def rest_of_an_ingest(self):
        """Most of a large ingest is reading. These kills are sure to come with part of the log in the graph."""
        return [partial(ingest_one_batch, self._large_log()), LEARN]

    def learning(self):
        return [*(self._seen(*self._pair()) for _ in range(5)), LEARN]

    def state(self):
        person, item = self._pair()
        return [self._seen(person, item), LEARN, call("state", item, person, since=self._now())]

    def withdraw(self):
        person, item = self._pair()
        return [self._seen(person, item), LEARN, call("withdraw", person, item, at=self._now())]

    def reassign(self):
        person, other = self._chance.sample(PEOPLE, 2)
        item, other_item = self._chance.sample(ITEMS, 2)
        seen = self._seen(person, item)
        return [seen, LEARN, call("reassign", person, item, to_person=other, to_item=other_item, at=self._now())]

    def merge(self):
        person, item = self._pair()
        double = f"cup-{self._hours}00"
        return [self._seen(person, double), LEARN, call("merge", double, item)]

    def undo(self):
        return [*self._chance.choice([self.withdraw, self.reassign, self.merge])(), LEARN, call("undo")]

    def forget(self):
        visits = [call("observe", "zed", item, place="porch", time=self._later()) for item in ITEMS]
        return [self._seen(*self._pair()), *visits, LEARN, call("forget", "zed")]

    def restore(self):
        backup, since = self._folder / f"{self._hours}.zip", call("observe", *self._pair(), time=self._later())
        return [self._seen(*self._pair()), call("backup", backup), since, call("restore", backup)]

    def _pair(self):
        return self._chance.choice(PEOPLE), self._chance.choice(ITEMS)

    def _now(self):
        return at(hours=self._hours)

    def _later(self):
        self._hours += self._chance.randint(1, 9)
        return self._now()

    def _seen(self, person, item):
        self.lasting.append(call("observe", person, item, place="hall", time=self._later()))
        return self.lasting[-1]

    def _large_log(self):
        return self._log(episodes=30, length=BATCH // 20)

    def _log(self, episodes, length):
        with (path := self._folder / f"{self._hours}.csv").open("w") as file:
            file.write("time,person,item\n")
            for _ in range(episodes):
                start, (person, item) = self._later().timestamp(), self._pair()
                file.writelines(f"{start + second:.0f},{person},{item}\n" for second in range(length))
        self.lasting.append(call("ingest", path))
        return path


def contents(kb):
    """Every triple: sightings, statements and beliefs. Only the clock's time of a statement is left out."""
    with kb._turn() as home:
        home.learner.publish_schema()
        triples = map(tuple, home.store.graph.select("SELECT ?s ?p ?o { ?s ?p ?o }"))
        return {(s, p, o) for s, p, o in triples if not ("statement/" in s and p.endswith("generatedAtTime"))}


def relearned(kb):
    with kb._turn() as home:
        home.store.backlog.changed_days.add(EVERYTHING)
    return contents(kb)


def rebuilt(kb, sightings):
    with fresh() as new:
        for add in sightings:
            add(new)
        with kb._turn() as old, new._turn(learned=False) as home:
            for entry in old.store.statements.entries:
                telling.tell(home.store, entry.said)
        return contents(new)


class Kill(NamedTuple):
    kind: str
    of_a_service: bool
    share: float
    """How far into the call it comes."""


def planned_kills(chance):
    """Spread over each kind of call, and closer together early on: the end of a call is mostly flushing."""
    kills = [
        Kill(kind, of_a_service, ((number + chance.random()) / count) ** 1.5)
        for of_a_service, counts in ((False, DIRECT_KILLS), (True, KILLS_OF_A_SERVICE))
        for kind, count in counts.items()
        for number in range(count)
    ]
    return chance.sample(kills, len(kills))


def carry_out(kill, work, program, twin, durations):
    """Go on with that kind of work until the kill comes in time, and give the call that it came in."""
    timed = kill.kind, kill.of_a_service
    while True:
        *first, last = getattr(work, kill.kind)()
        for each in first:
            each(twin)
            program.begin(each)
            assert program.seconds_taken()
        program.begin(last)
        if timed in durations and not program.has_ended(within=kill.share * durations[timed]):
            program.kill_the_victim()
            return last
        durations[timed] = program.seconds_taken()
        assert durations[timed]
        last(twin)


def check_survivor(kb, twin, kind, interrupted, is_acknowledged):
    """Whether the call was made. Like a user, we repeat it if it was not."""
    before = contents(twin)
    interrupted(twin)
    after, found = relearned(twin), contents(kb)
    if found == after:
        return True
    assert not is_acknowledged, f"after an acknowledged {kind}, these differ: {found ^ after}"
    if kind == "forget":
        # The one call that may stop halfway. Only their own sightings can be gone.
        assert sightings_in(after) <= sightings_in(found) <= sightings_in(before)
    else:
        assert found == before, f"this is neither the home before the {kind} nor the one after"
    interrupted(kb)
    assert contents(kb) == after
    return False


def sightings_in(triples):
    return {triple for triple in triples if triple[1].endswith("sightings")}


def test_a_hundred_kills_lose_no_write_and_leave_none_half_made(tmp_path):
    kills, durations, cut_short = planned_kills(random.Random(9)), {}, Counter()
    assert len(kills) == 100
    for number in range(HOMES):
        (files := tmp_path / str(number)).mkdir()
        work, folder = Work(random.Random(number), files), files / "home"
        with fresh() as twin:
            with whose.KnowledgeBase(folder, create=True) as kb:
                for each in work.moving_in():
                    each(kb)
                    each(twin)
            for kill in kills[number::HOMES]:
                with program_on(folder, served=kill.of_a_service) as program:
                    interrupted = carry_out(kill, work, program, twin, durations)
                    # A service's client takes over the folder, and repeats a call if that can do no harm.
                    is_acknowledged = program.seconds_taken() is not None
                with whose.KnowledgeBase(folder, wait=0) as kb:
                    was_made = check_survivor(kb, twin, kill.kind, interrupted, is_acknowledged)
                if program.was_busy_at_the_kill or not is_acknowledged:
                    cut_short[kill.kind, kill.of_a_service, was_made] += 1
        with whose.KnowledgeBase(folder) as kb:
            assert contents(kb) == rebuilt(kb, work.lasting)

    assert {kind for kind, of_a_service, _ in cut_short if not of_a_service} == {*DIRECT_KILLS}
    assert any(of_a_service for _, of_a_service, _ in cut_short)
    assert {was_made for *_, was_made in cut_short} == {True, False}
    print("Calls cut short, by kind, whether in a service, and whether made all the same:", sorted(cut_short.items()))
