"""With no picture to look at, what the graph can say to a question about the view."""

from whose.ontology.times import MINUTE
from whose.ontology.values import Reply
from whose.query import answering
from whose.query.english.meaning import Looking, Phrase, Question
from whose.query.english.words import ANYBODY
from whose.query.referring import candidates, features, people
from whose.query.saying import wording
from whose.query.scenes import descriptions
from whose.query.turn import Turn

BLIND = "I can't see anything just now."


def answer(turn: Turn, question: Looking, why: str = BLIND) -> Reply:
    phrase, person = question.thing, question.person
    if question.about == "carried" and person and person.noun not in ANYBODY:
        return _last_carried(turn, person, why)
    if not phrase or person or phrase.noun in ANYBODY or question.about == "carriers":
        return Reply("unknown", why)
    if question.about == "count":
        return _count(turn, phrase, why)
    if question.about == "presence" and (phrase.article == "a" or phrase.is_bare) and not _is_a_name(turn, phrase):
        return Reply("unknown", _count(turn, phrase, why).say)
    known = answering.answer(
        turn, Question("holder" if question.about == "carrier" else "place", phrase._replace(places=()))
    )
    return Reply(known.status, f"{why} {known.say}", answer=known.answer)


def _is_a_name(turn: Turn, phrase: Phrase) -> bool:
    return people.is_a_person(turn, phrase) or bool(candidates.sort_of(turn.home, phrase).item)


def _last_carried(turn: Turn, phrase: Phrase, why: str) -> Reply:
    """It is an answer only while it is fresh."""
    person = people.person(turn, phrase)
    if not (theirs := [item for item in candidates.everything(turn) if item.holder == person.name]):
        return Reply("unknown", why)
    last = max(item.seen_at for item in theirs)
    items = [item for item in theirs if last - item.seen_at < MINUTE]
    turn.talk.items = [item.id for item in items]
    say = f"{why} I last saw {turn.called(person.name)} with {features.named(items)}{wording.ago(turn.now - last)}."
    if abs(turn.now - last) < MINUTE:
        return Reply("answer", say, answer=[item.name for item in items])
    return Reply("unknown", say)


def _count(turn: Turn, phrase: Phrase, why: str) -> Reply:
    sort, place = candidates.sort_of(turn.home, phrase), people.place_among(turn, phrase.places)
    names = sorted(owner.name for owner in people.owners(turn, phrase.owners))
    items = [
        item
        for item in candidates.find(turn, sort)
        if {*names} <= {*item.owners}
        and not features.unconfirmed(turn, item, sort.qualities)
        and (not place or item.place == place.name)
    ]
    turn.talk.items = [item.id for item in items]
    noun = " ".join([*sort.qualities, descriptions.noun_for(sort.kinds[0].name)])
    say = f"I know of {descriptions.counted(len(items), noun)}"
    say += f" of {turn.whose(names)}" * bool(names) + (f" last seen in {wording.place(place.name)}" if place else "")
    say += f": {features.named(items)}." if items else "."
    if phrase.owners:
        return Reply("answer", say, answer=[str(len(items))])
    return Reply("answer", f"{why} {say}", answer=[str(len(items))]) if items else Reply("unknown", why)
