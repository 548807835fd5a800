"""What the page is given, and what it does beside making statements."""

from collections import Counter

import pytest

import whose
from whose.adapters import showcase
from whose.interfaces.http.static_files import FOLDER
from whose.knowledge.page.demo_home import furnish
from whose.knowledge.page.front import Page
from whose.knowledge.sight.registry import Registry

from support import at, daily_life, diary, traces, use


@pytest.fixture
def page(kb):
    return Page(kb)


def asked(page):
    return [(check.about, check.subject, *check.others) for check in page.overview().checks]


def test_the_demo_has_a_picture_of_everything_and_each_kind_of_question(kb, page):
    furnish(kb, FOLDER / "drawings")
    overview = page.overview()
    assert len(overview.things) == len(showcase.THINGS)
    assert all(each.pictures for each in (*overview.people, *overview.things))
    assert [check.about for check in overview.checks[:2]] == ["name", "dispute"]
    assert {check.about for check in overview.checks[2:]} == {"sameness", "owner"}
    assert [(each.giver, each.owners, each.told) for each in page.story("headphones").handovers] == [
        ("bob", ["mia"], False)
    ]


def test_the_overview_agrees_with_the_owners(home, page):
    home.rename("ann", "Anna")
    home.state("cup-2", ["anna", "bob"])
    overview = page.overview()
    names = {each.id: each.name.lower() for each in overview.people}
    assert {each.name: ([names[it] for it in each.owners], each.weight) for each in overview.things} == {
        row.item: ([each.lower() for each in filter(None, [row.owner, *row.sharers])], row.weight)
        for row in home.owners()
    }
    assert next(each.where.place for each in overview.things if each.id == "cup-1") == "the kitchen"


def test_the_cycles_are_those_of_the_graph_and_follow_the_record(kb, page):
    kb.ingest(diary({"cup-1": "AA|AA|BB|AA", "hat-1": "BB|BB|AA|BB"}))

    def ours():
        return [(each.start[:10], each.kept, each.leader) for each in page.item_cycles("cup-1").cycles]

    rows = kb.sparql("SELECT ?kept { GRAPH ?it { ?it prov:startedAtTime ?at ; whose:selected ?kept } } ORDER BY ?at")
    assert [kept for _, kept, _ in ours()] == [row["kept"] for row in rows] == [True, True, False, True]
    use(kb, "bob", "cup-1", [4])
    assert (ours()[-1][::2], page.item_cycles("cup-1").owner) == (("2026-03-06", "bob"), "ann")
    assert len(kb.sparql("SELECT ?it { GRAPH ?it { ?it whose:selected [] } }")) == 5


def test_the_matrix_counts_the_episodes(home, page):
    counted = Counter(each.person for each in home.why("cup-1").episodes)
    assert page.matrix(["cup-1", "forgotten meanwhile"]) == {"cup-1": counted}


def test_whoever_was_seen_with_most_is_asked_about_first_and_a_visitor_never(kb, page):
    for person, items in {"person-1": ["cup-1"], "person-2": ["hat-1", "keys-1"], "person-3": ["pen-1"]}.items():
        for item in items:
            use(kb, person, item, range(3))
    kb.mark("person-3", "visitor")
    assert [each for each in asked(page) if each[0] == "name"] == [("name", "person-2"), ("name", "person-1")]


def test_two_that_were_in_use_at_once_or_split_are_not_taken_for_one(kb, page):
    for item, days in {"mug": [0, 1], "cup-7": [2, 3], "hat-1": [0, 1], "hat-2": [1, 2], "pen-1": [0, 1, 2]}.items():
        use(kb, "ann", item, days, category=item.partition("-")[0])
    kb.split("pen-1", "pen-2", since=at(days=2, hours=-1))
    assert [each for each in asked(page) if each[0] == "sameness"] == [("sameness", "cup-7", "mug")]


@pytest.mark.parametrize("gist", ["different", "skipped"])
def test_passing_over_lasts_until_it_is_undone(kb, page, tmp_path, gist):
    use(kb, "ann", "cup-1", [0])
    use(kb, "bob", "cup-2", [1])
    Registry(kb._link).note_look_alikes("cup-1", ["cup-2"])
    assert asked(page) == [("sameness", "cup-2", "cup-1")]
    deed = page.pass_over(gist, "sameness", "cup-1", "cup-2")
    kb.rename("cup-1", "beaker")
    kb.close()
    with whose.KnowledgeBase(tmp_path / "home") as later:
        page = Page(later)
        assert asked(page) == []
        page.undo_remark(deed.number)
        assert asked(page) == [("sameness", "cup-2", "cup-1")]
        with pytest.raises(whose.InputError, match="undone already"):
            page.undo_remark(deed.number)


def test_undoing_a_name_makes_somebody_unnamed_again(kb, page):
    registry = Registry(kb._link)
    use(kb, registry.make_up("person", "person"), "cup-1", [0])
    first = page.give_name("person", "person-1", "Rosa")
    page.give_name("person", "rosa", "Rose")
    assert (first.say, registry.roll().unnamed) == ("person-1 is now called Rosa.", [])
    page.undo_remark(first.number)
    assert (kb.owner("cup-1").owner, registry.roll().unnamed, page.deeds()) == ("person-1", ["person-1"], [])


def test_a_name_that_is_taken_is_a_merge_and_one_given_away_stays_so(home, page):
    use(home, "person-1", "pen-1", [0])
    assert page.give_name("person", "person-1", "Ann").kind == "statement"
    home.rename("cup-1", "mug")
    deed = page.give_name("item", "mug", "beaker")
    home.rename("cup-2", "mug")
    with pytest.raises(whose.InputError, match="given to another"):
        page.undo_remark(deed.number)
    assert [each.say for each in page.deeds()] == ["mug is now called beaker.", "person-1 is Ann."]


def test_forgetting_erases_the_remarks(kb, page, tmp_path):
    kb.ingest(diary(daily_life(2, "AB")))
    page.give_name("item", "phone-0", "first secret")
    page.give_name("item", "phone-0", "second secret")
    page.pass_over("different", "sameness", "phone-1", "phone-0")
    kb.forget("phone-0")
    assert (page.deeds(), traces(kb, tmp_path / "home", ["first secret", "phone-0"])) == ([], [])


def test_with_no_photos_only_the_name_is_learned(kb, page):
    assert (page.enroll_sent(" Ann", []).id, page.enroll_sent("Red mug", [], "cup").id) == ("ann", "red mug")
    assert [(row.item, row.category) for row in kb.owners()] == [("Red mug", "cup")]
    kb.opt_out("bob")
    with pytest.raises(whose.InputError, match="opted out"):
        page.enroll_sent("Bob", [])
    with pytest.raises(whose.InputError, match="at most 12"):
        page.enroll_sent("Ann", [b""] * 13)
