"""Replying to what is said about the cameras."""

from functools import partial

from whose.errors import InputError
from whose.ontology.values import Reply
from whose.query.english.meaning import Phrase, Watching
from whose.query.referring import people
from whose.query.saying.privacy import said, state, within
from whose.query.turn import Turn
from whose.store.privacy import PrivacyRules

NOT_PAUSED = "That has not paused the cameras. To pause them, say: stop watching."
_HOW_TO_LIFT = "Only the page, under Settings, or the command `whose lift` ends that."


def respond(turn: Turn, told: Watching) -> Reply:
    """A pause goes by the home's clock, whatever time the sentence is said to have."""
    rules = turn.home.store.privacy
    if told.wish == "opt out":
        turn.fail(
            "refused",
            "That would erase you for good, so I don't do it by word. It takes the command `whose opt-out` with your "
            "name. To pause the cameras, say: stop watching.",
        )
    place = _place(turn, told.place) if told.place else None
    if told.wish == "ask":
        is_watching, say = state(rules, place)
        return Reply("answer", f"{'Yes' if is_watching else 'No'}. {say}", answer=["yes" if is_watching else "no"])
    if told.wish == "resume":
        return _resume(turn, rules, place)
    rule = rules.private(place, None) if told.wish == "keep private" and place else rules.pause(place, told.length)
    turn.writes.append(partial(rules.put, rule))
    return Reply("noted", said(rule) if rule.kind == "pause" else f"{said(rule)} {_HOW_TO_LIFT}")


def _resume(turn: Turn, rules: PrivacyRules, place: str | None) -> Reply:
    try:
        pauses = rules.pauses_to_end(place)
    except InputError:
        turn.fail("refused", "All cameras are paused. To resume them, say: start watching again.")
    turn.writes.append(partial(rules.lift, pauses))
    if not pauses:
        is_watching, say = state(rules, place)
        return Reply("noted", f"Nothing was paused{within(place)}. {say}" + f" {_HOW_TO_LIFT}" * (not is_watching))
    are_others = any(rule.kind in ("place", "hours") for rule in rules.standing())
    return Reply("noted", f"The cameras{within(place)} are resumed.{' Private places and hours stay.' * are_others}")


def _place(turn: Turn, phrase: Phrase) -> str:
    """A private place may be one in which nothing was ever seen."""
    if known := people.place_among(turn, (phrase,)):
        return known.name
    rules = turn.home.store.privacy
    if not (ruled := [rule.place for rule in rules.standing() if rule.place and phrase.said in rule.place_keys]):
        turn.fail("unknown", f"I don't know a place called {phrase.said}, so nothing has changed. {state(rules)[1]}")
    return ruled[0]
