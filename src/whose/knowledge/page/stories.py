"""How the robot came to believe what it does of items."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from whose.knowledge.home import Home
from whose.knowledge.learning import WEEKS_WEIGHED
from whose.knowledge.page.values import Cycles, Handover, ItemCycle, Story
from whose.ontology.days import local
from whose.ontology.times import MINUTE, to_datetime
from whose.ontology.values import Cycle
from whose.reasoning import paper

MOST_TURNS, MOST_CYCLES = 500, 60


def story(home: Home, name: str) -> Story:
    item, id_for = home.overruling.entity(name, "item").id, home.store.directory.id_for
    reason, (_, guess) = home.answers.why(item), home.store.beliefs.owners[item]
    turns = [replace(each, person=id_for("person", each.person)) for each in reason.episodes[:MOST_TURNS]]
    claims = (each for each in home.learner.claims(item) if each.holds)
    handovers = [Handover(local(each.time), list(each.people), None, told=True) for each in claims]
    if guess.gift and guess.owner:
        handovers.append(Handover(local(guess.gift[0]), [guess.owner], guess.gift[1], told=False))
    return Story(item, reason.say, turns, sorted(handovers, key=lambda each: each.time), list(guess.look_alikes))


def cycles_of(home: Home, name: str, cycles: Sequence[Cycle]) -> Cycles:
    """The newest in which it was seen."""
    item = home.overruling.entity(name, "item").id
    its = [
        Cycle(each.start, {item: each.matrix[item]}, each.similarity, each.selected)
        for each in cycles
        if item in each.matrix
    ]
    shown = [
        ItemCycle(
            f"{to_datetime(each.start):%Y-%m-%dT%H:%M}",
            each.selected,
            round(each.similarity, 2),
            paper.ownership_vector(each.matrix).get(item),
            dict(each.matrix[item]),
        )
        for each in its[-MOST_CYCLES:]
    ]
    guess = paper.long_term_owners(its).get(item)
    return Cycles(home.published.cycle_length / MINUTE, shown, guess.owner if guess else None)


def turns_by_person(home: Home, items: Iterable[str]) -> dict[str, dict[str, int]]:
    """Rows of the ownership matrix, from the part of the record that beliefs rest on. Unknown items are left out."""
    found = filter(None, (home.store.directory.find("item", each) for each in items))
    uses = {item.id: home.store.record.uses.newest(item.id, WEEKS_WEIGHED) for item in found}
    return {item: dict(Counter(use.person for use in its)) for item, its in uses.items()}
