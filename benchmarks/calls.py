"""One call of each public operation, as Python, the command line and HTTP make it."""

import io
import json
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import whose
from whose.ontology import times

from record import OWNER_LOOK_UP
from scale import OWNER

EXAMPLES = Path(__file__).parents[1] / "examples"
NEED_MODELS = {"locate"}
"""locating.py times it, and photos.py the other calls that take a photo."""
CORRECTIONS = {"state", "deny", "mark", "withdraw", "reassign", "split", "merge", "rename", "undo", "define", "report"}
"""They leave their learning to the next read, which is timed with them."""

_numbers = count(1)


class Call(NamedTuple):
    command: str | None
    """Its words are filled in from the arguments and the `scratch` folder. None if there is no such command."""
    arguments: dict | Callable | None = None
    """Or what readies the knowledge base for the call, off the clock, and gives them."""
    python: Callable | None = None
    """If it is not the method of that name with those arguments."""
    http: Callable | None = None
    """Gives the path and the body, if they are not that name and those arguments."""
    is_slow: bool = False
    """It is timed once, after a write."""


def new(name):
    return f"{name}-{next(_numbers)}"


def met(kb, person=None, item=None):
    """A new person with a new item, unless they are named."""
    names = {"person": person or new("guest"), "item": item or new("umbrella")}
    kb.observe(**names, place="hallway")
    return names


def lent(kb):
    item = met(kb, "ann")["item"]
    return met(kb, "bob", item)


def ordered(kb):
    for errand in kb.goals():
        kb.cancel(errand.id)
    return kb.ask("bring me cup-2", speaker="bob").goal_ids[0]


def claimed(kb):
    kb.claim("tiago", goal := ordered(kb))
    return goal


def laid_out(kb, **arguments):
    kb.set_layout(EXAMPLES / "outlines.txt", map=EXAMPLES / "map.yaml", radius=0.3)
    return arguments


def paused(kb):
    kb.pause(place=(place := new("attic")))
    return {"place": place}


def opted_out(kb):
    kb.opt_out(person := met(kb)["person"])
    return {"person": person}


def backed_up(kb):
    kb.backup(backup := kb._link.folder.with_name("backup.zip"))
    return {"backup": backup}


def logged(kb):
    rows = ({"time": times.now() / 1000 - second, "person": "bob", "item": "hat-2"} for second in range(100))
    (log := kb._link.folder.with_name("log.jsonl")).write_text("\n".join(map(json.dumps, rows)))
    return {"log": log}


def saving(name):
    return lambda kb, **_: getattr(kb, name)(io.BytesIO())


MY_CUP = {"text": "take my cup", "speaker": "ann"}
CUP, ANN = {"item": "cup-1"}, {"person": "ann"}
CALLS = {
    "observe": Call(
        "observe {person} {item} --place {place}",
        {**ANN, **CUP, "place": "kitchen"},
        http=lambda **sighting: ("/sightings", [{"time": times.now() / 1000, **sighting}]),
    ),
    "ingest": Call("ingest {log}", logged, lambda kb, log: kb.ingest(log), lambda log: ("/sightings", log)),
    "ask": Call("ask {text} --as {speaker}", MY_CUP),
    "preview": Call(None, MY_CUP),
    "owner": Call(None, CUP),
    "owners": Call("owners"),
    "why": Call("why {item}", CUP),
    "questions": Call("questions"),
    "whereabouts": Call("whereabouts {name}", {"name": "cup-1"}),
    "routine": Call("routine {person}", ANN),
    "suggest": Call("suggest --for {person}", ANN),
    "sparql": Call(
        "sparql {query}", {"query": OWNER_LOOK_UP}, http=lambda query: ("/sparql", query, "application/sparql-query")
    ),
    "cypher": Call("cypher {query}", {"query": OWNER}),
    "history": Call("history"),
    "set_rooms": Call("rooms {examples}/flat.txt", lambda kb: {"doors": kb.rooms()}),
    "rooms": Call("rooms"),
    "clear_layout": Call("layout --clear", laid_out),
    "set_layout": Call("layout --radius {radius}", partial(laid_out, radius=0.25)),
    "layout": Call("layout", laid_out),
    "best_view": Call(
        "best-view --person 2 6 -1.57 --robot 5 3.75",
        partial(laid_out, person={"x": 2, "y": 6, "yaw": -1.57}, robot=[5, 3.75]),
        lambda kb, person, robot: kb.best_view(whose.Pose(**person), robot),
    ),
    "plan": Call("plan {text} --as {speaker} --from {start} --out {scratch}/plan", {**MY_CUP, "start": "hallway"}),
    "goals": Call("goals"),
    "goal": Call("goals {id}", lambda kb: {"id": ordered(kb)}),
    "claim": Call("claim {goal} --robot {robot}", lambda kb: {"goal": ordered(kb), "robot": "tiago"}),
    "report": Call(
        "report {goal} {outcome} --robot {robot} --place {place}",
        lambda kb: {"goal": claimed(kb), "outcome": "not-there", "robot": "tiago", "place": "study"},
    ),
    "cancel": Call("cancel {goal}", lambda kb: {"goal": ordered(kb)}),
    "state": Call("state {item} {owner}", {"item": "hat-1", "owner": "ann"}),
    "deny": Call("deny {item} {owner}", {"item": "hat-1", "owner": "bob"}),
    "mark": Call("mark {person} {role}", lambda _: {"person": new("guest"), "role": "visitor"}, is_slow=True),
    "withdraw": Call("withdraw {person} {item}", lent, is_slow=True),
    "reassign": Call(
        "reassign {person} {item} --to-person {to_person}", lambda kb: {**lent(kb), "to_person": "ann"}, is_slow=True
    ),
    "split": Call(
        "split {item} {new} --person {person}", lambda kb: {**lent(kb), "new": new("umbrella")}, is_slow=True
    ),
    "merge": Call("merge {name} {into}", lambda kb: {"name": met(kb)["person"], "into": "bob"}, is_slow=True),
    "rename": Call("rename {old} {new}", lambda kb: {"old": met(kb, "ann")["item"], "new": new("brolly")}),
    "undo": Call("undo {number}", lambda kb: {"number": kb.state("hat-2", "bob").number}),
    "statements": Call("statements"),
    "define": Call("define {category}", lambda _: {"category": f"gadget {next(_numbers)}"}, is_slow=True),
    "categories": Call("categories"),
    "pause": Call("pause --place {place}", lambda _: {"place": new("attic")}),
    "resume": Call("resume --place {place}", paused),
    "keep_private": Call("keep-private {place}", lambda _: {"place": new("attic")}),
    "lift": Call("lift {number}", lambda kb: {"number": kb.keep_private(new("attic")).number}),
    "privacy": Call("privacy"),
    "opt_out": Call("opt-out {person} --yes", lambda kb: {"person": met(kb)["person"]}, is_slow=True),
    "opt_in": Call("opt-in {person}", opted_out, is_slow=True),
    "forget": Call("forget {name} --yes", lambda kb: {"name": met(kb)["person"]}, is_slow=True),
    "export": Call("export {scratch}/home.ttl", python=saving("export"), is_slow=True),
    "backup": Call("backup {scratch}/backup.zip", python=saving("backup"), is_slow=True),
    "restore": Call("restore {backup} --yes", backed_up, http=lambda backup: ("/restore", backup), is_slow=True),
    # Last, as a home that has been asked for its changes learns from each write at once.
    "changes": Call(None, {"limit": 10}),
}
