"""Where a goal's item and person are to be looked for, and what the reply says of that."""

from collections.abc import Iterable
from dataclasses import replace

from whose.ontology.times import Milliseconds
from whose.ontology.values import Goal
from whose.query import people, wording
from whose.query.english.meaning import Phrase
from whose.query.guessing import Searching
from whose.query.turn import Turn
from whose.reasoning.leads import Lead
from whose.store.directory import Directory, Entity

_MOST_PLACES = 8


def _for_item(
    goal: Goal, item: str, search: Searching, directory: Directory, now: Milliseconds, *, is_said: bool
) -> Goal:
    """It starts where the item is likeliest, unless the speaker has said where."""
    lead, source = search.item(item, now), goal.from_ and directory.id_for("place", goal.from_)
    places = names(lead, search, directory, [source] if source else [])
    if goal.from_ and (is_said or not lead.has_moved or not places):
        places = list(dict.fromkeys([goal.from_, *places]))
    if places in ([], [goal.from_]):
        return goal
    return replace(goal, from_=places[0] if goal.from_ else None, look_in=places)


def for_person(goal: Goal, person: str, search: Searching, directory: Directory, now: Milliseconds) -> Goal:
    return replace(goal, meet_in=names(search.person(person, now), search, directory))


def with_item(turn: Turn, goal: Goal, item: str, phrase: Phrase, called: str) -> tuple[Goal, str]:
    """The goal, and a sentence for its reply if it starts from a guess."""
    search, directory = turn.home.search, turn.home.store.directory
    sought = _for_item(goal, item, search, directory, turn.now, is_said=bool(people.place_among(turn, phrase.places)))
    lead = search.item(item, turn.now)
    if sought.from_ == goal.from_ or not lead.seen:
        return sought, ""
    was = f"{wording.place(directory.name_of('place', lead.seen.place))}{wording.ago(turn.now - lead.seen.end)}"
    return sought, f" That is a guess: the last place I know for {called} is {was}."


def with_person(turn: Turn, goals: list[Goal], person: Entity | None) -> tuple[list[Goal], str]:
    """The same for whom the goals lead to. The robot is with the speaker, and need not look for them."""
    if person is None or person.kind != "person" or not person.id or person == turn.speaker:
        return goals, ""
    search, directory = turn.home.search, turn.home.store.directory
    lead = search.person(person.id, turn.now)
    goals = [for_person(goal, person.id, search, directory, turn.now) for goal in goals]
    if not (goals and goals[0].meet_in):
        return goals, ""
    name, first = turn.called(person.name), goals[0].meet_in[0]
    if lead.is_seen_now and directory.id_for("place", first) == lead.first:
        return goals, f" I have just seen {name} in {wording.place(first)}."
    return goals, f" I'll look for {name} in {wording.place(first)} first."


def names(lead: Lead, search: Searching, directory: Directory, even_so: Iterable[str] = ()) -> list[str]:
    places = search.within_reach((place for place, _ in lead.places), even_so)
    return [directory.name_of("place", place) for place in places[:_MOST_PLACES]]
