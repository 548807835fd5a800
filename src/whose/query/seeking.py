"""Where a goal's item and person are to be looked for, and what the reply says of that."""

from dataclasses import replace

from whose.ontology.values import Goal
from whose.query import people, wording
from whose.query.english.meaning import Phrase
from whose.query.turn import Turn
from whose.store.directory import Entity


def with_item(turn: Turn, goal: Goal, item: str, phrase: Phrase, called: str) -> tuple[Goal, str]:
    """It starts where the item is likeliest, unless the speaker has said where. With a sentence, if that is a guess."""
    lead, directory = turn.home.search.item(item, turn.now), turn.home.store.directory
    places = turn.home.search.names(lead)
    if goal.from_ and not (places and lead.has_moved and not people.place_among(turn, phrase.places)):
        places = [goal.from_, *(place for place in places if place != goal.from_)]
    if places in ([], [goal.from_]):
        return goal, ""
    if goal.from_ in (None, places[0]) or not lead.seen:
        return replace(goal, look_in=places), ""
    was = f"{wording.place(directory.name_of('place', lead.seen.place))}{wording.ago(turn.now - lead.seen.end)}"
    guess = f" That is a guess: the last place I know for {called} is {was}."
    return replace(goal, from_=places[0], look_in=places), guess


def with_person(turn: Turn, goals: list[Goal], person: Entity | None) -> tuple[list[Goal], str]:
    """The same for whom the goals lead to. The robot is with the speaker, and need not look for them."""
    if person is None or person.kind != "person" or not person.id or person == turn.speaker:
        return goals, ""
    lead = turn.home.search.person(person.id, turn.now)
    if not (places := turn.home.search.names(lead)):
        return goals, ""
    goals, name = [replace(goal, meet_in=places) for goal in goals], turn.called(person.name)
    if lead.is_seen_now and turn.home.store.directory.id_for("place", places[0]) == lead.first:
        return goals, f" I have just seen {name} in {wording.place(places[0])}."
    return goals, f" I'll look for {name} in {wording.place(places[0])} first."
