"""Answers about people, and about where somebody or something will be or usually is."""

from whose.ontology.values import Reply
from whose.query.english.meaning import Circumstances, Question
from whose.query.referring import people
from whose.query.saying import guessing, wording
from whose.query.saying.clock import time_meant
from whose.query.saying.guessing import PROBABLE
from whose.query.turn import Turn
from whose.reasoning.leads import Lead, Track


def about_a_person(turn: Turn, question: Question) -> Reply:
    person, when = people.person(turn, question.thing._replace(places=())), question.circumstances
    called, directory = turn.called(person.name), turn.home.store.directory
    if question.about not in ("place", "time") or when.during or when.after or when.before:
        from whose.query.saying.routines import Telling

        diary = turn.home.diary(person.id, turn.now) if person.id else None
        if not (diary and diary.doings):
            return Reply("unknown", f"I haven't seen enough of {called} to know that.")
        return Telling(diary, person.name, turn.speaker.name if turn.speaker else None, directory).answer(question)
    lead = turn.home.search.person(person.id, time_meant(when, turn.now)) if person.id else Lead([])
    if not lead.first:
        return Reply("unknown", guessing.seen(called, lead, turn.now, directory))
    if when != Circumstances():
        return at_another_time(turn, turn.home.search.track_of_person(person.id), lead, called, when)
    say = guessing.seen(called, lead, turn.now, directory)
    if question.about == "time" and lead.seen:
        return Reply("answer", say, answer=[directory.name_of("place", lead.seen.place)])
    return Reply(
        "answer", say + guessing.by_now(called, lead, directory), answer=[directory.name_of("place", lead.first)]
    )


def at_another_time(turn: Turn, track: Track, lead: Lead, called: str, when: Circumstances, it: str = "") -> Reply:
    """Where it usually is, or where it will be. `lead` is for that time, and `it` its pronoun if it is a thing."""
    directory, time = turn.home.store.directory, time_meant(when, turn.now)
    is_timed = when.clock is not None or when.wait is not None or not when.usually
    if when.usually or not (track.trail.reaches(time) or lead.is_seen_now):
        lead = track.usual_lead(time if is_timed else None)
    if not lead.first:
        return Reply("unknown", f"I haven't seen {called} anywhere yet.")
    opening = f"At about {wording.clock(time)}, " if is_timed else "As a rule, "
    if when.usually:
        how_often = "usually" if is_timed and lead.places[0][1] >= PROBABLE else "often" if is_timed else ""
        words = [called, guessing.is_or_are(it or called), how_often, "in", guessing.best_places(lead, directory)]
        say = " ".join(filter(None, words))
    else:
        say = guessing.likely(called, lead, directory, will=True)
    return Reply("answer", f"{opening}{say}.", answer=[directory.name_of("place", lead.first)])
