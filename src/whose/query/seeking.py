"""Where a goal's item and person are to be looked for, and what the reply says of that."""

from dataclasses import replace

from whose.ontology.values import Goal
from whose.query.english.meaning import Phrase
from whose.query.referring import people
from whose.query.saying import guessing, wording
from whose.query.turn import Turn
from whose.store.record.directory import Entity


def with_item(turn: Turn, goal: Goal, item: str, phrase: Phrase, called: str) -> tuple[Goal, str]:
    """It starts where the speaker has said, or else at the best guess. With a sentence, if that is a guess."""
    lead, directory = turn.home.search.item(item, turn.now), turn.home.store.directory
    guess = guessing.overruling_place(lead, directory)
    if guess and people.place_among(turn, phrase.places):
        guess = None
    sought = with_places(goal, turn.home.search.names(lead), guess)
    if sought.from_ == goal.from_ or not lead.seen:
        return sought, ""
    was = f"{wording.place(directory.name_of('place', lead.seen.place))}{wording.ago(turn.now - lead.seen.end)}"
    return sought, f" That is a guess: the last place I know for {called} is {was}."


def with_places(goal: Goal, places: list[str], guess: str | None) -> Goal:
    """The order of a search. A guess takes the place of the goal's source, if a robot can go there."""
    source = guess if goal.from_ and guess in places else goal.from_
    if source:
        places = [source, *(place for place in places if place != source)]
    return goal if places in ([], [goal.from_]) else replace(goal, from_=source, look_in=places)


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
