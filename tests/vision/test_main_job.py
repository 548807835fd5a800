"""From real footage to a robot's goal, through the command of an installed wheel."""

import pytest

from support import run_json, shared


@pytest.mark.usefixtures("models")
def test_each_gets_their_own_cup(tmp_path, installed_whose):
    def whose(*arguments):
        return run_json("--db", "home", *arguments, program=installed_whose, cwd=tmp_path)

    def owners():
        """But for the kettle, which has no category and is only just found."""
        return [(row["item"], row["category"], row["owner"]) for row in whose("owners") if row["item"] != "thing-1"]

    coffee, cup = shared("data/videos/coffee.mp4"), shared("data/videos/cup.mp4")
    watched = whose("watch", coffee, "--person", "ann", "--place", "kitchen")
    assert (watched["frames"], watched["episodes"]) == (287, len(whose("owners")))
    whose("watch", cup, "--person", "bob", "--place", "study")

    learned = [("cup-1", "cup", "ann"), ("cup-2", "cup", "bob"), ("watch-1", "watch", "ann")]
    assert owners() == learned
    for speaker, item, place in [("ann", "cup-1", "kitchen"), ("bob", "cup-2", "study")]:
        reply = whose("ask", "take my cup", "--as", speaker)
        assert reply["goals"] == [{"action": "take", "item": item, "from": place, "to": None}]

    assert whose("watch", coffee, "--person", "ann", "--place", "kitchen")["episodes"] == 0
    assert whose("watch", cup, "--person", "bob", "--start", "2026-03-02T08:00")["episodes"] == 1
    assert owners() == learned
