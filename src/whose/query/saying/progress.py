"""How a goal stands, in a sentence."""

from typing import Literal

from whose.ontology.errands import Errand
from whose.query.saying import wording

Cause = Literal["rule", "gone", "rival", "earlier", "no item", "no person", "unreachable", "not mine"]

_CAUSES: dict[str, str] = {
    "rule": "I can't move {item}: a house rule now forbids it.",
    "gone": "I no longer know of {item}.",
    "rival": "Another robot is already getting {item}.",
    "earlier": "I left this, as an earlier step could not be done.",
    "no item": "I couldn't find {item} anywhere.",
    "no person": "I couldn't find {person} anywhere.",
    "unreachable": "I couldn't reach {target}.",
    "not mine": "Sorry, {item} was the wrong one.",
}
_DONE = {
    "take": "I have {item}.",
    "bring": "I brought {item} to {to}.",
    "put": "I left {item} {at}.",
    "go": "I went to {to}.",
    "find": "I found {target}.",
    "follow": "I followed {to}.",
}


def said(errand: Errand, cause: str | None) -> str:
    goal, listener = errand.goal, errand.speaker
    person = wording.person(errand.person, listener) if errand.person else None
    to = person or wording.place(goal.to or "place")
    is_after_the_item = goal.item and not errand.carried_by
    words = {"item": goal.item, "person": person, "to": to, "at": f"{'with' if person else 'in'} {to}"}
    words["target"] = goal.item if is_after_the_item or not goal.to else to
    if cause:
        return _CAUSES[cause].format_map(words) + " Another robot may try." * (errand.state == "open")
    match errand.state:
        case "done":
            return _DONE[goal.action].format_map(words)
        case "open":
            return "No robot has claimed this yet."
        case "stopped":
            return "This was stopped."
        case "expired":
            return "This was not done in time."
    places = errand.look_in if is_after_the_item else errand.meet_in
    there = f" in {wording.place(places[0])}" if places else ""
    if is_after_the_item or (person and not goal.item):
        return f"Looking for {words['target']}{there}."
    return f"Taking {goal.item} to {to}{there}." if goal.item and goal.to else f"Going to {words['target']}."
