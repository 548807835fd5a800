"""From a step to goals for the planner, within the house rules."""

from whose.ontology.values import Goal, Reply
from whose.query import seeking
from whose.query.approaches import said_source, with_approach
from whose.query.english.meaning import ME, THERE, US, Phrase, Step
from whose.query.referring import candidates, features, people, things
from whose.query.referring.candidates import Candidate
from whose.query.rules import Rules
from whose.query.saying import wording
from whose.query.turn import Turn
from whose.store.record.directory import Entity


def carry_out(turn: Turn, step: Step) -> Reply:
    if step.action == "go":
        return _going(turn, step)
    if step.action == "follow":
        followed = people.person(turn, step.things[0]._replace(places=()))
        return _to_a_person(
            turn, f"Following {turn.called(followed.name)}.", [Goal("follow", None, to=followed.name)], followed
        )
    if step.action == "find" and len(step.things) == 1 and people.is_a_person(turn, step.things[0]):
        sought = people.person(turn, step.things[0]._replace(places=()))
        return _to_a_person(
            turn, f"Looking for {turn.called(sought.name)}.", [Goal("find", None, to=sought.name)], sought
        )
    return _with_things(turn, step)


def rules_on(turn: Turn, item: Candidate) -> Rules:
    return Rules(turn.home.store, item.id, item.owners)


def _going(turn: Turn, step: Step) -> Reply:
    if step.to in (None, THERE):
        turn.fail("unsupported", "I can go to a person or a place that I know. Which do you mean?")
    stops = [*(people.destination(turn, each) for each in step.via), people.destination(turn, step.to or ME)]
    goals = [Goal("go", None, to=stop.name, spot=None if is_all else step.spot) for stop, is_all in stops]
    turn.home.for_places.update(goal for goal, (stop, _) in zip(goals, stops, strict=True) if stop.kind == "place")
    last = _to_a_person(
        turn, f"Going to {', then to '.join(_spoken(turn, stop) for stop, _ in stops)}.", goals[-1:], stops[-1][0]
    )
    return Reply("goal", last.say, goals=[*goals[:-1], *last.goals])


def _with_things(turn: Turn, step: Step) -> Reply:
    to, phrases = step.to, list(step.things)
    if step.or_lies_there and to and _lies_at(turn, phrases[-1], to):
        phrases[-1], to = phrases[-1]._replace(places=(*phrases[-1].places, to)), ME
    destination, is_all = people.destination(turn, to) if to else (None, True)
    if to is None and step.action in ("bring", "put"):
        destination = turn.choice("place", "that", turn.home.store.directory.all("place"), "Where to?")
    taker = destination if destination and destination.kind == "person" else turn.speaker
    to_name, spot = destination.name if destination else None, None if is_all else step.spot
    verb = "Looking for" if step.action == "find" else "Getting"

    goals, parts, doubts = [], [], ""
    for phrase, found in [(phrase, things.meant(turn, phrase, taker=taker)) for phrase in phrases]:
        for item in found.items if step.action != "find" else ():
            _check_the_rules(turn, item, destination)
            if not found.is_named:
                _check_medicine(turn, item, taker)
        theirs = []
        for item in found.items:
            goal = Goal(step.action, item.name, item.place, to_name, spot)
            goal, guess = seeking.with_item(
                turn, goal, item.id, phrase, found.called if found.items == [item] else item.name
            )
            theirs.append(with_approach(turn.home.store, item.id, goal))
            doubts += guess
        goals += theirs
        places = [place for place in dict.fromkeys(map(said_source, theirs)) if place]
        preposition = "from" if step.action != "find" else "on" if theirs and theirs[0].surface else "in"
        parts.append(f"{found.called} {preposition} {wording.listing(places)}" if places else found.called)
        doubts += found.doubt + features.said_to_look_alike(found.items)
    turn.talk.items = [turn.home.store.directory.id_for("item", goal.item or "") for goal in goals]

    say = f"{verb} {wording.listing(parts)}"
    if destination and destination.kind == "place":
        turn.home.for_places.update(goals)
        say += f", to {'put in' if step.action == 'put' else 'take to'} {wording.place(destination.name)}"
    elif destination and destination != turn.speaker:
        say += f" for {turn.called(destination.name)}"
    return _to_a_person(turn, f"{say}.{doubts}", list(dict.fromkeys(goals)), destination)


def _to_a_person(turn: Turn, say: str, goals: list[Goal], person: Entity | None) -> Reply:
    """With where to look for them, if the goals lead to one."""
    goals, where = seeking.with_person(turn, goals, person)
    return Reply("goal", say + where, goals=goals)


def _lies_at(turn: Turn, phrase: Phrase, where: Phrase) -> bool:
    """Nobody asks for a thing to be brought to where it is."""
    place = people.place_among(turn, (where,))
    if place is None:
        return False
    sort = candidates.sort_of(turn.home, phrase, guessing=True)
    owner = people.person(turn, phrase.owners[0]).name if len(phrase.owners) == 1 and phrase.owners != (US,) else None
    return any(item.place == place.name for item in candidates.find(turn, sort, owner))


def _check_the_rules(turn: Turn, item: Candidate, destination: Entity | None) -> None:
    rules = rules_on(turn, item)
    # Only then does it matter who is asking.
    if rules.bar_anybody() and (rule := rules.broken_by(turn.me, destination)):
        turn.fail("refused", rules.refusal(rule, turn.called))


def _check_medicine(turn: Turn, item: Candidate, taker: Entity | None) -> None:
    if features.is_medicine(turn, item) and not (item.sure and taker and taker.name in item.owners):
        whose = turn.whose(item.owners) if item.sure else "not surely anybody's"
        turn.confirm(item.id, f"{wording.with_is(item.name)} medicine, and it is {whose}. Is that the one?")


def _spoken(turn: Turn, entity: Entity) -> str:
    return turn.called(entity.name) if entity.kind == "person" else wording.place(entity.name)
