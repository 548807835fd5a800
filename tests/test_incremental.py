"""Learning step by step gives what a rebuild from the record gives."""

import tempfile
from contextlib import suppress
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whose
from whose.knowledge.learning import Learner
from whose.store.derived.backlog import EVERYTHING
from whose.store.record import episode_nodes

from support import at, everything, fresh, log

PEOPLE, ITEMS = ["ann", "bob", "cy"], ["cup-1", "cup-2", "hat-1"]
NAMELESS = "a3f9"
"""An item whose id does not say what it is."""
EVERYBODY = [
    {"time": "2026-01-01T12:00Z", "person": person, "item": item} for person in PEOPLE for item in [*ITEMS, NAMELESS]
]

person, item = st.sampled_from([*PEOPLE, "guest"]), st.sampled_from([*ITEMS, NAMELESS])
# Around midnights, some of which end a week, and far enough apart for the oldest weeks to drop out.
time = st.builds(
    lambda day, step: at(days=day, hours=12, minutes=4 * step).isoformat(),
    st.integers(0, 4) | st.integers(0, 120),
    st.integers(-2, 2),
)
word = st.sampled_from(["cup", "hat", "beaker"])
sighting = st.fixed_dictionaries(
    {"time": time, "person": person, "item": item},
    optional={"category": word, "relation": st.just("wears"), "place": st.just("hall")},
)
alone = st.fixed_dictionaries({"time": time, "place": st.just("hall")}).flatmap(
    lambda seen: st.builds(
        lambda name: seen | {"person" if name in PEOPLE else "item": name}, st.sampled_from(PEOPLE) | item
    )
)
every_week = st.builds(
    lambda person, item: [
        {"time": at(days=day).isoformat(), "person": person, "item": item} for day in range(0, 100, 6)
    ],
    person,
    item,
)


def call(method, *arguments, **options):
    return st.tuples(st.just(method), st.tuples(*arguments), st.fixed_dictionaries(options))


step = st.one_of(
    call("observe", sighting),
    call("observe", sighting | alone),
    call("ingest", st.lists(sighting | alone, max_size=10) | every_week),
    call("state", item, person, since=time),
    call("deny", item, person, since=time),
    call("mark", person, st.sampled_from(["carer", "resident"])),
    call("withdraw", person, item, since=time),
    call("withdraw", person, item),
    call("reassign", person, item, to_person=person, to_item=item, until=time),
    call("merge", person, person),
    call("merge", item, item),
    call("split", item, st.just("cup-3"), person=person),
    call("withdraw", item=item, since=time),
    call("withdraw", item=item),
    call("reassign", person, to_person=person, since=time),
    call("rename", st.just(NAMELESS), st.sampled_from(["blue mug", "old hat", "beaker"])),
    call("enrol", item, word),
    call("define", st.sampled_from(["beaker", "gadget"]), parent=word),
    call("undo", st.integers(1, 3)),
    call("restart"),
)


@settings(max_examples=60)
@given(st.lists(step, min_size=5, max_size=14))
def test_step_by_step_equals_a_rebuild(steps):
    check_against_a_rebuild(steps)


@pytest.mark.parametrize("kind", ["oxigraph", "virtuoso"])
def test_step_by_step_on_a_server_equals_an_embedded_rebuild(request, kind):
    server = request.getfixturevalue(kind)

    @settings(max_examples=3)
    @given(st.lists(step, min_size=8, max_size=14))
    def check(steps):
        check_against_a_rebuild(steps, server.new_home())

    check()


def check_against_a_rebuild(steps, store=None):
    seen = list(EVERYBODY)
    with tempfile.TemporaryDirectory() as folder, fresh() as rebuilt:
        kb = whose.KnowledgeBase(folder, create=True, store=store)
        kb.ingest(log(seen))
        for method, arguments, options in steps:
            if method == "restart":
                kb.close()
                kb = whose.KnowledgeBase(folder)
            elif method == "observe":
                kb.observe(**arguments[0])
                seen += arguments
            elif method == "enrol":
                with kb._turn() as home:
                    home.store.introduce("item", *arguments)
            elif method == "ingest":
                kb.ingest(log(*arguments))
                seen += arguments[0]
            else:
                with suppress(whose.InputError):
                    getattr(kb, method)(*arguments, **options)
            kb.owners()

        with kb._turn() as home, rebuilt._turn() as new:
            # What was said goes first, so that each sighting is filed once and never moved.
            entities = [each for kind in ("person", "item") for each in home.store.directory.all_with_merged(kind)]
            new.store.directory.write(entities, new.store.statements.replacement(home.store.statements.entries))
            new.store.statements.remember(home.store.statements.entries)
            for definition in home.learner.definitions:
                new.learner.define(definition)
            new.store.backlog.changed_days.add(EVERYTHING)
        rebuilt.ingest(log(seen))
        with kb:
            assert (kb.owners(), everything(kb)) == (rebuilt.owners(), everything(rebuilt))


@pytest.mark.parametrize(
    ("change", "relearns"),
    [
        (lambda kb: kb.rename("cup-1", "old hat"), False),
        (lambda kb: kb.rename(NAMELESS, "old hat"), True),
        (lambda kb: kb.define("gadget", words="gizmo"), False),
        (lambda kb: kb.define("beaker", parent="cup"), True),
        (lambda kb: kb.mark("dee", "resident"), False),
        (lambda kb: kb.mark("ann", "carer"), True),
        (lambda kb: kb.merge("guest", "ann"), False),
        (lambda kb: kb.forget("guest"), False),
        (lambda kb: kb.forget("bob"), True),
        (lambda kb: (kb.state("cup-1", "guest"), kb.merge("guest", "ann")), True),
    ],
)
def test_all_items_are_relearned_only_if_all_may_have_changed(kb, change, relearns):
    kb.ingest(log([*EVERYBODY, {"time": "2026-01-01T13:00Z", "person": "ann", "item": "cup-1", "category": "beaker"}]))
    for holder in ("ann", "guest"):
        kb.observe(holder, "hat-1", time=at())
    kb.owners()
    with mock.patch.object(Learner, "_learn_habits", autospec=True, side_effect=Learner._learn_habits) as relearning:
        change(kb)
        assert kb.owners() == kb.owners(at="2100-01-01")
    assert relearning.called == relearns


def test_a_correction_and_its_undo_read_only_the_weeks_that_they_concern(kb):
    kb.ingest(log({"time": at(days=day).isoformat(), "person": "ann", "item": "cup-1"} for day in range(200)))
    before = everything(kb)
    with mock.patch.object(episode_nodes, "_filed", wraps=episode_nodes._filed) as reading:
        kb.withdraw("ann", "cup-1")
        kb.undo()
        assert everything(kb) == before
    assert 0 < reading.call_count <= 2 * 14


def test_a_withdrawn_episode_does_not_say_what_an_item_is(kb):
    kb.observe(item=NAMELESS, place="hall", time=at())
    kb.observe("ann", NAMELESS, category="cup", time=at(hours=1))
    kb.withdraw("ann", NAMELESS)
    assert kb.owner(NAMELESS).category == "item"


def test_a_long_episode_goes_on_through_corrections_without_being_read_again(kb):
    rows = [{"time": at(seconds=5 * step).isoformat(), "person": "ann", "item": "cup-1"} for step in range(700)]
    kb.ingest(log(rows[:600]))
    with mock.patch.object(episode_nodes, "read", wraps=episode_nodes.read) as reading:
        for row in rows[600:610]:
            kb.observe(**row)
    assert not reading.called
    with fresh() as rebuilt:
        rebuilt.ingest(log(rows))
        for each in (kb, rebuilt):
            each.withdraw("ann", "cup-1", since=at(minutes=2), until=at(minutes=4))
        kb.ingest(log(rows[610:]))
        assert {row for row in everything(kb) ^ everything(rebuilt) if "urn:whose:statement/" not in row} == set()


def test_each_new_sighting_of_a_day_leaves_what_a_rebuild_gives(kb):
    rows = [
        {"time": at(days=day, hours=hour).isoformat(), "person": PEOPLE[(n + (day % 5 == 0)) % 3], "item": item}
        for day in range(100)
        for hour in (0, 11.99)
        for n, item in enumerate(ITEMS)
    ]
    kb.ingest(log(rows[:-60]))
    for count in range(len(rows) - 59, len(rows) + 1):
        kb.observe(**rows[count - 1])
        assert kb.owners() == kb.owners(at="2030-01-01")
    with fresh() as rebuilt:
        rebuilt.ingest(log(rows))
        assert everything(kb) == everything(rebuilt)


def test_lost_habits_are_learned_again(kb, tmp_path):
    kb.ingest(log([*EVERYBODY, {"time": at().isoformat(), "person": "ann", "item": "cup-1"}]))
    expected = kb.why("cup-1")
    kb.close()
    (tmp_path / "home/habits.npz").unlink()
    with whose.KnowledgeBase(tmp_path / "home") as reopened:
        assert reopened.why("cup-1") == expected
