"""The page, as a family uses it."""

import re
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import whose
from whose.interfaces.http.static_files import FOLDER
from whose.knowledge.page.demo_home import furnish

from browsing import PHONE, go, press, tab_at
from servers import free_port
from support import at, daily_life, diary, log, use
from web import TOKEN

AUDIT = Path(__file__).with_name("audit.js").read_text()
VIEWS = "things thing/headphones people person/ann checks add talk camera matrix changes console settings more"
MARKUP = """<img src=x onerror="alert(1)"> & 'é' #/%"""
SHOWN_WITH_NO_PATIENCE = """() => {
    const patiently = setTimeout;
    window.setTimeout = (then) => patiently(then);
    document.dispatchEvent(new Event("visibilitychange"));
    window.setTimeout = patiently;
}"""


@pytest.fixture
def demo(kb):
    furnish(kb, FOLDER / "drawings")
    return kb


def card(within, name):
    return within.locator(".card").filter(has_text=name)


def section(tab, title):
    return tab.locator("section", has=tab.get_by_role("heading", name=title))


def told(tab, text):
    expect(tab.locator("#toast")).to_contain_text(text)


def undo(tab):
    press(tab.locator("#toast"), "Undo")
    told(tab, "Undone")


def test_it_shows_who_owns_what_and_follows_the_home(demo, visit):
    tab = visit()
    mug = card(section(tab, "Ann's"), "red mug")
    expect(mug).to_contain_text(re.compile(r"(ago|now)Sure · 9\d%"))
    expect(mug.locator("img")).to_have_attribute("src", re.compile("^blob:"))
    assert "code=" not in tab.url

    tab.get_by_role("searchbox").press_sequentially("ANN cup")
    expect(tab.locator(".card")).to_have_count(1)
    demo.observe("ann", "red mug", place="garden")
    expect(mug).to_contain_text("Garden")
    demo.state("red mug", "ann")  # Neither its owner nor its place changes.
    expect(mug).to_contain_text("I was told")
    expect(tab.get_by_role("searchbox")).to_be_focused()
    demo.forget("red mug")
    expect(tab.get_by_text("Nothing matches")).to_be_visible()
    demo.pause()
    expect(tab.get_by_role("link", name=demo.privacy().say)).to_be_visible()


def test_a_thing_has_its_reason_its_timeline_and_its_cycles(kb, visit):
    kb.ingest(diary({"cup-1": "AAA|" * 12 + "BBB|" * 11 + "BBB", "hat-1": "AA|" * 23 + "AA"}))
    go(tab := visit(), "thing/cup-1")
    expect(section(tab, "Why I think so")).to_contain_text(kb.why("cup-1").say)
    expect(tab.locator(".lane .mark")).to_have_count(len(kb.why("cup-1").episodes))
    expect(section(tab, "Who used it")).to_contain_text("It changed hands around 14 Mar, from Ann to Bob.")
    kb.withdraw("bob", "cup-1", since=at(days=20))
    kept = [row["kept"] for row in kb.sparql("SELECT ?kept { GRAPH ?it { ?it whose:selected ?kept } }")]
    expect(tab.locator(".cycles li")).to_have_count(21)
    assert 0 < tab.locator(".cycles .kept").count() == kept.count(True) < 21

    go(tab, "matrix")
    expect(tab.get_by_role("row", name="hat-1").get_by_role("cell")).to_have_text(["100%, owner", ""])


def test_what_is_guessed_is_told_from_what_was_seen(kb, visit):
    today = datetime.now().astimezone()
    usual = [(24 * day + hours, place) for day in range(1, 12) for hours, place in ((5, "attic"), (4, "kitchen"))]
    for hours, place in [*usual, (5, "attic")]:
        kb.observe("ann", "cup-1", place=place, time=today - timedelta(hours=hours))
    tab = visit()
    expect(card(tab, "cup-1")).to_contain_text("Attic · 5 hours agoNow maybe in the kitchen")
    card(tab, "cup-1").click()
    expect(guess := section(tab, "Where it may be now")).to_contain_text("The kitchen")
    kb.observe("ann", "cup-1", place="study")
    expect(tab.locator(".where")).to_contain_text("Study")
    expect(guess).to_have_count(0)


def test_the_questions_are_answered_and_undone(demo, visit):
    go(tab := visit(size=PHONE), "checks")
    checks = tab.locator(".check")
    checks.first.get_by_label("Their name").fill("Aunt Rosa")
    tab.keyboard.press("Enter")
    told(tab, "person-1 is now called Aunt Rosa.")
    assert demo.owner("umbrella-1").owner == "Aunt Rosa"
    undo(tab)
    press(checks.filter(has_text="Who is this?"), "It's Mia")
    told(tab, "person-1 is Mia.")
    expect(checks.get_by_role("button", name="Mia's").first.locator("img")).to_have_attribute(
        "src", re.compile("^blob:")
    )
    press(checks.filter(has_text="water bottle"), "Mia's")
    told(tab, "water bottle is Mia's.")
    assert demo.owner("umbrella-1").owner == demo.owner("water bottle").owner == "mia"

    cups = checks.filter(has_text="The same cup, or another?")
    press(cups, "Two different ones")
    expect(cups).to_have_count(0)
    undo(tab)
    press(cups, "The same one")
    told(tab, "cup-4 and blue mug are the same thing.")
    press(checks.filter(has_text="tablet-1"), "Skip")
    told(tab, "I won't ask whose tablet-1 is.")
    tab.reload()
    go(tab, "changes")
    press(tab, "Undo: I won't ask whose tablet-1 is.")
    go(tab, "checks")
    expect(checks.filter(has_text="tablet-1")).to_have_count(1)


def test_after_an_answer_the_next_question_has_the_focus(kb, visit):
    for number in range(1, 4):
        use(kb, f"person-{number}", f"cup-{number}", range(3))
    go(tab := visit(), "checks")
    press(tab.locator(".check", has_text="person-2").first, "Just a visitor")
    expect(tab.locator(".check", has_text="person-3").first.get_by_role("heading")).to_be_focused()


def test_every_correction_but_forgetting_is_undone(kb, visit):
    kb.ingest(diary({"cup-1": "AA|AB|AA", "cup-2": "BB|BB"}))
    go(tab := visit(), "thing/cup-1")
    dialog, before = tab.get_by_role("dialog"), kb.owners()

    def correct(button, action, said, choose=None, fill=None):
        tab.get_by_role("button", name=button).first.click()
        if choose:
            dialog.get_by_label(choose).check()
        if fill:
            dialog.get_by_role("textbox").fill(fill)
        press(dialog, action)
        told(tab, said)
        assert kb.owners() != before
        undo(tab)
        assert kb.owners() == before

    correct("Rename", "Rename", "cup-1 is now called mug.", fill="mug")
    correct("Whose is it?", "Save", "cup-1 is Ann's and Bob's.", choose="Bob")
    correct(
        "Split in two", "Split", "Bob with cup-1 was Bob with beaker.", choose="The one that Bob uses", fill="beaker"
    )
    correct("Not Bob", "Save", "I did not really see Bob with cup-1 on 3 March 2026")
    correct("Not Bob", "Save", "was Ann with cup-1.", choose="Ann")
    correct("Same as…", "Join them", "cup-1 and cup-2 are the same thing.", choose="cup-2")

    press(tab, "Rename")
    dialog.get_by_role("textbox").fill("cup-1")
    press(dialog, "Rename")
    expect(dialog.get_by_role("alert")).to_contain_text("is taken")
    press(dialog, "Cancel")

    go(tab, "person/bob")
    tab.get_by_label("In this home").select_option("Carer")
    told(tab, "Bob is a carer.")
    press(tab, "Forget")
    press(dialog, "Forget for good")
    told(tab, "Forgotten")
    expect(tab.get_by_role("button", name="Undo")).to_have_count(0)
    expect(tab.get_by_role("listitem")).to_have_text([re.compile("^Ann")])


def test_a_private_place_is_made_by_word_and_ended_in_the_settings(demo, visit):
    demo.opt_out("joe")
    go(tab := visit(), "talk")
    tab.get_by_label("Your message").fill("never watch the bedroom")
    press(tab, "Send")
    expect(tab.get_by_role("log")).to_contain_text("under Settings")
    go(tab, "settings")
    press(tab, "End this rule: Nothing is watched in the bedroom.")
    press(tab.get_by_role("dialog"), "End it")
    expect(section(tab, "Privacy").get_by_role("listitem")).to_have_text([re.compile(r"^Somebody opted out.*\.$")])
    assert [rule.kind for rule in demo.privacy().rules] == ["opt-out"]


def test_a_question_about_one_thing_is_answered_by_yes_or_no(demo, visit):
    go(tab := visit(), "talk")
    tab.get_by_label("Who is speaking").select_option("ann")
    tab.get_by_label("Your message").fill("bring me my water bottle")
    press(tab, "Send")
    expect(tab.get_by_role("log").get_by_role("button")).to_have_text(["Yes", "No"])
    press(tab, "Yes")
    expect(tab.get_by_role("log")).to_contain_text("Getting your water bottle")


def test_a_faint_guess_is_put_under_nobodys_name(kb, visit):
    kb.ingest(diary({**daily_life(10), "keys-9": "a"}))
    assert (kb.owner("keys-9").owner, kb.owner("keys-9").weight < 0.2) == ("ann", True)
    expect(card(section(visit(), "Owner not known"), "keys-9")).to_contain_text("No idea yet")


def test_it_works_by_keyboard_alone(home, visit):
    go(tab := visit(), "things")

    def reach(name):
        for _ in range(40):
            tab.keyboard.press("Tab")
            if tab.evaluate("document.activeElement.textContent").startswith(name):
                return tab.keyboard.press("Enter")
        pytest.fail(f"{name} cannot be reached")

    reach("cup-1")
    expect(tab.get_by_role("heading", name="cup-1")).to_be_focused()
    reach("Forget")
    expect(tab.get_by_role("button", name="Cancel")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("button", name="Forget")).to_be_focused()
    reach("Rename")
    expect(tab.get_by_label("New name")).to_be_focused()
    tab.keyboard.type("mug\n")
    expect(tab.get_by_role("heading", level=1)).to_have_text("mug")
    reach("Undo")
    expect(tab.get_by_role("heading", level=1)).to_have_text("cup-1")


@pytest.mark.parametrize("device", [{"size": PHONE}, {"color_scheme": "dark"}], ids=["light phone", "dark desktop"])
def test_every_view_is_labelled_legible_and_fits(demo, visit, device):
    demo.rename("sun hat", "Unbreakable" * 18)
    tab, faults = visit(**device), {}
    for view in VIEWS.split():
        go(tab, view)
        faults[view] = tab.evaluate(AUDIT)
    assert faults == {view: [] for view in VIEWS.split()}


def test_names_stay_text(kb, visit):
    for name in (MARKUP, "__proto__"):
        use(kb, name, name, range(2), place=name, category=name)
        kb.state(name, name)
    tab, its = visit(), quote(MARKUP.lower(), safe="'()")
    for view in ("things", "people", "matrix", "changes", f"thing/{its}", f"person/{its}"):
        go(tab, view)
        expect(tab.get_by_role("main")).to_contain_text(MARKUP)
        expect(tab.locator("img[onerror]")).to_have_count(0)
    go(tab, "matrix")
    expect(tab.locator("tbody tr", has_text="__proto__")).to_contain_text("100%, owner")


def test_chatting_and_answering_which_one(home, visit):
    go(tab := visit(size=PHONE), "talk")
    tab.get_by_label("Who is speaking").select_option("Ann")
    tab.reload()
    tab.get_by_label("Your message").fill("take the cup")
    press(tab, "Send")
    expect(tab.get_by_role("log")).to_contain_text("Which one")
    press(tab, "cup-2")
    expect(tab.get_by_role("log")).to_contain_text("Getting")
    assert [goal.item for command in home.history(speaker="ann") for goal in command.goals] == ["cup-2"]
    tab.get_by_role("link", name="cup-2").last.click()
    expect(tab.get_by_role("heading", level=1)).to_have_text("cup-2")


def test_every_example_of_the_console_finds_something(home, visit):
    home.observe("bob", "cup-1", time=at(days=1))
    go(tab := visit(), "console")
    for language in ("SPARQL", "Cypher"):
        press(tab, language)
        expect(tab.get_by_label(f"Your {language} query")).to_be_visible()
        for example in tab.get_by_role("group", name="Examples").get_by_role("button").all():
            with tab.expect_response(re.compile(language.lower())) as answered:
                example.click()
            result = answered.value.json()
            rows = result.get("rows") or result["results"]["bindings"]
            expect(tab.locator("tbody tr")).to_have_count(len(rows) or -1)
    tab.get_by_label("Your Cypher query").fill("MATCH (")
    tab.keyboard.press("Control+Enter")
    expect(tab.get_by_role("alert")).to_be_visible()


def test_a_new_home_says_what_to_do_first(kb, visit):
    tab = visit()
    tab.get_by_role("link", name="Add a person").click()
    tab.get_by_label("Name").fill("Ann")
    tab.get_by_label("Choose photos").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    expect(tab.get_by_role("alert")).to_contain_text("a.txt is not a photo")
    press(tab, "Add this person")
    expect(tab.get_by_text("I now know Ann")).to_be_visible()
    tab.get_by_label("Name").fill("ann ")
    expect(tab.get_by_text("I know Ann already")).to_be_visible()
    press(tab, "Add the photos")
    expect(tab.get_by_role("alert")).to_contain_text("Choose some photos of Ann")
    for view, said in {
        "checks": "Nothing to check",
        "matrix": "This fills in",
        "changes": "No changes yet",
        "camera": "whose watch",
        "thing/cup-9": "I don't know this thing",
        "constructor": "There is no such page",
    }.items():
        go(tab, view)
        expect(tab.get_by_role("main")).to_contain_text(said)

    go(tab, "camera")
    press(tab, "Pause for an hour")
    expect(tab.get_by_role("button", name="Start watching again")).to_be_visible()
    go(tab, "settings")
    press(tab, "Keep no pictures")
    press(tab, "Erase them")
    told(tab, "erased")
    assert (kb.privacy().watching, kb.keep_pictures) == (False, False)


def test_another_device_signs_in_by_a_code_and_a_used_link_lets_nobody_in(home, service, visit):
    go(first := visit(link := service.sign_in_link()), "settings")
    press(first, "Add a device")
    first.get_by_label("What to call it").fill("Ann's phone")
    first.keyboard.press("Enter")
    expect(first.get_by_role("button", name="Close")).to_be_focused()
    code = first.locator(".code").inner_text()
    first.goto(link)
    expect(card(first, "cup-1")).to_be_visible()

    second = visit(link, size=PHONE)
    expect(second.get_by_role("alert")).to_contain_text("wrong, used or too old")
    second.get_by_label("Code or token").fill(code.lower())
    press(second, "Sign in")
    expect(card(second, "cup-1")).to_be_visible()
    assert second.context.cookies() == []
    go(second, "talk")
    second.get_by_label("Who is speaking").select_option("Ann")
    go(second, "settings")
    expect(section(second, "Devices")).to_contain_text("signed in as Ann's phone")
    press(second, "Sign out")
    expect(second.get_by_label("Code or token")).to_be_visible()
    assert second.evaluate("localStorage.length") == 0


def test_a_token_that_only_reads_is_told_so_and_then_that_it_was_revoked(demo, service, visit, tmp_path):
    tokens, tab = whose.Tokens(tmp_path / "home"), visit(f"{service.url}/#/thing/headphones")
    tab.get_by_label("Code or token").fill(tokens.grant("wall", read_only=True))
    press(tab, "Sign in")
    expect(tab.get_by_text("This device can only look.")).to_be_visible()
    expect(tab.get_by_alt_text("A picture of headphones")).to_be_visible()
    expect(tab.locator(".who img").first).to_have_attribute("src", "page/drawings/person.svg")
    expect(tab.get_by_role("button", name=re.compile("Rename|Forget|Not "))).to_have_count(0)
    go(tab, "talk")
    tab.get_by_label("Your message").fill("where is the TV remote?")
    press(tab, "Send")
    expect(tab.get_by_role("log")).to_contain_text("living room")
    tokens.revoke("wall")
    expect(tab.get_by_role("alert")).to_contain_text("You were signed out")


def test_it_says_when_the_robot_is_away_and_catches_up(home, browser):
    port = free_port()
    (service := whose.Service(home, token=TOKEN, port=port)).__enter__()
    with tab_at(browser, service.sign_in_link()) as tab:
        try:
            expect(card(tab, "cup-1")).to_be_visible()
        finally:
            service.__exit__()
        expect(tab.get_by_role("alert")).to_contain_text("The robot does not answer")
        card(tab, "cup-1").click()
        expect(tab.get_by_role("button", name="Try again")).to_be_visible()
        home.rename("cup-1", "mug")
        with whose.Service(home, token=TOKEN, port=port):
            expect(section(tab, "Why I think so")).to_contain_text("mug is")
            expect(tab.get_by_role("alert")).to_have_count(0)


def test_it_notices_a_robot_that_falls_silent_without_hanging_up(home, visit):
    tab = visit()
    expect(card(tab, "cup-1")).to_be_visible()
    tab.route("**/events*", lambda _: None)
    try:
        # Being shown again, it connects anew. The time that it allows for that passes at once.
        tab.evaluate(SHOWN_WITH_NO_PATIENCE)
        expect(tab.get_by_role("alert")).to_contain_text("The robot does not answer")
    finally:
        tab.unroute_all(behavior="ignoreErrors")


def test_a_large_home_is_drawn_a_part_at_a_time(kb, visit):
    kb.ingest(log({"time": at().isoformat(), "person": f"p{n % 7}", "item": f"book-{n}"} for n in range(130)))
    tab = visit()
    expect(tab.locator(".card")).to_have_count(60)
    press(tab, "Show more (70 left)")
    expect(tab.locator(".card")).to_have_count(120)
    (last := card(tab, tab.locator(".card strong").last.inner_text()).last).click()
    tab.get_by_role("heading", name="Why I think so").wait_for()
    tab.go_back()
    expect(last).to_be_focused()
    expect(last).to_be_in_viewport()
    tab.get_by_role("searchbox").fill("book-125")
    expect(tab.locator(".card")).to_have_count(1)
