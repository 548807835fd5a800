"""Answers to questions."""

from dataclasses import replace
from typing import get_args

from whose.ontology.categories import ROOT
from whose.ontology.times import Milliseconds
from whose.ontology.values import Reply, Status
from whose.query import foreseeing
from whose.query.english.meaning import AboutRoutines, Circumstances, Question
from whose.query.referring import candidates, features, people, things
from whose.query.referring.candidates import Candidate
from whose.query.saying import guessing, wording
from whose.query.saying.clock import time_meant
from whose.query.turn import Turn
from whose.store.record.directory import Entity

_WEEKS_RECALLED = 4


def answer(turn: Turn, question: Question) -> Reply:
    if question.about == "belongings":
        return _belongings(turn, question)
    if question.about == "contents":
        return _contents(turn, question)
    if _is_about_a_person(turn, question):
        return foreseeing.about_a_person(turn, question)
    user = question.user and people.person(turn, question.user)  # First, as "his pills" are then his.
    found = things.meant(turn, question.thing)
    replies = []
    for item in found.items:
        called = found.called if len(found.items) == 1 else item.name
        if question.about == "reason":
            replies.append(Reply("answer", turn.home.why(item.id), answer=item.owners))
        elif question.about in ("owner", "whether"):
            replies.append(_ownership(turn, item, question))
        elif question.about == "all":
            where = _whereabouts(turn, item, item.name, question.circumstances)
            replies.append(Reply("answer", f"{_ownership(turn, item, question).say} {where.say}", answer=[item.name]))
        elif question.about == "time" and (alone := turn.home.search.standing(item.id).seen_alone) > item.seen_at:
            replies.append(_last_sight(turn, called, alone))
        elif question.about == "place":
            replies.append(_whereabouts(turn, item, called, question.circumstances))
        elif user and item.holder not in (None, user.name):
            replies.append(_earlier_use(turn, item, called, user))
        else:
            replies.append(_last_use(turn, item, called))
    status: Status = "answer" if any(each.status == "answer" for each in replies) else "unknown"
    names = list(dict.fromkeys(name for each in replies for name in each.answer))
    alike = "" if question.about == "reason" else features.said_to_look_alike(found.items)  # A reason says so itself.
    return Reply(status, " ".join(each.say for each in replies) + found.doubt + alike, answer=names)


def _is_about_a_person(turn: Turn, question: Question) -> bool:
    phrase = question.thing
    if question.about in ("place", "time") and not question.circumstances.during:
        return people.is_a_person(turn, phrase) and not turn.home.lexicon.called("item", phrase.noun)
    return question.about in ("place", *get_args(AboutRoutines))


def _ownership(turn: Turn, item: Candidate, question: Question) -> Reply:
    if not item.weight:
        unseen = f"I haven't seen anyone with {item.name} yet."
        return Reply("unknown", f"I don't know whose {wording.with_is(item.name)}." if item.holder else unseen)
    is_so = f"{wording.with_is(item.name)} {turn.whose(item.owners)}"
    if question.about == "whether" and item.sure:
        asked = {owner.name for owner in people.owners(turn, question.owners)}
        is_so = f"{'Yes' if (asked <= set(item.owners) if asked else item.shared) else 'No'}, {is_so}"
    elif item.owner:
        turn.talk.person = turn.home.store.directory.id_for("person", item.owner)
    return Reply("answer", f"{is_so}." if item.sure else f"I think {is_so}, but I'm not sure.", answer=item.owners)


def _whereabouts(turn: Turn, item: Candidate, called: str, when: Circumstances) -> Reply:
    search, directory, it = turn.home.search, turn.home.store.directory, guessing.it_or_they(called)
    if when.after or when.before:
        turn.fail("unsupported", "I can say where a thing will be at a time, such as at six or in an hour.")
    lead = search.item(item.id, time_meant(when, turn.now))
    if when != Circumstances():
        return foreseeing.at_another_time(turn, search.track_of_item(item.id), lead, called, when, it)
    known = _last_known(turn, item, called)
    if not (lead.first and lead.has_moved) or search.standing(item.id).missing_from:
        return known
    place = guessing.overruling_place(lead, directory) or item.place or directory.name_of("place", lead.first)
    return Reply("answer", known.say + guessing.by_now(it, lead, directory), answer=[place])


def _last_known(turn: Turn, item: Candidate, called: str) -> Reply:
    if turn.home.store.handlings.robots and (reported := _as_reported(turn, item, called)):
        return reported
    if item.place and item.placed_at > item.seen_at:
        when = wording.ago(turn.now - item.placed_at)
        if turn.home.search.standing(item.id).seen_alone >= item.placed_at:
            return Reply("answer", f"I last saw {called} in {wording.place(item.place)}{when}.", answer=[item.place])
        return Reply("answer", guessing.told(called, item.place, when), answer=[item.place])
    if item.holder is None:
        return Reply("unknown", f"I haven't seen {item.name} anywhere yet.")
    when = f"with {turn.called(item.holder)}{wording.ago(turn.now - item.seen_at)}"
    if item.place is None:
        return Reply("unknown", f"I last saw {called} {when}, but I don't know where.")
    say = f"I last saw {called} in {wording.place(item.place)} {when}."
    if item.placed_at < item.seen_at:
        before = f"{wording.place(item.place)}{wording.ago(turn.now - item.placed_at)}"
        say = f"I last saw {called} {when}. The last place I know is {before}."
    return Reply("answer", say, answer=[item.place])


def _as_reported(turn: Turn, item: Candidate, called: str) -> Reply | None:
    """If a robot knows better than the last sighting."""
    where, name_of = turn.home.search.standing(item.id), turn.home.store.directory.name_of
    if where.carried_by:
        return Reply(
            "answer", f"{wording.person(where.carried_by, None)} is carrying {called}.", answer=[where.carried_by]
        )
    if where.missing_from and not item.place:
        searched = wording.listing([wording.place(name_of("place", each)) for each in where.missing_from], "or")
        return Reply("unknown", f"I looked for {called}, and it wasn't in {searched}.")
    if not where.is_reported:
        return None
    there, when = f" in {wording.place(item.place)}" if item.place else "", wording.ago(turn.now - where.time)
    if where.handed_to:
        person = name_of("person", where.handed_to)
        return Reply("answer", f"I gave {called} to {turn.called(person)}{there}{when}.", answer=[item.place or person])
    if item.place:
        return Reply("answer", f"I last saw {called}{there}{when}.", answer=[item.place])
    return Reply("unknown", f"I last had {called}{when}, and I don't know where it is now.")


def _last_use(turn: Turn, item: Candidate, called: str) -> Reply:
    if item.holder is None:
        return Reply("unknown", f"I haven't seen anyone with {item.name} yet.")
    turn.talk.person = turn.home.store.directory.id_for("person", item.holder)
    when = _at(item.seen_at, turn.now)
    return Reply("answer", f"I last saw {called} with {turn.called(item.holder)} {when}.", answer=[item.holder])


def _earlier_use(turn: Turn, item: Candidate, called: str, user: Entity) -> Reply:
    """By somebody who was not the last to have it."""
    latest, who = _last_use(turn, item, called), turn.called(user.name)
    uses = turn.home.store.record.uses.newest(item.id, _WEEKS_RECALLED, turn.now)
    if not (ends := [use.end for use in uses if use.person == user.id]):
        return replace(latest, say=f"I haven't seen {who} with {called} lately. {latest.say}")
    return replace(latest, say=f"I saw {who} with {called} {_at(max(ends), turn.now)}. {latest.say}")


def _last_sight(turn: Turn, called: str, time: Milliseconds) -> Reply:
    return Reply("answer", f"I last saw {called} with nobody {_at(time, turn.now)}.")


def _at(time: Milliseconds, now: Milliseconds) -> str:
    return f"at {wording.clock(time)} on {wording.date(time)}{wording.ago(now - time)}"


def _contents(turn: Turn, question: Question) -> Reply:
    place, _ = people.destination(turn, question.thing)
    names = [owner.name for owner in people.owners(turn, question.owners)]
    there = (item for item in candidates.everything(turn) if item.place == place.name)
    if not (items := [item for item in there if set(names) <= set(item.owners)]):
        whose = f" of {turn.whose(names)}" if names else ""
        return Reply("unknown", f"I don't know of anything{whose} in {wording.place(place.name)}.")
    turn.talk.items = [item.id for item in items]
    say = f"In {wording.place(place.name)}, I last knew of {features.named(items)}."
    return Reply("answer", say, answer=[item.name for item in items])


def _belongings(turn: Turn, question: Question) -> Reply:
    phrase = question.thing._replace(noun=question.thing.noun or turn.talk.noun or "thing")
    sort = candidates.sort_of(turn.home, phrase)
    names = [owner.name for owner in people.owners(turn, phrase.owners)]
    items = candidates.find(turn, sort, names[0] if names else None)
    theirs = [item for item in items if (set(names) <= set(item.owners) if names else item.shared)]
    whose = turn.whose(names) if names else "what is shared"
    if not theirs:
        what = "anything" if sort.kinds[0].name == ROOT else f"any {sort.noun}"
        return Reply("unknown", f"I don't know of {what} {f'of {whose}' if names else 'that is shared'}.")
    turn.talk.items = [item.id for item in theirs]
    parts = [item.name if item.sure else f"probably {item.name}" for item in theirs]
    return Reply("answer", f"Of {whose}, I know {wording.listing(parts)}.", answer=[item.name for item in theirs])
