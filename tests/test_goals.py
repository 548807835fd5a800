"""A goal's life: ids, claims, reports, and what the graph makes of them."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest

import whose
from whose.ontology import times
from whose.store.journal import jobs, requests

from support import ROOT, column, run, traces
from web import TOKEN, Web

CUP = "?cup rdfs:label 'cup-1' ; "


@pytest.fixture
def later(monkeypatch):
    """Moves the home's clock on."""
    ahead = []
    monkeypatch.setattr(times, "time_ns", lambda: time.time_ns() + sum(ahead) * 60 * 10**9)
    return ahead.append


def claimed(kb, text="bring me my cup", speaker="ann", robot="tiago"):
    goal = kb.ask(text, speaker=speaker).goal_ids[0]
    assert kb.claim(robot, goal).status == "claimed"
    return goal


def report(kb, goal, outcome, place=None, robot="tiago", **more):
    return kb.report(goal, outcome, robot=robot, place=place, **more)


def whereabouts(kb):
    """What SPARQL says of cup-1, once Cypher has said the same."""
    edges = ("lastSeenIn", "handedTo", "missingFrom")
    found = {edge: column(kb, f"SELECT ?it {{ {CUP} whose:{edge}/rdfs:label ?it }}") for edge in edges}
    found["carriedBy"] = column(kb, f"SELECT ?it {{ {CUP} whose:carriedBy ?it }}")
    rows = kb.cypher(f"MATCH (:Item {{name: 'cup-1'}})-[e:{'|'.join(edges)}]->(n) RETURN type(e), n.name").rows
    rows += kb.cypher(
        "MATCH (i:Item {name: 'cup-1'}) WHERE i.carriedBy IS NOT NULL RETURN 'carriedBy', i.carriedBy"
    ).rows
    assert sorted(rows) == sorted([edge, name] for edge, names in found.items() for name in names)
    return {edge: names for edge, names in found.items() if names}


def test_from_the_command_to_the_hand_on_every_store(tmp_path, any_store):
    with whose.KnowledgeBase(tmp_path / "home", create=True, store=any_store) as kb:
        kb.ingest(ROOT / "examples/sightings.csv")
        kb.set_rooms(ROOT / "examples/flat.txt")
        owners, goal = kb.owners(), claimed(kb)
        assert kb.goal(goal).look_in[:2] == ["kitchen", "living room"]
        assert report(kb, goal, "not-there", "kitchen").look_in[0] == "living room"
        assert whereabouts(kb) == {"missingFrom": ["kitchen"]}
        assert report(kb, goal, "picked-up", "living room").state == "carrying"
    with whose.KnowledgeBase(tmp_path / "home") as kb:
        assert whereabouts(kb) == {"carriedBy": ["tiago"]}
        assert kb.ask("where is my cup?", speaker="ann").say == "Tiago is carrying your cup."
        assert report(kb, goal, "not-there", "bedroom").meet_in[0] != "bedroom"
        assert report(kb, goal, "delivered", "study").state == "done"
        assert whereabouts(kb) == {"lastSeenIn": ["study"], "handedTo": ["ann"]}
        assert (kb.owners(), kb.history()[0].states, kb.changes()[-1].after.place) == (owners, ["done"], "study")
        assert "bathroom" in kb.rooms()["hallway"]


def test_the_search_tries_each_place_once_and_a_new_sighting_reopens_one(home):
    goal = claimed(home)
    report(home, goal, "not-there", "kitchen")
    assert home.ask("where is my cup?", speaker="bob").answer == ["study"]
    assert home.ask("where is cup-1?").say == "I looked for cup-1, and it wasn't in the kitchen."
    assert home.goal(home.ask("find cup-1", speaker="bob").goal_ids[0]).look_in[-1] == "kitchen"
    home.ask("my cup is in the kitchen", speaker="ann")
    tried = []
    while (errand := home.goal(goal)).look_in:
        tried.append(errand.look_in[0])
        report(home, goal, "not-there", tried[-1])
    assert tried == ["kitchen", "living room", "bedroom", "hallway", "study"]
    assert (errand.state, errand.say) == ("failed", "I couldn't find cup-1 anywhere.")


def test_a_place_that_was_said_goes_first(home):
    assert home.goal(claimed(home, "bring me my cup from the study")).look_in[:2] == ["study", "kitchen"]


def test_a_guest_is_sought_where_the_home_is_busiest(home):
    home.observe("bob", "book-1", place="study")
    assert home.goal(claimed(home, "follow me", "guest")).meet_in[0] == "study"


def test_a_spot_is_kept_whatever_was_typed(home):
    assert "ta?ble" in home.goal(claimed(home, "put my cup on the ta\udcffble in the study")).goal.spot


def test_the_robots_carrying_is_no_evidence(home):
    goal, reason = claimed(home), home.why("cup-1")
    report(home, goal, "picked-up")
    assert [home.observe(who, "cup-1").sightings for who in ("Tiago", "person-7", "bob")] == [0, 0, 0]
    assert home.observe("bob", "cup-2").sightings == 1
    report(home, goal, "delivered")
    assert home.observe("tiago", "hat-1").sightings == 0
    assert home.why("cup-1").episodes == reason.episodes
    assert home.observe("ann", "cup-1", place="garden", time=times.now() / 1000 + 1).sightings == 1
    assert home.ask("where is my cup?", speaker="ann").answer == ["garden"]
    home.forget("tiago")
    assert home.observe("tiago", "hat-1").sightings == 1


def test_carrying_is_no_evidence_for_as_long_as_the_command_lives(home, later):
    goal = claimed(home, "take my cup and go to the study")
    report(home, goal, "picked-up")
    later(9)
    home.claim("tiago")
    later(9)
    assert home.observe("bob", "cup-1").sightings == 0
    later(2)
    assert home.observe("bob", "cup-1").sightings == 1


def test_a_thing_that_was_dropped_is_picked_up_again(home, later):
    goal = claimed(home)
    report(home, goal, "picked-up", "kitchen")
    later(1)
    home.ask("my cup is in the kitchen", speaker="ann")
    assert (home.goal(goal).carried_by, report(home, goal, "picked-up", "kitchen").carried_by) == (None, "tiago")


def test_a_person_is_sought_where_they_were_last_given_something(home):
    cup = claimed(home, "bring me my cup and my hat")
    report(home, cup, "delivered", "study")
    assert home.goal(cup + 1).meet_in[0] == "study"


def test_a_person_and_a_place_may_have_one_name(home):
    home.observe("bob", "book-1", place="Ann")
    said = [("go to the Ann", "bob"), ("go to Ann", "bob"), ("bring me cup-1", "Study")]
    goals = [home.ask(text, speaker=speaker).goal_ids[0] for text, speaker in said]
    assert [home.goal(goal).person for goal in goals] == [None, "ann", "Study"]


def test_a_thing_put_down_on_the_way_is_fetched_from_there(home):
    goal = claimed(home, "put my cup in the study")
    report(home, goal, "picked-up")
    halfway = report(home, goal, "put-down", "Hallway")
    assert (halfway.state, halfway.look_in[0]) == ("claimed", "hallway")
    assert report(home, goal, "put-down").state == "done"
    assert report(home, goal, "picked-up").carried_by is None, "a late copy of an earlier report"
    assert home.ask("take my cup", speaker="ann").goals[0].from_ == "study"


def test_what_one_robot_cannot_reach_is_left_to_another(home, later):
    assert home.claim("spot").status == "nothing"
    goal = claimed(home, "bring me my cup and go to the study")
    later(9)
    assert [report(home, goal, "unreachable", "study").state for _ in "ab"] == ["open", "open"]
    later(9)
    assert home.claim("tiago").status == "nothing"
    assert home.claim("spot").goals[0].look_in[0] == "study"
    assert report(home, goal, "unreachable", robot="spot").say == "I couldn't reach cup-1."
    assert [errand.state for errand in home.goals(finished=True)] == ["failed", "stopped"]


def test_not_mine_corrects_the_owner_once(home):
    goal = claimed(home)
    report(home, goal, "delivered", "study")
    assert [report(home, goal, "not-mine").state for _ in "ab"] == ["failed", "failed"]
    assert [each.say for each in home.statements()] == ["cup-1 is not Ann's."]
    assert home.ask("bring me my cup", speaker="ann").goals == []


def test_a_retry_does_nothing_again(home):
    first = home.ask("cup-2 is blue. bring me my cup", speaker="ann", request="r1")
    home.claim("tiago")
    report(home, 1, "picked-up", request="r2")
    report(home, 1, "put-down", "study")
    assert report(home, 1, "picked-up", request="r2").carried_by is None
    report(home, 1, "delivered")
    again = home.ask("cup-2 is blue. bring me my cup", speaker="ann", request="r1")
    assert (again, again.goal_ids) == (first, [1])
    assert (len(home.statements()), len(home.history()), home.goals()) == (1, 1, [])
    with pytest.raises(whose.InputError, match="already used for something else"):
        home.ask("take my hat", speaker="ann", request="r1")
    assert home.ask("help!", speaker="ann", request="r1").event.kind == "help"


def test_a_command_that_is_repeated_while_waiting_is_one_goal(home):
    def ids(text):
        return home.ask(text, speaker="ann").goal_ids

    assert [ids("bring me my cup"), ids("bring my mug"), ids("take my hat"), ids("bring me my cup")] == [
        [1],
        [1],
        [2],
        [3],
    ]


def test_of_many_robots_at_once_one_gets_the_item(home):
    goals = [home.ask("bring me cup-1", speaker=name).goal_ids[0] for name in ("ann", "bob", "cy", "dev")]
    start = Barrier(12)

    def claim(number):
        start.wait()
        return web.post("/claim", {"robot": f"robot-{number}", "goal": [*goals, None, None][number % 6]}).json()

    def ask(_):
        start.wait()
        return tuple(web.post("/ask", {"text": "take my hat", "speaker": "ann", "request": "r"}).json()["goal_ids"])

    with whose.Service(home, token=TOKEN) as service, ThreadPoolExecutor(12) as pool:
        web = Web(service.url)
        assert sorted(each["status"] for each in pool.map(claim, range(12))) == ["busy"] * 11 + ["claimed"]
        assert (set(pool.map(ask, range(12))), len(home.history())) == ({(5,)}, 5)


def test_an_item_stays_with_the_robot_that_took_it(home):
    report(home, claimed(home, "take my cup"), "picked-up")
    goal = home.ask("put cup-1 in the study", speaker="bob").goal_ids[0]
    assert (home.claim("spot", goal).say, home.claim("tiago").goals[0].id) == ("tiago is busy with cup-1.", goal)


def test_a_late_report_leaves_an_item_with_one_robot(home):
    home.cancel(old := claimed(home, robot="spot"))
    new = claimed(home)
    report(home, old, "picked-up", robot="spot")
    assert (home.goal(new).say, home.plan(goal=new).status) == ("Another robot is already getting cup-1.", "ended")
    report(home, new, "put-down", "study")
    assert whereabouts(home) == {"carriedBy": ["spot"]}


def test_a_goal_expires_unless_it_has_news(home, later):
    goal = claimed(home)
    waiting = home.ask("bring me cup-1", speaker="bob", lasts=timedelta(hours=1)).goal_ids[0]
    later(9)
    report(home, goal, "not-there", "kitchen")
    later(9)
    assert (home.goal(goal).state, home.claim("spot").status) == ("claimed", "busy")
    later(2)
    assert [errand.id for errand in home.claim("spot").goals] == [waiting]
    later(-15)
    assert (report(home, goal, "not-there", "study").state, home.claim("tiago", goal).status) == ("expired", "nothing")


def test_stop_ends_all_of_the_speakers_goals_and_no_ends_the_last(home, later):
    cup, bobs = claimed(home), home.ask("take my cup", speaker="bob").goal_ids[0]
    report(home, cup, "picked-up")
    hat = home.ask("take my hat", speaker="ann").goal_ids[0]
    assert home.ask("no", speaker="ann").event.goal_ids == [hat]
    later(6)
    assert home.ask("stop", speaker="ann").event.goal_ids == [cup]
    assert report(home, cup, "put-down", "hallway").state == "stopped"
    assert home.ask("where is my cup?", speaker="ann").answer == ["hallway"]
    assert [errand.id for errand in home.goals()] == [bobs]
    assert (home.cancel(bobs).state, home.goals()) == ("stopped", [])


def test_a_new_house_rule_stops_a_goal_under_way(home):
    bobs = claimed(home, "bring me hat-1", "bob")
    home.ask("take hat-1")
    home.ask("nobody else may move my hat", speaker="ann")
    assert home.ask("take hat-1").say == "Who is asking?"
    anns = home.ask("it's Ann").goal_ids[0]
    assert (home.plan(goal=bobs).status, home.plan(goal=anns).status) == ("ended", "ready")
    assert home.goal(bobs).say == "I can't move hat-1: a house rule now forbids it."


def test_goals_follow_a_rename_and_a_merge(home):
    anns, bobs = claimed(home), claimed(home, speaker="bob", robot="spot")
    for old, new in (("ann", "Anna"), ("kitchen", "galley"), ("cup-1", "blue mug")):
        home.rename(old, new)
    assert home.goal(anns).goal == whose.Goal("bring", "blue mug", "galley", "Anna")
    home.merge("cup-2", "blue mug")
    assert [home.goal(goal).state for goal in (bobs, anns)] == ["stopped", "claimed"]


@pytest.mark.parametrize("erase", [whose.KnowledgeBase.forget, whose.KnowledgeBase.opt_out])
def test_a_person_is_erased_from_goals_also_in_a_backup(home, tmp_path, erase):
    home.observe("zelda", "book-1", place="boxroom")
    report(home, claimed(home, "bring Zelda cup-1"), "delivered")
    goal = claimed(home, "bring me cup-2", "zelda")
    report(home, goal, "not-there", "boxroom")
    report(home, goal, "picked-up")
    home.ask("put my hat on Zelda's bed in the bedroom", speaker="ann", request="zelda-1")
    home.backup(tmp_path / "home.zip")
    erase(home, "zelda")
    assert traces(home, tmp_path / "home", ["zelda", "boxroom"]) == []
    home.restore(tmp_path / "home.zip")
    assert traces(home, tmp_path / "home", ["zelda", "boxroom"]) == []
    assert home.ask("put my hat on Zelda's bed in the bedroom", speaker="ann", request="zelda-1").goals == []
    assert report(home, goal, "put-down", "hallway").state == "stopped"


def test_somebody_who_opted_out_is_served_without_their_name(home, tmp_path):
    home.opt_out("zelda")
    (goal,) = home.ask("bring me cup-1", speaker="zelda", request="r").goal_ids
    assert home.claim("tiago").goals[0].goal.to == "somebody"
    assert report(home, goal, "delivered").state == "done"
    assert [home.ask("help!", speaker="zelda", request="h").event.kind for _ in "ab"] == ["help", "help"]
    assert traces(home, tmp_path / "home", ["zelda"]) == []


def test_a_forgotten_item_takes_its_goals_along(home, tmp_path):
    report(home, claimed(home, "take my hat"), "picked-up")
    claimed(home, "put my hat in the study")
    home.forget("hat-1")
    assert (home.goals(finished=True), traces(home, tmp_path / "home", ["hat-1"])) == ([], [])
    assert home.ask("take my cup", speaker="ann").goal_ids == [3]


def test_a_restore_keeps_goals_and_repeats_none(home, tmp_path):
    goal = claimed(home)
    home.backup(tmp_path / "home.zip")
    report(home, goal, "delivered")
    since = home.ask("take my hat", speaker="ann", request="r").goal_ids
    home.restore(tmp_path / "home.zip")
    assert (home.goal(goal).state, home.ask("take my hat", speaker="ann", request="r").goal_ids) == ("done", since)
    assert home.ask("take my cup", speaker="bob").goal_ids == [3]
    with whose.KnowledgeBase(tmp_path / "new", create=True) as new:
        new.restore(tmp_path / "home.zip")
        assert (new.goal(goal).robot, new.claim("spot").status) == ("tiago", "nothing")


def test_a_goal_outlives_a_restore_that_lacks_its_item_or_its_places(home, tmp_path):
    home.backup(tmp_path / "home.zip")
    home.observe("ann", "book-1", place="attic")
    book, cup = claimed(home, "take book-1"), claimed(home, "put my cup in the attic")
    home.restore(tmp_path / "home.zip")
    assert home.goal(book).say == "I no longer know of book-1."
    with pytest.raises(whose.InputError, match="give the place"):
        report(home, cup, "put-down")
    assert report(home, cup, "put-down", "attic").state == "done"


KILLED_IN_A_REPORT = """
import os, sys, whose
from whose.store.journal.jobs import Jobs
kb = whose.KnowledgeBase(sys.argv[1], create=True)
kb.ingest(sys.argv[2])
kb.claim("tiago", kb.ask("bring me my cup", speaker="ann", request="r").goal_ids[0])
Jobs.put = lambda *_: os.kill(os.getpid(), 9)
kb.report(1, "not-mine", robot="tiago")
"""


def test_a_crash_loses_no_claim_and_a_retry_finishes_the_report(tmp_path):
    killed = run("-c", KILLED_IN_A_REPORT, tmp_path, ROOT / "examples/sightings.csv", program=sys.executable)
    assert killed.returncode == -9, killed.stderr
    with whose.KnowledgeBase(tmp_path) as kb:
        assert (kb.ask("bring me my cup", speaker="ann", request="r").goal_ids, kb.goal(1).robot) == ([1], "tiago")
        assert (report(kb, 1, "not-mine").state, len(kb.statements())) == ("failed", 1)


def test_old_goals_and_requests_are_let_go_but_not_a_claim(home, monkeypatch):
    for module in (jobs, requests):
        monkeypatch.setattr(module, "MOST_KEPT", 10)
    goal = claimed(home)
    for number in range(99):
        home.ask(f"go to the {['study', 'kitchen'][number % 2]}", speaker="bob", request=f"r{number}")
    assert [errand.id for errand in home.goals(finished=True)] == [goal, *range(91, 101)]
    assert home.ask("whose is cup-1?", request="r0").answer == ["ann"]


@pytest.mark.parametrize("role", ["read_only", "add_only"])
def test_only_a_full_token_moves_a_goal(home, tmp_path, role):
    token, goal = whose.Tokens(tmp_path / "home").grant("panel", **{role: True}), claimed(home)
    with whose.Service(home) as service:
        web = Web(service.url, token)
        assert web.get("/goal", id=goal).json()["goal"]["from"] == "kitchen"
        assert web.get("/preview", text="take cup-2").json()["goal_ids"] == []
        assert {web.post(path, {}).status for path in ("/claim", "/report", "/cancel", "/plan", "/set_rooms")} == {403}


def test_a_preview_changes_nothing(home):
    sentences = ["cup-1 is mine", "stop watching", "help!", "stop", "bring me my cup"]
    assert [home.preview(each, speaker="bob").status for each in sentences] == ["refused"] * 4 + ["goal"]
    assert (home.statements(), home.history(), home.goals(), home.privacy().rules) == ([], [], [], [])


def test_without_learning_an_answer_gives_a_goal_and_stores_nothing(home):
    home.ask("cup-2 is red", speaker="ann")
    said = ["undo that", "take the blue cup", "yes"]
    assert [home.ask(each, speaker="ann", learn=False).status for each in said] == ["noted", "clarify", "goal"]
    assert [each.say for each in home.statements()] == ["cup-2 is red."]


def test_bad_calls_name_their_cause_and_change_nothing(home):
    goal = claimed(home)
    home.set_rooms({"kitchen": "study"})
    before = home.goals()
    for call, cause in [
        (lambda: home.goal(10**30), "there is no goal"),
        (lambda: home.claim("cy", 99), "there is no goal"),
        (lambda: home.claim("Ann"), "a person's name"),
        (lambda: home.claim(" "), "the robot is empty"),
        (lambda: report(home, goal, "delivered", robot="spot"), "tiago has claimed it"),
        (lambda: report(home, goal, "done"), "no report on a goal to bring; choose from picked-up"),
        (lambda: report(home, goal, "not-there"), "give the place"),
        (lambda: report(home, goal, "put-down"), "give the place"),
        (lambda: report(home, goal, "put-down", "kitchn"), "choose from kitchen or study"),
        (lambda: report(home, goal, "delivered", person="bob"), "only not-mine"),
        (lambda: home.ask("take my hat", speaker="ann", lasts="2d"), "up to a day"),
        (lambda: home.ask("take my hat", speaker="ann", request=""), "the request is empty"),
    ]:
        with pytest.raises(whose.InputError, match=cause):
            call()
    assert (home.goals(), home.observe("cy", "hat-1").sightings) == (before, 1)
