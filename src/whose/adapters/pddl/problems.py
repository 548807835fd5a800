"""What is left of a command, as facts in our domain. Only its own items and people are among them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from whose.adapters.pddl.symbols import Thing
from whose.ontology.errands import Errand, Meaning
from whose.ontology.values import Outcome

SOMEWHERE = Thing("place", "somewhere ")
"""Where the robot is if it has not said, and an item if no place is known. No real name ends in a space."""


class Fact(NamedTuple):
    predicate: str
    things: tuple[Thing, ...] = ()


class Task:
    """Each item and person is taken to be in the likeliest place. If it is not there, there is a new task."""

    def __init__(self, errands: Sequence[Errand], floor_plan: Mapping[str, Sequence[str]], start: str | None) -> None:
        self.errands, self._floor_plan = errands, floor_plan
        self._start = Thing("place", start) if start else SOMEWHERE
        self.stages: dict[Thing, Meaning] = {}
        self.facts = [Fact("robot_at", (self._start,))]
        self._places: dict[Thing, Thing | None] = {}
        """Of the items and people, after the stages so far. None for an item that the robot holds."""
        outcome = [self._add(errand) for errand in errands][-1]
        self.stages[Thing("stage", "finished")] = {"goal": errands[-1].id}
        chain = list(self.stages)
        self.facts += [Fact("due", (chain[0],)), *(Fact("next", pair) for pair in pairwise(chain))]
        self.facts += [Fact("door", pair) for pair in self._doors()]
        if not any(errand.carried_by for errand in errands):
            self.facts.append(Fact("hand_free"))
        self.outcome, self.all_done = outcome, Fact("due", (chain[-1],))

    def places_off_the_floor_plan(self) -> list[str]:
        named = (place.name for place in self._places_named() if place != SOMEWHERE)
        return [name for name in named if self._floor_plan and name not in self._floor_plan]

    def _add(self, errand: Errand) -> Fact:
        """Its stages. Gives what is true after them."""
        action, to = errand.goal.action, Thing("place", errand.goal.to or "")
        person = Thing("person", errand.person) if errand.person else None
        if errand.goal.item:
            item = Thing("item", errand.goal.item)
            place = self._locate(item, None if errand.carried_by else errand.look_in)
            if action == "find" and place:
                self._stage(errand, "done", "to_look_at", item)
                return Fact("robot_at", (place,))
            return self._fetch(errand, item, person or (to if errand.goal.to else None))
        if not person:
            self._stage(errand, "done", "to_arrive", to)
            return Fact("robot_at", (to,))
        place = self._locate(person, errand.meet_in) or SOMEWHERE
        self._stage(errand, "done", "to_follow" if action == "follow" else "to_meet", person)
        return Fact("following", (person,)) if action == "follow" else Fact("robot_at", (place,))

    def _fetch(self, errand: Errand, item: Thing, to: Thing | None) -> Fact:
        is_found = errand.goal.action == "find"
        if self._places[item]:
            self._stage(errand, "picked-up", "to_pick_up", item)
            self.facts.append(Fact("movable", (item,)))
            self._places[item] = None
        elif is_found or not to:
            self._stage(errand, "done" if is_found else "picked-up", "to_hold", item)
        if is_found or not to:
            return Fact("holding", (item,))
        if to.kind == "place":
            self._stage(errand, "put-down", "to_put_down", item, to)
            self._places[item] = to
            return Fact("item_at", (item, to))
        self._places[item] = self._locate(to, errand.meet_in)
        self._stage(errand, "delivered", "to_hand_over", item, to)
        return Fact("has", (to, item))

    def _locate(self, thing: Thing, likeliest: Sequence[str] | None) -> Thing | None:
        """Where it is at this stage. The first mention says where it starts: with None, in the robot's hand."""
        if thing not in self._places:
            place = None if likeliest is None else Thing("place", likeliest[0]) if likeliest else SOMEWHERE
            self.facts.append(Fact(f"{thing.kind}_at", (thing, place)) if place else Fact("holding", (thing,)))
            self._places[thing] = place
        return self._places[thing]

    def _stage(self, errand: Errand, report: Outcome, predicate: str, *things: Thing) -> None:
        stage = Thing("stage", f"stage {len(self.stages) + 1}")
        self.stages[stage] = {"goal": errand.id, "report": report}
        self.facts.append(Fact(predicate, (stage, *things)))

    def _doors(self) -> list[tuple[Thing, Thing]]:
        """With no floor plan, every place is one move from every other."""
        if not self._floor_plan:
            return list(permutations(self._places_named(), 2))
        doors = [(Thing("place", a), Thing("place", b)) for a, others in self._floor_plan.items() for b in others]
        from_the_start = [(SOMEWHERE, Thing("place", room)) for room in self._floor_plan if self._start == SOMEWHERE]
        return doors + from_the_start

    def _places_named(self) -> list[Thing]:
        return list(dict.fromkeys(thing for fact in self.facts for thing in fact.things if thing.kind == "place"))
