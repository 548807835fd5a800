"""Learning step by step gives what a rebuild from the record gives."""

import tempfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whose
from whose.store.record import telling

from support import at, everything, fresh, log

PEOPLE, ITEMS = ["ann", "bob", "cy"], ["cup-1", "cup-2", "hat-1"]
EVERYBODY = [{"time": "2026-01-01T12:00Z", "person": person, "item": item} for person in PEOPLE for item in ITEMS]

person, item = st.sampled_from(PEOPLE), st.sampled_from(ITEMS)
# Around midnights, some of which end a week, and far enough apart for the oldest weeks to drop out.
time = st.builds(
    lambda day, step: at(days=day, hours=12, minutes=4 * step).isoformat(),
    st.integers(0, 4) | st.integers(0, 120),
    st.integers(-2, 2),
)
sighting = st.fixed_dictionaries(
    {"time": time, "person": person, "item": item},
    optional={"category": st.sampled_from(["cup", "hat"]), "relation": st.just("wears"), "place": st.just("hall")},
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
    call("observe", sighting),
    call("ingest", st.lists(sighting, max_size=10) | every_week),
    call("state", item, person, since=time),
    call("deny", item, person, since=time),
    call("mark", person, st.sampled_from(["carer", "resident"])),
    call("withdraw", person, item, since=time),
    call("withdraw", person, item),
    call("reassign", person, item, to_person=person, to_item=item, until=time),
    call("merge", person, person),
    call("merge", item, item),
    call("undo", st.integers(1, 3)),
    call("restart"),
)


def knowledge(kb):
    """Without the statements' own numbers and times."""
    return kb.owners(), {row for row in everything(kb) if "urn:whose:statement/" not in row}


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
            elif method == "ingest":
                kb.ingest(log(*arguments))
                seen += arguments[0]
            else:
                with suppress(whose.InputError):
                    getattr(kb, method)(*arguments, **options)
            kb.owners()

        rebuilt.ingest(log(seen))
        with kb._turn() as home, rebuilt._turn(learned=False) as new:
            for entry in home.store.statements.entries:
                telling.tell(new.store, entry.said)
        with kb:
            assert knowledge(kb) == knowledge(rebuilt)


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
