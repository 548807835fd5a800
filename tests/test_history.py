import whose
from whose.store.journal import history

from support import at, traces


def test_it_shows_who_asked_what_was_believed_then_and_how_it_ended(home, tmp_path):
    cups = home.owners(category="cup")
    for minute, (speaker, text) in enumerate([("Ann", "take the cup"), ("ann", "mine"), ("ann", "stop"), (None, "hm")]):
        home.ask(text, speaker=speaker, at=at(days=9, minutes=minute))
    home.state("cup-1", "bob")
    home.close()
    with whose.KnowledgeBase(tmp_path / "home") as again:
        asked, answered, stop, noise = again.history()
    assert (asked.time, asked.speaker, asked.status, asked.believed) == (at(days=9), "ann", "clarify", cups)
    assert (answered.goals, answered.believed[0]) == ([whose.Goal("take", "cup-1", "kitchen")], cups[0])
    assert [each.stopped for each in (asked, answered, stop)] == [False, True, False]
    assert (noise.speaker, noise.text, noise.status, noise.believed) == (None, "hm", "unsupported", [])


def test_it_is_searched_by_speaker_and_time(home):
    for day, speaker in enumerate(["ann", "bob", "guest", "ann"]):
        home.ask("where is my cup", speaker=speaker, at=at(days=day))
    home.rename("ann", "Anna")

    def numbers(**which):
        return [command.number for command in home.history(**which)]

    assert [numbers(speaker="anna"), numbers(speaker="Guest"), numbers(limit=2)] == [[1, 4], [3], [3, 4]]
    assert numbers(since="2026-03-03", until="2026-03-04") == [2, 3]


def test_only_the_newest_are_kept(home, monkeypatch):
    monkeypatch.setattr(history, "MOST_KEPT", 2)
    for _ in range(3):
        home.ask("stop")
    assert [command.number for command in home.history()] == [2, 3]


def test_forgetting_erases_every_mention(home, tmp_path):
    home.observe("person-1", "hat-9", place="quarantine", time=at(days=3))
    home.rename("person-1", "Jean-Luc")
    for speaker, text in [
        ("jean luc", "go to the kitchen"),
        ("ann", "whose is hat-9"),
        ("ann", "I think jeanluc's socks smell"),
        ("ann", "go to the quarantine"),
        ("ann", "take my cup"),
    ]:
        home.ask(text, speaker=speaker)
    home.rename("Jean-Luc", "Picard")
    home.changes()
    home.forget("picard")
    assert [command.text for command in home.history()] == ["take my cup"]
    assert traces(home, tmp_path / "home", ["jean", "picard", "quarantine"]) == []
